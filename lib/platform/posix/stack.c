/* The bounds of a thread's stack. POSIX has no call for them, so each system has its own way. */
#include "platform/stack.h"

typedef struct bounds {
    uintptr_t low;
    uintptr_t high;
} bounds;

#if defined(__linux__)

#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * For the first thread, pthread_getattr_np() would read /proc/self/maps. But the kernel puts the
 * program's path in the top page of that stack, and lets it grow to the resource limit.
 */
static bounds first_thread_bounds(void)
{
    const char *path = (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
    struct rlimit limit;
    if (!path || getrlimit(RLIMIT_STACK, &limit) != 0)
        return (bounds){ 0 };
    uintptr_t high = mpy__round_up((uintptr_t)path + strlen(path), getauxval(AT_PAGESZ));
    return (bounds){ high - MPY__MIN(limit.rlim_cur, high), high };
}

static bounds thread_bounds(void)
{
    if (syscall(SYS_gettid) == getpid())
        return first_thread_bounds();
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return (bounds){ 0 };
    void *low = NULL;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    return (bounds){ (uintptr_t)low, (uintptr_t)low + size };
}

#elif defined(__APPLE__)

#include <pthread.h>

static bounds thread_bounds(void)
{
    uintptr_t high = (uintptr_t)pthread_get_stackaddr_np(pthread_self());
    return (bounds){ high - pthread_get_stacksize_np(pthread_self()), high };
}

#elif defined(__EMSCRIPTEN__)

#include <emscripten/stack.h>

static bounds thread_bounds(void)
{
    return (bounds){ emscripten_stack_get_end(), emscripten_stack_get_base() };
}

#else

static bounds thread_bounds(void)
{
    return (bounds){ 0 };
}

#endif

uintptr_t mpy__platform_stack_end(void)
{
    bounds stack = thread_bounds();
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here > stack.low && here < stack.high ? stack.low : 0;
}
