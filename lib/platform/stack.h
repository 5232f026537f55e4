/* The bounds of the calling thread's C stack, which grows downwards. */
#pragma once

#include "platform/platform.h"

/*
 * The lowest address that the caller's stack may reach. It is 0 if the system does not know, as on
 * a stack that the host made itself for a coroutine. It opens no file, but takes a few system
 * calls: ask once for a job, not once for a call.
 */
uintptr_t mpy__platform_stack_end(void);
