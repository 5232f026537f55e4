/* Facts about the process on POSIX. */
#include "platform/environment.h"

#include <unistd.h>

/* NOLINTNEXTLINE(readability-redundant-declaration): only some systems declare it. */
extern char **environ;

size_t mpy__platform_copy_variables(char *bytes, size_t capacity)
{
    size_t total = 0;
    for (char **entry = environ; entry && *entry; entry++) {
        size_t size = strlen(*entry) + 1;
        if (total + size <= capacity)
            memcpy(bytes + total, *entry, size);
        total += size;
    }
    return total;
}

int64_t mpy__platform_process_id(void)
{
    return getpid();
}

int64_t mpy__platform_processor_count(void)
{
    int64_t count = sysconf(_SC_NPROCESSORS_ONLN);
    return MPY__MAX(count, 0);
}
