/*
 * system.h on Windows. windows.manifest makes UTF-8 the process's code page, so that arguments and
 * the paths given to the C library and to the functions that end in A are UTF-8.
 */
#define _CRT_RAND_S /* NOLINT(bugprone-reserved-identifier): it asks for rand_s(). */
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0A00
#define WIN32_LEAN_AND_MEAN

#include "paths.h"
#include "system.h"

#include <ctype.h>
#include <direct.h>
#include <errno.h>
#include <io.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { NANOSECONDS_PER_TICK = 100, CONTROL_Z = 0x1A, LONGEST_LINE = 4096 };

/* Sets errno, and returns false. */
static bool fail(void)
{
    DWORD reason = GetLastError();
    bool is_missing = reason == ERROR_FILE_NOT_FOUND || reason == ERROR_PATH_NOT_FOUND ||
                      reason == ERROR_INVALID_NAME;
    bool is_denied = reason == ERROR_ACCESS_DENIED || reason == ERROR_SHARING_VIOLATION;
    errno = is_missing ? ENOENT : is_denied ? EACCES : reason == ERROR_DISK_FULL ? ENOSPC : EIO;
    return false;
}

/* The process */

static UINT console_code_page;
static _Atomic signal_handler interrupt_handler;

static void restore_console(void)
{
    (void)fflush(stdout);
    SetConsoleOutputCP(console_code_page);
}

void start_process(void)
{
    _fmode = _O_BINARY;
    for (int descriptor = 0; descriptor <= 2; descriptor++)
        (void)_setmode(descriptor, _O_BINARY);
    console_code_page = GetConsoleOutputCP();
    if (console_code_page != 0 && SetConsoleOutputCP(CP_UTF8))
        (void)atexit(restore_console);
}

/* Such a write only fails. */
void survive_closed_pipes(void)
{
}

/* Windows calls it on a thread of its own. */
static BOOL WINAPI on_console_event(DWORD event)
{
    signal_handler handler = interrupt_handler;
    if (event != CTRL_C_EVENT || !handler)
        return FALSE;
    handler(SIGINT);
    return TRUE;
}

void catch_interrupt(signal_handler handler)
{
    interrupt_handler = handler;
    SetConsoleCtrlHandler(on_console_event, handler != NULL);
}

void catch_fatal_signals(signal_handler handler)
{
    catch_interrupt(handler);
}

size_t processor_count(void)
{
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

size_t main_stack_size(void)
{
    ULONG_PTR low, high;
    GetCurrentThreadStackLimits(&low, &high);
    return high - low;
}

bool fill_with_entropy(uint64_t *number)
{
    unsigned low = 0, high = 0;
    bool is_filled = rand_s(&low) == 0 && rand_s(&high) == 0;
    *number = (uint64_t)high << 32 | low;
    return is_filled;
}

/* A colon separates too, unless it belongs to a drive. */
size_t first_entry_size(const char *entries)
{
    size_t drive = isalpha((unsigned char)entries[0]) && entries[1] == ':' ? 2 : 0;
    return drive + strcspn(entries + drive, ";:");
}

/* Files */

static HANDLE open_to_inspect(const char *path)
{
    return CreateFileA(path, FILE_READ_ATTRIBUTES,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static uint64_t joined(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static path_status status_of_handle(HANDLE handle)
{
    BY_HANDLE_FILE_INFORMATION file;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &file))
        return (path_status){ .kind = PATH_SPECIAL };
    uint64_t ticks =
        joined(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime);
    return (path_status){
        .kind = file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_DIRECTORY : PATH_FILE,
        .id = { file.dwVolumeSerialNumber, joined(file.nFileIndexHigh, file.nFileIndexLow) },
        .size = joined(file.nFileSizeHigh, file.nFileSizeLow),
        .modified = (int64_t)((ticks - UINT64_C(116444736000000000)) * NANOSECONDS_PER_TICK),
    };
}

path_status status_of(const char *path)
{
    HANDLE handle = open_to_inspect(path);
    if (handle == INVALID_HANDLE_VALUE) {
        fail();
        return (path_status){ .kind = PATH_MISSING };
    }
    path_status status = status_of_handle(handle);
    CloseHandle(handle);
    return status;
}

path_status status_of_stream(FILE *stream)
{
    return status_of_handle((HANDLE)_get_osfhandle(_fileno(stream)));
}

bool is_link(const char *path)
{
    WIN32_FIND_DATAA found;
    HANDLE search = FindFirstFileA(path, &found);
    return search != INVALID_HANDLE_VALUE && FindClose(search) &&
           found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           IsReparseTagNameSurrogate(found.dwReserved0);
}

bool touch_file(const char *path)
{
    HANDLE handle = CreateFileA(path, FILE_WRITE_ATTRIBUTES, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                NULL, OPEN_EXISTING, 0, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return fail();
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    bool is_done = SetFileTime(handle, NULL, &now, &now) || fail();
    CloseHandle(handle);
    return is_done;
}

/* From "\\?\C:\name" to "C:/name", and from "\\?\UNC\server" to "//server". */
static char *usual_spelling(char *final)
{
    for (char *slash = final; (slash = strchr(slash, '\\'));)
        *slash = '/';
    if (strncmp(final, "//?/UNC/", strlen("//?/UNC/")) != 0)
        return final + strlen("//?/");
    char *start = final + strlen("//?/UN");
    *start = '/';
    return start;
}

char *real_path(const char *path)
{
    char final[LONGEST_LINE];
    HANDLE handle = open_to_inspect(path);
    if (handle == INVALID_HANDLE_VALUE) {
        fail();
        return NULL;
    }
    DWORD size = GetFinalPathNameByHandleA(handle, final, sizeof final, 0);
    CloseHandle(handle);
    errno = ENAMETOOLONG;
    return size > 0 && size < sizeof final ? _strdup(usual_spelling(final)) : NULL;
}

bool create_directory(const char *path)
{
    return _mkdir(path) == 0;
}

bool rename_over(const char *from, const char *to)
{
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) || fail();
}

void set_permissions(int descriptor, mode_t mode)
{
    (void)descriptor;
    (void)mode;
}

bool reserve_space(int descriptor, size_t size)
{
    FILE_ALLOCATION_INFO room = { .AllocationSize.QuadPart = (LONGLONG)size };
    return room.AllocationSize.QuadPart <= _filelengthi64(descriptor) ||
           SetFileInformationByHandle((HANDLE)_get_osfhandle(descriptor), FileAllocationInfo, &room,
                                      sizeof room) ||
           GetLastError() != ERROR_DISK_FULL || fail();
}

/* The standard streams */

void lock_stream(FILE *stream)
{
    _lock_file(stream);
}

void unlock_stream(FILE *stream)
{
    _unlock_file(stream);
}

/* A console gives whole lines of UTF-16. Ctrl-Z at the start of one ends the input. */
static ssize_t read_console(HANDLE console, char *bytes, size_t capacity)
{
    WCHAR line[LONGEST_LINE];
    DWORD length = 0, most = (DWORD)min(capacity / 3, LONGEST_LINE);
    SetLastError(0);
    if (!ReadConsoleW(console, line, most, &length, NULL) || length == 0) {
        errno = GetLastError() == ERROR_OPERATION_ABORTED ? EINTR : EIO;
        return -1;
    }
    if (line[0] == CONTROL_Z)
        return 0;
    if (length >= 2 && line[length - 2] == L'\r' && line[length - 1] == L'\n')
        line[--length - 1] = L'\n';
    return WideCharToMultiByte(CP_UTF8, 0, line, (int)length, bytes, (int)capacity, NULL, NULL);
}

ssize_t read_standard_input(char *bytes, size_t capacity)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    return GetConsoleMode(input, &(DWORD){ 0 }) ? read_console(input, bytes, capacity)
                                                : _read(0, bytes, (unsigned)capacity);
}

/* A console has input once Enter is among its events. */
static bool has_line(HANDLE console)
{
    INPUT_RECORD events[1024];
    DWORD count = 0;
    PeekConsoleInputW(console, events, sizeof events / sizeof *events, &count);
    for (const INPUT_RECORD *event = events; event < events + count; event++)
        if (event->EventType == KEY_EVENT && event->Event.KeyEvent.bKeyDown &&
            event->Event.KeyEvent.uChar.UnicodeChar == L'\r')
            return true;
    return false;
}

bool has_standard_input(void)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD count;
    if (GetConsoleMode(input, &(DWORD){ 0 }))
        return has_line(input);
    return !PeekNamedPipe(input, NULL, 0, NULL, &count, NULL) || count != 0;
}

/* Reading is what waits here, and Ctrl-C ends that. */
void wait_for_standard_input(bool (*is_interrupted)(void))
{
    (void)is_interrupted;
}

size_t terminal_width(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen))
        return 0;
    return (size_t)screen.srWindow.Right - (size_t)screen.srWindow.Left + 1;
}
