/*
 * Taking an exception to its handler, and knowing which exception is being handled.
 *
 * Entering and leaving a `try` costs one store, to the block's state register. That register holds
 * the exception while the handler runs, so the registers of a frame tell what it is handling.
 *
 * To find the innermost such frame without a walk down the stack, the frames that have entered a
 * handler are in a list, from `vm->handling` outwards. Leaving a handler does nothing: a frame
 * drops out of the list when it returns or yields, or when a search finds that it is no longer
 * handling anything. Each entry is removed once, so a search takes constant time on average.
 */
#include "object/text/str.h"
#include "vm/debug/tracer.h"
#include "vm/generator/generator.h"
#include "vm/translate/sections.h"

mpy__obj mpy__frame_handled(mpy__frame *frame)
{
    const mpy__try_block *blocks = frame->function->code->blocks;
    for (int32_t i = blocks ? mpy__frame_site(frame).block : -1; i >= 0; i = blocks[i].parent) {
        mpy__obj state = *mpy__register(frame, blocks[i].state);
        if (state != MPY__NULL && mpy__is_pointer(state))
            return state;
    }
    return MPY__NULL;
}

mpy__obj mpy__current_exception(mpy_vm *vm)
{
    for (mpy__frame *frame; (frame = vm->handling); vm->handling = frame->outer_handling) {
        mpy__obj exception = mpy__frame_handled(frame);
        if (exception != MPY__NULL)
            return exception;
        frame->exit &= ~(uintptr_t)MPY__EXIT_HANDLING;
    }
    return MPY__NULL;
}

void mpy__handling_start(mpy_vm *vm, mpy__frame *frame)
{
    MPY__ASSERT(frame == vm->frame);
    if (frame->exit & MPY__EXIT_HANDLING)
        return;
    frame->exit |= MPY__EXIT_HANDLING;
    frame->outer_handling = vm->handling;
    vm->handling = frame;
}

void mpy__handling_suspend(mpy_vm *vm, mpy__frame *frame)
{
    MPY__ASSERT(vm->handling == frame);
    vm->handling = frame->outer_handling;
    if (mpy__frame_handled(frame) != MPY__NULL)
        mpy__frame_generator(frame)->state = MPY__GENERATOR_HANDLING;
}

static bool enter_handler(mpy_vm *vm, mpy__frame *frame, mpy__obj exception)
{
    const mpy__code *code = frame->function->code;
    mpy__site site = mpy__frame_site(frame);
    for (int32_t i = site.block; i >= 0; i = code->blocks[i].parent) {
        const mpy__try_block *block = &code->blocks[i];
        if (site.offset < block->handler_offset) {
            *mpy__register(frame, block->record) = exception;
            *mpy__register(frame, block->state) = exception;
            frame->pc = code->entry + block->handler;
            mpy__handling_start(vm, frame);
            return true;
        }
    }
    return false;
}

static void record_frame(mpy_vm *vm, const mpy__traceback **traceback, const mpy__frame *frame)
{
    mpy__traceback_add(vm, traceback, mpy__traced(mpy__shown_function(frame)),
                       mpy__frame_site(frame).offset);
}

/* To the consumer of a generator, StopIteration would look like its end. */
static void check_escape(mpy_vm *vm, const mpy__type *type, mpy__obj exception)
{
    bool is_async = type == &mpy__type_async_generator;
    bool ends_async = is_async && mpy__is_instance(exception, &mpy__type_StopAsyncIteration);
    if (!ends_async && !mpy__is_instance(exception, &mpy__type_StopIteration))
        return;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_format(&out, "%s raised Stop%sIteration",
                      is_async ? "async generator" : mpy__type_name(vm, type),
                      ends_async ? "Async" : "");
    mpy__obj text = mpy__writer_str(&out);
    mpy__obj error = mpy__exception_new(vm, &mpy__type_RuntimeError, 1, &text);
    mpy__exception_set_cause(vm, error, exception);
    mpy__exception_set_context(vm, error, exception);
    mpy__throw(vm, error);
}

static bool is_catchable(const mpy_vm *vm, mpy__obj exception)
{
    return vm->stop == MPY_OK && mpy__is_exception(exception);
}

/* True if a handler of the running frame takes it. A hook that fails puts another in its place. */
static bool offer(mpy_vm *vm, mpy__obj *exception, bool is_new)
{
    mpy__frame *frame = vm->frame;
    if (is_new)
        record_frame(vm, &mpy__exception_of(*exception)->traceback, frame);
    if (MPY__UNLIKELY(vm->is_tracing) && is_new) {
        *exception = mpy__trace_exception(vm, *exception);
        if (!is_catchable(vm, *exception))
            return false;
    }
    if (enter_handler(vm, frame, *exception))
        return true;
    if (frame->exit & MPY__EXIT_GENERATOR)
        check_escape(vm, mpy__frame_generator(frame)->type, *exception);
    if (MPY__UNLIKELY(vm->is_tracing))
        *exception = mpy__trace_unwinding(vm, *exception);
    return false;
}

mpy__obj mpy__unwind(mpy_vm *vm, mpy__obj exception, bool is_new)
{
    if (is_catchable(vm, exception)) {
        mpy__exception_of(exception)->is_incomplete = false;
        if (!mpy__exception_of(exception)->was_raised)
            mpy__exception_set_context(vm, exception, mpy__current_exception(vm));
    }
    for (;; is_new = true) {
        mpy__frame *frame = vm->frame;
        if (frame->exit & MPY__EXIT_CONTINUATION) {
            if (mpy__continuation_unwind(vm, frame, exception))
                return MPY__NULL;
        } else if (is_catchable(vm, exception)) {
            if (offer(vm, &exception, is_new))
                return MPY__NULL;
        } else if (exception != MPY__ABANDON) {
            record_frame(vm, &vm->roots.stop_traceback, frame);
        }
        bool is_last = frame->exit & MPY__EXIT_TO_C;
        /* What filled the heap must not live on as the unset locals of the next frame. */
        if (exception == vm->roots.memory_error)
            mpy__frame_clear(frame);
        mpy__frame_pop(vm);
        if (is_last)
            return exception;
    }
}
