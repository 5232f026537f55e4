/* The host's hook, breakpoints and steps, and calls that are made aside from the script. */
#include "api/host.h"
#include "object/container/dict.h"
#include "object/text/str.h"
#include "runtime/catch.h"
#include "vm/debug/lines.h"
#include "vm/debug/tracer.h"

typedef struct hook_call {
    mpy_vm *vm;
    mpy_event event;
    mpy_value frame;
    mpy_value value;
    mpy_status status;
} hook_call;

static void invoke(void *context)
{
    hook_call *call = context;
    const mpy__host_state *state = &mpy__host_of(call->vm)->state;
    call->status =
        state->hook(state->hook_userdata, call->vm, call->event, call->frame, call->value);
}

static void invoke_unlocked(mpy_vm *vm, void *call)
{
    mpy__call_host(vm, invoke, call);
}

void mpy__call_hook(mpy_vm *vm, uint32_t event, mpy__obj frame, mpy__obj value)
{
    mpy__heed_interrupt(vm);
    mpy__handles_reserve(vm, 2);
    hook_call call = { vm, event, mpy__handle_new(vm, frame),
                       value ? mpy__handle_new(vm, value) : 0, MPY_OK };
    mpy__host_of(vm)->state.roots.exception = MPY__NULL;
    mpy__run_unlocked(vm, invoke_unlocked, &call);
    mpy__handle_release(vm, call.frame);
    mpy__handle_release(vm, call.value);
    if (vm->stop != MPY_OK)
        mpy__stop(vm, vm->stop);
    mpy__heed_interrupt(vm);
    if (call.status != MPY_OK)
        mpy__raise_for_callback(vm, "hook", call.status);
}

typedef struct hook_setting {
    uint32_t events;
    mpy_hook_fn hook;
    void *userdata;
} hook_setting;

static void set_hook(mpy_vm *vm, void *context)
{
    const hook_setting *job = context;
    if (job->events >= 2 * MPY_EVENT_TICK || (job->events != 0 && !job->hook))
        mpy__refuse(vm, MPY_ERR_INVALID, "an event is unknown, or the hook is NULL");
    mpy__tracer_of(vm)->events = job->events;
    mpy__host_of(vm)->state.hook = job->hook;
    mpy__host_of(vm)->state.hook_userdata = job->userdata;
    mpy__tracer_update(vm);
}

mpy_status mpy_vm_set_hook(mpy_vm *vm, uint32_t events, mpy_hook_fn hook, void *userdata,
                           mpy_error **error)
{
    return mpy__enter(vm, set_hook, &(hook_setting){ events, hook, userdata }, error);
}

typedef struct breakpoint_list {
    const char *file;
    const uint32_t *lines;
    size_t count;
} breakpoint_list;

static void set_breakpoints(mpy_vm *vm, void *context)
{
    const breakpoint_list *job = context;
    mpy__require(vm, job->file, "file");
    if (job->count != 0)
        mpy__require(vm, job->lines, "lines");
    mpy__obj file = mpy__str_decode_lossy(vm, mpy__text_of(job->file));
    mpy__dict *lines = mpy__dict_new(vm, 0);
    for (size_t i = 0; i < job->count; i++)
        mpy__dict_set(vm, lines, mpy__small(job->lines[i]), MPY__NONE);
    mpy__tracer *tracer = mpy__tracer_of(vm);
    if (!tracer->breakpoints)
        MPY__STORE(vm, tracer->breakpoints, mpy__dict_new(vm, 0));
    if (job->count != 0)
        mpy__dict_set(vm, tracer->breakpoints, file, MPY__OBJ(lines));
    else
        mpy__dict_remove(vm, tracer->breakpoints, file);
    mpy__tracer_update(vm);
}

mpy_status mpy_vm_set_breakpoints(mpy_vm *vm, const char *file, const uint32_t *lines, size_t count,
                                  mpy_error **error)
{
    return mpy__enter(vm, set_breakpoints, &(breakpoint_list){ file, lines, count }, error);
}

typedef struct step_request {
    mpy_step step;
    mpy_value frame;
} step_request;

static void request_step(mpy_vm *vm, void *context)
{
    const step_request *job = context;
    if (job->step > MPY_STEP_RESUME)
        mpy__refuse(vm, MPY_ERR_INVALID, "the step is unknown");
    bool has_frame = job->step == MPY_STEP_OVER || job->step == MPY_STEP_OUT;
    mpy__frame_object *frame =
        has_frame ? mpy__handle_typed(vm, job->frame, &mpy__type_frame) : NULL;
    mpy__trace_step(vm, job->step, frame);
}

mpy_status mpy_vm_step(mpy_vm *vm, mpy_step step, mpy_value frame, mpy_error **error)
{
    return mpy__enter(vm, request_step, &(step_request){ step, frame }, error);
}

static mpy__obj code_lines(mpy_vm *vm, const void *arguments)
{
    mpy__obj object = mpy__handle_object(vm, *(const mpy_value *)arguments);
    if (mpy__is_exactly(object, &mpy__type_frame))
        object = MPY__OBJ(mpy__frame_object_function(vm, object)->origin);
    else if (mpy__is_exactly(object, &mpy__type_function))
        object = MPY__OBJ(((const mpy__function *)mpy__pointer(object))->code);
    if (!mpy__is_exactly(object, &mpy__type_code))
        mpy__refuse(vm, MPY_ERR_TYPE, "the object is no Python function and no frame");
    mpy__tracer_of(vm); /* With one, lines such as `pass` are translated too. */
    return MPY__OBJ(mpy__traceable_lines(vm, mpy__pointer(object)));
}

mpy_status mpy_vm_code_lines(mpy_vm *vm, mpy_value code, mpy_value *lines, mpy_error **error)
{
    return mpy__produce(vm, code_lines, &code, lines, error);
}

typedef struct probe {
    mpy_value callable;
    const mpy_value *arguments;
    size_t count;
    uint64_t steps;
    mpy__obj result;
} probe;

/* What a probe sets aside, so that the script goes on as if it had not been made. */
typedef struct schedule {
    uint64_t steps_used;
    uint64_t step_limit;
    uint64_t pause_at;
    uint64_t switch_at;
    size_t frame_bytes; /* The script's, which do not count against the probe. */
    bool wants_poll;
    bool is_polling;
} schedule;

static schedule begin_probe(mpy_vm *vm, uint64_t steps)
{
    mpy__drain_fuel(vm);
    size_t frame_bytes = vm->roots.tracer->probes++ == 0 ? vm->frame_bytes : 0;
    schedule saved = { mpy__steps_used(vm), vm->step_limit, vm->pause_at,  vm->switch_at,
                       frame_bytes,         vm->wants_poll, vm->is_polling };
    vm->step_limit = saved.steps_used + MPY__MIN(steps, UINT64_MAX - saved.steps_used);
    vm->pause_at = vm->switch_at = UINT64_MAX;
    vm->wants_poll = false;
    vm->is_polling = true; /* Finalisers and scheduled calls are the script's, and have to wait. */
    vm->frame_bytes -= frame_bytes;
    return saved;
}

static void end_probe(mpy_vm *vm, const schedule *saved)
{
    bool has_started_thread = vm->switch_at != UINT64_MAX;
    vm->roots.tracer->probes--;
    vm->fuel = 0;
    vm->steps_granted = saved->steps_used;
    vm->step_limit = saved->step_limit;
    vm->pause_at = saved->pause_at;
    vm->switch_at = has_started_thread ? saved->steps_used : saved->switch_at;
    vm->frame_bytes += saved->frame_bytes;
    vm->wants_poll |= saved->wants_poll;
    vm->is_polling = saved->is_polling;
}

static void call_probe(mpy_vm *vm, void *context)
{
    probe *job = context;
    mpy__obj callable = mpy__handle_object(vm, job->callable);
    mpy__obj *values = mpy__new(vm, mpy__array_size(sizeof *values, job->count, sizeof *values));
    mpy__handle_objects(vm, job->arguments, job->count, values);
    mpy__heed_interrupt(vm);
    job->result = mpy__call(vm, callable, job->count, values);
    mpy__heed_interrupt(vm);
}

static void probe_within_budget(mpy_vm *vm, void *context)
{
    schedule saved = begin_probe(vm, ((const probe *)context)->steps);
    mpy__obj exception = mpy__protect(vm, call_probe, context);
    end_probe(vm, &saved);
    if (vm->stop == MPY_ERR_STEPS) {
        vm->stop = MPY_OK;
        vm->roots.stop_traceback = NULL;
        mpy__refuse(vm, MPY_ERR_STEPS, "it has taken too many steps");
    }
    if (exception != MPY__NULL)
        mpy__throw(vm, exception);
}

static void probe_untraced(mpy_vm *vm, void *context)
{
    mpy__untraced(vm, probe_within_budget, context);
}

static mpy__obj run_probe(mpy_vm *vm, const void *arguments)
{
    probe job = *(const probe *)arguments;
    if (vm->stop != MPY_OK) /* It is the script's, so the probe must not take it for its own. */
        mpy__stop(vm, vm->stop);
    mpy__run_unlocked(vm, probe_untraced, &job);
    return job.result;
}

mpy_status mpy_vm_probe(mpy_vm *vm, mpy_value callable, const mpy_value *arguments, size_t count,
                        uint64_t steps, mpy_value *result, mpy_error **error)
{
    probe job = { callable, arguments, count, steps, MPY__NULL };
    return result ? mpy__produce(vm, run_probe, &job, result, error)
                  : mpy__perform(vm, run_probe, &job, error);
}
