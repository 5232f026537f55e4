/*
 * A recursive-descent parser with no backtracking, and one token of lookahead but for soft
 * keywords. It folds constants as it builds the tree, since const() acts on the text that follows
 * it.
 */
#pragma once

#include "compile/ast.h"
#include "compile/parse/lexer.h"
#include "compile/pedantic.h"

/* What the walk of the top level depends on, and any part of the source can change. */
typedef struct mpy__module_facts {
    uint32_t needed_support;
    uint32_t last_future;
    bool annotates;
    bool imports_star;
    bool rebinds_range;
} mpy__module_facts;

typedef struct mpy__parser {
    mpy__lexer lexer;
    mpy__compiler *compiler;
    mpy__token statement_start; /* To explain a `print` without parentheses. */
    bool decorator_starts;      /* The next atom is neither a const() name nor `math`. */
    bool with_items_start;      /* The next atom, if in parentheses, may hold `a as b`. */
    bool ignores_constants;     /* The source is not the program's, so const() does not apply. */
    uint32_t effect_count;      /* Of the calls, awaits, yields and `:=` so far. */
    bool has_imported_const;
    uint32_t iterable_depth; /* Of the comprehensions in whose iterables the parser is. */
    MPY__VECTOR(const mpy__node *) notes; /* What awaits, and each `:=`: see comprehension.c. */
    mpy__literal *math_nan;
    uint32_t definition_count; /* Of the functions so far. */
    mpy__batch *batches;       /* That are parsed, and not yet taken. */
    bool has_started;          /* Some have been taken. */
    bool has_ended;
    mpy__module_facts assumed; /* When the first was. */
} mpy__parser;

/* Where a construct starts. */
typedef struct mpy__node_start {
    uint32_t line;
    uint32_t offset;
} mpy__node_start;

static inline mpy__node_start mpy__node_start_of(const mpy__parser *parser)
{
    return (mpy__node_start){ parser->lexer.token.line, parser->lexer.token.where.start };
}

/* Tokens */

static inline mpy__token_kind mpy__peek(const mpy__parser *parser)
{
    return parser->lexer.token.kind;
}

static inline void mpy__advance(mpy__parser *parser)
{
    mpy__lexer_advance(&parser->lexer);
}

static inline bool mpy__accept(mpy__parser *parser, mpy__token_kind kind)
{
    if (mpy__peek(parser) != kind)
        return false;
    mpy__advance(parser);
    return true;
}

static inline bool mpy__is_at_soft_keyword(const mpy__parser *parser, mpy__text word)
{
    return mpy__peek(parser) == MPY__TOKEN_NAME &&
           mpy__text_equal(parser->lexer.token.symbol->text, word);
}

static inline bool mpy__is_at_word(const mpy__parser *parser, mpy__word word)
{
    return mpy__peek(parser) == MPY__TOKEN_NAME &&
           parser->lexer.token.symbol == parser->compiler->words[word];
}

/* Says that `what` was expected in place of the current token. */
void mpy__fail_expecting(mpy__parser *parser, const char *what) MPY__RAISES;
void mpy__fail_expecting_token(mpy__parser *parser, mpy__token_kind kind) MPY__RAISES;

static inline void mpy__expect(mpy__parser *parser, mpy__token_kind kind)
{
    if (!mpy__accept(parser, kind))
        mpy__fail_expecting_token(parser, kind);
}

/* Nodes */

static inline mpy__node *mpy__node_new(mpy__parser *parser, mpy__node_kind kind,
                                       mpy__node_start origin, size_t size)
{
    mpy__node *node = memset(mpy__tree_allocate(parser->compiler, size), 0, size);
    node->kind = (uint8_t)kind;
    node->line = origin.line;
    node->where = (mpy__span){ origin.offset, MPY__MAX(origin.offset, parser->lexer.previous_end) };
    return node;
}

#define MPY__NODE_SIZE(member) (offsetof(mpy__node, member) + sizeof((mpy__node){ 0 }.member))

/* A zeroed node with room for `member`. It spans from `origin` to the last token taken. */
#define MPY__NODE(parser, kind, origin, member) \
    mpy__node_new(parser, kind, origin, MPY__NODE_SIZE(member))

static inline mpy__node *mpy__operand_node(mpy__parser *parser, mpy__node_kind kind,
                                           mpy__node_start origin, mpy__node *operand)
{
    mpy__node *node = MPY__NODE(parser, kind, origin, operand);
    node->operand = operand;
    return node;
}

static inline mpy__node *mpy__pair_node(mpy__parser *parser, mpy__node_kind kind,
                                        mpy__node_start origin, mpy__node *left, mpy__node *right)
{
    mpy__node *node = MPY__NODE(parser, kind, origin, pair);
    node->pair.left = left;
    node->pair.right = right;
    return node;
}

static inline mpy__node *mpy__list_node(mpy__parser *parser, mpy__node_kind kind,
                                        mpy__node_start origin, mpy__node_list list)
{
    mpy__node *node = MPY__NODE(parser, kind, origin, list);
    node->list = list;
    return node;
}

/* Zero is an empty one. */
typedef struct mpy__list_builder {
    mpy__node_list list;
    mpy__node *last;
} mpy__list_builder;

static inline void mpy__list_add(mpy__list_builder *builder, mpy__node *node)
{
    *(builder->last ? &builder->last->next : &builder->list.first) = node;
    builder->last = node;
    builder->list.count++;
    builder->list.has_star |= node->kind == MPY__NODE_STAR || node->kind == MPY__NODE_DOUBLE_STAR;
}

static inline mpy__node *mpy__note(mpy__parser *parser, mpy__node *node)
{
    *MPY__PUSH(parser->compiler, &parser->notes) = node;
    return node;
}

/* Takes a name that stands for a variable, and not for a const() value. */
MPY__INLINE mpy__node *mpy__take_variable(mpy__parser *parser)
{
    const mpy__token *token = &parser->lexer.token;
    mpy__node *node = mpy__tree_allocate(parser->compiler, MPY__NODE_SIZE(symbol));
    memset(node, 0, MPY__NODE_SIZE(symbol));
    node->kind = MPY__NODE_NAME;
    node->line = parser->compiler->follows_cpython ? token->line : 0;
    node->where = token->where;
    node->symbol = token->symbol;
    mpy__advance(parser);
    node->symbol->rebound |= token->kind != MPY__TOKEN_OPEN_PAREN && token->kind != MPY__TOKEN_DOT;
    return node;
}

static inline bool mpy__starts_trailer(const mpy__parser *parser)
{
    mpy__token_kind kind = mpy__peek(parser);
    return kind == MPY__TOKEN_DOT || kind == MPY__TOKEN_OPEN_PAREN ||
           kind == MPY__TOKEN_OPEN_BRACKET;
}

/* Grammar */

typedef mpy__node *mpy__parse_rule(mpy__parser *parser);

/* A name that is declared or bound, and so is never replaced by its const() value. */
mpy__symbol *mpy__take_bound_name(mpy__parser *parser);
/* The same, as a node. */
mpy__parse_rule mpy__parse_name;
/* `a or b` and all that binds tighter. */
mpy__parse_rule mpy__parse_disjunction;
/* The same, a conditional or a lambda. */
mpy__parse_rule mpy__parse_expression;
/* The same, or `name := expression`. */
mpy__parse_rule mpy__parse_named_expression;
/* The same, or `*operand`: an item of a display. */
mpy__parse_rule mpy__parse_item;
/* An expression, or a tuple without parentheses whose items may be starred. */
mpy__parse_rule mpy__parse_expressions;
/* The same, or a yield. */
mpy__parse_rule mpy__parse_value;
/* An expression, or `*x` for the one item of x. */
mpy__parse_rule mpy__parse_only_item;
/* What follows `for` or `del`. */
mpy__parse_rule mpy__parse_targets;
mpy__parse_rule mpy__parse_atom;
mpy__parse_rule mpy__parse_string_with_fields;
/* The trailer `.name`. */
mpy__parse_rule mpy__parse_attribute;
/* The trailers after `atom`, of which there is at least one. */
mpy__node *mpy__parse_trailers(mpy__parser *parser, mpy__node_start origin, mpy__node *atom);
/* An atom and its trailers. */
mpy__parse_rule mpy__parse_primary;
/* Arguments in parentheses. */
mpy__parse_rule mpy__parse_call;
mpy__parse_rule mpy__parse_lambda;
mpy__parse_rule mpy__parse_definition;
mpy__parse_rule mpy__parse_simple_statement;
mpy__parse_rule mpy__parse_match;
mpy__parse_rule mpy__parse_type_alias;
/* The first one, or NULL if no bracket is next. */
mpy__parse_rule mpy__parse_type_parameters;
/* What follows `case`. */
mpy__parse_rule mpy__parse_patterns;
/* A colon and the statements under it. */
mpy__parse_rule mpy__parse_block;

/* Adds a compound statement or a line of simple ones. Returns true for the first. */
bool mpy__parse_statement(mpy__parser *parser, mpy__list_builder *block);

/* `*` and an operand, or else what `plain` takes. */
mpy__node *mpy__parse_starred_or(mpy__parser *parser, mpy__parse_rule *plain);

/* An `item`, or a tuple without parentheses if a comma follows. */
mpy__node *mpy__parse_bare_tuple(mpy__parser *parser, mpy__parse_rule *item);

/* One or more, with `separator` between them. */
mpy__node_list mpy__parse_separated(mpy__parser *parser, mpy__parse_rule *item,
                                    mpy__token_kind separator);

/* The rest of an `async def`. */
mpy__node *mpy__parse_async_function(mpy__parser *parser, mpy__node_start origin);

/* An annotation, which `rule` reads. What it has does not count for the body around. */
mpy__node *mpy__parse_annotation(mpy__parser *parser, mpy__parse_rule *rule);

/* The clauses after `element`. The node marks no line until its brackets are known. */
mpy__node *mpy__parse_comprehension(mpy__parser *parser, mpy__node_kind display,
                                    mpy__node_start element_origin, mpy__node *element);

static inline bool mpy__starts_comprehension(const mpy__parser *parser)
{
    return mpy__peek(parser) == MPY__TOKEN_FOR || mpy__peek(parser) == MPY__TOKEN_ASYNC;
}

bool mpy__starts_expression(mpy__token_kind kind);

static inline bool mpy__starts_match(mpy__parser *parser)
{
    return mpy__is_at_word(parser, MPY__WORD_MATCH) && mpy__lexer_line_opens_block(&parser->lexer);
}

static inline bool mpy__starts_type_alias(mpy__parser *parser)
{
    return mpy__is_at_word(parser, MPY__WORD_TYPE) &&
           mpy__lexer_next_kind(&parser->lexer) == MPY__TOKEN_NAME;
}

/* Prepares a function or class for its type parameters, if it has any. */
void mpy__finish_generic(mpy__parser *parser, mpy__node *definition);

/* Fails if `pattern`, which others follow, matches everything. */
void mpy__refuse_irrefutable(mpy__compiler *compiler, const mpy__node *pattern);

/* Rewrites a CALL, if need be, so that one instruction can make it. */
void mpy__pack_arguments(mpy__parser *parser, mpy__node *call);
static inline void mpy__fit_arguments(mpy__parser *parser, mpy__node *call)
{
    if (call->list.has_star || call->list.count > UINT8_MAX)
        mpy__pack_arguments(parser, call);
}

/* Folding. Each returns `node`, or what replaces it. */

mpy__node *mpy__fold_arithmetic(mpy__parser *parser, mpy__node *node);
mpy__node *mpy__fold_unary(mpy__parser *parser, mpy__node *node);
mpy__node *mpy__fold_logic(mpy__node *node);
mpy__node *mpy__fold_math_constant(mpy__parser *parser, mpy__node *node);

/* A constant tuple marks `line`. */
mpy__node *mpy__fold_tuple(mpy__parser *parser, mpy__node *node, uint32_t line);

/* Defines NAME if `assignment` is `NAME = const(...)`. */
mpy__node *mpy__fold_const_definition(mpy__parser *parser, mpy__node *assignment);
