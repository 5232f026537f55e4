/* The patterns of a match statement. The walk checks the names that they bind. */
#include "compile/parse/parser.h"
#include "compile/support.h"
#include "format/operator.h"

#include <math.h>

static mpy__node *parse_pattern(mpy__parser *parser);

/* Literals and values */

static bool is_imaginary(const mpy__node *number)
{
    return number->literal->tag == MPY__CONSTANT_COMPLEX;
}

/* A literal or a name. An f-string or t-string has become a call, or the source of one. */
static mpy__node *parse_plain_atom(mpy__parser *parser)
{
    mpy__node *node = mpy__parse_atom(parser);
    if (node->kind == MPY__NODE_POSTFIX || mpy__lexer_is_in_insertion(&parser->lexer))
        mpy__syntax_error(parser->compiler, node->where,
                          "patterns may only match literals and attribute lookups");
    return node;
}

static bool is_at_number(const mpy__parser *parser)
{
    const mpy__token *token = &parser->lexer.token;
    return token->kind == MPY__TOKEN_LITERAL && token->literal->tag != MPY__CONSTANT_STR &&
           token->literal->tag != MPY__CONSTANT_BYTES;
}

static mpy__node *parse_unsigned(mpy__parser *parser)
{
    if (!is_at_number(parser))
        mpy__fail_expecting(parser, "a number");
    return parse_plain_atom(parser);
}

/* The `+ 2j` of a complex literal. `real` is `magnitude`, or its negation. */
static mpy__node *parse_imaginary_part(mpy__parser *parser, mpy__node_start origin, mpy__node *real,
                                       const mpy__node *magnitude)
{
    if (is_imaginary(magnitude))
        mpy__syntax_error(parser->compiler, real->where, "real number required in complex literal");
    mpy__binary_op op = mpy__peek(parser) == MPY__TOKEN_PLUS ? MPY__OP_ADD : MPY__OP_SUBTRACT;
    mpy__advance(parser);
    real->next = parse_unsigned(parser);
    real->next->joiner = (uint8_t)op;
    if (!is_imaginary(real->next))
        mpy__syntax_error(parser->compiler, real->next->where,
                          "imaginary number required in complex literal");
    return mpy__list_node(parser, MPY__NODE_ARITHMETIC, origin,
                          (mpy__node_list){ .first = real, .count = 2 });
}

/* number: ['-'] NUMBER [('+' | '-') NUMBER] */
static mpy__node *parse_number(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    bool is_negative = mpy__accept(parser, MPY__TOKEN_MINUS);
    mpy__node *magnitude = parse_unsigned(parser), *number = magnitude;
    if (is_negative) {
        number = mpy__operand_node(parser, MPY__NODE_UNARY, origin, magnitude);
        number->variant = MPY__OP_NEGATIVE;
        number = mpy__fold_unary(parser, number);
    }
    if (mpy__peek(parser) != MPY__TOKEN_PLUS && mpy__peek(parser) != MPY__TOKEN_MINUS)
        return number;
    return parse_imaginary_part(parser, origin, number, magnitude);
}

/* constant: number | strings | 'None' | 'True' | 'False' */
static mpy__node *parse_constant(mpy__parser *parser)
{
    mpy__token_kind kind = mpy__peek(parser);
    if (kind == MPY__TOKEN_MINUS || is_at_number(parser))
        return parse_number(parser);
    if (kind != MPY__TOKEN_LITERAL && kind != MPY__TOKEN_STRING_WITH_FIELDS &&
        kind != MPY__TOKEN_NONE && kind != MPY__TOKEN_TRUE && kind != MPY__TOKEN_FALSE)
        mpy__fail_expecting(parser, "a pattern");
    return parse_plain_atom(parser);
}

/* dotted: NAME ('.' NAME)* */
static mpy__node *parse_dotted(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__node *name = parse_plain_atom(parser);
    if (name->is_substitution)
        mpy__syntax_error(parser->compiler, name->where,
                          "this pattern would assign to a const(); compare with it in a guard");
    mpy__list_builder attributes = { 0 };
    while (mpy__peek(parser) == MPY__TOKEN_DOT)
        mpy__list_add(&attributes, mpy__parse_attribute(parser));
    if (!attributes.last)
        return name;
    return mpy__pair_node(parser, MPY__NODE_POSTFIX, origin, name, attributes.list.first);
}

/* Captures */

static bool is_underscore(const mpy__node *name)
{
    return mpy__text_equal(name->symbol->text, MPY__TEXT("_"));
}

static mpy__node *capture_node(mpy__parser *parser, mpy__node_start origin, mpy__node *name)
{
    return mpy__pair_node(parser, MPY__NODE_CAPTURE_PATTERN, origin, NULL,
                          is_underscore(name) ? NULL : name);
}

static mpy__node *parse_target(mpy__parser *parser)
{
    mpy__node *name = mpy__parse_name(parser);
    if (is_underscore(name))
        mpy__syntax_error(parser->compiler, name->where, "cannot use '_' as a target");
    return name;
}

/* Sequences */

/* item: '*' NAME | pattern */
static mpy__node *parse_item(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    if (!mpy__accept(parser, MPY__TOKEN_STAR))
        return parse_pattern(parser);
    return mpy__operand_node(parser, MPY__NODE_STAR, origin,
                             capture_node(parser, origin, mpy__parse_name(parser)));
}

static bool ends_items(mpy__token_kind kind)
{
    return kind == MPY__TOKEN_CLOSE_PAREN || kind == MPY__TOKEN_CLOSE_BRACKET ||
           kind == MPY__TOKEN_COLON || kind == MPY__TOKEN_IF;
}

/* items: [item (',' item)* [',']]. One item with no comma stands for itself if `may_be_single`. */
static mpy__node *parse_items(mpy__parser *parser, mpy__node_start origin, bool may_be_single)
{
    mpy__list_builder items = { 0 };
    bool may_go_on = true;
    while (may_go_on && !ends_items(mpy__peek(parser))) {
        bool had_star = items.list.has_star;
        mpy__list_add(&items, parse_item(parser));
        if (had_star && items.last->kind == MPY__NODE_STAR)
            mpy__syntax_error(parser->compiler, items.last->where,
                              "multiple starred names in sequence pattern");
        may_go_on = mpy__accept(parser, MPY__TOKEN_COMMA);
    }
    if (may_be_single && items.list.count == 1 && !may_go_on) {
        if (items.list.has_star)
            mpy__fail_expecting_token(parser, MPY__TOKEN_COMMA);
        return items.last;
    }
    mpy__need_support(parser->compiler, MPY__SUPPORT_MATCH_SEQUENCE);
    return mpy__list_node(parser, MPY__NODE_SEQUENCE_PATTERN, origin, items.list);
}

static mpy__node *parse_bracketed(mpy__parser *parser, mpy__token_kind closing)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__advance(parser);
    mpy__node *node = parse_items(parser, origin, closing == MPY__TOKEN_CLOSE_PAREN);
    mpy__expect(parser, closing);
    return node;
}

/* Mappings */

/* A constant key in a form that is the same for equal ones, such as 1, 1.0 and True. */
typedef struct key {
    double real, imaginary;
    uint64_t tag;
    mpy__text content;
} key;

static key key_of_literal(const mpy__literal *literal)
{
    const int64_t exact_in_a_double = (int64_t)1 << 53;
    switch (literal->tag) {
    case MPY__CONSTANT_TRUE:
    case MPY__CONSTANT_FALSE:
        return (key){ .real = literal->tag == MPY__CONSTANT_TRUE, .content = MPY__TEXT("") };
    case MPY__CONSTANT_FLOAT:
        return (key){ .real = literal->number, .content = MPY__TEXT("") };
    case MPY__CONSTANT_COMPLEX:
        return (key){ .imaginary = literal->number, .content = MPY__TEXT("") };
    case MPY__CONSTANT_INT:
        if (literal->integer.size <= 1 && literal->only_limb <= (uint64_t)exact_in_a_double)
            return (key){ (double)mpy__literal_small_value(literal), .content = MPY__TEXT("") };
        return (key){ literal->integer.is_negative,
                      0,
                      1U + literal->tag,
                      { (const char *)literal->integer.limbs,
                        literal->integer.size * sizeof(mpy__limb) } };
    case MPY__CONSTANT_NONE:
        return (key){ .tag = 1U + literal->tag, .content = MPY__TEXT("") };
    default:
        return (key){ .tag = 1U + literal->tag, .content = literal->text };
    }
}

static key key_of(const mpy__node *constant)
{
    if (constant->kind == MPY__NODE_CONSTANT)
        return key_of_literal(constant->literal);
    bool is_negation = constant->kind == MPY__NODE_UNARY;
    key value = key_of(is_negation ? constant->operand : constant->list.first);
    if (is_negation)
        return (key){ -value.real, -value.imaginary, value.tag, value.content };
    const mpy__node *part = constant->list.first->next;
    value.imaginary = part->joiner == MPY__OP_ADD ? part->literal->number : -part->literal->number;
    return value;
}

static bool is_same_key(const void *first, const void *second)
{
    const key *a = first, *b = second;
    return a->real == b->real && a->imaginary == b->imaginary && a->tag == b->tag &&
           mpy__text_equal(a->content, b->content);
}

static void refuse_repeated_key(mpy__compiler *compiler, mpy__index *seen, const mpy__node *node)
{
    key *value = mpy__scratch(compiler, sizeof *value);
    *value = key_of(node);
    const double parts[] = { fabs(value->real), fabs(value->imaginary) };
    uint32_t hash = mpy__text_hash(value->content) +
                    mpy__text_hash((mpy__text){ (const char *)parts, sizeof parts });
    if (mpy__index_find(seen, hash, value, is_same_key))
        mpy__syntax_error(compiler, node->where, "mapping pattern checks duplicate key (%.*s)",
                          (int)(node->where.end - node->where.start),
                          compiler->source.bytes + node->where.start);
    mpy__index_add(compiler, seen, hash, value);
}

/* entry: (constant | NAME ('.' NAME)+) ':' pattern | '**' NAME */
static mpy__node *parse_entry(mpy__parser *parser, mpy__index *constants)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    if (mpy__accept(parser, MPY__TOKEN_DOUBLE_STAR)) {
        mpy__need_support(parser->compiler, MPY__SUPPORT_MATCH_REST);
        return mpy__operand_node(parser, MPY__NODE_DOUBLE_STAR, origin, parse_target(parser));
    }
    bool is_constant = mpy__peek(parser) != MPY__TOKEN_NAME;
    mpy__node *wanted = is_constant ? parse_constant(parser) : parse_dotted(parser);
    if (is_constant)
        refuse_repeated_key(parser->compiler, constants, wanted);
    else if (wanted->kind == MPY__NODE_NAME)
        mpy__syntax_error(parser->compiler, wanted->where,
                          "mapping pattern keys may only match literals and attribute lookups");
    mpy__expect(parser, MPY__TOKEN_COLON);
    mpy__need_support(parser->compiler, MPY__SUPPORT_MATCH_KEYS);
    return mpy__pair_node(parser, MPY__NODE_ENTRY, origin, wanted, parse_pattern(parser));
}

/* mapping: '{' [entry (',' entry)* [',']] '}', where nothing follows a '**' entry */
static MPY__NOINLINE mpy__node *parse_mapping(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__list_builder entries = { 0 };
    mpy__index constants = { 0 };
    mpy__advance(parser);
    for (bool may_go_on = true; may_go_on && mpy__peek(parser) != MPY__TOKEN_CLOSE_BRACE;) {
        mpy__list_add(&entries, parse_entry(parser, &constants));
        may_go_on = mpy__accept(parser, MPY__TOKEN_COMMA) && !entries.list.has_star;
    }
    mpy__expect(parser, MPY__TOKEN_CLOSE_BRACE);
    mpy__need_support(parser->compiler, MPY__SUPPORT_MATCH_MAPPING);
    return mpy__list_node(parser, MPY__NODE_MAPPING_PATTERN, origin, entries.list);
}

/* Classes */

/* argument: [NAME '='] pattern */
static mpy__node *parse_argument(mpy__parser *parser, mpy__symbol_set *keywords)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    if (mpy__peek(parser) != MPY__TOKEN_NAME ||
        mpy__lexer_next_kind(&parser->lexer) != MPY__TOKEN_ASSIGN) {
        mpy__node *pattern = parse_pattern(parser);
        if (keywords->count != 0)
            mpy__syntax_error(parser->compiler, pattern->where,
                              "positional patterns follow keyword patterns");
        return pattern;
    }
    mpy__node *name = mpy__parse_name(parser);
    if (!mpy__symbol_set_add(parser->compiler, keywords, name->symbol))
        mpy__syntax_error(parser->compiler, name->where,
                          "attribute name repeated in class pattern: %.*s",
                          MPY__TEXT_ARGS(name->symbol->text));
    mpy__advance(parser);
    return mpy__pair_node(parser, MPY__NODE_KEYWORD, origin, name, parse_pattern(parser));
}

/* class: dotted '(' [argument (',' argument)* [',']] ')', after the dotted name */
static MPY__NOINLINE mpy__node *parse_class(mpy__parser *parser, mpy__node_start origin,
                                            mpy__node *class)
{
    mpy__list_builder arguments = { 0 };
    mpy__symbol_set keywords = { 0 };
    mpy__advance(parser);
    for (bool may_go_on = true; may_go_on && mpy__peek(parser) != MPY__TOKEN_CLOSE_PAREN;) {
        mpy__list_add(&arguments, parse_argument(parser, &keywords));
        may_go_on = mpy__accept(parser, MPY__TOKEN_COMMA);
    }
    mpy__expect(parser, MPY__TOKEN_CLOSE_PAREN);
    mpy__need_support(parser->compiler, MPY__SUPPORT_MATCH_CLASS);
    return mpy__pair_node(parser, MPY__NODE_CLASS_PATTERN, origin, class, arguments.list.first);
}

/* Whole patterns */

/* A capture, a wildcard, a value or a class. */
static mpy__node *parse_named(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__node *dotted = parse_dotted(parser);
    if (mpy__peek(parser) == MPY__TOKEN_OPEN_PAREN)
        return parse_class(parser, origin, dotted);
    if (dotted->kind == MPY__NODE_NAME)
        return capture_node(parser, origin, dotted);
    return mpy__operand_node(parser, MPY__NODE_VALUE_PATTERN, origin, dotted);
}

static mpy__node *parse_alternative(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    switch (mpy__peek(parser)) {
    case MPY__TOKEN_NAME:
        return parse_named(parser);
    case MPY__TOKEN_OPEN_PAREN:
        return parse_bracketed(parser, MPY__TOKEN_CLOSE_PAREN);
    case MPY__TOKEN_OPEN_BRACKET:
        return parse_bracketed(parser, MPY__TOKEN_CLOSE_BRACKET);
    case MPY__TOKEN_OPEN_BRACE:
        return parse_mapping(parser);
    default:
        return mpy__operand_node(parser, MPY__NODE_VALUE_PATTERN, origin, parse_constant(parser));
    }
}

/* pattern: alternative ('|' alternative)* ['as' NAME] */
static mpy__node *parse_pattern(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    mpy__check_nesting(parser->compiler, parser->lexer.token.where);
    mpy__node_list alternatives = mpy__parse_separated(parser, parse_alternative, MPY__TOKEN_PIPE);
    for (const mpy__node *each = alternatives.first; each->next; each = each->next)
        mpy__refuse_irrefutable(parser->compiler, each);
    mpy__node *pattern = alternatives.count == 1
                             ? alternatives.first
                             : mpy__list_node(parser, MPY__NODE_OR_PATTERN, origin, alternatives);
    if (!mpy__accept(parser, MPY__TOKEN_AS))
        return pattern;
    return mpy__pair_node(parser, MPY__NODE_CAPTURE_PATTERN, origin, pattern, parse_target(parser));
}

mpy__node *mpy__parse_patterns(mpy__parser *parser)
{
    if (ends_items(mpy__peek(parser)))
        mpy__fail_expecting(parser, "a pattern");
    return parse_items(parser, mpy__node_start_of(parser), true);
}
