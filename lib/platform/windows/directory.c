/*
 * Paths on Windows. The working directory is given as "/C:/name", so that all code which takes
 * paths apart can treat them as on POSIX.
 */
#include "platform/windows/system.h"

enum { FOLLOWS_LINKS = 0, KEEPS_LINKS = FILE_FLAG_OPEN_REPARSE_POINT };

/* A file or a directory that exists. */
static mpy__errno open_path(const char *path, DWORD access, DWORD links, HANDLE *handle)
{
    mpy__wide_path wide;
    mpy__errno error = mpy__widen_path(path, &wide);
    if (error)
        return error;
    *handle = CreateFileW(wide.text, access | FILE_READ_ATTRIBUTES, MPY__SHARE_ALL, NULL,
                          OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | links, NULL);
    return mpy__errno_unless(*handle != INVALID_HANDLE_VALUE);
}

static mpy__errno status_of(const char *path, DWORD links, mpy__file_status *status)
{
    HANDLE handle;
    mpy__errno error = open_path(path, 0, links, &handle);
    return error ? error : mpy__close_after(handle, mpy__handle_status(handle, status));
}

mpy__errno mpy__platform_file_status(const char *path, mpy__file_status *status)
{
    return status_of(path, FOLLOWS_LINKS, status);
}

mpy__errno mpy__platform_link_status(const char *path, mpy__file_status *status)
{
    return status_of(path, KEEPS_LINKS, status);
}

mpy__errno mpy__platform_open_status(mpy__descriptor file, mpy__file_status *status)
{
    return mpy__handle_status(mpy__handle_of(file), status);
}

mpy__errno mpy__platform_volume_status(const char *path, mpy__volume_status *status)
{
    HANDLE handle;
    mpy__errno error = open_path(path, 0, FOLLOWS_LINKS, &handle);
    return error ? error : mpy__close_after(handle, mpy__handle_volume_status(handle, status));
}

bool mpy__platform_may_access(const char *path, uint32_t wanted)
{
    mpy__file_status status;
    return mpy__platform_file_status(path, &status) == 0 && (status.mode & wanted) == wanted;
}

mpy__errno mpy__platform_set_permissions(const char *path, uint32_t permissions)
{
    HANDLE handle;
    mpy__errno error = open_path(path, FILE_WRITE_ATTRIBUTES, FOLLOWS_LINKS, &handle);
    return error ? error
                 : mpy__close_after(handle, mpy__handle_set_permissions(handle, permissions));
}

mpy__errno mpy__platform_set_times(const char *path, const mpy__file_time *times)
{
    HANDLE handle;
    mpy__errno error = open_path(path, FILE_WRITE_ATTRIBUTES, FOLLOWS_LINKS, &handle);
    return error ? error : mpy__close_after(handle, mpy__handle_set_times(handle, times));
}

/* Windows has no such mask. */
uint32_t mpy__platform_set_creation_mask(MPY__UNUSED uint32_t mask)
{
    return 0;
}

static mpy__errno widen_both(const char *first, const char *second, mpy__wide_path wide[2])
{
    mpy__errno error = mpy__widen_path(first, &wide[0]);
    return error ? error : mpy__widen_path(second, &wide[1]);
}

mpy__errno mpy__platform_make_hard_link(const char *target, const char *path)
{
    mpy__wide_path wide[2];
    mpy__errno error = widen_both(path, target, wide);
    return error ? error : mpy__errno_unless(CreateHardLinkW(wide[0].text, wide[1].text, NULL));
}

/* Links that exist are followed, but none is made or read. Making one takes a privilege. */
mpy__errno mpy__platform_make_symbolic_link(MPY__UNUSED const char *target,
                                            MPY__UNUSED const char *path)
{
    return MPY__ENOSYS;
}

mpy__errno mpy__platform_read_link(const char *path, MPY__UNUSED char target[MPY__PATH_CAPACITY])
{
    mpy__file_status status;
    mpy__errno error = mpy__platform_link_status(path, &status);
    if (error)
        return error;
    return (status.mode & MPY__MODE_KIND) == MPY__MODE_LINK ? MPY__ENOSYS : MPY__EINVAL;
}

static mpy__errno remove_path(const char *path, bool is_directory)
{
    HANDLE handle;
    mpy__errno error = open_path(path, MPY__ACCESS_TO_REMOVE, KEEPS_LINKS, &handle);
    return error ? error : mpy__close_after(handle, mpy__handle_remove(handle, is_directory));
}

mpy__errno mpy__platform_remove_file(const char *path)
{
    return remove_path(path, false);
}

mpy__errno mpy__platform_remove_directory(const char *path)
{
    return remove_path(path, true);
}

mpy__errno mpy__platform_rename(const char *from, const char *to)
{
    mpy__wide_path wide[2];
    mpy__errno error = widen_both(from, to, wide);
    if (error)
        return error;
    return mpy__errno_unless(MoveFileExW(wide[0].text, wide[1].text, MOVEFILE_REPLACE_EXISTING));
}

mpy__errno mpy__platform_make_directory(const char *path, MPY__UNUSED uint32_t permissions)
{
    mpy__wide_path wide;
    mpy__errno error = mpy__widen_path(path, &wide);
    if (!error)
        error = mpy__errno_unless(CreateDirectoryW(wide.text, NULL));
    /* For the root of a drive, Windows denies access instead. */
    bool exists = error == MPY__EACCES && GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES;
    return exists ? MPY__EEXIST : error;
}

mpy__errno mpy__platform_working_directory(char path[MPY__PATH_CAPACITY])
{
    mpy__wide_path wide;
    DWORD length = GetCurrentDirectoryW(MPY__PATH_CAPACITY, wide.text);
    if (length == 0 || length >= MPY__PATH_CAPACITY)
        return length == 0 ? mpy__errno_unless(false) : MPY__ENAMETOOLONG;
    size_t size = wide.text[1] == L':';
    path[0] = '/';
    length -= wide.text[length - 1] == L'\\';
    size_t added = mpy__narrow(wide.text, (int)length, path + size, MPY__PATH_CAPACITY - 2);
    path[size + added] = '\0';
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return added ? 0 : MPY__ENAMETOOLONG;
}

mpy__errno mpy__platform_change_directory(const char *path)
{
    mpy__wide_path wide;
    mpy__errno error = *path ? mpy__widen_path(path, &wide) : MPY__ENOENT;
    return error ? error : mpy__errno_unless(SetCurrentDirectoryW(wide.text));
}

mpy__errno mpy__platform_open_directory(const char *path, mpy__directory **directory)
{
    HANDLE handle;
    mpy__errno error = open_path(path, FILE_LIST_DIRECTORY, FOLLOWS_LINKS, &handle);
    return error ? error : mpy__handle_list(handle, directory);
}
