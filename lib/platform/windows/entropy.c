/* Random bytes on Windows. */
#include "platform/entropy.h"

#include "platform/windows/system.h"

#include <bcrypt.h>

enum { LARGEST_REQUEST = 1 << 30 };

mpy__errno mpy__platform_entropy(void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += LARGEST_REQUEST)
        if (BCryptGenRandom(NULL, (UCHAR *)bytes + done,
                            (ULONG)MPY__MIN(size - done, LARGEST_REQUEST),
                            BCRYPT_USE_SYSTEM_PREFERRED_RNG) < 0)
            return MPY__EIO;
    return 0;
}
