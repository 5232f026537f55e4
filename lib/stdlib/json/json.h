/* The two halves of the json module. */
#pragma once

#include "stdlib/support.h"

typedef struct mpy__json_style {
    mpy__text item_separator;
    mpy__text key_separator;
    mpy__text indent;  /* Its `bytes` are NULL for output on one line. */
    mpy__obj fallback; /* Makes something serialisable of any other object, or is None. */
    bool sorts_keys;
    bool is_ascii;
    bool skips_keys; /* Those that are of no type that JSON can make a string of. */
    bool allows_nan;
    bool detects_cycles;
} mpy__json_style;

void mpy__json_encode(mpy_vm *vm, mpy__obj value, const mpy__json_style *style, mpy__writer *out);

/* Each hook is None, or a function that makes the value. */
typedef struct mpy__json_hooks {
    mpy__obj object;       /* Is given a dict. */
    mpy__obj object_pairs; /* Is given a list of pairs, and takes precedence. */
    mpy__obj integer;      /* These three are given the text. */
    mpy__obj real;
    mpy__obj constant;
    bool allows_control_characters;
} mpy__json_hooks;

/* The value that is the whole of `document`, a str. */
mpy__obj mpy__json_decode(mpy_vm *vm, mpy__obj document, const mpy__json_hooks *hooks);

/* The value that starts at the character `*index`, which moves past it. */
mpy__obj mpy__json_decode_at(mpy_vm *vm, mpy__obj document, size_t *index,
                             const mpy__json_hooks *hooks);

/* Raises JSONDecodeError for the character at `index`. */
MPY__RAISES void mpy__json_raise(mpy_vm *vm, const char *message, mpy__obj document, size_t index);
