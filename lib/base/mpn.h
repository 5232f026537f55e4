/*
 * The functions of GMP's mpn layer that the library uses. They are GMP's own if the build has it,
 * and otherwise those of mpn_portable.h.
 */
#pragma once

#include "base/bigint.h"

#if MPY__HAVE_GMP

#include <gmp.h>

_Static_assert(_Generic((mp_limb_t)0, mpy__limb
                        : GMP_NUMB_BITS == MPY__LIMB_BITS, default : 0),
               "GMP must have 64-bit limbs");

#else

#include "base/mpn_portable.h"

typedef ptrdiff_t mp_size_t;

#define mpn_add mpy__mpn_add
#define mpn_add_1 mpy__mpn_add_1
#define mpn_add_n mpy__mpn_add_n
#define mpn_cmp mpy__mpn_cmp
#define mpn_gcd mpy__mpn_gcd
#define mpn_lshift mpy__mpn_lshift
#define mpn_mod_1 mpy__mpn_mod_1
#define mpn_mul mpy__mpn_mul
#define mpn_mul_1 mpy__mpn_mul_1
#define mpn_neg mpy__mpn_neg
#define mpn_rshift mpy__mpn_rshift
#define mpn_sub mpy__mpn_sub
#define mpn_sub_1 mpy__mpn_sub_1
#define mpn_sub_n mpy__mpn_sub_n
#define mpn_zero_p mpy__mpn_zero_p

#define mpn_sqr(square, a, size) mpy__mpn_mul(square, a, size, a, size)
#define mpn_zero(limbs, size) memset(limbs, 0, (size_t)(size) * sizeof(mpy__limb))

/* The library passes only 0 or NULL for the arguments that these drop. */
#define mpn_divrem_1(quotient, fraction_limbs, a, size, by) mpy__mpn_divrem_1(quotient, a, size, by)
#define mpn_scan1(a, first_bit) mpy__mpn_scan1(a)
#define mpn_sqrtrem(root, remainder, a, size) mpy__mpn_sqrt(root, a, size)
#define mpn_tdiv_qr(quotient, remainder, fraction_limbs, a, a_size, b, b_size) \
    mpy__mpn_tdiv_qr(quotient, remainder, a, a_size, b, b_size)

#endif
