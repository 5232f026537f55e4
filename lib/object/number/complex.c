/* The type complex. A real operand takes part as a complex number whose imaginary part is +0. */
#include "object/number/number.h"
#include "object/text/format.h"
#include "object/text/str.h"

#include <math.h>

enum {
    MAX_EXACT_EXPONENT = 100, /* Whole powers up to this are made by multiplying. */
    IMAG_HASH_FACTOR = 1000003,
};

typedef struct complex_object {
    const mpy__type *type;
    mpy__complex value;
} complex_object;

static mpy__obj object_new(mpy_vm *vm, const mpy__type *type, mpy__complex number)
{
    complex_object *object = mpy__object_new(vm, type, sizeof *object);
    object->value = number;
    return MPY__OBJ(object);
}

mpy__obj mpy__complex_new(mpy_vm *vm, mpy__complex number)
{
    return object_new(vm, &mpy__type_complex, number);
}

static bool is_complex(mpy__obj value)
{
    return mpy__is_pointer(value) && mpy__is_instance(value, &mpy__type_complex);
}

static mpy__complex value_of(mpy__obj self)
{
    return ((const complex_object *)mpy__pointer(self))->value;
}

/* Stores the number, and tells whether it came with an imaginary part. */
static bool convert(mpy_vm *vm, mpy__obj value, mpy__complex *number)
{
    mpy__obj result = value;
    if (!mpy__is_exactly(value, &mpy__type_complex))
        result = mpy__is_pointer(value)
                     ? mpy__call_special(vm, value, MPY_QSTR___complex__, 0, NULL)
                     : MPY__NULL;
    if (result == MPY__NULL) {
        number->imag = 0;
        if (!mpy__try_float(vm, value, &number->real))
            mpy__raise_not_convertible(vm, value, "complex");
        return false;
    }
    if (!is_complex(result))
        mpy__raise_not_convertible(vm, result, "complex");
    *number = value_of(result);
    return true;
}

mpy__complex mpy__expect_complex(mpy_vm *vm, mpy__obj value)
{
    mpy__complex number;
    convert(vm, value, &number);
    return number;
}

/* complex(real=0, imag=0), which is real + imag * 1j but keeps the signs of zeros. */
static mpy__obj complex_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 0, 2, { MPY_QSTR_real, MPY_QSTR_imag } };
    mpy__obj values[] = { MPY__SMALL(0), MPY__NULL };
    mpy__bind_args(vm, args, &signature, values);
    if (mpy__is_str(values[0]) && values[1] == MPY__NULL)
        values[0] = mpy__complex_parse(vm, mpy__str_text(vm, values[0]));

    mpy__complex number;
    bool has_imag = convert(vm, values[0], &number);
    if (values[1] != MPY__NULL) {
        mpy__complex second;
        if (convert(vm, values[1], &second))
            number.real -= second.imag;
        number.imag = has_imag ? number.imag + second.real : second.real;
    }
    return object_new(vm, type, number);
}

static void complex_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                          mpy__writer *out)
{
    mpy__format_number(vm, self, &(mpy__format_spec){ .precision = -1 }, out);
}

static int64_t complex_hash(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    mpy__complex number = value_of(self);
    uint64_t sum = (uint64_t)mpy__double_hash(number.real) +
                   IMAG_HASH_FACTOR * (uint64_t)mpy__double_hash(number.imag);
    return mpy__small_value(MPY__SMALL(sum));
}

static bool is_zero(mpy__complex number)
{
    return number.real == 0 && number.imag == 0;
}

static bool complex_is_true(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    return !is_zero(value_of(self));
}

double mpy__complex_abs(mpy_vm *vm, mpy__complex number)
{
    double length = hypot(number.real, number.imag);
    if (isinf(length) && isfinite(number.real) && isfinite(number.imag))
        mpy__raise_range_error(vm);
    return length;
}

static mpy__obj complex_unary(mpy_vm *vm, mpy__unary_op op, mpy__obj self)
{
    mpy__complex number = value_of(self);
    switch (op) {
    case MPY__OP_POSITIVE:
        return mpy__complex_new(vm, number);
    case MPY__OP_NEGATIVE:
        return mpy__complex_new(vm, (mpy__complex){ -number.real, -number.imag });
    case MPY__OP_ABS:
        return mpy__float_new(vm, mpy__complex_abs(vm, number));
    default:
        return MPY__NOT_IMPLEMENTED;
    }
}

static mpy__obj complex_compare(MPY__UNUSED mpy_vm *vm, mpy__binary_op op, mpy__obj self,
                                mpy__obj other)
{
    if (op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL)
        return MPY__NOT_IMPLEMENTED;
    mpy__complex a = value_of(self);
    if (!is_complex(other))
        return mpy__double_compare(op, a.imag == 0 ? a.real : NAN, other);
    mpy__complex b = value_of(other);
    return mpy__bool((a.real == b.real && a.imag == b.imag) == (op == MPY__OP_EQUAL));
}

static mpy__complex multiply(mpy__complex a, mpy__complex b)
{
    return (mpy__complex){ a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real };
}

/* Smith's method: scaling by the larger part of the divisor avoids needless overflow. */
static mpy__complex divide(mpy_vm *vm, mpy__complex a, mpy__complex b)
{
    if (is_zero(b))
        mpy__raise(vm, &mpy__type_ZeroDivisionError, "complex divide by zero");
    if (fabs(b.real) >= fabs(b.imag)) {
        double ratio = b.imag / b.real;
        double scale = b.real + b.imag * ratio;
        return (mpy__complex){ (a.real + a.imag * ratio) / scale,
                               (a.imag - a.real * ratio) / scale };
    }
    double ratio = b.real / b.imag;
    double scale = b.real * ratio + b.imag;
    return (mpy__complex){ (a.real * ratio + a.imag) / scale, (a.imag * ratio - a.real) / scale };
}

static mpy__complex whole_power(mpy_vm *vm, mpy__complex base, int exponent)
{
    const mpy__complex one = { 1, 0 };
    mpy__complex result = one;
    for (int bits = exponent < 0 ? -exponent : exponent; bits != 0; bits >>= 1) {
        if (bits & 1)
            result = multiply(result, base);
        base = multiply(base, base);
    }
    return exponent < 0 ? divide(vm, one, result) : result;
}

static mpy__complex polar_power(mpy__complex base, mpy__complex exponent)
{
    double base_length = hypot(base.real, base.imag);
    double base_angle = atan2(base.imag, base.real);
    double length = pow(base_length, exponent.real);
    double angle = base_angle * exponent.real;
    if (exponent.imag != 0) {
        length *= exp(-base_angle * exponent.imag);
        angle += exponent.imag * log(base_length);
    }
    return (mpy__complex){ length * cos(angle), length * sin(angle) };
}

static mpy__complex power(mpy_vm *vm, mpy__complex base, mpy__complex exponent)
{
    if (is_zero(base) && (exponent.imag != 0 || exponent.real < 0))
        mpy__raise(vm, &mpy__type_ZeroDivisionError, "0.0 to a complex power");
    mpy__complex result = { 0, 0 };
    if (exponent.imag == 0 && fabs(exponent.real) <= MAX_EXACT_EXPONENT &&
        exponent.real == floor(exponent.real))
        result = whole_power(vm, base, (int)exponent.real);
    else if (!is_zero(base))
        result = polar_power(base, exponent);
    if (isinf(result.real) || isinf(result.imag))
        mpy__raise_range_error(vm);
    return result;
}

mpy__obj mpy__complex_binary(mpy_vm *vm, mpy__binary_op op, mpy__complex left, mpy__complex right)
{
    switch (op) {
    case MPY__OP_ADD:
        return mpy__complex_new(vm,
                                (mpy__complex){ left.real + right.real, left.imag + right.imag });
    case MPY__OP_SUBTRACT:
        return mpy__complex_new(vm,
                                (mpy__complex){ left.real - right.real, left.imag - right.imag });
    case MPY__OP_MULTIPLY:
        return mpy__complex_new(vm, multiply(left, right));
    case MPY__OP_TRUE_DIVIDE:
        return mpy__complex_new(vm, divide(vm, left, right));
    case MPY__OP_POWER:
        return mpy__complex_new(vm, power(vm, left, right));
    default:
        return MPY__NOT_IMPLEMENTED;
    }
}

static bool try_operand(mpy_vm *vm, mpy__obj value, mpy__complex *number)
{
    if (is_complex(value))
        *number = value_of(value);
    else if (mpy__is_float(value) || mpy__is_int(value))
        *number = (mpy__complex){ mpy__expect_float(vm, value), 0 };
    else
        return false;
    return true;
}

static mpy__obj complex_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    mpy__complex right;
    return try_operand(vm, other, &right) ? mpy__complex_binary(vm, op, value_of(self), right)
                                          : MPY__NOT_IMPLEMENTED;
}

static mpy__obj complex_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    mpy__complex left;
    return try_operand(vm, other, &left) ? mpy__complex_binary(vm, op, left, value_of(self))
                                         : MPY__NOT_IMPLEMENTED;
}

static mpy__obj complex_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    if (name == MPY_QSTR_real)
        return mpy__float_new(vm, value_of(self).real);
    if (name == MPY_QSTR_imag)
        return mpy__float_new(vm, value_of(self).imag);
    return MPY__NULL;
}

mpy__complex mpy__complex_value(mpy_vm *vm, mpy__obj value)
{
    return ((const complex_object *)mpy__expect(vm, value, &mpy__type_complex))->value;
}

static mpy__obj complex_itself(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__complex_new(vm, mpy__complex_value(vm, argv[0]));
}

static mpy__obj complex_conjugate(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__complex number = mpy__complex_value(vm, argv[0]);
    return mpy__complex_new(vm, (mpy__complex){ number.real, -number.imag });
}

static const mpy__builtin complex_methods[] = {
    MPY__METHOD(MPY_QSTR___complex__, complex_itself, 1, 1),
    MPY__METHOD(MPY_QSTR_conjugate, complex_conjugate, 1, 1),
    { 0 },
};

const mpy__type mpy__type_complex = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_complex,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_NO_POINTERS,
    .operators = MPY__COMPLEX_OPERATORS,
    .methods = complex_methods,
    .make = complex_make,
    .print = complex_print,
    .hash = complex_hash,
    .is_true = complex_is_true,
    .unary = complex_unary,
    .compare = complex_compare,
    .binary = complex_binary,
    .reflected = complex_reflected,
    .get_attr = complex_get_attr,
};
