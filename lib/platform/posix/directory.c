/* Directories and paths on POSIX. An mpy__directory is a DIR. */
#include "platform/directory.h"

#include "platform/posix/convert.h"
#include "platform/posix/result.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

_Static_assert(MPY__MODE_KIND == S_IFMT && MPY__MODE_DIRECTORY == S_IFDIR &&
                   MPY__MODE_REGULAR == S_IFREG && MPY__MODE_PIPE == S_IFIFO,
               "modes are passed on as they are");

#ifdef __APPLE__
#define TIME_OF(file, which) time_from((file)->which##espec)
#else
#define TIME_OF(file, which) time_from((file)->which)
#endif

static mpy__file_time time_from(struct timespec time)
{
    return (mpy__file_time){ time.tv_sec, (uint32_t)time.tv_nsec };
}

mpy__errno mpy__posix_status(int result, const struct stat *file, mpy__file_status *status)
{
    if (result != 0)
        return mpy__last_errno();
    *status = (mpy__file_status){
        .mode = file->st_mode,
        .user = file->st_uid,
        .group = file->st_gid,
        .inode = file->st_ino,
        .device = file->st_dev,
        .link_count = file->st_nlink,
        .size = file->st_size,
        .accessed = TIME_OF(file, st_atim),
        .modified = TIME_OF(file, st_mtim),
        .changed = TIME_OF(file, st_ctim),
    };
    return 0;
}

mpy__errno mpy__platform_file_status(const char *path, mpy__file_status *status)
{
    struct stat file;
    return mpy__posix_status(stat(path, &file), &file, status);
}

mpy__errno mpy__platform_link_status(const char *path, mpy__file_status *status)
{
    struct stat file;
    return mpy__posix_status(lstat(path, &file), &file, status);
}

mpy__errno mpy__platform_open_status(mpy__descriptor file, mpy__file_status *status)
{
    struct stat found;
    return mpy__posix_status(fstat(file, &found), &found, status);
}

bool mpy__platform_may_access(const char *path, uint32_t wanted)
{
    return access(path,
                  (wanted & 4 ? R_OK : 0) | (wanted & 2 ? W_OK : 0) | (wanted & 1 ? X_OK : 0)) == 0;
}

mpy__errno mpy__platform_set_permissions(const char *path, uint32_t permissions)
{
    return mpy__errno_of(chmod(path, (mode_t)permissions));
}

mpy__errno mpy__posix_set_times(int directory, const char *path, const mpy__file_time *times,
                                int flags)
{
    struct timespec both[2] = { 0 };
    for (size_t i = 0; times && i < MPY__COUNT(both); i++) {
        both[i].tv_sec = (time_t)times[i].seconds;
        both[i].tv_nsec = (long)times[i].nanoseconds;
    }
    return mpy__errno_of(utimensat(directory, path, times ? both : NULL, flags));
}

mpy__errno mpy__platform_set_times(const char *path, const mpy__file_time *times)
{
    return mpy__posix_set_times(AT_FDCWD, path, times, 0);
}

uint32_t mpy__platform_set_creation_mask(uint32_t mask)
{
    return umask((mode_t)(mask & 0777));
}

mpy__errno mpy__platform_make_hard_link(const char *target, const char *path)
{
    return mpy__errno_of(link(target, path));
}

mpy__errno mpy__platform_make_symbolic_link(const char *target, const char *path)
{
    return mpy__errno_of(symlink(target, path));
}

mpy__errno mpy__platform_read_link(const char *path, char target[MPY__PATH_CAPACITY])
{
    ssize_t size = readlink(path, target, MPY__PATH_CAPACITY);
    if (size == MPY__PATH_CAPACITY)
        return MPY__ENAMETOOLONG;
    target[MPY__MAX(size, 0)] = '\0';
    return mpy__errno_of(size);
}

mpy__errno mpy__posix_volume_status(int result, const struct statvfs *volume,
                                    mpy__volume_status *status)
{
    if (result != 0)
        return mpy__last_errno();
    *status = (mpy__volume_status){
        .block_size = volume->f_bsize,
        .fragment_size = volume->f_frsize,
        .blocks = volume->f_blocks,
        .free_blocks = volume->f_bfree,
        .available_blocks = volume->f_bavail,
        .files = volume->f_files,
        .free_files = volume->f_ffree,
        .available_files = volume->f_favail,
        .flags = volume->f_flag,
        .longest_name = volume->f_namemax,
    };
    return 0;
}

mpy__errno mpy__platform_volume_status(const char *path, mpy__volume_status *status)
{
    struct statvfs volume;
    return mpy__posix_volume_status(statvfs(path, &volume), &volume, status);
}

mpy__errno mpy__platform_remove_file(const char *path)
{
    return mpy__errno_of(unlink(path));
}

mpy__errno mpy__platform_rename(const char *from, const char *to)
{
    return mpy__errno_of(rename(from, to));
}

mpy__errno mpy__platform_make_directory(const char *path, uint32_t permissions)
{
    return mpy__errno_of(mkdir(path, (mode_t)permissions));
}

mpy__errno mpy__platform_remove_directory(const char *path)
{
    return mpy__errno_of(rmdir(path));
}

mpy__errno mpy__platform_working_directory(char path[MPY__PATH_CAPACITY])
{
    return getcwd(path, MPY__PATH_CAPACITY) ? 0 : mpy__last_errno();
}

mpy__errno mpy__platform_change_directory(const char *path)
{
    return mpy__errno_of(chdir(path));
}

mpy__errno mpy__platform_open_directory(const char *path, mpy__directory **directory)
{
    *directory = (mpy__directory *)opendir(path);
    return *directory ? 0 : mpy__last_errno();
}

void mpy__platform_close_directory(mpy__directory *directory)
{
    closedir((DIR *)directory);
}

mpy__errno mpy__platform_read_directory(mpy__directory *directory, mpy__directory_entry *entry)
{
    const struct dirent *next;
    do {
        errno = 0; /* Only this tells a failure from the end. */
        next = readdir((DIR *)directory);
    } while (next && (strcmp(next->d_name, ".") == 0 || strcmp(next->d_name, "..") == 0));
    *entry = (mpy__directory_entry){ next ? next->d_name : NULL, next ? next->d_ino : 0 };
    return next ? 0 : mpy__last_errno();
}

uint32_t mpy__platform_entry_kind(mpy__directory *directory, const mpy__directory_entry *entry)
{
    struct stat file;
    return fstatat(dirfd((DIR *)directory), entry->name, &file, 0) == 0 ? file.st_mode & S_IFMT : 0;
}
