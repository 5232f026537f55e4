/*
 * Giving up register code when the heap is short of room.
 *
 * It is some twenty times the size of its bytecode, and can be made again. So the code of every
 * function without a frame is parked: it passes for untranslated, and a call puts it back. What is
 * still parked at the next collection is evicted, and a later call translates it afresh.
 *
 * A generator's code stays, since nothing lists the frames of those that are suspended.
 */
#pragma once

#include "vm/frame.h"

/* For code that has just been translated whole. */
void mpy__code_track(mpy_vm *vm, mpy__code *code);

/* The `release` slot of code. */
void mpy__code_release(mpy_vm *vm, void *code);

/* False if it is not parked. */
bool mpy__code_unpark(mpy__code *code);

/*
 * Parking passes over the heap's tables, so it waits for enough code, and for each collection.
 * A heap that is stressed for a test always counts as short of room.
 */
MPY__INLINE bool mpy__should_park_code(const mpy_vm *vm)
{
    bool is_short = vm->evictable_bytes > vm->heap.limit / 32 && vm->heap.live > vm->heap.limit / 2;
    return (is_short || vm->heap.is_stressed) && vm->parked_at != vm->heap.collections;
}

/* Only between two instructions of a plain loop, where no call is halfway to its frame. */
void mpy__park_idle_code(mpy_vm *vm);

/* Before marking. */
void mpy__evict_parked_code(mpy_vm *vm);
