/* Finding and reading modules: from the host's importer, its files in memory, and the mounts. */
#pragma once

#include "object/container/sequence.h"
#include "vm/code.h"

typedef struct mpy__location {
    mpy__list *directories; /* The __path__ of a package. Otherwise NULL. */
    mpy__obj file;          /* MPY__NULL for a package with no __init__. */
    mpy__obj supplied;      /* What the host's importer gave, or MPY__NULL. */
} mpy__location;

/* sys.path */
mpy__obj mpy__search_path(mpy_vm *vm);

/* Looks for `name` in each of the `directories`. MPY__NULL stands for memory and then sys.path. */
bool mpy__locate(mpy_vm *vm, mpy__obj directories, mpy__text name, mpy__location *location);

/* Asks the host's importer for a full name. If it has no such module, `location` is left alone. */
bool mpy__locate_supplied(mpy_vm *vm, mpy__obj name, mpy__location *location);

/* Did that give the module itself, and not its source or its .mpy file? */
bool mpy__is_supplied_whole(const mpy__location *location);

/* The code at a location that has a file. */
mpy__code *mpy__load_located(mpy_vm *vm, const mpy__location *location);

mpy__code *mpy__load_file(mpy_vm *vm, mpy__obj path);

/* `contents` is a bytes, or the code of a module. False if `path` cannot name a module. */
bool mpy__add_file(mpy_vm *vm, mpy__text path, mpy__obj contents);
