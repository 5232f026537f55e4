/* Translating binary operators. */
#include "vm/translate/translator.h"

mpy__instruction *mpy__emit_binary(mpy__translator *t, mpy__op op)
{
    uint32_t operands[2];
    if (mpy__instructions[op].constant_form == op ||
        mpy__stack_peek(t, 0).place != MPY__IS_CONSTANT) {
        mpy__stack_take(t, 2, operands);
        return mpy__emit(t, op, mpy__stack_push_result(t), operands[0], operands[1]);
    }
    mpy__obj constant = mpy__stack_pop(t).constant;
    mpy__stack_take(t, 1, operands);
    return mpy__emit_with_constant(t, op, mpy__stack_push_result(t), operands[0], constant);
}

static mpy__op instruction_for(mpy__binary_op op)
{
    static const uint8_t fast[MPY__OP_DIVMOD] = {
        [MPY__OP_ADD] = MPY__I_ADD,
        [MPY__OP_SUBTRACT] = MPY__I_SUBTRACT,
        [MPY__OP_MULTIPLY] = MPY__I_MULTIPLY,
        [MPY__OP_TRUE_DIVIDE] = MPY__I_DIVIDE,
        [MPY__OP_FLOOR_DIVIDE] = MPY__I_FLOOR_DIVIDE,
        [MPY__OP_MODULO] = MPY__I_MODULO,
        [MPY__OP_AND] = MPY__I_AND,
        [MPY__OP_OR] = MPY__I_OR,
        [MPY__OP_XOR] = MPY__I_XOR,
        [MPY__OP_SHIFT_LEFT] = MPY__I_SHIFT_LEFT,
        [MPY__OP_SHIFT_RIGHT] = MPY__I_SHIFT_RIGHT,
    };
    uint8_t instruction = fast[mpy__op_plain(op)];
    return mpy__instructions[instruction].flags & MPY__HAS_OPERATOR ? instruction : MPY__I_BINARY;
}

/* Numbers do not mind the order in a sum or product. For other values it is put back. */
static bool swap_constant_to_top(mpy__translator *t, mpy__op op)
{
    if ((op != MPY__I_ADD && op != MPY__I_MULTIPLY) ||
        mpy__stack_peek(t, 1).place != MPY__IS_CONSTANT ||
        mpy__stack_peek(t, 0).place == MPY__IS_CONSTANT)
        return false;
    mpy__operand top = mpy__stack_pop(t);
    mpy__operand constant = mpy__stack_pop(t);
    mpy__stack_push(t, top);
    mpy__stack_push(t, constant);
    return true;
}

/* How an instruction takes over a float, by which of its operands that is. */
typedef struct fusions {
    uint8_t as_left;
    uint8_t as_right;
} fusions;

#define FUSIONS_OF(op, name)                                                        \
    [MPY__I_##op] = { MPY__FUSION_##name##_REGISTER, MPY__FUSION_REGISTER_##name }, \
    [MPY__I_##op##_K] = { MPY__FUSION_##name##_CONSTANT, MPY__NOT_FUSED }

static const fusions fusions_of[MPY__INSTRUCTION_COUNT] = {
    FUSIONS_OF(ADD, PLUS),
    FUSIONS_OF(SUBTRACT, MINUS),
    FUSIONS_OF(MULTIPLY, TIMES),
    FUSIONS_OF(DIVIDE, OVER),
};

/* `first_free` is the lowest register whose value was dead once `next` had read it. */
static void fuse_with_previous(mpy__instruction *first, const mpy__instruction *next,
                               uint32_t first_free)
{
    if (first + first->units != next || fusions_of[first->op].as_left == MPY__NOT_FUSED ||
        first->a < first_free || next->b == next->c)
        return;
    if (next->b == first->a)
        first->fusion = fusions_of[next->op].as_left;
    else if (next->c == first->a)
        first->fusion = fusions_of[next->op].as_right;
}

void mpy__translate_operator(mpy__translator *t, mpy__binary_op op)
{
    mpy__op fast = instruction_for(op);
    bool is_swapped = swap_constant_to_top(t, fast);
    uint32_t first_free = mpy__home(t, t->depth - 2);
    mpy__instruction *instruction = mpy__emit_binary(t, fast);
    instruction->operator=(uint8_t) op;
    instruction->is_swapped = is_swapped;
    /* No slot that is left borrows those registers, or taking the operands would have moved it. */
    if (t->last_operator < t->count)
        fuse_with_previous(&t->units[t->last_operator], instruction, first_free);
    t->last_operator = (size_t)(instruction - t->units);
}
