/*
 * A natural merge sort, for keys whose comparison is costly or runs Python code. It finds the runs
 * that are already in order and merges those of like length. No bound depends on what the
 * comparisons answer, so an inconsistent __lt__ gives only a strange order.
 */
#include "object/container/sort.h"
#include "runtime/key.h"

enum { MIN_RUN = 16, MAX_PENDING_RUNS = 64 };

typedef struct sorter {
    mpy_vm *vm;
    const mpy__obj *keys;
    int64_t *scratch;
} sorter;

MPY__INLINE bool precedes(const sorter *s, int64_t left, int64_t right)
{
    mpy__charge(s->vm, 1);
    return mpy__key_less(s->vm, s->keys[left], s->keys[right]);
}

/* The place in a sorted run for `index`, after its equals. */
static size_t place_in(const sorter *s, const int64_t *run, size_t count, int64_t index)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (precedes(s, index, run[middle]))
            count = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Only a strict descent may be turned round, or equal keys would change places. */
static size_t natural_run(const sorter *s, int64_t *run, size_t limit)
{
    if (limit < 2)
        return limit;
    bool descends = precedes(s, run[1], run[0]);
    size_t count = 2;
    while (count < limit && precedes(s, run[count], run[count - 1]) == descends)
        count++;
    for (size_t i = 0; descends && i < count / 2; i++) {
        int64_t index = run[i];
        run[i] = run[count - 1 - i];
        run[count - 1 - i] = index;
    }
    return count;
}

/* Puts some of the first `limit` indices in order, and returns how many. */
static size_t make_run(const sorter *s, int64_t *run, size_t limit)
{
    size_t count = natural_run(s, run, limit);
    for (; count < MIN_RUN && count < limit; count++) {
        int64_t index = run[count];
        size_t place = place_in(s, run, count, index);
        memmove(run + place + 1, run + place, (count - place) * sizeof *run);
        run[place] = index;
    }
    return count;
}

static void merge(const sorter *s, int64_t *out, int64_t *right, const int64_t *end)
{
    out += place_in(s, out, (size_t)(right - out), *right);
    const int64_t *left = memcpy(s->scratch, out, (size_t)(right - out) * sizeof *out);
    while (out < right && right < end)
        *out++ = precedes(s, *right, *left) ? *right++ : *left++;
    memcpy(out, left, (size_t)(right - out) * sizeof *out);
}

static bool is_much_longer(size_t length, size_t other)
{
    return __builtin_clzll(length) < __builtin_clzll(other);
}

void mpy__merge_sort(mpy_vm *vm, const mpy__obj *keys, int64_t *indices, size_t count,
                     int64_t *scratch)
{
    const sorter s = { vm, keys, scratch };
    /* Where the runs start that wait to be merged. Each length has fewer bits than the last. */
    size_t starts[MAX_PENDING_RUNS];
    size_t pending = 0;
    for (size_t end = 0; end < count;) {
        size_t start = end;
        end += make_run(&s, indices + start, count - start);
        while (pending &&
               (end == count || !is_much_longer(start - starts[pending - 1], end - start))) {
            merge(&s, indices + starts[--pending], indices + start, indices + end);
            start = starts[pending];
        }
        starts[pending++] = start;
    }
}
