/* The POSIX calls of the tests that Windows lacks. A test that it cannot serve is skipped. */
#pragma once

#include <direct.h>
#include <io.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define mkdir(path, mode) _mkdir(path)
#define realpath(path, resolved) _fullpath(resolved, path, _MAX_PATH)
#define symlink(target, path) (skip(), 0)
#define mkfifo(path, mode) (skip(), 0)
#define remove(path) (remove(path) == 0 ? 0 : _rmdir(path))

/* A thread cannot be given its stack. */
#define aligned_alloc(alignment, size) malloc(size)
#define pthread_attr_setstack(attributes, stack, size) (skip(), 0)

static inline char *mkdtemp(char *pattern)
{
    return _mktemp(pattern) && _mkdir(pattern) == 0 ? pattern : NULL;
}

static inline char *copy_to_end(char *target, const char *source)
{
    return strcpy(target, source) + strlen(source);
}

#define stpcpy copy_to_end

/* A descriptor of libmpy's is a handle here, whose lowest bits Windows ignores. */
enum { F_GETFD, FD_CLOEXEC = 1, HANDLE_IS_INHERITED = 1 };

__declspec(dllimport) int GetHandleInformation(void *handle, unsigned long *flags);

static inline int fcntl(int descriptor, int command)
{
    unsigned long flags;
    if (!GetHandleInformation((void *)(intptr_t)(descriptor & ~3), &flags))
        return -1;
    return flags & HANDLE_IS_INHERITED ? 0 : FD_CLOEXEC;
}
