/* Importing, and the built-in names. */
#pragma once

#include "object/class/module.h"

/* The built-in modules and names, which are a layer above. */
typedef struct mpy__library {
    /* A new module, or MPY__NULL. Unless `is_last_resort`, only one that no file may replace. */
    mpy__obj (*module)(mpy_vm *vm, mpy__obj name, bool is_last_resort);
    mpy__obj (*builtin)(mpy__obj name); /* Or MPY__NULL. */
    const struct mpy__frozen_table *frozen;
    /* The `size` bytes of a frozen file, in the heap. NULL in a build that deflates none. */
    char *(*inflate)(mpy_vm *vm, mpy__text deflated, size_t size);
} mpy__library;

/* Or MPY__NULL. It allocates nothing, so `except MemoryError` works in a full heap. */
mpy__obj mpy__find_builtin(mpy_vm *vm, mpy__obj name);

/* The built-in __import__, for code that has these globals. */
mpy__obj mpy__import(mpy_vm *vm, mpy__obj name, const mpy__dict *globals, bool wants_last,
                     int64_t level);

/* The same, as mpy__begin_call() does it. */
mpy__obj mpy__begin_import(mpy_vm *vm, mpy__obj name, const mpy__dict *globals, bool wants_last,
                           int64_t level);

/* The module of this absolute name, which may have dots. */
mpy__obj mpy__import_module(mpy_vm *vm, mpy__obj name);

/* The same, but through __import__, which a script may have replaced. */
mpy__obj mpy__import_last(mpy_vm *vm, mpy__obj name);

/* The next two, as mpy__begin_call() does it. */
mpy__obj mpy__begin_import_name(mpy_vm *vm, mpy__obj name, mpy__obj from_list, mpy__obj level);
mpy__obj mpy__begin_import_from(mpy_vm *vm, mpy__obj module, mpy__obj name);

/* The three opcodes. The first heeds a replaced __import__. */
mpy__obj mpy__import_name(mpy_vm *vm, mpy__obj name, mpy__obj from_list, mpy__obj level);
mpy__obj mpy__import_from(mpy_vm *vm, mpy__obj module, mpy__obj name);
void mpy__import_star(mpy_vm *vm, mpy__obj module);

/* Runs the module `name`, or a package's __main__, in the globals of __main__. */
void mpy__import_as_main(mpy_vm *vm, mpy__obj name);

/* Finds a module anew, and runs it in its own globals. A built-in one is left as it is. */
void mpy__reload(mpy_vm *vm, mpy__obj module);

/* Finds and loads what mpy__import_as_main() would run, but runs nothing. */
void mpy__check_main(mpy_vm *vm, mpy__obj name);
