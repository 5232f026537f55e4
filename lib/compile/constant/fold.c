/* Replaces nodes by their values: exactly those that mpy-cross does, and at every -O level. */
#include "compile/constant/arithmetic.h"
#include "compile/parse/parser.h"

#include <math.h>

static bool is_constant(const mpy__node *node)
{
    return node->kind == MPY__NODE_CONSTANT;
}

/* Turns `node` into a constant that marks no line, unless `value` is NULL. */
static mpy__node *become(mpy__node *node, mpy__literal *value)
{
    if (value) {
        node->kind = MPY__NODE_CONSTANT;
        node->literal = value;
        node->line = 0;
    }
    return node;
}

mpy__node *mpy__fold_arithmetic(mpy__parser *parser, mpy__node *node)
{
    MPY__EACH (operand, node->list.first)
        if (!is_constant(operand))
            return node;
    mpy__literal *value = node->list.first->literal;
    for (const mpy__node *next = node->list.first->next; next && value; next = next->next)
        value = mpy__literal_binary(parser->compiler, next->joiner, value, next->literal);
    return become(node, value);
}

mpy__node *mpy__fold_unary(mpy__parser *parser, mpy__node *node)
{
    if (!is_constant(node->operand))
        return node;
    return become(node,
                  mpy__literal_unary(parser->compiler, node->variant, node->operand->literal));
}

/* Constants that cannot decide the result go; one that decides it ends the chain. */
mpy__node *mpy__fold_logic(mpy__node *node)
{
    bool deciding_truth = node->kind == MPY__NODE_OR;
    mpy__list_builder kept = { 0 };
    for (mpy__node *operand = node->list.first; operand; operand = operand->next) {
        bool decides =
            is_constant(operand) && mpy__literal_is_true(operand->literal) == deciding_truth;
        if (decides)
            operand->next = NULL;
        if (!is_constant(operand) || !operand->next)
            mpy__list_add(&kept, operand);
    }
    node->list = kept.list;
    return kept.list.count == 1 ? kept.list.first : node;
}

mpy__node *mpy__fold_tuple(mpy__parser *parser, mpy__node *node, uint32_t line)
{
    mpy__compiler *compiler = parser->compiler;
    uint16_t depth = 0;
    MPY__EACH (item, node->list.first) {
        if (!is_constant(item))
            return node;
        depth = MPY__MAX(depth, item->literal->depth);
    }
    if (depth + 1 >= MPY__NESTING_LIMIT)
        mpy__fail_too_deep(compiler, node->where);
    mpy__literal *tuple = mpy__literal_new(compiler, MPY__CONSTANT_TUPLE);
    tuple->depth = depth + 1;
    tuple->nodes = node->list.first;
    tuple->items = mpy__tree_array(compiler, node->list.count * sizeof *tuple->items);
    MPY__EACH (item, node->list.first)
        tuple->items[tuple->count++] = item->literal;
    become(node, tuple)->line = line;
    return node;
}

static mpy__literal *math_constant(mpy__parser *parser, mpy__text name)
{
    static const struct {
        const char *name;
        double value;
    } constants[] = { { "pi", M_PI }, { "e", M_E }, { "tau", 2 * M_PI }, { "inf", INFINITY } };
    for (size_t i = 0; i < MPY__COUNT(constants); i++)
        if (mpy__text_equal(name, mpy__text_of(constants[i].name)))
            return mpy__float_literal(parser->compiler, constants[i].value);
    if (!mpy__text_equal(name, MPY__TEXT("nan")))
        return NULL;
    if (!parser->math_nan)
        parser->math_nan = mpy__float_literal(parser->compiler, NAN);
    return parser->math_nan;
}

static bool has_built_in_const(const mpy__parser *parser)
{
    return mpy__dialect_has_built_in_const(parser->compiler->options->dialect);
}

/* mpy-cross folds `math.pi` whatever `math` is bound to. */
mpy__node *mpy__fold_math_constant(mpy__parser *parser, mpy__node *node)
{
    const mpy__node *trailer = node->pair.right;
    if (trailer->kind != MPY__NODE_ATTRIBUTE || trailer->next)
        return node;
    bool is_doubtful = node->pair.left->symbol->rebound || mpy__peek(parser) == MPY__TOKEN_ASSIGN;
    if ((is_doubtful && parser->compiler->follows_cpython) || !has_built_in_const(parser))
        return node;
    return become(node, math_constant(parser, trailer->symbol->text));
}

mpy__node *mpy__fold_const_definition(mpy__parser *parser, mpy__node *assignment)
{
    const mpy__node *target = assignment->pair.left;
    const mpy__node *call =
        mpy__call_of_word(parser->compiler, assignment->pair.right, MPY__WORD_CONST);
    if (!call || target->kind != MPY__NODE_NAME || target->next)
        return assignment;
    bool is_foldable = call->list.count == 1 && is_constant(call->list.first);
    if (!has_built_in_const(parser) && !(parser->has_imported_const && is_foldable))
        return assignment;
    if (!is_foldable)
        mpy__syntax_error(parser->compiler, assignment->pair.right->where, "not a constant");
    if (call->ends_in_comma)
        mpy__require_extension(parser->compiler, call->where, "a trailing comma in const()");
    target->symbol->constant = mpy__keep_literal(parser->compiler, call->list.first->literal);
    assignment->pair.right = call->list.first;
    if (target->symbol->text.bytes[0] == '_' && has_built_in_const(parser)) {
        assignment->kind = MPY__NODE_PASS;
        assignment->line = 0;
    }
    return assignment;
}
