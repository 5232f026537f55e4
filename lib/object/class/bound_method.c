/* Bound methods: a function paired with its first argument. */
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/container/sequence.h"
#include "object/text/str.h"

mpy__obj mpy__bound_method_new(mpy_vm *vm, mpy__obj function, mpy__obj self)
{
    mpy__bound_method *bound = mpy__new(vm, sizeof *bound);
    *bound = (mpy__bound_method){ &mpy__type_bound_method, { function, self } };
    return MPY__OBJ(bound);
}

static mpy__method method_of(mpy__obj bound)
{
    return ((const mpy__bound_method *)mpy__pointer(bound))->method;
}

static mpy__obj bound_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 2, 2);
    return mpy__bound_method_new(vm, args->values[0], args->values[1]);
}

static mpy__obj bound_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    return mpy__method_call(vm, method_of(self), args);
}

static mpy__obj bound_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) ||
        !mpy__is_exactly(other, &mpy__type_bound_method))
        return MPY__NOT_IMPLEMENTED;
    bool is_same = method_of(self).self == method_of(other).self &&
                   mpy__equal(vm, method_of(self).function, method_of(other).function);
    return mpy__bool(is_same == (op == MPY__OP_EQUAL));
}

static int64_t bound_hash(mpy_vm *vm, mpy__obj self)
{
    return mpy__identity_hash(vm, method_of(self).self) ^ mpy__hash(vm, method_of(self).function);
}

static mpy__obj bound_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    if (name == MPY_QSTR___self__)
        return method_of(self).self;
    if (name == MPY_QSTR___func__)
        return method_of(self).function;
    mpy__check_stack(vm);
    return name == MPY_QSTR___class__ ? MPY__NULL
                                      : mpy__find_attr(vm, method_of(self).function, name);
}

static void bound_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    if (!mpy__dialect_prints_objects_as_cpython(vm->dialect)) {
        mpy__write_string(out, "<bound_method>");
        return;
    }
    mpy__obj name = mpy__find_attr(vm, method_of(self).function, MPY_QSTR___qualname__);
    name = name ? name : mpy__find_attr(vm, method_of(self).function, MPY_QSTR___name__);
    mpy__write_string(out, "<bound method ");
    mpy__print(vm, name && mpy__is_str(name) ? name : mpy__str_of_ascii('?'), MPY__PRINT_STR, out);
    mpy__write_string(out, " of ");
    mpy__print(vm, method_of(self).self, MPY__PRINT_REPR, out);
    mpy__write_byte(out, '>');
}

/* It shows the attributes of its function too. */
static mpy__obj bound_dir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_bound_method);
    mpy__list *names = mpy__pointer(mpy__dir(vm, argv[0]));
    mpy__list_append(vm, names, MPY_QSTR___func__);
    mpy__list_append(vm, names, MPY_QSTR___self__);
    mpy__obj own = mpy__find_attr(vm, method_of(argv[0]).function, MPY_QSTR___dict__);
    if (own != MPY__NULL)
        mpy__list_extend(vm, names, own);
    return MPY__OBJ(names);
}

static const mpy__builtin methods[] = {
    MPY__METHOD(MPY_QSTR___dir__, bound_dir, 1, 1),
    { 0 },
};

const mpy__type mpy__type_bound_method = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_bound_method,
    .cpython_name = MPY_QSTR_method,
    .methods = methods,
    .make = bound_make,
    .print = bound_print,
    .call = bound_call,
    .compare = bound_compare,
    .hash = bound_hash,
    .get_attr = bound_get_attr,
};
