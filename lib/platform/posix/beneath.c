/* Files beneath a directory on POSIX: openat() and its relatives. */
#include "platform/beneath.h"

#include "platform/posix/convert.h"
#include "platform/posix/result.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Passing through a directory takes no permission to read it. */
#if defined(O_PATH)
enum { SEARCH = O_PATH | O_DIRECTORY | O_CLOEXEC };
#else
enum { SEARCH = O_RDONLY | O_DIRECTORY | O_CLOEXEC };
#endif

mpy__errno mpy__platform_open_root(const char *path, mpy__descriptor *directory)
{
    *directory = open(path, SEARCH);
    return mpy__errno_of(*directory);
}

mpy__errno mpy__platform_enter(const mpy__entry *entry, mpy__descriptor *directory)
{
    *directory = openat(entry->directory, entry->name, SEARCH | O_NOFOLLOW);
    return mpy__errno_of(*directory);
}

mpy__errno mpy__platform_read_link_at(const mpy__entry *entry, char *target, size_t capacity,
                                      size_t *size)
{
    ssize_t count = readlinkat(entry->directory, entry->name, target, capacity);
    *size = (size_t)MPY__MAX(count, 0);
    return count >= 0 && *size == capacity ? MPY__ENAMETOOLONG : mpy__errno_of(count);
}

static mpy__errno require_regular(const struct stat *file)
{
    return S_ISREG(file->st_mode) ? 0 : S_ISDIR(file->st_mode) ? MPY__EISDIR : MPY__EACCES;
}

/*
 * Merely opening a device can set it going, so the kind is looked at first. It is looked at again
 * afterwards, as the entry may have been replaced in between.
 */
mpy__errno mpy__platform_open_at(const mpy__entry *entry, unsigned flags, uint32_t permissions,
                                 mpy__descriptor *file)
{
    struct stat status;
    if (fstatat(entry->directory, entry->name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
        mpy__errno error = flags & MPY__OPEN_EXCLUSIVE ? MPY__EEXIST : require_regular(&status);
        if (error)
            return error;
    }
    int careful = O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    *file = openat(entry->directory, entry->name, mpy__posix_open_flags(flags) | careful,
                   (mode_t)permissions);
    if (*file < 0)
        return mpy__last_errno();
    mpy__errno error = fstat(*file, &status) == 0 ? require_regular(&status) : mpy__last_errno();
    if (error)
        close(*file);
    return error;
}

mpy__errno mpy__platform_open_directory_at(const mpy__entry *entry, mpy__directory **directory)
{
    int descriptor =
        openat(entry->directory, entry->name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0)
        return mpy__last_errno();
    *directory = (mpy__directory *)fdopendir(descriptor);
    mpy__errno error = *directory ? 0 : mpy__last_errno();
    if (error)
        close(descriptor);
    return error;
}

mpy__errno mpy__platform_status_at(const mpy__entry *entry, mpy__file_status *status)
{
    struct stat file;
    return mpy__posix_status(fstatat(entry->directory, entry->name, &file, AT_SYMLINK_NOFOLLOW),
                             &file, status);
}

mpy__errno mpy__platform_remove_at(const mpy__entry *entry, bool is_directory)
{
    return mpy__errno_of(unlinkat(entry->directory, entry->name, is_directory ? AT_REMOVEDIR : 0));
}

mpy__errno mpy__platform_make_directory_at(const mpy__entry *entry, uint32_t permissions)
{
    return mpy__errno_of(mkdirat(entry->directory, entry->name, (mode_t)permissions));
}

mpy__errno mpy__platform_rename_at(const mpy__entry *from, const mpy__entry *to)
{
    return mpy__errno_of(renameat(from->directory, from->name, to->directory, to->name));
}

mpy__errno mpy__platform_set_permissions_at(const mpy__entry *entry, uint32_t permissions)
{
    return mpy__errno_of(
        fchmodat(entry->directory, entry->name, (mode_t)permissions, AT_SYMLINK_NOFOLLOW));
}

mpy__errno mpy__platform_set_times_at(const mpy__entry *entry, const mpy__file_time *times)
{
    return mpy__posix_set_times(entry->directory, entry->name, times, AT_SYMLINK_NOFOLLOW);
}

mpy__errno mpy__platform_volume_status_at(mpy__descriptor directory, mpy__volume_status *status)
{
    struct statvfs volume;
    return mpy__posix_volume_status(fstatvfs(directory, &volume), &volume, status);
}
