/*
 * The mount table, through which open(), os and import find every path.
 *
 * A VM has none until something is mounted. Until then every path is the system's if the VM has
 * MPY_GRANT_FILES, and is refused otherwise. In the table, the system is a mount at "/".
 */
#pragma once

#include "vm/files/volume.h"

typedef struct mpy__mount {
    struct mpy__mount *next; /* In the order of mounting, but with the one at "/" last. */
    mpy__volume *volume;
    const char *at;  /* A normal path. */
    mpy__obj object; /* What stands for it in vfs.mount(), or MPY__NULL until that is needed. */
    bool is_hosts;   /* A script can neither unmount nor cover it. */
    bool is_read_only;
} mpy__mount;

typedef struct mpy__mount_table {
    mpy__mount *first;
    const char *directory; /* The working directory, as a normal path. */
    /* If not NULL, a mount of the system's files, and the working directory is the process's. */
    const mpy__mount *follows_process;
    size_t open_files;  /* Those that hold something of the host's. */
    mpy__list *numbers; /* See mpy__file_number(). */
} mpy__mount_table;

/* It is made on first use. */
mpy__mount_table *mpy__mounts(mpy_vm *vm);

/* Puts a copy of `mount` in the table. Its `at` is any absolute path. */
mpy__errno mpy__mount_add(mpy_vm *vm, mpy__mount mount);
void mpy__mount_remove(mpy_vm *vm, const mpy__mount *mount);

/* The mount at exactly this absolute path, or NULL. */
mpy__mount *mpy__mount_at(mpy_vm *vm, const char *path);

/* Where a path leads. */
typedef struct mpy__place {
    mpy__errno error;        /* If not 0, why it leads nowhere. */
    mpy__volume *volume;     /* NULL if it is outside every mount. */
    const char *path;        /* In the volume. */
    const char *full;        /* As a normal path, or NULL if the table had no part in it. */
    const mpy__mount *mount; /* Or NULL. */
    bool is_read_only;
} mpy__place;

/* Without a file system of any kind, the place's error is EPERM. */
mpy__place mpy__place_of(mpy_vm *vm, const char *path);

/* The same for a volume on its own, which need not be mounted. */
mpy__place mpy__place_in(mpy_vm *vm, mpy__volume *volume, const char *path);

/* Can any path lead anywhere? */
static inline bool mpy__has_files(const mpy_vm *vm)
{
    return vm->grants & MPY_GRANT_FILES || (vm->roots.mounts && vm->roots.mounts->first);
}

/* The name in the directory `full` that leads to `mount`. Empty if there is none. */
mpy__text mpy__name_towards(const char *full, const mpy__mount *mount);

/* Is it "/" or on the way to a mount? Then it is a directory, even if no volume has one there. */
bool mpy__leads_to_mount(mpy_vm *vm, const mpy__place *place);

/* The working directory, as bytes. */
mpy__errno mpy__working_directory(mpy_vm *vm, mpy__obj *path);

/* A copy of `text` that ends in NUL, and the same for two texts with a '/' between. */
const char *mpy__path_new(mpy_vm *vm, mpy__text text);
const char *mpy__path_join(mpy_vm *vm, mpy__text directory, mpy__text name);
