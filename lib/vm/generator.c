/* Generators as C code drives them. `for` and `yield from` resume them in the interpreter. */
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/text/str.h"
#include "vm/native/native.h"

mpy__obj mpy__generator_new(mpy_vm *vm, const mpy__frame *frame)
{
    size_t size = frame->function->code->frame_size;
    mpy__generator *self = mpy__new(vm, sizeof *self + size);
    self->type = &mpy__type_generator;
    self->state = MPY__GENERATOR_FRESH;
    /* Only the locals: stale words would keep garbage alive for as long as the generator. */
    memcpy(mpy__generator_frame(self), frame, frame->pc->b);
    return MPY__OBJ(self);
}

typedef struct step {
    mpy__obj iterator;
    mpy__obj sent;
    mpy__obj thrown;
    mpy__obj yielded;
    mpy__obj result;
} step;

static void delegate_protected(mpy_vm *vm, void *context)
{
    step *job = context;
    job->yielded = mpy__delegate(vm, job->iterator, job->sent, job->thrown, &job->result);
}

bool mpy__is_generator_exit(mpy__obj exception)
{
    return mpy__is_subtype(mpy__is_type(exception) ? mpy__pointer(exception)
                                                   : mpy__type_of(exception),
                           &mpy__type_GeneratorExit);
}

/* Offers `job->thrown` to the iterator that the generator waits for, and updates the job. */
static void throw_to_delegate(mpy_vm *vm, mpy__generator *self, step *job)
{
    mpy__frame *frame = mpy__generator_frame(self);
    mpy__instruction *delegation = frame->pc + 1;
    job->iterator = *mpy__register(frame, delegation->b);
    self->state = MPY__GENERATOR_RUNNING;
    mpy__obj raised = mpy__protect(vm, delegate_protected, job);
    self->state = MPY__GENERATOR_HANDLING;
    if (raised != MPY__NULL) {
        job->thrown = raised;
    } else if (job->yielded == MPY__NULL && !mpy__is_generator_exit(job->thrown)) {
        *mpy__register(frame, delegation->b) = job->result;
        frame->pc = delegation; /* Which it then resumes after. */
        job->thrown = MPY__NULL;
    }
}

static void check_resumable(mpy_vm *vm, const mpy__generator *self, mpy__obj sent)
{
    mpy__check_stack(vm);
    if (vm->resume_depth >= MPY__MAX_RESUME_DEPTH)
        mpy__raise_recursion_error(vm);
    if (self->state == MPY__GENERATOR_RUNNING)
        mpy__raise(vm, &mpy__type_ValueError, "generator already executing");
    if (self->state == MPY__GENERATOR_FRESH && sent != MPY__NONE)
        mpy__raise(vm, &mpy__type_TypeError,
                   "can't send non-None value to a just-started generator");
}

MPY__INLINE mpy__obj run(mpy_vm *vm, mpy__generator *self, uintptr_t exit, mpy__obj sent,
                         mpy__obj thrown, mpy__obj *result)
{
    mpy__frame *frame = mpy__generator_enter(vm, self, MPY__EXIT_TO_C | exit);
    if (mpy__frame_handled(frame))
        mpy__handling_start(vm, frame);
    if (thrown == MPY__NULL)
        *mpy__register(frame, frame->pc++->a) = sent;
    mpy__obj value = mpy__run(vm, thrown, false);
    if (self->state != MPY__GENERATOR_FINISHED)
        return value;
    *result = value;
    return MPY__NULL;
}

/* As mpy__delegate(). */
static mpy__obj resume(mpy_vm *vm, mpy__generator *self, mpy__obj sent, mpy__obj thrown,
                       mpy__obj *result)
{
    check_resumable(vm, self, sent);
    *result = MPY__NONE;
    if (self->state == MPY__GENERATOR_FINISHED) {
        if (thrown != MPY__NULL)
            mpy__throw(vm, mpy__exception_from(vm, thrown));
        return MPY__NULL;
    }
    if (self->pending != MPY__NULL) {
        mpy__obj pending = self->pending;
        self->pending = MPY__NULL;
        return resume(vm, self, MPY__NONE, pending, result);
    }
    if (self->type == &mpy__type_native_generator)
        return mpy__native_resume(vm, self, sent, thrown, result);
    mpy__frame *frame = mpy__generator_frame(self);
    if (thrown != MPY__NULL && frame->pc->detail) {
        step job = { .sent = MPY__NONE, .thrown = thrown };
        throw_to_delegate(vm, self, &job);
        if (job.yielded != MPY__NULL)
            return job.yielded;
        thrown = job.thrown;
    }
    /* Making an instance runs code, after which the generator may be anywhere. */
    if (thrown != MPY__NULL && vm->stop == MPY_OK && !mpy__is_exception(thrown))
        return resume(vm, self, MPY__NONE, mpy__exception_from(vm, thrown), result);
    return run(vm, self, 0, sent, thrown, result);
}

static void drive_by_methods(mpy_vm *vm, void *context)
{
    step *job = context;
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

mpy__obj mpy__delegate(mpy_vm *vm, mpy__obj iterator, mpy__obj sent, mpy__obj thrown,
                       mpy__obj *result)
{
    if (mpy__is_exactly(iterator, &mpy__type_generator) ||
        mpy__is_exactly(iterator, &mpy__type_native_generator))
        return resume(vm, mpy__pointer(iterator), sent, thrown, result);
    if (thrown == MPY__NULL && sent == MPY__NONE) {
        vm->roots.stop_iteration = MPY__NULL;
        mpy__obj item = mpy__next(vm, iterator);
        *result = vm->roots.stop_iteration ? vm->roots.stop_iteration : MPY__NONE;
        return item;
    }
    step job = { .iterator = iterator, .sent = sent, .thrown = thrown };
    mpy__obj stop = mpy__catch(vm, &mpy__type_StopIteration, drive_by_methods, &job);
    if (stop != MPY__NULL)
        *result = mpy__exception_value(stop);
    else if (job.yielded == MPY__NULL)
        mpy__throw(vm, mpy__exception_from(vm, thrown));
    return job.yielded;
}

static mpy__obj generator_next(mpy_vm *vm, mpy__obj self)
{
    mpy__obj result = MPY__NONE;
    mpy__check_stack(vm);
    mpy__obj item = mpy__can_resume(vm, self, MPY__NONE)
                        ? run(vm, mpy__pointer(self), 0, MPY__NONE, MPY__NULL, &result)
                        : resume(vm, mpy__pointer(self), MPY__NONE, MPY__NULL, &result);
    vm->roots.stop_iteration = result;
    return item;
}

mpy__obj mpy__generator_next_unconsumed(mpy_vm *vm, mpy__obj iterator, mpy__consumer *consumer)
{
    if (!mpy__can_resume(vm, iterator, MPY__NONE))
        return mpy__next(vm, iterator);
    mpy__charge(vm, 1);
    mpy__check_stack(vm);
    mpy__generator *self = mpy__pointer(iterator);
    self->consumer = consumer;
    mpy__obj ignored;
    return run(vm, self, MPY__EXIT_CONSUMER, MPY__NONE, MPY__NULL, &ignored);
}

static mpy__obj resume_or_raise(mpy_vm *vm, mpy__obj self, mpy__obj sent, mpy__obj thrown)
{
    mpy__obj result;
    mpy__obj item = resume(vm, mpy__expect(vm, self, &mpy__type_generator), sent, thrown, &result);
    vm->roots.stop_iteration = result;
    return mpy__item_or_raise(vm, item);
}

static mpy__obj generator_send(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return resume_or_raise(vm, argv[0], argv[1], MPY__NULL);
}

/* throw(exception) or throw(type, value[, traceback]) */
static mpy__obj generator_throw(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj exception = argv[1];
    if (argc > 2 && mpy__is_exception(argv[2]))
        exception = argv[2];
    else if (argc > 2 && argv[2] != MPY__NONE)
        exception = mpy__call(vm, exception, 1, &argv[2]);
    return resume_or_raise(vm, argv[0], MPY__NONE, exception);
}

static mpy__obj generator_close(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_generator);
    step job = { .iterator = argv[0], .sent = MPY__NONE };
    job.thrown = mpy__exception_new(vm, &mpy__type_GeneratorExit, 0, NULL);
    if (mpy__catch(vm, &mpy__type_GeneratorExit, delegate_protected, &job))
        return MPY__NONE;
    if (job.yielded != MPY__NULL)
        mpy__raise(vm, &mpy__type_RuntimeError, "generator ignored GeneratorExit");
    return job.result;
}

/* pend_throw(exception or None) -> the one that was pending */
static mpy__obj generator_pend_throw(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__generator *self = mpy__expect(vm, argv[0], &mpy__type_generator);
    if (self->state == MPY__GENERATOR_RUNNING)
        mpy__raise(vm, &mpy__type_ValueError, "generator already executing");
    mpy__obj previous = self->pending;
    self->pending = argv[1] == MPY__NONE ? MPY__NULL : argv[1];
    return previous ? previous : MPY__NONE;
}

static mpy__obj name_of(mpy__obj self)
{
    return mpy__generator_frame(mpy__pointer(self))->function->code->origin.name;
}

static mpy__obj generator_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    return name == MPY_QSTR___name__ ? name_of(self) : MPY__NULL;
}

static void generator_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                            mpy__writer *out)
{
    mpy__write_string(out, "<generator object '");
    mpy__write(out, mpy__str_text(vm, name_of(self)));
    mpy__write_format(out, "' at %zx>", (size_t)self);
}

static const mpy__builtin generator_methods[] = {
    MPY__METHOD(MPY_QSTR_send, generator_send, 2, 2),
    MPY__METHOD(MPY_QSTR_throw, generator_throw, 2, 4),
    MPY__METHOD(MPY_QSTR_close, generator_close, 1, 1),
    MPY__METHOD(MPY_QSTR_pend_throw, generator_pend_throw, 2, 2),
    { 0 },
};

#define GENERATOR_SLOTS                                                            \
    .type = &mpy__type_type, .name = MPY_QSTR_generator, .print = generator_print, \
    .next = generator_next, .get_attr = generator_get_attr

const mpy__type mpy__type_generator = { GENERATOR_SLOTS, .methods = generator_methods };
const mpy__type mpy__type_native_generator = { GENERATOR_SLOTS, .base = &mpy__type_generator };
