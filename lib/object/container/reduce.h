/* __reduce__, which tells the copy module how to build an object again. */
#pragma once

#include "runtime/object.h"

/* Each part is optional. */
typedef struct mpy__recipe {
    size_t argc; /* For calling the type. */
    const mpy__obj *argv;
    mpy__obj items; /* An iterable of what to append. */
    mpy__obj pairs; /* An iterable of the keys and values to set. */
} mpy__recipe;

/* (type, arguments, state[, items, pairs]), where the state is the attributes of `object`. */
mpy__obj mpy__reduce(mpy_vm *vm, mpy__obj object, mpy__recipe recipe);
