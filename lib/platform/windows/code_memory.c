/* Memory for machine code on Windows. */
#include "platform/code_memory.h"

#include "platform/windows/system.h"

mpy__errno mpy__platform_map_code(size_t size, void **memory)
{
    *memory = VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    return mpy__errno_unless(*memory != NULL);
}

mpy__errno mpy__platform_seal_code(void *memory, size_t size)
{
    return mpy__errno_unless(VirtualProtect(memory, size, PAGE_EXECUTE_READ, &(DWORD){ 0 }));
}

void mpy__platform_unmap_code(void *memory, MPY__UNUSED size_t size)
{
    VirtualFree(memory, 0, MEM_RELEASE);
}
