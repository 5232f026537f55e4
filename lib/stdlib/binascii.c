/* The binascii module: hexadecimal, base64 and checksums. The encodings of mail are in Python. */
#include "object/container/dict.h"
#include "object/number/number.h"
#include "object/text/string_methods.h"
#include "stdlib/modules.h"
#include "stdlib/support.h"

#if MPY__HAVE_ZLIB
#include <zlib.h>
#endif

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* hexlify(data, separator=b"") */
static const mpy__error_class error = { MPY_QSTR_binascii, MPY_QSTR_Error, &mpy__type_ValueError,
                                        NULL };

static MPY__RAISES void raise_error(mpy_vm *vm, const char *message)
{
    mpy__raise(vm, mpy__error_class_of(vm, &error), "%s", message);
}

static mpy__text expect_binary(mpy_vm *vm, mpy__obj value)
{
    return mpy__view_text(mpy__expect_data_view(vm, value));
}

/* What is to be decoded may also be a str of ASCII. */
static mpy__text expect_encoded(mpy_vm *vm, mpy__obj value)
{
    mpy__text text = mpy__expect_data(vm, value);
    if (mpy__is_str(value) && mpy__str_length(vm, value) != text.size &&
        !mpy__dialect_str_is_buffer(vm->dialect))
        mpy__raise(vm, &mpy__type_ValueError,
                   "string argument should contain only ASCII characters");
    mpy__charge_bytes(vm, text.size);
    return text;
}

/* hexlify(data, sep=None, bytes_per_sep=1) */
static mpy__obj hexlify(mpy_vm *vm, const mpy__args *args)
{
    if (args->count > 1 || args->keyword_count > 0)
        return mpy__bytes_new(vm, mpy__str_text(vm, mpy__bytes_hex(vm, args)));
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_hex(&out, expect_binary(vm, args->values[0]));
    return mpy__writer_bytes(&out);
}

static mpy__obj unhexlify(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__text text = expect_encoded(vm, argv[0]);
    if (text.size % 2 != 0)
        raise_error(vm, "Odd-length string");
    mpy__string *data = mpy__bytes_allocate(vm, text.size / 2);
    for (size_t i = 0; i < text.size; i += 2) {
        mpy__pace(vm, i / 2);
        int high = mpy__hex_digit_value((uint8_t)text.bytes[i]);
        int low = mpy__hex_digit_value((uint8_t)text.bytes[i + 1]);
        if (high < 0 || low < 0)
            raise_error(vm, "Non-hexadecimal digit found");
        data->bytes[i / 2] = (char)(high << 4 | low);
    }
    return MPY__OBJ(data);
}

/* Four characters for one to three bytes. */
MPY__INLINE void encode_group(const uint8_t *bytes, size_t count, char *text)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= (uint32_t)bytes[i] << (16 - 8 * i);
    for (size_t i = 0; i < 4; i++)
        text[i] = (char)(i <= count ? alphabet[bits >> (18 - 6 * i) & 63] : '=');
}

/* b2a_base64(data, newline=True) */
static mpy__obj b2a_base64(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { 0, MPY_QSTR_newline } };
    mpy__obj values[] = { MPY__NULL, MPY__TRUE };
    mpy__bind_args(vm, args, &signature, values);
    bool has_newline = mpy__is_true(vm, values[1]);
    mpy__text data = expect_binary(vm, values[0]);
    mpy__charge_bytes(vm, data.size);
    mpy__string *text = mpy__bytes_allocate(vm, (data.size + 2) / 3 * 4 + has_newline);
    char *next = text->bytes;
    const uint8_t *bytes = (const uint8_t *)data.bytes;
    size_t left = data.size;
    for (; left >= 3; left -= 3, bytes += 3, next += 4) {
        mpy__pace(vm, left / 3);
        encode_group(bytes, 3, next);
    }
    if (left > 0)
        encode_group(bytes, left, next);
    if (has_newline)
        text->bytes[text->size - 1] = '\n';
    return MPY__OBJ(text);
}

/* -1 for what is outside the alphabet. */
static void invert_alphabet(int16_t values[static UINT8_MAX + 1])
{
    memset(values, -1, (UINT8_MAX + 1) * sizeof *values);
    for (int16_t i = 0; alphabet[i]; i++)
        values[(uint8_t)alphabet[i]] = i;
}

/* What the strict mode has against `text`, but for too little padding. NULL if nothing. */
static const char *strict_objection(mpy_vm *vm, mpy__text text, const int16_t *values)
{
    size_t digits = 0;
    while (digits < text.size && values[(uint8_t)text.bytes[digits]] >= 0)
        mpy__pace(vm, digits++);
    size_t end = digits;
    while (end < text.size && text.bytes[end] == '=')
        mpy__pace(vm, end++);
    if (end == digits)
        return end < text.size ? "Only base64 data is allowed" : NULL;
    if (digits % 4 == 0)
        return digits == 0 ? "Leading padding not allowed" : "Excess padding not allowed";
    if (digits % 4 >= 2 && end - digits >= 4 - digits % 4)
        return text.size > mpy__round_up(digits, 4) ? "Excess data after padding" : NULL;
    if (end == text.size)
        return NULL;
    return values[(uint8_t)text.bytes[end]] < 0 ? "Only base64 data is allowed"
                                                : "Discontinuous padding not allowed";
}

/* It skips what is outside the alphabet, and ends at the padding that completes a group. */
static mpy__obj decode_base64(mpy_vm *vm, mpy__text text, const int16_t *values)
{
    char *data = mpy__new_bytes(vm, text.size / 4 * 3 + 2);
    size_t size = 0;
    uint32_t bits = 0;
    uint32_t in_group = 0;
    uint32_t padding = 0;
    for (size_t i = 0; i < text.size && in_group + padding < 4; i++) {
        mpy__pace(vm, i);
        int value = values[(uint8_t)text.bytes[i]];
        if (value < 0) {
            padding += text.bytes[i] == '=' && in_group >= 2;
            continue;
        }
        bits = bits << 6 | (uint32_t)value;
        if (in_group > 0)
            data[size++] = (char)(bits >> (6 - 2 * in_group));
        in_group = (in_group + 1) % 4;
        padding = 0;
    }
    if (in_group == 1)
        mpy__raise(
            vm, mpy__error_class_of(vm, &error),
            "Invalid base64-encoded string: number of data characters (%zu) cannot be 1 more "
            "than a multiple of 4",
            size / 3 * 4 + 1);
    if ((in_group + padding) % 4 != 0)
        raise_error(vm, "Incorrect padding");
    return mpy__bytes_new(vm, (mpy__text){ data, size });
}

/* a2b_base64(text, *, strict_mode=False) */
static mpy__obj a2b_base64(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 1, 1, { MPY_QSTR_strict_mode } };
    mpy__obj strict_mode = MPY__FALSE;
    mpy__bind_keywords(vm, args, &signature, &strict_mode);
    bool is_strict = mpy__is_true(vm, strict_mode);
    mpy__text text = expect_encoded(vm, args->values[0]);
    int16_t values[UINT8_MAX + 1];
    invert_alphabet(values);
    const char *objection = is_strict ? strict_objection(vm, text, values) : NULL;
    if (objection)
        raise_error(vm, objection);
    return decode_base64(vm, text, values);
}

/* crc_hqx(data, value): CRC-CCITT, whose polynomial is x**16 + x**12 + x**5 + 1. */
static mpy__obj crc_hqx(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    uint16_t crc = (uint16_t)mpy__int_low_bits(mpy__expect_index(vm, argv[1]));
    mpy__text data = expect_binary(vm, argv[0]);
    mpy__charge(vm, data.size / 8);
    for (size_t i = 0; i < data.size; i++) {
        mpy__pace(vm, i);
        unsigned quotient = crc >> 8 ^ (uint8_t)data.bytes[i];
        quotient ^= quotient >> 4;
        crc = (uint16_t)((unsigned)crc << 8 ^ quotient << 12 ^ quotient << 5 ^ quotient);
    }
    return mpy__small(crc);
}

#if MPY__HAVE_ZLIB
/* crc32(data, value=0) */
static mpy__obj binascii_crc32(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    uint32_t value = argc > 1 ? (uint32_t)mpy__int_low_bits(mpy__expect_index(vm, argv[1])) : 0;
    mpy__text data = expect_binary(vm, argv[0]);
    mpy__charge_bytes(vm, data.size);
    while (data.size > 0) {
        mpy__text piece = mpy__take_piece(vm, &data);
        value = (uint32_t)crc32_z(value, (const Bytef *)piece.bytes, piece.size);
    }
    return mpy__small(value);
}
#endif

static const mpy__builtin functions[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR_hexlify, hexlify, 1, 3),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_b2a_hex, hexlify, 1, 3),
    MPY__FUNCTION(MPY_QSTR_a2b_hex, unhexlify, 1, 1),
    MPY__FUNCTION(MPY_QSTR_unhexlify, unhexlify, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_b2a_base64, b2a_base64, 1, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_a2b_base64, a2b_base64, 1, 1),
    MPY__FUNCTION(MPY_QSTR_crc_hqx, crc_hqx, 2, 2),
#if MPY__HAVE_ZLIB
    MPY__FUNCTION(MPY_QSTR_crc32, binascii_crc32, 1, 2),
#endif
    { 0 },
};

static void add_error(mpy_vm *vm, mpy__dict *globals)
{
    mpy__dict_set(vm, globals, MPY_QSTR_Error, MPY__OBJ(mpy__error_class_of(vm, &error)));
}

const mpy__module_definition mpy__module_binascii = {
    .name = MPY_QSTR_binascii,
    .functions = functions,
    .add_members = add_error,
};
