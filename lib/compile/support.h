/*
 * Functions that newer syntax needs at run time. In a module for libmpy each is an intrinsic. A
 * module for a board defines the ones that it uses, in Python, ahead of its first statement.
 */
#pragma once

#include "compile/context.h"

typedef enum mpy__support {
    /* These do what the intrinsics of the same names do. */
    MPY__SUPPORT_MATCH_SEQUENCE,
    MPY__SUPPORT_MATCH_MAPPING,
    MPY__SUPPORT_MATCH_KEYS,
    MPY__SUPPORT_MATCH_REST,
    MPY__SUPPORT_MATCH_CLASS,
    /* ascii(), which only a board lacks. */
    MPY__SUPPORT_ASCII,
    MPY__SUPPORT_COUNT
} mpy__support;

/* The parser calls this for each function that the walk is going to load. */
static inline void mpy__need_support(mpy__compiler *compiler, mpy__support function)
{
    compiler->needed_support |= 1U << function;
}

/* The global that holds the function in a module for a board. */
mpy__symbol *mpy__support_name(mpy__compiler *compiler, mpy__support function);

/* The source that defines those that are needed. */
mpy__text mpy__support_source(mpy__compiler *compiler);
