/* Arithmetic for folding. Large integers are paid for, so a short source cannot cost much. */
#include "compile/constant/arithmetic.h"

#include "platform/math.h"

#include <math.h>

/* A result this small is paid for by the source that asks for it. */
enum { FREE_BITS = 4 * MPY__LIMB_BITS };

/* A VM can do the rest when the code runs, and there it counts the steps. */
enum { MOST_BITS_FOR_A_VM = 1 << 15 };

/* Doubles hold every integer of so many bits. */
enum { EXACT_BITS = 53 };

static bool is_number(const mpy__literal *literal)
{
    return literal->tag == MPY__CONSTANT_INT || literal->tag == MPY__CONSTANT_FLOAT;
}

static bool can_afford(mpy__compiler *compiler, uint64_t bits)
{
    uint64_t most = compiler->request->for_this_vm ? MOST_BITS_FOR_A_VM : MPY__LITERAL_MAX_BITS;
    if (bits <= FREE_BITS)
        return true;
    if (bits > most || bits / MPY__LIMB_BITS > compiler->constant_budget)
        return false;
    compiler->constant_budget -= bits / MPY__LIMB_BITS;
    return true;
}

/* Floats */

/* mpy-cross rounds after every 32 bits. */
static double as_double(const mpy__literal *literal)
{
    if (literal->tag == MPY__CONSTANT_FLOAT)
        return literal->number;
    mpy__bigint integer = literal->integer;
    double value = 0;
    for (size_t i = integer.size; i-- > 0 && isfinite(value);) {
        value = value * 0x1p32 + (double)(integer.limbs[i] >> 32);
        value = value * 0x1p32 + (double)(uint32_t)integer.limbs[i];
    }
    return integer.is_negative ? -value : value;
}

static double float_modulo(double a, double b)
{
    double rest = fmod(a, b);
    if (rest == 0)
        return copysign(0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

static double float_floor_divide(double a, double b)
{
    double rest = fmod(a, b), quotient = (a - rest) / b;
    if (rest != 0 && (rest < 0) != (b < 0))
        quotient -= 1;
    if (quotient == 0)
        return copysign(0, a / b);
    double whole = floor(quotient);
    return quotient - whole > 0.5 ? whole + 1 : whole;
}

static bool has_real_power(double base, double exponent)
{
    if (base == 0 && exponent < 0 && isfinite(exponent))
        return false;
    return !(base < 0 && exponent != floor(exponent) && !isnan(exponent));
}

static bool float_binary(mpy__binary_op op, double a, double b, double *result)
{
    switch (op) {
    case MPY__OP_ADD:
        *result = a + b;
        return true;
    case MPY__OP_SUBTRACT:
        *result = a - b;
        return true;
    case MPY__OP_MULTIPLY:
        *result = a * b;
        return true;
    case MPY__OP_TRUE_DIVIDE:
        *result = a / b;
        return b != 0;
    case MPY__OP_FLOOR_DIVIDE:
        *result = float_floor_divide(a, b);
        return b != 0;
    case MPY__OP_MODULO:
        *result = float_modulo(a, b);
        return b != 0;
    case MPY__OP_POWER:
        *result = mpy__pow(a, b);
        return has_real_power(a, b);
    default:
        return false;
    }
}

static bool is_exact_as_double(const mpy__literal *literal)
{
    return literal->tag == MPY__CONSTANT_FLOAT ||
           mpy__bigint_bit_length(literal->integer) <= EXACT_BITS;
}

static mpy__literal *fold_floats(mpy__compiler *compiler, mpy__binary_op op, const mpy__literal *a,
                                 const mpy__literal *b)
{
    double result;
    if (!float_binary(op, as_double(a), as_double(b), &result))
        return NULL;
    /* The VM rounds large integers correctly, and may raise for a power that overflows. */
    bool is_plain =
        is_exact_as_double(a) && is_exact_as_double(b) && (op != MPY__OP_POWER || isfinite(result));
    return is_plain || !compiler->follows_cpython ? mpy__float_literal(compiler, result) : NULL;
}

/* Integers */

/* A bound on the bits of the operands and the result, or UINT64_MAX if there is no result. */
static uint64_t bits_involved(mpy__binary_op op, mpy__bigint a, mpy__bigint b)
{
    uint64_t a_bits = mpy__bigint_bit_length(a), b_bits = mpy__bigint_bit_length(b);
    uint64_t count = mpy__bigint_low_bits(b);
    bool is_count = !b.is_negative && b_bits < 63;
    switch (op) {
    case MPY__OP_SHIFT_LEFT:
        return is_count ? a_bits + (a_bits ? count : 0) : UINT64_MAX;
    case MPY__OP_SHIFT_RIGHT:
        return is_count ? a_bits : UINT64_MAX;
    case MPY__OP_POWER:
        return a_bits <= 1 ? b_bits : b_bits < 32 ? a_bits * count : UINT64_MAX;
    case MPY__OP_FLOOR_DIVIDE:
    case MPY__OP_MODULO:
        return b_bits == 0 ? UINT64_MAX : a_bits + b_bits;
    case MPY__OP_MATRIX_MULTIPLY:
        return UINT64_MAX;
    default:
        return a_bits + b_bits;
    }
}

/* With a base of -1, 0 or 1, an exponent of any size acts as 0, 1 or 2 does. */
static uint64_t effective_exponent(mpy__bigint base, mpy__bigint exponent)
{
    uint64_t low = mpy__bigint_low_bits(exponent);
    return mpy__bigint_bit_length(base) <= 1 && exponent.size != 0 ? 2 - (low & 1) : low;
}

static mpy__bigint integer_binary(mpy__bigint_context *context, mpy__binary_op op, mpy__bigint a,
                                  mpy__bigint b)
{
    mpy__bigint quotient, remainder;
    switch (op) {
    case MPY__OP_OR:
        return mpy__bigint_or(context, a, b);
    case MPY__OP_XOR:
        return mpy__bigint_xor(context, a, b);
    case MPY__OP_AND:
        return mpy__bigint_and(context, a, b);
    case MPY__OP_SHIFT_LEFT:
        return mpy__bigint_shift_left(context, a, mpy__bigint_low_bits(b));
    case MPY__OP_SHIFT_RIGHT:
        return mpy__bigint_shift_right(context, a, mpy__bigint_low_bits(b));
    case MPY__OP_ADD:
        return mpy__bigint_add(context, a, b);
    case MPY__OP_SUBTRACT:
        return mpy__bigint_subtract(context, a, b);
    case MPY__OP_MULTIPLY:
        return mpy__bigint_multiply(context, a, b);
    case MPY__OP_POWER:
        return mpy__bigint_power(context, a, effective_exponent(a, b));
    default:
        mpy__bigint_divide(context, a, b, &quotient, &remainder);
        return op == MPY__OP_MODULO ? remainder : quotient;
    }
}

mpy__literal *mpy__literal_binary(mpy__compiler *compiler, mpy__binary_op op, const mpy__literal *a,
                                  const mpy__literal *b)
{
    if (!is_number(a) || !is_number(b))
        return NULL;
    if (a->tag == MPY__CONSTANT_FLOAT || b->tag == MPY__CONSTANT_FLOAT ||
        op == MPY__OP_TRUE_DIVIDE || (op == MPY__OP_POWER && b->integer.is_negative))
        return fold_floats(compiler, op, a, b);
    if (!can_afford(compiler, bits_involved(op, a->integer, b->integer)))
        return NULL;
    mpy__scratch_integers integers = mpy__scratch_integers_of(compiler);
    return mpy__integer_literal(compiler,
                                integer_binary(&integers.context, op, a->integer, b->integer));
}

static mpy__literal *negate_integer(mpy__compiler *compiler, mpy__bigint value)
{
    mpy__literal *result = mpy__integer_literal(compiler, mpy__bigint_negate(value));
    /* To mpy-cross 2**62 is a big integer, and stays one when negated. */
    if (mpy__bigint_bit_length(value) > 62)
        result->is_small = false;
    return result;
}

mpy__literal *mpy__literal_unary(mpy__compiler *compiler, mpy__unary_op op, mpy__literal *a)
{
    if (op == MPY__OP_NOT)
        return mpy__literal_new(compiler,
                                mpy__literal_is_true(a) ? MPY__CONSTANT_FALSE : MPY__CONSTANT_TRUE);
    if (!is_number(a))
        return NULL;
    if (op == MPY__OP_POSITIVE)
        return a;
    if (a->tag == MPY__CONSTANT_FLOAT)
        return op == MPY__OP_NEGATIVE ? mpy__float_literal(compiler, -a->number) : NULL;
    if (!can_afford(compiler, mpy__bigint_bit_length(a->integer)))
        return NULL;
    if (op == MPY__OP_NEGATIVE)
        return negate_integer(compiler, a->integer);
    mpy__scratch_integers integers = mpy__scratch_integers_of(compiler);
    return mpy__integer_literal(compiler, mpy__bigint_invert(&integers.context, a->integer));
}
