/* Areas and their tables, as the allocator and the collector share them. */
#pragma once

#include "gc/heap.h"

enum { MPY__SIZE_CLASSES = 12 };

struct mpy__area {
    char *blocks;
    size_t block_count;  /* A multiple of MPY__GROUP_BLOCKS. */
    size_t held;         /* The size of the memory that this header starts. */
    size_t live_blocks;  /* As of the last sweep. */
    size_t first_queued; /* Where the search for those that wait for a finaliser goes on. */
    size_t first_grey;   /* No group before this one has a grey block. */
    /* For each size class, the first block that is worth a look. A collection resets them. */
    size_t search_from[MPY__SIZE_CLASSES];
    bool is_single; /* It holds one large allocation, and goes when that does. */
    bool is_used;   /* Something has been allocated in it since that sweep. */
    bool needs_sweep;
    /* One more than the blocks need, always free, so that every scan ends by itself. */
    mpy__group groups[];
};

/* A block by its place in the tables. `area` is NULL for an address outside the heap. */
typedef struct mpy__block_address {
    mpy__area *area;
    size_t block;
} mpy__block_address;

static inline size_t mpy__area_group_count(const mpy__area *area)
{
    return area->block_count / MPY__GROUP_BLOCKS;
}

static inline mpy__group *mpy__group_at(mpy__block_address place)
{
    return &place.area->groups[place.block / MPY__GROUP_BLOCKS];
}

static inline uint64_t mpy__bit_at(mpy__block_address place)
{
    return (uint64_t)1 << (place.block % MPY__GROUP_BLOCKS);
}

static inline char *mpy__address_at(mpy__block_address place)
{
    return place.area->blocks + place.block * MPY__BLOCK_SIZE;
}

static inline uint64_t mpy__tails(const mpy__group *group)
{
    return ~group->start & group->unmarked;
}

static inline uint64_t mpy__occupied(const mpy__group *group)
{
    return group->start | group->unmarked;
}

/* The number of blocks from the head at `place` to the end of its tail. */
static inline size_t mpy__blocks_from(mpy__block_address place)
{
    const mpy__group *group = mpy__group_at(place);
    uint64_t after_head = ~(uint64_t)1 << (place.block % MPY__GROUP_BLOCKS);
    uint64_t ends = ~mpy__tails(group) & after_head;
    while (ends == 0)
        ends = ~mpy__tails(++group);
    size_t end = (size_t)(group - place.area->groups) * MPY__GROUP_BLOCKS;
    return end + (size_t)__builtin_ctzll(ends) - place.block;
}

/* The block that `address` lies in. */
mpy__block_address mpy__gc_locate(const mpy_gc *gc, uintptr_t address);

/* The same, but only if an allocation starts exactly there. */
mpy__block_address mpy__gc_locate_head(const mpy_gc *gc, const void *address);

typedef enum mpy__growth {
    MPY__GROW_AS_USUAL, /* In proportion to the heap, and leaving a reserve below the limit. */
    MPY__GROW_BARELY,   /* By a small part of that reserve. */
    MPY__GROW_SINGLE,   /* For one allocation, which shares the area with no other. */
} mpy__growth;

/* Adds an area of at least `block_count` blocks, or returns NULL. */
mpy__area *mpy__gc_grow(mpy_gc *gc, size_t block_count, mpy__growth growth);

void mpy__gc_sweep(mpy__area *area);

/* Once all are swept: gives back up to `most` empty areas while `spare` free bytes remain, if any.
 */
bool mpy__gc_shrink(mpy_gc *gc, size_t spare, size_t most);
void mpy__gc_remove_area(mpy_gc *gc, mpy__area *area);

/* The blocks that the heap could still add. */
size_t mpy__gc_growth_left(const mpy_gc *gc);

/* Gives the rest of the current run back to the tables, which are exact only after that. */
void mpy__gc_retire_run(mpy_gc *gc);

/* Sets when the next step of the collection that is under way is due. */
void mpy__gc_schedule_step(mpy_gc *gc);

/* Work is due before `wanted` bytes are allocated. False if it has to be a whole collection. */
bool mpy__gc_ask_for_step(mpy_gc *gc, size_t wanted);
