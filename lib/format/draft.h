/*
 * A draft is a function's instructions with every jump in its short form, its offset unwritten.
 * Laying it out decides which jumps need another byte, and moves everything after them. The
 * compiler and the editor both make drafts.
 */
#pragma once

#include "base/base.h"

/* A place in a draft. */
typedef struct mpy__draft_position {
    uint32_t offset;
    uint32_t jumps_before;
} mpy__draft_position;

typedef struct mpy__draft_jump {
    uint32_t offset; /* Of its opcode. */
    uint32_t label;
    uint32_t growth_before; /* The number of long jumps before it, once that is known. */
    bool is_long;           /* True to begin with. */
} mpy__draft_jump;

/* Where a line starts. */
typedef struct mpy__draft_line {
    mpy__draft_position position;
    uint32_t line;
} mpy__draft_line;

typedef struct mpy__draft {
    const uint8_t *bytes;
    uint32_t size;
    mpy__draft_jump *jumps; /* In order of offset. */
    uint32_t jump_count;
    const mpy__draft_position *labels;
    bool uses_full_reach; /* mpy-cross leaves long the farthest forward jump that would fit. */
} mpy__draft;

/* Decides the size of each jump, and returns that of the whole. The functions below need this. */
size_t mpy__draft_choose_sizes(const mpy__draft *draft);

static inline uint32_t mpy__draft_final_offset(const mpy__draft *draft,
                                               mpy__draft_position position)
{
    if (position.jumps_before == 0)
        return position.offset;
    const mpy__draft_jump *last = &draft->jumps[position.jumps_before - 1];
    return position.offset + last->growth_before + last->is_long;
}

/* Writes the instructions. Returns the first jump that cannot reach its label, or NULL. */
const mpy__draft_jump *mpy__draft_write(const mpy__draft *draft, uint8_t *output);
