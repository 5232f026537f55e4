/* The hash table of set and frozenset, and the algebra of sets. Any of it may run Python code. */
#pragma once

#include "object/container/set.h"

#define MPY__SET_OPERATORS                                                                 \
    (MPY__OPERATOR(MPY__OP_OR) | MPY__OPERATOR(MPY__OP_AND) | MPY__OPERATOR(MPY__OP_XOR) | \
     MPY__OPERATOR(MPY__OP_SUBTRACT))

/* These take a key with its hash, so that what is in one set is not hashed again for another. */
bool mpy__set_has(mpy_vm *vm, const mpy__set *set, mpy__set_entry wanted);
void mpy__set_insert(mpy_vm *vm, mpy__set *set, mpy__set_entry wanted);
bool mpy__set_discard(mpy_vm *vm, mpy__set *set, mpy__set_entry wanted);

/* Removes some key from a set that is not empty. */
mpy__obj mpy__set_pop(mpy_vm *vm, mpy__set *set);
void mpy__set_clear(mpy__set *set);

/* type(iterable), for set, frozenset or a subclass. MPY__NULL stands for no items. */
mpy__set *mpy__set_from(mpy_vm *vm, const mpy__type *type, mpy__obj iterable);

/* Makes a new `set` a copy of the set that adding these items one by one would give. */
void mpy__set_fill_as_copy(mpy_vm *vm, mpy__set *set, size_t count, const mpy__obj *items);

/* `set op= iterable`, for one of MPY__SET_OPERATORS. */
void mpy__set_apply(mpy_vm *vm, mpy__binary_op op, mpy__set *set, mpy__obj iterable);

/* `set op iterable` as a new object of `type`. */
mpy__set *mpy__set_combine(mpy_vm *vm, const mpy__type *type, mpy__binary_op op,
                           const mpy__set *set, mpy__obj iterable);

bool mpy__set_is_subset(mpy_vm *vm, const mpy__set *set, const mpy__set *other);
bool mpy__set_is_disjoint(mpy_vm *vm, const mpy__set *set, const mpy__set *other);
