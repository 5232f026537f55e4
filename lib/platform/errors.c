/* From the C library's error numbers to ours. */
#include "platform/platform.h"

#include <errno.h>

#define IS_THE_SAME(name, number) (name) == (number) &&
#define ROW(name, number) { name, number },

mpy__errno mpy__errno_from_c(int number)
{
    /* On a system that has our numbers, those that we have no name for are kept too. */
    if (number == 0 || (MPY__ERRORS(IS_THE_SAME) true))
        return number;
    static const struct {
        uint16_t system;
        uint16_t ours;
    } rows[] = { MPY__ERRORS(ROW) ROW(ENOTSUP, MPY__EOPNOTSUPP) };
    for (size_t i = 0; i < MPY__COUNT(rows); i++)
        if (rows[i].system == number)
            return rows[i].ours;
    return MPY__EIO;
}
