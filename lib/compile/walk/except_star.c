/*
 * try with `except*` clauses. vm/intrinsic/except_star.c decides what each clause gets. In effect:
 *
 *     try:
 *         BODY
 *     except BaseException as original:
 *         progress = START(original)
 *         match = SPLIT(progress, TYPE)        # from here, once for each clause
 *         if match is not None:
 *             try:
 *                 try:
 *                     raise match              # so that a bare `raise` and sys.exception() see it
 *                 except BaseException as NAME:
 *                     ENTER(progress)
 *                     CLAUSE
 *             except BaseException as error:
 *                 RAISED(progress, error)
 *         raise FINISH(progress), unless that is None
 */
#include "compile/walk/walk.h"

/* Pushes the intrinsic and its first argument. */
static void load_with_progress(mpy__walker *walker, mpy__intrinsic intrinsic, uint32_t progress)
{
    mpy__do_intrinsic(walker, intrinsic);
    mpy__do_temporary(walker, MPY__DO_LOAD_VARIABLE, progress);
}

static void jump_if_none(mpy__walker *walker, uint32_t temporary, uint32_t label)
{
    mpy__do_temporary(walker, MPY__DO_LOAD_VARIABLE, temporary);
    mpy__do(walker, MPY__DO_LOAD_NONE);
    mpy__do_binary(walker, MPY__OP_IS);
    mpy__do_with(walker, MPY__DO_POP_JUMP_IF, label)->variant = true;
}

/* Ends a handler that takes every exception. */
static void end_handler(mpy__walker *walker, uint32_t end)
{
    mpy__do_with(walker, MPY__DO_END_EXCEPT_CLAUSE, end);
    mpy__place_label(walker, mpy__new_label(walker));
    mpy__adjust_depth(walker, 1);
    mpy__close_block(walker, true);
    mpy__place_label(walker, end);
}

static void walk_clause_body(mpy__walker *walker, const mpy__node *clause, uint32_t progress)
{
    mpy__block block;
    uint32_t handler = mpy__open_block(walker, &block, MPY__DO_SETUP_EXCEPT);
    block.is_except_star = true;
    mpy__do_temporary(walker, MPY__DO_LOAD_VARIABLE, progress + 1);
    mpy__do_with(walker, MPY__DO_RAISE, 1);
    mpy__do_with(walker, MPY__DO_EXCEPT_HANDLER, handler);
    load_with_progress(walker, MPY__INTRINSIC_STAR_ENTER, progress);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 1);
    mpy__do(walker, MPY__DO_POP_TOP);
    mpy__walk_except_clause(walker, clause);
    end_handler(walker, mpy__new_label(walker));
}

static void walk_clause(mpy__walker *walker, const mpy__node *clause, uint32_t progress)
{
    uint32_t next = mpy__new_label(walker);
    mpy__mark(walker, clause);
    load_with_progress(walker, MPY__INTRINSIC_STAR_SPLIT, progress);
    mpy__walk_expression(walker, clause->handler.type);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 2);
    mpy__do_temporary(walker, MPY__DO_STORE_VARIABLE, progress + 1);
    jump_if_none(walker, progress + 1, next);

    mpy__block block;
    uint32_t handler = mpy__open_block(walker, &block, MPY__DO_SETUP_EXCEPT);
    walk_clause_body(walker, clause, progress);
    mpy__do_with(walker, MPY__DO_END_TRY_BODY, next);
    mpy__do_with(walker, MPY__DO_EXCEPT_HANDLER, handler);
    load_with_progress(walker, MPY__INTRINSIC_STAR_RAISED, progress);
    mpy__do(walker, MPY__DO_ROT_THREE);
    mpy__do(walker, MPY__DO_ROT_THREE);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 2);
    mpy__do(walker, MPY__DO_POP_TOP);
    end_handler(walker, next);
}

void mpy__walk_star_handlers(mpy__walker *walker, const mpy__node *first, uint32_t end)
{
    uint32_t progress = walker->held_temporaries++, unhandled = mpy__new_label(walker);
    mpy__apply_intrinsic(walker, MPY__INTRINSIC_STAR_START);
    mpy__do_temporary(walker, MPY__DO_STORE_VARIABLE, progress);
    MPY__EACH (clause, first)
        walk_clause(walker, clause, progress);
    walker->held_temporaries--;

    load_with_progress(walker, MPY__INTRINSIC_STAR_FINISH, progress);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 1);
    mpy__do(walker, MPY__DO_DUP_TOP);
    mpy__do(walker, MPY__DO_LOAD_NONE);
    mpy__do_binary(walker, MPY__OP_IS);
    mpy__do_with(walker, MPY__DO_POP_JUMP_IF, unhandled);
    mpy__do(walker, MPY__DO_POP_TOP);
    mpy__do_with(walker, MPY__DO_END_EXCEPT_CLAUSE, end);
    mpy__place_label(walker, unhandled);
    mpy__adjust_depth(walker, 1);
}
