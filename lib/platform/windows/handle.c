/* What is done to a file or directory on Windows through a handle, however that was opened. */
#include "platform/windows/system.h"

#include <stdlib.h>
#include <winternl.h>

enum { MODE_DEVICE = 0020000, LONGEST_NAME = 255 };

static mpy__file_time time_from(FILETIME time)
{
    int64_t ticks = mpy__ticks_of(time);
    return (mpy__file_time){
        ticks / MPY__TICKS_PER_SECOND - MPY__TICKS_BEFORE_1970 / MPY__TICKS_PER_SECOND,
        (uint32_t)(ticks % MPY__TICKS_PER_SECOND) * MPY__NANOSECONDS_PER_TICK,
    };
}

/* Other reparse points, such as files that are kept in a cloud, stand for themselves. */
static bool is_link(HANDLE handle, DWORD attributes)
{
    FILE_ATTRIBUTE_TAG_INFO info;
    return attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           (!GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &info, sizeof info) ||
            IsReparseTagNameSurrogate(info.ReparseTag));
}

static uint32_t mode_of(HANDLE handle, DWORD attributes)
{
    if (is_link(handle, attributes))
        return MPY__MODE_LINK | 0777;
    if (attributes & FILE_ATTRIBUTE_DIRECTORY)
        return MPY__MODE_DIRECTORY | 0777;
    return MPY__MODE_REGULAR | (attributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0666);
}

mpy__errno mpy__handle_status(HANDLE handle, mpy__file_status *status)
{
    DWORD type = GetFileType(handle);
    if (type == FILE_TYPE_PIPE || type == FILE_TYPE_CHAR) {
        uint32_t kind = type == FILE_TYPE_PIPE ? MPY__MODE_PIPE : MODE_DEVICE;
        *status = (mpy__file_status){ .mode = kind | 0666, .link_count = 1 };
        return 0;
    }
    BY_HANDLE_FILE_INFORMATION file;
    if (!GetFileInformationByHandle(handle, &file))
        return mpy__errno_unless(false);
    *status = (mpy__file_status){
        .mode = mode_of(handle, file.dwFileAttributes),
        .inode = (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow,
        .device = file.dwVolumeSerialNumber,
        .link_count = file.nNumberOfLinks,
        .size = (int64_t)((uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow),
        .accessed = time_from(file.ftLastAccessTime),
        .modified = time_from(file.ftLastWriteTime),
        .changed = time_from(file.ftCreationTime), /* As in CPython. */
    };
    return 0;
}

mpy__errno mpy__handle_volume_status(HANDLE handle, mpy__volume_status *status)
{
    IO_STATUS_BLOCK outcome;
    FILE_FS_FULL_SIZE_INFORMATION volume;
    NTSTATUS result = NtQueryVolumeInformationFile(handle, &outcome, &volume, sizeof volume,
                                                   FileFsFullSizeInformation);
    if (result < 0)
        return mpy__errno_from_system((int)RtlNtStatusToDosError(result));
    uint64_t block_size = (uint64_t)volume.SectorsPerAllocationUnit * volume.BytesPerSector;
    *status = (mpy__volume_status){
        .block_size = block_size,
        .fragment_size = block_size,
        .blocks = (uint64_t)volume.TotalAllocationUnits.QuadPart,
        .free_blocks = (uint64_t)volume.ActualAvailableAllocationUnits.QuadPart,
        .available_blocks = (uint64_t)volume.CallerAvailableAllocationUnits.QuadPart,
        .longest_name = LONGEST_NAME,
    };
    return 0;
}

/* All that Windows has of them is whether the file may be written. */
mpy__errno mpy__handle_set_permissions(HANDLE handle, uint32_t permissions)
{
    FILE_BASIC_INFO old;
    if (!GetFileInformationByHandleEx(handle, FileBasicInfo, &old, sizeof old))
        return mpy__errno_unless(false);
    DWORD kept = old.FileAttributes & ~(DWORD)(FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_NORMAL);
    FILE_BASIC_INFO new = { .FileAttributes = kept | mpy__attributes_for(permissions) };
    return mpy__errno_unless(SetFileInformationByHandle(handle, FileBasicInfo, &new, sizeof new));
}

mpy__errno mpy__handle_set_times(HANDLE handle, const mpy__file_time *times)
{
    FILETIME accessed, modified;
    GetSystemTimePreciseAsFileTime(&accessed);
    modified = accessed;
    if (times &&
        !(mpy__to_file_time(times[0], &accessed) && mpy__to_file_time(times[1], &modified)))
        return MPY__EINVAL;
    return mpy__errno_unless(SetFileTime(handle, NULL, &accessed, &modified));
}

static mpy__errno mark_for_removal(HANDLE handle)
{
    FILE_DISPOSITION_INFO info = { TRUE };
    return mpy__errno_unless(
        SetFileInformationByHandle(handle, FileDispositionInfo, &info, sizeof info));
}

mpy__errno mpy__handle_remove(HANDLE handle, bool is_directory)
{
    mpy__file_status status;
    mpy__errno error = mpy__handle_status(handle, &status);
    if (error)
        return error;
    if (is_directory != ((status.mode & MPY__MODE_KIND) == MPY__MODE_DIRECTORY))
        return is_directory ? MPY__ENOTDIR : MPY__EISDIR;
    error = mark_for_removal(handle);
    /* As on POSIX, a file need not be writable to be removed. */
    if (error != MPY__EACCES || mpy__handle_set_permissions(handle, 0666) != 0)
        return error;
    error = mark_for_removal(handle);
    if (error)
        mpy__handle_set_permissions(handle, status.mode);
    return error;
}

/* Listing */

struct mpy__directory {
    HANDLE handle;
    const FILE_ID_BOTH_DIR_INFO *current; /* In `batch`. NULL before the first. */
    char name[3 * LONGEST_NAME + 1];
    _Alignas(8) char batch[8 * 1024];
};

mpy__errno mpy__handle_list(HANDLE handle, mpy__directory **directory)
{
    BY_HANDLE_FILE_INFORMATION file;
    if (!GetFileInformationByHandle(handle, &file) ||
        !(file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
        return mpy__close_after(handle, MPY__ENOTDIR);
    *directory = calloc(1, sizeof **directory);
    if (!*directory)
        return mpy__close_after(handle, MPY__ENOMEM);
    (*directory)->handle = handle;
    return 0;
}

void mpy__platform_close_directory(mpy__directory *directory)
{
    CloseHandle(directory->handle);
    free(directory);
}

static bool advance(mpy__directory *self)
{
    if (self->current && self->current->NextEntryOffset != 0) {
        self->current =
            (const void *)((const char *)self->current + self->current->NextEntryOffset);
        return true;
    }
    bool has_more = GetFileInformationByHandleEx(self->handle, FileIdBothDirectoryInfo, self->batch,
                                                 sizeof self->batch);
    self->current = has_more ? (const void *)self->batch : NULL;
    return has_more;
}

mpy__errno mpy__platform_read_directory(mpy__directory *directory, mpy__directory_entry *entry)
{
    *entry = (mpy__directory_entry){ 0 };
    while (advance(directory)) {
        const FILE_ID_BOTH_DIR_INFO *info = directory->current;
        char *name = directory->name;
        int length = (int)(info->FileNameLength / sizeof(WCHAR));
        name[mpy__narrow(info->FileName, length, name, sizeof directory->name - 1)] = '\0';
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            *entry = (mpy__directory_entry){ name, (uint64_t)info->FileId.QuadPart };
            return 0;
        }
    }
    /* An empty root has not even "." to find. */
    DWORD reason = GetLastError();
    return mpy__errno_unless(reason == ERROR_NO_MORE_FILES || reason == ERROR_FILE_NOT_FOUND);
}

uint32_t mpy__platform_entry_kind(mpy__directory *directory,
                                  MPY__UNUSED const mpy__directory_entry *entry)
{
    bool is_directory = directory->current->FileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    return is_directory ? MPY__MODE_DIRECTORY : MPY__MODE_REGULAR;
}
