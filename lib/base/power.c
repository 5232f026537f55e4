/*
 * Powers of doubles, by way of a logarithm and an exponential of twice the precision. Only the four
 * operations go into the digits, so every host gets the same ones.
 */
#include "base/power.h"

#include "base/base.h"

#include <math.h>

/* With these many terms, each series is right to about 95 bits. */
enum { LOG_TERMS = 18, EXP_TERMS = 20 };

/* The sum of two doubles, of which `low` is what `high` rounds away. */
typedef struct pair {
    double high;
    double low;
} pair;

static const pair log_of_two = { 0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56 };

static pair single(double x)
{
    return (pair){ x, 0 };
}

static pair exact_sum(double a, double b)
{
    double sum = a + b, b_part = sum - a;
    return (pair){ sum, (a - (sum - b_part)) + (b - b_part) };
}

/* Dekker's split, into halves whose products are exact. */
static pair halves(double x)
{
    double spread = x * (0x1p27 + 1), head = spread - (spread - x);
    return (pair){ head, x - head };
}

static pair add(pair a, pair b)
{
    pair sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + a.low + b.low);
}

static pair multiply(pair a, pair b)
{
    pair x = halves(a.high), y = halves(b.high);
    double product = a.high * b.high;
    double lost = x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low;
    return exact_sum(product, lost + a.high * b.low + a.low * b.high);
}

static pair divide(pair a, pair b)
{
    double first = a.high / b.high;
    return exact_sum(first, add(a, multiply(b, single(-first))).high / b.high);
}

/* For a fraction f near 1, log f = 2 (s + s**3 / 3 + s**5 / 5 + ...) with s = (f - 1) / (f + 1). */
static pair logarithm(double x)
{
    int twos;
    double fraction = frexp(x, &twos);
    if (fraction * fraction < 0.5) {
        fraction *= 2;
        twos--;
    }
    pair s = divide(single(fraction - 1), exact_sum(fraction, 1));
    pair square = multiply(s, s), sum = single(0);
    for (int term = LOG_TERMS; term >= 0; term--)
        sum = add(multiply(sum, square), divide(single(2), single(2 * term + 1)));
    return add(multiply(sum, s), multiply(log_of_two, single(twos)));
}

static double exponential(pair x)
{
    double twos = floor(x.high / log_of_two.high + 0.5);
    pair rest = add(x, multiply(log_of_two, single(-twos))), sum = single(1);
    for (int term = EXP_TERMS; term > 0; term--)
        sum = add(single(1), divide(multiply(sum, rest), single(term)));
    /* Dropping the bits that hold only error lets a result halfway between doubles round to even.
     */
    double low = sum.low + 0x1.8p-30 - 0x1.8p-30;
    return ldexp(sum.high + low, (int)twos);
}

double mpy__rounded_power(double base, double exponent)
{
    enum { BEYOND_ANY_DOUBLE = 800 };
    /* ISO C gives each of these an exact result. */
    if (base == 0 || !isfinite(base) || !isfinite(exponent))
        return pow(base, exponent);
    if (base < 0 && exponent != floor(exponent))
        return NAN;
    double sign = base < 0 && fmod(exponent, 2) != 0 ? -1 : 1;
    pair log_base = logarithm(fabs(base));
    double estimate = log_base.high * exponent;
    if (estimate == 0 || fabs(estimate) > BEYOND_ANY_DOUBLE)
        return sign * (estimate == 0 ? 1 : estimate > 0 ? INFINITY : 0);
    return sign * exponential(multiply(log_base, single(exponent)));
}
