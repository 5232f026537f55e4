/*
 * The process's standard streams and Ctrl-C, as a script and the prompt share them.
 *
 * Standard output is buffered, and flushed before anything goes to standard error and before
 * waiting for input, so that what the user sees is in order.
 */
#include "console.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static mpy_vm *_Atomic attached_vm;
static volatile sig_atomic_t was_interrupted;

static struct {
    char bytes[16 * 1024];
    size_t next;
    size_t end;
} input;

static struct {
    mpy_write_fn write;
    void *userdata;
} diversion;

/* A write that Ctrl-C broke off raises KeyboardInterrupt instead. */
static mpy_status write_failure(void)
{
    return errno == EINTR ? MPY_ERR_INTERRUPTED : mpy_vm_raise_errno(attached_vm, errno);
}

static mpy_status write_output(void *userdata, const char *bytes, size_t size)
{
    (void)userdata;
    if (size == 0 ? fflush(stdout) == 0 : write_to_stream(stdout, bytes, size) == MPY_OK)
        return MPY_OK;
    /* The script gets an exception, so the failure must not be reported again at exit. */
    clearerr(stdout);
    return write_failure();
}

static mpy_status write_error(void *userdata, const char *bytes, size_t size)
{
    (void)userdata;
    (void)fflush(stdout);
    return size == 0 || write_to_stream(stderr, bytes, size) == MPY_OK ? MPY_OK : write_failure();
}

/* Supplies at most one line, so that a script takes nothing that was meant for the prompt. */
static mpy_status read_input(void *userdata, char *bytes, size_t capacity, size_t *size)
{
    (void)userdata;
    *size = 0;
    if (input.next == input.end) {
        (void)fflush(stdout);
        ssize_t count = read_standard_input(input.bytes, sizeof input.bytes);
        if (count < 0)
            return errno == EINTR ? MPY_ERR_INTERRUPTED : MPY_ERR_IO;
        input.next = 0;
        input.end = (size_t)count;
    }
    while (*size < capacity && input.next < input.end)
        if ((bytes[(*size)++] = input.bytes[input.next++]) == '\n')
            break;
    return MPY_OK;
}

static int32_t is_input_ready(void *userdata)
{
    (void)userdata;
    (void)fflush(stdout);
    return input.next < input.end || has_standard_input();
}

void console_connect(mpy_vm_options *options, bool with_input)
{
    options->write_output = write_output;
    options->write_error = write_error;
    options->read_input = with_input ? read_input : NULL;
    options->is_input_ready = is_input_ready;
}

static bool is_interrupted(void)
{
    return was_interrupted;
}

/* False after Ctrl-C. */
static bool wait_for_input(void)
{
    (void)fflush(stdout);
    if (input.next == input.end)
        wait_for_standard_input(is_interrupted);
    return !was_interrupted;
}

void console_forget_interrupt(void)
{
    was_interrupted = false;
}

line_outcome console_read_byte(char *byte)
{
    size_t size;
    if (!wait_for_input() || read_input(NULL, byte, 1, &size) == MPY_ERR_INTERRUPTED)
        return LINE_INTERRUPTED;
    return size == 1 ? LINE_READ : LINE_END_OF_INPUT;
}

bool console_is_pasting(void)
{
    return isatty(STDIN_FILENO) && (input.next < input.end || has_standard_input());
}

line_outcome console_read_line(const char *prompt, file_contents *text)
{
    console_forget_interrupt();
    (void)fputs(prompt, stdout);
    if (!wait_for_input())
        return LINE_INTERRUPTED;
    for (bool has_text = false;; has_text = true) {
        char piece[256];
        size_t size;
        if (read_input(NULL, piece, sizeof piece, &size) == MPY_ERR_INTERRUPTED)
            return LINE_INTERRUPTED;
        if (size == 0 && has_text)
            piece[size++] = '\n';
        if (size == 0 || append_to_contents(text, piece, size) != MPY_OK)
            return LINE_END_OF_INPUT;
        if (piece[size - 1] == '\n')
            return LINE_READ;
    }
}

static void on_interrupt(int signal_number)
{
    (void)signal_number;
    was_interrupted = true;
    mpy_vm_interrupt(attached_vm, MPY_INTERRUPT_KEYBOARD);
}

void console_attach(mpy_vm *vm)
{
    attached_vm = vm;
    catch_interrupt(vm ? on_interrupt : NULL);
}

/* Whether the latest SystemExit was given something other than a status, such as a message. */
static bool exit_has_message(mpy_vm *vm)
{
    mpy_value exception = 0, arguments = 0, zero = 0, first = 0;
    bool has_argument = mpy_vm_exception(vm, &exception, NULL) == MPY_OK &&
                        mpy_value_get_attr(vm, exception, "args", &arguments, NULL) == MPY_OK &&
                        mpy_value_new_int(vm, 0, &zero, NULL) == MPY_OK &&
                        mpy_value_get_item(vm, arguments, zero, &first, NULL) == MPY_OK;
    mpy_kind kind = mpy_value_kind(vm, first);
    mpy_value_release(vm, exception);
    mpy_value_release(vm, arguments);
    mpy_value_release(vm, zero);
    mpy_value_release(vm, first);
    return has_argument && kind != MPY_KIND_INT && kind != MPY_KIND_BOOL;
}

/* Whether the program has a sys.excepthook of its own, which has now shown the latest exception. */
static bool run_excepthook(mpy_vm *vm)
{
    mpy_value exception = 0, sys = 0, result = 0;
    bool has_run = mpy_vm_exception(vm, &exception, NULL) == MPY_OK &&
                   mpy_vm_import(vm, "sys", &sys, NULL) == MPY_OK &&
                   mpy_value_call_method(vm, sys, "_offer_to_excepthook", &exception, 1, 0, &result,
                                         NULL) == MPY_OK;
    bool was_shown = has_run && mpy_value_kind(vm, result) == MPY_KIND_BOOL;
    mpy_value_release(vm, exception);
    mpy_value_release(vm, sys);
    mpy_value_release(vm, result);
    return was_shown;
}

void console_divert_reports(mpy_write_fn write, void *userdata)
{
    diversion.write = write;
    diversion.userdata = userdata;
}

static void report(const char *text)
{
    if (diversion.write)
        (void)diversion.write(diversion.userdata, text, strlen(text));
    else
        print_escaped(stderr, text);
}

int console_report(mpy_vm *vm, mpy_error *error)
{
    if (!error)
        return 0;
    (void)fflush(stdout);
    int status = mpy_error_exit_code(error);
    if (mpy_error_status(error) != MPY_ERR_EXIT) {
        if (!vm || mpy_error_status(error) != MPY_ERR_RAISED || !run_excepthook(vm))
            report(mpy_error_report(error));
    } else if (status == 1 && exit_has_message(vm)) {
        report(mpy_error_message(error));
        report("\n");
    }
    if (strcmp(mpy_error_kind(error), "KeyboardInterrupt") == 0)
        status = EXIT_INTERRUPTED;
    mpy_error_free(error);
    return status;
}
