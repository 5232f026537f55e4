/* The built-in types and exceptions, and the functions about objects. */
#include "object/buffer/bytes.h"
#include "object/class/class.h"
#include "object/class/special.h"
#include "object/class/type_hint.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/container/set.h"
#include "object/number/float.h"
#include "object/number/int.h"
#include "object/text/str.h"
#include "runtime/exception/group.h"
#include "runtime/identity.h"
#include "stdlib/modules.h"
#include "vm/introspect/introspect.h"
#include "vm/variables.h"

static mpy__obj builtin_callable(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__bool(mpy__is_callable(vm, argv[0]));
}

static mpy__obj builtin_dir(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj own = argc == 0 ? mpy__call_method(vm, mpy__names_mapping(mpy__current_locals(vm)),
                                                MPY_QSTR_keys, 0, NULL)
                             : mpy__call_special(vm, argv[0], MPY_QSTR___dir__, 0, NULL);
    mpy__list *names = mpy__list_from(vm, own ? own : mpy__dir(vm, argv[0]));
    mpy__list_sort(vm, names, MPY__NONE, false);
    return MPY__OBJ(names);
}

static mpy__obj attribute_name(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_str(value))
        mpy__raise(vm, &mpy__type_TypeError, "attribute name must be string, not '%s'",
                   mpy__type_name_of(vm, value));
    return mpy__name_of(vm, value);
}

/* getattr(object, name[, default]) */
static mpy__obj builtin_getattr(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj name = attribute_name(vm, argv[1]);
    if (argc == 2)
        return mpy__get_attr(vm, argv[0], name);
    mpy__obj value = mpy__find_attr(vm, argv[0], name);
    return value ? value : argv[2];
}

static mpy__obj builtin_hasattr(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__bool(mpy__find_attr(vm, argv[0], attribute_name(vm, argv[1])) != MPY__NULL);
}

/* setattr(object, name, value) and delattr(object, name) */
static mpy__obj builtin_setattr(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__set_attr(vm, argv[0], attribute_name(vm, argv[1]), argc == 3 ? argv[2] : MPY__NULL);
    return MPY__NONE;
}

static mpy__obj builtin_hash(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__int_new(vm, mpy__hash(vm, argv[0]));
}

static mpy__obj builtin_id(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__int_from_unsigned(vm, mpy__identity(vm, argv[0]));
}

static mpy__obj builtin_isinstance(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__bool(MPY__OBJ(mpy__type_of(argv[0])) == argv[1] ||
                     mpy__check_instance(vm, argv[0], argv[1]));
}

static mpy__obj builtin_issubclass(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__bool(mpy__check_subclass(vm, argv[0], argv[1]));
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_callable, builtin_callable, 1, 1),
    MPY__FUNCTION(MPY_QSTR_delattr, builtin_setattr, 2, 2),
    MPY__FUNCTION(MPY_QSTR_dir, builtin_dir, 0, 1),
    MPY__FUNCTION(MPY_QSTR_getattr, builtin_getattr, 2, 3),
    MPY__FUNCTION(MPY_QSTR_hasattr, builtin_hasattr, 2, 2),
    MPY__FUNCTION(MPY_QSTR_hash, builtin_hash, 1, 1),
    MPY__FUNCTION(MPY_QSTR_id, builtin_id, 1, 1),
    MPY__FUNCTION(MPY_QSTR_isinstance, builtin_isinstance, 2, 2),
    MPY__FUNCTION(MPY_QSTR_issubclass, builtin_issubclass, 2, 2),
    MPY__FUNCTION(MPY_QSTR_setattr, builtin_setattr, 3, 3),
    { 0 },
};

#define EXCEPTION_MEMBER(name, ...) { MPY_QSTR_##name, .object = &mpy__type_##name },

static const mpy__member members[] = {
    { MPY_QSTR___name__,
      .value = MPY_QSTR_builtins }, /* A class needs one, whatever its globals. */
    { MPY_QSTR_bool, .object = &mpy__type_bool },
    { MPY_QSTR_bytearray, .object = &mpy__type_bytearray },
    { MPY_QSTR_bytes, .object = &mpy__type_bytes },
    { MPY_QSTR_classmethod, .object = &mpy__type_classmethod },
    { MPY_QSTR_complex, .object = &mpy__type_complex },
    { MPY_QSTR_dict, .object = &mpy__type_dict },
    { MPY_QSTR_float, .object = &mpy__type_float },
    { MPY_QSTR_frozenset, .object = &mpy__type_frozenset },
    { MPY_QSTR_int, .object = &mpy__type_int },
    { MPY_QSTR_list, .object = &mpy__type_list },
    { MPY_QSTR_memoryview, .object = &mpy__type_memoryview },
    { MPY_QSTR_object, .object = &mpy__type_object },
    { MPY_QSTR_property, .object = &mpy__type_property },
    { MPY_QSTR_range, .object = &mpy__type_range },
    { MPY_QSTR_set, .object = &mpy__type_set },
    { MPY_QSTR_slice, .object = &mpy__type_slice },
    { MPY_QSTR_staticmethod, .object = &mpy__type_staticmethod },
    { MPY_QSTR_str, .object = &mpy__type_str },
    { MPY_QSTR_super, .object = &mpy__type_super },
    { MPY_QSTR_tuple, .object = &mpy__type_tuple },
    { MPY_QSTR_type, .object = &mpy__type_type },
    { MPY_QSTR___doc__, .value = MPY__NONE }, /* These four are for a module that lacks its own. */
    { MPY_QSTR___loader__, .value = MPY__NONE },
    { MPY_QSTR___package__, .value = MPY__NONE },
    { MPY_QSTR___spec__, .value = MPY__NONE },
    { MPY_QSTR_Ellipsis, .value = MPY__ELLIPSIS },
    { MPY_QSTR_NotImplemented, .value = MPY__NOT_IMPLEMENTED },
    { MPY_QSTR_EnvironmentError, .object = &mpy__type_OSError },
    { MPY_QSTR_IOError, .object = &mpy__type_OSError },
    { MPY_QSTR_BaseException, .object = &mpy__type_BaseException },
    { MPY_QSTR_BaseExceptionGroup, .object = &mpy__type_BaseExceptionGroup },
    { MPY_QSTR_ExceptionGroup, .object = &mpy__type_ExceptionGroup },
    MPY__EXCEPTION_TYPES(EXCEPTION_MEMBER){ 0 },
};

const mpy__module_definition mpy__builtins_object = {
    .name = MPY_QSTR_builtins,
    .functions = functions,
    .members = members,
};
