/* Schoolbook arithmetic on limbs, for builds without GMP. */
#include "base/mpn_portable.h"

static void copy(mpy__limb *target, const mpy__limb *source, ptrdiff_t size)
{
    if (target != source)
        memmove(target, source, (size_t)size * sizeof *target);
}

static ptrdiff_t trimmed_size(const mpy__limb *a, ptrdiff_t size)
{
    while (size > 0 && a[size - 1] == 0)
        size--;
    return size;
}

/* Sums */

mpy__limb mpy__mpn_add_n(mpy__limb *sum, const mpy__limb *a, const mpy__limb *b, ptrdiff_t size)
{
    mpy__limb carry = 0;
    for (ptrdiff_t i = 0; i < size; i++) {
        mpy__limb limb;
        bool overflows = __builtin_add_overflow(a[i], b[i], &limb);
        overflows |= __builtin_add_overflow(limb, carry, &limb);
        sum[i] = limb;
        carry = overflows;
    }
    return carry;
}

mpy__limb mpy__mpn_add_1(mpy__limb *sum, const mpy__limb *a, ptrdiff_t size, mpy__limb b)
{
    ptrdiff_t i = 0;
    for (; i < size && b != 0; i++) {
        sum[i] = a[i] + b;
        b = sum[i] < b;
    }
    copy(sum + i, a + i, size - i);
    return b;
}

mpy__limb mpy__mpn_add(mpy__limb *sum, const mpy__limb *a, ptrdiff_t a_size, const mpy__limb *b,
                       ptrdiff_t b_size)
{
    mpy__limb carry = mpy__mpn_add_n(sum, a, b, b_size);
    return mpy__mpn_add_1(sum + b_size, a + b_size, a_size - b_size, carry);
}

mpy__limb mpy__mpn_sub_n(mpy__limb *rest, const mpy__limb *a, const mpy__limb *b, ptrdiff_t size)
{
    mpy__limb borrow = 0;
    for (ptrdiff_t i = 0; i < size; i++) {
        mpy__limb limb;
        bool overflows = __builtin_sub_overflow(a[i], b[i], &limb);
        overflows |= __builtin_sub_overflow(limb, borrow, &limb);
        rest[i] = limb;
        borrow = overflows;
    }
    return borrow;
}

mpy__limb mpy__mpn_sub_1(mpy__limb *rest, const mpy__limb *a, ptrdiff_t size, mpy__limb b)
{
    ptrdiff_t i = 0;
    for (; i < size && b != 0; i++) {
        mpy__limb limb = a[i];
        rest[i] = limb - b;
        b = limb < b;
    }
    copy(rest + i, a + i, size - i);
    return b;
}

mpy__limb mpy__mpn_sub(mpy__limb *rest, const mpy__limb *a, ptrdiff_t a_size, const mpy__limb *b,
                       ptrdiff_t b_size)
{
    mpy__limb borrow = mpy__mpn_sub_n(rest, a, b, b_size);
    return mpy__mpn_sub_1(rest + b_size, a + b_size, a_size - b_size, borrow);
}

mpy__limb mpy__mpn_neg(mpy__limb *negated, const mpy__limb *a, ptrdiff_t size)
{
    for (ptrdiff_t i = 0; i < size; i++)
        negated[i] = ~a[i];
    return !mpy__mpn_add_1(negated, negated, size, 1);
}

/* Bits */

int mpy__mpn_cmp(const mpy__limb *a, const mpy__limb *b, ptrdiff_t size)
{
    while (size-- > 0)
        if (a[size] != b[size])
            return a[size] < b[size] ? -1 : 1;
    return 0;
}

bool mpy__mpn_zero_p(const mpy__limb *a, ptrdiff_t size)
{
    return trimmed_size(a, size) == 0;
}

uint64_t mpy__mpn_scan1(const mpy__limb *a)
{
    size_t i = 0;
    while (a[i] == 0)
        i++;
    return (uint64_t)i * MPY__LIMB_BITS + (uint64_t)__builtin_ctzll(a[i]);
}

mpy__limb mpy__mpn_lshift(mpy__limb *shifted, const mpy__limb *a, ptrdiff_t size, unsigned bits)
{
    mpy__limb lost = a[size - 1] >> (MPY__LIMB_BITS - bits);
    for (ptrdiff_t i = size - 1; i > 0; i--)
        shifted[i] = a[i] << bits | a[i - 1] >> (MPY__LIMB_BITS - bits);
    shifted[0] = a[0] << bits;
    return lost;
}

mpy__limb mpy__mpn_rshift(mpy__limb *shifted, const mpy__limb *a, ptrdiff_t size, unsigned bits)
{
    mpy__limb lost = a[0] << (MPY__LIMB_BITS - bits);
    for (ptrdiff_t i = 0; i < size - 1; i++)
        shifted[i] = a[i] >> bits | a[i + 1] << (MPY__LIMB_BITS - bits);
    shifted[size - 1] = a[size - 1] >> bits;
    return lost;
}

/* Products */

mpy__limb mpy__mpn_mul_1(mpy__limb *product, const mpy__limb *a, ptrdiff_t size, mpy__limb by)
{
    mpy__limb carry = 0;
    for (ptrdiff_t i = 0; i < size; i++) {
        mpy__wide part = mpy__wide_multiply_add(a[i], by, carry);
        product[i] = part.low;
        carry = part.high;
    }
    return carry;
}

/* These two change `size` limbs of `total` by a * by, and return what is due to the next. */
static mpy__limb add_multiple(mpy__limb *total, const mpy__limb *a, ptrdiff_t size, mpy__limb by)
{
    mpy__limb carry = 0;
    for (ptrdiff_t i = 0; i < size; i++) {
        mpy__wide part = mpy__wide_multiply_add(a[i], by, carry);
        total[i] += part.low;
        carry = part.high + (total[i] < part.low);
    }
    return carry;
}

static mpy__limb subtract_multiple(mpy__limb *total, const mpy__limb *a, ptrdiff_t size,
                                   mpy__limb by)
{
    mpy__limb borrow = 0;
    for (ptrdiff_t i = 0; i < size; i++) {
        mpy__wide part = mpy__wide_multiply_add(a[i], by, borrow);
        borrow = part.high + (total[i] < part.low);
        total[i] -= part.low;
    }
    return borrow;
}

void mpy__mpn_mul(mpy__limb *product, const mpy__limb *a, ptrdiff_t a_size, const mpy__limb *b,
                  ptrdiff_t b_size)
{
    product[a_size] = mpy__mpn_mul_1(product, a, a_size, b[0]);
    for (ptrdiff_t i = 1; i < b_size; i++)
        product[a_size + i] = add_multiple(product + i, a, a_size, b[i]);
}

/* Quotients */

mpy__limb mpy__mpn_divrem_1(mpy__limb *quotient, const mpy__limb *a, ptrdiff_t size, mpy__limb by)
{
    uint64_t rest = 0;
    while (size-- > 0)
        quotient[size] = mpy__wide_divide((mpy__wide){ a[size], rest }, by, &rest);
    return rest;
}

mpy__limb mpy__mpn_mod_1(const mpy__limb *a, ptrdiff_t size, mpy__limb by)
{
    uint64_t rest = 0;
    while (size-- > 0)
        rest = mpy__wide_remainder((mpy__wide){ a[size], rest }, by);
    return rest;
}

/* The limb at `index` of a << bits, for fewer bits than a limb has. */
static mpy__limb shifted_limb(const mpy__limb *a, ptrdiff_t index, unsigned bits)
{
    return mpy__wide_shift_left((mpy__wide){ index > 0 ? a[index - 1] : 0, a[index] }, bits).high;
}

/*
 * One step of long division. `window` has a limb more than `b`, and their quotient fits in one.
 * With both scaled so that the top bit of `b` is set, a guess from the top limbs is at most 2 too
 * large (Knuth, section 4.3.1).
 */
static mpy__limb divide_window(mpy__limb *window, const mpy__limb *b, ptrdiff_t size)
{
    unsigned bits = (unsigned)__builtin_clzll(b[size - 1]);
    mpy__limb b_top = shifted_limb(b, size - 1, bits);
    mpy__wide top = { shifted_limb(window, size - 1, bits), shifted_limb(window, size, bits) };
    uint64_t unused;
    mpy__limb guess = top.high < b_top ? mpy__wide_divide(top, b_top, &unused) : UINT64_MAX;
    window[size] -= subtract_multiple(window, b, size, guess);
    for (; window[size] != 0; guess--)
        window[size] += mpy__mpn_add_n(window, window, b, size);
    return guess;
}

void mpy__mpn_tdiv_qr(mpy__limb *quotient, mpy__limb *remainder, const mpy__limb *a,
                      ptrdiff_t a_size, const mpy__limb *b, ptrdiff_t b_size)
{
    mpy__limb rest[a_size + 1];
    copy(rest, a, a_size);
    rest[a_size] = 0;
    for (ptrdiff_t i = a_size - b_size; i >= 0; i--)
        quotient[i] = divide_window(rest + i, b, b_size);
    copy(remainder, rest, b_size);
}

/* Euclid's algorithm. */
ptrdiff_t mpy__mpn_gcd(mpy__limb *divisor, mpy__limb *a, ptrdiff_t a_size, mpy__limb *b,
                       ptrdiff_t b_size)
{
    mpy__limb quotient[a_size];
    while (b_size > 0) {
        mpy__limb *remainder = a;
        mpy__mpn_tdiv_qr(quotient, remainder, a, a_size, b, b_size);
        a = b;
        a_size = b_size;
        b = remainder;
        b_size = trimmed_size(remainder, b_size);
    }
    copy(divisor, a, a_size);
    return a_size;
}

/* Newton's method. From a guess that is not too small, it falls until it reaches the root. */
void mpy__mpn_sqrt(mpy__limb *root, const mpy__limb *a, ptrdiff_t size)
{
    ptrdiff_t half = (size + 1) / 2;
    unsigned zeros = (unsigned)__builtin_clzll(a[size - 1]) + (size % 2 ? MPY__LIMB_BITS : 0);
    memset(root, 0xFF, (size_t)half * sizeof *root);
    root[half - 1] >>= zeros / 2;

    mpy__limb next[half + 1];
    mpy__limb remainder[half];
    for (;;) {
        next[half] = 0; /* The quotient of an odd size is a limb shorter. */
        mpy__mpn_tdiv_qr(next, remainder, a, size, root, half);
        if (next[half] != 0 || mpy__mpn_cmp(next, root, half) >= 0)
            return;
        next[half] = mpy__mpn_add_n(next, next, root, half);
        mpy__mpn_rshift(next, next, half + 1, 1);
        copy(root, next, half);
    }
}
