/* The types int and bool. */
#include "object/buffer/array.h"
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "object/text/str.h"

#define BIT_OPERATORS \
    (MPY__OPERATOR(MPY__OP_OR) | MPY__OPERATOR(MPY__OP_XOR) | MPY__OPERATOR(MPY__OP_AND))
#define INT_OPERATORS                                                          \
    (MPY__REAL_OPERATORS | BIT_OPERATORS | MPY__OPERATOR(MPY__OP_SHIFT_LEFT) | \
     MPY__OPERATOR(MPY__OP_SHIFT_RIGHT))

/* int(value), for a value that is not text. MPY__NULL if it is no number either. */
static mpy__obj convert_number(mpy_vm *vm, mpy__obj value)
{
    mpy__obj result = mpy__int_from_method(vm, value, MPY_QSTR___int__);
    return result ? result : mpy__try_index(vm, value);
}

static mpy__obj convert(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_small(value))
        return value;
    if (mpy__is_immediate_float(value))
        return mpy__int_from_double(vm, mpy__immediate_float_value(value));
    mpy__obj result = mpy__is_exact_str(value) ? MPY__NULL : convert_number(vm, value);
    if (result == MPY__NULL)
        result = mpy__int_from_text(vm, value, 10);
    if (result == MPY__NULL)
        mpy__raise(
            vm, &mpy__type_TypeError,
            "int() argument must be a string, a bytes-like object or a real number, not '%s'",
            mpy__type_name_of(vm, value));
    return result;
}

/* int(value=0, /, base=10) */
static mpy__obj convert_args(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 0, 2, { 0, MPY_QSTR_base } };
    mpy__obj values[] = { MPY__SMALL(0), MPY__NULL };
    mpy__bind_args(vm, args, &signature, values);
    if (values[1] == MPY__NULL)
        return convert(vm, values[0]);
    int64_t base = mpy__expect_clamped_int(vm, values[1]);
    bool is_string =
        mpy__is_str(values[0]) || mpy__is_bytes(values[0]) || mpy__is_bytearray(values[0]);
    mpy__obj result = MPY__NULL;
    if (is_string || mpy__dialect_str_is_buffer(vm->dialect))
        result = mpy__int_from_text(vm, values[0], base == (int)base ? (int)base : -1);
    if (result == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "int() can't convert non-string with explicit base");
    return result;
}

static mpy__obj int_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    bool is_plain = args->count == 1 && args->keyword_count == 0;
    mpy__obj result = is_plain ? convert(vm, args->values[0]) : convert_args(vm, args);
    return type == &mpy__type_int ? result : mpy__int_object_new(vm, type, MPY__INT_VALUE(result));
}

static void int_print(MPY__UNUSED mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                      mpy__writer *out)
{
    mpy__bigint value = MPY__INT_VALUE(self);
    if (value.is_negative)
        mpy__write_byte(out, '-');
    mpy__write_digits(out, value, 10);
}

static int64_t int_hash(mpy_vm *vm, mpy__obj self)
{
    mpy__bigint value = MPY__INT_VALUE(self);
    mpy__charge_bytes(vm, value.size * sizeof(mpy__limb));
    return mpy__bigint_hash(value);
}

static bool int_is_true(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    return MPY__INT_VALUE(self).size != 0;
}

static mpy__obj int_unary(mpy_vm *vm, mpy__unary_op op, mpy__obj self)
{
    if (op == MPY__OP_INVERT)
        return mpy__int_binary(vm, MPY__OP_SUBTRACT, MPY__SMALL(-1), self);
    if (op == MPY__OP_NEGATIVE || (op == MPY__OP_ABS && MPY__INT_VALUE(self).is_negative))
        return mpy__int_binary(vm, MPY__OP_SUBTRACT, MPY__SMALL(0), self);
    return op == MPY__OP_NOT ? MPY__NOT_IMPLEMENTED : mpy__int_exact(vm, self);
}

static mpy__obj int_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (!mpy__is_int(other))
        return MPY__NOT_IMPLEMENTED;
    return mpy__bool(mpy__order_satisfies(op, mpy__int_order(vm, self, other)));
}

static mpy__obj int_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return mpy__is_int(other) ? mpy__int_binary(vm, op, self, other) : MPY__NOT_IMPLEMENTED;
}

static mpy__obj int_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return mpy__is_int(other) ? mpy__int_binary(vm, op, other, self) : MPY__NOT_IMPLEMENTED;
}

static mpy__obj int_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    switch (name) {
    case MPY_QSTR_real:
    case MPY_QSTR_numerator:
        return mpy__int_exact(vm, self);
    case MPY_QSTR_imag:
        return MPY__SMALL(0);
    case MPY_QSTR_denominator:
        return MPY__SMALL(1);
    default:
        return MPY__NULL;
    }
}

static mpy__obj expect_self(mpy_vm *vm, mpy__obj self)
{
    if (!mpy__is_int(self))
        mpy__raise_wrong_type(vm, &mpy__type_int, self);
    return self;
}

static mpy__obj int_itself(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__int_exact(vm, expect_self(vm, argv[0]));
}

static mpy__obj int_float(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__float_new(vm, mpy__int_to_double(vm, expect_self(vm, argv[0])));
}

static mpy__obj int_round(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    int64_t places = argc > 1 && argv[1] != MPY__NONE ? mpy__expect_clamped_int(vm, argv[1]) : 0;
    return mpy__int_round(vm, expect_self(vm, argv[0]), places);
}

static mpy__obj int_as_integer_ratio(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return mpy__tuple2(vm, int_itself(vm, argc, argv), MPY__SMALL(1));
}

static mpy__obj int_bit_count(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__bigint value = MPY__INT_VALUE(expect_self(vm, argv[0]));
    mpy__charge_bytes(vm, value.size * sizeof(mpy__limb));
    int64_t count = 0;
    for (size_t i = 0; i < value.size; i++) {
        mpy__pace(vm, i);
        count += __builtin_popcountll(value.limbs[i]);
    }
    return mpy__small(count);
}

static mpy__obj int_bit_length(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__small((int64_t)mpy__bigint_bit_length(MPY__INT_VALUE(expect_self(vm, argv[0]))));
}

static mpy__obj int_is_integer(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    expect_self(vm, argv[0]);
    return MPY__TRUE;
}

static mpy__obj int_getnewargs(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return mpy__tuple_new(vm, 1, &(mpy__obj){ int_itself(vm, argc, argv) });
}

/* __pow__(exponent, modulus=None), which takes more than the slot of the operator can. */
static mpy__obj int_pow(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (argc == 2 || argv[2] == MPY__NONE)
        return int_binary(vm, MPY__OP_POWER, expect_self(vm, argv[0]), argv[1]);
    if (!mpy__is_int(argv[1]) || !mpy__is_int(argv[2]))
        return MPY__NOT_IMPLEMENTED;
    return mpy__int_power_modulo(vm, expect_self(vm, argv[0]), argv[1], argv[2]);
}

static const mpy__builtin int_methods[] = {
    MPY__METHOD(MPY_QSTR___ceil__, int_itself, 1, 1),
    MPY__METHOD(MPY_QSTR___float__, int_float, 1, 1),
    MPY__METHOD(MPY_QSTR___floor__, int_itself, 1, 1),
    MPY__METHOD(MPY_QSTR___getnewargs__, int_getnewargs, 1, 1),
    MPY__METHOD(MPY_QSTR___index__, int_itself, 1, 1),
    MPY__METHOD(MPY_QSTR___int__, int_itself, 1, 1),
    MPY__METHOD(MPY_QSTR___pow__, int_pow, 2, 3),
    MPY__METHOD(MPY_QSTR___round__, int_round, 1, 2),
    MPY__METHOD(MPY_QSTR___trunc__, int_itself, 1, 1),
    MPY__METHOD(MPY_QSTR_as_integer_ratio, int_as_integer_ratio, 1, 1),
    MPY__METHOD(MPY_QSTR_bit_count, int_bit_count, 1, 1),
    MPY__METHOD(MPY_QSTR_bit_length, int_bit_length, 1, 1),
    MPY__METHOD(MPY_QSTR_conjugate, int_itself, 1, 1),
    MPY__BUILTIN(MPY__BIND_CLASS, MPY_QSTR_from_bytes, NULL, mpy__int_from_bytes, 1, 4),
    MPY__METHOD(MPY_QSTR_is_integer, int_is_integer, 1, 1),
    MPY__KEYWORD_METHOD(MPY_QSTR_to_bytes, mpy__int_to_bytes, 1, 3),
    { 0 },
};

const mpy__type mpy__type_int = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_int,
    .layout = MPY__LAYOUT_INT,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_NO_POINTERS,
    .operators = INT_OPERATORS,
    .methods = int_methods,
    .make = int_make,
    .print = int_print,
    .hash = int_hash,
    .is_true = int_is_true,
    .unary = int_unary,
    .compare = int_compare,
    .binary = int_binary,
    .reflected = int_reflected,
    .get_attr = int_get_attr,
};

static mpy__obj bool_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 0, 1);
    return mpy__bool(args->count == 1 && mpy__is_true(vm, args->values[0]));
}

static void bool_print(MPY__UNUSED mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                       mpy__writer *out)
{
    mpy__write(out, self == MPY__TRUE ? MPY__TEXT("True") : MPY__TEXT("False"));
}

static mpy__obj bool_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    mpy__obj result = int_binary(vm, op, self, other);
    bool is_logical = MPY__OPERATOR(op) & BIT_OPERATORS && mpy__is_bool(other);
    return is_logical ? mpy__bool(result == MPY__SMALL(1)) : result;
}

static mpy__obj bool_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return mpy__is_bool(other) ? bool_binary(vm, op, other, self)
                               : int_reflected(vm, op, self, other);
}

const mpy__type mpy__type_bool = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_bool,
    .base = &mpy__type_int,
    .layout = MPY__LAYOUT_INT,
    .operators = INT_OPERATORS,
    .make = bool_make,
    .print = bool_print,
    .hash = int_hash,
    .is_true = int_is_true,
    .unary = int_unary,
    .compare = int_compare,
    .binary = bool_binary,
    .reflected = bool_reflected,
    .get_attr = int_get_attr,
};
