/*
 * The passes of mpy__flow_analyse(), in order, and what they hand to each other.
 *
 * An abstract stack is a list of slots that shares its tail with the stack it was made from, so
 * keeping one for every instruction costs a pointer. Kinds must agree wherever paths meet, so each
 * instruction is visited once. What else is known of a slot, its origin, can only be lost; it is
 * lost in place, and read only after the last path has been followed.
 */
#pragma once

#include "format/opcode.h"
#include "format/verify/flow.h"

enum {
    /* An instruction that an MPY__FLOW_ opcode before it stands for. */
    MPY__FLOW_OMITTED = MPY__FLOW_NEXT_SECTION + 1,
};

/* Bits, so that an operand can allow several. */
typedef enum mpy__slot_kind {
    MPY__SLOT_BOTTOM = 0,
    MPY__SLOT_VALUE = 1,
    MPY__SLOT_NULL = 2,
    MPY__SLOT_SELF = 4,
    MPY__SLOT_EXIT = 8,
    MPY__SLOT_ITERATOR = 16, /* The first of its four; each of the others is the next bit. */
    MPY__SLOT_ITERATOR_TOP = MPY__SLOT_ITERATOR << (MPY__ITERATOR_SLOTS - 1),
} mpy__slot_kind;

typedef enum mpy__slot_origin {
    MPY__ORIGIN_UNKNOWN,
    MPY__ORIGIN_STRING, /* LOAD_CONST_STRING of the qstr `source`. */
    MPY__ORIGIN_CAUGHT, /* The exception that the except block `source` was entered with. */
} mpy__slot_origin;

typedef struct mpy__slot {
    struct mpy__slot *below;
    uint8_t kind;
    uint8_t origin;
    uint32_t source;
} mpy__slot;

typedef struct mpy__analysis {
    const mpy_module *module;
    const mpy__raw_code *code;
    mpy__arena *arena;
    uint32_t free_count;
    size_t start; /* The offsets of the section, which is usually all of the code, */
    size_t end;
    uint32_t entry_depth; /* and the values on the stack at its start. */

    mpy__flow_instruction *instructions; /* All of them, reachable or not. */
    uint32_t count;
    uint32_t setup_count;
    uint32_t keyword_count;
    uint64_t deleted_locals; /* Among the first 64. */
    mpy__slot **stacks;      /* Before each instruction; NULL where it is unreachable. */
    mpy__flow_block *blocks;
    uint32_t *worklist; /* Room for every instruction. */
    mpy__flow flow;     /* The result, as far as it is known. */

    uint32_t watched_offset; /* The locals that are certainly bound there are wanted, */
    uint64_t watched_locals; /* among the first 64. */

    const char *rule; /* The one that is broken. NULL after a failure means no memory. */
    size_t offset;    /* Of the instruction that breaks it, or SIZE_MAX for the prelude. */
} mpy__analysis;

static inline mpy__analysis mpy__analysis_of(const mpy_module *module, const mpy__raw_code *code,
                                             uint32_t free_count, mpy__arena *arena)
{
    return (mpy__analysis){
        module, code, arena, free_count, .end = code->prelude.instructions.size, .offset = SIZE_MAX
    };
}

/* All the passes, and then what they come to. */
bool mpy__analyse(mpy__analysis *analysis);
mpy_status mpy__analysis_finish(mpy__analysis *analysis, bool is_sound, mpy__flow *flow,
                                mpy_error **error);

/* Checks the prelude, decodes every instruction and checks its operand. */
bool mpy__analyse_structure(mpy__analysis *analysis);

/* Follows every path, and gives each reachable instruction its stack and block. */
bool mpy__analyse_paths(mpy__analysis *analysis);

/* Finds the loads whose local is certainly bound. */
bool mpy__analyse_bindings(mpy__analysis *analysis);

static inline bool mpy__analysis_reject(mpy__analysis *analysis, const char *rule)
{
    analysis->rule = rule;
    return false;
}

/* Makes the MPY_ERR_VERIFY that names the function, the offset and the rule. */
mpy_status mpy__fail_rule(const mpy_module *module, const mpy__raw_code *code, size_t offset,
                          const char *rule, const mpy__allocator *allocator, mpy_error **error);

static inline bool mpy__flow_has_target(uint16_t opcode)
{
    return opcode <= UINT8_MAX ? mpy__opcode_has_target((uint8_t)opcode)
                               : opcode == MPY__FLOW_JUMP_IF_UNWINDING;
}

/* The index of the instruction after that at `index`; `count` if there is none. */
static inline uint32_t mpy__analysis_next(const mpy__analysis *analysis, uint32_t index)
{
    do
        index++;
    while (index < analysis->count && analysis->instructions[index].opcode == MPY__FLOW_OMITTED);
    return index;
}
