/* One loop escapes for people and for JSON; only the spelling of an escape differs. */
#include "format/quote.h"

#include "base/utf8.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static bool is_surrogate(uint32_t code_point)
{
    return code_point >= 0xD800 && code_point <= 0xDFFF;
}

/* Controls, and the characters that break lines or reorder the text around them. */
static bool is_unsafe(uint32_t code_point)
{
    return code_point < ' ' || (code_point >= 0x7F && code_point < 0xA0) ||
           (code_point >= 0x2028 && code_point <= 0x202E) ||
           (code_point >= 0x2066 && code_point <= 0x2069) || is_surrogate(code_point);
}

static void put_escape(mpy__buffer *output, uint32_t code_point, mpy__quoting quoting)
{
    if (code_point == '\n' || code_point == '\r' || code_point == '\t')
        mpy__buffer_printf(output, "\\%c",
                           code_point == '\n'   ? 'n'
                           : code_point == '\r' ? 'r'
                                                : 't');
    else if (quoting == MPY__QUOTE_JSON)
        mpy__buffer_printf(output, "\\u%04x",
                           is_surrogate(code_point) ? REPLACEMENT_CHARACTER : code_point);
    else
        mpy__buffer_printf(output, code_point <= UINT8_MAX ? "\\x%02x" : "\\u%04x", code_point);
}

/* Writes the first character of `text` and returns its size. */
static size_t put_character(mpy__buffer *output, mpy__text text, mpy__quoting quoting, uint8_t mark)
{
    uint8_t lead = (uint8_t)text.bytes[0];
    mpy__text character = { text.bytes, MPY__MIN(mpy__utf8_width((char)lead), text.size) };
    if (lead >= 0x80 &&
        (quoting == MPY__QUOTE_BYTES || mpy__utf8_valid_prefix(character, true) == 0)) {
        put_escape(output, quoting == MPY__QUOTE_JSON ? REPLACEMENT_CHARACTER : lead, quoting);
        return 1;
    }
    uint32_t code_point = mpy__utf8_decode(character.bytes);
    if (is_unsafe(code_point)) {
        put_escape(output, code_point, quoting);
        return character.size;
    }
    if (lead == '\\' || lead == mark)
        mpy__buffer_byte(output, '\\');
    mpy__buffer_append(output, character.bytes, character.size);
    return character.size;
}

static void quote_with(mpy__buffer *output, mpy__text text, mpy__quoting quoting, size_t limit,
                       uint8_t mark)
{
    if (quoting == MPY__QUOTE_BYTES)
        mpy__buffer_byte(output, 'b');
    if (quoting != MPY__QUOTE_NAME)
        mpy__buffer_byte(output, mark);
    size_t done = 0;
    while (done < MPY__MIN(text.size, limit))
        done += put_character(output, (mpy__text){ text.bytes + done, text.size - done }, quoting,
                              mark);
    if (done < text.size)
        mpy__buffer_append(output, "...", 3);
    if (quoting != MPY__QUOTE_NAME)
        mpy__buffer_byte(output, mark);
}

void mpy__quote_start(mpy__buffer *output, mpy__text text, mpy__quoting quoting, size_t limit)
{
    quote_with(output, text, quoting, limit, quoting == MPY__QUOTE_JSON ? '"' : '\'');
}

void mpy__quote_as_repr(mpy__buffer *output, mpy__text text, mpy__quoting quoting)
{
    bool saves_escapes = text.size != 0 && memchr(text.bytes, '\'', text.size) &&
                         !memchr(text.bytes, '"', text.size);
    quote_with(output, text, quoting, SIZE_MAX, saves_escapes ? '"' : '\'');
}

void mpy__quote(mpy__buffer *output, mpy__text text, mpy__quoting quoting)
{
    mpy__quote_start(output, text, quoting, SIZE_MAX);
}
