/*
 * Every point on which the two dialects disagree. Code asks one of these questions and never
 * compares a dialect itself, so this list is complete. doc/dialects.md has the same list for users.
 *
 * Something belongs here only if a program that is right on one of MicroPython and CPython would go
 * wrong with the other's behaviour. What MicroPython merely lacks, both dialects have.
 */
#pragma once

#include "base/base.h"

/* Defines mpy__dialect_NAME(), which is true in the dialect `where` and false in the other. */
#define MPY__CONFLICT(where, name)                              \
    static inline bool mpy__dialect_##name(mpy_dialect dialect) \
    {                                                           \
        return dialect == MPY_DIALECT_##where;                  \
    }

/* Syntax */

MPY__CONFLICT(PYTHON, mangles_names) /* `self.__x` in class C is `self._C__x`. */

MPY__CONFLICT(PYTHON, allows_star_after_keyword) /* f(k=1, *a) */
MPY__CONFLICT(PYTHON, allows_late_star)          /* *a after more arguments than an int has bits */
MPY__CONFLICT(PYTHON, allows_empty_tuple_target) /* () = [] and del () */
MPY__CONFLICT(PYTHON, evaluates_key_first)       /* {key(): value()} */
MPY__CONFLICT(PYTHON, checks_underscores)        /* 1__0 and 1_ are errors */

/* Functions and generators */

/* In a function, exec() without name spaces binds globals, and not a copy of the locals. */
MPY__CONFLICT(MICROPYTHON, exec_binds_globals)
/* "but 1 were given". MicroPython's test runner identifies a build by the length of that message.
 */
MPY__CONFLICT(MICROPYTHON, says_one_were)

/* Classes */

/* Exceptions */

MPY__CONFLICT(PYTHON, prints_exceptions_as_cpython)       /* KeyError('a') and not KeyError('a',) */
MPY__CONFLICT(MICROPYTHON, hides_refined_exceptions)      /* See MPY__REFINED_EXCEPTIONS. */
MPY__CONFLICT(MICROPYTHON, has_bare_os_errors)            /* `args` is the error number alone. */
MPY__CONFLICT(MICROPYTHON, gives_exceptions_a_value)      /* And not only StopIteration. */
MPY__CONFLICT(MICROPYTHON, refuses_incomplete_exceptions) /* See mpy__exception. */

/* Numbers */

/* Text and buffers */

/* Containers */

/* Modules */

MPY__CONFLICT(PYTHON, is_named_libmpy)    /* sys.implementation.name */
MPY__CONFLICT(MICROPYTHON, re_is_lenient) /* Mixed str and bytes, unknown escapes, and so on. */
MPY__CONFLICT(MICROPYTHON, re_error_is_value_error)
