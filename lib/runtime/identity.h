/*
 * The number behind id(), hashing by identity, and the address in a repr().
 *
 * As a rule it is the object's address, which differs from run to run. A VM whose runs must repeat
 * counts objects off instead, in the order in which their numbers are first asked for.
 */
#pragma once

#include "runtime/state.h"

uint64_t mpy__count_off(mpy_vm *vm, mpy__obj object);

/* It may allocate, but runs no Python code. */
static inline uint64_t mpy__identity(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_pointer(value))
        return value;
    if (MPY__UNLIKELY(vm->roots.identities != NULL))
        return mpy__count_off(vm, value);
    vm->has_shown_address = true;
    return value;
}

/* Starts the counting, unless some address is already in use as a number. It never ends. */
void mpy__count_identities(mpy_vm *vm);

/* Forgets the objects that a collection has found dead for good. */
void mpy__identities_sweep(mpy_vm *vm);
