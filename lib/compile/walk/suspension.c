/* yield and await, and where each may stand. */
#include "compile/walk/walk.h"

enum { ASYNCHRONOUS = MPY__CODE_COROUTINE | MPY__CODE_ASYNC_GENERATOR };

bool mpy__may_await(mpy__walker *walker)
{
    mpy__unit *unit = walker->unit;
    if (!unit->parent && walker->compiler->options->flags & MPY_COMPILE_TOP_LEVEL_AWAIT) {
        unit->flags |= MPY__SCOPE_GENERATOR;
        unit->detail_flags |= MPY__CODE_COROUTINE;
    }
    return unit->detail_flags & ASYNCHRONOUS;
}

void mpy__do_await(mpy__walker *walker)
{
    mpy__do(walker, MPY__DO_GET_ITER);
    mpy__do(walker, MPY__DO_LOAD_NONE);
    mpy__do(walker, MPY__DO_YIELD_FROM);
}

void mpy__set_function_kind(mpy__walker *walker, const mpy__node *definition)
{
    mpy__unit *unit = walker->unit;
    /* To mpy-cross, a yield in code that it drops does not count. */
    unsigned facts = walker->compiler->follows_cpython ? definition->variant : 0;
    if (definition->is_async || facts & (MPY__BODY_YIELDS | MPY__BODY_DELEGATES))
        unit->flags |= MPY__SCOPE_GENERATOR;
    if (definition->is_async)
        unit->detail_flags |=
            facts & MPY__BODY_YIELDS ? MPY__CODE_ASYNC_GENERATOR : MPY__CODE_COROUTINE;
}

void mpy__check_async_statement(mpy__walker *walker, const mpy__node *statement)
{
    if (mpy__may_await(walker))
        return;
    if (mpy__is_pedantic(walker->compiler))
        mpy__syntax_error(walker->compiler, statement->where, "'async %s' outside async function",
                          statement->kind == MPY__NODE_FOR ? "for" : "with");
    if (!(walker->unit->flags & MPY__SCOPE_GENERATOR))
        mpy__syntax_error(walker->compiler, statement->where,
                          "async for/with outside async function");
}

static void check_place(mpy__walker *walker, const mpy__node *node)
{
    mpy__compiler *compiler = walker->compiler;
    const mpy__unit *unit = walker->unit;
    bool awaits = node->kind == MPY__NODE_AWAIT;
    if (awaits && mpy__may_await(walker))
        return;
    if (unit->kind == MPY__UNIT_COMPREHENSION)
        mpy__syntax_error(compiler, node->where, "'yield' inside %s",
                          mpy__expression_name(unit->node));
    if (mpy__scope_of(unit) == MPY__SCOPE_OF_ANNOTATION)
        mpy__syntax_error(compiler, node->where, "%s cannot be used within an annotation",
                          mpy__expression_name(node));
    if (!mpy__is_function_like(unit))
        mpy__syntax_error(compiler, node->where, "'%s' outside function",
                          awaits                          ? "await"
                          : node->kind == MPY__NODE_YIELD ? "yield"
                                                          : "yield from");
    if (mpy__is_pedantic(compiler) && awaits)
        mpy__syntax_error(compiler, node->where, "'await' outside async function");
    if (mpy__is_pedantic(compiler) && node->kind == MPY__NODE_YIELD_FROM &&
        unit->detail_flags & ASYNCHRONOUS)
        mpy__syntax_error(compiler, node->where, "'yield from' inside async function");
}

void mpy__walk_suspension(mpy__walker *walker, const mpy__node *node)
{
    check_place(walker, node);
    mpy__walk_optional(walker, node->operand);
    walker->unit->flags |= MPY__SCOPE_GENERATOR;
    if (node->kind == MPY__NODE_YIELD)
        mpy__do(walker, MPY__DO_YIELD_VALUE);
    else
        mpy__do_await(walker);
}

void mpy__do_async_method(mpy__walker *walker, mpy__word name)
{
    mpy__do_intrinsic(walker, MPY__INTRINSIC_ASYNC_METHOD);
    mpy__do(walker, MPY__DO_ROT_TWO);
    mpy__do_word(walker, MPY__DO_LOAD_STRING, name);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 2);
}
