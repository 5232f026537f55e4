/* Tasks, and host functions that answer later, for the tests that need them. */
#pragma once

#include "vm_fixture.h"

enum { MOST_PROMISES = 16 };

/* What the scripts have asked for, in order. */
typedef struct requests {
    mpy_value promises[MOST_PROMISES];
    size_t count;
} requests;

static inline mpy_status note_request(requests *asked, mpy_vm *vm, mpy_later how)
{
    assert_true(asked->count < MOST_PROMISES);
    mpy_status status = mpy_vm_answer_later(vm, how, &asked->promises[asked->count], NULL);
    asked->count += status == MPY_OK;
    return status;
}

HOST_FUNCTION(ask)
{
    return note_request(userdata, vm, MPY_LATER_CALL);
}

HOST_FUNCTION(fetch)
{
    return note_request(userdata, vm, MPY_LATER_AWAITABLE);
}

/* Scripts get ask(), which is a plain call, and fetch(), which is to be awaited. */
static inline void offer_tools(fixture *f, requests *asked)
{
    asked->count = 0;
    assert_ok(mpy_vm_define_function(f->vm, 0, "ask", 0, ask, asked, NULL));
    assert_ok(mpy_vm_define_function(f->vm, 0, "fetch", 0, fetch, asked, NULL));
}

static inline mpy_value new_task(fixture *f, const char *callable)
{
    mpy_value work = eval(f, callable);
    mpy_value task;
    assert_ok(mpy_task_new(f->vm, work, NULL, 0, 0, &task, NULL));
    assert_ok(mpy_value_release(f->vm, work));
    return task;
}

/* Resumes a task with no end to its slice, and returns its value. */
static inline mpy_value resume_to(fixture *f, mpy_value task, mpy_task_state expected)
{
    mpy_task_state state;
    mpy_value value;
    mpy_task_resume(f->vm, task, 0, UINT64_MAX, &state, &value, next_error(f));
    if (state != expected)
        fail_msg("the task is in state %u, not %u\n%s", state, expected,
                 mpy_error_report(f->error));
    assert_int_equal(f->error != NULL, expected == MPY_TASK_FAILED);
    assert_int_equal(mpy_task_get_state(f->vm, task), expected);
    return value;
}
