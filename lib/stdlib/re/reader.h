/* Reading the text of a pattern or a template: the characters, escapes and names that both have. */
#pragma once

#include "stdlib/re/re.h"

enum { MPY__RE_END = -1 };

typedef struct mpy__re_reader {
    mpy_vm *vm;
    mpy__obj source;
    const char *next;
    const char *end;
    bool is_text;
    bool is_lenient; /* What CPython refuses and MicroPython accepts is read as the latter does. */
} mpy__re_reader;

/* `source` is a str or bytes. */
mpy__re_reader mpy__re_reader_of(mpy_vm *vm, mpy__obj source);

/* Raises PatternError about the place `at` in the source. */
MPY__RAISES void mpy__re_fail(const mpy__re_reader *self, const char *at, const char *format, ...)
    MPY__PRINTF(3, 4);

/* The two arguments of "%.*s" for what was read since `first`. */
#define MPY__RE_SINCE(reader, first) (int)((reader)->next - (first)), (first)

/* A byte, or MPY__RE_END. */
static inline int mpy__re_peek(const mpy__re_reader *self, size_t ahead)
{
    return (size_t)(self->end - self->next) > ahead ? (uint8_t)self->next[ahead] : MPY__RE_END;
}

static inline bool mpy__re_is_at(const mpy__re_reader *self, const char *any_of)
{
    int byte = mpy__re_peek(self, 0);
    return byte > 0 && strchr(any_of, byte);
}

/* Moves past `expected` if that comes next. */
bool mpy__re_accept(mpy__re_reader *self, const char *expected);

/* There must be one. It charges a step. */
uint32_t mpy__re_read_character(mpy__re_reader *self);

/* Up to `max_digits`, and -1 if there is none. A huge number comes out as INT64_MAX. */
int64_t mpy__re_read_number(mpy__re_reader *self, int base, size_t max_digits);

/* After a backslash: digits name a group, unless they start with 0 or are three octal ones. */
bool mpy__re_is_at_group_number(const mpy__re_reader *self);

/* After a backslash: the character that it stands for. Templates have no \x, \u, \U and \N. */
uint32_t mpy__re_read_escape(mpy__re_reader *self, bool is_template);

/* name terminator. It gives a str, or if that `may_be_number`, perhaps a small int. */
mpy__obj mpy__re_read_group_name(mpy__re_reader *self, char terminator, bool may_be_number);
