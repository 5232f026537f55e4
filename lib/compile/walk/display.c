/*
 * Tuples, lists, sets and dicts.
 *
 * The bytecode has no instruction for `*x` or `**x` in a display, so those become method calls on
 * the growing collection. No name is looked up: the program may have rebound `list` or `tuple`.
 */
#include "base/dialect.h"
#include "compile/walk/walk.h"

static bool is_starred(const mpy__node *item)
{
    return item->kind == MPY__NODE_STAR || item->kind == MPY__NODE_DOUBLE_STAR;
}

static void load_method(mpy__walker *walker, const char *name)
{
    mpy__do_named(walker, MPY__DO_LOAD_METHOD, mpy__intern(walker->compiler, mpy__text_of(name)));
}

/* Passes `item` to a method of the collection on the stack. */
static void add_by_method(mpy__walker *walker, const char *method, const mpy__node *item)
{
    if (is_starred(item))
        mpy__require_extension(walker->compiler, item->where,
                               item->kind == MPY__NODE_STAR ? "*x in a tuple, list or set"
                                                            : "**x in a dict");
    mpy__do(walker, MPY__DO_DUP_TOP);
    load_method(walker, method);
    mpy__walk_expression(walker, is_starred(item) ? item->operand : item);
    /* MicroPython's update() would take any mapping but a plain dict for a sequence of pairs. */
    if (item->kind == MPY__NODE_DOUBLE_STAR) {
        load_method(walker, "items");
        mpy__do(walker, MPY__DO_CALL_METHOD);
    }
    mpy__do_with(walker, MPY__DO_CALL_METHOD, 1);
    mpy__do(walker, MPY__DO_POP_TOP);
}

void mpy__walk_entry(mpy__walker *walker, const mpy__node *node)
{
    const mpy__node *key = node->pair.left, *value = node->pair.right;
    bool key_first = mpy__dialect_evaluates_key_first(walker->compiler->options->dialect) &&
                     key->kind != MPY__NODE_CONSTANT && value->kind != MPY__NODE_CONSTANT;
    mpy__walk_expression(walker, key_first ? key : value);
    mpy__walk_expression(walker, key_first ? value : key);
    if (key_first)
        mpy__do(walker, MPY__DO_ROT_TWO);
}

/* Adds `**mapping` to the dict on the stack. */
static void add_mapping(mpy__walker *walker, const mpy__node *item)
{
    if (!walker->compiler->follows_cpython || walker->unit->code_kind == MPY_CODE_VIPER)
        return add_by_method(walker, "update", item);
    mpy__require_extension(walker->compiler, item->where, "**x in a dict");
    mpy__do_intrinsic(walker, MPY__INTRINSIC_DICT_UPDATE);
    mpy__do(walker, MPY__DO_ROT_TWO);
    mpy__walk_expression(walker, item->operand);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 2);
}

static void walk_dict(mpy__walker *walker, const mpy__node *node)
{
    mpy__do_with(walker, MPY__DO_BUILD_MAP, node->list.count);
    MPY__EACH (item, node->list.first) {
        if (is_starred(item)) {
            add_mapping(walker, item);
        } else {
            mpy__walk_expression(walker, item);
            mpy__do(walker, MPY__DO_STORE_MAP);
        }
    }
}

static void walk_items(mpy__walker *walker, const mpy__node *item, mpy__operation_code build)
{
    uint32_t count = 0;
    for (; item && !is_starred(item); item = item->next, count++)
        mpy__walk_expression(walker, item);
    mpy__do_with(walker, build, count);
    for (; item; item = item->next) {
        if (build == MPY__DO_BUILD_SET)
            add_by_method(walker, is_starred(item) ? "update" : "add", item);
        else
            add_by_method(walker, is_starred(item) ? "extend" : "append", item);
    }
}

/* `(a, *b)` is `().__class__([a, *b])`. */
static void walk_starred_tuple(mpy__walker *walker, const mpy__node *node)
{
    mpy__do(walker, MPY__DO_BUILD_TUPLE);
    mpy__do_word(walker, MPY__DO_LOAD_ATTR, MPY__WORD_CLASS);
    walk_items(walker, node->list.first, MPY__DO_BUILD_LIST);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 1);
}

void mpy__walk_display(mpy__walker *walker, const mpy__node *node)
{
    if (node->kind == MPY__NODE_DICT)
        walk_dict(walker, node);
    else if (node->kind == MPY__NODE_SET)
        walk_items(walker, node->list.first, MPY__DO_BUILD_SET);
    else if (node->kind == MPY__NODE_LIST)
        walk_items(walker, node->list.first, MPY__DO_BUILD_LIST);
    else if (node->list.has_star)
        walk_starred_tuple(walker, node);
    else
        walk_items(walker, node->list.first, MPY__DO_BUILD_TUPLE);
}
