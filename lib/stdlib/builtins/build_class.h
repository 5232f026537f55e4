/* What a `class` statement calls. */
#pragma once

#include "runtime/object.h"

/* __build_class__(body, name, *bases, **keywords), as a pushing function. */
mpy__obj mpy__build_class(mpy_vm *vm, const mpy__args *args);
