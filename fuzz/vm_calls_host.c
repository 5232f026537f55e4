/* The calls of vm_calls for tasks, debuggers and host classes, from outside and from callbacks. */
#include "vm_calls.h"

#include <stdlib.h>

enum { MOST_CALLBACK_DEPTH = 3 };

static mpy_status call_on_task(model *state, slot *made)
{
    mpy_vm *vm = state->vm;
    mpy_value first = take_handle(state);
    mpy_value second = take_byte(&state->input) % 2 ? take_handle(state) : 0;
    uint8_t number = take_byte(&state->input);
    mpy_task_state after;
    mpy_status status;
    switch (take_byte(&state->input) % 10) {
    case 0:
    case 1:
        return mpy_task_new(vm, first, &second, second != 0, 0, &made->handle, &state->error);
    case 2:
        return mpy_task_cancel(vm, first, number, &state->error);
    case 3:
        return mpy_promise_resolve(vm, first, second, &state->error);
    case 4:
        return mpy_promise_reject(vm, first, second, &state->error);
    case 5:
        REQUIRE(mpy_task_timeout(vm, first) >= -1);
        REQUIRE(mpy_promise_is_abandoned(vm, first) >= 0);
        return (number % 2 ? mpy_vm_next_ready_task : mpy_vm_current_task)(vm, &made->handle,
                                                                           &state->error);
    case 6:
        mpy_vm_end_slice(vm);
        return mpy_promise_on_abandon(vm, first, free, NULL, &state->error);
    default:
        status = mpy_task_resume(vm, first, second, number, &after, &made->handle, &state->error);
        REQUIRE(after == mpy_task_get_state(vm, first));
        return status;
    }
}

/* What a callback makes is kept for the model to take over. */
static mpy_status hand_back(model *state, mpy_status status, slot made)
{
    if (made.handle != 0) {
        mpy_value_release(state->vm, state->from_callback.handle);
        state->from_callback = made;
    }
    return status;
}

static mpy_status meddle_with(model *state)
{
    if (state->callback_depth == MOST_CALLBACK_DEPTH || state->input.size == 0)
        return MPY_OK;
    slot made = { 0 };
    model outer = *state;
    state->callback_depth++;
    state->error = NULL;
    mpy_status status = settle(call_on_tasks(state, &made), &state->error);
    state->callback_depth--;
    state->used_stale = outer.used_stale;
    state->may_pass_stale = outer.may_pass_stale;
    state->error = outer.error;
    return hand_back(state, take_byte(&state->input) % 8 ? MPY_OK : status, made);
}

static mpy_status hook(void *state, mpy_vm *vm, mpy_event event, mpy_value frame, mpy_value value)
{
    (void)event, (void)value;
    slot kept = { 0 };
    mpy_value_keep(vm, frame, &kept.handle, NULL);
    return hand_back(state, meddle_with(state), kept);
}

static mpy_status call_on_frame(model *state, slot *made)
{
    static mpy_status (*const getters[])(mpy_vm *, mpy_value, mpy_value *, mpy_error **) = {
        mpy_vm_frame, mpy_frame_caller, mpy_frame_locals, mpy_frame_globals, mpy_vm_code_lines,
    };
    static const uint32_t lines[] = { 1 };
    mpy_vm *vm = state->vm;
    mpy_value frame = take_handle(state);
    uint8_t number = take_byte(&state->input);
    const char *name;
    switch (take_byte(&state->input) % 13) {
    case 0:
        return mpy_vm_set_hook(vm, number % 128, hook, state, &state->error);
    case 1:
        return mpy_vm_set_breakpoints(vm, "<string>", lines, number % 2, &state->error);
    case 2:
        return mpy_vm_step(vm, number % 5, frame, &state->error);
    case 3:
        return mpy_frame_place(vm, frame, &name, &name, NULL, &state->error);
    case 4:
        return mpy_frame_set_local(vm, frame, number % 2 ? "a" : "i", take_handle(state),
                                   &state->error);
    case 5:
        return mpy_frame_run(vm, frame, "i = a = 1", 9, number % 4, &made->handle, &state->error);
    case 8:
        return mpy_vm_probe(vm, frame, &frame, number % 2, number, &made->handle, &state->error);
    case 9:
        return mpy_vm_thread_frames(vm, &made->handle, &state->error);
    case 10:
        return mpy_vm_collect_for(vm, 0, NULL, &state->error);
    case 11:
        mpy_vm_get_stat(vm, number % 8);
        mpy_vm_clear_pauses(vm);
        REQUIRE(mpy_vm_get_stat(vm, MPY_VM_STAT_PAUSES) == 0);
        mpy_vm_set_userdata(vm, made);
        REQUIRE(mpy_vm_get_userdata(vm) == made);
        return MPY_OK;
    case 12:
        return mpy_vm_check_main(vm, number % 2 ? "keyword" : "absent.part", &state->error);
    default:
        return getters[number % COUNT(getters)](vm, frame, &made->handle, &state->error);
    }
}

mpy_status call_on_tasks(model *state, slot *made)
{
    state->may_pass_stale = true;
    return (take_byte(&state->input) % 3 ? call_on_task : call_on_frame)(state, made);
}

static mpy_status meddle(void *state, mpy_vm *vm, const mpy_value *arguments, size_t count,
                         mpy_value keywords, mpy_value *result)
{
    (void)vm, (void)arguments, (void)count, (void)keywords, (void)result;
    return meddle_with(state);
}

static mpy_status next_pair(model *state, mpy_value dict, slot *made)
{
    size_t position = take_byte(&state->input);
    mpy_value key;
    mpy_status status =
        mpy_value_next_pair(state->vm, dict, &position, &key, &made->handle, &state->error);
    REQUIRE(mpy_value_release_all(state->vm, &key, 1) == MPY_OK);
    return status;
}

mpy_status call_on_classes(model *state, slot *made)
{
    mpy_vm *vm = state->vm;
    mpy_error **error = &state->error;
    mpy_value first = take_handle(state);
    mpy_value second = take_handle(state);
    uint8_t number = take_byte(&state->input);
    int32_t truth;
    int64_t hash;
    state->may_pass_stale = true;
    switch (take_byte(&state->input) % 15) {
    case 0:
        return mpy_vm_define_property(vm, first, "x", meddle, meddle, state, error);
    case 1:
        return mpy_vm_seal_class(vm, first, number % 5, error);
    case 2:
        return mpy_value_set_reference(vm, first, number % 2, second, error);
    case 3:
        return mpy_value_get_reference(vm, first, number % 2, &made->handle, error);
    case 4:
        return mpy_value_new_weak(vm, first, &made->handle, error);
    case 5:
        return mpy_value_from_weak(vm, first, &made->handle, error);
    case 6:
        return mpy_value_operate(vm, first, number % 18, second, &made->handle, error);
    case 7:
        return mpy_value_compare(vm, first, number % 8, second, &truth, error);
    case 8:
        return mpy_value_hash(vm, first, &hash, error);
    case 9:
        return next_pair(state, first, made);
    case 10:
        return mpy_vm_new_namespace(vm, "space", &made->handle, error);
    case 11:
        return mpy_vm_run_in(vm, first, "x", 1, NULL, number % 5, &made->handle, error);
    case 12:
        return mpy_vm_bind(vm, first, second, &made->handle, error);
    case 13:
        return mpy_vm_reload(vm, first, error);
    default:
        return mpy_value_new_exception(vm, "OSError", "", &made->handle, error);
    }
}

static mpy_status answer_later(model *state, mpy_later how)
{
    slot promise = { 0 };
    mpy_status status = mpy_vm_answer_later(state->vm, how, &promise.handle, NULL);
    return hand_back(state, status, promise);
}

static mpy_status wait(void *state, mpy_vm *vm, const mpy_value *arguments, size_t count,
                       mpy_value keywords, mpy_value *result)
{
    (void)vm, (void)arguments, (void)count, (void)keywords, (void)result;
    return answer_later(state, MPY_LATER_CALL);
}

static mpy_status later(void *state, mpy_vm *vm, const mpy_value *arguments, size_t count,
                        mpy_value keywords, mpy_value *result)
{
    (void)vm, (void)arguments, (void)count, (void)keywords, (void)result;
    return answer_later(state, MPY_LATER_AWAITABLE);
}

mpy_status offer_callbacks(model *state)
{
    mpy_value host_class;
    REQUIRE(mpy_vm_define_function(state->vm, 0, "wait", 0, wait, state, NULL) == MPY_OK);
    REQUIRE(mpy_vm_define_function(state->vm, 0, "later", 0, later, state, NULL) == MPY_OK);
    REQUIRE(mpy_vm_define_function(state->vm, 0, "meddle", 0, meddle, state, NULL) == MPY_OK);
    REQUIRE(mpy_vm_define_class(state->vm, 0, "Host", 0, &host_class, NULL) == MPY_OK);
    return mpy_value_release(state->vm, host_class);
}
