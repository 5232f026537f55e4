/*
 * Between doubles and decimal digits. Every conversion is one exact scaling by powers of 2 and 10,
 * which 128 bits do for everyday magnitudes and a few limbs on the stack for the rest.
 */
#include "base/float_text.h"
#include "base/limbs.h"

#include <float.h>
#include <math.h>

enum {
    WIDE_LIMBS = 64, /* The most digits, times the power of 5 for the least exponent, need 43. */
    LIMB_FIVES = 27,
    LIMB_DIGITS = 19,
    EXACT_TENS = 22, /* The greatest power of ten that a double holds. */
    FRACTION_BITS = DBL_MANT_DIG - 1,
    LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG,
    LEAST_POINT = -324, /* Below it, all reads as zero. */
};

#define FOUR_POWERS(first) (first), (first)*5, (first)*25, (first)*125

static const uint64_t powers_of_five[LIMB_FIVES + 1] = {
    FOUR_POWERS(UINT64_C(1)),
    FOUR_POWERS(UINT64_C(625)),
    FOUR_POWERS(UINT64_C(390625)),
    FOUR_POWERS(UINT64_C(244140625)),
    FOUR_POWERS(UINT64_C(152587890625)),
    FOUR_POWERS(UINT64_C(95367431640625)),
    FOUR_POWERS(UINT64_C(59604644775390625)),
};

static uint64_t power_of_ten(int exponent)
{
    return powers_of_five[exponent] << exponent;
}

/* A natural number of at least one limb, and whether a fraction has been dropped from it. */
typedef struct wide {
    mp_size_t size;
    bool is_inexact;
    mpy__limb limbs[WIDE_LIMBS];
} wide;

static void wide_set(wide *number, uint64_t value)
{
    number->size = 1;
    number->is_inexact = false;
    number->limbs[0] = value;
}

static void wide_trim(wide *number)
{
    while (number->size > 1 && number->limbs[number->size - 1] == 0)
        number->size--;
}

static void wide_multiply_add(wide *number, uint64_t factor, uint64_t addend)
{
    number->limbs[number->size] = mpn_mul_1(number->limbs, number->limbs, number->size, factor);
    mpn_add_1(number->limbs, number->limbs, ++number->size, addend);
    wide_trim(number);
}

/* Returns the remainder. */
static uint64_t wide_divide(wide *number, uint64_t divisor)
{
    uint64_t remainder = mpn_divrem_1(number->limbs, 0, number->limbs, number->size, divisor);
    wide_trim(number);
    return remainder;
}

static void wide_shift_left(wide *number, unsigned bits)
{
    size_t zeros = bits / MPY__LIMB_BITS;
    mpy__limb *top = number->limbs + zeros;
    top[number->size] =
        mpy__limbs_shift_left(top, number->limbs, (size_t)number->size, bits % MPY__LIMB_BITS);
    memset(number->limbs, 0, zeros * sizeof *top);
    number->size += (mp_size_t)zeros + 1;
    wide_trim(number);
}

/* `number` is not zero. */
static void wide_shift_right(wide *number, unsigned bits)
{
    mp_size_t dropped = bits / MPY__LIMB_BITS;
    bool is_inexact = number->is_inexact || mpn_scan1(number->limbs, 0) < bits;
    if (dropped >= number->size) {
        wide_set(number, 0);
    } else {
        number->size -= dropped;
        mpy__limbs_shift_right(number->limbs, number->limbs + dropped, (size_t)number->size,
                               bits % MPY__LIMB_BITS);
        wide_trim(number);
    }
    number->is_inexact = is_inexact;
}

/* Multiplies a number that is not zero by 2**twos * 10**tens, and rounds down. */
static void wide_scale(wide *number, int twos, int tens)
{
    twos += tens;
    for (int left = tens; left > 0; left -= LIMB_FIVES)
        wide_multiply_add(number, powers_of_five[MPY__MIN(left, LIMB_FIVES)], 0);
    if (twos >= 0)
        wide_shift_left(number, (unsigned)twos);
    else
        wide_shift_right(number, (unsigned)-twos);
    for (int left = -tens; left > 0; left -= LIMB_FIVES)
        number->is_inexact |= wide_divide(number, powers_of_five[MPY__MIN(left, LIMB_FIVES)]) != 0;
}

/*
 * Sets `number` to mantissa * 2**twos * 10**tens, rounded down, with the last bit set if inexact.
 * `mantissa` is not 0.
 */
MPY__INLINE void scale_to_odd(wide *number, uint64_t mantissa, int twos, int tens)
{
    int shift = -(twos + tens);
    if (tens >= 0 && tens <= LIMB_FIVES && shift >= 0 && shift < 128) {
        mpy__wide product = mpy__wide_product(mantissa, powers_of_five[tens]);
        mpy__wide whole = mpy__wide_shift_right(product, (unsigned)shift);
        /* A power of five is odd, so the product ends in as many zeros as the mantissa. */
        number->limbs[0] = whole.low | (__builtin_ctzll(mantissa) < shift);
        number->limbs[1] = whole.high;
        number->size = 1 + (number->limbs[1] != 0);
        return;
    }
    wide_set(number, mantissa);
    wide_scale(number, twos, tens);
    number->limbs[0] |= number->is_inexact;
}

/* The same, for a result that fits one limb. */
MPY__INLINE uint64_t scaled_limb(uint64_t mantissa, int twos, int tens)
{
    wide number;
    scale_to_odd(&number, mantissa, twos, tens);
    return number.limbs[0];
}

/* A magnitude of mantissa * 2**exponent. */
typedef struct binary {
    uint64_t mantissa;
    int exponent;
} binary;

static binary binary_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint64_t implicit = (uint64_t)1 << FRACTION_BITS;
    int biased = (int)(bits << 1 >> DBL_MANT_DIG);
    if (biased == 0)
        return (binary){ bits % implicit, LEAST_EXPONENT };
    return (binary){ bits % implicit + implicit, LEAST_EXPONENT + biased - 1 };
}

/* The floor of log10(2**exponent), or of three quarters of that power. */
static int decimal_exponent(int exponent, bool three_quarters)
{
    return (exponent * 1262611 - (three_quarters ? 524031 : 0)) >> 22;
}

/* Sets `decimal` to the digits from `start` to `end`, times 10**exponent. */
static void set_digits(mpy__decimal *decimal, const char *start, const char *end, int exponent)
{
    int point = (int)(end - start) + exponent;
    while (end > start && end[-1] == '0')
        end--;
    decimal->count = (int)(end - start);
    decimal->point = decimal->count > 0 ? point : 1;
    memcpy(decimal->digits, start, (size_t)decimal->count);
}

static void set_limb(mpy__decimal *decimal, uint64_t whole, int exponent)
{
    char text[MPY__INT64_DIGITS];
    char *end = text + sizeof text;
    set_digits(decimal, mpy__decimal_digits_before(end, whole), end, exponent);
}

/* It destroys `whole`. */
static void set_wide(mpy__decimal *decimal, wide *whole, int exponent)
{
    char text[MPY__DECIMAL_MAX_DIGITS];
    char *end = text + sizeof text;
    char *start = end;
    for (; whole->size > 1; start -= LIMB_DIGITS) {
        memset(start - LIMB_DIGITS, '0', LIMB_DIGITS);
        mpy__decimal_digits_before(start, wide_divide(whole, power_of_ten(LIMB_DIGITS)));
    }
    set_digits(decimal, mpy__decimal_digits_before(start, whole->limbs[0]), end, exponent);
}

/*
 * Giulietti's Schubfach method. The three are in quarters of a unit so chosen that from 1 to 10
 * units read back as the number. So at most one multiple of 10 does, and that is the shortest.
 */
static uint64_t choose_shortest(uint64_t lowest, uint64_t exact, uint64_t highest)
{
    uint64_t below = exact / 4;
    uint64_t round_below = below - below % 10;
    if (lowest <= 4 * round_below)
        return round_below;
    if (4 * (round_below + 10) <= highest)
        return round_below + 10;
    bool above_is_nearer = exact % 4 + below % 2 > 2;
    return below + (lowest > 4 * below || (above_is_nearer && 4 * (below + 1) <= highest));
}

void mpy__decimal_shortest(double number, mpy__decimal *decimal)
{
    binary value = binary_of(number);
    if (value.mantissa == 0) {
        set_limb(decimal, 0, 0);
        return;
    }
    /* Below a power of two, doubles are twice as dense. */
    bool is_lopsided =
        value.mantissa == (uint64_t)1 << FRACTION_BITS && value.exponent > LEAST_EXPONENT;
    int unit = decimal_exponent(value.exponent, is_lopsided);
    uint64_t quarters = 4 * value.mantissa;
    uint64_t loses_ties = value.mantissa & 1;
    uint64_t lowest = scaled_limb(quarters - 2 + is_lopsided, value.exponent, -unit) + loses_ties;
    uint64_t highest = scaled_limb(quarters + 2, value.exponent, -unit) - loses_ties;
    uint64_t exact = scaled_limb(quarters, value.exponent, -unit);
    set_limb(decimal, choose_shortest(lowest, exact, highest), unit);
}

void mpy__decimal_fixed(double number, int64_t places, mpy__decimal *decimal)
{
    binary value = binary_of(number);
    if (value.mantissa == 0 || places < -DBL_MAX_10_EXP - 1) {
        set_limb(decimal, 0, 0);
        return;
    }
    /* Past its last bit, a double has only zeros. */
    int exact_places = MPY__MAX(-value.exponent, 0);
    int tens = (int)MPY__MIN(places, exact_places);
    wide quarters;
    scale_to_odd(&quarters, 4 * value.mantissa, value.exponent, tens);
    uint64_t low = quarters.limbs[0];
    bool rounds_up = low % 4 + low / 4 % 2 > 2;
    if (quarters.size == 1) {
        set_limb(decimal, low / 4 + rounds_up, -tens);
        return;
    }
    wide_divide(&quarters, 4);
    wide_multiply_add(&quarters, 1, rounds_up);
    set_wide(decimal, &quarters, -tens);
}

void mpy__decimal_significant(double number, int64_t count, mpy__decimal *decimal)
{
    /* The highest bit puts the point here or one further on. */
    binary value = binary_of(number);
    int point =
        decimal_exponent(value.exponent + 63 - __builtin_clzll(value.mantissa | 1), false) + 1;
    mpy__decimal_fixed(number, count - point, decimal);
    if (decimal->point > point)
        mpy__decimal_fixed(number, count - point - 1, decimal);
}

static uint64_t limb_of_digits(const char *digits, int count)
{
    uint64_t value = 0;
    for (int i = 0; i < count; i++)
        value = value * 10 + (uint64_t)(digits[i] - '0');
    return value;
}

static double exact_value(const mpy__decimal *decimal)
{
    wide number;
    wide_set(&number, 0);
    for (int at = 0; at < decimal->count; at += LIMB_DIGITS) {
        int count = MPY__MIN(LIMB_DIGITS, decimal->count - at);
        wide_multiply_add(&number, power_of_ten(count),
                          limb_of_digits(decimal->digits + at, count));
    }
    /* Keep about 60 bits: 3402 / 1024 is log2(10). */
    int twos = 62 - decimal->point * 3402 / 1024;
    wide_scale(&number, twos, decimal->point - decimal->count);
    number.limbs[0] |= number.is_inexact;
    return mpy__bigint_to_double(mpy__bigint_trim(number.limbs, (size_t)number.size, false), -twos);
}

double mpy__decimal_value(const mpy__decimal *decimal)
{
    if (decimal->count == 0 || decimal->point < LEAST_POINT)
        return 0.0;
    if (decimal->point > DBL_MAX_10_EXP + 1)
        return INFINITY;
    int tens = decimal->point - decimal->count;
    int distance = tens < 0 ? -tens : tens;
    if (decimal->count > DBL_DIG || distance > EXACT_TENS)
        return exact_value(decimal);

    /* Both operands are exact, so the one rounding is right. */
    double whole = (double)limb_of_digits(decimal->digits, decimal->count);
    double scale = (double)powers_of_five[distance] * (double)(1 << distance);
    return tens < 0 ? whole / scale : whole * scale;
}
