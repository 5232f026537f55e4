/* From bytes to str. Each encoding reads one character from the start of bytes that are not empty.
 */
#include "base/bigint.h"
#include "object/text/codec/codec.h"
#include "object/text/string_view.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD, NO_CHARACTER = INT32_MAX };

typedef struct reading {
    size_t size;        /* Of the character, or of what is faulty. */
    uint32_t character; /* With a fault, the surrogate that the bytes spell, if any. */
    const char *fault;  /* Or NULL. */
    bool is_cut_short;  /* More bytes could change the outcome. */
} reading;

static reading good(size_t size, uint32_t character)
{
    return (reading){ .size = size, .character = character };
}

static reading bad(size_t size, const char *fault)
{
    return (reading){ .size = size, .fault = fault };
}

static reading cut_short(mpy__text bytes, const char *fault)
{
    return (reading){ .size = bytes.size, .fault = fault, .is_cut_short = true };
}

/* Is there a whole sequence of `size` bytes, whatever it spells? */
static bool has_sequence(mpy__text bytes, size_t size)
{
    for (size_t i = 1; i < size; i++)
        if (i >= bytes.size || !mpy__utf8_is_continuation(bytes.bytes[i]))
            return false;
    return true;
}

/* For what is not valid. The fault is as many bytes as could start a character (Unicode 3.9). */
static reading read_faulty_utf8(mpy__text bytes)
{
    uint8_t lead = (uint8_t)bytes.bytes[0];
    if (lead < 0xC2 || lead > 0xF4)
        return bad(1, "invalid start byte");
    uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    size_t size = 1;
    for (; size < bytes.size; size++, lowest = 0x80, highest = 0xBF)
        if ((uint8_t)bytes.bytes[size] < lowest || (uint8_t)bytes.bytes[size] > highest)
            break;
    if (size == bytes.size)
        return cut_short(bytes, "unexpected end of data");
    reading result = bad(size, "invalid continuation byte");
    result.is_cut_short = lead == 0xED && bytes.size == 2 && has_sequence(bytes, 2);
    if (lead == 0xED && has_sequence(bytes, 3))
        result.character = mpy__utf8_decode(bytes.bytes);
    return result;
}

static uint32_t unit_at(mpy__encoding encoding, const char *bytes)
{
    size_t size = mpy__unit_size(encoding);
    uint32_t unit = 0;
    for (size_t i = 0; i < size; i++)
        unit = unit << 8 | (uint8_t)bytes[mpy__is_big_endian(encoding) ? i : size - 1 - i];
    return unit;
}

static reading read_utf16(mpy__encoding encoding, mpy__text bytes)
{
    if (bytes.size < 2)
        return cut_short(bytes, "truncated data");
    uint32_t high = unit_at(encoding, bytes.bytes);
    if (!mpy__is_surrogate(high))
        return good(2, high);
    if (high >= MPY__LOW_SURROGATE)
        return (reading){ 2, high, "illegal encoding", false };
    if (bytes.size < 4)
        return (reading){ bytes.size, high, "unexpected end of data", true };
    uint32_t low = unit_at(encoding, bytes.bytes + 2);
    if (!mpy__is_surrogate(low) || low < MPY__LOW_SURROGATE)
        return (reading){ 2, high, "illegal UTF-16 surrogate", false };
    return good(4, MPY__FIRST_PAIRED + ((high & 0x3FF) << 10 | (low & 0x3FF)));
}

static reading read_utf32(mpy__encoding encoding, mpy__text bytes)
{
    if (bytes.size < 4)
        return cut_short(bytes, "truncated data");
    uint32_t unit = unit_at(encoding, bytes.bytes);
    if (mpy__is_surrogate(unit))
        return (reading){ 4, unit, "code point in surrogate code point range(0xd800, 0xe000)",
                          false };
    return unit > MPY__CODE_POINT_MAX ? bad(4, "code point not in range(0x110000)") : good(4, unit);
}

/* \xhh, \uhhhh or \Uhhhhhhhh */
static reading read_hex_escape(mpy__text bytes)
{
    static const char *const faults[] = { "truncated \\xXX escape", "truncated \\uXXXX escape",
                                          "truncated \\UXXXXXXXX escape" };
    size_t rank = bytes.bytes[1] == 'x' ? 0 : bytes.bytes[1] == 'u' ? 1 : 2;
    size_t size = 2 + ((size_t)2 << rank);
    uint32_t character = 0;
    for (size_t i = 2; i < size; i++) {
        if (i == bytes.size)
            return cut_short(bytes, faults[rank]);
        if (mpy__digit_value(bytes.bytes[i]) >= 16)
            return bad(i, faults[rank]);
        character = character << 4 | mpy__digit_value(bytes.bytes[i]);
    }
    return character > MPY__CODE_POINT_MAX ? bad(size, "illegal Unicode character")
                                           : good(size, character);
}

static reading read_octal_escape(mpy__text bytes)
{
    reading result = good(1, 0);
    while (result.size < MPY__MIN(bytes.size, 4) && mpy__digit_value(bytes.bytes[result.size]) < 8)
        result.character = result.character << 3 | mpy__digit_value(bytes.bytes[result.size++]);
    result.is_cut_short = result.size == bytes.size && result.size < 4;
    return result;
}

/* \N{name}. The library has no table of names, so the whole of it is a fault. */
static reading read_named_escape(mpy__text bytes)
{
    enum { LONGEST_ESCAPE = 128 };
    bool has_name = bytes.size > 2 && bytes.bytes[2] == '{';
    const char *end =
        has_name ? memchr(bytes.bytes, '}', MPY__MIN(bytes.size, LONGEST_ESCAPE)) : NULL;
    return end ? bad((size_t)(end - bytes.bytes) + 1, "unknown Unicode character name")
               : bad(2, "malformed \\N character escape");
}

static reading read_as_in_literal(mpy__text bytes)
{
    static const char meanings[] = {
        ['\\'] = '\\', ['\''] = '\'', ['"'] = '"',  ['a'] = '\a', ['b'] = '\b',
        ['f'] = '\f',  ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t', ['v'] = '\v'
    };
    if (bytes.size == 1)
        return cut_short(bytes, "\\ at end of string");
    uint8_t letter = (uint8_t)bytes.bytes[1];
    if (letter < sizeof meanings && meanings[letter])
        return good(2, (uint32_t)meanings[letter]);
    if (letter == 'x' || letter == 'u' || letter == 'U')
        return read_hex_escape(bytes);
    if (letter >= '0' && letter <= '7')
        return read_octal_escape(bytes);
    if (letter == 'N')
        return read_named_escape(bytes);
    return letter == '\n' ? good(2, NO_CHARACTER) : good(1, '\\');
}

/* Only \u and \U are escapes. Any other byte after a backslash stays, a second backslash too. */
static reading read_as_in_raw_literal(mpy__text bytes, bool follows_backslash)
{
    if (!follows_backslash && bytes.size > 1 && (bytes.bytes[1] | 0x20) == 'u')
        return read_hex_escape(bytes);
    return (reading){ .size = 1, .character = '\\', .is_cut_short = bytes.size == 1 };
}

static reading read_character(mpy__encoding encoding, mpy__text bytes, bool follows_backslash)
{
    uint8_t byte = (uint8_t)bytes.bytes[0];
    switch (encoding) {
    case MPY__UTF8:
        return read_faulty_utf8(bytes);
    case MPY__ASCII:
        return byte < 0x80 ? good(1, byte) : bad(1, "ordinal not in range(128)");
    case MPY__LATIN1:
        return good(1, byte);
    case MPY__CP1252:
        if (byte < 0x80 || byte >= 0xA0)
            return good(1, byte);
        return mpy__cp1252_characters[byte - 0x80] ? good(1, mpy__cp1252_characters[byte - 0x80])
                                                   : bad(1, "character maps to <undefined>");
    case MPY__UNICODE_ESCAPE:
        return byte == '\\' ? read_as_in_literal(bytes) : good(1, byte);
    case MPY__RAW_UNICODE_ESCAPE:
        return byte == '\\' ? read_as_in_raw_literal(bytes, follows_backslash) : good(1, byte);
    default:
        return (mpy__unit_size(encoding) == 2 ? read_utf16 : read_utf32)(encoding, bytes);
    }
}

/* Returns how many of the faulty bytes it wrote as surrogates, which ASCII cannot be. */
static size_t escape_bytes(mpy__text faulty, mpy__writer *out)
{
    size_t count = 0;
    for (; count < faulty.size && (uint8_t)faulty.bytes[count] >= 0x80; count++)
        mpy__write_code_point(out, MPY__LOW_SURROGATE + (uint8_t)faulty.bytes[count]);
    return count;
}

/* A board's strict UTF-8 takes surrogates, and any four-byte sequence: code points to 0x1FFFFF. */
static size_t take_unchecked(const mpy__codec *codec, mpy__text bytes, mpy__writer *out)
{
    uint8_t lead = (uint8_t)bytes.bytes[0];
    size_t size = lead == 0xED ? 3 : (lead & 0xFC) == 0xF4 ? MPY__UTF8_MAX : 0;
    if (!mpy__dialect_has_unchecked_utf8(out->vm->dialect) || codec->encoding != MPY__UTF8 ||
        !has_sequence(bytes, size))
        return 0;
    out->vm->has_beyond_unicode |= size == MPY__UTF8_MAX;
    mpy__write(out, mpy__text_part(bytes, 0, size));
    return size;
}

/* Deals with the fault that starts `bytes`. Returns how many it passed, or 0 if it is an error. */
static size_t handle_fault(const mpy__codec *codec, mpy__text bytes, reading read, mpy__writer *out)
{
    switch (mpy__codec_handler(out->vm, codec)) {
    case MPY__ERRORS_IGNORE:
        return read.size;
    case MPY__ERRORS_REPLACE:
        mpy__write_code_point(out, REPLACEMENT_CHARACTER);
        return read.size;
    case MPY__ERRORS_BACKSLASH_REPLACE:
        for (size_t i = 0; i < read.size; i++)
            mpy__write_escape(out, (uint8_t)bytes.bytes[i]);
        return read.size;
    case MPY__ERRORS_SURROGATE_ESCAPE:
        return escape_bytes(mpy__text_part(bytes, 0, read.size), out);
    case MPY__ERRORS_SURROGATE_PASS:
        if (!mpy__is_surrogate(read.character))
            return 0;
        mpy__write_code_point(out, read.character);
        return codec->encoding == MPY__UTF8 ? 3 : mpy__unit_size(codec->encoding);
    default:
        return take_unchecked(codec, bytes, out);
    }
}

/* The size of the byte order mark that an encoding may start with, or 0 if it has none. */
static size_t mark_size_of(mpy__encoding encoding)
{
    return encoding == MPY__UTF8_SIG ? 3
           : encoding == MPY__UTF16  ? 2
           : encoding == MPY__UTF32  ? 4
                                     : 0;
}

/* Settles the encoding by the mark, and returns its size if it is there. */
static size_t read_byte_order_mark(mpy__codec *codec, mpy__text bytes)
{
    size_t size = mark_size_of(codec->encoding);
    bool has_room = bytes.size >= size;
    if (codec->encoding == MPY__UTF8_SIG) {
        codec->encoding = MPY__UTF8;
        return has_room && memcmp(bytes.bytes, "\xEF\xBB\xBF", size) == 0 ? size : 0;
    }
    mpy__encoding big = size == 2 ? MPY__UTF16_BE : MPY__UTF32_BE;
    mpy__encoding little = size == 2 ? MPY__UTF16_LE : MPY__UTF32_LE;
    codec->encoding = has_room && unit_at(big, bytes.bytes) == MPY__BYTE_ORDER_MARK ? big : little;
    return has_room && unit_at(codec->encoding, bytes.bytes) == MPY__BYTE_ORDER_MARK ? size : 0;
}

/* Copies what is the same in the input and the output, and returns its size. */
static size_t copy_valid_utf8(mpy__text bytes, mpy__writer *out)
{
    bytes.size = mpy__bulk_valid_prefix(out->vm, bytes, false);
    mpy__charge_bytes(out->vm, bytes.size);
    mpy__write(out, bytes);
    return bytes.size;
}

size_t mpy__codec_decode(mpy__codec *codec, mpy__text bytes, bool is_last, mpy__writer *out)
{
    size_t mark_size = mark_size_of(codec->encoding);
    if (bytes.size < mark_size && !is_last)
        return 0;
    size_t offset = mark_size ? read_byte_order_mark(codec, bytes) : 0;
    for (bool follows_backslash = false;;) {
        if (codec->encoding == MPY__UTF8)
            offset += copy_valid_utf8(mpy__text_part(bytes, offset, bytes.size), out);
        if (offset == bytes.size)
            return offset;
        mpy__text rest = mpy__text_part(bytes, offset, bytes.size);
        reading read = read_character(codec->encoding, rest, follows_backslash);
        if (read.is_cut_short && !is_last && !follows_backslash)
            return offset;
        mpy__charge(out->vm, read.fault || offset % 8 < read.size);
        size_t size = read.fault ? handle_fault(codec, rest, read, out) : read.size;
        if (size == 0)
            mpy__raise_codec_error(out->vm, codec, mpy__bytes_new(out->vm, bytes), offset,
                                   offset + read.size, read.fault);
        if (!read.fault && read.character != NO_CHARACTER)
            mpy__write_code_point(out, read.character);
        follows_backslash = codec->encoding == MPY__RAW_UNICODE_ESCAPE && !follows_backslash &&
                            size == 1 && rest.bytes[0] == '\\';
        offset += size;
    }
}
