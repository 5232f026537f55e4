/* The intrinsics of the match statement. format/intrinsic.h says what each takes and gives. */
#pragma once

#include "runtime/type.h"

mpy__obj mpy__match_sequence(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__match_item(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__match_mapping(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__match_keys(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__match_rest(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__match_class(mpy_vm *vm, size_t argc, const mpy__obj *argv);
