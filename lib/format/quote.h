/* A file's text, made safe to show: the result is valid UTF-8 without control characters. */
#pragma once

#include "base/buffer.h"

typedef enum mpy__quoting {
    MPY__QUOTE_NAME,  /* Escaped as in Python, with no quotes around it. */
    MPY__QUOTE_STR,   /* As a Python literal. */
    MPY__QUOTE_BYTES, /* As a Python literal. */
    MPY__QUOTE_JSON,  /* As a JSON string. Surrogates become U+FFFD. */
} mpy__quoting;

void mpy__quote(mpy__buffer *output, mpy__text text, mpy__quoting quoting);

/* The same for a str or bytes, but in double quotes where repr() would use them. */
void mpy__quote_as_repr(mpy__buffer *output, mpy__text text, mpy__quoting quoting);

/* At most about `limit` bytes of `text`, and "..." after them if there are more. */
void mpy__quote_start(mpy__buffer *output, mpy__text text, mpy__quoting quoting, size_t limit);
