/* Decoding one instruction. Nothing is trusted: faults are left in the input. */
#pragma once

#include "format/input.h"
#include "format/module.h"
#include "format/opcode.h"

typedef struct mpy__decoded_instruction {
    uint8_t opcode; /* The first of its range. */
    uint8_t extra;
    int64_t operand; /* For a jump, the distance from the end of the instruction. */
} mpy__decoded_instruction;

static inline int64_t mpy__decode_offset(mpy__input *input, bool is_signed)
{
    int32_t low = mpy__input_byte(input);
    if (!(low & MPY__MORE_BIT))
        return low - (is_signed ? MPY__SHORT_JUMP_BIAS : 0);
    int32_t offset = (low & 0x7F) + (mpy__input_byte(input) << 7);
    return offset - (is_signed ? MPY__LONG_JUMP_BIAS : 0);
}

MPY__INLINE void mpy__decode_operand(mpy__input *input, uint8_t opcode,
                                     mpy__decoded_instruction *decoded)
{
    const mpy__opcode_info *info = &mpy__opcodes[opcode];
    *decoded = (mpy__decoded_instruction){ .opcode = info->first };
    if (info->operand <= MPY__OPERAND_IN_OPCODE) {
        decoded->operand = opcode - info->first;
        if (info->first == MPY__BC_LOAD_CONST_SMALL_INT_SHORT)
            decoded->operand += MPY__SHORT_INT_MIN;
    } else if (info->operand <= MPY__OPERAND_CHILD_AND_BYTE) {
        decoded->operand = mpy__input_vuint(input);
        if (info->operand == MPY__OPERAND_CHILD_AND_BYTE)
            decoded->extra = mpy__input_byte(input);
    } else if (info->operand == MPY__OPERAND_INT) {
        decoded->operand = mpy__input_vsint(input);
    } else {
        decoded->operand = mpy__decode_offset(input, info->operand != MPY__OPERAND_FORWARD);
        if (info->operand == MPY__OPERAND_JUMP_AND_BYTE) {
            decoded->extra = mpy__input_byte(input);
            decoded->operand--;
        }
    }
}

/* The next instruction of version 6. An unassigned byte gives opcode 0, which is one as well. */
MPY__INLINE mpy__decoded_instruction mpy__decode(mpy__input *input)
{
    mpy__decoded_instruction decoded;
    mpy__decode_operand(input, mpy__input_byte(input), &decoded);
    return decoded;
}

/* In version 5, whether a byte of cache follows the operand of `opcode`. */
bool mpy__has_lookup_cache(const mpy_module *module, uint8_t opcode);

/* An operand of version 5 other than a qstr. */
void mpy__decode_version5_operand(mpy__input *input, uint8_t opcode,
                                  mpy__decoded_instruction *decoded);

/* The next instruction of either version. Operands index the module's tables and `children`. */
mpy__decoded_instruction mpy__decode_any_version(const mpy_module *module,
                                                 const mpy__raw_code *code, mpy__input *input);
