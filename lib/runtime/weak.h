/* Weak references: the table through which a collection finds and clears them. */
#pragma once

#include "runtime/object.h"

/* The start of each kind of weak reference. All zero but for `type`, it is a dead one. */
typedef struct mpy__weak_ref {
    const mpy__type *type;
    /* These two addresses are negated, which hides them from the collector. */
    mpy__obj hidden_target;
    uintptr_t hidden_next;         /* In its bucket. */
    mpy__obj callback;             /* Or MPY__NULL. It is called with the reference. */
    struct mpy__weak_ref *waiting; /* The next in the queue for callbacks. */
    bool is_urgent;                /* Its callback goes before those of references that are not. */
} mpy__weak_ref;

/* MPY__NULL once it is dead. */
MPY__INLINE mpy__obj mpy__weak_target(const mpy__weak_ref *ref)
{
    return -ref->hidden_target;
}

/* Has collections clear what is weak from now on. Attaching a reference does so too. */
void mpy__weak_start(mpy_vm *vm);

/* Makes a new reference refer to `target`, which is a pointer. */
void mpy__weak_attach(mpy_vm *vm, mpy__weak_ref *ref, mpy__obj target);

/* The references to `target`, newest first: pass NULL, and then each result until one is NULL. */
mpy__weak_ref *mpy__weak_next_to(mpy_vm *vm, mpy__obj target, const mpy__weak_ref *previous);

/* Takes a reference whose target has died off the queue, with its callback. False if none waits. */
bool mpy__weak_next_callback(mpy_vm *vm, mpy__obj *callback, mpy__obj *ref);

/*
 * Has `sweep` called in each collection once all that survives is marked, to clear a table of its
 * own with the help of mpy__gc_is_marked(). It must not allocate or raise. A VM has one at most.
 */
void mpy__weak_set_sweeper(mpy_vm *vm, mpy__protected_fn sweep, void *context);
