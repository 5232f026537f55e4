/* The parts of mpyrun: its command line, its standard streams, and its prompt. */
#pragma once

#include <libmpy/libmpy.h>

#include "../common/command_line.h"

enum { EXIT_USAGE = 2, EXIT_INTERRUPTED = 130 };

typedef enum program_kind {
    PROGRAM_NONE,
    PROGRAM_FILE,
    PROGRAM_COMMAND,
    PROGRAM_MODULE,
} program_kind;

typedef struct command_line {
    program_kind kind;
    const char *program; /* The path, source or module name. */
    char **arguments;    /* Those after the program, ending in NULL. */
    mpy_vm_options vm;
    uint64_t steps;
    bool inspects;
    bool is_sandboxed;
    bool only_compiles;
} command_line;

/* Prints what --help or --version asks for, or what is wrong. It reorders `argv`. */
parse_result parse_command_line(int argc, char **argv, command_line *line);

/* Connects the output of a VM, and if asked its input, to those of the process. */
void console_connect(mpy_vm_options *options, bool with_input);

/* Makes Ctrl-C raise KeyboardInterrupt in `vm`, and failed streams OSError. NULL undoes it. */
void console_attach(mpy_vm *vm);

typedef enum line_outcome { LINE_READ, LINE_INTERRUPTED, LINE_END_OF_INPUT } line_outcome;

/* Shows `prompt`, and appends a line of standard input, with its newline, to `text`. */
line_outcome console_read_line(const char *prompt, file_contents *text);

/* Tells the user how a call on `vm` ended, frees `error`, and returns the exit status. */
int console_report(mpy_vm *vm, mpy_error *error);

/* Reads and runs statements, each with a budget of `steps`. Returns the exit status. */
int run_prompt(mpy_vm *vm, uint64_t steps);
