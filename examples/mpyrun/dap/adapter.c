/* Making the adapter's VM, and telling its Session what the script does. */
#include "parts.h"

#include <errno.h>
#include <stdlib.h>

enum { POLL_INTERVAL = 10 * 1000 }; /* In microseconds. */

/* The script's calls can lie between two of the adapter's, when it evaluates one that prints. */
enum { STACK_LIMIT = 4 * 1024 * 1024 };

static bool succeeded(adapter *self, mpy_error *error)
{
    if (error && !self->has_failed)
        print_error(error);
    self->has_failed |= error != NULL;
    mpy_error_free(error);
    return !self->has_failed;
}

/* Calls a method of the session, and releases the arguments. Returns its result, or 0. */
static mpy_value call_session(adapter *self, const char *method, const mpy_value *arguments,
                              size_t count)
{
    mpy_value result = 0;
    mpy_error *error = NULL;
    if (!self->has_failed)
        (void)mpy_value_call_method(self->vm, self->session, method, arguments, count, 0, &result,
                                    &error);
    mpy_value_release_all(self->vm, arguments, count);
    return succeeded(self, error) ? result : 0;
}

static void tell_session(adapter *self, const char *method, const mpy_value *arguments,
                         size_t count)
{
    mpy_value_release(self->vm, call_session(self, method, arguments, count));
}

/* These two give 0 on failure, which the call that gets it then reports. */

static mpy_value new_bytes(const adapter *self, const char *bytes, size_t size)
{
    mpy_value value;
    (void)mpy_value_new_bytes(self->vm, bytes, size, &value, NULL);
    return value;
}

static mpy_value new_int(const adapter *self, int64_t number)
{
    mpy_value value;
    (void)mpy_value_new_int(self->vm, number, &value, NULL);
    return value;
}

/* Starting */

static void start_session(adapter *self, mpy_error **error)
{
    mpy_vm_options options = { .size = sizeof options,
                               .stack_limit = STACK_LIMIT,
                               .grants = MPY_GRANT_FILES,
                               .dialect = MPY_DIALECT_PYTHON };
    mpy_status status = mpy_vm_new(&options, &self->vm, error);
    if (status == MPY_OK)
        status = define_host_module(self, error);
    for (const python_file *file = adapter_files; file->name && status == MPY_OK; file++)
        status = mpy_vm_add_file(self->vm, file->name, file->source, file->size, error);
    mpy_value module = 0;
    if (status == MPY_OK)
        status = mpy_vm_import(self->vm, "session", &module, error);
    if (status == MPY_OK)
        (void)mpy_value_call_method(self->vm, module, "Session", NULL, 0, 0, &self->session, error);
}

adapter *adapter_new(void)
{
    adapter *self = calloc(1, sizeof *self);
    if (!self || !channel_open(&self->channel)) {
        print_problem("mpyrun", "--dap", strerror(errno));
        free(self);
        return NULL;
    }
    mpy_error *error = NULL;
    start_session(self, &error);
    (void)succeeded(self, error);
    return self;
}

/* The handles of the words are never released, so their text lasts as long as the VM. */
static bool take_words(adapter *self, mpy_value list)
{
    size_t count;
    mpy_value iterator, word;
    if (mpy_value_length(self->vm, list, &count, NULL) != MPY_OK ||
        mpy_value_iter(self->vm, list, &iterator, NULL) != MPY_OK)
        return false;
    self->words = calloc(count + 1, sizeof *self->words);
    bool ok = self->words != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok =
            mpy_value_next(self->vm, iterator, &word, NULL) == MPY_OK &&
            mpy_value_to_text(self->vm, word, (const char **)&self->words[i], NULL, NULL) == MPY_OK;
    return ok;
}

bool adapter_wait_for_launch(adapter *self, command_line *line)
{
    enum { MODE, DIALECT, KIND, PROGRAM, ARGUMENTS }; /* See Launch.words(). */
    self->script_options = &line->vm;
    if (!take_words(self, call_session(self, "wait_for_launch", NULL, 0)))
        return false;
    self->is_debugging = strcmp(self->words[MODE], "debug") == 0;
    (void)parse_dialect(self->words[DIALECT], &line->vm.dialect);
    line->kind = strcmp(self->words[KIND], "module") == 0 ? PROGRAM_MODULE : PROGRAM_FILE;
    line->program = self->words[PROGRAM];
    line->arguments = &self->words[ARGUMENTS];
    return true;
}

static mpy_status write_output(void *self, const char *bytes, size_t size)
{
    tell_session(self, "on_stdout", (mpy_value[]){ new_bytes(self, bytes, size) }, 1);
    return MPY_OK;
}

static mpy_status write_error(void *self, const char *bytes, size_t size)
{
    tell_session(self, "on_stderr", (mpy_value[]){ new_bytes(self, bytes, size) }, 1);
    return MPY_OK;
}

void adapter_connect(adapter *self, mpy_vm_options *options)
{
    options->write_output = write_output;
    options->write_error = write_error;
    options->output_userdata = options->error_userdata = self;
    options->read_input = NULL;
    options->is_input_ready = NULL;
    console_divert_reports(write_error, self);
}

mpy_status adapter_attach(adapter *self, mpy_vm *vm, mpy_error **error)
{
    self->script = vm;
    mpy_status status = inspector_load(self, error);
    if (status == MPY_OK)
        tell_session(self, "on_start", NULL, 0);
    return status;
}

/* Events */

uint32_t adapter_events(const adapter *self)
{
    uint32_t stops = MPY_EVENT_CALL | MPY_EVENT_BREAKPOINT | MPY_EVENT_STEP | MPY_EVENT_EXCEPTION;
    return MPY_EVENT_TICK | (self->is_debugging ? stops : 0);
}

void adapter_add_module(adapter *self, const module_start *module)
{
    mpy_value arguments[] = { new_bytes(self, module->name, strlen(module->name)),
                              new_bytes(self, module->path, strlen(module->path)), 0 };
    if (copy_value(self->script, module->lines, self->vm, &arguments[2]) == MPY_OK)
        tell_session(self, "on_module", arguments, 3);
    else
        mpy_value_release_all(self->vm, arguments, 2);
}

/* Calls a function of the inspector. A failure, as when the heap is full, counts as false. */
static bool inspector_agrees(const adapter *self, const char *name, const mpy_value *arguments,
                             size_t count)
{
    mpy_value result = 0;
    int32_t truth = 0;
    if (inspector_call(self, name, arguments, count, &result) == MPY_OK)
        (void)mpy_value_to_bool(self->script, result, &truth, NULL);
    mpy_value_release(self->script, result);
    return truth;
}

/* The inspector cannot ask for these itself, as it would find its own frames on top. */
static void show_threads(const adapter *self)
{
    mpy_value frames;
    if (mpy_vm_thread_frames(self->script, &frames, NULL) == MPY_OK)
        (void)inspector_call(self, "note_threads", &frames, 1, NULL);
    mpy_value_release(self->script, frames);
}

/* An interrupt has to wait until the session returns, or the inspector would be the one to get it.
 */
static void give_control(adapter *self, const char *event)
{
    mpy_value name;
    (void)mpy_value_new_str(self->vm, event, strlen(event), &name, NULL);
    mpy_value wish = call_session(self, "take_control", &name, 1);
    int64_t interrupt = MPY_INTERRUPT_STOP;
    if (wish != 0 && mpy_value_to_int(self->vm, wish, &interrupt, NULL) == MPY_OK)
        mpy_value_release(self->vm, wish);
    if (interrupt != MPY_INTERRUPT_NONE)
        mpy_vm_interrupt(self->script, (mpy_interrupt)interrupt);
}

static bool is_poll_due(adapter *self)
{
    uint64_t now = microseconds_now();
    bool is_due = now - self->polled_at >= POLL_INTERVAL;
    self->polled_at = is_due ? now : self->polled_at;
    return is_due;
}

/* What the session calls an event, or NULL if it need not hear of this one. */
static const char *name_for(adapter *self, mpy_event event, mpy_value frame, mpy_value value)
{
    if (event == MPY_EVENT_TICK)
        return is_poll_due(self) ? "tick" : NULL;
    if (event == MPY_EVENT_EXCEPTION)
        return inspector_agrees(self, "note_exception", (mpy_value[]){ frame, value }, 2) ? "raise"
                                                                                          : NULL;
    return event == MPY_EVENT_BREAKPOINT ? "breakpoint" : "step";
}

void adapter_see_event(adapter *self, mpy_event event, mpy_value frame, mpy_value value)
{
    const char *name = name_for(self, event, frame, value);
    if (name) {
        show_threads(self);
        give_control(self, name);
    }
}

void adapter_see_uncaught(adapter *self, mpy_value exception)
{
    show_threads(self);
    if (inspector_agrees(self, "note_uncaught", &exception, 1))
        give_control(self, "uncaught");
}

int adapter_finish(adapter *self, int script_status)
{
    self->script = NULL;
    console_divert_reports(NULL, NULL);
    if (!self->has_failed)
        tell_session(self, "on_exit", (mpy_value[]){ new_int(self, script_status) }, 1);
    int status = self->has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
    mpy_vm_free(self->vm);
    free(self->words);
    free(self);
    return status;
}
