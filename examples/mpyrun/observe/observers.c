/* Sharing the hook among the observers, and writing their files. */
#include "observers.h"
#include "system.h"

#include <errno.h>
#include <stdlib.h>

static bool is_program(const command_line *line, const char *path)
{
    char *program = line->kind == PROGRAM_FILE ? canonical_path(line->program) : NULL;
    bool is_same = program && strcmp(program, path) == 0;
    free(program);
    return is_same;
}

/* Finds out before a long run that its file cannot be written. An old one keeps its contents. */
static bool claim_file(const char *given, char **path)
{
    if (!given)
        return true;
    bool is_stream = strcmp(given, "-") == 0;
    FILE *file = is_stream ? NULL : fopen(given, "ab");
    if (is_stream || (file && fclose(file) == 0)) {
        *path = is_stream ? NULL : canonical_path(given);
        *path = *path ? *path : strdup(given);
    }
    if (!*path)
        print_problem("mpyrun", given, strerror(errno));
    return *path != NULL;
}

/* A file that would replace the program, or the other file, is a slip of the hand. */
static bool check_file(const command_line *line, const char *path, const char *other)
{
    bool is_taken = path && (is_program(line, path) || (other && strcmp(path, other) == 0));
    if (is_taken)
        print_problem("mpyrun", path, "the file is already used for something else");
    return !is_taken;
}

bool observers_start(observers *self, command_line *line)
{
    *self = (observers){ .line = line };
    if (!claim_file(line->coverage_file, &self->coverage_path) ||
        !claim_file(line->profile_file, &self->profile_path))
        return false;
    if (line->speaks_dap) {
        self->adapter = adapter_new();
        if (!self->adapter || !adapter_wait_for_launch(self->adapter, line))
            return false;
    }
    return check_file(line, self->coverage_path, self->profile_path) &&
           check_file(line, self->profile_path, NULL);
}

void observers_connect(const observers *self, mpy_vm_options *options)
{
    if (self->adapter)
        adapter_connect(self->adapter, options);
}

/* The body of a module runs before any of its functions, so no file is missed. */
static mpy_status see_call(observers *self, mpy_vm *vm, mpy_value frame)
{
    const char *function;
    module_start module = { 0 };
    mpy_status status = mpy_frame_place(vm, frame, &module.name, &function, NULL, NULL);
    if (status != MPY_OK || strcmp(function, "<module>") != 0)
        return status;
    char *path = find_source(self->line, vm, frame, module.name);
    if (!path)
        return MPY_OK;
    module.path = path;
    status = mpy_vm_code_lines(vm, frame, &module.lines, NULL);
    if (status == MPY_OK && self->coverage_path)
        status = coverage_add_module(&self->coverage, vm, &module);
    if (status == MPY_OK && self->adapter)
        adapter_add_module(self->adapter, &module);
    mpy_value_release(vm, module.lines);
    free(path);
    return status;
}

static mpy_status see_event(void *userdata, mpy_vm *vm, mpy_event event, mpy_value frame,
                            mpy_value value)
{
    observers *self = userdata;
    if (event == MPY_EVENT_CALL)
        return see_call(self, vm, frame);
    if (event == MPY_EVENT_LINE)
        return coverage_count_line(&self->coverage, vm, frame);
    if (event == MPY_EVENT_TICK && self->profile_path)
        profile_sample(&self->profile, vm, frame);
    if (self->adapter)
        adapter_see_event(self->adapter, event, frame, value);
    return MPY_OK;
}

mpy_status observers_attach(observers *self, mpy_vm *vm, mpy_error **error)
{
    mpy_status status = self->adapter ? adapter_attach(self->adapter, vm, error) : MPY_OK;
    uint32_t events = (self->coverage_path ? MPY_EVENT_CALL | MPY_EVENT_LINE : 0) |
                      (self->profile_path ? MPY_EVENT_TICK : 0) |
                      (self->adapter ? adapter_events(self->adapter) : 0);
    if (status != MPY_OK || events == 0)
        return status;
    self->has_run = true;
    profile_restart_clock(&self->profile);
    return mpy_vm_set_hook(vm, events, see_event, self, error);
}

int observers_report(const observers *self, mpy_vm *vm, mpy_error *error)
{
    mpy_value exception = 0;
    if (self->adapter && error && mpy_error_status(error) != MPY_ERR_EXIT)
        (void)mpy_vm_exception(vm, &exception, NULL);
    int status = console_report(vm, error);
    if (exception != 0)
        adapter_see_uncaught(self->adapter, exception);
    mpy_value_release(vm, exception);
    return status;
}

/* Frees `text`. */
static bool save(const char *path, bool is_whole, file_contents *text)
{
    bool is_saved = is_whole && write_file(path, text->size ? text->bytes : "", text->size);
    if (!is_saved)
        print_problem("mpyrun", path, strerror(is_whole ? errno : ENOMEM));
    free(text->bytes);
    *text = (file_contents){ 0 };
    return is_saved;
}

static bool save_files(observers *self)
{
    file_contents text = { 0 };
    bool ok = true;
    profile_stop_clock(&self->profile);
    if (self->coverage_path)
        ok &= save(self->coverage_path, coverage_format(&self->coverage, &text), &text);
    if (self->profile_path)
        ok &= save(self->profile_path, profile_format(&self->profile, &text), &text);
    return ok;
}

int observers_finish(observers *self, int status)
{
    if (self->has_run && !save_files(self) && status == EXIT_SUCCESS)
        status = EXIT_FAILURE;
    if (self->adapter)
        status = adapter_finish(self->adapter, status);
    coverage_clear(&self->coverage);
    profile_clear(&self->profile);
    free(self->coverage_path);
    free(self->profile_path);
    return status;
}
