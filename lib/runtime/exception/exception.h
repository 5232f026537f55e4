/*
 * Exceptions. Raising unwinds by longjmp() to the nearest protected call, so it must never happen
 * under a frame of the host, zlib or PCRE2.
 */
#pragma once

#include "platform/platform.h"
#include "runtime/exception/traceback.h"
#include "runtime/exception/types.h"

MPY__INLINE bool mpy__is_exception(mpy__obj value)
{
    return mpy__has_layout(value, MPY__LAYOUT_EXCEPTION);
}

MPY__INLINE bool mpy__is_exception_class(mpy__obj value)
{
    return mpy__is_type(value) &&
           ((const mpy__type *)mpy__pointer(value))->layout == MPY__LAYOUT_EXCEPTION;
}

typedef struct mpy__exception {
    const mpy__type *type;
    const struct mpy__tuple *args;
    /* Each of the next four may be NULL. */
    const mpy__traceback *traceback;
    mpy__dict *attributes;
    mpy__obj cause;                           /* From `raise ... from`. */
    mpy__obj context;                         /* What was being handled when it was raised. */
    const struct mpy__exception_group *group; /* NULL unless it is one. */
    bool hides_context;
    bool was_raised;
    /* Its __init__ is running and has not called the built-in one, so a board would not raise it.
     */
    bool is_incomplete;
} mpy__exception;

MPY__INLINE mpy__exception *mpy__exception_of(mpy__obj exception)
{
    return mpy__pointer(exception);
}

/* As `raise exception from cause`, where MPY__NULL stands for None. */
void mpy__exception_set_cause(mpy_vm *vm, mpy__obj exception, mpy__obj cause);

/* For an exception that is being raised while `handled`, which may be MPY__NULL, is handled. */
void mpy__exception_set_context(mpy_vm *vm, mpy__obj exception, mpy__obj handled);

/* An attribute such as `errno` or `lineno`, or None, without running Python code. */
mpy__obj mpy__exception_field(mpy_vm *vm, mpy__obj exception, mpy__obj name);

/* What `raise value` raises: the value, an instance of it, or a TypeError. */
mpy__obj mpy__exception_from(mpy_vm *vm, mpy__obj value);

/* The test of an `except` clause. */
bool mpy__exception_matches(mpy_vm *vm, mpy__obj exception, mpy__obj classes);

/* An instance of a built-in exception class. */
mpy__obj mpy__exception_new(mpy_vm *vm, const mpy__type *type, size_t argc, const mpy__obj *argv);

/* The same with one argument. Bytes of `message` that are not UTF-8 are replaced. */
mpy__obj mpy__exception_with_message(mpy_vm *vm, const mpy__type *type, mpy__text message);

/* Its type, itself and its traceback, as __exit__ gets them. For None, three times None. */
static inline void mpy__exception_parts(mpy__obj exception, mpy__obj parts[3])
{
    parts[0] = parts[1] = parts[2] = MPY__NONE;
    if (exception == MPY__NONE)
        return;
    parts[0] = MPY__OBJ(mpy__shown_type(exception));
    parts[1] = exception;
    if (mpy__exception_of(exception)->traceback)
        parts[2] = MPY__OBJ(mpy__exception_of(exception)->traceback);
}

/* Its first argument, or None. */
mpy__obj mpy__exception_value(mpy__obj exception);

/* All that an uncaught exception shows: what led to it, its traceback, its message and notes. */
void mpy__exception_print(mpy_vm *vm, mpy__obj exception, mpy__writer *out);

/* The same, with a `message` that str() has already given. */
void mpy__exception_print_with(mpy_vm *vm, mpy__obj exception, mpy__text message, mpy__writer *out);

MPY__RAISES void mpy__throw(mpy_vm *vm, mpy__obj exception);

/* The message is formatted by printf(), so it must not hold floats. */
MPY__RAISES void mpy__raise(mpy_vm *vm, const mpy__type *type, const char *format, ...)
    MPY__PRINTF(3, 4);

/* The same for an error with the attribute `name`, and with `obj` unless that is MPY__NULL. */
MPY__RAISES void mpy__raise_about(mpy_vm *vm, const mpy__type *type, mpy__obj name, mpy__obj object,
                                  const char *format, ...) MPY__PRINTF(5, 6);

/* For the few messages that programs for a board, and its tests, match in MicroPython's words. */
static inline const char *mpy__wording(const mpy_vm *vm, const char *board, const char *cpython)
{
    return mpy__dialect_prints_exceptions_as_cpython(vm->dialect) ? cpython : board;
}

/* With `value` as the one argument, or with none for MPY__NULL. */
MPY__RAISES void mpy__raise_value(mpy_vm *vm, const mpy__type *type, mpy__obj value);

/* The OSError for an error number. `path` is its `filename`, or MPY__NULL. */
MPY__RAISES void mpy__raise_os_error(mpy_vm *vm, int number);
MPY__RAISES void mpy__raise_path_error(mpy_vm *vm, int number, mpy__obj path);

MPY__RAISES void mpy__raise_memory_error(mpy_vm *vm);
MPY__RAISES void mpy__raise_wrong_type(mpy_vm *vm, const mpy__type *expected, mpy__obj value);

/* Raises OSError if a function of platform/ has failed. */
static inline void mpy__check_errno(mpy_vm *vm, mpy__errno error)
{
    if (MPY__UNLIKELY(error != 0))
        mpy__raise_os_error(vm, error);
}

typedef void (*mpy__protected_fn)(mpy_vm *vm, void *context);

/*
 * Calls `body`, and returns what it raised or MPY__NULL. Clean up and pass that to mpy__throw(): it
 * may be MPY__STOP, which is no BaseException and must not be swallowed.
 */
mpy__obj mpy__protect(mpy_vm *vm, mpy__protected_fn body, void *context);

/* The same, but only an instance of `type` is returned. Anything else unwinds on. */
mpy__obj mpy__catch(mpy_vm *vm, const mpy__type *type, mpy__protected_fn body, void *context);

/*
 * mpy__charge() for code under frames that must not be unwound, such as another library's. It
 * returns MPY__NULL, or what to pass to mpy__throw() once those frames have returned.
 */
mpy__obj mpy__try_charge(mpy_vm *vm, size_t steps);

/*
 * For the few jobs that a board does without allocating, and that here go through general code:
 * calls `body` as if each of its allocations had MPY__GC_IGNORES_LOCK.
 */
void mpy__run_unlocked(mpy_vm *vm, mpy__protected_fn body, void *context);

MPY__INLINE void mpy__ignore_heap_lock(mpy_vm *vm, mpy__protected_fn body, void *context)
{
    if (MPY__LIKELY(vm->heap.locks == 0))
        body(vm, context);
    else
        mpy__run_unlocked(vm, body, context);
}
