/* Python's arithmetic on literals, with mpy-cross's rounding. NULL means "leave it to run time". */
#pragma once

#include "compile/literal.h"
#include "format/operator.h"

mpy__literal *mpy__literal_unary(mpy__compiler *compiler, mpy__unary_op op, mpy__literal *a);
mpy__literal *mpy__literal_binary(mpy__compiler *compiler, mpy__binary_op op, const mpy__literal *a,
                                  const mpy__literal *b);
