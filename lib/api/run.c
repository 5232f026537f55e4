/* Running code, whole or in slices, and what it can import. */
#include "api/host.h"
#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "stdlib/weakref/weakref.h"
#include "vm/import/finder.h"
#include "vm/import/import.h"
#include "vm/import/load.h"
#include "vm/slow_paths.h"
#include "vm/thread.h"

static mpy__obj main_function(mpy_vm *vm, mpy__code *code)
{
    return mpy__function_new(vm, code, vm->roots.main_globals, NULL, NULL);
}

typedef mpy__source_text source_text;

mpy__code *mpy__compile_for_host(mpy_vm *vm, const source_text *job)
{
    static const mpy__source_kind kinds[] = {
        [MPY_SOURCE_FILE] = MPY__SOURCE_FILE,
        [MPY_SOURCE_EXPRESSION] = MPY__SOURCE_EXPRESSION,
        [MPY_SOURCE_PROMPT] = MPY__SOURCE_PROMPT,
        [MPY_SOURCE_ASYNC_FILE] = MPY__SOURCE_FILE,
    };
    if (job->kind >= MPY__COUNT(kinds))
        mpy__refuse(vm, MPY_ERR_INVALID, "the kind of source is unknown");
    mpy__text source = mpy__host_text(vm, job->text.bytes, job->text.size);
    mpy__obj path = mpy__str_decode_lossy(vm, mpy__text_of(job->path ? job->path : "<string>"));
    mpy__source_options options = {
        .kind = kinds[job->kind],
        .opt_level = vm->opt_level,
        .allows_await = job->kind == MPY_SOURCE_ASYNC_FILE,
    };
    return mpy__load_source_with(vm, source, path, &options);
}

static mpy__obj compile(mpy_vm *vm, const void *source)
{
    return main_function(vm, mpy__compile_for_host(vm, source));
}

static mpy__obj load(mpy_vm *vm, const void *arguments)
{
    const mpy_module *module = arguments;
    mpy__require(vm, module, "module");
    return main_function(vm, mpy__load_module(vm, module));
}

static mpy__obj run(mpy_vm *vm, mpy__obj function)
{
    mpy__heed_interrupt(vm);
    if (mpy__is_exactly(function, &mpy__type_function))
        mpy__allow_gc_steps(vm);
    mpy__obj result = mpy__call(vm, function, 0, NULL);
    mpy__heed_interrupt(vm);
    return result;
}

static mpy__obj compile_and_run(mpy_vm *vm, const void *source)
{
    return run(vm, compile(vm, source));
}

static mpy__obj load_and_run(mpy_vm *vm, const void *arguments)
{
    const mpy_module *module = arguments;
    mpy__obj function = load(vm, module);
    if (mpy__code_flags(&module->body) & MPY__CODE_COROUTINE)
        mpy__refuse(vm, MPY_ERR_INVALID, "the module awaits at its top level: use mpy_vm_load()");
    return run(vm, function);
}

mpy_status mpy_vm_compile(mpy_vm *vm, const char *source, size_t size, const char *path,
                          mpy_source_kind kind, mpy_value *function, mpy_error **error)
{
    source_text job = { { source, size }, path, kind };
    return mpy__produce(vm, compile, &job, function, error);
}

mpy_status mpy_vm_load(mpy_vm *vm, const mpy_module *module, mpy_value *function, mpy_error **error)
{
    return mpy__produce(vm, load, module, function, error);
}

mpy_status mpy_vm_run(mpy_vm *vm, const char *source, size_t size, const char *path,
                      mpy_error **error)
{
    source_text job = { { source, size }, path, MPY_SOURCE_FILE };
    return mpy__perform(vm, compile_and_run, &job, error);
}

mpy_status mpy_vm_eval(mpy_vm *vm, const char *source, size_t size, mpy_value *result,
                       mpy_error **error)
{
    source_text job = { { source, size }, NULL, MPY_SOURCE_EXPRESSION };
    return mpy__produce(vm, compile_and_run, &job, result, error);
}

mpy_status mpy_vm_run_module(mpy_vm *vm, const mpy_module *module, mpy_error **error)
{
    return mpy__perform(vm, load_and_run, module, error);
}

static mpy__obj run_main(mpy_vm *vm, const void *name)
{
    mpy__heed_interrupt(vm);
    mpy__allow_gc_steps(vm);
    mpy__import_as_main(vm, mpy__host_name(vm, name));
    mpy__heed_interrupt(vm);
    return MPY__NULL;
}

mpy_status mpy_vm_run_main(mpy_vm *vm, const char *name, mpy_error **error)
{
    return mpy__perform(vm, run_main, name, error);
}

static void check_main(mpy_vm *vm, void *name)
{
    mpy__check_main(vm, mpy__host_name(vm, *(const char **)name));
}

mpy_status mpy_vm_check_main(mpy_vm *vm, const char *name, mpy_error **error)
{
    return mpy__enter(vm, check_main, &name, error);
}

static mpy__obj run_at_exit(mpy_vm *vm, MPY__UNUSED const void *unused)
{
    mpy__threads_join(vm);
    mpy__obj function = vm->roots.at_exit;
    vm->roots.at_exit = MPY__NULL;
    mpy__run_exit_finalizers(vm);
    return function ? run(vm, function) : MPY__NULL;
}

mpy_status mpy_vm_run_at_exit(mpy_vm *vm, mpy_error **error)
{
    return mpy__perform(vm, run_at_exit, NULL, error);
}

/* Globals */

static mpy__obj get_global(mpy_vm *vm, const void *name)
{
    return mpy__find_variable(vm, NULL, vm->roots.main_globals, mpy__host_name(vm, name));
}

mpy_status mpy_vm_get_global(mpy_vm *vm, const char *name, mpy_value *value, mpy_error **error)
{
    return mpy__produce(vm, get_global, name, value, error);
}

typedef struct binding {
    const char *name;
    mpy_value value;
} binding;

static mpy__obj set_global(mpy_vm *vm, const void *arguments)
{
    const binding *job = arguments;
    mpy__obj name = mpy__host_name(vm, job->name);
    mpy__dict_set(vm, vm->roots.main_globals, name, mpy__handle_object(vm, job->value));
    return MPY__NULL;
}

mpy_status mpy_vm_set_global(mpy_vm *vm, const char *name, mpy_value value, mpy_error **error)
{
    return mpy__perform(vm, set_global, &(binding){ name, value }, error);
}

/* Imports */

static mpy__obj import(mpy_vm *vm, const void *name)
{
    mpy__heed_interrupt(vm);
    return mpy__import_last(vm, mpy__host_name(vm, name));
}

mpy_status mpy_vm_import(mpy_vm *vm, const char *name, mpy_value *module, mpy_error **error)
{
    return mpy__produce(vm, import, name, module, error);
}

static mpy__obj add_path(mpy_vm *vm, const void *name)
{
    mpy__obj directory = mpy__host_name(vm, name);
    return mpy__call_method(vm, mpy__search_path(vm), MPY_QSTR_append, 1, &directory);
}

mpy_status mpy_vm_add_path(mpy_vm *vm, const char *directory, mpy_error **error)
{
    return mpy__perform(vm, add_path, directory, error);
}

static mpy__obj add_contents(mpy_vm *vm, const char *path, mpy__obj contents)
{
    mpy__require(vm, path, "path");
    if (!mpy__add_file(vm, mpy__text_of(path), contents))
        mpy__refuse(vm, MPY_ERR_INVALID, "the path must be relative, and end in .py or .mpy");
    return MPY__NULL;
}

typedef struct named_bytes {
    const char *path;
    mpy__text contents;
} named_bytes;

static mpy__obj add_file(mpy_vm *vm, const void *arguments)
{
    const named_bytes *file = arguments;
    return add_contents(
        vm, file->path,
        mpy__bytes_new(vm, mpy__host_text(vm, file->contents.bytes, file->contents.size)));
}

mpy_status mpy_vm_add_file(mpy_vm *vm, const char *path, const void *bytes, size_t size,
                           mpy_error **error)
{
    named_bytes job = { path, { bytes, size } };
    return mpy__perform(vm, add_file, &job, error);
}

typedef struct named_module {
    const char *path;
    const mpy_module *module;
} named_module;

static mpy__obj add_module(mpy_vm *vm, const void *arguments)
{
    const named_module *file = arguments;
    mpy__require(vm, file->module, "module");
    return add_contents(vm, file->path, MPY__OBJ(mpy__load_module(vm, file->module)));
}

mpy_status mpy_vm_add_module(mpy_vm *vm, const char *path, const mpy_module *module,
                             mpy_error **error)
{
    return mpy__perform(vm, add_module, &(named_module){ path, module }, error);
}

/* Slices. A paused call keeps its frames on the stack, and other calls go on top of them. */

static mpy__host_state *slicing_state(mpy_vm *vm)
{
    if (vm->heap.segments->outer)
        mpy__refuse(vm, MPY_ERR_INVALID, "a callback cannot start or resume a call in slices");
    return &mpy__host_of(vm)->state;
}

static mpy__obj start(mpy_vm *vm, const void *arguments)
{
    const mpy_value *function = arguments;
    mpy__host_state *state = slicing_state(vm);
    state->roots.task = mpy__handle_object(vm, *function);
    if (state->paused) {
        vm->frame = state->paused;
        state->paused = NULL;
        vm->handling = state->paused_handling;
        mpy__unwind(vm, MPY__ABANDON, false);
    }
    return MPY__NULL;
}

mpy_status mpy_vm_start(mpy_vm *vm, mpy_value function, mpy_error **error)
{
    return mpy__perform(vm, start, &function, error);
}

/* The result of a callable that has no frame to pause. Otherwise MPY__NULL. */
static mpy__obj begin_task(mpy_vm *vm, mpy__host_state *state)
{
    mpy__method task = { state->roots.task, MPY__NULL };
    state->roots.task = MPY__NULL;
    if (task.function == MPY__NULL)
        mpy__refuse(vm, MPY_ERR_INVALID, "no call has been started");
    if (mpy__is_exactly(task.function, &mpy__type_bound_method))
        task = ((const mpy__bound_method *)mpy__pointer(task.function))->method;
    if (!mpy__is_exactly(task.function, &mpy__type_function))
        return mpy__method_call(vm, task, &(mpy__args){ 0 });
    state->paused = mpy__frame_call(vm, mpy__pointer(task.function), task.self, &(mpy__args){ 0 });
    state->paused->exit |= MPY__EXIT_TO_C;
    state->paused_handling = NULL;
    return MPY__NULL;
}

static mpy__obj resume(mpy_vm *vm, const void *arguments)
{
    const uint64_t *steps = arguments;
    mpy__host_state *state = slicing_state(vm);
    mpy__obj result = state->paused ? MPY__NULL : begin_task(vm, state);
    if (result != MPY__NULL)
        return result;
    mpy__drain_fuel(vm);
    if (__builtin_add_overflow(mpy__steps_used(vm), *steps, &vm->pause_at))
        vm->pause_at = UINT64_MAX;
    vm->frame = state->paused;
    vm->handling = state->paused_handling;
    state->paused = NULL;
    state->is_in_slice = true;
    mpy__allow_gc_steps(vm);
    result = mpy__run(vm, MPY__NULL, true);
    mpy__frames_stored(vm);
    state->paused = vm->frame;
    state->paused_handling = vm->handling;
    vm->handling = NULL;
    vm->frame = NULL;
    return result;
}

mpy_status mpy_vm_resume(mpy_vm *vm, uint64_t steps, mpy_value *result, mpy_error **error)
{
    mpy_status status = mpy__produce(vm, resume, &steps, result, error);
    if (vm && !vm->heap.segments) {
        vm->pause_at = UINT64_MAX;
        mpy__host_of(vm)->state.is_in_slice = false;
    }
    return status;
}
