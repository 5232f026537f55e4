/* Finding and reading modules: among the files that the host put in memory, and on disk. */
#pragma once

#include "object/container/sequence.h"
#include "vm/code.h"

typedef struct mpy__location {
    mpy__list *directories; /* The __path__ of a package. Otherwise NULL. */
    mpy__obj file;          /* MPY__NULL for a package with no __init__. */
} mpy__location;

/* sys.path */
mpy__obj mpy__search_path(mpy_vm *vm);

/* Looks for `name` in each of the `directories`. MPY__NULL stands for memory and then sys.path. */
bool mpy__locate(mpy_vm *vm, mpy__obj directories, mpy__text name, mpy__location *location);

mpy__code *mpy__load_file(mpy_vm *vm, mpy__obj path);

/* `contents` is a bytes, or the code of a module. False if `path` cannot name a module. */
bool mpy__add_file(mpy_vm *vm, mpy__text path, mpy__obj contents);
