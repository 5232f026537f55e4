/*
 * heapq: a binary heap in a list, and what is built on one. Items only ever swap places, so a
 * comparison that raises loses none of them.
 */
#include "object/container/items.h"
#include "object/number/int.h"
#include "runtime/key.h"
#include "stdlib/builtins/iterators.h"
#include "stdlib/modules.h"

/* Which item is at the top. */
typedef enum order { SMALLEST, LARGEST } order;

static mpy__list *expect_heap(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_list(value))
        mpy__raise(vm, &mpy__type_TypeError, "heap must be a list");
    return mpy__pointer(value);
}

static mpy__list *expect_filled_heap(mpy_vm *vm, mpy__obj value)
{
    mpy__list *heap = expect_heap(vm, value);
    if (heap->count == 0)
        mpy__raise(vm, &mpy__type_IndexError, "index out of range");
    return heap;
}

MPY__INLINE bool beats(mpy_vm *vm, order top, mpy__obj left, mpy__obj right)
{
    return top == SMALLEST ? mpy__key_less(vm, left, right) : mpy__key_less(vm, right, left);
}

MPY__INLINE bool precedes(mpy_vm *vm, const mpy__list *heap, order top, mpy__obj left,
                          mpy__obj right)
{
    if (mpy__is_small(left & right))
        return beats(vm, top, left, right);
    size_t count = heap->count;
    bool is_before = beats(vm, top, left, right);
    if (heap->count != count)
        mpy__raise(vm, &mpy__type_RuntimeError, "list changed size during iteration");
    return is_before;
}

/* The charge is settled by the next one, so that an interrupt never leaves a heap half sifted. */
MPY__INLINE void swap(mpy_vm *vm, mpy__list *heap, size_t a, size_t b)
{
    mpy__obj item = heap->items[a];
    MPY__STORE(vm, heap->items[a], heap->items[b]);
    MPY__STORE(vm, heap->items[b], item);
    vm->fuel--;
}

MPY__INLINE void rise(mpy_vm *vm, mpy__list *heap, order top, size_t index, size_t root)
{
    while (index > root) {
        size_t parent = (index - 1) / 2;
        if (!precedes(vm, heap, top, heap->items[index], heap->items[parent]))
            break;
        swap(vm, heap, index, parent);
        index = parent;
    }
}

/* Most items belong near the bottom: going all the way down and back up takes fewer comparisons. */
MPY__INLINE void sink(mpy_vm *vm, mpy__list *heap, order top, size_t root)
{
    size_t index = root;
    for (size_t child; (child = 2 * index + 1) < heap->count; index = child) {
        if (child + 1 < heap->count)
            child += !precedes(vm, heap, top, heap->items[child], heap->items[child + 1]);
        swap(vm, heap, index, child);
    }
    rise(vm, heap, top, index, root);
}

/* One copy of the loop for each order. */
static void sink_in_order(mpy_vm *vm, mpy__list *heap, order top, size_t root)
{
    if (top == SMALLEST)
        sink(vm, heap, SMALLEST, root);
    else
        sink(vm, heap, LARGEST, root);
}

static mpy__obj replace_top(mpy_vm *vm, mpy__list *heap, order top, mpy__obj item)
{
    mpy__obj replaced = heap->items[0];
    MPY__STORE(vm, heap->items[0], item);
    sink_in_order(vm, heap, top, 0);
    return replaced;
}

MPY__INLINE mpy__obj heappush(mpy_vm *vm, order top, const mpy__obj *argv)
{
    mpy__list *heap = expect_heap(vm, argv[0]);
    mpy__list_append(vm, heap, argv[1]);
    rise(vm, heap, top, heap->count - 1, 0);
    return MPY__NONE;
}

MPY__INLINE mpy__obj heappop(mpy_vm *vm, order top, const mpy__obj *argv)
{
    mpy__list *heap = expect_filled_heap(vm, argv[0]);
    mpy__obj last = mpy__list_remove_at(vm, heap, heap->count - 1);
    return heap->count ? replace_top(vm, heap, top, last) : last;
}

/* Pops, then pushes. */
static mpy__obj heapreplace(mpy_vm *vm, order top, const mpy__obj *argv)
{
    return replace_top(vm, expect_filled_heap(vm, argv[0]), top, argv[1]);
}

static mpy__obj heappushpop(mpy_vm *vm, order top, const mpy__obj *argv)
{
    mpy__list *heap = expect_heap(vm, argv[0]);
    if (heap->count == 0 || !beats(vm, top, heap->items[0], argv[1]))
        return argv[1];
    return heapreplace(vm, top, argv); /* The comparison may have emptied the heap. */
}

static mpy__obj heapify(mpy_vm *vm, order top, const mpy__obj *argv)
{
    mpy__list *heap = expect_heap(vm, argv[0]);
    for (size_t index = heap->count / 2; index-- > 0; mpy__charge(vm, 1))
        sink_in_order(vm, heap, top, index);
    return MPY__NONE;
}

#define IN_BOTH_ORDERS(name)                                                              \
    static mpy__obj name##_min(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                     \
        return name(vm, SMALLEST, argv);                                                  \
    }                                                                                     \
    static mpy__obj name##_max(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                     \
        return name(vm, LARGEST, argv);                                                   \
    }

IN_BOTH_ORDERS(heapify)
IN_BOTH_ORDERS(heappop)
IN_BOTH_ORDERS(heappush)
IN_BOTH_ORDERS(heappushpop)
IN_BOTH_ORDERS(heapreplace)

/* nsmallest and nlargest */

static mpy__obj first_of_pair(MPY__UNUSED mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__items_of(argv[0]).values[0];
}

/* Sorts a list of (key, item) stably, and cuts it down to the best `wanted`. */
static mpy__list *keep_best(mpy_vm *vm, mpy__list *pairs, order top, size_t wanted)
{
    static const mpy__builtin by_key = MPY__FUNCTION(MPY_QSTR_key, first_of_pair, 1, 1);
    mpy__list_sort(vm, pairs, MPY__OBJ(&by_key), top == LARGEST);
    return mpy__list_new(vm, MPY__MIN(pairs->count, wanted), pairs->items);
}

/*
 * Candidates gather until there are twice as many as wanted, and then the worse half goes. From
 * then on, most items are turned away by one comparison with the worst that was kept.
 */
static mpy__list *best_pairs(mpy_vm *vm, mpy__obj iterable, mpy__obj key, order top, size_t wanted)
{
    mpy__list *pairs = mpy__list_new(vm, 0, NULL);
    mpy__obj to_beat = MPY__NULL;
    mpy__cursor cursor = mpy__cursor_start(vm, iterable);
    for (mpy__obj item; (item = mpy__cursor_step(vm, &cursor));) {
        mpy__obj score = key == MPY__NONE ? item : mpy__call(vm, key, 1, &item);
        if (to_beat && !beats(vm, top, score, to_beat))
            continue;
        mpy__list_append(vm, pairs, mpy__tuple2(vm, score, item));
        if (pairs->count == 2 * wanted) {
            pairs = keep_best(vm, pairs, top, wanted);
            to_beat = mpy__items_of(pairs->items[wanted - 1]).values[0];
        }
    }
    return keep_best(vm, pairs, top, wanted);
}

/* (n, iterable, key=None) */
static mpy__obj best_items(mpy_vm *vm, order top, const mpy__args *args)
{
    static const mpy__signature signature = {
        2, 0, 3, { MPY_QSTR_n, MPY_QSTR_iterable, MPY_QSTR_key }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    int64_t wanted = mpy__expect_clamped_int(vm, values[0]);
    if (wanted <= 0)
        return MPY__OBJ(mpy__list_new(vm, 0, NULL));
    mpy__list *best = best_pairs(vm, values[1], values[2], top, mpy__saturated_size(wanted));
    for (size_t i = 0; i < best->count; i++)
        MPY__STORE(vm, best->items[i], mpy__items_of(best->items[i]).values[1]);
    return MPY__OBJ(best);
}

static mpy__obj nsmallest(mpy_vm *vm, const mpy__args *args)
{
    return best_items(vm, SMALLEST, args);
}

static mpy__obj nlargest(mpy_vm *vm, const mpy__args *args)
{
    return best_items(vm, LARGEST, args);
}

/* merge */

/* One of the sorted inputs, and its first item that has not been given. */
typedef struct lane {
    mpy__cursor source;
    mpy__obj item;
    mpy__obj score;
    size_t rank; /* Of equal items, that of the earlier input goes first. */
} lane;

typedef struct merger {
    const mpy__type *type;
    const mpy__tuple *iterables; /* NULL once it has started. */
    mpy__obj key;
    order top;
    size_t count;
    lane *lanes; /* A heap. The top's item has been given, and is replaced by the next call. */
} merger;

static bool refill(mpy_vm *vm, const merger *self, lane *input)
{
    mpy__obj item = mpy__cursor_step(vm, &input->source);
    if (!item)
        return false;
    MPY__STORE(vm, input->item, item);
    MPY__STORE(vm, input->score,
               self->key == MPY__NONE ? item : mpy__call(vm, self->key, 1, &item));
    return true;
}

static bool leads(mpy_vm *vm, order top, const lane *a, const lane *b)
{
    return a->rank < b->rank ? !beats(vm, top, b->score, a->score)
                             : beats(vm, top, a->score, b->score);
}

static void sink_lane(mpy_vm *vm, const merger *self, size_t index, size_t count)
{
    lane *lanes = self->lanes;
    for (size_t child; (child = 2 * index + 1) < count; index = child) {
        mpy__charge(vm, 1);
        child += child + 1 < count && leads(vm, self->top, &lanes[child + 1], &lanes[child]);
        if (leads(vm, self->top, &lanes[index], &lanes[child]))
            break;
        lane sinking = lanes[index];
        MPY__STORE(vm, lanes[index], lanes[child]);
        MPY__STORE(vm, lanes[child], sinking);
    }
}

/* Returns the number of inputs that are not empty. */
static size_t start_lanes(mpy_vm *vm, merger *self)
{
    const mpy__tuple *iterables = self->iterables;
    self->iterables = NULL;
    MPY__STORE(vm, self->lanes, mpy__new(vm, mpy__array_size(1, iterables->count, sizeof(lane))));
    size_t count = 0;
    for (size_t i = 0; i < iterables->count; i++) {
        lane input = { .source = mpy__cursor_start(vm, iterables->items[i]), .rank = i };
        if (refill(vm, self, &input))
            MPY__STORE(vm, self->lanes[count++], input);
    }
    for (size_t i = count / 2; i-- > 1;)
        sink_lane(vm, self, i, count);
    return count;
}

static mpy__obj merger_next(mpy_vm *vm, mpy__obj object)
{
    merger *self = mpy__pointer(object);
    /* It looks finished while it works: so an exception ends it, as it would a generator. */
    size_t count = self->count;
    self->count = 0;
    if (self->iterables)
        count = start_lanes(vm, self);
    else if (count != 0 && !refill(vm, self, &self->lanes[0]))
        MPY__STORE(vm, self->lanes[0], self->lanes[--count]);
    sink_lane(vm, self, 0, count);
    self->count = count;
    return count ? self->lanes[0].item : MPY__NULL;
}

static const mpy__type merger_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_merge,
    .next = merger_next,
};

/* merge(*iterables, key=None, reverse=False) */
static mpy__obj merge(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 2, 2, { MPY_QSTR_key, MPY_QSTR_reverse } };
    mpy__obj options[] = { MPY__NONE, MPY__FALSE };
    mpy__bind_keywords(vm, args, &signature, options);
    order top = mpy__is_true(vm, options[1]) ? LARGEST : SMALLEST;
    const mpy__tuple *iterables = mpy__pointer(mpy__tuple_new(vm, args->count, args->values));
    merger *self = mpy__new(vm, sizeof *self);
    *self = (merger){ .type = &merger_type, .iterables = iterables, .key = options[0], .top = top };
    return MPY__OBJ(self);
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_heapify, heapify_min, 1, 1),
    MPY__FUNCTION(MPY_QSTR_heappop, heappop_min, 1, 1),
    MPY__FUNCTION(MPY_QSTR_heappush, heappush_min, 2, 2),
    MPY__FUNCTION(MPY_QSTR_heappushpop, heappushpop_min, 2, 2),
    MPY__FUNCTION(MPY_QSTR_heapreplace, heapreplace_min, 2, 2),
    MPY__FUNCTION(MPY_QSTR_heapify_max, heapify_max, 1, 1),
    MPY__FUNCTION(MPY_QSTR_heappop_max, heappop_max, 1, 1),
    MPY__FUNCTION(MPY_QSTR_heappush_max, heappush_max, 2, 2),
    MPY__FUNCTION(MPY_QSTR_heappushpop_max, heappushpop_max, 2, 2),
    MPY__FUNCTION(MPY_QSTR_heapreplace_max, heapreplace_max, 2, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_merge, merge, 0, MPY__ANY_COUNT),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_nlargest, nlargest, 0, 3),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_nsmallest, nsmallest, 0, 3),
    { 0 },
};

const mpy__module_definition mpy__module_heapq = { .name = MPY_QSTR_heapq, .functions = functions };
