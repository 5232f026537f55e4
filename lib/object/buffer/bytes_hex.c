/* hex() and fromhex(). */
#include "object/number/int.h"
#include "object/text/string_methods.h"
#include "object/text/unicode.h"

static char separator_of(mpy_vm *vm, mpy__obj value)
{
    mpy__string_view separator = mpy__string_view_of(vm, value);
    if (separator.length == 0 ||
        (separator.length > 1 && !mpy__dialect_cuts_hex_separator(vm->dialect)))
        mpy__raise(vm, &mpy__type_ValueError, "sep must be length 1.");
    if ((uint8_t)separator.text.bytes[0] >= 0x80)
        mpy__raise(vm, &mpy__type_ValueError, "sep must be ASCII.");
    return separator.text.bytes[0];
}

/* Groups are counted from the right, or from the left if `grouping` is negative. 0 means none. */
static mpy__obj to_hex(mpy_vm *vm, mpy__view view, char separator, int64_t grouping)
{
    if (view.size == 0)
        return MPY__EMPTY_STR;
    size_t group =
        grouping == 0 ? view.size : mpy__saturated_size(grouping < 0 ? -grouping : grouping);
    size_t size = 2 * view.size + (view.size - 1) / group;
    mpy__string *hex = mpy__string_allocate(vm, &mpy__type_str, size, size);
    char *to = hex->bytes;
    size_t left = grouping > 0 ? (view.size - 1) % group + 1 : group;
    for (size_t i = 0; i < view.size; i++, left--) {
        mpy__pace(vm, i);
        if (left == 0) {
            *to++ = separator;
            left = group;
        }
        *to++ = "0123456789abcdef"[view.bytes[i] >> 4];
        *to++ = "0123456789abcdef"[view.bytes[i] & 0xF];
    }
    return MPY__OBJ(hex);
}

mpy__obj mpy__bytes_hex(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        .required = 1,
        .count = 3,
        .names = { 0, MPY_QSTR_sep, MPY_QSTR_bytes_per_sep },
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__SMALL(1) };
    mpy__bind_args(vm, args, &signature, values);
    int64_t grouping = mpy__expect_clamped_int(vm, values[2]);
    mpy__view view = mpy__expect_data_view(vm, values[0]);
    if (values[1] == MPY__NULL)
        return to_hex(vm, view, 0, 0);
    return to_hex(vm, view, separator_of(vm, values[1]), grouping);
}

static unsigned hex_digit_at(mpy_vm *vm, mpy__text text, size_t offset)
{
    if (offset == text.size)
        mpy__raise(vm, &mpy__type_ValueError,
                   "fromhex() arg must contain an even number of hexadecimal digits");
    unsigned byte = (uint8_t)text.bytes[offset];
    if (byte - '0' < 10)
        return byte - '0';
    if ((byte | 0x20) - 'a' < 6)
        return (byte | 0x20) - 'a' + 10;
    mpy__raise(vm, &mpy__type_ValueError,
               "non-hexadecimal number found in fromhex() arg at position %zu", offset);
}

mpy__obj mpy__bytes_fromhex(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__text text =
        mpy__is_str(argv[1]) ? mpy__str_text(vm, argv[1]) : mpy__binary_text(vm, argv[1]);
    mpy__charge_bytes(vm, text.size);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (size_t offset = 0; offset < text.size; offset++) {
        mpy__pace(vm, offset);
        if (mpy__byte_traits[(uint8_t)text.bytes[offset]] & MPY__TRAIT_BYTE_SPACE)
            continue;
        unsigned high = hex_digit_at(vm, text, offset++);
        mpy__write_byte(&out, (char)(high << 4 | hex_digit_at(vm, text, offset)));
    }
    mpy__obj bytes = mpy__writer_bytes(&out);
    return argv[0] == MPY__OBJ(&mpy__type_bytes) ? bytes : mpy__call(vm, argv[0], 1, &bytes);
}
