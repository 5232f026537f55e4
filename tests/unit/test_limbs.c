/*
 * The portable arithmetic on limbs against GMP's, on operands that are full of carries. It is built
 * twice: with the compiler's 128-bit integers, and without them as on a 32-bit host.
 */
#include "ledger.h"

#include "base/mpn_portable.h"

#include <gmp.h>

enum { ROUNDS = 20000, MOST = 12 };

typedef struct operands {
    mp_limb_t a[MOST], b[MOST];
    mp_size_t a_size, b_size; /* `b` is not the longer. */
    mp_limb_t ours[2 * MOST], theirs[2 * MOST];
} operands;

static uint64_t random_bits(void)
{
    static uint64_t state = 1;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

/* Mostly runs of ones and zeros, which is where estimates and carries go wrong. */
static mp_limb_t awkward_limb(void)
{
    uint64_t run = UINT64_MAX >> random_bits() % 64;
    const uint64_t choices[] = {
        0, UINT64_MAX, run, ~run, run + 1, random_bits(), random_bits() & run
    };
    return choices[random_bits() % MPY__COUNT(choices)];
}

static void fill(mp_limb_t *limbs, mp_size_t size)
{
    for (mp_size_t i = 0; i < size; i++)
        limbs[i] = awkward_limb();
    while (limbs[size - 1] == 0)
        limbs[size - 1] = awkward_limb();
}

static void for_many_operands(void (*check)(operands *o))
{
    for (int round = 0; round < ROUNDS; round++) {
        operands o = { .a_size = 1 + (mp_size_t)(random_bits() % MOST) };
        o.b_size = 1 + (mp_size_t)(random_bits() % (uint64_t)o.a_size);
        fill(o.a, o.a_size);
        fill(o.b, o.b_size);
        check(&o);
    }
}

#define assert_same_limbs(o) assert_memory_equal((o)->ours, (o)->theirs, sizeof(o)->ours)

/* Both fill the same limbs and return the same. */
#define assert_agree(o, name, ...)                                \
    do {                                                          \
        assert_int_equal(mpy__mpn_##name((o)->ours, __VA_ARGS__), \
                         mpn_##name((o)->theirs, __VA_ARGS__));   \
        assert_same_limbs(o);                                     \
    } while (0)

static void check_sums(operands *o)
{
    assert_agree(o, add, o->a, o->a_size, o->b, o->b_size);
    assert_agree(o, add_n, o->a, o->b, o->b_size);
    assert_agree(o, add_1, o->a, o->a_size, o->b[0]);
    assert_agree(o, sub, o->a, o->a_size, o->b, o->b_size);
    assert_agree(o, sub_n, o->a, o->b, o->b_size);
    assert_agree(o, sub_1, o->a, o->a_size, o->b[0]);
    assert_agree(o, neg, o->a, o->b_size);
}

static void check_bits(operands *o)
{
    unsigned bits = 1 + random_bits() % 63;
    assert_agree(o, lshift, o->a, o->a_size, bits);
    assert_agree(o, rshift, o->a, o->a_size, bits);
    assert_int_equal(mpy__mpn_scan1(o->a), mpn_scan1(o->a, 0));
    assert_int_equal(mpy__mpn_zero_p(o->a, o->b_size), mpn_zero_p(o->a, o->b_size));
    int order = mpn_cmp(o->a, o->b, o->b_size);
    assert_int_equal(mpy__mpn_cmp(o->a, o->b, o->b_size), (order > 0) - (order < 0));
}

static void check_products(operands *o)
{
    assert_agree(o, mul_1, o->a, o->a_size, o->b[0]);
    mpy__mpn_mul(o->ours, o->a, o->a_size, o->b, o->b_size);
    mpn_mul(o->theirs, o->a, o->a_size, o->b, o->b_size);
    assert_same_limbs(o);
}

static void check_quotients(operands *o)
{
    mp_limb_t by = o->b[o->b_size - 1];
    assert_int_equal(mpy__mpn_mod_1(o->a, o->a_size, by), mpn_mod_1(o->a, o->a_size, by));
    assert_int_equal(mpy__mpn_divrem_1(o->ours, o->a, o->a_size, by),
                     mpn_divrem_1(o->theirs, 0, o->a, o->a_size, by));
    assert_same_limbs(o);
    mpy__mpn_tdiv_qr(o->ours, o->ours + MOST, o->a, o->a_size, o->b, o->b_size);
    mpn_tdiv_qr(o->theirs, o->theirs + MOST, 0, o->a, o->a_size, o->b, o->b_size);
    assert_same_limbs(o);
}

static void check_root(operands *o, const mp_limb_t *a, mp_size_t size)
{
    while (size > 0 && a[size - 1] == 0)
        size--;
    if (size == 0)
        return;
    mpy__mpn_sqrt(o->ours, a, size);
    mpn_sqrtrem(o->theirs, NULL, a, size);
    assert_same_limbs(o);
}

static void check_roots(operands *o)
{
    mp_limb_t square[2 * MOST];
    check_root(o, o->a, o->a_size);
    mpn_sqr(square, o->a, o->a_size);
    check_root(o, square, 2 * o->a_size);
    mpn_sub_1(square, square, 2 * o->a_size, 1);
    check_root(o, square, 2 * o->a_size);
}

static void check_common_divisors(operands *o)
{
    o->a[0] |= 1; /* GMP wants odd numbers, with the greater first. */
    o->b[0] |= 1;
    if (o->a_size == o->b_size && mpn_cmp(o->a, o->b, o->a_size) < 0)
        return;
    operands copy = *o;
    mp_size_t size = mpn_gcd(o->theirs, copy.a, o->a_size, copy.b, o->b_size);
    assert_int_equal(mpy__mpn_gcd(o->ours, o->a, o->a_size, o->b, o->b_size), size);
    assert_memory_equal(o->ours, o->theirs, (size_t)size * sizeof(mp_limb_t));
}

#define AGREEMENT(subject)                             \
    static void subject##_agree_with_gmp(void **state) \
    {                                                  \
        for_many_operands(check_##subject);            \
    }

AGREEMENT(sums)
AGREEMENT(bits)
AGREEMENT(products)
AGREEMENT(quotients)
AGREEMENT(roots)
AGREEMENT(common_divisors)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_agree_with_gmp),     cmocka_unit_test(bits_agree_with_gmp),
        cmocka_unit_test(products_agree_with_gmp), cmocka_unit_test(quotients_agree_with_gmp),
        cmocka_unit_test(roots_agree_with_gmp),    cmocka_unit_test(common_divisors_agree_with_gmp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
