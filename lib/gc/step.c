/*
 * A collection in steps, between which the program runs.
 *
 * The invariant is that no black allocation points at a white one, and barrier.h keeps it. New
 * allocations are white. Roots have no barrier, so marking ends only in a step that has scanned
 * them and then found nothing grey.
 */
#include "gc/barrier.h"
#include "gc/mark.h"

enum {
    /* In bytes of marking. The most takes well under a millisecond. */
    LEAST_WORK = 32 * 1024,
    MOST_WORK = 384 * 1024,
    BYTES_SWEPT_PER_WORK = 64,
};

static bool start_marking(mpy_gc *gc)
{
    gc->is_collecting = false;
    bool was_disabled = gc->is_disabled;
    gc->is_disabled = true;
    mpy__marker *marker = mpy__gc_allocate_slowly(
        gc, sizeof *marker, MPY_GC_NO_POINTERS | MPY_GC_TRACKED | MPY__GC_IGNORES_LOCK);
    gc->is_disabled = was_disabled;
    gc->is_collecting = true;
    if (!marker)
        return false;
    mpy__mark_start(gc, marker);
    mpy__mark_pinned(gc);
    gc->paid_until = gc->allocated;
    return true;
}

void mpy__gc_abandon_marking(mpy_gc *gc)
{
    mpy__marker *marker = gc->marker;
    gc->wants_step = false;
    if (!marker)
        return;
    for (size_t i = 0; i < gc->area_count; i++) {
        mpy__area *area = gc->areas[i];
        for (mpy__group *group = area->groups; group < area->groups + mpy__area_group_count(area);
             group++) {
            group->unmarked |= group->start;
            group->grey = 0;
        }
        area->first_grey = SIZE_MAX;
    }
    gc->marker = NULL;
    mpy__gc_deallocate(gc, marker);
}

MPY__NOINLINE static void mark(mpy_gc *gc, size_t budget, bool may_finish)
{
    mpy__marker *marker = gc->marker;
    size_t given = budget;
    bool is_done = mpy__mark_some(gc, &budget);
    if (is_done) {
        mpy__mark_roots(gc, __builtin_frame_address(0));
        /* Even with its budget spent it must be able to get through the roots, or it never ends. */
        given += gc->root_work;
        budget += gc->root_work;
        is_done = mpy__mark_some(gc, &budget);
        gc->root_work = MPY__MIN(gc->root_work + LEAST_WORK, gc->limit);
    }
    gc->hooks.charge(gc->hooks.context, given - budget);
    if (is_done && may_finish) {
        mpy__gc_finish_marking(gc);
        mpy__gc_deallocate(gc, marker);
        gc->root_work = 0;
    }
}

/* Giving an area back can take as long as a step, so each has one to itself. */
static void sweep(mpy_gc *gc, size_t budget)
{
    for (size_t i = 0; i < gc->area_count; i++) {
        mpy__area *area = gc->areas[i];
        if (!area->needs_sweep)
            continue;
        mpy__gc_sweep(area);
        size_t work = area->held / BYTES_SWEPT_PER_WORK;
        if (work >= budget)
            return;
        budget -= work;
    }
    if (!mpy__gc_shrink(gc, gc->allowance + gc->allowance / 2, 1))
        mpy__gc_finish_sweeping(gc);
}

static void take_step(mpy_gc *gc, size_t budget, bool may_finish)
{
    __builtin_unwind_init();
    int64_t start = mpy__gc_time();
    gc->is_collecting = true;
    gc->wants_step = false;
    if (gc->is_sweeping)
        sweep(gc, budget);
    else if (gc->marker)
        mark(gc, budget, may_finish);
    else if (!start_marking(gc))
        gc->next_work = gc->allowance; /* There is too little room for steps. */
    if (gc->marker || gc->is_sweeping)
        mpy__gc_schedule_step(gc);
    gc->is_collecting = false;
    mpy__gc_pause_ends(gc, start);
}

void mpy__gc_step(mpy_gc *gc)
{
    if (gc->lacks_barriers || gc->is_disabled) {
        gc->wants_step = false;
        return;
    }
    size_t unpaid =
        gc->marker ? gc->allocated - MPY__MIN(gc->paid_until, gc->allocated) : MOST_WORK;
    size_t paid = MPY__MIN(unpaid, (size_t)MOST_WORK / gc->work_ratio);
    gc->paid_until += paid;
    take_step(gc, MPY__MAX(paid * gc->work_ratio, (size_t)LEAST_WORK), true);
    /* After a large allocation it catches up over the next few polls. */
    gc->wants_step = gc->marker && gc->allocated > gc->paid_until + MOST_WORK;
}

bool mpy__gc_has_work(const mpy_gc *gc)
{
    return gc->marker || gc->is_sweeping || gc->allocated > gc->next_work / 2;
}

void mpy__gc_step_early(mpy_gc *gc)
{
    enum { WORK = 2 * LEAST_WORK };
    gc->paid_until += WORK / gc->work_ratio;
    if (!gc->lacks_barriers)
        take_step(gc, WORK, true);
    if (!gc->marker && !gc->is_sweeping && mpy__gc_has_work(gc))
        mpy__gc_collect(gc);
}

void mpy__gc_forgo_barriers(mpy_gc *gc)
{
    mpy__gc_abandon_marking(gc);
    gc->lacks_barriers = true;
}

/* Checking the barriers */

/* A stale pointer to a free block would look like a fault as soon as that block was used again. */
static void occupy(mpy__block_address place)
{
    mpy__group_at(place)->start |= mpy__bit_at(place);
    mpy__group_at(place)->leaf |= mpy__bit_at(place);
}

MPY__READS_ANY_WORD static const void *check_words(mpy_gc *gc, mpy__word_range range)
{
    for (const mpy__word *at = range.start; at < range.end; at++) {
        mpy__block_address place = *at % MPY__BLOCK_SIZE == 0 && *at != 0
                                       ? mpy__gc_locate(gc, *at)
                                       : (mpy__block_address){ NULL, 0 };
        if (!place.area)
            continue;
        const mpy__group *group = mpy__group_at(place);
        if (!(mpy__occupied(group) & mpy__bit_at(place)))
            occupy(place);
        else if (group->start & group->unmarked & ~group->pinned & mpy__bit_at(place))
            return at;
    }
    return NULL;
}

/* The first word of a black allocation that points at a white one, or NULL. */
static const void *find_fault(mpy_gc *gc)
{
    mpy__gc_retire_run(gc);
    for (size_t i = 0; i < gc->area_count; i++) {
        mpy__area *area = gc->areas[i];
        for (size_t g = 0; g < mpy__area_group_count(area); g++) {
            const mpy__group *group = &area->groups[g];
            uint64_t black = group->start & ~(group->unmarked | group->leaf | group->grey);
            for (; black != 0; black &= black - 1) {
                const void *fault =
                    check_words(gc, mpy__words_at(mpy__lowest_place(area, g, black)));
                if (fault)
                    return fault;
            }
        }
    }
    return NULL;
}

const void *mpy__gc_step_checked(mpy_gc *gc)
{
    enum { STEPS_PER_COLLECTION = 64 };
    if (gc->lacks_barriers)
        return NULL;
    mpy__marker *marker = gc->marker;
    if (marker) {
        /* What the barrier has made grey must not count as black. */
        mpy__mark_spill(marker);
        const void *fault = find_fault(gc);
        if (fault)
            return fault;
    }
    bool may_finish = !gc->is_disabled && gc->pauses.count % STEPS_PER_COLLECTION == 0;
    for (size_t pauses = gc->pauses.count; gc->pauses.count == pauses || !gc->marker;) {
        bool was_idle = !gc->marker && !gc->is_sweeping;
        take_step(gc, SIZE_MAX / 2, may_finish);
        if (was_idle && !gc->marker)
            return NULL;
    }
    if (gc->marker != marker || may_finish)
        take_step(gc, SIZE_MAX / 2, false);
    if (gc->marker)
        mpy__mark_spill(gc->marker);
    return find_fault(gc);
}
