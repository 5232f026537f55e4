/*
 * The time and random numbers: the host's own if it has supplied them, and otherwise the system's.
 * No Python code runs under any of these, so the scheduler can use them.
 */
#pragma once

#include "platform/clock.h"
#include "runtime/object.h"

static inline bool mpy__may_read_clock(const mpy_vm *vm)
{
    return vm->has_host_clock || vm->grants & MPY_GRANT_CLOCK;
}

/* Raises EPERM unless that is true. */
void mpy__require_clock(mpy_vm *vm);

/* In nanoseconds. It checks no grant, and never raises. */
int64_t mpy__read_clock(mpy_vm *vm, mpy__clock clock);

/* Sleeps for `nanoseconds` at most, and charges for it. */
void mpy__nap(mpy_vm *vm, int64_t nanoseconds);

static inline bool mpy__has_entropy(const mpy_vm *vm)
{
    return vm->has_host_entropy || vm->grants & MPY_GRANT_ENTROPY;
}

/* Raises EPERM unless that is true. */
void mpy__read_entropy(mpy_vm *vm, void *bytes, size_t size);
