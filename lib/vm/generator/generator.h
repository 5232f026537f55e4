/*
 * Generators, coroutines and asynchronous generators. All three are a frame in the heap, and differ
 * only in their type, which decides who may resume them.
 */
#pragma once

#include "vm/continuation.h"

MPY__DECLARE_TYPE(coroutine);
MPY__DECLARE_TYPE(async_generator);

/* On a board every `async def` makes a generator. These pass for one, and have more methods. */
MPY__DECLARE_TYPE(board_coroutine);
MPY__DECLARE_TYPE(board_async_generator);

/* What coroutine.__await__() returns: an iterator around the coroutine. */
MPY__DECLARE_TYPE(coroutine_wrapper);

typedef struct mpy__coroutine_wrapper {
    const mpy__type *type;
    mpy__obj coroutine;
} mpy__coroutine_wrapper;

/* What __anext__(), asend(), athrow() and aclose() return. */
MPY__DECLARE_TYPE(async_step);

/* A generator with a copy of `frame`. */
mpy__obj mpy__generator_new(mpy_vm *vm, const mpy__frame *frame);

/* Does dropping it leave a `try` or `with` to finish, or a coroutine to warn of? */
bool mpy__generator_needs_closing(mpy__generator *self);

/* Ends a generator that is not running, and those that it waits for, without running any of it. */
void mpy__generator_discard(mpy__generator *self);

/* Is `value` something that mpy__begin_resume() can resume by pushing frames? */
MPY__INLINE bool mpy__is_resumable(mpy__obj value)
{
    return mpy__has_layout(value, MPY__LAYOUT_GENERATOR) ||
           mpy__is_exactly(value, &mpy__type_async_step);
}

/* The usual operand of `await`, which mpy__awaitable_of() would give back as it is. */
MPY__INLINE bool mpy__is_fresh_awaitable(mpy__obj value)
{
    if (!mpy__is_exactly(value, &mpy__type_coroutine))
        return mpy__is_exactly(value, &mpy__type_async_step);
    return ((const mpy__generator *)mpy__pointer(value))->state == MPY__GENERATOR_FRESH;
}

/* What the one who resumes an iterator wants to get. */
typedef enum mpy__resume_mode {
    MPY__RESUME_AS_GENERATOR, /* A yield or a return, as from a generator's own frame. */
    MPY__RESUME_AS_METHOD,    /* What it yields, or StopIteration. */
    MPY__RESUME_AS_SLOT,      /* What it yields, or MPY__NULL and `roots.stop_iteration`. */
    MPY__RESUME_OR_DEFAULT,   /* What it yields, or else what mpy__begin_next() was given. */
    MPY__RESUME_TO_CLOSE,     /* What it returns, or None if it raises GeneratorExit. */
    MPY__RESUME_TO_EXIT,      /* It is closed, and then what was thrown is raised again. */
} mpy__resume_mode;

/* Pushes a continuation that sends `sent` to any iterator, or throws `thrown` if that is given. */
void mpy__begin_resume(mpy_vm *vm, mpy__obj iterator, mpy__obj sent, mpy__obj thrown,
                       mpy__resume_mode mode);

/* The same with nothing to throw, for a built-in. It may push the generator's frame as well. */
void mpy__begin_sending(mpy_vm *vm, mpy__obj iterator, mpy__obj sent, mpy__resume_mode mode);

/* For a continuation that waits: enters a generator of which mpy__can_resume() is true. */
MPY__INLINE void mpy__enter_with(mpy_vm *vm, mpy__generator *generator, mpy__obj sent)
{
    mpy__frame *frame = mpy__generator_enter(vm, generator, 0);
    *mpy__register(frame, frame->pc++->a) = sent;
}

/* The same for an async_step, always as a generator. */
void mpy__begin_async_step(mpy_vm *vm, mpy__obj step, mpy__obj sent, mpy__obj thrown);

/* next(iterator[, default]), as a pushing function. */
mpy__obj mpy__begin_next(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/*
 * One step of `yield from`, from C: sends `sent`, or throws `thrown` if that is not MPY__NULL.
 * Returns what `iterator` yields, or MPY__NULL with its result in `*result`.
 */
mpy__obj mpy__delegate(mpy_vm *vm, mpy__obj iterator, mpy__obj sent, mpy__obj thrown,
                       mpy__obj *result);

/* For what is thrown into a generator. */
bool mpy__is_generator_exit(mpy__obj exception);

/* What `yield from value` and `await value` drive. */
mpy__obj mpy__delegate_of(mpy_vm *vm, mpy__obj value);
mpy__obj mpy__awaitable_of(mpy_vm *vm, mpy__obj value);

/* The `next` slot, and mpy__services' `next_unconsumed`. */
mpy__obj mpy__generator_next(mpy_vm *vm, mpy__obj self);
mpy__obj mpy__generator_next_unconsumed(mpy_vm *vm, mpy__obj iterator, mpy__consumer *consumer);

/* The methods that all these types share. */
mpy__obj mpy__send_method(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__throw_method(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__close_method(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* sys.get_asyncgen_hooks() and sys.set_asyncgen_hooks(). Each is a callable, None or MPY__NULL. */
typedef struct mpy__async_hooks {
    mpy__obj first_iteration;
    mpy__obj finalizer;
} mpy__async_hooks;

mpy__async_hooks *mpy__async_hooks_of(mpy_vm *vm);

/* What throw() throws, given its arguments after `self`. */
mpy__obj mpy__thrown_from(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* The attributes and text of the types with a frame. */
mpy__obj mpy__generator_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name);
bool mpy__generator_set_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value);
void mpy__generator_print(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out);

#define MPY__GENERATOR_SLOTS(NAME)                                          \
    .type = &mpy__type_type, .name = (NAME), .print = mpy__generator_print, \
    .get_attr = mpy__generator_get_attr, .set_attr = mpy__generator_set_attr

#define MPY__BOARD_GENERATOR_SLOTS                                              \
    MPY__GENERATOR_SLOTS(MPY_QSTR_generator), .base = &mpy__type_generator,     \
                                              .shown_as = &mpy__type_generator, \
                                              .next = mpy__generator_next
