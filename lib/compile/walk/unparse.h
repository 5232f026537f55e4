/* An expression as source text again, for annotations that are wanted as strings. */
#pragma once

#include "compile/ast.h"

/* Spaced, quoted and bracketed as CPython's ast.unparse() does. It lasts as the compilation does.
 */
mpy__text mpy__unparse(mpy__compiler *compiler, const mpy__node *expression);
