/* The adapter's part in the script's VM: inspector.py, and debug.h as functions for it to call. */
#include "parts.h"

#include <stdlib.h>

/* For the inspector's own work. The script's code gets a smaller budget at each call. */
enum { STEPS_PER_QUESTION = 100 * 1000 * 1000 };

/* NOLINTBEGIN(readability-non-const-parameter): their type is mpy_function_fn. */

HOST_FUNCTION(call_within)
{
    int64_t steps;
    mpy_status status = mpy_value_to_int(vm, arguments[0], &steps, NULL);
    if (status == MPY_OK)
        status = mpy_vm_probe(vm, arguments[1], NULL, 0, (uint64_t)steps, result, NULL);
    return status == MPY_ERR_STEPS ? mpy_vm_raise_value(vm, arguments[2]) : status;
}

HOST_FUNCTION(run_in_frame)
{
    const char *source;
    size_t size;
    int32_t is_expression;
    mpy_status status = mpy_value_to_text(vm, arguments[1], &source, &size, NULL);
    if (status == MPY_OK)
        status = mpy_value_to_bool(vm, arguments[2], &is_expression, NULL);
    if (status != MPY_OK)
        return status;
    return mpy_frame_run(vm, arguments[0], source, size,
                         is_expression ? MPY_SOURCE_EXPRESSION : MPY_SOURCE_FILE, result, NULL);
}

HOST_FUNCTION(set_local)
{
    const char *name;
    mpy_status status = mpy_value_to_text(vm, arguments[1], &name, NULL, NULL);
    return status == MPY_OK ? mpy_frame_set_local(vm, arguments[0], name, arguments[2], NULL)
                            : status;
}

HOST_FUNCTION(request_step)
{
    int64_t step;
    mpy_status status = mpy_value_to_int(vm, arguments[0], &step, NULL);
    return status == MPY_OK ? mpy_vm_step(vm, (mpy_step)step, arguments[1], NULL) : status;
}

static mpy_status read_lines(mpy_vm *vm, mpy_value list, uint32_t *lines, size_t count)
{
    mpy_value iterator;
    mpy_status status = mpy_value_iter(vm, list, &iterator, NULL);
    for (size_t i = 0; i < count && status == MPY_OK; i++) {
        mpy_value item;
        int64_t line = 0;
        status = mpy_value_next(vm, iterator, &item, NULL);
        if (status == MPY_OK)
            status = mpy_value_to_int(vm, item, &line, NULL);
        lines[i] = (uint32_t)line;
        mpy_value_release(vm, item);
    }
    mpy_value_release(vm, iterator);
    return status;
}

HOST_FUNCTION(set_breakpoints)
{
    const char *file;
    size_t length;
    mpy_status status = mpy_value_to_text(vm, arguments[0], &file, NULL, NULL);
    if (status == MPY_OK)
        status = mpy_value_length(vm, arguments[1], &length, NULL);
    if (status != MPY_OK)
        return status;
    uint32_t *lines = calloc(length + 1, sizeof *lines);
    status = lines ? read_lines(vm, arguments[1], lines, length) : MPY_ERR_NOMEM;
    if (status == MPY_OK)
        status = mpy_vm_set_breakpoints(vm, file, lines, length, NULL);
    free(lines);
    return status;
}

/* NOLINTEND(readability-non-const-parameter) */

/* The VM's own compiler would apply -O and -X emit to it. */
static mpy_status run_file(const adapter *self, const python_file *file, mpy_error **error)
{
    mpy_compile_options options = { .size = sizeof options,
                                    .path = file->name,
                                    .flags = MPY_COMPILE_FOR_LIBMPY | MPY_COMPILE_NO_DOCSTRINGS |
                                             MPY_COMPILE_NO_ANNOTATIONS,
                                    .dialect = self->script_options->dialect };
    mpy_module *module;
    mpy_value held[2] = { 0 };
    mpy_status status = mpy_compile(file->source, file->size, &options, &module, error);
    if (status == MPY_OK)
        status = mpy_vm_load(self->script, module, &held[0], error);
    if (status == MPY_OK)
        status = mpy_vm_bind(self->script, held[0], self->inspector, &held[1], error);
    if (status == MPY_OK)
        status = mpy_vm_probe(self->script, held[1], NULL, 0, STEPS_PER_QUESTION, NULL, error);
    mpy_value_release_all(self->script, held, 2);
    mpy_module_free(module);
    return status;
}

mpy_status inspector_load(adapter *self, mpy_error **error)
{
    static const host_function functions[] = {
        { "call_within", 3, call_within },
        { "run_in_frame", 3, run_in_frame },
        { "set_local", 3, set_local },
        { "request_step", 2, request_step },
        { "set_breakpoints", 2, set_breakpoints },
        { 0 },
    };
    mpy_status status = mpy_vm_new_namespace(self->script, "debugger", &self->inspector, error);
    if (status == MPY_OK)
        status = define_functions(self->script, self->inspector, functions, NULL, error);
    for (const python_file *file = inspector_files; file->name && status == MPY_OK; file++)
        status = run_file(self, file, error);
    return status;
}

mpy_status inspector_call(const adapter *self, const char *name, const mpy_value *arguments,
                          size_t count, mpy_value *result)
{
    mpy_value function;
    mpy_status status = mpy_value_get_attr(self->script, self->inspector, name, &function, NULL);
    if (status == MPY_OK)
        status = mpy_vm_probe(self->script, function, arguments, count, STEPS_PER_QUESTION, result,
                              NULL);
    mpy_value_release(self->script, function);
    return status;
}
