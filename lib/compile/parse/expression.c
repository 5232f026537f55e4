/* Operators, by precedence climbing, and the forms of expression that statements take. */
#include "compile/parse/parser.h"
#include "format/operator.h"

typedef enum precedence {
    NO_OPERATOR,
    DISJUNCTION,
    CONJUNCTION,
    INVERSION,
    COMPARISON,
    BITWISE_OR,
    BITWISE_XOR,
    BITWISE_AND,
    SHIFT,
    SUM,
    TERM,
} precedence;

static const struct {
    uint8_t level;
    uint8_t op;
} infix[MPY__TOKEN_COUNT] = {
    [MPY__TOKEN_OR] = { DISJUNCTION, 0 },
    [MPY__TOKEN_AND] = { CONJUNCTION, 0 },
    [MPY__TOKEN_LESS] = { COMPARISON, MPY__OP_LESS },
    [MPY__TOKEN_GREATER] = { COMPARISON, MPY__OP_GREATER },
    [MPY__TOKEN_EQUAL] = { COMPARISON, MPY__OP_EQUAL },
    [MPY__TOKEN_LESS_EQUAL] = { COMPARISON, MPY__OP_LESS_EQUAL },
    [MPY__TOKEN_GREATER_EQUAL] = { COMPARISON, MPY__OP_GREATER_EQUAL },
    [MPY__TOKEN_NOT_EQUAL] = { COMPARISON, MPY__OP_NOT_EQUAL },
    [MPY__TOKEN_IN] = { COMPARISON, MPY__OP_IN },
    [MPY__TOKEN_NOT] = { COMPARISON, MPY__OP_IN },
    [MPY__TOKEN_IS] = { COMPARISON, MPY__OP_IS },
    [MPY__TOKEN_PIPE] = { BITWISE_OR, MPY__OP_OR },
    [MPY__TOKEN_CARET] = { BITWISE_XOR, MPY__OP_XOR },
    [MPY__TOKEN_AMPERSAND] = { BITWISE_AND, MPY__OP_AND },
    [MPY__TOKEN_SHIFT_LEFT] = { SHIFT, MPY__OP_SHIFT_LEFT },
    [MPY__TOKEN_SHIFT_RIGHT] = { SHIFT, MPY__OP_SHIFT_RIGHT },
    [MPY__TOKEN_PLUS] = { SUM, MPY__OP_ADD },
    [MPY__TOKEN_MINUS] = { SUM, MPY__OP_SUBTRACT },
    [MPY__TOKEN_STAR] = { TERM, MPY__OP_MULTIPLY },
    [MPY__TOKEN_AT] = { TERM, MPY__OP_MATRIX_MULTIPLY },
    [MPY__TOKEN_SLASH] = { TERM, MPY__OP_TRUE_DIVIDE },
    [MPY__TOKEN_DOUBLE_SLASH] = { TERM, MPY__OP_FLOOR_DIVIDE },
    [MPY__TOKEN_PERCENT] = { TERM, MPY__OP_MODULO },
};

bool mpy__starts_expression(mpy__token_kind kind)
{
    static const bool starts[MPY__TOKEN_COUNT] = {
        [MPY__TOKEN_NAME] = true,         [MPY__TOKEN_LITERAL] = true,
        [MPY__TOKEN_NONE] = true,         [MPY__TOKEN_TRUE] = true,
        [MPY__TOKEN_FALSE] = true,        [MPY__TOKEN_DEBUG] = true,
        [MPY__TOKEN_ELLIPSIS] = true,     [MPY__TOKEN_OPEN_PAREN] = true,
        [MPY__TOKEN_OPEN_BRACKET] = true, [MPY__TOKEN_OPEN_BRACE] = true,
        [MPY__TOKEN_PLUS] = true,         [MPY__TOKEN_MINUS] = true,
        [MPY__TOKEN_TILDE] = true,        [MPY__TOKEN_NOT] = true,
        [MPY__TOKEN_LAMBDA] = true,       [MPY__TOKEN_AWAIT] = true,
        [MPY__TOKEN_STAR] = true,         [MPY__TOKEN_STRING_WITH_FIELDS] = true,
    };
    return starts[kind];
}

static mpy__node *parse_operators(mpy__parser *parser, precedence loosest);
static mpy__node *parse_factor(mpy__parser *parser);

static mpy__node *parse_unary(mpy__parser *parser, mpy__unary_op op)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__check_nesting(parser->compiler, parser->lexer.token.where);
    mpy__advance(parser);
    mpy__node *operand =
        op == MPY__OP_NOT ? parse_operators(parser, INVERSION) : parse_factor(parser);
    mpy__node *node = mpy__operand_node(parser, MPY__NODE_UNARY, origin, operand);
    node->variant = (uint8_t)op;
    return mpy__fold_unary(parser, node);
}

static mpy__node *parse_await(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__advance(parser);
    parser->effect_count++;
    mpy__node *operand = mpy__parse_primary(parser);
    return mpy__note(parser, mpy__operand_node(parser, MPY__NODE_AWAIT, origin, operand));
}

static mpy__node *parse_exponent(mpy__parser *parser, mpy__node_start origin, mpy__node *base)
{
    mpy__check_nesting(parser->compiler, base->where);
    base->next = parse_factor(parser);
    base->next->joiner = MPY__OP_POWER;
    mpy__node_list operands = { .first = base, .count = 2 };
    return mpy__fold_arithmetic(parser,
                                mpy__list_node(parser, MPY__NODE_ARITHMETIC, origin, operands));
}

/* Whether the next primary starts with a name that needs no special treatment. */
MPY__INLINE bool starts_with_variable(const mpy__parser *parser)
{
    const mpy__symbol *symbol = parser->lexer.token.symbol;
    return mpy__peek(parser) == MPY__TOKEN_NAME && !symbol->constant &&
           symbol != parser->compiler->words[MPY__WORD_MATH] && !parser->decorator_starts;
}

MPY__INLINE mpy__node *parse_variable_primary(mpy__parser *parser, mpy__node_start origin)
{
    mpy__node *name = mpy__take_variable(parser);
    return mpy__starts_trailer(parser) ? mpy__parse_trailers(parser, origin, name) : name;
}

/* power: ['await'] primary ['**' factor] */
static inline mpy__node *parse_power(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    bool is_decorator = parser->decorator_starts;
    mpy__node *base =
        mpy__peek(parser) == MPY__TOKEN_AWAIT ? parse_await(parser) : mpy__parse_primary(parser);
    if (base->kind == MPY__NODE_POSTFIX && !is_decorator &&
        mpy__is_word(parser->compiler, base->pair.left, MPY__WORD_MATH))
        base = mpy__fold_math_constant(parser, base);
    return mpy__accept(parser, MPY__TOKEN_DOUBLE_STAR) ? parse_exponent(parser, origin, base)
                                                       : base;
}

/* factor: ('+' | '-' | '~') factor | power */
static mpy__node *parse_factor(mpy__parser *parser)
{
    switch (mpy__peek(parser)) {
    case MPY__TOKEN_PLUS:
        return parse_unary(parser, MPY__OP_POSITIVE);
    case MPY__TOKEN_MINUS:
        return parse_unary(parser, MPY__OP_NEGATIVE);
    case MPY__TOKEN_TILDE:
        return parse_unary(parser, MPY__OP_INVERT);
    default:
        return parse_power(parser);
    }
}

/* An operator, and the operand that it joins to a chain. */
static mpy__node *parse_link(mpy__parser *parser)
{
    mpy__token_kind token = mpy__peek(parser);
    mpy__advance(parser);
    if (token == MPY__TOKEN_NOT)
        mpy__expect(parser, MPY__TOKEN_IN);
    bool is_negated =
        token == MPY__TOKEN_NOT || (token == MPY__TOKEN_IS && mpy__accept(parser, MPY__TOKEN_NOT));
    mpy__node *operand = parse_operators(parser, infix[token].level + 1);
    operand->joiner = infix[token].op;
    operand->is_negated = is_negated;
    return operand;
}

/* chain: operand (operator operand)+, with operators of one level */
static MPY__NOINLINE mpy__node *parse_chain(mpy__parser *parser, mpy__node_start origin,
                                            mpy__node *first)
{
    precedence level = infix[mpy__peek(parser)].level;
    mpy__list_builder operands = { 0 };
    mpy__list_add(&operands, first);
    while (infix[mpy__peek(parser)].level == level)
        mpy__list_add(&operands, parse_link(parser));
    mpy__node *chain = mpy__list_node(parser, MPY__NODE_ARITHMETIC, origin, operands.list);
    if (level > COMPARISON)
        return mpy__fold_arithmetic(parser, chain);
    chain->kind = level == COMPARISON    ? MPY__NODE_COMPARISON
                  : level == CONJUNCTION ? MPY__NODE_AND
                                         : MPY__NODE_OR;
    return level == COMPARISON ? chain : mpy__fold_logic(chain);
}

static inline mpy__node *parse_operators(mpy__parser *parser, precedence loosest)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    bool is_inverted = mpy__peek(parser) == MPY__TOKEN_NOT && loosest <= INVERSION;
    mpy__node *node = is_inverted ? parse_unary(parser, MPY__OP_NOT) : parse_factor(parser);
    while (infix[mpy__peek(parser)].level >= loosest)
        node = parse_chain(parser, origin, node);
    return node;
}

mpy__node *mpy__parse_disjunction(mpy__parser *parser)
{
    return parse_operators(parser, DISJUNCTION);
}

/* conditional: disjunction 'if' disjunction 'else' expression, where `else` chains are a loop */
static MPY__NOINLINE mpy__node *parse_conditional(mpy__parser *parser, mpy__node_start origin,
                                                  mpy__node *value)
{
    mpy__node *whole = NULL, **rest = &whole;
    while (mpy__accept(parser, MPY__TOKEN_IF)) {
        mpy__node *condition = mpy__parse_disjunction(parser);
        mpy__expect(parser, MPY__TOKEN_ELSE);
        mpy__node *node = *rest = MPY__NODE(parser, MPY__NODE_CONDITIONAL, origin, branch);
        node->branch.condition = condition;
        node->branch.then = value;
        rest = &node->branch.otherwise;
        origin = mpy__node_start_of(parser);
        value = mpy__peek(parser) == MPY__TOKEN_LAMBDA ? mpy__parse_lambda(parser)
                                                       : mpy__parse_disjunction(parser);
    }
    *rest = value;
    return whole;
}

/* The rest of an expression that starts with `node`. */
static MPY__NOINLINE mpy__node *finish_expression(mpy__parser *parser, mpy__node_start origin,
                                                  mpy__node *node)
{
    if (mpy__accept(parser, MPY__TOKEN_DOUBLE_STAR))
        node = parse_exponent(parser, origin, node);
    while (infix[mpy__peek(parser)].level != NO_OPERATOR)
        node = parse_chain(parser, origin, node);
    return mpy__peek(parser) == MPY__TOKEN_IF ? parse_conditional(parser, origin, node) : node;
}

static MPY__NOINLINE mpy__node *parse_any_expression(mpy__parser *parser)
{
    if (mpy__peek(parser) == MPY__TOKEN_LAMBDA)
        return mpy__parse_lambda(parser);
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__node *node = parse_operators(parser, DISJUNCTION);
    return mpy__peek(parser) == MPY__TOKEN_IF ? parse_conditional(parser, origin, node) : node;
}

/* Most expressions are a variable and its trailers, and need not descend through the grammar. */
mpy__node *mpy__parse_expression(mpy__parser *parser)
{
    if (!starts_with_variable(parser))
        return parse_any_expression(parser);
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__node *node = parse_variable_primary(parser, origin);
    mpy__token_kind next = mpy__peek(parser);
    bool goes_on =
        infix[next].level != NO_OPERATOR || next == MPY__TOKEN_IF || next == MPY__TOKEN_DOUBLE_STAR;
    return goes_on ? finish_expression(parser, origin, node) : node;
}

static MPY__NOINLINE mpy__node *parse_walrus(mpy__parser *parser, mpy__node_start origin,
                                             mpy__node *node)
{
    mpy__advance(parser);
    parser->effect_count++;
    if (parser->iterable_depth != 0 && mpy__is_pedantic(parser->compiler))
        mpy__syntax_error(
            parser->compiler, node->where,
            "assignment expression cannot be used in a comprehension iterable expression");
    mpy__node *value = mpy__parse_expression(parser);
    return mpy__note(parser, mpy__pair_node(parser, MPY__NODE_WALRUS, origin, node, value));
}

mpy__node *mpy__parse_named_expression(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__node *node = mpy__parse_expression(parser);
    return mpy__peek(parser) == MPY__TOKEN_WALRUS ? parse_walrus(parser, origin, node) : node;
}

static mpy__node *parse_bitwise_or(mpy__parser *parser)
{
    return parse_operators(parser, BITWISE_OR);
}

MPY__NOINLINE mpy__node *mpy__parse_starred_or(mpy__parser *parser, mpy__parse_rule *plain)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    if (!mpy__accept(parser, MPY__TOKEN_STAR))
        return plain(parser);
    return mpy__operand_node(parser, MPY__NODE_STAR, origin, parse_bitwise_or(parser));
}

mpy__node *mpy__parse_only_item(mpy__parser *parser)
{
    mpy__node *node = mpy__parse_starred_or(parser, mpy__parse_expression);
    if (node->kind == MPY__NODE_STAR)
        node->kind = MPY__NODE_ONLY_ITEM;
    return node;
}

static MPY__NOINLINE mpy__node *finish_bare_tuple(mpy__parser *parser, mpy__parse_rule *item,
                                                  mpy__node_start origin, mpy__node *first)
{
    mpy__list_builder items = { 0 };
    mpy__list_add(&items, first);
    /* Only in a subscript does a colon start an item. */
    while (mpy__accept(parser, MPY__TOKEN_COMMA) &&
           (mpy__starts_expression(mpy__peek(parser)) ||
            (mpy__peek(parser) == MPY__TOKEN_COLON && parser->lexer.brackets.count != 0)))
        mpy__list_add(&items, item(parser));
    mpy__node *tuple = mpy__list_node(parser, MPY__NODE_TUPLE, origin, items.list);
    return mpy__fold_tuple(parser, tuple, origin.line);
}

MPY__INLINE mpy__node *parse_bare_tuple(mpy__parser *parser, mpy__parse_rule *item)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__node *first = item(parser);
    return mpy__peek(parser) == MPY__TOKEN_COMMA ? finish_bare_tuple(parser, item, origin, first)
                                                 : first;
}

mpy__node *mpy__parse_bare_tuple(mpy__parser *parser, mpy__parse_rule *item)
{
    return parse_bare_tuple(parser, item);
}

static inline mpy__node *parse_starred_or_expression(mpy__parser *parser)
{
    return mpy__peek(parser) == MPY__TOKEN_STAR
               ? mpy__parse_starred_or(parser, mpy__parse_expression)
               : mpy__parse_expression(parser);
}

mpy__node *mpy__parse_expressions(mpy__parser *parser)
{
    return parse_bare_tuple(parser, parse_starred_or_expression);
}

static mpy__node *parse_target(mpy__parser *parser)
{
    return mpy__parse_starred_or(parser, parse_bitwise_or);
}

mpy__node *mpy__parse_targets(mpy__parser *parser)
{
    return mpy__parse_bare_tuple(parser, parse_target);
}

/* value: 'yield' ['from' expression | expressions] | expressions */
mpy__node *mpy__parse_value(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    if (!mpy__accept(parser, MPY__TOKEN_YIELD))
        return mpy__parse_expressions(parser);
    parser->effect_count++;
    parser->compiler->body_facts |=
        mpy__peek(parser) == MPY__TOKEN_FROM ? MPY__BODY_DELEGATES : MPY__BODY_YIELDS;
    if (mpy__accept(parser, MPY__TOKEN_FROM))
        return mpy__operand_node(parser, MPY__NODE_YIELD_FROM, origin,
                                 mpy__parse_expression(parser));
    bool has_value = mpy__starts_expression(mpy__peek(parser));
    return mpy__operand_node(parser, MPY__NODE_YIELD, origin,
                             has_value ? mpy__parse_expressions(parser) : NULL);
}
