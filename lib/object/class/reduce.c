/* object.__getstate__, __reduce__ and __reduce_ex__. The frozen module copyreg does their work. */
#include "object/class/reduce.h"

#include "object/class/lookup.h"
#include "runtime/services.h"

static mpy__obj call_copyreg(mpy_vm *vm, mpy__obj name, size_t argc, const mpy__obj *argv)
{
    mpy__obj copyreg = vm->services->import_module(vm, MPY_QSTR_copyreg);
    return mpy__call(vm, mpy__get_attr(vm, copyreg, name), argc, argv);
}

/* Might an instance hold more than its attributes, in fields that only C code can see? */
static bool is_opaque(const mpy__type *type)
{
    const mpy__type *ancestor;
    for (size_t i = 0; (ancestor = mpy__type_ancestor(type, i)); i++)
        if (!(ancestor->flags & MPY__TYPE_CLASS) && ancestor != &mpy__type_object)
            return true;
    return false;
}

mpy__obj mpy__object_getstate(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return call_copyreg(vm, MPY_QSTR__object_getstate, 1, argv);
}

mpy__obj mpy__object_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj arguments[] = { argv[0], mpy__bool(is_opaque(mpy__type_of(argv[0]))) };
    return call_copyreg(vm, MPY_QSTR__object_reduce, MPY__COUNT(arguments), arguments);
}

/* Every protocol gets the same answer, from whichever __reduce__ the object has. */
mpy__obj mpy__object_reduce_ex(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__call(vm, mpy__get_attr(vm, argv[0], MPY_QSTR___reduce__), 0, NULL);
}
