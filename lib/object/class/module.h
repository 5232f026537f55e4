/* Module objects, and the const definitions that built-in ones are made from when imported. */
#pragma once

#include "runtime/object.h"

MPY__DECLARE_TYPE(module);

typedef struct mpy__module_object {
    const mpy__type *type;
    mpy__dict *globals;
    bool is_closed; /* It takes no new attributes, as the built-in ones do not. */
    /* These two are set for a built-in module only. */
    const struct mpy__module_definition *definition;
    /*
     * Puts a member that is written in Python into `globals`, and returns it or MPY__NULL. A `name`
     * of MPY__NULL asks for all of them.
     */
    mpy__obj (*load_member)(mpy_vm *vm, mpy__obj module, mpy__obj name);
} mpy__module_object;

/* A row of a table that ends with { 0 }. */
typedef struct mpy__member {
    mpy__obj name;
    /* Either is read as `value`. Widening a pointer is not something that a linker can do. */
    union {
        mpy__obj value;     /* A small int, a qstr or an immediate. */
        const void *object; /* A const object, such as a type. */
    };
} mpy__member;

_Static_assert(sizeof(void *) == sizeof(mpy__obj) || __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "a narrow pointer must be the low half of the value");

/* Each field but `name` is optional. */
typedef struct mpy__module_definition {
    mpy__obj name;
    const mpy__builtin *functions;
    const mpy__member *members;
    void (*add_members)(mpy_vm *vm, mpy__dict *globals); /* Those that cannot be const. */
} mpy__module_definition;

mpy__module_object *mpy__module_object_new(mpy_vm *vm, mpy__obj name);

/* The globals of a module, with the members that are otherwise loaded on first use. */
mpy__dict *mpy__module_members(mpy_vm *vm, mpy__obj module);
