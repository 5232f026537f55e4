/* Where the instructions of version 5 differ: the size of qstrs and offsets, and the indices. */
#include "format/instruction.h"

bool mpy__has_lookup_cache(const mpy_module *module, uint8_t opcode)
{
    return (module->features & MPY__FEATURE_LOOKUP_CACHING) &&
           (opcode == MPY__BC_LOAD_NAME || opcode == MPY__BC_LOAD_GLOBAL ||
            opcode == MPY__BC_LOAD_ATTR || opcode == MPY__BC_STORE_ATTR);
}

static int32_t read_two_bytes(mpy__input *input)
{
    int32_t low = mpy__input_byte(input);
    return low + (mpy__input_byte(input) << 8);
}

void mpy__decode_version5_operand(mpy__input *input, uint8_t opcode,
                                  mpy__decoded_instruction *decoded)
{
    enum { SIGNED_BIAS = 0x8000 };
    if (!mpy__opcode_has_target(opcode)) {
        mpy__decode_operand(input, opcode, decoded);
        return;
    }
    *decoded = (mpy__decoded_instruction){ .opcode = opcode, .operand = read_two_bytes(input) };
    if (opcode <= MPY__BC_JUMP_IF_FALSE_OR_POP)
        decoded->operand -= SIGNED_BIAS;
    if (opcode == MPY__BC_UNWIND_JUMP) {
        decoded->extra = mpy__input_byte(input);
        decoded->operand--;
    }
}

/* Turns a place in the function's own list into an index, which is negative if there is none. */
static void reindex(const mpy__raw_code *code, mpy__decoded_instruction *decoded)
{
    const mpy__linkage *linkage = mpy__linkage_of(code);
    int64_t place = decoded->operand - mpy__named_parameter_count(&code->prelude);
    if (decoded->opcode == MPY__BC_LOAD_CONST_OBJ)
        decoded->operand =
            place >= 0 && place < linkage->constant_count ? linkage->first_constant + place : -1;
    else if (mpy__opcode_makes_function(decoded->opcode))
        decoded->operand = place - linkage->constant_count;
}

mpy__decoded_instruction mpy__decode_any_version(const mpy_module *module,
                                                 const mpy__raw_code *code, mpy__input *input)
{
    if (module->version == MPY__FORMAT_VERSION)
        return mpy__decode(input);
    mpy__decoded_instruction decoded = { .opcode = mpy__input_byte(input) };
    if (mpy__opcodes[decoded.opcode].operand == MPY__OPERAND_QSTR) {
        decoded.operand = read_two_bytes(input);
        if (mpy__has_lookup_cache(module, decoded.opcode))
            mpy__input_byte(input);
    } else {
        mpy__decode_version5_operand(input, decoded.opcode, &decoded);
        reindex(code, &decoded);
    }
    return decoded;
}
