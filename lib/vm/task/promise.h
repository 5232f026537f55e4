/*
 * A promise is the answer that a host function will give later. To a script it is a coroutine that
 * yields itself until it has that answer, and whoever drives the script then waits for it.
 */
#pragma once

#include "object/container/sequence.h"
#include "vm/task/task.h"

MPY__DECLARE_TYPE(promise);

typedef struct mpy__promise {
    const mpy__type *type;
    mpy__obj answer;         /* MPY__NULL until there is one. */
    mpy__task *first_waiter; /* Usually the only one, which then takes no allocation. */
    struct mpy__waiter *waiters;
    mpy_finalise_fn on_abandon; /* Or NULL. */
    void *userdata;
    uint32_t interest; /* Those that are still waiting. */
    bool was_wanted;
    bool is_rejected;
} mpy__promise;

mpy__promise *mpy__promise_new(mpy_vm *vm);

static inline bool mpy__promise_is_abandoned(const mpy__promise *self)
{
    return self->answer == MPY__NULL && self->was_wanted && self->interest == 0;
}

/* Tells the host, if it has been abandoned and the host wants to know. */
void mpy__promise_check_interest(mpy_vm *vm, mpy__promise *self);

/* For a promise with no answer yet. A rejection's is an exception. */
void mpy__promise_settle(mpy_vm *vm, mpy__promise *self, mpy__obj answer, bool is_rejected);

/* Keeps a task from going on until there is an answer, and the reverse. */
void mpy__promise_hold_up(mpy_vm *vm, mpy__promise *self, mpy__task *task);
void mpy__promise_let_go(mpy_vm *vm, mpy__task *task);

/* For an event loop: on an answer, `item` is appended to `inbox` and the running task is woken. */
void mpy__promise_watch(mpy_vm *vm, mpy__promise *self, mpy__list *inbox, mpy__obj item);
void mpy__promise_unwatch(mpy_vm *vm, mpy__promise *self);

/* As mpy__begin_call(), for a task that can pause: its result is the answer. */
mpy__obj mpy__begin_waiting_for(mpy_vm *vm, mpy__promise *self);
