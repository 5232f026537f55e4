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
    mpy__obj answer; /* MPY__NULL until there is one. */
    struct mpy__waiter *waiters;
    uint32_t interest; /* Those that are still waiting. */
    bool was_wanted;
    bool is_rejected;
} mpy__promise;

mpy__promise *mpy__promise_new(mpy_vm *vm);

/* For a promise with no answer yet. A rejection's is an exception. */
void mpy__promise_settle(mpy_vm *vm, mpy__promise *self, mpy__obj answer, bool is_rejected);

/* Keeps a task from going on until there is an answer, and the reverse. */
void mpy__promise_hold_up(mpy_vm *vm, mpy__promise *self, mpy__task *task);
void mpy__promise_let_go(mpy__task *task);

/* For an event loop: on an answer, `item` is appended to `inbox` and the running task is woken. */
void mpy__promise_watch(mpy_vm *vm, mpy__promise *self, mpy__list *inbox, mpy__obj item);
void mpy__promise_unwatch(mpy__promise *self);

/* As mpy__begin_call(), for a task that can pause: its result is the answer. */
mpy__obj mpy__begin_waiting_for(mpy_vm *vm, mpy__promise *self);
