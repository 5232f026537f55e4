/* The library's version, and the names of its statuses. */
#include "base/base.h"

_Static_assert(MPY_VERSION_MAJOR == MPY__VERSION_MAJOR && MPY_VERSION_MINOR == MPY__VERSION_MINOR &&
                   MPY_VERSION_PATCH == MPY__VERSION_PATCH,
               "core.h and meson.build name the same version");

const char *mpy_version(void)
{
    return MPY__VERSION;
}

uint32_t mpy_version_number(void)
{
    return MPY_VERSION_NUMBER;
}

const char *mpy_status_text(mpy_status status)
{
    static const char *const texts[] = {
        [MPY_OK] = "success",
        [MPY_ERR_NOMEM] = "out of memory",
        [MPY_ERR_INVALID] = "invalid argument",
        [MPY_ERR_RAISED] = "uncaught exception",
        [MPY_ERR_SYNTAX] = "source does not compile",
        [MPY_ERR_DAMAGED] = "damaged .mpy file",
        [MPY_ERR_INCOMPATIBLE] = "incompatible .mpy file",
        [MPY_ERR_VERIFY] = "bytecode fails verification",
        [MPY_ERR_IO] = "input or output failed",
        [MPY_ERR_NOT_FOUND] = "not found",
        [MPY_ERR_RANGE] = "out of range",
        [MPY_ERR_TYPE] = "wrong type",
        [MPY_ERR_HANDLE] = "invalid value handle",
        [MPY_ERR_STEPS] = "step budget exhausted",
        [MPY_ERR_INTERRUPTED] = "interrupted",
        [MPY_ERR_EXIT] = "script exited",
        [MPY_ERR_CANNOT_WAIT] = "cannot wait here",
    };
    return (uint32_t)status < MPY__COUNT(texts) ? texts[status] : "unknown status";
}
