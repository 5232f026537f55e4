/* Tasks and promises, on handles. */
#include "api/host.h"
#include "object/container/dict.h"
#include "vm/task/promise.h"

static mpy__task *task_of(mpy_vm *vm, mpy_value handle)
{
    return mpy__handle_typed(vm, handle, &mpy__type_task);
}

/* The object behind a handle if it is of this type, or NULL for any misuse. */
static void *peek(const mpy_vm *vm, mpy_value handle, const mpy__type *type)
{
    const mpy__handle_slot *slot = vm ? mpy__handle_find(vm, handle) : NULL;
    return slot && mpy__is_exactly(slot->value, type) ? mpy__pointer(slot->value) : NULL;
}

typedef struct task_call {
    mpy_value callable;
    const mpy_value *arguments;
    size_t count;
    mpy_value keywords;
} task_call;

static mpy__obj make_task(mpy_vm *vm, const void *arguments)
{
    const task_call *job = arguments;
    mpy__obj callable = mpy__handle_object(vm, job->callable);
    const mpy__dict *keywords = mpy__handle_keywords(vm, job->keywords);
    const mpy__tuple *values = &mpy__empty_tuple;
    if (job->count != 0) {
        mpy__tuple *tuple = mpy__tuple_allocate(vm, job->count);
        mpy__handle_objects(vm, job->arguments, job->count, tuple->items);
        values = tuple;
    }
    return MPY__OBJ(mpy__task_new(vm, callable, MPY__OBJ(values),
                                  keywords ? mpy__dict_copy(vm, keywords) : NULL));
}

mpy_status mpy_task_new(mpy_vm *vm, mpy_value callable, const mpy_value *arguments, size_t count,
                        mpy_value keywords, mpy_value *task, mpy_error **error)
{
    task_call job = { callable, arguments, count, keywords };
    return mpy__produce(vm, make_task, &job, task, error);
}

typedef struct resumption {
    mpy_value task;
    mpy_value sent;
    uint64_t steps;
    mpy_value *value;
    mpy_task_state state;
} resumption;

static void resume(mpy_vm *vm, void *context)
{
    resumption *job = context;
    mpy__task *task = task_of(vm, job->task);
    mpy__obj sent = job->sent ? mpy__handle_object(vm, job->sent) : MPY__NONE;
    if (task->state == MPY_TASK_RUNNING || mpy__task_has_ended(task))
        mpy__refuse(vm, MPY_ERR_INVALID, "the task is running or has ended");
    mpy__heed_interrupt(vm);
    mpy__handles_reserve(vm, 1); /* What it yields must not be lost for want of a handle. */
    mpy__allow_gc_steps(vm);
    mpy__obj result = mpy__task_resume(vm, task, sent, job->steps);
    job->state = task->state;
    if (job->value)
        *job->value = result ? mpy__handle_new(vm, result) : 0;
}

mpy_status mpy_task_resume(mpy_vm *vm, mpy_value task, mpy_value sent, uint64_t steps,
                           mpy_task_state *state, mpy_value *value, mpy_error **error)
{
    resumption job = { task, sent, steps, value, MPY_TASK_INVALID };
    mpy_status status = mpy__enter(vm, resume, &job, error);
    if (status != MPY_OK && value)
        *value = 0;
    if (state)
        *state = status == MPY_OK ? job.state : mpy_task_get_state(vm, task);
    return status;
}

static void cancel(mpy_vm *vm, void *context)
{
    const resumption *job = context;
    mpy__task *task = task_of(vm, job->task);
    if (task->state == MPY_TASK_RUNNING)
        mpy__refuse(vm, MPY_ERR_INVALID, "the task is running");
    if (!mpy__task_has_ended(task))
        mpy__task_cancel(vm, task, job->steps);
}

mpy_status mpy_task_cancel(mpy_vm *vm, mpy_value task, uint64_t steps, mpy_error **error)
{
    return mpy__enter(vm, cancel, &(resumption){ .task = task, .steps = steps }, error);
}

mpy_task_state mpy_task_get_state(const mpy_vm *vm, mpy_value task)
{
    const mpy__task *self = peek(vm, task, &mpy__type_task);
    return self ? self->state : MPY_TASK_INVALID;
}

int64_t mpy_task_timeout(const mpy_vm *vm, mpy_value task)
{
    const mpy__task *self = peek(vm, task, &mpy__type_task);
    return self && self->state == MPY_TASK_WAITING ? self->timeout : MPY__NO_TIMEOUT;
}

static mpy__obj current_task(mpy_vm *vm, MPY__UNUSED const void *unused)
{
    return MPY__OBJ(vm->roots.task);
}

mpy_status mpy_vm_current_task(mpy_vm *vm, mpy_value *task, mpy_error **error)
{
    return mpy__produce(vm, current_task, NULL, task, error);
}

void mpy_vm_end_slice(mpy_vm *vm)
{
    if (!vm || !(vm->roots.task || (mpy__host_of(vm)->state.is_in_slice && !vm->is_in_thread)))
        return;
    vm->pause_at = 0;
    mpy__drain_fuel(vm);
}

static mpy__obj next_ready_task(mpy_vm *vm, MPY__UNUSED const void *unused)
{
    mpy__handles_reserve(vm, 1);
    return MPY__OBJ(mpy__task_next_ready(vm));
}

mpy_status mpy_vm_next_ready_task(mpy_vm *vm, mpy_value *task, mpy_error **error)
{
    return mpy__produce(vm, next_ready_task, NULL, task, error);
}

/* Promises */

typedef struct answer {
    mpy_value promise;
    mpy_value value;
    bool is_rejection;
} answer;

static void settle(mpy_vm *vm, void *context)
{
    const answer *job = context;
    mpy__promise *promise = mpy__handle_typed(vm, job->promise, &mpy__type_promise);
    mpy__obj value =
        job->value || job->is_rejection ? mpy__handle_object(vm, job->value) : MPY__NONE;
    if (job->is_rejection && !mpy__is_exception(value) && !mpy__is_exception_class(value))
        mpy__refuse(vm, MPY_ERR_TYPE, "a promise is rejected with an exception or its class");
    if (job->is_rejection)
        value = mpy__exception_from(vm, value);
    if (promise->answer != MPY__NULL)
        mpy__refuse(vm, MPY_ERR_INVALID, "the promise has been answered before");
    mpy__promise_settle(vm, promise, value, job->is_rejection);
}

mpy_status mpy_promise_resolve(mpy_vm *vm, mpy_value promise, mpy_value value, mpy_error **error)
{
    return mpy__enter(vm, settle, &(answer){ promise, value, false }, error);
}

mpy_status mpy_promise_reject(mpy_vm *vm, mpy_value promise, mpy_value exception, mpy_error **error)
{
    return mpy__enter(vm, settle, &(answer){ promise, exception, true }, error);
}

int32_t mpy_promise_is_abandoned(const mpy_vm *vm, mpy_value promise)
{
    const mpy__promise *self = peek(vm, promise, &mpy__type_promise);
    return self && mpy__promise_is_abandoned(self);
}

typedef struct notice {
    mpy_value promise;
    mpy_finalise_fn notify;
    void *userdata;
} notice;

static void ask_for_notice(mpy_vm *vm, void *context)
{
    const notice *job = context;
    mpy__promise *promise = mpy__handle_typed(vm, job->promise, &mpy__type_promise);
    promise->on_abandon = job->notify;
    promise->userdata = job->userdata;
    mpy__promise_check_interest(vm, promise);
}

mpy_status mpy_promise_on_abandon(mpy_vm *vm, mpy_value promise, mpy_finalise_fn notify,
                                  void *userdata, mpy_error **error)
{
    return mpy__enter(vm, ask_for_notice, &(notice){ promise, notify, userdata }, error);
}
