/* tuple, list, range and slice. */
#pragma once

#include "runtime/object.h"

MPY__DECLARE_TYPE(tuple);
MPY__DECLARE_TYPE(list);
MPY__DECLARE_TYPE(range);
MPY__DECLARE_TYPE(slice);
MPY__DECLARE_TYPE(reversed);

typedef struct mpy__tuple {
    const mpy__type *type;
    size_t count;
    mpy__obj items[];
} mpy__tuple;

extern const mpy__tuple mpy__empty_tuple __attribute__((visibility("hidden")));

MPY__INLINE bool mpy__is_tuple(mpy__obj value)
{
    return mpy__has_layout(value, MPY__LAYOUT_TUPLE);
}

/* There is more than one: not every `()` is mpy__empty_tuple. */
static inline bool mpy__is_empty_tuple(mpy__obj value)
{
    return mpy__is_exactly(value, &mpy__type_tuple) &&
           ((const mpy__tuple *)mpy__pointer(value))->count == 0;
}

/* An odd number of items leaves a word of the last block over, which keeps the tuple's hash. */
MPY__INLINE size_t mpy__tuple_size(size_t count)
{
    return mpy__array_size(sizeof(mpy__tuple), count + count % 2, sizeof(mpy__obj));
}

/* Its items are MPY__NULL, to be filled in before anything else sees them. */
MPY__INLINE mpy__tuple *mpy__tuple_allocate(mpy_vm *vm, size_t count)
{
    mpy__tuple *tuple = mpy__new(vm, mpy__tuple_size(count));
    tuple->type = &mpy__type_tuple;
    tuple->count = count;
    return tuple;
}

mpy__obj mpy__tuple_new(mpy_vm *vm, size_t count, const mpy__obj *items);

MPY__INLINE mpy__obj mpy__tuple2(mpy_vm *vm, mpy__obj first, mpy__obj second)
{
    mpy__tuple *tuple = mpy__tuple_allocate(vm, 2);
    tuple->items[0] = first;
    tuple->items[1] = second;
    return MPY__OBJ(tuple);
}

/* An instance of `type`, which is a subclass of tuple. */
mpy__obj mpy__tuple_new_as(mpy_vm *vm, const mpy__type *type, size_t count, const mpy__obj *items);

/* tuple(iterable) */
const mpy__tuple *mpy__tuple_from(mpy_vm *vm, mpy__obj iterable);

typedef struct mpy__list {
    const mpy__type *type;
    size_t count;
    /* Never NULL. An allocation of its own, or the rest of the list's while that is enough. */
    mpy__obj *items;
    size_t capacity;
} mpy__list;

MPY__INLINE bool mpy__is_list(mpy__obj value)
{
    return mpy__has_layout(value, MPY__LAYOUT_LIST);
}

/* With `items` NULL, they are to be filled in before anything else sees them. */
mpy__list *mpy__list_new(mpy_vm *vm, size_t count, const mpy__obj *items);

/* list(iterable) */
mpy__list *mpy__list_from(mpy_vm *vm, mpy__obj iterable);

/* Makes room for `extra` more items. */
void mpy__list_reserve(mpy_vm *vm, mpy__list *list, size_t extra);

MPY__INLINE void mpy__list_append(mpy_vm *vm, mpy__list *list, mpy__obj item)
{
    if (MPY__UNLIKELY(list->count == list->capacity))
        mpy__list_reserve(vm, list, 1);
    MPY__STORE(vm, list->items[list->count++], item);
}

void mpy__list_extend(mpy_vm *vm, mpy__list *list, mpy__obj iterable);

/* The method, which the interpreter recognises. */
mpy__obj mpy__list_append_method(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* Removes and returns the item at `index`, which is in range. */
mpy__obj mpy__list_remove_at(mpy_vm *vm, mpy__list *list, size_t index);

/* Stable. `key` is a callable or None. */
void mpy__list_sort(mpy_vm *vm, mpy__list *list, mpy__obj key, bool reverse);

/* An iterator from the last item to the first. */
mpy__obj mpy__list_reversed(mpy_vm *vm, const mpy__list *list);

/* Each bound is an exact int, and the step is not 0. */
typedef struct mpy__range {
    const mpy__type *type;
    mpy__obj start;
    mpy__obj stop;
    mpy__obj step;
} mpy__range;

MPY__INLINE bool mpy__range_is_small(const mpy__range *range)
{
    return mpy__is_small(range->start & range->stop & range->step);
}

/* The number of items, for a range of which that is true. */
MPY__INLINE uint64_t mpy__range_count(const mpy__range *range)
{
    int64_t step = mpy__small_value(range->step);
    int64_t distance = mpy__small_value(range->stop) - mpy__small_value(range->start);
    if (step < 0) {
        step = -step;
        distance = -distance;
    }
    return distance <= 0 ? 0 : (uint64_t)(step > 1 ? (distance - 1) / step + 1 : distance);
}

/* The same for any range, as an int. */
mpy__obj mpy__range_length(mpy_vm *vm, const mpy__range *range);
mpy__obj mpy__range_reversed(mpy_vm *vm, const mpy__range *range);

typedef struct mpy__slice {
    const mpy__type *type;
    mpy__obj start;
    mpy__obj stop;
    mpy__obj step;
} mpy__slice;

MPY__INLINE bool mpy__is_slice(mpy__obj value)
{
    return mpy__is_exactly(value, &mpy__type_slice);
}

mpy__obj mpy__slice_new(mpy_vm *vm, mpy__obj start, mpy__obj stop, mpy__obj step);

/*
 * Subscripts take two steps, because the first can run Python code that resizes the sequence:
 * convert the key, and only then read the length and resolve against it.
 */
typedef struct mpy__slice_indices {
    int64_t start;
    int64_t stop;
    int64_t step;
    size_t count; /* Once resolved. */
} mpy__slice_indices;

mpy__slice_indices mpy__slice_convert(mpy_vm *vm, mpy__obj slice);
void mpy__slice_indices_resolve(mpy__slice_indices *span, size_t length);

/* Both steps at once. `length` is read after the first. */
mpy__slice_indices mpy__slice_span(mpy_vm *vm, mpy__obj slice, const size_t *length);

/* The same with ints of any size for the length and the results. */
mpy__slice mpy__slice_resolve_wide(mpy_vm *vm, mpy__obj slice, mpy__obj length);

/* operator.index(value): an exact int of any size, or TypeError. */
mpy__obj mpy__index_of(mpy_vm *vm, mpy__obj value);

/* TypeError and IndexError name the type of `sequence`. */
int64_t mpy__index_convert(mpy_vm *vm, mpy__obj sequence, mpy__obj key);
uint64_t mpy__index_resolve(mpy_vm *vm, mpy__obj sequence, int64_t index, uint64_t length);
