/* When to collect: how much may be allocated first, and whether to do it in steps. */
#include "gc/area.h"

enum {
    FIRST_ALLOWANCE = 8 * 1024,
    BUSY_ALLOWANCE = 512 * 1024,
    GENEROUS_ALLOWANCE = 24 * 1024 * 1024,
    LIMIT_PER_GENEROUS = 8,
    STREAK_THAT_SWELLS = 4,
    GENEROUS_FROM = 64 * 1024,
    /* A whole collection of less than this is as short as a step. */
    STEPS_FROM = 1024 * 1024,
    BYTES_BETWEEN_STEPS = 64 * 1024,
    LEAST_WORK_RATIO = 4,
    MOST_WORK_RATIO = 16,
};

/*
 * A heap that makes little garbage should stay small, since a host may have thousands. One that
 * collects again and again in a single call is busy, and soon gets more room.
 */
static size_t usual_allowance(mpy_gc *gc, size_t live)
{
    size_t least = MPY__MIN((size_t)FIRST_ALLOWANCE << gc->streak / 2, (size_t)BUSY_ALLOWANCE);
    gc->streak += least < BUSY_ALLOWANCE;
    if (gc->is_fixed || !gc->hooks.request_step)
        least = BUSY_ALLOWANCE;
    least = MPY__MIN(least, gc->limit / 4);
    /* While little is alive, marking can be made rarer at the cost of little memory. */
    size_t most = MPY__MIN(gc->limit / LIMIT_PER_GENEROUS, (size_t)GENEROUS_ALLOWANCE);
    size_t generous = least == BUSY_ALLOWANCE ? MPY__MIN(live, most / 6) * 6
                      : live >= GENEROUS_FROM ? MPY__MIN(live, most / 2) * 2
                                              : 0;
    return MPY__MAX(MPY__MAX(least, generous), live / 4 * 3);
}

static bool suits_steps(const mpy_gc *gc)
{
    return gc->hooks.request_step && !gc->lacks_barriers && !gc->is_stressed &&
           gc->threshold == 0 && (gc->live >= STEPS_FROM || gc->is_checked);
}

void mpy__gc_pace(mpy_gc *gc, size_t live)
{
    gc->live = live;
    gc->is_tight = false;
    gc->allowance = usual_allowance(gc, live);
    if (gc->threshold != 0)
        gc->allowance = MPY__MIN(gc->allowance, gc->threshold);
    gc->next_work = gc->allowance;
    if (!suits_steps(gc))
        return;
    /* Marking starts early enough to end at about the allowance, and before the heap is full. */
    size_t room = (gc->limit - MPY__MIN(live + live / 16, gc->limit)) / 4 * 3;
    size_t end = MPY__MIN(gc->allowance + gc->allowance / 8, room);
    size_t span = MPY__MIN(live / LEAST_WORK_RATIO, end / 2) + 1;
    if (live / span > MOST_WORK_RATIO)
        return;
    gc->work_ratio = (uint8_t)MPY__MAX(live / span, (size_t)LEAST_WORK_RATIO);
    gc->next_work = end - span;
}

void mpy__gc_rest(mpy_gc *gc)
{
    bool has_swollen = gc->streak >= STREAK_THAT_SWELLS && gc->live < GENEROUS_FROM;
    gc->streak = 0;
    if (!has_swollen || gc->is_disabled || gc->is_fixed)
        return;
    mpy__gc_collect(gc);
    mpy__gc_shrink(gc, 0, SIZE_MAX);
    gc->streak = 0;
}

void mpy__gc_set_threshold(mpy_gc *gc, size_t threshold)
{
    gc->threshold = threshold;
    if (threshold != 0)
        gc->next_work = gc->allowance = MPY__MIN(gc->allowance, threshold);
}

void mpy__gc_schedule_step(mpy_gc *gc)
{
    gc->next_work = gc->allocated + BYTES_BETWEEN_STEPS;
}

/* A long built-in gives no chance for steps. Then the heap must not grow without end. */
bool mpy__gc_ask_for_step(mpy_gc *gc, size_t wanted)
{
    bool is_under_way = gc->marker || gc->is_sweeping;
    bool is_overdue = gc->allocated + wanted > 2 * gc->allowance;
    if (is_overdue || !suits_steps(gc) || (!is_under_way && gc->next_work == gc->allowance))
        return false;
    gc->wants_step = true;
    gc->hooks.request_step(gc->hooks.context);
    mpy__gc_schedule_step(gc);
    return true;
}
