/* OSError: the error numbers that Python code knows by name, and the subclass for each. */
#pragma once

#include "runtime/object.h"

/* The texts are written out, so that they depend on neither the C library nor the locale. */
#define MPY__ERRNO_NAMES(X)                                     \
    X(EPERM, "Operation not permitted")                         \
    X(ENOENT, "No such file or directory")                      \
    X(ESRCH, "No such process")                                 \
    X(EINTR, "Interrupted system call")                         \
    X(EIO, "Input/output error")                                \
    X(EBADF, "Bad file descriptor")                             \
    X(ECHILD, "No child processes")                             \
    X(EAGAIN, "Resource temporarily unavailable")               \
    X(ENOMEM, "Cannot allocate memory")                         \
    X(EACCES, "Permission denied")                              \
    X(EBUSY, "Device or resource busy")                         \
    X(EEXIST, "File exists")                                    \
    X(EXDEV, "Invalid cross-device link")                       \
    X(ENODEV, "No such device")                                 \
    X(ENOTDIR, "Not a directory")                               \
    X(EISDIR, "Is a directory")                                 \
    X(EINVAL, "Invalid argument")                               \
    X(EMFILE, "Too many open files")                            \
    X(ENOTTY, "Inappropriate ioctl for device")                 \
    X(EFBIG, "File too large")                                  \
    X(ENOSPC, "No space left on device")                        \
    X(ESPIPE, "Illegal seek")                                   \
    X(EROFS, "Read-only file system")                           \
    X(EPIPE, "Broken pipe")                                     \
    X(EDOM, "Numerical argument out of domain")                 \
    X(ERANGE, "Numerical result out of range")                  \
    X(ENAMETOOLONG, "File name too long")                       \
    X(ENOSYS, "Function not implemented")                       \
    X(ENOTEMPTY, "Directory not empty")                         \
    X(ELOOP, "Too many levels of symbolic links")               \
    X(EMSGSIZE, "Message too long")                             \
    X(ENOPROTOOPT, "Protocol not available")                    \
    X(EAFNOSUPPORT, "Address family not supported by protocol") \
    X(EOPNOTSUPP, "Operation not supported")                    \
    X(EADDRINUSE, "Address already in use")                     \
    X(EADDRNOTAVAIL, "Cannot assign requested address")         \
    X(ENETUNREACH, "Network is unreachable")                    \
    X(ECONNABORTED, "Software caused connection abort")         \
    X(ECONNRESET, "Connection reset by peer")                   \
    X(ENOBUFS, "No buffer space available")                     \
    X(EISCONN, "Transport endpoint is already connected")       \
    X(ENOTCONN, "Transport endpoint is not connected")          \
    X(ETIMEDOUT, "Connection timed out")                        \
    X(ECONNREFUSED, "Connection refused")                       \
    X(EHOSTUNREACH, "No route to host")                         \
    X(EALREADY, "Operation already in progress")                \
    X(EINPROGRESS, "Operation now in progress")

/* "ENOENT", or NULL for a number that has no name. */
const char *mpy__errno_name(int64_t number);

/* "No such file or directory" */
mpy__obj mpy__errno_text(mpy_vm *vm, int64_t number);

/* The subclass that stands for an error number, or OSError itself. */
const mpy__type *mpy__os_error_type(mpy__obj number);

/* For exception.c: these three give OSError its arguments, attributes and text. */
void mpy__os_error_init(mpy_vm *vm, mpy__obj self);
mpy__obj mpy__os_error_attribute(mpy_vm *vm, mpy__obj self, mpy__obj name);
bool mpy__os_error_print(mpy_vm *vm, mpy__obj self, mpy__writer *out);
