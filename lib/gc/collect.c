/*
 * A collection: mark from the roots, deal with finalisers, sweep.
 *
 * Marking needs no memory. What does not fit on its fixed stack is left grey in the tables and
 * picked up from there. Sweeping touches only the tables, 64 blocks at a time, so it is done at
 * once.
 */
#include "gc/area.h"

enum {
    MARK_STACK_SIZE = 512,
    /* A long allocation is scanned in pieces, so that its children cannot flood the stack. */
    PIECE_WORDS = 32,
    PREFETCH_DISTANCE = 8,
    AREA_CACHE_SIZE = 256,
    SEEN_CACHE_SIZE = 61,
};

/* On a 32-bit host a value is two of these, and its low half is the pointer. */
typedef uintptr_t __attribute__((may_alias)) word;

enum { BLOCK_WORDS = MPY__BLOCK_SIZE / sizeof(word) };

typedef struct word_range {
    const word *start;
    const word *end;
} word_range;

typedef struct mpy__marker {
    mpy_gc *gc;
    mpy__area *areas[AREA_CACHE_SIZE]; /* The last one found in each zone, modulo this. */
    unsigned zone_bits;                /* A zone is much smaller than the usual area. */
    /* Addresses that took a search and need nothing more. Those of types come again and again. */
    uintptr_t seen[SEEN_CACHE_SIZE];
    uintptr_t lowest;
    uintptr_t span;
    bool has_grey;
    size_t depth;
    word_range stack[MARK_STACK_SIZE];
} marker;

MPY__INLINE word_range words_at(mpy__block_address place)
{
    const word *start = (const word *)mpy__address_at(place);
    return (word_range){ start, start + mpy__blocks_from(place) * BLOCK_WORDS };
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
    if (MPY__LIKELY(m->depth < MARK_STACK_SIZE)) {
        m->stack[m->depth++] = words_at(place);
        return;
    }
    group->grey |= bit;
    place.area->first_grey = MPY__MIN(place.area->first_grey, place.block / MPY__GROUP_BLOCKS);
    m->has_grey = true;
}

MPY__INLINE void mark_word(marker *m, uintptr_t address)
{
    if (address % MPY__BLOCK_SIZE != 0 || address - m->lowest >= m->span)
        return;
    mpy__area **cached = &m->areas[(address >> m->zone_bits) % AREA_CACHE_SIZE];
    mpy__block_address place = { *cached,
                                 (address - (uintptr_t)(*cached)->blocks) / MPY__BLOCK_SIZE };
    if (MPY__UNLIKELY(place.block >= place.area->block_count)) {
        uintptr_t *seen = &m->seen[(uint32_t)address % SEEN_CACHE_SIZE];
        if (*seen == address)
            return;
        *seen = address;
        place = mpy__gc_locate(m->gc, address);
        if (!place.area)
            return;
        *cached = place.area;
    }
    mark_if_head(m, place);
}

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
MPY__READS_ANY_WORD static void drain_stack(marker *m)
{
    word_range queue[PREFETCH_DISTANCE];
    for (size_t head = 0, tail = 0; m->depth != 0 || head != tail;) {
        while (m->depth != 0 && tail - head < PREFETCH_DISTANCE) {
            word_range piece = pop_piece(m);
            __builtin_prefetch(piece.start);
            queue[tail++ % PREFETCH_DISTANCE] = piece;
        }
        word_range range = queue[head++ % PREFETCH_DISTANCE];
        for (const word *at = range.start; at < range.end; at++)
            mark_word(m, *at);
    }
}

static mpy__block_address lowest_place(mpy__area *area, size_t group, uint64_t bits)
{
    return (mpy__block_address){ area, group * MPY__GROUP_BLOCKS + (size_t)__builtin_ctzll(bits) };
}

static void drain_grey(marker *m, mpy__area *area)
{
    while (area->first_grey < mpy__area_group_count(area)) {
        uint64_t *grey = &area->groups[area->first_grey].grey;
        if (*grey == 0) {
            area->first_grey++;
            continue;
        }
        m->stack[m->depth++] = words_at(lowest_place(area, area->first_grey, *grey));
        *grey &= *grey - 1;
        drain_stack(m);
    }
}

static void finish_marking(marker *m)
{
    drain_stack(m);
    while (m->has_grey) {
        m->has_grey = false;
        for (size_t i = 0; i < m->gc->area_count; i++)
            drain_grey(m, m->gc->areas[i]);
    }
}

void mpy__gc_mark_range(mpy_gc *gc, const void *start, size_t size)
{
    marker *m = gc->marker;
    m->stack[m->depth++] = (word_range){ start, (const word *)start + size / sizeof(word) };
    drain_stack(m);
}

/* Marks the allocation that `address` lies in. */
static void mark_interior(marker *m, uintptr_t address)
{
    mpy__block_address place = mpy__gc_locate(m->gc, address);
    if (!place.area || !(mpy__occupied(mpy__group_at(place)) & mpy__bit_at(place)))
        return;
    size_t group = place.block / MPY__GROUP_BLOCKS;
    uint64_t heads = place.area->groups[group].start & (mpy__bit_at(place) * 2 - 1);
    while (heads == 0)
        heads = place.area->groups[--group].start;
    place.block = group * MPY__GROUP_BLOCKS + 63 - (size_t)__builtin_clzll(heads);
    mark_if_head(m, place);
    drain_stack(m);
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

static void mark_pinned(marker *m)
{
    for (size_t i = 0; i < m->gc->area_count; i++) {
        mpy__area *area = m->gc->areas[i];
        for (size_t g = 0; g < mpy__area_group_count(area); g++)
            for (uint64_t bits = area->groups[g].pinned; bits != 0; bits &= bits - 1) {
                mark_if_head(m, lowest_place(area, g, bits));
                drain_stack(m);
            }
    }
    finish_marking(m);
}

/* Visits the unmarked allocations that have a finaliser, and are not yet in the queue. */
static void each_condemned(mpy_gc *gc, void (*visit)(mpy_gc *, mpy__group *, mpy__block_address))
{
    for (size_t i = 0; i < gc->area_count; i++) {
        mpy__area *area = gc->areas[i];
        for (size_t g = 0; g < mpy__area_group_count(area); g++) {
            mpy__group *group = &area->groups[g];
            for (uint64_t left = UINT64_MAX;
                 (left &= group->final & group->unmarked & ~group->pinned) != 0; left &= left - 1)
                visit(gc, group, lowest_place(area, g, left));
        }
    }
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

void *mpy__gc_next_finalisable(mpy_gc *gc)
{
    /* No block is grey between collections, so that cursor is free to walk the queue. */
    for (size_t i = 0; gc->queued != 0; i = (i + 1) % gc->area_count) {
        mpy__area *area = gc->areas[i];
        size_t count = mpy__area_group_count(area);
        for (size_t g = area->first_grey < count ? area->first_grey : 0; g < count; g++) {
            uint64_t waiting = area->groups[g].final & area->groups[g].pinned;
            if (waiting == 0)
                continue;
            mpy__block_address place = lowest_place(area, g, waiting);
            area->groups[g].final &= ~mpy__bit_at(place);
            area->groups[g].pinned &= ~mpy__bit_at(place);
            area->first_grey = g;
            gc->queued--;
            return mpy__address_at(place);
        }
        area->first_grey = SIZE_MAX;
    }
    return NULL;
}

static void poison_dead(MPY__UNUSED mpy__area *area, MPY__UNUSED size_t group,
                        MPY__UNUSED uint64_t dead)
{
#ifdef MPY__HAVE_ASAN
    for (; dead != 0; dead &= dead - 1)
        mpy__poison(mpy__address_at(lowest_place(area, group, dead)), MPY__BLOCK_SIZE);
#endif
}

static void sweep(mpy__area *area)
{
    uint64_t carry = 0; /* The last block of the group before was dead. */
    area->used_blocks = 0;
    for (size_t g = 0; g < mpy__area_group_count(area); g++) {
        mpy__group *group = &area->groups[g];
        uint64_t tails = mpy__tails(group);
        uint64_t dead_heads = group->start & group->unmarked;
        /* Adding a bit to the start of a run of ones flips the whole run. */
        uint64_t dead_tails = ((tails + ((dead_heads << 1 | carry) & tails)) ^ tails) & tails;
        carry = (dead_heads | dead_tails) >> 63;
        poison_dead(area, g, dead_heads | dead_tails);
        group->start &= ~dead_heads;
        group->unmarked = group->start | (tails & ~dead_tails);
        group->leaf &= group->start;
        if (group->unmarked != 0)
            area->used_blocks += (size_t)__builtin_popcountll(group->unmarked);
    }
    memset(area->search_from, 0, sizeof area->search_from);
}

bool mpy__gc_is_marked(const mpy_gc *gc, const void *block)
{
    mpy__block_address place = mpy__gc_locate(gc, (uintptr_t)block);
    return !place.area || !(mpy__group_at(place)->unmarked & mpy__bit_at(place));
}

static void clear_weak(mpy_gc *gc, bool is_last)
{
    if (gc->hooks.clear_weak)
        gc->hooks.clear_weak(gc->hooks.context, is_last);
}

static void mark(mpy_gc *gc, const void *stack_top)
{
    const mpy__area *last = gc->areas[gc->area_count - 1];
    marker m;
    m.gc = gc;
    for (size_t i = 0; i < AREA_CACHE_SIZE; i++)
        m.areas[i] = gc->areas[0];
    m.zone_bits = 63 - (unsigned)__builtin_clzll(gc->held / (AREA_CACHE_SIZE / 4));
    m.lowest = (uintptr_t)gc->areas[0]->blocks;
    m.span = (uintptr_t)last->blocks + last->block_count * MPY__BLOCK_SIZE - m.lowest;
    memset(m.seen, 0, sizeof m.seen);
    m.has_grey = false;
    m.depth = 0;
    gc->marker = &m;
    if (gc->hooks.mark_roots)
        gc->hooks.mark_roots(gc->hooks.context);
    for (const mpy__stack_segment *segment = gc->segments; segment; segment = segment->outer)
        mark_stack(&m, (word_range){ segment->top ? segment->top : stack_top, segment->base });
    mark_pinned(&m);
    clear_weak(gc, false);
    size_t queued = gc->queued;
    each_condemned(gc, queue_if_wanted);
    if (gc->queued != queued)
        mark_pinned(&m);
    clear_weak(gc, true);
    each_condemned(gc, release);
    gc->marker = NULL;
}

MPY__NOINLINE static void collect_below_registers(mpy_gc *gc)
{
    mark(gc, __builtin_frame_address(0));
    size_t live = 0;
    for (size_t i = 0; i < gc->area_count; i++) {
        sweep(gc->areas[i]);
        live += gc->areas[i]->used_blocks * MPY__BLOCK_SIZE;
    }
    mpy__gc_pace(gc, live);
    mpy__gc_shrink(gc, gc->allowance + gc->allowance / 2);
    gc->recent_area = NULL;
}

void mpy__gc_collect(mpy_gc *gc)
{
    __builtin_unwind_init();
    mpy__gc_retire_run(gc);
    gc->is_collecting = true;
    if (gc->area_count != 0)
        collect_below_registers(gc);
    mpy__gc_scrub_stack();
    gc->is_collecting = false;
    gc->collections++;
}
