/* A build without libedit has no editor, and leaves the editing of lines to the terminal. */
#include "editor.h"

line_editor *editor_open(mpy_vm *vm, uint64_t steps)
{
    (void)vm;
    (void)steps;
    return NULL;
}

void editor_close(line_editor *editor)
{
    (void)editor;
}

line_outcome editor_read_line(line_editor *editor, const char *prompt, file_contents *text)
{
    (void)editor;
    return console_read_line(prompt, text);
}
