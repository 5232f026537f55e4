/* Scanning a subject for the places where a match could start. */
#include "stdlib/re/filter.h"

bool mpy__re_filter_passes(const mpy__re_filter *filter, mpy__text subject, size_t at)
{
    if (subject.size - at < filter->length)
        return false;
    for (size_t i = 0; i < filter->length; i++)
        if (!(filter->places[(uint8_t)subject.bytes[at + i]] >> i & 1))
            return false;
    return true;
}

/*
 * The shift-and algorithm: bit n of `state` says that the last n + 1 bytes fit the start of the
 * prefix. Returns where the first whole prefix ends, or NULL.
 */
static const char *scan(const mpy__re_filter *filter, const char *next, const char *end)
{
    uint32_t complete = 1U << (filter->length - 1);
    int first_byte = filter->first_byte;
    for (uint32_t state = 0; next < end;) {
        if (first_byte >= 0 && state == 0) {
            next = memchr(next, first_byte, (size_t)(end - next));
            if (!next)
                break;
        }
        state = (2 * state + 1) & filter->places[(uint8_t)*next++];
        if (state & complete)
            return next;
    }
    return NULL;
}

size_t mpy__re_filter_find(mpy_vm *vm, const mpy__re_filter *filter, mpy__text subject, size_t at)
{
    if (filter->length == 0)
        return at;
    while (subject.size - at >= filter->length) {
        const char *piece = subject.bytes + at;
        size_t size = MPY__MIN(subject.size - at, (size_t)MPY__PIECE_SIZE);
        const char *found = scan(filter, piece, piece + size);
        mpy__charge_bytes(vm, found ? (size_t)(found - piece) : size);
        if (found)
            return (size_t)(found - subject.bytes) - filter->length;
        at += size - (filter->length - 1); /* A prefix may lie across two pieces. */
    }
    return MPY__RE_UNSET;
}

size_t mpy__re_filter_run_end(mpy_vm *vm, const mpy__re_filter *filter, mpy__text subject,
                              size_t at)
{
    for (;;) {
        size_t start = at;
        size_t end = at + MPY__MIN(subject.size - at, (size_t)MPY__PIECE_SIZE);
        while (at < end && filter->places[(uint8_t)subject.bytes[at]] & MPY__RE_IN_RUN)
            at++;
        mpy__charge_bytes(vm, at - start);
        if (at < end || at == subject.size)
            return at;
    }
}
