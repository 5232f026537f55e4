/* Promises. A waiter that loses interest stays in the list: to be woken in vain does no harm. */
#include "vm/task/promise.h"

typedef struct mpy__waiter {
    struct mpy__waiter *next;
    mpy__task *task;  /* Or NULL. */
    mpy__list *inbox; /* Or NULL. */
    mpy__obj item;
} waiter;

mpy__promise *mpy__promise_new(mpy_vm *vm)
{
    return mpy__object_new(vm, &mpy__type_promise, sizeof(mpy__promise));
}

static void add_waiter(mpy_vm *vm, mpy__promise *self, waiter wanted)
{
    if (!wanted.inbox && !self->first_waiter && !self->waiters) {
        MPY__STORE(vm, self->first_waiter, wanted.task);
    } else {
        waiter *added = mpy__new_internal(vm, sizeof *added);
        *added = wanted;
        added->next = self->waiters;
        MPY__STORE(vm, self->waiters, added);
    }
    self->interest++;
    self->was_wanted = true;
}

/* So that they are woken in the order in which they came. */
static waiter *reversed(mpy_vm *vm, waiter *list)
{
    waiter *result = NULL;
    while (list) {
        waiter *each = list;
        list = each->next;
        MPY__STORE(vm, each->next, result);
        result = each;
    }
    return result;
}

void mpy__promise_settle(mpy_vm *vm, mpy__promise *self, mpy__obj answer, bool is_rejected)
{
    /* This part can fail, and then the host can try again. */
    for (const waiter *each = self->waiters; each; each = each->next)
        if (each->inbox)
            mpy__list_append(vm, each->inbox, each->item);
    MPY__STORE(vm, self->answer, answer);
    self->is_rejected = is_rejected;
    if (self->first_waiter)
        mpy__task_wake(vm, self->first_waiter, self);
    self->first_waiter = NULL;
    for (const waiter *each = reversed(vm, self->waiters); each; each = each->next)
        if (each->task)
            mpy__task_wake(vm, each->task, self);
    self->waiters = NULL;
}

void mpy__promise_hold_up(mpy_vm *vm, mpy__promise *self, mpy__task *task)
{
    if (self->answer != MPY__NULL || task->promise == self)
        return;
    add_waiter(vm, self, (waiter){ .task = task });
    mpy__promise_let_go(vm, task);
    MPY__STORE(vm, task->promise, self);
}

void mpy__promise_let_go(mpy_vm *vm, mpy__task *task)
{
    if (task->promise)
        mpy__promise_unwatch(vm, task->promise);
    task->promise = NULL;
}

void mpy__promise_watch(mpy_vm *vm, mpy__promise *self, mpy__list *inbox, mpy__obj item)
{
    if (self->answer != MPY__NULL)
        mpy__list_append(vm, inbox, item);
    else
        add_waiter(vm, self, (waiter){ NULL, vm->roots.task, inbox, item });
}

void mpy__promise_check_interest(mpy_vm *vm, mpy__promise *self)
{
    mpy_finalise_fn notify = self->on_abandon;
    if (!notify || !mpy__promise_is_abandoned(self))
        return;
    self->on_abandon = NULL;
    /* Frames may be half unwound, so the VM is as closed to the host as it is to a finaliser. */
    vm->heap.is_collecting = true;
    notify(self->userdata);
    vm->heap.is_collecting = false;
}

void mpy__promise_unwatch(mpy_vm *vm, mpy__promise *self)
{
    self->interest -= self->interest != 0;
    mpy__promise_check_interest(vm, self);
}

static mpy__obj answer_of(mpy_vm *vm, const mpy__promise *self)
{
    if (self->is_rejected)
        mpy__throw(vm, self->answer);
    return self->answer;
}

/* A plain call that waits */

static mpy__obj keep_waiting(mpy_vm *vm, mpy__continuation *frame, MPY__UNUSED mpy__outcome outcome,
                             MPY__UNUSED mpy__obj value)
{
    mpy__promise *self = mpy__pointer(frame->state[0]);
    if (self->answer != MPY__NULL)
        return answer_of(vm, self);
    mpy__promise_hold_up(vm, self, mpy__pointer(frame->state[1]));
    mpy__task_pause(vm, MPY_TASK_WAITING, MPY__NO_TIMEOUT);
    return mpy__continuation_again(vm);
}

static void stop_waiting(mpy_vm *vm, void *context)
{
    const mpy__continuation *frame = context;
    mpy__task *task = mpy__pointer(frame->state[1]);
    mpy__promise_let_go(vm, task);
    mpy__promise_check_interest(vm, mpy__pointer(frame->state[0]));
    task->next_state = MPY_TASK_READY;
}

mpy__obj mpy__begin_waiting_for(mpy_vm *vm, mpy__promise *self)
{
    MPY__ASSERT(mpy__task_can_pause(vm));
    if (self->answer != MPY__NULL)
        return answer_of(vm, self);
    self->was_wanted = true;
    mpy__continuation *frame = mpy__continuation_push(vm, keep_waiting);
    frame->undo = stop_waiting;
    frame->state[0] = MPY__OBJ(self);
    frame->state[1] = MPY__OBJ(vm->roots.task);
    return keep_waiting(vm, frame, MPY__STARTING, MPY__NULL);
}

/* As a coroutine */

static mpy__obj promise_next(mpy_vm *vm, mpy__obj object)
{
    const mpy__promise *self = mpy__pointer(object);
    if (self->answer == MPY__NULL)
        return object;
    vm->roots.stop_iteration = answer_of(vm, self);
    return MPY__NULL;
}

static mpy__obj promise_await(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(mpy__expect(vm, argv[0], &mpy__type_promise));
}

static mpy__obj promise_send(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return mpy__item_or_raise(vm, promise_next(vm, promise_await(vm, argc, argv)));
}

static mpy__obj promise_close(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__promise *self = mpy__expect(vm, argv[0], &mpy__type_promise);
    self->was_wanted = true;
    mpy__promise_check_interest(vm, self);
    return MPY__NONE;
}

static mpy__obj promise_throw(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    promise_close(vm, 1, argv);
    mpy__throw(vm, mpy__exception_from(vm, mpy__thrown_from(vm, argc - 1, argv + 1)));
}

static const mpy__builtin promise_methods[] = {
    MPY__METHOD(MPY_QSTR___await__, promise_await, 1, 1),
    MPY__METHOD(MPY_QSTR_send, promise_send, 2, 2),
    MPY__METHOD(MPY_QSTR_throw, promise_throw, 2, 4),
    MPY__METHOD(MPY_QSTR_close, promise_close, 1, 1),
    { 0 },
};

const mpy__type mpy__type_promise = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_promise,
    .methods = promise_methods,
    .next = promise_next,
};
