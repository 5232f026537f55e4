/*
 * Tasks: stacks of frames that the host runs and sets aside.
 *
 * A task first makes a call. If that gives a coroutine, the task drives it, and while the coroutine
 * is suspended the task has no frames at all. To run, a task exchanges its stack with the VM's. It
 * can pause only in its own dispatch loop, since nothing of it may be left on the C stack.
 */
#pragma once

#include <libmpy/task.h>

#include "vm/generator/generator.h"

MPY__DECLARE_TYPE(task);

/* What few tasks need. */
typedef struct mpy__task_extras {
    mpy__dict *locals; /* Where asyncio and contextvars keep what each task has of its own. */
    mpy__async_hooks async_hooks;
    mpy__obj successor; /* See mpy__task_hand_over(). */
    mpy__obj host_data;
    mpy__dict *keywords; /* Of the call to make. */
} mpy__task_extras;

typedef struct mpy__task {
    const mpy__type *type;
    /* Its own frames, or while it runs those of whoever resumed it. Without frames, no chunk. */
    mpy__frame_stack stack;
    mpy__obj work;                      /* What to call, the coroutine, or MPY__NULL. */
    const struct mpy__tuple *arguments; /* NULL unless there is a call to make. */
    struct mpy__promise *promise;       /* The one without whose answer it cannot go on. */
    const struct mpy__catch_link *base; /* While it runs: the protected call under its loop. */
    struct mpy__task *next_ready;       /* A ring. NULL unless it is in the queue. */
    struct mpy__task *previous_ready;
    mpy__task_extras *extras;
    int64_t timeout;
    uint32_t heap_locks;
    uint8_t state;      /* An mpy_task_state. */
    uint8_t next_state; /* What it becomes if it pauses now. */
    bool is_woken;      /* An answer has come since it last waited for any. */
    bool has_finaliser;
} mpy__task;

enum { MPY__NO_TIMEOUT = -1 };

/* `arguments` is a tuple, and `keywords` may be NULL. */
mpy__task *mpy__task_new(mpy_vm *vm, mpy__obj callable, mpy__obj arguments, mpy__dict *keywords);

mpy__task_extras *mpy__task_extras_of(mpy_vm *vm, mpy__task *self);

static inline bool mpy__task_has_ended(const mpy__task *self)
{
    return self->state >= MPY_TASK_FINISHED;
}

/* For a task that is neither running nor ended. Returns what it returned or yielded, if it did. */
mpy__obj mpy__task_resume(mpy_vm *vm, mpy__task *self, mpy__obj sent, uint64_t steps);
void mpy__task_cancel(mpy_vm *vm, mpy__task *self, uint64_t steps);

/* For a paused task that the collector has found unreachable. It runs no Python code. */
void mpy__task_finalise(mpy_vm *vm, mpy__task *self);

/* The innermost frame of a task that is not running, or NULL. */
mpy__frame *mpy__task_frame(const mpy__task *self);

/* The coroutine that it drives, or MPY__NULL. */
mpy__obj mpy__task_coroutine(const mpy__task *self);

/*
 * When the coroutine next yields, the task stops driving it, and calls successor(what it yielded)
 * instead. That is how a coroutine that turns out to use asyncio gets an event loop.
 */
void mpy__task_hand_over(mpy_vm *vm, mpy__task *self, mpy__obj successor);

/* Is a task running in its own dispatch loop, with no built-in or callback in between? */
bool mpy__task_can_pause(const mpy_vm *vm);

/* Has the running task come back with `state`, at its next step that allows it. */
void mpy__task_pause(mpy_vm *vm, mpy_task_state state, int64_t timeout);

/* Tells a task that a promise has its answer. */
void mpy__task_wake(mpy_vm *vm, mpy__task *self, const struct mpy__promise *answered);

/* Takes the first task out of the queue of those that were woken, or returns NULL. */
mpy__task *mpy__task_next_ready(mpy_vm *vm);
