/*
 * Bounded reading of the format's bytes and integers. The first fault is remembered and every read
 * after it gives zero, so a caller tests once after a group of reads.
 */
#pragma once

#include "base/base.h"

typedef enum mpy__input_fault {
    MPY__CURSOR_OK,
    MPY__CURSOR_PAST_END,
    MPY__CURSOR_OVERFLOW,
} mpy__input_fault;

typedef struct mpy__input {
    const uint8_t *next;
    const uint8_t *end;
    mpy__input_fault fault;
} mpy__input;

/* Set on every byte of an integer but its last. */
enum { MPY__MORE_BIT = 0x80 };

static inline mpy__input mpy__input_over(mpy__text text)
{
    const uint8_t *bytes = (const uint8_t *)(text.bytes ? text.bytes : "");
    return (mpy__input){ bytes, bytes + text.size, MPY__CURSOR_OK };
}

static inline size_t mpy__input_left(const mpy__input *input)
{
    return (size_t)(input->end - input->next);
}

static inline uint8_t mpy__input_fail(mpy__input *input, mpy__input_fault fault)
{
    if (!input->fault)
        input->fault = fault;
    input->end = input->next;
    return 0;
}

static inline uint8_t mpy__input_byte(mpy__input *input)
{
    if (MPY__UNLIKELY(input->next == input->end))
        return mpy__input_fail(input, MPY__CURSOR_PAST_END);
    return *input->next++;
}

static inline mpy__text mpy__input_text(mpy__input *input, size_t size)
{
    if (size > mpy__input_left(input))
        size = mpy__input_fail(input, MPY__CURSOR_PAST_END);
    input->next += size;
    return (mpy__text){ (const char *)input->next - size, size };
}

/* A vuint. Nothing that the format counts needs more than 32 bits. */
static inline uint32_t mpy__input_vuint(mpy__input *input)
{
    uint32_t value = 0;
    uint8_t byte;
    do {
        if (MPY__UNLIKELY(value > UINT32_MAX >> 7))
            return mpy__input_fail(input, MPY__CURSOR_OVERFLOW);
        byte = mpy__input_byte(input);
        value = value << 7 | (byte & 0x7F);
    } while (byte & MPY__MORE_BIT);
    return input->fault ? 0 : value;
}

static inline int64_t mpy__input_vsint(mpy__input *input)
{
    uint8_t byte = mpy__input_byte(input);
    int64_t value = (byte & 0x3F) - (byte & 0x40);
    while (byte & MPY__MORE_BIT) {
        if (__builtin_mul_overflow(value, 128, &value))
            return mpy__input_fail(input, MPY__CURSOR_OVERFLOW);
        byte = mpy__input_byte(input);
        value += byte & 0x7F;
    }
    return value;
}
