/*
 * Signed integers of any size, with Python's meaning for every operator. They are immutable values
 * over limbs that a context supplies and that nothing here frees: use an arena or a collector.
 */
#pragma once

#include "base/base.h"

/* 64 bits, spelled as GMP does. On macOS that is not the same type as uint64_t. */
#if __SIZEOF_LONG__ == 8
typedef unsigned long mpy__limb;
#else
typedef uint64_t mpy__limb;
#endif

enum {
    MPY__LIMB_BITS = 64,
    MPY__BIGINT_MAX_LIMBS = sizeof(size_t) >= 8 ? 1 << 27 : 1 << 24, /* size_t counts the bits. */
    MPY__INT64_DIGITS = 20, /* The most decimal digits that 64 bits need. */
};

/* The lowest limb is first and the highest is not 0. Zero has no limbs and is not negative. */
typedef struct mpy__bigint {
    const mpy__limb *limbs;
    uint32_t size;
    bool is_negative;
} mpy__bigint;

/* Put it first in a struct of your own. The functions fail by longjmp(), which leaks nothing. */
typedef struct mpy__bigint_context mpy__bigint_context;
struct mpy__bigint_context {
    /* Uninitialised limbs. `count` is not 0. It must fail above MPY__BIGINT_MAX_LIMBS. */
    mpy__limb *(*allocate)(mpy__bigint_context *context, size_t count);
    /* Called before each piece of work. A step is some ten operations on limbs. */
    void (*charge)(mpy__bigint_context *context, size_t steps);
    /* Fails unless the C stack has room for so many bytes. Work that needs little does not ask. */
    void (*check_stack)(mpy__bigint_context *context, size_t bytes);
};

/* The result points at `storage`. */
static inline mpy__bigint mpy__bigint_of(int64_t number, mpy__limb *storage)
{
    *storage = number < 0 ? -(mpy__limb)number : (mpy__limb)number;
    return (mpy__bigint){ storage, number != 0, number < 0 };
}

/* The value of `size` limbs, of which the highest may be 0. */
static inline mpy__bigint mpy__bigint_trim(const mpy__limb *limbs, size_t size, bool is_negative)
{
    while (size > 0 && limbs[size - 1] == 0)
        size--;
    return (mpy__bigint){ limbs, (uint32_t)size, is_negative && size > 0 };
}

/* These two share the limbs of `a`. */
static inline mpy__bigint mpy__bigint_negate(mpy__bigint a)
{
    return (mpy__bigint){ a.limbs, a.size, !a.is_negative && a.size > 0 };
}

static inline mpy__bigint mpy__bigint_abs(mpy__bigint a)
{
    return (mpy__bigint){ a.limbs, a.size, false };
}

/* Of the magnitude. */
static inline size_t mpy__bigint_bit_length(mpy__bigint a)
{
    if (a.size == 0)
        return 0;
    return (size_t)a.size * MPY__LIMB_BITS - (size_t)__builtin_clzll(a.limbs[a.size - 1]);
}

/* The lowest bits in two's complement. */
static inline uint64_t mpy__bigint_low_bits(mpy__bigint a)
{
    uint64_t low = a.size > 0 ? a.limbs[0] : 0;
    return a.is_negative ? -low : low;
}

/* False if it does not fit. */
static inline bool mpy__bigint_to_int64(mpy__bigint a, int64_t *number)
{
    *number = (int64_t)mpy__bigint_low_bits(a);
    return a.size <= 1 && (*number < 0) == a.is_negative;
}

/* Negative, zero or positive. */
int mpy__bigint_compare(mpy__bigint a, mpy__bigint b);

/* The double nearest to a * 2**exponent, which may be an infinity. If not, it reads all of `a`. */
double mpy__bigint_to_double(mpy__bigint a, int64_t exponent);

/* The limbs of each result below are the start of an allocation that was made for it alone. */

mpy__bigint mpy__bigint_copy(mpy__bigint_context *context, mpy__bigint a);

/* Truncates a finite number. */
mpy__bigint mpy__bigint_from_double(mpy__bigint_context *context, double number);

mpy__bigint mpy__bigint_add(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b);
mpy__bigint mpy__bigint_subtract(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b);
mpy__bigint mpy__bigint_multiply(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b);

/* Floor division by a `b` that is not zero. One of the outputs may be NULL. */
void mpy__bigint_divide(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b,
                        mpy__bigint *quotient, mpy__bigint *remainder);

/* The double nearest to a / b, which may be an infinity. `b` is not zero. */
double mpy__bigint_ratio(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b);

mpy__bigint mpy__bigint_invert(mpy__bigint_context *context, mpy__bigint a);
mpy__bigint mpy__bigint_and(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b);
mpy__bigint mpy__bigint_or(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b);
mpy__bigint mpy__bigint_xor(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b);
mpy__bigint mpy__bigint_shift_left(mpy__bigint_context *context, mpy__bigint a, uint64_t bits);
mpy__bigint mpy__bigint_shift_right(mpy__bigint_context *context, mpy__bigint a, uint64_t bits);

/* It allocates the result first, so one that is too large fails before any work. */
mpy__bigint mpy__bigint_power(mpy__bigint_context *context, mpy__bigint base, uint64_t exponent);

/* `exponent` is not negative and `modulus` is not zero. */
mpy__bigint mpy__bigint_power_modulo(mpy__bigint_context *context, mpy__bigint base,
                                     mpy__bigint exponent, mpy__bigint modulus);

/* The greatest common divisor, which is not negative. */
mpy__bigint mpy__bigint_gcd(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b);

/* The floor of the square root of an `a` that is not negative. */
mpy__bigint mpy__bigint_sqrt(mpy__bigint_context *context, mpy__bigint a);

/* Text */

/* What a character is worth as a digit in bases up to 36, or 36 if it is none. */
static inline unsigned mpy__digit_value(char character)
{
    unsigned digit = (unsigned)(uint8_t)character - '0';
    unsigned letter = ((unsigned)(uint8_t)character | 0x20) - 'a';
    return digit < 10 ? digit : letter < 26 ? letter + 10 : 36;
}

/* `digits` holds only digits that are valid in `base`, 2 to 36, and underscores, which it skips. */
mpy__bigint mpy__bigint_read(mpy__bigint_context *context, mpy__text digits, unsigned base);

/* At least the number of digits of `a` in `base`: 2, 8, 10 or 16. */
size_t mpy__bigint_digit_bound(mpy__bigint a, unsigned base);

/* Writes the digits of the magnitude, in lower case and with no NUL, and returns how many. */
size_t mpy__bigint_write(mpy__bigint_context *context, mpy__bigint a, unsigned base, char *digits);

/* Writes decimal digits so that they stop just before `end`, and returns where they start. */
char *mpy__decimal_digits_before(char *end, uint64_t number);
