/*
 * A whole collection, and what follows the marking in any: finalisers and sweeping.
 *
 * Sweeping touches only the tables, 64 blocks at a time. An area is swept before anything is
 * allocated in it.
 */
#include "gc/mark.h"
#include "platform/clock.h"

/* Finalisers */

/* Visits the unmarked allocations that have a finaliser, and are not yet in the queue. False if
 * none. */
static bool each_condemned(mpy_gc *gc, void (*visit)(mpy_gc *, mpy__group *, mpy__block_address))
{
    bool has_any = false;
    for (size_t i = 0; i < gc->area_count; i++) {
        mpy__area *area = gc->areas[i];
        for (size_t g = 0; g < mpy__area_group_count(area); g++) {
            mpy__group *group = &area->groups[g];
            for (uint64_t left = UINT64_MAX;
                 (left &= group->final & group->unmarked & ~group->pinned) != 0; left &= left - 1) {
                visit(gc, group, mpy__lowest_place(area, g, left));
                has_any = true;
            }
        }
    }
    return has_any;
}

static void queue_if_wanted(mpy_gc *gc, mpy__group *group, mpy__block_address place)
{
    if (gc->hooks.wants_finaliser &&
        !gc->hooks.wants_finaliser(gc->hooks.context, mpy__address_at(place)))
        return;
    group->pinned |= mpy__bit_at(place);
    gc->queued++;
}

static void release(mpy_gc *gc, mpy__group *group, mpy__block_address place)
{
    group->final &= ~mpy__bit_at(place);
    gc->hooks.release(gc->hooks.context, mpy__address_at(place));
}

void mpy__gc_condemn_all(mpy_gc *gc)
{
    mpy__gc_retire_run(gc);
    mpy__gc_abandon_marking(gc);
    mpy__gc_finish_sweeping(gc);
    gc->is_collecting = true;
    each_condemned(gc, queue_if_wanted);
    each_condemned(gc, release);
    gc->is_collecting = false;
}

void mpy__gc_set_finaliser(mpy_gc *gc, const void *block)
{
    mpy__block_address place = mpy__gc_locate_head(gc, block);
    MPY__ASSERT(place.area);
    place.area->groups[place.block / MPY__GROUP_BLOCKS].final |= mpy__bit_at(place);
}

void mpy__gc_each_finalisable(mpy_gc *gc, void (*visit)(void *context, void *block), void *context)
{
    for (size_t i = 0; i < gc->area_count; i++) {
        mpy__area *area = gc->areas[i];
        for (size_t g = 0; g < mpy__area_group_count(area); g++)
            for (uint64_t bits = area->groups[g].final; bits != 0; bits &= bits - 1)
                visit(context, mpy__address_at(mpy__lowest_place(area, g, bits)));
    }
}

void *mpy__gc_next_finalisable(mpy_gc *gc)
{
    for (; gc->queued != 0; gc->queue_area++) {
        gc->queue_area %= gc->area_count;
        mpy__area *area = gc->areas[gc->queue_area];
        for (size_t g = area->first_queued; g < mpy__area_group_count(area); g++) {
            uint64_t waiting = area->groups[g].final & area->groups[g].pinned;
            if (waiting == 0)
                continue;
            mpy__block_address place = mpy__lowest_place(area, g, waiting);
            area->groups[g].final &= ~mpy__bit_at(place);
            area->groups[g].pinned &= ~mpy__bit_at(place);
            area->first_queued = g;
            gc->queued--;
            return mpy__address_at(place);
        }
        area->first_queued = 0;
    }
    return NULL;
}

static void clear_weak(mpy_gc *gc, bool is_last)
{
    if (gc->hooks.clear_weak)
        gc->hooks.clear_weak(gc->hooks.context, is_last);
}

void mpy__gc_finish_marking(mpy_gc *gc)
{
    mpy__gc_retire_run(gc);
    clear_weak(gc, false);
    size_t queued = gc->queued;
    bool has_condemned = each_condemned(gc, queue_if_wanted);
    if (gc->queued != queued) {
        mpy__mark_pinned(gc);
        mpy__mark_all(gc);
    }
    clear_weak(gc, true);
    if (has_condemned)
        each_condemned(gc, release);
    for (size_t i = 0; i < gc->area_count; i++)
        gc->areas[i]->needs_sweep = true;
    gc->marker = NULL;
    gc->recent_area = NULL;
    gc->is_sweeping = true;
    gc->allocated = 0;
    gc->collections++;
}

/* Sweeping */

static void poison_dead(MPY__UNUSED mpy__area *area, MPY__UNUSED size_t group,
                        MPY__UNUSED uint64_t dead)
{
#ifdef MPY__HAVE_ASAN
    for (; dead != 0; dead &= dead - 1)
        mpy__poison(mpy__address_at(mpy__lowest_place(area, group, dead)), MPY__BLOCK_SIZE);
#endif
}

void mpy__gc_sweep(mpy__area *area)
{
    uint64_t carry = 0; /* The last block of the group before was dead. */
    area->live_blocks = 0;
    for (size_t g = 0; g < mpy__area_group_count(area); g++) {
        mpy__group *group = &area->groups[g];
        uint64_t tails = mpy__tails(group);
        /* One that is pinned and unmarked was made while marking, and holds no pointers. */
        uint64_t dead_heads = group->start & group->unmarked & ~group->pinned;
        /* Adding a bit to the start of a run of ones flips the whole run. */
        uint64_t dead_tails = ((tails + ((dead_heads << 1 | carry) & tails)) ^ tails) & tails;
        carry = (dead_heads | dead_tails) >> 63;
        poison_dead(area, g, dead_heads | dead_tails);
        group->start &= ~dead_heads;
        group->unmarked = group->start | (tails & ~dead_tails);
        group->leaf &= group->start;
        if (group->unmarked != 0)
            area->live_blocks += (size_t)__builtin_popcountll(group->unmarked);
    }
    memset(area->search_from, 0, sizeof area->search_from);
    area->needs_sweep = area->is_used = false;
}

void mpy__gc_finish_sweeping(mpy_gc *gc)
{
    if (!gc->is_sweeping)
        return;
    size_t live = 0;
    for (size_t i = 0; i < gc->area_count; i++) {
        if (gc->areas[i]->needs_sweep)
            mpy__gc_sweep(gc->areas[i]);
        live += gc->areas[i]->live_blocks * MPY__BLOCK_SIZE;
    }
    gc->is_sweeping = false;
    mpy__gc_pace(gc, live);
}

/* All at once */

int64_t mpy__gc_time(void)
{
    int64_t now = 0;
    mpy__platform_read_clock(MPY__CLOCK_MONOTONIC, &now);
    return now;
}

void mpy__gc_pause_ends(mpy_gc *gc, int64_t start)
{
    uint64_t length = (uint64_t)(mpy__gc_time() - start);
    gc->pauses.count++;
    gc->pauses.total += length;
    gc->pauses.longest = MPY__MAX(gc->pauses.longest, length);
}

MPY__NOINLINE static void collect_from(mpy_gc *gc, const void *stack_top)
{
    mpy__marker marker;
    mpy__mark_start(gc, &marker);
    mpy__mark_roots(gc, stack_top);
    mpy__mark_pinned(gc);
    mpy__mark_all(gc);
    if (gc->hooks.charge)
        gc->hooks.charge(gc->hooks.context, gc->live);
    mpy__gc_finish_marking(gc);
    mpy__gc_finish_sweeping(gc);
    mpy__gc_shrink(gc, gc->allowance + gc->allowance / 2, SIZE_MAX);
}

/* The marker must not be scanned, and in WebAssembly a frame's address is below its variables. */
MPY__NOINLINE static void collect_below_registers(mpy_gc *gc)
{
    collect_from(gc, __builtin_frame_address(0));
}

/* It starts afresh, so it relies on no barrier, and may happen in the middle of any built-in. */
void mpy__gc_collect(mpy_gc *gc)
{
    __builtin_unwind_init();
    int64_t start = mpy__gc_time();
    mpy__gc_retire_run(gc);
    gc->is_collecting = true;
    mpy__gc_abandon_marking(gc);
    mpy__gc_finish_sweeping(gc);
    if (gc->area_count != 0)
        collect_below_registers(gc);
    else
        gc->collections++;
    mpy__gc_scrub_stack();
    gc->is_collecting = false;
    mpy__gc_pause_ends(gc, start);
}
