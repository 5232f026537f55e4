/* set and frozenset: one open-addressed table, which iterates in the order of its slots. */
#pragma once

#include "runtime/object.h"

MPY__DECLARE_TYPE(set);
MPY__DECLARE_TYPE(frozenset);

typedef struct mpy__set_entry {
    mpy__obj key; /* MPY__NULL if the slot is free or its key was removed. */
    int64_t hash;
} mpy__set_entry;

/* All zero but for `type`, it is a valid empty set. */
typedef struct mpy__set {
    const mpy__type *type;
    mpy__set_entry *entries;
    uint32_t capacity; /* 0 or a power of two. */
    uint32_t count;
    uint32_t filled; /* Slots that are not free. */
    union {
        uint32_t next_pop; /* set: where pop() resumes its search. */
        uint32_t hash;     /* frozenset: 0 until it is computed. */
    };
} mpy__set;

/* A set, a frozenset, or an instance of a subclass of either. */
static inline bool mpy__is_any_set(mpy__obj value)
{
    return mpy__is_exactly(value, &mpy__type_set) ||
           mpy__is_instance(value, &mpy__type_frozenset) || mpy__is_instance(value, &mpy__type_set);
}

mpy__obj mpy__set_new(mpy_vm *vm, size_t count, const mpy__obj *items);

/* Raises TypeError unless `set` is one. */
void mpy__set_add(mpy_vm *vm, mpy__obj set, mpy__obj item);

/* How many empty slots or deleted entries can be passed over for one step. */
enum { MPY__SLOTS_PER_STEP = 16 };

/* The first entry from `*position`, which starts at 0, or NULL. Safe whatever happens between. */
MPY__INLINE const mpy__set_entry *mpy__set_next(const mpy__set *set, size_t *position)
{
    for (size_t slot = *position; slot < set->capacity; slot++) {
        if (set->entries[slot].key != MPY__NULL) {
            *position = slot + 1;
            return &set->entries[slot];
        }
    }
    *position = MPY__MAX(*position, (size_t)set->capacity);
    return NULL;
}
