/* Line endings in text streams. */
#include "object/container/sequence.h"
#include "stdlib/io/stream.h"

static const char *const spellings[] = {
    [MPY__NEWLINE_LF] = "\n",
    [MPY__NEWLINE_ANY] = "",
    [MPY__NEWLINE_CR] = "\r",
    [MPY__NEWLINE_CRLF] = "\r\n",
};

mpy__newline mpy__expect_newline(mpy_vm *vm, mpy__obj value)
{
    if (value == MPY__NONE)
        return MPY__NEWLINE_TRANSLATED;
    mpy__text text = mpy__expect_str(vm, value);
    for (size_t i = 0; i < MPY__COUNT(spellings); i++) {
        if (spellings[i] && mpy__text_equal(text, mpy__text_of(spellings[i])))
            return (mpy__newline)i;
    }
    mpy__raise(vm, &mpy__type_ValueError, "illegal newline value: %.*s", MPY__TEXT_ARGS(text));
}

mpy__text mpy__expand_newlines(mpy__newline newline, mpy__text text, mpy__writer *out)
{
    if (newline != MPY__NEWLINE_CR && newline != MPY__NEWLINE_CRLF)
        return text;
    for (size_t i = 0; i < text.size; i++) {
        if (text.bytes[i] == '\n')
            mpy__write_string(out, spellings[newline]);
        else
            mpy__write_byte(out, text.bytes[i]);
    }
    return mpy__writer_text(out);
}

mpy__text mpy__unify_newlines(mpy__stream *stream, mpy__text text, mpy__writer *out)
{
    bool translates = stream->newline == MPY__NEWLINE_TRANSLATED;
    if (!translates && stream->newline != MPY__NEWLINE_ANY)
        return text;
    for (size_t i = 0; i < text.size; i++) {
        mpy__pace(out->vm, i);
        char byte = text.bytes[i];
        bool is_pair = byte == '\r' && i + 1 < text.size && text.bytes[i + 1] == '\n';
        i += is_pair;
        if (byte == '\r' || byte == '\n') {
            stream->endings_seen |= is_pair        ? MPY__SAW_CRLF
                                    : byte == '\r' ? MPY__SAW_CR
                                                   : MPY__SAW_LF;
            byte = '\n';
        }
        if (translates)
            mpy__write_byte(out, byte);
    }
    return translates ? mpy__writer_text(out) : text;
}

mpy__obj mpy__stream_newlines(mpy_vm *vm, const mpy__stream *stream)
{
    static const char *const by_bit[] = { "\r", "\n", "\r\n" };
    mpy__obj seen[MPY__COUNT(by_bit)] = { MPY__NONE };
    size_t count = 0;
    for (size_t bit = 0; bit < MPY__COUNT(by_bit); bit++) {
        if (stream->endings_seen >> bit & 1)
            seen[count++] = mpy__str_new(vm, mpy__text_of(by_bit[bit]));
    }
    return count > 1 ? mpy__tuple_new(vm, count, seen) : seen[0];
}
