/* The functions of the os module that act on paths, and what the vfs module shares with them. */
#pragma once

#include "stdlib/support.h"
#include "vm/files/files.h"

#pragma GCC visibility push(hidden)
extern const mpy__builtin mpy__os_path_functions[];
#pragma GCC visibility pop

/* None, unless `error` is not 0. Then it raises the OSError for `path`. */
mpy__obj mpy__none_unless_failed(mpy_vm *vm, mpy__errno error, mpy__obj path);

/* A list of the entries of the directory that a script called `path`. */
mpy__obj mpy__os_list(mpy_vm *vm, const mpy__place *place, mpy__obj path, bool has_details);
