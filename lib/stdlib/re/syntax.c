/*
 * Python's syntax for patterns and templates.
 *
 * A pattern is parsed in full and written out again, so none of PCRE2's own extensions is within a
 * script's reach. The result has a callout wherever matching can start or resume after
 * backtracking, which is where the engine charges steps.
 */
#include "stdlib/re/re.h"

#include "base/utf8.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"

#define CALLOUT "(?C)"

enum { END = -1, MAX_REPEAT = 65535, MAX_PATTERN_SIZE = 1 << 20 };

typedef struct parser {
    mpy_vm *vm;
    const char *next;
    const char *end;
    bool is_text;
    bool is_verbose;
    mpy__re_pattern *pattern; /* NULL for a template. */
    mpy__writer out;
} parser;

static void parse_alternatives(parser *self);

static void parser_start(mpy_vm *vm, parser *self, mpy__text source, bool is_text)
{
    *self = (parser){ vm, source.bytes, source.bytes + source.size, .is_text = is_text };
    mpy__writer_start(vm, &self->out);
    mpy__charge(vm, source.size);
}

static MPY__RAISES void fail(const parser *self, const char *reason)
{
    mpy__raise(self->vm, &mpy__type_ValueError, "error in regex: %s", reason);
}

static int peek_at(const parser *self, size_t ahead)
{
    return (size_t)(self->end - self->next) > ahead ? (uint8_t)self->next[ahead] : END;
}

static int peek(const parser *self)
{
    return peek_at(self, 0);
}

static bool accept(parser *self, const char *expected)
{
    size_t size = strlen(expected);
    bool is_there = (size_t)(self->end - self->next) >= size && !memcmp(self->next, expected, size);
    self->next += is_there ? size : 0;
    return is_there;
}

static bool is_one_of(int character, const char *set)
{
    return character > 0 && character < 0x80 && strchr(set, character);
}

static bool is_digit(int character, int base)
{
    return character >= '0' && character < '0' + base;
}

static bool is_letter(int character)
{
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

static uint32_t read_character(parser *self)
{
    if (peek(self) == END)
        fail(self, "unexpected end");
    uint32_t character = self->is_text ? mpy__utf8_decode(self->next) : (uint8_t)*self->next;
    self->next += self->is_text ? mpy__utf8_width(*self->next) : 1;
    return character;
}

/* Up to `max_digits`, and -1 if there is none. A huge number comes out as merely large. */
static int64_t read_number(parser *self, int base, size_t max_digits)
{
    int64_t number = -1;
    for (; max_digits > 0 && is_digit(peek(self), base); max_digits--) {
        number = MPY__MAX(number, 0) * base + (*self->next++ - '0');
        number = MPY__MIN(number, INT32_MAX);
    }
    return number;
}

static uint32_t read_hex(parser *self, int digits)
{
    uint32_t character = 0;
    for (; digits > 0; digits--) {
        int digit = mpy__hex_digit_value(read_character(self));
        if (digit < 0)
            fail(self, "incomplete escape");
        character = character << 4 | (uint32_t)digit;
    }
    if (character > MPY__CODE_POINT_MAX)
        fail(self, "bad escape");
    return character;
}

/* After a backslash: the character that it stands for. */
static uint32_t read_escaped_character(parser *self)
{
    static const char letters[] = "abfnrtv";
    if (is_digit(peek(self), 8)) {
        int64_t octal = read_number(self, 8, 3);
        if (octal > UINT8_MAX)
            fail(self, "octal escape out of range");
        return (uint32_t)octal;
    }
    int character = (int)read_character(self);
    if (is_one_of(character, letters))
        return (uint32_t) "\a\b\f\n\r\t\v"[strchr(letters, character) - letters];
    if (character == 'x')
        return read_hex(self, 2);
    if (self->is_text && is_one_of(character, "uU"))
        return read_hex(self, character == 'u' ? 4 : 8);
    if (is_letter(character) || is_digit(character, 10))
        fail(self, "bad escape");
    return (uint32_t)character;
}

/* After a backslash: digits name a group, unless they start with 0 or are three octal ones. */
static bool is_at_group_number(const parser *self)
{
    bool is_octal =
        is_digit(peek(self), 8) && is_digit(peek_at(self, 1), 8) && is_digit(peek_at(self, 2), 8);
    return is_digit(peek(self), 10) && peek(self) != '0' && !is_octal;
}

static mpy__obj read_name(parser *self, const char *terminator)
{
    const char *first = self->next;
    for (int c; (c = peek(self)) == '_' || c >= 0x80 || is_letter(c) || is_digit(c, 10);)
        self->next++;
    mpy__text name = { first, (size_t)(self->next - first) };
    if (name.size == 0 || is_digit(*first, 10) || !accept(self, terminator))
        fail(self, "bad group name");
    return mpy__str_decode(self->vm, name);
}

static int64_t checked_group(const parser *self, const mpy__re_pattern *pattern, int64_t group)
{
    if (group < 0 || (size_t)group > pattern->group_count)
        fail(self, "invalid group reference");
    return group;
}

/* (number | name) terminator */
static int64_t read_group(parser *self, const mpy__re_pattern *pattern, const char *terminator)
{
    int64_t group = read_number(self, 10, SIZE_MAX);
    if (group >= 0)
        return checked_group(self, pattern, accept(self, terminator) ? group : -1);
    mpy__obj number = mpy__dict_get(self->vm, pattern->group_names, read_name(self, terminator));
    return checked_group(self, pattern, number ? mpy__small_value(number) : -1);
}

/* Patterns */

static void emit(parser *self, const char *text)
{
    mpy__write_string(&self->out, text);
}

static void emit_literal(parser *self, uint32_t character)
{
    self->pattern->is_wide |= self->is_text && character >= 0x80;
    if (is_letter((int)character))
        mpy__write_byte(&self->out, (char)character);
    else
        mpy__write_format(&self->out, "\\x{%x}", character);
}

/* Passes on an escape that has one of these letters, and means the same to PCRE2. */
static bool pass_escape(parser *self, const char *letters)
{
    if (peek(self) != '\\' || !is_one_of(peek_at(self, 1), letters))
        return false;
    mpy__write(&self->out, (mpy__text){ self->next, 2 });
    self->next += 2;
    return true;
}

static void parse_literal(parser *self)
{
    emit_literal(self, accept(self, "\\") ? read_escaped_character(self) : read_character(self));
}

/* '[' '^'? (category | literal ('-' literal)?)+ ']' */
static void parse_set(parser *self)
{
    emit(self, accept(self, "^") ? "[^" : "[");
    do {
        if (pass_escape(self, "dDsSwW"))
            continue;
        parse_literal(self);
        if (peek_at(self, 1) != ']' && accept(self, "-")) {
            emit(self, "-");
            parse_literal(self);
        }
    } while (!accept(self, "]"));
    emit(self, "]");
}

static uint32_t read_flags(parser *self)
{
    static const char letters[] = "imsuxa";
    static const uint32_t flags[] = { MPY__RE_IGNORECASE, MPY__RE_MULTILINE, MPY__RE_DOTALL,
                                      MPY__RE_UNICODE,    MPY__RE_VERBOSE,   MPY__RE_ASCII };
    uint32_t found = 0;
    while (is_one_of(peek(self), letters))
        found |= flags[strchr(letters, *self->next++) - letters];
    return found;
}

static void emit_flags(parser *self, uint32_t flags)
{
    emit(self, flags & MPY__RE_IGNORECASE ? "i" : "");
    emit(self, flags & MPY__RE_MULTILINE ? "m" : "");
    emit(self, flags & MPY__RE_DOTALL ? "s" : "");
}

/* flags ('-' flags)? ':' */
static void parse_scoped_flags(parser *self)
{
    uint32_t added = read_flags(self);
    uint32_t removed = accept(self, "-") ? read_flags(self) : 0;
    if (!accept(self, ":") || (added | removed) & (MPY__RE_ASCII | MPY__RE_UNICODE))
        fail(self, "unknown extension");
    self->is_verbose =
        (self->is_verbose || added & MPY__RE_VERBOSE) && !(removed & MPY__RE_VERBOSE);
    emit(self, "(?");
    emit_flags(self, added);
    emit(self, removed & ~(uint32_t)MPY__RE_VERBOSE ? "-" : "");
    emit_flags(self, removed);
    emit(self, ":");
}

static void open_capture(parser *self, mpy__obj name)
{
    mpy__obj number = mpy__small((int64_t)++self->pattern->group_count);
    if (name && mpy__dict_get(self->vm, self->pattern->group_names, name))
        fail(self, "redefinition of group name");
    if (name)
        mpy__dict_set(self->vm, self->pattern->group_names, name, number);
    emit(self, "(");
}

/* What follows "(?" in a group. */
static void open_extension(parser *self)
{
    static const char *const shared[] = { "=", "!", "<=", "<!", ">" };
    for (size_t i = 0; i < MPY__COUNT(shared); i++) {
        if (accept(self, shared[i])) {
            mpy__write_format(&self->out, "(?%s", shared[i]);
            return;
        }
    }
    if (accept(self, "P<"))
        open_capture(self, read_name(self, ">"));
    else if (accept(self, "("))
        mpy__write_format(&self->out, "(?(%d)", (int)read_group(self, self->pattern, ")"));
    else
        parse_scoped_flags(self);
}

/* '(' ('?' extension)? alternatives ')' */
static void parse_group(parser *self)
{
    bool was_verbose = self->is_verbose;
    mpy__check_stack(self->vm);
    if (accept(self, "?"))
        open_extension(self);
    else
        open_capture(self, MPY__NULL);
    parse_alternatives(self);
    if (!accept(self, ")"))
        fail(self, "missing )");
    emit(self, ")");
    self->is_verbose = was_verbose;
}

static void emit_reference(parser *self, int64_t group)
{
    mpy__write_format(&self->out, "\\g{%d}", (int)group);
}

static void parse_escape(parser *self)
{
    if (accept(self, "Z") || accept(self, "z"))
        emit(self, "\\z");
    else if (is_at_group_number(self))
        emit_reference(self, checked_group(self, self->pattern, read_number(self, 10, 2)));
    else
        emit_literal(self, read_escaped_character(self));
}

static void parse_atom(parser *self)
{
    if (pass_escape(self, "dDsSwWbBA"))
        return;
    if (accept(self, "\\"))
        parse_escape(self);
    else if (accept(self, "(?P="))
        emit_reference(self, read_group(self, self->pattern, ")"));
    else if (accept(self, "("))
        parse_group(self);
    else if (accept(self, "["))
        parse_set(self);
    else if (is_one_of(peek(self), ".^$"))
        mpy__write_byte(&self->out, *self->next++);
    else
        parse_literal(self);
}

/* '{' (count | least? ',' most?) '}'. Any other brace is a literal. */
static bool parse_bounds(parser *self)
{
    const char *first = self->next++;
    int64_t least = read_number(self, 10, SIZE_MAX);
    bool has_comma = accept(self, ",");
    int64_t most = has_comma ? read_number(self, 10, SIZE_MAX) : least;
    if ((least < 0 && !has_comma) || !accept(self, "}")) {
        self->next = first;
        return false;
    }
    if (MPY__MAX(least, most) > MAX_REPEAT)
        fail(self, "repetition count is too large");
    mpy__write_format(&self->out, "{%d,", (int)MPY__MAX(least, 0));
    if (most >= 0)
        mpy__write_format(&self->out, "%d", (int)most);
    emit(self, "}");
    return true;
}

/* ('*' | '+' | '?' | bounds) ('?' | '+')? */
static bool parse_quantifier(parser *self)
{
    if (is_one_of(peek(self), "*+?"))
        mpy__write_byte(&self->out, *self->next++);
    else if (peek(self) != '{' || !parse_bounds(self))
        return false;
    if (is_one_of(peek(self), "?+"))
        mpy__write_byte(&self->out, *self->next++);
    emit(self, CALLOUT);
    return true;
}

static void skip_comments(parser *self)
{
    for (;;) {
        if (accept(self, "(?#")) {
            while (read_character(self) != ')')
                continue;
        } else if (self->is_verbose && accept(self, "#")) {
            while (peek(self) != END && peek(self) != '\n')
                self->next++;
        } else if (self->is_verbose && is_one_of(peek(self), " \t\n\r\v\f")) {
            self->next++;
        } else {
            return;
        }
    }
}

/* (atom quantifier?)* */
static void parse_sequence(parser *self)
{
    emit(self, CALLOUT);
    for (skip_comments(self); peek(self) != END && !is_one_of(peek(self), "|)");
         skip_comments(self)) {
        if (parse_quantifier(self))
            fail(self, "nothing to repeat");
        parse_atom(self);
        skip_comments(self);
        parse_quantifier(self);
    }
}

/* sequence ('|' sequence)* */
static void parse_alternatives(parser *self)
{
    for (parse_sequence(self); accept(self, "|"); parse_sequence(self))
        emit(self, "|");
}

/* ('(?' flags ')')* */
static uint32_t read_global_flags(parser *self)
{
    uint32_t all = 0;
    for (const char *first = self->next; accept(self, "(?"); first = self->next) {
        uint32_t flags = read_flags(self);
        if (flags == 0 || !accept(self, ")")) {
            self->next = first;
            break;
        }
        all |= flags;
    }
    return all;
}

void mpy__re_translate(mpy_vm *vm, mpy__re_pattern *pattern)
{
    parser self;
    parser_start(vm, &self, mpy__expect_data(vm, pattern->source), mpy__is_str(pattern->source));
    if (self.end - self.next > MAX_PATTERN_SIZE)
        fail(&self, "regular expression is too large");
    self.pattern = pattern;
    pattern->is_text = self.is_text;
    pattern->group_names = mpy__dict_new(vm, 0);
    pattern->flags = pattern->given_flags | read_global_flags(&self);
    if (pattern->is_text && !(pattern->flags & MPY__RE_ASCII))
        pattern->flags |= MPY__RE_UNICODE;
    self.is_verbose = pattern->flags & MPY__RE_VERBOSE;
    parse_alternatives(&self);
    if (peek(&self) != END)
        fail(&self, "unbalanced parenthesis");
    pattern->translation = mpy__writer_bytes(&self.out);
}

/* Templates */

/* After a backslash: the group that it refers to, or -1 after writing what it stands for. */
static int64_t parse_template_escape(parser *self, const mpy__re_pattern *pattern)
{
    if (accept(self, "g<"))
        return read_group(self, pattern, ">");
    if (is_at_group_number(self))
        return checked_group(self, pattern, read_number(self, 10, 2));
    int next = peek(self);
    if (is_one_of(next, "xuU"))
        fail(self, "bad escape");
    if (next != END && next != '\\' && !is_letter(next) && !is_digit(next, 10))
        mpy__write_byte(&self->out, '\\');
    else if (self->is_text)
        mpy__write_code_point(&self->out, read_escaped_character(self));
    else
        mpy__write_byte(&self->out, (char)read_escaped_character(self));
    return -1;
}

static void end_literal(parser *self, mpy__list *parts)
{
    if (self->out.size > 0)
        mpy__list_append(self->vm, parts, mpy__bytes_new(self->vm, mpy__writer_text(&self->out)));
    self->out.size = 0;
}

mpy__obj mpy__re_parse_template(mpy_vm *vm, const mpy__re_pattern *pattern, mpy__obj template)
{
    parser self;
    parser_start(vm, &self, mpy__re_expect_kind(vm, pattern, template), pattern->is_text);
    mpy__list *parts = mpy__list_new(vm, 0, NULL);
    while (peek(&self) != END) {
        if (!accept(&self, "\\")) {
            mpy__write_byte(&self.out, *self.next++);
            continue;
        }
        int64_t group = parse_template_escape(&self, pattern);
        if (group >= 0) {
            end_literal(&self, parts);
            mpy__list_append(vm, parts, mpy__small(group));
        }
    }
    end_literal(&self, parts);
    return MPY__OBJ(parts);
}
