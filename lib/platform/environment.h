/* Facts about the process. Its variables are only read: writing them is not thread-safe. */
#pragma once

#include "platform/platform.h"

/* Gives the variable at `*position`, which starts at 0, and moves on. False after the last. */
bool mpy__platform_next_variable(size_t *position, mpy__text *name, mpy__text *value);

int64_t mpy__platform_process_id(void);

/* Those that are online, or 0 if that is not known. */
int64_t mpy__platform_processor_count(void);
