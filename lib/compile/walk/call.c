/* Attributes, subscripts and calls. */
#include "compile/walk/walk.h"

/* A call instruction has one byte for each kind of argument. */
enum { MOST_ARGUMENTS = UINT8_MAX, WIDEST_STAR_MASK = 62 };

typedef struct arguments {
    uint32_t positional_count;
    uint32_t keyword_count;
    uint32_t mask_start; /* The argument that bit 0 of the mask stands for. */
    int64_t star_mask;
    bool has_double_star;
} arguments;

static void walk_positional(mpy__walker *walker, const mpy__node *node, arguments *seen)
{
    mpy__compiler *compiler = walker->compiler;
    bool is_starred = node->kind == MPY__NODE_STAR;
    if (seen->keyword_count != 0 && mpy__is_pedantic(compiler))
        mpy__syntax_error(compiler, node->where, "%s follows keyword argument%s",
                          is_starred ? "iterable argument unpacking" : "positional argument",
                          seen->has_double_star ? " unpacking" : "");
    if (seen->keyword_count != 0)
        mpy__syntax_error(compiler, node->where, "%s arg after %s", is_starred ? "*" : "positional",
                          seen->has_double_star ? "**" : "keyword arg");
    uint32_t bit = seen->positional_count++ - seen->mask_start;
    if (is_starred) {
        uint32_t bits = MPY__MIN(compiler->options->small_int_bits - 1, (uint32_t)WIDEST_STAR_MASK);
        if (bit >= bits)
            mpy__syntax_error(compiler, node->where, "too many args: *x must be among the first %u",
                              bits);
        seen->star_mask |= (int64_t)1 << bit;
    }
    mpy__walk_expression(walker, is_starred ? node->operand : node);
}

static void walk_keyword(mpy__walker *walker, const mpy__node *node, arguments *seen)
{
    seen->keyword_count++;
    if (node->kind == MPY__NODE_DOUBLE_STAR) {
        seen->has_double_star = true;
        mpy__do(walker, MPY__DO_LOAD_NULL);
        mpy__walk_expression(walker, node->operand);
        return;
    }
    const mpy__node *name = node->pair.left;
    if (name->kind != MPY__NODE_NAME)
        mpy__syntax_error(walker->compiler, name->where, "LHS of keyword arg must be an id%s",
                          name->is_substitution ? ", and this one is a const()" : "");
    mpy__do_named(walker, MPY__DO_LOAD_STRING, name->symbol);
    mpy__walk_expression(walker, node->pair.right);
}

void mpy__walk_call(mpy__walker *walker, mpy__operation_code code, const mpy__node *call,
                    uint32_t pushed)
{
    /* mpy-cross leaves what was pushed out of the mask, which breaks `class A(*bases)`. */
    arguments seen = { pushed, .mask_start = walker->compiler->follows_cpython ? 0 : pushed };
    MPY__EACH (argument, call ? call->list.first : NULL) {
        if (argument->kind == MPY__NODE_KEYWORD || argument->kind == MPY__NODE_DOUBLE_STAR)
            walk_keyword(walker, argument, &seen);
        else
            walk_positional(walker, argument, &seen);
        if (seen.positional_count > MOST_ARGUMENTS || seen.keyword_count > MOST_ARGUMENTS)
            mpy__syntax_error(walker->compiler, argument->where,
                              "too many args: at most %d of a kind", MOST_ARGUMENTS);
    }
    bool expands = call && call->list.has_star;
    if (expands)
        mpy__do_integer(walker, seen.star_mask);
    mpy__record *operation = mpy__do_with(walker, code, seen.positional_count);
    operation->variant = expands;
    operation->number = (uint16_t)seen.keyword_count;
}

static void walk_trailer(mpy__walker *walker, const mpy__node *trailer)
{
    mpy__mark(walker, trailer);
    if (trailer->kind == MPY__NODE_ATTRIBUTE) {
        mpy__do_named(walker, MPY__DO_LOAD_ATTR, trailer->symbol);
    } else if (trailer->kind == MPY__NODE_CALL) {
        mpy__walk_call(walker, MPY__DO_CALL_FUNCTION, trailer, 0);
    } else {
        mpy__walk_expression(walker, trailer->operand);
        mpy__do(walker, MPY__DO_LOAD_SUBSCR);
    }
}

void mpy__walk_trailers_singly(mpy__walker *walker, const mpy__node *node, const mpy__node *stop)
{
    if (walker->compiler->follows_cpython)
        return mpy__walk_postfix(walker, node, stop);
    mpy__walk_expression(walker, node->pair.left);
    for (const mpy__node *trailer = node->pair.right; trailer != stop; trailer = trailer->next)
        walk_trailer(walker, trailer);
}

static bool starts_method_call(const mpy__node *trailer, const mpy__node *stop)
{
    return trailer != stop && trailer->kind == MPY__NODE_ATTRIBUTE && trailer->next != stop &&
           trailer->next->kind == MPY__NODE_CALL;
}

/* Returns the trailer after the call. */
static const mpy__node *walk_method_call(mpy__walker *walker, mpy__operation_code load,
                                         const mpy__node *attribute)
{
    mpy__mark_for_libmpy(walker, attribute);
    mpy__do_named(walker, load, attribute->symbol);
    mpy__walk_call(walker, MPY__DO_CALL_METHOD, attribute->next, 0);
    return attribute->next->next;
}

/* In any other case super() looks into its caller's frame, and raises what CPython does. */
static const mpy__unit *method_for_libmpy(const mpy__walker *walker)
{
    const mpy__unit *method = walker->unit;
    while (method->kind == MPY__UNIT_COMPREHENSION)
        method = method->parent;
    const mpy__unit *class = method->parent;
    while (class && class->kind != MPY__UNIT_CLASS)
        class = class->parent;
    bool has_self =
        mpy__scope_of(method) == MPY__SCOPE_OF_FUNCTION && method->positional_count != 0;
    bool may_be_other = walker->compiler->words[MPY__WORD_SUPER]->rebound &&
                        walker->unit->code_kind == MPY_CODE_BYTECODE;
    return class && has_self && !may_be_other ? method : NULL;
}

/* The function whose first parameter an opening `super()` stands for, or NULL. */
static const mpy__unit *method_of_super(const mpy__walker *walker, const mpy__node *node)
{
    const mpy__node *call = node->pair.right;
    if (!mpy__is_word(walker->compiler, node->pair.left, MPY__WORD_SUPER) ||
        call->kind != MPY__NODE_CALL || call->list.count != 0)
        return NULL;
    if (walker->compiler->follows_cpython)
        return method_for_libmpy(walker);
    return walker->unit->kind == MPY__UNIT_FUNCTION ? walker->unit : NULL;
}

/* With `super` on the stack. Returns the first trailer that is left. */
static const mpy__node *walk_super(mpy__walker *walker, const mpy__unit *method,
                                   const mpy__node *call, const mpy__node *stop)
{
    if (!method->variables.items[0]->is_parameter)
        mpy__syntax_error(walker->compiler, call->where, "super() can't find self");
    mpy__do_variable(walker, MPY__DO_LOAD_VARIABLE, walker->compiler->words[MPY__WORD_CLASS]);
    mpy__do_variable(walker, MPY__DO_LOAD_VARIABLE, method->variables.items[0]->symbol);
    if (starts_method_call(call->next, stop))
        return walk_method_call(walker, MPY__DO_LOAD_SUPER_METHOD, call->next);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 2);
    return call->next;
}

void mpy__walk_postfix(mpy__walker *walker, const mpy__node *node, const mpy__node *stop)
{
    const mpy__node *trailer = node->pair.right;
    const mpy__unit *method = method_of_super(walker, node);
    mpy__walk_expression(walker, node->pair.left);
    if (method && method->variables.count != 0)
        trailer = walk_super(walker, method, trailer, stop);
    while (trailer != stop) {
        if (starts_method_call(trailer, stop)) {
            trailer = walk_method_call(walker, MPY__DO_LOAD_METHOD, trailer);
        } else {
            walk_trailer(walker, trailer);
            trailer = trailer->next;
        }
    }
}
