/* Functions, lambdas and classes, with their parameters and decorators. */
#include "compile/parse/parser.h"

typedef struct parameter_list {
    mpy__list_builder parameters;
    mpy__parameter_kind next_kind; /* Of a parameter without stars. */
    bool has_default;
    bool allows_annotations;
} parameter_list;

mpy__node *mpy__parse_annotation(mpy__parser *parser, mpy__parse_rule *rule)
{
    mpy__compiler *compiler = parser->compiler;
    uint8_t outer_facts = compiler->body_facts;
    uint32_t note_count = parser->notes.count;
    compiler->body_facts = 0;
    mpy__node *node = rule(parser);
    if (mpy__is_pedantic(compiler) && (compiler->body_facts || parser->notes.count > note_count))
        mpy__syntax_error(compiler, node->where, "%s cannot be used within an annotation",
                          compiler->body_facts
                              ? "yield expression"
                              : mpy__expression_name(parser->notes.items[note_count]));
    compiler->body_facts = outer_facts;
    return node;
}

/* `*args: *Ts` is annotated with the one item that `Ts` unpacks to. */
static mpy__node *parse_annotation(mpy__parser *parser, mpy__parameter_kind kind)
{
    if (kind != MPY__PARAMETER_VAR_POSITIONAL || mpy__peek(parser) != MPY__TOKEN_STAR)
        return mpy__parse_annotation(parser, mpy__parse_expression);
    mpy__require_extension(parser->compiler, parser->lexer.token.where, "*x as an annotation");
    return mpy__parse_annotation(parser, mpy__parse_only_item);
}

/* parameter: NAME [':' expression] ['=' expression] */
static void parse_parameter(mpy__parser *parser, parameter_list *list, mpy__parameter_kind kind)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__symbol *name = mpy__take_bound_name(parser);
    mpy__node *node = MPY__NODE(parser, MPY__NODE_PARAMETER, origin, parameter);
    node->variant = (uint8_t)kind;
    node->parameter.name = name;
    if (list->allows_annotations && mpy__accept(parser, MPY__TOKEN_COLON))
        node->parameter.annotation = parse_annotation(parser, kind);
    if (kind == list->next_kind && mpy__accept(parser, MPY__TOKEN_ASSIGN)) {
        node->parameter.default_value = mpy__parse_expression(parser);
        list->has_default = true;
    } else if (kind == MPY__PARAMETER_POSITIONAL && list->has_default) {
        mpy__syntax_error(parser->compiler, node->where,
                          "non-default argument follows default argument");
    }
    mpy__list_add(&list->parameters, node);
}

static void parse_slash(mpy__parser *parser, parameter_list *list)
{
    mpy__node *first = list->parameters.list.first;
    if (!first || first->variant != MPY__PARAMETER_POSITIONAL)
        mpy__fail_expecting(parser, "a parameter");
    mpy__require_extension(parser->compiler, parser->lexer.token.where,
                           "positional-only parameters");
    mpy__advance(parser);
    for (mpy__node *parameter = first; parameter; parameter = parameter->next)
        parameter->variant = MPY__PARAMETER_POSITIONAL_ONLY;
}

/* Returns whether another may follow. */
static bool parse_parameter_or_marker(mpy__parser *parser, parameter_list *list)
{
    bool before_star = list->next_kind == MPY__PARAMETER_POSITIONAL;
    if (mpy__accept(parser, MPY__TOKEN_DOUBLE_STAR)) {
        parse_parameter(parser, list, MPY__PARAMETER_VAR_KEYWORDS);
        mpy__accept(parser, MPY__TOKEN_COMMA);
        return false;
    }
    if (before_star && mpy__accept(parser, MPY__TOKEN_STAR)) {
        list->next_kind = MPY__PARAMETER_KEYWORD_ONLY;
        if (mpy__peek(parser) == MPY__TOKEN_NAME)
            parse_parameter(parser, list, MPY__PARAMETER_VAR_POSITIONAL);
    } else if (before_star && mpy__peek(parser) == MPY__TOKEN_SLASH) {
        parse_slash(parser, list);
    } else {
        parse_parameter(parser, list, list->next_kind);
    }
    return mpy__accept(parser, MPY__TOKEN_COMMA);
}

static void check_bare_star(mpy__parser *parser, const parameter_list *list)
{
    bool has_use = list->next_kind != MPY__PARAMETER_KEYWORD_ONLY;
    MPY__EACH (parameter, list->parameters.list.first)
        has_use |= parameter->variant == MPY__PARAMETER_VAR_POSITIONAL ||
                   parameter->variant == MPY__PARAMETER_KEYWORD_ONLY;
    if (!has_use)
        mpy__syntax_error(parser->compiler, parser->lexer.token.where,
                          "named arguments must follow bare *");
}

/* Up to and including `closing`. */
static mpy__node *parse_parameters(mpy__parser *parser, mpy__token_kind closing)
{
    parameter_list list = { .next_kind = MPY__PARAMETER_POSITIONAL,
                            .allows_annotations = closing == MPY__TOKEN_CLOSE_PAREN };
    while (mpy__peek(parser) != closing && parse_parameter_or_marker(parser, &list))
        continue;
    if (mpy__is_pedantic(parser->compiler))
        check_bare_star(parser, &list);
    mpy__expect(parser, closing);
    return list.parameters.list.first;
}

static void parse_body(mpy__parser *parser, mpy__node *definition, mpy__parse_rule *rule)
{
    mpy__compiler *compiler = parser->compiler;
    uint8_t outer_facts = compiler->body_facts;
    uint32_t note_count = parser->notes.count;
    compiler->body_facts = 0;
    definition->definition.body = rule(parser);
    definition->variant = compiler->body_facts;
    compiler->body_facts = outer_facts;
    parser->notes.count = note_count;
}

/* lambda: 'lambda' parameters ':' expression */
mpy__node *mpy__parse_lambda(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__check_nesting(parser->compiler, parser->lexer.token.where);
    mpy__advance(parser);
    mpy__node *node = MPY__NODE(parser, MPY__NODE_LAMBDA, origin, definition);
    node->definition.parameters = parse_parameters(parser, MPY__TOKEN_COLON);
    parse_body(parser, node, mpy__parse_expression);
    return node;
}

/* The keyword and the name. */
static mpy__node *parse_heading(mpy__parser *parser, mpy__node_kind kind, mpy__node_start origin)
{
    mpy__advance(parser);
    mpy__node *name = mpy__parse_name(parser);
    mpy__node *node = MPY__NODE(parser, kind, origin, definition);
    node->definition.name = name;
    node->definition.type_parameters = mpy__parse_type_parameters(parser);
    return node;
}

/* function: 'def' NAME '(' parameters ')' ['->' expression] block */
static mpy__node *parse_function(mpy__parser *parser, mpy__node_start origin)
{
    uint32_t start = mpy__tree_position(parser->compiler);
    mpy__node *node = parse_heading(parser, MPY__NODE_FUNCTION, origin);
    mpy__expect(parser, MPY__TOKEN_OPEN_PAREN);
    node->definition.parameters = parse_parameters(parser, MPY__TOKEN_CLOSE_PAREN);
    if (mpy__accept(parser, MPY__TOKEN_ARROW))
        node->definition.result = mpy__parse_annotation(parser, mpy__parse_expression);
    mpy__finish_generic(parser, node);
    parse_body(parser, node, mpy__parse_block);
    node->definition.region = mpy__region_since(parser->compiler, start);
    parser->definition_count++;
    return node;
}

mpy__node *mpy__parse_async_function(mpy__parser *parser, mpy__node_start origin)
{
    if (mpy__peek(parser) != MPY__TOKEN_DEF)
        mpy__fail_expecting_token(parser, MPY__TOKEN_DEF);
    mpy__node *node = parse_function(parser, origin);
    node->is_async = true;
    return node;
}

static mpy__node *parse_bases(mpy__parser *parser)
{
    mpy__node *call = mpy__parse_call(parser);
    const mpy__node *first = call->list.first;
    if (mpy__is_pedantic(parser->compiler) && first && mpy__is_bare_generator(first))
        mpy__syntax_error(parser->compiler, first->where, "invalid syntax");
    return call;
}

/* class: 'class' NAME ['(' arguments ')'] block */
static mpy__node *parse_class(mpy__parser *parser, mpy__node_start origin)
{
    mpy__node *node = parse_heading(parser, MPY__NODE_CLASS, origin);
    if (mpy__peek(parser) == MPY__TOKEN_OPEN_PAREN)
        node->definition.parameters = parse_bases(parser);
    mpy__finish_generic(parser, node);
    parse_body(parser, node, mpy__parse_block);
    return node;
}

/* Whether a decorator is a dotted name with at most one call. If so, only the call marks a line. */
static bool simplify_decorator(mpy__node *decorator)
{
    if (decorator->kind != MPY__NODE_POSTFIX)
        return decorator->kind == MPY__NODE_NAME;
    mpy__node *trailer = decorator->pair.right;
    decorator->line = 0;
    for (; trailer && trailer->kind == MPY__NODE_ATTRIBUTE; trailer = trailer->next)
        trailer->line = 0;
    return !trailer || (trailer->kind == MPY__NODE_CALL && !trailer->next);
}

/* decorator: '@' named_expression NEWLINE, after the '@' */
static mpy__node *parse_decorator(mpy__parser *parser)
{
    bool starts_with_name = mpy__peek(parser) == MPY__TOKEN_NAME;
    parser->decorator_starts = starts_with_name;
    mpy__node *decorator = mpy__parse_named_expression(parser);
    if (!starts_with_name || !simplify_decorator(decorator))
        mpy__require_extension(parser->compiler, decorator->where,
                               "a decorator other than a dotted name or a call of one");
    mpy__expect(parser, MPY__TOKEN_NEWLINE);
    return decorator;
}

/* definition: decorator* (function | 'async' function | class) */
mpy__node *mpy__parse_definition(mpy__parser *parser)
{
    uint32_t line = parser->lexer.token.line;
    mpy__list_builder decorators = { 0 };
    while (mpy__accept(parser, MPY__TOKEN_AT))
        mpy__list_add(&decorators, parse_decorator(parser));
    mpy__node_start origin = { line, parser->lexer.token.where.start };
    mpy__node *node;
    if (mpy__peek(parser) == MPY__TOKEN_DEF)
        node = parse_function(parser, origin);
    else if (mpy__peek(parser) == MPY__TOKEN_CLASS)
        node = parse_class(parser, origin);
    else if (mpy__accept(parser, MPY__TOKEN_ASYNC))
        node = mpy__parse_async_function(parser, origin);
    else
        mpy__fail_expecting(parser, "'def' or 'class' after a decorator");
    node->definition.decorators = decorators.list.first;
    return node;
}
