/*
 * The write barrier: the one place that sees every reference stored into the heap.
 *
 * A collection runs from start to end in one go, so the barrier has nothing to do and compiles to
 * nothing. A collector that marks in pieces needs it, to learn of a reference that was put into an
 * allocation which it has already scanned.
 *
 * Two kinds of store need no barrier: into a root (the C stack, the registers of a running frame,
 * the VM's own roots), and into a new allocation to which nothing in the heap points yet.
 */
#pragma once

#include "gc/heap.h"

/* Reports the `size` bytes at `start`, after they were written by memcpy() or the like. */
MPY__INLINE void mpy__gc_barrier(MPY__UNUSED mpy_gc *gc, MPY__UNUSED const void *start,
                                 MPY__UNUSED size_t size)
{
}
