/*
 * What CPython refuses and mpy-cross lets pass. Only the dialect that follows CPython makes these
 * checks, so call each only if mpy__is_pedantic(). The messages are CPython's.
 */
#pragma once

#include "base/dialect.h"
#include "compile/ast.h"

static inline bool mpy__is_pedantic(const mpy__compiler *compiler)
{
    return mpy__dialect_refuses_what_cpython_does(compiler->options->dialect);
}

/* What Python calls this kind of expression in its messages. */
const char *mpy__expression_name(const mpy__node *node);

void mpy__check_call(mpy__compiler *compiler, const mpy__node *call);
void mpy__check_comprehension(mpy__compiler *compiler, const mpy__node *node);
void mpy__check_annotated_target(mpy__compiler *compiler, const mpy__node *target);

/* The imports from __future__ of a whole module. */
void mpy__check_futures(mpy__compiler *compiler, const mpy__node *statements);
