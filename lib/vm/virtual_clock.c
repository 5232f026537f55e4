/* Calling the methods of a virtual clock. */
#include "vm/virtual_clock.h"

#include "object/number/int.h"

/* Its address is the key of the time that the clock last reported. */
static const char latest_key;

static int64_t *latest_time(mpy_vm *vm)
{
    return mpy__vm_state(vm, &latest_key, sizeof(int64_t));
}

static mpy__obj call(mpy_vm *vm, mpy__obj method, mpy__obj argument)
{
    mpy__obj clock = vm->roots.virtual_clock;
    mpy__obj result = mpy__call_method(vm, clock, method, 1, &argument);
    int64_t now = mpy__expect_clamped_int(vm, mpy__get_attr(vm, clock, MPY_QSTR_now));
    *latest_time(vm) = MPY__MAX(now, (int64_t)0);
    return result;
}

void mpy__virtual_clock_use(mpy_vm *vm, mpy__obj clock)
{
    *latest_time(vm) = 0;
    vm->roots.virtual_clock = clock;
}

int64_t mpy__virtual_clock_read(mpy_vm *vm, bool is_wall)
{
    return mpy__expect_int(vm, call(vm, MPY_QSTR_read, mpy__bool(is_wall)));
}

int64_t mpy__virtual_clock_latest(mpy_vm *vm)
{
    return *latest_time(vm);
}

void mpy__virtual_clock_sleep(mpy_vm *vm, double nanoseconds)
{
    call(vm, MPY_QSTR_sleep, mpy__int_from_double(vm, nanoseconds + 0.5));
}

void mpy__virtual_clock_idle(mpy_vm *vm, int64_t longest)
{
    call(vm, MPY_QSTR_idle, mpy__int_new(vm, longest));
}

void mpy__virtual_clock_spin(mpy_vm *vm)
{
    enum { STEPS_BETWEEN_CALLS = 50000 };
    if (mpy__steps_used(vm) < vm->spin_at)
        return;
    vm->spin_at = mpy__steps_used(vm) + STEPS_BETWEEN_CALLS;
    call(vm, MPY_QSTR_spin, mpy__bool(vm->roots.threads));
}
