/* What waits for a point where Python code may run, and the heap's hooks that queue it. */
#pragma once

#include "runtime/catch.h"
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

/*
 * For the running dispatch loop: is no built-in under way beneath it? One that is may have objects
 * that it is still filling in without the barrier. Whoever starts a loop with nothing of the kind
 * on the C stack says so, by setting `vm->plain_catch` to the protected call that it is in.
 */
MPY__INLINE bool mpy__is_in_plain_loop(const mpy_vm *vm)
{
    return vm->catch->outer == vm->plain_catch;
}

/* mpy__poll() for the dispatch loop itself, where the collector may also take a step. */
void mpy__poll_between_instructions(mpy_vm *vm);

/* For a VM that is about to lose its heap: releases every object, but runs no __del__. */
void mpy__release_all(mpy_vm *vm);
