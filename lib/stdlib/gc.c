/* The gc module. Its figures are counted from the heap's tables. */
#include "object/class/lookup.h"
#include "object/number/int.h"
#include "stdlib/modules.h"
#include "vm/poll.h"

static int64_t figure(mpy_vm *vm, mpy_gc_stat stat)
{
    mpy__charge(vm, vm->heap.held / MPY__GROUP_SIZE);
    return (int64_t)mpy_gc_get_stat(&vm->heap, stat);
}

/* collect(generation=2) collects everything. Returns the number of allocations that it freed. */
static mpy__obj gc_collect(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    int64_t before = figure(vm, MPY_GC_STAT_ALLOCATIONS);
    /* The cache would keep dead classes alive, and with them all that their methods reach. */
    if (vm->roots.lookups)
        memset(vm->roots.lookups, 0, sizeof *vm->roots.lookups);
    mpy__gc_collect(&vm->heap);
    int64_t after = figure(vm, MPY_GC_STAT_ALLOCATIONS);
    mpy__charge(vm, (size_t)after);
    mpy__poll(vm); /* Runs the finalisers. */
    return mpy__small(before - after);
}

static mpy__obj gc_enable(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    mpy_gc_enable(&vm->heap);
    return MPY__NONE;
}

static mpy__obj gc_disable(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    mpy_gc_disable(&vm->heap);
    return MPY__NONE;
}

static mpy__obj gc_isenabled(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    return mpy__bool(!vm->heap.is_disabled);
}

static mpy__obj gc_mem_alloc(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    return mpy__int_new(vm, figure(vm, MPY_GC_STAT_USED_BYTES));
}

static mpy__obj gc_mem_free(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    return mpy__int_new(vm, figure(vm, MPY_GC_STAT_FREE_BYTES));
}

/* threshold([bytes]), in whole blocks. -1 stands for none, which the heap spells 0. */
static mpy__obj gc_threshold(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (argc == 0) {
        int64_t threshold = (int64_t)vm->heap.threshold;
        return mpy__small(threshold == 0 ? -1 : threshold - threshold % MPY__BLOCK_SIZE);
    }
    int64_t wanted = mpy__expect_clamped_int(vm, argv[0]);
    mpy__gc_set_threshold(&vm->heap, wanted < 0 ? 0 : mpy__saturated_size(MPY__MAX(wanted, 1)));
    return MPY__NONE;
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_collect, gc_collect, 0, 1),
    MPY__FUNCTION(MPY_QSTR_enable, gc_enable, 0, 0),
    MPY__FUNCTION(MPY_QSTR_disable, gc_disable, 0, 0),
    MPY__FUNCTION(MPY_QSTR_isenabled, gc_isenabled, 0, 0),
    MPY__FUNCTION(MPY_QSTR_mem_alloc, gc_mem_alloc, 0, 0),
    MPY__FUNCTION(MPY_QSTR_mem_free, gc_mem_free, 0, 0),
    MPY__FUNCTION(MPY_QSTR_threshold, gc_threshold, 0, 1),
    { 0 },
};

const mpy__module_definition mpy__module_gc = { .name = MPY_QSTR_gc, .functions = functions };
