/*
 * The functions behind LOAD_INTRINSIC. The verifier does not know what a module passes them, so
 * each checks its arguments as any built-in does.
 */
#include "vm/intrinsic/intrinsics.h"

#include "object/class/lookup.h"
#include "object/container/dict.h"
#include "object/number/int.h"
#include "object/text/format.h"
#include "object/text/str.h"
#include "vm/intrinsic/except_star.h"
#include "vm/intrinsic/match.h"
#include "vm/intrinsic/type_parameters.h"
#include "vm/introspect/introspect.h"

static mpy__obj as_index(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (mpy__type_of(argv[0]) == &mpy__type_int)
        return argv[0];
    return mpy__int_new(vm, mpy__expect_int(vm, argv[0]));
}

/* Unlike dict.update(), `{**x}` takes no sequence of pairs. */
static mpy__obj dict_update(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (!mpy__is_dict(argv[1]) && !mpy__find_attr(vm, argv[1], MPY_QSTR_keys))
        mpy__raise(vm, &mpy__type_TypeError, "'%s' object is not a mapping",
                   mpy__type_name_of(vm, argv[1]));
    mpy__dict_update(vm, mpy__expect(vm, argv[0], &mpy__type_dict), argv[1]);
    return argv[0];
}

/* For a field of an f-string, which has to show the value as it is before the next field runs. */
static mpy__obj snapshot(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (!mpy__is_pointer(argv[0]) || mpy__is_exactly(argv[0], &mpy__type_str))
        return argv[0];
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__format(vm, argv[0], MPY__TEXT(""), &out);
    return mpy__writer_str(&out);
}

MPY__RAISES static void raise_not_asynchronous(mpy_vm *vm, const char *type, mpy__obj name)
{
    if (name == MPY_QSTR___aiter__)
        mpy__raise(vm, &mpy__type_TypeError,
                   "'async for' requires an object with __aiter__ method, got %s", type);
    if (name == MPY_QSTR___anext__)
        mpy__raise(vm, &mpy__type_TypeError,
                   "'async for' received an object from __aiter__ that does not implement "
                   "__anext__: %s",
                   type);
    mpy__raise(vm, &mpy__type_TypeError,
               "'%s' object does not support the asynchronous context manager protocol (missed %s "
               "method)",
               type, mpy__str_c_string(vm, name));
}

static mpy__obj async_method(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj name = mpy__name_of(vm, argv[1]);
    if (mpy__dialect_finds_protocols_as_attributes(vm->dialect))
        return mpy__get_attr(vm, argv[0], name);
    const mpy__type *type = mpy__type_of(argv[0]);
    mpy__obj found = mpy__type_find(vm, type, name);
    if (found == MPY__NULL)
        raise_not_asynchronous(vm, mpy__type_name(vm, type), name);
    return mpy__method_object(vm, mpy__bind(vm, found, argv[0], type));
}

const mpy__builtin mpy__intrinsics[MPY__INTRINSIC_COUNT] = {
    [MPY__INTRINSIC_INDEX] = MPY__FUNCTION(MPY_QSTR_index, as_index, 1, 1),
    [MPY__INTRINSIC_ASYNC_METHOD] = MPY__FUNCTION(MPY_QSTR_getattr, async_method, 2, 2),
    [MPY__INTRINSIC_ANNOTATE_FUNCTION] =
        MPY__FUNCTION(MPY_QSTR___annotate__, mpy__attach_annotator, 2, 2),
    [MPY__INTRINSIC_ANNOTATE_BODY] = MPY__FUNCTION(MPY_QSTR___annotate__, mpy__annotate_body, 2, 2),
    [MPY__INTRINSIC_REACH_ANNOTATION] =
        MPY__FUNCTION(MPY_QSTR___annotate__, mpy__reach_annotation, 2, 2),
    [MPY__INTRINSIC_MATCH_SEQUENCE] = MPY__FUNCTION(MPY_QSTR_match, mpy__match_sequence, 3, 3),
    [MPY__INTRINSIC_MATCH_ITEM] = MPY__FUNCTION(MPY_QSTR_match, mpy__match_item, 2, 2),
    [MPY__INTRINSIC_MATCH_MAPPING] = MPY__FUNCTION(MPY_QSTR_match, mpy__match_mapping, 2, 2),
    [MPY__INTRINSIC_MATCH_KEYS] = MPY__FUNCTION(MPY_QSTR_match, mpy__match_keys, 2, 2),
    [MPY__INTRINSIC_MATCH_REST] = MPY__FUNCTION(MPY_QSTR_match, mpy__match_rest, 2, 2),
    [MPY__INTRINSIC_MATCH_CLASS] =
        MPY__FUNCTION(MPY_QSTR_match, mpy__match_class, 3, MPY__ANY_COUNT),
    [MPY__INTRINSIC_DICT_UPDATE] = MPY__FUNCTION(MPY_QSTR_update, dict_update, 2, 2),
    [MPY__INTRINSIC_STAR_START] = MPY__FUNCTION(MPY_QSTR_except_star, mpy__star_start, 1, 1),
    [MPY__INTRINSIC_STAR_SPLIT] = MPY__FUNCTION(MPY_QSTR_except_star, mpy__star_split, 2, 2),
    [MPY__INTRINSIC_STAR_ENTER] = MPY__FUNCTION(MPY_QSTR_except_star, mpy__star_enter, 1, 1),
    [MPY__INTRINSIC_STAR_RAISED] = MPY__FUNCTION(MPY_QSTR_except_star, mpy__star_raised, 2, 2),
    [MPY__INTRINSIC_STAR_FINISH] = MPY__FUNCTION(MPY_QSTR_except_star, mpy__star_finish, 1, 1),
    [MPY__INTRINSIC_TYPE_VAR] = MPY__FUNCTION(MPY_QSTR_typing, mpy__make_type_var, 4, 4),
    [MPY__INTRINSIC_TYPE_VAR_TUPLE] =
        MPY__FUNCTION(MPY_QSTR_typing, mpy__make_type_var_tuple, 2, 2),
    [MPY__INTRINSIC_PARAM_SPEC] = MPY__FUNCTION(MPY_QSTR_typing, mpy__make_param_spec, 2, 2),
    [MPY__INTRINSIC_TYPE_ALIAS] = MPY__FUNCTION(MPY_QSTR_typing, mpy__make_type_alias, 3, 3),
    [MPY__INTRINSIC_GENERIC_BASE] = MPY__FUNCTION(MPY_QSTR_typing, mpy__make_generic_base, 1, 1),
    [MPY__INTRINSIC_SNAPSHOT] = MPY__FUNCTION(MPY_QSTR_format, snapshot, 1, 1),
};
