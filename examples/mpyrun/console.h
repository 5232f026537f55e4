/* The process's standard streams and Ctrl-C, as a script and the prompt share them. */
#pragma once

#include <libmpy/libmpy.h>

#include "../common/support.h"

enum { EXIT_INTERRUPTED = 130 };

/* Connects the output of a VM, and if asked its input, to those of the process. */
void console_connect(mpy_vm_options *options, bool with_input);

/* Makes Ctrl-C raise KeyboardInterrupt in `vm`, and failed streams OSError. NULL undoes it. */
void console_attach(mpy_vm *vm);

typedef enum line_outcome { LINE_READ, LINE_INTERRUPTED, LINE_END_OF_INPUT } line_outcome;

/* Shows `prompt`, and appends a line of standard input, with its newline, to `text`. */
line_outcome console_read_line(const char *prompt, file_contents *text);

/* For an editor. It gives LINE_INTERRUPTED after any Ctrl-C since console_forget_interrupt(). */
line_outcome console_read_byte(char *byte);
void console_forget_interrupt(void);

/* Whether the terminal already has more input, which nobody could have typed so soon. */
bool console_is_pasting(void);

/* Makes console_report() write there, and not to standard error. NULL undoes it. */
void console_divert_reports(mpy_write_fn write, void *userdata);

/* Tells the user how a call on `vm` ended, frees `error`, and returns the exit status. */
int console_report(mpy_vm *vm, mpy_error *error);
