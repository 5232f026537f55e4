/*
 * Sets of characters. Case is folded here, with the library's own tables: PCRE2 folds differently
 * from one version to the next, cannot keep to ASCII, and takes seconds over wide ranges.
 */
#pragma once

#include "stdlib/re/re.h"

typedef struct mpy__re_range {
    uint32_t first;
    uint32_t last;
} mpy__re_range;

/* The classes whose members beyond ASCII are too many to list, and are left to PCRE2's tables. */
enum { MPY__RE_DIGITS = 1, MPY__RE_NON_DIGITS = 2, MPY__RE_WORDS = 4, MPY__RE_NON_WORDS = 8 };

/* All zero is the empty set. */
typedef struct mpy__re_set {
    mpy__re_range *ranges; /* In order, with gaps between them. */
    uint32_t count;
    uint32_t capacity;
    uint8_t classes;
    bool is_negated;
} mpy__re_set;

void mpy__re_set_add(mpy_vm *vm, mpy__re_set *set, uint32_t first, uint32_t last);

/* Adds what a backslash and one of the letters "dDsSwW" match under these flags. */
void mpy__re_set_add_class(mpy_vm *vm, mpy__re_set *set, char letter, uint32_t flags);

/* Adds the other cases of the members: Unicode's with MPY__RE_UNICODE, or else only ASCII's. */
void mpy__re_set_fold(mpy_vm *vm, mpy__re_set *set, uint32_t flags);

/* Does Unicode's \w match it? */
bool mpy__re_is_word(uint32_t character);
