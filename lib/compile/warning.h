/* SyntaxWarning: source that is valid, and almost certainly not what its author meant. */
#pragma once

#include "compile/ast.h"

/* Call the others only if this is true. */
static inline bool mpy__wants_warnings(const mpy__compiler *compiler)
{
    return compiler->request->warn != NULL;
}

/* `offset` is that of the backslash, and `literal` that of the literal's start. */
void mpy__warn_of_escape(mpy__compiler *compiler, uint32_t literal, uint32_t offset);

void mpy__warn_of_assertion(mpy__compiler *compiler, const mpy__node *condition);
void mpy__warn_of_comparison(mpy__compiler *compiler, const mpy__node *node);
void mpy__warn_of_postfix(mpy__compiler *compiler, const mpy__node *node);
