/* The module _task: what asyncio and contextvars need to know of the host's tasks. */
#include "object/container/dict.h"
#include "object/number/float.h"
#include "stdlib/modules.h"
#include "vm/task/promise.h"

#include <math.h>

/* locals() -> a dict that is the running task's own, or None outside any */
static mpy__obj task_locals(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    if (!vm->roots.task)
        return MPY__NONE;
    mpy__task_extras *extras = mpy__task_extras_of(vm, vm->roots.task);
    if (!extras->locals)
        MPY__STORE(vm, extras->locals, mpy__dict_new(vm, 0));
    return MPY__OBJ(extras->locals);
}

/* coroutine() -> the one that the running task drives, or None */
static mpy__obj task_coroutine(mpy_vm *vm, MPY__UNUSED size_t argc,
                               MPY__UNUSED const mpy__obj *argv)
{
    mpy__obj coroutine = vm->roots.task ? mpy__task_coroutine(vm->roots.task) : MPY__NULL;
    return coroutine ? coroutine : MPY__NONE;
}

/* hand_over(successor) */
static mpy__obj task_hand_over(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (vm->roots.task)
        mpy__task_hand_over(vm, vm->roots.task, argv[0]);
    return MPY__NONE;
}

/* wait(seconds or None) -> whether the task could give control to the host. It may return early. */
static mpy__obj task_wait(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double nanoseconds = argv[0] == MPY__NONE ? 0 : ceil(mpy__expect_float(vm, argv[0]) * 1e9);
    int64_t timeout = argv[0] == MPY__NONE
                          ? MPY__NO_TIMEOUT
                          : (int64_t)fmin(fmax(nanoseconds, 0), (double)(INT64_MAX / 2));
    if (!mpy__task_can_pause(vm))
        return MPY__FALSE;
    mpy__begin_return(vm, MPY__TRUE);
    if (!vm->roots.task->is_woken)
        mpy__task_pause(vm, MPY_TASK_WAITING, timeout);
    vm->roots.task->is_woken = false;
    return MPY__NULL;
}

/* watch(promise, inbox, item) */
static mpy__obj task_watch(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__promise_watch(vm, mpy__expect(vm, argv[0], &mpy__type_promise),
                       mpy__expect(vm, argv[1], &mpy__type_list), argv[2]);
    return MPY__NONE;
}

/* unwatch(promise) */
static mpy__obj task_unwatch(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__promise_unwatch(vm, mpy__expect(vm, argv[0], &mpy__type_promise));
    return MPY__NONE;
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_locals, task_locals, 0, 0),
    MPY__FUNCTION(MPY_QSTR_coroutine, task_coroutine, 0, 0),
    MPY__FUNCTION(MPY_QSTR_hand_over, task_hand_over, 1, 1),
    MPY__PUSHING_FUNCTION(MPY_QSTR_wait, task_wait, NULL, 1, 1),
    MPY__FUNCTION(MPY_QSTR_watch, task_watch, 3, 3),
    MPY__FUNCTION(MPY_QSTR_unwatch, task_unwatch, 1, 1),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_promise, .object = &mpy__type_promise },
    { 0 },
};

const mpy__module_definition mpy__module_task = {
    .name = MPY_QSTR__task,
    .functions = functions,
    .members = members,
};
