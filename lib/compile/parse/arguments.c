/* Rearranges the arguments of calls that no call instruction can take as they are written. */
#include "base/dialect.h"
#include "compile/parse/parser.h"
#include "compile/parse/string_literal.h"

/* An instruction has a byte for each kind. A class statement adds two positional ones. */
enum { MOST_ARGUMENTS = UINT8_MAX, ADDED_BY_CLASS = 2, WIDEST_STAR_MASK = 62 };

typedef struct sorted_arguments {
    mpy__list_builder positional, keywords;
} sorted_arguments;

static bool is_keyword(const mpy__node *argument)
{
    return argument->kind == MPY__NODE_KEYWORD || argument->kind == MPY__NODE_DOUBLE_STAR;
}

/* Whether no positional argument stands where Python refuses it. The walk reports those. */
static bool is_in_valid_order(const mpy__compiler *compiler, const mpy__node *first)
{
    bool after_keyword = false, after_double_star = false;
    bool star_may_follow = mpy__dialect_allows_star_after_keyword(compiler->options->dialect);
    MPY__EACH (argument, first) {
        bool may_follow = argument->kind == MPY__NODE_STAR && star_may_follow && !after_double_star;
        if (after_keyword && !is_keyword(argument) && !may_follow)
            return false;
        after_keyword |= is_keyword(argument);
        after_double_star |= argument->kind == MPY__NODE_DOUBLE_STAR;
    }
    return true;
}

/* CPython too evaluates the `*a` of `f(k=1, *a)` first. */
static sorted_arguments sort_arguments(mpy__node *argument)
{
    sorted_arguments sorted = { 0 };
    for (mpy__node *next; argument; argument = next) {
        next = argument->next;
        argument->next = NULL;
        mpy__list_add(is_keyword(argument) ? &sorted.keywords : &sorted.positional, argument);
    }
    return sorted;
}

static bool has_late_star(const mpy__compiler *compiler, mpy__node_list positional)
{
    uint32_t bits = MPY__MIN(compiler->options->small_int_bits - 1, (uint32_t)WIDEST_STAR_MASK);
    uint32_t position = ADDED_BY_CLASS;
    MPY__EACH (argument, positional.has_star ? positional.first : NULL)
        if (position++ >= bits && argument->kind == MPY__NODE_STAR)
            return true;
    return false;
}

static mpy__node_start origin_of(const mpy__node *node)
{
    return (mpy__node_start){ 0, node->where.start };
}

/* `f(a, b)` becomes `f(*[a, b])`. */
static void pack_positional(mpy__parser *parser, mpy__list_builder *positional)
{
    mpy__node_start origin = origin_of(positional->list.first);
    mpy__node *list = mpy__list_node(parser, MPY__NODE_LIST, origin, positional->list);
    *positional = (mpy__list_builder){ 0 };
    mpy__list_add(positional, mpy__operand_node(parser, MPY__NODE_STAR, origin, list));
}

static mpy__node *entry_of(mpy__parser *parser, const mpy__node *keyword, mpy__symbol_set *seen)
{
    const mpy__node *name = keyword->pair.left;
    if (name->kind != MPY__NODE_NAME)
        mpy__syntax_error(parser->compiler, name->where, "LHS of keyword arg must be an id");
    if (!mpy__symbol_set_add(parser->compiler, seen, name->symbol))
        mpy__syntax_error(parser->compiler, name->where, "keyword argument repeated: %.*s",
                          MPY__TEXT_ARGS(name->symbol->text));
    mpy__node *key = MPY__NODE(parser, MPY__NODE_CONSTANT, origin_of(name), literal);
    key->literal = mpy__string_literal(parser->compiler, name->symbol->text);
    return mpy__pair_node(parser, MPY__NODE_ENTRY, origin_of(name), key, keyword->pair.right);
}

/* `f(a=1, b=2, **c)` becomes `f(**{"a": 1, "b": 2}, **c)`. */
static void pack_keywords(mpy__parser *parser, mpy__list_builder *keywords)
{
    mpy__list_builder packed = { 0 };
    mpy__symbol_set seen = { 0 };
    for (mpy__node *argument = keywords->list.first; argument;) {
        mpy__node_start origin = origin_of(argument);
        mpy__list_builder entries = { 0 };
        for (; argument && argument->kind == MPY__NODE_KEYWORD; argument = argument->next)
            mpy__list_add(&entries, entry_of(parser, argument, &seen));
        mpy__node *mapping;
        if (entries.last) {
            mapping = mpy__list_node(parser, MPY__NODE_DICT, origin, entries.list);
        } else {
            mapping = argument->operand;
            argument = argument->next;
        }
        mpy__list_add(&packed, mpy__operand_node(parser, MPY__NODE_DOUBLE_STAR, origin, mapping));
    }
    *keywords = packed;
}

void mpy__pack_arguments(mpy__parser *parser, mpy__node *call)
{
    mpy__compiler *compiler = parser->compiler;
    if (compiler->options->flags & MPY_COMPILE_STRICT ||
        !is_in_valid_order(compiler, call->list.first))
        return;
    sorted_arguments sorted = sort_arguments(call->list.first);
    if (sorted.positional.list.count > MOST_ARGUMENTS ||
        (mpy__dialect_allows_late_star(compiler->options->dialect) &&
         has_late_star(compiler, sorted.positional.list)))
        pack_positional(parser, &sorted.positional);
    if (sorted.keywords.list.count > MOST_ARGUMENTS)
        pack_keywords(parser, &sorted.keywords);
    for (mpy__node *keyword = sorted.keywords.list.first; keyword; keyword = keyword->next)
        mpy__list_add(&sorted.positional, keyword);
    call->list = sorted.positional.list;
}
