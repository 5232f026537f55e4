/* The parts of a prelude, for the readers and the disassembler. */
#pragma once

#include "format/input.h"
#include "format/module.h"

typedef struct mpy__prelude_sizes {
    uint32_t info;
    uint32_t cells;
} mpy__prelude_sizes;

/* Reads the two bit-packed headers, which versions 5 and 6 share. */
mpy__prelude_sizes mpy__prelude_read_headers(mpy__input *input, mpy__prelude *prelude);

/*
 * An entry that moves by nothing, which mpy-cross never writes. In the line table of a module for
 * libmpy, it makes the entry after it go back by its lines.
 */
#define MPY__LINES_GO_BACK MPY__TEXT("\x80\0")

/* A position in a line table. Walking forwards through a function costs linear time. */
typedef struct mpy__line_walk {
    mpy__input table;
    size_t offset;
    uint32_t line;
} mpy__line_walk;

static inline mpy__line_walk mpy__line_walk_start(const mpy__prelude *prelude)
{
    return (mpy__line_walk){ mpy__input_over(prelude->line_table), 0, 1 };
}

/* The line of the instruction at `offset`, which is not below that of the previous call. */
uint32_t mpy__line_walk_to(mpy__line_walk *walk, size_t offset);
