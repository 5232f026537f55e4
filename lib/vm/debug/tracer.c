/* Finding the events in a stream of instructions, and telling those who asked for them. */
#include "vm/debug/tracer.h"

#include "object/container/dict.h"
#include "vm/debug/lines.h"
#include "vm/introspect/introspect.h"
#include "vm/task/task.h"

typedef mpy__frame_object frame_object;

enum {
    STEPS_PER_TICK = 4096,
    TRACED_EVENTS = MPY_EVENT_CALL | MPY_EVENT_RETURN | MPY_EVENT_LINE | MPY_EVENT_EXCEPTION,
};

/* Turning it on and off */

mpy__tracer *mpy__tracer_of(mpy_vm *vm)
{
    if (!vm->roots.tracer)
        vm->roots.tracer = mpy__new_internal(vm, sizeof(mpy__tracer));
    return vm->roots.tracer;
}

static void set_flags(mpy_vm *vm)
{
    const mpy__tracer *tracer = vm->roots.tracer;
    bool is_wanted = tracer->events & TRACED_EVENTS || tracer->step != MPY_STEP_NONE ||
                     (tracer->breakpoints && tracer->breakpoints->count != 0) || tracer->trace ||
                     tracer->profile;
    vm->is_tracing = is_wanted && tracer->mutes == 0;
    vm->is_ticking = tracer->events & MPY_EVENT_TICK && tracer->mutes == 0;
    mpy__drain_fuel(vm);
}

static uint32_t unit_of(const mpy__frame *frame)
{
    return (uint32_t)(frame->pc - frame->function->code->entry);
}

static void note_place(frame_object *object, uint32_t line)
{
    object->unit = unit_of(object->frame);
    object->offset = mpy__frame_site(object->frame).offset;
    object->line = line;
}

/* The line that a frame is at, or 0 if it has no events there. */
static uint32_t line_at(mpy_vm *vm, const mpy__frame *frame)
{
    mpy__code *code = frame->function->code;
    return frame->exit & MPY__EXIT_CONTINUATION || code->native
               ? 0
               : mpy__unit_lines(vm, code)[unit_of(frame)];
}

/* A frame that was under way before tracing began has no event for its call, nor for its line. */
static void join_midway(mpy_vm *vm, mpy__frame *frame, uint32_t line)
{
    note_place(mpy__frame_object_for(vm, frame), line);
    frame->exit |= MPY__EXIT_TRACED;
}

void mpy__tracer_update(mpy_vm *vm)
{
    bool was_tracing = vm->is_tracing;
    set_flags(vm);
    if (was_tracing || !vm->is_tracing)
        return;
    for (mpy__frame *frame = vm->frame; frame; frame = frame->caller) {
        uint32_t line = line_at(vm, frame);
        mpy__charge_later(vm, 1);
        if (line != 0)
            join_midway(vm, frame, line);
    }
}

void mpy__untraced(mpy_vm *vm, mpy__protected_fn body, void *context)
{
    mpy__tracer *tracer = mpy__tracer_of(vm);
    tracer->mutes++;
    set_flags(vm);
    mpy__obj exception = mpy__protect(vm, body, context);
    tracer->mutes--;
    set_flags(vm);
    if (exception != MPY__NULL)
        mpy__throw(vm, exception);
}

/* Telling */

typedef struct event {
    mpy_event kind;
    frame_object *object;
    mpy__obj value;
} event;

typedef struct script_call {
    mpy__obj function;
    mpy__obj arguments[3];
    mpy__obj result;
} script_call;

static void make_call(mpy_vm *vm, void *context)
{
    script_call *call = context;
    call->result = mpy__call(vm, call->function, MPY__COUNT(call->arguments), call->arguments);
}

/* As in CPython, a function that fails is taken out of the place where it is `installed`. */
static mpy__obj call_script(mpy_vm *vm, mpy__obj *installed, mpy__obj function, const event *what)
{
    script_call call = { function,
                         { MPY__OBJ(what->object), MPY_QSTR_line,
                           what->value ? what->value : MPY__NONE },
                         MPY__NULL };
    mpy__obj *arguments = call.arguments;
    if (what->kind == MPY_EVENT_EXCEPTION) {
        mpy__obj parts[3];
        mpy__exception_parts(what->value, parts);
        arguments[1] = MPY_QSTR_exception;
        arguments[2] = mpy__tuple_new(vm, 3, parts);
    } else if (what->kind != MPY_EVENT_LINE) {
        arguments[1] = what->kind == MPY_EVENT_CALL ? MPY_QSTR_call : MPY_QSTR_return;
    }
    mpy__obj exception = mpy__protect(vm, make_call, &call);
    if (exception == MPY__NULL)
        return call.result;
    *installed = MPY__NULL;
    mpy__throw(vm, exception);
}

static mpy__obj trace_function_for(const mpy__tracer *tracer, const event *what)
{
    if (!tracer->trace || !(what->kind & TRACED_EVENTS) ||
        (what->kind == MPY_EVENT_LINE && what->object->skips_lines))
        return MPY__NULL;
    return what->kind == MPY_EVENT_CALL ? tracer->trace : what->object->trace;
}

static bool is_profiled(const mpy__tracer *tracer, const event *what)
{
    return tracer->profile && what->kind & (MPY_EVENT_CALL | MPY_EVENT_RETURN);
}

static void tell_all(mpy_vm *vm, void *context)
{
    const event *what = context;
    mpy__tracer *tracer = vm->roots.tracer;
    if (tracer->events & what->kind)
        vm->services->call_hook(vm, what->kind, MPY__OBJ(what->object), what->value);
    mpy__obj function = trace_function_for(tracer, what);
    mpy__obj next = function ? call_script(vm, &tracer->trace, function, what) : MPY__NONE;
    if (next != MPY__NONE)
        MPY__STORE(vm, what->object->trace, next);
    if (is_profiled(tracer, what))
        call_script(vm, &tracer->profile, tracer->profile, what);
}

static void tell(mpy_vm *vm, event what)
{
    const mpy__tracer *tracer = vm->roots.tracer;
    if (tracer->events & what.kind || trace_function_for(tracer, &what) ||
        is_profiled(tracer, &what))
        mpy__untraced(vm, tell_all, &what);
}

/* Calls and returns */

/* Each instruction of a prologue is one unit. */
static bool is_at_first_instruction(const mpy__frame *frame)
{
    uint32_t unit = unit_of(frame);
    return unit == 0 || frame->function->code->sites[unit - 1].block == MPY__PROLOGUE;
}

static void tell_of_start(mpy_vm *vm, void *object)
{
    tell(vm, (event){ MPY_EVENT_CALL, object, MPY__NULL });
}

/* For a frame that is seen for the first time since it was called or resumed. */
static void enter(mpy_vm *vm, mpy__frame *frame, uint32_t line)
{
    bool is_new = is_at_first_instruction(frame);
    if (!is_new && !(frame->exit & MPY__EXIT_GENERATOR)) {
        join_midway(vm, frame, line);
        frame->object->is_paused = true;
        return;
    }
    frame_object *object = mpy__frame_object_for(vm, frame);
    mpy__frame_clear_unbound(vm, object);
    if (!is_new && object->line == 0) {
        note_place(object, line);
        object->is_paused = true;
    }
    object->is_starting = true;
    frame->exit |= MPY__EXIT_TRACED;
    mpy__obj exception = mpy__protect(vm, tell_of_start, object);
    object->is_starting = false;
    if (exception != MPY__NULL)
        mpy__throw(vm, exception);
}

static frame_object *traced_caller(mpy_vm *vm, const mpy__frame *frame)
{
    for (mpy__frame *caller = frame->caller; caller; caller = caller->caller) {
        mpy__charge_later(vm, 1);
        if (line_at(vm, caller) != 0)
            return mpy__frame_object_for(vm, caller);
    }
    return NULL;
}

void mpy__trace_step(mpy_vm *vm, mpy_step step, frame_object *frame)
{
    mpy__tracer *tracer = mpy__tracer_of(vm);
    tracer->resumes_step = step == MPY_STEP_RESUME;
    if (tracer->resumes_step)
        return;
    /* A frame that has no events would never be seen to reach a line or to end. */
    if (frame &&
        (!mpy__live_frame(frame) || mpy__is_untraced_code(vm, frame->frame->function->code))) {
        frame_object *caller = mpy__live_frame(frame) ? mpy__frame_object_caller(vm, frame) : NULL;
        frame = caller ? traced_caller(vm, frame->frame) : NULL;
        step = frame ? MPY_STEP_OVER : MPY_STEP_INTO;
    }
    tracer->step = step;
    MPY__STORE(vm, tracer->step_frame, frame);
    mpy__tracer_update(vm);
}

/* A step stays with a frame that is only suspended, unless it is a step out of a generator. */
static void leave(mpy_vm *vm, frame_object *object, mpy__obj value, mpy__op how)
{
    mpy__tracer *tracer = vm->roots.tracer;
    tell(vm, (event){ MPY_EVENT_RETURN, object, value });
    object->frame->exit &= ~(uintptr_t)MPY__EXIT_TRACED;
    bool stays =
        how == MPY__I_YIELD_DELEGATED || (how == MPY__I_YIELD && tracer->step == MPY_STEP_OVER);
    if (tracer->step_frame != object || stays)
        return;
    MPY__STORE(vm, tracer->step_frame, traced_caller(vm, object->frame));
    tracer->step = tracer->step_frame ? MPY_STEP_OVER : MPY_STEP_INTO;
}

/* Lines */

static bool has_breakpoint(mpy_vm *vm, const mpy__dict *breakpoints, const frame_object *object)
{
    mpy__obj lines =
        breakpoints ? mpy__dict_get(vm, breakpoints, object->function->origin->file) : MPY__NULL;
    return lines && mpy__dict_find(vm, mpy__pointer(lines), mpy__small(object->line));
}

/* Ends the step, unless the hook takes it up again. True if the running task has to pause. */
static bool stop_at(mpy_vm *vm, frame_object *object, mpy_event stop)
{
    mpy__tracer *tracer = vm->roots.tracer;
    const mpy__tracer before = *tracer;
    tracer->step = MPY_STEP_NONE;
    tracer->step_frame = NULL;
    tracer->resumes_step = false;
    set_flags(vm);
    tell(vm, (event){ stop, object, MPY__NULL });
    if (stop == MPY_EVENT_BREAKPOINT && tracer->resumes_step) {
        tracer->step = before.step;
        MPY__STORE(vm, tracer->step_frame, before.step_frame);
        set_flags(vm);
    }
    return !(before.events & stop) && vm->roots.task;
}

/* True if nobody but the running task can heed a breakpoint or step that it has met. */
static bool reach_line(mpy_vm *vm, frame_object *object)
{
    mpy__tracer *tracer = vm->roots.tracer;
    bool ends_step = tracer->step == MPY_STEP_INTO ||
                     (tracer->step == MPY_STEP_OVER && tracer->step_frame == object);
    tell(vm, (event){ MPY_EVENT_LINE, object, MPY__NULL });
    if (has_breakpoint(vm, tracer->breakpoints, object)) {
        bool pauses = stop_at(vm, object, MPY_EVENT_BREAKPOINT);
        if (!tracer->resumes_step)
            return pauses;
    }
    return ends_step && stop_at(vm, object, MPY_EVENT_STEP);
}

/*
 * Going back within a line counts only if that part has run. A loop with its test at the bottom
 * first jumps there, and then back to where it has never been.
 */
static bool starts_line(frame_object *object, uint32_t line)
{
    const mpy__frame *frame = object->frame;
    uint32_t offset = mpy__frame_site(frame).offset;
    bool goes_back = unit_of(frame) == object->unit || offset < object->offset;
    bool is_start = line != object->line || (goes_back && offset >= object->run_start);
    if (is_start || goes_back || frame->function->code->entry[object->unit].op == MPY__I_JUMP)
        object->run_start = offset;
    return is_start;
}

bool mpy__trace_instruction(mpy_vm *vm, bool can_pause)
{
    mpy__frame *frame = vm->frame;
    uint32_t line = vm->is_tracing ? line_at(vm, frame) : 0;
    if (line == 0)
        return false;
    if (!(frame->exit & MPY__EXIT_TRACED))
        enter(vm, frame, line);
    frame_object *object = frame->object;
    bool is_new_line = starts_line(object, line) && !(object->is_paused && line == object->line);
    object->is_paused = false;
    note_place(object, line);
    if (is_new_line && reach_line(vm, object))
        mpy__task_pause(vm, MPY_TASK_AT_BREAKPOINT, MPY__NO_TIMEOUT);
    if (is_new_line && can_pause && vm->pause_at == 0)
        return object->is_paused = true;
    const mpy__instruction *pc = frame->pc;
    if (pc->op == MPY__I_RETURN_K)
        leave(vm, object, pc->constant, pc->op);
    else if (pc->op == MPY__I_RETURN)
        leave(vm, object, *mpy__register(frame, pc->a), pc->op);
    else if (pc->op == MPY__I_YIELD || pc->op == MPY__I_YIELD_DELEGATED)
        leave(vm, object, *mpy__register(frame, pc->b), pc->op);
    return false;
}

/* Exceptions */

/* The running frame's object, or NULL if it has no events. */
static frame_object *running_object(mpy_vm *vm)
{
    uint32_t line = line_at(vm, vm->frame);
    if (line == 0)
        return NULL;
    if (!(vm->frame->exit & MPY__EXIT_TRACED))
        enter(vm, vm->frame, line);
    return vm->frame->object;
}

static void reach_frame(mpy_vm *vm, void *exception)
{
    frame_object *object = running_object(vm);
    if (object)
        tell(vm, (event){ MPY_EVENT_EXCEPTION, object, MPY__OBJ(exception) });
}

static void keep_for_debugger(mpy_vm *vm, frame_object *object)
{
    mpy__frame *frame = object->frame;
    MPY__STORE(vm, object->locals,
               frame->function->code->uses_names ? mpy__frame_names(frame)
                                                 : mpy__frame_locals(vm, frame));
    MPY__STORE(vm, object->caller, mpy__frame_object_caller(vm, object));
}

static void unwind_frame(mpy_vm *vm, MPY__UNUSED void *exception)
{
    frame_object *object = running_object(vm);
    if (!object)
        return;
    if (vm->roots.tracer->events & MPY_EVENT_EXCEPTION)
        keep_for_debugger(vm, object);
    leave(vm, object, MPY__NULL, MPY__I_RAISE);
}

static mpy__obj while_unwinding(mpy_vm *vm, mpy__protected_fn body, mpy__obj exception)
{
    mpy__obj failure = mpy__protect(vm, body, mpy__pointer(exception));
    return failure ? failure : exception;
}

mpy__obj mpy__trace_exception(mpy_vm *vm, mpy__obj exception)
{
    return while_unwinding(vm, reach_frame, exception);
}

mpy__obj mpy__trace_unwinding(mpy_vm *vm, mpy__obj exception)
{
    return while_unwinding(vm, unwind_frame, exception);
}

/* Ticks */

void mpy__trace_tick(mpy_vm *vm)
{
    mpy__tracer *tracer = vm->roots.tracer;
    mpy__frame *frame = mpy__python_frame(vm->frame);
    if (!frame || mpy__steps_used(vm) < tracer->tick_at)
        return;
    tracer->tick_at = mpy__steps_used(vm) + STEPS_PER_TICK;
    tell(vm, (event){ MPY_EVENT_TICK, mpy__frame_object_for(vm, frame), MPY__NULL });
}
