/* The source line of each unit of register code, worked out for the code that is traced. */
#pragma once

#include "object/container/sequence.h"
#include "vm/code.h"

/* For translated code. A unit that has no events, as in a prologue or the library, has line 0. */
const uint32_t *mpy__unit_lines(mpy_vm *vm, mpy__code *code);

/* Is it machine code, or one of the library's own modules? */
bool mpy__is_untraced_code(mpy_vm *vm, const mpy__code *code);

/* The lines that can have an event, in order, in `code` and all that is nested in it. */
mpy__list *mpy__traceable_lines(mpy_vm *vm, mpy__code *code);
