/* The match statement. `match` and `case` are ordinary names everywhere else. */
#include "compile/parse/parser.h"

/* The capture or wildcard that makes `pattern` match everything, or NULL. */
static const mpy__node *irrefutable_part(const mpy__node *pattern)
{
    for (;;) {
        if (pattern->kind == MPY__NODE_OR_PATTERN) {
            for (pattern = pattern->list.first; pattern->next;)
                pattern = pattern->next;
        } else if (pattern->kind != MPY__NODE_CAPTURE_PATTERN) {
            return NULL;
        } else if (pattern->pair.left) {
            pattern = pattern->pair.left;
        } else {
            return pattern;
        }
    }
}

void mpy__refuse_irrefutable(mpy__compiler *compiler, const mpy__node *pattern)
{
    const mpy__node *part = irrefutable_part(pattern);
    if (part && part->pair.right)
        mpy__syntax_error(compiler, part->where,
                          "name capture '%.*s' makes remaining patterns unreachable",
                          MPY__TEXT_ARGS(part->pair.right->symbol->text));
    if (part)
        mpy__syntax_error(compiler, part->where, "wildcard makes remaining patterns unreachable");
}

/* case: 'case' patterns ['if' named_expression] block */
static mpy__node *parse_case(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    if (!mpy__is_at_soft_keyword(parser, MPY__TEXT("case")))
        mpy__fail_expecting(parser, "'case'");
    mpy__advance(parser);
    mpy__node *node = MPY__NODE(parser, MPY__NODE_CASE, origin, match_case);
    node->match_case.pattern = mpy__parse_patterns(parser);
    if (mpy__accept(parser, MPY__TOKEN_IF))
        node->match_case.guard = mpy__parse_named_expression(parser);
    node->match_case.body = mpy__parse_block(parser);
    return node;
}

/* match: 'match' named_expressions ':' NEWLINE INDENT case+ DEDENT */
mpy__node *mpy__parse_match(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__require_extension(parser->compiler, parser->lexer.token.where, "'match' statements");
    mpy__advance(parser);
    mpy__node *node = MPY__NODE(parser, MPY__NODE_MATCH, origin, pair);
    node->pair.left = mpy__parse_bare_tuple(parser, mpy__parse_item);
    mpy__expect(parser, MPY__TOKEN_COLON);
    mpy__expect(parser, MPY__TOKEN_NEWLINE);
    mpy__expect(parser, MPY__TOKEN_INDENT);
    mpy__list_builder cases = { 0 };
    do {
        if (cases.last && !cases.last->match_case.guard)
            mpy__refuse_irrefutable(parser->compiler, cases.last->match_case.pattern);
        mpy__list_add(&cases, parse_case(parser));
    } while (!mpy__accept(parser, MPY__TOKEN_DEDENT));
    node->pair.right = cases.list.first;
    return node;
}
