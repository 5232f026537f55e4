/* Running a task, and the queue of those that have been woken. */
#include "vm/task/task.h"

#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "runtime/catch.h"
#include "vm/native/native.h"
#include "vm/slow_paths.h"
#include "vm/task/promise.h"

const mpy__type mpy__type_task = { .type = &mpy__type_type, .name = MPY_QSTR_task };

static bool is_generator(mpy__obj value)
{
    return mpy__has_layout(value, MPY__LAYOUT_GENERATOR) ||
           mpy__is_exactly(value, &mpy__type_native_generator);
}

static bool can_drive(mpy__obj value)
{
    const mpy__generator *generator = mpy__pointer(value);
    return is_generator(value) ? generator->state == MPY__GENERATOR_FRESH &&
                                     generator->type != &mpy__type_async_generator
                               : mpy__is_exactly(value, &mpy__type_promise);
}

mpy__task *mpy__task_new(mpy_vm *vm, mpy__obj callable, mpy__obj arguments, mpy__dict *keywords)
{
    bool is_coroutine = can_drive(callable) && mpy__is_empty_tuple(arguments) && !keywords;
    if (!is_coroutine && !mpy__is_callable(vm, callable))
        mpy__raise(vm, &mpy__type_TypeError, "a task needs a callable or a new coroutine, not '%s'",
                   mpy__type_name_of(vm, callable));
    mpy__task *self = mpy__object_new(vm, &mpy__type_task, sizeof *self);
    self->work = callable;
    self->arguments = is_coroutine ? NULL : mpy__pointer(arguments);
    if (keywords)
        MPY__STORE(vm, mpy__task_extras_of(vm, self)->keywords, keywords);
    self->state = MPY_TASK_READY;
    return self;
}

mpy__task_extras *mpy__task_extras_of(mpy_vm *vm, mpy__task *self)
{
    if (!self->extras)
        MPY__STORE(vm, self->extras, mpy__new_internal(vm, sizeof *self->extras));
    return self->extras;
}

mpy__obj mpy__task_coroutine(const mpy__task *self)
{
    return self->arguments ? MPY__NULL : self->work;
}

void mpy__task_hand_over(mpy_vm *vm, mpy__task *self, mpy__obj successor)
{
    MPY__STORE(vm, mpy__task_extras_of(vm, self)->successor, successor);
}

mpy__frame *mpy__task_frame(const mpy__task *self)
{
    mpy__obj coroutine = mpy__task_coroutine(self);
    if (self->stack.frame || !coroutine || !mpy__has_layout(coroutine, MPY__LAYOUT_GENERATOR))
        return mpy__python_frame(self->stack.frame);
    mpy__generator *generator = mpy__pointer(coroutine);
    return generator->state == MPY__GENERATOR_FINISHED ? NULL : mpy__generator_frame(generator);
}

/* The queue */

static void leave_queue(mpy_vm *vm, mpy__task *self)
{
    if (!self->next_ready)
        return;
    if (vm->roots.ready_tasks == self)
        vm->roots.ready_tasks = self->next_ready == self ? NULL : self->next_ready;
    MPY__STORE(vm, self->previous_ready->next_ready, self->next_ready);
    MPY__STORE(vm, self->next_ready->previous_ready, self->previous_ready);
    self->next_ready = self->previous_ready = NULL;
}

static void join_queue(mpy_vm *vm, mpy__task *self)
{
    if (!vm->roots.ready_tasks)
        vm->roots.ready_tasks = self->previous_ready = self;
    mpy__task *first = vm->roots.ready_tasks;
    MPY__STORE(vm, self->previous_ready, first->previous_ready);
    MPY__STORE(vm, self->next_ready, first);
    MPY__STORE(vm, first->previous_ready->next_ready, self);
    MPY__STORE(vm, first->previous_ready, self);
}

mpy__task *mpy__task_next_ready(mpy_vm *vm)
{
    mpy__task *first = vm->roots.ready_tasks;
    if (first)
        leave_queue(vm, first);
    return first;
}

void mpy__task_wake(mpy_vm *vm, mpy__task *self, const mpy__promise *answered)
{
    if (self->promise == answered)
        self->promise = NULL;
    else
        self->is_woken = true;
    if (self->promise)
        return;
    if (self->state == MPY_TASK_WAITING) {
        self->state = MPY_TASK_READY;
        join_queue(vm, self);
    } else if (self->next_state == MPY_TASK_WAITING) { /* It was just about to pause. */
        self->next_state = MPY_TASK_READY;
    }
}

/* Pausing */

bool mpy__task_can_pause(const mpy_vm *vm)
{
    return vm->roots.task && vm->catch->outer == vm->roots.task->base;
}

void mpy__task_pause(mpy_vm *vm, mpy_task_state state, int64_t timeout)
{
    vm->roots.task->next_state = (uint8_t)state;
    vm->roots.task->timeout = timeout;
    vm->pause_at = 0;
    mpy__drain_fuel(vm);
}

/* Running. From here on the task's stack is the VM's, and nothing may raise. */

typedef struct turn {
    mpy__task *task;
    uint64_t steps;
    mpy__obj sent;
    mpy__obj thrown; /* Into the task at first, and out of it at the end. */
    mpy__obj result;
} turn;

enum { CALLABLE, ARGUMENTS, KEYWORDS };

static mpy__obj make_call(mpy_vm *vm, mpy__continuation *self, mpy__outcome outcome, mpy__obj value)
{
    return outcome == MPY__STARTING
               ? mpy__begin_spread_call(vm, self->state[CALLABLE], self->state[ARGUMENTS],
                                        mpy__pointer(self->state[KEYWORDS]))
               : value;
}

/* The usual call needs no continuation under it, which would take room in every task that waits. */
static void push_call(mpy_vm *vm, mpy__task *self)
{
    const mpy__tuple *arguments = self->arguments;
    const mpy__function *function = mpy__pointer(self->work);
    mpy__dict *keywords = self->extras ? self->extras->keywords : NULL;
    if (!keywords && mpy__takes_directly(self->work, arguments->count) &&
        mpy__has_room_for(vm, function->code)) {
        mpy__frame_push_with(vm, function, MPY__NULL, arguments->items, arguments->count);
    } else {
        mpy__continuation *call = mpy__continuation_push(vm, make_call);
        call->state[CALLABLE] = self->work;
        call->state[ARGUMENTS] = MPY__OBJ(arguments);
        call->state[KEYWORDS] = MPY__OBJ(keywords);
    }
    self->work = MPY__NULL;
    self->arguments = NULL;
    if (keywords)
        self->extras->keywords = NULL;
}

/* Gives an empty stack its first frame. Its chunk has room for that. */
static void push_work(mpy_vm *vm, turn *now)
{
    mpy__obj work = now->task->work;
    if (now->task->arguments) {
        push_call(vm, now->task);
    } else if (now->thrown == MPY__NULL && mpy__can_resume(vm, work, now->sent)) {
        mpy__enter_with(vm, mpy__pointer(work), now->sent);
    } else {
        mpy__begin_resume(vm, work, now->sent, now->thrown, MPY__RESUME_AS_SLOT);
        now->thrown = MPY__NULL;
    }
    vm->frame->exit |= MPY__EXIT_TO_C;
}

static void wait_for_result(mpy_vm *vm, void *context)
{
    const turn *now = context;
    mpy__promise_hold_up(vm, mpy__pointer(now->result), now->task);
}

static void call_successor(mpy_vm *vm, void *context)
{
    const turn *now = context;
    mpy__task *self = now->task;
    MPY__STORE(vm, self->arguments, mpy__pointer(mpy__tuple_new(vm, 1, &now->result)));
    MPY__STORE(vm, self->work, self->extras->successor);
    self->extras->successor = MPY__NULL;
}

/* MPY_TASK_RUNNING if the task goes straight on. */
static mpy_task_state after_yield(mpy_vm *vm, turn *now)
{
    const mpy__task *self = now->task;
    if (MPY__UNLIKELY(self->extras && self->extras->successor)) {
        now->thrown = mpy__protect(vm, call_successor, now);
        return now->thrown ? MPY_TASK_FAILED : MPY_TASK_RUNNING;
    }
    if (!mpy__is_exactly(now->result, &mpy__type_promise))
        return MPY_TASK_YIELDED;
    now->thrown = mpy__protect(vm, wait_for_result, now);
    return now->thrown ? MPY_TASK_FAILED : self->promise ? MPY_TASK_WAITING : MPY_TASK_READY;
}

/* The same once the stack is empty again. */
static mpy_task_state after_last_frame(mpy_vm *vm, turn *now)
{
    mpy__obj coroutine = now->task->work;
    if (now->thrown != MPY__NULL)
        return MPY_TASK_FAILED;
    if (coroutine == MPY__NULL && !can_drive(now->result))
        return MPY_TASK_FINISHED;
    if (coroutine == MPY__NULL) {
        MPY__STORE(vm, now->task->work, now->result);
        return MPY_TASK_RUNNING;
    }
    if (now->result == MPY__NULL) {
        now->result = vm->roots.stop_iteration;
        return MPY_TASK_FINISHED;
    }
    const mpy__generator *generator = mpy__pointer(coroutine);
    return is_generator(coroutine) && generator->state == MPY__GENERATOR_FINISHED
               ? MPY_TASK_FINISHED
               : after_yield(vm, now);
}

static mpy_task_state run(mpy_vm *vm, turn *now)
{
    for (;; now->sent = MPY__NONE) {
        if (!vm->frame)
            push_work(vm, now);
        now->result = mpy__run_protected(vm, &now->thrown, true);
        mpy_task_state state = vm->frame ? now->task->next_state : after_last_frame(vm, now);
        if (state != MPY_TASK_RUNNING)
            return state;
    }
}

static void exchange(mpy_vm *vm, mpy__task *self)
{
    if (MPY__UNLIKELY(vm->heap.locks != self->heap_locks)) {
        uint32_t locks = vm->heap.locks;
        mpy__gc_set_locks(&vm->heap, self->heap_locks);
        self->heap_locks = locks;
    }
    mpy__frame_stack_swap(vm, &self->stack);
}

static void set_slice(mpy_vm *vm, uint64_t steps)
{
    if (__builtin_add_overflow(mpy__steps_used(vm), steps, &vm->pause_at))
        vm->pause_at = UINT64_MAX;
    if (vm->pause_at < vm->steps_granted)
        mpy__drain_fuel(vm);
}

static void take_turn(mpy_vm *vm, turn *now)
{
    mpy__task *self = now->task;
    mpy__task *outer = vm->roots.task;
    uint64_t outer_pause = vm->pause_at;
    self->state = MPY_TASK_RUNNING;
    self->next_state = MPY_TASK_READY;
    self->timeout = MPY__NO_TIMEOUT;
    self->base = vm->catch;
    vm->roots.task = self;
    exchange(vm, self);
    set_slice(vm, now->steps);
    self->state = (uint8_t)run(vm, now);
    exchange(vm, self);
    vm->roots.task = outer;
    vm->pause_at = outer_pause;
    if (outer_pause < vm->steps_granted)
        mpy__drain_fuel(vm);
    mpy__frame_stack_trim(vm, &self->stack);
}

/* Whatever can fail before a task runs, so that it is not the task that fails. */
static void prepare(mpy_vm *vm, mpy__task *self)
{
    mpy__check_stack(vm);
    mpy__charge(vm, 1);
    if (!self->stack.chunk)
        mpy__frame_stack_init(vm, &self->stack);
    leave_queue(vm, self);
}

mpy__obj mpy__task_resume(mpy_vm *vm, mpy__task *self, mpy__obj sent, uint64_t steps)
{
    if (self->promise && self->state == MPY_TASK_WAITING)
        return MPY__NULL;
    prepare(vm, self);
    turn now = { self, steps, .sent = self->state == MPY_TASK_YIELDED ? sent : MPY__NONE };
    take_turn(vm, &now);
    if (mpy__task_has_ended(self))
        self->work = MPY__NULL;
    if (self->stack.frame && !self->has_finaliser) {
        mpy__gc_set_finaliser(&vm->heap, self);
        self->has_finaliser = true;
    }
    if (now.thrown != MPY__NULL)
        mpy__throw(vm, now.thrown);
    return self->state == MPY_TASK_YIELDED || self->state == MPY_TASK_FINISHED ? now.result
                                                                               : MPY__NULL;
}

/* Ending early */

static void abandon(mpy_vm *vm, mpy__task *self)
{
    self->state = MPY_TASK_CANCELLED;
    leave_queue(vm, self);
    mpy__promise_let_go(vm, self);
    if (self->stack.frame) {
        mpy__frame_stack_swap(vm, &self->stack);
        mpy__unwind(vm, MPY__ABANDON, false);
        mpy__frame_stack_swap(vm, &self->stack);
        mpy__frame_stack_trim(vm, &self->stack);
    }
    if (mpy__task_coroutine(self) && is_generator(self->work))
        mpy__generator_discard(mpy__pointer(self->work));
    self->arguments = NULL;
    self->work = MPY__NULL;
}

void mpy__task_finalise(mpy_vm *vm, mpy__task *self)
{
    self->has_finaliser = false;
    if (self->stack.frame && self->state != MPY_TASK_RUNNING)
        abandon(vm, self);
}

static void clean_up(mpy_vm *vm, void *context)
{
    turn *now = context;
    mpy__obj exit = mpy__exception_new(vm, &mpy__type_GeneratorExit, 0, NULL);
    prepare(vm, now->task);
    mpy__promise_let_go(vm, now->task);
    now->thrown = exit;
    take_turn(vm, now);
}

void mpy__task_cancel(mpy_vm *vm, mpy__task *self, uint64_t steps)
{
    turn now = { self, steps, .sent = MPY__NONE };
    bool has_started = self->stack.frame || mpy__task_coroutine(self);
    mpy__obj failure = has_started && steps != 0 ? mpy__protect(vm, clean_up, &now) : MPY__NULL;
    abandon(vm, self);
    failure = failure ? failure : now.thrown;
    if (failure != MPY__NULL && !(mpy__is_exception(failure) && mpy__is_generator_exit(failure)))
        mpy__throw(vm, failure);
}
