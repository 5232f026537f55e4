/* The built-in types that wrap iterables in iterators. */
#pragma once

#include "stdlib/support.h"

MPY__DECLARE_TYPE(enumerate);
MPY__DECLARE_TYPE(filter);
MPY__DECLARE_TYPE(map);
MPY__DECLARE_TYPE(zip);

/* aiter(iterable) and anext(iterator[, default]) */
mpy__obj mpy__builtin_aiter(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__builtin_anext(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* Calls a function for a `next` slot: MPY__NULL if it raises StopIteration. */
mpy__obj mpy__call_until_stop(mpy_vm *vm, mpy__obj function, size_t argc, const mpy__obj *argv);

/* A type of iterator that scripts can make and subclass. More slots may follow `next_slot`. */
#define MPY__ITERATOR_TYPE(qstr, make_slot, next_slot, ...)                       \
    {                                                                             \
        .type = &mpy__type_type, .name = (qstr), .flags = MPY__TYPE_SUBCLASSABLE, \
        .make = (make_slot), .next = (next_slot), __VA_ARGS__                     \
    }
