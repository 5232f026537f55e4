/* How ints are held, and their conversion to and from C's numbers. */
#include "object/number/number.h"
#include "object/text/str.h"

#include <float.h>
#include <math.h>

enum { HASH_BITS = 61, INFINITY_HASH = 314159 };

static const uint64_t hash_modulus = MPY__HASH_MODULUS;

void mpy__raise_zero_division(mpy_vm *vm)
{
    mpy__raise(vm, &mpy__type_ZeroDivisionError, "division by zero");
}

void mpy__raise_range_error(mpy_vm *vm)
{
    mpy__raise(vm, &mpy__type_OverflowError, "math range error");
}

void mpy__report_overflow(mpy_vm *vm, const char *message)
{
    if (!mpy__dialect_overflows_to_infinity(vm->dialect))
        mpy__raise(vm, &mpy__type_OverflowError, "%s", message);
}

/* Any limbs may turn out to be a result, so all come inside an object. `size` is their number. */
mpy__limb *mpy__int_allocate_limbs(mpy__bigint_context *context, size_t count)
{
    mpy_vm *vm = ((mpy__int_context *)context)->vm;
    if (count > MPY__BIGINT_MAX_LIMBS)
        mpy__raise_memory_error(vm);
    mpy__int_object *object = mpy__new_bytes(vm, sizeof *object + count * sizeof(mpy__limb));
    object->size = (uint32_t)count;
    return object->limbs;
}

void mpy__int_charge(mpy__bigint_context *context, size_t steps)
{
    mpy__charge(((mpy__int_context *)context)->vm, steps);
}

void mpy__int_check_stack(mpy__bigint_context *context, size_t bytes)
{
    mpy__check_stack_for(((mpy__int_context *)context)->vm, bytes);
}

mpy__obj mpy__int_object_new(mpy_vm *vm, const mpy__type *type, mpy__bigint value)
{
    size_t bytes = value.size * sizeof(mpy__limb);
    mpy__charge_bytes(vm, bytes);
    mpy__int_object *object = mpy__object_new(vm, type, sizeof *object + bytes);
    object->size = value.size;
    object->is_negative = value.is_negative;
    mpy__bulk_copy(vm, object->limbs, value.limbs, bytes);
    return MPY__OBJ(object);
}

static bool try_small(mpy__bigint value, int64_t *number)
{
    return mpy__bigint_to_int64(value, number) && mpy__fits_small(*number);
}

mpy__obj mpy__int_adopt(mpy_vm *vm, mpy__bigint result)
{
    int64_t number;
    if (try_small(result, &number))
        return mpy__small(number);
    mpy__int_object *object = (mpy__int_object *)result.limbs - 1;
    if (object->size > 2 * result.size + 4) /* It would hold on to much more than it needs. */
        return mpy__int_object_new(vm, &mpy__type_int, result);
    object->type = &mpy__type_int;
    object->size = result.size;
    object->is_negative = result.is_negative;
    return MPY__OBJ(object);
}

mpy__obj mpy__int_from_wide(mpy_vm *vm, mpy__wide number)
{
    int64_t low = (int64_t)number.low;
    if (number.high == mpy__wide_of(low).high && mpy__fits_small(low))
        return mpy__small(low);
    mpy__wide magnitude = mpy__wide_is_negative(number) ? mpy__wide_negate(number) : number;
    mpy__int_object *object = mpy__new_bytes(vm, sizeof *object + sizeof magnitude);
    object->type = &mpy__type_int;
    object->limbs[0] = magnitude.low;
    object->limbs[1] = magnitude.high;
    object->size = 1 + (object->limbs[1] != 0);
    object->is_negative = mpy__wide_is_negative(number);
    return MPY__OBJ(object);
}

mpy__obj mpy__int_from_double(mpy_vm *vm, double number)
{
    if (MPY__LIKELY(fabs(number) < 0x1p62))
        return mpy__small((int64_t)number);
    if (isnan(number))
        mpy__raise(vm, &mpy__type_ValueError, "cannot convert float NaN to integer");
    if (isinf(number))
        mpy__raise(vm, &mpy__type_OverflowError, "cannot convert float infinity to integer");
    return mpy__int_adopt(vm, mpy__bigint_from_double(MPY__INT_CONTEXT(vm), number));
}

double mpy__int_to_double(mpy_vm *vm, mpy__obj integer)
{
    if (mpy__is_small(integer))
        return (double)mpy__small_value(integer);
    double number = mpy__bigint_to_double(MPY__INT_VALUE(integer), 0);
    if (isinf(number))
        mpy__report_overflow(vm, "int too large to convert to float");
    return number;
}

bool mpy__int_try_int64(mpy__obj integer, int64_t *number)
{
    return mpy__bigint_to_int64(MPY__INT_VALUE(integer), number);
}

uint64_t mpy__int_low_bits(mpy__obj integer)
{
    return mpy__bigint_low_bits(MPY__INT_VALUE(integer));
}

mpy__obj mpy__int_exact(mpy_vm *vm, mpy__obj integer)
{
    if (mpy__is_small(integer) || mpy__is_exactly(integer, &mpy__type_int))
        return integer;
    mpy__bigint value = MPY__INT_VALUE(integer);
    int64_t number;
    return try_small(value, &number) ? mpy__small(number)
                                     : mpy__int_object_new(vm, &mpy__type_int, value);
}

mpy__obj mpy__int_from_method(mpy_vm *vm, mpy__obj value, mpy__obj name)
{
    mpy__obj result = mpy__call_special(vm, value, name, 0, NULL);
    if (result != MPY__NULL && !mpy__is_int(result))
        mpy__raise(vm, &mpy__type_TypeError, "%s returned non-int (type %s)",
                   mpy__str_c_string(vm, name), mpy__type_name_of(vm, result));
    return result ? mpy__int_exact(vm, result) : MPY__NULL;
}

mpy__obj mpy__try_index(mpy_vm *vm, mpy__obj value)
{
    return mpy__is_int(value) ? mpy__int_exact(vm, value)
                              : mpy__int_from_method(vm, value, MPY_QSTR___index__);
}

mpy__obj mpy__try_lenient_index(mpy_vm *vm, mpy__obj value)
{
    mpy__obj integer = mpy__try_index(vm, value);
    if (integer || mpy__is_float(value) || !mpy__dialect_index_falls_back_on_int(vm->dialect))
        return integer;
    return mpy__int_from_method(vm, value, MPY_QSTR___int__);
}

mpy__obj mpy__expect_index(mpy_vm *vm, mpy__obj value)
{
    mpy__obj integer = mpy__is_small(value) ? value : mpy__try_lenient_index(vm, value);
    if (integer == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "'%s' object cannot be interpreted as an integer",
                   mpy__type_name_of(vm, value));
    return integer;
}

int64_t mpy__expect_int_slowly(mpy_vm *vm, mpy__obj value)
{
    int64_t number;
    if (!mpy__int_try_int64(mpy__expect_index(vm, value), &number))
        mpy__raise(vm, &mpy__type_OverflowError, "overflow converting long int to machine word");
    return number;
}

int64_t mpy__expect_clamped_int(mpy_vm *vm, mpy__obj value)
{
    mpy__obj integer = mpy__expect_index(vm, value);
    if (mpy__is_small(integer))
        return mpy__small_value(integer);
    return MPY__INT_VALUE(integer).is_negative ? MPY__SMALL_MIN : MPY__SMALL_MAX;
}

int mpy__int_order(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    mpy__bigint a = MPY__INT_VALUE(left);
    mpy__bigint b = MPY__INT_VALUE(right);
    if (a.size == b.size)
        mpy__charge_bytes(vm, a.size * sizeof(mpy__limb));
    return mpy__bigint_compare(a, b);
}

/* residue * 2**exponent, for an exponent below HASH_BITS. */
static uint64_t scale_residue(uint64_t residue, int exponent)
{
    return (residue << exponent & hash_modulus) | residue >> (HASH_BITS - exponent);
}

static int64_t signed_hash(uint64_t residue, bool is_negative)
{
    return mpy__small_hash(is_negative ? -(int64_t)residue : (int64_t)residue);
}

int64_t mpy__bigint_hash(mpy__bigint value)
{
    uint64_t residue = 0;
    for (size_t i = value.size; i-- > 0;) {
        residue =
            scale_residue(residue, MPY__LIMB_BITS - HASH_BITS) + value.limbs[i] % hash_modulus;
        residue -= residue >= hash_modulus ? hash_modulus : 0;
    }
    return signed_hash(residue, value.is_negative);
}

int64_t mpy__double_hash(double number)
{
    if (number >= -0x1p62 && number < 0x1p62 && (double)(int64_t)number == number)
        return mpy__small_hash((int64_t)number);
    if (!isfinite(number))
        return isnan(number) ? 0 : number > 0 ? INFINITY_HASH : -INFINITY_HASH;
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(fabs(number), &exponent) * 0x1p53);
    exponent = ((exponent - DBL_MANT_DIG) % HASH_BITS + HASH_BITS) % HASH_BITS;
    return signed_hash(scale_residue(mantissa, exponent), number < 0);
}

bool mpy__try_integer(mpy_vm *vm, mpy__obj value, int64_t *number)
{
    if (!mpy__is_int(value)) {
        bool is_instance = mpy__type_of(value)->flags & MPY__TYPE_CLASS;
        value = is_instance ? mpy__try_lenient_index(vm, value) : MPY__NULL;
    }
    if (value != MPY__NULL)
        *number = mpy__expect_int(vm, value);
    return value != MPY__NULL;
}
