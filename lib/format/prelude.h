/* The parts of a prelude, for all that read or write one. */
#pragma once

#include "format/input.h"
#include "format/module.h"

typedef struct mpy__prelude_sizes {
    uint32_t info;
    uint32_t cells;
} mpy__prelude_sizes;

/* Reads the two bit-packed headers, which versions 5 and 6 share. */
mpy__prelude_sizes mpy__prelude_read_headers(mpy__input *input, mpy__prelude *prelude);

/* Writes them, and returns their end. */
enum { MPY__LONGEST_PRELUDE_HEADERS = 72 };
uint8_t *mpy__prelude_write_headers(uint8_t *output, const mpy__prelude *prelude,
                                    mpy__prelude_sizes sizes);

/*
 * An entry that moves by nothing, which mpy-cross never writes. In the line table of a module for
 * libmpy, it makes the entry after it go back by its lines.
 */
#define MPY__LINES_GO_BACK MPY__TEXT("\x80\0")

/* How much further, in code and in the source, a line table's next position is. */
typedef struct mpy__line_step {
    uint32_t bytes;
    uint32_t lines;
    bool goes_back;
} mpy__line_step;

static inline mpy__line_step mpy__line_step_between(uint32_t bytes, uint32_t from, uint32_t to)
{
    return (mpy__line_step){ bytes, to < from ? from - to : to - from, to < from };
}

/* The most that mpy__write_line_step() writes. */
static inline uint32_t mpy__line_step_bound(mpy__line_step step)
{
    return step.bytes / 16 + step.lines / 256 + 16;
}

/* An entry is 0LLBBBBB, or 1LLLBBBB LLLLLLLL: so many bytes further, so many lines further. */
enum { MPY__SHORT_STEP_BYTES = 31, MPY__SHORT_STEP_LINES = 3, MPY__SHORT_STEP_SHIFT = 5 };

/* Whether the step, which has some lines, takes one byte; and that byte. */
static inline bool mpy__is_short_step(mpy__line_step step)
{
    return step.bytes <= MPY__SHORT_STEP_BYTES && step.lines <= MPY__SHORT_STEP_LINES &&
           !step.goes_back;
}

static inline uint8_t mpy__short_step(mpy__line_step step)
{
    return (uint8_t)(step.lines << MPY__SHORT_STEP_SHIFT | step.bytes);
}

/* Writes the entries that mpy-cross would, and returns their end. */
uint8_t *mpy__write_line_step(uint8_t *output, mpy__line_step step);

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
