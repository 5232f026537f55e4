/* BaseExceptionGroup and ExceptionGroup. The second also has Exception among its ancestors. */
#pragma once

#include "runtime/object.h"

MPY__DECLARE_TYPE(BaseExceptionGroup);
MPY__DECLARE_TYPE(ExceptionGroup);

/* What makes an exception a group. Unlike its `args`, a script cannot change this. */
typedef struct mpy__exception_group {
    mpy__obj message;
    const struct mpy__tuple *members; /* At least one, and all are exceptions. */
} mpy__exception_group;

/* NULL for any value but a group. */
static inline const mpy__exception_group *mpy__group_of(mpy__obj value)
{
    return mpy__is_exception(value) ? mpy__exception_of(value)->group : NULL;
}

/* BaseExceptionGroup(message, members) */
mpy__obj mpy__exception_group_new(mpy_vm *vm, mpy__obj message, mpy__obj members);

/* Chooses among the exceptions in a group, and the groups. */
typedef bool (*mpy__exception_test)(mpy_vm *vm, mpy__obj exception, mpy__obj argument);

/* As exception.subgroup(): the part that passes `test`, or None. */
mpy__obj mpy__exception_subgroup(mpy_vm *vm, mpy__obj exception, mpy__exception_test test,
                                 mpy__obj argument);
