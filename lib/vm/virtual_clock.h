/*
 * A Python object that stands in for the system's clocks, once time._use_clock() has been given it.
 * It reaches nothing outside the VM, so it needs no grant. See python/virtualboard/_clock.py.
 */
#pragma once

#include "runtime/object.h"

void mpy__virtual_clock_use(mpy_vm *vm, mpy__obj clock);

/* All times are in nanoseconds. */
int64_t mpy__virtual_clock_read(mpy_vm *vm, bool is_wall);
void mpy__virtual_clock_sleep(mpy_vm *vm, double nanoseconds);

/* Sleeps until the clock's next event at most. */
void mpy__virtual_clock_idle(mpy_vm *vm, int64_t longest);

/* The time after the last of these calls. It runs no Python code, so the scheduler can use it. */
int64_t mpy__virtual_clock_latest(mpy_vm *vm);

/* Lets time pass for a program that waits in a loop without ever looking at the clock. */
void mpy__virtual_clock_spin(mpy_vm *vm);
