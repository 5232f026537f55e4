/* The arguments of a call, kept for making it later, as partial and methodcaller do. */
#pragma once

#include "object/container/items.h"

typedef struct mpy__saved_call {
    const mpy__tuple *positional;
    mpy__dict *keywords;
} mpy__saved_call;

/* Keeps all but the first `skipped` positional arguments. */
mpy__saved_call mpy__save_call(mpy_vm *vm, const mpy__args *args, size_t skipped);

/* The arguments of `f(*positional, **keywords)`. Without keywords they borrow `positional`. */
mpy__args mpy__args_of(mpy_vm *vm, mpy__items positional, const mpy__dict *keywords);

/* Writes the arguments as they would be typed, with `separator` before the first. */
void mpy__saved_call_print(mpy_vm *vm, mpy__saved_call call, const char *separator,
                           mpy__writer *out);
