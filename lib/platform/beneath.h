/*
 * Files by an open directory and one name in it, for code that must stay beneath a directory.
 *
 * No call follows a symbolic link, whatever another process does meanwhile. A name is "." or has
 * no '/', and is never "..". A system on which other names lead elsewhere ("a\b", "c:", "CON")
 * refuses them with EACCES.
 */
#pragma once

#include "platform/directory.h"

enum { MPY__NAME_CAPACITY = 256 };

typedef struct mpy__entry {
    mpy__descriptor directory;
    char name[MPY__NAME_CAPACITY];
} mpy__entry;

/* These two open a directory for use in an entry, until mpy__platform_close(). */
mpy__errno mpy__platform_open_root(const char *path, mpy__descriptor *directory);
mpy__errno mpy__platform_enter(const mpy__entry *entry, mpy__descriptor *directory);

/* The target has no NUL after it. Fails if the entry is no link, or the target does not fit. */
mpy__errno mpy__platform_read_link_at(const mpy__entry *entry, char *target, size_t capacity,
                                      size_t *size);

/* Only a regular file is opened. A pipe or a device gives EACCES, and is never waited for. */
mpy__errno mpy__platform_open_at(const mpy__entry *entry, unsigned flags, uint32_t permissions,
                                 mpy__descriptor *file);

mpy__errno mpy__platform_open_directory_at(const mpy__entry *entry, mpy__directory **directory);
mpy__errno mpy__platform_status_at(const mpy__entry *entry, mpy__file_status *status);
mpy__errno mpy__platform_remove_at(const mpy__entry *entry, bool is_directory);
mpy__errno mpy__platform_make_directory_at(const mpy__entry *entry, uint32_t permissions);
mpy__errno mpy__platform_rename_at(const mpy__entry *from, const mpy__entry *to);
mpy__errno mpy__platform_set_permissions_at(const mpy__entry *entry, uint32_t permissions);
mpy__errno mpy__platform_set_times_at(const mpy__entry *entry, const mpy__file_time *times);

/* That of the volume which holds an open directory. */
mpy__errno mpy__platform_volume_status_at(mpy__descriptor directory, mpy__volume_status *status);
