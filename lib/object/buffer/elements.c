/* Reading the elements of a bytearray, array or memoryview. */
#include "object/buffer/array.h"
#include "object/container/sequence.h"
#include "object/number/int.h"

static bool has_array_layout(mpy__obj value)
{
    return mpy__is_bytearray(value) || mpy__is_instance(value, &mpy__type_array);
}

MPY__INLINE mpy__elements elements_at(uint8_t *bytes, size_t count, char typecode, ptrdiff_t step)
{
    size_t width = mpy__element_size(typecode);
    return (mpy__elements){ bytes, count, width, step * (ptrdiff_t)width, typecode };
}

mpy__elements mpy__elements_of(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_exactly(value, &mpy__type_memoryview) || !has_array_layout(value)) {
        const mpy__memoryview *view = mpy__expect_memoryview(vm, value);
        return elements_at(view->bytes, view->count, (char)view->typecode, view->export->step);
    }
    const mpy__array *array = mpy__pointer(value);
    return elements_at(array->bytes, array->count, (char)array->typecode, 1);
}

mpy__elements mpy__elements_of_view(const mpy__view *view)
{
    size_t width = mpy__element_size(view->typecode);
    size_t count = view->size >> __builtin_ctzll(width); /* Widths are powers of two. */
    return (mpy__elements){ view->bytes, count, width, (ptrdiff_t)width, view->typecode };
}

mpy__obj mpy__element_at(mpy_vm *vm, const mpy__elements *elements, size_t index)
{
    const uint8_t *bytes = mpy__element_place(elements, index);
    return elements->typecode == 'B' ? mpy__small(*bytes)
                                     : mpy__typecode_load(vm, elements->typecode, bytes);
}

mpy__element mpy__element_convert(mpy_vm *vm, char typecode, mpy__obj value)
{
    mpy__element element = { 0 };
    mpy__typecode_store(vm, typecode, value, element.bytes);
    return element;
}

void mpy__element_put(const mpy__elements *elements, size_t index, mpy__element element)
{
    mpy__text bytes = { (const char *)element.bytes, MPY__MIN(elements->width, sizeof element) };
    mpy__copy_short_text((char *)mpy__element_place(elements, index), bytes);
}

MPY__INLINE bool is_contiguous(const mpy__elements *elements)
{
    return elements->stride == (ptrdiff_t)elements->width;
}

void mpy__elements_copy(mpy_vm *vm, const mpy__elements *to, const mpy__elements *from)
{
    MPY__ASSERT(to->count == from->count && to->width == from->width);
    if (is_contiguous(to) && is_contiguous(from)) {
        mpy__charge_bytes(vm, to->count * to->width);
        memmove(to->bytes, from->bytes, to->count * to->width);
        return;
    }
    mpy__charge(vm, to->count);
    for (size_t i = 0; i < to->count; i++)
        memcpy(mpy__element_place(to, i), mpy__element_place(from, i), to->width);
}

size_t mpy__elements_find(mpy_vm *vm, mpy__obj self, mpy__obj value, size_t start)
{
    for (size_t index = start;; index++) {
        mpy__elements elements = mpy__elements_of(vm, self);
        if (index >= elements.count)
            return SIZE_MAX;
        mpy__charge(vm, 1);
        if (mpy__equal(vm, mpy__element_at(vm, &elements, index), value))
            return index;
    }
}

bool mpy__elements_compare(mpy_vm *vm, mpy__binary_op op, const mpy__elements *left,
                           const mpy__elements *right)
{
    if (left->typecode == 'B' && right->typecode == 'B' && is_contiguous(left) &&
        is_contiguous(right)) {
        mpy__text ours = { (const char *)left->bytes, left->count };
        mpy__text theirs = { (const char *)right->bytes, right->count };
        return mpy__order_satisfies(op, mpy__text_order(vm, ours, theirs));
    }
    for (size_t i = 0; i < left->count && i < right->count; i++) {
        mpy__charge(vm, 1);
        mpy__obj ours = mpy__element_at(vm, left, i);
        mpy__obj theirs = mpy__element_at(vm, right, i);
        if (!mpy__compare(vm, MPY__OP_EQUAL, ours, theirs))
            return mpy__compare(vm, op, ours, theirs);
    }
    return mpy__order_satisfies(op, (left->count > right->count) - (left->count < right->count));
}

mpy__obj mpy__elements_get(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    int64_t index = mpy__index_convert(vm, self, key);
    mpy__elements elements = mpy__elements_of(vm, self);
    return mpy__element_at(vm, &elements, mpy__index_resolve(vm, self, index, elements.count));
}

uint64_t mpy__elements_length(mpy_vm *vm, mpy__obj self)
{
    return mpy__elements_of(vm, self).count;
}

bool mpy__elements_contains(mpy_vm *vm, mpy__obj self, mpy__obj item)
{
    return mpy__elements_find(vm, self, item, 0) != SIZE_MAX;
}

mpy__obj mpy__elements_tolist(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__elements elements = mpy__elements_of(vm, argv[0]);
    mpy__list *list = mpy__list_new(vm, elements.count, NULL);
    mpy__charge(vm, elements.count);
    for (size_t i = 0; i < elements.count; i++) {
        mpy__pace(vm, i);
        list->items[i] = mpy__element_at(vm, &elements, i);
    }
    return MPY__OBJ(list);
}

mpy__obj mpy__elements_tobytes(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__bytes_new(vm, mpy__binary_text(vm, argv[0]));
}

mpy__obj mpy__elements_count(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int64_t count = 0;
    for (size_t index = 0; (index = mpy__elements_find(vm, argv[0], argv[1], index)) != SIZE_MAX;
         index++)
        count++;
    return mpy__small(count);
}

/* index(value, start=0, stop=len(self)) */
mpy__obj mpy__elements_index(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__slice_indices span = { .stop = MPY__SMALL_MAX, .step = 1 };
    if (argc > 2)
        span.start = mpy__expect_clamped_int(vm, argv[2]);
    if (argc > 3)
        span.stop = mpy__expect_clamped_int(vm, argv[3]);
    mpy__slice_indices_resolve(&span, mpy__elements_length(vm, argv[0]));
    size_t index = mpy__elements_find(vm, argv[0], argv[1], (size_t)span.start);
    if (index - (size_t)span.start >= span.count) {
        const char *name = mpy__type_name_of(vm, argv[0]);
        mpy__raise(vm, &mpy__type_ValueError, "%s.index(x): x not in %s", name, name);
    }
    return mpy__small((int64_t)index);
}

typedef struct element_iterator {
    const mpy__type *type;
    mpy__obj source; /* MPY__NULL once it has finished. */
    size_t index;
} element_iterator;

static mpy__obj iterator_next(mpy_vm *vm, mpy__obj self)
{
    element_iterator *iterator = mpy__pointer(self);
    if (iterator->source == MPY__NULL)
        return MPY__NULL;
    const mpy__memoryview *view = mpy__pointer(iterator->source);
    if (mpy__is_view_of_bytes(iterator->source) && iterator->index < view->count)
        return mpy__small(view->bytes[iterator->index++]);
    mpy__elements elements = mpy__elements_of(vm, iterator->source);
    if (iterator->index < elements.count)
        return mpy__element_at(vm, &elements, iterator->index++);
    iterator->source = MPY__NULL;
    return MPY__NULL;
}

static const mpy__type iterator_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_iterator,
    .next = iterator_next,
};

mpy__obj mpy__elements_iter(mpy_vm *vm, mpy__obj self)
{
    mpy__elements_of(vm, self); /* A released memoryview fails here. */
    element_iterator *iterator = mpy__object_new(vm, &iterator_type, sizeof *iterator);
    iterator->source = self;
    return MPY__OBJ(iterator);
}
