/* Strings and bytes as literals: repr() and ascii(). */
#include "object/text/string_view.h"
#include "object/text/unicode.h"

void mpy__write_escape(mpy__writer *out, uint32_t code_point)
{
    size_t rank = (size_t)(code_point > 0xFF) + (code_point > 0xFFFF);
    size_t digits = (size_t)2 << rank;
    char *bytes = mpy__writer_extend(out, 2 + digits);
    bytes[0] = '\\';
    bytes[1] = "xuU"[rank];
    for (; digits > 0; digits--, code_point >>= 4)
        bytes[1 + digits] = "0123456789abcdef"[code_point & 0xF];
}

static char choose_quote(mpy_vm *vm, mpy__text text)
{
    return mpy__bulk_find(vm, text, '\'') && !mpy__bulk_find(vm, text, '"') ? '"' : '\'';
}

/* What follows the backslash in a character's two-letter escape, or 0 if it has none. */
static char escape_letter(uint32_t character, char quote)
{
    switch (character) {
    case '\t':
        return 't';
    case '\n':
        return 'n';
    case '\r':
        return 'r';
    case '\\':
        return '\\';
    default:
        return (char)(character == (uint32_t)quote ? quote : 0);
    }
}

static void write_quoted(mpy__writer *out, uint32_t character, char quote, bool is_str)
{
    char letter = escape_letter(character, quote);
    if (letter) {
        mpy__write_byte(out, '\\');
        mpy__write_byte(out, letter);
    } else if (mpy__character_traits(character, is_str) & MPY__TRAIT_PRINTABLE) {
        mpy__write_code_point(out, character);
    } else {
        mpy__write_escape(out, character);
    }
}

/* It goes no further than a piece. */
static size_t skip_plain(mpy__text text, size_t offset, char quote)
{
    for (size_t end = MPY__MIN(text.size, offset + MPY__PIECE_SIZE); offset < end; offset++) {
        uint8_t byte = (uint8_t)text.bytes[offset];
        if (byte < ' ' || byte > '~' || byte == '\\' || byte == (uint8_t)quote)
            break;
    }
    return offset;
}

void mpy__string_view_quote(const mpy__string_view *string, mpy__writer *out)
{
    bool is_str = string->kind == MPY__KIND_STR;
    char quote = choose_quote(out->vm, string->text);
    /* CPython escapes a bytearray's apostrophes between either kind of quote. */
    char escaped = (char)(string->kind == MPY__KIND_BYTEARRAY ? '\'' : quote);
    if (!is_str)
        mpy__write_byte(out, 'b');
    mpy__write_byte(out, quote);
    for (size_t offset = 0; offset < string->text.size;) {
        size_t start = offset;
        offset = skip_plain(string->text, start, escaped);
        mpy__write_short(out, mpy__text_part(string->text, start, offset));
        if (offset < string->text.size)
            write_quoted(out, mpy__string_view_read(string, &offset), escaped, is_str);
    }
    mpy__write_byte(out, quote);
}

mpy__obj mpy__to_ascii(mpy_vm *vm, mpy__obj value)
{
    mpy__string_view repr = mpy__string_view_of(vm, mpy__own_text(vm, value, MPY__PRINT_REPR));
    if (!mpy__string_view_is_wide(&repr))
        return repr.object;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (size_t offset = 0; offset < repr.text.size;) {
        uint32_t character = mpy__string_view_read(&repr, &offset);
        if (character < 0x80)
            mpy__write_byte(&out, (char)character);
        else
            mpy__write_escape(&out, character);
    }
    return mpy__writer_str(&out);
}
