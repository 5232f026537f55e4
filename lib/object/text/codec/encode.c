/* From str to bytes. */
#include "object/text/codec/codec.h"
#include "object/text/string_view.h"

static void write_unit(mpy__writer *out, mpy__encoding encoding, uint32_t unit)
{
    size_t size = mpy__unit_size(encoding);
    char *bytes = mpy__writer_extend(out, size);
    for (size_t i = 0; i < size; i++, unit >>= 8)
        bytes[mpy__is_big_endian(encoding) ? size - 1 - i : i] = (char)unit;
}

/* The byte of a character in Windows-1252, or -1. */
static int cp1252_byte(uint32_t character)
{
    if (character < 0x80 || (character >= 0xA0 && character <= 0xFF))
        return (int)character;
    for (size_t i = 0; i < MPY__COUNT(mpy__cp1252_characters); i++)
        if (mpy__cp1252_characters[i] == character)
            return 0x80 + (int)i;
    return -1;
}

static bool can_express(mpy__encoding encoding, uint32_t character)
{
    switch (encoding) {
    case MPY__ASCII:
        return character < 0x80;
    case MPY__LATIN1:
        return character <= 0xFF;
    case MPY__CP1252:
        return cp1252_byte(character) >= 0;
    case MPY__UNICODE_ESCAPE:
    case MPY__RAW_UNICODE_ESCAPE:
        return true;
    case MPY__UTF8:
        return !mpy__is_surrogate(character);
    default:
        return !mpy__is_surrogate(character) && character <= MPY__CODE_POINT_MAX;
    }
}

static const char *reason_for_refusing(mpy__encoding encoding)
{
    if (encoding == MPY__ASCII)
        return "ordinal not in range(128)";
    if (encoding == MPY__LATIN1)
        return "ordinal not in range(256)";
    return encoding == MPY__CP1252 ? "character maps to <undefined>" : "surrogates not allowed";
}

static void write_as_in_literal(mpy__writer *out, uint32_t character)
{
    static const char letters[] = { ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['\\'] = '\\' };
    if (character < sizeof letters && letters[character])
        mpy__write(out, (mpy__text){ (char[]){ '\\', letters[character] }, 2 });
    else if (character >= ' ' && character <= '~')
        mpy__write_byte(out, (char)character);
    else
        mpy__write_escape(out, character);
}

static void write_character(mpy__writer *out, mpy__encoding encoding, uint32_t character)
{
    if (encoding == MPY__UTF8) {
        mpy__write_code_point(out, character);
    } else if (encoding == MPY__UNICODE_ESCAPE) {
        write_as_in_literal(out, character);
    } else if (encoding == MPY__RAW_UNICODE_ESCAPE && character > 0xFF) {
        mpy__write_escape(out, character);
    } else if (encoding == MPY__CP1252) {
        mpy__write_byte(out, (char)cp1252_byte(character));
    } else if (mpy__unit_size(encoding) == 2 && character >= MPY__FIRST_PAIRED) {
        write_unit(out, encoding, MPY__HIGH_SURROGATE | (character - MPY__FIRST_PAIRED) >> 10);
        write_unit(out, encoding, MPY__LOW_SURROGATE | (character & 0x3FF));
    } else {
        write_unit(out, encoding, character);
    }
}

/* Writes the ASCII that stands for a character. False if the handler is not one that replaces. */
static bool write_replacement(mpy__writer *out, mpy__encoding encoding, mpy__error_handler handler,
                              uint32_t character)
{
    mpy__writer ascii;
    mpy__writer_start(out->vm, &ascii);
    if (handler == MPY__ERRORS_REPLACE)
        mpy__write_byte(&ascii, '?');
    else if (handler == MPY__ERRORS_BACKSLASH_REPLACE)
        mpy__write_escape(&ascii, character);
    else if (handler == MPY__ERRORS_XML_REPLACE)
        mpy__write_format(&ascii, "&#%u;", (unsigned)character);
    for (size_t i = 0; i < ascii.size; i++)
        write_unit(out, encoding, (uint8_t)ascii.bytes[i]);
    return ascii.size != 0;
}

static bool try_handler(const mpy__codec *codec, uint32_t character, mpy__writer *out)
{
    mpy__error_handler handler = mpy__codec_handler(out->vm, codec);
    if (handler == MPY__ERRORS_STRICT && codec->encoding == MPY__UTF8 &&
        mpy__dialect_has_unchecked_utf8(out->vm->dialect))
        handler = MPY__ERRORS_SURROGATE_PASS;
    bool has_wide_units = mpy__unit_size(codec->encoding) > 1;
    bool is_escaped_byte = (character & ~0x7FU) == MPY__LOW_SURROGATE + 0x80;
    if (handler == MPY__ERRORS_SURROGATE_ESCAPE && is_escaped_byte && !has_wide_units)
        mpy__write_byte(out, (char)(character - MPY__LOW_SURROGATE));
    else if (handler == MPY__ERRORS_SURROGATE_PASS && mpy__is_surrogate(character) &&
             (has_wide_units || codec->encoding == MPY__UTF8))
        write_character(out, codec->encoding, character);
    else if (handler != MPY__ERRORS_IGNORE)
        return write_replacement(out, codec->encoding, handler, character);
    return true;
}

/* The character at `index` ends at `offset`. Those like it that follow are part of the error. */
MPY__RAISES static void raise_inexpressible(mpy_vm *vm, const mpy__codec *codec,
                                            const mpy__string_view *string, size_t index,
                                            size_t offset)
{
    size_t end = index + 1;
    while (mpy__unit_size(codec->encoding) == 1 && offset < string->text.size &&
           !can_express(codec->encoding, mpy__string_view_read(string, &offset)))
        end++;
    mpy__charge(vm, end - index);
    mpy__raise_codec_error(vm, codec, string->object, index, end,
                           reason_for_refusing(codec->encoding));
}

/* Without a named order, UTF-16 and UTF-32 are little-endian on every host. */
static void write_byte_order_mark(mpy__codec *codec, mpy__writer *out)
{
    if (codec->encoding == MPY__UTF8_SIG)
        codec->encoding = MPY__UTF8;
    else if (codec->encoding == MPY__UTF16)
        codec->encoding = MPY__UTF16_LE;
    else if (codec->encoding == MPY__UTF32)
        codec->encoding = MPY__UTF32_LE;
    else
        return;
    write_character(out, codec->encoding, MPY__BYTE_ORDER_MARK);
}

void mpy__codec_encode(mpy__codec *codec, mpy__obj str, mpy__writer *out)
{
    mpy_vm *vm = out->vm;
    mpy__string_view string = mpy__string_view_of(vm, str);
    write_byte_order_mark(codec, out);
    for (size_t offset = 0, index = 0; offset < string.text.size; index++) {
        mpy__charge(vm, index % 8 == 0);
        uint32_t character = mpy__string_view_read(&string, &offset);
        if (can_express(codec->encoding, character))
            write_character(out, codec->encoding, character);
        else if (!try_handler(codec, character, out))
            raise_inexpressible(vm, codec, &string, index, offset);
    }
}
