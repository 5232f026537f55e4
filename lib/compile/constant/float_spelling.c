/*
 * mpy-cross converts floats in x87 extended precision, and its rounding errors show in the digits
 * that it writes. That arithmetic is done here with integers, so every host gets the same bytes.
 */
#include "compile/constant/float_spelling.h"

#include "base/bigint.h"

#include <math.h>

enum { FEWEST_DIGITS = 16, MOST_DIGITS = 19, POWER_LIMIT = 8191 };

/* significand * 2**exponent, with the top bit of the significand set. */
typedef struct extended {
    uint64_t significand;
    int exponent;
} extended;

/* Rounds a value that is not 0 to 64 bits, ties to even. `inexact` stands for lower bits. */
static extended rounded(mpy__wide value, int exponent, bool inexact)
{
    unsigned zeros = mpy__wide_leading_zeros(value);
    value = mpy__wide_shift_left(value, zeros);
    extended result = { value.high, exponent + 64 - (int)zeros };
    uint64_t rest = value.low | inexact, half = UINT64_C(1) << 63;
    if (rest > half || (rest == half && (result.significand & 1)))
        if (++result.significand == 0)
            return (extended){ half, result.exponent + 1 };
    return result;
}

static extended extended_of(uint64_t number)
{
    return rounded(mpy__wide_of_unsigned(number), 0, false);
}

static extended multiply(extended a, extended b)
{
    return rounded(mpy__wide_product(a.significand, b.significand), a.exponent + b.exponent, false);
}

static extended divide(extended a, extended b)
{
    /* Halving the dividend keeps the first 64 bits of the quotient from overflowing. */
    mpy__wide dividend = mpy__wide_shift_left(mpy__wide_of_unsigned(a.significand), 63);
    uint64_t rest;
    uint64_t high = mpy__wide_divide(dividend, b.significand, &rest);
    uint64_t low = mpy__wide_divide((mpy__wide){ 0, rest }, b.significand, &rest);
    return rounded((mpy__wide){ low, high }, a.exponent - b.exponent - 127, rest != 0);
}

/* x * 10**power, by repeated squaring. */
static extended scale(extended x, int power)
{
    extended factor = extended_of(10);
    for (int bits = power < 0 ? -power : power; bits != 0; bits >>= 1) {
        if (bits & 1)
            x = power < 0 ? divide(x, factor) : multiply(x, factor);
        factor = multiply(factor, factor);
    }
    return x;
}

static double decimal_value(uint64_t digits, int64_t power)
{
    if (digits == 0)
        return 0;
    power = MPY__MAX(MPY__MIN(power, POWER_LIMIT), -POWER_LIMIT);
    extended x = scale(extended_of(digits), (int)power);
    mpy__limb limb = x.significand;
    return mpy__bigint_to_double((mpy__bigint){ &limb, 1, false }, x.exponent);
}

/* The number after the `e`, which stops growing when it is out of all range. */
static int64_t read_exponent(const char *cursor, const char *end)
{
    int64_t exponent = 0;
    bool is_negative = cursor < end && *cursor == '-';
    for (; cursor < end; cursor++)
        if (*cursor >= '0' && exponent < INT32_MAX)
            exponent = exponent * 10 + (*cursor - '0');
    return is_negative ? -exponent : exponent;
}

double mpy__read_float_as_mpy_cross(mpy__text text)
{
    const char *end = text.bytes + text.size, *stop = text.bytes, *point = NULL;
    for (; stop < end && (*stop | 0x20) != 'e'; stop++)
        if (*stop == '.')
            point = stop;
    int64_t power = stop < end ? read_exponent(stop + 1, end) : 0;
    if (point)
        power -= stop - point - 1;
    for (; stop > text.bytes && (stop[-1] == '0' || stop[-1] == '.'); stop--)
        power += stop[-1] == '0';
    uint64_t digits = 0;
    for (const char *cursor = text.bytes; cursor < stop; cursor++) {
        if (*cursor != '.' && digits < UINT64_MAX / 10 - 1)
            digits = digits * 10 + (uint64_t)(*cursor - '0');
        else
            power += *cursor != '.';
    }
    return decimal_value(digits, power);
}

/* The floor of x + 0.5, for 1 <= x < 2**64. */
static uint64_t nearest_integer(extended x)
{
    if (x.exponent == 0)
        return x.significand + (x.significand & 1);
    uint64_t halves = x.significand >> (-x.exponent - 1);
    return halves / 2 + halves % 2;
}

/* The place of the first digit of a number below 2**power_of_two. 0.30103 is about log10(2). */
static int decimal_exponent(double number, int power_of_two)
{
    int exponent = power_of_two * 30103 / 100000 + 1;
    while (decimal_value(1, exponent) > number)
        exponent--;
    return exponent;
}

static size_t write_scientific(const char *digits, int count, int exponent, char *text)
{
    char *cursor = text;
    *cursor++ = digits[0];
    if (count > 1)
        *cursor++ = '.';
    for (int i = 1; i < count; i++)
        *cursor++ = digits[i];
    *cursor++ = 'e';
    *cursor++ = exponent < 0 ? '-' : '+';
    int magnitude = exponent < 0 ? -exponent : exponent;
    for (int unit = magnitude < 100 ? 10 : 100; unit != 0; unit /= 10)
        *cursor++ = (char)('0' + magnitude / unit % 10);
    return (size_t)(cursor - text);
}

static size_t write_positional(const char *digits, int count, int exponent, char *text)
{
    char *cursor = text;
    for (int place = MPY__MAX(exponent, 0); place >= -1 || exponent - place < count; place--) {
        int i = exponent - place;
        if (place == -1)
            *cursor++ = '.';
        *cursor++ = i >= 0 && i < count ? digits[i] : '0';
    }
    return (size_t)(cursor - text);
}

static size_t write_digits(extended x, int exponent, int count, char *text)
{
    char digits[MPY__INT64_DIGITS];
    memset(digits, '0', sizeof digits);
    char *end = digits + sizeof digits, *first = end - count;
    if (mpy__decimal_digits_before(end, nearest_integer(scale(x, count - 1 - exponent))) < first) {
        first--;
        exponent++;
    }
    while (count > 1 && first[count - 1] == '0')
        count--;
    return exponent >= -4 && exponent < 16 ? write_positional(first, count, exponent, text)
                                           : write_scientific(first, count, exponent, text);
}

static size_t write_magnitude(double number, char *text)
{
    if (number == 0 || !isfinite(number)) {
        memcpy(text, number == 0 ? "0.0" : isnan(number) ? "nan" : "inf", 3);
        return 3;
    }
    int power_of_two;
    uint64_t significand = (uint64_t)(frexp(number, &power_of_two) * 0x1p64);
    int exponent = decimal_exponent(number, power_of_two);
    extended x = { significand, power_of_two - 64 };
    for (int count = FEWEST_DIGITS;; count++) {
        size_t size = write_digits(x, exponent, count, text);
        if (count == MOST_DIGITS ||
            mpy__read_float_as_mpy_cross((mpy__text){ text, size }) == number)
            return size;
    }
}

size_t mpy__spell_float_as_mpy_cross(double number, char text[MPY__FLOAT_SPELLING_SIZE])
{
    bool is_negative = signbit(number) && !isnan(number);
    text[0] = '-';
    return is_negative + write_magnitude(fabs(number), text + is_negative);
}
