/* String literals: prefixes, quotes, escapes and the joining of adjacent ones. */
#include "compile/parse/string_literal.h"

#include "base/utf8.h"
#include "compile/literal.h"

/* The bytes that a piece cannot simply copy. */
static const bool is_special[256] = {
    ['\0'] = true, ['\n'] = true, ['\\'] = true, ['"'] = true,
    ['\''] = true, ['{'] = true,  ['}'] = true,
};

static bool is_quote(char character)
{
    return character == '"' || character == '\'';
}

static unsigned prefix_flag(char letter)
{
    switch (letter | 0x20) {
    case 'r':
        return MPY__STRING_RAW;
    case 'b':
        return MPY__STRING_BYTES;
    case 'f':
        return MPY__STRING_FORMAT;
    case 't':
        return MPY__STRING_TEMPLATE;
    default:
        return 0;
    }
}

bool mpy__starts_string(const char *cursor)
{
    if (is_quote(cursor[0]))
        return true;
    unsigned first = prefix_flag(cursor[0]);
    if (first == 0)
        return (cursor[0] | 0x20) == 'u' && is_quote(cursor[1]);
    unsigned second = prefix_flag(cursor[1]);
    if (second == 0)
        return is_quote(cursor[1]);
    return (first == MPY__STRING_RAW) != (second == MPY__STRING_RAW) && is_quote(cursor[2]);
}

static mpy__span piece_span(const mpy__string_run *run)
{
    return mpy__lexer_span(run->lexer, run->piece.start, run->lexer->cursor);
}

void mpy__string_error(const mpy__string_run *run, const char *message)
{
    mpy__syntax_error(run->lexer->compiler, piece_span(run), "%s", message);
}

static void append(mpy__lexer *lexer, const char *bytes, size_t size)
{
    mpy__bytes_append(lexer->compiler, &lexer->text, (mpy__text){ bytes, size });
}

void mpy__append_doubling_braces(mpy__lexer *lexer, mpy__text text)
{
    for (size_t i = 0; i < text.size; i++) {
        append(lexer, text.bytes + i, 1);
        if (text.bytes[i] == '{' || text.bytes[i] == '}')
            append(lexer, text.bytes + i, 1);
    }
}

/* Appends what is not part of a field. mpy-cross lets str.format() misread braces in it. */
static void append_plain(const mpy__string_run *run, const char *bytes, size_t size)
{
    if ((run->flags & MPY__STRING_FORMAT) && run->lexer->compiler->follows_cpython)
        mpy__append_doubling_braces(run->lexer, (mpy__text){ bytes, size });
    else
        append(run->lexer, bytes, size);
}

/* Escapes */

static MPY__RAISES void refuse_escape(const mpy__lexer *lexer, const char *start,
                                      const char *message)
{
    mpy__syntax_error(lexer->compiler, mpy__lexer_span(lexer, start, lexer->cursor), "%s", message);
}

/* Reads `fewest` to `most` digits, and appends the character with that number. */
static void read_numeric_escape(mpy__string_run *run, const char *start, unsigned base, int fewest,
                                int most)
{
    mpy__lexer *lexer = run->lexer;
    uint32_t value = 0;
    int count = 0;
    for (; count < most && mpy__digit_value(*lexer->cursor) < base; count++)
        value = value * base + mpy__digit_value(*lexer->cursor++);
    if (count < fewest)
        refuse_escape(lexer, start, "too few hexadecimal digits in this escape");
    bool is_byte = run->piece.flags & MPY__STRING_BYTES;
    if (value > (is_byte ? UINT8_MAX : MPY__CODE_POINT_MAX))
        refuse_escape(lexer, start, "the value of this escape is too large");
    char bytes[MPY__UTF8_MAX] = { (char)value };
    append_plain(run, bytes, is_byte ? 1 : mpy__utf8_encode(value, bytes));
}

/* What a backslash and `letter` stand for, or 0. */
static char simple_escape(char letter)
{
    static const char meanings[128] = {
        ['\\'] = '\\', ['\''] = '\'', ['"'] = '"',  ['a'] = '\a', ['b'] = '\b',
        ['t'] = '\t',  ['n'] = '\n',  ['v'] = '\v', ['f'] = '\f', ['r'] = '\r',
    };
    return (uint8_t)letter < sizeof meanings ? meanings[(uint8_t)letter] : '\0';
}

/* Keeps the backslash, and the next character unless that has a meaning of its own. */
static void keep_escape(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    char next = lexer->cursor[1];
    bool is_brace = next == '{' || next == '}';
    /* mpy-cross lets a backslash hide a brace, except in a raw t-string. */
    bool sees_brace = lexer->compiler->follows_cpython ||
                      run->piece.flags == (MPY__STRING_TEMPLATE | MPY__STRING_RAW);
    size_t size = next == '\0' || (is_brace && sees_brace) ? 1 : 2;
    append(lexer, lexer->cursor, size);
    lexer->cursor += size;
    lexer->line += next == '\n';
}

static void read_escape(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    const char *start = lexer->cursor;
    char letter = start[1], meaning = simple_escape(letter);
    bool is_str = !(run->piece.flags & MPY__STRING_BYTES);
    if (meaning || letter == '\n') {
        append(lexer, &meaning, meaning != '\0');
        lexer->cursor += 2;
        lexer->line += letter == '\n';
    } else if (letter >= '0' && letter <= '7') {
        lexer->cursor += 1;
        read_numeric_escape(run, start, 8, 1, 3);
    } else if (letter == 'x' || (is_str && (letter == 'u' || letter == 'U'))) {
        int digits = letter == 'x' ? 2 : letter == 'u' ? 4 : 8;
        lexer->cursor += 2;
        read_numeric_escape(run, start, 16, digits, digits);
    } else if (letter == 'N' && is_str) {
        mpy__compile_fail(lexer->compiler, "NotImplementedError",
                          mpy__lexer_span(lexer, start, start + 2),
                          "unicode name escapes are not supported; write the character or \\uXXXX");
    } else {
        if (letter == 'N')
            mpy__require_extension(lexer->compiler, piece_span(run), "\\N in bytes");
        keep_escape(run);
    }
}

static void read_backslash(mpy__string_run *run)
{
    run->continued_lines += run->lexer->cursor[1] == '\n';
    if (run->piece.flags & MPY__STRING_RAW)
        keep_escape(run);
    else
        read_escape(run);
}

/* Pieces */

static void open_piece(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    mpy__string_piece *piece = &run->piece;
    *piece = (mpy__string_piece){ .start = lexer->cursor };
    while (!is_quote(*lexer->cursor)) {
        char letter = *lexer->cursor++;
        piece->flags |= prefix_flag(letter);
        if (letter < 'a')
            mpy__require_extension(lexer->compiler, piece_span(run), "upper-case string prefixes");
    }
    piece->quote = *lexer->cursor;
    piece->is_triple = lexer->cursor[1] == piece->quote && lexer->cursor[2] == piece->quote;
    lexer->cursor += piece->is_triple ? 3 : 1;
}

static bool close_piece(mpy__string_run *run)
{
    const char *cursor = run->lexer->cursor;
    char quote = run->piece.quote;
    if (cursor[0] != quote || (run->piece.is_triple && (cursor[1] != quote || cursor[2] != quote)))
        return false;
    run->lexer->cursor += run->piece.is_triple ? 3 : 1;
    return true;
}

/* Copies ordinary text, and the line ends that a triple-quoted piece may hold. */
static void copy_ordinary(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    const char *cursor = lexer->cursor;
    for (;; cursor++, lexer->line++) {
        while (!is_special[(uint8_t)*cursor])
            cursor++;
        if (*cursor != '\n' || !run->piece.is_triple)
            break;
    }
    append(lexer, lexer->cursor, (size_t)(cursor - lexer->cursor));
    lexer->cursor = cursor;
}

static void read_special(mpy__string_run *run)
{
    char character = *run->lexer->cursor;
    unsigned flags = run->piece.flags;
    bool is_brace = character == '{' || character == '}';
    if (character == '\0' || character == '\n')
        mpy__string_error(run, "this string was never closed");
    else if (character == '\\')
        read_backslash(run);
    else if (is_brace && (flags & MPY__STRING_FORMAT))
        mpy__read_format_brace(run);
    else if (is_brace && (flags & MPY__STRING_TEMPLATE))
        mpy__read_template_brace(run);
    else
        append_plain(run, run->lexer->cursor++, 1);
}

/* mpy-cross lets only an empty plain string stand beside a t-string; Python, only a t-string. */
static void join_template(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    bool other_is_empty = run->flags & MPY__STRING_TEMPLATE ? *lexer->cursor == run->piece.quote
                                                            : lexer->text.count == 0;
    if (run->piece.flags & run->flags & MPY__STRING_TEMPLATE)
        mpy__require_extension(lexer->compiler, piece_span(run), "adjacent t-strings");
    else if (!other_is_empty || ((run->piece.flags | run->flags) & MPY__STRING_FORMAT))
        mpy__string_error(run, "a t-string cannot be joined to another kind of literal");
}

static void join_piece(mpy__string_run *run, bool is_first)
{
    mpy__lexer *lexer = run->lexer;
    unsigned added = run->piece.flags & ~run->flags;
    if (!is_first && ((run->piece.flags ^ run->flags) & MPY__STRING_BYTES))
        mpy__string_error(run, "bytes and str literals cannot be joined");
    if (!is_first && ((run->piece.flags | run->flags) & MPY__STRING_TEMPLATE))
        join_template(run);
    if ((added & MPY__STRING_FORMAT) && lexer->compiler->follows_cpython) {
        mpy__text earlier = mpy__scratch_text(lexer->compiler, mpy__bytes_text(&lexer->text));
        lexer->text.count = 0;
        mpy__append_doubling_braces(lexer, earlier);
    }
    run->flags |= added;
}

/* The token */

static mpy__symbol *qstr_for(mpy__compiler *compiler, mpy__text text)
{
    mpy__symbol *symbol = text.size <= MPY__NAME_MAX ? mpy__find_symbol(compiler, text) : NULL;
    if (!symbol && text.size <= MPY__SHORT_STRING_MAX)
        symbol = mpy__intern(compiler, mpy__scratch_text(compiler, text));
    return symbol;
}

static mpy__literal *literal_of(const mpy__string_run *run)
{
    mpy__compiler *compiler = run->lexer->compiler;
    mpy__text text = mpy__bytes_text(&run->lexer->text);
    bool is_bytes = run->flags & MPY__STRING_BYTES;
    mpy__literal *literal =
        mpy__literal_new(compiler, is_bytes ? MPY__CONSTANT_BYTES : MPY__CONSTANT_STR);
    literal->symbol = is_bytes ? NULL : qstr_for(compiler, text);
    literal->text = literal->symbol ? literal->symbol->text : mpy__scratch_text(compiler, text);
    return literal;
}

void mpy__read_strings(mpy__lexer *lexer)
{
    mpy__string_run run = { .lexer = lexer };
    mpy__token *token = &lexer->token;
    token->where = mpy__lexer_span(lexer, lexer->cursor, lexer->cursor);
    lexer->text.count = lexer->strings.count = lexer->arguments.count = 0;
    for (bool is_first = true; is_first || mpy__starts_string(lexer->cursor); is_first = false) {
        open_piece(&run);
        join_piece(&run, is_first);
        for (copy_ordinary(&run); !close_piece(&run); copy_ordinary(&run))
            read_special(&run);
        token->where.end = piece_span(&run).end;
        mpy__lexer_skip_space(lexer);
    }
    if (run.flags & MPY__STRING_TEMPLATE) {
        token->kind = MPY__TOKEN_NAME;
        token->symbol = lexer->compiler->words[MPY__WORD_TEMPLATE];
        mpy__insert_template_call(&run);
        return;
    }
    token->kind = MPY__TOKEN_LITERAL;
    token->literal = literal_of(&run);
    if (run.flags & MPY__STRING_FORMAT)
        mpy__insert_format_call(&run);
}
