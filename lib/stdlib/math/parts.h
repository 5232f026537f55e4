/* The functions of the module math that have files of their own, and what cmath shares with it. */
#pragma once

#include "runtime/object.h"

MPY__RAISES void mpy__raise_domain_error(mpy_vm *vm);

/* e, inf, nan, pi and tau. */
void mpy__math_add_constants(mpy_vm *vm, mpy__dict *globals);

/* The arguments of isclose(a, b, *, rel_tol=1e-9, abs_tol=0). */
typedef struct mpy__closeness {
    mpy__obj a;
    mpy__obj b;
    double relative;
    double absolute;
} mpy__closeness;

mpy__closeness mpy__math_bind_closeness(mpy_vm *vm, const mpy__args *args);

mpy__obj mpy__math_comb(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__math_factorial(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__math_gcd(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__math_isqrt(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__math_lcm(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__math_perm(mpy_vm *vm, size_t argc, const mpy__obj *argv);

mpy__obj mpy__math_dist(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__math_fsum(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__math_hypot(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__math_sumprod(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__math_prod(mpy_vm *vm, const mpy__args *args);
