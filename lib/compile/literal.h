/* Values that are known while compiling: literals, and what folding makes of them. */
#pragma once

#include "base/bigint.h"
#include "compile/tree.h"

/* The largest integer that a module is given. */
enum { MPY__LITERAL_MAX_BITS = 1 << 22 };

/* Its value never changes, so nodes and tuples may share it. It is freed with the tree. */
typedef struct mpy__literal {
    uint8_t tag;       /* An mpy__constant_tag. */
    bool is_small : 1; /* An integer that fits an instruction. */
    bool is_kept : 1;  /* It is not part of the tree, and lasts until the compilation ends. */
    uint16_t depth;    /* Of the tuples in it, itself included. */
    uint32_t index;    /* 1 + its index in the module's table, or 0. */
    union {
        struct {
            mpy__bigint integer;
            mpy__limb only_limb;
        };
        double number; /* A float, or the imaginary part. */
        struct {
            mpy__text text;
            mpy__symbol *symbol; /* Of a str that is loaded as a qstr. */
        };
        struct {
            struct mpy__literal **items;
            uint32_t count;
            struct mpy__node *nodes; /* Of the items, if it was written as a tuple. */
        };
    };
} mpy__literal;

static inline mpy__literal *mpy__literal_new(mpy__compiler *compiler, mpy__constant_tag tag)
{
    mpy__literal *literal = mpy__tree_allocate(compiler, sizeof *literal);
    *literal = (mpy__literal){ .tag = (uint8_t)tag };
    return literal;
}

static inline int64_t mpy__literal_small_value(const mpy__literal *literal)
{
    return (int64_t)mpy__bigint_low_bits(literal->integer);
}

/* The same literal, or a copy, that outlives the tree. A tuple loses its nodes. */
mpy__literal *mpy__keep_literal(mpy__compiler *compiler, mpy__literal *literal);

mpy__literal *mpy__integer_literal(mpy__compiler *compiler, mpy__bigint value);
mpy__literal *mpy__float_literal(mpy__compiler *compiler, double value);
bool mpy__literal_is_true(const mpy__literal *literal);

/* Big integers in the scratch arena. Pass `&it.context`. */
typedef struct mpy__scratch_integers {
    mpy__bigint_context context;
    mpy__compiler *compiler;
} mpy__scratch_integers;

mpy__scratch_integers mpy__scratch_integers_of(mpy__compiler *compiler);

/* The value of a number token, whose text may be malformed. */
mpy__literal *mpy__read_number(mpy__compiler *compiler, mpy__text text, mpy__span where);

/* The literal's index in the module's table of constants, which is added at first sight. */
uint32_t mpy__constant_index(mpy__compiler *compiler, mpy__literal *literal, mpy__span where);

/* The texts of the qstrs from `first` on, in the module's memory. */
const mpy__text *mpy__lasting_qstrs(mpy__compiler *compiler, size_t first);

/* Gives the module its tables. */
void mpy__finish_tables(mpy__compiler *compiler);
