/*
 * The operators on two ints. Most that leave the range of small ints stay near it, as in hashes and
 * random number generators, so the host's widest integers come first and limbs only after them.
 */
#include "object/container/sequence.h"
#include "object/number/number.h"

#include <math.h>

typedef mpy__widest wide;

/* Two numbers of this many bits can be added without overflow. */
enum { WIDE_BITS = MPY__WIDEST_BITS - 2 };

MPY__INLINE bool try_wide(mpy__obj integer, wide *number)
{
    if (mpy__is_small(integer)) {
        *number = mpy__small_value(integer);
        return true;
    }
    mpy__bigint value = MPY__INT_VALUE(integer);
    if (value.size > 2)
        return false;
    mpy__wide limbs = { value.size > 0 ? value.limbs[0] : 0, value.size > 1 ? value.limbs[1] : 0 };
    if (!mpy__wide_is_less(limbs, mpy__wide_of((wide)1 << WIDE_BITS)))
        return false;
    wide magnitude = (wide)mpy__widest_of(limbs);
    *number = value.is_negative ? -magnitude : magnitude;
    return true;
}

static bool fits_int64(wide number)
{
    return number == (int64_t)number;
}

MPY__INLINE mpy__obj int_of(mpy_vm *vm, wide number)
{
    return fits_int64(number) && mpy__fits_small((int64_t)number)
               ? mpy__small((int64_t)number)
               : mpy__int_from_wide(vm, mpy__wide_of(number));
}

MPY__INLINE unsigned wide_bit_length(wide number)
{
    return 128 - mpy__wide_leading_zeros(mpy__wide_of((number < 0 ? -number : number) | 1));
}

MPY__INLINE mpy__obj wide_divide(mpy_vm *vm, mpy__binary_op op, wide a, wide b)
{
    if (b == 0)
        mpy__raise_zero_division(vm);
    bool is_narrow = fits_int64(a) && fits_int64(b) && b != -1;
    wide quotient = is_narrow ? (int64_t)a / (int64_t)b : a / b;
    wide remainder = a - quotient * b;
    if (remainder != 0 && (remainder < 0) != (b < 0)) {
        quotient--;
        remainder += b;
    }
    if (op == MPY__OP_DIVMOD)
        return mpy__tuple2(vm, int_of(vm, quotient), int_of(vm, remainder));
    return int_of(vm, op == MPY__OP_MODULO ? remainder : quotient);
}

static mpy__obj wide_power(mpy_vm *vm, wide base, wide exponent)
{
    if (exponent < 0 || exponent > WIDE_BITS || exponent * wide_bit_length(base) > WIDE_BITS)
        return MPY__NULL;
    mpy__unsigned_widest power = 1;
    mpy__unsigned_widest square = (mpy__unsigned_widest)base;
    for (unsigned bits = (unsigned)exponent; bits != 0; bits >>= 1, square *= square)
        power *= bits & 1 ? square : 1;
    return int_of(vm, (wide)power);
}

/* MPY__NULL if it takes limbs. */
MPY__INLINE mpy__obj wide_binary(mpy_vm *vm, mpy__binary_op op, wide a, wide b)
{
    switch (op) {
    case MPY__OP_OR:
        return int_of(vm, a | b);
    case MPY__OP_XOR:
        return int_of(vm, a ^ b);
    case MPY__OP_AND:
        return int_of(vm, a & b);
    case MPY__OP_SHIFT_LEFT:
        if (b < 0 || wide_bit_length(a) + b > WIDE_BITS)
            return MPY__NULL;
        return int_of(vm, (wide)((mpy__unsigned_widest)a << b));
    case MPY__OP_SHIFT_RIGHT:
        return b < 0 ? MPY__NULL : int_of(vm, a >> MPY__MIN(b, WIDE_BITS));
    case MPY__OP_ADD:
        return int_of(vm, a + b);
    case MPY__OP_SUBTRACT:
        return int_of(vm, a - b);
    case MPY__OP_MULTIPLY:
        if (!(WIDE_BITS > 64 && fits_int64(a) && fits_int64(b)) &&
            wide_bit_length(a) + wide_bit_length(b) > WIDE_BITS + 1)
            return MPY__NULL;
        return int_of(vm, a * b);
    case MPY__OP_FLOOR_DIVIDE:
    case MPY__OP_MODULO:
    case MPY__OP_DIVMOD:
        return wide_divide(vm, op, a, b);
    case MPY__OP_TRUE_DIVIDE:
        if (b == 0 || MPY__MAX(wide_bit_length(a), wide_bit_length(b)) > 53)
            return MPY__NULL;
        return mpy__float_new(vm, (double)(int64_t)a / (double)(int64_t)b);
    case MPY__OP_POWER:
        return wide_power(vm, a, b);
    default:
        return MPY__NULL;
    }
}

/* A count that is not negative. One too large for any result to fit in memory keeps its parity. */
static uint64_t clamp_count(mpy__bigint count)
{
    uint64_t low = mpy__bigint_low_bits(count);
    return count.size > 1 ? UINT64_MAX - 1 + (low & 1) : low;
}

static uint64_t shift_count(mpy_vm *vm, mpy__bigint count)
{
    if (count.is_negative)
        mpy__raise(vm, &mpy__type_ValueError, "negative shift count");
    return clamp_count(count);
}

static mpy__obj big_divide(mpy_vm *vm, mpy__binary_op op, mpy__bigint a, mpy__bigint b)
{
    if (b.size == 0)
        mpy__raise_zero_division(vm);
    if (op == MPY__OP_TRUE_DIVIDE) {
        double ratio = mpy__bigint_ratio(MPY__INT_CONTEXT(vm), a, b);
        if (isinf(ratio))
            mpy__report_overflow(vm, "integer division result too large for a float");
        return mpy__float_new(vm, ratio);
    }
    mpy__bigint quotient;
    mpy__bigint remainder;
    mpy__bigint_divide(MPY__INT_CONTEXT(vm), a, b, op == MPY__OP_MODULO ? NULL : &quotient,
                       op == MPY__OP_FLOOR_DIVIDE ? NULL : &remainder);
    if (op == MPY__OP_DIVMOD)
        return mpy__tuple2(vm, mpy__int_adopt(vm, quotient), mpy__int_adopt(vm, remainder));
    return mpy__int_adopt(vm, op == MPY__OP_MODULO ? remainder : quotient);
}

static MPY__NOINLINE mpy__obj big_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj left,
                                         mpy__obj right)
{
    mpy__bigint_context *context = MPY__INT_CONTEXT(vm);
    mpy__bigint a = MPY__INT_VALUE(left);
    mpy__bigint b = MPY__INT_VALUE(right);
    switch (op) {
    case MPY__OP_OR:
        return mpy__int_adopt(vm, mpy__bigint_or(context, a, b));
    case MPY__OP_XOR:
        return mpy__int_adopt(vm, mpy__bigint_xor(context, a, b));
    case MPY__OP_AND:
        return mpy__int_adopt(vm, mpy__bigint_and(context, a, b));
    case MPY__OP_SHIFT_LEFT:
        if (a.size != 0 && b.size > 1 && !b.is_negative &&
            !mpy__dialect_overflows_to_infinity(vm->dialect))
            mpy__raise(vm, &mpy__type_OverflowError, "too many digits in integer");
        return mpy__int_adopt(vm, mpy__bigint_shift_left(context, a, shift_count(vm, b)));
    case MPY__OP_SHIFT_RIGHT:
        return mpy__int_adopt(vm, mpy__bigint_shift_right(context, a, shift_count(vm, b)));
    case MPY__OP_ADD:
        return mpy__int_adopt(vm, mpy__bigint_add(context, a, b));
    case MPY__OP_SUBTRACT:
        return mpy__int_adopt(vm, mpy__bigint_subtract(context, a, b));
    case MPY__OP_MULTIPLY:
        return mpy__int_adopt(vm, mpy__bigint_multiply(context, a, b));
    case MPY__OP_FLOOR_DIVIDE:
    case MPY__OP_TRUE_DIVIDE:
    case MPY__OP_MODULO:
    case MPY__OP_DIVMOD:
        return big_divide(vm, op, a, b);
    case MPY__OP_POWER:
        if (b.is_negative)
            return mpy__double_binary(vm, op, mpy__int_to_double(vm, left),
                                      mpy__int_to_double(vm, right));
        return mpy__int_adopt(vm, mpy__bigint_power(context, a, clamp_count(b)));
    default:
        return MPY__NOT_IMPLEMENTED;
    }
}

MPY__INLINE mpy__obj masked(mpy_vm *vm, mpy__obj integer, uint64_t mask)
{
    uint64_t bits = mpy__bigint_low_bits(MPY__INT_VALUE(integer)) & mask;
    return bits <= MPY__SMALL_MAX ? mpy__small((int64_t)bits) : mpy__int_from_unsigned(vm, bits);
}

/* `left & right` or `left % right` that keeps at most the lowest limb. Otherwise MPY__NULL. */
MPY__INLINE mpy__obj keep_low_bits(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    mpy__bigint b = MPY__INT_VALUE(right);
    uint64_t low = mpy__bigint_low_bits(b);
    if (b.is_negative)
        return MPY__NULL;
    if (op == MPY__OP_AND && b.size == 1)
        return masked(vm, left, low);
    bool is_power_of_two =
        b.size == 1 ? (low & (low - 1)) == 0 : b.size == 2 && low == 0 && b.limbs[1] == 1;
    if (op == MPY__OP_MODULO && is_power_of_two)
        return masked(vm, left, low - 1);
    return MPY__NULL;
}

static MPY__NOINLINE mpy__obj any_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj left,
                                         mpy__obj right)
{
    wide a;
    wide b;
    mpy__obj result = MPY__NULL;
    if (op == MPY__OP_AND || op == MPY__OP_MODULO)
        result = keep_low_bits(vm, op, left, right);
    if (result == MPY__NULL && try_wide(left, &a) && try_wide(right, &b))
        result = wide_binary(vm, op, a, b);
    return result != MPY__NULL ? result : big_binary(vm, op, left, right);
}

/* Is it from 0 to 2**128 - 1? A bool, or a subclass's 0, is left to the general path. */
MPY__INLINE bool try_natural(mpy__obj integer, mpy__wide *number)
{
    if (mpy__is_small(integer)) {
        *number = mpy__wide_of_unsigned(integer >> 1);
        return (int64_t)integer >= 0;
    }
    const mpy__int_object *object = mpy__pointer(integer);
    if (!mpy__is_pointer(integer) || object->is_negative || object->size - 1 > 1)
        return false;
    *number = (mpy__wide){ object->limbs[0], object->size > 1 ? object->limbs[1] : 0 };
    return true;
}

MPY__INLINE mpy__obj int_of_natural(mpy_vm *vm, mpy__wide number)
{
    if ((number.high | number.low >> 62) == 0)
        return mpy__small((int64_t)number.low);
    mpy__int_object *object = mpy__new_bytes(vm, sizeof *object + sizeof number);
    object->type = &mpy__type_int;
    object->size = 1 + (number.high != 0);
    object->limbs[0] = number.low;
    object->limbs[1] = number.high;
    return MPY__OBJ(object);
}

/* What hashes and bitboards do with unsigned words, which needs no signs. False for the rest. */
MPY__INLINE bool try_word_binary(mpy__binary_op op, mpy__wide a, mpy__wide b, mpy__wide *result)
{
    bool are_words = (a.high | b.high) == 0;
    bool is_short_shift = are_words && b.low - 1 < 63;
    unsigned shift = is_short_shift ? (unsigned)b.low : 1;
    switch (op) {
    case MPY__OP_AND:
        *result = (mpy__wide){ a.low & b.low, a.high & b.high };
        return true;
    case MPY__OP_OR:
        *result = (mpy__wide){ a.low | b.low, a.high | b.high };
        return true;
    case MPY__OP_XOR:
        *result = (mpy__wide){ a.low ^ b.low, a.high ^ b.high };
        return true;
    case MPY__OP_SHIFT_LEFT:
        *result = (mpy__wide){ a.low << shift, a.low >> (64 - shift) };
        return is_short_shift;
    case MPY__OP_SHIFT_RIGHT:
        *result = mpy__wide_of_unsigned(a.low >> shift);
        return is_short_shift;
    case MPY__OP_ADD:
        *result = (mpy__wide){ a.low + b.low, a.low + b.low < a.low };
        return are_words;
    case MPY__OP_SUBTRACT:
        *result = mpy__wide_of_unsigned(a.low - b.low);
        return are_words && a.low >= b.low;
    case MPY__OP_MULTIPLY:
        *result = mpy__wide_product(a.low, b.low);
        return are_words;
    default:
        return false;
    }
}

static MPY__NOINLINE mpy__obj small_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj left,
                                           mpy__obj right)
{
    /* Inlined for 64-bit operands, most of its tests fall away. */
    mpy__obj result = wide_binary(vm, op, mpy__small_value(left), mpy__small_value(right));
    return result != MPY__NULL ? result : big_binary(vm, op, left, right);
}

mpy__obj mpy__int_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    mpy__wide a;
    mpy__wide b;
    mpy__wide result;
    if (try_natural(left, &a) && try_natural(right, &b) && try_word_binary(op, a, b, &result))
        return int_of_natural(vm, result);
    return (mpy__is_small(left & right) ? small_binary : any_binary)(vm, op, left, right);
}

/* Euclid's algorithm, keeping `factor * value` congruent to `rest`. */
static mpy__obj modular_inverse(mpy_vm *vm, mpy__obj value, mpy__obj modulus)
{
    mpy__obj rest = mpy__unary(vm, MPY__OP_ABS, modulus);
    mpy__obj next_rest = mpy__int_binary(vm, MPY__OP_MODULO, value, rest);
    mpy__obj factor = MPY__SMALL(0);
    mpy__obj next_factor = MPY__SMALL(1);
    while (next_rest != MPY__SMALL(0)) {
        mpy__charge(vm, 4);
        const mpy__tuple *parts =
            mpy__pointer(mpy__int_binary(vm, MPY__OP_DIVMOD, rest, next_rest));
        mpy__obj taken = mpy__int_binary(vm, MPY__OP_MULTIPLY, parts->items[0], next_factor);
        mpy__obj new_factor = mpy__int_binary(vm, MPY__OP_SUBTRACT, factor, taken);
        rest = next_rest;
        next_rest = parts->items[1];
        factor = next_factor;
        next_factor = new_factor;
    }
    if (rest != MPY__SMALL(1))
        mpy__raise(vm, &mpy__type_ValueError, "base is not invertible for the given modulus");
    return factor;
}

static uint64_t multiply_modulo(uint64_t a, uint64_t b, uint64_t modulus)
{
    return modulus >> 32 ? mpy__wide_remainder(mpy__wide_product(a, b), modulus) : a * b % modulus;
}

static int64_t small_power_modulo(int64_t base, int64_t exponent, int64_t modulus)
{
    int64_t residue = base % modulus;
    uint64_t square = (uint64_t)(residue < 0 ? residue + modulus : residue);
    uint64_t power = modulus > 1;
    for (; exponent != 0; exponent >>= 1) {
        if (exponent & 1)
            power = multiply_modulo(power, square, (uint64_t)modulus);
        square = multiply_modulo(square, square, (uint64_t)modulus);
    }
    return (int64_t)power;
}

mpy__obj mpy__int_power_modulo(mpy_vm *vm, mpy__obj base, mpy__obj exponent, mpy__obj modulus)
{
    mpy__bigint count = MPY__INT_VALUE(exponent);
    mpy__bigint divisor = MPY__INT_VALUE(modulus);
    if (divisor.size == 0)
        mpy__raise(vm, &mpy__type_ValueError, "pow() 3rd argument cannot be 0");
    if (count.is_negative)
        base = modular_inverse(vm, base, mpy__int_exact(vm, modulus));
    count = mpy__bigint_abs(count);
    if (mpy__is_small(base & exponent & modulus) && !divisor.is_negative)
        return mpy__small(small_power_modulo(mpy__small_value(base),
                                             (int64_t)mpy__bigint_low_bits(count),
                                             mpy__small_value(modulus)));
    return mpy__int_adopt(
        vm, mpy__bigint_power_modulo(MPY__INT_CONTEXT(vm), MPY__INT_VALUE(base), count, divisor));
}

mpy__obj mpy__int_round(mpy_vm *vm, mpy__obj integer, int64_t places)
{
    if (places >= 0)
        return mpy__int_exact(vm, integer);
    if ((uint64_t)-places > mpy__bigint_digit_bound(MPY__INT_VALUE(integer), 10))
        return MPY__SMALL(0);
    mpy__obj unit = mpy__int_binary(vm, MPY__OP_POWER, MPY__SMALL(10), mpy__small(-places));
    const mpy__tuple *parts = mpy__pointer(mpy__int_binary(vm, MPY__OP_DIVMOD, integer, unit));
    mpy__obj units = parts->items[0];
    mpy__obj rest = parts->items[1];
    int order = mpy__int_order(vm, mpy__int_binary(vm, MPY__OP_ADD, rest, rest), unit);
    if (order > 0 || (order == 0 && mpy__int_low_bits(units) & 1))
        units = mpy__int_binary(vm, MPY__OP_ADD, units, MPY__SMALL(1));
    return mpy__int_binary(vm, MPY__OP_MULTIPLY, units, unit);
}
