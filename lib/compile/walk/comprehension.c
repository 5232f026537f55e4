/* Comprehensions: the call that the code around makes, and the function that it calls. */
#include "compile/walk/walk.h"
#include "format/opcode.h"

static bool is_generator_expression(const mpy__node *node)
{
    return node->variant == MPY__NODE_TUPLE;
}

/* The call */

static mpy__word name_of(const mpy__node *node)
{
    return node->variant == MPY__NODE_LIST   ? MPY__WORD_LISTCOMP
           : node->variant == MPY__NODE_SET  ? MPY__WORD_SETCOMP
           : node->variant == MPY__NODE_DICT ? MPY__WORD_DICTCOMP
                                             : MPY__WORD_GENEXPR;
}

/* The targets of `:=` are variables of the code around, as all that refers to them must see. */
static void bind_walrus_targets(mpy__walker *walker, const mpy__node *node)
{
    mpy__unit *unit = walker->unit;
    for (uint32_t i = 0; i < node->comprehension.walrus_count; i++) {
        const mpy__node *target = node->comprehension.walrus_targets[i];
        if (unit->kind == MPY__UNIT_CLASS || mpy__scope_of(unit) == MPY__SCOPE_OF_ANNOTATION)
            mpy__syntax_error(walker->compiler, target->where,
                              "assignment expression within a comprehension cannot be used in %s",
                              unit->kind == MPY__UNIT_CLASS ? "a class body"
                                                            : "an annotation scope");
        mpy__bind(mpy__mention(walker->compiler, unit, mpy__mangled(walker, target->symbol)));
    }
}

static void check_asynchronous(mpy__walker *walker, const mpy__node *node)
{
    mpy__compiler *compiler = walker->compiler;
    mpy__require_extension(compiler, node->where, "an asynchronous comprehension");
    if (is_generator_expression(node) && !compiler->follows_cpython)
        mpy__syntax_error(compiler, node->where,
                          "asynchronous generator expressions are not supported on a board");
    if (!is_generator_expression(node) && !mpy__may_await(walker))
        mpy__syntax_error(compiler, node->where,
                          "asynchronous comprehension outside of an asynchronous function");
}

void mpy__walk_comprehension(mpy__walker *walker, const mpy__node *node)
{
    const mpy__node *clause = node->comprehension.clauses;
    if (node->is_async)
        check_asynchronous(walker, node);
    if (walker->compiler->follows_cpython && walker->unit->kind != MPY__UNIT_COMPREHENSION)
        bind_walrus_targets(walker, node);
    mpy__unit *child =
        mpy__add_unit(walker, MPY__UNIT_COMPREHENSION, node, walker->compiler->words[name_of(node)],
                      walker->unit->code_kind);
    mpy__make_unit(walker, child, false);
    mpy__walk_expression(walker, clause->pair.right);
    if (clause->is_async)
        mpy__do_start_async_loop(walker);
    else if (is_generator_expression(node))
        mpy__do(walker, MPY__DO_GET_ITER);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 1);
    if (node->is_async && !is_generator_expression(node))
        mpy__do_await(walker);
}

/* The function */

/* `slots` are those of the iterators, which lie on top of the result. */
static void walk_element(mpy__walker *walker, const mpy__node *node, uint32_t slots)
{
    mpy__walk_expression(walker, node->comprehension.element);
    if (is_generator_expression(node)) {
        mpy__do(walker, MPY__DO_YIELD_VALUE);
        mpy__do(walker, MPY__DO_POP_TOP);
        return;
    }
    mpy__do_with(walker, MPY__DO_STORE_COMP, slots)->variant =
        node->variant == MPY__NODE_LIST  ? MPY__INTO_LIST
        : node->variant == MPY__NODE_SET ? MPY__INTO_SET
                                         : MPY__INTO_DICT;
}

/* The `for` clause whose iterator is on the stack, and all that follows it. */
static void walk_clauses(mpy__walker *walker, const mpy__node *node, const mpy__node *clause,
                         uint32_t slots)
{
    uint32_t again = mpy__new_label(walker), done = mpy__new_label(walker);
    bool is_async = clause->is_async;
    mpy__check_nesting(walker->compiler, clause->where);
    mpy__place_label(walker, again);
    if (is_async) {
        mpy__fetch_async_item(walker, clause->pair.left, done);
    } else {
        mpy__do_with(walker, MPY__DO_FOR_ITER, done);
        mpy__walk_store(walker, clause->pair.left);
    }
    slots += is_async ? 1 : MPY__ITERATOR_SLOTS;
    while ((clause = clause->next) && clause->kind == MPY__NODE_IF_CLAUSE)
        mpy__walk_condition(walker, clause->operand, false, again);
    if (clause) {
        mpy__walk_expression(walker, clause->pair.right);
        if (clause->is_async)
            mpy__do_start_async_loop(walker);
        else
            mpy__do(walker, MPY__DO_GET_ITER_STACK);
        walk_clauses(walker, node, clause, slots);
    } else {
        walk_element(walker, node, slots);
    }
    mpy__do_with(walker, MPY__DO_JUMP, again);
    mpy__place_label(walker, done);
    if (is_async)
        mpy__do(walker, MPY__DO_POP_TOP);
    else
        mpy__adjust_depth(walker, -MPY__ITERATOR_SLOTS);
}

static void push_first_iterator(mpy__walker *walker, const mpy__node *node, mpy__symbol *argument)
{
    bool is_async = node->comprehension.clauses->is_async;
    /* The argument of a generator is an iterator already, so the four slots are filled by hand. */
    bool is_by_hand = is_generator_expression(node) && !is_async;
    if (is_by_hand)
        mpy__do(walker, MPY__DO_LOAD_NULL);
    mpy__do_variable(walker, MPY__DO_LOAD_VARIABLE, argument);
    if (is_by_hand) {
        mpy__do(walker, MPY__DO_LOAD_NULL);
        mpy__do(walker, MPY__DO_LOAD_NULL);
    } else if (!is_async) {
        mpy__do(walker, MPY__DO_GET_ITER_STACK);
    }
}

void mpy__walk_comprehension_body(mpy__walker *walker, const mpy__node *node)
{
    mpy__unit *unit = walker->unit;
    mpy__symbol *argument = walker->compiler->words[MPY__WORD_STAR];
    bool yields = is_generator_expression(node);
    mpy__add_parameter(walker, argument);
    unit->positional_count = 1;
    unit->flags |= yields || node->is_async ? MPY__SCOPE_GENERATOR : 0;
    if (node->is_async)
        unit->detail_flags |= yields ? MPY__CODE_ASYNC_GENERATOR : MPY__CODE_COROUTINE;
    mpy__mark_line(walker, node->comprehension.element_line);
    if (!yields)
        mpy__do(walker, node->variant == MPY__NODE_LIST  ? MPY__DO_BUILD_LIST
                        : node->variant == MPY__NODE_SET ? MPY__DO_BUILD_SET
                                                         : MPY__DO_BUILD_MAP);
    push_first_iterator(walker, node, argument);
    walk_clauses(walker, node, node->comprehension.clauses, 0);
    if (yields)
        mpy__do(walker, MPY__DO_LOAD_NONE);
}
