/*
 * Finding free blocks when the current run is used up, and giving blocks back.
 *
 * A small request takes a whole run, which later ones bump through. A larger one takes just what it
 * needs and leaves the run alone. The largest get an area of their own. Each size class remembers
 * how far it has searched, so between two collections it passes over the tables once.
 */
#include "gc/area.h"

enum {
    SMALL_BLOCKS = 4,         /* The first size class, and the shortest run. */
    RUN_STARTING_BLOCKS = 16, /* A request of up to so many is small. */
};

/* Free blocks that were found. */
typedef struct stretch {
    mpy__block_address place;
    size_t count;
} stretch;

static uint64_t bits_between(size_t first, size_t end)
{
    return (UINT64_MAX << first) & (UINT64_MAX >> (MPY__GROUP_BLOCKS - end));
}

/* Turns FREE blocks into TAIL, and TAIL into FREE. */
static void toggle_tails(mpy__block_address place, size_t count)
{
    mpy__group *group = mpy__group_at(place);
    for (size_t first = place.block % MPY__GROUP_BLOCKS; count != 0; first = 0) {
        size_t end = MPY__MIN(first + count, (size_t)MPY__GROUP_BLOCKS);
        group++->unmarked ^= bits_between(first, end);
        count -= end - first;
    }
}

void mpy__gc_retire_run(mpy_gc *gc)
{
    if (gc->cursor == gc->run_end)
        return;
    gc->run_group->unmarked &=
        ~bits_between((size_t)(gc->cursor - gc->run_group_blocks) / MPY__BLOCK_SIZE,
                      (size_t)(gc->run_end - gc->run_group_blocks) / MPY__BLOCK_SIZE);
    gc->run_end = gc->cursor;
}

/* The first block from `block` that is occupied, or else `end`. */
static size_t next_occupied(const mpy__area *area, size_t block, size_t end)
{
    while (block < end) {
        uint64_t bits = mpy__occupied(&area->groups[block / MPY__GROUP_BLOCKS]);
        bits >>= block % MPY__GROUP_BLOCKS;
        if (bits != 0)
            return MPY__MIN(block + (size_t)__builtin_ctzll(bits), end);
        block = mpy__round_up(block + 1, MPY__GROUP_BLOCKS);
    }
    return end;
}

static size_t size_class(size_t count)
{
    size_t doublings = 64 - (size_t)__builtin_clzll((count - 1) | (SMALL_BLOCKS - 1)) - 2;
    return MPY__MIN(doublings, (size_t)MPY__SIZE_CLASSES - 1);
}

/* The bits at which `length` set bits in a row start. */
static uint64_t starts_of_runs(uint64_t bits, size_t length)
{
    for (size_t found = 1; found < length && bits != 0;) {
        size_t shift = MPY__MIN(found, length - found);
        bits = shift < MPY__GROUP_BLOCKS ? bits & bits >> shift : 0;
        found += shift;
    }
    return bits;
}

/* For a small request: all of a run of at least `count` free blocks, within one group. */
MPY__INLINE stretch search_for_run(mpy__area *area, size_t count)
{
    size_t *from = &area->search_from[size_class(count)];
    for (size_t at = *from; at < area->block_count; *from = at) {
        size_t base = at - at % MPY__GROUP_BLOCKS;
        uint64_t vacant = ~mpy__occupied(&area->groups[at / MPY__GROUP_BLOCKS]);
        uint64_t starts = starts_of_runs(vacant & UINT64_MAX << (at - base), count);
        at = base + MPY__GROUP_BLOCKS;
        if (starts == 0)
            continue;
        size_t first = (size_t)__builtin_ctzll(starts);
        uint64_t beyond = ~vacant & UINT64_MAX << first;
        *from = beyond ? base + (size_t)__builtin_ctzll(beyond) : at;
        return (stretch){ { area, base + first }, *from - base - first };
    }
    return (stretch){ 0 };
}

/* For a larger one: just `count` free blocks, which may go on into later groups. */
static stretch search_for_stretch(mpy__area *area, size_t count)
{
    size_t *from = &area->search_from[size_class(count)];
    for (size_t at = *from; at < area->block_count; *from = at) {
        size_t base = at - at % MPY__GROUP_BLOCKS;
        uint64_t vacant = ~mpy__occupied(&area->groups[at / MPY__GROUP_BLOCKS]);
        vacant &= UINT64_MAX << (at - base);
        uint64_t starts = starts_of_runs(vacant, count);
        at = base + MPY__GROUP_BLOCKS;
        if (starts == 0 && vacant >> 63 == 0)
            continue;
        size_t first = starts    ? base + (size_t)__builtin_ctzll(starts)
                       : ~vacant ? at - (size_t)__builtin_clzll(~vacant)
                                 : base;
        at = next_occupied(area, first, MPY__MIN(first + count, area->block_count));
        if (at - first >= count) {
            *from = at;
            return (stretch){ { area, first }, at - first };
        }
    }
    return (stretch){ 0 };
}

/*
 * Small and larger requests start from opposite ends of the heap. Otherwise small survivors would
 * be sprinkled over every stretch that is long enough for the larger ones.
 */
static stretch search(mpy_gc *gc, size_t count)
{
    bool is_small = count <= RUN_STARTING_BLOCKS;
    stretch found =
        is_small && gc->recent_area ? search_for_run(gc->recent_area, count) : (stretch){ 0 };
    for (size_t i = 0; found.count == 0 && i < gc->area_count; i++) {
        mpy__area *area = gc->areas[is_small ? i : gc->area_count - 1 - i];
        if (MPY__UNLIKELY(area->needs_sweep))
            mpy__gc_sweep(area);
        if (!area->is_single)
            found = is_small ? search_for_run(area, count) : search_for_stretch(area, count);
    }
    if (is_small && found.count != 0)
        gc->recent_area = found.place.area;
    return found;
}

/* The smaller the limit, the more it matters that the room of a dead buffer can be used whole. */
static bool is_large(const mpy_gc *gc, size_t count)
{
    enum { ALWAYS = 128 * 1024, NEVER_UNDER = 8 * 1024, LIMIT_PER_LARGE = 128 };
    size_t size = count * MPY__BLOCK_SIZE;
    return size >= NEVER_UNDER && size >= MPY__MIN(gc->limit / LIMIT_PER_LARGE, (size_t)ALWAYS);
}

static stretch search_or_grow(mpy_gc *gc, size_t count)
{
    mpy__area *single = is_large(gc, count) ? mpy__gc_grow(gc, count, MPY__GROW_SINGLE) : NULL;
    if (single)
        return (stretch){ { single, 0 }, count };
    /* Starting a run costs too much to do for the smallest holes, until nothing else is left. */
    count = MPY__MAX(count, (size_t)SMALL_BLOCKS);
    stretch found = search(gc, count);
    if (found.count == 0 && !is_large(gc, count) && mpy__gc_grow(gc, count, MPY__GROW_AS_USUAL))
        found = search(gc, count);
    return found;
}

/* Finds what was freed by hand, or was too small for an earlier request, without a collection. */
static stretch search_from_start(mpy_gc *gc, size_t count)
{
    mpy__gc_retire_run(gc);
    for (size_t i = 0; i < gc->area_count; i++)
        memset(gc->areas[i]->search_from, 0, sizeof gc->areas[i]->search_from);
    return search(gc, count);
}

/* What fills most of a group gets an area of its own, which returns to the reserve when it dies. */
static stretch take_from_reserve(mpy_gc *gc, size_t count)
{
    bool is_single = count > MPY__GROUP_BLOCKS / 2;
    mpy__area *area = mpy__gc_grow(gc, count, is_single ? MPY__GROW_SINGLE : MPY__GROW_BARELY);
    return !area ? (stretch){ 0 } : is_single ? (stretch){ { area, 0 }, count } : search(gc, count);
}

static bool is_work_due(const mpy_gc *gc, size_t count)
{
    return gc->is_stressed || gc->allocated + count * MPY__BLOCK_SIZE > gc->next_work;
}

/* The usual way to the next run: a little further on in the same area. */
MPY__INLINE stretch next_run(const mpy_gc *gc, size_t count)
{
    if (count > SMALL_BLOCKS || !gc->recent_area || gc->is_tight || is_work_due(gc, count))
        return (stretch){ 0 };
    return search_for_run(gc->recent_area, SMALL_BLOCKS);
}

static MPY__NOINLINE stretch find_blocks(mpy_gc *gc, size_t count)
{
    bool has_collected = is_work_due(gc, count) && !gc->is_disabled &&
                         !mpy__gc_ask_for_step(gc, count * MPY__BLOCK_SIZE);
    if (has_collected)
        mpy__gc_collect(gc);
    stretch found = gc->is_tight ? search(gc, count) : search_or_grow(gc, count);
    if (found.count != 0)
        return found;
    if (!has_collected && !gc->is_disabled) {
        mpy__gc_collect(gc);
        found = search_or_grow(gc, count);
    }
    /* Empty areas that were kept in reserve may be all that stands between us and the limit. */
    if (found.count == 0 && !gc->is_disabled)
        mpy__gc_shrink(gc, 0, SIZE_MAX);
    if (found.count == 0)
        found = search_or_grow(gc, count);
    if (found.count != 0)
        return found;
    gc->is_tight = count < SMALL_BLOCKS;
    found = search_from_start(gc, count);
    return found.count != 0 ? found : take_from_reserve(gc, count);
}

static void enter_head(mpy__block_address place, uint32_t flags)
{
    mpy__group *group = mpy__group_at(place);
    uint64_t bit = mpy__bit_at(place);
    group->start |= bit;
    group->leaf |= flags & MPY_GC_NO_POINTERS ? bit : 0;
    group->final |= flags & MPY_GC_FINALISE ? bit : 0;
    group->pinned |= flags & MPY_GC_TRACKED ? bit : 0;
}

void *mpy__gc_allocate_slowly(mpy_gc *gc, size_t size, uint32_t flags)
{
    if ((gc->locks != 0 && !(flags & MPY__GC_IGNORES_LOCK)) || gc->is_collecting ||
        size > gc->limit)
        return NULL;
    size_t count = mpy__round_up(size, MPY__BLOCK_SIZE) / MPY__BLOCK_SIZE;
    if (count <= RUN_STARTING_BLOCKS)
        mpy__gc_retire_run(gc);
    stretch found = next_run(gc, count);
    if (found.count == 0)
        found = find_blocks(gc, count);
    if (found.count == 0)
        return NULL;
    /* Without a run, the next allocation comes here too, and meets the lock or collects. */
    if (gc->is_stressed || gc->locks != 0)
        found.count = count;

    char *block = mpy__address_at(found.place);
    size_t taken = found.count * MPY__BLOCK_SIZE;
    mpy__unpoison(block, taken);
    size_t skipped = flags & MPY__GC_NOT_ZEROED ? size : 0;
    memset(block + skipped, 0, taken - skipped);
    mpy__poison(block + size, taken - size);
    toggle_tails(found.place, found.count);
    found.place.area->is_used = true;
    enter_head(found.place, flags);
    gc->allocated += taken;
    if (found.count > count) {
        gc->cursor = block + count * MPY__BLOCK_SIZE;
        gc->run_end = block + taken;
        gc->run_group = mpy__group_at(found.place);
        gc->run_group_blocks = block - found.place.block % MPY__GROUP_BLOCKS * MPY__BLOCK_SIZE;
    }
    return block;
}

size_t mpy__gc_size(const mpy_gc *gc, const void *block)
{
    mpy__block_address place = mpy__gc_locate_head(gc, block);
    if (!place.area)
        return 0;
    size_t size = mpy__blocks_from(place) * MPY__BLOCK_SIZE;
    /* The unused part of the run looks like a tail of the allocation before it. */
    bool is_before_run = (const char *)block + size == gc->run_end;
    return is_before_run ? size - (size_t)(gc->run_end - gc->cursor) : size;
}

/* Leaves the head a tail. */
static void remove_head(mpy_gc *gc, mpy__block_address place)
{
    mpy__group *group = mpy__group_at(place);
    uint64_t others = ~mpy__bit_at(place);
    gc->queued -= (group->final & group->pinned & ~others) != 0;
    group->start &= others;
    group->unmarked |= ~others;
    group->leaf &= others;
    group->final &= others;
    group->pinned &= others;
    group->grey &= others;
}

/* Gives the newest allocation back to the run, so that short-lived scratch memory costs nothing. */
static bool return_to_run(mpy_gc *gc, char *block, size_t size)
{
    if (block + size != gc->cursor || gc->cursor == gc->run_end)
        return false;
    if (block < gc->run_group_blocks) {
        mpy__gc_retire_run(gc);
        return false;
    }
    mpy__unpoison(block, size);
    memset(block, 0, size);
    gc->cursor = block;
    return true;
}

/*
 * Freed blocks still count towards the next collection, because the search may not come back to
 * them before it. Otherwise a program that frees all it allocates would grow the heap to its limit.
 */
void mpy__gc_deallocate(mpy_gc *gc, void *block)
{
    mpy__block_address place = mpy__gc_locate_head(gc, block);
    size_t size = mpy__gc_size(gc, block);
    bool is_in_run = return_to_run(gc, block, size);
    remove_head(gc, place);
    mpy__poison(block, size);
    if (is_in_run)
        return;
    toggle_tails(place, size / MPY__BLOCK_SIZE);
    size_t *from = &place.area->search_from[size_class(size / MPY__BLOCK_SIZE)];
    if (size > (size_t)SMALL_BLOCKS * MPY__BLOCK_SIZE)
        *from = MPY__MIN(*from, place.block);
    if (place.area->is_single && !gc->is_collecting && !gc->marker) {
        gc->allocated -= MPY__MIN(gc->allocated, size);
        mpy__gc_remove_area(gc, place.area);
    }
}

void mpy__gc_truncate(mpy_gc *gc, void *block, size_t size)
{
    mpy__block_address end = mpy__gc_locate_head(gc, block);
    size_t kept = mpy__round_up(size, MPY__BLOCK_SIZE);
    if (end.area->is_single || kept >= mpy__gc_size(gc, block))
        return;
    /* The end becomes an allocation of its own, just long enough to be freed. */
    end.block += kept / MPY__BLOCK_SIZE;
    enter_head(end, MPY_GC_NO_POINTERS);
    mpy__gc_deallocate(gc, mpy__address_at(end));
}

void *mpy__gc_reallocate(mpy_gc *gc, void *block, size_t size)
{
    size_t old_size = mpy__gc_size(gc, block);
    mpy__unpoison(block, old_size);
    if (size <= old_size && old_size - size < MPY__BLOCK_SIZE) {
        memset((char *)block + size, 0, old_size - size);
        return block;
    }
    mpy__block_address place = mpy__gc_locate_head(gc, block);
    mpy__group *group = mpy__group_at(place);
    uint64_t bit = mpy__bit_at(place);
    uint32_t flags = (group->leaf & bit ? MPY_GC_NO_POINTERS : 0) |
                     (group->final & bit ? MPY_GC_FINALISE : 0) |
                     (group->pinned & bit ? MPY_GC_TRACKED : 0);

    /* The caller may hold the only pointer to it. */
    group->pinned |= bit;
    void *moved = mpy__gc_allocate(gc, size, flags);
    if (!(flags & MPY_GC_TRACKED))
        group->pinned &= ~bit;
    if (moved) {
        memcpy(moved, block, MPY__MIN(size, old_size));
        gc->queued += flags & MPY_GC_FINALISE && flags & MPY_GC_TRACKED;
        mpy__gc_deallocate(gc, block);
    }
    return moved;
}

static void *allocate_tracked(void *gc, void *block, MPY__UNUSED size_t old_size, size_t new_size)
{
    if (new_size == 0) {
        mpy__gc_deallocate(gc, block);
        return NULL;
    }
    return block ? mpy__gc_reallocate(gc, block, new_size)
                 : mpy__gc_allocate(gc, new_size, MPY_GC_TRACKED | MPY_GC_NO_POINTERS);
}

mpy__allocator mpy__gc_allocator(mpy_gc *gc)
{
    return (mpy__allocator){ allocate_tracked, gc };
}

void mpy__gc_set_locks(mpy_gc *gc, uint32_t locks)
{
    if (locks != 0)
        mpy__gc_retire_run(gc);
    gc->locks = locks;
}
