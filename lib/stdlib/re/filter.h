/*
 * What is known of a pattern's matches without running it. A search scans for bytes that could
 * start one and calls PCRE2 only there, and the simplest patterns need no call at all.
 */
#pragma once

#include "stdlib/re/tree.h"

enum { MPY__RE_LONGEST_PREFIX = 7, MPY__RE_IN_RUN = 1 << MPY__RE_LONGEST_PREFIX };

typedef enum mpy__re_shape {
    MPY__RE_ANY_SHAPE,
    MPY__RE_ONLY_PREFIX, /* As in "a[bc]": whatever passes the filter is a match. */
    MPY__RE_ONLY_RUN,    /* As in "\w+". */
} mpy__re_shape;

/* Where a search goes on from after a position has failed. */
typedef enum mpy__re_retry {
    MPY__RE_AT_NEXT_CHARACTER,
    /* It starts with a repeat, as in ".*x", so a later start in the same run would fail too. */
    MPY__RE_AFTER_RUN,
    MPY__RE_AT_NEXT_LINE,
    MPY__RE_NOWHERE,
} mpy__re_retry;

typedef struct mpy__re_filter {
    mpy__re_shape shape;
    mpy__re_retry retry;
    uint32_t length; /* Of the prefix: no match has fewer bytes. */
    int first_byte;  /* If only one can start a match, or else -1. */
    /*
     * For each byte, bit n says that a match may have it at offset n, and MPY__RE_IN_RUN that the
     * leading repeat is sure to take it. It ends at 127 if the subject is known to be ASCII.
     */
    uint8_t places[];
} mpy__re_filter;

/* survey.c */

/* For a tree that has been translated. `is_wide` is as MPY__RE_WIDE. */
mpy__re_filter *mpy__re_survey(mpy_vm *vm, const mpy__re_node *tree, const mpy__re_pattern *pattern,
                               bool is_wide);

/* filter.c */

/* Could a match start at `at`? */
bool mpy__re_filter_passes(const mpy__re_filter *filter, mpy__text subject, size_t at);

/* The first position from `at` of which that is true, or MPY__RE_UNSET. */
size_t mpy__re_filter_find(mpy_vm *vm, const mpy__re_filter *filter, mpy__text subject, size_t at);

/* The first position from `at` whose byte is not MPY__RE_IN_RUN, or the end. */
size_t mpy__re_filter_run_end(mpy_vm *vm, const mpy__re_filter *filter, mpy__text subject,
                              size_t at);
