/*
 * Marking. An allocation is white until it is marked, grey until it has been scanned, and then
 * black.
 *
 * It needs no memory. What is grey is on a fixed stack, or else has its grey bit set in the tables
 * and is picked up from there.
 */
#include "gc/mark.h"

#include "gc/barrier.h"

enum {
    /* A long allocation is scanned in pieces, so that its children cannot flood the stack. */
    PIECE_WORDS = 32,
    PREFETCH_DISTANCE = 8,
};

typedef mpy__word word;
typedef mpy__word_range word_range;
typedef mpy__marker marker;

void mpy__mark_survey(marker *m)
{
    const mpy_gc *gc = m->gc;
    const mpy__area *last = gc->areas[gc->area_count - 1];
    m->lowest = (uintptr_t)gc->areas[0]->blocks;
    m->span = (uintptr_t)last->blocks + last->block_count * MPY__BLOCK_SIZE - m->lowest;
    memset(m->outside, 0, sizeof m->outside);
}

void mpy__mark_start(mpy_gc *gc, marker *m)
{
    m->gc = gc;
    for (size_t i = 0; i < MPY__AREA_CACHE_SIZE; i++)
        m->areas[i] = gc->areas[0];
    m->zone_bits = 63 - (unsigned)__builtin_clzll(gc->held / (MPY__AREA_CACHE_SIZE / 2));
    m->has_grey = false;
    m->depth = 0;
    mpy__mark_survey(m);
    gc->marker = m;
}

/* From white to grey */

static void leave_grey(marker *m, mpy__block_address place)
{
    mpy__group_at(place)->grey |= mpy__bit_at(place);
    place.area->first_grey = MPY__MIN(place.area->first_grey, place.block / MPY__GROUP_BLOCKS);
    m->has_grey = true;
}

MPY__INLINE void mark_if_head(marker *m, mpy__block_address place)
{
    mpy__group *group = mpy__group_at(place);
    uint64_t bit = mpy__bit_at(place);
    if (!(group->start & group->unmarked & bit))
        return;
    group->unmarked ^= bit;
    if (group->leaf & bit)
        return;
    if (MPY__LIKELY(m->depth < MPY__MARK_STACK_SIZE))
        m->stack[m->depth++] = mpy__words_at(place);
    else
        leave_grey(m, place);
}

/* The block that starts at `address`. Its area is NULL if there is none. */
MPY__INLINE mpy__block_address block_at(marker *m, uintptr_t address)
{
    if (address % MPY__BLOCK_SIZE != 0 || address - m->lowest >= m->span)
        return (mpy__block_address){ NULL, 0 };
    mpy__area **cached = &m->areas[(address >> m->zone_bits) % MPY__AREA_CACHE_SIZE];
    mpy__block_address place = { *cached,
                                 (address - (uintptr_t)(*cached)->blocks) / MPY__BLOCK_SIZE };
    if (MPY__LIKELY(place.block < place.area->block_count))
        return place;
    uintptr_t *outside = &m->outside[(uint32_t)address % MPY__OUTSIDE_CACHE_SIZE];
    if (*outside == address)
        return (mpy__block_address){ NULL, 0 };
    place = mpy__gc_locate(m->gc, address);
    if (place.area)
        *cached = place.area;
    else
        *outside = address;
    return place;
}

MPY__READS_ANY_WORD MPY__INLINE void mark_words(marker *m, word_range range)
{
    for (const word *at = range.start; at < range.end; at++) {
        mpy__block_address place = block_at(m, *at);
        if (place.area)
            mark_if_head(m, place);
    }
}

MPY__READS_ANY_WORD void mpy__gc_mark_range(mpy_gc *gc, const void *start, size_t size)
{
    if (size != 0) /* An empty container may have no storage at all. */
        mark_words(gc->marker, (word_range){ start, (const word *)start + size / sizeof(word) });
}

void mpy__gc_scan_again(mpy_gc *gc, const void *block)
{
    mpy__block_address place = block_at(gc->marker, (uintptr_t)block);
    if (place.area && !(mpy__group_at(place)->unmarked & mpy__bit_at(place)))
        leave_grey(gc->marker, place);
}

void mpy__gc_follow_move(mpy_gc *gc, const void *start, size_t size, size_t distance)
{
    marker *m = gc->marker;
    for (word_range *range = m->stack; range < m->stack + m->depth; range++) {
        size_t scanned = (size_t)((uintptr_t)range->start - (uintptr_t)start);
        if (scanned <= size + distance)
            range->start -= MPY__MIN(scanned, distance) / sizeof(word);
    }
}

/* The allocation that `address` lies in. Its area is NULL if there is none. */
static mpy__block_address allocation_around(const mpy_gc *gc, uintptr_t address)
{
    mpy__block_address place = mpy__gc_locate(gc, address);
    if (!place.area || !(mpy__occupied(mpy__group_at(place)) & mpy__bit_at(place)))
        return (mpy__block_address){ NULL, 0 };
    size_t group = place.block / MPY__GROUP_BLOCKS;
    uint64_t heads = place.area->groups[group].start & (mpy__bit_at(place) * 2 - 1);
    while (heads == 0)
        heads = place.area->groups[--group].start;
    place.block = group * MPY__GROUP_BLOCKS + 63 - (size_t)__builtin_clzll(heads);
    return place;
}

static void mark_interior(marker *m, uintptr_t address)
{
    mpy__block_address place = allocation_around(m->gc, address);
    if (place.area)
        mark_if_head(m, place);
}

void mpy__mark_spill(marker *m)
{
    while (m->depth != 0) {
        mpy__block_address place = allocation_around(m->gc, (uintptr_t)m->stack[--m->depth].start);
        if (place.area)
            mpy__gc_scan_again(m->gc, mpy__address_at(place));
    }
}

/* Optimised code may keep only a pointer into an allocation, or just past it. */
MPY__READS_ANY_WORD static void mark_stack_words(marker *m, word_range range)
{
    for (const word *at = range.start; at < range.end; at++) {
        uintptr_t address = *at;
        if (address - m->lowest > m->span)
            continue;
        mark_interior(m, address);
        if (address % MPY__BLOCK_SIZE == 0)
            mark_interior(m, address - 1);
    }
}

MPY__READS_ANY_WORD static void mark_stack(marker *m, word_range range)
{
    mark_stack_words(m, range);
#ifdef MPY__HAVE_ASAN
    /* AddressSanitizer moves locals to frames elsewhere, which the real stack points at. */
    void *fake_stack = __asan_get_current_fake_stack();
    for (const word *at = range.start; fake_stack && at < range.end; at++) {
        void *start;
        void *end;
        if (__asan_addr_is_in_fake_stack(fake_stack, *(void *const *)at, &start, &end))
            mark_stack_words(m, (word_range){ start, end });
    }
#endif
}

void mpy__mark_roots(mpy_gc *gc, const void *stack_top)
{
    if (gc->hooks.mark_roots)
        gc->hooks.mark_roots(gc->hooks.context);
    for (const mpy__stack_segment *segment = gc->segments; segment; segment = segment->outer)
        mark_stack(gc->marker,
                   (word_range){ segment->top ? segment->top : stack_top, segment->base });
}

void mpy__mark_pinned(mpy_gc *gc)
{
    for (size_t i = 0; i < gc->area_count; i++) {
        mpy__area *area = gc->areas[i];
        for (size_t g = 0; g < mpy__area_group_count(area); g++)
            for (uint64_t bits = area->groups[g].pinned; bits != 0; bits &= bits - 1)
                mark_if_head(gc->marker, mpy__lowest_place(area, g, bits));
    }
}

/* From grey to black */

MPY__INLINE word_range pop_piece(marker *m)
{
    word_range range = m->stack[--m->depth];
    if (range.end - range.start > PIECE_WORDS) {
        m->stack[m->depth++].start += PIECE_WORDS;
        range.end = range.start + PIECE_WORDS;
    }
    return range;
}

/* Pieces wait their turn in a short queue, while their memory is fetched. */
MPY__READS_ANY_WORD static size_t drain_stack(marker *m, size_t budget)
{
    word_range queue[PREFETCH_DISTANCE];
    size_t done = 0;
    for (size_t head = 0, tail = 0;;) {
        while (m->depth != 0 && tail - head < PREFETCH_DISTANCE && done < budget) {
            word_range piece = pop_piece(m);
            __builtin_prefetch(piece.start);
            done += (size_t)(piece.end - piece.start) * sizeof(word);
            queue[tail++ % PREFETCH_DISTANCE] = piece;
        }
        if (head == tail)
            return budget - MPY__MIN(done, budget);
        mark_words(m, queue[head++ % PREFETCH_DISTANCE]);
    }
}

/* Moves some of an area's grey allocations to the stack, which is empty. */
static void refill_from(marker *m, mpy__area *area)
{
    while (area->first_grey < mpy__area_group_count(area) && m->depth < MPY__GROUP_BLOCKS) {
        uint64_t *grey = &area->groups[area->first_grey].grey;
        for (; *grey != 0; *grey &= *grey - 1)
            m->stack[m->depth++] = mpy__words_at(mpy__lowest_place(area, area->first_grey, *grey));
        area->first_grey++;
    }
}

bool mpy__mark_some(mpy_gc *gc, size_t *budget)
{
    marker *m = gc->marker;
    for (;;) {
        *budget = drain_stack(m, *budget);
        if (m->depth != 0)
            return false;
        for (size_t i = 0; m->has_grey && m->depth == 0 && i < gc->area_count; i++)
            refill_from(m, gc->areas[i]);
        m->has_grey = m->depth != 0;
        if (!m->has_grey)
            return true;
    }
}

void mpy__mark_all(mpy_gc *gc)
{
    for (size_t budget = SIZE_MAX; !mpy__mark_some(gc, &budget);)
        budget = SIZE_MAX;
}

bool mpy__gc_is_marked(const mpy_gc *gc, const void *block)
{
    mpy__block_address place = mpy__gc_locate(gc, (uintptr_t)block);
    return !place.area || !(mpy__group_at(place)->unmarked & mpy__bit_at(place));
}
