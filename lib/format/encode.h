/* The format's variable-length integers. Each function returns the end of what it wrote. */
#pragma once

#include "format/input.h"

enum { MPY__LONGEST_VUINT = 5, MPY__LONGEST_VSINT = 10 };

static inline uint8_t *mpy__encode_vuint(uint8_t *output, uint32_t value)
{
    if (value >= MPY__MORE_BIT) {
        if (MPY__UNLIKELY(value >= 1 << 14))
            for (int shift = (31 - __builtin_clz(value)) / 7 * 7; shift > 7; shift -= 7)
                *output++ = (uint8_t)(value >> shift | MPY__MORE_BIT);
        *output++ = (uint8_t)(value >> 7 | MPY__MORE_BIT);
    }
    *output++ = value & 0x7F;
    return output;
}

static inline uint8_t *mpy__encode_vsint(uint8_t *output, int64_t value)
{
    for (int shift = (63 - __builtin_clrsbll(value)) / 7 * 7; shift > 0; shift -= 7)
        *output++ = (uint8_t)(value >> shift | MPY__MORE_BIT);
    *output++ = value & 0x7F;
    return output;
}
