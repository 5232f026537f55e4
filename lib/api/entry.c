/* Crossing between the host and the VM, in both directions. */
#include "api/host.h"
#include "object/text/str.h"
#include "runtime/catch.h"
#include "vm/thread.h"

typedef struct entry {
    mpy_vm *vm;
    mpy__protected_fn body;
    void *context;
    mpy_error **error;
    mpy_status status;
} entry;

/* A callback may come back on another stack, which then gets what was left of the budget. */
static void place_stack(mpy_vm *vm, uintptr_t here)
{
    uintptr_t left_at = mpy__host_of(vm)->state.callback_stack;
    if (!vm->catch) {
        vm->stack_base = here;
        vm->stack_floor = here - MPY__MIN(vm->stack_budget, here);
    } else if (here > left_at || here + vm->stack_budget < vm->stack_floor) {
        vm->stack_floor = here - (left_at - MPY__MIN(vm->stack_floor, left_at));
    }
}

/* Returns the floor of the stack that the end of the entry puts back. */
MPY__INLINE uintptr_t begin_entry(mpy_vm *vm)
{
    uintptr_t outer_floor = vm->stack_floor;
    place_stack(vm, (uintptr_t)__builtin_frame_address(0));
    return outer_floor;
}

MPY__INLINE void end_entry(entry *call, uintptr_t outer_floor, mpy__obj exception)
{
    mpy_vm *vm = call->vm;
    if (MPY__UNLIKELY(exception != MPY__NULL))
        call->status = mpy__report(vm, exception, call->error);
    vm->stack_floor = outer_floor;
    if (!vm->catch && MPY__UNLIKELY(vm->stop != MPY_OK)) {
        vm->stop = MPY_OK;
        mpy__threads_abandon(vm);
        vm->roots.stop_traceback = NULL;
    }
}

static void run_body(void *context)
{
    entry *call = context;
    mpy_vm *vm = call->vm;
    uintptr_t outer_floor = begin_entry(vm);
    const mpy__catch_link *plain_catch = vm->plain_catch;
    mpy__catch_point point;
    mpy__catch_enter(vm, &point);
    if (mpy__set_jump(point.target) == 0) {
        if (MPY__UNLIKELY(!mpy__host_of(vm)->state.is_started))
            mpy__vm_populate(vm);
        call->body(vm, call->context);
    }
    mpy__catch_leave(vm, &point);
    vm->plain_catch = plain_catch;
    end_entry(call, outer_floor, point.link.exception);
    /* A host may allocate a great deal without running any code. */
    if (MPY__UNLIKELY(vm->heap.wants_step) && !vm->catch)
        mpy__gc_step(&vm->heap);
}

static void heed_interrupt(mpy_vm *vm, MPY__UNUSED void *context)
{
    mpy__heed_interrupt(vm);
}

static void run_frame(void *context)
{
    entry *call = context;
    uintptr_t outer_floor = begin_entry(call->vm);
    mpy__obj exception = MPY__NULL;
    /* The collector does not see the caller's variable, so the result stays here to the end. */
    volatile mpy__obj result = mpy__run_protected(call->vm, &exception, false);
    if (MPY__UNLIKELY(mpy__has_interrupt(call->vm)) && exception == MPY__NULL)
        exception = mpy__protect(call->vm, heed_interrupt, NULL);
    end_entry(call, outer_floor, exception);
    if (MPY__UNLIKELY(call->vm->heap.streak != 0) && !call->vm->catch)
        mpy__gc_rest(&call->vm->heap);
    *(mpy__obj *)call->context = result;
}

/*
 * With no stack to scan, no stray word can keep what filled the heap from the next call. The host
 * may take a few calls to drop it, so each of those ends in such a collection too.
 */
static MPY__NOINLINE void recover_memory(mpy_vm *vm, mpy_status status)
{
    enum { CALLS_TO_RECOVER = 8 };
    mpy__host_state *state = &mpy__host_of(vm)->state;
    if (vm->heap.segments)
        return;
    mpy__gc_collect(&vm->heap);
    uint8_t calls_left = status == MPY_ERR_NOMEM ? CALLS_TO_RECOVER : state->recovery_calls - 1;
    state->recovery_calls = vm->heap.live > vm->heap.limit / 2 ? calls_left : 0;
}

MPY__INLINE mpy_status cross(entry *call, void (*run)(void *context))
{
    mpy__gc_with_stack(&call->vm->heap, run, call);
    if (MPY__UNLIKELY(call->status == MPY_ERR_NOMEM ||
                      mpy__host_of(call->vm)->state.recovery_calls))
        recover_memory(call->vm, call->status);
    return call->status;
}

mpy_status mpy__enter(mpy_vm *vm, mpy__protected_fn body, void *context, mpy_error **error)
{
    mpy__error_reset(error);
    if (MPY__UNLIKELY(!vm || vm->heap.is_collecting))
        return mpy__fail_invalid(error, vm ? "a finaliser cannot use the VM" : "vm is NULL");
    mpy_status status = cross(&(entry){ vm, body, context, error, MPY_OK }, run_body);
    if (MPY__UNLIKELY(vm->heap.streak != 0) && !vm->heap.segments)
        mpy__gc_rest(&vm->heap);
    return status;
}

mpy_status mpy__enter_frame(mpy_vm *vm, mpy__obj *result, mpy_error **error)
{
    mpy__error_reset(error);
    return cross(&(entry){ vm, NULL, result, error, MPY_OK }, run_frame);
}

void mpy__refuse(mpy_vm *vm, mpy_status status, const char *message)
{
    const mpy__type *type = status == MPY_ERR_TYPE        ? &mpy__type_TypeError
                            : status == MPY_ERR_RANGE     ? &mpy__type_OverflowError
                            : status == MPY_ERR_NOT_FOUND ? &mpy__type_LookupError
                                                          : &mpy__type_RuntimeError;
    mpy__obj exception = mpy__exception_with_message(vm, type, mpy__text_of(message));
    mpy__host_of(vm)->state.chosen_status = status;
    mpy__throw(vm, exception);
}

void mpy__require(mpy_vm *vm, const void *pointer, const char *name)
{
    if (pointer)
        return;
    mpy__writer message;
    mpy__writer_start(vm, &message);
    mpy__write_format(&message, "%s is NULL%c", name, '\0');
    mpy__refuse(vm, MPY_ERR_INVALID, message.bytes);
}

mpy__text mpy__host_text(mpy_vm *vm, const void *bytes, size_t size)
{
    if (size == 0)
        return MPY__TEXT("");
    mpy__require(vm, bytes, "the data");
    return (mpy__text){ bytes, size };
}

mpy__obj mpy__host_name(mpy_vm *vm, const char *name)
{
    mpy__require(vm, name, "the name");
    mpy__text text = mpy__text_of(name);
    mpy_qstr qstr = mpy__qstr_find(&vm->qstrs, text, mpy__text_hash(text));
    return qstr != 0 ? MPY__QSTR_VALUE(qstr) : mpy__str_decode(vm, text);
}

typedef struct production {
    mpy__producer produce;
    const void *arguments;
    mpy_value *output;
} production;

static void produce_handle(mpy_vm *vm, void *context)
{
    const production *job = context;
    mpy__require(vm, job->output, "the output");
    mpy__obj value = job->produce(vm, job->arguments);
    *job->output = value ? mpy__handle_new(vm, value) : 0;
}

mpy_status mpy__produce(mpy_vm *vm, mpy__producer produce, const void *arguments, mpy_value *output,
                        mpy_error **error)
{
    /* The output may be the very variable that an input was passed in. */
    mpy_status status =
        mpy__enter(vm, produce_handle, &(production){ produce, arguments, output }, error);
    if (status != MPY_OK && output)
        *output = 0;
    return status;
}

static void produce_nothing(mpy_vm *vm, void *context)
{
    const production *job = context;
    job->produce(vm, job->arguments);
}

mpy_status mpy__perform(mpy_vm *vm, mpy__producer produce, const void *arguments, mpy_error **error)
{
    return mpy__enter(vm, produce_nothing, &(production){ produce, arguments, NULL }, error);
}

void mpy__call_host(mpy_vm *vm, void (*callback)(void *context), void *context)
{
    mpy__host_state *state = &mpy__host_of(vm)->state;
    uintptr_t outer = state->callback_stack;
    state->callback_stack = (uintptr_t)__builtin_frame_address(0);
    mpy__gc_without_stack(&vm->heap, callback, context);
    state->callback_stack = outer;
}

typedef struct transfer {
    const mpy_vm_options *options;
    mpy__channel channel;
    char *bytes;
    size_t size;
    mpy_status status;
} transfer;

static void transfer_bytes(void *context)
{
    transfer *job = context;
    const mpy_vm_options *options = job->options;
    size_t capacity = job->size;
    if (job->channel == MPY__STDIN) {
        job->size = 0;
        job->status =
            options->read_input(options->input_userdata, job->bytes, capacity, &job->size);
        job->size = MPY__MIN(job->size, capacity);
    } else if (job->channel == MPY__STDOUT) {
        job->status = options->write_output(options->output_userdata, job->bytes, job->size);
    } else {
        job->status = options->write_error(options->error_userdata, job->bytes, job->size);
    }
}

static size_t exchange(mpy_vm *vm, mpy__channel channel, char *bytes, size_t size)
{
    transfer job = { &mpy__host_of(vm)->options, channel, bytes, size, MPY_OK };
    mpy__heed_interrupt(vm);
    const mpy__host_state *state = &mpy__host_of(vm)->state;
    mpy__obj earlier = state->roots.exception;
    mpy__call_host(vm, transfer_bytes, &job);
    mpy__heed_interrupt(vm);
    /* A signal that broke off the wait says more than the failure does. */
    if (job.status != MPY_OK || vm->stop != MPY_OK)
        mpy__refuel(vm);
    if (job.status == MPY_ERR_RAISED && state->roots.exception && state->roots.exception != earlier)
        mpy__throw(vm, state->roots.exception);
    if (job.status != MPY_OK)
        mpy__raise_os_error(vm, MPY__EIO);
    return job.size;
}

void mpy__write_to_host(mpy_vm *vm, mpy__channel channel, mpy__text text)
{
    const mpy_vm_options *options = &mpy__host_of(vm)->options;
    mpy__charge_bytes(vm, text.size);
    if (channel == MPY__STDOUT ? options->write_output : options->write_error)
        exchange(vm, channel, (char *)text.bytes, text.size);
}

size_t mpy__read_from_host(mpy_vm *vm, char *bytes, size_t capacity)
{
    return mpy__host_of(vm)->options.read_input ? exchange(vm, MPY__STDIN, bytes, capacity) : 0;
}

typedef struct input_query {
    const mpy_vm_options *options;
    bool is_ready;
} input_query;

static void query_input(void *context)
{
    input_query *job = context;
    job->is_ready = job->options->is_input_ready(job->options->input_userdata) != 0;
}

bool mpy__is_host_input_ready(mpy_vm *vm)
{
    input_query job = { &mpy__host_of(vm)->options, true };
    if (job.options->read_input && job.options->is_input_ready) {
        mpy__call_host(vm, query_input, &job);
        mpy__heed_interrupt(vm);
    }
    return job.is_ready;
}
