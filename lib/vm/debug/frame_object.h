/*
 * Frames as Python code and debuggers see them. A frame gets its object when somebody first looks,
 * and is then marked MPY__EXIT_WATCHED, so that other calls pay nothing for it.
 */
#pragma once

#include "vm/frame.h"

MPY__DECLARE_TYPE(frame);

typedef struct mpy__frame_object {
    const mpy__type *type;
    const mpy__traced_function *function;
    mpy__frame *frame; /* NULL once it has ended. */
    mpy__generator *generator;
    const mpy__traceback *entry; /* If it was made for a look at the tb_frame of that. */
    /* These two are kept for a debugger, if an exception ended the frame. */
    struct mpy__frame_object *caller;
    mpy__dict *locals;
    mpy__obj trace;  /* f_trace, or MPY__NULL. */
    uint32_t offset; /* In the bytecode, where it ended or was last traced. */
    uint32_t unit;   /* These two are also of the last instruction that was traced. */
    uint32_t line;
    uint32_t run_start; /* The offset from which it has run through that line. */
    bool is_starting;   /* The event for its call is under way. */
    bool is_paused;     /* The instruction that it is at has had its events. */
    bool is_cleared;    /* Each of its locals holds a value or MPY__NULL. */
    bool skips_lines;   /* Not f_trace_lines. */
} mpy__frame_object;

/* The object that a frame has, or NULL. */
static inline mpy__frame_object *mpy__existing_frame_object(const mpy__frame *frame)
{
    return frame->exit & (MPY__EXIT_WATCHED | MPY__EXIT_GENERATOR) ? frame->object : NULL;
}

/* For a frame that is no continuation. */
mpy__frame_object *mpy__frame_object_for(mpy_vm *vm, mpy__frame *frame);

/* For mpy__frame_pop(). */
void mpy__frame_object_end(mpy__frame_object *self);

/* The frame `depth` calls under the running one, or None. */
mpy__obj mpy__frame_object_at(mpy_vm *vm, int64_t depth);

/* The frame of a traceback's entry. */
mpy__obj mpy__frame_object_of(mpy_vm *vm, const mpy__traceback *entry);

/* Raises TypeError unless `value` is a frame object. */
const mpy__traced_function *mpy__frame_object_function(mpy_vm *vm, mpy__obj value);

/* Its frame, or NULL once that has ended. */
mpy__frame *mpy__live_frame(const mpy__frame_object *self);

/* f_back or NULL, f_lineno, f_locals and f_globals. */
mpy__frame_object *mpy__frame_object_caller(mpy_vm *vm, const mpy__frame_object *self);
uint32_t mpy__frame_object_line(mpy_vm *vm, const mpy__frame_object *self);
mpy__obj mpy__frame_object_locals(mpy_vm *vm, const mpy__frame_object *self);
mpy__dict *mpy__frame_object_globals(mpy_vm *vm, const mpy__frame_object *self);
