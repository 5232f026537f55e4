/* POSIX reports a failure with a negative result, and its reason in errno. */
#pragma once

#include "platform/platform.h"

static inline mpy__errno mpy__errno_of(int64_t result)
{
    return result < 0 ? errno : 0;
}
