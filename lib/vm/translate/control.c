/* Translating jumps, loops, blocks, returns and yields. */
#include "format/opcode.h"
#include "vm/translate/translator.h"

typedef mpy__translator translator;
typedef mpy__flow_instruction bytecode;

static void emit_jump(translator *t, mpy__op op, uint32_t a, size_t target)
{
    mpy__aim(t, mpy__emit(t, op, a, 0, 0), target);
}

/*
 * The FOR_ITER at `index`, with the stack settled. A jump back to it repeats it in place, so a turn
 * of the loop takes one instruction. Each copy stores the item as the first did.
 */
static void emit_next(translator *t, size_t index)
{
    const bytecode *loop = &t->flow.instructions[index];
    bool stores = !loop[1].is_target && loop[1].opcode == MPY__BC_STORE_FAST_N;
    uint32_t item =
        stores ? mpy__local_register(t, (uint64_t)loop[1].operand) : mpy__home(t, loop->depth);
    bool unpacks_two = loop[1].opcode == MPY__BC_UNPACK_SEQUENCE && loop[1].operand == 2;
    uint32_t cursor = mpy__home(t, loop->depth - MPY__ITERATOR_SLOTS);
    t->site = (mpy__site){ loop->offset, loop->block, mpy__home(t, loop->depth) };
    mpy__aim(t, mpy__emit(t, unpacks_two ? MPY__I_NEXT_PAIR : MPY__I_NEXT, item, cursor, 0),
             index + 1 + stores);
    if ((size_t)loop->operand != t->index + 1)
        emit_jump(t, MPY__I_JUMP, 0, (size_t)loop->operand);
    if (index == t->index) {
        t->index += stores;
        t->settled = t->depth = loop->depth + !stores;
    }
}

static void go_to(translator *t, size_t target)
{
    if (target < t->index && t->flow.instructions[target].opcode == MPY__BC_FOR_ITER)
        emit_next(t, target);
    else if (target != t->index + 1)
        emit_jump(t, MPY__I_JUMP, 0, target);
}

static bool is_conditional_jump(const bytecode *instruction)
{
    return instruction && (instruction->opcode == MPY__BC_POP_JUMP_IF_TRUE ||
                           instruction->opcode == MPY__BC_POP_JUMP_IF_FALSE);
}

static void jump_on_truth(translator *t, bool truth, size_t target)
{
    uint32_t value;
    mpy__stack_settle_under(t, 1);
    mpy__stack_read(t, 1, &value);
    emit_jump(t, truth ? MPY__I_JUMP_IF_TRUE : MPY__I_JUMP_IF_FALSE, value, target);
}

static mpy__op comparing_jump(mpy__binary_op op, bool truth)
{
    static const uint16_t jumps[][2] = {
        [MPY__OP_LESS] = { MPY__I_JUMP_IF_GREATER_EQUAL, MPY__I_JUMP_IF_LESS },
        [MPY__OP_GREATER] = { MPY__I_JUMP_IF_LESS_EQUAL, MPY__I_JUMP_IF_GREATER },
        [MPY__OP_EQUAL] = { MPY__I_JUMP_IF_NOT_EQUAL, MPY__I_JUMP_IF_EQUAL },
        [MPY__OP_LESS_EQUAL] = { MPY__I_JUMP_IF_GREATER, MPY__I_JUMP_IF_LESS_EQUAL },
        [MPY__OP_GREATER_EQUAL] = { MPY__I_JUMP_IF_LESS, MPY__I_JUMP_IF_GREATER_EQUAL },
        [MPY__OP_NOT_EQUAL] = { MPY__I_JUMP_IF_EQUAL, MPY__I_JUMP_IF_NOT_EQUAL },
        [MPY__OP_IN] = { MPY__I_JUMP_IF_IN, MPY__I_JUMP_IF_IN },
        [MPY__OP_IS] = { MPY__I_JUMP_IF_IS_NOT, MPY__I_JUMP_IF_IS },
        [MPY__OP_EXCEPTION_MATCH] = { MPY__I_JUMP_IF_MATCH, MPY__I_JUMP_IF_MATCH },
    };
    return jumps[op][truth];
}

/* A turn of `for i in range(n)` adds to a counter, tests it and copies it: one dispatch can do. */
static void fuse_count(translator *t, const mpy__instruction *test, size_t target)
{
    if (t->last_operator + 2 != (size_t)(test - t->units) || target > t->index)
        return;
    mpy__instruction *addition = &t->units[t->last_operator];
    if (addition->op != MPY__I_ADD_K || addition->a != test->a ||
        !mpy__is_small(addition[1].constant))
        return;
    const mpy__instruction *body = &t->units[t->labels[target]];
    bool copies = body->op == MPY__I_MOVE && body->b == addition->a;
    addition->op = test->op == MPY__I_JUMP_IF_LESS ? MPY__I_COUNT : MPY__I_COUNT_K;
    addition->c = copies ? body->a : addition->a;
    addition[1].a = (uint32_t)((const char *)(body + copies) - (const char *)addition);
}

static void jump_on_comparison(translator *t, mpy__binary_op op, bool truth, size_t target)
{
    mpy__op jump = comparing_jump(op, truth);
    uint32_t operands[2];
    mpy__instruction *instruction;
    mpy__stack_settle_under(t, 2);
    if (mpy__stack_peek(t, 0).place == MPY__IS_CONSTANT &&
        mpy__instructions[jump].constant_form != jump) {
        mpy__obj constant = mpy__stack_pop(t).constant;
        mpy__stack_read(t, 1, operands);
        instruction = mpy__emit_with_constant(t, jump, operands[0], 0, constant);
    } else {
        mpy__stack_read(t, 2, operands);
        instruction = mpy__emit(t, jump, operands[0], operands[1], 0);
    }
    instruction->operator=(uint8_t) op;
    instruction->jumps_on_true = truth;
    if (jump == MPY__I_JUMP_IF_LESS)
        fuse_count(t, instruction, target);
    mpy__aim(t, instruction, target);
}

static bool is_not(const bytecode *instruction)
{
    return instruction && instruction->opcode == MPY__BC_UNARY_OP &&
           instruction->operand == MPY__OP_NOT;
}

/* The `count` instructions that `jump` leads to, if the last is a conditional jump. Or NULL. */
static const bytecode *test_after(const translator *t, const bytecode *jump, size_t count)
{
    size_t first = (size_t)jump->operand;
    const bytecode *code = &t->flow.instructions[first];
    return first + count < t->flow.instruction_count && is_conditional_jump(&code[count - 1])
               ? code
               : NULL;
}

/* Where a conditional jump goes on for a value of this truth. The stack is settled there. */
static size_t outcome(const translator *t, const bytecode *test, bool truth)
{
    bool is_taken = (test->opcode == MPY__BC_POP_JUMP_IF_TRUE) == truth;
    return is_taken ? (size_t)test->operand : (size_t)(test - t->flow.instructions) + 1;
}

/* The links of `if a < b < c` carry their results to one test. Each can go where that would. */
static bool translate_link(translator *t, mpy__binary_op op, const bytecode *jump)
{
    bool is_last = jump && jump->opcode == MPY__BC_JUMP;
    if (!is_last && !(jump && jump->opcode == MPY__BC_JUMP_IF_FALSE_OR_POP))
        return false;
    const bytecode *code = test_after(t, jump, is_last ? 1 : 3);
    if (!code ||
        !(is_last || (code[0].opcode == MPY__BC_ROT_TWO && code[1].opcode == MPY__BC_POP_TOP)))
        return false;
    jump_on_comparison(t, op, is_last, outcome(t, is_last ? code : code + 2, is_last));
    if (is_last)
        emit_jump(t, MPY__I_JUMP, 0, outcome(t, code, false));
    t->index++;
    return true;
}

bool mpy__translate_test(translator *t, const bytecode *instruction)
{
    bool compares = instruction->opcode == MPY__BC_BINARY_OP;
    if (compares ? instruction->operand > MPY__OP_EXCEPTION_MATCH : !is_not(instruction))
        return false;
    if (compares && translate_link(t, (mpy__binary_op)instruction->operand, mpy__peek(t, 1)))
        return true;
    bool negates = compares && is_not(mpy__peek(t, 1));
    const bytecode *jump = mpy__peek(t, 1 + (size_t)negates);
    if (!is_conditional_jump(jump))
        return false;
    bool truth = (jump->opcode == MPY__BC_POP_JUMP_IF_TRUE) != negates;
    if (compares)
        jump_on_comparison(t, (mpy__binary_op)instruction->operand, truth, (size_t)jump->operand);
    else
        jump_on_truth(t, !truth, (size_t)jump->operand);
    t->index += 1 + (size_t)negates;
    return true;
}

/* Leaves the innermost block, running its handler if that is a cleanup which is still due. */
static void leave_block(translator *t, mpy__operand *record)
{
    int32_t number = t->site.block;
    const mpy__flow_block *block = &t->flow.blocks[number];
    /* What is emitted from here on must not raise into the block: its slots are gone. */
    t->site.block = block->parent;
    if (block->kind == MPY__BLOCK_EXCEPT || t->index >= block->handler)
        return;
    mpy__emit_move(t, mpy__home(t, block->depth), *record);
    emit_jump(t, MPY__I_ENTER_FINALLY, mpy__state_register(t, number), block->handler);
    if (record->place != MPY__IS_CONSTANT)
        *record = mpy__in_register(mpy__home(t, block->base));
}

static void translate_return(translator *t)
{
    if (t->site.block != MPY__NO_BLOCK)
        mpy__stack_settle_under(t, 1);
    mpy__operand value = mpy__stack_pop(t);
    /* A cleanup may change a local, so each one gets the value in its record and hands it on. */
    while (t->site.block != MPY__NO_BLOCK)
        leave_block(t, &value);
    if (value.place == MPY__IS_CONSTANT)
        mpy__emit(t, MPY__I_RETURN_K, 0, 0, 0)->constant = value.constant;
    else
        mpy__emit(t, MPY__I_RETURN, value.place, 0, 0);
}

static void translate_unwind_jump(translator *t, const bytecode *instruction)
{
    mpy__stack_settle(t);
    mpy__operand record = mpy__constant_operand(MPY__NONE);
    for (uint32_t count = instruction->extra & MPY__UNWIND_BLOCK_MASK; count != 0; count--)
        leave_block(t, &record);
    emit_jump(t, MPY__I_JUMP, 0, (size_t)instruction->operand);
}

/* Like the next, it uses the spare registers above the stack. */
static void translate_with(translator *t)
{
    t->site.dead = UINT32_MAX;
    uint32_t manager = mpy__stack_exchange(t, 1, 3);
    uint32_t enter = mpy__home(t, t->depth - 1);
    uint32_t self = mpy__home(t, t->depth);
    mpy__emit_attribute(t, MPY__I_GET_METHOD, enter, manager, MPY_QSTR___enter__)->is_for_with =
        true;
    mpy__emit_attribute(t, MPY__I_GET_METHOD, manager, manager, MPY_QSTR___exit__)->is_for_with =
        true;
    mpy__emit_call(t, MPY__I_CALL_METHOD, enter, enter, &self, 1);
}

static void translate_with_cleanup(translator *t)
{
    uint32_t state = mpy__state_register(t, t->site.block);
    t->site.dead = UINT32_MAX;
    uint32_t top = t->depth;
    uint32_t exit = mpy__stack_exchange(t, 3, 1);
    uint32_t arguments[] = { mpy__home(t, top - 2), mpy__home(t, top), mpy__home(t, top + 1),
                             mpy__home(t, top + 2) };
    mpy__emit(t, MPY__I_EXIT_ARGUMENTS, arguments[1], state, 0);
    mpy__emit_call(t, MPY__I_CALL_METHOD, arguments[1], exit, arguments, MPY__COUNT(arguments));
    mpy__emit(t, MPY__I_END_WITH, exit, arguments[1], state);
}

static void translate_yield(translator *t)
{
    uint32_t value;
    mpy__stack_take(t, 1, &value);
    mpy__emit(t, MPY__I_YIELD, mpy__stack_push_result(t), value, 0);
}

static void translate_yield_from(translator *t)
{
    mpy__operand first = mpy__stack_peek(t, 0);
    bool sends_none = first.place == MPY__IS_CONSTANT && first.constant == MPY__NONE;
    if (sends_none)
        mpy__stack_pop(t);
    uint32_t iterator = mpy__stack_exchange(t, sends_none ? 1 : 2, 1);
    uint32_t sent = mpy__home(t, t->depth);
    uint32_t unit = sizeof(mpy__instruction);
    if (sends_none)
        mpy__emit(t, MPY__I_START_DELEGATE, sent, 0, 0);
    else
        mpy__emit(t, MPY__I_JUMP, 0, 0, 2 * unit);
    mpy__emit(t, MPY__I_YIELD_DELEGATED, sent, sent, 0);
    mpy__emit(t, MPY__I_DELEGATE, sent, iterator, -unit);
}

static void translate_raise(translator *t, mpy__op op, uint32_t count)
{
    uint32_t operands[2] = { 0 };
    mpy__stack_read(t, count, operands);
    mpy__emit(t, op, operands[0], operands[1], 0);
}

bool mpy__translate_control(translator *t, const bytecode *instruction)
{
    size_t target = (size_t)instruction->operand;
    switch (instruction->opcode) {
    case MPY__BC_JUMP:
    case MPY__BC_POP_EXCEPT_JUMP:
        mpy__stack_settle(t);
        go_to(t, target);
        break;
    case MPY__BC_POP_JUMP_IF_TRUE:
    case MPY__BC_POP_JUMP_IF_FALSE:
        jump_on_truth(t, instruction->opcode == MPY__BC_POP_JUMP_IF_TRUE, target);
        break;
    case MPY__BC_JUMP_IF_TRUE_OR_POP:
    case MPY__BC_JUMP_IF_FALSE_OR_POP:
        mpy__stack_settle(t);
        jump_on_truth(t, instruction->opcode == MPY__BC_JUMP_IF_TRUE_OR_POP, target);
        break;
    case MPY__BC_FOR_ITER:
        mpy__stack_settle(t);
        emit_next(t, t->index);
        break;
    case MPY__BC_UNWIND_JUMP:
        translate_unwind_jump(t, instruction);
        break;
    case MPY__BC_RETURN_VALUE:
        translate_return(t);
        break;
    case MPY__BC_SETUP_WITH:
        translate_with(t);
        MPY__FALLTHROUGH;
    case MPY__BC_SETUP_EXCEPT:
    case MPY__BC_SETUP_FINALLY:
        mpy__stack_settle(t);
        mpy__emit_move(t, mpy__state_register(t, (int32_t)instruction->extra),
                       mpy__constant_operand(MPY__NULL));
        break;
    case MPY__BC_WITH_CLEANUP:
        translate_with_cleanup(t);
        break;
    case MPY__BC_END_FINALLY:
        mpy__emit(t, MPY__I_END_FINALLY, mpy__stack_exchange(t, 1, 0),
                  mpy__state_register(t, instruction->block), 0);
        break;
    case MPY__FLOW_JUMP_IF_UNWINDING:
        mpy__stack_settle(t);
        emit_jump(t, MPY__I_JUMP_IF_UNWINDING, mpy__state_register(t, instruction->block), target);
        break;
    case MPY__FLOW_NEXT_SECTION:
        mpy__stack_settle(t);
        t->site.block = MPY__PROLOGUE; /* The next line starts in the next section, not here. */
        mpy__emit(t, MPY__I_NEXT_SECTION, 0, 0, 0);
        break;
    case MPY__BC_YIELD_VALUE:
        translate_yield(t);
        break;
    case MPY__BC_YIELD_FROM:
        translate_yield_from(t);
        break;
    case MPY__BC_RAISE_LAST:
        translate_raise(t, MPY__I_RAISE_AGAIN, 0);
        break;
    case MPY__BC_RAISE_OBJ:
        translate_raise(t, MPY__I_RAISE, 1);
        break;
    case MPY__BC_RAISE_FROM:
        translate_raise(t, MPY__I_RAISE_FROM, 2);
        break;
    default:
        return false;
    }
    return true;
}
