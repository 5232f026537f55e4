/*
 * Finding where a run of like bytes ends. Each may read 16 bytes from there, which the padding
 * after the source allows. With SSE2 that takes no loop for most runs, and so no mispredicted end.
 */
#pragma once

#include "base/base.h"

#ifdef __SSE2__
#include <emmintrin.h>

typedef __m128i mpy__lanes;

MPY__INLINE mpy__lanes mpy__lanes_at(const char *bytes)
{
    return _mm_loadu_si128((const void *)bytes);
}

MPY__INLINE mpy__lanes mpy__lanes_equal(mpy__lanes bytes, char wanted)
{
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted));
}

/* The sum moves `first` to the lowest signed byte, so that one comparison tests both ends. */
MPY__INLINE mpy__lanes mpy__lanes_between(mpy__lanes bytes, char first, char last)
{
    mpy__lanes moved = _mm_add_epi8(bytes, _mm_set1_epi8((char)(INT8_MIN - first)));
    return _mm_cmpgt_epi8(_mm_set1_epi8((char)(INT8_MIN + last - first + 1)), moved);
}

/* How many of the first lanes are set: 0 to 16. */
MPY__INLINE size_t mpy__leading_lanes(mpy__lanes lanes)
{
    return (unsigned)__builtin_ctz(~(unsigned)_mm_movemask_epi8(lanes));
}
#endif

/* The number of ASCII letters, digits and underscores at `cursor`, but at most 16. */
MPY__INLINE size_t mpy__count_name_bytes(const char *cursor)
{
#ifdef __SSE2__
    mpy__lanes bytes = mpy__lanes_at(cursor);
    mpy__lanes letters = mpy__lanes_between(bytes | _mm_set1_epi8(0x20), 'a', 'z');
    return mpy__leading_lanes(letters | mpy__lanes_between(bytes, '0', '9') |
                              mpy__lanes_equal(bytes, '_'));
#else
    size_t count = 0;
    for (; count < 16; count++) {
        char byte = cursor[count], lower = (char)(byte | 0x20);
        if ((lower < 'a' || lower > 'z') && (byte < '0' || byte > '9') && byte != '_')
            break;
    }
    return count;
#endif
}

MPY__INLINE const char *mpy__skip_spaces(const char *cursor)
{
#ifdef __SSE2__
    for (size_t count = 16; count == 16; cursor += count)
        count = mpy__leading_lanes(mpy__lanes_equal(mpy__lanes_at(cursor), ' '));
#else
    while (*cursor == ' ')
        cursor++;
#endif
    return cursor;
}

/* The first `quote`, backslash, line feed or NUL. */
MPY__INLINE const char *mpy__skip_string_text(const char *cursor, char quote)
{
#ifdef __SSE2__
    for (;; cursor += 16) {
        mpy__lanes bytes = mpy__lanes_at(cursor);
        int stops =
            _mm_movemask_epi8(mpy__lanes_equal(bytes, quote) | mpy__lanes_equal(bytes, '\\') |
                              mpy__lanes_equal(bytes, '\n') | mpy__lanes_equal(bytes, '\0'));
        if (stops != 0)
            return cursor + __builtin_ctz((unsigned)stops);
    }
#else
    while (*cursor != quote && *cursor != '\\' && *cursor != '\n' && *cursor != '\0')
        cursor++;
    return cursor;
#endif
}
