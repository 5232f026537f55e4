/* Waiting for descriptors in short stretches, between which a script can be stopped. */
#include "object/container/sequence.h"
#include "object/number/float.h"
#include "stdlib/network/network.h"
#include "vm/clock.h"
#include "vm/poll.h"
#include "vm/thread.h"
#include "vm/virtual_clock.h"

#include <math.h>

enum { NANOSECONDS_PER_STEP = 1000, RETRY_INTERVAL = 1000 * 1000 };

mpy__patience mpy__expect_patience(mpy_vm *vm, mpy__obj number, double unit)
{
    if (number == MPY__NONE)
        return MPY__ENDLESS_PATIENCE;
    double nanoseconds = ceil(mpy__expect_float(vm, number) * unit);
    if (isnan(nanoseconds))
        mpy__raise(vm, &mpy__type_ValueError, "Invalid value NaN (not a number)");
    if (nanoseconds >= (double)INT64_MAX)
        mpy__raise(vm, &mpy__type_OverflowError, "timeout is too large");
    return nanoseconds < 0 ? MPY__ENDLESS_PATIENCE : (int64_t)nanoseconds;
}

static int64_t now(mpy_vm *vm)
{
    return mpy__read_clock(vm, MPY__CLOCK_MONOTONIC);
}

static void require_grant_to_wait(mpy_vm *vm)
{
    if (!(vm->grants & MPY_GRANT_NETWORK))
        mpy__require_clock(vm);
}

/* Returns how long it waited. A script does not pay for the system's being late. */
static int64_t wait_on_system(mpy_vm *vm, mpy__poll_request *requests, size_t count, int64_t length)
{
    int64_t start, end;
    mpy__check_errno(vm, mpy__platform_read_clock(MPY__CLOCK_MONOTONIC, &start));
    mpy__check_errno(vm, mpy__platform_poll(requests, count, length));
    mpy__check_errno(vm, mpy__platform_read_clock(MPY__CLOCK_MONOTONIC, &end));
    int64_t waited = MPY__MIN(end - start, length);
    mpy__charge(vm, MPY__SYSTEM_CALL_STEPS + count + (size_t)(waited / NANOSECONDS_PER_STEP));
    return waited;
}

/* Sockets take real time. A simulated clock is moved on by as much, or no timeout would ever end.
 */
static void wait_on_host_clock(mpy_vm *vm, mpy__poll_request *requests, size_t count,
                               int64_t length)
{
    int64_t start = now(vm);
    int64_t due = count == 0 ? length : wait_on_system(vm, requests, count, length);
    for (size_t i = 0; i < count; i++)
        if (requests[i].ready)
            return;
    mpy__nap(vm, due - (now(vm) - start));
}

void mpy__wait_briefly(mpy_vm *vm, mpy__poll_request *requests, size_t count, int64_t longest,
                       mpy__patience *patience)
{
    int64_t length = *patience < 0 ? longest : MPY__MIN(longest, *patience);
    if (vm->roots.virtual_clock && count == 0) {
        mpy__virtual_clock_sleep(vm, (double)length);
        *patience -= *patience > 0 ? length : 0;
        return;
    }
    require_grant_to_wait(vm);
    int64_t start = now(vm);
    if (vm->has_host_clock)
        wait_on_host_clock(vm, requests, count, length);
    else
        wait_on_system(vm, requests, count, length);
    mpy__poll(vm);
    if (*patience > 0)
        *patience = MPY__MAX(*patience - (now(vm) - start), (int64_t)0);
}

enum { RETRY, ARGUMENTS, DEADLINE };

static mpy__obj try_again(mpy_vm *vm, mpy__continuation *self, MPY__UNUSED mpy__outcome outcome,
                          MPY__UNUSED mpy__obj value)
{
    const mpy__retry *retry = mpy__pointer(self->state[RETRY]);
    const mpy__tuple *arguments = mpy__pointer(self->state[ARGUMENTS]);
    int64_t deadline = (int64_t)self->state[DEADLINE];
    mpy__obj result = retry->attempt(vm, retry, arguments->count, arguments->items,
                                     mpy__scheduler_time(vm) >= deadline);
    if (result != MPY__NULL)
        return result;
    require_grant_to_wait(vm);
    return mpy__begin_wait(vm, NULL, MPY__MIN(mpy__scheduler_time(vm) + RETRY_INTERVAL, deadline));
}

mpy__obj mpy__begin_retrying(mpy_vm *vm, const mpy__retry *retry, size_t argc, const mpy__obj *argv,
                             mpy__patience patience)
{
    mpy__obj arguments = mpy__tuple_new(vm, argc, argv);
    int64_t start = mpy__scheduler_time(vm);
    bool is_endless = patience < 0 || patience >= MPY__NO_DEADLINE - start;
    mpy__continuation *self = mpy__continuation_push(vm, try_again);
    self->state[RETRY] = MPY__OBJ(retry);
    self->state[ARGUMENTS] = arguments;
    self->state[DEADLINE] = (mpy__obj)(is_endless ? MPY__NO_DEADLINE : start + patience);
    return MPY__NULL;
}
