/*
 * The abstract interpretation of one function: the verifier's proof, and the translator's map.
 *
 * Every instruction has one stack layout and one chain of open blocks, however it is reached. That
 * works because the record of a finally block counts as ONE slot, which holds an ordinary value:
 * None, the exception, or the value being returned. What to do at END_FINALLY is kept apart from
 * the stack, in a register of the block. So RETURN_VALUE and UNWIND_JUMP act as subroutine calls:
 * for each waiting finally block that they cross, they cut the stack to its `depth`, push the
 * record, run its handler, and go on from its END_FINALLY with the stack `base` slots deep.
 *
 * Proved, so that the interpreter never checks:
 * - Operands are in range, the stack never underflows, and control never runs off the end.
 * - NULL, `self?`, iterator and exit slots reach only the operands that allow them. The four slots
 *   of an iterator are never rotated or copied. All other operands are values.
 * - While a block is open, the slots under its `base` keep their kinds. While it is waiting, those
 *   under its `depth` do, and no jump leads from an entered block back to where it was waiting.
 * - Each END_FINALLY of a block finds exactly `base` slots and the record.
 * - The locals of *_DEREF hold cells, and are never stored to or deleted.
 * - Keyword names of plain calls are string constants.
 * - Handlers, and the target of MPY__FLOW_JUMP_IF_UNWINDING, lie ahead.
 * - A local that is not `maybe_unbound` is bound, given that END_FINALLY raises again the exception
 *   which its except block caught.
 *
 * Checked at run time: what a value is. That covers defaults, closure cells, containers under
 * construction, the operands of *_VAR_KW, records and hand-built iterators.
 */
#pragma once

#include "format/module.h"
#include "format/opcode.h"

enum { MPY__NO_BLOCK = -1 };

typedef enum mpy__block_kind {
    MPY__BLOCK_EXCEPT,
    MPY__BLOCK_FINALLY,
    MPY__BLOCK_WITH,       /* base = depth - 2: the exit pair. */
    MPY__BLOCK_ASYNC_WITH, /* base = depth - 1: the manager. */
} mpy__block_kind;

/* The block that one SETUP_ instruction opens. It is entered at the instructions from `handler`. */
typedef struct mpy__flow_block {
    mpy__block_kind kind;
    int32_t parent;   /* Index of the enclosing block, or MPY__NO_BLOCK. */
    uint32_t level;   /* The number of enclosing blocks. */
    uint32_t handler; /* Index of an instruction. */
    uint32_t depth;   /* Slots under the record when the handler starts. */
    uint32_t base;    /* Slots left after END_FINALLY. */
} mpy__flow_block;

/*
 * Two sequences of `async with` depend on the size of a record, and are replaced by these. The
 * instructions that they stand for, after the first, are left out as if unreachable.
 */
enum {
    /* DUP_TOP, LOAD_GLOBAL, match, POP_JUMP_IF_FALSE: jumps if a return or jump is under way. */
    MPY__FLOW_JUMP_IF_UNWINDING = 0x100,
    /* ROT_THREE, ROT_THREE at the target of that jump: a ROT_TWO of manager and record. */
    MPY__FLOW_ROTATE_RECORD,
    /* The end of a section that is not the last. */
    MPY__FLOW_NEXT_SECTION,
};

static inline bool mpy__flow_falls_through(uint16_t opcode)
{
    return opcode > UINT8_MAX ? opcode != MPY__FLOW_NEXT_SECTION
                              : mpy__opcodes[opcode].control <= MPY__CONTROL_BRANCH;
}

/* One reachable instruction. Short forms appear as the general opcode with an operand. */
typedef struct mpy__flow_instruction {
    uint16_t opcode;    /* MPY__BC_ or MPY__FLOW_. */
    bool is_target;     /* Of a jump or as a handler. */
    bool maybe_unbound; /* LOAD_FAST_N: the local may hold NULL. */
    uint32_t offset;    /* Within the prelude's `instructions`. */
    uint32_t depth;     /* Stack slots before it runs. */
    int32_t block;      /* The innermost open block before it runs, or MPY__NO_BLOCK. */
    /* A number, a small int, an operator, or for a jump or SETUP_ the index of the target. */
    int64_t operand;
    /*
     * The extra byte of MAKE_CLOSURE and UNWIND_JUMP. For CALL_FUNCTION and CALL_METHOD, where its
     * names start in `keyword_names`. For SETUP_, the index of the block that it opens.
     */
    uint32_t extra;
} mpy__flow_instruction;

typedef struct mpy__flow {
    const mpy__flow_instruction *instructions; /* In order of offset. */
    size_t instruction_count;
    const mpy__flow_block *blocks;
    size_t block_count;
    const uint32_t *keyword_names; /* Indices into the module's qstrs. */
    uint32_t local_count;
    uint32_t max_depth;  /* The record pushed for any handler included. */
    uint32_t max_blocks; /* The deepest nesting. */
} mpy__flow;

/*
 * Analyses bytecode whose first `free_count` locals are cells of its closure. All the results are
 * in `arena`. Returns MPY_OK, MPY_ERR_VERIFY or MPY_ERR_NOMEM.
 *
 * Verifying a module proves that all the instructions which make one child give it the same number
 * of cells, and analyses the child with that number.
 */
mpy_status mpy__flow_analyse(const mpy_module *module, const mpy__raw_code *code,
                             uint32_t free_count, mpy__arena *arena, mpy__flow *flow,
                             mpy_error **error);

/*
 * A long top level is analysed in sections, so that the memory does not grow with it. No jump leads
 * out of a section, and between two no block is open and the stack holds only a few plain values.
 */
typedef struct mpy__flow_sections {
    const uint32_t *cuts; /* The offsets at which those that are left may end. */
    size_t cut_count;
    uint32_t start; /* The offset of the next, */
    uint32_t depth; /* and the values that it finds on the stack. */
    bool is_over;
} mpy__flow_sections;

/* The most cuts that code can have, which is 0 for all but a long top level. */
size_t mpy__flow_cut_limit(const mpy_module *module, const mpy__raw_code *code);

/* Fills `cuts`, which has room for so many. Returns their number, which is 0 if it has locals. */
size_t mpy__flow_find_cuts(const mpy__raw_code *code, uint32_t *cuts);

/* As mpy__flow_analyse(), for the next section of the top level. It may clear `arena` first. */
mpy_status mpy__flow_analyse_section(const mpy_module *module, mpy__flow_sections *sections,
                                     mpy__arena *arena, mpy__flow *flow, mpy_error **error);

/* Has the verifier found that `code` has sections, and that each fits the frame that it declares?
 */
static inline bool mpy__is_divisible(const mpy_module *module, const mpy__raw_code *code)
{
    return code == &module->body &&
           atomic_load_explicit(&module->is_divisible, memory_order_relaxed);
}

/*
 * For verified bytecode: sets those of the first `count` `locals` that, at the instruction at
 * `offset`, are certainly bound or were cleared on entry. False if memory runs out.
 */
bool mpy__flow_initialised_locals(const mpy_module *module, const mpy__raw_code *code,
                                  uint32_t free_count, uint32_t offset, mpy__arena *arena,
                                  bool *locals, size_t count);

/* Whether the instruction needs its local to be NULL until it is bound. */
static inline bool mpy__flow_tests_local(const mpy__flow_instruction *instruction)
{
    return instruction->opcode == MPY__BC_DELETE_FAST ||
           (instruction->opcode == MPY__BC_LOAD_FAST_N && instruction->maybe_unbound);
}
