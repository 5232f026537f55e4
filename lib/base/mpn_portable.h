/*
 * Schoolbook arithmetic on limbs, for builds without GMP. Each function does what GMP's manual says
 * of its namesake.
 *
 * Sizes are above 0, and `a` is at least as long as `b`. A result may be in the very place of an
 * operand, except where a function says otherwise. Working space is on the C stack, at most four
 * limbs for each of `a`, so limbs.h passes only pieces.
 */
#pragma once

#include "base/bigint.h"

/* These return the carry or borrow. */
mpy__limb mpy__mpn_add_n(mpy__limb *sum, const mpy__limb *a, const mpy__limb *b, ptrdiff_t size);
mpy__limb mpy__mpn_add_1(mpy__limb *sum, const mpy__limb *a, ptrdiff_t size, mpy__limb b);
mpy__limb mpy__mpn_add(mpy__limb *sum, const mpy__limb *a, ptrdiff_t a_size, const mpy__limb *b,
                       ptrdiff_t b_size);
mpy__limb mpy__mpn_sub_n(mpy__limb *rest, const mpy__limb *a, const mpy__limb *b, ptrdiff_t size);
mpy__limb mpy__mpn_sub_1(mpy__limb *rest, const mpy__limb *a, ptrdiff_t size, mpy__limb b);
mpy__limb mpy__mpn_sub(mpy__limb *rest, const mpy__limb *a, ptrdiff_t a_size, const mpy__limb *b,
                       ptrdiff_t b_size);
mpy__limb mpy__mpn_neg(mpy__limb *negated, const mpy__limb *a, ptrdiff_t size);

int mpy__mpn_cmp(const mpy__limb *a, const mpy__limb *b, ptrdiff_t size);
bool mpy__mpn_zero_p(const mpy__limb *a, ptrdiff_t size);

/* The place of the lowest set bit. `a` is not 0. */
uint64_t mpy__mpn_scan1(const mpy__limb *a);

/*
 * By 1 to 63 bits. They return those that fall off. The result may overlap `a` on the side that it
 * is shifted towards.
 */
mpy__limb mpy__mpn_lshift(mpy__limb *shifted, const mpy__limb *a, ptrdiff_t size, unsigned bits);
mpy__limb mpy__mpn_rshift(mpy__limb *shifted, const mpy__limb *a, ptrdiff_t size, unsigned bits);

/* Fills `size` limbs, and returns the next. */
mpy__limb mpy__mpn_mul_1(mpy__limb *product, const mpy__limb *a, ptrdiff_t size, mpy__limb by);

/* Fills a_size + b_size limbs, which overlap neither factor. */
void mpy__mpn_mul(mpy__limb *product, const mpy__limb *a, ptrdiff_t a_size, const mpy__limb *b,
                  ptrdiff_t b_size);

/* These two return the remainder. */
mpy__limb mpy__mpn_divrem_1(mpy__limb *quotient, const mpy__limb *a, ptrdiff_t size, mpy__limb by);
mpy__limb mpy__mpn_mod_1(const mpy__limb *a, ptrdiff_t size, mpy__limb by);

/*
 * Fills a_size - b_size + 1 limbs of `quotient`, which overlaps nothing, and b_size of `remainder`.
 * The highest limb of `b` is not 0.
 */
void mpy__mpn_tdiv_qr(mpy__limb *quotient, mpy__limb *remainder, const mpy__limb *a,
                      ptrdiff_t a_size, const mpy__limb *b, ptrdiff_t b_size);

/* Destroys the operands, whose highest limbs are not 0. Returns the size of the result. */
ptrdiff_t mpy__mpn_gcd(mpy__limb *divisor, mpy__limb *a, ptrdiff_t a_size, mpy__limb *b,
                       ptrdiff_t b_size);

/* Fills (size + 1) / 2 limbs, which do not overlap `a`. The highest limb of `a` is not 0. */
void mpy__mpn_sqrt(mpy__limb *root, const mpy__limb *a, ptrdiff_t size);
