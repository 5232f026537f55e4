/* Blocks, and the statements that hold them. */
#include "compile/parse/parser.h"

static mpy__node *parse_else(mpy__parser *parser)
{
    return mpy__accept(parser, MPY__TOKEN_ELSE) ? mpy__parse_block(parser) : NULL;
}

/* guarded: keyword named_expression block */
static mpy__node *parse_guarded(mpy__parser *parser, mpy__node_kind kind)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__advance(parser);
    mpy__node *node = MPY__NODE(parser, kind, origin, branch);
    node->branch.condition = mpy__parse_named_expression(parser);
    node->branch.then = mpy__parse_block(parser);
    return node;
}

static MPY__NOINLINE mpy__node *parse_if(mpy__parser *parser, mpy__node_start origin)
{
    mpy__list_builder arms = { 0 };
    do
        mpy__list_add(&arms, parse_guarded(parser, MPY__NODE_ARM));
    while (mpy__peek(parser) == MPY__TOKEN_ELIF);
    return mpy__pair_node(parser, MPY__NODE_IF, origin, arms.list.first, parse_else(parser));
}

static MPY__NOINLINE mpy__node *parse_while(mpy__parser *parser)
{
    mpy__node *node = parse_guarded(parser, MPY__NODE_WHILE);
    node->branch.otherwise = parse_else(parser);
    return node;
}

/* 'for' targets 'in' expressions block ['else' block] */
static MPY__NOINLINE mpy__node *parse_for(mpy__parser *parser, mpy__node_start origin)
{
    mpy__advance(parser);
    mpy__node *node = MPY__NODE(parser, MPY__NODE_FOR, origin, loop);
    node->loop.target = mpy__parse_targets(parser);
    mpy__expect(parser, MPY__TOKEN_IN);
    node->loop.iterable = mpy__parse_expressions(parser);
    node->loop.body = mpy__parse_block(parser);
    node->loop.otherwise = parse_else(parser);
    return node;
}

/* types: expression (',' expression)* [','], where several take no 'as' */
static mpy__node *parse_exception_types(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__list_builder types = { 0 };
    mpy__list_add(&types, mpy__parse_expression(parser));
    if (mpy__peek(parser) != MPY__TOKEN_COMMA)
        return types.last;
    mpy__require_extension(parser->compiler, parser->lexer.token.where,
                           "several exception types without parentheses");
    while (mpy__accept(parser, MPY__TOKEN_COMMA) && mpy__starts_expression(mpy__peek(parser)))
        mpy__list_add(&types, mpy__parse_expression(parser));
    mpy__node *tuple = mpy__list_node(parser, MPY__NODE_TUPLE, origin, types.list);
    if (mpy__peek(parser) == MPY__TOKEN_AS)
        mpy__syntax_error(parser->compiler, tuple->where,
                          "multiple exception types must be parenthesized when using 'as'");
    return tuple;
}

static bool accept_star(mpy__parser *parser)
{
    mpy__span where = parser->lexer.token.where;
    if (!mpy__accept(parser, MPY__TOKEN_STAR))
        return false;
    mpy__require_extension(parser->compiler, where, "'except*'");
    if (!parser->compiler->follows_cpython)
        mpy__syntax_error(parser->compiler, where,
                          "'except*' is not supported on boards, which have no exception groups");
    return true;
}

/* handler: 'except' [['*'] types ['as' NAME]] block */
static mpy__node *parse_handler(mpy__parser *parser, const mpy__node *previous)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__advance(parser);
    mpy__node *node = MPY__NODE(parser, MPY__NODE_HANDLER, origin, handler);
    node->variant = accept_star(parser);
    if (previous && previous->variant != node->variant)
        mpy__syntax_error(parser->compiler, node->where,
                          "cannot have both 'except' and 'except*' on the same 'try'");
    if (node->variant || mpy__starts_expression(mpy__peek(parser)))
        node->handler.type = parse_exception_types(parser);
    if (node->handler.type && mpy__accept(parser, MPY__TOKEN_AS))
        node->handler.name = mpy__parse_name(parser);
    node->handler.body = mpy__parse_block(parser);
    return node;
}

/* 'try' block (handler+ ['else' block] ['finally' block] | 'finally' block) */
static MPY__NOINLINE mpy__node *parse_try(mpy__parser *parser, mpy__node_start origin)
{
    mpy__advance(parser);
    mpy__node *node = MPY__NODE(parser, MPY__NODE_TRY, origin, attempt);
    node->attempt.body = mpy__parse_block(parser);
    mpy__list_builder handlers = { 0 };
    while (mpy__peek(parser) == MPY__TOKEN_EXCEPT)
        mpy__list_add(&handlers, parse_handler(parser, handlers.last));
    node->attempt.handlers = handlers.list.first;
    if (handlers.last)
        node->attempt.otherwise = parse_else(parser);
    if (mpy__accept(parser, MPY__TOKEN_FINALLY))
        node->attempt.finally = mpy__parse_block(parser);
    else if (!handlers.last)
        mpy__fail_expecting(parser, "'except' or 'finally'");
    return node;
}

/* with_item: expression ['as' target]. Without `as`, the item is just the expression. */
static mpy__node *parse_with_item(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__node *manager = mpy__parse_expression(parser);
    if (!mpy__accept(parser, MPY__TOKEN_AS))
        return manager;
    return mpy__pair_node(parser, MPY__NODE_AS, origin, manager, mpy__parse_disjunction(parser));
}

/* mpy-cross accepts `with (a, b):`, but takes the tuple for the manager. */
static bool holds_with_items(const mpy__parser *parser, mpy__node_list items)
{
    if (items.count != 1 || items.first->kind != MPY__NODE_TUPLE)
        return false;
    MPY__EACH (item, items.first->list.first)
        if (item->kind == MPY__NODE_AS)
            return true;
    return parser->compiler->follows_cpython;
}

/* 'with' (with_items | '(' with_items [','] ')') block */
static MPY__NOINLINE mpy__node *parse_with(mpy__parser *parser, mpy__node_start origin)
{
    mpy__advance(parser);
    mpy__node *node = MPY__NODE(parser, MPY__NODE_WITH, origin, pair);
    parser->with_items_start = mpy__peek(parser) == MPY__TOKEN_OPEN_PAREN;
    mpy__node_list items = mpy__parse_separated(parser, parse_with_item, MPY__TOKEN_COMMA);
    node->pair.left = holds_with_items(parser, items) ? items.first->list.first : items.first;
    node->pair.right = mpy__parse_block(parser);
    return node;
}

static MPY__NOINLINE mpy__node *parse_async(mpy__parser *parser, mpy__node_start origin)
{
    mpy__advance(parser);
    mpy__node *node = mpy__peek(parser) == MPY__TOKEN_FOR ? parse_for(parser, origin)
                      : mpy__peek(parser) == MPY__TOKEN_WITH
                          ? parse_with(parser, origin)
                          : mpy__parse_async_function(parser, origin);
    node->is_async = true;
    return node;
}

/* NULL if no compound statement starts here. */
static mpy__node *parse_compound_statement(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    parser->statement_start = parser->lexer.token;
    switch (mpy__peek(parser)) {
    case MPY__TOKEN_IF:
        return parse_if(parser, origin);
    case MPY__TOKEN_WHILE:
        return parse_while(parser);
    case MPY__TOKEN_FOR:
        return parse_for(parser, origin);
    case MPY__TOKEN_TRY:
        return parse_try(parser, origin);
    case MPY__TOKEN_WITH:
        return parse_with(parser, origin);
    case MPY__TOKEN_ASYNC:
        return parse_async(parser, origin);
    case MPY__TOKEN_DEF:
    case MPY__TOKEN_CLASS:
    case MPY__TOKEN_AT:
        return mpy__parse_definition(parser);
    case MPY__TOKEN_NAME:
        return mpy__starts_match(parser) ? mpy__parse_match(parser) : NULL;
    default:
        return NULL;
    }
}

/*
 * A line with a semicolon marks its start, as does an indented block of several statements. That
 * shows only where the first is a const() definition that has vanished, and so marks nothing
 * itself.
 */

/* line: simple_statement (';' simple_statement)* [';'] NEWLINE */
static inline void parse_line(mpy__parser *parser, mpy__list_builder *block)
{
    uint32_t line = parser->lexer.token.line;
    mpy__node *first = mpy__parse_simple_statement(parser);
    mpy__list_add(block, first);
    while (mpy__accept(parser, MPY__TOKEN_SEMICOLON)) {
        first->line = line;
        if (mpy__peek(parser) == MPY__TOKEN_NEWLINE)
            break;
        mpy__list_add(block, mpy__parse_simple_statement(parser));
    }
    mpy__expect(parser, MPY__TOKEN_NEWLINE);
    parser->statement_start.kind = MPY__TOKEN_NEWLINE;
}

bool mpy__parse_statement(mpy__parser *parser, mpy__list_builder *block)
{
    mpy__node *compound = parse_compound_statement(parser);
    if (compound)
        mpy__list_add(block, compound);
    else
        parse_line(parser, block);
    return compound != NULL;
}

/* statement+ DEDENT */
static mpy__node *parse_statements(mpy__parser *parser)
{
    uint32_t line = parser->lexer.token.line;
    mpy__list_builder block = { 0 };
    while (!mpy__accept(parser, MPY__TOKEN_DEDENT))
        mpy__parse_statement(parser, &block);
    if (block.list.count > 1)
        block.list.first->line = line;
    return block.list.first;
}

/* block: ':' (line | NEWLINE INDENT statement+ DEDENT) */
mpy__node *mpy__parse_block(mpy__parser *parser)
{
    mpy__check_depth(parser->compiler, &parser->lexer.token.where);
    mpy__expect(parser, MPY__TOKEN_COLON);
    if (mpy__accept(parser, MPY__TOKEN_NEWLINE)) {
        mpy__expect(parser, MPY__TOKEN_INDENT);
        return parse_statements(parser);
    }
    mpy__list_builder block = { 0 };
    parse_line(parser, &block);
    return block.list.first;
}
