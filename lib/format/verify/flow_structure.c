/* The rules that need no flow. They hold for dead code too. */
#include "format/instruction.h"
#include "format/intrinsic.h"
#include "format/operator.h"
#include "format/verify/analysis.h"

enum {
    CELL_LIMIT = UINT8_MAX + 1,
    ALL_SCOPE_FLAGS = 15,
    TWO_COUNTS_MAX = 0xFFFF,
    FREE_LOCALS = 0xFFFF
};

typedef struct checker {
    mpy__analysis *analysis;
    const mpy__prelude *prelude;
    mpy__text bytes; /* Of the section. */
    bool has_next;
    /* For each of them: one more than the index of the instruction that it starts. */
    uint32_t *numbers;
    bool is_cell[CELL_LIMIT];
} checker;

/* Each check returns the rule that is broken, or NULL. */
static const char *use_locals(checker *check, uint64_t count)
{
    if (count > check->prelude->state_size)
        return "a local is outside the frame";
    if (count > MPY__MAX(check->analysis->code->bytes.size, (size_t)FREE_LOCALS))
        return "there are more than 65535 locals, and more than the function has bytes";
    mpy__flow *flow = &check->analysis->flow;
    flow->local_count = MPY__MAX(flow->local_count, (uint32_t)count);
    return NULL;
}

static const char *check_cells(checker *check)
{
    mpy__text cells = check->prelude->cells;
    size_t count = 0;
    for (size_t i = 0; i < cells.size; i++) {
        size_t local = (uint8_t)cells.bytes[i];
        if (check->is_cell[local])
            return "a cell is listed twice";
        check->is_cell[local] = true;
        count = MPY__MAX(count, local + 1);
    }
    memset(check->is_cell, true, MPY__MIN(check->analysis->free_count, (uint32_t)CELL_LIMIT));
    return use_locals(check, count);
}

static const char *check_prelude(checker *check)
{
    const mpy__prelude *prelude = check->prelude;
    if (prelude->flags > ALL_SCOPE_FLAGS)
        return "a scope flag is unknown";
    if (prelude->default_count > prelude->positional_count)
        return "there are more defaults than positional parameters";
    if (check->analysis->free_count > prelude->positional_count - prelude->default_count)
        return "the closure has more cells than the function has parameters for";
    if (prelude->instructions.size == 0)
        return "there are no instructions";
    const char *rule = use_locals(check, mpy__parameter_count(prelude));
    return rule ? rule : check_cells(check);
}

static const char *check_local(checker *check, uint16_t opcode, uint32_t local)
{
    bool is_cell = local < CELL_LIMIT && check->is_cell[local];
    if (opcode == MPY__BC_STORE_FAST_N || opcode == MPY__BC_DELETE_FAST) {
        if (is_cell)
            return "a local that holds a cell is stored to or deleted";
        if (opcode == MPY__BC_DELETE_FAST && local < 64)
            check->analysis->deleted_locals |= UINT64_C(1) << local;
    } else if (opcode != MPY__BC_LOAD_FAST_N && !is_cell) {
        return "a local that is used as a cell is not one";
    }
    return use_locals(check, (uint64_t)local + 1);
}

static const char *check_child(const mpy__raw_code *code, uint16_t opcode, uint32_t index)
{
    if (index >= code->child_count)
        return "a child is out of range";
    const mpy__prelude *child = &code->children[index].prelude;
    bool needs_defaults = child->default_count != 0 || child->flags & MPY__SCOPE_KEYWORD_DEFAULTS;
    if (needs_defaults && (opcode == MPY__BC_MAKE_FUNCTION || opcode == MPY__BC_MAKE_CLOSURE))
        return "a function is made without its defaults";
    return NULL;
}

static const char *check_number(mpy__analysis *analysis, uint16_t opcode, uint32_t number)
{
    if (opcode == MPY__BC_BUILD_SLICE && number != 2 && number != 3)
        return "a slice has neither 2 nor 3 parts";
    if (opcode == MPY__BC_STORE_COMP && (number & 3) > MPY__STORE_COMP_SET)
        return "a comprehension builds an unknown container";
    if (opcode == MPY__BC_LOAD_INTRINSIC && !analysis->module->is_for_libmpy)
        return "only a module for libmpy may load an intrinsic";
    if (opcode == MPY__BC_LOAD_INTRINSIC && number >= MPY__INTRINSIC_COUNT)
        return "an intrinsic is unknown to this version of libmpy";
    bool is_call = opcode >= MPY__BC_CALL_FUNCTION && opcode <= MPY__BC_CALL_METHOD_VAR_KW;
    if ((is_call || opcode == MPY__BC_UNPACK_EX) && number > TWO_COUNTS_MAX)
        return "there are more than 255 arguments or targets of one kind";
    if (is_call)
        analysis->keyword_count = MPY__MIN(analysis->keyword_count + (number >> 8), INT32_MAX);
    return NULL;
}

static const char *check_constant(const mpy_module *module, uint32_t index)
{
    if (index >= module->constant_count)
        return "a constant is out of range";
    if (module->constants[index].tag == MPY__CONSTANT_FUNCTION_TABLE)
        return "bytecode loads the native function table";
    return NULL;
}

/* Replaces the distance of a jump by the index of its target. */
static const char *resolve_target(checker *check, mpy__flow_instruction *jump, size_t end)
{
    uint64_t offset = end + (uint64_t)jump->operand;
    if (offset > check->bytes.size || check->numbers[offset] == 0)
        return "a jump does not lead to the start of an instruction";
    jump->operand = check->numbers[offset] - 1;
    check->analysis->instructions[jump->operand].is_target = true;
    if (jump->opcode >= MPY__BC_SETUP_WITH && jump->opcode <= MPY__BC_SETUP_FINALLY)
        check->analysis->setup_count++;
    return NULL;
}

static const char *check_operand(checker *check, mpy__flow_instruction *instruction, size_t end)
{
    mpy__analysis *analysis = check->analysis;
    uint16_t opcode = instruction->opcode;
    uint32_t number = (uint32_t)instruction->operand;
    switch (mpy__opcodes[opcode].operand) {
    case MPY__OPERAND_NONE:
    case MPY__OPERAND_IN_OPCODE:
        if (opcode != MPY__BC_YIELD_VALUE && opcode != MPY__BC_YIELD_FROM)
            return NULL;
        return check->prelude->flags & MPY__SCOPE_GENERATOR ? NULL : "only a generator may yield";
    case MPY__OPERAND_QSTR:
        return number < analysis->module->qstr_count ? NULL : "a qstr is out of range";
    case MPY__OPERAND_NUMBER:
        return check_number(analysis, opcode, number);
    case MPY__OPERAND_LOCAL:
        return check_local(check, opcode, number);
    case MPY__OPERAND_CONSTANT:
        return check_constant(analysis->module, number);
    case MPY__OPERAND_CHILD:
    case MPY__OPERAND_CHILD_AND_BYTE:
        return check_child(analysis->code, opcode, number);
    case MPY__OPERAND_INT:
        if (instruction->operand < INT64_MIN / 2 || instruction->operand > INT64_MAX / 2)
            return "a small int is too large for this machine";
        return NULL;
    default:
        return resolve_target(check, instruction, end);
    }
}

static const char *number_instructions(checker *check)
{
    mpy__text bytes = check->bytes;
    for (mpy__input input = mpy__input_over(bytes); mpy__input_left(&input) != 0;) {
        size_t offset = bytes.size - mpy__input_left(&input);
        check->analysis->offset = check->analysis->start + offset;
        check->numbers[offset] = ++check->analysis->count;
        if (mpy__decode(&input).opcode == 0)
            return "the opcode is unassigned";
        if (input.fault)
            return input.fault == MPY__CURSOR_OVERFLOW ? "the operand is too large"
                                                       : "the last instruction is cut short";
    }
    if (check->has_next)
        check->numbers[bytes.size] = ++check->analysis->count;
    return NULL;
}

static const char *decode_instructions(checker *check)
{
    mpy__analysis *analysis = check->analysis;
    mpy__text bytes = check->bytes;
    mpy__input input = mpy__input_over(bytes);
    const char *rule = NULL;
    if (check->has_next)
        analysis->instructions[analysis->count - 1] =
            (mpy__flow_instruction){ .opcode = MPY__FLOW_NEXT_SECTION,
                                     .offset = (uint32_t)analysis->end };
    for (size_t i = 0; !rule && i < analysis->count - check->has_next; i++) {
        mpy__flow_instruction *instruction = &analysis->instructions[i];
        analysis->offset = analysis->end - mpy__input_left(&input);
        mpy__decoded_instruction decoded = mpy__decode(&input);
        instruction->opcode = mpy__opcode_general(decoded.opcode);
        instruction->offset = (uint32_t)analysis->offset;
        instruction->operand = decoded.operand;
        instruction->extra = decoded.extra;
        instruction->maybe_unbound = instruction->opcode == MPY__BC_LOAD_FAST_N ||
                                     instruction->opcode == MPY__BC_DELETE_FAST;
        rule = check_operand(check, instruction, bytes.size - mpy__input_left(&input));
    }
    return rule;
}

/* Whether these opcodes start at `index`, and no jump leads into the middle of them. */
static bool is_sequence(const mpy__analysis *analysis, size_t index, const uint8_t *opcodes,
                        size_t count)
{
    const mpy__flow_instruction *sequence = &analysis->instructions[index];
    for (size_t i = 0; i < count; i++)
        if (index + i == analysis->count || sequence[i].opcode != opcodes[i] ||
            (i != 0 && sequence[i].is_target))
            return false;
    return true;
}

static void replace_sequence(mpy__flow_instruction *sequence, size_t count, uint16_t opcode)
{
    sequence[0].opcode = opcode;
    sequence[0].operand = sequence[count - 1].operand;
    for (size_t i = 1; i < count; i++)
        sequence[i].opcode = MPY__FLOW_OMITTED;
}

static void recognise_async_with(mpy__analysis *analysis, size_t handler)
{
    static const uint8_t test[] = { MPY__BC_DUP_TOP, MPY__BC_LOAD_GLOBAL, MPY__BC_BINARY_OP,
                                    MPY__BC_POP_JUMP_IF_FALSE };
    static const uint8_t rotation[] = { MPY__BC_ROT_THREE, MPY__BC_ROT_THREE };
    mpy__flow_instruction *start = &analysis->instructions[handler];
    if (!is_sequence(analysis, handler, test, sizeof test) ||
        !mpy__text_equal(analysis->module->qstrs[start[1].operand], MPY__TEXT("BaseException")) ||
        start[2].operand != MPY__OP_EXCEPTION_MATCH || (size_t)start[3].operand < handler ||
        !is_sequence(analysis, (size_t)start[3].operand, rotation, sizeof rotation))
        return;
    replace_sequence(&analysis->instructions[start[3].operand], sizeof rotation,
                     MPY__FLOW_ROTATE_RECORD);
    replace_sequence(start, sizeof test, MPY__FLOW_JUMP_IF_UNWINDING);
}

bool mpy__analyse_structure(mpy__analysis *analysis)
{
    checker check = { .analysis = analysis, .prelude = &analysis->code->prelude };
    if ((analysis->rule = check_prelude(&check)))
        return false;
    check.bytes = (mpy__text){ check.prelude->instructions.bytes + analysis->start,
                               analysis->end - analysis->start };
    check.has_next = analysis->end != check.prelude->instructions.size;
    check.numbers = mpy__arena_array(analysis->arena, check.bytes.size + 1, sizeof *check.numbers);
    if (!check.numbers || (analysis->rule = number_instructions(&check)))
        return false;
    analysis->instructions =
        mpy__arena_array(analysis->arena, analysis->count, sizeof *analysis->instructions);
    if (!analysis->instructions || (analysis->rule = decode_instructions(&check)))
        return false;
    for (size_t i = 0; analysis->setup_count != 0 && i < analysis->count; i++)
        if (analysis->instructions[i].opcode == MPY__BC_SETUP_FINALLY)
            recognise_async_with(analysis, (size_t)analysis->instructions[i].operand);
    return true;
}
