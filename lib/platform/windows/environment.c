/* Facts about the process on Windows. */
#include "platform/environment.h"

#include "platform/windows/system.h"

#include <wchar.h>

size_t mpy__platform_copy_variables(char *bytes, size_t capacity)
{
    WCHAR *block = GetEnvironmentStringsW();
    if (!block)
        return 0;
    int length = 0;
    while (block[length])
        length += (int)wcslen(block + length) + 1;
    size_t size = mpy__narrow(block, length, NULL, 0);
    if (size <= capacity)
        mpy__narrow(block, length, bytes, capacity);
    FreeEnvironmentStringsW(block);
    return size;
}

int64_t mpy__platform_process_id(void)
{
    return GetCurrentProcessId();
}

int64_t mpy__platform_processor_count(void)
{
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}
