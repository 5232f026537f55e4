/* Directories and paths on POSIX. An mpy__directory is a DIR. */
#include "platform/directory.h"

#include "platform/posix/result.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

_Static_assert(MPY__MODE_KIND == S_IFMT && MPY__MODE_DIRECTORY == S_IFDIR &&
                   MPY__MODE_REGULAR == S_IFREG,
               "modes are passed on as they are");

mpy__errno mpy__platform_file_status(const char *path, mpy__file_status *status)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return errno;
    *status = (mpy__file_status){
        .mode = file.st_mode,
        .user = file.st_uid,
        .group = file.st_gid,
        .inode = file.st_ino,
        .device = file.st_dev,
        .link_count = file.st_nlink,
        .size = file.st_size,
        .accessed = file.st_atime,
        .modified = file.st_mtime,
        .changed = file.st_ctime,
    };
    return 0;
}

mpy__errno mpy__platform_volume_status(const char *path, mpy__volume_status *status)
{
    struct statvfs volume;
    if (statvfs(path, &volume) != 0)
        return errno;
    *status = (mpy__volume_status){
        .block_size = volume.f_bsize,
        .fragment_size = volume.f_frsize,
        .blocks = volume.f_blocks,
        .free_blocks = volume.f_bfree,
        .available_blocks = volume.f_bavail,
        .files = volume.f_files,
        .free_files = volume.f_ffree,
        .available_files = volume.f_favail,
        .flags = volume.f_flag,
        .longest_name = volume.f_namemax,
    };
    return 0;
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
    return getcwd(path, MPY__PATH_CAPACITY) ? 0 : errno;
}

mpy__errno mpy__platform_change_directory(const char *path)
{
    return mpy__errno_of(chdir(path));
}

mpy__errno mpy__platform_open_directory(const char *path, mpy__directory **directory)
{
    *directory = (mpy__directory *)opendir(path);
    return *directory ? 0 : errno;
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
    return next ? 0 : errno;
}

uint32_t mpy__platform_entry_kind(mpy__directory *directory, const mpy__directory_entry *entry)
{
    struct stat file;
    return fstatat(dirfd((DIR *)directory), entry->name, &file, 0) == 0 ? file.st_mode & S_IFMT : 0;
}
