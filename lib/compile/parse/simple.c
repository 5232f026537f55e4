/* The statements that fit on one line. */
#include "compile/parse/parser.h"
#include "format/operator.h"

/* Assignments */

/* annotated: target ':' expression ['=' value], after the ':' */
static MPY__NOINLINE mpy__node *parse_annotated(mpy__parser *parser, mpy__node_start origin,
                                                mpy__node *target)
{
    if (mpy__is_pedantic(parser->compiler))
        mpy__check_annotated_target(parser->compiler, target);
    mpy__node *annotation = mpy__parse_annotation(parser, mpy__parse_expression);
    mpy__node *assignment = NULL;
    if (mpy__accept(parser, MPY__TOKEN_ASSIGN)) {
        mpy__node *value = mpy__parse_value(parser);
        assignment = mpy__fold_const_definition(
            parser, mpy__pair_node(parser, MPY__NODE_ASSIGN, origin, target, value));
    }
    if (assignment && !parser->compiler->follows_cpython)
        return assignment;
    mpy__node *node = MPY__NODE(parser, MPY__NODE_ANNOTATION, origin, annotated);
    node->annotated.target = target;
    node->annotated.annotation = annotation;
    node->annotated.assignment = assignment;
    parser->compiler->body_facts |= target->kind == MPY__NODE_NAME ? MPY__BODY_ANNOTATES : 0;
    return node;
}

static mpy__node *parse_augmented(mpy__parser *parser, mpy__node_start origin, mpy__node *target)
{
    int op = MPY__OP_INPLACE_OR + (int)(parser->lexer.token.augmented - MPY__TOKEN_PIPE);
    mpy__advance(parser);
    mpy__node *value = mpy__parse_value(parser);
    mpy__node *node = mpy__pair_node(parser, MPY__NODE_AUGMENTED, origin, target, value);
    node->variant = (uint8_t)op;
    return node;
}

/* assignment: (expressions '=')+ value */
static mpy__node *parse_assignment(mpy__parser *parser, mpy__node_start origin, mpy__node *value)
{
    mpy__list_builder targets = { 0 };
    while (mpy__accept(parser, MPY__TOKEN_ASSIGN)) {
        mpy__list_add(&targets, value);
        value = mpy__parse_value(parser);
    }
    return mpy__fold_const_definition(
        parser, mpy__pair_node(parser, MPY__NODE_ASSIGN, origin, targets.list.first, value));
}

static mpy__node *parse_expression_statement(mpy__parser *parser, mpy__node_start origin)
{
    if (mpy__peek(parser) == MPY__TOKEN_YIELD)
        return mpy__operand_node(parser, MPY__NODE_EXPRESSION, origin, mpy__parse_value(parser));
    if (!mpy__starts_expression(mpy__peek(parser)))
        mpy__fail_expecting(parser, "a statement");
    mpy__node *first = mpy__parse_expressions(parser);
    if (mpy__peek(parser) == MPY__TOKEN_ASSIGN)
        return parse_assignment(parser, origin, first);
    if (mpy__peek(parser) == MPY__TOKEN_AUGMENTED)
        return parse_augmented(parser, origin, first);
    if (mpy__accept(parser, MPY__TOKEN_COLON))
        return parse_annotated(parser, origin, first);
    return mpy__operand_node(parser, MPY__NODE_EXPRESSION, origin, first);
}

/* Imports */

/* A part of a module's name. Importing a module does not make its name mean something else. */
static mpy__node *parse_module_name(mpy__parser *parser)
{
    const mpy__token *token = &parser->lexer.token;
    bool was_rebound = token->kind == MPY__TOKEN_NAME && token->symbol->rebound;
    mpy__node *name = mpy__parse_name(parser);
    name->symbol->rebound = was_rebound;
    return name;
}

static mpy__node *parse_dotted(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    return mpy__list_node(parser, MPY__NODE_DOTTED, origin,
                          mpy__parse_separated(parser, parse_module_name, MPY__TOKEN_DOT));
}

/* alias: imported ['as' NAME] */
static mpy__node *parse_alias(mpy__parser *parser, mpy__parse_rule *imported)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__node *original = imported(parser);
    mpy__node *name = mpy__accept(parser, MPY__TOKEN_AS) ? mpy__parse_name(parser) : NULL;
    return mpy__pair_node(parser, MPY__NODE_AS, origin, original, name);
}

static mpy__node *parse_module_alias(mpy__parser *parser)
{
    return parse_alias(parser, parse_dotted);
}

/* names: aliases [','] | '(' aliases [','] ')' */
static mpy__node_list parse_imported_names(mpy__parser *parser)
{
    bool in_parentheses = mpy__accept(parser, MPY__TOKEN_OPEN_PAREN);
    mpy__list_builder names = { 0 };
    bool has_comma;
    do
        mpy__list_add(&names, parse_alias(parser, mpy__parse_name));
    while ((has_comma = mpy__accept(parser, MPY__TOKEN_COMMA)) &&
           mpy__peek(parser) == MPY__TOKEN_NAME);
    if (has_comma && !in_parentheses && mpy__is_pedantic(parser->compiler))
        mpy__syntax_error(parser->compiler, parser->lexer.token.where,
                          "trailing comma not allowed without surrounding parentheses");
    if (in_parentheses)
        mpy__expect(parser, MPY__TOKEN_CLOSE_PAREN);
    return names.list;
}

/* With `star_counts`, also by `import *`. */
static bool imports_name(const mpy__node *node, const char *name, bool star_counts)
{
    MPY__EACH (alias, node->import.names.first)
        if (mpy__text_equal(alias->pair.left->symbol->text, mpy__text_of(name)))
            return true;
    return star_counts && node->import.names.count == 0;
}

/* Some imports change the meaning of the source. */
static void heed_import(mpy__parser *parser, const mpy__node *node)
{
    mpy__compiler *compiler = parser->compiler;
    compiler->imports_star |= node->import.names.count == 0;
    if (mpy__imports_from(node, "micropython"))
        parser->has_imported_const |= imports_name(node, "const", true);
    if (!mpy__imports_from(node, "__future__"))
        return;
    compiler->last_future = node->where;
    if (imports_name(node, "annotations", false))
        compiler->module->futures |= MPY__FUTURE_ANNOTATIONS;
}

/* 'from' ('.'* dotted | '.'+) 'import' ('*' | names), after the 'from' */
static MPY__NOINLINE mpy__node *parse_import_from(mpy__parser *parser, mpy__node_start origin)
{
    mpy__node *node = MPY__NODE(parser, MPY__NODE_IMPORT_FROM, origin, import);
    for (; mpy__peek(parser) == MPY__TOKEN_DOT || mpy__peek(parser) == MPY__TOKEN_ELLIPSIS;
         mpy__advance(parser))
        node->import.level += mpy__peek(parser) == MPY__TOKEN_DOT ? 1 : 3;
    if (node->import.level == 0 || mpy__peek(parser) != MPY__TOKEN_IMPORT)
        node->import.module = parse_dotted(parser);
    mpy__expect(parser, MPY__TOKEN_IMPORT);
    if (!mpy__accept(parser, MPY__TOKEN_STAR))
        node->import.names = parse_imported_names(parser);
    node->where.end = parser->lexer.previous_end;
    if (parser->compiler->follows_cpython)
        heed_import(parser, node);
    return node;
}

/* The others */

static mpy__node *parse_optional(mpy__parser *parser, mpy__parse_rule *rule)
{
    return mpy__starts_expression(mpy__peek(parser)) ? rule(parser) : NULL;
}

/* What follows `first` in `raise a from b` and `assert a, b`. */
static mpy__node *parse_pair(mpy__parser *parser, mpy__node_kind kind, mpy__node_start origin,
                             mpy__node *first, mpy__token_kind separator)
{
    bool has_second = first && mpy__accept(parser, separator);
    return mpy__pair_node(parser, kind, origin, first,
                          has_second ? mpy__parse_expression(parser) : NULL);
}

static mpy__node *parse_list(mpy__parser *parser, mpy__node_kind kind, mpy__node_start origin,
                             mpy__parse_rule *item)
{
    return mpy__list_node(parser, kind, origin,
                          mpy__parse_separated(parser, item, MPY__TOKEN_COMMA));
}

/* The kind of statement that a keyword starts, or 0. */
static const uint8_t keyword_statements[MPY__TOKEN_COUNT] = {
    [MPY__TOKEN_PASS] = MPY__NODE_PASS,         [MPY__TOKEN_BREAK] = MPY__NODE_BREAK,
    [MPY__TOKEN_CONTINUE] = MPY__NODE_CONTINUE, [MPY__TOKEN_DEL] = MPY__NODE_DELETE,
    [MPY__TOKEN_RETURN] = MPY__NODE_RETURN,     [MPY__TOKEN_RAISE] = MPY__NODE_RAISE,
    [MPY__TOKEN_ASSERT] = MPY__NODE_ASSERT,     [MPY__TOKEN_GLOBAL] = MPY__NODE_GLOBAL,
    [MPY__TOKEN_NONLOCAL] = MPY__NODE_NONLOCAL, [MPY__TOKEN_IMPORT] = MPY__NODE_IMPORT,
    [MPY__TOKEN_FROM] = MPY__NODE_IMPORT_FROM,
};

static MPY__NOINLINE mpy__node *parse_after_keyword(mpy__parser *parser, mpy__node_kind kind,
                                                    mpy__node_start origin)
{
    switch (kind) {
    case MPY__NODE_DELETE:
        return mpy__operand_node(parser, kind, origin, mpy__parse_targets(parser));
    case MPY__NODE_RETURN:
        return mpy__operand_node(parser, kind, origin,
                                 parse_optional(parser, mpy__parse_expressions));
    case MPY__NODE_RAISE:
        return parse_pair(parser, kind, origin, parse_optional(parser, mpy__parse_expression),
                          MPY__TOKEN_FROM);
    case MPY__NODE_ASSERT:
        return parse_pair(parser, kind, origin, mpy__parse_expression(parser), MPY__TOKEN_COMMA);
    case MPY__NODE_GLOBAL:
    case MPY__NODE_NONLOCAL:
        return parse_list(parser, kind, origin, mpy__parse_name);
    case MPY__NODE_IMPORT:
        return parse_list(parser, kind, origin, parse_module_alias);
    case MPY__NODE_IMPORT_FROM:
        return parse_import_from(parser, origin);
    default:
        return mpy__operand_node(parser, kind, origin, NULL);
    }
}

mpy__node *mpy__parse_simple_statement(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__node_kind kind = keyword_statements[mpy__peek(parser)];
    parser->statement_start = parser->lexer.token;
    if (mpy__starts_type_alias(parser))
        return mpy__parse_type_alias(parser);
    if (!kind)
        return parse_expression_statement(parser, origin);
    mpy__advance(parser);
    return parse_after_keyword(parser, kind, origin);
}
