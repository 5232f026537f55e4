/* What waits for a point where Python code may run, and the heap's hooks that queue it. */
#pragma once

#include "runtime/services.h"

/* The `wants_finaliser` hook: has an object's __del__ called soon, unless its type releases it. */
bool mpy__wants_finaliser(void *vm, void *block);

/* The `release` hook. */
void mpy__release_object(void *vm, void *block);

/*
 * A point where Python code may run: calls what micropython.schedule() queued and the pending
 * finalisers, and raises KeyboardInterrupt or stops the script if the host asked. A built-in that
 * waits calls it at least every 10 ms.
 */
void mpy__poll(mpy_vm *vm);

/* For a VM that is about to lose its heap: releases every object, but runs no __del__. */
void mpy__release_all(mpy_vm *vm);
