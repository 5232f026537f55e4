/*
 * Resuming a generator, or any other iterator, in all the ways that the interpreter has no fast
 * path for: send(), throw(), close(), next(), and a generator that needs care.
 *
 * An exception that is thrown into a `yield from` belongs to the innermost iterator. So each
 * generator on the way is entered at its DELEGATE, as if it had just sent a value down, and what
 * comes back up needs no special handling.
 */
#include "object/container/sequence.h"
#include "vm/generator/generator.h"
#include "vm/native/native.h"

enum { ITERATOR, SENT, THROWN, MODE };

/* With MPY__RESUME_OR_DEFAULT nothing is sent, so its place is free. */
enum { FALLBACK = SENT };

bool mpy__is_generator_exit(mpy__obj exception)
{
    return mpy__is_subtype(mpy__is_type(exception) ? mpy__pointer(exception)
                                                   : mpy__type_of(exception),
                           &mpy__type_GeneratorExit);
}

/* Iterators without a frame */

typedef struct drive {
    mpy__obj iterator;
    mpy__obj sent;
    mpy__obj thrown;
    mpy__obj yielded;
} drive;

static void drive_by_methods(mpy_vm *vm, void *context)
{
    drive *job = context;
    if (job->thrown == MPY__NULL) {
        job->yielded = mpy__call_method(vm, job->iterator, MPY_QSTR_send, 1, &job->sent);
        return;
    }
    bool is_exit = mpy__is_generator_exit(job->thrown);
    mpy__obj method = mpy__find_attr(vm, job->iterator, is_exit ? MPY_QSTR_close : MPY_QSTR_throw);
    if (method != MPY__NULL)
        job->yielded = mpy__call(vm, method, !is_exit, &job->thrown);
    if (is_exit)
        job->yielded = MPY__NULL;
}

static mpy__obj drive_iterator(mpy_vm *vm, drive job, mpy__obj *result)
{
    if (job.thrown == MPY__NULL && job.sent == MPY__NONE) {
        vm->roots.stop_iteration = MPY__NULL;
        mpy__obj item = mpy__next(vm, job.iterator);
        *result = vm->roots.stop_iteration ? vm->roots.stop_iteration : MPY__NONE;
        return item;
    }
    mpy__obj stop = mpy__catch(vm, &mpy__type_StopIteration, drive_by_methods, &job);
    if (stop != MPY__NULL)
        *result = mpy__exception_field(vm, stop, MPY_QSTR_value);
    else if (job.yielded == MPY__NULL)
        mpy__throw(vm, mpy__exception_from(vm, job.thrown));
    return job.yielded;
}

/* The continuation */

static mpy__obj on_yield(mpy_vm *vm, const mpy__continuation *self, mpy__obj value)
{
    mpy__resume_mode mode = (mpy__resume_mode)self->state[MODE];
    if (mode == MPY__RESUME_TO_CLOSE || mode == MPY__RESUME_TO_EXIT)
        mpy__raise(vm, &mpy__type_RuntimeError, "%s ignored GeneratorExit",
                   mpy__type_name_of(vm, self->state[ITERATOR]));
    return mode == MPY__RESUME_AS_GENERATOR ? mpy__continuation_yield(vm, value) : value;
}

static mpy__obj on_return(mpy_vm *vm, const mpy__continuation *self, mpy__obj value)
{
    switch ((mpy__resume_mode)self->state[MODE]) {
    case MPY__RESUME_AS_METHOD:
        mpy__raise_value(vm, &mpy__type_StopIteration, value == MPY__NONE ? MPY__NULL : value);
    case MPY__RESUME_AS_SLOT:
        vm->roots.stop_iteration = value;
        return MPY__NULL;
    case MPY__RESUME_OR_DEFAULT:
        return self->state[FALLBACK];
    case MPY__RESUME_TO_EXIT:
        mpy__throw(vm, mpy__exception_from(vm, self->state[THROWN]));
    default:
        return value;
    }
}

static void check_resumable(mpy_vm *vm, const mpy__generator *generator, mpy__obj sent)
{
    const char *kind = generator->type == &mpy__type_async_generator
                           ? "async generator"
                           : mpy__type_name(vm, generator->type);
    if (vm->resume_depth >= MPY__MAX_RESUME_DEPTH)
        mpy__raise_recursion_error(vm);
    if (generator->state == MPY__GENERATOR_RUNNING)
        mpy__raise(vm, &mpy__type_ValueError, "%s already executing", kind);
    if (generator->state == MPY__GENERATOR_FRESH && sent != MPY__NONE)
        mpy__raise(vm, &mpy__type_TypeError, "can't send non-None value to a just-started %s",
                   kind);
}

static mpy__obj resume_finished(mpy_vm *vm, const mpy__continuation *self, mpy__obj thrown)
{
    if (mpy__is_exactly(self->state[ITERATOR], &mpy__type_coroutine) &&
        self->state[MODE] != MPY__RESUME_TO_CLOSE)
        mpy__raise(vm, &mpy__type_RuntimeError, "cannot reuse already awaited coroutine");
    if (thrown != MPY__NULL)
        mpy__throw(vm, mpy__exception_from(vm, thrown));
    return on_return(vm, self, MPY__NONE);
}

static void enter(mpy_vm *vm, mpy__generator *generator, mpy__obj sent, mpy__obj thrown)
{
    mpy__frame *frame = mpy__generator_enter(vm, generator, 0);
    mpy__obj handled = mpy__frame_handled(frame);
    if (handled != MPY__NULL)
        mpy__handling_start(vm, frame);
    if (thrown == MPY__NULL) {
        *mpy__register(frame, frame->pc++->a) = sent;
    } else if (frame->pc->op == MPY__I_YIELD_DELEGATED) {
        if (mpy__is_exception(thrown))
            mpy__exception_set_context(vm, thrown, handled);
        frame->pc++;
        mpy__begin_resume(vm, *mpy__register(frame, frame->pc->b), MPY__NONE, thrown,
                          mpy__is_generator_exit(thrown) ? MPY__RESUME_TO_EXIT
                                                         : MPY__RESUME_AS_GENERATOR);
    } else {
        mpy__exception_set_context(vm, thrown, handled);
        mpy__throw(vm, thrown);
    }
}

static mpy__obj resume_generator(mpy_vm *vm, mpy__continuation *self, mpy__obj sent,
                                 mpy__obj thrown)
{
    mpy__generator *generator = mpy__pointer(self->state[ITERATOR]);
    check_resumable(vm, generator, sent);
    if (generator->state == MPY__GENERATOR_FINISHED)
        return resume_finished(vm, self, thrown);
    if (generator->pending != MPY__NULL) {
        thrown = generator->pending;
        generator->pending = MPY__NULL;
    }
    if (generator->type == &mpy__type_native_generator) {
        mpy__obj result = MPY__NONE;
        mpy__obj yielded = mpy__native_resume(vm, generator, sent, thrown, &result);
        return yielded ? on_yield(vm, self, yielded) : on_return(vm, self, result);
    }
    /* Making an instance runs code, after which the generator may be anywhere. */
    if (thrown != MPY__NULL && !mpy__is_exception(thrown) &&
        mpy__generator_frame(generator)->pc->op != MPY__I_YIELD_DELEGATED) {
        mpy__check_stack(vm);
        return resume_generator(vm, self, MPY__NONE, mpy__exception_from(vm, thrown));
    }
    enter(vm, generator, sent, thrown);
    return MPY__NULL;
}

static mpy__obj start(mpy_vm *vm, mpy__continuation *self)
{
    mpy__obj iterator = self->state[ITERATOR];
    mpy__obj sent = self->state[MODE] == MPY__RESUME_OR_DEFAULT ? MPY__NONE : self->state[SENT];
    self->catches = self->state[MODE] == MPY__RESUME_TO_CLOSE;
    if (mpy__has_layout(iterator, MPY__LAYOUT_GENERATOR) ||
        mpy__is_exactly(iterator, &mpy__type_native_generator))
        return resume_generator(vm, self, sent, self->state[THROWN]);
    if (mpy__is_exactly(iterator, &mpy__type_async_step)) {
        mpy__begin_async_step(vm, iterator, sent, self->state[THROWN]);
        return MPY__NULL;
    }
    mpy__obj result = MPY__NONE;
    mpy__obj yielded =
        drive_iterator(vm, (drive){ iterator, sent, self->state[THROWN], 0 }, &result);
    return yielded ? on_yield(vm, self, yielded) : on_return(vm, self, result);
}

static mpy__obj step(mpy_vm *vm, mpy__continuation *self, mpy__outcome outcome, mpy__obj value)
{
    switch (outcome) {
    case MPY__STARTING:
        return start(vm, self);
    case MPY__YIELDED:
        return on_yield(vm, self, value);
    case MPY__RETURNED:
        return on_return(vm, self, value);
    default:
        if (!mpy__is_generator_exit(value))
            mpy__throw(vm, value);
        return MPY__NONE;
    }
}

void mpy__begin_resume(mpy_vm *vm, mpy__obj iterator, mpy__obj sent, mpy__obj thrown,
                       mpy__resume_mode mode)
{
    if (mpy__is_exactly(iterator, &mpy__type_coroutine_wrapper))
        iterator = ((const mpy__coroutine_wrapper *)mpy__pointer(iterator))->coroutine;
    mpy__continuation *self = mpy__continuation_push(vm, step);
    self->state[ITERATOR] = iterator;
    self->state[SENT] = sent;
    self->state[THROWN] = thrown;
    self->state[MODE] = mode;
}

void mpy__begin_sending(mpy_vm *vm, mpy__obj iterator, mpy__obj sent, mpy__resume_mode mode)
{
    mpy__obj value = mode == MPY__RESUME_OR_DEFAULT ? MPY__NONE : sent;
    mpy__begin_resume(vm, iterator, sent, MPY__NULL, mode);
    if (mpy__can_resume(vm, iterator, value)) {
        mpy__continuation_skip_start(vm);
        mpy__enter_with(vm, mpy__pointer(iterator), value);
    }
}

/* From C */

static mpy__obj resume_from_c(mpy_vm *vm, mpy__obj iterator, mpy__obj sent, mpy__obj thrown)
{
    mpy__check_stack(vm);
    mpy__begin_resume(vm, iterator, sent, thrown, MPY__RESUME_AS_SLOT);
    return mpy__continuation_run(vm);
}

mpy__obj mpy__delegate(mpy_vm *vm, mpy__obj iterator, mpy__obj sent, mpy__obj thrown,
                       mpy__obj *result)
{
    if (!mpy__is_resumable(iterator) && !mpy__is_exactly(iterator, &mpy__type_native_generator))
        return drive_iterator(vm, (drive){ iterator, sent, thrown, MPY__NULL }, result);
    mpy__obj yielded = resume_from_c(vm, iterator, sent, thrown);
    *result = vm->roots.stop_iteration;
    return yielded;
}

MPY__INLINE mpy__obj run_to_next_item(mpy_vm *vm, mpy__generator *self, uintptr_t exit)
{
    mpy__check_stack(vm);
    mpy__frame *frame = mpy__generator_enter(vm, self, MPY__EXIT_TO_C | exit);
    *mpy__register(frame, frame->pc++->a) = MPY__NONE;
    mpy__obj value = mpy__run(vm, MPY__NULL, false);
    if (self->state != MPY__GENERATOR_FINISHED)
        return value;
    vm->roots.stop_iteration = value;
    return MPY__NULL;
}

mpy__obj mpy__generator_next(mpy_vm *vm, mpy__obj self)
{
    return mpy__can_resume(vm, self, MPY__NONE) ? run_to_next_item(vm, mpy__pointer(self), 0)
                                                : resume_from_c(vm, self, MPY__NONE, MPY__NULL);
}

mpy__obj mpy__generator_next_unconsumed(mpy_vm *vm, mpy__obj iterator, mpy__consumer *consumer)
{
    if (!mpy__can_resume(vm, iterator, MPY__NONE))
        return mpy__next(vm, iterator);
    mpy__charge(vm, 1);
    mpy__generator *self = mpy__pointer(iterator);
    self->consumer = consumer;
    return run_to_next_item(vm, self, MPY__EXIT_CONSUMER);
}

/* The methods */

mpy__obj mpy__begin_next(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (mpy__is_resumable(argv[0]) && mpy__pointer_type(argv[0])->next) {
        mpy__begin_sending(vm, argv[0], argc == 1 ? MPY__NONE : argv[1],
                           argc == 1 ? MPY__RESUME_AS_METHOD : MPY__RESUME_OR_DEFAULT);
        return MPY__NULL;
    }
    if (argc == 1)
        return mpy__next_or_raise(vm, argv[0]);
    mpy__obj item = mpy__next(vm, argv[0]);
    return item ? item : argv[1];
}

static mpy__obj expect_resumable(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_resumable(value) && !mpy__is_exactly(value, &mpy__type_coroutine_wrapper))
        mpy__expect(vm, value, &mpy__type_generator);
    return value;
}

mpy__obj mpy__send_method(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__begin_sending(vm, expect_resumable(vm, argv[0]), argc > 1 ? argv[1] : MPY__NONE,
                       MPY__RESUME_AS_METHOD);
    return MPY__NULL;
}

/* (exception) or (type, value[, traceback]) */
mpy__obj mpy__thrown_from(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj thrown = argv[0];
    if (argc > 1 && mpy__is_exception(argv[1]))
        thrown = argv[1];
    else if (argc > 1 && mpy__is_exactly(argv[1], &mpy__type_tuple))
        thrown = mpy__call(vm, thrown, ((const mpy__tuple *)mpy__pointer(argv[1]))->count,
                           ((const mpy__tuple *)mpy__pointer(argv[1]))->items);
    else if (argc > 1 && argv[1] != MPY__NONE)
        thrown = mpy__call(vm, thrown, 1, &argv[1]);
    /* A board passes on whatever it is given, until a generator has to raise it. */
    bool has_traceback = argc > 2 && argv[2] != MPY__NONE;
    if (has_traceback || !mpy__dialect_awaits_by_iterating(vm->dialect))
        thrown = mpy__exception_from(vm, thrown);
    if (has_traceback)
        mpy__exception_set_attr(vm, thrown, MPY_QSTR___traceback__, argv[2]);
    return thrown;
}

mpy__obj mpy__throw_method(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__begin_resume(vm, expect_resumable(vm, argv[0]), MPY__NONE,
                      mpy__thrown_from(vm, argc - 1, argv + 1), MPY__RESUME_AS_METHOD);
    return MPY__NULL;
}

mpy__obj mpy__close_method(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__begin_resume(vm, expect_resumable(vm, argv[0]), MPY__NONE,
                      mpy__exception_new(vm, &mpy__type_GeneratorExit, 0, NULL),
                      MPY__RESUME_TO_CLOSE);
    return MPY__NULL;
}
