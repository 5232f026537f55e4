/*
 * Definite assignment, for the first 64 locals that are never deleted. Loads of the others keep
 * their check. Without deletion a bound local stays bound, so the state at a SETUP_ holds for its
 * handler, and a finally body on the way of a jump can be ignored.
 *
 * A set only shrinks, so an instruction is visited at most 65 times, and in real code about once.
 */
#include "format/verify/analysis.h"

typedef uint64_t local_set;

typedef struct entry {
    local_set bound;
    bool is_seen;
    bool is_queued;
} entry;

typedef struct binder {
    mpy__analysis *analysis;
    entry *entries; /* Used for the first instruction and for targets. */
    uint32_t pending;
} binder;

static local_set set_of(int64_t local)
{
    return local < 64 ? (local_set)1 << local : 0;
}

static void reach(binder *bind, uint32_t target, local_set bound)
{
    entry *known = &bind->entries[target];
    if (known->is_seen && (known->bound & ~bound) == 0)
        return;
    if (!known->is_queued)
        bind->analysis->worklist[bind->pending++] = target;
    *known = (entry){ known->is_seen ? known->bound & bound : bound, true, true };
}

/* An END_FINALLY that certainly finds its block's own exception does not. */
static bool goes_on(const mpy__analysis *analysis, uint32_t index)
{
    const mpy__flow_instruction *instruction = &analysis->instructions[index];
    const mpy__slot *top = analysis->stacks[index];
    if (instruction->opcode == MPY__BC_END_FINALLY)
        return top->origin != MPY__ORIGIN_CAUGHT || top->source != (uint32_t)instruction->block;
    return mpy__flow_falls_through(instruction->opcode);
}

/* Follows the instructions from `index` up to the next target. */
static void follow(binder *bind, uint32_t index)
{
    mpy__analysis *analysis = bind->analysis;
    bind->entries[index].is_queued = false;
    local_set bound = bind->entries[index].bound;
    do {
        mpy__flow_instruction *instruction = &analysis->instructions[index];
        if (instruction->offset == analysis->watched_offset)
            analysis->watched_locals = bound;
        if (instruction->opcode == MPY__BC_LOAD_FAST_N)
            instruction->maybe_unbound =
                !(bound & ~analysis->deleted_locals & set_of(instruction->operand));
        else if (instruction->opcode == MPY__BC_STORE_FAST_N)
            bound |= set_of(instruction->operand);
        else if (mpy__flow_has_target(instruction->opcode))
            reach(bind, (uint32_t)instruction->operand, bound);
        if (!goes_on(analysis, index))
            return;
        index = mpy__analysis_next(analysis, index);
    } while (!analysis->instructions[index].is_target);
    reach(bind, index, bound);
}

bool mpy__analyse_bindings(mpy__analysis *analysis)
{
    if (analysis->flow.local_count == 0)
        return true;
    binder bind = { analysis, mpy__arena_array(analysis->arena, analysis->count, sizeof(entry)),
                    0 };
    if (!bind.entries)
        return false;
    const mpy__prelude *prelude = &analysis->code->prelude;
    local_set bound = set_of(mpy__parameter_count(prelude)) - 1;
    for (size_t i = 0; i < prelude->cells.size; i++)
        bound |= set_of((uint8_t)prelude->cells.bytes[i]);
    reach(&bind, 0, bound);
    while (bind.pending != 0)
        follow(&bind, analysis->worklist[--bind.pending]);
    return true;
}
