/* None, Ellipsis and NotImplemented. */
#include "runtime/object.h"

static void singleton_print(MPY__UNUSED mpy_vm *vm, mpy__obj self,
                            MPY__UNUSED mpy__print_style style, mpy__writer *out)
{
    mpy__write_string(out, self == MPY__NONE       ? "None"
                           : self == MPY__ELLIPSIS ? "Ellipsis"
                                                   : "NotImplemented");
}

static mpy__obj singleton_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 0, 0);
    return type == &mpy__type_none       ? MPY__NONE
           : type == &mpy__type_ellipsis ? MPY__ELLIPSIS
                                         : MPY__NOT_IMPLEMENTED;
}

static bool none_is_true(MPY__UNUSED mpy_vm *vm, MPY__UNUSED mpy__obj self)
{
    return false;
}

static bool not_implemented_is_true(mpy_vm *vm, MPY__UNUSED mpy__obj self)
{
    if (!mpy__dialect_takes_not_implemented_for_true(vm->dialect))
        mpy__raise(vm, &mpy__type_TypeError,
                   "NotImplemented should not be used in a boolean context");
    return true;
}

/* Copying and pickling find them by name. */
static mpy__obj singleton_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (argv[0] != MPY__ELLIPSIS && argv[0] != MPY__NOT_IMPLEMENTED)
        mpy__raise_wrong_type(vm, &mpy__type_ellipsis, argv[0]);
    return mpy__to_str(vm, argv[0], MPY__PRINT_REPR);
}

static const mpy__builtin named_methods[] = {
    MPY__METHOD(MPY_QSTR___reduce__, singleton_reduce, 1, 1),
    { 0 },
};

const mpy__type mpy__type_none = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_NoneType,
    .make = singleton_make,
    .print = singleton_print,
    .is_true = none_is_true,
};

const mpy__type mpy__type_ellipsis = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_ellipsis,
    .methods = named_methods,
    .make = singleton_make,
    .print = singleton_print,
};

const mpy__type mpy__type_not_implemented = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_NotImplementedType,
    .is_true = not_implemented_is_true,
    .methods = named_methods,
    .make = singleton_make,
    .print = singleton_print,
};
