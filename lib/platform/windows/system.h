/*
 * What the files for Windows share.
 *
 * A descriptor is the number of a handle, which fits in 32 bits and is a multiple of 4. That leaves
 * 0, 1 and 2 for the standard streams, and the lowest bit to mark a socket.
 */
#pragma once

#include "platform/directory.h"

#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0A00 /* Windows 10 */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { MPY__SOCKET_BIT = 1, MPY__STANDARD_STREAMS = 3 };

static inline bool mpy__is_socket(mpy__descriptor descriptor)
{
    return descriptor >= MPY__STANDARD_STREAMS && descriptor & MPY__SOCKET_BIT;
}

HANDLE mpy__handle_of(mpy__descriptor descriptor);

static inline mpy__descriptor mpy__descriptor_of(HANDLE handle)
{
    return (mpy__descriptor)(intptr_t)handle;
}

/* Our number for one of GetLastError() or Winsock. */
mpy__errno mpy__errno_from_system(int number);

static inline mpy__errno mpy__errno_unless(BOOL has_succeeded)
{
    return has_succeeded ? 0 : mpy__errno_from_system((int)GetLastError());
}

/* Text and paths */

typedef struct mpy__wide_path {
    WCHAR text[MPY__PATH_CAPACITY];
} mpy__wide_path;

/* Takes what Windows takes, and "/C:/name" for "C:\name". */
mpy__errno mpy__widen_path(const char *path, mpy__wide_path *wide);

/* The length of `text` is in units, or -1 to take it with its NUL. Returns 0 if it does not fit. */
size_t mpy__narrow(const WCHAR *text, int length, char *bytes, size_t capacity);

/* Times */

enum { MPY__TICKS_PER_SECOND = 10 * 1000 * 1000, MPY__NANOSECONDS_PER_TICK = 100 };

/* Windows counts ticks since 1601. */
#define MPY__TICKS_BEFORE_1970 (INT64_C(11644473600) * MPY__TICKS_PER_SECOND)

static inline int64_t mpy__ticks_of(FILETIME time)
{
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

/* False if Windows cannot hold that time. */
bool mpy__to_file_time(mpy__file_time time, FILETIME *result);

/* What paths and entries share, once the file is open */

/* As on POSIX, a file that is open can still be written, renamed and removed by others. */
enum { MPY__SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* The access rights for MPY__OPEN_ flags. */
DWORD mpy__access_for(unsigned flags);

/* The attributes for a new file with these permissions. */
DWORD mpy__attributes_for(uint32_t permissions);

/* Refuses a directory, and truncates or goes to the end. On failure it closes the handle. */
mpy__errno mpy__finish_opening(HANDLE handle, unsigned flags, mpy__descriptor *file);

mpy__errno mpy__handle_status(HANDLE handle, mpy__file_status *status);
mpy__errno mpy__handle_volume_status(HANDLE handle, mpy__volume_status *status);
mpy__errno mpy__handle_set_permissions(HANDLE handle, uint32_t permissions);
mpy__errno mpy__handle_set_times(HANDLE handle, const mpy__file_time *times);

/* It takes these rights, and the file goes when the handle is closed. */
enum { MPY__ACCESS_TO_REMOVE = DELETE | FILE_READ_ATTRIBUTES | FILE_WRITE_ATTRIBUTES };
mpy__errno mpy__handle_remove(HANDLE handle, bool is_directory);

/* The directory takes over the handle. On failure that is closed. */
mpy__errno mpy__handle_list(HANDLE handle, mpy__directory **directory);

/* Closes the handle, and passes on the outcome of what was done with it. */
static inline mpy__errno mpy__close_after(HANDLE handle, mpy__errno outcome)
{
    CloseHandle(handle);
    return outcome;
}
