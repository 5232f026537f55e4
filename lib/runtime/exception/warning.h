/* Telling a script's author of trouble without raising. */
#pragma once

#include "runtime/object.h"

/* warnings.warn(message, category). A filter may make it raise. Without that module, nothing. */
void mpy__warn(mpy_vm *vm, const mpy__type *category, mpy__obj message);

/* The same for a line of a file. */
void mpy__warn_at(mpy_vm *vm, const mpy__type *category, mpy__obj message, mpy__obj file,
                  uint32_t line);

/* Gives sys.unraisablehook an exception that `source` raised. False if there is no such hook. */
bool mpy__call_unraisable_hook(mpy_vm *vm, mpy__obj exception, mpy__obj source);
