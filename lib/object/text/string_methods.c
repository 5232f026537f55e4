/* The method tables of str, bytes and bytearray, which are mostly the same. */
#include "object/text/string_methods.h"

#include "object/buffer/array.h"
#include "object/container/sequence.h"

/* A method that is called too often to bind its arguments unless some are keywords. */
#define DUAL_METHOD(name, function, min_args, max_args) \
    MPY__BUILTIN(MPY__BIND_INSTANCE, name, function, function##_with_keywords, min_args, max_args)

/* clang-format off */
#define STRING_METHODS                                                      \
    MPY__METHOD(MPY_QSTR_join, mpy__string_join, 2, 2),                     \
    DUAL_METHOD(MPY_QSTR_split, mpy__string_split, 1, 3),                   \
    DUAL_METHOD(MPY_QSTR_rsplit, mpy__string_rsplit, 1, 3),                 \
    MPY__KEYWORD_METHOD(MPY_QSTR_splitlines, mpy__string_splitlines, 1, 2), \
    MPY__METHOD(MPY_QSTR_strip, mpy__string_strip, 1, 2),                   \
    MPY__METHOD(MPY_QSTR_lstrip, mpy__string_lstrip, 1, 2),                 \
    MPY__METHOD(MPY_QSTR_rstrip, mpy__string_rstrip, 1, 2),                 \
    MPY__METHOD(MPY_QSTR_startswith, mpy__string_startswith, 2, 4),         \
    MPY__METHOD(MPY_QSTR_endswith, mpy__string_endswith, 2, 4),             \
    MPY__METHOD(MPY_QSTR_find, mpy__string_find, 2, 4),                     \
    MPY__METHOD(MPY_QSTR_rfind, mpy__string_rfind, 2, 4),                   \
    MPY__METHOD(MPY_QSTR_index, mpy__string_index, 2, 4),                   \
    MPY__METHOD(MPY_QSTR_rindex, mpy__string_rindex, 2, 4),                 \
    MPY__METHOD(MPY_QSTR_count, mpy__string_count, 2, 4),                   \
    DUAL_METHOD(MPY_QSTR_replace, mpy__string_replace, 3, 4),               \
    MPY__METHOD(MPY_QSTR_partition, mpy__string_partition, 2, 2),           \
    MPY__METHOD(MPY_QSTR_rpartition, mpy__string_rpartition, 2, 2),         \
    MPY__METHOD(MPY_QSTR_removeprefix, mpy__string_removeprefix, 2, 2),     \
    MPY__METHOD(MPY_QSTR_removesuffix, mpy__string_removesuffix, 2, 2),     \
    MPY__METHOD(MPY_QSTR_lower, mpy__string_lower, 1, 1),                   \
    MPY__METHOD(MPY_QSTR_upper, mpy__string_upper, 1, 1),                   \
    MPY__METHOD(MPY_QSTR_swapcase, mpy__string_swapcase, 1, 1),             \
    MPY__METHOD(MPY_QSTR_capitalize, mpy__string_capitalize, 1, 1),         \
    MPY__METHOD(MPY_QSTR_title, mpy__string_title, 1, 1),                   \
    MPY__METHOD(MPY_QSTR_isalnum, mpy__string_isalnum, 1, 1),               \
    MPY__METHOD(MPY_QSTR_isalpha, mpy__string_isalpha, 1, 1),               \
    MPY__METHOD(MPY_QSTR_isascii, mpy__string_isascii, 1, 1),               \
    MPY__METHOD(MPY_QSTR_isdigit, mpy__string_isdigit, 1, 1),               \
    MPY__METHOD(MPY_QSTR_islower, mpy__string_islower, 1, 1),               \
    MPY__METHOD(MPY_QSTR_isspace, mpy__string_isspace, 1, 1),               \
    MPY__METHOD(MPY_QSTR_istitle, mpy__string_istitle, 1, 1),               \
    MPY__METHOD(MPY_QSTR_isupper, mpy__string_isupper, 1, 1),               \
    MPY__METHOD(MPY_QSTR_center, mpy__string_center, 2, 3),                 \
    MPY__METHOD(MPY_QSTR_ljust, mpy__string_ljust, 2, 3),                   \
    MPY__METHOD(MPY_QSTR_rjust, mpy__string_rjust, 2, 3),                   \
    MPY__METHOD(MPY_QSTR_zfill, mpy__string_zfill, 2, 2),                   \
    MPY__KEYWORD_METHOD(MPY_QSTR_expandtabs, mpy__string_expandtabs, 1, 2)

#define BINARY_METHODS                                                      \
    DUAL_METHOD(MPY_QSTR_decode, mpy__bytes_decode, 1, 3),                  \
    MPY__KEYWORD_METHOD(MPY_QSTR_hex, mpy__bytes_hex, 1, 3),                \
    MPY__CLASS_METHOD(MPY_QSTR_fromhex, mpy__bytes_fromhex, 2, 2),          \
    MPY__FUNCTION(MPY_QSTR_maketrans, mpy__bytes_maketrans, 2, 2),          \
    MPY__KEYWORD_METHOD(MPY_QSTR_translate, mpy__bytes_translate, 2, 3)
/* clang-format on */

static mpy__obj plain_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__string_view string = mpy__string_view_of(vm, argv[0]);
    return mpy__string_view_unchanged(vm, &string);
}

/* How copy and pickle make another instance of a subclass. */
static mpy__obj getnewargs(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__tuple_new(vm, 1, &(mpy__obj){ mpy__string_view_copy(vm, argv[0]) });
}

/* The same for a bytearray, which gets its contents in __init__. */
static mpy__obj bytearray_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj contents = mpy__bytes_new(vm, mpy__binary_text(vm, argv[0]));
    mpy__obj parts[] = {
        MPY__OBJ(mpy__type_of(argv[0])),
        mpy__tuple_new(vm, 1, &contents),
        mpy__call_method(vm, argv[0], MPY_QSTR___getstate__, 0, NULL),
    };
    return mpy__tuple_new(vm, MPY__COUNT(parts), parts);
}

const mpy__builtin mpy__str_methods[] = {
    DUAL_METHOD(MPY_QSTR_format, mpy__str_format, 1, MPY__ANY_COUNT),
    STRING_METHODS,
    DUAL_METHOD(MPY_QSTR_encode, mpy__str_encode, 1, 3),
    MPY__METHOD(MPY_QSTR_casefold, mpy__string_casefold, 1, 1),
    MPY__METHOD(MPY_QSTR_isdecimal, mpy__string_isdecimal, 1, 1),
    MPY__METHOD(MPY_QSTR_isidentifier, mpy__string_isidentifier, 1, 1),
    MPY__METHOD(MPY_QSTR_isnumeric, mpy__string_isnumeric, 1, 1),
    MPY__METHOD(MPY_QSTR_isprintable, mpy__string_isprintable, 1, 1),
    MPY__FUNCTION(MPY_QSTR_maketrans, mpy__str_maketrans, 1, 3),
    MPY__METHOD(MPY_QSTR_translate, mpy__str_translate, 2, 2),
    MPY__METHOD(MPY_QSTR_format_map, mpy__str_format_map, 2, 2),
    MPY__METHOD(MPY_QSTR___getnewargs__, getnewargs, 1, 1),
    { 0 },
};

const mpy__builtin mpy__bytes_methods[] = {
    STRING_METHODS,
    BINARY_METHODS,
    MPY__METHOD(MPY_QSTR___bytes__, plain_copy, 1, 1),
    MPY__METHOD(MPY_QSTR___getnewargs__, getnewargs, 1, 1),
    { 0 },
};

const mpy__builtin mpy__bytearray_methods[] = {
    MPY__METHOD(MPY_QSTR_append, mpy__array_append, 2, 2),
    MPY__METHOD(MPY_QSTR_extend, mpy__array_extend, 2, 2),
    MPY__METHOD(MPY_QSTR_insert, mpy__array_insert, 3, 3),
    MPY__METHOD(MPY_QSTR_pop, mpy__array_pop, 1, 2),
    MPY__METHOD(MPY_QSTR_remove, mpy__array_remove, 2, 2),
    MPY__METHOD(MPY_QSTR_reverse, mpy__array_reverse, 1, 1),
    MPY__METHOD(MPY_QSTR_clear, mpy__array_clear, 1, 1),
    MPY__METHOD(MPY_QSTR_copy, mpy__array_copy, 1, 1),
    MPY__METHOD(MPY_QSTR_resize, mpy__array_resize, 2, 2),
    MPY__METHOD(MPY_QSTR___reduce__, bytearray_reduce, 1, 1),
    STRING_METHODS,
    BINARY_METHODS,
    { 0 },
};
