/* The type complex. */
#include "object/class/special.h"
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "object/text/format.h"
#include "object/text/str.h"
#include "platform/math.h"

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
        number->real = mpy__expect_float(vm, value);
        return false;
    }
    if (!is_complex(result))
        mpy__raise(vm, &mpy__type_TypeError, "__complex__ returned non-complex (type %s)",
                   mpy__type_name_of(vm, result));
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
    if (type == &mpy__type_complex && values[1] == MPY__NULL && mpy__is_exactly(values[0], type))
        return values[0];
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
    return (int64_t)sum;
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
        mpy__report_overflow(vm, "absolute value too large");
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

/* C's own operators recover the infinities and zeros that the plain formulas turn into NaNs. */
static mpy__complex recovered(mpy__complex result, mpy__binary_op op, mpy__complex a,
                              mpy__complex b)
{
    if (MPY__LIKELY(!isnan(result.real) || !isnan(result.imag)))
        return result;
    double _Complex left;
    double _Complex right;
    memcpy(&left, &a, sizeof left);
    memcpy(&right, &b, sizeof right);
    left = op == MPY__OP_MULTIPLY ? left * right : left / right;
    memcpy(&result, &left, sizeof result);
    return result;
}

static mpy__complex multiply(mpy__complex a, mpy__complex b)
{
    mpy__complex product = { a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real };
    return recovered(product, MPY__OP_MULTIPLY, a, b);
}

/* Smith's method: scaling by the larger part of the divisor avoids needless overflow. */
static mpy__complex scaled_quotient(mpy__complex a, mpy__complex b)
{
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

static mpy__complex divide(mpy_vm *vm, mpy__complex a, mpy__complex b)
{
    if (is_zero(b))
        mpy__raise_zero_division(vm);
    return recovered(scaled_quotient(a, b), MPY__OP_TRUE_DIVIDE, a, b);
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
    double length = mpy__pow(base_length, exponent.real);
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
        mpy__raise(vm, &mpy__type_ZeroDivisionError, "zero to a negative or complex power");
    mpy__complex result = { 0, 0 };
    if (exponent.imag == 0 && fabs(exponent.real) <= MAX_EXACT_EXPONENT &&
        exponent.real == floor(exponent.real))
        result = whole_power(vm, base, (int)exponent.real);
    else if (!is_zero(base))
        result = polar_power(base, exponent);
    if (isinf(result.real) || isinf(result.imag))
        mpy__report_overflow(vm, "complex exponentiation");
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

/* A real operand has no imaginary part that could change the sign of a zero, or make a NaN. */
static mpy__obj with_real(mpy_vm *vm, mpy__binary_op op, mpy__complex z, double x,
                          bool is_reflected)
{
    if (op == MPY__OP_ADD)
        return mpy__complex_new(vm, (mpy__complex){ z.real + x, z.imag });
    if (op == MPY__OP_SUBTRACT)
        return mpy__complex_new(vm, is_reflected ? (mpy__complex){ x - z.real, -z.imag }
                                                 : (mpy__complex){ z.real - x, z.imag });
    if (op == MPY__OP_MULTIPLY)
        return mpy__complex_new(vm, (mpy__complex){ z.real * x, z.imag * x });
    if (op == MPY__OP_TRUE_DIVIDE && !is_reflected && x != 0)
        return mpy__complex_new(vm, (mpy__complex){ z.real / x, z.imag / x });
    return MPY__NULL;
}

static mpy__obj operate(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other,
                        bool is_reflected)
{
    mpy__complex operand = { 0, 0 };
    if (!try_operand(vm, other, &operand) &&
        (is_reflected ||
         !mpy__try_foreign_operand(vm, other, mpy__reflected_names[op], &operand.real)))
        return MPY__NOT_IMPLEMENTED;
    mpy__obj result = MPY__NULL;
    if (mpy__dialect_keeps_real_operand_real(vm->dialect) && !is_complex(other))
        result = with_real(vm, op, value_of(self), operand.real, is_reflected);
    if (result != MPY__NULL)
        return result;
    return is_reflected ? mpy__complex_binary(vm, op, operand, value_of(self))
                        : mpy__complex_binary(vm, op, value_of(self), operand);
}

static mpy__obj complex_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return operate(vm, op, self, other, false);
}

static mpy__obj complex_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return operate(vm, op, self, other, true);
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
    return mpy__is_exactly(argv[0], &mpy__type_complex)
               ? argv[0]
               : mpy__complex_new(vm, mpy__complex_value(vm, argv[0]));
}

static mpy__obj complex_conjugate(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__complex number = mpy__complex_value(vm, argv[0]);
    return mpy__complex_new(vm, (mpy__complex){ number.real, -number.imag });
}

static mpy__obj complex_from_number(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj result = mpy__complex_new(vm, mpy__expect_complex(vm, argv[1]));
    return mpy__call(vm, argv[0], 1, &result);
}

static mpy__obj complex_getnewargs(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__complex number = mpy__complex_value(vm, argv[0]);
    return mpy__tuple2(vm, mpy__float_new(vm, number.real), mpy__float_new(vm, number.imag));
}

static const mpy__builtin complex_methods[] = {
    MPY__METHOD(MPY_QSTR___complex__, complex_itself, 1, 1),
    MPY__METHOD(MPY_QSTR_conjugate, complex_conjugate, 1, 1),
    MPY__METHOD(MPY_QSTR___getnewargs__, complex_getnewargs, 1, 1),
    MPY__CLASS_METHOD(MPY_QSTR_from_number, complex_from_number, 2, 2),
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
