/* An exception as a status and an mpy_error. It works, with less to say, in a full heap too. */
#include "api/host.h"
#include "object/number/int.h"
#include "object/text/str.h"

typedef struct description {
    mpy__obj exception;
    const mpy__traceback *traceback;
    const mpy_error *diagnosis; /* Or NULL. */
    mpy__error_details details;
} description;

static mpy__text text_in_heap(mpy_vm *vm, mpy__writer *out)
{
    return mpy__str_text(vm, mpy__writer_str(out));
}

static void describe_message(mpy_vm *vm, void *context)
{
    description *job = context;
    job->details.message = mpy__str_text(vm, mpy__to_str(vm, job->exception, MPY__PRINT_STR));
}

static void describe_report(mpy_vm *vm, void *context)
{
    description *job = context;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    if (job->exception == MPY__STOP) {
        mpy__traceback_print(vm, job->traceback, &out);
        mpy__write_format(&out, "%s\n", mpy_status_text(job->details.status));
    } else if (job->diagnosis && job->details.status == MPY_ERR_SYNTAX) {
        if (job->traceback && job->traceback->inner)
            mpy__traceback_print(vm, job->traceback, &out);
        mpy__write_string(&out, mpy_error_report(job->diagnosis));
    } else {
        mpy__exception_print_with(vm, job->exception, job->details.message, &out);
    }
    job->details.report = text_in_heap(vm, &out);
}

static void describe_diagnosis(mpy_vm *vm, void *context)
{
    description *job = context;
    mpy__text cause = mpy__text_of(mpy_error_message(job->diagnosis));
    job->details.column = mpy_error_column(job->diagnosis);
    job->details.end_column = mpy_error_end_column(job->diagnosis);
    if (mpy__text_equal(cause, job->details.message))
        return;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write(&out, job->details.message);
    mpy__write_string(&out, ": ");
    mpy__write(&out, cause);
    job->details.message = text_in_heap(vm, &out);
}

static void describe_frames(mpy_vm *vm, void *context)
{
    description *job = context;
    size_t count = 0;
    for (const mpy__traceback *entry = job->traceback; entry; entry = entry->inner)
        count++;
    if (count == 0)
        return;
    mpy__error_frame *frames = mpy__new_bytes(vm, count * sizeof *frames);
    const mpy__traceback *entry = job->traceback;
    for (size_t i = 0; i < count; i++, entry = entry->inner) {
        const mpy__origin *origin = entry->function->origin;
        frames[i] =
            (mpy__error_frame){ mpy__str_text(vm, origin->file), mpy__str_text(vm, origin->name),
                                mpy__traceback_line(entry) };
    }
    job->details.frames = frames;
    job->details.frame_count = count;
    job->details.file = frames[count - 1].file;
    job->details.line = frames[count - 1].line;
}

static int32_t exit_code(mpy__obj exception)
{
    mpy__obj value = mpy__exception_value(exception);
    return value == MPY__NONE ? 0 : mpy__is_int(value) ? (int32_t)mpy__int_low_bits(value) : 1;
}

/* The error is outside the heap, so it gets a share of what the heap has left of its limit. */
static mpy_status hand_over(mpy_vm *vm, mpy__error_details *details, mpy_error **error)
{
    enum { LEAST_TEXT = 64 * 1024 };
    size_t room = vm->heap.limit - MPY__MIN(vm->heap.held, vm->heap.limit);
    details->text_limit = MPY__MAX(room / 6, (size_t)LEAST_TEXT);
    return mpy__fail_with(&mpy__host_of(vm)->home.allocator, error, details);
}

/*
 * Where it happened must be told even if the steps are spent. The report shows other exceptions
 * too, whose __str__ is Python code, so it gets a fresh allowance and not an endless one.
 */
static void describe_place(mpy_vm *vm, description *job)
{
    enum { STEPS_FOR_REPORT = 100000 };
    mpy_status stop = vm->stop;
    uint64_t step_limit = vm->step_limit;
    uint32_t locks = vm->heap.locks;
    vm->stop = MPY_OK;
    vm->step_limit = MPY__MAX(step_limit, mpy__steps_used(vm) + STEPS_FOR_REPORT);
    vm->heap.locks = 0;
    if (job->exception == vm->roots.diagnosed) {
        job->diagnosis = vm->diagnosis;
        mpy__protect(vm, describe_diagnosis, job);
    }
    mpy__protect(vm, describe_frames, job);
    mpy__protect(vm, describe_report, job);
    mpy__gc_set_locks(&vm->heap, locks);
    vm->step_limit = step_limit;
    vm->stop = stop != MPY_OK ? stop : vm->stop;
    mpy__drain_fuel(vm);
}

static mpy_status describe(mpy_vm *vm, mpy__obj exception, mpy_status status, mpy_error **error)
{
    description job = { .exception = exception, .details.status = status };
    /* In case there is no memory or no step left for str(). */
    mpy__obj first = mpy__exception_value(exception);
    job.details.message = mpy__is_str(first) ? mpy__str_text(vm, first) : MPY__TEXT("");
    job.details.exit_code = exit_code(exception);
    /* __str__ may change all the rest, so it goes first. */
    mpy__protect(vm, describe_message, &job);
    job.details.kind = mpy__str_text(vm, mpy__type_of(exception)->name);
    job.traceback = mpy__exception_of(exception)->traceback;
    describe_place(vm, &job);
    return hand_over(vm, &job.details, error);
}

static mpy_status describe_stop(mpy_vm *vm, mpy_error **error)
{
    description job = { .exception = MPY__STOP, .traceback = vm->roots.stop_traceback };
    job.details.status = vm->stop;
    job.details.message = mpy__text_of(mpy_status_text(vm->stop));
    if (error && job.traceback)
        describe_place(vm, &job);
    return hand_over(vm, &job.details, error);
}

static mpy_status status_of(const mpy_vm *vm, mpy__obj exception)
{
    if (exception == vm->roots.diagnosed)
        return mpy_error_status(vm->diagnosis);
    return mpy__is_instance(exception, &mpy__type_MemoryError)   ? MPY_ERR_NOMEM
           : mpy__is_instance(exception, &mpy__type_SyntaxError) ? MPY_ERR_SYNTAX
           : mpy__is_instance(exception, &mpy__type_SystemExit)  ? MPY_ERR_EXIT
                                                                 : MPY_ERR_RAISED;
}

mpy_status mpy__report(mpy_vm *vm, mpy__obj exception, mpy_error **error)
{
    mpy__host *host = mpy__host_of(vm);
    mpy_status status = host->state.chosen_status;
    host->state.chosen_status = MPY_OK;
    if (vm->stop != MPY_OK) {
        host->state.roots.exception = MPY__NULL;
        return describe_stop(vm, error);
    }
    if (status == MPY_OK)
        status = status_of(vm, exception);
    if (status == MPY_ERR_NOMEM && !vm->catch) {
        mpy__gc_scrub_stack();
        mpy__spend_reserve(vm, MPY__RESERVE_FOR_HOST);
    }
    if (error)
        status = describe(vm, exception, status, error);
    host->state.roots.exception = exception;
    host->state.exception_status = status;
    return status;
}

static mpy__obj latest_exception(mpy_vm *vm, MPY__UNUSED const void *unused)
{
    return mpy__host_of(vm)->state.roots.exception;
}

mpy_status mpy_vm_exception(mpy_vm *vm, mpy_value *exception, mpy_error **error)
{
    mpy_status status = mpy__produce(vm, latest_exception, NULL, exception, error);
    if (status != MPY_OK || *exception != 0)
        return status;
    return mpy__fail(&mpy__host_of(vm)->home.allocator, error, MPY_ERR_NOT_FOUND,
                     "there is no exception");
}
