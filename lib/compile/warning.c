/* The compiler's warnings. The messages are CPython's. */
#include "compile/warning.h"

#include "format/operator.h"

#include <stdarg.h>
#include <stdio.h>

/* Finding a line reads all the source before it, so the rest go unreported. */
enum { MAX_WARNINGS = 32, MESSAGE_MAX = 160 };

MPY__PRINTF(3, 4)
static void warn(mpy__compiler *compiler, uint32_t offset, const char *format, ...)
{
    if (compiler->warning_count == MAX_WARNINGS)
        return;
    /* The parser's warnings come first, and a restart must not give any twice. */
    if (compiler->walks_early)
        mpy__compile_restart(compiler);
    if (compiler->warning_count++ < compiler->known_warnings)
        return;
    mpy__compile_charge(compiler, offset / 64);
    char message[MESSAGE_MAX];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    compiler->request->warn(compiler->request->charge_context, mpy__line_at(compiler, offset),
                            message);
}

void mpy__warn_of_escape(mpy__compiler *compiler, uint32_t literal, uint32_t offset)
{
    char letter = compiler->source.bytes[offset + 1];
    if (compiler->last_warned_escape > literal || letter < ' ' || letter > '~')
        return;
    compiler->last_warned_escape = offset;
    warn(compiler, offset,
         "\"\\%c\" is an invalid escape sequence. Such sequences will not work in the future. "
         "Did you mean \"\\\\%c\"? A raw string is also an option.",
         letter, letter);
}

static const char *constant_type(const mpy__literal *literal)
{
    static const char *const names[] = {
        [MPY__CONSTANT_NONE] = "NoneType",   [MPY__CONSTANT_FALSE] = "bool",
        [MPY__CONSTANT_TRUE] = "bool",       [MPY__CONSTANT_ELLIPSIS] = "ellipsis",
        [MPY__CONSTANT_STR] = "str",         [MPY__CONSTANT_BYTES] = "bytes",
        [MPY__CONSTANT_INT] = "int",         [MPY__CONSTANT_FLOAT] = "float",
        [MPY__CONSTANT_COMPLEX] = "complex", [MPY__CONSTANT_TUPLE] = "tuple",
    };
    return names[literal->tag];
}

/* The type of a literal or display, or NULL for any other expression. */
static const char *evident_type(const mpy__node *node)
{
    static const char *const displays[] = {
        [MPY__NODE_TUPLE] = "tuple",
        [MPY__NODE_LIST] = "list",
        [MPY__NODE_SET] = "set",
        [MPY__NODE_DICT] = "dict",
    };
    if (node->kind == MPY__NODE_CONSTANT)
        return node->is_substitution ? NULL : constant_type(node->literal);
    if (node->kind == MPY__NODE_COMPREHENSION)
        return node->variant == MPY__NODE_TUPLE ? "generator" : displays[node->variant];
    return node->kind < MPY__COUNT(displays) ? displays[node->kind] : NULL;
}

void mpy__warn_of_assertion(mpy__compiler *compiler, const mpy__node *condition)
{
    bool is_constant =
        condition->kind == MPY__NODE_CONSTANT && condition->literal->tag == MPY__CONSTANT_TUPLE;
    if (is_constant ? condition->literal->count != 0
                    : condition->kind == MPY__NODE_TUPLE && condition->list.count != 0)
        warn(compiler, condition->where.start,
             "assertion is always true, perhaps remove parentheses?");
}

static bool has_no_identity(const mpy__node *node)
{
    return node->kind == MPY__NODE_CONSTANT && !node->is_substitution &&
           node->literal->tag >= MPY__CONSTANT_STR;
}

void mpy__warn_of_comparison(mpy__compiler *compiler, const mpy__node *node)
{
    for (const mpy__node *left = node->list.first, *right; (right = left->next); left = right) {
        const mpy__node *literal = has_no_identity(left) ? left : right;
        if (right->joiner == MPY__OP_IS && has_no_identity(literal))
            return warn(compiler, literal->where.start,
                        "\"%s\" with '%s' literal. Did you mean \"%s\"?",
                        right->is_negated ? "is not" : "is", evident_type(literal),
                        right->is_negated ? "!=" : "==");
    }
}

static bool is_among(const char *type, const char *types)
{
    return type && strstr(types, type);
}

/* `[(1, 2) (3, 4)]` calls the first tuple. */
void mpy__warn_of_postfix(mpy__compiler *compiler, const mpy__node *node)
{
    const char *type = evident_type(node->pair.left);
    const mpy__node *trailer = node->pair.right;
    if (!type || trailer->kind == MPY__NODE_ATTRIBUTE ||
        (trailer->kind == MPY__NODE_SUBSCRIPT && is_among(type, "dict")))
        return;
    if (trailer->kind == MPY__NODE_CALL || !is_among(type, "str bytes tuple list"))
        return warn(compiler, node->where.start,
                    "'%s' object is not %s; perhaps you missed a comma?", type,
                    trailer->kind == MPY__NODE_CALL ? "callable" : "subscriptable");
    const char *index = evident_type(trailer->operand);
    if (index && !is_among(index, "int bool"))
        warn(compiler, node->where.start,
             "%s indices must be integers or slices, not %s; perhaps you missed a comma?", type,
             index);
}
