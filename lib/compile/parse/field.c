/*
 * f-strings and t-strings as Python 3.12 defines them: a field holds any expression, read by the
 * parser itself. Each becomes the call that mpy-cross would make of it (see string_fields.c):
 *
 *     f"a{x!r:{w}}"  ->  "a{!r:{}}".format(x, w)
 *     t"a{x!r:>5}"   ->  __template__(("a", ""), x, "x", "r", ">5")
 */
#include "base/dialect.h"
#include "compile/parse/parser.h"
#include "compile/parse/string_literal.h"
#include "compile/support.h"

/* A field, or the end of a string, with the text before it. */
typedef struct field {
    mpy__text before;
    mpy__node *value;   /* NULL at the end. */
    mpy__text source;   /* Of the value. */
    char conversion;    /* Or 0. */
    bool has_effects;   /* Evaluating it may change what an earlier field would show. */
    struct field *spec; /* Or NULL. */
    struct field *next;
} field;

/* Reading */

static field *parse_fields(mpy__parser *parser, mpy__string_run *run, bool is_spec);

/* Of the current token, which is one of those that end the parts of a field. */
static const char *token_start(const mpy__parser *parser)
{
    return parser->lexer.cursor - (mpy__peek(parser) == MPY__TOKEN_WALRUS ? 2 : 1);
}

static MPY__RAISES void refuse_field(mpy__parser *parser, const mpy__string_run *run,
                                     const char *message)
{
    mpy__syntax_error(parser->compiler, parser->lexer.token.where, "%c-string: %s",
                      run->flags & MPY__STRING_TEMPLATE ? 't' : 'f', message);
}

/* A colon ends the value, even in `{x:=5}` and `{x,:5}`. */
static mpy__node *parse_field_value(mpy__parser *parser, const mpy__string_run *run)
{
    if (mpy__peek(parser) == MPY__TOKEN_LAMBDA)
        refuse_field(parser, run, "lambda expressions are not allowed without parentheses");
    if (mpy__peek(parser) == MPY__TOKEN_YIELD)
        return mpy__parse_value(parser);
    if (!mpy__starts_expression(mpy__peek(parser)))
        refuse_field(parser, run, "valid expression required in a field");
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__list_builder items = { 0 };
    bool has_comma = false;
    do {
        mpy__list_add(&items, mpy__parse_starred_or(parser, mpy__parse_expression));
        if (!mpy__accept(parser, MPY__TOKEN_COMMA))
            break;
        has_comma = true;
    } while (mpy__starts_expression(mpy__peek(parser)));
    if (!has_comma && items.list.has_star)
        mpy__syntax_error(parser->compiler, items.last->where, "can't use starred expression here");
    return has_comma ? mpy__list_node(parser, MPY__NODE_TUPLE, origin, items.list) : items.last;
}

/* conversion: '!' ('s' | 'r' | 'a') */
static char parse_conversion(mpy__parser *parser, const mpy__string_run *run)
{
    const mpy__token *token = &parser->lexer.token;
    char letter = *parser->lexer.cursor;
    if (!mpy__accept(parser, MPY__TOKEN_EXCLAMATION))
        return '\0';
    if (token->kind != MPY__TOKEN_NAME || token->symbol->text.size != 1 || !strchr("sra", letter))
        refuse_field(parser, run, "invalid conversion character: expected 's', 'r', or 'a'");
    if (letter == 'a')
        mpy__require_extension(parser->compiler, token->where, "the conversion !a");
    mpy__advance(parser);
    return letter;
}

static mpy__text join_texts(mpy__compiler *compiler, mpy__text first, mpy__text second)
{
    mpy__bytes joined = { 0 };
    mpy__bytes_append(compiler, &joined, first);
    mpy__bytes_append(compiler, &joined, second);
    return mpy__bytes_text(&joined);
}

/* Where the source of a field starts, and how many comments the lexer had noted by then. */
typedef struct field_start {
    const char *cursor;
    uint32_t comment_count;
} field_start;

/* The source up to the current token, without its comments. */
static mpy__text source_since(mpy__parser *parser, const mpy__string_run *run, field_start start)
{
    mpy__token_kind kind = mpy__peek(parser);
    if (kind != MPY__TOKEN_ASSIGN && kind != MPY__TOKEN_EXCLAMATION && kind != MPY__TOKEN_COLON &&
        kind != MPY__TOKEN_WALRUS && kind != MPY__TOKEN_CLOSE_BRACE)
        refuse_field(parser, run, "expecting '}'");
    mpy__bytes source = { 0 };
    const char *next = start.cursor, *end = token_start(parser);
    for (uint32_t i = start.comment_count; i < parser->lexer.comments.count; i++) {
        const char *comment = parser->lexer.comments.items[i];
        /* It may have been noted twice, or in an insertion. */
        if ((uintptr_t)comment < (uintptr_t)next || (uintptr_t)comment >= (uintptr_t)end)
            continue;
        mpy__bytes_append(parser->compiler, &source, (mpy__text){ next, (size_t)(comment - next) });
        next = comment + strcspn(comment, "\n");
    }
    mpy__bytes_append(parser->compiler, &source, (mpy__text){ next, (size_t)(end - next) });
    return mpy__bytes_text(&source);
}

static mpy__text trimmed(const mpy__compiler *compiler, mpy__text source)
{
    bool trims = mpy__dialect_trims_interpolations(compiler->options->dialect);
    return trims ? mpy__without_trailing_space(source) : source;
}

/* field: '{' value ['='] [conversion] [':' spec] '}' */
static void parse_field(mpy__parser *parser, mpy__string_run *run, field *found)
{
    mpy__lexer *lexer = &parser->lexer;
    field_start start = { lexer->cursor + 1, lexer->comments.count };
    uint32_t effects_before = parser->effect_count;
    mpy__advance(parser);
    mpy__expect(parser, MPY__TOKEN_OPEN_BRACE);
    found->value = parse_field_value(parser, run);
    if (run->flags & MPY__STRING_TEMPLATE)
        found->source = trimmed(parser->compiler, source_since(parser, run, start));
    bool shows_source = mpy__accept(parser, MPY__TOKEN_ASSIGN);
    if (shows_source)
        found->before =
            join_texts(parser->compiler, found->before, source_since(parser, run, start));
    found->conversion = parse_conversion(parser, run);
    if (mpy__peek(parser) == MPY__TOKEN_COLON || mpy__peek(parser) == MPY__TOKEN_WALRUS) {
        lexer->cursor = token_start(parser) + 1;
        found->spec = parse_fields(parser, run, true);
        mpy__advance(parser);
    } else if (shows_source && !found->conversion) {
        found->conversion = 'r';
    }
    if (mpy__peek(parser) != MPY__TOKEN_CLOSE_BRACE)
        refuse_field(parser, run, "expecting '}'");
    found->has_effects = parser->effect_count != effects_before;
}

/* All of a run of strings, or a format spec up to its closing brace. */
static field *parse_fields(mpy__parser *parser, mpy__string_run *run, bool is_spec)
{
    mpy__compiler *compiler = parser->compiler;
    mpy__check_nesting(compiler, parser->lexer.token.where);
    field *first = NULL;
    for (field **rest = &first;; rest = &(*rest)->next) {
        parser->lexer.text.count = 0;
        bool has_field = is_spec ? mpy__read_spec_to_field(run) : mpy__read_strings_to_field(run);
        *rest = mpy__scratch_array(compiler, 1, sizeof(field));
        (*rest)->before = mpy__scratch_text(compiler, mpy__bytes_text(&parser->lexer.text));
        if (!has_field)
            return first;
        parser->lexer.open_fields++;
        parse_field(parser, run, *rest);
        parser->lexer.open_fields--;
    }
}

/* Building the calls */

/* What all the nodes for one string share. */
typedef struct builder {
    mpy__parser *parser;
    mpy__node_start origin;
} builder;

/* A call of str.format() that is being built. */
typedef struct format_call {
    mpy__bytes template;
    mpy__list_builder arguments;
} format_call;

static mpy__node *string_node(const builder *build, mpy__text text)
{
    mpy__node *node = MPY__NODE(build->parser, MPY__NODE_CONSTANT, build->origin, literal);
    node->literal = mpy__string_literal(build->parser->compiler, text);
    return node;
}

static mpy__node *symbol_node(const builder *build, mpy__node_kind kind, mpy__symbol *symbol)
{
    mpy__node *node = MPY__NODE(build->parser, kind, build->origin, symbol);
    node->symbol = symbol;
    return node;
}

/* `callee(arguments)`, or `callee.method(arguments)` */
static mpy__node *call_node(const builder *build, mpy__node *callee, mpy__node *method,
                            mpy__node_list arguments)
{
    mpy__node *call = mpy__list_node(build->parser, MPY__NODE_CALL, build->origin, arguments);
    mpy__fit_arguments(build->parser, call);
    if (method)
        method->next = call;
    return mpy__pair_node(build->parser, MPY__NODE_POSTFIX, build->origin, callee,
                          method ? method : call);
}

static mpy__node *finish_format_call(const builder *build, const format_call *call)
{
    mpy__symbol *format = mpy__intern(build->parser->compiler, MPY__TEXT("format"));
    return call_node(build, string_node(build, mpy__bytes_text(&call->template)),
                     symbol_node(build, MPY__NODE_ATTRIBUTE, format), call->arguments.list);
}

static void put(const builder *build, format_call *call, char character)
{
    *MPY__PUSH(build->parser->compiler, &call->template) = (uint8_t)character;
}

static void add_text(const builder *build, format_call *call, mpy__text text)
{
    for (size_t i = 0; i < text.size; i++) {
        put(build, call, text.bytes[i]);
        if (text.bytes[i] == '{' || text.bytes[i] == '}')
            put(build, call, text.bytes[i]);
    }
}

static void add_plain_field(const builder *build, format_call *call, mpy__node *value)
{
    mpy__bytes_append(build->parser->compiler, &call->template, MPY__TEXT("{}"));
    mpy__list_add(&call->arguments, value);
}

/* Whether str.format() can read the spec where it stands. */
static bool is_simple_spec(const field *spec)
{
    for (; spec; spec = spec->next)
        if (spec->spec || memchr(spec->before.bytes, '{', spec->before.size) ||
            memchr(spec->before.bytes, '}', spec->before.size))
            return false;
    return true;
}

/* MicroPython's str.format() has no !a. */
static mpy__node *call_ascii(const builder *build, mpy__node *value)
{
    mpy__compiler *compiler = build->parser->compiler;
    mpy__need_support(compiler, MPY__SUPPORT_ASCII);
    mpy__symbol *name = mpy__support_name(compiler, MPY__SUPPORT_ASCII);
    return call_node(build, symbol_node(build, MPY__NODE_NAME, name), NULL,
                     (mpy__node_list){ .first = value, .count = 1 });
}

static mpy__node *format_node(const builder *build, const field *first);

static void add_field(const builder *build, format_call *call, const field *each)
{
    bool calls_ascii = each->conversion == 'a' && !build->parser->compiler->follows_cpython;
    mpy__list_add(&call->arguments, calls_ascii ? call_ascii(build, each->value) : each->value);
    put(build, call, '{');
    if (each->conversion && !calls_ascii) {
        put(build, call, '!');
        put(build, call, each->conversion);
    }
    if (each->spec)
        put(build, call, ':');
    if (!is_simple_spec(each->spec)) {
        add_plain_field(build, call, format_node(build, each->spec));
    } else {
        for (const field *part = each->spec; part; part = part->next) {
            add_text(build, call, part->before);
            if (part->value)
                add_field(build, call, part);
        }
    }
    put(build, call, '}');
}

static mpy__node *formatted_early(const builder *build, const field *each)
{
    if (!each->conversion && !each->spec)
        return mpy__operand_node(build->parser, MPY__NODE_SNAPSHOT, build->origin, each->value);
    format_call call = { 0 };
    add_field(build, &call, each);
    return finish_format_call(build, &call);
}

/*
 * str.format() sees its arguments only when all are evaluated. So that `f"{stack} {stack.pop()}"`
 * shows the stack as it was, what comes before the last field with effects is formatted first.
 */
static mpy__node *format_node(const builder *build, const field *first)
{
    mpy__check_nesting(build->parser->compiler, build->parser->lexer.token.where);
    const field *last_effect = NULL;
    for (const field *each = first; each; each = each->next)
        last_effect = each->has_effects ? each : last_effect;
    format_call call = { 0 };
    for (const field *each = first; each; each = each->next) {
        add_text(build, &call, each->before);
        last_effect = each == last_effect ? NULL : last_effect;
        if (last_effect && each->value->kind != MPY__NODE_CONSTANT) {
            add_plain_field(build, &call, formatted_early(build, each));
        } else if (each->value) {
            add_field(build, &call, each);
        }
    }
    return finish_format_call(build, &call);
}

static mpy__node *conversion_node(const builder *build, char conversion)
{
    if (conversion)
        return string_node(build, (mpy__text){ &conversion, 1 });
    mpy__node *node = MPY__NODE(build->parser, MPY__NODE_CONSTANT, build->origin, literal);
    node->literal = mpy__literal_new(build->parser->compiler, MPY__CONSTANT_NONE);
    return node;
}

static mpy__node *spec_node(const builder *build, const field *spec)
{
    if (spec && spec->value)
        return format_node(build, spec);
    return string_node(build, spec ? spec->before : MPY__TEXT(""));
}

static mpy__node *template_node(const builder *build, const field *first)
{
    mpy__parser *parser = build->parser;
    mpy__list_builder strings = { 0 }, arguments = { 0 };
    for (const field *each = first; each; each = each->next)
        mpy__list_add(&strings, string_node(build, each->before));
    mpy__node *tuple = mpy__list_node(parser, MPY__NODE_TUPLE, build->origin, strings.list);
    mpy__list_add(&arguments, mpy__fold_tuple(parser, tuple, build->origin.line));
    for (const field *each = first; each->value; each = each->next) {
        mpy__list_add(&arguments, each->value);
        mpy__list_add(&arguments, string_node(build, each->source));
        mpy__list_add(&arguments, conversion_node(build, each->conversion));
        mpy__list_add(&arguments, spec_node(build, each->spec));
    }
    mpy__symbol *name = parser->compiler->words[MPY__WORD_TEMPLATE];
    return call_node(build, symbol_node(build, MPY__NODE_NAME, name), NULL, arguments.list);
}

mpy__node *mpy__parse_string_with_fields(mpy__parser *parser)
{
    builder build = { parser, mpy__node_start_of(parser) };
    mpy__string_run run;
    mpy__start_string_with_fields(&run, &parser->lexer);
    const field *first = parse_fields(parser, &run, false);
    mpy__advance(parser);
    return run.flags & MPY__STRING_TEMPLATE ? template_node(&build, first)
                                            : format_node(&build, first);
}
