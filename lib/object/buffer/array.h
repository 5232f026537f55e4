/*
 * What bytearray, array and memoryview share: typed elements, and for the first two a buffer that
 * can be resized. A buffer that is outgrown is left to the collector, so views of it stay safe.
 */
#pragma once

#include "object/buffer/typecode.h"
#include "object/text/string_view.h"

MPY__INLINE bool mpy__is_bytearray(mpy__obj value)
{
    if (!mpy__is_pointer(value))
        return false;
    const mpy__type *type = mpy__pointer_type(value);
    return type == &mpy__type_bytearray ||
           (type->flags & MPY__TYPE_CLASS && mpy__is_subtype(type, &mpy__type_bytearray));
}

/* 0 for a bad typecode. */
MPY__INLINE size_t mpy__element_size(char typecode)
{
    return typecode == 'B' ? 1 : mpy__typecode_size(typecode);
}

/* The typecodes of an array whose items are characters. */
static inline bool mpy__typecode_is_text(char typecode)
{
    return typecode == 'u' || typecode == 'w';
}

/* What a memoryview shares with the slices that are taken from it without a step. */
typedef struct mpy__export {
    mpy__obj object;                /* The attribute `obj`. */
    void *owner;                    /* As in mpy__view. */
    ptrdiff_t step;                 /* From one element to the next, in elements. */
    const struct mpy__tuple *shape; /* Of small ints. NULL for one dimension. */
} mpy__export;

typedef struct mpy__memoryview {
    const mpy__type *type;
    uint8_t *bytes;      /* The first element. */
    uint64_t count : 54; /* In elements. Once it is released, its hash if it `was_hashed`. */
    uint64_t was_hashed : 1;
    uint64_t writable : 1;
    uint64_t typecode : 8;
    const mpy__export *export; /* NULL once it is released. */
} mpy__memoryview;

/* The usual memoryview, whose element n is simply `bytes[n]`. */
MPY__INLINE bool mpy__is_view_of_bytes(mpy__obj value)
{
    const mpy__memoryview *view = mpy__pointer(value);
    return mpy__is_exactly(value, &mpy__type_memoryview) && view->typecode == 'B' && view->export &&
           view->export->step == 1 && !view->export->shape;
}

/* Raises TypeError for another type, and ValueError for one that has been released. */
MPY__INLINE mpy__memoryview *mpy__expect_memoryview(mpy_vm *vm, mpy__obj value)
{
    mpy__memoryview *self = mpy__expect(vm, value, &mpy__type_memoryview);
    if (MPY__UNLIKELY(!self->export))
        mpy__raise(vm, &mpy__type_ValueError, "operation forbidden on released memoryview object");
    return self;
}

/* An element on its way into a buffer. */
typedef struct mpy__element {
    uint8_t bytes[sizeof(uint64_t)];
} mpy__element;

/* The elements of any of the three, as they are now. */
typedef struct mpy__elements {
    uint8_t *bytes;
    size_t count;
    size_t width;
    ptrdiff_t stride; /* In bytes. It is `width`, except in a memoryview with a step. */
    char typecode;
} mpy__elements;

MPY__INLINE uint8_t *mpy__element_place(const mpy__elements *elements, size_t index)
{
    return elements->bytes + (ptrdiff_t)index * elements->stride;
}

/* memoryview_shape.c */

/* The shape that cast() is asked for, of `count` elements in all. */
const struct mpy__tuple *mpy__view_shape_from(mpy_vm *vm, mpy__obj sizes, size_t count);
mpy__obj mpy__view_shape_strides(mpy_vm *vm, const struct mpy__tuple *shape, size_t width);
/* The index in the flat row for a key that has an index for each dimension. */
mpy__obj mpy__view_shape_locate(mpy_vm *vm, const struct mpy__tuple *shape, mpy__obj key);
/* A list of all the elements as nested lists. */
mpy__obj mpy__view_shape_nest(mpy_vm *vm, const struct mpy__tuple *shape, mpy__obj flat_list);

/* elements.c */

/* Raises TypeError for any other type. */
mpy__elements mpy__elements_of(mpy_vm *vm, mpy__obj value);
mpy__elements mpy__elements_of_view(const mpy__view *view);
mpy__obj mpy__element_at(mpy_vm *vm, const mpy__elements *elements, size_t index);

/* This may run Python code. */
mpy__element mpy__element_convert(mpy_vm *vm, char typecode, mpy__obj value);
void mpy__element_put(const mpy__elements *elements, size_t index, mpy__element element);

/* Copies between runs of the same count and width. They may overlap only if neither has a step. */
void mpy__elements_copy(mpy_vm *vm, const mpy__elements *to, const mpy__elements *from);

/* The index of the first element from `start` that equals `value`, or SIZE_MAX. */
size_t mpy__elements_find(mpy_vm *vm, mpy__obj self, mpy__obj value, size_t start);

/* Compares as sequences do. */
bool mpy__elements_compare(mpy_vm *vm, mpy__binary_op op, const mpy__elements *left,
                           const mpy__elements *right);

/* self[key], for a key that is no slice. */
mpy__obj mpy__elements_get(mpy_vm *vm, mpy__obj self, mpy__obj key);

/* Slots and methods. */
uint64_t mpy__elements_length(mpy_vm *vm, mpy__obj self);
bool mpy__elements_contains(mpy_vm *vm, mpy__obj self, mpy__obj item);
mpy__obj mpy__elements_iter(mpy_vm *vm, mpy__obj self);
mpy__c_method mpy__elements_tolist, mpy__elements_tobytes, mpy__elements_count, mpy__elements_index;

/* array_edit.c, for bytearray and array. */

/* With `count` elements that are zero. */
mpy__array *mpy__array_allocate(mpy_vm *vm, const mpy__type *type, char typecode, size_t count);

/* Gives it a new buffer of `count` zeros. */
void mpy__array_reset(mpy_vm *vm, mpy__array *array, size_t count);

/* Puts whole elements, which may be the array's own, in place of `count` from `start`. */
void mpy__array_splice(mpy_vm *vm, mpy__array *array, size_t start, size_t count,
                       mpy__text replacement);

/* A new array, or bytearray, of the elements that a slice selects. */
mpy__obj mpy__array_get_slice(mpy_vm *vm, mpy__obj self, mpy__obj slice);

bool mpy__array_view(mpy_vm *vm, mpy__obj self, mpy__view *view);
void mpy__array_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value);
mpy__obj mpy__array_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other);

#define MPY__ARRAY_OPERATORS                                           \
    (MPY__OPERATOR(MPY__OP_ADD) | MPY__OPERATOR(MPY__OP_INPLACE_ADD) | \
     MPY__OPERATOR(MPY__OP_MULTIPLY) | MPY__OPERATOR(MPY__OP_INPLACE_MULTIPLY))

mpy__c_method mpy__array_append, mpy__array_extend, mpy__array_insert, mpy__array_pop,
    mpy__array_remove, mpy__array_reverse, mpy__array_clear, mpy__array_copy, mpy__array_resize;
