/* Runs the passes of the analysis, and shapes what they found for the translator. */
#include "base/error.h"
#include "format/quote.h"
#include "format/verify/analysis.h"

enum { NAME_LIMIT = 80 };

static uint32_t keyword_count(const mpy__flow_instruction *instruction)
{
    bool is_plain_call =
        instruction->opcode == MPY__BC_CALL_FUNCTION || instruction->opcode == MPY__BC_CALL_METHOD;
    return is_plain_call ? (uint32_t)instruction->operand >> 8 : 0;
}

/* Reads the names of `count` pairs, from the top of `stack` down. */
static bool read_keywords(const mpy__slot *stack, uint32_t count, uint32_t *names)
{
    for (; count != 0; count--, stack = stack->below->below) {
        if (stack->below->origin != MPY__ORIGIN_STRING)
            return false;
        names[count - 1] = stack->below->source;
    }
    return true;
}

static bool gather_keywords(mpy__analysis *analysis)
{
    uint32_t *names = mpy__arena_array(analysis->arena, analysis->keyword_count, sizeof *names);
    analysis->flow.keyword_names = names;
    for (uint32_t i = 0, used = 0; names && used < analysis->keyword_count && i < analysis->count;
         i++) {
        mpy__flow_instruction *call = &analysis->instructions[i];
        uint32_t count = analysis->stacks[i] ? keyword_count(call) : 0;
        if (count == 0)
            continue;
        analysis->offset = call->offset;
        if (!read_keywords(analysis->stacks[i], count, names + used))
            return mpy__analysis_reject(analysis, "a keyword is not a string constant");
        call->extra = used;
        used += count;
    }
    return names != NULL;
}

static void drop_unreachable(mpy__analysis *analysis)
{
    mpy__flow_instruction *instructions = analysis->instructions;
    uint32_t *new_index = analysis->worklist;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < analysis->count; i++) {
        new_index[i] = kept;
        if (analysis->stacks[i]) {
            instructions[kept] = instructions[i];
            instructions[kept++].is_target = false;
        }
    }
    for (uint32_t i = 0; i < kept; i++) {
        if (mpy__flow_has_target(instructions[i].opcode)) {
            instructions[i].operand = new_index[instructions[i].operand];
            instructions[instructions[i].operand].is_target = true;
        }
    }
    for (size_t i = 0; i < analysis->flow.block_count; i++)
        analysis->blocks[i].handler = new_index[analysis->blocks[i].handler];
    analysis->flow.instructions = instructions;
    analysis->flow.instruction_count = kept;
    analysis->flow.blocks = analysis->blocks;
}

mpy_status mpy__fail_rule(const mpy_module *module, const mpy__raw_code *code, size_t offset,
                          const char *rule, const mpy__allocator *allocator, mpy_error **error)
{
    mpy__error_details details = { .status = MPY_ERR_VERIFY, .file = module->qstrs[0] };
    mpy__buffer message = { .allocator = *allocator };
    mpy__buffer_printf(&message, "invalid bytecode in ");
    mpy__quote_start(&message, module->qstrs[code->prelude.name], MPY__QUOTE_STR, NAME_LIMIT);
    if (offset == SIZE_MAX) {
        mpy__buffer_printf(&message, ", in its prelude: %s", rule);
    } else {
        details.line =
            code->prelude.line_table.size ? mpy__prelude_line(&code->prelude, offset) : 0;
        mpy__buffer_printf(&message, " at offset %zu: %s", offset, rule);
    }
    details.message = mpy__buffer_text(&message);
    mpy_status status =
        message.failed ? mpy__fail_nomem(error) : mpy__fail_with(allocator, error, &details);
    mpy__buffer_clear(&message);
    return status;
}

bool mpy__analyse(mpy__analysis *analysis)
{
    return mpy__analyse_structure(analysis) && mpy__analyse_paths(analysis) &&
           gather_keywords(analysis) && mpy__analyse_bindings(analysis);
}

mpy_status mpy__analysis_finish(mpy__analysis *analysis, bool is_sound, mpy__flow *flow,
                                mpy_error **error)
{
    if (!is_sound && !analysis->rule)
        return mpy__fail_nomem(error);
    if (!is_sound)
        return mpy__fail_rule(analysis->module, analysis->code, analysis->offset, analysis->rule,
                              &analysis->arena->allocator, error);
    drop_unreachable(analysis);
    *flow = analysis->flow;
    return MPY_OK;
}

mpy_status mpy__flow_analyse(const mpy_module *module, const mpy__raw_code *code,
                             uint32_t free_count, mpy__arena *arena, mpy__flow *flow,
                             mpy_error **error)
{
    mpy__analysis analysis = mpy__analysis_of(module, code, free_count, arena);
    return mpy__analysis_finish(&analysis, mpy__analyse(&analysis), flow, error);
}

bool mpy__flow_initialised_locals(const mpy_module *module, const mpy__raw_code *code,
                                  uint32_t free_count, uint32_t offset, mpy__arena *arena,
                                  bool *locals, size_t count)
{
    mpy__analysis analysis = mpy__analysis_of(module, code, free_count, arena);
    analysis.watched_offset = offset;
    if (!mpy__analyse_structure(&analysis) || !mpy__analyse_paths(&analysis) ||
        !mpy__analyse_bindings(&analysis))
        return false;
    for (size_t local = 0; local < MPY__MIN(count, (size_t)analysis.flow.local_count); local++)
        locals[local] |= local < 64 ? analysis.watched_locals >> local & 1
                                    : mpy__prelude_has_cell(&code->prelude, local);
    for (uint32_t i = 0; i < analysis.count; i++) {
        const mpy__flow_instruction *instruction = &analysis.instructions[i];
        if (analysis.stacks[i] && mpy__flow_tests_local(instruction) &&
            (size_t)instruction->operand < count)
            locals[instruction->operand] = true;
    }
    return true;
}
