/* Each line has the instruction's unit, its source line, its name and its operands. */
#include "vm/debug/disassemble.h"

#include "object/class/special.h"
#include "object/text/str.h"
#include "vm/translate/sections.h"

static const char *const names[] = {
#define MPY__INSTRUCTION(name, ...) [MPY__I_##name] = #name,
#include "vm/instruction_list.h"
};

static void write_register(uint32_t offset, mpy__writer *out)
{
    if (offset == offsetof(mpy__frame, scratch))
        mpy__write_string(out, " scratch");
    else
        mpy__write_format(out, " r%zu", (offset - sizeof(mpy__frame)) / sizeof(mpy__obj));
}

static void write_field(mpy_vm *vm, mpy__field kind, uint32_t value, size_t unit, mpy__writer *out)
{
    if (kind == MPY__FIELD_REG)
        write_register(value, out);
    else if (kind == MPY__FIELD_NAME)
        mpy__write_format(out, " %s", mpy__str_c_string(vm, MPY__QSTR_VALUE(value)));
    else if (kind == MPY__FIELD_JUMP)
        mpy__write_format(out, " -> %lld",
                          (long long)unit + (int32_t)value / (int32_t)sizeof(mpy__instruction));
    else if (kind == MPY__FIELD_NUMBER)
        mpy__write_format(out, " %u", value);
}

static void write_constant(mpy_vm *vm, mpy__obj constant, mpy__writer *out)
{
    mpy__write_string(out, constant ? " " : " NULL");
    if (constant)
        mpy__print(vm, constant, MPY__PRINT_REPR, out);
}

static void write_operands(mpy_vm *vm, const mpy__instruction *instruction, size_t unit,
                           mpy__writer *out)
{
    const mpy__instruction_info *info = &mpy__instructions[instruction->op];
    const uint32_t fields[] = { instruction->a, instruction->b, instruction->c };
    for (size_t i = 0; i < MPY__COUNT(fields); i++)
        write_field(vm, info->fields[i], fields[i], unit, out);
    if (info->payload == MPY__PAYLOAD_IMMEDIATE || info->payload == MPY__PAYLOAD_CONSTANT)
        write_constant(vm, instruction[info->payload == MPY__PAYLOAD_CONSTANT].constant, out);
    size_t count;
    const uint32_t *listed = mpy__listed_registers(instruction, &count);
    for (size_t i = 0; i < count; i++)
        write_register(listed[i], out);
    if (info->flags & MPY__HAS_OPERATOR) {
        mpy__obj method = instruction->op == MPY__I_UNARY
            ? mpy__unary_names[instruction->operator] : mpy__binary_names[instruction->operator];
        if (method != MPY__NULL)
            mpy__write_format(out, " (%s)", mpy__str_c_string(vm, method));
    }
}

void mpy__disassemble(mpy_vm *vm, mpy__code *code, mpy__writer *out)
{
    if (code->native)
        mpy__raise(vm, &mpy__type_TypeError, "machine code has no register code");
    code = mpy__whole_code(vm, code);
    for (size_t unit = 0; unit < code->unit_count; unit += code->entry[unit].units) {
        mpy__charge(vm, 4 + code->raw->prelude.line_table.size / 64);
        mpy__write_format(out, "%4zu %4u  %s", unit,
                          mpy__origin_line(&code->origin, code->sites[unit].offset),
                          names[code->entry[unit].op]);
        write_operands(vm, &code->entry[unit], unit, out);
        mpy__write_byte(out, '\n');
    }
}
