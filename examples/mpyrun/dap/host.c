/* The module _host: how the adapter reaches the client, the system and the script's VM. */
#include "parts.h"

#include <stdlib.h>

mpy_status define_functions(mpy_vm *vm, mpy_value owner, const host_function *functions,
                            void *userdata, mpy_error **error)
{
    mpy_status status = MPY_OK;
    for (const host_function *each = functions; each->name && status == MPY_OK; each++)
        status =
            mpy_vm_define_function(vm, owner, each->name, each->arity, each->call, userdata, error);
    return status;
}

mpy_status copy_value(mpy_vm *from, mpy_value value, mpy_vm *to, mpy_value *copy)
{
    file_contents encoded = { 0 };
    *copy = 0;
    mpy_status status = mpy_value_encode(from, value, NULL, append_to_contents, &encoded, NULL);
    if (status == MPY_OK)
        status = mpy_value_decode(to, encoded.bytes, encoded.size, NULL, copy, NULL);
    free(encoded.bytes);
    return status;
}

/* NOLINTBEGIN(readability-non-const-parameter): their type is mpy_function_fn. */

HOST_FUNCTION(receive)
{
    const adapter *self = userdata;
    int32_t waits;
    mpy_status status = mpy_value_to_bool(vm, arguments[0], &waits, NULL);
    if (status != MPY_OK || !(waits || channel_is_ready(&self->channel)))
        return status;
    char bytes[16 * 1024];
    size_t size = channel_read(&self->channel, bytes, sizeof bytes);
    return mpy_value_new_bytes(vm, bytes, size, result, NULL);
}

HOST_FUNCTION(send)
{
    const adapter *self = userdata;
    const void *bytes;
    size_t size;
    mpy_status status = mpy_value_borrow(vm, arguments[0], &bytes, &size, NULL);
    if (status != MPY_OK)
        return status;
    return mpy_value_new_bool(vm, channel_write(&self->channel, bytes, size), result, NULL);
}

HOST_FUNCTION(find_path)
{
    const char *given;
    mpy_status status = mpy_value_to_text(vm, arguments[0], &given, NULL, NULL);
    char *path = status == MPY_OK ? canonical_path(given) : NULL;
    if (path)
        status = mpy_value_new_str(vm, path, strlen(path), result, NULL);
    free(path);
    return status;
}

HOST_FUNCTION(set_environment)
{
    const char *name, *value;
    mpy_status status = mpy_value_to_text(vm, arguments[0], &name, NULL, NULL);
    if (status == MPY_OK)
        status = mpy_value_to_text(vm, arguments[1], &value, NULL, NULL);
    return status == MPY_OK && !set_environment_variable(name, value) ? MPY_ERR_NOMEM : status;
}

/* Compiles in a VM of its own, as the script's may not exist yet, or have no room. */
static mpy_status find_code_lines(mpy_vm *vm, mpy_value source, const mpy_vm_options *options,
                                  mpy_value *result, mpy_error **error)
{
    const void *bytes;
    size_t size;
    mpy_vm *scratch = NULL;
    mpy_value code, lines;
    mpy_status status = mpy_value_borrow(vm, source, &bytes, &size, error);
    if (status == MPY_OK)
        status = mpy_vm_new(options, &scratch, error);
    if (status == MPY_OK)
        status = mpy_vm_compile(scratch, bytes, size, NULL, MPY_SOURCE_FILE, &code, error);
    if (status == MPY_OK)
        status = mpy_vm_code_lines(scratch, code, &lines, error);
    if (status == MPY_OK)
        status = copy_value(scratch, lines, vm, result);
    mpy_vm_free(scratch);
    return status;
}

HOST_FUNCTION(code_lines)
{
    const adapter *self = userdata;
    mpy_vm_options options = { .size = sizeof options,
                               .grants = MPY_GRANT_NATIVE,
                               .opt_level = self->script_options->opt_level,
                               .emit = self->script_options->emit,
                               .dialect = self->script_options->dialect };
    const char *dialect;
    if (mpy_value_to_text(vm, arguments[1], &dialect, NULL, NULL) == MPY_OK)
        (void)parse_dialect(dialect, &options.dialect);
    mpy_error *error = NULL;
    mpy_status status = find_code_lines(vm, arguments[0], &options, result, &error);
    if (error)
        status = mpy_vm_raise(vm, "ValueError", mpy_error_message(error));
    mpy_error_free(error);
    return status;
}

HOST_FUNCTION(ask)
{
    const adapter *self = userdata;
    if (!self->script)
        return mpy_vm_raise(vm, "RuntimeError", "the program is not running");
    mpy_value held[2] = { 0 };
    mpy_status status = copy_value(vm, arguments[0], self->script, &held[0]);
    if (status == MPY_OK)
        status = inspector_call(self, "answer", &held[0], 1, &held[1]);
    if (status == MPY_OK)
        status = copy_value(self->script, held[1], vm, result);
    mpy_value_release_all(self->script, held, 2);
    return status == MPY_OK ? MPY_OK : mpy_vm_raise(vm, "RuntimeError", mpy_status_text(status));
}

/* NOLINTEND(readability-non-const-parameter) */

mpy_status define_host_module(adapter *self, mpy_error **error)
{
    static const host_function functions[] = {
        { "receive", 1, receive },
        { "send", 1, send },
        { "canonical_path", 1, find_path },
        { "set_environment", 2, set_environment },
        { "code_lines", 2, code_lines },
        { "ask", 1, ask },
        { 0 },
    };
    mpy_value module;
    mpy_status status = mpy_vm_define_module(self->vm, "_host", &module, error);
    if (status == MPY_OK)
        status = define_functions(self->vm, module, functions, self, error);
    mpy_value_release(self->vm, module);
    return status;
}
