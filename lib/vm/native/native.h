/*
 * Where machine code meets the rest of the VM. It is trusted, so it runs only under a grant.
 *
 * Its functions and generators have the layouts of those in bytecode, and types of their own that
 * derive from theirs. So the interpreter's fast paths pass them by, and need no test for them.
 */
#pragma once

#include "vm/frame.h"

MPY__DECLARE_TYPE(native_function);
MPY__DECLARE_TYPE(native_generator);

/* The machine code that this VM runs, or MPY_ARCH_NONE. */
mpy_arch mpy__native_arch(const mpy_vm *vm);

/* Maps the machine code of a unit that has some, and unmaps it if it was mapped. */
void mpy__native_open(mpy_vm *vm, mpy__loaded_module *loaded);
void mpy__native_close(mpy__loaded_module *loaded);

/* For new code of kind native or viper: takes the place of mpy__translate(). */
void mpy__native_prepare(mpy_vm *vm, mpy__code *code);

/* The `call` slot of such a function. */
mpy__obj mpy__native_call(mpy_vm *vm, mpy__obj self, const mpy__args *args);

/* As mpy__native_call(), for code whose variables are to be in `names`. */
mpy__obj mpy__native_call_in(mpy_vm *vm, mpy__obj self, const mpy__args *args, mpy__dict *names);

/* As mpy__delegate(), for a generator that is fresh or suspended. */
mpy__obj mpy__native_resume(mpy_vm *vm, mpy__generator *generator, mpy__obj sent, mpy__obj thrown,
                            mpy__obj *result);
