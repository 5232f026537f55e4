/* The functions of the os module that describe a file or a volume. */
#pragma once

#include "stdlib/os/paths.h"

mpy__obj mpy__os_stat(mpy_vm *vm, const mpy__args *args);
mpy__obj mpy__os_lstat(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__os_fstat(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__os_statvfs(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* os.stat() and os.statvfs() for the place that a script called `path`. */
mpy__obj mpy__os_status_at(mpy_vm *vm, const mpy__place *place, mpy__obj path, bool follows_links);
mpy__obj mpy__os_volume_status_at(mpy_vm *vm, const mpy__place *place, mpy__obj path);

/* os.stat_result, which is made when it is first needed. */
mpy__obj mpy__os_stat_class(mpy_vm *vm, size_t argc, const mpy__obj *argv);
