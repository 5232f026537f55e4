/* The spelling of floats. The arithmetic is in decimal.c. */
#include "base/float_text.h"
#include "base/bigint.h"

#include <float.h>
#include <math.h>

enum {
    POINT_LIMIT = 10000,     /* Far outside the range of doubles. */
    REPR_PLAIN_DIGITS = 16,  /* With more before its point, repr() uses an exponent. */
    PLAIN_LEADING_ZEROS = 3, /* So it does with more than these after its point. */
};

typedef struct scanner {
    const char *at;
    const char *end;
} scanner;

static bool has_digit_at(const scanner *in, ptrdiff_t offset)
{
    return in->end - in->at > offset && in->at[offset] >= '0' && in->at[offset] <= '9';
}

/* Takes a digit, and an underscore if another digit follows that. */
static char take_digit(scanner *in)
{
    char digit = *in->at++;
    if (in->at < in->end && *in->at == '_' && has_digit_at(in, 1))
        in->at++;
    return digit;
}

/* Skips the zeros that lead a number, and returns how many there were. */
MPY__INLINE int64_t skip_zeros(scanner *in)
{
    int64_t count = 0;
    for (; has_digit_at(in, 0) && *in->at == '0'; count++)
        take_digit(in);
    return count;
}

/* Appends a run of digits to the `count` so far, and returns the new count. */
MPY__INLINE int64_t scan_digits(scanner *in, char digits[MPY__DECIMAL_MAX_DIGITS], int64_t count)
{
    for (; has_digit_at(in, 0); count++) {
        char digit = take_digit(in);
        if (count < MPY__DECIMAL_MAX_DIGITS)
            digits[count] = digit;
        else if (digit != '0') /* It can only break a tie. */
            digits[MPY__DECIMAL_MAX_DIGITS - 1] = digit;
    }
    return count;
}

static int64_t scan_exponent(scanner *in)
{
    if (in->end - in->at < 2 || (*in->at | 0x20) != 'e')
        return 0;
    bool is_negative = in->at[1] == '-';
    ptrdiff_t first_digit = is_negative || in->at[1] == '+' ? 2 : 1;
    if (!has_digit_at(in, first_digit))
        return 0;
    int64_t exponent = 0;
    for (in->at += first_digit; has_digit_at(in, 0);)
        exponent = MPY__MIN(exponent, INT64_MAX / 100) * 10 + (take_digit(in) - '0');
    return is_negative ? -exponent : exponent;
}

size_t mpy__float_read(mpy__text text, double *number)
{
    scanner in = { text.bytes, text.bytes + text.size };
    if (!has_digit_at(&in, 0) && !(has_digit_at(&in, 1) && *in.at == '.'))
        return 0;
    mpy__decimal decimal;
    skip_zeros(&in);
    int64_t count = scan_digits(&in, decimal.digits, 0);
    int64_t point = count;
    if (in.at < in.end && *in.at == '.') {
        in.at++;
        if (count == 0)
            point -= skip_zeros(&in);
        count = scan_digits(&in, decimal.digits, count);
    }
    decimal.count = (int)MPY__MIN(count, MPY__DECIMAL_MAX_DIGITS);
    point += scan_exponent(&in);
    decimal.point = point < -POINT_LIMIT ? -POINT_LIMIT : (int)MPY__MIN(point, POINT_LIMIT);
    while (decimal.count > 0 && decimal.digits[decimal.count - 1] == '0')
        decimal.count--;
    *number = mpy__decimal_value(&decimal);
    return (size_t)(in.at - text.bytes);
}

/* Writes the digits at positions `from` up to `to`, with zeros where there are none. */
static char *write_digits(char *out, const mpy__decimal *decimal, int64_t from, int64_t to)
{
    for (int64_t i = from; i < to; i++)
        *out++ = (char)(i >= 0 && i < decimal->count ? decimal->digits[i] : '0');
    return out;
}

static char *write_plain(char *out, const mpy__decimal *decimal, int point, int64_t places,
                         bool keeps_point)
{
    out = write_digits(out, decimal, point > 0 ? 0 : point - 1, point);
    if (places > 0 || keeps_point)
        *out++ = '.';
    return write_digits(out, decimal, point, point + places);
}

static char *write_scientific(char *out, const mpy__decimal *decimal, int64_t places,
                              bool keeps_point)
{
    int exponent = decimal->point - 1;
    out = write_plain(out, decimal, 1, places, keeps_point);
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    *out = '0';
    uint64_t magnitude = (uint64_t)(exponent < 0 ? -exponent : exponent);
    out += magnitude < 100 ? 2 : 3;
    mpy__decimal_digits_before(out, magnitude);
    return out;
}

/* Types 'g' and 'r', which choose between the two notations. */
static char *write_general(char *out, double number, const mpy__float_style *style)
{
    mpy__decimal decimal;
    int64_t count = (int64_t)MPY__MAX(style->precision, 1);
    int64_t plain_digits = count - style->marks_integer;
    if (style->type == 'r') {
        mpy__decimal_shortest(number, &decimal);
        plain_digits = REPR_PLAIN_DIGITS;
    } else {
        mpy__decimal_significant(number, count, &decimal);
    }
    if (style->type == 'r' || !style->keeps_point)
        count = decimal.count;

    if (decimal.point < -PLAIN_LEADING_ZEROS || decimal.point > plain_digits)
        return write_scientific(out, &decimal, count - 1, style->keeps_point);
    int64_t places = MPY__MAX(count - decimal.point, (int64_t)style->marks_integer);
    return write_plain(out, &decimal, decimal.point, places, style->keeps_point);
}

size_t mpy__float_size_bound(double number, const mpy__float_style *style)
{
    bool is_long = style->type != 'r' && style->type != 'e' && fabs(number) >= 1e20;
    bool drops_zeros = style->type == 'g' && !style->keeps_point;
    size_t digits =
        drops_zeros ? MPY__MIN(style->precision, MPY__DECIMAL_MAX_DIGITS) : style->precision;
    return MPY__FLOAT_REPR_SIZE + digits + (is_long ? DBL_MAX_10_EXP : 0);
}

size_t mpy__float_write(double number, const mpy__float_style *style, char *text)
{
    mpy__decimal decimal;
    int64_t places = (int64_t)style->precision;
    char *end;
    if (!isfinite(number)) {
        end = (char *)memcpy(text, isnan(number) ? "nan" : "inf", 3) + 3;
    } else if (style->type == 'f') {
        mpy__decimal_fixed(number, places, &decimal);
        end = write_plain(text, &decimal, decimal.point, places, style->keeps_point);
    } else if (style->type == 'e') {
        mpy__decimal_significant(number, places + 1, &decimal);
        end = write_scientific(text, &decimal, places, style->keeps_point);
    } else {
        end = write_general(text, number, style);
    }
    return (size_t)(end - text);
}

size_t mpy__float_repr(double number, char text[MPY__FLOAT_REPR_SIZE])
{
    static const mpy__float_style style = { .type = 'r', .marks_integer = true };
    size_t sign_size = signbit(number) && !isnan(number);
    text[0] = '-';
    return sign_size + mpy__float_write(number, &style, text + sign_size);
}
