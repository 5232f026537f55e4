/* The parts of the writer that are too big to be inline. */
#include "runtime/writer.h"

#include "base/utf8.h"
#include "object/buffer/bytes.h"

#include <stdarg.h>
#include <stdio.h>

/* Most text is worked out a byte at a time, so it costs more than a copy does. */
enum { BYTES_WRITTEN_PER_STEP = 32 };

void mpy__writer_reserve(mpy__writer *out, size_t extra)
{
    if (extra <= out->allocated - out->size)
        return;
    if (extra > MPY__STRING_MAX_SIZE - out->size)
        mpy__raise_memory_error(out->vm);
    size_t doubled = MPY__MIN(2 * out->allocated, (size_t)MPY__STRING_MAX_SIZE);
    size_t allocated = MPY__MAX(out->size + extra, doubled);
    char *bytes = mpy__new_bytes(out->vm, allocated);
    mpy__bulk_copy(out->vm, bytes, out->bytes, out->size);
    out->bytes = bytes;
    out->allocated = allocated;
}

void mpy__writer_grow(mpy__writer *out, size_t extra)
{
    if (extra <= out->capacity - out->size)
        return;
    mpy__writer_reserve(out, extra);
    size_t capacity = MPY__MIN(out->size + extra + MPY__PIECE_SIZE, out->allocated);
    mpy__charge(out->vm, (capacity - out->capacity) / BYTES_WRITTEN_PER_STEP);
    out->capacity = capacity;
}

void mpy__write_growing(mpy__writer *out, mpy__text text)
{
    mpy__writer_grow(out, text.size);
    mpy__bulk_copy(out->vm, out->bytes + out->size, text.bytes, text.size);
    out->size += text.size;
}

void mpy__write_code_point(mpy__writer *out, uint32_t code_point)
{
    if (code_point < 0x80) {
        mpy__write_byte(out, (char)code_point);
        return;
    }
    char bytes[MPY__UTF8_MAX];
    mpy__write(out, (mpy__text){ bytes, mpy__utf8_encode(code_point, bytes) });
}

static size_t format_into_room(mpy__writer *out, const char *format, va_list arguments)
    MPY__PRINTF(2, 0);

/* Returns the size that the text needs, without the NUL that follows it. */
static size_t format_into_room(mpy__writer *out, const char *format, va_list arguments)
{
    int size = vsnprintf(out->bytes + out->size, out->capacity - out->size, format, arguments);
    return size < 0 ? 0 : (size_t)size;
}

void mpy__write_format(mpy__writer *out, const char *format, ...)
{
    for (;;) {
        va_list arguments;
        va_start(arguments, format);
        size_t size = format_into_room(out, format, arguments);
        va_end(arguments);
        if (size < out->capacity - out->size) {
            out->size += size;
            return;
        }
        mpy__writer_grow(out, size + 1);
    }
}

mpy__obj mpy__writer_str(mpy__writer *out)
{
    return mpy__str_new(out->vm, mpy__writer_text(out));
}

mpy__obj mpy__writer_bytes(mpy__writer *out)
{
    return mpy__bytes_new(out->vm, mpy__writer_text(out));
}
