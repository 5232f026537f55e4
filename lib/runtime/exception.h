/*
 * Exceptions. Raising unwinds by longjmp() to the nearest protected call, so it must never happen
 * under a frame of the host, zlib or PCRE2.
 */
#pragma once

#include "platform/platform.h"
#include "runtime/state.h"

/* Each built-in exception class but BaseException, with its base. */
#define MPY__EXCEPTION_TYPES(X)           \
    X(SystemExit, BaseException)          \
    X(KeyboardInterrupt, BaseException)   \
    X(GeneratorExit, BaseException)       \
    X(Exception, BaseException)           \
    X(StopIteration, Exception)           \
    X(StopAsyncIteration, Exception)      \
    X(ArithmeticError, Exception)         \
    X(OverflowError, ArithmeticError)     \
    X(ZeroDivisionError, ArithmeticError) \
    X(AssertionError, Exception)          \
    X(AttributeError, Exception)          \
    X(EOFError, Exception)                \
    X(ImportError, Exception)             \
    X(LookupError, Exception)             \
    X(IndexError, LookupError)            \
    X(KeyError, LookupError)              \
    X(MemoryError, Exception)             \
    X(NameError, Exception)               \
    X(OSError, Exception)                 \
    X(RuntimeError, Exception)            \
    X(NotImplementedError, RuntimeError)  \
    X(SyntaxError, Exception)             \
    X(IndentationError, SyntaxError)      \
    X(TypeError, Exception)               \
    X(ViperTypeError, TypeError)          \
    X(ValueError, Exception)              \
    X(UnicodeError, ValueError)

MPY__DECLARE_TYPE(BaseException);
#define MPY__DECLARE_EXCEPTION(name, base) MPY__DECLARE_TYPE(name);
MPY__EXCEPTION_TYPES(MPY__DECLARE_EXCEPTION)

MPY__INLINE bool mpy__is_exception(mpy__obj value)
{
    return mpy__has_layout(value, MPY__LAYOUT_EXCEPTION);
}

/* What a traceback knows of a function. It is the start of the function's code object. */
typedef struct mpy__origin {
    const mpy__type *type;
    mpy__obj file;
    mpy__obj name;
    const struct mpy__prelude *prelude; /* NULL for source that did not compile. */
} mpy__origin;

/* One frame that an exception passed through. The list starts at the outermost. */
typedef struct mpy__traceback {
    const struct mpy__traceback *inner;
    const mpy__origin *origin;
    uint32_t offset; /* Into the bytecode, or without any, the line. */
    uint32_t count;  /* Of this entry and the inner ones. */
} mpy__traceback;

typedef struct mpy__exception {
    const mpy__type *type;
    const struct mpy__tuple *args;
    const mpy__traceback *traceback;
    mpy__dict *attributes;
} mpy__exception;

/*
 * The traceback of an instance whose __init__ is running and has not called the built-in one. As in
 * MicroPython, it cannot be raised yet.
 */
extern const mpy__traceback mpy__incomplete __attribute__((visibility("hidden")));

static inline const mpy__traceback *mpy__traceback_of(mpy__obj exception)
{
    const mpy__traceback *first = ((const mpy__exception *)mpy__pointer(exception))->traceback;
    return first == &mpy__incomplete ? NULL : first;
}

static inline void mpy__exception_complete(mpy__obj exception)
{
    ((mpy__exception *)mpy__pointer(exception))->traceback = mpy__traceback_of(exception);
}

/* Notes that `exception` is in a frame, if there is memory for that. It never raises. */
void mpy__traceback_add(mpy_vm *vm, mpy__obj exception, const mpy__origin *origin, uint32_t offset);
uint32_t mpy__traceback_line(const mpy__traceback *entry);
void mpy__traceback_print(mpy_vm *vm, mpy__obj exception, mpy__writer *out);

/* The built-in exception class of this name, or NULL. */
const mpy__type *mpy__exception_type_named(mpy_vm *vm, mpy__text name);

/* What `raise value` raises: the value, an instance of it, or a TypeError. */
mpy__obj mpy__exception_from(mpy_vm *vm, mpy__obj value);

/* The test of an `except` clause. */
bool mpy__exception_matches(mpy_vm *vm, mpy__obj exception, mpy__obj classes);

/* An instance of a built-in exception class. */
mpy__obj mpy__exception_new(mpy_vm *vm, const mpy__type *type, size_t argc, const mpy__obj *argv);

/* Its first argument, or None. */
mpy__obj mpy__exception_value(mpy__obj exception);

/* The traceback and the last line, as an uncaught exception shows them. */
void mpy__exception_print(mpy_vm *vm, mpy__obj exception, mpy__writer *out);

MPY__RAISES void mpy__throw(mpy_vm *vm, mpy__obj exception);

/* The message is formatted by printf(), so it must not hold floats. */
MPY__RAISES void mpy__raise(mpy_vm *vm, const mpy__type *type, const char *format, ...)
    MPY__PRINTF(3, 4);

/* With `value` as the one argument, or with none for MPY__NULL. */
MPY__RAISES void mpy__raise_value(mpy_vm *vm, const mpy__type *type, mpy__obj value);
MPY__RAISES void mpy__raise_os_error(mpy_vm *vm, int number);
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
 * may be the stop of the script, which is no BaseException and must not be swallowed.
 */
mpy__obj mpy__protect(mpy_vm *vm, mpy__protected_fn body, void *context);

/* The same, but only an instance of `type` is returned. Anything else unwinds on. */
mpy__obj mpy__catch(mpy_vm *vm, const mpy__type *type, mpy__protected_fn body, void *context);
