/* The statements that handle exceptions: try and with. */
#include "compile/walk/walk.h"

/* What mpy-cross counts, on top of the real depth, in a protected body or an except clause. */
enum { SPARE_SLOTS = 3 };

uint32_t mpy__open_block(mpy__walker *walker, mpy__block *block, mpy__operation_code setup)
{
    uint32_t handler = mpy__new_label(walker);
    *block = (mpy__block){ .outer = walker->block,
                           .depth = walker->block ? walker->block->depth + 1 : 1,
                           .slack = walker->slack };
    if (block->depth > MPY__BLOCK_LIMIT)
        mpy__fail_too_deep(walker->compiler,
                           walker->located ? walker->located->where : (mpy__span){ 0 });
    walker->block = block;
    walker->unit->block_depth = MPY__MAX(walker->unit->block_depth, block->depth);
    mpy__do_with(walker, setup, handler);
    return handler;
}

void mpy__close_block(mpy__walker *walker, bool is_except)
{
    mpy__do(walker, MPY__DO_END_FINALLY)->variant = is_except;
    walker->slack = walker->block->slack;
    walker->block = walker->block->outer;
}

void mpy__unwind_block(mpy__walker *walker, mpy__block *block, const mpy__node *node)
{
    if (block->is_except_star)
        mpy__syntax_error(walker->compiler, node->where,
                          "'break', 'continue' and 'return' cannot appear in an except* block");
    block->is_unwound = true;
}

void mpy__do_exception_test(mpy__walker *walker, uint32_t otherwise)
{
    mpy__do_binary(walker, MPY__OP_EXCEPTION_MATCH);
    mpy__do_with(walker, MPY__DO_POP_JUMP_IF, otherwise);
}

void mpy__do_special_method(mpy__walker *walker, mpy__word name)
{
    mpy__do_word(walker, MPY__DO_LOAD_METHOD, name);
    mpy__do(walker, MPY__DO_CALL_METHOD);
}

static void count_spare_slots(mpy__walker *walker, int count)
{
    mpy__adjust_depth(walker, count);
    walker->slack += (uint32_t)count;
}

/* try */

/* The record that a `finally` gets has a second slot only if something unwinds through it. */
static void start_finally(mpy__walker *walker, uint32_t handler)
{
    mpy__do(walker, MPY__DO_LOAD_NONE);
    mpy__do_with(walker, MPY__DO_FINALLY_HANDLER, handler);
    mpy__adjust_depth(walker, 1);
    walker->slack += !walker->block->is_unwound;
}

static void end_finally(mpy__walker *walker)
{
    mpy__adjust_depth(walker, -1);
    mpy__close_block(walker, false);
}

/* The name is unbound again however the clause ends. */
static void walk_named_clause(mpy__walker *walker, const mpy__node *name, const mpy__node *body)
{
    mpy__block block;
    mpy__walk_store(walker, name);
    uint32_t cleanup = mpy__open_block(walker, &block, MPY__DO_SETUP_FINALLY);
    mpy__walk_statements(walker, body);
    start_finally(walker, cleanup);
    mpy__do(walker, MPY__DO_LOAD_NONE);
    mpy__walk_store(walker, name);
    mpy__walk_delete(walker, name);
    end_finally(walker);
}

/* In `except E: pass`, dropping the exception serves as the `pass`, so it grows no larger. */
static bool is_ignoring(const mpy__walker *walker, const mpy__node *clause)
{
    const mpy__node *body = clause->handler.body;
    return walker->compiler->follows_cpython && clause->handler.type && body &&
           body->kind == MPY__NODE_PASS && !body->next;
}

void mpy__walk_except_clause(mpy__walker *walker, const mpy__node *clause)
{
    if (clause->handler.name) {
        walk_named_clause(walker, clause->handler.name, clause->handler.body);
    } else if (is_ignoring(walker, clause)) {
        mpy__mark(walker, clause->handler.body);
        mpy__do(walker, MPY__DO_POP_TOP);
    } else {
        mpy__do(walker, MPY__DO_POP_TOP);
        mpy__walk_statements(walker, clause->handler.body);
    }
}

static void walk_handler(mpy__walker *walker, const mpy__node *node, uint32_t end)
{
    uint32_t next = mpy__new_label(walker);
    mpy__mark_for_libmpy(walker, node);
    if (node->handler.type) {
        mpy__do(walker, MPY__DO_DUP_TOP);
        mpy__walk_expression(walker, node->handler.type);
        mpy__do_exception_test(walker, next);
    } else if (node->next) {
        mpy__syntax_error(walker->compiler, node->where, "default 'except' must be last");
    }
    mpy__walk_except_clause(walker, node);
    mpy__do_with(walker, MPY__DO_END_EXCEPT_CLAUSE, end);
    mpy__place_label(walker, next);
    mpy__adjust_depth(walker, 1);
}

static void walk_try_except(mpy__walker *walker, const mpy__node *node)
{
    uint32_t succeeded = mpy__new_label(walker), end = mpy__new_label(walker);
    mpy__block block;
    uint32_t handlers = mpy__open_block(walker, &block, MPY__DO_SETUP_EXCEPT);
    mpy__walk_statements(walker, node->attempt.body);
    mpy__do_with(walker, MPY__DO_END_TRY_BODY, succeeded);
    mpy__do_with(walker, MPY__DO_EXCEPT_HANDLER, handlers);
    walker->slack += SPARE_SLOTS;
    if (node->attempt.handlers->variant)
        mpy__walk_star_handlers(walker, node->attempt.handlers, end);
    else
        MPY__EACH (handler, node->attempt.handlers)
            walk_handler(walker, handler, end);
    mpy__mark_for_libmpy(walker, node); /* Or what follows would count as the last clause's. */
    mpy__close_block(walker, true);
    mpy__place_label(walker, succeeded);
    mpy__walk_statements(walker, node->attempt.otherwise);
    mpy__place_label(walker, end);
}

void mpy__walk_try(mpy__walker *walker, const mpy__node *node)
{
    if (!node->attempt.finally)
        return walk_try_except(walker, node);
    mpy__block block;
    uint32_t handler = mpy__open_block(walker, &block, MPY__DO_SETUP_FINALLY);
    if (node->attempt.handlers) {
        walk_try_except(walker, node);
    } else {
        count_spare_slots(walker, SPARE_SLOTS);
        mpy__walk_statements(walker, node->attempt.body);
        count_spare_slots(walker, -SPARE_SLOTS);
    }
    start_finally(walker, handler);
    mpy__walk_statements(walker, node->attempt.finally);
    end_finally(walker);
}

/* with */

static void store_entered(mpy__walker *walker, const mpy__node *item)
{
    if (item->kind == MPY__NODE_AS)
        mpy__walk_store(walker, item->pair.right);
    else
        mpy__do(walker, MPY__DO_POP_TOP);
}

static void do_all(mpy__walker *walker, const mpy__operation_code *codes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        mpy__do(walker, codes[i]);
}

#define DO_ALL(walker, ...)                                      \
    do_all(walker, (const mpy__operation_code[]){ __VA_ARGS__ }, \
           MPY__COUNT(((const mpy__operation_code[]){ __VA_ARGS__ })))

/* During `async with`, the stack holds the manager for a board, and its __aexit__ for libmpy. */
static void enter_async(mpy__walker *walker)
{
    mpy__do(walker, MPY__DO_DUP_TOP);
    if (!walker->compiler->follows_cpython)
        return mpy__do_special_method(walker, MPY__WORD_AENTER);
    mpy__do_async_method(walker, MPY__WORD_AEXIT);
    mpy__do(walker, MPY__DO_ROT_TWO);
    mpy__do_async_method(walker, MPY__WORD_AENTER);
    mpy__do(walker, MPY__DO_CALL_FUNCTION);
}

/* manager exception -> the result of __aexit__() */
static void call_exit_with_exception(mpy__walker *walker)
{
    bool is_for_libmpy = walker->compiler->follows_cpython;
    if (!is_for_libmpy) {
        mpy__do(walker, MPY__DO_ROT_TWO);
        mpy__do_word(walker, MPY__DO_LOAD_METHOD, MPY__WORD_AEXIT);
        DO_ALL(walker, MPY__DO_ROT_THREE, MPY__DO_ROT_THREE);
    }
    mpy__do(walker, MPY__DO_DUP_TOP);
    mpy__do_word(walker, MPY__DO_LOAD_ATTR, MPY__WORD_CLASS);
    DO_ALL(walker, MPY__DO_ROT_TWO, is_for_libmpy ? MPY__DO_DUP_TOP : MPY__DO_LOAD_NONE);
    if (is_for_libmpy)
        mpy__do_named(walker, MPY__DO_LOAD_ATTR,
                      mpy__intern(walker->compiler, MPY__TEXT("__traceback__")));
    mpy__do_with(walker, is_for_libmpy ? MPY__DO_CALL_FUNCTION : MPY__DO_CALL_METHOD, 3);
}

/* manager exception -> the exception, or None if __aexit__() swallows it */
static void exit_async_with_exception(mpy__walker *walker, uint32_t end)
{
    DO_ALL(walker, MPY__DO_DUP_TOP, MPY__DO_ROT_THREE);
    call_exit_with_exception(walker);
    mpy__do_await(walker);
    mpy__do_with(walker, MPY__DO_POP_JUMP_IF, end);
    DO_ALL(walker, MPY__DO_POP_TOP, MPY__DO_LOAD_NONE);
    mpy__do_with(walker, MPY__DO_JUMP, end);
}

/* record manager -> record */
static void exit_async_with_quietly(mpy__walker *walker)
{
    bool is_for_libmpy = walker->compiler->follows_cpython;
    if (!is_for_libmpy)
        mpy__do_word(walker, MPY__DO_LOAD_METHOD, MPY__WORD_AEXIT);
    DO_ALL(walker, MPY__DO_LOAD_NONE, MPY__DO_DUP_TOP, MPY__DO_DUP_TOP);
    mpy__do_with(walker, is_for_libmpy ? MPY__DO_CALL_FUNCTION : MPY__DO_CALL_METHOD, 3);
    mpy__do_await(walker);
    mpy__do(walker, MPY__DO_POP_TOP);
}

static void walk_inner_items(mpy__walker *walker, const mpy__node *item, const mpy__node *statement)
{
    if (item->next)
        mpy__walk_with(walker, item->next, statement);
    else
        mpy__walk_statements(walker, statement->pair.right);
}

static void walk_async_item(mpy__walker *walker, const mpy__node *item, const mpy__node *statement)
{
    enter_async(walker);
    mpy__do_await(walker);
    store_entered(walker, item);
    mpy__block block;
    uint32_t handler = mpy__open_block(walker, &block, MPY__DO_SETUP_FINALLY);
    uint32_t completed = mpy__new_label(walker), unwinding = mpy__new_label(walker);
    uint32_t end = mpy__new_label(walker);
    count_spare_slots(walker, SPARE_SLOTS);
    walk_inner_items(walker, item, statement);
    count_spare_slots(walker, -SPARE_SLOTS);
    mpy__do_word(walker, MPY__DO_ASYNC_WITH_HANDLER, MPY__WORD_BASE_EXCEPTION)->label = handler;
    exit_async_with_exception(walker, end);
    mpy__adjust_depth(walker, 2);
    mpy__place_label(walker, unwinding);
    DO_ALL(walker, MPY__DO_ROT_THREE, MPY__DO_ROT_THREE);
    mpy__place_label(walker, completed);
    exit_async_with_quietly(walker);
    mpy__adjust_depth(walker, -1);
    mpy__place_label(walker, end);
    mpy__close_block(walker, false);
}

void mpy__walk_with(mpy__walker *walker, const mpy__node *item, const mpy__node *statement)
{
    mpy__check_nesting(walker->compiler, item->where);
    mpy__walk_expression(walker, item->kind == MPY__NODE_AS ? item->pair.left : item);
    if (statement->is_async)
        return walk_async_item(walker, item, statement);
    mpy__block block;
    uint32_t handler = mpy__open_block(walker, &block, MPY__DO_SETUP_WITH);
    store_entered(walker, item);
    walk_inner_items(walker, item, statement);
    mpy__do_with(walker, MPY__DO_WITH_HANDLER, handler);
    mpy__close_block(walker, false);
}
