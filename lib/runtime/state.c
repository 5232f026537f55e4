/* Memory and steps. */
#include "object/class/instance.h"
#include "runtime/bulk.h"
#include "runtime/catch.h"

/* Some tens of microseconds, which bounds how long an interrupt waits. */
enum { FUEL_SLICE = 8192 };

enum { LARGE_ALLOCATION = 1024 * 1024, BYTES_ZEROED_PER_STEP = 512 };

enum { LARGEST_RESERVE = 32 * 1024 }; /* Enough to compile and run a few lines. */

typedef struct mpy__state_link {
    struct mpy__state_link *next;
    const void *key;
    void *state;
} state_link;

static bool is_nearly_full(const mpy_gc *heap)
{
    return heap->live >= heap->limit / 4 * 3;
}

/* They are set aside only once the limit is in sight, and while there is still room to spare. */
static void keep_reserves(mpy_vm *vm)
{
    mpy_gc *heap = &vm->heap;
    if (MPY__LIKELY(heap->held <= heap->limit / 2) || is_nearly_full(heap))
        return;
    size_t size = MPY__MIN(heap->limit / 16, (size_t)LARGEST_RESERVE);
    for (size_t i = 0; i < MPY__COUNT(vm->roots.reserves); i++)
        if (!vm->roots.reserves[i])
            vm->roots.reserves[i] = mpy__gc_allocate(heap, size, MPY_GC_NO_POINTERS);
}

void mpy__spend_reserve(mpy_vm *vm, mpy__reserve which)
{
    if (vm->roots.reserves[which] && is_nearly_full(&vm->heap)) {
        mpy__gc_deallocate(&vm->heap, vm->roots.reserves[which]);
        vm->roots.reserves[which] = NULL;
    }
}

/* The system supplies each page when it is first touched, which for a large block takes long. */
static void *allocate_large(mpy_vm *vm, size_t size, uint32_t flags)
{
    void *block = mpy__gc_allocate_slowly(&vm->heap, size, flags | MPY__GC_NOT_ZEROED);
    if (!block)
        mpy__raise_memory_error(vm);
    mpy__charge(vm, size / BYTES_ZEROED_PER_STEP);
    mpy__bulk_fill(vm, block, 0, size);
    return block;
}

void *mpy__allocate_or_raise(mpy_vm *vm, size_t size, uint32_t flags)
{
    keep_reserves(vm);
    /* An object with a finaliser must be valid even if the script is stopped here. */
    if (MPY__UNLIKELY(size >= LARGE_ALLOCATION) && !(flags & MPY_GC_FINALISE))
        return allocate_large(vm, size, flags);
    void *block = mpy__gc_allocate(&vm->heap, size, flags);
    if (!block)
        mpy__raise_memory_error(vm);
    /* Zeroing is work too. The next step finds the fuel gone, at a place where it may raise. */
    vm->fuel -= (int64_t)(size / BYTES_ZEROED_PER_STEP);
    return block;
}

void mpy__run_unlocked(mpy_vm *vm, mpy__protected_fn body, void *context)
{
    uint32_t locks = vm->heap.locks;
    vm->heap.locks = 0;
    mpy__obj exception = mpy__protect(vm, body, context);
    mpy__gc_set_locks(&vm->heap, vm->heap.locks + locks);
    if (exception != MPY__NULL)
        mpy__throw(vm, exception);
}

void *mpy__object_new_special(mpy_vm *vm, const mpy__type *type, size_t size)
{
    uint32_t flags = type->release ? MPY_GC_FINALISE : 0;
    if (type->flags & MPY__TYPE_CLASS) {
        if (mpy__class_facts(vm, type)->has_del)
            flags = MPY_GC_FINALISE;
        if (mpy__keeps_attributes_in_tail(type) && size < SIZE_MAX / 2) {
            size = mpy__size_with_tail(size, type->release);
            size_t *usual = &((mpy__class *)type)->instance_size;
            *usual = *usual == 0 || *usual == size ? size : SIZE_MAX;
        }
    }
    mpy__object *object = mpy__allocate_or_raise(vm, size, flags);
    object->type = type;
    return object;
}

void *mpy__vm_state(mpy_vm *vm, const void *key, size_t size)
{
    for (const state_link *link = vm->roots.states; link; link = link->next)
        if (link->key == key)
            return link->state;
    void *state = mpy__new_internal(vm, size);
    state_link *link = mpy__new_internal(vm, sizeof *link);
    *link = (state_link){ vm->roots.states, key, state };
    vm->roots.states = link;
    return state;
}

void mpy__drain_fuel(mpy_vm *vm)
{
    vm->steps_granted = mpy__steps_used(vm);
    vm->fuel = 0;
}

void mpy__request_poll(mpy_vm *vm)
{
    vm->wants_poll = true;
    mpy__drain_fuel(vm);
}

static void heed_signals(mpy_vm *vm)
{
    if (atomic_load_explicit(&vm->signals, memory_order_relaxed) == 0)
        return;
    /* KeyboardInterrupt is for the main thread, which soon has its turn. */
    unsigned kept = vm->is_in_thread ? MPY__SIGNAL_KEYBOARD : 0;
    unsigned signals = atomic_fetch_and(&vm->signals, kept) & ~kept;
    if (signals & MPY__SIGNAL_STOP)
        mpy__stop(vm, MPY_ERR_INTERRUPTED);
    if (signals & MPY__SIGNAL_KEYBOARD)
        mpy__raise_value(vm, &mpy__type_KeyboardInterrupt, MPY__NULL);
}

void mpy__refuel(mpy_vm *vm)
{
    /* Left to itself, a built-in could take all the fuel there is and never let a tick happen. */
    vm->wants_poll |= vm->is_ticking | vm->heap.is_checked;
    mpy__refuel_after_poll(vm);
}

void mpy__refuel_after_poll(mpy_vm *vm)
{
    mpy__drain_fuel(vm);
    uint64_t used = vm->steps_granted;
    if (vm->stop != MPY_OK)
        mpy__stop(vm, vm->stop);
    if (used > vm->step_limit)
        mpy__stop(vm, MPY_ERR_STEPS);
    heed_signals(vm);
    if (vm->roots.virtual_clock && used >= vm->spin_at)
        vm->wants_poll = true;
    /* While the interpreter has something to do, it gets no fuel, so that it comes to look. */
    if ((vm->wants_poll && !vm->is_polling) || used >= vm->pause_at || used >= vm->switch_at ||
        vm->is_tracing)
        return;
    uint64_t next_look = MPY__MIN(MPY__MIN(vm->step_limit, vm->pause_at), vm->switch_at);
    if (vm->check_at > used)
        next_look = MPY__MIN(next_look, vm->check_at);
    uint64_t fuel = MPY__MIN(next_look - used, (uint64_t)FUEL_SLICE);
    vm->steps_granted += fuel;
    vm->fuel = (int64_t)fuel;
}

void mpy__require_grant(mpy_vm *vm, uint32_t grant)
{
    if (!(vm->grants & grant))
        mpy__raise_os_error(vm, MPY__EPERM);
}
