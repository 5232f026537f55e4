/* Line editing, history and completion at the prompt. */
#pragma once

#include "console.h"

typedef struct line_editor line_editor;

/* NULL without a terminal, or without libedit. A completion may take `steps` in `vm`. */
line_editor *editor_open(mpy_vm *vm, uint64_t steps);

/* Saves the history. Accepts NULL. */
void editor_close(line_editor *editor);

/* As console_read_line(). */
line_outcome editor_read_line(line_editor *editor, const char *prompt, file_contents *text);
