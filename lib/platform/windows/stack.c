/* The bounds of a thread's stack on Windows. */
#include "platform/stack.h"

#include "platform/windows/system.h"

/* The lowest pages are kept for reporting an overflow. */
enum { GUARD_SIZE = 16 * 1024 };

uintptr_t mpy__platform_stack_end(void)
{
    ULONG_PTR low, high;
    GetCurrentThreadStackLimits(&low, &high);
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here > low + GUARD_SIZE && here < high ? low + GUARD_SIZE : 0;
}
