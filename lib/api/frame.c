/* Frames, on handles. */
#include "api/host.h"
#include "object/container/dict.h"
#include "object/text/str.h"
#include "vm/debug/tracer.h"
#include "vm/import/load.h"
#include "vm/introspect/introspect.h"
#include "vm/task/task.h"
#include "vm/thread.h"
#include "vm/variables.h"

typedef mpy__frame_object frame_object;

static frame_object *frame_of(mpy_vm *vm, const void *handle)
{
    return mpy__handle_typed(vm, *(const mpy_value *)handle, &mpy__type_frame);
}

static mpy__obj innermost_frame(mpy_vm *vm, const void *arguments)
{
    mpy_value handle = *(const mpy_value *)arguments;
    const mpy__task *task = handle ? mpy__handle_typed(vm, handle, &mpy__type_task) : NULL;
    if (task && task->state == MPY_TASK_RUNNING && task != vm->roots.task)
        mpy__refuse(vm, MPY_ERR_INVALID, "the task is running another");
    mpy__frame *frame =
        task && task != vm->roots.task ? mpy__task_frame(task) : mpy__python_frame(vm->frame);
    return frame ? MPY__OBJ(mpy__frame_object_for(vm, frame)) : MPY__NULL;
}

mpy_status mpy_vm_frame(mpy_vm *vm, mpy_value task, mpy_value *frame, mpy_error **error)
{
    return mpy__produce(vm, innermost_frame, &task, frame, error);
}

static mpy__obj thread_frames(mpy_vm *vm, MPY__UNUSED const void *unused)
{
    return MPY__OBJ(mpy__thread_frames(vm));
}

mpy_status mpy_vm_thread_frames(mpy_vm *vm, mpy_value *frames, mpy_error **error)
{
    return mpy__produce(vm, thread_frames, NULL, frames, error);
}

static mpy__obj caller_of(mpy_vm *vm, const void *frame)
{
    return MPY__OBJ(mpy__frame_object_caller(vm, frame_of(vm, frame)));
}

mpy_status mpy_frame_caller(mpy_vm *vm, mpy_value frame, mpy_value *caller, mpy_error **error)
{
    return mpy__produce(vm, caller_of, &frame, caller, error);
}

typedef struct place {
    mpy_value frame;
    const char *file;
    const char *function;
    uint32_t line;
} place;

/* The code keeps both strings, and the frame keeps the code. */
static void find_place(mpy_vm *vm, void *context)
{
    place *job = context;
    const frame_object *self = frame_of(vm, &job->frame);
    const mpy__origin *origin = self->function->origin;
    mpy__obj name =
        origin->type ? mpy__code_qualified_name(vm, (const mpy__code *)origin) : origin->name;
    *job = (place){ job->frame, mpy__str_c_string(vm, origin->file), mpy__str_c_string(vm, name),
                    mpy__frame_object_line(vm, self) };
}

mpy_status mpy_frame_place(mpy_vm *vm, mpy_value frame, const char **file, const char **function,
                           uint32_t *line, mpy_error **error)
{
    place job = { .frame = frame };
    mpy_status status = mpy__enter(vm, find_place, &job, error);
    if (file)
        *file = job.file;
    if (function)
        *function = job.function;
    if (line)
        *line = job.line;
    return status;
}

static mpy__obj locals_of(mpy_vm *vm, const void *frame)
{
    return mpy__frame_object_locals(vm, frame_of(vm, frame));
}

mpy_status mpy_frame_locals(mpy_vm *vm, mpy_value frame, mpy_value *locals, mpy_error **error)
{
    return mpy__produce(vm, locals_of, &frame, locals, error);
}

static mpy__obj globals_of(mpy_vm *vm, const void *frame)
{
    return MPY__OBJ(mpy__frame_object_globals(vm, frame_of(vm, frame)));
}

mpy_status mpy_frame_globals(mpy_vm *vm, mpy_value frame, mpy_value *globals, mpy_error **error)
{
    return mpy__produce(vm, globals_of, &frame, globals, error);
}

/* Is it the body of a module or class, whose variables are in a name space? */
static bool uses_names(const frame_object *self)
{
    const mpy__origin *origin = self->function->origin;
    return origin->type && ((const mpy__code *)origin)->uses_names;
}

static bool set_local(mpy_vm *vm, frame_object *self, mpy__obj name, mpy__obj value)
{
    if (mpy__live_frame(self) && !uses_names(self))
        return mpy__frame_set_local(vm, self, name, value);
    mpy__dict *names = mpy__live_frame(self) ? mpy__frame_names(self->frame) : self->locals;
    if (!names || !(uses_names(self) || mpy__dict_find(vm, names, name)))
        return false;
    mpy__store_variable(vm, names, name, value);
    return true;
}

typedef struct assignment {
    mpy_value frame;
    const char *name;
    mpy_value value;
} assignment;

static void assign(mpy_vm *vm, void *context)
{
    const assignment *job = context;
    if (!set_local(vm, frame_of(vm, &job->frame), mpy__host_name(vm, job->name),
                   mpy__handle_object(vm, job->value)))
        mpy__refuse(vm, MPY_ERR_NOT_FOUND, "the frame has no such variable");
}

mpy_status mpy_frame_set_local(mpy_vm *vm, mpy_value frame, const char *name, mpy_value value,
                               mpy_error **error)
{
    return mpy__enter(vm, assign, &(assignment){ frame, name, value }, error);
}

typedef struct evaluation {
    mpy_value frame;
    mpy__source_text source;
    mpy__obj result;
} evaluation;

/* A function's variables are copied in with the globals, so that comprehensions see them too. */
static mpy__obj run_in_function(mpy_vm *vm, frame_object *self, mpy__code *code)
{
    mpy__dict *globals = mpy__frame_object_globals(vm, self);
    mpy__dict *before = mpy__dict_copy(vm, globals);
    mpy__dict_update(vm, before, mpy__frame_object_locals(vm, self));
    mpy__dict *after = mpy__dict_copy(vm, before);
    mpy__obj result = mpy__run_code(vm, code, after, after);
    size_t position = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(after, &position));) {
        mpy__dict_entry variable = *entry;
        if (mpy__is_exact_str(variable.key) &&
            mpy__dict_get(vm, before, variable.key) != variable.value &&
            !set_local(vm, self, variable.key, variable.value) &&
            mpy__dict_find(vm, globals, variable.key))
            mpy__dict_set(vm, globals, variable.key, variable.value);
    }
    return result;
}

static void evaluate(mpy_vm *vm, void *context)
{
    evaluation *job = context;
    frame_object *self = frame_of(vm, &job->frame);
    mpy__code *code = mpy__compile_for_host(vm, &job->source);
    mpy__heed_interrupt(vm);
    job->result = uses_names(self)
                      ? mpy__run_code(vm, code, mpy__frame_object_globals(vm, self),
                                      mpy__names_over(vm, mpy__frame_object_locals(vm, self)))
                      : run_in_function(vm, self, code);
    mpy__heed_interrupt(vm);
}

static mpy__obj evaluate_untraced(mpy_vm *vm, const void *arguments)
{
    evaluation job = *(const evaluation *)arguments;
    mpy__untraced(vm, evaluate, &job);
    return job.result;
}

mpy_status mpy_frame_run(mpy_vm *vm, mpy_value frame, const char *source, size_t size,
                         mpy_source_kind kind, mpy_value *result, mpy_error **error)
{
    evaluation job = { frame, { { source, size }, NULL, kind }, MPY__NULL };
    return result ? mpy__produce(vm, evaluate_untraced, &job, result, error)
                  : mpy__perform(vm, evaluate_untraced, &job, error);
}
