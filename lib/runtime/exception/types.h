/* The built-in exception classes. They share one layout, so a class may derive from several. */
#pragma once

#include "runtime/type.h"

/* Each but BaseException and those of the next list, with its base. */
#define MPY__PLAIN_EXCEPTIONS(X)             \
    X(SystemExit, BaseException)             \
    X(KeyboardInterrupt, BaseException)      \
    X(GeneratorExit, BaseException)          \
    X(Exception, BaseException)              \
    X(StopIteration, Exception)              \
    X(StopAsyncIteration, Exception)         \
    X(ArithmeticError, Exception)            \
    X(FloatingPointError, ArithmeticError)   \
    X(OverflowError, ArithmeticError)        \
    X(ZeroDivisionError, ArithmeticError)    \
    X(AssertionError, Exception)             \
    X(AttributeError, Exception)             \
    X(BufferError, Exception)                \
    X(EOFError, Exception)                   \
    X(ImportError, Exception)                \
    X(LookupError, Exception)                \
    X(IndexError, LookupError)               \
    X(KeyError, LookupError)                 \
    X(MemoryError, Exception)                \
    X(NameError, Exception)                  \
    X(OSError, Exception)                    \
    X(ReferenceError, Exception)             \
    X(RuntimeError, Exception)               \
    X(NotImplementedError, RuntimeError)     \
    X(PythonFinalizationError, RuntimeError) \
    X(SyntaxError, Exception)                \
    X(IndentationError, SyntaxError)         \
    X(TabError, IndentationError)            \
    X(SystemError, Exception)                \
    X(TypeError, Exception)                  \
    X(ViperTypeError, TypeError)             \
    X(ValueError, Exception)                 \
    X(UnicodeError, ValueError)              \
    X(Warning, Exception)                    \
    X(BytesWarning, Warning)                 \
    X(DeprecationWarning, Warning)           \
    X(EncodingWarning, Warning)              \
    X(FutureWarning, Warning)                \
    X(ImportWarning, Warning)                \
    X(PendingDeprecationWarning, Warning)    \
    X(ResourceWarning, Warning)              \
    X(RuntimeWarning, Warning)               \
    X(SyntaxWarning, Warning)                \
    X(UnicodeWarning, Warning)               \
    X(UserWarning, Warning)

/*
 * The classes that CPython raises where MicroPython raises an ancestor: name, base, and that
 * ancestor. In the micropython dialect the library raises a hidden subtype of each, which an
 * `except` clause catches under either name, but which shows itself as the ancestor.
 */
#define MPY__REFINED_EXCEPTIONS(X)                       \
    X(RecursionError, RuntimeError, RuntimeError)        \
    X(UnboundLocalError, NameError, NameError)           \
    X(ModuleNotFoundError, ImportError, ImportError)     \
    X(UnicodeDecodeError, UnicodeError, UnicodeError)    \
    X(UnicodeEncodeError, UnicodeError, UnicodeError)    \
    X(UnicodeTranslateError, UnicodeError, UnicodeError) \
    X(BlockingIOError, OSError, OSError)                 \
    X(ChildProcessError, OSError, OSError)               \
    X(ConnectionError, OSError, OSError)                 \
    X(BrokenPipeError, ConnectionError, OSError)         \
    X(ConnectionAbortedError, ConnectionError, OSError)  \
    X(ConnectionRefusedError, ConnectionError, OSError)  \
    X(ConnectionResetError, ConnectionError, OSError)    \
    X(FileExistsError, OSError, OSError)                 \
    X(FileNotFoundError, OSError, OSError)               \
    X(InterruptedError, OSError, OSError)                \
    X(IsADirectoryError, OSError, OSError)               \
    X(NotADirectoryError, OSError, OSError)              \
    X(PermissionError, OSError, OSError)                 \
    X(ProcessLookupError, OSError, OSError)              \
    X(TimeoutError, OSError, OSError)

/* X(name, base, ...) for all but BaseException. */
#define MPY__EXCEPTION_TYPES(X) MPY__PLAIN_EXCEPTIONS(X) MPY__REFINED_EXCEPTIONS(X)

MPY__DECLARE_TYPE(BaseException);
#define MPY__DECLARE_EXCEPTION(name, ...) MPY__DECLARE_TYPE(name);
MPY__EXCEPTION_TYPES(MPY__DECLARE_EXCEPTION)

/* The slots of every exception class, for a module that defines one of its own in C. */
mpy__obj mpy__exception_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args);
void mpy__exception_init(mpy_vm *vm, mpy__obj self, const mpy__args *args);
void mpy__exception_to_text(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out);
mpy__obj mpy__exception_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name);
bool mpy__exception_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value);

#define MPY__EXCEPTION_SLOTS(NAME, base_type)                                                      \
    .type = &mpy__type_type, .name = (NAME), .base = (base_type), .layout = MPY__LAYOUT_EXCEPTION, \
    .make = mpy__exception_make, .init = mpy__exception_init, .print = mpy__exception_to_text,     \
    .get_attr = mpy__exception_get_attr, .set_attr = mpy__exception_set_attr

/* The built-in exception class of this name, or NULL. */
const mpy__type *mpy__exception_type_named(mpy_vm *vm, mpy__text name);

/* The hidden subtype of a class with MPY__TYPE_REFINED. */
const mpy__type *mpy__exception_hidden_type(const mpy__type *type);
