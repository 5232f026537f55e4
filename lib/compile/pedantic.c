/* The checks of the python dialect that need only the tree. Those of scopes are in the walk. */
#include "compile/pedantic.h"

static const char *constant_name(const mpy__literal *literal)
{
    static const char *const names[] = {
        [MPY__CONSTANT_NONE] = "None",
        [MPY__CONSTANT_FALSE] = "False",
        [MPY__CONSTANT_TRUE] = "True",
        [MPY__CONSTANT_ELLIPSIS] = "ellipsis",
    };
    return literal->tag < MPY__COUNT(names) ? names[literal->tag] : "literal";
}

static const char *postfix_name(const mpy__node *trailer)
{
    return trailer->kind == MPY__NODE_CALL        ? "function call"
           : trailer->kind == MPY__NODE_ATTRIBUTE ? "attribute"
                                                  : "subscript";
}

const char *mpy__expression_name(const mpy__node *node)
{
    static const char *const comprehensions[] = {
        [MPY__NODE_TUPLE] = "generator expression",
        [MPY__NODE_LIST] = "list comprehension",
        [MPY__NODE_SET] = "set comprehension",
        [MPY__NODE_DICT] = "dict comprehension",
    };
    static const char *const names[] = {
        [MPY__NODE_NAME] = "name",
        [MPY__NODE_COMPARISON] = "comparison",
        [MPY__NODE_CONDITIONAL] = "conditional expression",
        [MPY__NODE_WALRUS] = "named expression",
        [MPY__NODE_TUPLE] = "tuple",
        [MPY__NODE_LIST] = "list",
        [MPY__NODE_SET] = "set display",
        [MPY__NODE_DICT] = "dict literal",
        [MPY__NODE_LAMBDA] = "lambda",
        [MPY__NODE_YIELD] = "yield expression",
        [MPY__NODE_YIELD_FROM] = "yield expression",
        [MPY__NODE_AWAIT] = "await expression",
        [MPY__NODE_STAR] = "starred",
    };
    if (node->kind == MPY__NODE_CONSTANT)
        return constant_name(node->literal);
    if (node->kind == MPY__NODE_POSTFIX)
        return postfix_name(mpy__last_trailer(node));
    if (node->kind == MPY__NODE_COMPREHENSION)
        return comprehensions[node->variant];
    return node->kind < MPY__COUNT(names) && names[node->kind] ? names[node->kind] : "expression";
}

/* Calls */

static void check_keyword(mpy__compiler *compiler, const mpy__node *keyword, mpy__symbol_set *seen)
{
    const mpy__node *name = keyword->pair.left;
    if (name->kind == MPY__NODE_CONSTANT && name->literal->tag <= MPY__CONSTANT_TRUE)
        mpy__syntax_error(compiler, name->where, "cannot assign to %s", mpy__expression_name(name));
    if (name->kind != MPY__NODE_NAME || name->is_grouped)
        mpy__syntax_error(compiler, name->where,
                          "expression cannot contain assignment, perhaps you meant \"==\"?");
    if (seen && !mpy__symbol_set_add(compiler, seen, name->symbol))
        mpy__syntax_error(compiler, keyword->where, "keyword argument repeated: %.*s",
                          MPY__TEXT_ARGS(name->symbol->text));
}

void mpy__check_call(mpy__compiler *compiler, const mpy__node *call)
{
    uint32_t keyword_count = 0;
    MPY__EACH (argument, call->list.first)
        keyword_count += argument->kind == MPY__NODE_KEYWORD;
    mpy__symbol_set seen = { 0 };
    MPY__EACH (argument, call->list.first) {
        if (argument->kind == MPY__NODE_KEYWORD)
            check_keyword(compiler, argument, keyword_count > 1 ? &seen : NULL);
        if (mpy__is_bare_generator(argument) && (call->list.count > 1 || call->ends_in_comma))
            mpy__syntax_error(compiler, argument->where,
                              "Generator expression must be parenthesized");
    }
}

/* Comprehensions */

/* `bound` has the names of the comprehension's `:=` targets. */
static void check_loop_target(mpy__compiler *compiler, const mpy__node *node,
                              const mpy__symbol_set *bound, const mpy__node *target)
{
    mpy__check_nesting(compiler, target->where);
    if (target->kind == MPY__NODE_STAR)
        check_loop_target(compiler, node, bound, target->operand);
    if (target->kind == MPY__NODE_TUPLE || target->kind == MPY__NODE_LIST)
        MPY__EACH (item, target->list.first)
            check_loop_target(compiler, node, bound, item);
    if (target->kind != MPY__NODE_NAME || !mpy__symbol_set_has(bound, target->symbol))
        return;
    const mpy__node *const *walrus = node->comprehension.walrus_targets;
    while ((*walrus)->symbol != target->symbol)
        walrus++;
    bool loop_is_later = (*walrus)->where.start > node->comprehension.clauses->where.start &&
                         (*walrus)->where.start < target->where.start;
    mpy__syntax_error(compiler, loop_is_later ? target->where : (*walrus)->where, "%s '%.*s'",
                      loop_is_later
                          ? "comprehension inner loop cannot rebind assignment expression target"
                          : "assignment expression cannot rebind comprehension iteration variable",
                      MPY__TEXT_ARGS(target->symbol->text));
}

void mpy__check_comprehension(mpy__compiler *compiler, const mpy__node *node)
{
    mpy__symbol_set bound = { 0 };
    for (uint32_t i = 0; i < node->comprehension.walrus_count; i++)
        mpy__symbol_set_add(compiler, &bound, node->comprehension.walrus_targets[i]->symbol);
    MPY__EACH (clause, node->comprehension.clauses)
        if (clause->kind == MPY__NODE_FOR_CLAUSE)
            check_loop_target(compiler, node, &bound, clause->pair.left);
}

/* Statements */

void mpy__check_annotated_target(mpy__compiler *compiler, const mpy__node *target)
{
    bool is_tuple =
        target->kind == MPY__NODE_TUPLE ||
        (target->kind == MPY__NODE_CONSTANT && target->literal->tag == MPY__CONSTANT_TUPLE);
    if (is_tuple || target->kind == MPY__NODE_LIST)
        mpy__syntax_error(compiler, target->where, "only single target (not %s) can be annotated",
                          is_tuple ? "tuple" : "list");
    if (target->kind != MPY__NODE_NAME && !mpy__is_member(target))
        mpy__syntax_error(compiler, target->where, "illegal target for annotation");
}

static void check_feature(mpy__compiler *compiler, const mpy__node *name)
{
    static const char *const features[] = {
        "absolute_import", "annotations",   "barry_as_FLUFL", "division",         "generator_stop",
        "generators",      "nested_scopes", "print_function", "unicode_literals", "with_statement",
    };
    mpy__text text = name->symbol->text;
    for (size_t i = 0; i < MPY__COUNT(features); i++)
        if (mpy__text_equal(text, mpy__text_of(features[i])))
            return;
    if (mpy__text_equal(text, MPY__TEXT("braces")))
        mpy__syntax_error(compiler, name->where, "not a chance");
    mpy__syntax_error(compiler, name->where, "future feature %.*s is not defined",
                      MPY__TEXT_ARGS(text));
}

void mpy__check_futures(mpy__compiler *compiler, const mpy__node *statements)
{
    const mpy__node *next = mpy__docstring_of(statements) ? statements->next : statements;
    uint32_t end = 0;
    for (; next && mpy__imports_from(next, "__future__"); next = next->next) {
        if (next->import.names.count == 0)
            mpy__syntax_error(compiler, next->where, "future feature * is not defined");
        MPY__EACH (alias, next->import.names.first)
            check_feature(compiler, alias->pair.left);
        end = next->where.end;
    }
    if (compiler->last_future.end > end)
        mpy__syntax_error(compiler, compiler->last_future,
                          "from __future__ imports must occur at the beginning of the file");
}
