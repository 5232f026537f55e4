/*
 * The memoryviews that cast() has given other than one dimension. Their elements are adjacent, with
 * the last index changing fastest, so all that does not index them sees one flat row.
 */
#include "object/buffer/array.h"
#include "object/container/sequence.h"
#include "object/number/int.h"

enum { MAX_DIMENSIONS = 64 };

static size_t size_at(const mpy__tuple *shape, size_t dimension)
{
    return (size_t)mpy__small_value(shape->items[dimension]);
}

/* How many elements one step along `dimension` passes. */
static size_t stride_at(const mpy__tuple *shape, size_t dimension)
{
    size_t stride = 1;
    while (++dimension < shape->count)
        stride *= size_at(shape, dimension);
    return stride;
}

const mpy__tuple *mpy__view_shape_from(mpy_vm *vm, mpy__obj sizes, size_t count)
{
    if (!mpy__is_list(sizes) && !mpy__is_tuple(sizes))
        mpy__raise(vm, &mpy__type_TypeError, "shape must be a list or a tuple");
    const mpy__tuple *given = mpy__tuple_from(vm, sizes);
    if (given->count > MAX_DIMENSIONS)
        mpy__raise(vm, &mpy__type_ValueError, "memoryview: number of dimensions must not exceed %d",
                   MAX_DIMENSIONS);
    mpy__obj items[MAX_DIMENSIONS];
    size_t product = 1;
    for (size_t i = 0; i < given->count; i++) {
        int64_t size = mpy__expect_clamped_int(vm, given->items[i]);
        if (size <= 0)
            mpy__raise(vm, &mpy__type_ValueError,
                       "memoryview.cast(): elements of shape must be integers > 0");
        items[i] = mpy__small(size);
        product = mpy__array_size(0, product, mpy__saturated_size(size));
    }
    if (product != count)
        mpy__raise(vm, &mpy__type_TypeError,
                   "memoryview: product(shape) * itemsize != buffer size");
    return given->count == 1 ? NULL : mpy__pointer(mpy__tuple_new(vm, given->count, items));
}

mpy__obj mpy__view_shape_strides(mpy_vm *vm, const mpy__tuple *shape, size_t width)
{
    mpy__obj strides[MAX_DIMENSIONS];
    for (size_t i = 0; i < shape->count; i++)
        strides[i] = mpy__small((int64_t)(stride_at(shape, i) * width));
    return mpy__tuple_new(vm, shape->count, strides);
}

mpy__obj mpy__view_shape_locate(mpy_vm *vm, const mpy__tuple *shape, mpy__obj key)
{
    const mpy__tuple *indices = mpy__is_tuple(key) ? mpy__pointer(key) : NULL;
    if (!indices || indices->count < shape->count)
        mpy__raise(vm, &mpy__type_NotImplementedError,
                   "multi-dimensional sub-views are not implemented");
    if (indices->count > shape->count)
        mpy__raise(vm, &mpy__type_TypeError,
                   "cannot index %zu-dimension view with %zu-element tuple", shape->count,
                   indices->count);
    size_t place = 0;
    for (size_t i = 0; i < shape->count; i++) {
        int64_t index = mpy__expect_clamped_int(vm, indices->items[i]);
        uint64_t resolved = (uint64_t)index + (index < 0 ? size_at(shape, i) : 0);
        if (resolved >= size_at(shape, i))
            mpy__raise(vm, &mpy__type_IndexError, "index out of bounds on dimension %zu", i + 1);
        place = place * size_at(shape, i) + resolved;
    }
    return mpy__small((int64_t)place);
}

/* Groups the items by the last dimension, then those groups by the one before it, and so on. */
mpy__obj mpy__view_shape_nest(mpy_vm *vm, const mpy__tuple *shape, mpy__obj flat_list)
{
    const mpy__list *level = mpy__pointer(flat_list);
    for (size_t dimension = shape->count; dimension-- > 0;) {
        size_t size = size_at(shape, dimension);
        mpy__charge(vm, level->count);
        mpy__list *groups = mpy__list_new(vm, 0, NULL);
        for (size_t start = 0; start < level->count; start += size)
            mpy__list_append(vm, groups, MPY__OBJ(mpy__list_new(vm, size, level->items + start)));
        level = groups;
    }
    return level->items[0];
}
