/* The life of a VM, and its limits. */
#include "api/host.h"
#include "api/system.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "stdlib/modules.h"
#include "vm/debug/frame_object.h"
#include "vm/generator/generator.h"
#include "vm/introspect/introspect.h"
#include "vm/poll.h"
#include "vm/thread.h"
#include "vm/translate/eviction.h"

enum {
    DEFAULT_STACK_LIMIT = 192 * 1024,
    LEAST_STACK_LIMIT = 32 * 1024,
    STACK_MARGIN = 16 * 1024, /* For what runs between two checks, the C library included. */
    BYTES_MARKED_PER_STEP = 256,
    ALL_GRANTS = 2 * MPY_GRANT_NETWORK - 1,
};

static void mark_roots(void *context)
{
    mpy__host *host = context;
    mpy__evict_parked_code(&host->vm);
    mpy__frames_tidy(&host->vm);
    mpy__frames_stored(&host->vm);
    mpy__gc_mark_range(&host->vm.heap, &host->vm.roots, sizeof host->vm.roots);
    mpy__gc_mark_range(&host->vm.heap, &host->state.roots, sizeof host->state.roots);
}

/* A script at the limit of its heap can make every allocation collect. */
static void charge_for_marking(void *context, size_t bytes)
{
    mpy_vm *vm = context;
    if (vm->frame && !vm->heap.is_stressed && !vm->heap.is_checked)
        mpy__charge_later(vm, bytes / BYTES_MARKED_PER_STEP);
}

static void request_step(void *vm)
{
    mpy__request_poll(vm);
}

static const mpy__services services = {
    .next_unconsumed = mpy__generator_next_unconsumed,
    .frame_of = mpy__frame_object_of,
    .function_of_frame = mpy__frame_object_function,
    .super_arguments = mpy__implicit_super_arguments,
    .current_globals = mpy__current_globals,
    .import_module = mpy__import_module,
    .write = mpy__write_to_host,
    .read = mpy__read_from_host,
    .is_input_ready = mpy__is_host_input_ready,
    .call_hook = mpy__call_hook,
    .read_clock = mpy__read_host_clock,
    .sleep = mpy__sleep_on_host_clock,
    .read_entropy = mpy__read_host_entropy,
    .ask_importer = mpy__ask_importer,
};

/* All that cannot fail. The heap is filled on the first entry. */
static void start(mpy__host *host)
{
    mpy_vm *vm = &host->vm;
    const mpy_vm_options *options = &host->options;
    memset(vm, 0, offsetof(mpy_vm, signals));
    host->state = (mpy__host_state){ 0 };
    atomic_store(&vm->signals, 0);
    mpy__gc_init(&vm->heap, &host->home.allocator, host->home.buffer, host->home.limit);
    vm->heap.is_stressed = options->flags & MPY_VM_GC_STRESS;
    vm->heap.is_checked = options->flags & MPY_VM_GC_CHECK;
    vm->heap.hooks = (mpy__gc_hooks){
        .context = host,
        .mark_roots = mark_roots,
        .wants_finaliser = mpy__wants_finaliser,
        .release = mpy__release_object,
        .request_step = request_step,
        .charge = charge_for_marking,
    };
    mpy__gc_pace(&vm->heap, 0);
    vm->qstrs.chunks.allocator = mpy__gc_allocator(&vm->heap);
    vm->services = &services;
    vm->library = &mpy__standard_library;
    vm->step_limit = UINT64_MAX;
    vm->pause_at = UINT64_MAX;
    vm->switch_at = UINT64_MAX;
    vm->stack_budget =
        (options->stack_limit ? options->stack_limit : DEFAULT_STACK_LIMIT) - STACK_MARGIN;
    vm->seed = options->hash_seed;
    vm->dialect = options->dialect;
    vm->opt_level = options->opt_level;
    vm->grants = options->grants;
    vm->emit = options->emit;
}

void mpy__vm_populate(mpy_vm *vm)
{
    mpy__roots *roots = &vm->roots;
    mpy__obj message = mpy__str_new(vm, MPY__TEXT("memory allocation failed"));
    roots->memory_error = mpy__exception_new(vm, &mpy__type_MemoryError, 1, &message);
    roots->builtins = mpy__dict_new(vm, 0);
    roots->modules = mpy__dict_new(vm, 0);
    roots->main_globals = mpy__dict_new(vm, 0);
    mpy__dict_set(vm, roots->main_globals, MPY_QSTR___name__, MPY_QSTR___main__);
    roots->path = MPY__OBJ(mpy__list_new(vm, 0, NULL));
    roots->argv = MPY__OBJ(mpy__list_new(vm, 0, NULL));
    mpy__frames_start(vm);
    mpy__host_of(vm)->state.is_started = true;
}

static void do_nothing(MPY__UNUSED mpy_vm *vm, MPY__UNUSED void *context)
{
}

static mpy_status check_options(const mpy_vm_options *options, mpy_error **error)
{
    if (options->flags & ~(uint32_t)(MPY_VM_GC_STRESS | MPY_VM_GC_CHECK) ||
        options->grants & ~(uint32_t)ALL_GRANTS)
        return mpy__fail_invalid(error, "the options have an unknown flag or grant");
    if (options->dialect > MPY_DIALECT_PYTHON || options->reserved != 0)
        return mpy__fail_invalid(error, "the dialect is unknown, or the reserved option is not 0");
    if (options->emit > MPY_CODE_VIPER)
        return mpy__fail_invalid(error, "emit must be bytecode, native or viper");
    if (options->stack_limit != 0 && options->stack_limit < LEAST_STACK_LIMIT)
        return mpy__fail_invalid(error, "stack_limit must be at least 32 KiB");
    return MPY_OK;
}

mpy_status mpy_vm_new(const mpy_vm_options *options, mpy_vm **vm, mpy_error **error)
{
    mpy__error_reset(error);
    if (!vm)
        return mpy__fail_invalid(error, "vm is NULL");
    *vm = NULL;
    mpy_vm_options chosen;
    mpy_status status = mpy__options_copy(&chosen, sizeof chosen, options, error);
    if (status == MPY_OK)
        status = check_options(&chosen, error);
    if (status != MPY_OK)
        return status;
    mpy__heap_home home = {
        .allocator = mpy__allocator_from(chosen.allocate, chosen.allocate_userdata),
        .handle_size = sizeof(mpy__host),
        .buffer = chosen.buffer,
        .limit = chosen.heap_limit,
    };
    status = mpy__heap_home_open(&home, error);
    if (status != MPY_OK)
        return status;
    mpy__host *host = home.handle;
    *host = (mpy__host){ .home = home, .options = chosen };
    start(host);
    if (mpy__enter(&host->vm, do_nothing, NULL, NULL) != MPY_OK) {
        mpy_vm_free(&host->vm);
        return mpy__fail_nomem(error);
    }
    *vm = &host->vm;
    return MPY_OK;
}

static bool is_in_use(const mpy_vm *vm)
{
    return vm->heap.segments || vm->heap.is_collecting;
}

void mpy_vm_free(mpy_vm *vm)
{
    if (!vm || is_in_use(vm))
        return;
    mpy__release_all(vm);
    mpy__gc_clear(&vm->heap);
    mpy__heap_home_close(mpy__host_of(vm)->home);
}

mpy_status mpy_vm_reset(mpy_vm *vm, mpy_error **error)
{
    mpy__error_reset(error);
    if (!vm || is_in_use(vm))
        return mpy__fail_invalid(error, vm ? "a callback cannot reset its VM" : "vm is NULL");
    mpy__release_all(vm);
    /* All that a new VM holds fits in the first area, so keeping that means asking for nothing. */
    mpy__area *first = mpy__gc_detach_area(&vm->heap, mpy__pointer(vm->roots.memory_error));
    mpy__gc_clear(&vm->heap);
    mpy__host_of(vm)->resets++;
    start(mpy__host_of(vm));
    mpy__gc_adopt_area(&vm->heap, first);
    return mpy__enter(vm, do_nothing, NULL, error);
}

void mpy_vm_set_userdata(mpy_vm *vm, void *userdata)
{
    if (vm)
        mpy__host_of(vm)->userdata = userdata;
}

void *mpy_vm_get_userdata(const mpy_vm *vm)
{
    return vm ? mpy__host_of(vm)->userdata : NULL;
}

mpy_status mpy_vm_set_steps(mpy_vm *vm, uint64_t steps, mpy_error **error)
{
    mpy__error_reset(error);
    if (!vm)
        return mpy__fail_invalid(error, "vm is NULL");
    mpy__drain_fuel(vm);
    if (steps == 0 || __builtin_add_overflow(mpy__steps_used(vm), steps, &vm->step_limit))
        vm->step_limit = UINT64_MAX;
    return MPY_OK;
}

uint64_t mpy_vm_steps_used(const mpy_vm *vm)
{
    return vm ? mpy__steps_used(vm) : 0;
}

void mpy_vm_interrupt(mpy_vm *vm, mpy_interrupt request)
{
    if (vm && request == MPY_INTERRUPT_NONE)
        atomic_store(&vm->signals, 0);
    else if (vm)
        atomic_fetch_or(&vm->signals, request == MPY_INTERRUPT_KEYBOARD ? MPY__SIGNAL_KEYBOARD
                                                                        : MPY__SIGNAL_STOP);
}
