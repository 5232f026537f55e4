/* Frames as Python code sees them, through sys._getframe(), tracebacks and generators. */
#pragma once

#include "vm/frame.h"

MPY__DECLARE_TYPE(frame);

/* The frame `depth` calls under the running one, or None. */
mpy__obj mpy__frame_object_at(mpy_vm *vm, int64_t depth);

/* The frame of a traceback's entry, or of a generator that has not finished. */
mpy__obj mpy__frame_object_of(mpy_vm *vm, const mpy__traceback *entry);
mpy__obj mpy__frame_object_of_generator(mpy_vm *vm, mpy__generator *generator);

/* Raises TypeError unless `value` is a frame object. */
const mpy__traced_function *mpy__frame_object_function(mpy_vm *vm, mpy__obj value);
