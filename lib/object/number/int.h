/*
 * int and bool. An exact int that fits is always a small int; others, and instances of subclasses,
 * are objects with MPY__LAYOUT_INT.
 */
#pragma once

#include "runtime/object.h"

/* An int of any kind, bool included. */
MPY__INLINE bool mpy__is_int(mpy__obj value)
{
    return mpy__is_small(value) || mpy__is_bool(value) || mpy__has_layout(value, MPY__LAYOUT_INT);
}

/* `number` is in two's complement. */
mpy__obj mpy__int_from_wide(mpy_vm *vm, mpy__wide number);

MPY__INLINE mpy__obj mpy__int_from_unsigned(mpy_vm *vm, uint64_t number)
{
    return mpy__int_from_wide(vm, mpy__wide_of_unsigned(number));
}

MPY__INLINE mpy__obj mpy__int_new(mpy_vm *vm, int64_t number)
{
    return MPY__LIKELY(mpy__fits_small(number)) ? mpy__small(number)
                                                : mpy__int_from_wide(vm, mpy__wide_of(number));
}

/* As int(text, base), but with no limit on the digits, which a constant may have. ValueError. */
mpy__obj mpy__int_parse(mpy_vm *vm, mpy__text text, int base);

/* Truncates; raises for NaN and infinity. */
mpy__obj mpy__int_from_double(mpy_vm *vm, double number);

/* For an int of any kind: its value, if that fits. */
bool mpy__int_try_int64(mpy__obj integer, int64_t *number);

/* For an int of any kind: its lowest bits in two's complement. */
uint64_t mpy__int_low_bits(mpy__obj integer);

int64_t mpy__expect_int_slowly(mpy_vm *vm, mpy__obj value);

/* An int, or an object with __index__. Otherwise TypeError, or OverflowError if it is too big. */
MPY__INLINE int64_t mpy__expect_int(mpy_vm *vm, mpy__obj value)
{
    return MPY__LIKELY(mpy__is_small(value)) ? mpy__small_value(value)
                                             : mpy__expect_int_slowly(vm, value);
}

/* The same, but what does not fit a small int is clamped to one, as the bounds of a slice are. */
int64_t mpy__expect_clamped_int(mpy_vm *vm, mpy__obj value);

/* mpy__expect_int(), but false in place of its TypeError. */
bool mpy__try_integer(mpy_vm *vm, mpy__obj value, int64_t *number);
