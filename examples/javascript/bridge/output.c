/* Gives JavaScript a pointer to its own mpy_write_fn, which only C can make. */
#include "bridge.h"

EXPORT(writer) mpy_write_fn writer(void)
{
    return host_write;
}
