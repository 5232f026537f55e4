/**
 * @file
 * Tasks, which are calls that can be set aside, and host functions that answer later.
 *
 * A VM has any number of tasks, and the host decides which runs when. They share the VM's heap and
 * step budget. vm.h lists the statuses that all these functions can return.
 */
#ifndef LIBMPY_TASK_H
#define LIBMPY_TASK_H

#include <libmpy/extend.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Where a task stands, and so why mpy_task_resume() came back. */
typedef uint32_t mpy_task_state;
enum {
    MPY_TASK_INVALID = 0, /**< The handle is not a task's. */
    /** It can go on: it is new, has spent its slice, or has got the answer that it waited for. */
    MPY_TASK_READY = 1,
    MPY_TASK_RUNNING = 2,       /**< As a callback sees it. */
    MPY_TASK_YIELDED = 3,       /**< Its generator has yielded a value. */
    MPY_TASK_WAITING = 4,       /**< For a promise, or until mpy_task_timeout() has passed. */
    MPY_TASK_AT_BREAKPOINT = 5, /**< Or at the end of a step. See debug.h. */
    MPY_TASK_FINISHED = 6,
    MPY_TASK_FAILED = 7, /**< It raised an exception, or was stopped. */
    MPY_TASK_CANCELLED = 8
};

/**
 * Prepares callable(*arguments, **keywords) as a task. Nothing runs until mpy_task_resume().
 *
 * If the call returns a coroutine or generator that has not started, the task goes on to run that.
 * `callable` may also be such an object itself. A coroutine can use asyncio, and then gets an event
 * loop of its own.
 *
 * @param keywords  A dict, or 0.
 * @param[out] task  A handle like any other. It takes mpy_value_set_userdata() too.
 * @since 1.1
 */
MPY_API mpy_status mpy_task_new(mpy_vm *vm, mpy_value callable, const mpy_value *arguments,
                                size_t count, mpy_value keywords, mpy_value *task,
                                mpy_error **error);

/**
 * Runs a task until it ends, yields, has to wait, meets a breakpoint or has spent its slice. A
 * callback may resume any task that is not running. One that still has to wait comes straight back.
 *
 * @param sent  What the `yield` that it is at gives, or 0 for None. Otherwise it is ignored.
 * @param steps  The slice, or UINT64_MAX for no end. Under a built-in that has called back, such as
 *               sorted() with a key, the slice lasts until that returns.
 * @param[out] state  Optional. It is set after a failure too: MPY_TASK_FAILED if the task failed,
 *                    and otherwise the state that it keeps.
 * @param[out] value  Optional. What it returned or yielded; otherwise 0.
 * @return Also MPY_ERR_INVALID if it is running or has ended.
 * @since 1.1
 */
MPY_API mpy_status mpy_task_resume(mpy_vm *vm, mpy_value task, mpy_value sent, uint64_t steps,
                                   mpy_task_state *state, mpy_value *value, mpy_error **error);

/**
 * Ends a task that is not running. GeneratorExit is raised in it, and it gets up to `steps` steps
 * for its `finally` clauses, or until they wait; with 0, none of its code runs. It has ended on
 * return, even if the status is that of another exception that it raised. Accepts a task that has
 * already ended.
 * @since 1.1
 */
MPY_API mpy_status mpy_task_cancel(mpy_vm *vm, mpy_value task, uint64_t steps, mpy_error **error);

/** @since 1.1 */
MPY_API mpy_task_state mpy_task_get_state(const mpy_vm *vm, mpy_value task);

/**
 * time.sleep() and asyncio's timers make a task wait, and do not hold up the host.
 *
 * @return The nanoseconds, from when it came back, after which a waiting task wants to be resumed
 *         even without an answer; or -1 for never.
 * @since 1.1
 */
MPY_API int64_t mpy_task_timeout(const mpy_vm *vm, mpy_value task);

/** For a callback: the task that called it, or 0 outside any. @since 1.1 */
MPY_API mpy_status mpy_vm_current_task(mpy_vm *vm, mpy_value *task, mpy_error **error);

/** For a callback or hook: spends the slice of the task or started call that runs. @since 1.1 */
MPY_API void mpy_vm_end_slice(mpy_vm *vm);

/**
 * Takes the first of the tasks that an answer has made ready and that have not been resumed since.
 * So a host need not keep the handles of tasks that wait.
 *
 * @param[out] task  0 if there is none.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_next_ready_task(mpy_vm *vm, mpy_value *task, mpy_error **error);

/* Answering later */

/** What a script sees of a function that answers later. */
typedef uint32_t mpy_later;
enum {
    MPY_LATER_CALL = 0,     /**< A plain call. Its task waits until there is an answer. */
    MPY_LATER_AWAITABLE = 1 /**< The call returns an awaitable at once. */
};

/**
 * For an mpy_function_fn: says that it will answer later. It then returns MPY_OK, and its `result`
 * is ignored.
 *
 * @param[out] promise  For mpy_promise_resolve() or mpy_promise_reject(), now or at any later time.
 * @return Also MPY_ERR_CANNOT_WAIT for MPY_LATER_CALL outside a task, or under a built-in or
 *         callback. The function can then answer at once, or return that status.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_answer_later(mpy_vm *vm, mpy_later how, mpy_value *promise,
                                       mpy_error **error);

/**
 * Gives the answer. No Python code runs: the tasks that waited for it become ready.
 *
 * @param value  0 stands for None.
 * @return Also MPY_ERR_INVALID if it has been answered before.
 * @since 1.1
 */
MPY_API mpy_status mpy_promise_resolve(mpy_vm *vm, mpy_value promise, mpy_value value,
                                       mpy_error **error);

/** The same with an exception or its class, such as mpy_value_new_exception() makes. @since 1.1 */
MPY_API mpy_status mpy_promise_reject(mpy_vm *vm, mpy_value promise, mpy_value exception,
                                      mpy_error **error);

/**
 * 1 if all that waited for the promise were cancelled or timed out, so that the host can drop the
 * work; otherwise 0. Answering it anyway is harmless. @since 1.1
 */
MPY_API int32_t mpy_promise_is_abandoned(const mpy_vm *vm, mpy_value promise);

/**
 * Has `notify` called when that happens: at most once, and never after an answer. Like a finaliser,
 * it may release handles but not otherwise use the VM.
 *
 * @param notify  NULL withdraws the request.
 * @since 1.1
 */
MPY_API mpy_status mpy_promise_on_abandon(mpy_vm *vm, mpy_value promise, mpy_finalise_fn notify,
                                          void *userdata, mpy_error **error);

#ifdef __cplusplus
}
#endif

#endif
