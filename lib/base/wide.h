/*
 * Arithmetic on 128 bits. The compiler's own type for them is an extension that most 32-bit hosts
 * lack, so only this header names it, and each use has a portable twin.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The widest integers that the compiler has, for fast paths that fall back on limbs. */
#ifdef __SIZEOF_INT128__
__extension__ typedef __int128 mpy__widest;
__extension__ typedef unsigned __int128 mpy__unsigned_widest;
#else
typedef int64_t mpy__widest;
typedef uint64_t mpy__unsigned_widest;
#endif

enum { MPY__WIDEST_BITS = 8 * sizeof(mpy__widest) };

/* 128 bits on every host. Arithmetic wraps, so it serves for two's complement too. */
typedef struct mpy__wide {
    uint64_t low;
    uint64_t high;
} mpy__wide;

static inline mpy__wide mpy__wide_of_unsigned(uint64_t number)
{
    return (mpy__wide){ number, 0 };
}

/* These two shift twice, because one shift by 64 is undefined if the type is no wider. */
static inline mpy__wide mpy__wide_of(mpy__widest number)
{
    return (mpy__wide){ (uint64_t)number, (uint64_t)(number >> 32 >> 32) };
}

/* The number must fit. */
static inline mpy__unsigned_widest mpy__widest_of(mpy__wide number)
{
    return (mpy__unsigned_widest)number.high << 32 << 32 | number.low;
}

static inline bool mpy__wide_is_negative(mpy__wide a)
{
    return a.high >> 63;
}

/* Compares them as unsigned numbers. */
static inline bool mpy__wide_is_less(mpy__wide a, mpy__wide b)
{
    return a.high != b.high ? a.high < b.high : a.low < b.low;
}

static inline mpy__wide mpy__wide_add(mpy__wide a, mpy__wide b)
{
    uint64_t low = a.low + b.low;
    return (mpy__wide){ low, a.high + b.high + (low < a.low) };
}

static inline mpy__wide mpy__wide_subtract(mpy__wide a, mpy__wide b)
{
    return (mpy__wide){ a.low - b.low, a.high - b.high - (a.low < b.low) };
}

static inline mpy__wide mpy__wide_negate(mpy__wide a)
{
    return mpy__wide_subtract((mpy__wide){ 0, 0 }, a);
}

/* For these two, `bits` is below 128. Zeros are shifted in. */
static inline mpy__wide mpy__wide_shift_left(mpy__wide a, unsigned bits)
{
    if (bits >= 64)
        return (mpy__wide){ 0, a.low << (bits - 64) };
    return (mpy__wide){ a.low << bits, a.high << bits | a.low >> 1 >> (63 - bits) };
}

static inline mpy__wide mpy__wide_shift_right(mpy__wide a, unsigned bits)
{
    if (bits >= 64)
        return (mpy__wide){ a.high >> (bits - 64), 0 };
    return (mpy__wide){ a.low >> bits | a.high << 1 << (63 - bits), a.high >> bits };
}

/* `a` is not 0. */
static inline unsigned mpy__wide_leading_zeros(mpy__wide a)
{
    return (unsigned)(a.high ? __builtin_clzll(a.high) : 64 + __builtin_clzll(a.low));
}

static inline mpy__wide mpy__wide_product(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    mpy__unsigned_widest product = (mpy__unsigned_widest)a * b;
    return (mpy__wide){ (uint64_t)product, (uint64_t)(product >> 64) };
#else
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t lowest = a_low * b_low;
    uint64_t first_cross = a_high * b_low + (lowest >> 32);
    uint64_t second_cross = a_low * b_high + (uint32_t)first_cross;
    return (mpy__wide){ second_cross << 32 | (uint32_t)lowest,
                        a_high * b_high + (first_cross >> 32) + (second_cross >> 32) };
#endif
}

static inline mpy__wide mpy__wide_multiply_add(uint64_t a, uint64_t b, uint64_t addend)
{
    return mpy__wide_add(mpy__wide_product(a, b), mpy__wide_of_unsigned(addend));
}

/* One step of long division in base 2**32. `*rest` is below `divisor`, whose top bit is set. */
static inline uint64_t mpy__wide_divide_step(uint64_t *rest, uint32_t digit, uint64_t divisor)
{
    uint64_t top = divisor >> 32;
    uint64_t quotient = *rest / top, spare = *rest % top;
    for (; spare >> 32 == 0 && quotient * (uint32_t)divisor > (spare << 32 | digit); spare += top)
        quotient--;
    *rest = (*rest << 32 | digit) - quotient * divisor;
    return quotient;
}

/* The quotient must fit, which is to say that `a.high` is below `divisor`. */
static inline uint64_t mpy__wide_divide(mpy__wide a, uint64_t divisor, uint64_t *remainder)
{
#ifdef __SIZEOF_INT128__
    uint64_t quotient = (uint64_t)(mpy__widest_of(a) / divisor);
#else
    unsigned shift = (unsigned)__builtin_clzll(divisor);
    mpy__wide b = mpy__wide_shift_left(a, shift);
    uint64_t quotient = mpy__wide_divide_step(&b.high, (uint32_t)(b.low >> 32), divisor << shift);
    quotient = quotient << 32 | mpy__wide_divide_step(&b.high, (uint32_t)b.low, divisor << shift);
#endif
    *remainder = a.low - quotient * divisor;
    return quotient;
}

/* `a.high` is below `divisor`. */
static inline uint64_t mpy__wide_remainder(mpy__wide a, uint64_t divisor)
{
    uint64_t remainder;
    mpy__wide_divide(a, divisor, &remainder);
    return remainder;
}
