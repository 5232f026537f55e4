/* The clock, paths, the environment and the client's streams, for POSIX and for Windows. */
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifdef _WIN32

#include <windows.h>

static const char null_device[] = "NUL";

uint64_t microseconds_now(void)
{
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)((double)count.QuadPart * 1e6 / (double)rate.QuadPart);
}

char *canonical_path(const char *path)
{
    char *full = access(path, F_OK) == 0 ? _fullpath(NULL, path, 0) : NULL;
    return full ? _strlwr(full) : NULL; /* Editors disagree even about the drive's letter. */
}

bool set_environment_variable(const char *name, const char *value)
{
    return _putenv_s(name, value) == 0;
}

static int duplicate(int descriptor)
{
    int copy = dup(descriptor);
    return copy >= 0 && setmode(copy, O_BINARY) >= 0 ? copy : -1;
}

bool channel_is_ready(const channel *self)
{
    DWORD count;
    return !PeekNamedPipe((HANDLE)_get_osfhandle(self->input), NULL, 0, NULL, &count, NULL) ||
           count != 0;
}

static bool should_retry(int descriptor, bool writes)
{
    (void)descriptor;
    (void)writes;
    return false;
}

#else

#include <poll.h>

static const char null_device[] = "/dev/null";

uint64_t microseconds_now(void)
{
    struct timespec now = { 0 };
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

char *canonical_path(const char *path)
{
    return realpath(path, NULL);
}

bool set_environment_variable(const char *name, const char *value)
{
    return setenv(name, value, 1) == 0;
}

static int duplicate(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

bool channel_is_ready(const channel *self)
{
    return poll(&(struct pollfd){ .fd = self->input, .events = POLLIN }, 1, 0) > 0;
}

/* After a read or write has failed. The client may have made its pipes non-blocking. */
static bool should_retry(int descriptor, bool writes)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    (void)poll(&(struct pollfd){ .fd = descriptor, .events = writes ? POLLOUT : POLLIN }, 1, -1);
    return true;
}

#endif

bool channel_open(channel *self)
{
    *self = (channel){ duplicate(STDIN_FILENO), duplicate(STDOUT_FILENO) };
    int nothing = open(null_device, O_RDONLY);
    return self->input >= 0 && self->output >= 0 && nothing >= 0 &&
           dup2(nothing, STDIN_FILENO) >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 &&
           close(nothing) == 0;
}

size_t channel_read(const channel *self, char *bytes, size_t capacity)
{
    for (;;) {
        ssize_t count = read(self->input, bytes, capacity);
        if (count >= 0)
            return (size_t)count;
        if (!should_retry(self->input, false))
            return 0;
    }
}

bool channel_write(const channel *self, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(self->output, bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (!should_retry(self->output, true))
            return false;
    }
    return true;
}
