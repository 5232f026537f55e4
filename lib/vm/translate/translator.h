/*
 * The state of one translation, and its model of the bytecode's stack.
 *
 * Each slot has a home register, but a value need not be there. Loading a local or a constant, and
 * duplicating or rotating, only note where the value can be found. All slots are at home wherever
 * control jumps or joins. Only a few at the top are ever away, which keeps translation linear.
 */
#pragma once

#include "format/verify/flow.h"
#include "vm/frame.h"

enum { MPY__MAX_AWAY = MPY__MAX_LISTED + 4, MPY__IS_CONSTANT = 0 };

typedef struct mpy__operand {
    uint32_t place; /* A register, or MPY__IS_CONSTANT. */
    mpy__obj constant;
} mpy__operand;

/* How far a top level has been translated. All zero, it has one section. */
typedef struct mpy__division {
    mpy__flow_sections rest;
    size_t capacity; /* Of the units that the code has. */
} mpy__division;

/* Replaces the instructions of hidden code by those of the next section. */
void mpy__translate_section(mpy_vm *vm, mpy__code *code, mpy__division *division);

typedef struct mpy__translator {
    mpy_vm *vm;
    mpy__code *code;
    mpy__division *division; /* NULL unless the code is hidden. */
    mpy__arena arena;
    mpy__flow flow;
    size_t index;   /* Of the bytecode instruction in hand. */
    mpy__site site; /* For what is emitted now. */

    mpy__instruction *units;
    mpy__site *sites;
    size_t count;
    size_t capacity;
    bool is_draft;    /* The units and sites are still on the C stack. */
    uint32_t *labels; /* The first unit of each bytecode instruction. */
    struct mpy__jump *jumps;
    uint32_t work;        /* Of the instructions since the last that surely took a step. */
    size_t last_operator; /* The unit of the latest, or SIZE_MAX / 2. */

    mpy__operand *slots; /* Those under `settled` are at home, whatever this says. */
    uint32_t depth;
    uint32_t settled;
} mpy__translator;

/* Registers */

static inline uint32_t mpy__register_at(size_t number)
{
    return (uint32_t)(sizeof(mpy__frame) + number * sizeof(mpy__obj));
}

/* Free variables go last, so that arguments always start at the first register. */
static inline uint32_t mpy__local_register(const mpy__translator *t, uint64_t local)
{
    uint32_t free_count = t->code->free_count;
    return mpy__register_at(local < free_count ? t->flow.local_count - free_count + local
                                               : local - free_count);
}

static inline uint32_t mpy__state_register(const mpy__translator *t, int32_t block)
{
    return mpy__register_at((size_t)t->flow.local_count + t->flow.blocks[block].level);
}

static inline uint32_t mpy__home(const mpy__translator *t, size_t slot)
{
    return mpy__register_at((size_t)t->flow.local_count + t->flow.max_blocks + slot);
}

/* Emitting. What these return is valid until the next is emitted. */

mpy__instruction *mpy__emit_units(mpy__translator *t, mpy__op op, size_t payload_size);
mpy__instruction *mpy__emit(mpy__translator *t, mpy__op op, uint32_t a, uint32_t b, uint32_t c);
void mpy__emit_move(mpy__translator *t, uint32_t destination, mpy__operand source);

/* Leaves the units in the heap, in no more room than they need. */
void mpy__trim_units(mpy__translator *t);

/* Makes a jump lead to the bytecode instruction at `target`. */
void mpy__aim(mpy__translator *t, mpy__instruction *instruction, size_t target);
void mpy__resolve_jumps(mpy__translator *t);

/* The bytecode instruction so far ahead, if nothing else leads to it. */
const mpy__flow_instruction *mpy__peek(const mpy__translator *t, size_t distance);

/* The stack */

static inline mpy__operand mpy__in_register(uint32_t place)
{
    return (mpy__operand){ place, MPY__NULL };
}

static inline mpy__operand mpy__constant_operand(mpy__obj value)
{
    return (mpy__operand){ MPY__IS_CONSTANT, value };
}

/* 0 is the top. */
mpy__operand mpy__stack_peek(const mpy__translator *t, uint32_t distance);
mpy__operand mpy__stack_pop(mpy__translator *t);
void mpy__stack_push(mpy__translator *t, mpy__operand operand);

/* The first register above all that the stack is using. */
uint32_t mpy__stack_end(const mpy__translator *t);

/* Brings every slot home. */
void mpy__stack_settle(mpy__translator *t);

/* Settles, pops and pushes, and returns the first register of what was popped. */
uint32_t mpy__stack_exchange(mpy__translator *t, uint32_t pops, uint32_t pushes);

/* Settles unless only the top `count` slots are away, as a jump that consumes them needs. */
void mpy__stack_settle_under(mpy__translator *t, uint32_t count);

/* Pops `count` slots as registers, deepest first. */
void mpy__stack_read(mpy__translator *t, uint32_t count, uint32_t *registers);

/* The same, for an instruction that then writes to their homes or higher. */
void mpy__stack_take(mpy__translator *t, uint32_t count, uint32_t *registers);

/* Pushes a slot that is at home, and returns its register. */
uint32_t mpy__stack_push_home(mpy__translator *t);

/* The same, or the local that the next instruction would store it in, which is then skipped. */
uint32_t mpy__stack_push_result(mpy__translator *t);

/* Call before a local changes. */
void mpy__stack_forget(mpy__translator *t, uint32_t local);

/* The instructions that jump, return, raise or concern blocks. False for any other. */
bool mpy__translate_control(mpy__translator *t, const mpy__flow_instruction *instruction);

/* A comparison or `not` together with the jump that tests it. False if none follows. */
bool mpy__translate_test(mpy__translator *t, const mpy__flow_instruction *instruction);

/* a = the attribute `name` of b, or with SET_ATTR the reverse. */
mpy__instruction *mpy__emit_attribute(mpy__translator *t, mpy__op op, uint32_t a, uint32_t b,
                                      mpy__obj name);

/* A CALL, or a CALL_METHOD whose `self` is among the `count` registers. */
void mpy__emit_call(mpy__translator *t, mpy__op op, uint32_t result, uint32_t callee,
                    const uint32_t *registers, uint32_t count);

/* `op` with a list of registers, of which `c` is the number. */
mpy__instruction *mpy__emit_list(mpy__translator *t, mpy__op op, uint32_t a, uint32_t b,
                                 const uint32_t *registers, uint32_t count);

/* The _K form of `op`. */
mpy__instruction *mpy__emit_with_constant(mpy__translator *t, mpy__op op, uint32_t a, uint32_t b,
                                          mpy__obj constant);

/* result = op(second, top), in its _K form if it has one and the top is a constant. */
mpy__instruction *mpy__emit_binary(mpy__translator *t, mpy__op op);

void mpy__translate_operator(mpy__translator *t, mpy__binary_op op);
