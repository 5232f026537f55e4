/* The intrinsics of type parameters and aliases. format/intrinsic.h says what each takes. */
#pragma once

#include "runtime/type.h"

mpy__obj mpy__make_type_var(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__make_type_var_tuple(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__make_param_spec(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__make_type_alias(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__make_generic_base(mpy_vm *vm, size_t argc, const mpy__obj *argv);
