/* Builds a str or bytes. It starts on the C stack and moves to the heap, so it needs no clean-up.
 */
#pragma once

#include "runtime/bulk.h"

struct mpy__writer {
    mpy_vm *vm;
    char *bytes;
    size_t size;
    size_t capacity; /* What has been paid for. It is at most a piece ahead of what was needed. */
    size_t allocated;
    char first_bytes[160];
};

static inline void mpy__writer_start(mpy_vm *vm, mpy__writer *out)
{
    out->vm = vm;
    out->bytes = out->first_bytes;
    out->size = 0;
    out->capacity = out->allocated = sizeof out->first_bytes;
}

/* Allocates for `extra` more bytes in advance, which saves copying. */
void mpy__writer_reserve(mpy__writer *out, size_t extra);

/* Makes room for `extra` more bytes, and charges steps for them. So a loop that writes is charged.
 */
void mpy__writer_grow(mpy__writer *out, size_t extra);

/* Appends `size` bytes for the caller to fill. */
static inline char *mpy__writer_extend(mpy__writer *out, size_t size)
{
    if (MPY__UNLIKELY(size > out->capacity - out->size))
        mpy__writer_grow(out, size);
    out->size += size;
    return out->bytes + out->size - size;
}

void mpy__write_growing(mpy__writer *out, mpy__text text);

static inline void mpy__write(mpy__writer *out, mpy__text text)
{
    if (MPY__UNLIKELY(text.size > out->capacity - out->size)) {
        mpy__write_growing(out, text);
        return;
    }
    memcpy(out->bytes + out->size, text.bytes, text.size);
    out->size += text.size;
}

static inline void mpy__write_string(mpy__writer *out, const char *string)
{
    mpy__write(out, mpy__text_of(string));
}

static inline void mpy__write_byte(mpy__writer *out, char byte)
{
    *mpy__writer_extend(out, 1) = byte;
}

void mpy__write_code_point(mpy__writer *out, uint32_t code_point);

/* Not for floats, whose spelling by printf() depends on the locale. */
void mpy__write_format(mpy__writer *out, const char *format, ...) MPY__PRINTF(2, 3);

static inline mpy__text mpy__writer_text(const mpy__writer *out)
{
    return (mpy__text){ out->bytes, out->size };
}

/* What was written must be valid UTF-8. */
mpy__obj mpy__writer_str(mpy__writer *out);
mpy__obj mpy__writer_bytes(mpy__writer *out);
