/*
 * The type hints that need no import: list[int] and int | str.
 *
 * What involves type variables or forward references is left to the module `typing`, which is
 * imported only then.
 */
#pragma once

#include "object/container/sequence.h"

MPY__DECLARE_TYPE(generic_alias);
MPY__DECLARE_TYPE(union);

/* A union, and the start of a generic alias. */
typedef struct mpy__type_hint {
    const mpy__type *type;
    const mpy__tuple *arguments;
    mpy__obj parameters; /* MPY__NULL until they are first asked for. */
} mpy__type_hint;

/* The row that makes a built-in type subscriptable, as in list[int]. */
#define MPY__GENERIC_TYPE_METHOD \
    MPY__CLASS_METHOD(MPY_QSTR___class_getitem__, mpy__generic_alias_method, 2, 2)

mpy__obj mpy__generic_alias_method(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* origin[key] */
mpy__obj mpy__generic_alias_new(mpy_vm *vm, mpy__obj origin, mpy__obj key);

/* The `binary` and `reflected` slots of classes and generic aliases, which know only `|`. */
mpy__obj mpy__type_hint_or(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other);
mpy__obj mpy__type_hint_reflected_or(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other);

/* Writes `value` as it appears inside a hint: `int`, `pkg.Class`, `None`, `...`, or its repr. */
void mpy__type_argument_print(mpy_vm *vm, mpy__obj value, mpy__writer *out);

/* The tuple of the type variables in a tuple or list of arguments, in order of first appearance. */
mpy__obj mpy__type_variables_in(mpy_vm *vm, mpy__obj arguments);

/* hint.__parameters__ */
mpy__obj mpy__type_hint_parameters(mpy_vm *vm, mpy__obj hint);

/* The tuple of the arguments of hint[key], where `key` gives a value to each type variable. */
mpy__obj mpy__type_hint_substitute(mpy_vm *vm, mpy__obj hint, mpy__obj key);

/* `key` as something that may be kept: a slice that a subscript passes may be on the C stack. */
mpy__obj mpy__lasting_key(mpy_vm *vm, mpy__obj key);

/* typing.name(*argv) */
mpy__obj mpy__call_typing(mpy_vm *vm, mpy__obj name, size_t argc, const mpy__obj *argv);
