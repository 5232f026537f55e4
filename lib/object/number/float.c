/* The type float. */
#include "base/float_text.h"
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "object/text/str.h"
#include "platform/math.h"

#include <float.h>
#include <math.h>

static mpy__obj box(mpy_vm *vm, const mpy__type *type, double number)
{
    mpy__boxed_float *boxed = mpy__object_new(vm, type, sizeof *boxed);
    boxed->value = number;
    return MPY__OBJ(boxed);
}

mpy__obj mpy__float_box(mpy_vm *vm, double number)
{
    return box(vm, &mpy__type_float, number);
}

/* The other operand of an operator: a float or an int, with no special method asked. */
MPY__INLINE bool try_operand(mpy_vm *vm, mpy__obj value, double *number)
{
    if (mpy__is_float(value))
        *number = mpy__float_value(value);
    else if (mpy__is_int(value))
        *number = mpy__int_to_double(vm, value);
    else
        return false;
    return true;
}

static bool try_special_methods(mpy_vm *vm, mpy__obj value, double *number)
{
    mpy__obj result = mpy__call_special(vm, value, MPY_QSTR___float__, 0, NULL);
    if (result == MPY__NULL)
        result = mpy__try_index(vm, value);
    else if (!mpy__is_float(result))
        mpy__raise(vm, &mpy__type_TypeError, "%s.__float__ returned non-float (type %s)",
                   mpy__type_name_of(vm, value), mpy__type_name_of(vm, result));
    return result != MPY__NULL && try_operand(vm, result, number);
}

bool mpy__try_float(mpy_vm *vm, mpy__obj value, double *number)
{
    bool is_int_subclass =
        mpy__has_layout(value, MPY__LAYOUT_INT) && !mpy__is_exactly(value, &mpy__type_int);
    return (!is_int_subclass && try_operand(vm, value, number)) ||
           try_special_methods(vm, value, number);
}

bool mpy__try_foreign_operand(mpy_vm *vm, mpy__obj value, mpy__obj own_method, double *number)
{
    const mpy__type *type = mpy__type_of(value);
    return type->flags & MPY__TYPE_CLASS && mpy__dialect_operators_convert_by_float(vm->dialect) &&
           !mpy__type_find_place(vm, type, own_method) &&
           mpy__type_find_place(vm, type, MPY_QSTR___float__) &&
           try_special_methods(vm, value, number);
}

double mpy__expect_float_slowly(mpy_vm *vm, mpy__obj value)
{
    double number;
    if (!mpy__try_float(vm, value, &number))
        mpy__raise(vm, &mpy__type_TypeError, "must be real number, not %s",
                   mpy__type_name_of(vm, value));
    return number;
}

/* float(value). A subclass of float or int may have a __float__ of its own. */
static mpy__obj convert(mpy_vm *vm, mpy__obj value)
{
    double number;
    bool is_plain = !mpy__is_pointer(value) && try_operand(vm, value, &number);
    if (is_plain || (!mpy__is_exact_str(value) && try_special_methods(vm, value, &number)))
        return mpy__float_new(vm, number);
    mpy__obj result = mpy__float_from_text(vm, value);
    if (result == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError,
                   "float() argument must be a string or a real number, not '%s'",
                   mpy__type_name_of(vm, value));
    return result;
}

static mpy__obj float_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    /* Keywords are for the __init__ of a subclass. */
    bool has_init = type != &mpy__type_float && mpy__type_find_place(vm, type, MPY_QSTR___init__);
    mpy__check_args(vm, has_init ? &(mpy__args){ .count = args->count } : args, 0, 1);
    mpy__obj result = convert(vm, args->count == 1 ? args->values[0] : MPY__SMALL(0));
    return type == &mpy__type_float ? result : box(vm, type, mpy__float_value(result));
}

static void float_print(MPY__UNUSED mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    char text[MPY__FLOAT_REPR_SIZE];
    mpy__write(out, (mpy__text){ text, mpy__float_repr(mpy__float_value(self), text) });
}

static int64_t float_hash(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    return mpy__double_hash(mpy__float_value(self));
}

static bool float_is_true(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    return mpy__float_value(self) != 0;
}

static mpy__obj float_unary(mpy_vm *vm, mpy__unary_op op, mpy__obj self)
{
    double number = mpy__float_value(self);
    switch (op) {
    case MPY__OP_POSITIVE:
        return mpy__float_new(vm, number);
    case MPY__OP_NEGATIVE:
        return mpy__float_new(vm, -number);
    case MPY__OP_ABS:
        return mpy__float_new(vm, fabs(number));
    default:
        return MPY__NOT_IMPLEMENTED;
    }
}

/* Compares a number that is not NaN with an int, without rounding either. */
static int order_with_int(double left, mpy__bigint right)
{
    if (isinf(left) || mpy__bigint_bit_length(right) > DBL_MAX_EXP)
        return (isinf(left) ? left > 0 : right.is_negative) ? 1 : -1;
    double rounded = mpy__bigint_to_double(right, 0);
    if (left != rounded || fabs(left) < 0x1p53)
        return (left > rounded) - (left < rounded);

    /* It is an integer, and may be what `right` was rounded to. */
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(fabs(left), &exponent) * 0x1p53);
    unsigned shift = (unsigned)(exponent - DBL_MANT_DIG);
    mpy__limb limbs[DBL_MAX_EXP / MPY__LIMB_BITS + 1] = { 0 };
    mpy__wide pair = mpy__wide_shift_left(mpy__wide_of_unsigned(mantissa), shift % MPY__LIMB_BITS);
    limbs[shift / MPY__LIMB_BITS] = pair.low;
    limbs[shift / MPY__LIMB_BITS + 1] = pair.high;
    return mpy__bigint_compare(mpy__bigint_trim(limbs, MPY__COUNT(limbs), left < 0), right);
}

mpy__obj mpy__double_compare(mpy__binary_op op, double left, mpy__obj right)
{
    double other = 0;
    int order;
    if (mpy__is_float(right) || (mpy__is_small(right) && fabs(left) < 0x1p53)) {
        other = mpy__is_small(right) ? (double)mpy__small_value(right) : mpy__float_value(right);
        order = (left > other) - (left < other);
    } else if (mpy__is_int(right)) {
        order = isnan(left) ? 0 : order_with_int(left, MPY__INT_VALUE(right));
    } else {
        return MPY__NOT_IMPLEMENTED;
    }
    return mpy__bool(isunordered(left, other) ? op == MPY__OP_NOT_EQUAL
                                              : mpy__order_satisfies(op, order));
}

static mpy__obj float_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    mpy__obj result = mpy__double_compare(op, mpy__float_value(self), other);
    if (MPY__LIKELY(result != MPY__NOT_IMPLEMENTED) || op == MPY__OP_EQUAL ||
        op == MPY__OP_NOT_EQUAL)
        return result;
    static const uint32_t mirrors[] = {
        [MPY__OP_LESS] = MPY_QSTR___gt__,
        [MPY__OP_GREATER] = MPY_QSTR___lt__,
        [MPY__OP_LESS_EQUAL] = MPY_QSTR___ge__,
        [MPY__OP_GREATER_EQUAL] = MPY_QSTR___le__,
    };
    double right;
    return mpy__try_foreign_operand(vm, other, mirrors[op], &right)
               ? mpy__double_compare(op, mpy__float_value(self), mpy__float_new(vm, right))
               : result;
}

void mpy__charge_for_remainder(mpy_vm *vm, double left, double right)
{
    enum { QUOTIENT_BITS_PER_STEP = 32 };
    if (isfinite(left) && right != 0 && fabs(left) > fabs(right))
        mpy__charge(vm, (size_t)(ilogb(left) - ilogb(right)) / QUOTIENT_BITS_PER_STEP);
}

/* fmod() in all but the sign of a zero, and faster where the quotient is small. */
static double truncated_remainder(mpy_vm *vm, double left, double right)
{
    double ratio = left / right;
    if (fabs(ratio) < 0x1p53) {
        /* It is exact, unless the ratio was rounded up to a whole number: then its sign is wrong.
         */
        double remainder = fma(-(double)(int64_t)ratio, right, left);
        if (left < 0 ? remainder <= 0 : remainder >= 0)
            return remainder;
    }
    mpy__charge_for_remainder(vm, left, right);
    return fmod(left, right);
}

/* The operators that divide. The remainder takes the sign of the divisor. */
static mpy__obj divide(mpy_vm *vm, mpy__binary_op op, double left, double right)
{
    if (right == 0)
        mpy__raise_zero_division(vm);
    if (op == MPY__OP_TRUE_DIVIDE)
        return mpy__float_new(vm, left / right);
    double truncated = truncated_remainder(vm, left, right);
    bool overshot = truncated != 0 && (truncated < 0) != (right < 0);
    mpy__obj remainder =
        mpy__float_new(vm, copysign(overshot ? truncated + right : truncated, right));
    if (op == MPY__OP_MODULO)
        return remainder;

    /* Only rounding keeps this from being an integer. */
    double near = (left - truncated) / right - overshot;
    double whole = floor(near);
    whole += near - whole > 0.5;
    mpy__obj quotient = mpy__float_new(vm, near != 0 ? whole : copysign(0, left / right));
    return op == MPY__OP_DIVMOD ? mpy__tuple2(vm, quotient, remainder) : quotient;
}

/* CPython passes on the C library's ERANGE, with its number on Linux. */
static MPY__RAISES void raise_out_of_range(mpy_vm *vm)
{
    mpy__obj args[] = { MPY__SMALL(34),
                        mpy__str_new(vm, MPY__TEXT("Numerical result out of range")) };
    mpy__throw(vm, mpy__exception_new(vm, &mpy__type_OverflowError, MPY__COUNT(args), args));
}

static mpy__obj power(mpy_vm *vm, double base, double exponent)
{
    double result = exponent == 2 ? base * base : mpy__pow(base, exponent);
    if (MPY__LIKELY(isfinite(result)) || !isfinite(base) || !isfinite(exponent))
        return mpy__float_new(vm, result);
    if (base == 0)
        mpy__raise(vm, &mpy__type_ZeroDivisionError, "zero to a negative power");
    if (isinf(result)) {
        if (!mpy__dialect_overflows_to_infinity(vm->dialect))
            raise_out_of_range(vm);
        return mpy__float_new(vm, result);
    }
    return mpy__complex_binary(vm, MPY__OP_POWER, (mpy__complex){ base, 0 },
                               (mpy__complex){ exponent, 0 });
}

mpy__obj mpy__double_binary(mpy_vm *vm, mpy__binary_op op, double left, double right)
{
    switch (op) {
    case MPY__OP_ADD:
        return mpy__float_new(vm, left + right);
    case MPY__OP_SUBTRACT:
        return mpy__float_new(vm, left - right);
    case MPY__OP_MULTIPLY:
        return mpy__float_new(vm, left * right);
    case MPY__OP_FLOOR_DIVIDE:
    case MPY__OP_TRUE_DIVIDE:
    case MPY__OP_MODULO:
    case MPY__OP_DIVMOD:
        return divide(vm, op, left, right);
    case MPY__OP_POWER:
        return power(vm, left, right);
    default:
        return MPY__NOT_IMPLEMENTED;
    }
}

static mpy__obj float_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    double right;
    return try_operand(vm, other, &right) ||
                   mpy__try_foreign_operand(vm, other, mpy__reflected_names[op], &right)
               ? mpy__double_binary(vm, op, mpy__float_value(self), right)
               : MPY__NOT_IMPLEMENTED;
}

static mpy__obj float_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    double left;
    return try_operand(vm, other, &left) ? mpy__double_binary(vm, op, left, mpy__float_value(self))
                                         : MPY__NOT_IMPLEMENTED;
}

static mpy__obj float_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    if (name == MPY_QSTR_real)
        return mpy__float_new(vm, mpy__float_value(self));
    return name == MPY_QSTR_imag ? mpy__float_new(vm, 0) : MPY__NULL;
}

mpy__obj mpy__double_round(mpy_vm *vm, double number, mpy__obj places)
{
    if (places == MPY__NONE)
        return mpy__int_from_double(vm, rint(number));
    int64_t count = mpy__expect_clamped_int(vm, places);
    if (!isfinite(number))
        return mpy__float_new(vm, number);
    mpy__decimal decimal;
    mpy__decimal_fixed(number, count, &decimal);
    double rounded = mpy__decimal_value(&decimal);
    if (isinf(rounded))
        mpy__raise(vm, &mpy__type_OverflowError, "rounded value too large to represent");
    return mpy__float_new(vm, copysign(rounded, number));
}

static double expect_self(mpy_vm *vm, mpy__obj self)
{
    if (!mpy__is_float(self))
        mpy__raise_wrong_type(vm, &mpy__type_float, self);
    return mpy__float_value(self);
}

static mpy__obj float_itself(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__float_new(vm, expect_self(vm, argv[0]));
}

static mpy__obj float_ceil(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__int_from_double(vm, ceil(expect_self(vm, argv[0])));
}

static mpy__obj float_floor(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__int_from_double(vm, floor(expect_self(vm, argv[0])));
}

static mpy__obj float_trunc(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__int_from_double(vm, expect_self(vm, argv[0]));
}

static mpy__obj float_round(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return mpy__double_round(vm, expect_self(vm, argv[0]), argc > 1 ? argv[1] : MPY__NONE);
}

static mpy__obj float_as_integer_ratio(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double number = expect_self(vm, argv[0]);
    if (!isfinite(number))
        mpy__raise(vm, isnan(number) ? &mpy__type_ValueError : &mpy__type_OverflowError,
                   "cannot convert %s to integer ratio", isnan(number) ? "NaN" : "Infinity");
    int64_t twos = 0;
    for (; number != floor(number); twos++)
        number *= 2;
    return mpy__tuple2(vm, mpy__int_from_double(vm, number),
                       mpy__int_binary(vm, MPY__OP_SHIFT_LEFT, MPY__SMALL(1), mpy__small(twos)));
}

static mpy__obj float_fromhex(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj result = mpy__float_new(vm, mpy__hex_float_parse(vm, mpy__expect_str(vm, argv[1])));
    return mpy__call(vm, argv[0], 1, &result);
}

static mpy__obj float_from_number(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj result = mpy__float_new(vm, mpy__expect_float(vm, argv[1]));
    return mpy__call(vm, argv[0], 1, &result);
}

static mpy__obj float_getnewargs(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return mpy__tuple_new(vm, 1, &(mpy__obj){ float_itself(vm, argc, argv) });
}

static mpy__obj float_hex(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_hex_float(&out, expect_self(vm, argv[0]));
    return mpy__writer_str(&out);
}

static mpy__obj float_is_integer(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double number = expect_self(vm, argv[0]);
    return mpy__bool(isfinite(number) && number == floor(number));
}

static const mpy__builtin float_methods[] = {
    MPY__METHOD(MPY_QSTR___ceil__, float_ceil, 1, 1),
    MPY__METHOD(MPY_QSTR___float__, float_itself, 1, 1),
    MPY__METHOD(MPY_QSTR___floor__, float_floor, 1, 1),
    MPY__METHOD(MPY_QSTR___getnewargs__, float_getnewargs, 1, 1),
    MPY__METHOD(MPY_QSTR___int__, float_trunc, 1, 1),
    MPY__METHOD(MPY_QSTR___round__, float_round, 1, 2),
    MPY__METHOD(MPY_QSTR___trunc__, float_trunc, 1, 1),
    MPY__METHOD(MPY_QSTR_as_integer_ratio, float_as_integer_ratio, 1, 1),
    MPY__METHOD(MPY_QSTR_conjugate, float_itself, 1, 1),
    MPY__CLASS_METHOD(MPY_QSTR_from_number, float_from_number, 2, 2),
    MPY__CLASS_METHOD(MPY_QSTR_fromhex, float_fromhex, 2, 2),
    MPY__METHOD(MPY_QSTR_hex, float_hex, 1, 1),
    MPY__METHOD(MPY_QSTR_is_integer, float_is_integer, 1, 1),
    { 0 },
};

const mpy__type mpy__type_float = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_float,
    .layout = MPY__LAYOUT_FLOAT,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_NO_POINTERS,
    .operators = MPY__REAL_OPERATORS,
    .methods = float_methods,
    .make = float_make,
    .print = float_print,
    .hash = float_hash,
    .is_true = float_is_true,
    .unary = float_unary,
    .compare = float_compare,
    .binary = float_binary,
    .reflected = float_reflected,
    .get_attr = float_get_attr,
};
