/* Dividing a long top level into sections that can be analysed, and so translated, one at a time.
 */
#include "format/instruction.h"
#include "format/verify/analysis.h"

enum { LEAST_DIVIDED_SIZE = 1024, SECTION_SIZE = 192, MOST_CARRIED_SLOTS = 4 };

size_t mpy__flow_cut_limit(const mpy_module *module, const mpy__raw_code *code)
{
    const mpy__prelude *prelude = &code->prelude;
    size_t size = prelude->instructions.size;
    bool is_plain = code == &module->body && code->kind == MPY_CODE_BYTECODE &&
                    prelude->flags == 0 && prelude->cells.size == 0 &&
                    prelude->block_depth <= MPY__BLOCK_LIMIT && prelude->state_size <= size;
    return is_plain && size >= LEAST_DIVIDED_SIZE && size <= UINT32_MAX ? size / SECTION_SIZE : 0;
}

/* It only has to be right most of the time, since the analysis checks each cut. */
static bool ends_statement(uint8_t opcode)
{
    switch (opcode) {
    case MPY__BC_STORE_NAME:
    case MPY__BC_STORE_GLOBAL:
    case MPY__BC_STORE_ATTR:
    case MPY__BC_STORE_SUBSCR:
    case MPY__BC_STORE_MAP:
    case MPY__BC_POP_TOP:
    case MPY__BC_END_FINALLY:
        return true;
    default:
        return false;
    }
}

static bool uses_local(uint8_t opcode)
{
    return mpy__opcodes[mpy__opcode_general(opcode)].operand == MPY__OPERAND_LOCAL;
}

size_t mpy__flow_find_cuts(const mpy__raw_code *code, uint32_t *cuts)
{
    mpy__text bytes = code->prelude.instructions;
    size_t count = 0;
    int64_t furthest = 0; /* Of the targets so far. */
    for (mpy__input input = mpy__input_over(bytes); mpy__input_left(&input) != 0;) {
        mpy__decoded_instruction decoded = mpy__decode(&input);
        int64_t end = (int64_t)(bytes.size - mpy__input_left(&input));
        if (input.fault || decoded.opcode == 0 || uses_local(decoded.opcode))
            return 0;
        if (mpy__opcode_has_target(decoded.opcode)) {
            furthest = MPY__MAX(furthest, end + decoded.operand);
            while (count != 0 && cuts[count - 1] > end + decoded.operand)
                count--;
        } else if (end >= (count ? cuts[count - 1] : 0) + (int64_t)SECTION_SIZE &&
                   end >= furthest && (size_t)end < bytes.size && ends_statement(decoded.opcode)) {
            cuts[count++] = (uint32_t)end;
        }
    }
    return count;
}

/* Can the next section start from what reaches the end of this one? */
static bool ends_cleanly(const mpy__analysis *analysis)
{
    const mpy__flow_instruction *end = &analysis->instructions[analysis->count - 1];
    const mpy__slot *slot = analysis->stacks[analysis->count - 1];
    if (!slot || end->block != MPY__NO_BLOCK || end->depth > MOST_CARRIED_SLOTS)
        return false;
    for (; slot->kind != MPY__SLOT_BOTTOM; slot = slot->below)
        if (slot->kind != MPY__SLOT_VALUE || slot->origin != MPY__ORIGIN_UNKNOWN)
            return false;
    return true;
}

mpy_status mpy__flow_analyse_section(const mpy_module *module, mpy__flow_sections *sections,
                                     mpy__arena *arena, mpy__flow *flow, mpy_error **error)
{
    /* A section that cannot end at the next cut takes in twice as many, and at last all the rest.
     */
    for (size_t taken = 1;; taken *= 2) {
        bool is_last = taken > sections->cut_count;
        mpy__analysis analysis = mpy__analysis_of(module, &module->body, 0, arena);
        analysis.start = sections->start;
        analysis.end = is_last ? analysis.end : sections->cuts[taken - 1];
        analysis.entry_depth = sections->depth;
        bool is_sound = mpy__analyse(&analysis);
        if (is_last || (!is_sound && !analysis.rule) || (is_sound && ends_cleanly(&analysis))) {
            mpy_status status = mpy__analysis_finish(&analysis, is_sound, flow, error);
            if (is_last || status != MPY_OK) {
                sections->is_over = status == MPY_OK;
                return status;
            }
            sections->cuts += taken;
            sections->cut_count -= taken;
            sections->start = (uint32_t)analysis.end;
            sections->depth = flow->instructions[flow->instruction_count - 1].depth;
            return MPY_OK;
        }
        mpy__arena_clear(arena);
    }
}
