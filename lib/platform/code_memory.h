/* Memory for machine code. It is never writable and executable at once. */
#pragma once

#include "platform/platform.h"

/* Writable, and aligned to a page. `size` is not 0. */
mpy__errno mpy__platform_map_code(size_t size, void **memory);

/* Makes it executable and no longer writable. */
mpy__errno mpy__platform_seal_code(void *memory, size_t size);

void mpy__platform_unmap_code(void *memory, size_t size);
