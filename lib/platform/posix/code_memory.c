/* Memory for machine code on POSIX. */
#include "platform/code_memory.h"

#include "platform/posix/result.h"

#include <sys/mman.h>

mpy__errno mpy__platform_map_code(size_t size, void **memory)
{
    *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return *memory == MAP_FAILED ? mpy__last_errno() : 0; /* NOLINT(performance-no-int-to-ptr) */
}

mpy__errno mpy__platform_seal_code(void *memory, size_t size)
{
    return mpy__errno_of(mprotect(memory, size, PROT_READ | PROT_EXEC));
}

void mpy__platform_unmap_code(void *memory, size_t size)
{
    munmap(memory, size);
}
