/*
 * A search first tries only the places where the needle's first and last bytes both fit, sixteen
 * places at a time. That is the fastest way through ordinary text, but quadratic at worst. So once
 * false leads have cost more than a few times the distance covered, it hands over to the two-way
 * algorithm of Crochemore and Perrin (JACM 38(3), 1991).
 *
 * Callers charge for the distance. The loops here only pause, so that an interrupt can act.
 */
#include "object/text/search.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { LANES = 16, FREE_EFFORT = 2048, EFFORT_PER_BYTE = 4 };

/* Text that is read forwards, or backwards from its end. */
typedef struct strand {
    const char *origin;
    ptrdiff_t direction;
    size_t size;
    mpy_vm *vm;
    size_t reads;
} strand;

static strand forwards(mpy_vm *vm, mpy__text text)
{
    return (strand){ text.bytes, 1, text.size, vm, 0 };
}

static strand backwards(mpy_vm *vm, mpy__text text)
{
    return (strand){ text.bytes + text.size - 1, -1, text.size, vm, 0 };
}

static char byte_at(strand *text, size_t index)
{
    mpy__pace(text->vm, text->reads++);
    return text->origin[(ptrdiff_t)index * text->direction];
}

typedef struct suffix {
    size_t start;
    size_t period;
} suffix;

/* The suffix that sorts last, under one of the two opposite orders of bytes. */
static suffix greatest_suffix(strand *needle, bool is_descending)
{
    suffix best = { 0, 1 };
    for (size_t rival = 1, matched = 0; rival + matched < needle->size;) {
        char ours = byte_at(needle, best.start + matched);
        char theirs = byte_at(needle, rival + matched);
        if (ours == theirs && ++matched < best.period)
            continue;
        if (ours == theirs) {
            rival += best.period;
        } else if ((theirs < ours) != is_descending) {
            rival += matched + 1;
            best.period = rival - best.start;
        } else {
            best = (suffix){ rival++, 1 };
        }
        matched = 0;
    }
    return best;
}

/* The first index from `start` where the needle differs from the text at `place`, or `end`. */
static size_t mismatch(strand *text, size_t place, strand *needle, size_t start, size_t end)
{
    while (start < end && byte_at(needle, start) == byte_at(text, place + start))
        start++;
    return start;
}

static size_t search_two_way(strand text, strand needle)
{
    suffix ascending = greatest_suffix(&needle, false);
    suffix descending = greatest_suffix(&needle, true);
    suffix right = ascending.start > descending.start ? ascending : descending;
    size_t cut = right.start;
    bool is_periodic = mismatch(&needle, right.period, &needle, 0, cut) == cut;
    size_t shift = is_periodic ? right.period : MPY__MAX(cut, needle.size - cut) + 1;

    for (size_t place = 0, known = 0; place + needle.size <= text.size;) {
        size_t end = mismatch(&text, place, &needle, MPY__MAX(cut, known), needle.size);
        if (end < needle.size) {
            place += end - cut + 1;
            known = 0;
        } else if (mismatch(&text, place, &needle, known, cut) >= cut) {
            return place;
        } else {
            place += shift;
            known = is_periodic ? needle.size - shift : 0;
        }
    }
    return MPY__NOT_FOUND;
}

#ifdef __SSE2__
MPY__INLINE unsigned leads_in_block(const char *bytes, mpy__text needle)
{
    size_t last = needle.size - 1;
    __m128i heads = _mm_loadu_si128((const void *)bytes);
    __m128i tails = _mm_loadu_si128((const void *)(bytes + last));
    return (unsigned)_mm_movemask_epi8(
        _mm_and_si128(_mm_cmpeq_epi8(heads, _mm_set1_epi8(needle.bytes[0])),
                      _mm_cmpeq_epi8(tails, _mm_set1_epi8(needle.bytes[last]))));
}
#endif

/* A bit for each of the `count` places from `start` where both ends of the needle fit. */
MPY__INLINE unsigned leads_at(const char *bytes, size_t start, size_t count, mpy__text needle)
{
#ifdef __SSE2__
    if (MPY__LIKELY(count == LANES))
        return leads_in_block(bytes + start, needle);
    if (start + count >= LANES)
        return leads_in_block(bytes + start + count - LANES, needle) >> (LANES - count);
#endif
    size_t last = needle.size - 1;
    unsigned leads = 0;
    for (size_t i = 0; i < count; i++)
        leads |= (unsigned)(bytes[start + i] == needle.bytes[0] &&
                            bytes[start + i + last] == needle.bytes[last])
                 << i;
    return leads;
}

/* Given that the two ends fit. */
MPY__INLINE bool middle_fits(mpy_vm *vm, const char *bytes, mpy__text needle)
{
    if (needle.size > LANES)
        return mpy__bulk_compare(vm, bytes, needle.bytes, needle.size) == 0;
    for (size_t i = 1; i + 1 < needle.size; i++)
        if (bytes[i] != needle.bytes[i])
            return false;
    return true;
}

static bool is_too_costly(size_t effort, size_t distance)
{
    return effort > FREE_EFFORT + EFFORT_PER_BYTE * distance;
}

/* Goes on with mpy__search_many() from `start`, when `found` places are stored already. */
MPY__NOINLINE static size_t find_many_two_way(mpy_vm *vm, mpy__text haystack, mpy__text needle,
                                              size_t start, size_t *places, size_t found,
                                              size_t capacity)
{
    for (; found < capacity; start += needle.size) {
        mpy__text rest = { haystack.bytes + start, haystack.size - start };
        size_t distance = search_two_way(forwards(vm, rest), forwards(vm, needle));
        if (distance == MPY__NOT_FOUND)
            break;
        start += distance;
        places[found++] = start;
    }
    return found;
}

/* mpy__search_many(), for a needle that is no longer than the haystack. */
MPY__INLINE size_t find_many(mpy_vm *vm, mpy__text haystack, mpy__text needle,
                             size_t *restrict places, size_t capacity)
{
    size_t end = haystack.size - needle.size + 1;
    size_t found = 0;
    for (size_t start = 0, resume = 0, effort = 0; start < end; start += LANES) {
        mpy__pace(vm, start / LANES);
        unsigned leads = leads_at(haystack.bytes, start, MPY__MIN(end - start, LANES), needle);
        for (; leads != 0; leads &= leads - 1) {
            size_t place = start + (size_t)__builtin_ctz(leads);
            if (place < resume)
                continue;
            if (middle_fits(vm, haystack.bytes + place, needle)) {
                places[found++] = place;
                if (found == capacity)
                    return found;
                resume = place + needle.size;
            } else if (is_too_costly(effort += needle.size, start)) {
                return find_many_two_way(vm, haystack, needle, place, places, found, capacity);
            }
        }
    }
    return found;
}

size_t mpy__search_many(mpy_vm *vm, mpy__text haystack, mpy__text needle, size_t *places,
                        size_t capacity)
{
    if (needle.size > haystack.size)
        return 0;
    /* With its size known, the compiler drops most of the loop for a single byte. */
    if (needle.size == 1)
        return find_many(vm, haystack, (mpy__text){ needle.bytes, 1 }, places, capacity);
    return find_many(vm, haystack, needle, places, capacity);
}

size_t mpy__search_first(mpy_vm *vm, mpy__text haystack, mpy__text needle)
{
    if (needle.size > haystack.size)
        return MPY__NOT_FOUND;
    size_t place;
    if (needle.size > 1)
        return find_many(vm, haystack, needle, &place, 1) ? place : MPY__NOT_FOUND;
    if (needle.size == 0)
        return 0;
    const char *found = haystack.size <= MPY__PIECE_SIZE
                            ? memchr(haystack.bytes, needle.bytes[0], haystack.size)
                            : mpy__bulk_find(vm, haystack, needle.bytes[0]);
    return found ? (size_t)(found - haystack.bytes) : MPY__NOT_FOUND;
}

static size_t find_last_two_way(mpy_vm *vm, mpy__text haystack, mpy__text needle)
{
    size_t from_end = search_two_way(backwards(vm, haystack), backwards(vm, needle));
    return from_end == MPY__NOT_FOUND ? from_end : haystack.size - needle.size - from_end;
}

size_t mpy__search_last(mpy_vm *vm, mpy__text haystack, mpy__text needle)
{
    if (needle.size > haystack.size)
        return MPY__NOT_FOUND;
    if (needle.size == 0)
        return haystack.size;
    size_t places = haystack.size - needle.size + 1;
    for (size_t start = places, effort = 0; start > 0;) {
        size_t count = MPY__MIN(start, LANES);
        mpy__pace(vm, (places - start) / LANES);
        start -= count;
        for (unsigned leads = leads_at(haystack.bytes, start, count, needle); leads != 0;) {
            unsigned lane = 31U - (unsigned)__builtin_clz(leads);
            if (middle_fits(vm, haystack.bytes + start + lane, needle))
                return start + lane;
            leads ^= 1U << lane;
            effort += needle.size;
            if (is_too_costly(effort, places - start))
                return find_last_two_way(vm, haystack, needle);
        }
    }
    return MPY__NOT_FOUND;
}

static size_t count_byte(mpy_vm *vm, mpy__text haystack, char byte)
{
    /* A sum of one byte over a fixed number of them is what compilers vectorise best. */
    enum { CHUNK = 64 };
    size_t count = 0;
    size_t at = 0;
    for (; haystack.size - at >= CHUNK; at += CHUNK) {
        mpy__pace(vm, at / CHUNK);
        uint8_t in_chunk = 0;
        for (size_t i = 0; i < CHUNK; i++)
            in_chunk += haystack.bytes[at + i] == byte;
        count += in_chunk;
    }
    for (; at < haystack.size; at++)
        count += haystack.bytes[at] == byte;
    return count;
}

size_t mpy__search_count(mpy_vm *vm, mpy__text haystack, mpy__text needle)
{
    if (needle.size == 1)
        return count_byte(vm, haystack, needle.bytes[0]);
    size_t places[64];
    for (size_t count = 0;;) {
        size_t found = mpy__search_many(vm, haystack, needle, places, MPY__COUNT(places));
        count += found;
        mpy__charge(vm, found / 8);
        if (found < MPY__COUNT(places))
            return count;
        size_t passed = places[found - 1] + needle.size;
        if (passed > MPY__PIECE_SIZE / 8)
            mpy__refuel(vm);
        haystack = (mpy__text){ haystack.bytes + passed, haystack.size - passed };
    }
}

#ifdef __SSE2__
static unsigned bytes_between(__m128i bytes, char first, char last)
{
    return (unsigned)_mm_movemask_epi8(
        _mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8((char)(first - 1))),
                      _mm_cmplt_epi8(bytes, _mm_set1_epi8((char)(last + 1)))));
}
#endif

unsigned mpy__search_spaces(mpy__text text, size_t start, bool is_str)
{
    _Static_assert((int)MPY__SPACES_AT_ONCE == LANES, "one block at a time");
    size_t count = MPY__MIN(text.size - start, LANES);
    char first = is_str ? '\x1c' : ' ';
    unsigned spaces = (1U << LANES) - (1U << count);
#ifdef __SSE2__
    if (start + count >= LANES) {
        __m128i bytes = _mm_loadu_si128((const void *)(text.bytes + start + count - LANES));
        unsigned block = bytes_between(bytes, '\t', '\r') | bytes_between(bytes, first, ' ');
        return spaces | block >> (LANES - count);
    }
#endif
    for (size_t i = 0; i < count; i++) {
        char byte = text.bytes[start + i];
        spaces |= (unsigned)((byte >= '\t' && byte <= '\r') || (byte >= first && byte <= ' ')) << i;
    }
    return spaces;
}
