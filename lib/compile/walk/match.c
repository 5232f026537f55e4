/*
 * The match statement. The subject and its parts are kept in temporaries, so the stack is empty
 * between tests and every failure is one jump. As in CPython, a case binds its names only once its
 * whole pattern has matched.
 */
#include "compile/support.h"
#include "compile/walk/walk.h"

/* UNPACK_EX has a byte for each side of the star, and a call one for its arguments. */
enum { MOST_BESIDE_STAR = UINT8_MAX, CLASS_ARGUMENTS = 3, MOST_KEYWORDS = UINT8_MAX - 3 };

/* A name, and the temporary that holds its value if the pattern matches. */
typedef struct capture {
    const mpy__node *name;
    uint32_t value;
    struct capture *next;
} capture;

/* In order of appearance. Zero is empty. */
typedef struct capture_list {
    capture *first, *last;
    mpy__index by_name;
} capture_list;

/* The state of one case, or of one alternative in it. */
typedef struct matcher {
    mpy__walker *walker;
    uint32_t failure;     /* The label to go to. */
    uint32_t temporaries; /* How many are in use. */
    capture_list captures;
} matcher;

static void walk_pattern(matcher *match, const mpy__node *pattern, uint32_t subject);

static void load_support(mpy__walker *walker, mpy__support function)
{
    static const uint8_t intrinsics[] = {
        [MPY__SUPPORT_MATCH_SEQUENCE] = MPY__INTRINSIC_MATCH_SEQUENCE,
        [MPY__SUPPORT_MATCH_MAPPING] = MPY__INTRINSIC_MATCH_MAPPING,
        [MPY__SUPPORT_MATCH_KEYS] = MPY__INTRINSIC_MATCH_KEYS,
        [MPY__SUPPORT_MATCH_REST] = MPY__INTRINSIC_MATCH_REST,
        [MPY__SUPPORT_MATCH_CLASS] = MPY__INTRINSIC_MATCH_CLASS,
    };
    if (walker->compiler->follows_cpython)
        mpy__do_intrinsic(walker, intrinsics[function]);
    else
        mpy__do_named(walker, MPY__DO_LOAD_BUILTIN, mpy__support_name(walker->compiler, function));
}

/* Temporaries and captures */

static void load(matcher *match, uint32_t temporary)
{
    mpy__do_temporary(match->walker, MPY__DO_LOAD_VARIABLE, temporary);
}

/* Pops a value into a new temporary. */
static uint32_t keep(matcher *match)
{
    mpy__do_temporary(match->walker, MPY__DO_STORE_VARIABLE, match->temporaries);
    return match->temporaries++;
}

static void fail_if(matcher *match, bool truth)
{
    mpy__do_with(match->walker, MPY__DO_POP_JUMP_IF, match->failure)->variant = truth;
}

static bool binds(const void *item, const void *symbol)
{
    return ((const capture *)item)->name->symbol == symbol;
}

static const capture *find_capture(const capture_list *captures, const mpy__symbol *symbol)
{
    return mpy__index_find(&captures->by_name, mpy__text_hash(symbol->text), symbol, binds);
}

static void add_capture(matcher *match, const mpy__node *name, uint32_t value)
{
    mpy__compiler *compiler = match->walker->compiler;
    capture_list *captures = &match->captures;
    if (find_capture(captures, name->symbol))
        mpy__syntax_error(compiler, name->where, "multiple assignments to name '%.*s' in pattern",
                          MPY__TEXT_ARGS(name->symbol->text));
    capture *added = mpy__scratch(compiler, sizeof *added);
    *added = (capture){ name, value, NULL };
    *(captures->last ? &captures->last->next : &captures->first) = added;
    captures->last = added;
    mpy__index_add(compiler, &captures->by_name, mpy__text_hash(name->symbol->text), added);
}

/* Parts of a subject */

/* The pattern in an item of a sequence, an entry of a mapping or an argument of a class. */
static const mpy__node *pattern_of(const mpy__node *part)
{
    if (part->kind == MPY__NODE_ENTRY || part->kind == MPY__NODE_KEYWORD)
        return part->pair.right;
    return part->kind == MPY__NODE_STAR ? part->operand : part;
}

static bool is_wildcard(const mpy__node *pattern)
{
    return pattern->kind == MPY__NODE_CAPTURE_PATTERN && !pattern->pair.left &&
           !pattern->pair.right;
}

/* Matches `count` parts against as many values on the stack, the first on top. */
static void walk_parts(matcher *match, const mpy__node *first, uint32_t count)
{
    uint32_t value = match->temporaries;
    const mpy__node *part = first;
    for (uint32_t i = 0; i < count; i++, part = part->next) {
        if (is_wildcard(pattern_of(part)))
            mpy__do(match->walker, MPY__DO_POP_TOP);
        else
            keep(match);
    }
    for (part = first; count-- > 0; part = part->next)
        if (!is_wildcard(pattern_of(part)))
            walk_pattern(match, pattern_of(part), value++);
}

/* The same for what a support function has returned: the values, or None for a failure. */
static void walk_found_parts(matcher *match, const mpy__node *first, uint32_t count)
{
    uint32_t found = keep(match);
    load(match, found);
    mpy__do(match->walker, MPY__DO_LOAD_NONE);
    mpy__do_binary(match->walker, MPY__OP_IS);
    fail_if(match, true);
    if (count == 0)
        return;
    load(match, found);
    mpy__do_with(match->walker, MPY__DO_UNPACK_SEQUENCE, count);
    match->temporaries--;
    walk_parts(match, first, count);
}

/* Sequences */

/* A sequence written in Python need not take negative indices, so CPython gives it none. */
static void load_item(matcher *match, uint32_t subject, int64_t index)
{
    mpy__walker *walker = match->walker;
    bool counts_back = index < 0 && walker->compiler->follows_cpython;
    if (counts_back)
        mpy__do_intrinsic(walker, MPY__INTRINSIC_MATCH_ITEM);
    load(match, subject);
    mpy__do_integer(walker, counts_back ? -index : index);
    mpy__do_with(walker, counts_back ? MPY__DO_CALL_FUNCTION : MPY__DO_LOAD_SUBSCR, 2);
}

/* Fetches only the items that matter: a star that binds nothing may stand for very many. */
static void walk_by_index(matcher *match, mpy__node_list items, uint32_t subject)
{
    int64_t index = 0;
    MPY__EACH (item, items.first) {
        if (item->kind == MPY__NODE_STAR)
            index -= items.count;
        if (!is_wildcard(pattern_of(item))) {
            load_item(match, subject, index);
            walk_pattern(match, item, keep(match));
        }
        index++;
    }
}

static void unpack_around(matcher *match, const mpy__node *star, uint32_t before, uint32_t after)
{
    if (before > MOST_BESIDE_STAR || after > MOST_BESIDE_STAR)
        mpy__syntax_error(match->walker->compiler, star->where,
                          "more than %d patterns on one side of *x", MOST_BESIDE_STAR);
    mpy__do_with(match->walker, MPY__DO_UNPACK_EX, before)->number = (uint16_t)after;
}

static void walk_sequence(matcher *match, mpy__node_list items, uint32_t subject)
{
    mpy__walker *walker = match->walker;
    load_support(walker, MPY__SUPPORT_MATCH_SEQUENCE);
    load(match, subject);
    mpy__do_integer(walker, items.count - items.has_star);
    mpy__do(walker, items.has_star ? MPY__DO_LOAD_FALSE : MPY__DO_LOAD_TRUE);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 3);
    fail_if(match, false);

    uint32_t before = 0;
    bool needs_items = false;
    const mpy__node *star = items.first;
    for (; star && star->kind != MPY__NODE_STAR; star = star->next, before++)
        needs_items |= !is_wildcard(star);
    if (star ? is_wildcard(star->operand) : !needs_items)
        return walk_by_index(match, items, subject);
    load(match, subject);
    if (star)
        unpack_around(match, star, before, items.count - before - 1);
    else
        mpy__do_with(walker, MPY__DO_UNPACK_SEQUENCE, items.count);
    walk_parts(match, items.first, items.count);
}

/* Mappings */

static void call_with_keys(matcher *match, mpy__support function, uint32_t subject, uint32_t keys)
{
    load_support(match->walker, function);
    load(match, subject);
    load(match, keys);
    mpy__do_with(match->walker, MPY__DO_CALL_FUNCTION, 2);
}

static void walk_mapping(matcher *match, mpy__node_list entries, uint32_t subject)
{
    mpy__walker *walker = match->walker;
    uint32_t count = entries.count - entries.has_star;
    load_support(walker, MPY__SUPPORT_MATCH_MAPPING);
    load(match, subject);
    mpy__do_integer(walker, count);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 2);
    fail_if(match, false);
    if (entries.count == 0)
        return;

    const mpy__node *entry = entries.first;
    for (; entry && entry->kind == MPY__NODE_ENTRY; entry = entry->next)
        mpy__walk_expression(walker, entry->pair.left);
    mpy__do_with(walker, MPY__DO_BUILD_TUPLE, count);
    uint32_t keys = keep(match);
    if (count != 0) {
        call_with_keys(match, MPY__SUPPORT_MATCH_KEYS, subject, keys);
        walk_found_parts(match, entries.first, count);
    }
    if (entry) {
        call_with_keys(match, MPY__SUPPORT_MATCH_REST, subject, keys);
        add_capture(match, entry->operand, keep(match));
    }
}

/* Classes */

static void walk_class(matcher *match, const mpy__node *pattern, uint32_t subject)
{
    mpy__walker *walker = match->walker;
    load_support(walker, MPY__SUPPORT_MATCH_CLASS);
    load(match, subject);
    mpy__walk_expression(walker, pattern->pair.left);
    uint32_t positional_count = 0, keyword_count = 0;
    const mpy__node *argument = pattern->pair.right;
    for (; argument && argument->kind != MPY__NODE_KEYWORD; argument = argument->next)
        positional_count++;
    mpy__do_integer(walker, positional_count);
    for (; argument; argument = argument->next, keyword_count++)
        mpy__do_named(walker, MPY__DO_LOAD_STRING, argument->pair.left->symbol);
    if (keyword_count > MOST_KEYWORDS)
        mpy__syntax_error(walker->compiler, pattern->where,
                          "more than %d keywords in a class pattern", MOST_KEYWORDS);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, CLASS_ARGUMENTS + keyword_count);
    walk_found_parts(match, pattern->pair.right, positional_count + keyword_count);
}

/* Values */

/* Pushes whether the subject matches. */
static void compare(matcher *match, const mpy__node *pattern, uint32_t subject)
{
    const mpy__node *value = pattern->operand;
    bool is_singleton =
        value->kind == MPY__NODE_CONSTANT &&
        (value->literal->tag == MPY__CONSTANT_NONE || value->literal->tag == MPY__CONSTANT_TRUE ||
         value->literal->tag == MPY__CONSTANT_FALSE);
    load(match, subject);
    mpy__walk_expression(match->walker, value);
    mpy__do_binary(match->walker, is_singleton ? MPY__OP_IS : MPY__OP_EQUAL);
}

/* Alternatives */

/* Moves what a later alternative has captured to where the first one leaves it. */
static void move_captures(matcher *later, const capture_list *first, const mpy__node *alternative)
{
    bool agree = later->captures.by_name.count == first->by_name.count;
    for (const capture *each = later->captures.first; agree && each; each = each->next) {
        const capture *place = find_capture(first, each->name->symbol);
        agree = place != NULL;
        load(later, each->value);
        mpy__do_temporary(later->walker, MPY__DO_STORE_VARIABLE, agree ? place->value : 0);
    }
    if (!agree)
        mpy__syntax_error(later->walker->compiler, alternative->where,
                          "alternative patterns bind different names");
}

/* Gives each capture a temporary that no other name or pattern shares. */
static void separate_captures(matcher *match)
{
    for (capture *each = match->captures.first; each; each = each->next) {
        load(match, each->value);
        each->value = keep(match);
    }
}

static MPY__NOINLINE void walk_alternatives(matcher *match, const mpy__node *first,
                                            uint32_t subject)
{
    mpy__walker *walker = match->walker;
    uint32_t matched = mpy__new_label(walker);
    capture_list agreed = { 0 };
    MPY__EACH (alternative, first) {
        uint32_t failure = alternative->next ? mpy__new_label(walker) : match->failure;
        matcher inner = { .walker = walker, .failure = failure, .temporaries = match->temporaries };
        walk_pattern(&inner, alternative, subject);
        if (alternative == first) {
            separate_captures(&inner);
            agreed = inner.captures;
            match->temporaries = inner.temporaries;
        } else {
            move_captures(&inner, &agreed, alternative);
        }
        if (alternative->next) {
            mpy__do_with(walker, MPY__DO_JUMP, matched);
            mpy__place_label(walker, failure);
        }
    }
    mpy__place_label(walker, matched);
    for (const capture *each = agreed.first; each; each = each->next)
        add_capture(match, each->name, each->value);
}

/* Falls through if the temporary `subject` matches. */
static void walk_pattern(matcher *match, const mpy__node *pattern, uint32_t subject)
{
    mpy__check_nesting(match->walker->compiler, pattern->where);
    mpy__mark(match->walker, pattern);
    switch (pattern->kind) {
    case MPY__NODE_VALUE_PATTERN:
        compare(match, pattern, subject);
        return fail_if(match, false);
    case MPY__NODE_SEQUENCE_PATTERN:
        return walk_sequence(match, pattern->list, subject);
    case MPY__NODE_MAPPING_PATTERN:
        return walk_mapping(match, pattern->list, subject);
    case MPY__NODE_CLASS_PATTERN:
        return walk_class(match, pattern, subject);
    case MPY__NODE_OR_PATTERN:
        return walk_alternatives(match, pattern->list.first, subject);
    default:
        if (pattern->pair.left)
            walk_pattern(match, pattern->pair.left, subject);
        if (pattern->pair.right)
            add_capture(match, pattern->pair.right, subject);
    }
}

/* Statements */

/* Only expressions run between two cases, so a match in a body can use the same temporaries. */
static uint32_t subject_of(const mpy__walker *walker)
{
    return walker->held_temporaries;
}

static MPY__NOINLINE void walk_case_test(mpy__walker *walker, const mpy__node *node,
                                         uint32_t failure)
{
    matcher match = { .walker = walker, .failure = failure, .temporaries = subject_of(walker) + 1 };
    walk_pattern(&match, node->match_case.pattern, subject_of(walker));
    for (const capture *each = match.captures.first; each; each = each->next) {
        load(&match, each->value);
        mpy__walk_store(walker, each->name);
    }
    if (node->match_case.guard)
        mpy__walk_condition(walker, node->match_case.guard, false, failure);
}

void mpy__walk_match(mpy__walker *walker, const mpy__node *node)
{
    if (walker->unit->code_kind == MPY_CODE_VIPER)
        mpy__syntax_error(walker->compiler, node->where, "'match' is not supported in viper code");
    uint32_t end = mpy__new_label(walker);
    mpy__walk_expression(walker, node->pair.left);
    mpy__do_temporary(walker, MPY__DO_STORE_VARIABLE, subject_of(walker));
    MPY__EACH (each, node->pair.right) {
        uint32_t failure = mpy__new_label(walker);
        mpy__mark(walker, each);
        walk_case_test(walker, each, failure);
        mpy__walk_statements(walker, each->match_case.body);
        if (each->next)
            mpy__do_with(walker, MPY__DO_JUMP, end);
        mpy__place_label(walker, failure);
    }
    mpy__place_label(walker, end);
}
