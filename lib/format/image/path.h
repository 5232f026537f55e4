/* The paths that the builder writes and the public walk gives out. The format allows any bytes. */
#pragma once

#include "base/utf8.h"

enum { MPY__IMAGE_MOST_NAMES = 128, MPY__IMAGE_LONGEST_PATH = 4095 };

/* Why `name` cannot be one step of a path, or NULL. */
static inline const char *mpy__image_name_fault(mpy__text name)
{
    if (name.size <= 2 && memcmp(name.bytes, "..", name.size) == 0)
        return "a name is empty, '.' or '..'";
    if (memchr(name.bytes, '/', name.size) || memchr(name.bytes, '\0', name.size))
        return "a name holds '/' or NUL";
    return mpy__utf8_valid_prefix(name, false) == name.size ? NULL : "a name is not UTF-8";
}
