/* The parts of the functools module. */
#pragma once

#include "stdlib/saved_call.h"

MPY__DECLARE_TYPE(partial);

/* functools.Placeholder */
extern const mpy__object mpy__placeholder __attribute__((visibility("hidden")));

/* partial(function, *saved.positional, **saved.keywords), where there is no Placeholder. */
mpy__obj mpy__partial_new(mpy_vm *vm, mpy__obj function, mpy__saved_call saved);

/* functools.update_wrapper(wrapper, wrapped) */
void mpy__update_wrapper(mpy_vm *vm, mpy__obj wrapper, mpy__obj wrapped);

/* __get__(self, instance, owner=None) for a callable that binds as a function does. */
mpy__obj mpy__bind_as_method(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* functools.lru_cache(maxsize=128, typed=False) and functools.cache(function) */
mpy__obj mpy__functools_lru_cache(mpy_vm *vm, const mpy__args *args);
mpy__obj mpy__functools_cache(mpy_vm *vm, size_t argc, const mpy__obj *argv);
