/* The error numbers that Python code knows by name. */
#pragma once

#include "platform/platform.h"

/* clang-format off */
#define MPY__ERRNO_NAMES(X)                                                                 \
    X(EPERM) X(ENOENT) X(EIO) X(EBADF) X(EAGAIN) X(ENOMEM) X(EACCES) X(EEXIST) X(ENODEV)    \
    X(ENOTDIR) X(EISDIR) X(EINVAL) X(ENOSPC) X(EPIPE) X(ENOTEMPTY) X(EOPNOTSUPP)            \
    X(EADDRINUSE) X(ECONNABORTED) X(ECONNRESET) X(ENOBUFS) X(ENOTCONN) X(ETIMEDOUT)         \
    X(ECONNREFUSED) X(EHOSTUNREACH) X(EALREADY) X(EINPROGRESS) X(EMFILE) X(ESPIPE)
/* clang-format on */

/* NULL for a number that has none. */
static inline const char *mpy__errno_name(int64_t number)
{
#define MPY__ERRNO_CASE(name) \
    case name:                \
        return #name;
    switch (number) {
        MPY__ERRNO_NAMES(MPY__ERRNO_CASE)
    default:
        return NULL;
    }
}
