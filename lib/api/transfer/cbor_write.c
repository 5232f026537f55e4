/* How CBOR spells each part of a value. Every head is as short as it can be. */
#include "api/transfer/cbor.h"
#include "api/transfer/output.h"
#include "object/text/str.h"

static void put_head(mpy__output *out, mpy__cbor_major major, uint64_t argument)
{
    unsigned first = (unsigned)major << MPY__CBOR_MAJOR_SHIFT;
    if (argument < MPY__CBOR_8_BITS) {
        mpy__output_big_endian(out, first | (unsigned)argument, 0, 0);
        return;
    }
    unsigned doublings = (argument > UINT8_MAX) + (argument > UINT16_MAX) + (argument > UINT32_MAX);
    mpy__output_big_endian(out, first | (MPY__CBOR_8_BITS + doublings), argument,
                           (size_t)1 << doublings);
}

/* The tag of a type that CBOR lacks. */
static void put_type_tag(mpy__output *out, uint32_t tag)
{
    if (!out->is_plain)
        put_head(out, MPY__CBOR_TAG, tag);
}

static void put_constant(mpy__output *out, mpy__obj value)
{
    unsigned truth = value == MPY__TRUE ? MPY__CBOR_TRUE : MPY__CBOR_FALSE;
    put_head(out, MPY__CBOR_SIMPLE, value == MPY__NONE ? MPY__CBOR_NULL : truth);
}

static void put_string(mpy__output *out, mpy__string_kind kind, mpy__text contents)
{
    if (kind == MPY__AS_BYTEARRAY)
        put_type_tag(out, MPY_TAG_BYTEARRAY);
    put_head(out, kind == MPY__AS_STR ? MPY__CBOR_TEXT : MPY__CBOR_BYTES, contents.size);
    mpy__output_text(out, contents);
}

static void put_key(mpy__output *out, mpy__obj str)
{
    put_string(out, MPY__AS_STR, mpy__str_text(out->vm, str));
}

static void put_integer(mpy__output *out, mpy__obj value)
{
    bool is_negative = MPY__INT_VALUE(value).is_negative;
    if (is_negative)
        value = mpy__int_binary(out->vm, MPY__OP_SUBTRACT, MPY__SMALL(-1), value);
    size_t size = (mpy__bigint_bit_length(MPY__INT_VALUE(value)) + 7) / 8;
    if (size <= sizeof(uint64_t)) {
        put_head(out, is_negative ? MPY__CBOR_NEGATIVE : MPY__CBOR_UNSIGNED,
                 mpy__int_low_bits(value));
        return;
    }
    const mpy__obj arguments[] = { value, mpy__small((int64_t)size) };
    mpy__obj digits = mpy__int_to_bytes(out->vm, &(mpy__args){ .count = 2, .values = arguments });
    put_head(out, MPY__CBOR_TAG, is_negative ? MPY__CBOR_BIG_NEGATIVE : MPY__CBOR_BIG_UNSIGNED);
    put_string(out, MPY__AS_BYTES, mpy__string_text(mpy__pointer(digits)));
}

static void put_real(mpy__output *out, double number)
{
    mpy__output_double(out, MPY__CBOR_SIMPLE << MPY__CBOR_MAJOR_SHIFT | MPY__CBOR_64_BITS, number);
}

static void put_complex(mpy__output *out, mpy__complex number)
{
    put_type_tag(out, MPY_TAG_COMPLEX);
    put_head(out, MPY__CBOR_ARRAY, 2);
    put_real(out, number.real);
    put_real(out, number.imag);
}

static void put_handle(mpy__output *out, mpy_value handle)
{
    put_head(out, MPY__CBOR_TAG, MPY_TAG_HANDLE);
    put_head(out, MPY__CBOR_UNSIGNED, handle);
}

static void open_container(mpy__output *out, mpy__container_kind kind, size_t count)
{
    static const uint32_t tags[] = { [MPY__AS_TUPLE] = MPY_TAG_TUPLE,
                                     [MPY__AS_SET] = MPY_TAG_SET,
                                     [MPY__AS_FROZEN_SET] = MPY_TAG_FROZEN_SET };
    if (tags[kind] != 0)
        put_type_tag(out, tags[kind]);
    put_head(out, kind == MPY__AS_DICT ? MPY__CBOR_MAP : MPY__CBOR_ARRAY, count);
}

/* The count has said where it ends. */
static void close_container(MPY__UNUSED mpy__output *out, MPY__UNUSED mpy__container_kind kind)
{
}

static void put_shareable(mpy__output *out)
{
    put_head(out, MPY__CBOR_TAG, MPY_TAG_SHAREABLE);
}

static void put_shared(mpy__output *out, size_t number)
{
    put_head(out, MPY__CBOR_TAG, MPY_TAG_SHARED);
    put_head(out, MPY__CBOR_UNSIGNED, number);
}

const mpy__value_format mpy__cbor_format = {
    .prologue = { "", 0 },
    .epilogue = { "", 0 },
    .constant = put_constant,
    .integer = put_integer,
    .real = put_real,
    .complex_number = put_complex,
    .string = put_string,
    .key = put_key,
    .handle = put_handle,
    .open = open_container,
    .close = close_container,
    .shareable = put_shareable,
    .shared = put_shared,
};
