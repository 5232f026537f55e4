/*
 * Running modules that are linked from C. This is all that the rest of the VM sees of it, and it is
 * built only where MPY__HOST_IS_X64. runtime.h says how it works.
 */
#pragma once

#include "vm/code.h"

/* Loads a new copy of the code of `body`, whose viper flags are not 0, and calls its mpy_init(). */
mpy__obj mpy__c_module_run(mpy_vm *vm, const mpy__function *body);
