/* The parts of the weakref module. */
#pragma once

#include "runtime/weak.h"

MPY__DECLARE_TYPE(weak_reference);
MPY__DECLARE_TYPE(weak_proxy);
MPY__DECLARE_TYPE(weak_callable_proxy);
MPY__DECLARE_TYPE(finalize);

/* Raises TypeError unless there can be a weak reference to `target`. */
void mpy__check_weak_target(mpy_vm *vm, mpy__obj target);

/* Calls the finalizers that are still alive, newest first. Then raises the first error, if any. */
void mpy__run_exit_finalizers(mpy_vm *vm);

/* weakref.proxy(object, callback=None) */
mpy__obj mpy__weakref_proxy(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* A reference of `type`. Without a callback (None), one of a built-in type is shared. */
mpy__obj mpy__weak_new(mpy_vm *vm, const mpy__type *type, mpy__obj target, mpy__obj callback);

/* The repr of a reference, where `kind` is "weakref" or "weakproxy". */
void mpy__weak_print(mpy_vm *vm, const mpy__weak_ref *ref, const char *kind, mpy__writer *out);
