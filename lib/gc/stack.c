/*
 * Which parts of the C stack are the library's. The host's frames are never scanned: they may be
 * another thread's, or belong to a runtime with stacks of its own.
 *
 * WebAssembly has locals in place of registers. tools/wasm/frames.mjs rewrites the linked module so
 * that they are on this stack during any call that can lead to a call through a pointer.
 */
#include "gc/heap.h"

MPY__NOINLINE void mpy__gc_with_stack(mpy_gc *gc, void (*body)(void *context), void *context)
{
    mpy__stack_segment segment = { gc->segments, __builtin_frame_address(0), NULL };
    gc->segments = &segment;
    /* Binaryen ignores NOINLINE, and a body that it inlined would have its frame above the base. */
    void (*volatile opaque_body)(void *context) = body;
    opaque_body(context);
    gc->segments = segment.outer;
}

MPY__NOINLINE static void call_below_registers(mpy__stack_segment *segment,
                                               void (*body)(void *context), void *context)
{
    segment->top = __builtin_frame_address(0);
    body(context);
    segment->top = NULL;
}

MPY__NOINLINE void mpy__gc_without_stack(mpy_gc *gc, void (*body)(void *context), void *context)
{
    __builtin_unwind_init();
    call_below_registers(gc->segments, body, context);
    /* Without this the call is a jump, made after the saved registers are gone. */
    __asm__ volatile("" ::: "memory");
}

MPY__NOINLINE MPY__READS_ANY_WORD void mpy__gc_scrub_stack(void)
{
    char below[12 * 1024]; /* A little more than a collection uses. */
    memset(below, 0, sizeof below);
    __asm__ volatile("" : : "r"(below) : "memory"); /* Nothing reads it, but it must be done. */
}
