/*
 * The write barrier: the one place that sees every reference stored into the heap.
 *
 * While a collection is marking in steps, it has to learn of a reference that is put into an
 * allocation which it has already scanned. Otherwise it would free what that refers to. Moving a
 * reference within one allocation counts too, because a long one is scanned in pieces.
 *
 * Two kinds of store need no barrier: into a root (the C stack, the running stack of frames, the
 * VM's own roots), and into an allocation that the running built-in has made, since no step is
 * taken while one is under way.
 */
#pragma once

#include "gc/heap.h"

/* Reports the `size` bytes at `start`, after they were written. */
MPY__INLINE void mpy__gc_barrier(mpy_gc *gc, const void *start, size_t size)
{
    if (MPY__UNLIKELY(gc->marker))
        mpy__gc_mark_range(gc, start, size);
}

void mpy__gc_scan_again(mpy_gc *gc, const void *block);

/* The same for any number of stores into the allocation that starts at `block`, in constant time.
 */
MPY__INLINE void mpy__gc_barrier_whole(mpy_gc *gc, const void *block)
{
    if (MPY__UNLIKELY(gc->marker))
        mpy__gc_scan_again(gc, block);
}

void mpy__gc_follow_move(mpy_gc *gc, const void *start, size_t size, size_t distance);

/*
 * The same for `size` bytes that have moved down to `start`, by at most `distance` bytes, within
 * one allocation. Those that move up need nothing.
 */
MPY__INLINE void mpy__gc_barrier_moved(mpy_gc *gc, const void *start, size_t size, size_t distance)
{
    if (MPY__UNLIKELY(gc->marker))
        mpy__gc_follow_move(gc, start, size, distance);
}
