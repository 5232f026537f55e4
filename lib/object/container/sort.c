/*
 * list.sort().
 *
 * A list of small ints is sorted as it lies. For any other, what is sorted is an array of indices
 * into a copy, so a callback can neither disturb the work nor see it half done.
 *
 * Where the keys are all ints, all floats or all strs, or tuples that start so, each has a rank: an
 * integer that never contradicts their order. Ranks go in the high bits of the indices, and sorting
 * those words is stable and compares no objects. Only keys that tie are then compared.
 */
#include "object/container/sort.h"

#include "object/container/items.h"
#include "runtime/key.h"

#include <math.h>

enum {
    STACK_WORDS = 64,
    MIN_RANKED = 4,
    WHOLE_KEY = -1, /* A column that means the key itself, not an item of it. */
    MAX_COLUMN = 7,
};

typedef struct sorter {
    mpy_vm *vm;
    const mpy__obj *keys;
    int64_t *scratch;
    int index_bits;
} sorter;

/* Some indices in rising order, whose keys are equal in all that comes before `column`. */
typedef struct group {
    int64_t *indices;
    size_t count;
    int column;
} group;

/* Ranks. Each function puts them in `scratch`, or returns false if a key is not of its kind. */

/* MPY__NULL if the key has no such column. */
MPY__INLINE mpy__obj key_at(const sorter *s, group g, size_t i)
{
    mpy__obj key = s->keys[g.indices[i]];
    if (g.column == WHOLE_KEY)
        return key;
    const mpy__tuple *tuple = mpy__pointer(key);
    bool has_column = mpy__is_exactly(key, &mpy__type_tuple) && (size_t)g.column < tuple->count;
    return has_column ? tuple->items[g.column] : MPY__NULL;
}

static bool rank_ints(const sorter *s, group g)
{
    for (size_t i = 0; i < g.count; i++) {
        mpy__obj key = key_at(s, g, i);
        if (!mpy__is_small(key))
            return false;
        s->scratch[i] = mpy__small_value(key);
    }
    return true;
}

static bool rank_floats(const sorter *s, group g)
{
    for (size_t i = 0; i < g.count; i++) {
        mpy__obj key = key_at(s, g, i);
        if (!key || mpy__type_of(key) != &mpy__type_float || isnan(mpy__float_value(key)))
            return false;
        double number = mpy__float_value(key);
        int64_t bits;
        memcpy(&bits, &number, sizeof bits);
        s->scratch[i] = bits < 0 ? -(bits & INT64_MAX) : bits; /* The two zeros tie. */
    }
    return true;
}

/* Eight bytes from `offset`, padded with zeros, as a big-endian number. */
static int64_t text_rank(mpy__text text, size_t offset)
{
    uint64_t rank = 0;
    size_t size = MPY__MIN(text.size - offset, sizeof rank);
    for (size_t i = 0; i < size; i++)
        rank |= (uint64_t)(uint8_t)text.bytes[offset + i] << (56 - 8 * i);
    return (int64_t)(rank ^ (uint64_t)INT64_MIN);
}

static size_t shared_size(mpy__text a, mpy__text b)
{
    size_t size = 0;
    while (size < a.size && size < b.size && a.bytes[size] == b.bytes[size])
        size++;
    return size;
}

/* The prefix that they all have tells nothing, so ranks start after it. */
static bool rank_strs(const sorter *s, group g)
{
    mpy__text prefix = { 0 };
    for (size_t i = 0; i < g.count; i++) {
        mpy__obj key = key_at(s, g, i);
        if (!key || !mpy__is_exact_str(key))
            return false;
        mpy__text text = mpy__str_text(s->vm, key);
        prefix = i ? (mpy__text){ prefix.bytes, shared_size(prefix, text) } : text;
        mpy__charge_bytes(s->vm, prefix.size);
    }
    for (size_t i = 0; i < g.count; i++)
        s->scratch[i] = text_rank(mpy__str_text(s->vm, key_at(s, g, i)), prefix.size);
    return true;
}

/* Puts the ranks above the indices. False if their low bits had to go to make them fit. */
static bool attach_ranks(const sorter *s, group g)
{
    int64_t min = INT64_MAX;
    int64_t max = INT64_MIN;
    for (size_t i = 0; i < g.count; i++) {
        min = MPY__MIN(min, s->scratch[i]);
        max = MPY__MAX(max, s->scratch[i]);
    }
    int spare_bits = __builtin_clzll(((uint64_t)max - (uint64_t)min) | 1) - 1;
    int lost_bits = MPY__MAX(s->index_bits - spare_bits, 0);
    for (size_t i = 0; i < g.count; i++) {
        uint64_t rank = ((uint64_t)s->scratch[i] - (uint64_t)min) >> lost_bits;
        g.indices[i] |= (int64_t)(rank << s->index_bits);
    }
    return lost_bits == 0;
}

/* Sorting by rank */

/* Removes the ranks from the first words that have the same one, and returns how many do. */
static size_t detach_tied(const sorter *s, int64_t *words, size_t limit)
{
    int bits = s->index_bits;
    int64_t rank = words[0] >> bits;
    size_t count = 0;
    for (; count < limit && words[count] >> bits == rank; count++)
        words[count] -= rank << bits;
    return count;
}

static void sort_group(const sorter *s, group g)
{
    bool can_rank = g.count >= MIN_RANKED && g.column <= MAX_COLUMN;
    bool are_numbers = can_rank && (rank_ints(s, g) || rank_floats(s, g));
    if (!are_numbers && !(can_rank && rank_strs(s, g))) {
        mpy__merge_sort(s->vm, s->keys, g.indices, g.count, s->scratch);
        return;
    }
    mpy__charge(s->vm, g.count);
    bool ties_are_equal = attach_ranks(s, g) && are_numbers;
    mpy__radix_sort(g.indices, g.count, s->scratch);
    for (size_t start = 0, tied; start < g.count; start += tied) {
        tied = detach_tied(s, g.indices + start, g.count - start);
        if (tied > 1 && !ties_are_equal)
            mpy__merge_sort(s->vm, s->keys, g.indices + start, tied, s->scratch);
        else if (tied > 1 && g.column != WHOLE_KEY)
            sort_group(s, (group){ g.indices + start, tied, g.column + 1 });
    }
}

/* The list */

static void *work_space(mpy_vm *vm, void *on_stack, size_t count, bool holds_values)
{
    if (count <= STACK_WORDS)
        return on_stack;
    size_t size = count * sizeof(mpy__obj);
    return holds_values ? mpy__new(vm, size) : mpy__new_bytes(vm, size);
}

/* This is for keys that could be ranked. The merge sort notices order in others by itself. */
static bool are_in_order(mpy_vm *vm, const mpy__obj *keys, size_t count)
{
    if (mpy__type_of(keys[0])->flags & MPY__TYPE_CLASS)
        return false;
    size_t i = 1;
    while (i < count && !mpy__key_less(vm, keys[i], keys[i - 1]))
        i++;
    return i == count;
}

/* Fills `indices` with the order of `keys`. */
static void find_order(mpy_vm *vm, const mpy__obj *keys, int64_t *indices, size_t count)
{
    int64_t space[STACK_WORDS];
    const sorter s = { vm, keys, work_space(vm, space, count, false), 64 - __builtin_clzll(count) };
    for (size_t i = 0; i < count; i++)
        indices[i] = (int64_t)i;
    if (count >= MIN_RANKED && are_in_order(vm, keys, count))
        return;
    int column = mpy__is_exactly(keys[0], &mpy__type_tuple) ? 0 : WHOLE_KEY;
    sort_group(&s, (group){ indices, count, column });
}

static void sort_by_keys(mpy_vm *vm, mpy__list *list, mpy__obj key, bool reverse)
{
    size_t count = list->count;
    mpy__obj item_space[STACK_WORDS];
    mpy__obj key_space[STACK_WORDS];
    int64_t index_space[STACK_WORDS];
    mpy__obj *items = work_space(vm, item_space, count, true);
    mpy__obj *keys = key == MPY__NONE ? items : work_space(vm, key_space, count, true);
    int64_t *indices = work_space(vm, index_space, count, false);

    mpy__items_copy(items, list->items, count);
    for (size_t i = 0; keys != items && i < count; i++)
        keys[i] = mpy__call(vm, key, 1, &items[i]);
    /* Reversing before and after keeps equal keys in their order. */
    if (reverse)
        mpy__items_reverse(items, count);
    if (reverse && keys != items)
        mpy__items_reverse(keys, count);
    find_order(vm, keys, indices, count);

    if (list->count != count)
        mpy__raise(vm, &mpy__type_ValueError, "list modified during sort");
    for (size_t i = 0; i < count; i++)
        MPY__STORE(vm, list->items[i], items[indices[i]]);
}

static bool holds_only_small_ints(const mpy__list *list)
{
    mpy__obj common_bits = 1;
    for (size_t i = 0; i < list->count; i++)
        common_bits &= list->items[i];
    return mpy__is_small(common_bits);
}

void mpy__list_sort(mpy_vm *vm, mpy__list *list, mpy__obj key, bool reverse)
{
    if (list->count == 0)
        return;
    if (list->count > UINT32_MAX)
        mpy__raise_memory_error(vm);
    mpy__charge(vm, list->count);
    if (key == MPY__NONE && holds_only_small_ints(list)) {
        int64_t space[STACK_WORDS];
        int64_t *scratch = work_space(vm, space, list->count, false);
        mpy__radix_sort((int64_t *)list->items, list->count, scratch);
    } else {
        sort_by_keys(vm, list, key, reverse);
    }
    if (reverse)
        mpy__items_reverse(list->items, list->count);
    mpy__stored(vm, list->items, list->count);
}
