/* Finding bytes in bytes, in linear time and without allocating. */
#pragma once

#include "runtime/bulk.h"

#define MPY__NOT_FOUND SIZE_MAX

/* The offset of the first or last occurrence, or MPY__NOT_FOUND. */
size_t mpy__search_first(mpy_vm *vm, mpy__text haystack, mpy__text needle);
size_t mpy__search_last(mpy_vm *vm, mpy__text haystack, mpy__text needle);

/*
 * Stores the offsets of the first occurrences that do not overlap, up to `capacity`, and returns
 * how many those are. Neither `needle` nor `places` is empty.
 */
size_t mpy__search_many(mpy_vm *vm, mpy__text haystack, mpy__text needle, size_t *places,
                        size_t capacity);

enum { MPY__SPACES_AT_ONCE = 16 };

/*
 * A bit for each of so many bytes from `start`, set if it is ASCII white space or past the end.
 * With `is_str` the four separator controls count too.
 */
unsigned mpy__search_spaces(mpy__text text, size_t start, bool is_str);

/* The number of occurrences that do not overlap. `needle` is not empty. */
size_t mpy__search_count(mpy_vm *vm, mpy__text haystack, mpy__text needle);
