/*
 * The heap as the VM uses it. It knows nothing of Python, and reports failure by NULL.
 *
 * Memory is a few areas of blocks. Small allocations bump a pointer through a run of free blocks
 * that was zeroed and entered in the table as a whole, so each only has to set its own start bit.
 */
#pragma once

#include <libmpy/gc.h>

#include "base/allocator.h"
#include "gc/sanitizer.h"

enum {
    MPY__BLOCK_SIZE = 4 * sizeof(uint64_t),
    MPY__GROUP_BLOCKS = 64,
    MPY__GROUP_SIZE = MPY__GROUP_BLOCKS * MPY__BLOCK_SIZE,
};

/* The tables for 64 blocks, one bit a block in each word. */
typedef struct mpy__group {
    /* (start, unmarked) is the allocation table: 00 FREE, 01 TAIL, 11 HEAD, 10 MARK. */
    uint64_t start;
    uint64_t unmarked;
    uint64_t leaf;   /* Holds no pointers. */
    uint64_t final;  /* Has a finaliser. */
    uint64_t pinned; /* A root: tracked, or with `final` waiting for its finaliser. */
    uint64_t grey;   /* Marked, but it did not fit on the mark stack to be scanned. */
} mpy__group;

typedef struct mpy__area mpy__area;

/* The C stack between one entry into the library and the host callback, if any, that it is in. */
typedef struct mpy__stack_segment {
    struct mpy__stack_segment *outer;
    const void *base;
    const void *top; /* NULL while it is running. */
} mpy__stack_segment;

/* What the heap's owner adds to a collection. Each is optional. */
typedef struct mpy__gc_hooks {
    void *context;
    /* Calls mpy__gc_mark_range() on its roots. */
    void (*mark_roots)(void *context);
    /*
     * Sees each unreachable allocation that has a finaliser, in the middle of the collection. True
     * queues it for mpy__gc_next_finalisable(). Without this hook, all are queued.
     */
    bool (*wants_finaliser)(void *context, void *block);
    /*
     * Then sees each that was not queued, as it dies. One that a queued allocation reaches is
     * spared, because that finaliser may use it. This may deallocate but not allocate.
     */
    void (*release)(void *context, void *block);
    /*
     * Clears weak references, with the help of mpy__gc_is_marked(). It is called when all that the
     * roots reach is marked, and again with `is_last` when all that finalisers reach is too.
     */
    void (*clear_weak)(void *context, bool is_last);
    /*
     * An owner that keeps to barrier.h has these two. The first asks it to call mpy__gc_step()
     * soon, at a point where no built-in is under way. The second tells how many bytes were just
     * marked.
     */
    void (*request_step)(void *context);
    void (*charge)(void *context, size_t bytes);
} mpy__gc_hooks;

/* Whole collections and steps. The lengths are in nanoseconds. */
typedef struct mpy__gc_pauses {
    uint64_t count;
    uint64_t total;
    uint64_t longest;
} mpy__gc_pauses;

struct mpy_gc {
    /* The current run, which lies within one group. */
    char *cursor;
    char *run_end;
    mpy__group *run_group;
    char *run_group_blocks;
    struct mpy__marker *marker; /* While marking. */

    mpy__area *recent_area; /* Where the search for a run starts. */
    mpy__area **areas;      /* In order of address. */
    size_t area_count;
    size_t area_capacity;
    mpy__area *first_areas[4]; /* `areas`, until there are more. */

    size_t held;
    size_t limit;
    size_t live;       /* After the last collection. */
    size_t allocated;  /* Bytes since the last collection. */
    size_t allowance;  /* The next should be over when `allocated` passes this. */
    size_t next_work;  /* The same for the next step, or else for a whole collection. */
    size_t paid_until; /* The part of `allocated` that steps have done their marking for. */
    size_t root_work;  /* What a step may mark beyond its budget, in order to finish. */
    size_t threshold;  /* If not 0, a cap on `allowance`. */
    size_t collections;
    size_t queued;     /* Allocations that wait for their finaliser. */
    size_t queue_area; /* The search for them goes round the areas, and has come to this one. */
    uint32_t locks;
    uint8_t work_ratio; /* Bytes to mark for each that is allocated. */
    uint8_t streak;     /* Collections since mpy__gc_rest(), up to a few. */
    bool wants_step;
    bool is_sweeping;
    bool lacks_barriers; /* So every collection is whole. */
    bool is_checked;     /* See mpy__gc_step_checked(). */
    bool is_fixed;
    bool is_collecting;
    bool is_disabled;
    bool is_stressed;
    bool is_tight; /* Until the next collection, only the smallest holes are left. */

    mpy__allocator allocator;
    mpy__stack_segment *segments;
    mpy__gc_hooks hooks;
    mpy__gc_pauses pauses;
};

/*
 * Starts a heap of at most `limit` bytes, in `buffer` if that is not NULL. A heap that grows takes
 * no memory until its first allocation.
 */
void mpy__gc_init(mpy_gc *gc, const mpy__allocator *allocator, void *buffer, size_t limit);

/* Forgets every allocation, and gives back all that came from the allocator. */
void mpy__gc_clear(mpy_gc *gc);

/* A flag of mpy__gc_allocate_slowly(): the caller zeroes the `size` bytes, and may stop halfway. */
enum { MPY__GC_NOT_ZEROED = 1 << 30 };

/* A flag of an allocation, beside those of mpy_gc_allocate(): it succeeds in a locked heap. */
enum { MPY__GC_IGNORES_LOCK = 1 << 16 };

/* Takes the area that holds `block` out of a growing heap, which is about to be cleared. */
mpy__area *mpy__gc_detach_area(mpy_gc *gc, const void *block);

/* Gives such an area, emptied, to a new heap. */
void mpy__gc_adopt_area(mpy_gc *gc, mpy__area *area);

void *mpy__gc_allocate_slowly(mpy_gc *gc, size_t size, uint32_t flags);

/* The allocation if the current run has room for it, otherwise NULL. `size` is not 0. */
MPY__INLINE void *mpy__gc_bump(mpy_gc *gc, size_t size, uint32_t flags)
{
    char *block = gc->cursor;
    if (MPY__UNLIKELY(size > (size_t)(gc->run_end - block)))
        return NULL;
    gc->cursor = block + mpy__round_up(size, MPY__BLOCK_SIZE);
    uint64_t bit = (uint64_t)1 << ((size_t)(block - gc->run_group_blocks) / MPY__BLOCK_SIZE);
    mpy__group *group = gc->run_group;
    group->start |= bit;
    if (flags & MPY_GC_NO_POINTERS)
        group->leaf |= bit;
    if (flags & MPY_GC_FINALISE)
        group->final |= bit;
    if (flags & MPY_GC_TRACKED)
        group->pinned |= bit;
    mpy__unpoison(block, size);
    if (!block)
        __builtin_unreachable();
    return block;
}

/* Zeroed memory, or NULL. `size` is not 0, and `flags` are those of mpy_gc_allocate(). */
MPY__INLINE void *mpy__gc_allocate(mpy_gc *gc, size_t size, uint32_t flags)
{
    void *block = mpy__gc_bump(gc, size, flags);
    return MPY__LIKELY(block) ? block : mpy__gc_allocate_slowly(gc, size, flags);
}

/* As realloc(), for an allocation of this heap. */
void *mpy__gc_reallocate(mpy_gc *gc, void *block, size_t size);
void mpy__gc_deallocate(mpy_gc *gc, void *block);

/* Frees the end of an allocation, in place. `size` is not 0. */
void mpy__gc_truncate(mpy_gc *gc, void *block, size_t size);

/* An allocator whose memory is tracked in this heap and not scanned. */
mpy__allocator mpy__gc_allocator(mpy_gc *gc);

/* While `locks` is not 0, every allocation without MPY__GC_IGNORES_LOCK fails. */
void mpy__gc_set_locks(mpy_gc *gc, uint32_t locks);
void mpy__gc_set_threshold(mpy_gc *gc, size_t threshold);

/* The owner has finished a piece of work, so the room that it got for being busy can go back. */
void mpy__gc_rest(mpy_gc *gc);

/* Sets when the next collection is due, given the bytes that are alive. */
void mpy__gc_pace(mpy_gc *gc, size_t live);

void mpy__gc_collect(mpy_gc *gc);

/* Does the step that `wants_step` asks for. */
void mpy__gc_step(mpy_gc *gc);

/* For spare time: is a collection under way or halfway due, and a small step of it. */
bool mpy__gc_has_work(const mpy_gc *gc);
void mpy__gc_step_early(mpy_gc *gc);

/*
 * A step for tests, which leaves all that is reachable black. It returns a place where a reference
 * has been stored without the barrier since the last, or NULL.
 */
const void *mpy__gc_step_checked(mpy_gc *gc);

/* The monotonic clock that pauses are measured by, in nanoseconds. */
int64_t mpy__gc_time(void);

/* For an owner that is about to run code which knows nothing of the barrier. */
void mpy__gc_forgo_barriers(mpy_gc *gc);

/* The size of the allocation at `block`, rounded up to whole blocks; 0 if none starts there. */
size_t mpy__gc_size(const mpy_gc *gc, const void *block);

/* For the `mark_roots` hook and the barrier: keeps what the words in the range point at. */
void mpy__gc_mark_range(mpy_gc *gc, const void *start, size_t size);

/* For the `clear_weak` hook. What is not in this heap counts as marked. */
bool mpy__gc_is_marked(const mpy_gc *gc, const void *block);

/* As if the allocation had been made with MPY_GC_FINALISE. */
void mpy__gc_set_finaliser(mpy_gc *gc, const void *block);

/* Visits every allocation that has a finaliser, reachable or not. `visit` must not allocate. */
void mpy__gc_each_finalisable(mpy_gc *gc, void (*visit)(void *context, void *block), void *context);

/* Takes one allocation off the finaliser queue, or returns NULL. */
void *mpy__gc_next_finalisable(mpy_gc *gc);

/* Treats every allocation that has a finaliser as unreachable. */
void mpy__gc_condemn_all(mpy_gc *gc);

/* Clears the C stack below the caller, where old words would show through the gaps in new frames.
 */
void mpy__gc_scrub_stack(void);

/* Calls `body` as a new segment of the stack, whose frames are roots. It must not unwind. */
void mpy__gc_with_stack(mpy_gc *gc, void (*body)(void *context), void *context);

/* Calls `body`, which runs host code and may enter the library again, outside the segment. */
void mpy__gc_without_stack(mpy_gc *gc, void (*body)(void *context), void *context);
