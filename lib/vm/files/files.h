/* What can be done to a place, whichever volume it is on, and to a file that is open. */
#pragma once

#include "vm/files/mounts.h"

mpy__errno mpy__files_status(mpy_vm *vm, const mpy__place *place, bool follows_links,
                             mpy__file_status *status);

/* The MPY__MODE_KIND bits of what is there. 0 in place of any error number or OSError. */
uint32_t mpy__files_kind(mpy_vm *vm, const mpy__place *place);

/* The mounts in a directory come first, and hide its own entries of their names. */
mpy__errno mpy__files_list(mpy_vm *vm, const mpy__place *place, mpy__listing *listing);

/* `source` is what is renamed or hard-linked, and otherwise NULL. */
mpy__errno mpy__files_change(mpy_vm *vm, const mpy__place *place, const mpy__place *source,
                             mpy__change change);

mpy__errno mpy__files_measure(mpy_vm *vm, const mpy__place *place, mpy__volume_status *status);

/* The target is bytes. */
mpy__errno mpy__files_read_link(mpy_vm *vm, const mpy__place *place, mpy__obj *target);

/* Makes it the working directory. */
mpy__errno mpy__files_enter(mpy_vm *vm, const mpy__place *place);

/* Why a file cannot be opened there with these MPY__OPEN_ flags, as far as the table knows. */
mpy__errno mpy__files_may_open(mpy_vm *vm, const mpy__place *place, unsigned flags);

mpy__errno mpy__files_open(mpy_vm *vm, const mpy__place *place, unsigned flags,
                           uint32_t permissions, mpy__file **file);

/* All of a file. */
typedef struct mpy__contents {
    mpy__text text;
    void *owner;      /* Keeps the text alive. */
    bool is_constant; /* It is part of an image that never changes. */
} mpy__contents;

mpy__errno mpy__files_read_all(mpy_vm *vm, const mpy__place *place, mpy__contents *contents);

/* Open files. These act as the functions of platform/file.h do. */

mpy__errno mpy__file_read(mpy_vm *vm, mpy__file *file, char *bytes, size_t capacity, size_t *size);
mpy__errno mpy__file_write(mpy_vm *vm, mpy__file *file, mpy__text data, size_t *size);
mpy__errno mpy__file_seek(mpy_vm *vm, mpy__file *file, int64_t offset, mpy__whence whence,
                          int64_t *position);
mpy__errno mpy__file_truncate(mpy_vm *vm, mpy__file *file, int64_t size);

/* Gives up one hold on it. The last one closes it. */
mpy__errno mpy__file_close(mpy_vm *vm, mpy__file *file);

/* What stands for its descriptor. It is the VM's own, and above any of the system's. */
int64_t mpy__file_number(mpy_vm *vm, mpy__file *file);

/* The open file that has this number, or NULL. */
mpy__file *mpy__file_numbered(mpy_vm *vm, int64_t number);
