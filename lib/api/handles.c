/* The table of handles. */
#include "api/host.h"

enum { FIRST_SLOT_COUNT = 16 };

/* VMs share no counter, so the tag comes from the address. It is never 0. */
static mpy_value tag_of(const mpy__host *host)
{
    enum { SHIFT = MPY__HANDLE_INDEX_BITS + MPY__HANDLE_GENERATION_BITS };
    uint64_t mixed = (uintptr_t)host * 0x9E3779B97F4A7C15 >> SHIFT;
    return (mixed + host->resets) << SHIFT | (mpy_value)1 << 63;
}

void mpy__handles_grow(mpy_vm *vm, size_t count)
{
    mpy__host_state *state = &mpy__host_of(vm)->state;
    size_t old_count = state->slot_count;
    size_t new_count = old_count + MPY__MAX(count, MPY__MAX(old_count, (size_t)FIRST_SLOT_COUNT));
    if (count > (1U << MPY__HANDLE_INDEX_BITS) || new_count > (1U << MPY__HANDLE_INDEX_BITS))
        mpy__raise_memory_error(vm);
    mpy__handle_slot *slots = mpy__new_internal(vm, new_count * sizeof *slots);
    if (old_count != 0) {
        memcpy(slots, state->roots.slots, old_count * sizeof *slots);
        /* A stale pointer to the old table must not keep released values alive. */
        memset(state->roots.slots, 0, old_count * sizeof *slots);
    }
    for (size_t i = new_count; i-- > old_count;) {
        slots[i].handle = tag_of(mpy__host_of(vm)) | i;
        slots[i].next_free = state->first_free;
        state->first_free = i;
    }
    state->roots.slots = slots;
    state->slot_count = new_count;
    state->free_count += new_count - old_count;
}

void mpy__refuse_handle(mpy_vm *vm)
{
    mpy__refuse(vm, MPY_ERR_HANDLE, "the handle is zero, released, or another VM's");
}

mpy_status mpy_value_release(mpy_vm *vm, mpy_value value)
{
    if (!vm)
        return MPY_ERR_INVALID;
    return mpy__handle_release(vm, value) || value == 0 ? MPY_OK : MPY_ERR_HANDLE;
}

static mpy__obj same_object(mpy_vm *vm, const void *value)
{
    return mpy__handle_object(vm, *(const mpy_value *)value);
}

mpy_status mpy_value_keep(mpy_vm *vm, mpy_value value, mpy_value *kept, mpy_error **error)
{
    return mpy__produce(vm, same_object, &value, kept, error);
}
