/* The scheduler of Python threads: round robin, by steps, so that a run can be repeated. */
#include "vm/thread.h"

#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "runtime/catch.h"
#include "vm/clock.h"
#include "vm/debug/tracer.h"
#include "vm/poll.h"
#include "vm/task/task.h"
#include "vm/virtual_clock.h"

#include <math.h>

enum {
    STEPS_PER_TURN = 4096,
    STEPS_PER_SWITCH = 2,
    LOCK_RETRY = 1000 * 1000, /* How soon a task that wants a lock asks to be resumed. */
    MAIN_THREAD = 1,
};

typedef struct mpy__thread {
    struct mpy__thread *next;
    /* Its own frames, or during its turn those of whoever gave it the turn. */
    mpy__frame_stack stack;
    const mpy__catch_link *base; /* The protected call under its turn. NULL between turns. */
    struct mpy__thread *giver;   /* Of its turn. NULL for the main thread. */
    mpy__lock *lock;             /* What it is waiting for, if `is_waiting`. */
    int64_t deadline;
    int64_t number;
    uint32_t heap_locks;
    bool is_waiting;
} thread;

typedef struct mpy__threads {
    thread *first; /* The oldest. */
    thread *last;
    thread *running; /* NULL for the main thread. */
    int64_t last_number;
} threads;

int64_t mpy__thread_number(const mpy_vm *vm)
{
    const threads *all = vm->roots.threads;
    return all && all->running ? all->running->number : MAIN_THREAD;
}

static void add_frame(mpy_vm *vm, mpy__dict *frames, int64_t number, mpy__frame *frame)
{
    mpy__charge(vm, 1);
    frame = mpy__python_frame(frame);
    if (frame)
        mpy__dict_set(vm, frames, mpy__small(number), MPY__OBJ(mpy__frame_object_for(vm, frame)));
}

mpy__dict *mpy__thread_frames(mpy_vm *vm)
{
    const threads *all = vm->roots.threads;
    mpy__dict *frames = mpy__dict_new(vm, 0);
    add_frame(vm, frames, mpy__thread_number(vm), vm->frame);
    for (const thread *each = all ? all->first : NULL; each; each = each->next) {
        const thread *owner = each->base ? each->giver : each;
        add_frame(vm, frames, owner ? owner->number : MAIN_THREAD, each->stack.frame);
    }
    return frames;
}

void mpy__threads_each_stack(mpy_vm *vm, void (*visit)(mpy_vm *vm, mpy__frame *frame))
{
    const threads *all = vm->roots.threads;
    for (const thread *each = all ? all->first : NULL; each; each = each->next)
        visit(vm, each->stack.frame);
}

/* Starting */

enum { FUNCTION, ARGUMENTS, KEYWORDS };

static void report(mpy_vm *vm, mpy__obj function, mpy__obj exception)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_string(&out, "Unhandled exception in thread started by ");
    mpy__print(vm, function, MPY__PRINT_REPR, &out);
    mpy__write_byte(&out, '\n');
    mpy__exception_print(vm, exception, &out);
    mpy__host_write(vm, MPY__STDERR, mpy__writer_text(&out));
}

static mpy__obj thread_body(mpy_vm *vm, mpy__continuation *self, mpy__outcome outcome,
                            mpy__obj value)
{
    if (outcome == MPY__STARTING) {
        self->catches = true;
        mpy__begin_spread_call(vm, self->state[FUNCTION], self->state[ARGUMENTS],
                               mpy__pointer(self->state[KEYWORDS]));
    } else if (outcome == MPY__RAISED && !mpy__is_instance(value, &mpy__type_SystemExit)) {
        report(vm, self->state[FUNCTION], value);
    }
    return MPY__NONE;
}

static void schedule_switch(mpy_vm *vm)
{
    vm->switch_at = vm->roots.threads->first ? mpy__steps_used(vm) + STEPS_PER_TURN : UINT64_MAX;
    mpy__drain_fuel(vm);
}

int64_t mpy__thread_start(mpy_vm *vm, mpy__obj function, mpy__obj arguments, mpy__dict *keywords)
{
    if (!vm->roots.threads) {
        vm->roots.threads = mpy__new(vm, sizeof(threads));
        vm->roots.threads->last_number = MAIN_THREAD;
    }
    threads *all = vm->roots.threads;
    thread *self = mpy__new(vm, sizeof *self);
    mpy__frame_stack_init(vm, &self->stack);
    self->number = ++all->last_number;

    /* Nothing can fail from here on: a new stack has room for a continuation. */
    mpy__frame_stack_swap(vm, &self->stack);
    mpy__continuation *body = mpy__continuation_push(vm, thread_body);
    body->state[FUNCTION] = function;
    body->state[ARGUMENTS] = arguments;
    body->state[KEYWORDS] = MPY__OBJ(keywords);
    vm->frame->exit |= MPY__EXIT_TO_C;
    mpy__frame_stack_swap(vm, &self->stack);
    MPY__STORE(vm, *(all->first ? &all->last->next : &all->first), self);
    MPY__STORE(vm, all->last, self);
    if (vm->switch_at == UINT64_MAX)
        schedule_switch(vm);
    return self->number;
}

/* Taking turns */

int64_t mpy__scheduler_time(mpy_vm *vm)
{
    if (vm->roots.virtual_clock)
        return mpy__virtual_clock_latest(vm);
    return mpy__read_clock(vm, MPY__CLOCK_MONOTONIC);
}

int64_t mpy__deadline_in(mpy_vm *vm, double nanoseconds)
{
    if (vm->roots.virtual_clock)
        mpy__virtual_clock_sleep(vm, 0); /* This brings the time up to date. */
    else
        mpy__require_clock(vm);
    return mpy__scheduler_time(vm) +
           (int64_t)ceil(fmin(fmax(nanoseconds, 0), (double)(MPY__NO_DEADLINE / 2)));
}

static bool has_passed(mpy_vm *vm, int64_t deadline)
{
    return deadline != MPY__NO_DEADLINE && mpy__scheduler_time(vm) >= deadline;
}

static bool is_ready(mpy_vm *vm, const thread *self)
{
    return !self->base && (!self->is_waiting || (self->lock && !self->lock->is_locked) ||
                           has_passed(vm, self->deadline));
}

static void swap_with(mpy_vm *vm, thread *self)
{
    uint32_t locks = vm->heap.locks;
    mpy__gc_set_locks(&vm->heap, self->heap_locks);
    self->heap_locks = locks;
    mpy__frame_stack_swap(vm, &self->stack);
}

static void give_turn(mpy_vm *vm, thread *self)
{
    threads *all = vm->roots.threads;
    thread *outer = all->running;
    uint64_t pause_at = vm->pause_at;
    mpy__task *task = vm->roots.task;
    mpy__obj thrown = MPY__NULL;
    swap_with(vm, self);
    vm->roots.task = NULL;
    MPY__STORE(vm, all->running, self);
    self->base = vm->catch;
    MPY__STORE(vm, self->giver, outer);
    vm->is_in_thread = true;
    schedule_switch(vm);
    vm->pause_at = vm->switch_at;
    const mpy__catch_link *plain_catch = vm->plain_catch;
    if (mpy__is_in_plain_loop(vm))
        vm->plain_catch = vm->catch;
    mpy__run_protected(vm, &thrown, true);
    vm->plain_catch = plain_catch;
    vm->pause_at = pause_at;
    vm->is_in_thread = outer != NULL;
    self->base = NULL;
    self->giver = NULL;
    all->running = outer;
    vm->roots.task = task;
    swap_with(vm, self);
    if (vm->stop != MPY_OK)
        mpy__stop(vm, vm->stop);
}

static void remove_finished(mpy_vm *vm, threads *all)
{
    all->last = NULL;
    for (thread **link = &all->first; *link;) {
        thread *each = *link;
        if (each->base || each->stack.frame) {
            MPY__STORE(vm, all->last, each);
            link = &each->next;
        } else {
            MPY__STORE(vm, *link, each->next); /* It keeps its `next`, for a round that is at it. */
        }
    }
}

/* Gives one turn to each thread that can use it. False if there was none. */
static bool run_round(mpy_vm *vm)
{
    threads *all = vm->roots.threads;
    bool has_run = false;
    if (mpy__is_probing(vm))
        return false;
    mpy__check_stack(vm);
    for (thread *each = all ? all->first : NULL; each; each = each->next) {
        mpy__charge_later(vm, STEPS_PER_SWITCH);
        if (is_ready(vm, each) && each->stack.frame) {
            give_turn(vm, each);
            has_run = true;
        }
    }
    if (all) {
        remove_finished(vm, all);
        schedule_switch(vm);
    }
    return has_run;
}

/* Is the running thread in its own dispatch loop, with no built-in in between? */
static bool can_pause(const mpy_vm *vm)
{
    const threads *all = vm->roots.threads;
    return all && all->running && vm->catch->outer == all->running->base;
}

void mpy__threads_take_turns(mpy_vm *vm)
{
    if (can_pause(vm))
        return;
    run_round(vm);
    if (vm->roots.threads->running && !vm->roots.task)
        vm->pause_at = vm->switch_at;
}

/* Waiting */

enum { LOCK, DEADLINE, HAS_YIELDED };

/* No thread can run, so only the clock can change anything. */
static void nap(mpy_vm *vm, int64_t deadline, bool wants_lock)
{
    const threads *all = vm->roots.threads;
    for (const thread *each = all ? all->first : NULL; each; each = each->next)
        if (!each->base)
            deadline = MPY__MIN(deadline, each->deadline);
    if (deadline == MPY__NO_DEADLINE && mpy__task_can_pause(vm)) {
        mpy__task_pause(vm, MPY_TASK_WAITING, LOCK_RETRY); /* Another task may hold the lock. */
        return;
    }
    if (deadline == MPY__NO_DEADLINE)
        mpy__raise(vm, &mpy__type_RuntimeError,
                   all && all->running
                       ? "a thread cannot wait for the main thread inside a built-in's callback"
                       : "deadlock: every thread is waiting for a lock");
    if (vm->roots.virtual_clock) {
        int64_t now = mpy__scheduler_time(vm);
        mpy__virtual_clock_idle(vm, MPY__MAX(deadline, now) - now);
        return;
    }
    int64_t length = MPY__MAX(deadline - mpy__scheduler_time(vm), (int64_t)0);
    if (mpy__task_can_pause(vm)) {
        mpy__task_pause(vm, MPY_TASK_WAITING,
                        wants_lock ? MPY__MIN(length, (int64_t)LOCK_RETRY) : length);
        return;
    }
    mpy__nap(vm, length);
}

static mpy__obj keep_waiting(mpy_vm *vm, mpy__continuation *self, MPY__UNUSED mpy__outcome outcome,
                             MPY__UNUSED mpy__obj value)
{
    mpy__lock *lock = mpy__pointer(self->state[LOCK]);
    int64_t deadline = (int64_t)self->state[DEADLINE];
    thread *running = vm->roots.threads ? vm->roots.threads->running : NULL;
    if (running)
        running->is_waiting = false;
    if (lock && !lock->is_locked) {
        lock->is_locked = true;
        return MPY__TRUE;
    }
    /* Even sleep(0) lets the others run. */
    if (self->state[HAS_YIELDED] && has_passed(vm, deadline))
        return lock ? MPY__FALSE : MPY__NONE;
    self->state[HAS_YIELDED] = true;
    if (can_pause(vm)) {
        MPY__STORE(vm, running->lock, lock);
        running->deadline = deadline;
        running->is_waiting = true;
        vm->pause_at = 0;
    } else if (!run_round(vm) && !vm->wants_poll) {
        nap(vm, deadline, lock != NULL);
    }
    mpy__drain_fuel(vm);
    return mpy__continuation_again(vm);
}

mpy__obj mpy__begin_wait(mpy_vm *vm, mpy__lock *lock, int64_t deadline)
{
    mpy__continuation *self = mpy__continuation_push(vm, keep_waiting);
    self->state[LOCK] = MPY__OBJ(lock);
    self->state[DEADLINE] = (mpy__obj)deadline;
    return MPY__NULL;
}

/* Ending */

void mpy__threads_join(mpy_vm *vm)
{
    const threads *all = vm->roots.threads;
    mpy__obj module =
        all && all->first ? mpy__dict_get(vm, vm->roots.modules, MPY_QSTR_threading) : 0;
    mpy__obj join = module ? mpy__find_attr(vm, module, MPY_QSTR__join_at_exit) : MPY__NULL;
    if (join != MPY__NULL)
        mpy__call(vm, join, 0, NULL);
}

void mpy__threads_abandon(mpy_vm *vm)
{
    threads *all = vm->roots.threads;
    for (thread *each = all ? all->first : NULL; each; each = each->next) {
        MPY__ASSERT(!each->base);
        mpy__frame_stack_swap(vm, &each->stack);
        if (vm->frame)
            mpy__unwind(vm, MPY__ABANDON, false);
        mpy__frame_stack_swap(vm, &each->stack);
    }
    if (all)
        all->first = all->last = NULL;
    vm->switch_at = UINT64_MAX;
}
