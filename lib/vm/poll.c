/* What waits for a point where Python code may run: scheduled calls and finalisers. */
#include "vm/poll.h"
#include "object/class/instance.h"
#include "object/container/sequence.h"
#include "runtime/exception/warning.h"
#include "runtime/weak.h"
#include "vm/debug/tracer.h"
#include "vm/task/task.h"
#include "vm/thread.h"
#include "vm/translate/eviction.h"
#include "vm/virtual_clock.h"

typedef struct pending_call {
    mpy__obj function; /* MPY__NULL for the __del__ of `argument`. */
    mpy__obj argument;
    mpy__obj exception;
    bool is_weak_callback;
} pending_call;

static void run(mpy_vm *vm, void *context)
{
    const pending_call *job = context;
    if (job->function != MPY__NULL)
        mpy__call(vm, job->function, 1, &job->argument);
    else if (mpy__is_exactly(job->argument, &mpy__type_task))
        mpy__task_finalise(vm, mpy__pointer(job->argument));
    else
        mpy__call_special(vm, job->argument, MPY_QSTR___del__, 0, NULL);
}

static void report(mpy_vm *vm, void *context)
{
    const pending_call *job = context;
    if (mpy__call_unraisable_hook(vm, job->exception,
                                  job->function ? job->function : job->argument))
        return;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    bool is_printed = job->function != MPY__NULL;
    if (job->is_weak_callback) {
        is_printed = mpy__dialect_has_board_weak_references(vm->dialect);
        mpy__write_string(&out, "Unhandled exception in weakref callback:\n");
    } else if (job->function == MPY__NULL) {
        mpy__write_string(&out, "Exception ignored in __del__:\n");
    }
    mpy__exception_print(vm, job->exception, &out);
    mpy__host_write(vm, is_printed ? MPY__STDOUT : MPY__STDERR, mpy__writer_text(&out));
}

/* An object with both a __del__ and a `release` slot gets the second when it dies again. */
static mpy__obj next_finalisable(mpy_vm *vm)
{
    mpy__object *object = mpy__gc_next_finalisable(&vm->heap);
    if (object && object->type->release) {
        mpy__tail_of(vm, MPY__OBJ(object))->has_run_del = true;
        mpy__gc_set_finaliser(&vm->heap, object);
    }
    return MPY__OBJ(object);
}

static bool has_scheduled_call(const mpy_vm *vm)
{
    const mpy__list *scheduled = mpy__pointer(vm->roots.scheduled);
    return scheduled && scheduled->count != 0;
}

static bool next_pending_call(mpy_vm *vm, bool takes_scheduled, pending_call *job)
{
    if (takes_scheduled && has_scheduled_call(vm)) {
        mpy__list *scheduled = mpy__pointer(vm->roots.scheduled);
        const mpy__tuple *pair = mpy__pointer(mpy__list_remove_at(vm, scheduled, 0));
        *job = (pending_call){ .function = pair->items[0], .argument = pair->items[1] };
        return true;
    }
    *job = (pending_call){ .is_weak_callback = true };
    if (mpy__weak_next_callback(vm, &job->function, &job->argument))
        return true;
    *job = (pending_call){ .argument = next_finalisable(vm) };
    return job->argument != MPY__NULL;
}

/* Nobody is there to catch what a pending call raises, so it is shown and dropped. */
static void run_pending_calls(mpy_vm *vm, MPY__UNUSED void *context)
{
    /* A call that keeps scheduling itself must let the program run. The next poll goes on with it.
     */
    enum { MOST_SCHEDULED_CALLS = 32 };
    size_t count = 0;
    for (pending_call job; next_pending_call(vm, count++ < MOST_SCHEDULED_CALLS, &job);
         mpy__charge(vm, 1)) {
        job.exception = mpy__protect(vm, run, &job);
        if (job.exception != MPY__NULL && vm->stop == MPY_OK)
            mpy__protect(vm, report, &job);
    }
}

void mpy__poll(mpy_vm *vm)
{
    if ((vm->wants_poll || has_scheduled_call(vm)) && !vm->is_polling && vm->stop == MPY_OK) {
        vm->is_polling = true;
        mpy__obj exception = mpy__protect(vm, run_pending_calls, NULL);
        vm->is_polling = false;
        if (exception != MPY__NULL)
            mpy__throw(vm, exception);
        vm->wants_poll = false;
        if (vm->roots.virtual_clock)
            mpy__virtual_clock_spin(vm);
    }
    if (mpy__steps_used(vm) >= vm->switch_at && !vm->is_polling && vm->stop == MPY_OK)
        mpy__threads_take_turns(vm);
    if (MPY__UNLIKELY(vm->is_ticking) && vm->stop == MPY_OK)
        mpy__trace_tick(vm);
    mpy__refuel_after_poll(vm);
}

static MPY__NOINLINE void check_barriers(mpy_vm *vm)
{
    /* It takes time in proportion to the heap, so a larger one is checked less often. */
    enum { BYTES_PER_STEP = 2048, SMALL_HEAP = 1024 * 1024 };
    if (mpy__steps_used(vm) < vm->check_at)
        return;
    size_t held = vm->heap.held;
    vm->check_at = mpy__steps_used(vm) + held / BYTES_PER_STEP * (1 + held / SMALL_HEAP);
    mpy__frames_stored(vm);
    if (!mpy__gc_step_checked(&vm->heap))
        return;
    mpy__gc_forgo_barriers(&vm->heap);
    mpy__host_write(vm, MPY__STDERR, MPY__TEXT("A reference was stored without the barrier.\n"));
    mpy__stop(vm, MPY_ERR_VERIFY);
}

void mpy__poll_between_instructions(mpy_vm *vm)
{
    if (MPY__UNLIKELY(vm->heap.is_checked) && mpy__is_in_plain_loop(vm))
        check_barriers(vm);
    else if (MPY__UNLIKELY(vm->heap.wants_step) && mpy__is_in_plain_loop(vm))
        mpy__gc_step(&vm->heap);
    if (MPY__UNLIKELY(mpy__should_park_code(vm)) && mpy__is_in_plain_loop(vm))
        mpy__park_idle_code(vm);
    mpy__poll(vm);
}

bool mpy__wants_finaliser(void *context, void *block)
{
    mpy_vm *vm = context;
    const mpy__type *type = ((const mpy__object *)block)->type;
    if (type->layout == MPY__LAYOUT_GENERATOR && !mpy__generator_needs_closing(block))
        return false;
    if (type == &mpy__type_task && !((const mpy__task *)block)->stack.frame) {
        ((mpy__task *)block)->has_finaliser = false;
        return false;
    }
    /* Facts cannot be brought up to date in a collection, and were when the object was made. */
    if (type->release && (vm->is_closing || !mpy__keeps_attributes_in_tail(type) ||
                          !((const mpy__class *)type)->facts.has_del ||
                          mpy__tail_of(vm, MPY__OBJ(block))->has_run_del))
        return false;
    mpy__request_poll(vm);
    return true;
}

void mpy__release_object(void *vm, void *block)
{
    const mpy__type *type = ((const mpy__object *)block)->type;
    if (type->release)
        type->release(vm, block);
}

void mpy__release_all(mpy_vm *vm)
{
    vm->is_closing = true;
    while (next_finalisable(vm) != MPY__NULL)
        ;
    mpy__gc_condemn_all(&vm->heap);
}
