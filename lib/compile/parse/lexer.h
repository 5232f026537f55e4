/*
 * Source text to tokens, one at a time.
 *
 * For a board, an f-string or t-string is rewritten as text, such as `"{}".format((x),)`, because
 * mpy-cross's output depends on that. The lexer reads such an insertion and then goes back to the
 * source. Both end in NUL, which occurs nowhere else, so no scan needs a bound. For libmpy, and
 * where mpy-cross cannot read such a string, the parser reads it: see field.c.
 */
#pragma once

#include "compile/parse/token.h"

typedef struct mpy__open_bracket {
    char character;
    uint32_t offset;
} mpy__open_bracket;

typedef struct mpy__lexer {
    mpy__compiler *compiler;
    mpy__token token;
    uint32_t previous_end; /* Of the token before. */
    const char *source;    /* The compiler's. */
    const char *cursor;
    uint32_t line;
    bool at_line_start;
    bool expects_block; /* The last line ended in a colon. */
    uint32_t pending_dedents;
    MPY__VECTOR(uint32_t) indents;
    MPY__VECTOR(uint32_t) narrow_indents; /* Those after the first, if a tab were one column. */
    MPY__VECTOR(mpy__open_bracket) brackets;
    MPY__VECTOR(const char *) insertions; /* Where to go on when each one ends. */
    mpy__span inserted_for; /* The literal that the tokens of any insertion are blamed on. */
    mpy__bytes text;        /* The value of the string being read. */
    mpy__bytes strings;     /* Source for the fixed parts of a t-string. */
    mpy__bytes arguments;   /* Source for the fields of an f-string or t-string. */
    uint32_t open_fields;   /* That the parser is in. */
    MPY__VECTOR(const char *) comments; /* Where those in fields start. */
} mpy__lexer;

/* Sets `compiler->source` from the bytes of a file. */
void mpy__prepare_source(mpy__compiler *compiler, mpy__text bytes);

/* Reads the first token. */
void mpy__lexer_start(mpy__lexer *lexer, mpy__compiler *compiler);
void mpy__lexer_advance(mpy__lexer *lexer);

/* Advances without the parser, and so also over a string with fields. */
void mpy__lexer_skip_token(mpy__lexer *lexer);

/* The kind of the token after the current one, which must be a name. */
mpy__token_kind mpy__lexer_next_kind(const mpy__lexer *lexer);

/* Whether the line that starts with the current name ends in a colon. */
bool mpy__lexer_line_opens_block(const mpy__lexer *lexer);

static inline bool mpy__lexer_is_in_insertion(const mpy__lexer *lexer)
{
    return lexer->insertions.count != 0;
}

/* The rest is shared with the reader of strings. */

static inline mpy__span mpy__lexer_span(const mpy__lexer *lexer, const char *start, const char *end)
{
    const char *source = lexer->source;
    if (MPY__UNLIKELY(lexer->insertions.count != 0))
        return lexer->inserted_for;
    return (mpy__span){ (uint32_t)(start - source), (uint32_t)(end - source) };
}

/* Passes over all that is not a token. A line end is one, except inside brackets. */
void mpy__lexer_skip_space(mpy__lexer *lexer);

/* Makes `text` the next thing to be read. */
void mpy__lexer_insert(mpy__lexer *lexer, mpy__text text);

/* Whether a prefix, or none, and a quote start at `cursor`. */
bool mpy__starts_string(const char *cursor);

/* Reads adjacent string literals as one token. */
void mpy__read_strings(mpy__lexer *lexer);
