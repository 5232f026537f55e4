/*
 * Writing a parsed pattern in PCRE2's syntax, with the callouts at which the engine charges steps.
 *
 * There is one wherever matching can loop, or resume after backtracking. Between two of them, PCRE2
 * either does a step's worth of work, or has been paid in advance, or scans ahead in a repeat,
 * which the next callout pays for by distance and which is never longer than MPY__RE_LONGEST_SCAN.
 *
 * Most branches of a group fail at their first character, and a callout costs more than that test.
 * So one branch pays in advance for the next few, whose own callouts wait until after the test.
 */
#include "base/utf8.h"
#include "stdlib/re/tree.h"

enum {
    GROUP_UNITS = 8, /* For entering or leaving one, which saves a point to backtrack to. */
    PROPERTY_UNITS = 2,
    BRANCH_UNITS = 2 * GROUP_UNITS, /* For one that fails before its first callout. */
    BRANCHES_PER_PAYMENT = 16,
    PACE = 1 << 15,               /* The units that a paced repeat scans at a time. */
    MAX_TRANSLATION = 256 * 1024, /* More would not fit in the 64 KiB of a compiled pattern. */
    MOST_COPIES = 16,             /* A group that is repeated more often becomes a subroutine. */
    MAX_SUBROUTINES = 8,          /* Each is a group, and so makes backtracking dearer. */
};

typedef struct translator {
    mpy_vm *vm;
    mpy__writer out;
    uint32_t highest; /* The highest character that the subject can have. */
    bool is_paced;
    bool owes_callout;  /* That of a branch, which has not yet tested a character. */
    size_t unpaid;      /* Units since the last callout. */
    size_t group_count; /* The pattern's own. Subroutines have the numbers after them. */
    const mpy__re_node *subroutines[MAX_SUBROUTINES];
    size_t subroutine_count;
    mpy__re_translation result;
} translator;

static void emit_node(translator *self, mpy__re_node *node);
static void emit_group(translator *self, const mpy__re_node *node);

static void emit(translator *self, const char *text)
{
    mpy__write_string(&self->out, text);
}

static bool is_wide(const translator *self)
{
    return self->highest == MPY__CODE_POINT_MAX;
}

/* Callouts */

static unsigned log2_above(size_t number)
{
    return number > 1 ? 64 - (unsigned)__builtin_clzll(number - 1) : 0;
}

static void emit_callout(translator *self, unsigned number)
{
    if (number == 0)
        emit(self, "(?C)");
    else
        mpy__write_format(&self->out, "(?C%u)", number);
    self->unpaid = 0;
    self->owes_callout = false;
}

static void emit_owed_callout(translator *self)
{
    if (self->owes_callout)
        emit_callout(self, MPY__RE_CALLOUT_SCANNED);
}

/* Before something that takes up to so many units, whether it matches or not. */
static void spend(translator *self, size_t units)
{
    if (units > MPY__RE_UNITS_PER_STEP) {
        emit_callout(self, MPY__RE_CALLOUT_PREPAY + log2_above(units));
        return;
    }
    if (self->unpaid + units > MPY__RE_UNITS_PER_STEP)
        emit_callout(self, MPY__RE_CALLOUT_SCANNED);
    self->unpaid += units;
}

/* Single characters */

static void emit_character(translator *self, uint32_t character)
{
    bool is_plain = mpy__re_is_letter(character) || character - '0' < 10;
    if (character < ' ' || character > '~') {
        mpy__write_format(&self->out, "\\x{%x}", character);
        return;
    }
    emit(self, is_plain ? "" : "\\");
    mpy__write_byte(&self->out, (char)character);
}

/* Do PCRE2's own escape and Python's agree on every character that the subject can have? */
static bool is_shared_class(const translator *self, const mpy__re_node *node)
{
    return !(node->flags & MPY__RE_UNICODE) || (!is_wide(self) && (node->value | 0x20) != 's');
}

static void make_set(translator *self, mpy__re_node *node)
{
    if (node->kind == MPY__RE_LITERAL)
        mpy__re_set_add(self->vm, &node->set, node->value, node->value);
    else if (node->kind == MPY__RE_CLASS)
        mpy__re_set_add_class(self->vm, &node->set, (char)node->value, node->flags);
    if (node->flags & MPY__RE_IGNORECASE && node->kind != MPY__RE_CLASS)
        mpy__re_set_fold(self->vm, &node->set, node->flags);
    node->kind = MPY__RE_SET;
    while (node->set.count > 0 && node->set.ranges[node->set.count - 1].first > self->highest)
        node->set.count--;
    if (!is_wide(self))
        node->set.classes = 0;
}

/* What PCRE2 calls the classes of a set. Its own \w has changed from one version to another. */
static const struct {
    uint8_t class;
    uint8_t count;
    const char *text;
} properties[] = {
    { MPY__RE_DIGITS, 1, "\\p{Nd}" },
    { MPY__RE_NON_DIGITS, 1, "\\P{Nd}" },
    { MPY__RE_WORDS, 1, "\\p{Xan}" },
    { MPY__RE_NON_WORDS, 10, "\\p{Z}\\p{Po}\\p{S}\\p{Pd}\\p{Ps}\\p{Pe}\\p{Pi}\\p{Pf}\\p{M}\\p{C}" },
};

/* PCRE2 has a bitmap for the first 256 characters, and tries the rest of a set item by item. */
static uint32_t units_of_set(const mpy__re_set *set)
{
    uint32_t listed = 0;
    for (size_t i = 0; i < set->count; i++)
        listed += set->ranges[i].last > UINT8_MAX;
    for (size_t i = 0; i < MPY__COUNT(properties); i++)
        listed += set->classes & properties[i].class ? properties[i].count * PROPERTY_UNITS : 0;
    return 1 + listed;
}

/* Makes a set of what PCRE2 would not match as Python does. Returns the units that a test takes. */
static uint32_t prepare_character(translator *self, mpy__re_node *node)
{
    bool has_case = node->value > '~' || mpy__re_is_letter(node->value);
    bool is_folded = node->flags & MPY__RE_IGNORECASE && has_case;
    if (node->kind == MPY__RE_ANY || (node->kind == MPY__RE_CLASS && is_shared_class(self, node)) ||
        (node->kind == MPY__RE_LITERAL && !is_folded && node->value <= self->highest))
        return 1;
    make_set(self, node);
    return is_wide(self) ? units_of_set(&node->set) : 1;
}

static void emit_set(translator *self, const mpy__re_set *set)
{
    if (set->count == 0) {
        emit(self, set->is_negated ? "." : "[^\\s\\S]");
        return;
    }
    emit(self, set->is_negated ? "[^" : "[");
    for (size_t i = 0; i < set->count; i++) {
        mpy__charge(self->vm, 1);
        emit_character(self, set->ranges[i].first);
        if (set->ranges[i].last != set->ranges[i].first) {
            emit(self, "-");
            emit_character(self, MPY__MIN(set->ranges[i].last, self->highest));
        }
    }
    for (size_t i = 0; i < MPY__COUNT(properties); i++)
        emit(self, set->classes & properties[i].class ? properties[i].text : "");
    emit(self, "]");
}

/* After prepare_character(). */
static void emit_test(translator *self, const mpy__re_node *node)
{
    if (node->kind == MPY__RE_LITERAL)
        emit_character(self, node->value);
    else if (node->kind == MPY__RE_CLASS)
        emit(self, (const char[]){ '\\', (char)node->value, 0 });
    else if (node->kind == MPY__RE_ANY)
        emit(self, node->flags & MPY__RE_DOTALL ? "." : "\\N");
    else
        emit_set(self, &node->set);
}

/*
 * PCRE2 compiles [Aa] to two bytes, but makes a bitmap for K and S, which have a third form. Its
 * own folding of those two is right, and keeps a long list of keywords within its limit of size.
 */
static bool can_leave_folding(const translator *self, const mpy__re_node *node)
{
    return node->kind == MPY__RE_LITERAL && node->flags & MPY__RE_IGNORECASE &&
           ((node->value | 0x20) == 'k' || (node->value | 0x20) == 's') &&
           (node->flags & MPY__RE_UNICODE || !is_wide(self));
}

static void emit_single_character(translator *self, mpy__re_node *node)
{
    if (can_leave_folding(self, node)) {
        spend(self, 1);
        mpy__write_format(&self->out, "(?i)%c(?-i)", (char)node->value);
    } else {
        spend(self, prepare_character(self, node));
        emit_test(self, node);
    }
    emit_owed_callout(self);
}

/* Repeats */

static void emit_bounds(translator *self, mpy__re_bounds bounds)
{
    if (bounds.most == MPY__RE_UNBOUNDED && bounds.least <= 1)
        emit(self, bounds.least ? "+" : "*");
    else if (bounds.most == MPY__RE_UNBOUNDED)
        mpy__write_format(&self->out, "{%u,}", bounds.least);
    else
        mpy__write_format(&self->out, "{%u,%u}", bounds.least, bounds.most);
    emit(self, (const char[]){ bounds.manner, 0 });
}

/* x{m,} as x{m}(?:x{n}(?C))*x{0,n-1}, which tries the same lengths in the same order. */
static void emit_paced_repeat(translator *self, const mpy__re_node *test, mpy__re_bounds bounds,
                              uint32_t units)
{
    uint32_t stride = MPY__MAX(PACE / units, 1U);
    emit(self, bounds.manner == '+' ? "(?>" : "");
    if (bounds.least > 0) {
        emit_test(self, test);
        mpy__write_format(&self->out, "{%u}", bounds.least);
    }
    emit(self, "(?:");
    emit_test(self, test);
    mpy__write_format(&self->out, "{%u}", stride);
    emit_callout(self, MPY__RE_CALLOUT_SCANNED + log2_above(units));
    emit(self, ")*");
    emit_test(self, test);
    mpy__write_format(&self->out, "{0,%u}", stride - 1);
    emit(self, bounds.manner == '+' ? ")" : "");
}

static void emit_character_repeat(translator *self, const mpy__re_node *repeat)
{
    mpy__re_bounds bounds = repeat->bounds;
    uint32_t units = prepare_character(self, repeat->child);
    bool is_unbounded = bounds.most == MPY__RE_UNBOUNDED;
    if ((size_t)units * (is_unbounded ? bounds.least : bounds.most) >
        2 * (size_t)MPY__RE_LONGEST_SCAN)
        mpy__re_raise_too_large(self->vm);
    if (self->owes_callout && bounds.least > 0) { /* As x(?C)x* in place of (?C)x+. */
        spend(self, units);
        emit_test(self, repeat->child);
        bounds.least--;
        bounds.most -= !is_unbounded;
    }
    emit_owed_callout(self);
    /* If there are too few, no callout follows to say how far it got. */
    spend(self, (size_t)units * MPY__MAX(bounds.least, 1U));
    /* A lazy repeat comes to the callout after every character. */
    bool scans = is_unbounded && bounds.manner != '?';
    if (scans)
        self->result.scan_cost = MPY__MAX(self->result.scan_cost, units);
    if (scans && self->is_paced) {
        emit_paced_repeat(self, repeat->child, bounds, units);
    } else {
        emit_test(self, repeat->child);
        emit_bounds(self, bounds);
    }
    emit_callout(self, MPY__RE_CALLOUT_SCANNED + log2_above(units));
}

static const char *opening_of(const mpy__re_node *group)
{
    return group->kind == MPY__RE_CAPTURE ? "(" : group->kind == MPY__RE_ATOMIC ? "(?>" : "(?:";
}

static bool encloses_capture(mpy_vm *vm, const mpy__re_node *node)
{
    mpy__check_stack(vm);
    mpy__charge(vm, 1);
    for (const mpy__re_node *child = node->child; child; child = child->next)
        if (child->kind == MPY__RE_CAPTURE || encloses_capture(vm, child))
            return true;
    return false;
}

/*
 * A thousand copies of a group do not fit in a compiled pattern, but as many calls of it do. What
 * a subroutine captures is forgotten when it returns, so the group must have no captures inside.
 */
static void emit_repeated_group(translator *self, const mpy__re_node *group, mpy__re_bounds bounds)
{
    uint32_t copies = bounds.most == MPY__RE_UNBOUNDED ? bounds.least : bounds.most;
    if (copies <= MOST_COPIES || self->subroutine_count == MAX_SUBROUTINES ||
        encloses_capture(self->vm, group)) {
        emit_group(self, group);
        return;
    }
    self->subroutines[self->subroutine_count++] = group;
    mpy__write_format(&self->out, "%s(?%zu))", opening_of(group),
                      self->group_count + self->subroutine_count);
}

static void emit_repeat(translator *self, const mpy__re_node *repeat)
{
    mpy__re_kind kind = repeat->child->kind;
    if (mpy__re_is_single_character(repeat->child)) {
        emit_character_repeat(self, repeat);
        return;
    }
    emit_owed_callout(self);
    /* The others are written with callouts around them, which must be repeated too. */
    bool is_bare = kind == MPY__RE_GROUP || kind == MPY__RE_CAPTURE || kind == MPY__RE_ATOMIC;
    /* PCRE2 writes out a copy of the group for each count, and leaves them one by one. */
    size_t copies = repeat->bounds.most == MPY__RE_UNBOUNDED ? 0 : repeat->bounds.most;
    emit(self, is_bare ? "" : "(?:");
    if (is_bare)
        emit_repeated_group(self, repeat->child, repeat->bounds);
    else
        emit_node(self, repeat->child);
    emit(self, is_bare ? "" : ")");
    emit_bounds(self, repeat->bounds);
    emit_callout(self, MPY__RE_CALLOUT_SCANNED);
    spend(self, copies > 1 ? copies - repeat->bounds.least : 0);
}

/* Anchors, references and groups */

static void emit_anchor(translator *self, const mpy__re_node *node)
{
    bool is_multiline = node->flags & MPY__RE_MULTILINE;
    spend(self, 1);
    if (node->value == '^')
        emit(self, is_multiline ? "^" : "\\A");
    else if (node->value == '$')
        emit(self, is_multiline ? "$" : "\\Z");
    else if (node->value == 'Z')
        emit(self, "\\z");
    else if ((node->value | 0x20) == 'b' && is_wide(self) && node->flags & MPY__RE_UNICODE)
        /* Without the assertion, PCRE2 would see no reason to backtrack into a repeat before it. */
        mpy__write_format(&self->out, "(?=(?C%d))",
                          node->value == 'b' ? MPY__RE_CALLOUT_BOUNDARY : MPY__RE_CALLOUT_INTERIOR);
    else
        emit(self, (const char[]){ '\\', (char)node->value, 0 });
}

/*
 * The callout's string is a letter and the group, for whose length the engine charges. The letter
 * is 'a' if the engine must also check that the text differs from the group only in ASCII's cases.
 */
static void emit_reference(translator *self, const mpy__re_node *node)
{
    bool ignores_case = node->flags & MPY__RE_IGNORECASE;
    bool is_restricted = ignores_case && is_wide(self) && !(node->flags & MPY__RE_UNICODE);
    emit_owed_callout(self);
    mpy__write_format(&self->out, "(?C{%c%u})(?%s:\\g{%u})", is_restricted ? 'a' : 'g', node->value,
                      ignores_case ? "i" : "", node->value);
    self->unpaid = GROUP_UNITS;
    self->result.references++;
}

static size_t count_branches(const mpy__re_node *group)
{
    size_t count = 0;
    for (const mpy__re_node *branch = group->child; branch; branch = branch->next)
        count++;
    return count;
}

static void emit_items(translator *self, const mpy__re_node *branch)
{
    for (mpy__re_node *item = branch->child; item; item = item->next)
        emit_node(self, item);
}

/* `later` branches follow. With many groups, each point to backtrack to is larger. */
static void start_branch(translator *self, size_t index, size_t later)
{
    if (index % BRANCHES_PER_PAYMENT != 0) {
        self->unpaid = 0;
        self->owes_callout = true;
        return;
    }
    size_t units = MPY__MIN(later, (size_t)BRANCHES_PER_PAYMENT - 1) * BRANCH_UNITS;
    units *= 1 + self->group_count / MPY__RE_GROUPS_PER_STEP;
    emit_callout(self, units > MPY__RE_UNITS_PER_STEP ? MPY__RE_CALLOUT_PREPAY + log2_above(units)
                                                      : MPY__RE_CALLOUT_SCANNED);
}

/* They end with the closing parenthesis. `units` are spent at the end of each. */
static void emit_each_branch(translator *self, const mpy__re_node *group, size_t count,
                             size_t units)
{
    size_t index = 0;
    size_t most_unpaid = 0;
    for (const mpy__re_node *branch = group->child; branch; branch = branch->next, index++) {
        start_branch(self, index, count - index - 1);
        emit_items(self, branch);
        emit_owed_callout(self);
        spend(self, units);
        most_unpaid = MPY__MAX(most_unpaid, self->unpaid);
        emit(self, branch->next ? "|" : ")");
    }
    self->unpaid = most_unpaid;
}

/*
 * From the end of a branch, PCRE2 hops over each of the later ones. Many branches share one callout
 * for that, after a group of their own, which those of a lookbehind cannot have.
 */
static void emit_branches(translator *self, const mpy__re_node *group)
{
    size_t count = count_branches(group);
    if (count <= GROUP_UNITS || group->kind == MPY__RE_LOOKBEHIND) {
        emit_each_branch(self, group, count, GROUP_UNITS + count);
        return;
    }
    emit(self, "(?:");
    emit_each_branch(self, group, count, 0);
    spend(self, (size_t)2 * GROUP_UNITS + count);
    emit(self, ")");
}

static void emit_lookaround(translator *self, const mpy__re_node *node)
{
    bool is_behind = node->kind == MPY__RE_LOOKBEHIND;
    /* Each branch steps back before it comes to its first callout. */
    size_t distance = 0;
    for (const mpy__re_node *branch = node->child; branch && is_behind; branch = branch->next)
        distance += (size_t)branch->width + GROUP_UNITS;
    if (distance > (size_t)MPY__RE_LONGEST_SCAN)
        mpy__re_raise_too_large(self->vm);
    emit_owed_callout(self);
    spend(self, distance);
    mpy__write_format(&self->out, "(?%s%c", is_behind ? "<" : "", (char)node->value);
    emit_branches(self, node);
    /* The position has gone back, and the next scan is measured from here. */
    emit_callout(self, MPY__RE_CALLOUT_SCANNED);
}

static void emit_group(translator *self, const mpy__re_node *node)
{
    emit_owed_callout(self);
    if (node->kind == MPY__RE_CONDITION)
        mpy__write_format(&self->out, "(?(%u)", node->value);
    else
        emit(self, opening_of(node));
    emit_branches(self, node);
}

/* A group with one branch that is not repeated is no place to come back to: it needs no callout. */
static void emit_plain_group(translator *self, const mpy__re_node *node)
{
    bool captures = node->kind == MPY__RE_CAPTURE;
    spend(self, captures ? GROUP_UNITS : 0);
    emit(self, captures ? "(" : "");
    emit_items(self, node->child);
    emit(self, captures ? ")" : "");
}

static void emit_node(translator *self, mpy__re_node *node)
{
    mpy__check_stack(self->vm);
    mpy__charge(self->vm, 1);
    if (mpy__re_is_single_character(node))
        emit_single_character(self, node);
    else if (node->kind == MPY__RE_REPEAT)
        emit_repeat(self, node);
    else if (node->kind == MPY__RE_ANCHOR)
        emit_anchor(self, node);
    else if (node->kind == MPY__RE_REFERENCE)
        emit_reference(self, node);
    else if (node->kind == MPY__RE_LOOKAHEAD || node->kind == MPY__RE_LOOKBEHIND)
        emit_lookaround(self, node);
    else if ((node->kind == MPY__RE_GROUP || node->kind == MPY__RE_CAPTURE) && !node->child->next)
        emit_plain_group(self, node);
    else
        emit_group(self, node);
    if (self->out.size > MAX_TRANSLATION)
        mpy__re_raise_too_large(self->vm);
}

/* One may add others, which it calls. */
static void define_subroutines(translator *self)
{
    for (size_t i = 0; i < self->subroutine_count; i++) {
        emit(self, "(?(DEFINE)(");
        emit_branches(self, self->subroutines[i]);
        emit(self, ")");
    }
}

mpy__re_translation mpy__re_translate(mpy_vm *vm, mpy__re_node *tree,
                                      const mpy__re_pattern *pattern, unsigned variant)
{
    uint32_t highest_byte = pattern->is_text ? INT8_MAX : UINT8_MAX;
    translator self = { .vm = vm,
                        .highest = variant & MPY__RE_WIDE ? MPY__CODE_POINT_MAX : highest_byte,
                        .is_paced = variant & MPY__RE_PACED,
                        .group_count = pattern->group_count };
    mpy__writer_start(vm, &self.out);
    emit_node(&self, tree);
    if (pattern->group_count > 1)
        emit_callout(&self, MPY__RE_CALLOUT_FINISHED);
    define_subroutines(&self);
    self.result.text = mpy__writer_bytes(&self.out);
    return self.result;
}
