/* Open files. Paths are UTF-8 and end in NUL. */
#pragma once

#include "platform/platform.h"

typedef int mpy__descriptor;

/* How to open a file: one or both of the first two, and any of the rest. */
enum {
    MPY__OPEN_READ = 1,
    MPY__OPEN_WRITE = 2,
    MPY__OPEN_CREATE = 4,
    MPY__OPEN_TRUNCATE = 8,
    MPY__OPEN_EXCLUSIVE = 16, /* With MPY__OPEN_CREATE: the file must not exist. */
    MPY__OPEN_APPEND = 32,    /* It starts at the end, and every write goes there. */
};

/* The numbers are those that Python's seek() takes. */
typedef enum mpy__whence { MPY__SEEK_SET = 0, MPY__SEEK_CUR = 1, MPY__SEEK_END = 2 } mpy__whence;

/* Child processes do not inherit the file. A directory gives EISDIR. */
mpy__errno mpy__platform_open(const char *path, unsigned flags, mpy__descriptor *file);

/* The same, with the permissions for a file that it creates. */
mpy__errno mpy__platform_open_with(const char *path, unsigned flags, uint32_t permissions,
                                   mpy__descriptor *file);

/* Another descriptor for the same open file. The two share a position. */
mpy__errno mpy__platform_duplicate(mpy__descriptor file, mpy__descriptor *copy);

/* The descriptor is gone even if this fails. */
mpy__errno mpy__platform_close(mpy__descriptor file);

/* These two may move fewer bytes than asked. Reading none means the end of the file. */
mpy__errno mpy__platform_read(mpy__descriptor file, char *bytes, size_t capacity, size_t *size);
mpy__errno mpy__platform_write(mpy__descriptor file, mpy__text data, size_t *size);

mpy__errno mpy__platform_seek(mpy__descriptor file, int64_t offset, mpy__whence whence,
                              int64_t *position);

mpy__errno mpy__platform_truncate(mpy__descriptor file, int64_t size);

/* Waits until what was written is on the disk. */
mpy__errno mpy__platform_sync(mpy__descriptor file);

bool mpy__platform_is_terminal(mpy__descriptor file);
