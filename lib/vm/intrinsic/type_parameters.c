/* Type parameters and aliases are objects of the `typing` module, which these import and ask. */
#include "vm/intrinsic/type_parameters.h"
#include "vm/continuation.h"

#include "object/container/dict.h"
#include "vm/frame.h"
#include "vm/import/import.h"

/* A function that evaluates a bound, default or value, with the class name space that it sees. */
typedef struct deferred {
    const mpy__type *type;
    mpy__obj function;
    mpy__dict *names;
} deferred;

static mpy__obj deferred_call(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    const deferred *self = mpy__pointer(object);
    return mpy__call_in(vm, self->function, args, self->names);
}

static const mpy__type deferred_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_deferred,
    .call = deferred_call,
};

/* None stays None. */
static mpy__obj defer(mpy_vm *vm, mpy__obj function)
{
    if (function == MPY__NONE)
        return function;
    mpy__expect(vm, function, &mpy__type_function);
    deferred *self = mpy__new(vm, sizeof *self);
    *self = (deferred){ &deferred_type, function, mpy__enclosing_names(vm) };
    return MPY__OBJ(self);
}

static mpy__obj call_typing(mpy_vm *vm, mpy__obj name, size_t argc, const mpy__obj *argv)
{
    mpy__obj typing = mpy__import(vm, MPY_QSTR_typing, mpy__current_globals(vm), false, 0);
    return mpy__call(vm, mpy__import_from(vm, typing, name), argc, argv);
}

mpy__obj mpy__make_type_var(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj values[] = { argv[0], defer(vm, argv[1]), defer(vm, argv[2]), defer(vm, argv[3]) };
    return call_typing(vm, MPY_QSTR__type_var, MPY__COUNT(values), values);
}

mpy__obj mpy__make_type_var_tuple(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return call_typing(vm, MPY_QSTR__type_var_tuple, 2,
                       (mpy__obj[]){ argv[0], defer(vm, argv[1]) });
}

mpy__obj mpy__make_param_spec(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return call_typing(vm, MPY_QSTR__param_spec, 2, (mpy__obj[]){ argv[0], defer(vm, argv[1]) });
}

mpy__obj mpy__make_type_alias(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj module = mpy__dict_get(vm, mpy__current_globals(vm), MPY_QSTR___name__);
    mpy__obj values[] = { argv[0], argv[1], defer(vm, argv[2]), module ? module : MPY__NONE };
    return call_typing(vm, MPY_QSTR__type_alias, MPY__COUNT(values), values);
}

mpy__obj mpy__make_generic_base(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return call_typing(vm, MPY_QSTR__generic_base, argc, argv);
}
