/* Choosing between the host's clock and entropy and the system's. */
#include "vm/clock.h"

#include "platform/entropy.h"

enum {
    LONGEST_NAP = 5 * 1000 * 1000, /* In nanoseconds. Between naps it looks for an interrupt. */
    NAP_PER_STEP = 1000,
    HOST_SLEEP_STEPS = 16, /* However long it is: on a simulated clock it takes no time. */
};

void mpy__require_clock(mpy_vm *vm)
{
    if (!vm->has_host_clock)
        mpy__require_grant(vm, MPY_GRANT_CLOCK);
}

int64_t mpy__read_clock(mpy_vm *vm, mpy__clock clock)
{
    if (vm->has_host_clock)
        return vm->services->read_clock(vm, clock == MPY__CLOCK_WALL);
    int64_t nanoseconds;
    return mpy__platform_read_clock(clock, &nanoseconds) == 0 ? nanoseconds : 0;
}

void mpy__nap(mpy_vm *vm, int64_t nanoseconds)
{
    if (vm->has_host_clock) {
        mpy__charge(vm, HOST_SLEEP_STEPS);
        if (nanoseconds > 0)
            vm->services->sleep(vm, nanoseconds);
        return;
    }
    int64_t length = MPY__MAX(MPY__MIN(nanoseconds, (int64_t)LONGEST_NAP), (int64_t)0);
    mpy__charge(vm, 1 + (size_t)(length / NAP_PER_STEP));
    mpy__platform_sleep(length);
}

void mpy__read_entropy(mpy_vm *vm, void *bytes, size_t size)
{
    if (vm->has_host_entropy) {
        vm->services->read_entropy(vm, bytes, size);
        return;
    }
    mpy__require_grant(vm, MPY_GRANT_ENTROPY);
    mpy__check_errno(vm, mpy__platform_entropy(bytes, size));
}
