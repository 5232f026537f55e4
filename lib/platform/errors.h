/* Error numbers. They are Linux's on every system, as MicroPython's are on a board. */
#pragma once

/* 0 for success, or a number such as MPY__ENOENT. Outputs are valid only after success. */
typedef int mpy__errno;

/* clang-format off */

#define MPY__ERRORS(X) \
    X(EPERM, 1) X(ENOENT, 2) X(ESRCH, 3) X(EINTR, 4) X(EIO, 5) X(ENXIO, 6) X(EBADF, 9) \
    X(ECHILD, 10) X(EAGAIN, 11) X(ENOMEM, 12) X(EACCES, 13) X(EFAULT, 14) X(EBUSY, 16) \
    X(EEXIST, 17) X(EXDEV, 18) X(ENODEV, 19) X(ENOTDIR, 20) X(EISDIR, 21) X(EINVAL, 22) \
    X(ENFILE, 23) X(EMFILE, 24) X(ENOTTY, 25) X(EFBIG, 27) X(ENOSPC, 28) X(ESPIPE, 29) \
    X(EROFS, 30) X(EMLINK, 31) X(EPIPE, 32) X(EDOM, 33) X(ERANGE, 34) X(ENAMETOOLONG, 36) \
    X(ENOSYS, 38) X(ENOTEMPTY, 39) X(ELOOP, 40) X(EOVERFLOW, 75) X(EILSEQ, 84) X(ENOTSOCK, 88) \
    X(EDESTADDRREQ, 89) X(EMSGSIZE, 90) X(EPROTOTYPE, 91) X(ENOPROTOOPT, 92) \
    X(EPROTONOSUPPORT, 93) X(EOPNOTSUPP, 95) X(EAFNOSUPPORT, 97) X(EADDRINUSE, 98) \
    X(EADDRNOTAVAIL, 99) X(ENETDOWN, 100) X(ENETUNREACH, 101) X(ENETRESET, 102) \
    X(ECONNABORTED, 103) X(ECONNRESET, 104) X(ENOBUFS, 105) X(EISCONN, 106) X(ENOTCONN, 107) \
    X(ETIMEDOUT, 110) X(ECONNREFUSED, 111) X(EHOSTUNREACH, 113) X(EALREADY, 114) \
    X(EINPROGRESS, 115)

/* clang-format on */

#define MPY__ENUMERATOR(name, number) MPY__##name = (number),
enum { MPY__ERRORS(MPY__ENUMERATOR) };
#undef MPY__ENUMERATOR

/* Our number for one of <errno.h>. */
mpy__errno mpy__errno_from_c(int number);
