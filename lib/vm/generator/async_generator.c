/*
 * Asynchronous generators.
 *
 * One suspends for two reasons, and the instruction that it stopped at tells which: a plain YIELD
 * gives an item, and a YIELD_DELEGATED passes on what an `await` inside it is waiting for. A step
 * is the awaitable that runs it to its next item. To whoever awaits the step, an item is a return.
 */
#include "object/class/type_hint.h"
#include "vm/generator/generator.h"
#include "vm/task/task.h"

typedef enum progress { FRESH, UNDER_WAY, DONE } progress;

typedef struct async_step {
    const mpy__type *type;
    mpy__generator *generator;
    mpy__obj value; /* To send, or to throw. */
    uint8_t progress;
    bool throws;
    bool closes;
} async_step;

enum { STEP, SENT, THROWN };

static void end(MPY__UNUSED mpy_vm *vm, void *context)
{
    async_step *step = mpy__pointer(((const mpy__continuation *)context)->state[STEP]);
    step->progress = DONE;
    step->generator->is_awaited = false;
}

static void check_usable(mpy_vm *vm, async_step *step, mpy__obj sent)
{
    const char *name = step->throws ? "aclose()/athrow()" : "__anext__()/asend()";
    if (step->progress == DONE)
        mpy__raise(vm, &mpy__type_RuntimeError, "cannot reuse already awaited %s", name);
    if (step->progress == FRESH && step->generator->is_awaited) {
        step->progress = DONE;
        mpy__raise(vm, &mpy__type_RuntimeError, "%s(): asynchronous generator is already running",
                   step->closes   ? "aclose"
                   : step->throws ? "athrow"
                                  : "anext");
    }
    if (step->progress == FRESH && step->throws && sent != MPY__NONE)
        mpy__raise(vm, &mpy__type_RuntimeError,
                   "can't send non-None value to a just-started coroutine");
}

static mpy__obj start(mpy_vm *vm, mpy__continuation *self, async_step *step)
{
    mpy__obj sent = self->state[SENT];
    mpy__obj thrown = self->state[THROWN];
    check_usable(vm, step, sent);
    if (step->progress == FRESH && thrown == MPY__NULL) {
        if (step->throws && step->generator->state == MPY__GENERATOR_FINISHED) {
            step->progress = DONE;
            return MPY__NONE;
        }
        thrown = step->throws ? step->value : MPY__NULL;
        sent = step->throws || sent != MPY__NONE ? sent : step->value;
    }
    step->progress = UNDER_WAY;
    step->generator->is_awaited = true;
    self->undo = end;
    self->catches = step->closes;
    if (thrown == MPY__NULL && mpy__can_resume(vm, MPY__OBJ(step->generator), sent))
        mpy__enter_with(vm, step->generator, sent);
    else
        mpy__begin_resume(vm, MPY__OBJ(step->generator), sent, thrown, MPY__RESUME_AS_GENERATOR);
    return MPY__NULL;
}

static mpy__obj advance(mpy_vm *vm, mpy__continuation *self, mpy__outcome outcome, mpy__obj value)
{
    async_step *step = mpy__pointer(self->state[STEP]);
    if (outcome == MPY__STARTING)
        return start(vm, self, step);
    if (outcome == MPY__YIELDED &&
        mpy__generator_frame(step->generator)->pc->op == MPY__I_YIELD_DELEGATED)
        return mpy__continuation_yield(vm, value);
    end(vm, self);
    if (outcome == MPY__YIELDED && step->closes)
        mpy__raise(vm, &mpy__type_RuntimeError, "async generator ignored GeneratorExit");
    if (outcome == MPY__RAISED && !mpy__is_generator_exit(value))
        mpy__throw(vm, value);
    if (outcome == MPY__RETURNED && !step->closes)
        mpy__raise_value(vm, &mpy__type_StopAsyncIteration, MPY__NULL);
    return step->closes ? MPY__NONE : value;
}

void mpy__begin_async_step(mpy_vm *vm, mpy__obj step, mpy__obj sent, mpy__obj thrown)
{
    mpy__continuation *self = mpy__continuation_push(vm, advance);
    self->state[STEP] = step;
    self->state[SENT] = sent;
    self->state[THROWN] = thrown;
    async_step *usual = mpy__pointer(step);
    if (usual->progress == FRESH && !usual->throws && !usual->generator->is_awaited && !thrown) {
        mpy__continuation_skip_start(vm);
        start(vm, self, usual);
    }
}

static mpy__obj step_await(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(mpy__expect(vm, argv[0], &mpy__type_async_step));
}

static mpy__obj step_close(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    const async_step *step = mpy__expect(vm, argv[0], &mpy__type_async_step);
    return step->progress == DONE ? MPY__NONE : mpy__close_method(vm, argc, argv);
}

static const mpy__builtin step_methods[] = {
    MPY__PUSHING_METHOD(MPY_QSTR_send, mpy__send_method, 2, 2),
    MPY__PUSHING_METHOD(MPY_QSTR_throw, mpy__throw_method, 2, 4),
    MPY__PUSHING_METHOD(MPY_QSTR_close, step_close, 1, 1),
    MPY__METHOD(MPY_QSTR___await__, step_await, 1, 1),
    { 0 },
};

const mpy__type mpy__type_async_step = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_async_generator_asend,
    .methods = step_methods,
    .next = mpy__generator_next,
};

static mpy__generator *expect_generator(mpy_vm *vm, mpy__obj value)
{
    return mpy__is_exactly(value, &mpy__type_board_async_generator)
               ? mpy__pointer(value)
               : mpy__expect(vm, value, &mpy__type_async_generator);
}

mpy__async_hooks *mpy__async_hooks_of(mpy_vm *vm)
{
    return vm->roots.task ? &mpy__task_extras_of(vm, vm->roots.task)->async_hooks
                          : mpy__vm_state(vm, step_methods, sizeof(mpy__async_hooks));
}

/* The word after its frame: MPY__NULL until its first step is made, and then a hook or None. */
static mpy__obj *finalizer_of(mpy__generator *generator)
{
    mpy__frame *frame = mpy__generator_frame(generator);
    return (mpy__obj *)((char *)frame + frame->function->code->frame_size);
}

/* Tells the event loop of a generator, so that the loop can close it if nobody else does. */
static void announce(mpy_vm *vm, mpy__generator *generator)
{
    if (generator->state != MPY__GENERATOR_FRESH || *finalizer_of(generator) != MPY__NULL)
        return;
    const mpy__async_hooks *hooks = mpy__async_hooks_of(vm);
    MPY__STORE(vm, *finalizer_of(generator), hooks->finalizer ? hooks->finalizer : MPY__NONE);
    if (hooks->first_iteration && hooks->first_iteration != MPY__NONE)
        mpy__call(vm, hooks->first_iteration, 1, &(mpy__obj){ MPY__OBJ(generator) });
}

/* Closing it may have to await, which only its event loop can do. */
static mpy__obj generator_del(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__generator *self = expect_generator(vm, argv[0]);
    mpy__obj finalizer = mpy__generator_needs_closing(self) ? *finalizer_of(self) : MPY__NULL;
    if (finalizer == MPY__NULL || finalizer == MPY__NONE)
        return mpy__close_method(vm, argc, argv);
    return mpy__call(vm, finalizer, 1, argv);
}

static async_step *step_new(mpy_vm *vm, mpy__obj generator, mpy__obj value)
{
    announce(vm, expect_generator(vm, generator));
    async_step *step = mpy__object_new(vm, &mpy__type_async_step, sizeof *step);
    step->generator = expect_generator(vm, generator);
    step->value = value;
    return step;
}

static mpy__obj generator_aiter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(expect_generator(vm, argv[0]));
}

/* __anext__() and asend(value) */
static mpy__obj generator_asend(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(step_new(vm, argv[0], argc > 1 ? argv[1] : MPY__NONE));
}

static mpy__obj generator_athrow(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    async_step *step = step_new(vm, argv[0], mpy__thrown_from(vm, argc - 1, argv + 1));
    step->throws = true;
    return MPY__OBJ(step);
}

static mpy__obj generator_aclose(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    async_step *step =
        step_new(vm, argv[0], mpy__exception_new(vm, &mpy__type_GeneratorExit, 0, NULL));
    step->throws = step->closes = true;
    return MPY__OBJ(step);
}

static const mpy__builtin generator_methods[] = {
    MPY__METHOD(MPY_QSTR___aiter__, generator_aiter, 1, 1),
    MPY__METHOD(MPY_QSTR___anext__, generator_asend, 1, 1),
    MPY__METHOD(MPY_QSTR_asend, generator_asend, 2, 2),
    MPY__METHOD(MPY_QSTR_athrow, generator_athrow, 2, 4),
    MPY__METHOD(MPY_QSTR_aclose, generator_aclose, 1, 1),
    MPY__PUSHING_METHOD(MPY_QSTR___del__, generator_del, 1, 1),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

const mpy__type mpy__type_async_generator = {
    MPY__GENERATOR_SLOTS(MPY_QSTR_async_generator),
    .layout = MPY__LAYOUT_GENERATOR,
    .methods = generator_methods,
};

const mpy__type mpy__type_board_async_generator = {
    MPY__BOARD_GENERATOR_SLOTS,
    .layout = MPY__LAYOUT_GENERATOR,
    .methods = generator_methods,
};
