/* The built-in types that wrap iterables in iterators. */
#pragma once

#include "runtime/object.h"

MPY__DECLARE_TYPE(enumerate);
MPY__DECLARE_TYPE(filter);
MPY__DECLARE_TYPE(map);
MPY__DECLARE_TYPE(reversed);
MPY__DECLARE_TYPE(zip);

/* Calls a function for a `next` slot: MPY__NULL if it raises StopIteration. */
mpy__obj mpy__call_until_stop(mpy_vm *vm, mpy__obj function, size_t argc, const mpy__obj *argv);

/* mpy__bind_args() for the keywords alone, where any number of arguments go by position. */
static inline void mpy__bind_keywords(mpy_vm *vm, const mpy__args *args,
                                      const mpy__signature *signature, mpy__obj *values)
{
    if (args->keyword_count == 0)
        return;
    mpy__args keywords = { 0, args->values + args->count, args->keyword_count, args->keywords };
    mpy__bind_args(vm, &keywords, signature, values);
}
