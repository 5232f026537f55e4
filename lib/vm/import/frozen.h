/*
 * Frozen modules: those written in Python, which the build compiles, verifies and stores in the
 * library as constant data.
 *
 * They can also extend a module written in C. Its folder among them has no __init__.py. A file
 * there is a submodule (os/path.py), or, if its name starts with an underscore, a companion, whose
 * __all__ lists members that it adds to the module. Either is loaded when it is first asked for.
 */
#pragma once

#include "vm/import/finder.h"

typedef enum mpy__frozen_kind {
    MPY__FROZEN_MODULE,
    MPY__FROZEN_PACKAGE,
    MPY__FROZEN_MEMBER, /* Named "module.member". Its file is the companion that defines it. */
} mpy__frozen_kind;

/* Offsets into the table's data, and not pointers, so that starting a process relocates nothing. */
typedef struct mpy__frozen_entry {
    uint32_t name; /* The full dotted name, ending in NUL. */
    uint32_t file; /* A .mpy file. */
    uint32_t file_size;
    uint32_t stored_size; /* If it is less, the file is deflated. */
    mpy__frozen_kind kind;
} mpy__frozen_entry;

typedef struct mpy__frozen_table {
    const mpy__frozen_entry *entries; /* Sorted by name. */
    size_t count;
    const char *data;
} mpy__frozen_table;

/*
 * Looks for the module with the full name `name` in `parent`, which is MPY__NULL at the top.
 * `location` comes from a search that found no file, and is left alone if this one fails too.
 */
bool mpy__locate_frozen(mpy_vm *vm, mpy__obj parent, mpy__obj name, mpy__location *location);

/* The code for a path from mpy__locate_frozen(). NULL for any other path. */
mpy__code *mpy__load_frozen(mpy_vm *vm, mpy__obj path);

/* The `load_member` of a module written in C. */
mpy__obj mpy__load_frozen_member(mpy_vm *vm, mpy__obj module, mpy__obj name);
