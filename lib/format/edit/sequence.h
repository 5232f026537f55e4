/*
 * A function's instructions in a form that is easy to change: all of one size, each with its line,
 * and with jumps that lead to labels.
 */
#pragma once

#include "format/edit/editor.h"
#include "format/encode.h"
#include "format/opcode.h"

/* An unassigned opcode. Its operand names the place of the next instruction. */
enum { MPY__LABEL = 0 };

typedef struct mpy__item {
    int64_t operand; /* For a jump, a label. */
    uint32_t line;   /* 0 for that of the item before. */
    uint8_t opcode;  /* The first of its range, and never a short form. */
    uint8_t extra;
} mpy__item;

/* Running out of memory is remembered, for the function that encodes the sequence to report. */
typedef struct mpy__sequence {
    mpy__buffer items;
    uint32_t label_count; /* One more than the greatest that is placed or jumped to. */
} mpy__sequence;

static inline mpy__sequence mpy__sequence_new(const mpy__editor *editor)
{
    return (mpy__sequence){ .items.allocator = editor->arena.allocator };
}

static inline mpy__item *mpy__sequence_items(const mpy__sequence *sequence)
{
    return (mpy__item *)(void *)sequence->items.bytes;
}

static inline size_t mpy__sequence_count(const mpy__sequence *sequence)
{
    return sequence->items.size / sizeof(mpy__item);
}

static inline bool mpy__is_expanding_call(uint8_t opcode)
{
    return opcode == MPY__BC_CALL_FUNCTION_VAR_KW || opcode == MPY__BC_CALL_METHOD_VAR_KW;
}

/* `bits` counts the sign, as the header of a file does. */
static inline bool mpy__fits_small_int(int64_t value, uint32_t bits)
{
    return bits >= 64 || (bits != 0 && (value < 0 ? ~value : value) >> (bits - 1) == 0);
}

void mpy__sequence_add(mpy__sequence *sequence, mpy__item item);

/* Adds an instruction on the line of the last one. */
void mpy__sequence_put(mpy__sequence *sequence, uint8_t opcode, int64_t operand);

/* Frees the items, and leaves the sequence ready for use. */
void mpy__sequence_clear(mpy__sequence *sequence);

/* The instructions of verified bytecode. A label is the offset that its instruction had. */
mpy__sequence mpy__sequence_of(mpy__editor *editor, const mpy__raw_code *code);

/* The fewest free variables with which the bytecode can pass verification. */
uint32_t mpy__least_free_count(const mpy__prelude *prelude);

/* Writes an instruction other than a jump in its shortest form, and returns its end. */
enum { MPY__LONGEST_INSTRUCTION = 1 + MPY__LONGEST_VSINT };
uint8_t *mpy__encode_instruction(uint8_t *output, mpy__item item);

/* A line table being written. It is ready once the allocator is set and `line` is 1. */
typedef struct mpy__line_table {
    mpy__buffer bytes;
    uint32_t offset;
    uint32_t line;
    bool may_go_back;
} mpy__line_table;

/* Notes the line, or 0, of the instruction at `offset`. */
void mpy__line_table_add(mpy__line_table *table, uint32_t offset, uint32_t line);

typedef enum mpy__jump_sizing { MPY__JUMPS_AS_MPY_CROSS, MPY__JUMPS_SHORTEST } mpy__jump_sizing;

/* Sets the instructions and the line table in the prelude of `code`, and clears the sequence. */
bool mpy__assemble(mpy__editor *editor, mpy__sequence *sequence, mpy__jump_sizing sizing,
                   mpy__raw_code *code);
