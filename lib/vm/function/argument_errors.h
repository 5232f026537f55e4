/* The TypeErrors of a call that does not fit a Python function, in CPython's words. */
#pragma once

#include "vm/code.h"

/* A call whose arguments are being bound to the parameters. */
typedef struct mpy__binding_call {
    mpy_vm *vm;
    const mpy__function *function;
    const mpy__prelude *prelude;
    size_t positional_count; /* Of parameters, */
    size_t named_count;      /* and with the keyword-only ones. */
    mpy__obj *values;        /* MPY__NULL for a parameter that has none yet. */
} mpy__binding_call;

MPY__RAISES void mpy__raise_too_many_arguments(const mpy__binding_call *call, size_t given);

/* Names every positional parameter without a value, or else every keyword-only one. */
MPY__RAISES void mpy__raise_missing_arguments(const mpy__binding_call *call);

MPY__RAISES void mpy__raise_unexpected_keyword(const mpy__binding_call *call, const mpy__args *args,
                                               mpy__obj name);

/* `kind` is "argument" or "keyword argument". */
MPY__RAISES void mpy__raise_repeated_argument(const mpy__binding_call *call, const char *kind,
                                              mpy__obj name);
