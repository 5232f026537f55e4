/*
 * Making the filter of a pattern.
 *
 * The tree is walked with the set of offsets, counted in bytes from the start of the match, at
 * which each node could be reached. Assertions are taken to hold, so the filter lets through more
 * than the pattern matches, and never less.
 */
#include "base/utf8.h"
#include "stdlib/re/filter.h"

/* Bit n stands for the offset n. */
typedef uint32_t offsets;

enum {
    BEYOND = 1 << MPY__RE_LONGEST_PREFIX, /* Any offset past the prefix. */
    IN_PREFIX = BEYOND - 1,
    FIRST_CONTINUATION = 0x80,
    FIRST_LEAD = 0xC0,
    STEPS_PER_SET = 8,
    MAX_STEPS = 1 << 16, /* Nested repeats are walked exponentially often. */
};

typedef struct surveyor {
    mpy_vm *vm;
    mpy__re_filter *filter;
    uint32_t highest;   /* The highest byte that is a whole character. */
    uint32_t last_byte; /* The highest that the subject can have. */
    bool is_wide;
    bool is_exact; /* No character that was let through could fail to match. */
    size_t steps;
} surveyor;

static offsets walk(surveyor *self, const mpy__re_node *node, offsets from);

static void spend(surveyor *self, size_t steps)
{
    self->steps += steps;
    mpy__charge(self->vm, steps);
}

static offsets after_byte(offsets from)
{
    return (from & IN_PREFIX) << 1 | (from & BEYOND);
}

static void mark(const surveyor *self, uint32_t first, uint32_t last, uint32_t bits)
{
    for (uint32_t byte = first; byte <= last; byte++)
        self->filter->places[byte] |= (uint8_t)bits;
}

/* Single characters */

/* Translation has already made a set of whatever needs more than this. */
static mpy__re_set set_of(const surveyor *self, const mpy__re_node *node)
{
    if (node->kind == MPY__RE_SET)
        return node->set;
    mpy__re_set set = { .is_negated = node->kind == MPY__RE_ANY };
    if (node->kind == MPY__RE_CLASS) {
        mpy__re_set_add_class(self->vm, &set, (char)node->value, node->flags);
    } else if (node->kind == MPY__RE_LITERAL) {
        mpy__re_set_add(self->vm, &set, node->value, node->value);
        if (node->flags & MPY__RE_IGNORECASE)
            mpy__re_set_fold(self->vm, &set, node->flags);
    } else if (!(node->flags & MPY__RE_DOTALL)) {
        mpy__re_set_add(self->vm, &set, '\n', '\n');
    }
    return set;
}

static bool lists_only_ascii(const mpy__re_set *set)
{
    return !set->classes && (set->count == 0 || set->ranges[set->count - 1].last <= INT8_MAX);
}

/* Marks those members of a set that are one byte long. */
static void mark_members(surveyor *self, const mpy__re_set *set, uint32_t bits)
{
    spend(self, STEPS_PER_SET);
    uint32_t gap = 0;
    for (size_t i = 0; i < set->count && set->ranges[i].first <= self->highest; i++) {
        mpy__re_range range = set->ranges[i];
        if (!set->is_negated)
            mark(self, range.first, MPY__MIN(range.last, self->highest), bits);
        else if (range.first > gap)
            mark(self, gap, range.first - 1, bits);
        gap = range.last + 1;
    }
    if (set->is_negated)
        mark(self, gap, self->highest, bits);
}

static offsets walk_any_wide_character(surveyor *self, offsets from)
{
    self->is_exact = false;
    mark(self, FIRST_LEAD, UINT8_MAX, from & IN_PREFIX);
    offsets inside = after_byte(from);
    inside |= after_byte(inside | after_byte(inside));
    mark(self, FIRST_CONTINUATION, FIRST_LEAD - 1, inside & IN_PREFIX);
    return after_byte(inside);
}

static offsets walk_set(surveyor *self, const mpy__re_node *node, offsets from)
{
    mpy__re_set set = set_of(self, node);
    mark_members(self, &set, from & IN_PREFIX);
    bool has_wide = self->is_wide && (set.is_negated || !lists_only_ascii(&set));
    return after_byte(from) | (has_wide ? walk_any_wide_character(self, from) : 0);
}

static offsets walk_literal(surveyor *self, uint32_t character, offsets from)
{
    char bytes[MPY__UTF8_MAX] = { (char)character };
    size_t size = self->is_wide ? mpy__utf8_encode(character, bytes) : 1;
    for (size_t i = 0; i < size; i++) {
        self->is_exact &= from != BEYOND;
        self->filter->places[(uint8_t)bytes[i]] |= from & IN_PREFIX;
        from = after_byte(from);
    }
    return from;
}

/* The other nodes */

/* For what may match any text, or none. */
static offsets walk_unknown(surveyor *self, offsets from)
{
    offsets later = (BEYOND | IN_PREFIX) & (from | -from);
    mpy__charge(self->vm, STEPS_PER_SET);
    mark(self, 0, self->last_byte, later & IN_PREFIX);
    /* Even so, no match starts inside a character. */
    for (uint32_t byte = FIRST_CONTINUATION; self->is_wide && byte < FIRST_LEAD; byte++)
        self->filter->places[byte] &= ~1U;
    return later;
}

/* Each round either moves every offset on or only adds to them, so this soon settles. */
static offsets walk_repeat(surveyor *self, const mpy__re_node *repeat, offsets from)
{
    offsets ends = 0;
    for (uint32_t count = 0; count < repeat->bounds.most; count++) {
        ends |= count >= repeat->bounds.least ? from : 0;
        offsets next = walk(self, repeat->child, from);
        if (next == from)
            break;
        from = next;
    }
    return ends | from;
}

static offsets walk_branches(surveyor *self, const mpy__re_node *group, offsets from)
{
    offsets ends = group->kind == MPY__RE_CONDITION && !group->child->next ? from : 0;
    for (const mpy__re_node *branch = group->child; branch; branch = branch->next) {
        offsets reached = from;
        for (const mpy__re_node *item = branch->child; item; item = item->next)
            reached = walk(self, item, reached);
        ends |= reached;
    }
    return ends;
}

/* Marks the bytes that a node may match, and returns the offsets at which it may end. */
static offsets walk(surveyor *self, const mpy__re_node *node, offsets from)
{
    mpy__check_stack(self->vm);
    spend(self, 1);
    self->is_exact &= from != BEYOND && mpy__re_is_single_character(node);
    if (from == BEYOND || node->kind == MPY__RE_ANCHOR || node->kind == MPY__RE_LOOKAHEAD ||
        node->kind == MPY__RE_LOOKBEHIND)
        return from;
    if (node->kind == MPY__RE_REFERENCE || self->steps > MAX_STEPS)
        return walk_unknown(self, from);
    if (node->kind == MPY__RE_LITERAL &&
        !(node->flags & MPY__RE_IGNORECASE && mpy__re_is_letter(node->value)))
        return walk_literal(self, node->value, from);
    if (mpy__re_is_single_character(node))
        return walk_set(self, node, from);
    return node->kind == MPY__RE_REPEAT ? walk_repeat(self, node, from)
                                        : walk_branches(self, node, from);
}

/* The start of the pattern */

/* What every match begins with, inside any groups that have one branch. NULL for an empty one. */
static const mpy__re_node *first_item(const mpy__re_node *node)
{
    while (node && (node->kind == MPY__RE_GROUP || node->kind == MPY__RE_CAPTURE) &&
           !node->child->next)
        node = node->child->child;
    return node;
}

static void survey_run(surveyor *self, const mpy__re_node *repeat)
{
    mpy__re_set set = set_of(self, repeat->child);
    mark_members(self, &set, MPY__RE_IN_RUN);
    if (self->is_wide && set.is_negated && lists_only_ascii(&set))
        mark(self, FIRST_CONTINUATION, UINT8_MAX, MPY__RE_IN_RUN);
    self->filter->retry = MPY__RE_AFTER_RUN;
}

static void survey_start(surveyor *self, const mpy__re_node *tree, bool has_references)
{
    const mpy__re_node *first = first_item(tree);
    if (!first)
        return;
    if (first->kind == MPY__RE_ANCHOR && (first->value == '^' || first->value == 'A')) {
        bool is_per_line = first->value == '^' && first->flags & MPY__RE_MULTILINE;
        self->filter->retry = is_per_line ? MPY__RE_AT_NEXT_LINE : MPY__RE_NOWHERE;
    } else if (first->kind == MPY__RE_REPEAT && first->bounds.most == MPY__RE_UNBOUNDED &&
               mpy__re_is_single_character(first->child) && !has_references) {
        survey_run(self, first);
        if (first == tree->child->child && !first->next && first->bounds.least == 1 &&
            first->bounds.manner != '?')
            self->filter->shape = MPY__RE_ONLY_RUN;
    }
}

static int only_first_byte(const mpy__re_filter *filter, uint32_t last_byte)
{
    int found = -1;
    for (int byte = 0; byte <= (int)last_byte; byte++) {
        if (filter->places[byte] & 1 && found >= 0)
            return -1;
        found = filter->places[byte] & 1 ? byte : found;
    }
    return found;
}

mpy__re_filter *mpy__re_survey(mpy_vm *vm, const mpy__re_node *tree, const mpy__re_pattern *pattern,
                               bool is_wide)
{
    uint32_t last_byte = pattern->is_text && !is_wide ? INT8_MAX : UINT8_MAX;
    mpy__re_filter *filter = mpy__new_bytes(vm, sizeof *filter + last_byte + 1);
    surveyor self = { .vm = vm,
                      .filter = filter,
                      .highest = pattern->is_text ? INT8_MAX : UINT8_MAX,
                      .last_byte = last_byte,
                      .is_wide = is_wide,
                      .is_exact = !tree->child->next };
    filter->length = (uint32_t)__builtin_ctz(walk_branches(&self, tree, 1));
    filter->first_byte = only_first_byte(filter, last_byte);
    if (self.is_exact && filter->length > 0)
        filter->shape = MPY__RE_ONLY_PREFIX;
    survey_start(&self, tree, pattern->has_references);
    return filter;
}
