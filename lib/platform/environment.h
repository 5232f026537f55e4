/* Facts about the process. Its variables are only read: writing them is not thread-safe. */
#pragma once

#include "platform/platform.h"

/* Returns the size of all variables, each as NAME=VALUE and a NUL. Copies them if they fit. */
size_t mpy__platform_copy_variables(char *bytes, size_t capacity);

int64_t mpy__platform_process_id(void);

/* Those that are online, or 0 if that is not known. */
int64_t mpy__platform_processor_count(void);
