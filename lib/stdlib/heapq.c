/*
 * heapq: a binary min-heap in a list. Items only ever swap places, so a comparison that raises
 * loses none of them.
 */
#include "runtime/key.h"
#include "stdlib/modules.h"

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
        mpy__raise(vm, &mpy__type_IndexError, "empty heap");
    return heap;
}

MPY__INLINE bool precedes(mpy_vm *vm, const mpy__list *heap, mpy__obj left, mpy__obj right)
{
    if (mpy__is_small(left & right))
        return (int64_t)left < (int64_t)right;
    size_t count = heap->count;
    bool is_less = mpy__key_less(vm, left, right);
    if (heap->count != count)
        mpy__raise(vm, &mpy__type_RuntimeError, "list changed size during iteration");
    return is_less;
}

MPY__INLINE void swap(mpy__list *heap, size_t a, size_t b)
{
    mpy__obj item = heap->items[a];
    heap->items[a] = heap->items[b];
    heap->items[b] = item;
}

static void rise(mpy_vm *vm, mpy__list *heap, size_t index, size_t top)
{
    while (index > top) {
        size_t parent = (index - 1) / 2;
        if (!precedes(vm, heap, heap->items[index], heap->items[parent]))
            break;
        swap(heap, index, parent);
        index = parent;
    }
}

/* Most items belong near the bottom: going all the way down and back up takes fewer comparisons. */
static void sink(mpy_vm *vm, mpy__list *heap, size_t top)
{
    size_t index = top;
    for (size_t child; (child = 2 * index + 1) < heap->count; index = child) {
        if (child + 1 < heap->count)
            child += !precedes(vm, heap, heap->items[child], heap->items[child + 1]);
        swap(heap, index, child);
    }
    rise(vm, heap, index, top);
}

static mpy__obj replace_smallest(mpy_vm *vm, mpy__list *heap, mpy__obj item)
{
    mpy__obj smallest = heap->items[0];
    heap->items[0] = item;
    sink(vm, heap, 0);
    return smallest;
}

static mpy__obj heappush(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__list *heap = expect_heap(vm, argv[0]);
    mpy__list_append(vm, heap, argv[1]);
    rise(vm, heap, heap->count - 1, 0);
    return MPY__NONE;
}

static mpy__obj heappop(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__list *heap = expect_filled_heap(vm, argv[0]);
    mpy__obj last = mpy__list_remove_at(vm, heap, heap->count - 1);
    return heap->count ? replace_smallest(vm, heap, last) : last;
}

/* Pops, then pushes. */
static mpy__obj heapreplace(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return replace_smallest(vm, expect_filled_heap(vm, argv[0]), argv[1]);
}

static mpy__obj heappushpop(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__list *heap = expect_heap(vm, argv[0]);
    if (heap->count == 0 || !precedes(vm, heap, heap->items[0], argv[1]))
        return argv[1];
    return replace_smallest(vm, heap, argv[1]);
}

static mpy__obj heapify(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__list *heap = expect_heap(vm, argv[0]);
    for (size_t index = heap->count / 2; index-- > 0; mpy__charge(vm, 1))
        sink(vm, heap, index);
    return MPY__NONE;
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_heapify, heapify, 1, 1),
    MPY__FUNCTION(MPY_QSTR_heappop, heappop, 1, 1),
    MPY__FUNCTION(MPY_QSTR_heappush, heappush, 2, 2),
    MPY__FUNCTION(MPY_QSTR_heappushpop, heappushpop, 2, 2),
    MPY__FUNCTION(MPY_QSTR_heapreplace, heapreplace, 2, 2),
    { 0 },
};

const mpy__module_definition mpy__module_heapq = { .name = MPY_QSTR_heapq, .functions = functions };
