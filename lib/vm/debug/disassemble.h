/* Register code as text, for whoever works on the translator or the caches. */
#pragma once

#include "vm/code.h"

/* One line for each instruction, as it is specialised now. It translates the code if need be. */
void mpy__disassemble(mpy_vm *vm, mpy__code *code, mpy__writer *out);
