/* The binascii module: hexadecimal, base64 and CRC-32. */
#include "object/number/int.h"
#include "stdlib/modules.h"
#include "stdlib/support.h"

#if MPY__HAVE_ZLIB
#include <zlib.h>
#endif

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* hexlify(data, separator=b"") */
static mpy__obj hexlify(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__text data = mpy__expect_data(vm, argv[0]);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    if (argc == 1) {
        mpy__write_hex(&out, data);
        return mpy__writer_bytes(&out);
    }
    mpy__text separator = mpy__expect_data(vm, argv[1]);
    if (separator.size != 1)
        mpy__raise(vm, &mpy__type_ValueError, "sep must be length 1");
    for (size_t i = 0; i < data.size; i++) {
        if (i > 0)
            mpy__write(&out, separator);
        mpy__write_hex(&out, (mpy__text){ data.bytes + i, 1 });
    }
    return mpy__writer_bytes(&out);
}

static mpy__obj unhexlify(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__text text = mpy__expect_data(vm, argv[0]);
    if (text.size % 2 != 0)
        mpy__raise(vm, &mpy__type_ValueError, "odd-length string");
    mpy__charge_bytes(vm, text.size);
    mpy__string *data = mpy__bytes_allocate(vm, text.size / 2);
    for (size_t i = 0; i < text.size; i += 2) {
        int high = mpy__hex_digit_value((uint8_t)text.bytes[i]);
        int low = mpy__hex_digit_value((uint8_t)text.bytes[i + 1]);
        if (high < 0 || low < 0)
            mpy__raise(vm, &mpy__type_ValueError, "non-hex digit");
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

/* b2a_base64(data, *, newline=True) */
static mpy__obj b2a_base64(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 1, 1, { MPY_QSTR_newline } };
    mpy__obj newline = MPY__TRUE;
    mpy__bind_keywords(vm, args, &signature, &newline);
    bool has_newline = mpy__is_true(vm, newline);
    mpy__text data = mpy__expect_data(vm, args->values[0]);
    mpy__charge_bytes(vm, data.size);
    mpy__string *text = mpy__bytes_allocate(vm, (data.size + 2) / 3 * 4 + has_newline);
    char *next = text->bytes;
    const uint8_t *bytes = (const uint8_t *)data.bytes;
    size_t left = data.size;
    for (; left >= 3; left -= 3, bytes += 3, next += 4)
        encode_group(bytes, 3, next);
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

/* It skips what is outside the alphabet, and ends at the padding that completes a group. */
static mpy__obj a2b_base64(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__text text = mpy__expect_data(vm, argv[0]);
    mpy__charge_bytes(vm, text.size);
    int16_t values[UINT8_MAX + 1];
    invert_alphabet(values);
    char *data = mpy__new_bytes(vm, text.size / 4 * 3 + 2);
    size_t size = 0;
    uint32_t bits = 0;
    uint32_t in_group = 0;
    uint32_t padding = 0;
    for (size_t i = 0; i < text.size && in_group + padding < 4; i++) {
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
    if ((in_group + padding) % 4 != 0)
        mpy__raise(vm, &mpy__type_ValueError, "incorrect padding");
    return mpy__bytes_new(vm, (mpy__text){ data, size });
}

#if MPY__HAVE_ZLIB
/* crc32(data, value=0) */
static mpy__obj binascii_crc32(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (argc > 1 && !mpy__is_int(argv[1]))
        mpy__raise_wrong_type(vm, &mpy__type_int, argv[1]);
    uint32_t value = argc > 1 ? (uint32_t)mpy__int_low_bits(argv[1]) : 0;
    mpy__text data = mpy__expect_data(vm, argv[0]);
    mpy__charge_bytes(vm, data.size);
    return mpy__small((int64_t)crc32_z(value, (const Bytef *)data.bytes, data.size));
}
#endif

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_hexlify, hexlify, 1, 2),
    MPY__FUNCTION(MPY_QSTR_unhexlify, unhexlify, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_b2a_base64, b2a_base64, 1, 1),
    MPY__FUNCTION(MPY_QSTR_a2b_base64, a2b_base64, 1, 1),
#if MPY__HAVE_ZLIB
    MPY__FUNCTION(MPY_QSTR_crc32, binascii_crc32, 1, 2),
#endif
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_Error, MPY__OBJ(&mpy__type_ValueError) },
    { 0 },
};

const mpy__module_definition mpy__module_binascii = {
    .name = MPY_QSTR_binascii,
    .functions = functions,
    .members = members,
};
