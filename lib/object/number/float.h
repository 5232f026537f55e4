/* float and complex. A float is immediate if it can be, and otherwise boxed. */
#pragma once

#include "runtime/object.h"

MPY__DECLARE_TYPE(complex);

typedef struct mpy__boxed_float {
    const mpy__type *type;
    double value;
} mpy__boxed_float;

MPY__INLINE bool mpy__is_float(mpy__obj value)
{
    return mpy__is_immediate_float(value) || mpy__has_layout(value, MPY__LAYOUT_FLOAT);
}

MPY__INLINE double mpy__float_value(mpy__obj value)
{
    return MPY__LIKELY(mpy__is_immediate_float(value))
               ? mpy__immediate_float_value(value)
               : ((const mpy__boxed_float *)mpy__pointer(value))->value;
}

mpy__obj mpy__float_box(mpy_vm *vm, double number);

MPY__INLINE mpy__obj mpy__float_new(mpy_vm *vm, double number)
{
    mpy__obj value;
    return MPY__LIKELY(mpy__try_immediate_float(number, &value)) ? value
                                                                 : mpy__float_box(vm, number);
}

double mpy__expect_float_slowly(mpy_vm *vm, mpy__obj value);

/* A float, an int, or an object with __float__. Otherwise TypeError. */
MPY__INLINE double mpy__expect_float(mpy_vm *vm, mpy__obj value)
{
    return MPY__LIKELY(mpy__is_immediate_float(value)) ? mpy__immediate_float_value(value)
                                                       : mpy__expect_float_slowly(vm, value);
}

/* The C library's fmod() and remainder() take time for each bit of the quotient. */
void mpy__charge_for_remainder(mpy_vm *vm, double left, double right);

/* As float(text) and complex(text): they raise ValueError. */
mpy__obj mpy__float_parse(mpy_vm *vm, mpy__text text);
mpy__obj mpy__complex_parse(mpy_vm *vm, mpy__text text);
