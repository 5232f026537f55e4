/* What the engine does when PCRE2 reaches a callout: it charges steps, and tests what PCRE2 cannot.
 */
#pragma once

#include "stdlib/re/tree.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* The state of one call of pcre2_match(). */
typedef struct mpy__re_progress {
    mpy_vm *vm;
    size_t position;    /* At the last callout. */
    size_t fixed_steps; /* For each callout. A point to backtrack to holds a copy of every group. */
    size_t last_group;
    mpy__obj stop; /* What to throw if the match has failed with PCRE2_ERROR_CALLOUT. */
} mpy__re_progress;

/* For pcre2_set_callout(), with an mpy__re_progress. It never raises. */
int mpy__re_callout(pcre2_callout_block *callout, void *progress);
