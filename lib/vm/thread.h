/*
 * Python threads, which take turns on the host's own thread.
 *
 * Each has a stack of frames but no C stack. Whoever is running gives the others their turns by
 * calling them, and a thread ends its turn by pausing, as a call in slices does. Under a built-in
 * that has called back it cannot pause, so it gives the others their turns itself. Those further
 * down the C stack, always including the main thread, then have to wait until it returns.
 */
#pragma once

#include "vm/continuation.h"

typedef struct mpy__lock {
    const mpy__type *type;
    bool is_locked;
} mpy__lock;

#define MPY__NO_DEADLINE INT64_MAX

/* Starts function(*arguments, **keywords), where `keywords` may be NULL. Returns its number. */
int64_t mpy__thread_start(mpy_vm *vm, mpy__obj function, mpy__obj arguments, mpy__dict *keywords);

/* The number of the running thread. The main one's is 1. */
int64_t mpy__thread_number(const mpy_vm *vm);

/* A dict from each thread's number to its innermost frame object. The running one is first. */
mpy__dict *mpy__thread_frames(mpy_vm *vm);

/*
 * As mpy__begin_call(): lets other threads run until it has taken `lock`, which may be NULL, or the
 * monotonic clock has reached `deadline`. The result says whether it has the lock, or is None.
 */
mpy__obj mpy__begin_wait(mpy_vm *vm, mpy__lock *lock, int64_t deadline);

/* The time that deadlines are measured in: the monotonic clock's, or a virtual clock's. */
int64_t mpy__scheduler_time(mpy_vm *vm);

/* The deadline that is so far ahead. It needs a clock. */
int64_t mpy__deadline_in(mpy_vm *vm, double nanoseconds);

/* For mpy__poll(), once `vm->switch_at` has come. */
void mpy__threads_take_turns(mpy_vm *vm);

/* Gives `visit` the innermost frame of each stack that a thread holds. */
void mpy__threads_each_stack(mpy_vm *vm, void (*visit)(mpy_vm *vm, mpy__frame *frame));

/* Waits for the threads that `threading` started, as a program does at its end. */
void mpy__threads_join(mpy_vm *vm);

/* Ends every thread without running any of it, after a stop. */
void mpy__threads_abandon(mpy_vm *vm);
