/* Open files on POSIX. */
#include "platform/file.h"

#include "platform/posix/convert.h"
#include "platform/posix/result.h"

#include <fcntl.h>
#include <unistd.h>

int mpy__posix_open_flags(unsigned flags)
{
    int access = flags & MPY__OPEN_READ ? O_RDWR : O_WRONLY;
    return (flags & MPY__OPEN_WRITE ? access : O_RDONLY) |
           (flags & MPY__OPEN_CREATE ? O_CREAT : 0) | (flags & MPY__OPEN_TRUNCATE ? O_TRUNC : 0) |
           (flags & MPY__OPEN_EXCLUSIVE ? O_EXCL : 0) | (flags & MPY__OPEN_APPEND ? O_APPEND : 0);
}

mpy__errno mpy__platform_open(const char *path, unsigned flags, mpy__descriptor *file)
{
    return mpy__platform_open_with(path, flags, 0666, file);
}

mpy__errno mpy__platform_open_with(const char *path, unsigned flags, uint32_t permissions,
                                   mpy__descriptor *file)
{
    int descriptor =
        open(path, mpy__posix_open_flags(flags) | O_CLOEXEC | O_NOCTTY, (mode_t)permissions);
    if (descriptor < 0)
        return mpy__last_errno();
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)) {
        close(descriptor);
        return MPY__EISDIR;
    }
    if (flags & MPY__OPEN_APPEND)
        lseek(descriptor, 0, SEEK_END); /* It fails for a pipe, which has no end to go to. */
    *file = descriptor;
    return 0;
}

mpy__errno mpy__platform_close(mpy__descriptor file)
{
    return mpy__errno_of(close(file));
}

mpy__errno mpy__platform_read(mpy__descriptor file, char *bytes, size_t capacity, size_t *size)
{
    ssize_t count = read(file, bytes, capacity);
    *size = (size_t)MPY__MAX(count, 0);
    return mpy__errno_of(count);
}

mpy__errno mpy__platform_write(mpy__descriptor file, mpy__text data, size_t *size)
{
    ssize_t count = write(file, data.bytes, data.size);
    *size = (size_t)MPY__MAX(count, 0);
    return mpy__errno_of(count);
}

mpy__errno mpy__platform_seek(mpy__descriptor file, int64_t offset, mpy__whence whence,
                              int64_t *position)
{
    static const int origins[] = {
        [MPY__SEEK_SET] = SEEK_SET, [MPY__SEEK_CUR] = SEEK_CUR, [MPY__SEEK_END] = SEEK_END
    };
    *position = lseek(file, offset, origins[whence]);
    return mpy__errno_of(*position);
}

mpy__errno mpy__platform_duplicate(mpy__descriptor file, mpy__descriptor *copy)
{
    *copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
    return mpy__errno_of(*copy);
}

mpy__errno mpy__platform_truncate(mpy__descriptor file, int64_t size)
{
    return mpy__errno_of(ftruncate(file, size));
}

mpy__errno mpy__platform_sync(mpy__descriptor file)
{
    return mpy__errno_of(fsync(file));
}

bool mpy__platform_is_terminal(mpy__descriptor file)
{
    return isatty(file);
}
