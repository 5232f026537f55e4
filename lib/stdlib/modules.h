/* The built-in modules, and the parts that `builtins` is made of. */
#pragma once

#include "vm/import/import.h"

#pragma GCC visibility push(hidden)

extern const mpy__library mpy__standard_library;

/* sys._module_names(with_frozen): a list of the modules that the library has. */
mpy__obj mpy__library_module_names(mpy_vm *vm, size_t argc, const mpy__obj *argv);

extern const mpy__module_definition mpy__module_abc;
extern const mpy__module_definition mpy__module_array;
extern const mpy__module_definition mpy__module_binascii;
extern const mpy__module_definition mpy__module_bisect;
extern const mpy__module_definition mpy__module_cmath;
extern const mpy__module_definition mpy__module_codecs;
extern const mpy__module_definition mpy__module_collections;
extern const mpy__module_definition mpy__module_deflate;
extern const mpy__module_definition mpy__module_zlib_core;
extern const mpy__module_definition mpy__module_errno;
extern const mpy__module_definition mpy__module_framebuf;
extern const mpy__module_definition mpy__module_functools;
extern const mpy__module_definition mpy__module_gc;
extern const mpy__module_definition mpy__module_hashlib;
extern const mpy__module_definition mpy__module_heapq;
extern const mpy__module_definition mpy__module_io;
extern const mpy__module_definition mpy__module_itertools;
extern const mpy__module_definition mpy__module_json;
extern const mpy__module_definition mpy__module_math;
extern const mpy__module_definition mpy__module_micropython;
extern const mpy__module_definition mpy__module_operator;
extern const mpy__module_definition mpy__module_os;
extern const mpy__module_definition mpy__module_random;
extern const mpy__module_definition mpy__module_re;
extern const mpy__module_definition mpy__module_select;
extern const mpy__module_definition mpy__module_socket;
extern const mpy__module_definition mpy__module_struct;
extern const mpy__module_definition mpy__module_sys;
extern const mpy__module_definition mpy__module_task;
extern const mpy__module_definition mpy__module_templatelib;
extern const mpy__module_definition mpy__module_thread;
extern const mpy__module_definition mpy__module_time;
extern const mpy__module_definition mpy__module_types;
extern const mpy__module_definition mpy__module_uctypes;
extern const mpy__module_definition mpy__module_vfs;
extern const mpy__module_definition mpy__module_weakref;

/* abs bin divmod hex oct pow round */
extern const mpy__module_definition mpy__builtins_number;
/* ascii chr format ord repr */
extern const mpy__module_definition mpy__builtins_text;
/* aiter all anext any enumerate filter iter len map max min next reversed sorted sum zip */
extern const mpy__module_definition mpy__builtins_iteration;
/* breakpoint exit help input open print quit */
extern const mpy__module_definition mpy__builtins_io;
/* The types and exceptions, and the functions about objects: getattr, isinstance and so on. */
extern const mpy__module_definition mpy__builtins_object;
/* __build_class__ __import__ compile eval exec execfile globals locals vars */
extern const mpy__module_definition mpy__builtins_code;
/* __template__ */
extern const mpy__module_definition mpy__builtins_template;

#pragma GCC visibility pop
