/* Karatsuba's multiplication and Burnikel and Ziegler's division, down to pieces for GMP. */
#include "base/limbs.h"

enum {
    PIECE = MPY__PIECE_LIMBS,
    ROUNDING_SPACE = 256, /* Each level of Karatsuba's method rounds its halves up. */
};

mpy__limb mpy__limbs_shift_left(mpy__limb *target, const mpy__limb *source, size_t count,
                                unsigned bits)
{
    if (bits != 0)
        return mpn_lshift(target, source, (mp_size_t)count, bits);
    mpy__limbs_copy(target, source, count);
    return 0;
}

void mpy__limbs_shift_right(mpy__limb *target, const mpy__limb *source, size_t count, unsigned bits)
{
    if (bits != 0)
        mpn_rshift(target, source, (mp_size_t)count, bits);
    else
        mpy__limbs_copy(target, source, count);
}

size_t mpy__limbs_multiply_space(size_t a_size, size_t b_size)
{
    size_t longer = MPY__MAX(a_size, b_size);
    size_t shorter = MPY__MIN(a_size, b_size);
    if (longer <= PIECE || shorter == 1)
        return 0;
    size_t slice = MPY__MAX(shorter, PIECE);
    return 4 * MPY__MIN(longer, 2 * slice) + ROUNDING_SPACE;
}

/* Stores the distance between the low `half` limbs of `a` and the rest. Is the rest greater? */
static bool subtract_halves(mpy__limb *distance, const mpy__limb *a, size_t size, size_t half)
{
    if (!mpn_sub(distance, a, (mp_size_t)half, a + half, (mp_size_t)(size - half)))
        return false;
    mpn_neg(distance, distance, (mp_size_t)half);
    return true;
}

/* `b` is no longer than `a`, and longer than its low half. */
static void multiply_by_halves(mpy__bigint_context *context, mpy__limb *product, const mpy__limb *a,
                               size_t a_size, const mpy__limb *b, size_t b_size, mpy__limb *space)
{
    size_t half = (a_size + 1) / 2;
    mp_size_t whole = (mp_size_t)(2 * half);
    mp_size_t size = (mp_size_t)(a_size + b_size);
    mpy__limb *middle = space;
    mpy__limb *rest = space + whole;

    /* The distances wait where the product will go. */
    bool is_square = a == b && a_size == b_size;
    mpy__limb *b_distance = is_square ? product : product + half;
    mpy__limbs_charge(context, (size_t)whole);
    bool a_rises = subtract_halves(product, a, a_size, half);
    bool b_rises = is_square ? a_rises : subtract_halves(b_distance, b, b_size, half);
    mpy__limbs_multiply(context, middle, product, half, b_distance, half, rest);
    mpy__limbs_multiply(context, product, a, half, b, half, rest);
    mpy__limbs_multiply(context, product + whole, a + half, a_size - half, b + half, b_size - half,
                        rest);

    /* a0 b1 + a1 b0 = a0 b0 + a1 b1 - (a0 - a1)(b0 - b1) */
    mpy__limb carry = a_rises == b_rises ? -mpn_sub_n(middle, product, middle, whole)
                                         : mpn_add_n(middle, product, middle, whole);
    carry += mpn_add(middle, middle, whole, product + whole, size - whole);
    mpn_add(product + half, product + half, size - (mp_size_t)half, middle, whole);
    if (carry != 0)
        mpn_add_1(product + 3 * half, product + 3 * half, size - (mp_size_t)(3 * half), carry);
}

/* `a` is much longer than `b`. */
static void multiply_by_slices(mpy__bigint_context *context, mpy__limb *product, const mpy__limb *a,
                               size_t a_size, const mpy__limb *b, size_t b_size, mpy__limb *space)
{
    size_t slice = MPY__MAX(b_size, PIECE);
    mpy__limb *overlap = space;
    mpy__limb *rest = space + b_size;
    mpy__limbs_multiply(context, product, a, slice, b, b_size, rest);
    for (size_t at = slice; at < a_size; at += slice) {
        size_t size = MPY__MIN(slice, a_size - at);
        mpy__limbs_copy(overlap, product + at, b_size);
        mpy__limbs_multiply(context, product + at, a + at, size, b, b_size, rest);
        mpn_add(product + at, product + at, (mp_size_t)(size + b_size), overlap, (mp_size_t)b_size);
    }
}

static void multiply_by_limb(mpy__bigint_context *context, mpy__limb *product, const mpy__limb *a,
                             size_t size, mpy__limb by)
{
    for (size_t at = 0; at < size; at += MPY__PASS_LIMBS) {
        size_t count = MPY__MIN(size - at, (size_t)MPY__PASS_LIMBS);
        mpy__limb carry = at > 0 ? product[at] : 0;
        mpy__limbs_charge(context, count);
        product[at + count] = mpn_mul_1(product + at, a + at, (mp_size_t)count, by);
        if (carry != 0)
            mpn_add_1(product + at, product + at, (mp_size_t)count + 1, carry);
    }
}

static void multiply_pieces(mpy__bigint_context *context, mpy__limb *product, const mpy__limb *a,
                            size_t a_size, const mpy__limb *b, size_t b_size)
{
    mpy__limbs_charge(context, a_size * b_size);
    mpy__limbs_check_stack(context, a_size + b_size);
    if (a == b && a_size == b_size)
        mpn_sqr(product, a, (mp_size_t)a_size);
    else
        mpn_mul(product, a, (mp_size_t)a_size, b, (mp_size_t)b_size);
}

void mpy__limbs_multiply(mpy__bigint_context *context, mpy__limb *product, const mpy__limb *a,
                         size_t a_size, const mpy__limb *b, size_t b_size, mpy__limb *space)
{
    if (a_size < b_size) /* NOLINTNEXTLINE(readability-suspicious-call-argument) */
        mpy__limbs_multiply(context, product, b, b_size, a, a_size, space);
    else if (b_size == 1)
        multiply_by_limb(context, product, a, a_size, b[0]);
    else if (a_size <= PIECE)
        multiply_pieces(context, product, a, a_size, b, b_size);
    else if (b_size > (a_size + 1) / 2)
        multiply_by_halves(context, product, a, a_size, b, b_size, space);
    else
        multiply_by_slices(context, product, a, a_size, b, b_size, space);
}

/* A divisor whose highest bit is set. */
typedef struct divisor {
    const mpy__limb *limbs;
    size_t size;
} divisor;

static void divide_window(mpy__bigint_context *context, mpy__limb *quotient, size_t count,
                          mpy__limb *window, divisor by, mpy__limb *space);

/* Guesses a short quotient from the top of the divisor. It is at most 2 too large. */
static void divide_by_top(mpy__bigint_context *context, mpy__limb *quotient, size_t count,
                          mpy__limb *window, divisor by, mpy__limb *space)
{
    size_t low = by.size - count;
    divisor top = { by.limbs + low, count };
    mpy__limb excess = 0;
    if (mpn_cmp(window + by.size, top.limbs, (mp_size_t)count) < 0) {
        divide_window(context, quotient, count, window + low, top, space);
    } else {
        memset(quotient, 0xFF, count * sizeof *quotient);
        excess = mpn_add_n(window + low, window + low, top.limbs, (mp_size_t)count);
    }

    mpy__limbs_multiply(context, space, quotient, count, by.limbs, low, space + by.size);
    excess -= mpn_sub_n(window, window, space, (mp_size_t)by.size);
    while (excess != 0) {
        mpn_sub_1(quotient, quotient, (mp_size_t)count, 1);
        excess += mpn_add_n(window, window, by.limbs, (mp_size_t)by.size);
    }
}

/* `window` has by.size + count limbs, and gives `count` of quotient. Its low limbs remain. */
static void divide_window(mpy__bigint_context *context, mpy__limb *quotient, size_t count,
                          mpy__limb *window, divisor by, mpy__limb *space)
{
    if (by.size + count <= (size_t)2 * PIECE) {
        mpy__limbs_charge(context, count * by.size);
        mpy__limbs_check_stack(context, count + by.size);
        mpn_tdiv_qr(space, window, 0, window, (mp_size_t)(by.size + count), by.limbs,
                    (mp_size_t)by.size);
        mpy__limbs_copy(quotient, space, count);
    } else if (count < by.size) {
        divide_by_top(context, quotient, count, window, by, space);
    } else {
        size_t low = count / 2;
        divide_window(context, quotient + low, count - low, window + low, by, space);
        divide_window(context, quotient, low, window, by, space);
    }
}

size_t mpy__limbs_divide_space(size_t a_size, size_t b_size)
{
    if (a_size <= (size_t)2 * PIECE || b_size == 1)
        return 0;
    size_t quotient_size = a_size - b_size + 1;
    size_t for_windows = b_size + mpy__limbs_multiply_space(b_size, MPY__MAX(quotient_size, 2));
    size_t for_any_product = 5 * b_size + ROUNDING_SPACE;
    return a_size + 1 + b_size + MPY__MIN(for_windows, for_any_product) + (size_t)2 * PIECE;
}

/* Operands of one size, above 1, whose quotient the top bits nearly give, as in Euclid's method. */
static bool divide_similar(mpy__limb *quotient, mpy__limb *remainder, const mpy__limb *a,
                           const mpy__limb *b, size_t size)
{
    unsigned shift = (unsigned)__builtin_clzll(a[size - 1] | b[size - 1]);
    mpy__limb a_top = a[size - 1] << shift | a[size - 2] >> 1 >> (63 - shift);
    mpy__limb b_top = b[size - 1] << shift | b[size - 2] >> 1 >> (63 - shift);
    if (b_top >> 32 == 0 || b_top + 1 == 0)
        return false;
    /* It is never too large, and at most two short. */
    mpy__limb estimate = a_top / (b_top + 1);
    mpy__limb borrow = 0;
    for (size_t i = 0; i < size; i++) {
        mpy__wide product = mpy__wide_multiply_add(b[i], estimate, borrow);
        borrow = product.high + (a[i] < product.low);
        remainder[i] = a[i] - product.low;
    }
    for (; mpn_cmp(remainder, b, (mp_size_t)size) >= 0; estimate++)
        mpn_sub_n(remainder, remainder, b, (mp_size_t)size);
    quotient[0] = estimate;
    return true;
}

mpy__limb mpy__limbs_remainder(mpy__bigint_context *context, const mpy__limb *a, size_t size,
                               mpy__limb by)
{
    if (size <= MPY__PASS_LIMBS) {
        mpy__limbs_charge(context, size);
        return size > 0 ? mpn_mod_1(a, (mp_size_t)size, by) : 0;
    }
    /* Horner's rule, with a piece for a digit. `weight` is what the pieces below multiply by. */
    mpy__limb weight = -by % by;
    for (size_t limbs = 1; limbs < MPY__PASS_LIMBS; limbs *= 2)
        weight = mpy__wide_remainder(mpy__wide_product(weight, weight), by);
    size_t at = size - size % MPY__PASS_LIMBS;
    mpy__limb rest = mpy__limbs_remainder(context, a + at, size - at, by);
    while (at > 0) {
        at -= MPY__PASS_LIMBS;
        mpy__limb digit = mpy__limbs_remainder(context, a + at, MPY__PASS_LIMBS, by);
        rest = mpy__wide_remainder(mpy__wide_multiply_add(rest, weight, digit), by);
    }
    return rest;
}

/* Returns the remainder. Each piece after the first is divided in place, under the last remainder.
 */
static mpy__limb divide_by_limb(mpy__bigint_context *context, mpy__limb *quotient,
                                const mpy__limb *a, size_t size, mpy__limb by)
{
    size_t at = (size - 1) / MPY__PASS_LIMBS * MPY__PASS_LIMBS;
    mpy__limbs_charge(context, size - at);
    mpy__limb rest = mpn_divrem_1(quotient + at, 0, a + at, (mp_size_t)(size - at), by);
    for (; at > 0; at -= MPY__PASS_LIMBS) {
        mpy__limb *piece = quotient + at - MPY__PASS_LIMBS;
        mpy__limb above = quotient[at];
        mpy__limbs_charge(context, MPY__PASS_LIMBS);
        mpy__limbs_copy(piece, a + at - MPY__PASS_LIMBS, MPY__PASS_LIMBS);
        quotient[at] = rest;
        rest = mpn_divrem_1(piece, 0, piece, MPY__PASS_LIMBS + 1, by);
        quotient[at] = above;
    }
    return rest;
}

void mpy__limbs_divide(mpy__bigint_context *context, mpy__limb *quotient, mpy__limb *remainder,
                       const mpy__limb *a, size_t a_size, const mpy__limb *b, size_t b_size,
                       mpy__limb *space)
{
    size_t count = a_size - b_size + 1;
    if (b_size == 1) {
        remainder[0] = divide_by_limb(context, quotient, a, a_size, b[0]);
        return;
    }
    if (a_size <= (size_t)2 * PIECE) {
        mpy__limbs_charge(context, count * b_size);
        if (count == 1 && divide_similar(quotient, remainder, a, b, b_size))
            return;
        mpy__limbs_check_stack(context, a_size);
        mpn_tdiv_qr(quotient, remainder, 0, a, (mp_size_t)a_size, b, (mp_size_t)b_size);
        return;
    }
    unsigned shift = (unsigned)__builtin_clzll(b[b_size - 1]);
    mpy__limb *window = space;
    mpy__limb *shifted = window + a_size + 1;
    window[a_size] = mpy__limbs_shift_left(window, a, a_size, shift);
    mpy__limbs_shift_left(shifted, b, b_size, shift);
    divide_window(context, quotient, count, window, (divisor){ shifted, b_size }, shifted + b_size);
    mpy__limbs_shift_right(remainder, window, b_size, shift);
}
