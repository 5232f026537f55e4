/* Random bytes from the system, fit for keys. */
#pragma once

#include "platform/platform.h"

mpy__errno mpy__platform_entropy(void *bytes, size_t size);
