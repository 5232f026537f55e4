/* Environment variables on POSIX. */
#include "platform/environment.h"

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
