/* The parts of dict's type that its built-in subtypes share, as a type inherits no slots. */
#pragma once

#include "object/container/dict.h"
#include "object/container/sequence.h"

#define MPY__DICT_SLOTS                                                         \
    .type = &mpy__type_type, .layout = MPY__LAYOUT_DICT,                        \
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_UNHASHABLE,                     \
    .operators = MPY__OPERATOR(MPY__OP_OR) | MPY__OPERATOR(MPY__OP_INPLACE_OR), \
    .length = mpy__dict_length, .contains = mpy__dict_contains, .iter = mpy__cursor_iter

uint64_t mpy__dict_length(mpy_vm *vm, mpy__obj self);
bool mpy__dict_contains(mpy_vm *vm, mpy__obj self, mpy__obj key);
mpy__obj mpy__dict_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other);
mpy__obj mpy__dict_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key);
void mpy__dict_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value);

mpy__obj mpy__dict_fromkeys(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* Writes `{key: value}`, with no guard against a dict that holds itself. */
void mpy__dict_print_entries(mpy_vm *vm, mpy__obj self, mpy__writer *out);

/* popitem(), from either end. */
mpy__obj mpy__dict_pop_end(mpy_vm *vm, mpy__dict *dict, bool last);

typedef void (*mpy__store_fn)(mpy_vm *vm, mpy__obj target, mpy__obj key, mpy__obj value);

/* Calls `store` for each entry of a mapping, or each pair of any other iterable. */
void mpy__store_all(mpy_vm *vm, mpy__obj target, mpy__obj source, mpy__store_fn store);

/* A subscript that can be stored or shown to Python code: a slice may be on the C stack. */
MPY__INLINE mpy__obj mpy__lasting_key(mpy_vm *vm, mpy__obj key)
{
    if (MPY__LIKELY(!mpy__is_slice(key)))
        return key;
    const mpy__slice *slice = mpy__pointer(key);
    return mpy__slice_new(vm, slice->start, slice->stop, slice->step);
}
