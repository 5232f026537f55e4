/*
 * Multiplication and division of magnitudes, for the files that implement bigint.h.
 *
 * GMP takes its working space from the C stack for small operands and from malloc(), aborting if
 * that fails, for large ones. So it only ever sees pieces, and steps are charged between them.
 * Its manual forbids a size of zero, even where today's code for one processor would accept it.
 */
#pragma once

#include "base/mpn.h"

enum {
    MPY__PIECE_LIMBS =
        256, /* The longest factor, and half the longest dividend, that GMP is given. */
    MPY__PASS_LIMBS = 1 << 16, /* The most that a single pass takes between two charges. */
    MPY__STACK_PER_LIMB = 56,  /* In bytes. GMP 6.2 on x86-64 was seen to use up to 45. */
};

/* Before GMP makes a product, or takes a dividend or square, of `count` limbs. */
static inline void mpy__limbs_check_stack(mpy__bigint_context *context, size_t count)
{
    if (count > 64)
        context->check_stack(context, count * MPY__STACK_PER_LIMB);
}

/* For so many operations on limbs. Less than the operator's own step covers is not worth a call. */
static inline void mpy__limbs_charge(mpy__bigint_context *context, size_t operations)
{
    if (operations >= 64)
        context->charge(context, operations / 8);
}

/* For a loop of a few operations each time round, in which `count` takes every value in turn. */
static inline void mpy__limbs_pace(mpy__bigint_context *context, size_t count)
{
    if (MPY__UNLIKELY(count % 256 == 255))
        context->charge(context, 256 / 16);
}

/* Allocates limbs, and charges for one pass over them. */
static inline mpy__limb *mpy__limbs_new(mpy__bigint_context *context, size_t count)
{
    mpy__limb *limbs = context->allocate(context, count + (count == 0));
    mpy__limbs_charge(context, count);
    return limbs;
}

static inline void mpy__limbs_copy(mpy__limb *target, const mpy__limb *source, size_t count)
{
    if (count > 0)
        memmove(target, source, count * sizeof *target);
}

/* Shifts `count` limbs, not 0, by less than a limb. Returns the bits that fall off the top. */
mpy__limb mpy__limbs_shift_left(mpy__limb *target, const mpy__limb *source, size_t count,
                                unsigned bits);
void mpy__limbs_shift_right(mpy__limb *target, const mpy__limb *source, size_t count,
                            unsigned bits);

/* Working space for mpy__limbs_multiply() or mpy__limbs_divide(), in limbs. It may be 0. */
size_t mpy__limbs_multiply_space(size_t a_size, size_t b_size);
size_t mpy__limbs_divide_space(size_t a_size, size_t b_size);

/* Fills a_size + b_size limbs, which overlap neither factor. Neither size is 0. */
void mpy__limbs_multiply(mpy__bigint_context *context, mpy__limb *product, const mpy__limb *a,
                         size_t a_size, const mpy__limb *b, size_t b_size, mpy__limb *space);

/*
 * Fills a_size - b_size + 1 limbs of `quotient` and b_size of `remainder`, which overlap nothing.
 * `a` is not shorter than `b`, whose highest limb is not 0.
 */
void mpy__limbs_divide(mpy__bigint_context *context, mpy__limb *quotient, mpy__limb *remainder,
                       const mpy__limb *a, size_t a_size, const mpy__limb *b, size_t b_size,
                       mpy__limb *space);

/* The remainder alone, for a divisor of one limb. `size` may be 0. */
mpy__limb mpy__limbs_remainder(mpy__bigint_context *context, const mpy__limb *a, size_t size,
                               mpy__limb by);
