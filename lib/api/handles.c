/* The table of handles. */
#include "api/host.h"
#include "object/container/dict.h"
#include "runtime/weak.h"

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

void *mpy__handle_typed(mpy_vm *vm, mpy_value handle, const mpy__type *type)
{
    mpy__obj object = mpy__handle_object(vm, handle);
    if (MPY__LIKELY(mpy__is_exactly(object, type)))
        return mpy__pointer(object);
    mpy__writer message;
    mpy__writer_start(vm, &message);
    mpy__write_format(&message, "the object is no %s%c", mpy__type_name(vm, type), '\0');
    mpy__refuse(vm, MPY_ERR_TYPE, message.bytes);
}

const mpy__dict *mpy__handle_keywords(mpy_vm *vm, mpy_value handle)
{
    mpy__obj keywords = handle ? mpy__handle_object(vm, handle) : MPY__NULL;
    if (keywords && !mpy__is_dict(keywords))
        mpy__refuse(vm, MPY_ERR_TYPE, "the keywords must be a dict");
    return mpy__pointer(keywords);
}

mpy_status mpy_value_release_all(mpy_vm *vm, const mpy_value *values, size_t count)
{
    if (!vm || (count != 0 && !values))
        return MPY_ERR_INVALID;
    bool is_all_good = true;
    for (size_t i = 0; i < count; i++)
        is_all_good &= mpy__handle_release(vm, values[i]) || values[i] == 0;
    return is_all_good ? MPY_OK : MPY_ERR_HANDLE;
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

/* Weak handles */

typedef struct weak_handle {
    mpy__weak_ref weak;
    mpy__obj word; /* A value that is not in the heap, and so never dies. */
} weak_handle;

static const mpy__type weak_handle_type = { .type = &mpy__type_type, .name = MPY_QSTR_weak_handle };

static mpy__obj make_weak(mpy_vm *vm, const void *value)
{
    mpy__obj target = same_object(vm, value);
    weak_handle *self = mpy__object_new(vm, &weak_handle_type, sizeof *self);
    if (mpy__is_pointer(target))
        mpy__weak_attach(vm, &self->weak, target);
    else
        self->word = target;
    return MPY__OBJ(self);
}

mpy_status mpy_value_new_weak(mpy_vm *vm, mpy_value value, mpy_value *weak, mpy_error **error)
{
    return mpy__produce(vm, make_weak, &value, weak, error);
}

static mpy__obj target_of(mpy_vm *vm, const void *weak)
{
    const weak_handle *self = mpy__handle_typed(vm, *(const mpy_value *)weak, &weak_handle_type);
    return self->word ? self->word : mpy__weak_target(&self->weak);
}

mpy_status mpy_value_from_weak(mpy_vm *vm, mpy_value weak, mpy_value *value, mpy_error **error)
{
    return mpy__produce(vm, target_of, &weak, value, error);
}
