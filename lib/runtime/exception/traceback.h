/* Where an exception has been. Lines are worked out only when somebody looks. */
#pragma once

#include "runtime/state.h"

/* What a traceback knows of some code. It is the start of the code object. */
typedef struct mpy__origin {
    const mpy__type *type;
    mpy__obj file;
    mpy__obj name;
    const struct mpy__prelude *prelude; /* NULL for source that did not compile. */
} mpy__origin;

/* What a traceback knows of a function. It is the start of the function object. */
typedef struct __attribute__((may_alias)) mpy__traced_function {
    const mpy__type *type;
    const mpy__origin *origin;
    mpy__dict *globals;
} mpy__traced_function;

MPY__DECLARE_TYPE(traceback);

/* One frame that an exception passed through. The list starts at the outermost, and has no ring. */
typedef struct mpy__traceback {
    const mpy__type *type;
    const struct mpy__traceback *inner;
    const mpy__traced_function *function;
    uint32_t offset; /* Into the bytecode, or without any, the line. */
    uint32_t count;  /* Of this entry and the inner ones, when it was made. */
} mpy__traceback;

/* Puts an entry in front of `*first`, if there is memory for that. It never raises. */
void mpy__traceback_add(mpy_vm *vm, const mpy__traceback **first,
                        const mpy__traced_function *function, uint32_t offset);

uint32_t mpy__origin_line(const mpy__origin *origin, uint32_t offset);

static inline uint32_t mpy__traceback_line(const mpy__traceback *entry)
{
    return mpy__origin_line(entry->function->origin, entry->offset);
}

/* With its heading. Nothing if `first` is NULL. */
void mpy__traceback_print(mpy_vm *vm, const mpy__traceback *first, mpy__writer *out);
