/* Type parameters and the `type` statement. For a board they are checked and then erased. */
#include "compile/parse/parser.h"

#include <stdio.h>

static mpy__parameter_kind parse_stars(mpy__parser *parser)
{
    if (mpy__accept(parser, MPY__TOKEN_STAR))
        return MPY__PARAMETER_VAR_POSITIONAL;
    return mpy__accept(parser, MPY__TOKEN_DOUBLE_STAR) ? MPY__PARAMETER_VAR_KEYWORDS
                                                       : MPY__PARAMETER_POSITIONAL;
}

/* type_parameter: (NAME [':' expression] | '*' NAME | '**' NAME) ['=' expression] */
static mpy__node *parse_type_parameter(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__parameter_kind kind = parse_stars(parser);
    mpy__symbol *name = mpy__parse_name(parser)->symbol;
    mpy__node *node = MPY__NODE(parser, MPY__NODE_PARAMETER, origin, parameter);
    node->variant = (uint8_t)kind;
    node->parameter.name = name;
    if (kind == MPY__PARAMETER_POSITIONAL && mpy__accept(parser, MPY__TOKEN_COLON))
        node->parameter.annotation = mpy__parse_expression(parser);
    if (mpy__accept(parser, MPY__TOKEN_ASSIGN))
        node->parameter.default_value = kind == MPY__PARAMETER_VAR_POSITIONAL
                                            ? mpy__parse_only_item(parser)
                                            : mpy__parse_expression(parser);
    return node;
}

static void check_type_parameters(mpy__compiler *compiler, const mpy__node *first)
{
    mpy__symbol_set names = { 0 };
    bool needs_default = false;
    MPY__EACH (each, first) {
        mpy__text name = each->parameter.name->text;
        if (!mpy__symbol_set_add(compiler, &names, each->parameter.name))
            mpy__syntax_error(compiler, each->where, "duplicate type parameter '%.*s'",
                              MPY__TEXT_ARGS(name));
        if (needs_default && !each->parameter.default_value)
            mpy__syntax_error(compiler, each->where,
                              "non-default type parameter '%.*s' follows default type parameter",
                              MPY__TEXT_ARGS(name));
        needs_default = each->parameter.default_value != NULL;
    }
}

/* type_parameters: '[' type_parameter (',' type_parameter)* [','] ']' */
mpy__node *mpy__parse_type_parameters(mpy__parser *parser)
{
    mpy__span where = parser->lexer.token.where;
    if (!mpy__accept(parser, MPY__TOKEN_OPEN_BRACKET))
        return NULL;
    mpy__require_extension(parser->compiler, where, "type parameters");
    mpy__list_builder parameters = { 0 };
    do
        mpy__list_add(&parameters, parse_type_parameter(parser));
    while (mpy__accept(parser, MPY__TOKEN_COMMA) && mpy__peek(parser) != MPY__TOKEN_CLOSE_BRACKET);
    mpy__expect(parser, MPY__TOKEN_CLOSE_BRACKET);
    check_type_parameters(parser->compiler, parameters.list.first);
    return parameters.list.first;
}

/* Generic functions and classes */

static mpy__node *hidden_name(mpy__parser *parser, const mpy__node *owner, mpy__text text)
{
    mpy__node_start origin = { 0, owner->where.start };
    mpy__node *name = MPY__NODE(parser, MPY__NODE_NAME, origin, symbol);
    name->symbol = mpy__intern(parser->compiler, mpy__scratch_text(parser->compiler, text));
    return name;
}

/* Default values cannot see the type parameters, so they are passed in as ".0", ".1" and so on. */
static void lift_defaults(mpy__parser *parser, mpy__node *function)
{
    mpy__list_builder values = { 0 };
    for (mpy__node *each = function->definition.parameters; each; each = each->next) {
        if (!each->parameter.default_value)
            continue;
        char name[sizeof ".4294967295"];
        snprintf(name, sizeof name, ".%u", values.list.count);
        mpy__list_add(&values, each->parameter.default_value);
        each->parameter.default_value = hidden_name(parser, each, mpy__text_of(name));
    }
    mpy__node_start origin = { 0, function->where.start };
    function->definition.lifted = mpy__list_node(parser, MPY__NODE_CALL, origin, values.list);
    mpy__fit_arguments(parser, function->definition.lifted);
}

static void add_generic_base(mpy__parser *parser, mpy__node *class)
{
    mpy__node_start origin = { 0, class->where.start };
    if (!class->definition.parameters)
        class->definition.parameters =
            mpy__list_node(parser, MPY__NODE_CALL, origin, (mpy__node_list){ 0 });
    mpy__node_list *bases = &class->definition.parameters->list;
    mpy__node **rest = &bases->first;
    while (*rest && (*rest)->kind != MPY__NODE_KEYWORD && (*rest)->kind != MPY__NODE_DOUBLE_STAR)
        rest = &(*rest)->next;
    mpy__node *base = hidden_name(parser, class, MPY__GENERIC_BASE_NAME);
    base->next = *rest;
    *rest = base;
    bases->count++;
}

/* `Base[T]` becomes `Base`, since a board's classes take no subscripts. */
static void erase_subscripts(mpy__node *bases)
{
    for (mpy__node **base = &bases->list.first; *base; base = &(*base)->next) {
        mpy__node *whole = *base;
        if (whole->kind != MPY__NODE_POSTFIX)
            continue;
        mpy__node **last = &whole->pair.right;
        while ((*last)->next)
            last = &(*last)->next;
        if ((*last)->kind == MPY__NODE_SUBSCRIPT)
            *last = NULL;
        if (!whole->pair.right) {
            *base = whole->pair.left;
            (*base)->next = whole->next;
        }
    }
}

void mpy__finish_generic(mpy__parser *parser, mpy__node *definition)
{
    if (!definition->definition.type_parameters)
        return;
    bool is_class = definition->kind == MPY__NODE_CLASS;
    if (!parser->compiler->follows_cpython) {
        definition->definition.type_parameters = NULL;
        if (is_class && definition->definition.parameters)
            erase_subscripts(definition->definition.parameters);
    } else if (is_class) {
        add_generic_base(parser, definition);
    } else {
        lift_defaults(parser, definition);
    }
}

/* Aliases */

/* alias: 'type' NAME [type_parameters] '=' expression */
mpy__node *mpy__parse_type_alias(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__require_extension(parser->compiler, parser->lexer.token.where, "'type' statements");
    mpy__advance(parser);
    mpy__node *name = mpy__parse_name(parser);
    mpy__node *node = MPY__NODE(parser, MPY__NODE_TYPE_ALIAS, origin, definition);
    node->definition.name = name;
    node->definition.type_parameters = mpy__parse_type_parameters(parser);
    mpy__expect(parser, MPY__TOKEN_ASSIGN);
    node->definition.body = mpy__parse_expression(parser);
    return node;
}
