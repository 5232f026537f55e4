/* Between Windows's errors, text and times, and ours. */
#include "platform/windows/system.h"

#include <winsock2.h>

HANDLE mpy__handle_of(mpy__descriptor descriptor)
{
    static const DWORD streams[] = { STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE };
    if (descriptor < 0) /* Those numbers stand for the process and the thread. */
        return NULL;
    if (descriptor < MPY__STANDARD_STREAMS)
        return GetStdHandle(streams[descriptor]);
    return (HANDLE)(intptr_t)(descriptor & ~MPY__SOCKET_BIT);
}

/* clang-format off */
#define WINSOCK_ERRORS(X) \
    X(EINTR) X(EBADF) X(EACCES) X(EFAULT) X(EINVAL) X(EMFILE) X(EINPROGRESS) X(EALREADY) \
    X(ENOTSOCK) X(EDESTADDRREQ) X(EMSGSIZE) X(EPROTOTYPE) X(ENOPROTOOPT) X(EPROTONOSUPPORT) \
    X(EOPNOTSUPP) X(EAFNOSUPPORT) X(EADDRINUSE) X(EADDRNOTAVAIL) X(ENETDOWN) X(ENETUNREACH) \
    X(ENETRESET) X(ECONNABORTED) X(ECONNRESET) X(ENOBUFS) X(EISCONN) X(ENOTCONN) X(ETIMEDOUT) \
    X(ECONNREFUSED) X(EHOSTUNREACH)
/* clang-format on */

#define WINSOCK_ROW(name) { WSA##name, MPY__##name },

static const struct {
    uint16_t system;
    uint16_t ours;
} errors[] = { { ERROR_SUCCESS, 0 },
               { ERROR_ACCESS_DENIED, MPY__EACCES },
               { ERROR_ALREADY_EXISTS, MPY__EEXIST },
               { ERROR_BAD_NETPATH, MPY__ENOENT },
               { ERROR_BAD_PATHNAME, MPY__ENOENT },
               { ERROR_BROKEN_PIPE, MPY__EPIPE },
               { ERROR_CANT_RESOLVE_FILENAME, MPY__ELOOP },
               { ERROR_DELETE_PENDING, MPY__ENOENT },
               { ERROR_DIRECTORY, MPY__ENOTDIR },
               { ERROR_DIR_NOT_EMPTY, MPY__ENOTEMPTY },
               { ERROR_DISK_FULL, MPY__ENOSPC },
               { ERROR_FILENAME_EXCED_RANGE, MPY__ENAMETOOLONG },
               { ERROR_FILE_EXISTS, MPY__EEXIST },
               { ERROR_FILE_NOT_FOUND, MPY__ENOENT },
               { ERROR_FILE_TOO_LARGE, MPY__EFBIG },
               { ERROR_HANDLE_DISK_FULL, MPY__ENOSPC },
               { ERROR_INSUFFICIENT_BUFFER, MPY__ENAMETOOLONG },
               { ERROR_INVALID_DRIVE, MPY__ENOENT },
               { ERROR_INVALID_FUNCTION, MPY__EINVAL },
               { ERROR_INVALID_HANDLE, MPY__EBADF },
               { ERROR_INVALID_NAME, MPY__ENOENT },
               { ERROR_INVALID_PARAMETER, MPY__EINVAL },
               { ERROR_LOCK_VIOLATION, MPY__EACCES },
               { ERROR_NEGATIVE_SEEK, MPY__EINVAL },
               { ERROR_NOT_ENOUGH_MEMORY, MPY__ENOMEM },
               { ERROR_NOT_SAME_DEVICE, MPY__EXDEV },
               { ERROR_NOT_SUPPORTED, MPY__EOPNOTSUPP },
               { ERROR_NO_DATA, MPY__EPIPE },
               { ERROR_NO_UNICODE_TRANSLATION, MPY__EILSEQ },
               { ERROR_OPERATION_ABORTED, MPY__EINTR },
               { ERROR_OUTOFMEMORY, MPY__ENOMEM },
               { ERROR_PATH_NOT_FOUND, MPY__ENOENT },
               { ERROR_PRIVILEGE_NOT_HELD, MPY__EPERM },
               { ERROR_SHARING_VIOLATION, MPY__EBUSY },
               { ERROR_TOO_MANY_LINKS, MPY__EMLINK },
               { ERROR_TOO_MANY_OPEN_FILES, MPY__EMFILE },
               { ERROR_WRITE_PROTECT, MPY__EROFS },
               { WSAESHUTDOWN, MPY__EPIPE },
               { WSAEWOULDBLOCK, MPY__EAGAIN },
               WINSOCK_ERRORS(WINSOCK_ROW) };

mpy__errno mpy__errno_from_system(int number)
{
    for (size_t i = 0; i < MPY__COUNT(errors); i++)
        if (errors[i].system == number)
            return errors[i].ours;
    return MPY__EIO;
}

static bool starts_with_drive(const char *path)
{
    unsigned letter = ((unsigned)path[0] | 0x20) - 'a';
    return letter < 26 && path[1] == ':' && (!path[2] || path[2] == '/' || path[2] == '\\');
}

mpy__errno mpy__widen_path(const char *path, mpy__wide_path *wide)
{
    bool has_drive = path[0] == '/' && starts_with_drive(path + 1);
    int size = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path + has_drive, -1, wide->text,
                                   MPY__PATH_CAPACITY);
    if (size == 0)
        return mpy__errno_unless(false);
    if (has_drive && size == sizeof "C:") /* That alone is the drive's working directory. */
        memcpy(wide->text + 2, L"\\", sizeof L"\\");
    for (int i = 0; i < size; i++)
        wide->text[i] = wide->text[i] == L'/' ? L'\\' : wide->text[i];
    return 0;
}

size_t mpy__narrow(const WCHAR *text, int length, char *bytes, size_t capacity)
{
    int room = (int)MPY__MIN(capacity, INT32_MAX);
    return (size_t)WideCharToMultiByte(CP_UTF8, 0, text, length, bytes, room, NULL, NULL);
}

bool mpy__to_file_time(mpy__file_time time, FILETIME *result)
{
    int64_t ticks;
    int64_t rest = MPY__TICKS_BEFORE_1970 + time.nanoseconds / MPY__NANOSECONDS_PER_TICK;
    if (__builtin_mul_overflow(time.seconds, MPY__TICKS_PER_SECOND, &ticks) ||
        __builtin_add_overflow(ticks, rest, &ticks) || ticks <= 0)
        return false;
    *result = (FILETIME){ (DWORD)ticks, (DWORD)(ticks >> 32) };
    return true;
}
