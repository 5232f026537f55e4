/* The host's say in collecting garbage, and the heap's figures. */
#include "api/host.h"
#include "vm/poll.h"

static void collect(mpy_vm *vm, MPY__UNUSED void *context)
{
    if (vm->heap.segments->outer)
        mpy__gc_collect(&vm->heap);
    if (vm->wants_poll)
        mpy__poll(vm);
}

mpy_status mpy_vm_collect(mpy_vm *vm, mpy_error **error)
{
    /* Before the entry there is no stack to scan, so the collection is exact. */
    if (vm && !vm->heap.segments && !vm->heap.is_collecting)
        mpy__gc_collect(&vm->heap);
    return mpy__enter(vm, collect, NULL, error);
}

static void collect_for(mpy_vm *vm, void *nanoseconds)
{
    if (vm->heap.segments->outer)
        mpy__refuse(vm, MPY_ERR_INVALID, "a callback cannot collect in steps");
    int64_t start = mpy__gc_time();
    while (mpy__gc_has_work(&vm->heap)) {
        mpy__gc_step_early(&vm->heap);
        if ((uint64_t)(mpy__gc_time() - start) >= *(const uint64_t *)nanoseconds ||
            mpy__has_interrupt(vm))
            break;
    }
}

mpy_status mpy_vm_collect_for(mpy_vm *vm, uint64_t nanoseconds, int32_t *has_more,
                              mpy_error **error)
{
    mpy_status status = mpy__enter(vm, collect_for, &nanoseconds, error);
    if (has_more)
        *has_more = status == MPY_OK && mpy__gc_has_work(&vm->heap);
    return status;
}

uint64_t mpy_vm_get_stat(const mpy_vm *vm, mpy_vm_stat stat)
{
    if (!vm)
        return 0;
    const uint64_t figures[] = {
        [MPY_VM_STAT_HELD_BYTES] = vm->heap.held,
        [MPY_VM_STAT_LIVE_BYTES] = vm->heap.live,
        [MPY_VM_STAT_COLLECTIONS] = vm->heap.collections,
        [MPY_VM_STAT_PAUSES] = vm->heap.pauses.count,
        [MPY_VM_STAT_PAUSE_NANOSECONDS] = vm->heap.pauses.total,
        [MPY_VM_STAT_LONGEST_PAUSE] = vm->heap.pauses.longest,
    };
    return stat < MPY__COUNT(figures) ? figures[stat] : 0;
}

void mpy_vm_clear_pauses(mpy_vm *vm)
{
    if (vm)
        vm->heap.pauses = (mpy__gc_pauses){ 0 };
}

size_t mpy_vm_heap_used(const mpy_vm *vm)
{
    return vm ? mpy_gc_get_stat(&vm->heap, MPY_GC_STAT_USED_BYTES) : 0;
}
