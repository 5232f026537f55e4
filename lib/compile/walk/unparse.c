/*
 * Writes an expression from its tree. What the parser has folded or rewritten, such as `1 + 2` and
 * f-strings, no longer has the tree of its source, and is copied as it was written.
 */
#include "compile/walk/unparse.h"

#include "format/operator.h"
#include "format/quote.h"

/* How tightly a form binds. It needs parentheses where a tighter one is expected. */
typedef enum precedence {
    BARE_TUPLE,
    CONDITIONAL,
    DISJUNCTION,
    CONJUNCTION,
    INVERSION,
    COMPARISON,
    BITWISE_OR,
    BITWISE_XOR,
    BITWISE_AND,
    SHIFT,
    SUM,
    TERM,
    FACTOR,
    POWER,
    ATOM,
} precedence;

static const struct {
    const char *spelling;
    precedence level;
} operators[] = {
    [MPY__OP_LESS] = { " < ", COMPARISON },
    [MPY__OP_GREATER] = { " > ", COMPARISON },
    [MPY__OP_EQUAL] = { " == ", COMPARISON },
    [MPY__OP_LESS_EQUAL] = { " <= ", COMPARISON },
    [MPY__OP_GREATER_EQUAL] = { " >= ", COMPARISON },
    [MPY__OP_NOT_EQUAL] = { " != ", COMPARISON },
    [MPY__OP_IN] = { " in ", COMPARISON },
    [MPY__OP_IS] = { " is ", COMPARISON },
    [MPY__OP_OR] = { " | ", BITWISE_OR },
    [MPY__OP_XOR] = { " ^ ", BITWISE_XOR },
    [MPY__OP_AND] = { " & ", BITWISE_AND },
    [MPY__OP_SHIFT_LEFT] = { " << ", SHIFT },
    [MPY__OP_SHIFT_RIGHT] = { " >> ", SHIFT },
    [MPY__OP_ADD] = { " + ", SUM },
    [MPY__OP_SUBTRACT] = { " - ", SUM },
    [MPY__OP_MULTIPLY] = { " * ", TERM },
    [MPY__OP_MATRIX_MULTIPLY] = { " @ ", TERM },
    [MPY__OP_FLOOR_DIVIDE] = { " // ", TERM },
    [MPY__OP_TRUE_DIVIDE] = { " / ", TERM },
    [MPY__OP_MODULO] = { " % ", TERM },
    [MPY__OP_POWER] = { " ** ", POWER },
};

typedef struct unparser {
    mpy__compiler *compiler;
    mpy__bytes text;
} unparser;

static void write_expression(unparser *out, const mpy__node *node, precedence expected);

static void write_text(unparser *out, mpy__text text)
{
    mpy__bytes_append(out->compiler, &out->text, text);
}

static void write_string(unparser *out, const char *string)
{
    write_text(out, mpy__text_of(string));
}

static mpy__text source_of(const unparser *out, const mpy__node *node)
{
    return (mpy__text){ out->compiler->source.bytes + node->where.start,
                        node->where.end - node->where.start };
}

/* Writes `prefix` and the expression, unless that is NULL. */
static void write_after(unparser *out, const char *prefix, const mpy__node *node,
                        precedence expected)
{
    if (!node)
        return;
    write_string(out, prefix);
    write_expression(out, node, expected);
}

static void write_items(unparser *out, const char *opening, const mpy__node *first,
                        const char *closing)
{
    write_string(out, opening);
    MPY__EACH (item, first)
        write_after(out, item == first ? "" : ", ", item, CONDITIONAL);
    write_string(out, closing);
}

/* Constants */

static void write_quoted(unparser *out, const mpy__literal *literal)
{
    mpy__buffer quoted = { .allocator = out->compiler->scratch.allocator };
    mpy__quote_as_repr(&quoted, literal->text,
                       literal->tag == MPY__CONSTANT_STR ? MPY__QUOTE_STR : MPY__QUOTE_BYTES);
    /* Nothing may unwind while the buffer is held. */
    char *copy =
        quoted.failed ? NULL : mpy__arena_copy(&out->compiler->scratch, quoted.bytes, quoted.size);
    size_t size = quoted.size;
    mpy__buffer_clear(&quoted);
    if (!copy)
        mpy__compile_out_of_memory(out->compiler);
    write_text(out, (mpy__text){ copy, size });
}

static void write_constant(unparser *out, const mpy__node *node, precedence expected)
{
    const mpy__literal *literal = node->literal;
    bool is_text = literal->tag == MPY__CONSTANT_STR || literal->tag == MPY__CONSTANT_BYTES;
    if (node->is_substitution || (!is_text && literal->tag != MPY__CONSTANT_TUPLE))
        return write_text(out, source_of(out, node));
    if (is_text)
        return write_quoted(out, literal);
    mpy__node tuple = { .kind = MPY__NODE_TUPLE,
                        .where = node->where,
                        .list = { literal->nodes, literal->count, false } };
    write_expression(out, &tuple, expected);
}

/* Operators */

static const char *spelling_of(const mpy__node *chain, const mpy__node *operand)
{
    if (chain->kind == MPY__NODE_OR || chain->kind == MPY__NODE_AND)
        return chain->kind == MPY__NODE_OR ? " or " : " and ";
    if (operand->is_negated)
        return operand->joiner == MPY__OP_IN ? " not in " : " is not ";
    return operators[operand->joiner].spelling;
}

static void write_chain(unparser *out, const mpy__node *node, precedence level)
{
    bool groups_left = node->kind == MPY__NODE_ARITHMETIC && level != POWER;
    write_expression(out, node->list.first, groups_left ? level : level + 1);
    MPY__EACH (operand, node->list.first->next)
        write_after(out, spelling_of(node, operand), operand, level == POWER ? POWER : level + 1);
}

static precedence precedence_of(const mpy__node *node)
{
    switch (node->kind) {
    case MPY__NODE_TUPLE:
        return node->list.count != 0 ? BARE_TUPLE : ATOM;
    case MPY__NODE_CONDITIONAL:
    case MPY__NODE_LAMBDA:
        return CONDITIONAL;
    case MPY__NODE_OR:
        return DISJUNCTION;
    case MPY__NODE_AND:
        return CONJUNCTION;
    case MPY__NODE_COMPARISON:
    case MPY__NODE_ARITHMETIC:
        return operators[node->list.first->next->joiner].level;
    case MPY__NODE_UNARY:
        return node->variant == MPY__OP_NOT ? INVERSION : FACTOR;
    case MPY__NODE_CONSTANT: /* It may have been an operation, in parentheses that it needs. */
        return node->is_grouped && node->literal->tag >= MPY__CONSTANT_INT &&
                       node->literal->tag != MPY__CONSTANT_TUPLE
                   ? CONDITIONAL
                   : ATOM;
    default:
        return ATOM;
    }
}

/* Forms with parts of their own */

static void write_lambda(unparser *out, const mpy__node *node)
{
    write_string(out, "lambda");
    const mpy__node *previous = NULL;
    MPY__EACH (parameter, node->definition.parameters) {
        mpy__parameter_kind kind = parameter->variant;
        write_string(out, previous ? ", " : " ");
        if (kind == MPY__PARAMETER_KEYWORD_ONLY &&
            (!previous || previous->variant < MPY__PARAMETER_VAR_POSITIONAL))
            write_string(out, "*, ");
        write_string(out, kind == MPY__PARAMETER_VAR_POSITIONAL ? "*" : "");
        write_string(out, kind == MPY__PARAMETER_VAR_KEYWORDS ? "**" : "");
        write_text(out, parameter->parameter.name->text);
        write_after(out, "=", parameter->parameter.default_value, CONDITIONAL);
        if (kind == MPY__PARAMETER_POSITIONAL_ONLY &&
            (!parameter->next || parameter->next->variant != kind))
            write_string(out, ", /");
        previous = parameter;
    }
    write_after(out, ": ", node->definition.body, CONDITIONAL);
}

static void write_comprehension(unparser *out, const mpy__node *node)
{
    const char *brackets = node->variant == MPY__NODE_TUPLE  ? "()"
                           : node->variant == MPY__NODE_LIST ? "[]"
                                                             : "{}";
    write_text(out, (mpy__text){ brackets, 1 });
    write_expression(out, node->comprehension.element, CONDITIONAL);
    MPY__EACH (clause, node->comprehension.clauses) {
        if (clause->kind == MPY__NODE_IF_CLAUSE) {
            write_after(out, " if ", clause->operand, DISJUNCTION);
            continue;
        }
        write_after(out, clause->is_async ? " async for " : " for ", clause->pair.left, BARE_TUPLE);
        write_after(out, " in ", clause->pair.right, DISJUNCTION);
    }
    write_string(out, brackets + 1);
}

static void write_postfix(unparser *out, const mpy__node *node)
{
    const mpy__node *atom = node->pair.left;
    if (atom->kind == MPY__NODE_CONSTANT && atom->literal->tag == MPY__CONSTANT_STR)
        return write_text(out, source_of(out, node));
    write_expression(out, atom, ATOM);
    MPY__EACH (trailer, node->pair.right) {
        if (trailer->kind == MPY__NODE_CALL) {
            write_items(out, "(", trailer->list.first, ")");
        } else if (trailer->kind == MPY__NODE_SUBSCRIPT) {
            write_after(out, "[", trailer->operand, BARE_TUPLE);
            write_string(out, "]");
        } else {
            write_string(out, ".");
            write_text(out, trailer->symbol->text);
        }
    }
}

static void write_form(unparser *out, const mpy__node *node, precedence level, precedence expected)
{
    static const char *const unary[] = { "+", "-", "~", "not " };
    switch (node->kind) {
    case MPY__NODE_NAME:
        return write_text(out, node->symbol->text);
    case MPY__NODE_CONSTANT:
        return write_constant(out, node, expected);
    case MPY__NODE_OR ... MPY__NODE_ARITHMETIC:
        return write_chain(out, node, level);
    case MPY__NODE_UNARY:
        return write_after(out, unary[node->variant], node->operand, level);
    case MPY__NODE_CONDITIONAL:
        write_expression(out, node->branch.then, DISJUNCTION);
        write_after(out, " if ", node->branch.condition, DISJUNCTION);
        return write_after(out, " else ", node->branch.otherwise, CONDITIONAL);
    case MPY__NODE_POSTFIX:
        return write_postfix(out, node);
    case MPY__NODE_TUPLE:
        return write_items(out, node->list.count ? "" : "()", node->list.first,
                           node->list.count == 1 ? "," : "");
    case MPY__NODE_LIST:
        return write_items(out, "[", node->list.first, "]");
    case MPY__NODE_SET:
    case MPY__NODE_DICT:
        return write_items(out, "{", node->list.first, "}");
    case MPY__NODE_COMPREHENSION:
        return write_comprehension(out, node);
    case MPY__NODE_LAMBDA:
        return write_lambda(out, node);
    case MPY__NODE_SLICE:
        write_after(out, "", node->slice.start, CONDITIONAL);
        write_string(out, ":");
        write_after(out, "", node->slice.stop, CONDITIONAL);
        return write_after(out, ":", node->slice.step, CONDITIONAL);
    case MPY__NODE_ONLY_ITEM:
    case MPY__NODE_STAR:
    case MPY__NODE_DOUBLE_STAR:
        return write_after(out, node->kind == MPY__NODE_DOUBLE_STAR ? "**" : "*", node->operand,
                           BITWISE_OR);
    case MPY__NODE_KEYWORD:
    case MPY__NODE_ENTRY:
        write_expression(out, node->pair.left, CONDITIONAL);
        return write_after(out, node->kind == MPY__NODE_ENTRY ? ": " : "=", node->pair.right,
                           CONDITIONAL);
    default:
        return write_text(out, source_of(out, node));
    }
}

static void write_expression(unparser *out, const mpy__node *node, precedence expected)
{
    mpy__check_nesting(out->compiler, node->where);
    precedence level = precedence_of(node);
    write_string(out, level < expected ? "(" : "");
    write_form(out, node, level, expected);
    write_string(out, level < expected ? ")" : "");
}

mpy__text mpy__unparse(mpy__compiler *compiler, const mpy__node *expression)
{
    if (expression->kind == MPY__NODE_NAME)
        return expression->symbol->text;
    unparser out = { .compiler = compiler };
    write_expression(&out, expression, CONDITIONAL);
    return mpy__bytes_text(&out.text);
}
