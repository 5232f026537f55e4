/* The environment variables of the process. They are only read: writing is not thread-safe. */
#pragma once

#include "platform/platform.h"

/* Gives the variable at `*position`, which starts at 0, and moves on. False after the last. */
bool mpy__platform_next_variable(size_t *position, mpy__text *name, mpy__text *value);
