/* Marking, which can be done in pieces, and the parts of a collection that follow it. */
#pragma once

#include "gc/area.h"

/* On a 32-bit host a value is two of these, and its low half is the pointer. */
typedef uintptr_t __attribute__((may_alias)) mpy__word;

typedef struct mpy__word_range {
    const mpy__word *start;
    const mpy__word *end;
} mpy__word_range;

enum { MPY__MARK_STACK_SIZE = 512, MPY__AREA_CACHE_SIZE = 256, MPY__OUTSIDE_CACHE_SIZE = 61 };

typedef struct mpy__marker {
    mpy_gc *gc;
    mpy__area *areas[MPY__AREA_CACHE_SIZE]; /* The last one found in each zone, modulo this. */
    unsigned zone_bits;                     /* A zone is much smaller than the usual area. */
    /* Addresses that a search found to be in no area. Those of types come again and again. */
    uintptr_t outside[MPY__OUTSIDE_CACHE_SIZE];
    uintptr_t lowest;
    uintptr_t span;
    bool has_grey;
    size_t depth;
    mpy__word_range stack[MPY__MARK_STACK_SIZE];
} mpy__marker;

/* Makes `marker` the heap's, with nothing to do yet. */
void mpy__mark_start(mpy_gc *gc, mpy__marker *marker);

/* For when the heap has a new area. */
void mpy__mark_survey(mpy__marker *marker);

/* Makes grey what the owner's roots and the C stack, from `stack_top`, point at. */
void mpy__mark_roots(mpy_gc *gc, const void *stack_top);
void mpy__mark_pinned(mpy_gc *gc);

/* Scans grey allocations, for about `*budget` bytes, which it counts down. True if none is left. */
bool mpy__mark_some(mpy_gc *gc, size_t *budget);
void mpy__mark_all(mpy_gc *gc);

/* Moves what is on the mark stack to the tables, where it shows as grey. */
void mpy__mark_spill(mpy__marker *m);

/* Once nothing is grey: clears weak references, deals with finalisers, and starts the sweep. */
void mpy__gc_finish_marking(mpy_gc *gc);

/* Makes everything unmarked again, and gives up a collection in pieces if one is marking. */
void mpy__gc_abandon_marking(mpy_gc *gc);

/* Sweeps what is left, and then sets when the next collection is due. */
void mpy__gc_finish_sweeping(mpy_gc *gc);

/* Counts a pause that began at that mpy__gc_time(). */
void mpy__gc_pause_ends(mpy_gc *gc, int64_t start);

MPY__INLINE mpy__word_range mpy__words_at(mpy__block_address place)
{
    const char *start = mpy__address_at(place);
    return (
        mpy__word_range){ (const mpy__word *)start,
                          (const mpy__word *)(start + mpy__blocks_from(place) * MPY__BLOCK_SIZE) };
}

/* The block of the lowest of `bits`. */
MPY__INLINE mpy__block_address mpy__lowest_place(mpy__area *area, size_t group, uint64_t bits)
{
    return (mpy__block_address){ area, group * MPY__GROUP_BLOCKS + (size_t)__builtin_ctzll(bits) };
}
