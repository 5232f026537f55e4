/* String literals: prefixes, quotes, escapes and the joining of adjacent ones. */
#include "compile/parse/string_literal.h"

#include "base/utf8.h"
#include "compile/literal.h"
#include "compile/parse/scan.h"
#include "compile/pedantic.h"
#include "compile/symbol.h"
#include "compile/warning.h"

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
    mpy__compiler *compiler = run->lexer->compiler;
    if (run->lexer->cursor == compiler->source.bytes + compiler->source.size)
        compiler->ending = MPY__ENDS_INSIDE_LINE;
    mpy__syntax_error(compiler, piece_span(run), "%s", message);
}

static void append(mpy__lexer *lexer, const char *bytes, size_t size)
{
    mpy__bytes_append(lexer->compiler, &lexer->text, (mpy__text){ bytes, size });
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
    append(lexer, bytes, is_byte ? 1 : mpy__utf8_encode(value, bytes));
}

static void read_named_escape(mpy__lexer *lexer)
{
    const char *start = lexer->cursor, *name = start + 3;
    lexer->cursor += 2;
    mpy__require_extension(lexer->compiler, mpy__lexer_span(lexer, start, lexer->cursor),
                           "\\N{...}");
    size_t size = *lexer->cursor == '{' ? strcspn(name, "}\n\"'") : 0;
    if (size == 0 || name[size] != '}')
        refuse_escape(lexer, start, "malformed \\N character escape");
    lexer->cursor = name + size + 1;
    int32_t code_point = mpy__character_named((mpy__text){ name, size });
    if (code_point < 0)
        refuse_escape(lexer, start,
                      "unknown Unicode character name; write a rare character as \\UXXXXXXXX");
    char bytes[MPY__UTF8_MAX];
    append(lexer, bytes, mpy__utf8_encode((uint32_t)code_point, bytes));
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
    bool sees_brace =
        run->is_parsed || run->piece.flags == (MPY__STRING_TEMPLATE | MPY__STRING_RAW);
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
        read_named_escape(lexer);
    } else {
        if (letter == 'N')
            mpy__require_extension(lexer->compiler, piece_span(run), "\\N in bytes");
        if (mpy__wants_warnings(lexer->compiler))
            mpy__warn_of_escape(lexer->compiler, piece_span(run).start,
                                mpy__lexer_span(lexer, start, start).start);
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

static void check_ascii(const mpy__string_run *run)
{
    for (const char *next = run->piece.start; next < run->lexer->cursor; next++)
        if ((uint8_t)*next >= 0x80)
            mpy__string_error(run, "bytes can only contain ASCII literal characters");
}

static bool close_piece(mpy__string_run *run)
{
    const char *cursor = run->lexer->cursor;
    char quote = run->piece.quote;
    if (cursor[0] != quote || (run->piece.is_triple && (cursor[1] != quote || cursor[2] != quote)))
        return false;
    run->lexer->cursor += run->piece.is_triple ? 3 : 1;
    if (run->piece.flags & MPY__STRING_BYTES && mpy__is_pedantic(run->lexer->compiler))
        check_ascii(run);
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
        append(run->lexer, run->lexer->cursor++, 1);
}

/* mpy-cross lets only an empty plain string stand beside a t-string; Python, only a t-string. */
static void join_template(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    bool other_is_empty = run->flags & MPY__STRING_TEMPLATE ? *lexer->cursor == run->piece.quote
                                                            : lexer->text.count == 0;
    if (run->piece.flags & run->flags & MPY__STRING_TEMPLATE)
        mpy__require_extension(lexer->compiler, piece_span(run), "adjacent t-strings");
    else if (!other_is_empty || run->is_parsed ||
             ((run->piece.flags | run->flags) & MPY__STRING_FORMAT))
        mpy__string_error(run, "a t-string cannot be joined to another kind of literal");
}

static void join_piece(mpy__string_run *run, bool is_first)
{
    if (!is_first && ((run->piece.flags ^ run->flags) & MPY__STRING_BYTES))
        mpy__string_error(run, "bytes and str literals cannot be joined");
    if (!is_first && ((run->piece.flags | run->flags) & MPY__STRING_TEMPLATE))
        join_template(run);
    run->flags |= run->piece.flags;
}

/* Reading for the parser */

static bool has_fields(unsigned flags)
{
    return flags & (MPY__STRING_FORMAT | MPY__STRING_TEMPLATE);
}

void mpy__start_string_with_fields(mpy__string_run *run, mpy__lexer *lexer)
{
    *run = (mpy__string_run){ .lexer = lexer, .is_parsed = true };
    open_piece(run);
    join_piece(run, true);
}

/* Reads to the end of the piece, or to a brace that is not doubled. Returns true for a brace. */
static bool read_piece_to_brace(mpy__string_run *run, bool doubles_braces)
{
    mpy__lexer *lexer = run->lexer;
    for (copy_ordinary(run); !close_piece(run); copy_ordinary(run)) {
        const char *next = lexer->cursor;
        if (!has_fields(run->piece.flags) || (*next != '{' && *next != '}')) {
            read_special(run);
        } else if (doubles_braces && next[1] == next[0]) {
            append(lexer, next, 1);
            lexer->cursor += 2;
        } else {
            return true;
        }
    }
    return false;
}

bool mpy__read_strings_to_field(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    while (!read_piece_to_brace(run, true)) {
        lexer->token.where.end = piece_span(run).end;
        mpy__lexer_skip_space(lexer);
        if (!mpy__starts_string(lexer->cursor))
            return false;
        open_piece(run);
        join_piece(run, false);
    }
    if (*lexer->cursor == '}')
        mpy__string_error(run, "f-string: single '}' is not allowed");
    return true;
}

bool mpy__read_spec_to_field(mpy__string_run *run)
{
    if (!read_piece_to_brace(run, false))
        mpy__string_error(run, "f-string: expecting '}'");
    return *run->lexer->cursor == '{';
}

/* The token */

/* `text` lasts until the compilation ends, and is padded. */
static inline mpy__literal *str_literal(mpy__compiler *compiler, mpy__text text)
{
    mpy__literal *literal = mpy__literal_new(compiler, MPY__CONSTANT_STR);
    literal->symbol = mpy__symbol_for_string(compiler, text);
    literal->text = text;
    return literal;
}

mpy__literal *mpy__string_literal(mpy__compiler *compiler, mpy__text text)
{
    char *copy = mpy__scratch(compiler, MPY__MAX(text.size, sizeof(uint64_t)));
    memset(copy, 0, sizeof(uint64_t));
    return str_literal(compiler, (mpy__text){ memcpy(copy, text.bytes, text.size), text.size });
}

static mpy__literal *literal_of(const mpy__string_run *run)
{
    mpy__compiler *compiler = run->lexer->compiler;
    mpy__text text = mpy__bytes_text(&run->lexer->text);
    if (!(run->flags & MPY__STRING_BYTES))
        return mpy__string_literal(compiler, text);
    mpy__literal *literal = mpy__literal_new(compiler, MPY__CONSTANT_BYTES);
    literal->text = mpy__scratch_text(compiler, text);
    return literal;
}

/* Returns false if the run has to be left to the parser. */
static bool read_run(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    for (bool is_first = true; is_first || mpy__starts_string(lexer->cursor); is_first = false) {
        open_piece(run);
        if (has_fields(run->piece.flags) && lexer->compiler->follows_cpython)
            return false;
        join_piece(run, is_first);
        for (copy_ordinary(run); !close_piece(run); copy_ordinary(run)) {
            read_special(run);
            if (run->needs_parser)
                return false;
        }
        lexer->token.where.end = piece_span(run).end;
        mpy__lexer_skip_space(lexer);
    }
    return true;
}

/* Whether no other literal can follow one that ends at `cursor`, to be joined to it. */
static bool ends_run(const mpy__lexer *lexer, const char *cursor)
{
    static const bool ends[256] = {
        [','] = true, [')'] = true, [']'] = true, ['}'] = true, [':'] = true,
        ['.'] = true, ['%'] = true, ['+'] = true, ['#'] = true, ['\n'] = true
    };
    cursor = *cursor == ' ' ? mpy__skip_spaces(cursor) : cursor;
    bool ends_line = *cursor == '#' || *cursor == '\n';
    return ends[(uint8_t)*cursor] && !(ends_line && lexer->brackets.count != 0);
}

/* Most literals stand alone with no prefix and no escape, and so their value is in the source. */
static bool read_plain_string(mpy__lexer *lexer)
{
    const char *start = lexer->cursor, quote = *start;
    size_t quotes = start[1] == quote && start[2] == quote ? 3 : 1;
    const char *end = mpy__skip_string_text(start + quotes, quote);
    uint32_t line = lexer->line;
    while (quotes == 3 &&
           (*end == '\n' || (*end == quote && (end[1] != quote || end[2] != quote)))) {
        line += *end == '\n';
        end = mpy__skip_string_text(end + 1, quote);
    }
    if (*end != quote || !ends_run(lexer, end + quotes))
        return false;
    lexer->line = line;
    lexer->cursor = end + quotes;
    lexer->token.kind = MPY__TOKEN_LITERAL;
    lexer->token.where = mpy__lexer_span(lexer, start, lexer->cursor);
    mpy__text text = { start + quotes, (size_t)(end - start) - quotes };
    lexer->token.literal = str_literal(lexer->compiler, text);
    return true;
}

static MPY__NOINLINE void read_any_strings(mpy__lexer *lexer)
{
    mpy__string_run run = { .lexer = lexer };
    mpy__token *token = &lexer->token;
    const char *start = lexer->cursor;
    token->where = mpy__lexer_span(lexer, start, start);
    lexer->text.count = lexer->strings.count = lexer->arguments.count = 0;
    if (!read_run(&run)) {
        token->kind = MPY__TOKEN_STRING_WITH_FIELDS;
        lexer->cursor = start;
        lexer->line = token->line;
        return;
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

void mpy__read_strings(mpy__lexer *lexer)
{
    if (!is_quote(*lexer->cursor) || !read_plain_string(lexer))
        read_any_strings(lexer);
}
