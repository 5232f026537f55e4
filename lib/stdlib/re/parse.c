/*
 * Python's syntax for patterns. All errors but those of size are found here, so they do not depend
 * on PCRE2's version, and none of its own extensions is within a script's reach.
 */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "stdlib/re/reader.h"
#include "stdlib/re/tree.h"

enum { MAX_REPEAT = 65535, MAX_NODES = 100000, MAX_NESTING = 200, STILL_OPEN = -2 };

#define CLASS_LETTERS "dDsSwW"
#define FLAG_LETTERS "iLmsuxa"

typedef struct parser {
    mpy__re_reader in;
    uint32_t flags;
    size_t node_count;
    size_t depth;
    mpy__dict *names;
    mpy__list *widths;      /* Of each group from 1 on, or STILL_OPEN. */
    size_t groups_outside;  /* In a lookbehind, the groups that came before it. Or SIZE_MAX. */
    int64_t last_condition; /* The highest group that a condition tests, which may come later. */
    const char *last_condition_at;
} parser;

static void parse_branches(parser *self, mpy__re_node *group);

static bool accept(parser *self, const char *expected)
{
    return mpy__re_accept(&self->in, expected);
}

static bool is_at(const parser *self, const char *any_of)
{
    return mpy__re_is_at(&self->in, any_of);
}

static bool is_at_end(const parser *self)
{
    return self->in.next == self->in.end;
}

static mpy__re_node *node_new(parser *self, mpy__re_kind kind, uint32_t value, int32_t width)
{
    if (++self->node_count > MAX_NODES)
        mpy__re_raise_too_large(self->in.vm);
    mpy__charge(self->in.vm, 1);
    mpy__re_node *node = mpy__new(self->in.vm, sizeof *node);
    *node = (mpy__re_node){ .kind = kind, .flags = self->flags, .value = value, .width = width };
    return node;
}

/* A width that no lookbehind could have is kept from overflowing. */
static int32_t limit_width(int64_t width)
{
    return (int32_t)MPY__MIN(width, MAX_REPEAT + 1);
}

/* Sets */

/* Adds a class such as \d and gives -1, or else gives the character that comes next. */
static int64_t parse_member(parser *self, mpy__re_set *set)
{
    if (!accept(self, "\\"))
        return mpy__re_read_character(&self->in);
    if (!is_at(self, CLASS_LETTERS))
        return mpy__re_read_escape(&self->in, false);
    mpy__re_set_add_class(self->in.vm, set, (char)mpy__re_read_character(&self->in), self->flags);
    return -1;
}

/* member ('-' member)? */
static void parse_range(parser *self, mpy__re_set *set)
{
    const char *start = self->in.next;
    int64_t first = parse_member(self, set);
    int64_t last = first;
    int after_dash = mpy__re_peek(&self->in, 1);
    bool may_be_range = after_dash != ']' && after_dash != MPY__RE_END;
    if (may_be_range && (first >= 0 || !self->in.is_lenient) && accept(self, "-")) {
        last = parse_member(self, set);
        if ((first < 0 || last < first) && !self->in.is_lenient)
            mpy__re_fail(&self->in, start, "bad character range %.*s",
                         MPY__RE_SINCE(&self->in, start));
    }
    if (first >= 0 && first <= last)
        mpy__re_set_add(self->in.vm, set, (uint32_t)first, (uint32_t)last);
}

/* MicroPython has empty sets. To CPython the ']' is a member, which it can be if another follows.
 */
static bool accept_empty_set(parser *self)
{
    if (!self->in.is_lenient || !is_at(self, "]"))
        return false;
    mpy__re_reader rest = self->in;
    for (rest.next++; rest.next < rest.end;)
        if (mpy__re_read_character(&rest) == ']')
            return false;
    return accept(self, "]");
}

/* '[' '^'? range+ ']' */
static mpy__re_node *parse_set(parser *self)
{
    const char *bracket = self->in.next - 1;
    mpy__re_node *node = node_new(self, MPY__RE_SET, 0, 1);
    node->set.is_negated = accept(self, "^");
    if (accept_empty_set(self))
        return node;
    do {
        if (is_at_end(self))
            mpy__re_fail(&self->in, bracket, "unterminated character set");
        parse_range(self, &node->set);
    } while (!accept(self, "]"));
    return node;
}

/* Flags */

static uint32_t flag_of(char letter)
{
    static const uint32_t flags[] = { MPY__RE_IGNORECASE, MPY__RE_LOCALE,  MPY__RE_MULTILINE,
                                      MPY__RE_DOTALL,     MPY__RE_UNICODE, MPY__RE_VERBOSE,
                                      MPY__RE_ASCII };
    static const char letters[] = FLAG_LETTERS;
    return flags[strchr(letters, letter) - letters];
}

static MPY__RAISES void refuse_flags(const parser *self, const char *at, const char *reason)
{
    mpy__re_fail(&self->in, at, "bad inline flags: %s", reason);
}

static uint32_t parse_added_flags(parser *self)
{
    uint32_t flags = 0;
    while (is_at(self, FLAG_LETTERS)) {
        uint32_t flag = flag_of((char)mpy__re_read_character(&self->in));
        if (flag == (self->in.is_text ? MPY__RE_LOCALE : MPY__RE_UNICODE))
            refuse_flags(self, self->in.next,
                         self->in.is_text ? "cannot use 'L' flag with a str pattern"
                                          : "cannot use 'u' flag with a bytes pattern");
        if (flag & MPY__RE_ALPHABETS && flags & MPY__RE_ALPHABETS & ~flag)
            refuse_flags(self, self->in.next, "flags 'a', 'u' and 'L' are incompatible");
        flags |= flag;
    }
    return flags;
}

static MPY__RAISES void refuse_after_flags(const parser *self, const char *expected)
{
    if (mpy__re_is_letter((uint32_t)mpy__re_peek(&self->in, 0)))
        mpy__re_fail(&self->in, self->in.next, "unknown flag");
    mpy__re_fail(&self->in, self->in.next, "missing %s", expected);
}

static uint32_t parse_removed_flags(parser *self)
{
    uint32_t flags = 0;
    while (is_at(self, FLAG_LETTERS)) {
        flags |= flag_of((char)mpy__re_read_character(&self->in));
        if (flags & MPY__RE_ALPHABETS)
            refuse_flags(self, self->in.next, "cannot turn off flags 'a', 'u' and 'L'");
    }
    if (flags == 0 || !is_at(self, ":"))
        refuse_after_flags(self, flags == 0 ? "flag" : ":");
    return flags;
}

/* flags ('-' flags)? ':' */
static void parse_scoped_flags(parser *self, const char *parenthesis)
{
    uint32_t added = parse_added_flags(self);
    if (is_at(self, ")"))
        mpy__re_fail(&self->in, parenthesis, "global flags not at the start of the expression");
    uint32_t removed = accept(self, "-") ? parse_removed_flags(self) : 0;
    if (added & removed)
        refuse_flags(self, self->in.next, "flag turned on and off");
    if (!accept(self, ":"))
        refuse_after_flags(self, "-, : or )");
    if (added & MPY__RE_ALPHABETS)
        removed |= MPY__RE_ALPHABETS;
    self->flags = (self->flags & ~removed) | added;
}

/* Groups */

static MPY__RAISES void refuse_group(const parser *self, const char *at, int64_t group)
{
    mpy__re_fail(&self->in, at, "invalid group reference %lld", (long long)group);
}

/* (name | number) ')' */
static int64_t parse_group_name(parser *self, bool may_be_number)
{
    const char *start = self->in.next;
    mpy__obj name = mpy__re_read_group_name(&self->in, ')', may_be_number);
    mpy__obj number = mpy__is_small(name) ? name : mpy__dict_get(self->in.vm, self->names, name);
    if (!number)
        mpy__re_fail(&self->in, start, "unknown group name '%s'",
                     mpy__str_c_string(self->in.vm, name));
    return mpy__small_value(number);
}

/* The width of a group that may be referred to from here. */
static int32_t check_closed(const parser *self, const char *at, int64_t group)
{
    bool exists = (uint64_t)group <= self->widths->count;
    int64_t width = exists ? mpy__small_value(self->widths->items[group - 1]) : STILL_OPEN;
    if (width == STILL_OPEN)
        mpy__re_fail(&self->in, at, "cannot refer to an open group");
    if ((uint64_t)group > self->groups_outside)
        mpy__re_fail(&self->in, self->in.next,
                     "cannot refer to group defined in the same lookbehind subpattern");
    return (int32_t)width;
}

static mpy__re_node *reference_new(parser *self, const char *at, int64_t group)
{
    return node_new(self, MPY__RE_REFERENCE, (uint32_t)group, check_closed(self, at, group));
}

static mpy__re_node *open_capture(parser *self)
{
    mpy__list_append(self->in.vm, self->widths, mpy__small(STILL_OPEN));
    return node_new(self, MPY__RE_CAPTURE, (uint32_t)self->widths->count, 0);
}

/* name '>' */
static mpy__re_node *open_named_capture(parser *self)
{
    mpy_vm *vm = self->in.vm;
    const char *start = self->in.next;
    mpy__obj name = mpy__re_read_group_name(&self->in, '>', false);
    mpy__re_node *node = open_capture(self);
    mpy__obj earlier = mpy__dict_get(vm, self->names, name);
    if (earlier)
        mpy__re_fail(&self->in, start, "redefinition of group name '%s' as group %u; was group %d",
                     mpy__str_c_string(vm, name), node->value, (int)mpy__small_value(earlier));
    mpy__dict_set(vm, self->names, name, mpy__small(node->value));
    return node;
}

static mpy__re_node *open_condition(parser *self)
{
    const char *start = self->in.next;
    int64_t group = parse_group_name(self, true);
    if (group == 0)
        mpy__re_fail(&self->in, start, "bad group number");
    if (group > MAX_NODES)
        refuse_group(self, start, group);
    if (self->groups_outside != SIZE_MAX)
        check_closed(self, self->in.next, group);
    if (group > self->last_condition) {
        self->last_condition = group;
        self->last_condition_at = start;
    }
    return node_new(self, MPY__RE_CONDITION, (uint32_t)group, 0);
}

static MPY__RAISES void refuse_extension(parser *self, const char *question_mark)
{
    if (is_at(self, "P<"))
        self->in.next++;
    if (is_at_end(self))
        mpy__re_fail(&self->in, self->in.next, "unexpected end of pattern");
    mpy__re_read_character(&self->in);
    mpy__re_fail(&self->in, question_mark, "unknown extension %.*s",
                 MPY__RE_SINCE(&self->in, question_mark));
}

/* What follows "(?" and comes before the branches. */
static mpy__re_node *open_extension(parser *self, const char *parenthesis)
{
    if (accept(self, "=") || accept(self, "!"))
        return node_new(self, MPY__RE_LOOKAHEAD, (uint32_t)self->in.next[-1], 0);
    if (accept(self, "<=") || accept(self, "<!"))
        return node_new(self, MPY__RE_LOOKBEHIND, (uint32_t)self->in.next[-1], 0);
    if (accept(self, ">"))
        return node_new(self, MPY__RE_ATOMIC, 0, 0);
    if (accept(self, "P<"))
        return open_named_capture(self);
    if (accept(self, "("))
        return open_condition(self);
    if (!is_at(self, FLAG_LETTERS "-:"))
        refuse_extension(self, parenthesis + 1);
    parse_scoped_flags(self, parenthesis);
    return node_new(self, MPY__RE_GROUP, 0, 0);
}

/* CPython also wants the branches to have the same width, which no version of PCRE2 does. */
static void check_lookbehind(const parser *self, const mpy__re_node *group)
{
    for (const mpy__re_node *branch = group->child; branch; branch = branch->next) {
        mpy__text reason = branch->width == MPY__RE_VARIABLE
                               ? MPY__TEXT("look-behind requires fixed-width pattern")
                               : MPY__TEXT("looks too much behind");
        if (branch->width == MPY__RE_VARIABLE || branch->width > MAX_REPEAT)
            mpy__re_raise(self->in.vm, mpy__str_new(self->in.vm, reason), MPY__NONE, MPY__NONE);
    }
}

static void close_group(parser *self, mpy__re_node *group)
{
    if (group->kind == MPY__RE_CAPTURE)
        self->widths->items[group->value - 1] = mpy__small(group->width);
    if (group->kind == MPY__RE_LOOKBEHIND)
        check_lookbehind(self, group);
    if (group->kind == MPY__RE_LOOKAHEAD || group->kind == MPY__RE_LOOKBEHIND)
        group->width = 0;
    if (group->kind == MPY__RE_CONDITION && !group->child->next && group->width != 0)
        group->width = MPY__RE_VARIABLE;
}

/* '(' ('?' extension)? branches ')' */
static mpy__re_node *parse_group(parser *self)
{
    const char *parenthesis = self->in.next - 1;
    uint32_t outer_flags = self->flags;
    size_t groups_outside = self->groups_outside;
    mpy__check_stack(self->in.vm);
    if (++self->depth > MAX_NESTING)
        mpy__re_fail(&self->in, parenthesis, "parentheses are too deeply nested");
    mpy__re_node *group =
        accept(self, "?") ? open_extension(self, parenthesis) : open_capture(self);
    if (group->kind == MPY__RE_LOOKBEHIND)
        self->groups_outside = MPY__MIN(groups_outside, self->widths->count);
    parse_branches(self, group);
    if (!accept(self, ")"))
        mpy__re_fail(&self->in, parenthesis, "missing ), unterminated subpattern");
    close_group(self, group);
    self->depth--;
    self->flags = outer_flags;
    self->groups_outside = groups_outside;
    return group;
}

/* Atoms and repeats */

static mpy__re_node *parse_numbered_reference(parser *self)
{
    const char *digits = self->in.next;
    int64_t group = mpy__re_read_number(&self->in, 10, 2);
    if ((uint64_t)group <= self->widths->count)
        return reference_new(self, digits - 1, group);
    if (!self->in.is_lenient)
        refuse_group(self, digits, group);
    self->in.next = digits + 1;
    return node_new(self, MPY__RE_LITERAL, (uint32_t)*digits, 1);
}

/* What follows a backslash. */
static mpy__re_node *parse_escape(parser *self)
{
    if (is_at(self, CLASS_LETTERS))
        return node_new(self, MPY__RE_CLASS, mpy__re_read_character(&self->in), 1);
    if (is_at(self, "AZzbB"))
        return node_new(self, MPY__RE_ANCHOR, mpy__re_read_character(&self->in), 0);
    if (mpy__re_is_at_group_number(&self->in))
        return parse_numbered_reference(self);
    return node_new(self, MPY__RE_LITERAL, mpy__re_read_escape(&self->in, false), 1);
}

static mpy__re_node *parse_atom(parser *self)
{
    if (accept(self, "(?P=")) {
        const char *name = self->in.next;
        return reference_new(self, name, parse_group_name(self, false));
    }
    uint32_t character = mpy__re_read_character(&self->in);
    switch (character) {
    case '\\':
        return parse_escape(self);
    case '(':
        return parse_group(self);
    case '[':
        return parse_set(self);
    case '.':
        return node_new(self, MPY__RE_ANY, 0, 1);
    case '^':
    case '$':
        return node_new(self, MPY__RE_ANCHOR, character, 0);
    default:
        return node_new(self, MPY__RE_LITERAL, character, 1);
    }
}

/* '{' (count | least? ',' most?) '}'. Any other brace is a literal. */
static bool parse_counts(parser *self, mpy__re_bounds *bounds)
{
    const char *brace = self->in.next++;
    int64_t least = mpy__re_read_number(&self->in, 10, SIZE_MAX);
    bool has_comma = accept(self, ",");
    int64_t most = has_comma ? mpy__re_read_number(&self->in, 10, SIZE_MAX) : least;
    bool is_reversed = most >= 0 && most < least;
    if ((least < 0 && !has_comma) || !accept(self, "}") || (is_reversed && self->in.is_lenient)) {
        self->in.next = brace;
        return false;
    }
    if (is_reversed)
        mpy__re_fail(&self->in, brace + 1, "min repeat greater than max repeat");
    if (MPY__MAX(least, most) > MAX_REPEAT)
        mpy__re_fail(&self->in, brace + 1, "the repetition number is too large");
    *bounds = (mpy__re_bounds){ (uint32_t)MPY__MAX(least, 0),
                                most < 0 ? MPY__RE_UNBOUNDED : (uint32_t)most, 0 };
    return true;
}

/* ('*' | '+' | '?' | counts) ('?' | '+')? */
static bool parse_bounds(parser *self, mpy__re_bounds *bounds)
{
    if (is_at(self, "*+?")) {
        char sign = *self->in.next++;
        *bounds = (mpy__re_bounds){ sign == '+', sign == '?' ? 1 : MPY__RE_UNBOUNDED, 0 };
    } else if (!is_at(self, "{") || !parse_counts(self, bounds)) {
        return false;
    }
    if (is_at(self, "?+"))
        bounds->manner = *self->in.next++;
    return true;
}

/* Refuses bounds where there can be none. To MicroPython, braces are always literals. */
static void refuse_bounds(parser *self, const char *reason)
{
    const char *start = self->in.next;
    if (!(self->in.is_lenient && is_at(self, "{")) && parse_bounds(self, &(mpy__re_bounds){ 0 }))
        mpy__re_fail(&self->in, start, "%s", reason);
}

static void skip_to(parser *self, char terminator)
{
    while (!is_at_end(self) && *self->in.next != terminator)
        mpy__re_read_character(&self->in);
}

static void skip_comments(parser *self)
{
    bool is_verbose = self->flags & MPY__RE_VERBOSE;
    for (const char *start = NULL; start != self->in.next;) {
        start = self->in.next;
        if (accept(self, "(?#")) {
            skip_to(self, ')');
            if (!accept(self, ")"))
                mpy__re_fail(&self->in, start, "missing ), unterminated comment");
            mpy__charge(self->in.vm, 1);
        } else if (is_verbose && is_at(self, "#")) {
            skip_to(self, '\n');
        } else if (is_verbose && is_at(self, " \t\n\r\v\f")) {
            mpy__re_read_character(&self->in);
        }
    }
}

static mpy__re_node *repeat_new(parser *self, mpy__re_node *atom, mpy__re_bounds bounds)
{
    bool is_fixed = atom->width == 0 || (atom->width > 0 && bounds.least == bounds.most);
    int32_t width = is_fixed ? limit_width((int64_t)atom->width * bounds.least) : MPY__RE_VARIABLE;
    mpy__re_node *repeat = node_new(self, MPY__RE_REPEAT, 0, width);
    repeat->child = atom;
    repeat->bounds = bounds;
    return repeat;
}

/* atom bounds? */
static mpy__re_node *parse_item(parser *self)
{
    refuse_bounds(self, "nothing to repeat");
    mpy__re_node *atom = parse_atom(self);
    skip_comments(self);
    mpy__re_bounds bounds;
    if (atom->kind == MPY__RE_ANCHOR || !parse_bounds(self, &bounds))
        return atom;
    skip_comments(self);
    refuse_bounds(self, "multiple repeat");
    return repeat_new(self, atom, bounds);
}

/* item* */
static mpy__re_node *parse_branch(parser *self)
{
    mpy__re_node *branch = node_new(self, MPY__RE_BRANCH, 0, 0);
    skip_comments(self);
    for (mpy__re_node **link = &branch->child; !is_at_end(self) && !is_at(self, "|)");) {
        mpy__re_node *item = parse_item(self);
        bool is_fixed = branch->width != MPY__RE_VARIABLE && item->width != MPY__RE_VARIABLE;
        branch->width = is_fixed ? limit_width(branch->width + item->width) : MPY__RE_VARIABLE;
        MPY__STORE(self->in.vm, *link, item);
        link = &item->next;
    }
    return branch;
}

/* branch ('|' branch)* */
static void parse_branches(parser *self, mpy__re_node *group)
{
    MPY__STORE(self->in.vm, group->child, parse_branch(self));
    group->width = group->child->width;
    for (mpy__re_node *last = group->child; accept(self, "|"); last = last->next) {
        if (group->kind == MPY__RE_CONDITION && last != group->child)
            mpy__re_fail(&self->in, self->in.next - 1,
                         "conditional backref with more than two branches");
        MPY__STORE(self->in.vm, last->next, parse_branch(self));
        if (last->next->width != group->width)
            group->width = MPY__RE_VARIABLE;
    }
}

/* The whole pattern */

/* ('(?' flags ')')* */
static void parse_global_flags(parser *self)
{
    for (;;) {
        skip_comments(self);
        const char *start = self->in.next;
        uint32_t flags = accept(self, "(?") ? parse_added_flags(self) : 0;
        if (flags == 0 || !accept(self, ")")) {
            self->in.next = start;
            return;
        }
        self->flags |= flags;
    }
}

static void choose_alphabet(parser *self)
{
    bool is_text = self->in.is_text;
    uint32_t alphabets = self->flags & MPY__RE_ALPHABETS;
    if (alphabets & (is_text ? MPY__RE_LOCALE : MPY__RE_UNICODE))
        mpy__raise(self->in.vm, &mpy__type_ValueError, "cannot use %s flag with a %s pattern",
                   is_text ? "LOCALE" : "UNICODE", is_text ? "str" : "bytes");
    if (alphabets & (alphabets - 1))
        mpy__raise(self->in.vm, &mpy__type_ValueError, "ASCII and %s flags are incompatible",
                   is_text ? "UNICODE" : "LOCALE");
    if (is_text && alphabets == 0)
        self->flags |= MPY__RE_UNICODE;
}

mpy__re_node *mpy__re_parse(mpy_vm *vm, mpy__re_pattern *pattern)
{
    parser self = { .in = mpy__re_reader_of(vm, pattern->source),
                    .flags = pattern->given_flags,
                    .names = mpy__dict_new(vm, 0),
                    .widths = mpy__list_new(vm, 0, NULL),
                    .groups_outside = SIZE_MAX };
    parse_global_flags(&self);
    choose_alphabet(&self);
    mpy__re_node *tree = node_new(&self, MPY__RE_GROUP, 0, 0);
    parse_branches(&self, tree);
    if (!is_at_end(&self))
        mpy__re_fail(&self.in, self.in.next, "unbalanced parenthesis");
    if ((uint64_t)self.last_condition > self.widths->count)
        refuse_group(&self, self.last_condition_at, self.last_condition);
    pattern->flags = self.flags;
    pattern->group_count = self.widths->count;
    MPY__STORE(vm, pattern->group_names, self.names);
    return tree;
}
