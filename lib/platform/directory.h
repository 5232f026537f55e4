/* Directories, and what is done to a file by its path. Paths are UTF-8 and end in NUL. */
#pragma once

#include "platform/file.h"

enum { MPY__PATH_CAPACITY = 4096 };

/* The kind of a file, as bits of its mode. Python code knows these numbers. */
enum {
    MPY__MODE_KIND = 0170000,
    MPY__MODE_DIRECTORY = 0040000,
    MPY__MODE_REGULAR = 0100000,
    MPY__MODE_LINK = 0120000,
    MPY__MODE_PIPE = 0010000
};

/* Since 1970. */
typedef struct mpy__file_time {
    int64_t seconds;
    uint32_t nanoseconds;
} mpy__file_time;

typedef struct mpy__file_status {
    uint32_t mode;
    uint32_t user;
    uint32_t group;
    uint64_t inode;
    uint64_t device;
    uint64_t link_count;
    int64_t size;
    mpy__file_time accessed;
    mpy__file_time modified;
    mpy__file_time changed;
} mpy__file_status;

/* The fields of os.statvfs(). "Available" is what a user without privileges may take. */
typedef struct mpy__volume_status {
    uint64_t block_size;
    uint64_t fragment_size;
    uint64_t blocks;
    uint64_t free_blocks;
    uint64_t available_blocks;
    uint64_t files;
    uint64_t free_files;
    uint64_t available_files;
    uint64_t flags;
    uint64_t longest_name;
} mpy__volume_status;

/* It follows symbolic links. */
mpy__errno mpy__platform_file_status(const char *path, mpy__file_status *status);
mpy__errno mpy__platform_volume_status(const char *path, mpy__volume_status *status);

/* The status of a symbolic link itself, and of a file that is open. */
mpy__errno mpy__platform_link_status(const char *path, mpy__file_status *status);
mpy__errno mpy__platform_open_status(mpy__descriptor file, mpy__file_status *status);

/* `wanted` has 4 for reading, 2 for writing and 1 for executing. */
bool mpy__platform_may_access(const char *path, uint32_t wanted);

mpy__errno mpy__platform_set_permissions(const char *path, uint32_t permissions);

/* The times of access and of modification, or NULL for now. */
mpy__errno mpy__platform_set_times(const char *path, const mpy__file_time *times);

/* The permissions that new files do not get, in the whole process. Returns the previous ones. */
uint32_t mpy__platform_set_creation_mask(uint32_t mask);

mpy__errno mpy__platform_make_hard_link(const char *target, const char *path);
mpy__errno mpy__platform_make_symbolic_link(const char *target, const char *path);
mpy__errno mpy__platform_read_link(const char *path, char target[MPY__PATH_CAPACITY]);

mpy__errno mpy__platform_remove_file(const char *path);
mpy__errno mpy__platform_rename(const char *from, const char *to);
mpy__errno mpy__platform_make_directory(const char *path, uint32_t permissions);
mpy__errno mpy__platform_remove_directory(const char *path);

/* The working directory belongs to the whole process. */
mpy__errno mpy__platform_working_directory(char path[MPY__PATH_CAPACITY]);
mpy__errno mpy__platform_change_directory(const char *path);

/* A directory that is being listed. */
typedef struct mpy__directory mpy__directory;

typedef struct mpy__directory_entry {
    const char *name; /* Valid until the next read. NULL after the last entry. */
    uint64_t inode;
} mpy__directory_entry;

mpy__errno mpy__platform_open_directory(const char *path, mpy__directory **directory);
void mpy__platform_close_directory(mpy__directory *directory);

/* It passes over "." and "..". */
mpy__errno mpy__platform_read_directory(mpy__directory *directory, mpy__directory_entry *entry);

/* The MPY__MODE_KIND bits of what the entry leads to, or 0 if that cannot be found out. */
uint32_t mpy__platform_entry_kind(mpy__directory *directory, const mpy__directory_entry *entry);
