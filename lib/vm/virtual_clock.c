/* Calling the methods of a virtual clock. */
#include "vm/virtual_clock.h"

#include "object/number/int.h"

int64_t mpy__virtual_clock_read(mpy_vm *vm, bool is_wall)
{
    mpy__obj which = mpy__bool(is_wall);
    return mpy__expect_int(vm,
                           mpy__call_method(vm, vm->roots.virtual_clock, MPY_QSTR_read, 1, &which));
}

void mpy__virtual_clock_sleep(mpy_vm *vm, double nanoseconds)
{
    mpy__obj duration = mpy__int_from_double(vm, nanoseconds + 0.5);
    mpy__call_method(vm, vm->roots.virtual_clock, MPY_QSTR_sleep, 1, &duration);
}

void mpy__virtual_clock_spin(mpy_vm *vm)
{
    enum { STEPS_BETWEEN_CALLS = 50000 };
    if (mpy__steps_used(vm) < vm->spin_at)
        return;
    vm->spin_at = mpy__steps_used(vm) + STEPS_BETWEEN_CALLS;
    mpy__call_method(vm, vm->roots.virtual_clock, MPY_QSTR_spin, 0, NULL);
}
