/* The two algorithms behind list.sort(). Each needs `scratch` to be as long as what it sorts. */
#pragma once

#include "runtime/object.h"

/* Sorts words as signed integers, in linear time. It cannot raise. */
void mpy__radix_sort(int64_t *words, size_t count, int64_t *scratch);

/* Sorts indices into `keys` by the keys' `<`, stably. If it raises, they are left in any state. */
void mpy__merge_sort(mpy_vm *vm, const mpy__obj *keys, int64_t *indices, size_t count,
                     int64_t *scratch);
