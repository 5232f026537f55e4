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

MPY__CONFLICT(PYTHON, mangles_names)             /* `self.__x` in class C is `self._C__x`. */
MPY__CONFLICT(PYTHON, refuses_what_cpython_does) /* See compile/pedantic.h. */
MPY__CONFLICT(PYTHON, warns_about_syntax)        /* `x is 1` writes a SyntaxWarning. */
MPY__CONFLICT(PYTHON, keeps_dead_code)           /* `if False: x = 1` makes x a local. */
MPY__CONFLICT(MICROPYTHON, has_built_in_const)   /* const() and math.pi fold, imported or not. */
MPY__CONFLICT(MICROPYTHON, counts_to_any_number) /* for i in range(2.5) */

MPY__CONFLICT(PYTHON, allows_star_after_keyword) /* f(k=1, *a) */
MPY__CONFLICT(PYTHON, allows_late_star)          /* *a after more arguments than an int has bits */
MPY__CONFLICT(PYTHON, allows_empty_tuple_target) /* () = [] and del () */
MPY__CONFLICT(PYTHON, evaluates_key_first)       /* {key(): value()} */
MPY__CONFLICT(PYTHON, checks_underscores)        /* 1__0 and 1_ are errors */
MPY__CONFLICT(MICROPYTHON, trims_interpolations) /* The `expression` of t"{x }" is "x". */

/* Functions and generators */

/* In a function, exec() without name spaces binds globals, and not a copy of the locals. */
MPY__CONFLICT(MICROPYTHON, exec_binds_globals)
/* "but 1 were given": the test runner of MicroPython tells a build by that message's length. */
MPY__CONFLICT(MICROPYTHON, says_one_were)
/* `async for` and `async with` take their methods from anywhere, or raise AttributeError. */
MPY__CONFLICT(MICROPYTHON, finds_protocols_as_attributes)
MPY__CONFLICT(MICROPYTHON, ignores_own_builtins) /* eval(text, {"__builtins__": {}}) */

/* Classes */

MPY__CONFLICT(MICROPYTHON, takes_not_implemented_for_true)
MPY__CONFLICT(MICROPYTHON, ignores_slots)
MPY__CONFLICT(PYTHON, checks_class_cell)            /* A metaclass must pass __classcell__ on. */
MPY__CONFLICT(MICROPYTHON, ignores_spare_arguments) /* A class without __init__ takes any. */
MPY__CONFLICT(MICROPYTHON, lists_qualified_names)   /* __qualname__ is in a class's __dict__. */
MPY__CONFLICT(PYTHON, prints_objects_as_cpython)    /* <class '__main__.A'> and not <class 'A'> */
MPY__CONFLICT(MICROPYTHON, awaits_by_iterating)     /* `await` is `yield from`. */
MPY__CONFLICT(MICROPYTHON, closes_built_in_modules) /* They take no new attributes. */

/* Exceptions */

MPY__CONFLICT(PYTHON, prints_exceptions_as_cpython)       /* KeyError('a') and not KeyError('a',) */
MPY__CONFLICT(MICROPYTHON, hides_refined_exceptions)      /* See MPY__REFINED_EXCEPTIONS. */
MPY__CONFLICT(MICROPYTHON, has_bare_os_errors)            /* `args` is the error number alone. */
MPY__CONFLICT(MICROPYTHON, gives_exceptions_a_value)      /* And not only StopIteration. */
MPY__CONFLICT(MICROPYTHON, refuses_incomplete_exceptions) /* See mpy__exception. */

/* Functions and imports */
MPY__CONFLICT(MICROPYTHON, has_generator_function_type) /* type(lambda: (yield)) */
MPY__CONFLICT(MICROPYTHON, relative_import_gives_last)  /* __import__("a.b", level=1) */

/* Numbers */
MPY__CONFLICT(MICROPYTHON, index_falls_back_on_int)    /* range(x) takes an x with only __int__ */
MPY__CONFLICT(MICROPYTHON, operators_convert_by_float) /* 1.5 + x, for an x with only __float__ */
MPY__CONFLICT(MICROPYTHON, overflows_to_infinity)      /* 10.0 ** 400 */
MPY__CONFLICT(MICROPYTHON, takes_any_byte_order)       /* n.to_bytes(2, None) */
MPY__CONFLICT(MICROPYTHON, percent_f_takes_exponent)   /* "%f" % 1e32 */
MPY__CONFLICT(PYTHON, keeps_real_operand_real)         /* 2 - 0j is (2-0j) */
MPY__CONFLICT(PYTHON, limits_int_digits)               /* str(10 ** 5000) */

/* Text and buffers */
MPY__CONFLICT(MICROPYTHON, keeps_low_bits)                /* buffer[0] = 0x1AA */
MPY__CONFLICT(MICROPYTHON, str_is_buffer)                 /* b"GET " + "/" */
MPY__CONFLICT(MICROPYTHON, formats_bytes_as_text)         /* b"%s" % 12, b"{}".format(12) */
MPY__CONFLICT(MICROPYTHON, ignores_unused_format_options) /* "{:.2d}".format(5) */
MPY__CONFLICT(MICROPYTHON, cuts_hex_separator)            /* data.hex(", ") */
MPY__CONFLICT(MICROPYTHON, has_only_utf8_and_ascii)       /* data.decode("latin-1") */
MPY__CONFLICT(MICROPYTHON, has_unchecked_utf8)            /* b"\xf5\x80\x80\x80".decode() */
MPY__CONFLICT(MICROPYTHON, sums_strings)                  /* sum(["a"], "") */
MPY__CONFLICT(MICROPYTHON, array_takes_raw_bytes)         /* array("h").extend(b"ab") */
MPY__CONFLICT(MICROPYTHON, array_adds_iterables)          /* buffer += [1, 2] */
MPY__CONFLICT(MICROPYTHON, array_holds_objects)           /* array("O") */
MPY__CONFLICT(MICROPYTHON, compares_only_like_arrays)     /* array("b") == array("h") */

/* Containers */

MPY__CONFLICT(MICROPYTHON, limits_deque)              /* deque(()) and `del` on a deque raise. */
MPY__CONFLICT(MICROPYTHON, refuses_slice_as_key)      /* d[a:b] = value raises. */
MPY__CONFLICT(PYTHON, names_ordered_dict_views)       /* odict_keys([]) and OrderedDict() */
MPY__CONFLICT(PYTHON, checks_field_names)             /* Of a namedtuple. */
MPY__CONFLICT(MICROPYTHON, has_board_weak_references) /* Their targets, order and errors. */

/* Modules */
MPY__CONFLICT(MICROPYTHON, closes_builtin_modules)    /* They take no new attributes. */
MPY__CONFLICT(MICROPYTHON, modules_raise_value_error) /* struct.error is ValueError */
MPY__CONFLICT(MICROPYTHON, struct_ignores_counts)     /* struct.unpack("B", b"ab") */
MPY__CONFLICT(MICROPYTHON, digest_finishes_hash)      /* h.digest(); h.update(b"") */
MPY__CONFLICT(MICROPYTHON, json_reads_loosely)        /* json.loads("[1,]") */
MPY__CONFLICT(MICROPYTHON, json_writes_any_object)    /* json.dumps(b"a"), json.dumps({1}) */
MPY__CONFLICT(MICROPYTHON, has_board_times)           /* repr(time.gmtime()), time.mktime(t) */
MPY__CONFLICT(MICROPYTHON, sockets_are_files)         /* s.makefile() is s; s.settimeout(-1) */
MPY__CONFLICT(PYTHON, polls_descriptors)              /* poll() gives numbers, and not objects */
MPY__CONFLICT(MICROPYTHON, cmath_never_raises)        /* cmath.log(0) */

MPY__CONFLICT(PYTHON, lists_built_in_modules) /* In sys.modules, where None blocks an import. */
/* Streams and files */
MPY__CONFLICT(MICROPYTHON, streams_mix_text_and_bytes) /* BytesIO().write("a") */
MPY__CONFLICT(MICROPYTHON, has_board_stream_protocol)  /* See stdlib/io/adapter.c. */
MPY__CONFLICT(MICROPYTHON, streams_seek_like_files)    /* StringIO().seek(-1, 2), BytesIO(16) */
MPY__CONFLICT(MICROPYTHON, opens_only_raw_files)       /* type(open(path, "rb")) is FileIO */
MPY__CONFLICT(MICROPYTHON, has_whole_file_times)       /* os.stat(path).st_mtime is an int */
MPY__CONFLICT(MICROPYTHON, parts_hide_built_in_names)  /* collections/deque.py */
MPY__CONFLICT(MICROPYTHON, stat_is_a_tuple)            /* type(os.stat(path)) is tuple */
MPY__CONFLICT(MICROPYTHON, star_leaves_out_os_open)    /* `from os import *` keeps open() */
MPY__CONFLICT(MICROPYTHON, lists_loosely)              /* os.listdir(""), and U+FFFD in names */

MPY__CONFLICT(PYTHON, is_python_3_14)             /* sys.version_info */
MPY__CONFLICT(PYTHON, registers_built_in_modules) /* sys.modules["time"] */
MPY__CONFLICT(PYTHON, is_named_libmpy)            /* sys.implementation.name */
MPY__CONFLICT(MICROPYTHON, re_is_lenient) /* Mixed str and bytes, unknown escapes, and so on. */
MPY__CONFLICT(MICROPYTHON, re_error_is_value_error)
