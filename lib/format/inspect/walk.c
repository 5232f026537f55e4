/* Walks over instructions, which need not be valid, and over the import statements among them. */
#include "format/inspect/handles.h"
#include "format/instruction.h"
#include "format/prelude.h"

static mpy_operand_kind operand_kind_of(uint8_t opcode)
{
    static const mpy_operand_kind kinds[] = {
        [MPY__OPERAND_NONE] = MPY_OPERAND_NONE,   [MPY__OPERAND_IN_OPCODE] = MPY_OPERAND_NUMBER,
        [MPY__OPERAND_QSTR] = MPY_OPERAND_QSTR,   [MPY__OPERAND_NUMBER] = MPY_OPERAND_NUMBER,
        [MPY__OPERAND_LOCAL] = MPY_OPERAND_LOCAL, [MPY__OPERAND_CONSTANT] = MPY_OPERAND_CONSTANT,
        [MPY__OPERAND_CHILD] = MPY_OPERAND_CHILD, [MPY__OPERAND_CHILD_AND_BYTE] = MPY_OPERAND_CHILD,
        [MPY__OPERAND_INT] = MPY_OPERAND_NUMBER,  [MPY__OPERAND_FORWARD] = MPY_OPERAND_TARGET,
        [MPY__OPERAND_JUMP] = MPY_OPERAND_TARGET, [MPY__OPERAND_JUMP_AND_BYTE] = MPY_OPERAND_TARGET,
    };
    return kinds[mpy__opcodes[mpy__opcode_general(opcode)].operand];
}

static mpy_instruction instruction_at(const mpy_module *module, const mpy__raw_code *code,
                                      size_t offset)
{
    mpy__text bytes = code->prelude.instructions;
    mpy__input input = mpy__input_over((mpy__text){ bytes.bytes + offset, bytes.size - offset });
    const uint8_t *start = input.next;
    mpy__decoded_instruction decoded = mpy__decode_any_version(module, code, &input);
    mpy_instruction shown = {
        .opcode = *start,
        .offset = offset,
        .byte_count = (size_t)(input.next - start),
        .name = "INVALID",
    };
    if (input.fault || decoded.opcode == 0)
        return shown;
    bool is_short_int = decoded.opcode == MPY__BC_LOAD_CONST_SMALL_INT_SHORT;
    shown.name = mpy__opcodes[is_short_int ? MPY__BC_LOAD_CONST_SMALL_INT : decoded.opcode].name;
    shown.operand_kind = operand_kind_of(decoded.opcode);
    shown.operand = decoded.operand;
    shown.extra = decoded.extra;
    if (shown.operand_kind == MPY_OPERAND_TARGET)
        shown.operand += (int64_t)(offset + shown.byte_count);
    return shown;
}

mpy_status mpy_code_each_instruction(const mpy_module *module, const mpy_code *code,
                                     mpy_instruction_fn visit, void *userdata)
{
    if (!module || !code || !visit)
        return MPY_ERR_INVALID;
    const mpy__raw_code *raw = mpy__code_of(code);
    mpy__line_walk lines = mpy__line_walk_start(&raw->prelude);
    mpy_status status = MPY_OK;
    for (size_t offset = 0; status == MPY_OK && offset < raw->prelude.instructions.size;) {
        mpy_instruction instruction = instruction_at(module, raw, offset);
        instruction.line = mpy__line_walk_to(&lines, offset);
        offset += instruction.byte_count;
        status = visit(userdata, &instruction);
    }
    return status;
}

/*
 * An import is: the level as a small int; None, or a tuple of strings; IMPORT_NAME; and after a
 * tuple, IMPORT_FROM for each member or one IMPORT_STAR.
 */
typedef struct import_finder {
    const mpy_module *module;
    mpy_import_fn visit;
    void *userdata;
    mpy_import found;
    uint32_t last_small_int;
    uint32_t last_opcode;
    int64_t guarded_until; /* An offset in the code that is being walked. */
} import_finder;

static mpy_status report_import(import_finder *finder, const mpy_instruction *instruction)
{
    mpy_import *found = &finder->found;
    size_t index = (size_t)instruction->operand;
    if (instruction->opcode == MPY__BC_IMPORT_NAME) {
        *found = (mpy_import){ found->code, .level = finder->last_small_int, instruction->line };
        found->is_guarded = (int64_t)instruction->offset < finder->guarded_until;
        found->name = mpy_module_qstr(finder->module, index, &found->name_size);
        if (finder->last_opcode != MPY__BC_LOAD_CONST_NONE)
            return MPY_OK;
    } else if (instruction->opcode == MPY__BC_IMPORT_FROM) {
        found->member = mpy_module_qstr(finder->module, index, &found->member_size);
    } else {
        found->member = "*";
        found->member_size = 1;
    }
    return found->name ? finder->visit(finder->userdata, found) : MPY_OK;
}

static mpy_status find_import(void *userdata, const mpy_instruction *instruction)
{
    import_finder *finder = userdata;
    uint8_t opcode = mpy__opcode_general(mpy__opcodes[instruction->opcode].first);
    mpy_status status = MPY_OK;
    if (opcode == MPY__BC_LOAD_CONST_SMALL_INT)
        finder->last_small_int = (uint32_t)instruction->operand;
    /* The first goes past the body of a `try`, and the second past its other clauses. */
    if (opcode == MPY__BC_SETUP_EXCEPT || opcode == MPY__BC_POP_EXCEPT_JUMP)
        finder->guarded_until = MPY__MAX(finder->guarded_until, instruction->operand);
    if (opcode == MPY__BC_IMPORT_NAME || opcode == MPY__BC_IMPORT_FROM ||
        opcode == MPY__BC_IMPORT_STAR)
        status = report_import(finder, instruction);
    finder->last_opcode = opcode;
    return status;
}

static mpy_status find_imports(import_finder *finder, const mpy_code *code)
{
    finder->found = (mpy_import){ .code = code };
    finder->guarded_until = 0;
    mpy_status status = mpy_code_each_instruction(finder->module, code, find_import, finder);
    for (size_t i = 0; status == MPY_OK && mpy_code_child(code, i); i++)
        status = find_imports(finder, mpy_code_child(code, i));
    return status;
}

mpy_status mpy_module_each_import(const mpy_module *module, mpy_import_fn visit, void *userdata)
{
    if (!module || !visit)
        return MPY_ERR_INVALID;
    import_finder finder = { .module = module, .visit = visit, .userdata = userdata };
    return find_imports(&finder, mpy_module_body(module));
}
