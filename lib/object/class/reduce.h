/* The methods of `object` through which the copy module takes an instance apart. */
#pragma once

#include "runtime/object.h"

mpy__obj mpy__object_getstate(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__object_reduce(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__object_reduce_ex(mpy_vm *vm, size_t argc, const mpy__obj *argv);
