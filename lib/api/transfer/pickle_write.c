/* How pickle spells each part of a value. */
#include "api/transfer/output.h"
#include "api/transfer/pickle.h"
#include "object/text/str.h"

static void put_op(mpy__output *out, mpy__pickle_op op)
{
    mpy__output_little_endian(out, op, 0, 0);
}

static void put_constant(mpy__output *out, mpy__obj value)
{
    mpy__pickle_op truth = value == MPY__TRUE ? MPY__PICKLE_TRUE : MPY__PICKLE_FALSE;
    put_op(out, value == MPY__NONE ? MPY__PICKLE_NONE : truth);
}

static void put_sized(mpy__output *out, mpy__pickle_op if_short, mpy__pickle_op if_long,
                      mpy__text contents)
{
    if (contents.size <= UINT8_MAX)
        mpy__output_little_endian(out, if_short, contents.size, sizeof(uint8_t));
    else
        mpy__output_little_endian(out, if_long, contents.size, sizeof(uint32_t));
    mpy__output_text(out, contents);
}

static void put_string(mpy__output *out, mpy__string_kind kind, mpy__text contents)
{
    if (kind == MPY__AS_STR) {
        put_sized(out, MPY__PICKLE_STR_8, MPY__PICKLE_STR_32, contents);
    } else if (kind == MPY__AS_BYTES) {
        put_sized(out, MPY__PICKLE_BYTES_8, MPY__PICKLE_BYTES_32, contents);
    } else {
        mpy__output_little_endian(out, MPY__PICKLE_BYTEARRAY_64, contents.size, sizeof(uint64_t));
        mpy__output_text(out, contents);
    }
}

/* Through the memo, the host's records share their keys too. */
static void put_key(mpy__output *out, mpy__obj str)
{
    size_t place = mpy__str_hash(out->vm, str) % MPY__OUTPUT_KEY_COUNT;
    if (out->keys[place] == str) {
        mpy__output_little_endian(out, MPY__PICKLE_RECALL, place, 1);
        return;
    }
    out->keys[place] = str;
    put_string(out, MPY__AS_STR, mpy__str_text(out->vm, str));
    mpy__output_little_endian(out, MPY__PICKLE_REMEMBER, place, 1);
}

static void put_long(mpy__output *out, mpy__obj value)
{
    static const mpy__obj keywords[] = { MPY_QSTR_signed };
    size_t size = mpy__bigint_bit_length(MPY__INT_VALUE(value)) / 8 + 1;
    const mpy__obj arguments[] = { value, mpy__small((int64_t)size), MPY_QSTR_little, MPY__TRUE };
    mpy__obj digits = mpy__int_to_bytes(out->vm, &(mpy__args){ 3, arguments, 1, keywords });
    put_sized(out, MPY__PICKLE_LONG_8, MPY__PICKLE_LONG_32, mpy__string_text(mpy__pointer(digits)));
}

static void put_int64(mpy__output *out, uint64_t bits)
{
    put_op(out, MPY__PICKLE_LONG_8);
    mpy__output_little_endian(out, sizeof bits, bits, sizeof bits);
}

static void put_integer(mpy__output *out, mpy__obj value)
{
    int64_t number = mpy__small_value(value);
    if (!mpy__is_small(value))
        put_long(out, value);
    else if (number >= INT32_MIN && number <= INT32_MAX)
        mpy__output_little_endian(out, MPY__PICKLE_INT32, (uint64_t)number, sizeof(int32_t));
    else
        put_int64(out, (uint64_t)number);
}

static void put_real(mpy__output *out, double number)
{
    mpy__output_double(out, MPY__PICKLE_FLOAT, number);
}

static void put_builtin(mpy__output *out, mpy__text name)
{
    put_string(out, MPY__AS_STR, MPY__TEXT("builtins"));
    put_string(out, MPY__AS_STR, name);
    put_op(out, MPY__PICKLE_GLOBAL);
}

static void put_complex(mpy__output *out, mpy__complex number)
{
    put_builtin(out, MPY__TEXT("complex"));
    put_real(out, number.real);
    put_real(out, number.imag);
    put_op(out, MPY__PICKLE_TUPLE_2);
    put_op(out, MPY__PICKLE_CALL);
}

static void put_handle(mpy__output *out, mpy_value handle)
{
    put_builtin(out, MPY__TEXT("id"));
    /* A ninth byte of 0 keeps it from being negative. */
    put_op(out, MPY__PICKLE_LONG_8);
    mpy__output_little_endian(out, sizeof handle + 1, handle, sizeof handle + 1);
    put_op(out, MPY__PICKLE_TUPLE_1);
    put_op(out, MPY__PICKLE_CALL);
}

static const struct {
    uint8_t start; /* 0 for a container that is made only once its items are there. */
    uint8_t finish;
} containers[] = {
    [MPY__AS_LIST] = { MPY__PICKLE_EMPTY_LIST, MPY__PICKLE_APPEND_ALL },
    [MPY__AS_TUPLE] = { 0, MPY__PICKLE_TUPLE },
    [MPY__AS_DICT] = { MPY__PICKLE_EMPTY_DICT, MPY__PICKLE_SET_ITEMS },
    [MPY__AS_SET] = { MPY__PICKLE_EMPTY_SET, MPY__PICKLE_ADD_ALL },
    [MPY__AS_FROZEN_SET] = { 0, MPY__PICKLE_FROZEN_SET },
};

static void open_container(mpy__output *out, mpy__container_kind kind, MPY__UNUSED size_t count)
{
    if (containers[kind].start != 0)
        put_op(out, containers[kind].start);
    put_op(out, MPY__PICKLE_MARK);
}

static void close_container(mpy__output *out, mpy__container_kind kind)
{
    put_op(out, containers[kind].finish);
}

const mpy__value_format mpy__pickle_format = {
    .prologue = { "\x80\x05", 2 }, /* MPY__PICKLE_PROTOCOL 5 */
    .epilogue = { ".", 1 },        /* MPY__PICKLE_STOP */
    .constant = put_constant,
    .integer = put_integer,
    .real = put_real,
    .complex_number = put_complex,
    .string = put_string,
    .key = put_key,
    .handle = put_handle,
    .open = open_container,
    .close = close_container,
};
