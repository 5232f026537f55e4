/*
 * Running a long top level a section at a time.
 *
 * Register code is some twenty times the size of its bytecode, and a module's body usually runs
 * once. So a long one is translated to just a NEXT_SECTION. That gives the frame a hidden function,
 * whose code is translated anew for each section, in the same memory. A body that is run a second
 * time, or under a debugger, is translated whole.
 */
#pragma once

#include "vm/frame.h"

/* For the instruction: sets the running frame to go on. */
void mpy__enter_next_section(mpy_vm *vm);

/* Translated code with all of the instructions of `code`, which is usually that itself. */
mpy__code *mpy__whole_code(mpy_vm *vm, mpy__code *code);

/* The function as scripts know it. */
MPY__INLINE const mpy__function *mpy__shown_function(const mpy__frame *frame)
{
    return frame->function->code->is_hidden ? mpy__pointer(frame->function->cells[0])
                                            : frame->function;
}
