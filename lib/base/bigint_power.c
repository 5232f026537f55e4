/* Powers, roots and greatest common divisors of big integers. */
#include "base/limbs.h"

#include <math.h>

enum {
    WINDOW_BITS = 4,
    LEADING_BITS = MPY__WIDEST_BITS - 4,
};

static const mpy__limb one_limb = 1;
static const mpy__bigint one = { &one_limb, 1, false };

/* Enough limbs for base**exponent and two to spare, or more than can be allocated. */
static size_t power_size(mpy__bigint base, uint64_t exponent)
{
    int64_t length = (int64_t)mpy__bigint_bit_length(base);
    double bits = (double)length + log2(fabs(mpy__bigint_to_double(base, -length)));
    double size = bits * (double)exponent / MPY__LIMB_BITS + 4;
    return size > MPY__BIGINT_MAX_LIMBS ? (size_t)MPY__BIGINT_MAX_LIMBS + 1 : (size_t)size;
}

/* A product that grows by moving between two buffers. */
typedef struct running_product {
    mpy__limb *limbs;
    size_t size;
    mpy__limb *spare;
    mpy__limb *space;
} running_product;

static void multiply_into(mpy__bigint_context *context, running_product *product,
                          const mpy__limb *factor, size_t size)
{
    mpy__limb *target = product->spare;
    mpy__limbs_multiply(context, target, product->limbs, product->size, factor, size,
                        product->space);
    product->spare = product->limbs;
    product->limbs = target;
    product->size += size - (target[product->size + size - 1] == 0);
}

/* Stores the power of the magnitude, for an exponent that is not 0, and returns its size. */
static size_t raise_into(mpy__bigint_context *context, mpy__limb *target, mpy__bigint base,
                         uint64_t exponent)
{
    size_t room = power_size(base, exponent);
    size_t for_squares = mpy__limbs_multiply_space(room / 2 + 1, room / 2 + 1);
    size_t for_others = mpy__limbs_multiply_space(room, base.size);
    mpy__limb *spare = mpy__limbs_new(context, room + MPY__MAX(for_squares, for_others));
    running_product product = { target, base.size, spare, spare + room };
    mpy__limbs_copy(target, base.limbs, base.size);
    for (int bit = 62 - __builtin_clzll(exponent); bit >= 0; bit--) {
        multiply_into(context, &product, product.limbs, product.size);
        if (exponent >> bit & 1)
            multiply_into(context, &product, base.limbs, base.size);
    }
    mpy__limbs_copy(target, product.limbs, product.size);
    return product.size;
}

mpy__bigint mpy__bigint_power(mpy__bigint_context *context, mpy__bigint base, uint64_t exponent)
{
    if (exponent == 0 || base.size == 0)
        return mpy__bigint_copy(context, exponent == 0 ? one : base);
    mpy__limbs_charge(context, base.size);
    mpy__limb *limbs = mpy__limbs_new(context, power_size(base, exponent) + 2);

    /* Factors of two come back as a shift. */
    size_t twos = mpn_scan1(base.limbs, 0);
    mpy__bigint odd = twos > 0 ? mpy__bigint_shift_right(context, base, twos) : base;
    size_t zeros = twos * exponent / MPY__LIMB_BITS;
    mpy__limb *top = limbs + zeros;
    memset(limbs, 0, zeros * sizeof *limbs);
    size_t size = raise_into(context, top, odd, exponent);
    top[size] = mpy__limbs_shift_left(top, top, size, twos * exponent % MPY__LIMB_BITS);
    return mpy__bigint_trim(limbs, zeros + size + 1, base.is_negative && (exponent & 1));
}

/* Arithmetic on residues, each as long as the modulus. */
typedef struct residue_ring {
    mpy__bigint_context *context;
    mpy__bigint modulus;
    mpy__limb *product;
    mpy__limb *quotient;
    mpy__limb *space;
} residue_ring;

static residue_ring ring_new(mpy__bigint_context *context, mpy__bigint modulus)
{
    size_t size = modulus.size;
    size_t space = mpy__limbs_multiply_space(size, size) + mpy__limbs_divide_space(2 * size, size);
    mpy__limb *limbs = mpy__limbs_new(context, 3 * size + 1 + space);
    return (residue_ring){ context, modulus, limbs, limbs + 2 * size, limbs + 3 * size + 1 };
}

static void ring_multiply(const residue_ring *ring, mpy__limb *target, const mpy__limb *a,
                          const mpy__limb *b)
{
    size_t size = ring->modulus.size;
    mpy__limbs_multiply(ring->context, ring->product, a, size, b, size, ring->space);
    mpy__limbs_divide(ring->context, ring->quotient, target, ring->product, 2 * size,
                      ring->modulus.limbs, size, ring->space);
}

/* Consecutive residues: base**0 up to base**(count - 1). */
static mpy__limb *ring_powers(const residue_ring *ring, mpy__bigint base, size_t count)
{
    size_t size = ring->modulus.size;
    mpy__bigint residue;
    mpy__bigint_divide(ring->context, base, mpy__bigint_abs(ring->modulus), NULL, &residue);
    mpy__limb *powers = mpy__limbs_new(ring->context, count * size);
    memset(powers, 0, 2 * size * sizeof *powers);
    powers[0] = 1;
    mpy__limbs_copy(powers + size, residue.limbs, residue.size);
    for (size_t i = 2; i < count; i++)
        ring_multiply(ring, powers + i * size, powers + (i - 1) * size, powers + size);
    return powers;
}

mpy__bigint mpy__bigint_power_modulo(mpy__bigint_context *context, mpy__bigint base,
                                     mpy__bigint exponent, mpy__bigint modulus)
{
    size_t size = modulus.size;
    size_t width = exponent.size > 1 ? WINDOW_BITS : 1;
    residue_ring ring = ring_new(context, modulus);
    const mpy__limb *powers = ring_powers(&ring, base, (size_t)1 << width);
    mpy__limb *power = mpy__limbs_new(context, size);
    mpy__limbs_copy(power, powers, size);

    for (size_t bit = mpy__round_up(mpy__bigint_bit_length(exponent), width); bit > 0;) {
        context->charge(context, width);
        for (size_t i = 0; i < width; i++, bit--)
            ring_multiply(&ring, power, power, power);
        size_t digit = exponent.limbs[bit / MPY__LIMB_BITS] >> bit % MPY__LIMB_BITS;
        digit &= ((size_t)1 << width) - 1;
        if (digit != 0)
            ring_multiply(&ring, power, power, powers + digit * size);
    }
    mpy__bigint result;
    mpy__bigint_divide(context, mpy__bigint_trim(power, size, false), modulus, NULL, &result);
    return result;
}

/* For positive numbers that GMP can take whole. */
static mpy__bigint gcd_of_pieces(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b)
{
    size_t a_twos = mpn_scan1(a.limbs, 0);
    size_t b_twos = mpn_scan1(b.limbs, 0);
    a = mpy__bigint_shift_right(context, a, a_twos);
    b = mpy__bigint_shift_right(context, b, b_twos);
    bool in_order = mpy__bigint_compare(a, b) >= 0;
    mpy__bigint greater = in_order ? a : b;
    mpy__bigint lesser = in_order ? b : a;

    /* It destroys its operands, which the shifts have copied. */
    mpy__limbs_charge(context, (size_t)8 * a.size * b.size);
    mpy__limbs_check_stack(context, (size_t)a.size + b.size);
    mpy__limb *limbs = mpy__limbs_new(context, lesser.size);
    mp_size_t size = mpn_gcd(limbs, (mpy__limb *)greater.limbs, greater.size,
                             (mpy__limb *)lesser.limbs, lesser.size);
    mpy__bigint odd = { limbs, (uint32_t)size, false };
    return mpy__bigint_shift_left(context, odd, MPY__MIN(a_twos, b_twos));
}

/* The multiples of two numbers that add up to a later remainder of Euclid's algorithm. */
typedef struct cofactors {
    int64_t of_a;
    int64_t of_b;
} cofactors;

static mpy__widest bits_from(mpy__bigint_context *context, mpy__bigint a, size_t first)
{
    mpy__bigint top = mpy__bigint_shift_right(context, a, first);
    mpy__wide bits = { mpy__bigint_low_bits(top), top.size > 1 ? top.limbs[1] : 0 };
    return (mpy__widest)mpy__widest_of(bits);
}

/* Lehmer's method: runs Euclid's algorithm on leading bits for as long as they decide it. */
static void follow_leading_bits(mpy__widest x, mpy__widest y, cofactors *first, cofactors *second)
{
    while (y + second->of_a > 0 && y + second->of_b > 0) {
        mpy__widest quotient = (x + first->of_a) / (y + second->of_a);
        if (quotient > INT64_MAX || quotient != (x + first->of_b) / (y + second->of_b))
            return;
        mpy__widest of_a = first->of_a - quotient * second->of_a;
        mpy__widest of_b = first->of_b - quotient * second->of_b;
        if (of_a != (int64_t)of_a || of_b != (int64_t)of_b)
            return;
        mpy__widest rest = x - quotient * y;
        *first = *second;
        *second = (cofactors){ (int64_t)of_a, (int64_t)of_b };
        x = y;
        y = rest;
    }
}

static mpy__bigint add_multiples(mpy__bigint_context *context, cofactors by, mpy__bigint a,
                                 mpy__bigint b)
{
    mpy__limb storage;
    a = mpy__bigint_multiply(context, a, mpy__bigint_of(by.of_a, &storage));
    b = mpy__bigint_multiply(context, b, mpy__bigint_of(by.of_b, &storage));
    return mpy__bigint_add(context, a, b);
}

/* Replaces two long, positive numbers by smaller ones with the same divisors in common. */
static void reduce_pair(mpy__bigint_context *context, mpy__bigint *a, mpy__bigint *b)
{
    mpy__bigint old_a = *a;
    mpy__bigint old_b = *b;
    size_t low =
        MPY__MAX(mpy__bigint_bit_length(old_a), mpy__bigint_bit_length(old_b)) - LEADING_BITS;
    cofactors first = { 1, 0 };
    cofactors second = { 0, 1 };
    follow_leading_bits(bits_from(context, old_a, low), bits_from(context, old_b, low), &first,
                        &second);
    if (first.of_b == 0) {
        *a = old_b;
        mpy__bigint_divide(context, old_a, old_b, NULL, b);
    } else {
        *a = add_multiples(context, first, old_a, old_b);
        *b = add_multiples(context, second, old_a, old_b);
    }
}

mpy__bigint mpy__bigint_gcd(mpy__bigint_context *context, mpy__bigint a, mpy__bigint b)
{
    a = mpy__bigint_abs(a);
    b = mpy__bigint_abs(b);
    while (a.size > 0 && b.size > 0 && MPY__MAX(a.size, b.size) > MPY__PIECE_LIMBS)
        reduce_pair(context, &a, &b);
    if (a.size == 0 || b.size == 0)
        return mpy__bigint_copy(context, a.size == 0 ? b : a);
    return gcd_of_pieces(context, a, b);
}

static mpy__bigint sqrt_of_piece(mpy__bigint_context *context, mpy__bigint a)
{
    size_t size = ((size_t)a.size + 1) / 2;
    mpy__limb *limbs = mpy__limbs_new(context, size);
    mpy__limbs_charge(context, size * size);
    mpy__limbs_check_stack(context, a.size);
    if (size > 0)
        mpn_sqrtrem(limbs, NULL, a.limbs, a.size);
    return mpy__bigint_trim(limbs, size, false);
}

mpy__bigint mpy__bigint_sqrt(mpy__bigint_context *context, mpy__bigint a)
{
    if (a.size <= MPY__PIECE_LIMBS)
        return sqrt_of_piece(context, a);

    /* From a root with over half of its bits right, one step of Newton's is at most 1 too large. */
    size_t unknown = mpy__bigint_bit_length(a) / 4 - 2;
    mpy__bigint root = mpy__bigint_sqrt(context, mpy__bigint_shift_right(context, a, 2 * unknown));
    mpy__bigint quotient;
    mpy__bigint_divide(context, mpy__bigint_shift_right(context, a, unknown + 1), root, &quotient,
                       NULL);
    root = mpy__bigint_add(context, mpy__bigint_shift_left(context, root, unknown - 1), quotient);
    if (mpy__bigint_compare(mpy__bigint_multiply(context, root, root), a) > 0)
        return mpy__bigint_subtract(context, root, one);
    return root;
}
