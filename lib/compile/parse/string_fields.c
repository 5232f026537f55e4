/*
 * The fields of f-strings and t-strings for boards, which are rewritten as the source of a call:
 *
 *     f"a{x!r:{w}}"  ->  "a{!r:{}}".format((x),(w),)
 *     t"a{x!r:>5}"   ->  __template__(("a","",),(x),"x","r",">5",)
 */
#include "compile/parse/string_literal.h"

/* With so many fields, the arguments of __template__() go in one tuple. */
enum { MANY_FIELDS = 64 };

typedef struct field {
    mpy__text whole;      /* With the `=` of `{x=}`. */
    mpy__text expression; /* Without it. */
} field;

static void add_source(const mpy__string_run *run, mpy__bytes *output, const char *source)
{
    mpy__bytes_append(run->lexer->compiler, output, mpy__text_of(source));
}

static bool is_space(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

mpy__text mpy__without_trailing_space(mpy__text text)
{
    while (text.size > 0 && is_space(text.bytes[text.size - 1]))
        text.size--;
    return text;
}

static bool is_conversion(const char *cursor)
{
    return cursor[0] == '!' && (cursor[1] == 'r' || cursor[1] == 's') &&
           (cursor[2] == ':' || cursor[2] == '}');
}

/* The last quote of a string that starts at `cursor`, or `cursor` if that is never closed. */
static const char *skip_quoted(const char *cursor)
{
    size_t quotes = cursor[1] == *cursor && cursor[2] == *cursor ? 3 : 1;
    for (const char *end = cursor + quotes; *end != '\0' && (*end != '\n' || quotes == 3); end++) {
        if (strncmp(end, cursor, quotes) == 0)
            return end + quotes - 1;
        end += end[0] == '\\' && end[1] != '\0' && end[1] != '\n';
    }
    return cursor;
}

/* Moves to the last character of a string or comment, if one starts here. */
static void skip_opaque(mpy__lexer *lexer)
{
    const char *next = lexer->cursor, *last = next;
    if (*next == '#')
        last = next + strcspn(next, "\n") - 1;
    else if ((*next == '"' || *next == '\'') && next[-1] != '\\')
        last = skip_quoted(next);
    for (; lexer->cursor != last; lexer->cursor++)
        lexer->line += *lexer->cursor == '\n';
}

/* Moves to the end of an expression. mpy-cross overlooks parentheses, quotes and comments. */
static void skip_expression(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    bool thorough = !(lexer->compiler->options->flags & MPY_COMPILE_STRICT);
    for (size_t depth = 0;; lexer->cursor++) {
        char next = *lexer->cursor;
        if (next == '\0')
            mpy__string_error(run, "a '{' in this string was never closed");
        if (depth == 0 && (next == ':' || next == '}' || is_conversion(lexer->cursor)))
            return;
        if (depth == 0 && thorough && next == '!' && lexer->cursor[1] != '=') {
            run->needs_parser = true;
            return;
        }
        if (next == '[' || next == '{' || (thorough && next == '('))
            depth++;
        else if (next == ']' || next == '}' || (thorough && next == ')'))
            depth -= depth > 0;
        else if (thorough)
            skip_opaque(lexer);
        lexer->line += next == '\n';
    }
}

/* Reads from the `{` to the end of the expression, and adds that to the arguments. */
static field read_field(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    const char *start = ++lexer->cursor;
    skip_expression(run);
    mpy__text whole = { start, (size_t)(lexer->cursor - start) };
    mpy__text trimmed = mpy__without_trailing_space(whole);
    field found = { whole, whole };
    if (trimmed.size > 0 && start[trimmed.size - 1] == '=') {
        found.expression.size = trimmed.size - 1;
        if (trimmed.size != whole.size)
            mpy__require_extension(lexer->compiler, mpy__lexer_span(lexer, start, lexer->cursor),
                                   "a space after '=' in a field");
    }
    if (mpy__without_trailing_space(found.expression).size == 0 &&
        (found.expression.size == 0 || (run->flags & MPY__STRING_TEMPLATE)))
        mpy__string_error(run, "malformed f-string: a field is empty");
    add_source(run, &lexer->arguments, "(");
    mpy__bytes_append(lexer->compiler, &lexer->arguments, found.expression);
    add_source(run, &lexer->arguments, "),");
    run->field_count++;
    return found;
}

static bool shows_its_source(field found)
{
    return found.whole.size != found.expression.size;
}

/* f-strings */

/* Appends text that must survive str.format(). */
static void append_doubling_braces(mpy__lexer *lexer, mpy__text text)
{
    for (size_t i = 0; i < text.size; i++) {
        *MPY__PUSH(lexer->compiler, &lexer->text) = (uint8_t)text.bytes[i];
        if (text.bytes[i] == '{' || text.bytes[i] == '}')
            *MPY__PUSH(lexer->compiler, &lexer->text) = (uint8_t)text.bytes[i];
    }
}

void mpy__read_format_brace(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    if (lexer->cursor[0] == '}' || lexer->cursor[1] == '{') {
        const char *braces = lexer->cursor[0] == '}' ? "}" : "{{";
        add_source(run, &lexer->text, braces);
        lexer->cursor += strlen(braces);
        return;
    }
    field found = read_field(run);
    /* mpy-cross forgets the !r of `{x=}`. It refuses `{x = }`, so that can be right. */
    bool exact = lexer->cursor[-1] != '=';
    if (shows_its_source(found) && exact)
        append_doubling_braces(lexer, found.whole);
    else if (shows_its_source(found))
        mpy__bytes_append(lexer->compiler, &lexer->text, found.whole);
    bool implies_repr = shows_its_source(found) && exact && *lexer->cursor == '}';
    add_source(run, &lexer->text, implies_repr ? "{!r" : "{");
}

void mpy__insert_format_call(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    mpy__bytes *call = &lexer->strings;
    add_source(run, call, ".format(");
    mpy__bytes_append(lexer->compiler, call, mpy__bytes_text(&lexer->arguments));
    add_source(run, call, ")");
    mpy__lexer_insert(lexer, mpy__bytes_text(call));
}

/* t-strings */

/* Writes the source of a string with the value `text`, and a comma. */
static void write_quoted(const mpy__string_run *run, mpy__bytes *output, mpy__text text)
{
    static const char *const escapes['\\' + 1] = {
        ['\0'] = "\\000", ['\n'] = "\\n", ['"'] = "\\\"", ['\\'] = "\\\\"
    };
    add_source(run, output, "\"");
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = (uint8_t)text.bytes[i];
        if (byte < MPY__COUNT(escapes) && escapes[byte])
            add_source(run, output, escapes[byte]);
        else
            *MPY__PUSH(run->lexer->compiler, output) = byte;
    }
    add_source(run, output, "\",");
}

static void end_fixed_part(mpy__string_run *run)
{
    write_quoted(run, &run->lexer->strings, mpy__bytes_text(&run->lexer->text));
    run->lexer->text.count = 0;
    /* mpy-cross counts these lines a second time. */
    for (; run->continued_lines > 0; run->continued_lines--)
        add_source(run, &run->lexer->strings, "\n");
}

static void read_conversion(mpy__string_run *run, field found)
{
    mpy__lexer *lexer = run->lexer;
    if (*lexer->cursor == '!') {
        write_quoted(run, &lexer->arguments, (mpy__text){ lexer->cursor + 1, 1 });
        lexer->cursor += 2;
    } else {
        bool implies_repr = shows_its_source(found) && *lexer->cursor == '}';
        add_source(run, &lexer->arguments, implies_repr ? "\"r\"," : "None,");
    }
}

/* Writes the spec as a literal on one line, in the quotes that it stood in. */
static void write_format_spec(const mpy__string_run *run, mpy__text spec)
{
    mpy__bytes *output = &run->lexer->arguments;
    const char quote[] = { run->piece.quote, '\0' };
    add_source(run, output, memchr(spec.bytes, '{', spec.size) ? "f" : "");
    add_source(run, output, quote);
    for (const char *next = spec.bytes; next < spec.bytes + spec.size; next++) {
        if (*next == '\\' && (run->piece.flags & MPY__STRING_RAW))
            add_source(run, output, "\\\\");
        else if (*next == '\\')
            mpy__bytes_append(run->lexer->compiler, output, (mpy__text){ next++, 2 });
        else if (*next == '\n')
            add_source(run, output, "\\n");
        else
            *MPY__PUSH(run->lexer->compiler, output) = (uint8_t)*next;
    }
    add_source(run, output, quote);
    add_source(run, output, ",");
}

/* Reads up to and including the `}`. */
static void read_format_spec(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    const char *start = lexer->cursor += *lexer->cursor == ':';
    for (size_t depth = 0; depth > 0 || *lexer->cursor != '}'; lexer->cursor++) {
        if (*lexer->cursor == '\0' || (*lexer->cursor == '\n' && !run->piece.is_triple))
            mpy__string_error(run, "malformed f-string: a format spec was never closed");
        lexer->line += *lexer->cursor == '\n';
        depth += (*lexer->cursor == '{') - (*lexer->cursor == '}');
    }
    write_format_spec(run, (mpy__text){ start, (size_t)(lexer->cursor++ - start) });
}

void mpy__read_template_brace(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    if (lexer->cursor[1] == lexer->cursor[0]) {
        *MPY__PUSH(lexer->compiler, &lexer->text) = (uint8_t)lexer->cursor[0];
        lexer->cursor += 2;
        return;
    }
    if (lexer->cursor[0] == '}')
        mpy__string_error(run, "malformed f-string: a single '}' must be written '}}'");
    field found = read_field(run);
    if (run->needs_parser)
        return;
    if (shows_its_source(found))
        mpy__bytes_append(lexer->compiler, &lexer->text, found.whole);
    end_fixed_part(run);
    write_quoted(run, &lexer->arguments, mpy__without_trailing_space(found.expression));
    read_conversion(run, found);
    read_format_spec(run);
}

void mpy__insert_template_call(mpy__string_run *run)
{
    mpy__lexer *lexer = run->lexer;
    bool in_tuple = run->field_count >= MANY_FIELDS;
    end_fixed_part(run);
    mpy__bytes *call = &lexer->text;
    add_source(run, call, "((");
    mpy__bytes_append(lexer->compiler, call, mpy__bytes_text(&lexer->strings));
    add_source(run, call, in_tuple ? "),(" : "),");
    mpy__bytes_append(lexer->compiler, call, mpy__bytes_text(&lexer->arguments));
    add_source(run, call, in_tuple ? "))" : ")");
    mpy__lexer_insert(lexer, mpy__bytes_text(call));
}
