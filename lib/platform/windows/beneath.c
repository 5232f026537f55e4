/*
 * Files beneath a directory on Windows, where only the native NtCreateFile() opens by a handle and
 * a name. Symbolic links and junctions are opened as themselves, and never read or passed through.
 */
#include "platform/beneath.h"

#include "platform/windows/system.h"

#include <winternl.h>

typedef struct wide_name {
    USHORT size; /* In bytes. */
    WCHAR text[MPY__NAME_CAPACITY];
} wide_name;

/* Other programs would take such a name for a device, whatever follows its first dot. */
static bool names_device(const char *name)
{
    static const char devices[][sizeof "CONOUT$"] = { "AUX",     "CON", "CONIN$",
                                                      "CONOUT$", "NUL", "PRN" };
    size_t size = strcspn(name, ".");
    while (size > 0 && name[size - 1] == ' ')
        size--;
    for (size_t i = 0; i < MPY__COUNT(devices); i++)
        if (size == strlen(devices[i]) && _strnicmp(name, devices[i], size) == 0)
            return true;
    bool is_port = _strnicmp(name, "COM", 3) == 0 || _strnicmp(name, "LPT", 3) == 0;
    return is_port && size == 4 && name[3] >= '0' && name[3] <= '9';
}

static bool is_plain_name(const char *name)
{
    size_t size = strlen(name);
    return size > 0 && !strpbrk(name, "\\/:*?\"<>|") && name[size - 1] != '.' &&
           name[size - 1] != ' ' && !names_device(name);
}

/* The directory itself has the empty name. */
static mpy__errno widen_name(const char *name, wide_name *wide)
{
    wide->size = 0;
    if (strcmp(name, ".") == 0)
        return 0;
    if (!is_plain_name(name))
        return MPY__EACCES;
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, name, (int)strlen(name),
                                     wide->text, MPY__NAME_CAPACITY);
    wide->size = (USHORT)(length * (int)sizeof(WCHAR));
    return mpy__errno_unless(length != 0);
}

static mpy__errno errno_of(NTSTATUS result)
{
    return result < 0 ? mpy__errno_from_system((int)RtlNtStatusToDosError(result)) : 0;
}

typedef struct request {
    ACCESS_MASK access;
    ULONG disposition;
    ULONG options;
    ULONG attributes; /* Of a file that is created. */
} request;

static mpy__errno create(const mpy__entry *entry, request how, HANDLE *handle)
{
    wide_name wide;
    mpy__errno error = widen_name(entry->name, &wide);
    if (error)
        return error;
    OBJECT_ATTRIBUTES place = {
        .Length = sizeof place,
        .RootDirectory = mpy__handle_of(entry->directory),
        .ObjectName = &(UNICODE_STRING){ wide.size, wide.size, wide.text },
        .Attributes = OBJ_CASE_INSENSITIVE,
    };
    IO_STATUS_BLOCK outcome;
    return errno_of(NtCreateFile(
        handle, how.access | FILE_READ_ATTRIBUTES | SYNCHRONIZE, &place, &outcome, NULL,
        how.attributes, MPY__SHARE_ALL, how.disposition,
        how.options | FILE_OPEN_REPARSE_POINT | FILE_SYNCHRONOUS_IO_NONALERT, NULL, 0));
}

static mpy__errno open_any(const mpy__entry *entry, ACCESS_MASK access, HANDLE *handle)
{
    return create(entry, (request){ .access = access, .disposition = FILE_OPEN }, handle);
}

/* `kind` is that of a directory or a regular file. */
static mpy__errno open_kind(const mpy__entry *entry, request how, uint32_t kind, HANDLE *handle)
{
    mpy__errno error = create(entry, how, handle);
    if (error)
        return error;
    mpy__file_status status;
    error = mpy__handle_status(*handle, &status);
    uint32_t found = error ? kind : status.mode & MPY__MODE_KIND;
    if (found != kind)
        error = found == MPY__MODE_REGULAR     ? MPY__ENOTDIR
                : found == MPY__MODE_DIRECTORY ? MPY__EISDIR
                                               : MPY__EACCES;
    return error ? mpy__close_after(*handle, error) : 0;
}

static mpy__errno open_directory(const mpy__entry *entry, ACCESS_MASK access, HANDLE *handle)
{
    request how = { .access = access, .disposition = FILE_OPEN };
    return open_kind(entry, how, MPY__MODE_DIRECTORY, handle);
}

mpy__errno mpy__platform_open_root(const char *path, mpy__descriptor *directory)
{
    mpy__wide_path wide;
    mpy__errno error = mpy__widen_path(path, &wide);
    if (error)
        return error;
    HANDLE handle = CreateFileW(wide.text, FILE_TRAVERSE | FILE_READ_ATTRIBUTES, MPY__SHARE_ALL,
                                NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return mpy__errno_unless(false);
    mpy__file_status status;
    error = mpy__handle_status(handle, &status);
    if (!error && (status.mode & MPY__MODE_KIND) != MPY__MODE_DIRECTORY)
        error = MPY__ENOTDIR;
    *directory = mpy__descriptor_of(handle);
    return error ? mpy__close_after(handle, error) : 0;
}

mpy__errno mpy__platform_enter(const mpy__entry *entry, mpy__descriptor *directory)
{
    HANDLE handle = NULL;
    mpy__errno error = open_directory(entry, FILE_TRAVERSE, &handle);
    *directory = mpy__descriptor_of(handle);
    return error;
}

mpy__errno mpy__platform_read_link_at(MPY__UNUSED const mpy__entry *entry, MPY__UNUSED char *target,
                                      MPY__UNUSED size_t capacity, MPY__UNUSED size_t *size)
{
    return MPY__EINVAL;
}

mpy__errno mpy__platform_open_at(const mpy__entry *entry, unsigned flags, uint32_t permissions,
                                 mpy__descriptor *file)
{
    ULONG creating = flags & MPY__OPEN_EXCLUSIVE ? FILE_CREATE : FILE_OPEN_IF;
    request how = { .access = mpy__access_for(flags),
                    .disposition = flags & MPY__OPEN_CREATE ? creating : FILE_OPEN,
                    .attributes = mpy__attributes_for(permissions) };
    HANDLE handle;
    mpy__errno error = open_kind(entry, how, MPY__MODE_REGULAR, &handle);
    return error ? error : mpy__finish_opening(handle, flags, file);
}

mpy__errno mpy__platform_open_directory_at(const mpy__entry *entry, mpy__directory **directory)
{
    HANDLE handle;
    mpy__errno error = open_directory(entry, FILE_LIST_DIRECTORY, &handle);
    return error ? error : mpy__handle_list(handle, directory);
}

mpy__errno mpy__platform_status_at(const mpy__entry *entry, mpy__file_status *status)
{
    HANDLE handle;
    mpy__errno error = open_any(entry, 0, &handle);
    return error ? error : mpy__close_after(handle, mpy__handle_status(handle, status));
}

/* Through "." a handle would reach the directory itself, which may be the root. */
static mpy__errno open_to_remove(const mpy__entry *entry, HANDLE *handle)
{
    return strcmp(entry->name, ".") == 0 ? MPY__EINVAL
                                         : open_any(entry, MPY__ACCESS_TO_REMOVE, handle);
}

mpy__errno mpy__platform_remove_at(const mpy__entry *entry, bool is_directory)
{
    HANDLE handle;
    mpy__errno error = open_to_remove(entry, &handle);
    return error ? error : mpy__close_after(handle, mpy__handle_remove(handle, is_directory));
}

mpy__errno mpy__platform_make_directory_at(const mpy__entry *entry,
                                           MPY__UNUSED uint32_t permissions)
{
    request how = { FILE_LIST_DIRECTORY, FILE_CREATE, FILE_DIRECTORY_FILE, FILE_ATTRIBUTE_NORMAL };
    HANDLE handle;
    mpy__errno error = create(entry, how, &handle);
    return error ? error : mpy__close_after(handle, 0);
}

static mpy__errno rename_handle(HANDLE handle, const mpy__entry *to)
{
    wide_name wide;
    mpy__errno error = widen_name(to->name, &wide);
    if (error || wide.size == 0)
        return error ? error : MPY__EINVAL;
    union {
        FILE_RENAME_INFORMATION header;
        char bytes[sizeof(FILE_RENAME_INFORMATION) + sizeof wide.text];
    } target = { { .ReplaceIfExists = TRUE,
                   .RootDirectory = mpy__handle_of(to->directory),
                   .FileNameLength = wide.size } };
    memcpy(target.bytes + offsetof(FILE_RENAME_INFORMATION, FileName), wide.text, wide.size);
    IO_STATUS_BLOCK outcome;
    return errno_of(
        NtSetInformationFile(handle, &outcome, &target, sizeof target, FileRenameInformation));
}

mpy__errno mpy__platform_rename_at(const mpy__entry *from, const mpy__entry *to)
{
    HANDLE handle;
    mpy__errno error = open_to_remove(from, &handle);
    return error ? error : mpy__close_after(handle, rename_handle(handle, to));
}

mpy__errno mpy__platform_set_permissions_at(const mpy__entry *entry, uint32_t permissions)
{
    HANDLE handle;
    mpy__errno error = open_any(entry, FILE_WRITE_ATTRIBUTES, &handle);
    return error ? error
                 : mpy__close_after(handle, mpy__handle_set_permissions(handle, permissions));
}

mpy__errno mpy__platform_set_times_at(const mpy__entry *entry, const mpy__file_time *times)
{
    HANDLE handle;
    mpy__errno error = open_any(entry, FILE_WRITE_ATTRIBUTES, &handle);
    return error ? error : mpy__close_after(handle, mpy__handle_set_times(handle, times));
}

mpy__errno mpy__platform_volume_status_at(mpy__descriptor directory, mpy__volume_status *status)
{
    return mpy__handle_volume_status(mpy__handle_of(directory), status);
}
