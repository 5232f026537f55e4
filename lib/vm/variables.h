/* The variables that are found by name: those of modules, class bodies and eval(). */
#pragma once

#include "vm/frame.h"

/*
 * A name space is a dict. Any other mapping, and a dict of a subclass, gets a stand-in: an empty
 * dict in which caches find nothing, so that each access comes to the functions below.
 */
mpy__dict *mpy__names_over(mpy_vm *vm, mpy__obj mapping);
mpy__obj mpy__names_mapping(const mpy__dict *names);

/* A variable: in `names` unless that is NULL, in `globals`, or a builtin. Or NameError. */
mpy__obj mpy__find_variable(mpy_vm *vm, const mpy__dict *names, const mpy__dict *globals,
                            mpy__obj name);
void mpy__store_variable(mpy_vm *vm, mpy__dict *names, mpy__obj name, mpy__obj value);
void mpy__delete_variable(mpy_vm *vm, mpy__dict *names, mpy__obj name);

/* Only in `names`, or MPY__NULL. */
mpy__obj mpy__find_in_names(mpy_vm *vm, const mpy__dict *names, mpy__obj name);

MPY__RAISES void mpy__raise_undefined(mpy_vm *vm, mpy__obj name);

/* The mapping that `__builtins__` in these globals puts in place of the VM's own, or MPY__NULL. */
mpy__obj mpy__own_builtins(mpy_vm *vm, const mpy__dict *globals);

/* That, or else the dict of the module builtins. */
mpy__obj mpy__builtins_of(mpy_vm *vm, const mpy__dict *globals);

/* A built-in name as code with these globals sees it, or MPY__NULL. */
mpy__obj mpy__find_builtin_for(mpy_vm *vm, const mpy__dict *globals, mpy__obj name);
