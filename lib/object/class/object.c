/* The type `object`: what every class inherits. */
#include "object/class/lookup.h"
#include "object/class/module.h"
#include "object/class/reduce.h"
#include "object/class/special.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/format.h"
#include "object/text/str.h"

MPY__RAISES static void raise_abstract(mpy_vm *vm, const mpy__type *type)
{
    mpy__list *names =
        mpy__list_from(vm, mpy__get_attr(vm, MPY__OBJ(type), MPY_QSTR___abstractmethods__));
    mpy__list_sort(vm, names, MPY__NONE, false);
    mpy__obj joined = mpy__call_method(vm, mpy__str_new(vm, MPY__TEXT("', '")), MPY_QSTR_join, 1,
                                       (mpy__obj[]){ MPY__OBJ(names) });
    mpy__raise(
        vm, &mpy__type_TypeError,
        "Can't instantiate abstract class %s without an implementation for abstract method%s '%s'",
        mpy__type_name(vm, type), names->count > 1 ? "s" : "", mpy__str_c_string(vm, joined));
}

static mpy__obj object_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    if (type->flags & MPY__TYPE_CLASS && mpy__class_facts(vm, type)->is_abstract)
        raise_abstract(vm, type);
    return type->flags & MPY__TYPE_CLASS ? mpy__instance_new(vm, type)
                                         : MPY__OBJ(mpy__object_new(vm, type, sizeof(mpy__object)));
}

/* Arguments are an error only if no __new__ has had the chance to use them. */
static void object_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    const mpy__type *type = mpy__type_of(self);
    if (args->count + args->keyword_count == 0 ||
        (type != &mpy__type_object && (type->layout != MPY__LAYOUT_INSTANCE ||
                                       mpy__dialect_ignores_spare_arguments(vm->dialect))))
        return;
    if (mpy__type_find_place(vm, type, MPY_QSTR___init__))
        mpy__raise(vm, &mpy__type_TypeError,
                   "object.__init__() takes exactly one argument (the instance to initialize)");
    if (type == &mpy__type_object || !mpy__class_facts(vm, type)->has_new)
        mpy__raise(vm, &mpy__type_TypeError, "%s() takes no arguments", mpy__type_name(vm, type));
}

static void object_print(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out)
{
    if (style == MPY__PRINT_STR)
        mpy__print(vm, self, MPY__PRINT_REPR, out);
    else
        mpy__print_address(vm, self, out);
}

static int64_t object_hash(mpy_vm *vm, mpy__obj self)
{
    return mpy__identity_hash(vm, self);
}

static mpy__obj object_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (op == MPY__OP_EQUAL && self == other)
        return MPY__TRUE;
    const mpy__type *type = mpy__type_of(self);
    if (op != MPY__OP_NOT_EQUAL)
        return MPY__NOT_IMPLEMENTED;
    if (!type->compare)
        return self == other ? MPY__FALSE : MPY__NOT_IMPLEMENTED;
    mpy__obj equal = type->compare(vm, MPY__OP_EQUAL, self, other);
    return equal == MPY__NOT_IMPLEMENTED ? equal : mpy__bool(!mpy__is_true(vm, equal));
}

/* __setattr__(name, value) and __delattr__(name) */
static mpy__obj object_set_attr(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (mpy__is_type(argv[0]))
        mpy__raise_wrong_type(vm, &mpy__type_object, argv[0]);
    mpy__store_attr(vm, argv[0], mpy__name_of(vm, argv[1]), argc == 3 ? argv[2] : MPY__NULL);
    return MPY__NONE;
}

static mpy__obj object_init_subclass(MPY__UNUSED mpy_vm *vm, MPY__UNUSED size_t argc,
                                     MPY__UNUSED const mpy__obj *argv)
{
    return MPY__NONE;
}

static mpy__obj object_getattribute(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__load_attr(vm, argv[0], mpy__name_of(vm, argv[1]));
}

static mpy__obj object_dir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__module_object *module = mpy__pointer(argv[0]);
    mpy__obj own = mpy__has_layout(argv[0], MPY__LAYOUT_MODULE)
                       ? mpy__dict_get(vm, module->globals, MPY_QSTR___dir__)
                       : MPY__NULL;
    return own ? mpy__call(vm, own, 0, NULL) : mpy__dir(vm, argv[0]);
}

/* The bytes of its own allocation, if it has one. */
static mpy__obj object_sizeof(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    size_t size = mpy__is_pointer(argv[0]) ? mpy__gc_size(&vm->heap, mpy__pointer(argv[0])) : 0;
    mpy__charge_bytes(vm, size / 64);
    return mpy__small((int64_t)MPY__MAX(size, sizeof(mpy__obj)));
}

static mpy__obj object_subclasshook(MPY__UNUSED mpy_vm *vm, MPY__UNUSED size_t argc,
                                    MPY__UNUSED const mpy__obj *argv)
{
    return MPY__NOT_IMPLEMENTED;
}

static const mpy__builtin object_methods[] = {
    MPY__METHOD(MPY_QSTR___getstate__, mpy__object_getstate, 1, 1),
    MPY__METHOD(MPY_QSTR___reduce__, mpy__object_reduce, 1, 1),
    MPY__METHOD(MPY_QSTR___reduce_ex__, mpy__object_reduce_ex, 2, 2),
    MPY__METHOD(MPY_QSTR___getattribute__, object_getattribute, 2, 2),
    MPY__METHOD(MPY_QSTR___dir__, object_dir, 1, 1),
    MPY__METHOD(MPY_QSTR___sizeof__, object_sizeof, 1, 1),
    MPY__CLASS_METHOD(MPY_QSTR___subclasshook__, object_subclasshook, 2, 2),
    MPY__METHOD(MPY_QSTR___setattr__, object_set_attr, 3, 3),
    MPY__METHOD(MPY_QSTR___delattr__, object_set_attr, 2, 2),
    MPY__METHOD(MPY_QSTR___format__, mpy__format_method, 2, 2),
    MPY__CLASS_METHOD(MPY_QSTR___init_subclass__, object_init_subclass, 1, 1),
    { 0 },
};

const mpy__type mpy__type_object = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_object,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_NO_POINTERS,
    .methods = object_methods,
    .make = object_make,
    .init = object_init,
    .print = object_print,
    .hash = object_hash,
    .compare = object_compare,
};
