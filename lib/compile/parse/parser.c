/* What the grammar rules share: making nodes, and saying what went wrong. */
#include "compile/parse/parser.h"

enum { LONGEST_QUOTATION = 40 };

#define SPELLING(name, text) [MPY__TOKEN_##name] = "'" text "'",

static const char *const descriptions[MPY__TOKEN_COUNT] = {
    [MPY__TOKEN_NAME] = "a name",
    [MPY__TOKEN_LITERAL] = "a literal",
    [MPY__TOKEN_STRING_WITH_FIELDS] = "a literal",
    [MPY__TOKEN_AUGMENTED] = "an augmented assignment",
    [MPY__TOKEN_NEWLINE] = "the end of the line",
    [MPY__TOKEN_INDENT] = "an indented block",
    [MPY__TOKEN_DEDENT] = "the end of the block",
    [MPY__TOKEN_END] = "the end of the source",
    MPY__KEYWORDS(SPELLING) MPY__PUNCTUATION(SPELLING)
};

/* Python 2's statement fails right after its name. */
static void blame_print_statement(mpy__parser *parser)
{
    const mpy__token *start = &parser->statement_start;
    if (start->kind == MPY__TOKEN_NAME && parser->lexer.previous_end == start->where.end &&
        mpy__text_equal(start->symbol->text, MPY__TEXT("print")))
        mpy__syntax_error(parser->compiler, start->where,
                          mpy__is_pedantic(parser->compiler)
                              ? "Missing parentheses in call to 'print'. Did you mean print(...)?"
                              : "'print' is a function and needs parentheses");
}

/* A bracket left open shows as a fault on some later line. Reading on lets the lexer blame it. */
static void blame_open_bracket(mpy__parser *parser)
{
    mpy__lexer *lexer = &parser->lexer;
    if (lexer->brackets.count == 0 || parser->compiler->request->needs_more)
        return;
    uint32_t opened_on = mpy__line_at(parser->compiler, lexer->brackets.items[0].offset);
    if (opened_on < mpy__line_at(parser->compiler, lexer->token.where.start))
        while (lexer->brackets.count != 0)
            mpy__lexer_skip_token(lexer);
}

void mpy__fail_expecting(mpy__parser *parser, const char *what)
{
    mpy__compiler *compiler = parser->compiler;
    mpy__token found = parser->lexer.token;
    if (found.where.start == compiler->source.size)
        compiler->ending = MPY__ENDS_INSIDE_BLOCK;
    if (found.kind == MPY__TOKEN_INDENT)
        mpy__compile_fail(compiler, "IndentationError", found.where, "unexpected indent");
    blame_print_statement(parser);
    blame_open_bracket(parser);
    if (what == descriptions[MPY__TOKEN_INDENT] && mpy__is_pedantic(compiler))
        mpy__compile_fail(compiler, "IndentationError", found.where, "expected an indented block");
    if (found.kind == MPY__TOKEN_NAME && found.symbol->text.size <= LONGEST_QUOTATION)
        mpy__syntax_error(compiler, found.where, "invalid syntax: expected %s, found '%.*s'", what,
                          MPY__TEXT_ARGS(found.symbol->text));
    mpy__syntax_error(compiler, found.where, "invalid syntax: expected %s, found %s", what,
                      descriptions[found.kind]);
}

void mpy__fail_expecting_token(mpy__parser *parser, mpy__token_kind kind)
{
    mpy__fail_expecting(parser, descriptions[kind]);
}

mpy__symbol *mpy__take_bound_name(mpy__parser *parser)
{
    mpy__symbol *symbol = parser->lexer.token.symbol;
    mpy__expect(parser, MPY__TOKEN_NAME);
    symbol->rebound = true;
    if (!mpy__dialect_has_built_in_const(parser->compiler->options->dialect))
        symbol->constant = NULL;
    return symbol;
}

mpy__node *mpy__parse_name(mpy__parser *parser)
{
    mpy__node_start origin = { 0, parser->lexer.token.where.start };
    mpy__symbol *symbol = mpy__take_bound_name(parser);
    mpy__node *node = MPY__NODE(parser, MPY__NODE_NAME, origin, symbol);
    node->symbol = symbol;
    return node;
}

mpy__node_list mpy__parse_separated(mpy__parser *parser, mpy__parse_rule *item,
                                    mpy__token_kind separator)
{
    mpy__list_builder items = { 0 };
    do
        mpy__list_add(&items, item(parser));
    while (mpy__accept(parser, separator));
    return items.list;
}
