/* The functions of the module math that take and give ints. */
#include "object/number/number.h"
#include "stdlib/math/parts.h"

#include <math.h>

static mpy__obj expect_natural(mpy_vm *vm, mpy__obj value, const char *message)
{
    mpy__obj integer = mpy__expect_index(vm, value);
    if (MPY__INT_VALUE(integer).is_negative)
        mpy__raise(vm, &mpy__type_ValueError, "%s", message);
    return integer;
}

/* top * (top - 1) * ... with `count` factors, at least 1, taken in halves to keep them balanced. */
static mpy__obj falling_product(mpy_vm *vm, mpy__obj top, int64_t count)
{
    if (count == 1)
        return top;
    if (count <= 62 && mpy__is_small(top) && count * (63 - __builtin_clzll(top)) <= 62) {
        int64_t product = 1; /* The factors have too few bits between them to overflow. */
        for (int64_t i = 0; i < count; i++)
            product *= mpy__small_value(top) - i;
        return mpy__small(product);
    }
    mpy__charge(vm, 1);
    mpy__obj middle = mpy__int_binary(vm, MPY__OP_SUBTRACT, top, mpy__small(count / 2));
    mpy__obj upper = falling_product(vm, top, count / 2);
    mpy__obj lower = falling_product(vm, middle, count - count / 2);
    return mpy__int_binary(vm, MPY__OP_MULTIPLY, upper, lower);
}

/* n! / (n - k)! */
static mpy__obj arrangements(mpy_vm *vm, mpy__obj n, mpy__obj k)
{
    if (mpy__int_order(vm, k, n) > 0)
        return MPY__SMALL(0);
    if (!mpy__is_small(k))
        mpy__raise_range_error(vm);
    /* The result has more bits than factors: refuse now what could never be held. */
    int64_t count = mpy__small_value(k);
    if ((uint64_t)count / 8 > vm->heap.limit || count / MPY__LIMB_BITS > MPY__BIGINT_MAX_LIMBS)
        mpy__raise_memory_error(vm);
    return count == 0 ? MPY__SMALL(1) : falling_product(vm, n, count);
}

mpy__obj mpy__math_factorial(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj n = expect_natural(vm, argv[0], "factorial() not defined for negative values");
    return arrangements(vm, n, n);
}

mpy__obj mpy__math_perm(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj n = expect_natural(vm, argv[0], "n must be a non-negative integer");
    return arrangements(vm, n,
                        argc == 1 || argv[1] == MPY__NONE
                            ? n
                            : expect_natural(vm, argv[1], "k must be a non-negative integer"));
}

mpy__obj mpy__math_comb(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj n = expect_natural(vm, argv[0], "n must be a non-negative integer");
    mpy__obj k = expect_natural(vm, argv[1], "k must be a non-negative integer");
    if (mpy__int_order(vm, k, n) > 0)
        return MPY__SMALL(0);
    mpy__obj others = mpy__int_binary(vm, MPY__OP_SUBTRACT, n, k);
    if (mpy__int_order(vm, others, k) < 0)
        k = others;
    return mpy__int_binary(vm, MPY__OP_FLOOR_DIVIDE, arrangements(vm, n, k),
                           arrangements(vm, k, k));
}

/* Stein's algorithm. */
static uint64_t word_gcd(uint64_t a, uint64_t b)
{
    if (a == 0 || b == 0)
        return a | b;
    int shared_twos = __builtin_ctzll(a | b);
    a >>= __builtin_ctzll(a);
    while (b != 0) {
        b >>= __builtin_ctzll(b);
        uint64_t lesser = MPY__MIN(a, b);
        b = MPY__MAX(a, b) - lesser;
        a = lesser;
    }
    return a << shared_twos;
}

static mpy__obj gcd(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    mpy__bigint a = mpy__bigint_abs(MPY__INT_VALUE(left));
    mpy__bigint b = mpy__bigint_abs(MPY__INT_VALUE(right));
    if (a.size <= 1 && b.size <= 1)
        return mpy__int_from_unsigned(vm,
                                      word_gcd(mpy__bigint_low_bits(a), mpy__bigint_low_bits(b)));
    return mpy__int_adopt(vm, mpy__bigint_gcd(MPY__INT_CONTEXT(vm), a, b));
}

mpy__obj mpy__math_gcd(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj result = MPY__SMALL(0);
    mpy__charge(vm, argc);
    for (size_t i = 0; i < argc; i++)
        result = gcd(vm, result, mpy__expect_index(vm, argv[i]));
    return result;
}

mpy__obj mpy__math_lcm(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj result = MPY__SMALL(1);
    mpy__charge(vm, argc);
    for (size_t i = 0; i < argc; i++) {
        mpy__obj factor = mpy__expect_index(vm, argv[i]);
        if (factor != MPY__SMALL(0))
            factor = mpy__int_binary(vm, MPY__OP_FLOOR_DIVIDE, factor, gcd(vm, result, factor));
        result = mpy__int_binary(vm, MPY__OP_MULTIPLY, result, factor);
    }
    return mpy__unary(vm, MPY__OP_ABS, result);
}

mpy__obj mpy__math_isqrt(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj integer = expect_natural(vm, argv[0], "isqrt() argument must be nonnegative");
    if (!mpy__is_small(integer))
        return mpy__int_adopt(vm, mpy__bigint_sqrt(MPY__INT_CONTEXT(vm), MPY__INT_VALUE(integer)));
    /* Rounding can only make it 1 too large. */
    int64_t number = mpy__small_value(integer);
    int64_t root = (int64_t)sqrt((double)number);
    return mpy__small(root - (root * root > number));
}
