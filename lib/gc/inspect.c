/* Figures and the block map. They are read from the tables, so they are exact. */
#include "gc/area.h"

typedef struct totals {
    size_t blocks;
    size_t used_blocks;
    size_t allocations;
} totals;

static totals add_up(const mpy_gc *gc)
{
    totals sum = { 0 };
    for (size_t i = 0; i < gc->area_count; i++) {
        mpy__area *area = gc->areas[i];
        if (area->needs_sweep && !gc->is_collecting)
            mpy__gc_sweep(area);
        sum.blocks += area->block_count;
        for (size_t g = 0; g < mpy__area_group_count(area); g++) {
            sum.used_blocks += (size_t)__builtin_popcountll(mpy__occupied(&area->groups[g]));
            sum.allocations += (size_t)__builtin_popcountll(area->groups[g].start);
        }
    }
    sum.used_blocks -= ((uintptr_t)gc->run_end - (uintptr_t)gc->cursor) / MPY__BLOCK_SIZE;
    return sum;
}

static size_t free_blocks(const mpy_gc *gc)
{
    totals sum = add_up(gc);
    return sum.blocks - sum.used_blocks + mpy__gc_growth_left(gc);
}

size_t mpy_gc_get_stat(const mpy_gc *gc, mpy_gc_stat stat)
{
    if (!gc)
        return 0;
    switch (stat) {
    case MPY_GC_STAT_USED_BYTES:
        return add_up(gc).used_blocks * MPY__BLOCK_SIZE;
    case MPY_GC_STAT_FREE_BYTES:
        return free_blocks(gc) * MPY__BLOCK_SIZE;
    case MPY_GC_STAT_HELD_BYTES:
        return gc->held;
    case MPY_GC_STAT_LIMIT_BYTES:
        return gc->limit;
    case MPY_GC_STAT_ALLOCATIONS:
        return add_up(gc).allocations;
    case MPY_GC_STAT_COLLECTIONS:
        return gc->collections;
    case MPY_GC_STAT_BLOCK_BYTES:
        return MPY__BLOCK_SIZE;
    case MPY_GC_STAT_ENABLED:
        return !gc->is_disabled;
    default:
        return 0;
    }
}

size_t mpy_gc_block_size(const mpy_gc *gc, const void *block)
{
    return gc ? mpy__gc_size(gc, block) : 0;
}

static char map_character(const mpy_gc *gc, mpy__block_address place)
{
    const mpy__group *group = mpy__group_at(place);
    uint64_t bit = mpy__bit_at(place);
    uintptr_t address = (uintptr_t)mpy__address_at(place);
    bool is_in_run = address >= (uintptr_t)gc->cursor && address < (uintptr_t)gc->run_end;
    if (!(group->start & bit))
        return group->unmarked & bit && !is_in_run ? '=' : '.';
    if (group->final & bit)
        return 'F';
    if (group->pinned & bit)
        return 'T';
    return group->leaf & bit ? 'd' : 'h';
}

mpy_status mpy_gc_write_map(const mpy_gc *gc, mpy_write_fn write, void *userdata)
{
    mpy_status status = gc && write ? MPY_OK : MPY_ERR_INVALID;
    for (size_t i = 0; status == MPY_OK && i < gc->area_count; i++) {
        mpy__block_address place = { gc->areas[i], 0 };
        while (status == MPY_OK && place.block < place.area->block_count) {
            char line[MPY__GROUP_BLOCKS + 1];
            for (size_t column = 0; column < MPY__GROUP_BLOCKS; column++, place.block++)
                line[column] = map_character(gc, place);
            line[MPY__GROUP_BLOCKS] = '\n';
            status = write(userdata, line, sizeof line);
        }
    }
    return status;
}
