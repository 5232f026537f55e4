/* The micropython module: the VM's own controls and figures. */
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "stdlib/io/stream.h"
#include "stdlib/modules.h"

enum { MAX_SCHEDULED = 8, MAX_OPT_LEVEL = 3 };

/* const() does its work in the compiler. */
static mpy__obj identity(MPY__UNUSED mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return argv[0];
}

static mpy__obj opt_level(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (argc == 0)
        return mpy__small(vm->opt_level);
    int64_t level = mpy__expect_clamped_int(vm, argv[0]);
    if (level < 0)
        mpy__raise(vm, &mpy__type_ValueError, "negative optimisation level");
    vm->opt_level = (uint32_t)MPY__MIN(level, MAX_OPT_LEVEL);
    return MPY__NONE;
}

static size_t stack_in_use(const mpy_vm *vm)
{
    return vm->stack_base - (uintptr_t)__builtin_frame_address(0);
}

static mpy__obj stack_use(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    return mpy__small((int64_t)stack_in_use(vm));
}

/* Writes what `out` holds to sys.stdout, and empties it. */
static void report(mpy_vm *vm, mpy__writer *out)
{
    mpy__obj file = mpy__sys_find_stream(vm, MPY__STDOUT);
    if (file == MPY__NULL)
        mpy__host_write(vm, MPY__STDOUT, mpy__writer_text(out));
    else if (file != MPY__NONE)
        mpy__stream_write(vm, mpy__stream_of(vm, file, false), mpy__writer_text(out));
    out->size = 0;
}

/* The heap must not change while its map is read, so the room for it is made first. */
static mpy_status append_to_map(void *userdata, const char *bytes, size_t size)
{
    mpy__writer *out = userdata;
    if (size > out->capacity - out->size)
        return MPY_ERR_NOMEM;
    mpy__write(out, (mpy__text){ bytes, size });
    return MPY_OK;
}

static void report_map(mpy_vm *vm, mpy__writer *out)
{
    do {
        out->size = 0;
        mpy__writer_grow(out,
                         vm->heap.held / MPY__GROUP_SIZE * (MPY__GROUP_BLOCKS + 1) + out->capacity);
    } while (mpy_gc_write_map(&vm->heap, append_to_map, out) != MPY_OK);
    report(vm, out);
}

/* mem_info([verbose]) */
static mpy__obj mem_info(mpy_vm *vm, size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    const mpy_gc *heap = &vm->heap;
    mpy__charge(vm, heap->held / MPY__GROUP_SIZE);
    size_t used = mpy_gc_get_stat(heap, MPY_GC_STAT_USED_BYTES);
    size_t left = mpy_gc_get_stat(heap, MPY_GC_STAT_FREE_BYTES);
    size_t allocations = mpy_gc_get_stat(heap, MPY_GC_STAT_ALLOCATIONS);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_format(&out, "stack: %zu out of %zu\nGC: total: %zu, used: %zu, free: %zu\n",
                      stack_in_use(vm), vm->stack_budget, used + left, used, left);
    report(vm, &out);
    mpy__write_format(&out, " held: %zu, allocations: %zu, collections: %zu\n", heap->held,
                      allocations, heap->collections);
    report(vm, &out);
    if (argc > 0)
        report_map(vm, &out);
    return MPY__NONE;
}

/* qstr_info([verbose]), about the strings that were interned at run time. */
static mpy__obj qstr_info(mpy_vm *vm, size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    const mpy_qstr_pool *pool = &vm->qstrs;
    size_t table_bytes = pool->capacity * (sizeof *pool->entries + 2 * sizeof *pool->index);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_format(&out,
                      "qstr pool: n_pool=%d, n_qstr=%u, n_str_data_bytes=%zu, "
                      "n_total_bytes=%zu\n",
                      pool->count > 0, pool->count, pool->text_bytes,
                      pool->text_bytes + table_bytes);
    report(vm, &out);
    for (uint32_t i = 0, count = argc > 0 ? pool->count : 0; i < count; i++) {
        mpy__charge(vm, 1);
        mpy__write_string(&out, "Q(");
        mpy__print(vm, MPY__QSTR_VALUE(MPY__STATIC_QSTR_COUNT + i), MPY__PRINT_REPR, &out);
        mpy__write_string(&out, ")\n");
        report(vm, &out);
    }
    return MPY__NONE;
}

static mpy__obj heap_lock(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    if (vm->heap.locks < UINT32_MAX)
        mpy__gc_set_locks(&vm->heap, vm->heap.locks + 1);
    return MPY__NONE;
}

static mpy__obj heap_locked(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    return mpy__small(vm->heap.locks);
}

/* Returns the depth that is left. */
static mpy__obj heap_unlock(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (vm->heap.locks > 0)
        mpy__gc_set_locks(&vm->heap, vm->heap.locks - 1);
    return heap_locked(vm, argc, argv);
}

/* For boards, where these set up the terminal and a reserve for exceptions. Here the host does. */
static mpy__obj accept_int(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect_int(vm, argv[0]);
    return MPY__NONE;
}

/* schedule(function, argument) */
static mpy__obj schedule(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (vm->roots.scheduled == MPY__NULL)
        vm->roots.scheduled = MPY__OBJ(mpy__list_new(vm, 0, NULL));
    mpy__list *queue = mpy__pointer(vm->roots.scheduled);
    if (queue->count >= MAX_SCHEDULED)
        mpy__raise(vm, &mpy__type_RuntimeError, "schedule queue full");
    mpy__list_append(vm, queue, mpy__tuple2(vm, argv[0], argv[1]));
    mpy__request_poll(vm);
    return MPY__NONE;
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_const, identity, 1, 1),
    MPY__FUNCTION(MPY_QSTR_opt_level, opt_level, 0, 1),
    MPY__FUNCTION(MPY_QSTR_stack_use, stack_use, 0, 0),
    MPY__FUNCTION(MPY_QSTR_mem_info, mem_info, 0, 1),
    MPY__FUNCTION(MPY_QSTR_qstr_info, qstr_info, 0, 1),
    MPY__FUNCTION(MPY_QSTR_heap_lock, heap_lock, 0, 0),
    MPY__FUNCTION(MPY_QSTR_heap_locked, heap_locked, 0, 0),
    MPY__FUNCTION(MPY_QSTR_heap_unlock, heap_unlock, 0, 0),
    MPY__FUNCTION(MPY_QSTR_kbd_intr, accept_int, 1, 1),
    MPY__FUNCTION(MPY_QSTR_alloc_emergency_exception_buf, accept_int, 1, 1),
    MPY__FUNCTION(MPY_QSTR_schedule, schedule, 2, 2),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_RingIO, .object = &mpy__type_RingIO },
    { 0 },
};

const mpy__module_definition mpy__module_micropython = {
    .name = MPY_QSTR_micropython,
    .functions = functions,
    .members = members,
};
