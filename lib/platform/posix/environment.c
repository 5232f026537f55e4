/* Facts about the process on POSIX. */
#include "platform/environment.h"

#include <unistd.h>

/* NOLINTNEXTLINE(readability-redundant-declaration): only some systems declare it. */
extern char **environ;

bool mpy__platform_next_variable(size_t *position, mpy__text *name, mpy__text *value)
{
    while (environ && environ[*position]) {
        const char *entry = environ[(*position)++];
        const char *equals = strchr(entry, '=');
        if (equals) {
            *name = (mpy__text){ entry, (size_t)(equals - entry) };
            *value = mpy__text_of(equals + 1);
            return true;
        }
    }
    return false;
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
