/* Where the heap's memory comes from: the host's one buffer, or areas that come and go. */
#include "gc/mark.h"

enum {
    SMALLEST_AREA = 8 * 1024,
    DOUBLE_UNTIL = 1024 * 1024,
    LIMIT_PER_AREA = 32, /* So that little of a small limit is tied up in the newest area. */
    LARGEST_RESERVE = 256 * 1024,
    LARGEST_AREA = 8 * 1024 * 1024, /* Sweeping one, or giving it back, makes a short pause. */
    BYTES_PER_GROUP = MPY__GROUP_SIZE + sizeof(mpy__group),
    /* The header, the final table entry, and the padding that aligns the blocks. */
    AREA_OVERHEAD = sizeof(mpy__area) + sizeof(mpy__group) + MPY__BLOCK_SIZE,
};

static size_t groups_within(size_t size)
{
    return size < AREA_OVERHEAD ? 0 : (size - AREA_OVERHEAD) / BYTES_PER_GROUP;
}

static void empty_area(mpy__area *area)
{
    memset(area->groups, 0, (mpy__area_group_count(area) + 1) * sizeof(mpy__group));
    memset(area->search_from, 0, sizeof area->search_from);
    area->first_grey = SIZE_MAX;
    mpy__poison(area->blocks, area->block_count * MPY__BLOCK_SIZE);
}

static mpy__area *add_area(mpy_gc *gc, void *memory, size_t size)
{
    size_t group_count = groups_within(size);
    mpy__area *area = memory;
    char *tables_end = (char *)&area->groups[group_count + 1];
    *area = (mpy__area){
        .blocks = tables_end + (-(uintptr_t)tables_end & (MPY__BLOCK_SIZE - 1)),
        .block_count = group_count * MPY__GROUP_BLOCKS,
        .held = size,
    };
    empty_area(area);
    size_t at = gc->area_count++;
    for (; at > 0 && (uintptr_t)gc->areas[at - 1] > (uintptr_t)area; at--)
        gc->areas[at] = gc->areas[at - 1];
    gc->areas[at] = area;
    gc->held += size;
    if (gc->marker)
        mpy__mark_survey(gc->marker);
    return area;
}

static void forget_areas(mpy_gc *gc)
{
    gc->areas = gc->first_areas;
    gc->area_capacity = MPY__COUNT(gc->first_areas);
}

void mpy__gc_init(mpy_gc *gc, const mpy__allocator *allocator, void *buffer, size_t limit)
{
    *gc = (mpy_gc){
        .allocator = *allocator, .limit = limit, .is_fixed = buffer != NULL, .work_ratio = 4
    };
    forget_areas(gc);
    if (buffer && groups_within(limit) != 0)
        add_area(gc, buffer, limit);
    mpy__gc_pace(gc, 0);
}

static void free_index(mpy_gc *gc)
{
    if (gc->areas != gc->first_areas)
        mpy__deallocate(&gc->allocator, gc->areas, gc->area_capacity * sizeof(mpy__area *));
}

static bool make_room_in_index(mpy_gc *gc)
{
    if (gc->area_count < gc->area_capacity)
        return true;
    size_t size = gc->area_capacity * sizeof(mpy__area *);
    mpy__area **areas = mpy__allocate(&gc->allocator, 4 * size);
    if (!areas)
        return false;
    memcpy(areas, gc->areas, size);
    free_index(gc);
    gc->areas = areas;
    gc->area_capacity *= 4;
    return true;
}

size_t mpy__gc_growth_left(const mpy_gc *gc)
{
    return gc->is_fixed ? 0 : groups_within(gc->limit - gc->held) * MPY__GROUP_BLOCKS;
}

/*
 * Survivors end up sprinkled over every area that is shared. So some of the limit is not taken
 * while there is another way, and then a buffer for which no hole is long enough still fits.
 */
static size_t reserved_blocks(const mpy_gc *gc)
{
    size_t unused = gc->limit - MPY__MIN(gc->live, gc->limit);
    bool is_nearly_full = unused < gc->limit / 8;
    return is_nearly_full ? 0 : MPY__MIN(unused / 3, (size_t)LARGEST_RESERVE) / MPY__BLOCK_SIZE;
}

mpy__area *mpy__gc_grow(mpy_gc *gc, size_t block_count, mpy__growth growth)
{
    size_t growth_left = mpy__gc_growth_left(gc);
    if (growth == MPY__GROW_AS_USUAL)
        growth_left -= MPY__MIN(reserved_blocks(gc), growth_left);
    if (block_count > growth_left || !make_room_in_index(gc))
        return NULL;
    if (growth == MPY__GROW_AS_USUAL) {
        size_t usual = gc->held < DOUBLE_UNTIL ? gc->held / 2 : gc->held / 8;
        usual = MPY__MIN(usual, gc->limit / LIMIT_PER_AREA);
        usual = MPY__MIN(MPY__MAX(usual, (size_t)SMALLEST_AREA), (size_t)LARGEST_AREA);
        block_count = MPY__MAX(block_count, MPY__MIN(usual / MPY__BLOCK_SIZE, growth_left));
    } else if (growth == MPY__GROW_BARELY) {
        block_count = MPY__MAX(block_count, growth_left / 8);
    }
    size_t group_count = mpy__round_up(block_count, MPY__GROUP_BLOCKS) / MPY__GROUP_BLOCKS;
    size_t size = AREA_OVERHEAD + group_count * BYTES_PER_GROUP;
    void *memory = mpy__allocate(&gc->allocator, size);
    if (!memory)
        return NULL;
    mpy__area *area = add_area(gc, memory, size);
    area->is_single = growth == MPY__GROW_SINGLE;
    return area;
}

/* The area stays in the index, for the caller to take out. */
static void release_area(mpy_gc *gc, mpy__area *area)
{
    if (gc->recent_area == area)
        gc->recent_area = NULL;
    gc->held -= area->held;
    mpy__unpoison(area->blocks, area->block_count * MPY__BLOCK_SIZE);
    if (!gc->is_fixed)
        mpy__deallocate(&gc->allocator, area, area->held);
}

static void remove_from_index(mpy_gc *gc, const mpy__area *area)
{
    size_t kept = 0;
    for (size_t i = 0; i < gc->area_count; i++)
        if (gc->areas[i] != area)
            gc->areas[kept++] = gc->areas[i];
    gc->area_count = kept;
}

void mpy__gc_remove_area(mpy_gc *gc, mpy__area *area)
{
    remove_from_index(gc, area);
    release_area(gc, area);
}

mpy__area *mpy__gc_detach_area(mpy_gc *gc, const void *block)
{
    mpy__area *area = gc->is_fixed || !block ? NULL : mpy__gc_locate_head(gc, block).area;
    if (area)
        remove_from_index(gc, area);
    return area;
}

void mpy__gc_adopt_area(mpy_gc *gc, mpy__area *area)
{
    MPY__ASSERT(!area || gc->area_count == 0);
    if (area)
        add_area(gc, area, area->held);
}

static size_t free_bytes_in(const mpy__area *area)
{
    return area->is_single ? 0 : (area->block_count - area->live_blocks) * MPY__BLOCK_SIZE;
}

bool mpy__gc_shrink(mpy_gc *gc, size_t spare, size_t most)
{
    if (gc->is_fixed || gc->marker)
        return false;
    size_t available = 0;
    for (size_t i = 0; i < gc->area_count; i++)
        available += free_bytes_in(gc->areas[i]);
    size_t kept = 0;
    for (size_t i = 0; i < gc->area_count; i++) {
        mpy__area *area = gc->areas[i];
        size_t without = available - free_bytes_in(area);
        if (area->live_blocks == 0 && !area->is_used && i - kept < most &&
            (area->is_single || without >= spare)) {
            available = without;
            release_area(gc, area);
        } else {
            gc->areas[kept++] = area;
        }
    }
    bool has_shrunk = kept != gc->area_count;
    gc->area_count = kept;
    return has_shrunk;
}

void mpy__gc_clear(mpy_gc *gc)
{
    while (gc->area_count != 0)
        release_area(gc, gc->areas[--gc->area_count]);
    free_index(gc);
    forget_areas(gc);
    gc->cursor = gc->run_end = NULL;
    gc->marker = NULL;
}

mpy__block_address mpy__gc_locate(const mpy_gc *gc, uintptr_t address)
{
    if (gc->area_count == 0)
        return (mpy__block_address){ NULL, 0 };
    mpy__area *const *first = gc->areas;
    for (size_t count = gc->area_count; count > 1; count -= count / 2)
        first = (uintptr_t)first[count / 2] <= address ? first + count / 2 : first;
    size_t block = (address - (uintptr_t)(*first)->blocks) / MPY__BLOCK_SIZE;
    return (mpy__block_address){ block < (*first)->block_count ? *first : NULL, block };
}

mpy__block_address mpy__gc_locate_head(const mpy_gc *gc, const void *address)
{
    mpy__block_address place = mpy__gc_locate(gc, (uintptr_t)address);
    if (place.area && mpy__address_at(place) == address &&
        mpy__group_at(place)->start & mpy__bit_at(place))
        return place;
    return (mpy__block_address){ NULL, 0 };
}
