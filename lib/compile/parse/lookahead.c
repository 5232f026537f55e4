/* Looking past the current token, which tells a soft keyword from a name. */
#include "compile/parse/string_literal.h"
#include "compile/symbol.h"

static void skip_field(mpy__lexer *lexer, mpy__string_run *run)
{
    mpy__check_nesting(lexer->compiler, lexer->token.where);
    mpy__lexer_advance(lexer);
    uint32_t depth = lexer->brackets.count;
    while (lexer->brackets.count >= depth) {
        mpy__lexer_skip_token(lexer);
        mpy__token_kind kind = lexer->token.kind;
        if (lexer->brackets.count != depth ||
            (kind != MPY__TOKEN_COLON && kind != MPY__TOKEN_WALRUS))
            continue;
        while (mpy__read_spec_to_field(run))
            skip_field(lexer, run);
    }
}

void mpy__lexer_skip_token(mpy__lexer *lexer)
{
    mpy__compile_charge(lexer->compiler, 1);
    if (lexer->token.kind == MPY__TOKEN_STRING_WITH_FIELDS) {
        mpy__string_run run;
        mpy__start_string_with_fields(&run, lexer);
        while (mpy__read_strings_to_field(&run))
            skip_field(lexer, &run);
    }
    mpy__lexer_advance(lexer);
}

/* A copy of the lexer shares its stacks, but only ever writes above what they hold now. */

mpy__token_kind mpy__lexer_next_kind(const mpy__lexer *lexer)
{
    mpy__lexer ahead = *lexer;
    mpy__lexer_advance(&ahead);
    return ahead.token.kind;
}

bool mpy__lexer_line_opens_block(const mpy__lexer *lexer)
{
    const char *next = lexer->cursor + (*lexer->cursor == ' ');
    if (*next == '=' || *next == ',')
        return false;
    /* The order in which names are first seen shows in the output, so these must leave no trace. */
    mpy__compiler *compiler = lexer->compiler;
    mpy__symbol_table symbols = compiler->symbols;
    compiler->symbols = mpy__symbol_table_new(compiler, 3);
    mpy__lexer ahead = *lexer;
    while (ahead.token.kind != MPY__TOKEN_NEWLINE && ahead.token.kind != MPY__TOKEN_END)
        mpy__lexer_skip_token(&ahead);
    mpy__symbol_table_free(compiler, &compiler->symbols);
    compiler->symbols = symbols;
    return ahead.token.kind == MPY__TOKEN_NEWLINE && ahead.expects_block;
}
