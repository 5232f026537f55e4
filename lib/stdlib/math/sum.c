/* The functions of the module math that combine any number of values. */
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "stdlib/math/parts.h"

#include <float.h>
#include <math.h>

/* Every finite double is a whole multiple of 2**LEAST_EXPONENT. */
enum {
    LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG,
    SUM_LIMBS = (DBL_MAX_EXP - LEAST_EXPONENT) / MPY__LIMB_BITS + 2,
};

/* Adds a finite magnitude to a sum of such multiples, exactly. */
static void accumulate(mpy__limb sum[SUM_LIMBS], double magnitude)
{
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    uint64_t biased = bits >> (DBL_MANT_DIG - 1);
    uint64_t position = biased - (biased > 0);
    mpy__wide mantissa = mpy__wide_of_unsigned(bits - (position << (DBL_MANT_DIG - 1)));
    mpy__wide carry = mpy__wide_shift_left(mantissa, position % MPY__LIMB_BITS);
    for (size_t i = (size_t)(position / MPY__LIMB_BITS); (carry.low | carry.high) != 0; i++) {
        carry = mpy__wide_add(carry, mpy__wide_of_unsigned(sum[i]));
        sum[i] = carry.low;
        carry = mpy__wide_of_unsigned(carry.high);
    }
}

mpy__obj mpy__math_fsum(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__limb gains[SUM_LIMBS] = { 0 };
    mpy__limb losses[SUM_LIMBS] = { 0 };
    double infinities = 0;
    bool has_nan = false;
    mpy__cursor cursor = mpy__cursor_start(vm, argv[0]);
    for (mpy__obj item; (item = mpy__cursor_next(vm, &cursor));) {
        double term = mpy__expect_float(vm, item);
        if (isfinite(term))
            accumulate(term < 0 ? losses : gains, fabs(term));
        else if (isinf(term))
            infinities += term;
        else
            has_nan = true;
    }
    if (isnan(infinities))
        mpy__raise(vm, &mpy__type_ValueError, "-inf + inf in fsum");
    if (has_nan || isinf(infinities))
        return mpy__float_new(vm, has_nan ? NAN : infinities);

    mpy__bigint exact =
        mpy__bigint_add(MPY__INT_CONTEXT(vm), mpy__bigint_trim(gains, SUM_LIMBS, false),
                        mpy__bigint_trim(losses, SUM_LIMBS, true));
    double sum = mpy__bigint_to_double(exact, LEAST_EXPONENT);
    if (isinf(sum))
        mpy__raise(vm, &mpy__type_OverflowError, "intermediate overflow in fsum");
    return mpy__float_new(vm, sum);
}

/* A sum of squares to twice the precision of a double: `high` + `low`, over `scale` squared. */
typedef struct squares {
    double high;
    double low;
    double scale; /* A power of two that keeps the squares from overflowing and underflowing. */
} squares;

/* What rounding takes from x * x. Dekker's split gives halves whose products are exact. */
static double square_error(double x)
{
    double spread = x * (0x1p27 + 1);
    double head = spread - (spread - x), tail = x - head;
    return head * head - x * x + 2 * head * tail + tail * tail;
}

static void add_square(squares *sum, double magnitude)
{
    while (magnitude * sum->scale > 0x1p400 && sum->scale >= 1) {
        sum->scale *= 0x1p-600;
        sum->high = sum->high * 0x1p-600 * 0x1p-600;
        sum->low = sum->low * 0x1p-600 * 0x1p-600;
    }
    double x = magnitude * sum->scale, square = x * x, total = sum->high + square;
    double lost = sum->high >= square ? sum->high - total + square : square - total + sum->high;
    sum->low += lost + square_error(x);
    sum->high = total;
}

/* One step of Newton's method takes in the low part. */
static double root_of(const squares *sum)
{
    double root = sqrt(sum->high);
    if (root > 0)
        root += (sum->high - root * root - square_error(root) + sum->low) / (2 * root);
    return root / sum->scale;
}

/* The distance from `from`, or from the origin if that is NULL. */
static mpy__obj distance(mpy_vm *vm, size_t count, const mpy__obj *to, const mpy__obj *from)
{
    squares sum = { .scale = 0x1p600 };
    bool is_infinite = false;
    mpy__charge(vm, count);
    for (size_t i = 0; i < count; i++) {
        double side = mpy__expect_float(vm, to[i]) - (from ? mpy__expect_float(vm, from[i]) : 0);
        is_infinite |= isinf(side) != 0;
        add_square(&sum, fabs(side));
    }
    return mpy__float_new(vm, is_infinite ? INFINITY : root_of(&sum));
}

mpy__obj mpy__math_hypot(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return distance(vm, argc, argv, NULL);
}

mpy__obj mpy__math_dist(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__tuple *from = mpy__tuple_from(vm, argv[0]);
    const mpy__tuple *to = mpy__tuple_from(vm, argv[1]);
    if (from->count != to->count)
        mpy__raise(vm, &mpy__type_ValueError,
                   "both points must have the same number of dimensions");
    return distance(vm, to->count, to->items, from->items);
}

mpy__obj mpy__math_prod(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 1, 2, { 0, MPY_QSTR_start } };
    mpy__obj values[] = { MPY__NULL, MPY__SMALL(1) };
    mpy__bind_args(vm, args, &signature, values);
    mpy__obj product = values[1];
    mpy__cursor cursor = mpy__cursor_start(vm, values[0]);
    for (mpy__obj item; (item = mpy__cursor_next(vm, &cursor));)
        product = mpy__binary(vm, MPY__OP_MULTIPLY, product, item);
    return product;
}

/* A sum of products of floats, with what rounding took from it (Ogita, Rump and Oishi's Dot2). */
typedef struct dot_product {
    double sum;
    double error;
    bool has_terms;
} dot_product;

static bool try_machine_number(mpy__obj value, double *number)
{
    if (mpy__is_small(value))
        *number = (double)mpy__small_value(value);
    else if (mpy__is_immediate_float(value) || mpy__is_exactly(value, &mpy__type_float))
        *number = mpy__float_value(value);
    else
        return false;
    return true;
}

/* False unless one is a float, and the sum stays finite. */
static bool try_add_product(dot_product *dot, mpy__obj left, mpy__obj right)
{
    double a;
    double b;
    if (mpy__is_small(left & right) || !try_machine_number(left, &a) ||
        !try_machine_number(right, &b))
        return false;
    double product = a * b;
    double sum = dot->sum + product;
    if (!isfinite(sum))
        return false;
    double taken = sum - dot->sum;
    dot->error += fma(a, b, -product) + ((dot->sum - (sum - taken)) + (product - taken));
    dot->sum = sum;
    dot->has_terms = true;
    return true;
}

mpy__obj mpy__math_sumprod(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__cursor lefts = mpy__cursor_start(vm, argv[0]);
    mpy__cursor rights = mpy__cursor_start(vm, argv[1]);
    dot_product floats = { 0 };
    mpy__obj total = MPY__SMALL(0);
    for (;;) {
        mpy__obj left = mpy__cursor_next(vm, &lefts);
        mpy__obj right = mpy__cursor_next(vm, &rights);
        if (!left != !right)
            mpy__raise(vm, &mpy__type_ValueError, "Inputs are not the same length");
        if (left == MPY__NULL)
            break;
        if (!try_add_product(&floats, left, right))
            total =
                mpy__binary(vm, MPY__OP_ADD, total, mpy__binary(vm, MPY__OP_MULTIPLY, left, right));
    }
    if (!floats.has_terms)
        return total;
    return mpy__binary(vm, MPY__OP_ADD, total, mpy__float_new(vm, floats.sum + floats.error));
}
