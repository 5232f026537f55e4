/* Appending the format's integers and bytes to a file. */
#pragma once

#include "base/buffer.h"
#include "format/input.h"

static inline void mpy__put_vuint(mpy__buffer *file, uint64_t value)
{
    uint8_t bytes[10];
    size_t start = sizeof bytes - 1;
    bytes[start] = value & 0x7F;
    while ((value >>= 7) != 0)
        bytes[--start] = (uint8_t)(value | MPY__MORE_BIT);
    mpy__buffer_append(file, bytes + start, sizeof bytes - start);
}

static inline void mpy__put_text(mpy__buffer *file, mpy__text text)
{
    mpy__buffer_append(file, text.bytes, text.size);
}
