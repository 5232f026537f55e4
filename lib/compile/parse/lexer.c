/* Layout, names, numbers and punctuation. Strings are in string_literal.c. */
#include "compile/parse/lexer.h"

#include "base/utf8.h"
#include "compile/literal.h"
#include "compile/parse/scan.h"
#include "compile/pedantic.h"
#include "compile/symbol.h"

enum { TAB_WIDTH = 8, DEEPEST_INSERTION = 100 };

typedef enum character_class { OTHER, BLANK, DIGIT, LETTER, NOT_ASCII } character_class;

static const uint8_t classes[256] = {
    [' '] = BLANK,          ['\t'] = BLANK,         ['\f'] = BLANK,
    ['\v'] = BLANK,         ['0' ... '9'] = DIGIT,  ['_'] = LETTER,
    ['a' ... 'z'] = LETTER, ['A' ... 'Z'] = LETTER, [0x80 ... 0xFF] = NOT_ASCII,
};

/* What a character is alone, twice over, and before `=`. 0 is nothing. */
static const struct {
    uint8_t single;
    uint8_t doubled;
    uint8_t before_equals;
} punctuation[128] = {
    ['|'] = { MPY__TOKEN_PIPE, 0, MPY__TOKEN_AUGMENTED },
    ['^'] = { MPY__TOKEN_CARET, 0, MPY__TOKEN_AUGMENTED },
    ['&'] = { MPY__TOKEN_AMPERSAND, 0, MPY__TOKEN_AUGMENTED },
    ['+'] = { MPY__TOKEN_PLUS, 0, MPY__TOKEN_AUGMENTED },
    ['-'] = { MPY__TOKEN_MINUS, 0, MPY__TOKEN_AUGMENTED },
    ['@'] = { MPY__TOKEN_AT, 0, MPY__TOKEN_AUGMENTED },
    ['%'] = { MPY__TOKEN_PERCENT, 0, MPY__TOKEN_AUGMENTED },
    ['*'] = { MPY__TOKEN_STAR, MPY__TOKEN_DOUBLE_STAR, MPY__TOKEN_AUGMENTED },
    ['/'] = { MPY__TOKEN_SLASH, MPY__TOKEN_DOUBLE_SLASH, MPY__TOKEN_AUGMENTED },
    ['<'] = { MPY__TOKEN_LESS, MPY__TOKEN_SHIFT_LEFT, MPY__TOKEN_LESS_EQUAL },
    ['>'] = { MPY__TOKEN_GREATER, MPY__TOKEN_SHIFT_RIGHT, MPY__TOKEN_GREATER_EQUAL },
    ['='] = { MPY__TOKEN_ASSIGN, 0, MPY__TOKEN_EQUAL },
    ['!'] = { MPY__TOKEN_EXCLAMATION, 0, MPY__TOKEN_NOT_EQUAL },
    [':'] = { MPY__TOKEN_COLON, 0, MPY__TOKEN_WALRUS },
    ['~'] = { MPY__TOKEN_TILDE, 0, 0 },
    [';'] = { MPY__TOKEN_SEMICOLON, 0, 0 },
};

static inline character_class class_of(const char *cursor)
{
    return classes[(uint8_t)*cursor];
}

static mpy__span here(const mpy__lexer *lexer)
{
    return mpy__lexer_span(lexer, lexer->cursor, lexer->cursor + 1);
}

/* Takes the next `size` bytes as a token. */
static inline void take(mpy__lexer *lexer, mpy__token_kind kind, size_t size)
{
    lexer->token.kind = kind;
    lexer->token.where = mpy__lexer_span(lexer, lexer->cursor, lexer->cursor + size);
    lexer->cursor += size;
}

/* Insertions */

void mpy__lexer_insert(mpy__lexer *lexer, mpy__text text)
{
    if (lexer->insertions.count == DEEPEST_INSERTION)
        mpy__syntax_error(lexer->compiler, lexer->token.where, "f-strings are nested too deeply");
    lexer->inserted_for = lexer->token.where;
    *MPY__PUSH(lexer->compiler, &lexer->insertions) = lexer->cursor;
    char *copy = mpy__scratch(lexer->compiler, text.size + MPY__TEXT_PADDING);
    memset(copy + text.size, 0, MPY__TEXT_PADDING);
    lexer->cursor = memcpy(copy, text.bytes, text.size);
}

/* The line does not go back: mpy-cross counts the lines of a field twice. */
static void end_insertion(mpy__lexer *lexer)
{
    lexer->cursor = lexer->insertions.items[--lexer->insertions.count];
}

/* Layout */

static const char *comment_end(const char *cursor)
{
    const char *end = strchr(cursor, '\n');
    return end ? end : cursor + strlen(cursor);
}

static void continue_line(mpy__lexer *lexer, bool may_be_last)
{
    bool is_last = lexer->cursor[1] == '\n' && lexer->cursor[2] == '\0';
    if (is_last)
        lexer->compiler->ending = MPY__ENDS_INSIDE_LINE;
    if (lexer->cursor[1] != '\n' || (is_last && !may_be_last))
        mpy__syntax_error(lexer->compiler, here(lexer),
                          "a backslash must end its line, and another line must follow");
    lexer->cursor += 2;
    lexer->line++;
}

void mpy__lexer_skip_space(mpy__lexer *lexer)
{
    for (;;) {
        const char *cursor = lexer->cursor;
        if (*cursor == ' ')
            cursor = mpy__skip_spaces(cursor);
        while (class_of(cursor) == BLANK)
            cursor++;
        lexer->cursor = cursor;
        if (*cursor == '#') {
            if (lexer->open_fields != 0)
                *MPY__PUSH(lexer->compiler, &lexer->comments) = cursor;
            lexer->cursor = comment_end(cursor);
        } else if (*cursor == '\\') {
            continue_line(lexer, false);
        } else if (*cursor == '\n' && lexer->brackets.count != 0) {
            lexer->cursor++;
            lexer->line++;
        } else if (*cursor == '\0' && lexer->insertions.count != 0) {
            end_insertion(lexer);
        } else {
            return;
        }
    }
}

static uint32_t column_after(uint32_t column, char blank)
{
    return blank == '\t' ? (column / TAB_WIDTH + 1) * TAB_WIDTH : column + 1;
}

/* Goes to the first token of the next line that has one, and returns its column from 0. */
static uint32_t skip_blank_lines(mpy__lexer *lexer, bool *has_other_blanks)
{
    uint32_t continued_column = 0; /* To CPython, the indent before a backslash is the line's. */
    for (;;) {
        const char *cursor = mpy__skip_spaces(lexer->cursor);
        uint32_t column = (uint32_t)(cursor - lexer->cursor);
        *has_other_blanks = class_of(cursor) == BLANK;
        for (; class_of(cursor) == BLANK; cursor++)
            column = column_after(column, *cursor);
        column = continued_column != 0 ? continued_column : column;
        lexer->cursor = *cursor == '#' ? comment_end(cursor) : cursor;
        if (*lexer->cursor == '\\') {
            bool is_pedantic = mpy__is_pedantic(lexer->compiler);
            continue_line(lexer,
                          lexer->compiler->request->kind == MPY__SOURCE_FILE && !is_pedantic);
            continued_column = is_pedantic ? column : 0;
        } else if (*lexer->cursor == '\n') {
            lexer->cursor++;
            lexer->line++;
            continued_column = 0;
        } else {
            return *lexer->cursor == '\0' ? 0 : column;
        }
    }
}

static uint32_t current_indent(const mpy__lexer *lexer)
{
    return lexer->indents.items[lexer->indents.count - 1];
}

static bool is_valid_indent(const mpy__lexer *lexer, uint32_t column)
{
    if (column > current_indent(lexer))
        return lexer->expects_block;
    const uint32_t *indent = &lexer->indents.items[lexer->indents.count - 1];
    while (*indent > column)
        indent--;
    return *indent == column;
}

/* mpy-cross counts a form feed as a column. Where that fails, count from it, as CPython does. */
static MPY__NOINLINE uint32_t allow_for_form_feed(mpy__lexer *lexer, uint32_t column)
{
    if (is_valid_indent(lexer, column))
        return column;
    const char *start = lexer->compiler->source.bytes;
    const char *at = lexer->cursor;
    while (at > start && class_of(at - 1) == BLANK && at[-1] != '\f')
        at--;
    if (at == start || at[-1] != '\f')
        return column;
    mpy__require_extension(lexer->compiler, here(lexer), "a form feed before an indent");
    for (column = 0; at < lexer->cursor; at++)
        column = column_after(column, *at);
    return column;
}

/* The indent of the line if a tab were one column. A continued line is taken to have no tabs. */
static uint32_t narrow_column(const mpy__lexer *lexer)
{
    const char *source = lexer->compiler->source.bytes, *start = lexer->cursor;
    while (start > source && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    bool is_continued = start - source >= 2 && start[-2] == '\\';
    return is_continued || *lexer->cursor == '\0' ? current_indent(lexer)
                                                  : (uint32_t)(lexer->cursor - start);
}

/* Which block a line belongs to must not depend on the width of a tab. */
static MPY__NOINLINE void check_tabs(mpy__lexer *lexer, bool is_indented)
{
    uint32_t column = narrow_column(lexer), depth = lexer->indents.count - 1;
    uint32_t known_depth = depth - is_indented;
    uint32_t known = known_depth != 0 ? lexer->narrow_indents.items[known_depth - 1] : 0;
    if (is_indented ? column <= known : column != known)
        mpy__compile_fail(lexer->compiler, "TabError", here(lexer),
                          "inconsistent use of tabs and spaces in indentation");
    lexer->narrow_indents.count = known_depth;
    if (is_indented)
        *MPY__PUSH(lexer->compiler, &lexer->narrow_indents) = column;
}

/* Returns whether the line is indented further. Otherwise it counts the blocks that end. */
static bool start_line(mpy__lexer *lexer)
{
    bool has_other_blanks;
    uint32_t column = skip_blank_lines(lexer, &has_other_blanks);
    if (has_other_blanks)
        column = allow_for_form_feed(lexer, column);
    if (column > current_indent(lexer)) {
        *MPY__PUSH(lexer->compiler, &lexer->indents) = column;
        return true;
    }
    for (; column < current_indent(lexer); lexer->indents.count--)
        lexer->pending_dedents++;
    if (column != current_indent(lexer))
        mpy__compile_fail(lexer->compiler, "IndentationError", here(lexer),
                          "unindent doesn't match any outer indent level");
    return false;
}

/* At the start of a line: reads an INDENT or DEDENT, if one is due. */
static bool read_layout(mpy__lexer *lexer)
{
    bool is_new_line = lexer->pending_dedents == 0, indented = is_new_line && start_line(lexer);
    if (is_new_line && mpy__is_pedantic(lexer->compiler))
        check_tabs(lexer, indented);
    if (!indented && lexer->pending_dedents == 0) {
        lexer->at_line_start = false;
        return false;
    }
    lexer->pending_dedents -= !indented;
    lexer->at_line_start = lexer->pending_dedents != 0;
    lexer->token.line = lexer->line;
    take(lexer, indented ? MPY__TOKEN_INDENT : MPY__TOKEN_DEDENT, 0);
    return true;
}

/* Before a NEWLINE becomes the token. */
static inline void end_line(mpy__lexer *lexer)
{
    lexer->expects_block = lexer->token.kind == MPY__TOKEN_COLON;
    lexer->line++;
    lexer->at_line_start = true;
}

static void read_end(mpy__lexer *lexer)
{
    if (lexer->brackets.count != 0) {
        lexer->compiler->ending = MPY__ENDS_INSIDE_LINE;
        mpy__open_bracket open = lexer->brackets.items[lexer->brackets.count - 1];
        mpy__syntax_error(lexer->compiler, ((mpy__span){ open.offset, open.offset + 1 }),
                          "'%c' was never closed", open.character);
    }
    take(lexer, MPY__TOKEN_END, 0);
}

/* Brackets */

static inline void open_bracket(mpy__lexer *lexer, mpy__token_kind kind)
{
    char character = *lexer->cursor;
    take(lexer, kind, 1);
    *MPY__PUSH(lexer->compiler, &lexer->brackets) =
        (mpy__open_bracket){ character, lexer->token.where.start };
}

static MPY__RAISES void refuse_closing(mpy__lexer *lexer)
{
    mpy__compiler *compiler = lexer->compiler;
    if (lexer->brackets.count == 0)
        mpy__syntax_error(compiler, here(lexer), "unmatched '%c'", *lexer->cursor);
    mpy__open_bracket open = lexer->brackets.items[lexer->brackets.count - 1];
    mpy__syntax_error(compiler, here(lexer), "'%c' does not close the '%c' on line %u",
                      *lexer->cursor, open.character, mpy__line_at(compiler, open.offset));
}

static inline void close_bracket(mpy__lexer *lexer, mpy__token_kind kind, char opening)
{
    uint32_t depth = lexer->brackets.count;
    if (depth == 0 || lexer->brackets.items[depth - 1].character != opening)
        refuse_closing(lexer);
    lexer->brackets.count--;
    take(lexer, kind, 1);
}

/* Names and numbers */

/* Spaces, quotes and dashes that word processors put into code. mpy-cross takes them for letters.
 */
static bool is_typography(uint32_t character)
{
    return character == 0xA0 || (character >= 0x2000 && character <= 0x202F) ||
           character == 0x2212 || character == 0x3000 || character == 0xFEFF;
}

static void refuse_typography(mpy__lexer *lexer, mpy__text name)
{
    for (size_t i = 0; i < name.size; i += mpy__utf8_width(name.bytes[i])) {
        const char *start = name.bytes + i;
        if (is_typography(mpy__utf8_decode(start)))
            mpy__syntax_error(lexer->compiler,
                              mpy__lexer_span(lexer, start, start + mpy__utf8_width(*start)),
                              "invalid character U+%04X", mpy__utf8_decode(start));
    }
}

static MPY__NOINLINE mpy__symbol *unusual_name(mpy__lexer *lexer, mpy__text name)
{
    mpy__span where = mpy__lexer_span(lexer, name.bytes, name.bytes + name.size);
    mpy__symbol *symbol = mpy__intern_name(lexer->compiler, name, where);
    refuse_typography(lexer, name);
    return symbol;
}

static inline void read_name(mpy__lexer *lexer)
{
    const char *end = lexer->cursor;
    unsigned seen = 0;
    for (character_class class; (class = class_of(end)) >= DIGIT; end++)
        seen |= class;
    if ((*end == '"' || *end == '\'') && mpy__starts_string(lexer->cursor)) {
        mpy__read_strings(lexer);
        return;
    }
    mpy__text name = { lexer->cursor, (size_t)(end - lexer->cursor) };
    bool usual = !(seen & NOT_ASCII) && name.size <= MPY__NAME_MAX;
    lexer->token.symbol = usual ? mpy__intern_hashed(lexer->compiler, name, mpy__padded_hash(name))
                                : unusual_name(lexer, name);
    take(lexer, lexer->token.symbol->token, name.size);
}

static const char *skip_digits(const char *cursor, unsigned base)
{
    while (mpy__digit_value(*cursor) < base || *cursor == '_')
        cursor++;
    return cursor;
}

/* Where Python's grammar ends the number. */
static const char *number_end(const char *cursor)
{
    char prefix = (char)(cursor[0] == '0' ? cursor[1] | 0x20 : 0);
    if (prefix == 'x' || prefix == 'o' || prefix == 'b')
        return skip_digits(cursor + 2, prefix == 'x' ? 16 : 10);
    cursor = skip_digits(cursor, 10);
    if (*cursor == '.')
        cursor = skip_digits(cursor + 1, 10);
    if ((*cursor | 0x20) == 'e') {
        const char *digits = cursor + 1 + (cursor[1] == '+' || cursor[1] == '-');
        cursor = class_of(digits) == DIGIT ? skip_digits(digits, 10) : cursor;
    }
    return cursor + ((*cursor | 0x20) == 'j');
}

/* Whether what touches a number is a token of its own, as in `1..real` and `1if a else 2`. */
static bool may_touch_number(const char *cursor)
{
    static const char *const keywords[] = { "and", "else", "for", "if", "in", "is", "not", "or" };
    for (size_t i = 0; i < MPY__COUNT(keywords); i++)
        if (strncmp(cursor, keywords[i], strlen(keywords[i])) == 0)
            return true;
    return cursor[0] == '.' && class_of(cursor + 1) >= LETTER;
}

/* As in mpy-cross, any other letters and points that follow are part of a faulty number. */
static MPY__NOINLINE void read_number(mpy__lexer *lexer)
{
    const char *start = lexer->cursor, *end = start;
    bool is_hex = start[0] == '0' && (start[1] | 0x20) == 'x';
    while (class_of(end) == DIGIT)
        end++;
    const char *digits_end = end;
    while (class_of(end) == DIGIT || class_of(end) == LETTER || *end == '.') {
        bool signed_exponent = (*end | 0x20) == 'e' && !is_hex && (end[1] == '+' || end[1] == '-');
        end += 1 + signed_exponent;
    }
    if (end != digits_end && number_end(start) < end && may_touch_number(number_end(start))) {
        mpy__require_extension(lexer->compiler, mpy__lexer_span(lexer, start, end),
                               "a number with no space before a keyword or attribute");
        end = number_end(start);
    }
    mpy__text text = { start, (size_t)(end - start) };
    take(lexer, MPY__TOKEN_LITERAL, text.size);
    lexer->token.literal = mpy__read_number(lexer->compiler, text, lexer->token.where);
}

/* Punctuation */

static MPY__NOINLINE void read_dot(mpy__lexer *lexer)
{
    const char *cursor = lexer->cursor;
    if (class_of(cursor + 1) == DIGIT)
        read_number(lexer);
    else if (cursor[1] == '.' && cursor[2] == '.')
        take(lexer, MPY__TOKEN_ELLIPSIS, 3);
    else
        take(lexer, MPY__TOKEN_DOT, 1);
}

static MPY__RAISES void refuse_character(mpy__lexer *lexer)
{
    char character = *lexer->cursor;
    if (character > ' ' && character < 0x7F)
        mpy__syntax_error(lexer->compiler, here(lexer), "invalid character '%c'", character);
    mpy__syntax_error(lexer->compiler, here(lexer), "invalid character U+%04X", character);
}

static MPY__NOINLINE void read_operator(mpy__lexer *lexer)
{
    const char *cursor = lexer->cursor;
    uint8_t first = (uint8_t)cursor[0];
    bool doubled = cursor[1] == cursor[0] && punctuation[first].doubled;
    mpy__token_kind kind = doubled ? punctuation[first].doubled : punctuation[first].single;
    mpy__token_kind longer = doubled ? MPY__TOKEN_AUGMENTED : punctuation[first].before_equals;
    lexer->token.augmented = kind;
    if (cursor[1 + doubled] == '=' && longer)
        take(lexer, longer, 2 + doubled);
    else if (first == '-' && cursor[1] == '>')
        take(lexer, MPY__TOKEN_ARROW, 2);
    else if (kind)
        take(lexer, kind, 1 + doubled);
    else
        refuse_character(lexer);
}

/* Reads any token but a name. Returns false if there is space to skip first. */
static inline bool read_other(mpy__lexer *lexer)
{
    switch (*lexer->cursor) {
    case '(':
        open_bracket(lexer, MPY__TOKEN_OPEN_PAREN);
        break;
    case '[':
        open_bracket(lexer, MPY__TOKEN_OPEN_BRACKET);
        break;
    case '{':
        open_bracket(lexer, MPY__TOKEN_OPEN_BRACE);
        break;
    case ')':
        close_bracket(lexer, MPY__TOKEN_CLOSE_PAREN, '(');
        break;
    case ']':
        close_bracket(lexer, MPY__TOKEN_CLOSE_BRACKET, '[');
        break;
    case '}':
        close_bracket(lexer, MPY__TOKEN_CLOSE_BRACE, '{');
        break;
    case ',':
        take(lexer, MPY__TOKEN_COMMA, 1);
        break;
    case '.':
        read_dot(lexer);
        break;
    case '"':
    case '\'':
        mpy__read_strings(lexer);
        break;
    case '0' ... '9':
        read_number(lexer);
        break;
    case '\n':
        if (lexer->brackets.count != 0)
            return false;
        end_line(lexer);
        take(lexer, MPY__TOKEN_NEWLINE, 1);
        break;
    case '\0':
        if (lexer->insertions.count != 0)
            return false;
        read_end(lexer);
        break;
    case ' ':
    case '\t':
    case '\f':
    case '\v':
    case '#':
    case '\\':
        return false;
    default:
        read_operator(lexer);
    }
    return true;
}

static MPY__NOINLINE void read_any_token(mpy__lexer *lexer)
{
    for (;; mpy__lexer_skip_space(lexer)) {
        lexer->token.line = lexer->line;
        if (class_of(lexer->cursor) >= LETTER)
            return read_name(lexer);
        if (read_other(lexer))
            return;
    }
}

/*
 * The fast path, for the commonest tokens outside insertions. It only calls a function as the last
 * thing that it does, and so saves no registers.
 */

MPY__INLINE void take_at(mpy__lexer *lexer, const char *start, mpy__token_kind kind, size_t size)
{
    uint32_t offset = (uint32_t)(start - lexer->source);
    lexer->token.kind = kind;
    lexer->token.where = (mpy__span){ offset, offset + (uint32_t)size };
    lexer->cursor = start + size;
}

static MPY__NOINLINE void take_hashed_name(mpy__lexer *lexer, const char *start, size_t size,
                                           uint64_t hash)
{
    lexer->token.symbol = mpy__intern_hashed(lexer->compiler, (mpy__text){ start, size }, hash);
    take_at(lexer, start, lexer->token.symbol->token, size);
}

MPY__INLINE void read_short_name(mpy__lexer *lexer, const char *start)
{
    /* What may make the name longer, or a prefix of a string. */
    static const bool goes_on[256] = {
        ['"'] = true, ['\''] = true,        ['0' ... '9'] = true,   ['A' ... 'Z'] = true,
        ['_'] = true, ['a' ... 'z'] = true, [0x80 ... 0xFF] = true,
    };
    mpy__text name = { start, mpy__count_name_bytes(start) };
    if (MPY__UNLIKELY(goes_on[(uint8_t)start[name.size]]))
        return read_any_token(lexer);
    if (name.size > 16)
        __builtin_unreachable();
    uint64_t hash = mpy__padded_hash(name);
    mpy__symbol *symbol = *mpy__first_slot(&lexer->compiler->symbols, hash);
    if (MPY__UNLIKELY(!symbol || !mpy__is_symbol_of(symbol, name, hash)))
        return take_hashed_name(lexer, start, name.size, hash);
    lexer->token.symbol = symbol;
    take_at(lexer, start, symbol->token, name.size);
}

MPY__INLINE void read_opening(mpy__lexer *lexer, const char *start, mpy__token_kind kind)
{
    if (MPY__UNLIKELY(lexer->brackets.count == lexer->brackets.capacity))
        return read_any_token(lexer);
    lexer->brackets.items[lexer->brackets.count++] =
        (mpy__open_bracket){ *start, (uint32_t)(start - lexer->source) };
    take_at(lexer, start, kind, 1);
}

MPY__INLINE void read_closing(mpy__lexer *lexer, const char *start, mpy__token_kind kind,
                              char opening)
{
    uint32_t depth = lexer->brackets.count;
    if (MPY__UNLIKELY(depth == 0 || lexer->brackets.items[depth - 1].character != opening))
        return read_any_token(lexer);
    lexer->brackets.count--;
    take_at(lexer, start, kind, 1);
}

static void read_after_space(mpy__lexer *lexer);

MPY__INLINE void read_token(mpy__lexer *lexer)
{
    const char *start = lexer->cursor += *lexer->cursor == ' ';
    lexer->token.line = lexer->line;
    if (class_of(start) == LETTER)
        return read_short_name(lexer, start);
    switch (*start) {
    case '(':
        return read_opening(lexer, start, MPY__TOKEN_OPEN_PAREN);
    case '[':
        return read_opening(lexer, start, MPY__TOKEN_OPEN_BRACKET);
    case ')':
        return read_closing(lexer, start, MPY__TOKEN_CLOSE_PAREN, '(');
    case ']':
        return read_closing(lexer, start, MPY__TOKEN_CLOSE_BRACKET, '[');
    case ',':
        return take_at(lexer, start, MPY__TOKEN_COMMA, 1);
    case '.':
        return class_of(start + 1) == LETTER ? take_at(lexer, start, MPY__TOKEN_DOT, 1)
                                             : read_dot(lexer);
    case ':':
        return start[1] != '=' ? take_at(lexer, start, MPY__TOKEN_COLON, 1) : read_operator(lexer);
    case '=':
        return start[1] != '=' ? take_at(lexer, start, MPY__TOKEN_ASSIGN, 1) : read_operator(lexer);
    case '"':
    case '\'':
        return mpy__read_strings(lexer);
    case '0' ... '9':
        return read_number(lexer);
    case '\n':
        if (lexer->brackets.count != 0)
            return read_after_space(lexer);
        end_line(lexer);
        return take_at(lexer, start, MPY__TOKEN_NEWLINE, 1);
    case ' ':
    case '#':
        return read_after_space(lexer);
    case '+':
    case '-':
    case '*':
    case '%':
    case '<':
    case '>':
    case '!':
        return read_operator(lexer);
    default:
        return read_any_token(lexer);
    }
}

/* Before the next token there is more than a space. */
static MPY__NOINLINE void read_after_space(mpy__lexer *lexer)
{
    mpy__lexer_skip_space(lexer);
    mpy__lexer_advance(lexer);
}

static MPY__NOINLINE void advance_slowly(mpy__lexer *lexer)
{
    if (lexer->at_line_start && read_layout(lexer))
        return;
    if (lexer->insertions.count != 0)
        return read_any_token(lexer);
    if (class_of(lexer->cursor) != LETTER)
        return read_after_space(lexer);
    lexer->token.line = lexer->line;
    read_short_name(lexer, lexer->cursor);
}

/* Most lines are indented as the last one was, with spaces, and start with a name. */
static MPY__NOINLINE void start_next_line(mpy__lexer *lexer)
{
    const char *start = mpy__skip_spaces(lexer->cursor);
    if (class_of(start) != LETTER || (size_t)(start - lexer->cursor) != current_indent(lexer) ||
        lexer->pending_dedents != 0 || mpy__is_pedantic(lexer->compiler))
        return advance_slowly(lexer);
    lexer->at_line_start = false;
    lexer->cursor = start;
    lexer->token.line = lexer->line;
    read_short_name(lexer, start);
}

MPY__NOINLINE void mpy__lexer_advance(mpy__lexer *lexer)
{
    lexer->previous_end = lexer->token.where.end;
    if (MPY__LIKELY((lexer->insertions.count | lexer->at_line_start) == 0))
        read_token(lexer);
    else if (lexer->insertions.count == 0)
        start_next_line(lexer);
    else
        advance_slowly(lexer);
}

void mpy__lexer_start(mpy__lexer *lexer, mpy__compiler *compiler)
{
    *lexer = (mpy__lexer){ .compiler = compiler,
                           .source = compiler->source.bytes,
                           .cursor = compiler->source.bytes,
                           .line = 1,
                           .at_line_start = true };
    *MPY__PUSH(compiler, &lexer->indents) = 0;
    while (compiler->request->kind == MPY__SOURCE_EXPRESSION && class_of(lexer->cursor) == BLANK)
        lexer->cursor++;
    mpy__lexer_advance(lexer);
}
