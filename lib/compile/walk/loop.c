/* Loops, and leaving them. */
#include "compile/walk/walk.h"

#include "format/opcode.h"

/* What UNWIND_JUMP pushes for a `finally` to carry on with. */
enum { JUMP_RECORD_SLOTS = 2 };

static mpy__loop new_loop(mpy__walker *walker)
{
    mpy__loop loop = { .outer = walker->loop, .block = walker->block };
    loop.break_label = mpy__new_label(walker);
    loop.continue_label = mpy__new_label(walker);
    return loop;
}

static void walk_body(mpy__walker *walker, mpy__loop *loop, const mpy__node *body)
{
    walker->loop = loop;
    mpy__walk_statements(walker, body);
    walker->loop = loop->outer;
}

/* mpy-cross leaves that record out of its count, and a `break` in a `finally` can overflow. */
static void count_jump_record(mpy__walker *walker)
{
    bool may_be_bytecode =
        walker->unit->code_kind == MPY_CODE_BYTECODE || walker->compiler->follows_cpython;
    if (walker->slack >= JUMP_RECORD_SLOTS || !may_be_bytecode)
        return;
    int missing = JUMP_RECORD_SLOTS - (int)walker->slack;
    mpy__adjust_depth(walker, missing);
    mpy__adjust_depth(walker, -missing);
}

void mpy__walk_break_or_continue(mpy__walker *walker, const mpy__node *node)
{
    mpy__loop *loop = walker->loop;
    bool is_break = node->kind == MPY__NODE_BREAK;
    uint32_t block_count = 0;
    for (mpy__block *block = walker->block; block != (loop ? loop->block : NULL);
         block = block->outer) {
        mpy__unwind_block(walker, block, node);
        block_count++;
    }
    if (!loop)
        mpy__syntax_error(walker->compiler, node->where, "'break'/'continue' outside loop");
    if (block_count > MPY__UNWIND_BLOCK_MASK)
        mpy__fail_too_deep(walker->compiler, node->where);
    if (block_count != 0)
        count_jump_record(walker);
    mpy__record *leave =
        mpy__do_with(walker, MPY__DO_LEAVE, is_break ? loop->break_label : loop->continue_label);
    leave->variant = is_break && loop->has_iterator;
    leave->number = (uint16_t)block_count;
    loop->exit_count++;
}

void mpy__walk_while(mpy__walker *walker, const mpy__node *node)
{
    const mpy__node *condition = node->branch.condition;
    bool is_constant = condition->kind == MPY__NODE_CONSTANT;
    mpy__loop loop = new_loop(walker);
    bool is_endless = is_constant && mpy__literal_is_true(condition->literal);
    if (!is_constant || is_endless ||
        mpy__dialect_keeps_dead_code(walker->compiler->options->dialect)) {
        uint32_t start = mpy__new_label(walker);
        if (is_endless)
            mpy__do_nothing(walker);
        else
            mpy__do_with(walker, MPY__DO_JUMP, loop.continue_label);
        mpy__place_label(walker, start);
        walk_body(walker, &loop, node->branch.then);
        mpy__place_label(walker, loop.continue_label);
        mpy__walk_condition(walker, condition, true, start);
    }
    mpy__walk_statements(walker, node->branch.otherwise);
    mpy__place_label(walker, loop.break_label);
}

/* `for x in range(...)` counts on the stack. */

typedef struct range {
    const mpy__node *start; /* NULL for 0. */
    const mpy__node *stop;
    int64_t step;
    int slots; /* The counter, and under it a `stop` that is not a small int. */
} range;

static bool is_small_int(const mpy__node *node)
{
    return node->kind == MPY__NODE_CONSTANT && node->literal->is_small;
}

static bool is_plain_argument(const mpy__node *node)
{
    if (node->kind == MPY__NODE_WALRUS)
        return node->is_grouped;
    return !mpy__is_bare_generator(node) && node->kind < MPY__NODE_ATTRIBUTE;
}

/* mpy-cross takes `range` for the builtin whatever it is bound to. */
static bool may_be_other_range(const mpy__compiler *compiler)
{
    if (compiler->imports_star && !mpy__dialect_counts_to_any_number(compiler->options->dialect))
        return true;
    return compiler->follows_cpython && compiler->words[MPY__WORD_RANGE]->rebound;
}

static bool match_range(const mpy__compiler *compiler, const mpy__node *node, range *found)
{
    const mpy__node *call = mpy__call_of_word(compiler, node->loop.iterable, MPY__WORD_RANGE);
    if (!call || call->list.count == 0 || call->list.count > 3 ||
        node->loop.target->kind != MPY__NODE_NAME || may_be_other_range(compiler))
        return false;
    MPY__EACH (argument, call->list.first)
        if (!is_plain_argument(argument))
            return false;
    const mpy__node *first = call->list.first;
    *found = first->next ? (range){ first, first->next, 1, 0 } : (range){ NULL, first, 1, 0 };
    found->slots = is_small_int(found->stop) ? 1 : 2;
    const mpy__node *step = found->stop->next;
    if (step)
        found->step = is_small_int(step) ? mpy__literal_small_value(step->literal) : 0;
    return found->step != 0;
}

/* Machine code goes unchecked: an intrinsic would turn the whole function into bytecode. */
static void push_bound(mpy__walker *walker, const mpy__node *bound)
{
    bool is_checked = !is_small_int(bound) && walker->unit->code_kind == MPY_CODE_BYTECODE &&
                      !mpy__dialect_counts_to_any_number(walker->compiler->options->dialect);
    if (is_checked)
        mpy__do_intrinsic(walker, MPY__INTRINSIC_INDEX);
    mpy__walk_expression(walker, bound);
    if (is_checked)
        mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 1);
}

/* mpy-cross evaluates `stop` first. */
static void push_range(mpy__walker *walker, const range *bounds)
{
    bool is_in_order = walker->compiler->follows_cpython && bounds->slots == 2 && bounds->start &&
                       !is_small_int(bounds->start);
    if (is_in_order) {
        push_bound(walker, bounds->start);
        push_bound(walker, bounds->stop);
        mpy__do(walker, MPY__DO_ROT_TWO);
        return;
    }
    if (bounds->slots == 2)
        push_bound(walker, bounds->stop);
    if (bounds->start)
        push_bound(walker, bounds->start);
    else
        mpy__do_integer(walker, 0);
}

static void test_range(mpy__walker *walker, const range *bounds, uint32_t again)
{
    mpy__do(walker, bounds->slots == 2 ? MPY__DO_DUP_TOP_TWO : MPY__DO_DUP_TOP);
    if (bounds->slots == 2)
        mpy__do(walker, MPY__DO_ROT_TWO);
    else
        mpy__walk_expression(walker, bounds->stop);
    mpy__do_binary(walker, bounds->step > 0 ? MPY__OP_LESS : MPY__OP_GREATER);
    mpy__do_with(walker, MPY__DO_POP_JUMP_IF, again)->variant = true;
}

static void pop(mpy__walker *walker, int count)
{
    while (count-- > 0)
        mpy__do(walker, MPY__DO_POP_TOP);
}

/* After an else block that ran with `slots` popped: where `break` pops them itself. */
static void rejoin_break(mpy__walker *walker, const mpy__loop *loop, int slots)
{
    uint32_t end = mpy__new_label(walker);
    mpy__do_with(walker, MPY__DO_JUMP, end);
    mpy__adjust_depth(walker, slots);
    mpy__place_label(walker, loop->break_label);
    pop(walker, slots);
    mpy__place_label(walker, end);
}

static void walk_range_for(mpy__walker *walker, const mpy__node *node, const range *bounds)
{
    mpy__loop loop = new_loop(walker);
    uint32_t again = mpy__new_label(walker), test = mpy__new_label(walker);
    push_range(walker, bounds);
    mpy__do_with(walker, MPY__DO_JUMP, test);
    mpy__place_label(walker, again);
    mpy__do(walker, MPY__DO_DUP_TOP);
    mpy__walk_store(walker, node->loop.target);
    walk_body(walker, &loop, node->loop.body);
    mpy__place_label(walker, loop.continue_label);
    mpy__do_integer(walker, bounds->step);
    mpy__do_binary(walker, MPY__OP_INPLACE_ADD);
    mpy__place_label(walker, test);
    test_range(walker, bounds, again);
    if (!node->loop.otherwise)
        mpy__place_label(walker, loop.break_label);
    pop(walker, bounds->slots);
    if (node->loop.otherwise) {
        mpy__walk_statements(walker, node->loop.otherwise);
        rejoin_break(walker, &loop, bounds->slots);
    }
}

static void walk_general_for(mpy__walker *walker, const mpy__node *node)
{
    mpy__loop loop = new_loop(walker);
    uint32_t exhausted = mpy__new_label(walker);
    loop.has_iterator = true;
    mpy__walk_expression(walker, node->loop.iterable);
    mpy__do(walker, MPY__DO_GET_ITER_STACK);
    mpy__place_label(walker, loop.continue_label);
    mpy__do_with(walker, MPY__DO_FOR_ITER, exhausted);
    mpy__walk_store(walker, node->loop.target);
    walk_body(walker, &loop, node->loop.body);
    mpy__do_with(walker, MPY__DO_JUMP, loop.continue_label);
    mpy__place_label(walker, exhausted);
    mpy__adjust_depth(walker, -MPY__ITERATOR_SLOTS);
    mpy__walk_statements(walker, node->loop.otherwise);
    mpy__place_label(walker, loop.break_label);
}

/* async for */

/* For a board the slot holds the iterator, and for libmpy its __anext__. */
void mpy__do_start_async_loop(mpy__walker *walker)
{
    if (!walker->compiler->follows_cpython)
        return mpy__do_special_method(walker, MPY__WORD_AITER);
    mpy__do_async_method(walker, MPY__WORD_AITER);
    mpy__do(walker, MPY__DO_CALL_FUNCTION);
    mpy__do_async_method(walker, MPY__WORD_ANEXT);
}

/* mpy-cross assigns the target inside the block, so a StopAsyncIteration from that ends the loop.
 */
void mpy__fetch_async_item(mpy__walker *walker, const mpy__node *target, uint32_t exhausted)
{
    bool is_for_libmpy = walker->compiler->follows_cpython;
    uint32_t fetched = mpy__new_label(walker), other_exception = mpy__new_label(walker);
    mpy__block block;
    uint32_t handler = mpy__open_block(walker, &block, MPY__DO_SETUP_EXCEPT);
    mpy__do(walker, MPY__DO_DUP_TOP);
    if (is_for_libmpy)
        mpy__do(walker, MPY__DO_CALL_FUNCTION);
    else
        mpy__do_special_method(walker, MPY__WORD_ANEXT);
    mpy__do_await(walker);
    if (is_for_libmpy)
        mpy__adjust_depth(walker, -1);
    else
        mpy__walk_store(walker, target);
    mpy__do_with(walker, MPY__DO_END_TRY_BODY, fetched);
    mpy__do_with(walker, MPY__DO_EXCEPT_HANDLER, handler);
    mpy__do(walker, MPY__DO_DUP_TOP);
    mpy__do_word(walker, MPY__DO_LOAD_BUILTIN, MPY__WORD_STOP_ASYNC_ITERATION);
    mpy__do_exception_test(walker, other_exception);
    mpy__do(walker, MPY__DO_POP_TOP);
    mpy__do_with(walker, MPY__DO_END_EXCEPT_CLAUSE, exhausted);
    mpy__place_label(walker, other_exception);
    mpy__adjust_depth(walker, 1);
    mpy__close_block(walker, true);
    /* The verifier takes END_FINALLY to fall through, so that path needs an item too. */
    if (is_for_libmpy)
        mpy__do(walker, MPY__DO_LOAD_NONE);
    mpy__place_label(walker, fetched);
    if (is_for_libmpy)
        mpy__walk_store(walker, target);
}

/*
 * mpy-cross pops the iterator after the else block, so a break or continue in there leaves it on
 * the stack. Only in that case is it popped before.
 */
static void walk_async_else(mpy__walker *walker, const mpy__loop *loop, const mpy__node *block)
{
    uint32_t exits_before = loop->outer ? loop->outer->exit_count : 0;
    uint32_t placeholder = walker->operations.count;
    mpy__adjust_depth(walker, 0);
    mpy__walk_statements(walker, block);
    if (loop->outer && loop->outer->exit_count != exits_before) {
        walker->operations.items[placeholder].code = MPY__DO_POP_TOP;
        rejoin_break(walker, loop, 1);
    } else {
        mpy__place_label(walker, loop->break_label);
        mpy__do(walker, MPY__DO_POP_TOP);
    }
}

static void walk_async_for(mpy__walker *walker, const mpy__node *node)
{
    mpy__loop loop = new_loop(walker);
    uint32_t exhausted = mpy__new_label(walker);
    mpy__walk_expression(walker, node->loop.iterable);
    mpy__do_start_async_loop(walker);
    mpy__place_label(walker, loop.continue_label);
    mpy__fetch_async_item(walker, node->loop.target, exhausted);
    walk_body(walker, &loop, node->loop.body);
    mpy__do_with(walker, MPY__DO_JUMP, loop.continue_label);
    mpy__place_label(walker, exhausted);
    walk_async_else(walker, &loop, node->loop.otherwise);
}

void mpy__walk_for(mpy__walker *walker, const mpy__node *node)
{
    range bounds;
    if (node->is_async)
        walk_async_for(walker, node);
    else if (match_range(walker->compiler, node, &bounds))
        walk_range_for(walker, node, &bounds);
    else
        walk_general_for(walker, node);
}
