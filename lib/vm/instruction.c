/* The list of instructions as a table, and what follows from it. */
#include "vm/frame.h"

const mpy__instruction_info mpy__instructions[] = {
#define MPY__INSTRUCTION(name, a, b, c, payload, generic, constant_form, flags) \
    [MPY__I_##name] = { { MPY__FIELD_##a, MPY__FIELD_##b, MPY__FIELD_##c },     \
                        MPY__PAYLOAD_##payload,                                 \
                        MPY__I_##generic,                                       \
                        MPY__I_##constant_form,                                 \
                        flags },
#include "vm/instruction_list.h"
};

const uint32_t *mpy__listed_registers(const mpy__instruction *instruction, size_t *count)
{
    *count = (size_t)instruction->c + mpy__instruction_has(instruction, MPY__HAS_SELF);
    switch (mpy__instructions[instruction->op].payload) {
    case MPY__PAYLOAD_LIST:
    case MPY__PAYLOAD_CALL:
        return (const uint32_t *)(instruction + 1);
    case MPY__PAYLOAD_KEYWORD_CALL:
        *count += ((const mpy__keyword_call *)(instruction + 1))->count;
        return (const uint32_t *)(instruction + 2);
    default:
        *count = 0;
        return NULL;
    }
}

static size_t units_of(mpy__payload_kind payload, size_t listed)
{
    size_t list_units =
        (listed * sizeof(uint32_t) + sizeof(mpy__instruction) - 1) / sizeof(mpy__instruction);
    switch (payload) {
    case MPY__PAYLOAD_CONSTANT:
    case MPY__PAYLOAD_KEYWORD_CALL:
        return 2 + list_units;
    case MPY__PAYLOAD_CACHE:
    case MPY__PAYLOAD_CALL:
        return MPY__MAX(1 + list_units, (size_t)MPY__CACHED_UNITS);
    default:
        return 1 + list_units;
    }
}

static bool is_register(uint32_t offset, size_t frame_size)
{
    return offset == offsetof(mpy__frame, scratch) ||
           (offset >= sizeof(mpy__frame) && offset < frame_size && offset % sizeof(mpy__obj) == 0);
}

bool mpy__instruction_is_valid(const mpy__instruction *instruction, size_t frame_size)
{
    const mpy__instruction_info *info = &mpy__instructions[instruction->op];
    const uint32_t fields[] = { instruction->a, instruction->b, instruction->c };
    size_t count;
    const uint32_t *listed = mpy__listed_registers(instruction, &count);
    bool is_valid = instruction->units == units_of(info->payload, count);
    for (size_t i = 0; i < MPY__COUNT(fields); i++)
        is_valid &= info->fields[i] != MPY__FIELD_REG || is_register(fields[i], frame_size);
    for (size_t i = 0; i < count; i++)
        is_valid &= is_register(listed[i], frame_size);
    return is_valid;
}
