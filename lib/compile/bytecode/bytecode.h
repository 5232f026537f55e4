/*
 * The bytecode back end. Instructions are first drafted with every jump in its short form; the
 * layout then decides which jumps need another byte, and moves everything after them.
 */
#pragma once

#include "compile/emit.h"
#include "format/draft.h"

struct mpy__assembler {
    mpy__compiler *compiler;
    const mpy__unit *unit;
    mpy__bytes draft;
    MPY__VECTOR(mpy__draft_position) labels;
    MPY__VECTOR(mpy__draft_jump) jumps;
    MPY__VECTOR(mpy__draft_line) lines;
    mpy__bytes line_table;
    mpy__bytes prelude;
    int64_t depth;
    int64_t greatest_depth;
    bool is_dead;
};

/* Turns the draft into the unit's bytes. */
void mpy__lay_out(mpy__assembler *assembler);
