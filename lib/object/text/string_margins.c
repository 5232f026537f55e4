/* Stripping and padding a str, bytes or bytearray. */
#include "object/number/int.h"
#include "object/text/search.h"
#include "object/text/string_methods.h"
#include "object/text/unicode.h"

enum { FEW_CHARACTERS = 8 };

/* Is the character among `characters`, or white space if there are none? */
MPY__INLINE bool is_stripped(mpy_vm *vm, const mpy__string_view *string,
                             const mpy__text *characters, uint32_t character, mpy__text spelling)
{
    bool is_str = string->kind == MPY__KIND_STR;
    if (!characters)
        return mpy__character_traits(character, is_str) &
               (is_str ? MPY__TRAIT_SPACE : MPY__TRAIT_BYTE_SPACE);
    if (spelling.size == 1 && characters->size <= FEW_CHARACTERS) {
        bool is_listed = false;
        for (size_t i = 0; i < characters->size; i++)
            is_listed |= characters->bytes[i] == spelling.bytes[0];
        return is_listed;
    }
    mpy__charge(vm, 1 + characters->size / 64);
    return mpy__search_first(vm, *characters, spelling) != MPY__NOT_FOUND;
}

enum { LEFT = 1, RIGHT = 2 };

MPY__INLINE mpy__obj strip_sides(mpy_vm *vm, const mpy__string_view *string,
                                 const mpy__text *characters, unsigned sides)
{
    mpy__text text = string->text;
    size_t start = 0;
    size_t end = text.size;
    for (size_t next = start; sides & LEFT && start < end; start = next) {
        uint32_t character = mpy__string_view_read(string, &next);
        if (!is_stripped(vm, string, characters, character, mpy__text_part(text, start, next)))
            break;
    }
    for (size_t next = end; sides & RIGHT && start < end; end = next) {
        uint32_t character = mpy__string_view_read_back(string, &next);
        if (!is_stripped(vm, string, characters, character, mpy__text_part(text, next, end)))
            break;
    }
    return mpy__string_view_piece(vm, string, start, end);
}

static mpy__obj strip(mpy_vm *vm, size_t argc, const mpy__obj *argv, unsigned sides)
{
    mpy__string_view string = mpy__string_view_of(vm, argv[0]);
    if (argc < 2 || argv[1] == MPY__NONE)
        return strip_sides(vm, &string, NULL, sides);
    mpy__text characters = mpy__string_view_operand(vm, &string, argv[1]);
    return strip_sides(vm, &string, &characters, sides);
}

mpy__obj mpy__string_strip(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return strip(vm, argc, argv, LEFT | RIGHT);
}

mpy__obj mpy__string_lstrip(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return strip(vm, argc, argv, LEFT);
}

mpy__obj mpy__string_rstrip(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return strip(vm, argc, argv, RIGHT);
}

/* Puts `before` fill characters after the first `kept` bytes, and `after` of them at the end. */
static mpy__obj pad(mpy_vm *vm, const mpy__string_view *string, mpy__text fill, size_t kept,
                    size_t before, size_t after)
{
    mpy__text text = string->text;
    if (before + after == 0)
        return mpy__string_view_unchanged(vm, string);
    char *to;
    mpy__obj result =
        mpy__kind_allocate(vm, string->kind, mpy__array_size(text.size, before + after, fill.size),
                           string->length + before + after, &to);
    to = mpy__copy_text(vm, to, mpy__text_part(text, 0, kept));
    mpy__fill_with_copies(vm, to, before * fill.size, fill);
    to = mpy__copy_text(vm, to + before * fill.size, mpy__text_part(text, kept, text.size));
    mpy__fill_with_copies(vm, to, after * fill.size, fill);
    return result;
}

static size_t margin_of(const mpy__string_view *string, int64_t width)
{
    return width > (int64_t)string->length ? mpy__saturated_size(width) - string->length : 0;
}

static mpy__text fill_of(mpy_vm *vm, const mpy__string_view *string, mpy__obj value)
{
    mpy__text fill = mpy__string_view_operand(vm, string, value);
    if (mpy__operand_length(vm, value, fill) != 1)
        mpy__raise(vm, &mpy__type_TypeError,
                   "The fill character must be exactly one character long");
    return fill;
}

static mpy__obj justify(mpy_vm *vm, size_t argc, const mpy__obj *argv, unsigned padded_sides)
{
    int64_t width = mpy__expect_int(vm, argv[1]);
    mpy__string_view string = mpy__string_view_of(vm, argv[0]);
    mpy__text fill = argc > 2 ? fill_of(vm, &string, argv[2]) : MPY__TEXT(" ");
    size_t margin = margin_of(&string, width);
    size_t before = padded_sides == LEFT ? margin : 0;
    /* As in CPython, an odd character goes to the left if the width is odd too. */
    if (padded_sides == (LEFT | RIGHT))
        before = margin / 2 + (margin & (size_t)width & 1);
    return pad(vm, &string, fill, 0, before, margin - before);
}

mpy__obj mpy__string_center(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return justify(vm, argc, argv, LEFT | RIGHT);
}

mpy__obj mpy__string_ljust(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return justify(vm, argc, argv, RIGHT);
}

mpy__obj mpy__string_rjust(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return justify(vm, argc, argv, LEFT);
}

mpy__obj mpy__string_zfill(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int64_t width = mpy__expect_int(vm, argv[1]);
    mpy__string_view string = mpy__string_view_of(vm, argv[0]);
    const char *bytes = string.text.bytes;
    bool has_sign = string.length != 0 && (bytes[0] == '+' || bytes[0] == '-');
    return pad(vm, &string, MPY__TEXT("0"), has_sign, margin_of(&string, width), 0);
}

static void expand_tabs(const mpy__string_view *string, size_t tab_size, mpy__writer *out)
{
    for (size_t offset = 0, next = 0, column = 0; offset < string->text.size; offset = next) {
        uint32_t character = mpy__string_view_read(string, &next);
        if (character != '\t') {
            mpy__write_short(out, mpy__text_part(string->text, offset, next));
            column = character == '\n' || character == '\r' ? 0 : column + 1;
        } else if (tab_size != 0) {
            size_t spaces = tab_size - column % tab_size;
            mpy__bulk_fill(out->vm, mpy__writer_extend(out, spaces), ' ', spaces);
            column = 0;
        }
    }
}

mpy__obj mpy__string_expandtabs(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        .required = 1,
        .count = 2,
        .names = { 0, MPY_QSTR_tabsize },
    };
    mpy__obj values[] = { MPY__NULL, MPY__SMALL(8) };
    mpy__bind_args(vm, args, &signature, values);
    int64_t tab_size = mpy__expect_int(vm, values[1]);
    mpy__string_view string = mpy__string_view_of(vm, values[0]);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    expand_tabs(&string, mpy__saturated_size(MPY__MAX(tab_size, 0)), &out);
    return mpy__kind_of_writer(string.kind, &out);
}
