/* What the files that implement numbers, and the modules about them, share beyond int.h and
 * float.h. */
#pragma once

#include "base/bigint.h"
#include "object/number/float.h"
#include "object/number/int.h"

/* An int that is too large to be small, or an instance of a subclass with any value. */
typedef struct mpy__int_object {
    const mpy__type *type;
    uint32_t size;
    bool is_negative;
    mpy__limb limbs[];
} mpy__int_object;

/* The value of an int of any kind. It may point at `storage`. */
MPY__INLINE mpy__bigint mpy__int_value(mpy__obj integer, mpy__limb *storage)
{
    if (!mpy__is_pointer(integer))
        return mpy__bigint_of(
            mpy__is_small(integer) ? mpy__small_value(integer) : integer == MPY__TRUE, storage);
    const mpy__int_object *object = mpy__pointer(integer);
    return (mpy__bigint){ object->limbs, object->size, object->is_negative };
}

/* The same, valid to the end of the enclosing block. */
#define MPY__INT_VALUE(integer) mpy__int_value(integer, &(mpy__limb){ 0 })

typedef struct mpy__int_context {
    mpy__bigint_context base;
    mpy_vm *vm;
} mpy__int_context;

mpy__limb *mpy__int_allocate_limbs(mpy__bigint_context *context, size_t count);
void mpy__int_charge(mpy__bigint_context *context, size_t steps);
void mpy__int_check_stack(mpy__bigint_context *context, size_t bytes);

/* A context for bigint.h that uses the VM's heap and steps, valid to the end of the block. */
#define MPY__INT_CONTEXT(vm)                                                                       \
    (&(mpy__int_context){ { mpy__int_allocate_limbs, mpy__int_charge, mpy__int_check_stack }, vm } \
          .base)

/* The int for a result that was made in such a context. It takes over the limbs. */
mpy__obj mpy__int_adopt(mpy_vm *vm, mpy__bigint result);

/* An object of int or a subclass, with a copy of `value`. */
mpy__obj mpy__int_object_new(mpy_vm *vm, const mpy__type *type, mpy__bigint value);

/* For an int of any kind: the same value as an exact int. */
mpy__obj mpy__int_exact(mpy_vm *vm, mpy__obj integer);

/* The exact int for an int or an object with __index__. Otherwise MPY__NULL. */
mpy__obj mpy__try_index(mpy_vm *vm, mpy__obj value);
/* The same, but where the dialect says so __int__ will do, unless it is that of a float. */
mpy__obj mpy__try_lenient_index(mpy_vm *vm, mpy__obj value);
/* That, with TypeError in place of MPY__NULL. */
mpy__obj mpy__expect_index(mpy_vm *vm, mpy__obj value);

/* What a special method such as __int__ gives, as an exact int. MPY__NULL if there is none. */
mpy__obj mpy__int_from_method(mpy_vm *vm, mpy__obj value, mpy__obj name);
/* For an int of any kind. Raises OverflowError, unless the dialect gives an infinity. */
double mpy__int_to_double(mpy_vm *vm, mpy__obj integer);

/* For two ints of any kind. */
int mpy__int_order(mpy_vm *vm, mpy__obj left, mpy__obj right);
mpy__obj mpy__int_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right);

mpy__obj mpy__int_power_modulo(mpy_vm *vm, mpy__obj base, mpy__obj exponent, mpy__obj modulus);

/* round(integer, places) */
mpy__obj mpy__int_round(mpy_vm *vm, mpy__obj integer, int64_t places);

/* The digits of the magnitude in base 2, 8, 10 or 16. */
void mpy__write_digits(mpy__writer *out, mpy__bigint value, unsigned base);

/* int.to_bytes() and int.from_bytes() */
mpy__obj mpy__int_to_bytes(mpy_vm *vm, const mpy__args *args);
mpy__obj mpy__int_from_bytes(mpy_vm *vm, const mpy__args *args);

/* Equal numbers hash alike, and as in CPython. */
int64_t mpy__bigint_hash(mpy__bigint value);
int64_t mpy__double_hash(double number);

/* What mpy__expect_float() takes, or false. */
bool mpy__try_float(mpy_vm *vm, mpy__obj value, double *number);

/* Where the dialect says so: the __float__ of a right operand that lacks its `own_method`. */
bool mpy__try_foreign_operand(mpy_vm *vm, mpy__obj value, mpy__obj own_method, double *number);
/* One of the six comparisons with a float or an int, exactly. Otherwise MPY__NOT_IMPLEMENTED. */
mpy__obj mpy__double_compare(mpy__binary_op op, double left, mpy__obj right);

mpy__obj mpy__double_binary(mpy_vm *vm, mpy__binary_op op, double left, double right);

/* round(number, places), where `places` may be None. */
mpy__obj mpy__double_round(mpy_vm *vm, double number, mpy__obj places);

/* float.hex() and float.fromhex() */
void mpy__write_hex_float(mpy__writer *out, double number);
double mpy__hex_float_parse(mpy_vm *vm, mpy__text text);

typedef struct mpy__complex {
    double real;
    double imag;
} mpy__complex;

mpy__obj mpy__complex_new(mpy_vm *vm, mpy__complex number);

/* Of an instance of complex. Otherwise TypeError. */
mpy__complex mpy__complex_value(mpy_vm *vm, mpy__obj value);

/* A number, or an object with __complex__ or __float__. Otherwise TypeError. */
mpy__complex mpy__expect_complex(mpy_vm *vm, mpy__obj value);

mpy__obj mpy__complex_binary(mpy_vm *vm, mpy__binary_op op, mpy__complex left, mpy__complex right);

/* Raises OverflowError. */
double mpy__complex_abs(mpy_vm *vm, mpy__complex number);

/* int(source, base) and float(source) for a str or a buffer. MPY__NULL for anything else. */
mpy__obj mpy__int_from_text(mpy_vm *vm, mpy__obj source, int base);
mpy__obj mpy__float_from_text(mpy_vm *vm, mpy__obj source);

/* digit_limit.c: converting between ints and decimal text is slow for long ones, so is limited. */
enum { MPY__DIGITS_ALWAYS_ALLOWED = 640, MPY__DEFAULT_DIGIT_LIMIT = 4300 };
/* Raises ValueError if `count` digits are too many. */
void mpy__check_digit_count(mpy_vm *vm, size_t count, bool is_reading);
/* sys.get_int_max_str_digits() and sys.set_int_max_str_digits() */
mpy__obj mpy__get_digit_limit(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__set_digit_limit(mpy_vm *vm, const mpy__args *args);

MPY__RAISES void mpy__raise_zero_division(mpy_vm *vm);
MPY__RAISES void mpy__raise_range_error(mpy_vm *vm);
/* For a result that has become infinite: OverflowError, unless the dialect accepts that. */
void mpy__report_overflow(mpy_vm *vm, const char *message);

/* The operators that all numbers have, and those that the real ones have. */
#define MPY__COMPLEX_OPERATORS                                              \
    (MPY__OPERATOR(MPY__OP_ADD) | MPY__OPERATOR(MPY__OP_SUBTRACT) |         \
     MPY__OPERATOR(MPY__OP_MULTIPLY) | MPY__OPERATOR(MPY__OP_TRUE_DIVIDE) | \
     MPY__OPERATOR(MPY__OP_POWER))
#define MPY__REAL_OPERATORS                                         \
    (MPY__COMPLEX_OPERATORS | MPY__OPERATOR(MPY__OP_FLOOR_DIVIDE) | \
     MPY__OPERATOR(MPY__OP_MODULO) | MPY__OPERATOR(MPY__OP_DIVMOD))
