/* The interactive prompt: it reads lines until they make a statement, and runs that. */
#include "editor.h"
#include "mpyrun.h"

#include <stdlib.h>
#include <string.h>

/* Source that is invalid is complete enough: running it reports the error. */
static bool is_unfinished(const command_line *line, const file_contents *text)
{
    mpy_compile_options options = { .size = sizeof options, .dialect = line->vm.dialect };
    int32_t is_complete;
    return mpy_source_is_complete(text->bytes, text->size, &options, &is_complete, NULL) ==
               MPY_OK &&
           !is_complete;
}

/* A blank line ends a block that is typed, but not one that is being pasted. */
static bool is_blank_line_of_paste(const file_contents *text, size_t line_start)
{
    const char *last = text->bytes + line_start;
    return line_start != 0 && last[strspn(last, " \t\r")] == '\n' && console_is_pasting();
}

static line_outcome read_statement(line_editor *editor, const command_line *line,
                                   file_contents *text)
{
    for (;;) {
        size_t start = text->size;
        const char *prompt = start == 0 ? ">>> " : "... ";
        line_outcome outcome =
            editor ? editor_read_line(editor, prompt, text) : console_read_line(prompt, text);
        if (outcome == LINE_READ &&
            (is_blank_line_of_paste(text, start) || is_unfinished(line, text)))
            continue;
        if (outcome != LINE_READ)
            (void)fputs(outcome == LINE_INTERRUPTED ? "\nKeyboardInterrupt\n" : "\n", stdout);
        return outcome == LINE_END_OF_INPUT && start != 0 ? LINE_READ : outcome;
    }
}

static mpy_error *run_statement(mpy_vm *vm, const file_contents *text, uint64_t steps)
{
    mpy_error *error;
    mpy_value function = 0;
    if (mpy_vm_set_steps(vm, steps, &error) == MPY_OK &&
        mpy_vm_compile(vm, text->bytes, text->size, "<stdin>", MPY_SOURCE_PROMPT, &function,
                       &error) == MPY_OK)
        (void)mpy_value_call(vm, function, NULL, 0, 0, NULL, &error);
    mpy_value_release(vm, function);
    return error;
}

int run_prompt(mpy_vm *vm, const command_line *line)
{
    (void)printf("libmpy %s; help() explains, and Ctrl-D leaves.\n", mpy_version());
    (void)mpy_vm_set_steps(vm, 0, NULL);
    define_help(vm);
    line_editor *editor = editor_open(vm, line->steps);
    int status = 0;
    for (bool leaves = false; !leaves;) {
        file_contents text = { 0 };
        line_outcome outcome = read_statement(editor, line, &text);
        mpy_vm_interrupt(vm, MPY_INTERRUPT_NONE);
        mpy_error *error = outcome == LINE_READ ? run_statement(vm, &text, line->steps) : NULL;
        free(text.bytes);
        leaves = outcome == LINE_END_OF_INPUT || mpy_error_status(error) == MPY_ERR_EXIT;
        status = console_report(vm, error);
    }
    editor_close(editor);
    return status;
}
