/* __annotations__, which is made by calling __annotate__ when it is first asked for. */
#pragma once

#include "object/class/instance.h"

/* The argument of __annotate__, as in annotationlib.Format. */
enum { MPY__FORMAT_VALUE = 1, MPY__FORMAT_FORWARDREF = 3, MPY__FORMAT_STRING = 4 };

/* The dict that `annotate` gives. It is empty if that is None or MPY__NULL. */
mpy__obj mpy__evaluate_annotations(mpy_vm *vm, mpy__obj annotate);

/* Returns `value`, if it may be assigned to __annotate__. */
mpy__obj mpy__expect_annotate(mpy_vm *vm, mpy__obj value);

/* `name` is __annotations__ or __annotate__. A class does not inherit either. */
mpy__obj mpy__class_get_annotations(mpy_vm *vm, mpy__class *self, mpy__obj name);
bool mpy__class_set_annotations(mpy_vm *vm, mpy__class *self, mpy__obj name, mpy__obj value);

/* For a module whose globals do not have `name`. */
mpy__obj mpy__module_get_annotations(mpy_vm *vm, mpy__dict *globals, mpy__obj name);
