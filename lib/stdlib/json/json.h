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
} mpy__json_style;

void mpy__json_encode(mpy_vm *vm, mpy__obj value, const mpy__json_style *style, mpy__writer *out);

/* `document` is a str. `object_hook` is None, or is given each dict and returns what replaces it.
 */
mpy__obj mpy__json_decode(mpy_vm *vm, mpy__obj document, mpy__obj object_hook);
