/*
 * Attributes that a script sets on an object of a built-in type, such as a partial. They are in a
 * dict that is NULL until it is needed. An instance of a subclass keeps its attributes itself.
 */
#pragma once

#include "runtime/object.h"

/* For the `get_attr` and `set_attr` slots of `object`. They also handle `__dict__`. */
mpy__obj mpy__attributes_get(mpy_vm *vm, mpy__obj object, mpy__dict **attributes, mpy__obj name);
bool mpy__attributes_set(mpy_vm *vm, mpy__obj object, mpy__dict **attributes, mpy__obj name,
                         mpy__obj value);
