/* Evictable code is marked as having a finaliser, which lets the heap list it. */
#include "vm/translate/eviction.h"

#include "runtime/catch.h"
#include "vm/task/task.h"
#include "vm/thread.h"

static size_t size_of(const mpy__code *code)
{
    return code->unit_count * (sizeof(mpy__instruction) + sizeof(mpy__site));
}

/* The body of a module or class runs once, and its code dies with it. */
void mpy__code_track(mpy_vm *vm, mpy__code *code)
{
    if (code->uses_names || code->raw->prelude.flags & MPY__SCOPE_GENERATOR)
        return;
    mpy__gc_set_finaliser(&vm->heap, code);
    vm->evictable_bytes += size_of(code);
}

void mpy__code_release(mpy_vm *vm, void *code)
{
    vm->evictable_bytes -= size_of(code);
}

bool mpy__code_unpark(mpy__code *code)
{
    if (!code->parked)
        return false;
    code->entry = code->parked;
    code->parked = NULL;
    code->direct_count = mpy__code_direct_count(code);
    return true;
}

static void park(MPY__UNUSED void *context, void *block)
{
    mpy__code *code = block;
    if (code->origin.type != &mpy__type_code || !code->entry)
        return;
    code->parked = code->entry;
    code->entry = NULL;
    code->direct_count = MPY__NOT_DIRECT;
}

static void unpark_stack(mpy_vm *vm, mpy__frame *frame)
{
    for (; frame; frame = frame->caller) {
        mpy__code_unpark(frame->function->code);
        mpy__charge_later(vm, 1);
    }
}

/* A task has a finaliser while it is paused with frames. */
static void unpark_task(void *vm, void *block)
{
    mpy__task *task = block;
    if (task->type == &mpy__type_task)
        unpark_stack(vm, task->stack.frame);
}

/* Is some stack set aside that only the C stack leads to? */
static bool has_hidden_stack(const mpy_vm *vm)
{
    return vm->is_in_thread || (vm->roots.task && vm->roots.task->base->outer);
}

void mpy__park_idle_code(mpy_vm *vm)
{
    if (vm->roots.tracer || has_hidden_stack(vm))
        return;
    vm->parked_at = vm->heap.collections;
    vm->has_parked_code = true;
    mpy__gc_each_finalisable(&vm->heap, park, NULL);
    mpy__gc_each_finalisable(&vm->heap, unpark_task, vm);
    mpy__threads_each_stack(vm, unpark_stack);
    unpark_stack(vm, vm->frame);
    if (vm->roots.task)
        unpark_stack(vm, vm->roots.task->stack.frame);
}

static void evict(void *vm, void *block)
{
    mpy__code *code = block;
    if (code->origin.type != &mpy__type_code || !code->parked)
        return;
    mpy__code_release(vm, code);
    code->parked = NULL;
    code->sites = NULL;
    code->blocks = NULL;
    code->parameter_names = NULL;
    code->unit_count = 0;
    if (code->extras)
        code->extras->lines = NULL;
}

void mpy__evict_parked_code(mpy_vm *vm)
{
    if (vm->has_parked_code)
        mpy__gc_each_finalisable(&vm->heap, evict, vm);
    vm->has_parked_code = false;
}
