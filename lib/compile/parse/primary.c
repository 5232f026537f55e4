/* Atoms, displays, and the trailers that follow an atom. */
#include "compile/parse/parser.h"

static void close_sequence(mpy__parser *parser, mpy__token_kind closing)
{
    if (mpy__accept(parser, closing))
        return;
    mpy__fail_expecting(parser, closing == MPY__TOKEN_CLOSE_PAREN     ? "',' or ')'"
                                : closing == MPY__TOKEN_CLOSE_BRACKET ? "',' or ']'"
                                                                      : "',' or '}'");
}

/* Whether a comma is followed by another item. */
static bool has_next_item(mpy__parser *parser, mpy__token_kind closing)
{
    return mpy__accept(parser, MPY__TOKEN_COMMA) && mpy__peek(parser) != closing;
}

/* Displays */

/* What is known of a display while its items are read. */
typedef struct display {
    mpy__node_kind kind;
    mpy__token_kind closing;
    mpy__parse_rule *item;
    mpy__node_start origin;
    uint32_t constant_line; /* What a constant tuple marks. */
    bool has_comma;
} display;

mpy__node *mpy__parse_item(mpy__parser *parser)
{
    return mpy__parse_starred_or(parser, mpy__parse_named_expression);
}

/* with_item: item ['as' target] */
static mpy__node *parse_with_item(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__node *item = mpy__parse_item(parser);
    if (!mpy__accept(parser, MPY__TOKEN_AS))
        return item;
    item = mpy__pair_node(parser, MPY__NODE_AS, origin, item, mpy__parse_primary(parser));
    mpy__require_extension(parser->compiler, item->where, "'with' items in parentheses");
    return item;
}

/* An item of a set or a subscript, where mpy-cross needs parentheses around `:=`. */
static mpy__node *parse_named_item(mpy__parser *parser)
{
    mpy__node *item = mpy__parse_named_expression(parser);
    if (item->kind != MPY__NODE_WALRUS || item->is_grouped)
        return item;
    mpy__require_extension(parser->compiler, item->where, "':=' without parentheses here");
    if (mpy__peek(parser) == MPY__TOKEN_COLON)
        mpy__syntax_error(parser->compiler, item->where, "':=' needs parentheses before a ':'");
    return item;
}

/* brace_item: '**' expression | '*' operand | expression [':' expression] */
static mpy__node *parse_brace_item(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    if (mpy__accept(parser, MPY__TOKEN_DOUBLE_STAR))
        return mpy__operand_node(parser, MPY__NODE_DOUBLE_STAR, origin,
                                 mpy__parse_expression(parser));
    mpy__node *key = mpy__parse_starred_or(parser, parse_named_item);
    if (!mpy__accept(parser, MPY__TOKEN_COLON))
        return key;
    return mpy__pair_node(parser, MPY__NODE_ENTRY, origin, key, mpy__parse_expression(parser));
}

static bool is_dict_item(const mpy__node *item)
{
    return item->kind == MPY__NODE_ENTRY || item->kind == MPY__NODE_DOUBLE_STAR;
}

static mpy__node_list parse_items_after(mpy__parser *parser, display *open, mpy__node *first)
{
    mpy__list_builder items = { 0 };
    mpy__list_add(&items, first);
    open->has_comma = mpy__peek(parser) == MPY__TOKEN_COMMA;
    while (has_next_item(parser, open->closing)) {
        uint32_t line = parser->lexer.token.line;
        mpy__list_add(&items, open->item(parser));
        if (is_dict_item(items.last) != is_dict_item(first))
            mpy__syntax_error(parser->compiler, items.last->where, "expecting %s",
                              is_dict_item(first) ? "key:value for dict" : "just a value for set");
        if (items.list.count == 2 && mpy__peek(parser) == MPY__TOKEN_COMMA)
            open->constant_line = line;
    }
    return items.list;
}

/* display: opening [item (clause+ | (',' item)* [','])] closing, after the opening */
static mpy__node *parse_display(mpy__parser *parser, display *open)
{
    if (mpy__accept(parser, open->closing))
        return mpy__list_node(parser, open->kind, open->origin, (mpy__node_list){ 0 });
    mpy__node_start first_origin = mpy__node_start_of(parser);
    mpy__node *first = open->item(parser);
    if (open->kind == MPY__NODE_DICT && !is_dict_item(first))
        open->kind = MPY__NODE_SET;
    if (first->kind != MPY__NODE_AS && mpy__starts_comprehension(parser)) {
        mpy__node *node = mpy__parse_comprehension(parser, open->kind, first_origin, first);
        mpy__expect(parser, open->closing);
        node->line = open->origin.line;
        return node;
    }
    open->constant_line = first_origin.line;
    mpy__node_list items = parse_items_after(parser, open, first);
    close_sequence(parser, open->closing);
    if (open->kind == MPY__NODE_TUPLE && !open->has_comma && first->kind != MPY__NODE_AS)
        return first;
    return mpy__list_node(parser, open->kind, open->origin, items);
}

static mpy__node *parse_brackets(mpy__parser *parser, mpy__node_kind kind, mpy__token_kind closing,
                                 mpy__parse_rule *item)
{
    display open = {
        .kind = kind, .closing = closing, .item = item, .origin = mpy__node_start_of(parser)
    };
    mpy__advance(parser);
    return parse_display(parser, &open);
}

/* Items with `as` make sense only as the whole head of a `with`. */
static void check_with_items(mpy__parser *parser, const mpy__node *group)
{
    if (group->kind == MPY__NODE_TUPLE && mpy__peek(parser) != MPY__TOKEN_COLON)
        MPY__EACH (item, group->list.first)
            if (item->kind == MPY__NODE_AS)
                mpy__fail_expecting_token(parser, MPY__TOKEN_COLON);
}

static mpy__node *parse_parentheses(mpy__parser *parser, bool holds_with_items)
{
    display open = { .kind = MPY__NODE_TUPLE,
                     .closing = MPY__TOKEN_CLOSE_PAREN,
                     .item = holds_with_items ? parse_with_item : mpy__parse_item,
                     .origin = mpy__node_start_of(parser) };
    mpy__advance(parser);
    mpy__node *node;
    if (mpy__peek(parser) == MPY__TOKEN_YIELD) {
        node = mpy__parse_value(parser);
        mpy__expect(parser, MPY__TOKEN_CLOSE_PAREN);
    } else {
        node = parse_display(parser, &open);
    }
    if (node->kind == MPY__NODE_STAR && mpy__is_pedantic(parser->compiler))
        mpy__syntax_error(parser->compiler, node->where, "cannot use starred expression here");
    if (holds_with_items)
        check_with_items(parser, node);
    if (node->kind == MPY__NODE_TUPLE && !node->is_grouped)
        node = mpy__fold_tuple(parser, node, node->list.count ? open.constant_line : node->line);
    node->is_grouped = true;
    return node;
}

/* Atoms */

/* Takes the current token as a constant. Only those in the table of constants mark their line. */
static mpy__node *take_constant(mpy__parser *parser, mpy__literal *literal, bool marks_line)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    origin.line = marks_line ? origin.line : 0;
    mpy__advance(parser);
    mpy__node *node = MPY__NODE(parser, MPY__NODE_CONSTANT, origin, literal);
    node->literal = literal;
    return node;
}

static mpy__node *take_singleton(mpy__parser *parser, mpy__constant_tag tag)
{
    return take_constant(parser, mpy__literal_new(parser->compiler, tag), false);
}

static mpy__node *take_literal(mpy__parser *parser)
{
    mpy__literal *literal = parser->lexer.token.literal;
    bool is_qstr = literal->tag == MPY__CONSTANT_STR && literal->symbol;
    return take_constant(parser, literal, !literal->is_small && !is_qstr);
}

/* Where const() is not built in, a name that starts a statement may be assigned a new value. */
static bool is_assigned_anew(mpy__parser *parser)
{
    if (mpy__dialect_has_built_in_const(parser->compiler->options->dialect) ||
        parser->statement_start.where.start != parser->lexer.token.where.start)
        return false;
    parser->lexer.token.symbol->constant = NULL;
    return true;
}

static inline mpy__node *take_name(mpy__parser *parser, bool is_decorator)
{
    mpy__symbol *symbol = parser->lexer.token.symbol;
    if (symbol->constant && !is_decorator && !is_assigned_anew(parser)) {
        mpy__node *node = take_constant(parser, symbol->constant, !symbol->constant->is_small);
        node->is_substitution = true;
        return node;
    }
    return mpy__take_variable(parser);
}

static MPY__NOINLINE mpy__node *parse_other_atom(mpy__parser *parser, bool holds_with_items)
{
    bool debugging = parser->compiler->options->opt_level == 0;
    switch (mpy__peek(parser)) {
    case MPY__TOKEN_LITERAL:
        return take_literal(parser);
    case MPY__TOKEN_STRING_WITH_FIELDS:
        return mpy__parse_string_with_fields(parser);
    case MPY__TOKEN_NONE:
        return take_singleton(parser, MPY__CONSTANT_NONE);
    case MPY__TOKEN_TRUE:
        return take_singleton(parser, MPY__CONSTANT_TRUE);
    case MPY__TOKEN_FALSE:
        return take_singleton(parser, MPY__CONSTANT_FALSE);
    case MPY__TOKEN_DEBUG:
        return take_singleton(parser, debugging ? MPY__CONSTANT_TRUE : MPY__CONSTANT_FALSE);
    case MPY__TOKEN_ELLIPSIS:
        return take_singleton(parser, MPY__CONSTANT_ELLIPSIS);
    case MPY__TOKEN_OPEN_PAREN:
        return parse_parentheses(parser, holds_with_items);
    case MPY__TOKEN_OPEN_BRACKET:
        return parse_brackets(parser, MPY__NODE_LIST, MPY__TOKEN_CLOSE_BRACKET, mpy__parse_item);
    case MPY__TOKEN_OPEN_BRACE:
        return parse_brackets(parser, MPY__NODE_DICT, MPY__TOKEN_CLOSE_BRACE, parse_brace_item);
    default:
        mpy__fail_expecting(parser, "an expression");
    }
}

mpy__node *mpy__parse_atom(mpy__parser *parser)
{
    return mpy__peek(parser) == MPY__TOKEN_NAME ? take_name(parser, false)
                                                : parse_other_atom(parser, false);
}

/* Trailers */

/* A keyword may have the name of a const(), whose value has taken its place. */
static void restore_keyword(mpy__parser *parser, mpy__node *node, mpy__symbol *name)
{
    mpy__require_extension(parser->compiler, node->where, "a keyword with the name of a const()");
    node->kind = MPY__NODE_NAME;
    node->symbol = name;
    node->is_substitution = false;
}

/* argument: ('*' | '**') expression | expression ['=' expression | ':=' expression | clause+] */
static mpy__node *parse_argument(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__token_kind first = mpy__peek(parser);
    if (mpy__accept(parser, MPY__TOKEN_STAR) || mpy__accept(parser, MPY__TOKEN_DOUBLE_STAR))
        return mpy__operand_node(parser,
                                 first == MPY__TOKEN_STAR ? MPY__NODE_STAR : MPY__NODE_DOUBLE_STAR,
                                 origin, mpy__parse_expression(parser));
    mpy__symbol *name = first == MPY__TOKEN_NAME ? parser->lexer.token.symbol : NULL;
    mpy__node *value = mpy__parse_named_expression(parser);
    if (mpy__accept(parser, MPY__TOKEN_ASSIGN)) {
        if (name && value->is_substitution)
            restore_keyword(parser, value, name);
        return mpy__pair_node(parser, MPY__NODE_KEYWORD, origin, value,
                              mpy__parse_expression(parser));
    }
    if (mpy__starts_comprehension(parser))
        return mpy__parse_comprehension(parser, MPY__NODE_TUPLE, origin, value);
    if (value->kind == MPY__NODE_WALRUS && !value->is_grouped)
        value->line = 0;
    return value;
}

mpy__node *mpy__parse_call(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__list_builder arguments = { 0 };
    mpy__advance(parser);
    bool may_go_on = true;
    while (may_go_on && mpy__peek(parser) != MPY__TOKEN_CLOSE_PAREN) {
        mpy__list_add(&arguments, parse_argument(parser));
        may_go_on = mpy__accept(parser, MPY__TOKEN_COMMA);
    }
    close_sequence(parser, MPY__TOKEN_CLOSE_PAREN);
    mpy__node *call = mpy__list_node(parser, MPY__NODE_CALL, origin, arguments.list);
    call->ends_in_comma = may_go_on && arguments.last;
    parser->effect_count++;
    if (mpy__is_pedantic(parser->compiler))
        mpy__check_call(parser->compiler, call);
    mpy__fit_arguments(parser, call);
    return call;
}

static mpy__node *parse_bound(mpy__parser *parser)
{
    return mpy__starts_expression(mpy__peek(parser)) ? mpy__parse_expression(parser) : NULL;
}

/* index: ['*'] expression | [expression] ':' [expression] [':' [expression]] */
static mpy__node *parse_index(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    if (mpy__accept(parser, MPY__TOKEN_STAR))
        return mpy__operand_node(parser, MPY__NODE_STAR, origin, mpy__parse_expression(parser));
    mpy__node *start = mpy__peek(parser) == MPY__TOKEN_COLON ? NULL : parse_named_item(parser);
    if (!mpy__accept(parser, MPY__TOKEN_COLON))
        return start;
    mpy__node *stop = parse_bound(parser);
    mpy__node *step = mpy__accept(parser, MPY__TOKEN_COLON) ? parse_bound(parser) : NULL;
    mpy__node *node = MPY__NODE(parser, MPY__NODE_SLICE, origin, slice);
    node->slice.start = start;
    node->slice.stop = stop;
    node->slice.step = step;
    return node;
}

static MPY__NOINLINE mpy__node *parse_subscript(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__advance(parser);
    mpy__node *index = mpy__parse_bare_tuple(parser, parse_index);
    if (index->kind == MPY__NODE_STAR)
        index = mpy__list_node(parser, MPY__NODE_TUPLE, origin, (mpy__node_list){ index, 1, true });
    close_sequence(parser, MPY__TOKEN_CLOSE_BRACKET);
    return mpy__operand_node(parser, MPY__NODE_SUBSCRIPT, origin, index);
}

MPY__INLINE mpy__node *parse_attribute(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__advance(parser);
    mpy__symbol *symbol = parser->lexer.token.symbol;
    if (mpy__accept(parser, MPY__TOKEN_DEBUG))
        mpy__require_extension(parser->compiler, parser->lexer.token.where, "'.__debug__'");
    else
        mpy__expect(parser, MPY__TOKEN_NAME);
    mpy__node *node = MPY__NODE(parser, MPY__NODE_ATTRIBUTE, origin, symbol);
    node->symbol = symbol;
    return node;
}

mpy__node *mpy__parse_attribute(mpy__parser *parser)
{
    return parse_attribute(parser);
}

/* trailer: '.' NAME | '(' arguments ')' | '[' indices ']'; NULL if there is none */
static inline mpy__node *parse_trailer(mpy__parser *parser)
{
    switch (mpy__peek(parser)) {
    case MPY__TOKEN_DOT:
        return parse_attribute(parser);
    case MPY__TOKEN_OPEN_PAREN:
        return mpy__parse_call(parser);
    case MPY__TOKEN_OPEN_BRACKET:
        return parse_subscript(parser);
    default:
        return NULL;
    }
}

mpy__node *mpy__parse_trailers(mpy__parser *parser, mpy__node_start origin, mpy__node *atom)
{
    mpy__check_depth(parser->compiler, &atom->where);
    mpy__node *postfix = MPY__NODE(parser, MPY__NODE_POSTFIX, origin, pair);
    postfix->pair.left = atom;
    for (mpy__node **rest = &postfix->pair.right; (*rest = parse_trailer(parser));)
        rest = &(*rest)->next;
    postfix->where.end = MPY__MAX(origin.offset, parser->lexer.previous_end);
    return postfix;
}

mpy__node *mpy__parse_primary(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__check_depth(parser->compiler, &parser->lexer.token.where);
    bool is_decorator = parser->decorator_starts, holds_with_items = parser->with_items_start;
    parser->decorator_starts = parser->with_items_start = false;
    mpy__node *atom = mpy__peek(parser) == MPY__TOKEN_NAME
                          ? take_name(parser, is_decorator)
                          : parse_other_atom(parser, holds_with_items);
    return mpy__starts_trailer(parser) ? mpy__parse_trailers(parser, origin, atom) : atom;
}
