/* Open files on Windows. */
#include "platform/windows/system.h"

#include <winsock2.h>

enum { LARGEST_TRANSFER = 1 << 30 };

/* Without the right to write anywhere, the system itself sends every write to the end. */
DWORD mpy__access_for(unsigned flags)
{
    bool only_appends = flags & MPY__OPEN_APPEND && !(flags & MPY__OPEN_TRUNCATE);
    DWORD writing = FILE_GENERIC_WRITE & ~(DWORD)(only_appends ? FILE_WRITE_DATA : 0);
    DWORD reading = flags & MPY__OPEN_READ || !(flags & MPY__OPEN_WRITE) ? FILE_GENERIC_READ : 0;
    return FILE_READ_ATTRIBUTES | reading | (flags & MPY__OPEN_WRITE ? writing : 0);
}

DWORD mpy__attributes_for(uint32_t permissions)
{
    return permissions & 0200 ? FILE_ATTRIBUTE_NORMAL : FILE_ATTRIBUTE_READONLY;
}

mpy__errno mpy__finish_opening(HANDLE handle, unsigned flags, mpy__descriptor *file)
{
    mpy__file_status status;
    mpy__errno error = mpy__handle_status(handle, &status);
    uint32_t kind = error ? 0 : status.mode & MPY__MODE_KIND;
    if (kind == MPY__MODE_DIRECTORY)
        error = MPY__EISDIR;
    else if (kind == MPY__MODE_REGULAR && flags & MPY__OPEN_TRUNCATE && flags & MPY__OPEN_WRITE)
        error = mpy__errno_unless(SetEndOfFile(handle));
    else if (kind == MPY__MODE_REGULAR && flags & MPY__OPEN_APPEND)
        error = mpy__errno_unless(SetFilePointerEx(handle, (LARGE_INTEGER){ 0 }, NULL, FILE_END));
    *file = mpy__descriptor_of(handle);
    return error ? mpy__close_after(handle, error) : 0;
}

mpy__errno mpy__platform_open(const char *path, unsigned flags, mpy__descriptor *file)
{
    return mpy__platform_open_with(path, flags, 0666, file);
}

mpy__errno mpy__platform_open_with(const char *path, unsigned flags, uint32_t permissions,
                                   mpy__descriptor *file)
{
    mpy__wide_path wide;
    mpy__errno error = mpy__widen_path(path, &wide);
    if (error)
        return error;
    DWORD creating = flags & MPY__OPEN_EXCLUSIVE ? CREATE_NEW : OPEN_ALWAYS;
    HANDLE handle = CreateFileW(wide.text, mpy__access_for(flags), MPY__SHARE_ALL, NULL,
                                flags & MPY__OPEN_CREATE ? creating : OPEN_EXISTING,
                                mpy__attributes_for(permissions), NULL);
    if (handle != INVALID_HANDLE_VALUE)
        return mpy__finish_opening(handle, flags, file);
    error = mpy__errno_unless(false);
    DWORD attributes = error == MPY__EACCES ? GetFileAttributesW(wide.text) : 0;
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_DIRECTORY))
        return error;
    return flags & MPY__OPEN_EXCLUSIVE ? MPY__EEXIST : MPY__EISDIR;
}

mpy__errno mpy__platform_close(mpy__descriptor file)
{
    HANDLE handle = mpy__handle_of(file);
    return mpy__errno_unless(mpy__is_socket(file) ? closesocket((SOCKET)handle) == 0
                                                  : CloseHandle(handle));
}

/* Windows denies access where POSIX says that the descriptor is not open for that. */
static mpy__errno transfer_outcome(BOOL has_succeeded)
{
    mpy__errno error = mpy__errno_unless(has_succeeded);
    return error == MPY__EACCES && GetLastError() == ERROR_ACCESS_DENIED ? MPY__EBADF : error;
}

mpy__errno mpy__platform_read(mpy__descriptor file, char *bytes, size_t capacity, size_t *size)
{
    DWORD count = 0, wanted = (DWORD)MPY__MIN(capacity, LARGEST_TRANSFER);
    mpy__errno error =
        transfer_outcome(ReadFile(mpy__handle_of(file), bytes, wanted, &count, NULL));
    *size = count;
    return error == MPY__EPIPE ? 0 : error; /* That is how a pipe ends. */
}

mpy__errno mpy__platform_write(mpy__descriptor file, mpy__text data, size_t *size)
{
    DWORD count = 0, wanted = (DWORD)MPY__MIN(data.size, LARGEST_TRANSFER);
    BOOL has_succeeded = WriteFile(mpy__handle_of(file), data.bytes, wanted, &count, NULL);
    *size = count;
    return transfer_outcome(has_succeeded);
}

mpy__errno mpy__platform_seek(mpy__descriptor file, int64_t offset, mpy__whence whence,
                              int64_t *position)
{
    static const DWORD origins[] = {
        [MPY__SEEK_SET] = FILE_BEGIN, [MPY__SEEK_CUR] = FILE_CURRENT, [MPY__SEEK_END] = FILE_END
    };
    HANDLE handle = mpy__handle_of(file);
    if (GetFileType(handle) == FILE_TYPE_PIPE)
        return MPY__ESPIPE;
    LARGE_INTEGER distance = { .QuadPart = offset }, reached = { 0 };
    BOOL has_moved = SetFilePointerEx(handle, distance, &reached, origins[whence]);
    *position = reached.QuadPart;
    return mpy__errno_unless(has_moved);
}

mpy__errno mpy__platform_duplicate(mpy__descriptor file, mpy__descriptor *copy)
{
    HANDLE process = GetCurrentProcess(), handle = NULL;
    BOOL is_made = DuplicateHandle(process, mpy__handle_of(file), process, &handle, 0, FALSE,
                                   DUPLICATE_SAME_ACCESS);
    *copy = mpy__descriptor_of(handle);
    return mpy__errno_unless(is_made);
}

static mpy__errno set_end(HANDLE handle, int64_t size)
{
    FILE_END_OF_FILE_INFO end = { .EndOfFile.QuadPart = size };
    return mpy__errno_unless(
        SetFileInformationByHandle(handle, FileEndOfFileInfo, &end, sizeof end));
}

mpy__errno mpy__platform_truncate(mpy__descriptor file, int64_t size)
{
    HANDLE handle = mpy__handle_of(file);
    mpy__errno error = set_end(handle, size);
    if (error != MPY__EACCES)
        return error;
    /* A handle that may append, as an empty write shows, needs another that may truncate. */
    if (!WriteFile(handle, "", 0, &(DWORD){ 0 }, NULL))
        return MPY__EINVAL;
    HANDLE writer = ReOpenFile(handle, FILE_GENERIC_WRITE, MPY__SHARE_ALL, 0);
    return writer == INVALID_HANDLE_VALUE ? error : mpy__close_after(writer, set_end(writer, size));
}

mpy__errno mpy__platform_sync(mpy__descriptor file)
{
    mpy__errno error = mpy__errno_unless(FlushFileBuffers(mpy__handle_of(file)));
    return error == MPY__EACCES ? 0 : error; /* It is only open for reading. */
}

bool mpy__platform_is_terminal(mpy__descriptor file)
{
    return GetConsoleMode(mpy__handle_of(file), &(DWORD){ 0 });
}
