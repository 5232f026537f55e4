/* The intrinsics of `except*`. format/intrinsic.h says what each takes and gives. */
#pragma once

#include "runtime/type.h"

mpy__obj mpy__star_start(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__star_split(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__star_enter(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__star_raised(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__star_finish(mpy_vm *vm, size_t argc, const mpy__obj *argv);
