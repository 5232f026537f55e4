/* Random bytes on POSIX. */
#include "platform/entropy.h"

#include "platform/posix/result.h"

#include <sys/random.h>
#include <unistd.h>

enum { LARGEST_REQUEST = 256 }; /* getentropy()'s limit. */

mpy__errno mpy__platform_entropy(void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += LARGEST_REQUEST)
        if (getentropy((char *)bytes + done, MPY__MIN(size - done, LARGEST_REQUEST)) != 0)
            return mpy__last_errno();
    return 0;
}
