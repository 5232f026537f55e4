/*
 * One use of each function for tasks, debuggers, host classes and transfers. It asserts nothing, so
 * that it can run on any thread and in a heap that is about to fill: the first failure is its
 * status.
 */
#pragma once

#include <libmpy/libmpy.h>

#include <stdbool.h>
#include <string.h>

#define TRY(call)                    \
    do {                             \
        mpy_status status_ = (call); \
        if (status_ != MPY_OK)       \
            return status_;          \
    } while (0)

/* The handles that it has made, for mpy_value_release_all(). */
typedef struct host_workload {
    mpy_value handles[48];
    size_t count;
    mpy_value *promise;
    int64_t result; /* 42 after a success. */
} host_workload;

static inline mpy_value *next_handle(host_workload *work)
{
    return &work->handles[work->count++];
}

static inline mpy_status wait_in_workload(void *userdata, mpy_vm *vm, const mpy_value *arguments,
                                          size_t count, mpy_value keywords, mpy_value *result)
{
    host_workload *work = userdata;
    work->promise = next_handle(work);
    return mpy_vm_answer_later(vm, count == 0 ? MPY_LATER_CALL : MPY_LATER_AWAITABLE, work->promise,
                               NULL);
}

static inline mpy_status look_at_frame(void *userdata, mpy_vm *vm, mpy_event event, mpy_value frame,
                                       mpy_value value)
{
    const char *function;
    return mpy_frame_place(vm, frame, NULL, &function, NULL, NULL);
}

static inline mpy_status use_classes(mpy_vm *vm, host_workload *work, mpy_value space)
{
    mpy_value *made = &work->handles[work->count];
    size_t position = 0;
    int64_t hash;
    int32_t truth;
    work->count += 10;
    TRY(mpy_vm_define_class(vm, space, "Tool", 0, &made[0], NULL));
    TRY(mpy_vm_define_property(vm, made[0], "later", wait_in_workload, NULL, work, NULL));
    TRY(mpy_vm_seal_class(vm, made[0], MPY_SEAL_INSTANCES, NULL));
    TRY(mpy_value_call(vm, made[0], NULL, 0, 0, &made[1], NULL));
    TRY(mpy_value_set_reference(vm, made[1], INT64_MAX, space, NULL));
    TRY(mpy_value_get_reference(vm, made[1], INT64_MAX, &made[2], NULL));
    TRY(mpy_value_new_weak(vm, made[1], &made[3], NULL));
    TRY(mpy_value_from_weak(vm, made[3], &made[4], NULL));
    TRY(mpy_value_get_attr(vm, space, "__dict__", &made[5], NULL));
    TRY(mpy_value_next_pair(vm, made[5], &position, &made[6], &made[7], NULL));
    TRY(mpy_value_operate(vm, made[6], MPY_OPERATOR_ADD, made[7], &made[8], NULL));
    TRY(mpy_value_compare(vm, made[6], MPY_COMPARE_IN, made[8], &truth, NULL));
    TRY(mpy_value_hash(vm, made[8], &hash, NULL));
    TRY(mpy_vm_add_file(vm, "part.py", "x = [0]", 7, NULL));
    TRY(mpy_vm_import(vm, "part", &made[9], NULL));
    TRY(mpy_vm_reload(vm, made[9], NULL));
    return mpy_vm_define_function(vm, space, "wait", 0, wait_in_workload, work, NULL);
}

typedef struct encoded {
    char bytes[64];
    size_t size;
} encoded;

static inline mpy_status keep_encoded(void *userdata, const char *bytes, size_t size)
{
    encoded *kept = userdata;
    if (size > sizeof kept->bytes - kept->size)
        return MPY_ERR_RANGE;
    memcpy(kept->bytes + kept->size, bytes, size);
    kept->size += size;
    return MPY_OK;
}

static inline mpy_status use_transfer(mpy_vm *vm, host_workload *work)
{
    static const char source[] = "{'key': [1.5, b'bytes', 1 << 70]}";
    mpy_value *original = next_handle(work);
    encoded kept = { .size = 0 };
    TRY(mpy_vm_eval(vm, source, strlen(source), original, NULL));
    TRY(mpy_value_encode(vm, *original, NULL, keep_encoded, &kept, NULL));
    return mpy_value_decode(vm, kept.bytes, kept.size, NULL, next_handle(work), NULL);
}

/* The functions that only look. MPY_ERR_INVALID is for a wrong answer about a waiting `task`. */
static inline mpy_status use_queries(mpy_vm *vm, host_workload *work, mpy_value task)
{
    mpy_value current;
    TRY(mpy_vm_collect_for(vm, 0, NULL, NULL));
    TRY(mpy_vm_current_task(vm, &current, NULL));
    mpy_vm_end_slice(vm);
    mpy_vm_set_userdata(vm, work);
    mpy_vm_clear_pauses(vm);
    bool are_right = current == 0 && mpy_vm_get_userdata(vm) == work &&
                     mpy_vm_get_stat(vm, MPY_VM_STAT_PAUSES) == 0 &&
                     mpy_task_get_state(vm, task) == MPY_TASK_WAITING &&
                     mpy_task_timeout(vm, task) == -1 &&
                     !mpy_promise_is_abandoned(vm, *work->promise);
    return are_right ? MPY_OK : MPY_ERR_INVALID;
}

static inline mpy_status use_debugger(mpy_vm *vm, host_workload *work, mpy_value task)
{
    static const uint32_t line = 3;
    mpy_value *frame = next_handle(work);
    TRY(mpy_vm_set_hook(vm, MPY_EVENT_CALL | MPY_EVENT_EXCEPTION, look_at_frame, NULL, NULL));
    TRY(mpy_vm_set_breakpoints(vm, "work.py", &line, 1, NULL));
    TRY(mpy_task_resume(vm, task, 0, UINT64_MAX, NULL, NULL, NULL));
    TRY(mpy_vm_frame(vm, task, frame, NULL));
    TRY(mpy_frame_caller(vm, *frame, next_handle(work), NULL));
    TRY(mpy_frame_locals(vm, *frame, next_handle(work), NULL));
    TRY(mpy_frame_globals(vm, *frame, next_handle(work), NULL));
    TRY(mpy_vm_code_lines(vm, *frame, next_handle(work), NULL));
    TRY(mpy_vm_thread_frames(vm, next_handle(work), NULL));
    mpy_value *callable = next_handle(work);
    TRY(mpy_vm_eval(vm, "lambda x: [x]", 13, callable, NULL));
    TRY(mpy_vm_probe(vm, *callable, frame, 1, 1000, next_handle(work), NULL));
    TRY(mpy_frame_set_local(vm, *frame, "n", task, NULL));
    TRY(mpy_frame_run(vm, *frame, "n = 42", 6, MPY_SOURCE_FILE, NULL, NULL));
    TRY(mpy_vm_step(vm, MPY_STEP_OVER, *frame, NULL));
    TRY(mpy_vm_set_breakpoints(vm, "work.py", NULL, 0, NULL));
    TRY(mpy_task_resume(vm, task, 0, UINT64_MAX, NULL, NULL, NULL));
    return mpy_vm_step(vm, MPY_STEP_NONE, 0, NULL);
}

static inline mpy_status run_host_workload(mpy_vm *vm, host_workload *work)
{
    static const char source[] = "async def main():\n"
                                 "    n = 0\n"
                                 "    try: wait()\n"
                                 "    except KeyError: await Tool().later\n"
                                 "    return n\n";
    mpy_value *made = work->handles;
    *work = (host_workload){ .count = 9 };
    TRY(mpy_vm_new_namespace(vm, "work", &made[0], NULL));
    TRY(use_classes(vm, work, made[0]));
    TRY(mpy_vm_compile(vm, source, strlen(source), "work.py", MPY_SOURCE_FILE, &made[1], NULL));
    TRY(mpy_vm_bind(vm, made[1], made[0], &made[2], NULL));
    TRY(mpy_value_call(vm, made[2], NULL, 0, 0, NULL, NULL));
    TRY(mpy_vm_run_in(vm, made[0], "main", 4, NULL, MPY_SOURCE_EXPRESSION, &made[3], NULL));
    TRY(mpy_task_new(vm, made[3], NULL, 0, 0, &made[4], NULL));
    TRY(mpy_task_new(vm, made[3], NULL, 0, 0, &made[5], NULL));
    TRY(mpy_task_resume(vm, made[5], 0, UINT64_MAX, NULL, NULL, NULL));
    TRY(use_queries(vm, work, made[5]));
    TRY(use_transfer(vm, work));
    TRY(mpy_promise_on_abandon(vm, *work->promise, NULL, NULL, NULL));
    TRY(mpy_task_cancel(vm, made[5], 1000, NULL));
    TRY(use_debugger(vm, work, made[4]));
    TRY(mpy_value_new_exception(vm, "KeyError", "no such key", &made[6], NULL));
    TRY(mpy_promise_reject(vm, *work->promise, made[6], NULL));
    TRY(mpy_vm_next_ready_task(vm, &made[7], NULL));
    TRY(mpy_task_resume(vm, made[7], 0, UINT64_MAX, NULL, NULL, NULL));
    TRY(mpy_promise_resolve(vm, *work->promise, 0, NULL));
    TRY(mpy_task_resume(vm, made[4], 0, UINT64_MAX, NULL, &made[8], NULL));
    return mpy_value_to_int(vm, made[8], &work->result, NULL);
}
