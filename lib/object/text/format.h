/* Formatting: format(), str.format() and the % operator, which share one kind of specification. */
#pragma once

#include "runtime/object.h"

enum { MPY__FILL_NUL = 1 << 24 };

typedef struct mpy__format_spec {
    uint32_t fill; /* A code point, 0 for a space, or MPY__FILL_NUL. */
    char align;    /* '<', '>', '^', '=' or 0. The 0 flag has become `fill` and `zero_padded`. */
    char sign;     /* '+', '-', ' ' or 0. */
    char grouping; /* ',', '_' or 0. */
    char fraction_grouping;  /* The same, for the digits after the point. */
    char type;               /* The final letter, or 0. */
    bool drops_sign_of_zero; /* 'z' */
    bool alternate;          /* '#' */
    bool zero_padded;
    bool from_percent; /* For %, where the precision of an int is its least number of digits. */
    size_t width;
    int64_t precision; /* -1 if there is none. */
} mpy__format_spec;

/* format(value, spec) */
void mpy__format(mpy_vm *vm, mpy__obj value, mpy__text spec, mpy__writer *out);

/* object.__format__, which serves every built-in type. */
mpy__obj mpy__format_method(mpy_vm *vm, size_t argc, const mpy__obj *argv);

MPY__RAISES void mpy__raise_unknown_format_code(mpy_vm *vm, mpy__obj value, char code);

/* Reads the digits at `*offset`, if any, as a width or precision. Too many are a ValueError. */
size_t mpy__format_read_count(mpy_vm *vm, mpy__text text, size_t *offset);

/* Text cut to the precision and padded to the width, which count bytes unless it `is_str`. */
void mpy__format_text(mpy__text text, bool is_str, const mpy__format_spec *spec, mpy__writer *out);

/* str(value), with a short path for the commonest types. */
void mpy__format_plain(mpy_vm *vm, mpy__obj value, mpy__writer *out);

/* Any int, bool, float or complex, padding included. */
void mpy__format_number(mpy_vm *vm, mpy__obj number, const mpy__format_spec *spec,
                        mpy__writer *out);

/*
 * Pads what was written to `out` from byte `start` on, to the width in characters. With '=' the
 * fill goes after the first `prefix_size` bytes.
 */
void mpy__format_pad(mpy__writer *out, size_t start, size_t prefix_size,
                     const mpy__format_spec *spec, char default_align);
