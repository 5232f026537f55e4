/* A parsed pattern, and its translation for PCRE2. The tree lasts only while it is compiled. */
#pragma once

#include "stdlib/re/charset.h"

typedef enum mpy__re_kind {
    MPY__RE_LITERAL, /* `value` is the character. */
    MPY__RE_CLASS,   /* `value` is the letter of an escape such as \d. */
    MPY__RE_SET,
    MPY__RE_ANY,
    MPY__RE_ANCHOR,    /* `value` is '^', '$' or the letter of \A, \Z, \b or \B. */
    MPY__RE_REFERENCE, /* `value` is the group. */
    MPY__RE_REPEAT,    /* Its one child is what it repeats. */
    MPY__RE_BRANCH,    /* One of the alternatives of a group. Its children match in turn. */
    /* The children of the rest are branches. */
    MPY__RE_GROUP,
    MPY__RE_CAPTURE,
    MPY__RE_ATOMIC,
    MPY__RE_LOOKAHEAD, /* For these two, `value` is '=' or '!'. */
    MPY__RE_LOOKBEHIND,
    MPY__RE_CONDITION, /* `value` is the group. */
} mpy__re_kind;

enum { MPY__RE_UNBOUNDED = INT32_MAX, MPY__RE_VARIABLE = -1 };

typedef struct mpy__re_bounds {
    uint32_t least;
    uint32_t most;
    char manner; /* '?' for lazy, '+' for possessive, or 0. */
} mpy__re_bounds;

typedef struct mpy__re_node {
    mpy__re_kind kind;
    uint32_t flags; /* Those in force here. */
    uint32_t value;
    int32_t width; /* The number of characters that it matches, or MPY__RE_VARIABLE. */
    struct mpy__re_node *child;
    struct mpy__re_node *next;
    union {
        mpy__re_set set;
        mpy__re_bounds bounds;
    };
} mpy__re_node;

static inline bool mpy__re_is_single_character(const mpy__re_node *node)
{
    return node->kind == MPY__RE_LITERAL || node->kind == MPY__RE_CLASS ||
           node->kind == MPY__RE_SET || node->kind == MPY__RE_ANY;
}

/* Returns a group, and sets the pattern's `flags`, `group_count` and `group_names`. */
mpy__re_node *mpy__re_parse(mpy_vm *vm, mpy__re_pattern *pattern);

/*
 * PCRE2 calls back at the callouts of a translation, and the engine charges steps there. Work is
 * measured in units, of which one is the test of a character against a simple class.
 */
enum {
    MPY__RE_UNITS_PER_STEP = 32,
    MPY__RE_GROUPS_PER_STEP = 32,   /* Every point to backtrack to has a copy of their spans. */
    MPY__RE_LONGEST_SCAN = 1 << 21, /* In units: what a repeat may do between two callouts. */
};

/* The numbers of callouts. One with a string instead comes before a reference: see translate.c. */
enum {
    MPY__RE_CALLOUT_SCANNED = 0,    /* Plus n: each byte since the last callout took 2**n units. */
    MPY__RE_CALLOUT_PREPAY = 64,    /* Plus n: what follows takes up to 2**n units. */
    MPY__RE_CALLOUT_BOUNDARY = 128, /* It fails unless Unicode's \b matches. */
    MPY__RE_CALLOUT_INTERIOR = 129, /* The same for \B. */
    MPY__RE_CALLOUT_FINISHED = 130, /* The end of a pattern, which tells the last group. */
};

typedef struct mpy__re_translation {
    mpy__obj text;      /* Bytes, for PCRE2's options DOTALL and MULTILINE. */
    uint32_t scan_cost; /* In units for a character, of the dearest repeat without a bound. */
    size_t references;  /* To groups. PCRE2 searches the whole pattern for each. */
} mpy__re_translation;

/* It changes the sets of the tree, so a tree serves one variant only. */
mpy__re_translation mpy__re_translate(mpy_vm *vm, mpy__re_node *tree,
                                      const mpy__re_pattern *pattern, unsigned variant);
