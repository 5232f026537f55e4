/* aiter and anext. */
#include "object/class/lookup.h"
#include "stdlib/builtins/iterators.h"
#include "vm/generator/generator.h"

mpy__obj mpy__builtin_aiter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj iterator = mpy__call_special(vm, argv[0], MPY_QSTR___aiter__, 0, NULL);
    if (!iterator)
        mpy__raise(vm, &mpy__type_TypeError, "'%s' object is not an async iterable",
                   mpy__type_name_of(vm, argv[0]));
    if (!mpy__type_find(vm, mpy__type_of(iterator), MPY_QSTR___anext__))
        mpy__raise(vm, &mpy__type_TypeError, "aiter() returned not an async iterator of type '%s'",
                   mpy__type_name_of(vm, iterator));
    return iterator;
}

/* Awaits what __anext__ returned, and gives `fallback` in place of StopAsyncIteration. */
typedef struct defaulted {
    const mpy__type *type;
    mpy__obj awaitable;
    mpy__obj fallback;
    mpy__obj iterator; /* Of the awaitable, or MPY__NULL before the first step. */
} defaulted;

static const mpy__type defaulted_type;

typedef struct step {
    defaulted *self;
    mpy__obj sent;
    mpy__obj thrown;
    mpy__obj yielded;
    mpy__obj result;
} step;

static void take_step(mpy_vm *vm, void *context)
{
    step *job = context;
    defaulted *self = job->self;
    if (!self->iterator)
        MPY__STORE(vm, self->iterator, mpy__awaitable_of(vm, self->awaitable));
    job->yielded = mpy__delegate(vm, self->iterator, job->sent, job->thrown, &job->result);
}

/* As a `next` slot. */
static mpy__obj resume(mpy_vm *vm, mpy__obj object, mpy__obj sent, mpy__obj thrown)
{
    step job = { mpy__expect(vm, object, &defaulted_type), sent, thrown, MPY__NULL, MPY__NULL };
    if (mpy__catch(vm, &mpy__type_StopAsyncIteration, take_step, &job))
        job.result = job.self->fallback;
    if (!job.yielded)
        vm->roots.stop_iteration = job.result;
    return job.yielded;
}

static mpy__obj defaulted_next(mpy_vm *vm, mpy__obj self)
{
    return resume(vm, self, MPY__NONE, MPY__NULL);
}

static mpy__obj defaulted_send(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__item_or_raise(vm, resume(vm, argv[0], argv[1], MPY__NULL));
}

static mpy__obj defaulted_throw(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj thrown = mpy__thrown_from(vm, argc - 1, argv + 1);
    return mpy__item_or_raise(vm, resume(vm, argv[0], MPY__NONE, thrown));
}

static mpy__obj defaulted_close(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const defaulted *self = mpy__expect(vm, argv[0], &defaulted_type);
    mpy__obj inner = self->iterator ? self->iterator : self->awaitable;
    mpy__obj close = mpy__find_attr(vm, inner, MPY_QSTR_close);
    if (close)
        mpy__call(vm, close, 0, NULL);
    return MPY__NONE;
}

static mpy__obj defaulted_await(MPY__UNUSED mpy_vm *vm, MPY__UNUSED size_t argc,
                                const mpy__obj *argv)
{
    return argv[0];
}

static const mpy__builtin defaulted_methods[] = {
    MPY__METHOD(MPY_QSTR___await__, defaulted_await, 1, 1),
    MPY__METHOD(MPY_QSTR_close, defaulted_close, 1, 1),
    MPY__METHOD(MPY_QSTR_send, defaulted_send, 2, 2),
    MPY__METHOD(MPY_QSTR_throw, defaulted_throw, 2, 4),
    { 0 },
};

static const mpy__type defaulted_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_anext_awaitable,
    .methods = defaulted_methods,
    .next = defaulted_next,
};

mpy__obj mpy__builtin_anext(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj awaitable = mpy__call_special(vm, argv[0], MPY_QSTR___anext__, 0, NULL);
    if (!awaitable)
        mpy__raise(vm, &mpy__type_TypeError, "'%s' object is not an async iterator",
                   mpy__type_name_of(vm, argv[0]));
    if (argc == 1)
        return awaitable;
    defaulted *self = mpy__new(vm, sizeof *self);
    *self = (defaulted){ &defaulted_type, awaitable, argv[1], MPY__NULL };
    return MPY__OBJ(self);
}
