/* POSIX reports a failure with a negative result, and its reason in errno. */
#pragma once

#include "platform/platform.h"

#include <errno.h>

static inline mpy__errno mpy__errno_from_system(int number)
{
    return mpy__errno_from_c(number);
}

static inline mpy__errno mpy__last_errno(void)
{
    return mpy__errno_from_system(errno);
}

static inline mpy__errno mpy__errno_of(int64_t result)
{
    return result < 0 ? mpy__last_errno() : 0;
}
