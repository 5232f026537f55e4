/* Signs, the four operations, bits and conversion to and from doubles. */
#include "base/limbs.h"

#include <float.h>
#include <math.h>

/* An unwanted quotient or remainder up to this size stays on the C stack. */
enum { LOCAL_LIMBS = 128 };

static const mpy__limb one_limb = 1;
static const mpy__bigint one = { &one_limb, 1, false };

static int compare_magnitudes(mpy__bigint a, mpy__bigint b)
{
    if (a.size != b.size)
        return a.size < b.size ? -1 : 1;
    return a.size > 0 ? mpn_cmp(a.limbs, b.limbs, a.size) : 0;
}

int mpy__bigint_compare(mpy__bigint a, mpy__bigint b)
{
    if (a.is_negative != b.is_negative)
        return a.is_negative ? -1 : 1;
    return a.is_negative ? compare_magnitudes(b, a) : compare_magnitudes(a, b);
}

mpy__bigint mpy__bigint_copy(mpy__bigint_context *context, mpy__bigint a)
{
    mpy__limb *limbs = mpy__limbs_new(context, a.size);
    mpy__limbs_copy(limbs, a.limbs, a.size);
    return (mpy__bigint){ limbs, a.size, a.is_negative };
}

static mpy__bigint new_zero(mpy__bigint_context *context)
{
    return (mpy__bigint){ mpy__limbs_new(context, 0), 0, false };
}

mpy__bigint mpy__bigint_add(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b)
{
    if (a.size == 0 || b.size == 0)
        return mpy__bigint_copy(context, a.size == 0 ? b : a);
    bool adds = a.is_negative == b.is_negative;
    bool a_is_greater = adds ? a.size >= b.size : compare_magnitudes(a, b) >= 0;
    mpy__bigint greater = a_is_greater ? a : b;
    mpy__bigint lesser = a_is_greater ? b : a;
    size_t size = (size_t)greater.size + adds;
    mpy__limb *limbs = mpy__limbs_new(context, size);
    if (adds)
        limbs[greater.size] =
            mpn_add(limbs, greater.limbs, greater.size, lesser.limbs, lesser.size);
    else
        mpn_sub(limbs, greater.limbs, greater.size, lesser.limbs, lesser.size);
    return mpy__bigint_trim(limbs, size, greater.is_negative);
}

mpy__bigint mpy__bigint_subtract(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b)
{
    return mpy__bigint_add(context, a, mpy__bigint_negate(b));
}

static mpy__limb *new_space(mpy__bigint_context *context, size_t count)
{
    return count > 0 ? mpy__limbs_new(context, count) : NULL;
}

mpy__bigint mpy__bigint_multiply(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b)
{
    if (a.size == 0 || b.size == 0)
        return new_zero(context);
    size_t size = (size_t)a.size + b.size;
    mpy__limb *limbs = mpy__limbs_new(context, size);
    mpy__limb *space = new_space(context, mpy__limbs_multiply_space(a.size, b.size));
    mpy__limbs_multiply(context, limbs, a.limbs, a.size, b.limbs, b.size, space);
    return mpy__bigint_trim(limbs, size, a.is_negative != b.is_negative);
}

/* Of the magnitudes. The quotient has `count` limbs and the remainder as many as `b`. */
static void divide_truncating(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b,
                              mpy__limb *quotient, size_t count, mpy__limb *remainder)
{
    quotient[count - 1] = 0;
    if (a.size >= b.size) {
        mpy__limb *space = new_space(context, mpy__limbs_divide_space(a.size, b.size));
        mpy__limbs_divide(context, quotient, remainder, a.limbs, a.size, b.limbs, b.size, space);
    } else {
        mpy__limbs_copy(remainder, a.limbs, a.size);
        mpn_zero(remainder + a.size, b.size - a.size);
    }
}

/* With no quotient to store, this is several times as fast as dividing. */
static mpy__bigint remainder_by_limb(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b)
{
    mpy__limb *rest = mpy__limbs_new(context, 1);
    *rest = mpy__limbs_remainder(context, a.limbs, a.size, b.limbs[0]);
    if (*rest != 0 && a.is_negative != b.is_negative)
        *rest = b.limbs[0] - *rest;
    return mpy__bigint_trim(rest, 1, b.is_negative);
}

void mpy__bigint_divide(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b,
                        mpy__bigint *quotient, mpy__bigint *remainder)
{
    if (!quotient && b.size == 1) {
        *remainder = remainder_by_limb(context, a, b);
        return;
    }
    mpy__limb local_whole[LOCAL_LIMBS];
    mpy__limb local_rest[LOCAL_LIMBS];
    bool signs_differ = a.is_negative != b.is_negative;
    size_t count = a.size >= b.size ? (size_t)a.size - b.size + 1 + signs_differ : 1;
    mpy__limb *whole =
        quotient || count > LOCAL_LIMBS ? mpy__limbs_new(context, count) : local_whole;
    mpy__limb *rest =
        remainder || b.size > LOCAL_LIMBS ? mpy__limbs_new(context, b.size) : local_rest;

    divide_truncating(context, a, b, whole, count, rest);
    if (signs_differ && !mpn_zero_p(rest, b.size)) {
        mpn_add_1(whole, whole, (mp_size_t)count, 1);
        mpn_sub_n(rest, b.limbs, rest, b.size);
    }
    if (quotient)
        *quotient = mpy__bigint_trim(whole, count, signs_differ);
    if (remainder)
        *remainder = mpy__bigint_trim(rest, b.size, b.is_negative);
}

mpy__bigint mpy__bigint_invert(mpy__bigint_context *context, mpy__bigint a)
{
    return mpy__bigint_negate(mpy__bigint_add(context, a, one));
}

/* Reads a number in two's complement, from its lowest limb up and without end. */
typedef struct bit_stream {
    mpy__bigint number;
    mpy__limb carry;
} bit_stream;

MPY__INLINE mpy__limb next_limb(bit_stream *stream, size_t index)
{
    mpy__limb limb = index < stream->number.size ? stream->number.limbs[index] : 0;
    limb ^= -(mpy__limb)stream->number.is_negative;
    stream->carry = __builtin_add_overflow(limb, stream->carry, &limb);
    return limb;
}

typedef enum bit_operator { BIT_AND, BIT_OR, BIT_XOR } bit_operator;

MPY__INLINE mpy__limb combine_limbs(bit_operator op, mpy__limb a, mpy__limb b)
{
    return op == BIT_AND ? a & b : op == BIT_OR ? a | b : a ^ b;
}

/* The result has no bits but copies of its sign above `size` limbs. */
MPY__INLINE mpy__bigint combine(mpy__bigint_context *context, bit_operator op, mpy__bigint a,
                                mpy__bigint b, size_t size)
{
    bool is_negative = combine_limbs(op, a.is_negative, b.is_negative);
    size += is_negative;
    mpy__limb *limbs = mpy__limbs_new(context, size);
    bit_stream left = { a, a.is_negative };
    bit_stream right = { b, b.is_negative };
    for (size_t i = 0; i < size; i++) {
        mpy__limbs_pace(context, i);
        limbs[i] = combine_limbs(op, next_limb(&left, i), next_limb(&right, i));
    }
    if (is_negative)
        mpn_neg(limbs, limbs, (mp_size_t)size);
    return mpy__bigint_trim(limbs, size, is_negative);
}

mpy__bigint mpy__bigint_and(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b)
{
    size_t longer = MPY__MAX(a.size, b.size);
    size_t a_reach = a.is_negative ? longer : a.size;
    size_t b_reach = b.is_negative ? longer : b.size;
    return combine(context, BIT_AND, a, b, MPY__MIN(a_reach, b_reach));
}

mpy__bigint mpy__bigint_or(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b)
{
    return combine(context, BIT_OR, a, b, MPY__MAX(a.size, b.size));
}

mpy__bigint mpy__bigint_xor(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b)
{
    return combine(context, BIT_XOR, a, b, MPY__MAX(a.size, b.size));
}

mpy__bigint mpy__bigint_shift_left(mpy__bigint_context *context, mpy__bigint a, uint64_t bits)
{
    if (a.size == 0)
        return new_zero(context);
    size_t zeros = (size_t)MPY__MIN(bits / MPY__LIMB_BITS, MPY__BIGINT_MAX_LIMBS);
    size_t size = zeros + a.size + 1;
    mpy__limb *limbs = mpy__limbs_new(context, size);
    memset(limbs, 0, zeros * sizeof *limbs);
    limbs[size - 1] = mpy__limbs_shift_left(limbs + zeros, a.limbs, a.size, bits % MPY__LIMB_BITS);
    return mpy__bigint_trim(limbs, size, a.is_negative);
}

mpy__bigint mpy__bigint_shift_right(mpy__bigint_context *context, mpy__bigint a, uint64_t bits)
{
    size_t dropped = MPY__MIN(bits / MPY__LIMB_BITS, a.size);
    size_t size = a.size - dropped;
    mpy__limb *limbs = mpy__limbs_new(context, size + a.is_negative);
    if (size > 0)
        mpy__limbs_shift_right(limbs, a.limbs + dropped, size, bits % MPY__LIMB_BITS);
    if (a.is_negative) {
        mpy__limbs_charge(context, dropped);
        limbs[size++] = 0;
        mpn_add_1(limbs, limbs, (mp_size_t)size, mpn_scan1(a.limbs, 0) < bits);
    }
    return mpy__bigint_trim(limbs, size, a.is_negative);
}

/* The highest 64 bits of a number that is not zero. The last is set if any that follow are. */
static uint64_t leading_bits(mpy__bigint a)
{
    unsigned shift = (unsigned)__builtin_clzll(a.limbs[a.size - 1]);
    mpy__limb second = a.size > 1 ? a.limbs[a.size - 2] : 0;
    mpy__wide top = mpy__wide_shift_left((mpy__wide){ second, a.limbs[a.size - 1] }, shift);
    bool has_more = top.low != 0 || (a.size > 2 && !mpn_zero_p(a.limbs, a.size - 2));
    return top.high | has_more;
}

/* The double nearest to bits * 2**(top - 64), where the highest of the `bits` is set. */
static double round_to_double(uint64_t bits, int64_t top)
{
    int64_t precision = MPY__MIN(top - DBL_MIN_EXP, 0) + DBL_MANT_DIG;
    if (precision < 0)
        return 0.0;
    uint64_t kept = precision > 0 ? bits >> (64 - precision) : 0;
    uint64_t lost = bits << precision;
    kept += (lost | (kept & 1)) > (uint64_t)1 << 63;

    /* The implicit bit, and a carry out of it, add themselves to the exponent. */
    uint64_t encoded = ((uint64_t)MPY__MAX(top - DBL_MIN_EXP, 0) << (DBL_MANT_DIG - 1)) + kept;
    double number;
    memcpy(&number, &encoded, sizeof number);
    return number;
}

double mpy__bigint_to_double(mpy__bigint a, int64_t exponent)
{
    if (a.size == 0)
        return 0.0;
    int64_t top = (int64_t)mpy__bigint_bit_length(a) + exponent;
    double number = top > DBL_MAX_EXP ? INFINITY : round_to_double(leading_bits(a), top);
    return a.is_negative ? -number : number;
}

mpy__bigint mpy__bigint_from_double(mpy__bigint_context *context, double number)
{
    int exponent;
    double fraction = frexp(number, &exponent);
    int kept = MPY__MIN(exponent, DBL_MANT_DIG);
    mpy__limb storage;
    mpy__bigint mantissa = mpy__bigint_of((int64_t)ldexp(fraction, kept), &storage);
    return mpy__bigint_shift_left(context, mantissa, (uint64_t)(exponent - kept));
}

double mpy__bigint_ratio(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b)
{
    /* Scale so that the quotient fills most of one limb, whose last bit stands for the rest. */
    int64_t exponent = (int64_t)mpy__bigint_bit_length(a) - (int64_t)mpy__bigint_bit_length(b) - 62;
    mpy__bigint dividend = mpy__bigint_abs(a);
    mpy__bigint divisor = mpy__bigint_abs(b);
    if (exponent < 0)
        dividend = mpy__bigint_shift_left(context, dividend, (uint64_t)-exponent);
    else
        divisor = mpy__bigint_shift_left(context, divisor, (uint64_t)exponent);

    mpy__bigint quotient;
    mpy__bigint remainder;
    mpy__bigint_divide(context, dividend, divisor, &quotient, &remainder);
    mpy__limb bits = mpy__bigint_low_bits(quotient) | (remainder.size != 0);
    double magnitude = mpy__bigint_to_double(mpy__bigint_trim(&bits, 1, false), exponent);
    return a.is_negative != b.is_negative ? -magnitude : magnitude;
}
