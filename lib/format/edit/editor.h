/*
 * What every edit shares. An edit puts together a draft of its result, which borrows from the
 * inputs. The draft is then written as a file and read back, so that the result owns all its memory
 * and has passed the same checks as any file.
 *
 * A step returns false if it failed. Unless it has set the editor's status, memory ran out.
 */
#pragma once

#include <libmpy/edit.h>

#include "format/module.h"

/* Ready for use once the arena's allocator and `error` are set, and the rest is zero. */
typedef struct mpy__editor {
    mpy__arena arena; /* For all that the draft does not borrow. */
    mpy_module draft; /* Only what mpy__module_encode() reads. */
    mpy_status status;
    mpy_error **error;
} mpy__editor;

/* Records a failure, and returns false. */
bool mpy__editor_fail(mpy__editor *editor, mpy_status status, const char *format, ...)
    MPY__PRINTF(3, 4);

/* The same with a message that starts by naming `code`, which is part of the draft. */
bool mpy__editor_refuse(mpy__editor *editor, const mpy__raw_code *code, mpy_status status,
                        const char *format, ...) MPY__PRINTF(4, 5);

/* The status of the steps so far, given whether they succeeded. */
mpy_status mpy__editor_status(mpy__editor *editor, bool succeeded);

/* The same, after which the editor's memory is freed. */
mpy_status mpy__editor_close(mpy__editor *editor, bool succeeded);

/*
 * An input to borrow from: `module` itself, or a twin whose strings are not repaired, so that bytes
 * which are not UTF-8 come through as they were. NULL if it failed, as it does for version 5.
 */
const mpy_module *mpy__editor_input(mpy__editor *editor, const mpy_module *module);

/* The same for a module that must pass verification. */
const mpy_module *mpy__editor_verified_input(mpy__editor *editor, const mpy_module *module);

/* Makes the draft the same as `input`. */
void mpy__editor_start_from(mpy__editor *editor, const mpy_module *input);

/* A copy of an array in the editor's memory, with room for `extra` more bytes. Or NULL. */
void *mpy__editor_copy(mpy__editor *editor, const void *items, size_t size, size_t extra);

/* Moves the contents of a buffer to the editor's memory, and clears it. */
bool mpy__editor_keep(mpy__editor *editor, mpy__buffer *buffer, mpy__text *kept);

/* Checks text from the host that is to be a qstr of the draft. */
bool mpy__editor_check_qstr(mpy__editor *editor, mpy__text text);

/* Changes one function of the draft. Its children are already its own copies. */
typedef bool mpy__code_edit(mpy__editor *editor, mpy__raw_code *code, void *context);

/* Copies all that is nested in `code`, and applies `edit` to it and to each, parents first. */
bool mpy__edit_tree(mpy__editor *editor, mpy__raw_code *code, mpy__code_edit *edit, void *context);

/* Makes the `bytes` of bytecode from its `prelude`, after that has changed. */
bool mpy__encode_bytecode(mpy__editor *editor, mpy__raw_code *code);

/* Gives the relocations their end mark, which the last in a file may go without. */
bool mpy__end_relocations(mpy__editor *editor, mpy__raw_code *code);

/* How the indices of an input become those of the draft. */
typedef struct mpy__renumbering {
    uint32_t qstr_count;  /* The input's. The names of locals are numbered from there on. */
    uint32_t source_name; /* What its qstr 0 becomes. */
    uint32_t qstr_shift;  /* What is added to the others. */
    uint32_t constant_shift;
} mpy__renumbering;

static inline uint32_t mpy__renumbered_qstr(const mpy__renumbering *numbers, uint32_t qstr)
{
    return qstr == 0 ? numbers->source_name : qstr + numbers->qstr_shift;
}

/* Renumbers the names of the locals in the details of `code`. The draft's qstrs are complete. */
bool mpy__renumber_details(mpy__editor *editor, mpy__raw_code *code,
                           const mpy__renumbering *numbers);

/* Reads `file`, which is then cleared, as the result. Version 6 is verified. */
bool mpy__editor_publish_file(mpy__editor *editor, mpy__buffer *file, mpy_module **result);

/* The same for the file of the draft. */
bool mpy__editor_publish(mpy__editor *editor, mpy_module **result);
