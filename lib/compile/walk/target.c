/* Assignment and deletion. */
#include "base/dialect.h"
#include "compile/walk/walk.h"

/* UNPACK_EX has one byte for each side of the star. */
enum { MOST_BESIDE_STAR = UINT8_MAX };

static MPY__RAISES void refuse_target(mpy__walker *walker, const mpy__node *target,
                                      const char *action)
{
    if (mpy__is_pedantic(walker->compiler) && !target->is_substitution)
        mpy__syntax_error(walker->compiler, target->where, "cannot %s %s", action,
                          mpy__expression_name(target));
    mpy__syntax_error(walker->compiler, target->where, "can't %s expression%s", action,
                      target->is_substitution ? ": this name is a const()" : "");
}

/* Pushes the object of `a.b`, or the object and index of `a[b]`. Returns the last trailer. */
static const mpy__node *walk_base(mpy__walker *walker, const mpy__node *target, const char *action)
{
    if (target->kind != MPY__NODE_POSTFIX)
        refuse_target(walker, target, action);
    const mpy__node *last = mpy__last_trailer(target);
    if (last->kind == MPY__NODE_CALL)
        refuse_target(walker, target, action);
    if (last->kind == MPY__NODE_ATTRIBUTE && mpy__is_pedantic(walker->compiler) &&
        mpy__text_equal(last->symbol->text, MPY__TEXT("__debug__")))
        mpy__syntax_error(walker->compiler, last->where, "cannot %s __debug__", action);
    mpy__walk_trailers_singly(walker, target, last);
    if (last->kind == MPY__NODE_SUBSCRIPT)
        mpy__walk_expression(walker, last->operand);
    return last;
}

void mpy__walk_unassigned(mpy__walker *walker, const mpy__node *target)
{
    if (walk_base(walker, target, "assign to")->kind == MPY__NODE_SUBSCRIPT)
        mpy__do(walker, MPY__DO_POP_TOP);
    mpy__do(walker, MPY__DO_POP_TOP);
}

static void store_to_trailer(mpy__walker *walker, const mpy__node *trailer)
{
    if (trailer->kind == MPY__NODE_ATTRIBUTE)
        mpy__do_named(walker, MPY__DO_STORE_ATTR, trailer->symbol);
    else
        mpy__do(walker, MPY__DO_STORE_SUBSCR);
}

static void unpack_around_star(mpy__walker *walker, const mpy__node *target)
{
    const mpy__node *star = target->list.first;
    uint32_t before = 0;
    for (; star->kind != MPY__NODE_STAR; star = star->next)
        before++;
    MPY__EACH (item, star->next)
        if (item->kind == MPY__NODE_STAR)
            mpy__syntax_error(walker->compiler, item->where, "multiple *x in assignment");
    uint32_t after = target->list.count - before - 1;
    if (before > MOST_BESIDE_STAR || after > MOST_BESIDE_STAR)
        mpy__syntax_error(walker->compiler, star->where, "more than %d targets on one side of *x",
                          MOST_BESIDE_STAR);
    mpy__do_with(walker, MPY__DO_UNPACK_EX, before)->number = (uint16_t)after;
}

static void store_each(mpy__walker *walker, const mpy__node *target)
{
    mpy__check_nesting(walker->compiler, target->where);
    MPY__EACH (item, target->list.first)
        mpy__walk_store(walker, item->kind == MPY__NODE_STAR ? item->operand : item);
}

/* It looks at no more than `*budget` tuples, as those of const() names can double at each level. */
static bool has_only_tuples(const mpy__literal *literal, uint32_t *budget)
{
    bool only_tuples = literal->tag == MPY__CONSTANT_TUPLE && (*budget)-- != 0;
    for (uint32_t i = 0; only_tuples && i < literal->count; i++)
        only_tuples = has_only_tuples(literal->items[i], budget);
    return only_tuples;
}

/* `()` and `((), ())` are targets too, which the parser has folded into constants. */
static bool is_empty_target(const mpy__walker *walker, const mpy__node *target)
{
    uint32_t budget = target->where.end - target->where.start;
    return target->kind == MPY__NODE_CONSTANT && !target->is_substitution &&
           mpy__dialect_allows_empty_tuple_target(walker->compiler->options->dialect) &&
           has_only_tuples(target->literal, &budget);
}

static void unpack_nothing(mpy__walker *walker, const mpy__literal *tuple)
{
    mpy__do_with(walker, MPY__DO_UNPACK_SEQUENCE, tuple->count);
    for (uint32_t i = 0; i < tuple->count; i++)
        unpack_nothing(walker, tuple->items[i]);
}

void mpy__walk_store(mpy__walker *walker, const mpy__node *target)
{
    if (target->kind == MPY__NODE_NAME) {
        mpy__do_variable(walker, MPY__DO_STORE_VARIABLE, target->symbol);
    } else if (target->kind == MPY__NODE_TUPLE || target->kind == MPY__NODE_LIST) {
        if (target->list.has_star)
            unpack_around_star(walker, target);
        else
            mpy__do_with(walker, MPY__DO_UNPACK_SEQUENCE, target->list.count);
        store_each(walker, target);
    } else if (is_empty_target(walker, target)) {
        unpack_nothing(walker, target->literal);
    } else {
        store_to_trailer(walker, walk_base(walker, target, "assign to"));
    }
}

void mpy__walk_delete(mpy__walker *walker, const mpy__node *target)
{
    mpy__check_nesting(walker->compiler, target->where);
    if (target->kind == MPY__NODE_NAME) {
        mpy__do_variable(walker, MPY__DO_DELETE_VARIABLE, target->symbol);
    } else if (target->kind == MPY__NODE_TUPLE || target->kind == MPY__NODE_LIST) {
        if (target->kind == MPY__NODE_LIST)
            mpy__require_extension(walker->compiler, target->where, "a list after 'del'");
        MPY__EACH (item, target->list.first)
            mpy__walk_delete(walker, item);
    } else if (!is_empty_target(walker, target)) {
        const mpy__node *last = walk_base(walker, target, "delete");
        if (last->kind == MPY__NODE_ATTRIBUTE)
            mpy__do_named(walker, MPY__DO_DELETE_ATTR, last->symbol);
        else
            mpy__do(walker, MPY__DO_DELETE_SUBSCR);
    }
}

static bool is_bare_pair_or_triple(const mpy__node *node)
{
    return node->kind == MPY__NODE_TUPLE && !node->is_grouped && !node->list.has_star &&
           (node->list.count == 2 || node->list.count == 3);
}

/* `a, b = x, y` needs no tuple. */
static void walk_parallel_assignment(mpy__walker *walker, const mpy__node *target,
                                     const mpy__node *value)
{
    MPY__EACH (item, value->list.first)
        mpy__walk_expression(walker, item);
    if (value->list.count == 3)
        mpy__do(walker, MPY__DO_ROT_THREE);
    mpy__do(walker, MPY__DO_ROT_TWO);
    store_each(walker, target);
}

void mpy__walk_assignment(mpy__walker *walker, const mpy__node *node)
{
    const mpy__node *first = node->pair.left, *value = node->pair.right;
    if (!first->next && is_bare_pair_or_triple(first) && is_bare_pair_or_triple(value) &&
        first->list.count == value->list.count)
        return walk_parallel_assignment(walker, first, value);
    mpy__walk_expression(walker, value);
    MPY__EACH (target, first) {
        if (target->next)
            mpy__do(walker, MPY__DO_DUP_TOP);
        mpy__walk_store(walker, target);
    }
}

static void apply_operator(mpy__walker *walker, const mpy__node *node)
{
    mpy__walk_expression(walker, node->pair.right);
    mpy__do_binary(walker, node->variant);
}

void mpy__walk_augmented(mpy__walker *walker, const mpy__node *node)
{
    const mpy__node *target = node->pair.left;
    if (target->kind == MPY__NODE_NAME) {
        mpy__walk_expression(walker, target);
        apply_operator(walker, node);
        return mpy__walk_store(walker, target);
    }
    if (mpy__is_pedantic(walker->compiler) && !mpy__is_member(target))
        mpy__syntax_error(walker->compiler, target->where,
                          "'%s' is an illegal expression for augmented assignment",
                          mpy__expression_name(target));
    const mpy__node *last = walk_base(walker, target, "assign to");
    bool is_attribute = last->kind == MPY__NODE_ATTRIBUTE;
    mpy__do(walker, is_attribute ? MPY__DO_DUP_TOP : MPY__DO_DUP_TOP_TWO);
    if (is_attribute)
        mpy__do_named(walker, MPY__DO_LOAD_ATTR, last->symbol);
    else
        mpy__do(walker, MPY__DO_LOAD_SUBSCR);
    apply_operator(walker, node);
    mpy__do(walker, is_attribute ? MPY__DO_ROT_TWO : MPY__DO_ROT_THREE);
    store_to_trailer(walker, last);
}
