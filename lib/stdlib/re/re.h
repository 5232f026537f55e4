/*
 * The parts of the re module. syntax.c rewrites a Python pattern for PCRE2, engine.c is the
 * only file that calls PCRE2, match.c is the match object, and re.c the functions.
 */
#pragma once

#include "stdlib/support.h"

MPY__DECLARE_TYPE(re_pattern);
MPY__DECLARE_TYPE(re_match);

enum {
    MPY__RE_IGNORECASE = 2,
    MPY__RE_MULTILINE = 8,
    MPY__RE_DOTALL = 16,
    MPY__RE_UNICODE = 32,
    MPY__RE_VERBOSE = 64,
    MPY__RE_ASCII = 256,
};

typedef struct mpy__re_pattern {
    const mpy__type *type;
    mpy__obj source;      /* A str or bytes. */
    uint32_t given_flags; /* By the caller. */
    uint32_t flags;       /* With those at the start of `source`. */
    size_t group_count;   /* Without group 0. */
    mpy__dict *group_names;
    mpy__obj translation; /* Bytes, in PCRE2's syntax. */
    bool is_text;
    bool is_wide;   /* It names a character outside ASCII. */
    void *codes[2]; /* For subjects of single bytes and of UTF-8, each compiled when needed. */
} mpy__re_pattern;

/* Sets `flags` and the fields after it up to `is_wide`. Raises ValueError. */
void mpy__re_translate(mpy_vm *vm, mpy__re_pattern *pattern);

/* Positions are in bytes. */
typedef struct mpy__re_subject {
    mpy__obj string; /* A str or bytes. */
    size_t start;
    size_t end;
} mpy__re_subject;

#define MPY__RE_UNSET SIZE_MAX

typedef struct mpy__re_span {
    size_t start; /* MPY__RE_UNSET for a group that took no part. */
    size_t end;
} mpy__re_span;

typedef struct mpy__re_match {
    const mpy__type *type;
    const mpy__re_pattern *pattern;
    mpy__obj string;
    mpy__re_span groups[];
} mpy__re_match;

typedef enum mpy__re_mode {
    MPY__RE_SEARCH,
    MPY__RE_SEARCH_ONWARD, /* As a search, but for an empty match at the start. */
    MPY__RE_MATCH,
    MPY__RE_FULLMATCH,
} mpy__re_mode;

/* Compiles the translation, so that its errors are raised now. */
void mpy__re_compile(mpy_vm *vm, mpy__re_pattern *pattern);
void mpy__re_release(mpy_vm *vm, void *pattern);

/* The match, or NULL. */
mpy__re_match *mpy__re_execute(mpy_vm *vm, mpy__re_pattern *pattern, const mpy__re_subject *subject,
                               mpy__re_mode mode);

/* Between an index into a str or bytes and a byte offset. Both are in range. */
size_t mpy__re_offset_of(mpy_vm *vm, mpy__obj string, size_t index);
size_t mpy__re_index_of(mpy_vm *vm, mpy__obj string, size_t offset);

/* A part of a str or bytes, as the same type. */
mpy__obj mpy__re_slice(mpy_vm *vm, mpy__obj string, size_t start, size_t end);

/* What a group matched, or `otherwise` if it took no part. */
mpy__obj mpy__re_group(mpy_vm *vm, const mpy__re_match *match, size_t group, mpy__obj otherwise);

/* A tuple of those for all groups but 0. */
mpy__obj mpy__re_groups(mpy_vm *vm, const mpy__re_match *match, mpy__obj otherwise);

/* A template such as r"\1-\g<name>" as a list of bytes and of the numbers of groups. */
mpy__obj mpy__re_parse_template(mpy_vm *vm, const mpy__re_pattern *pattern, mpy__obj template);

void mpy__re_expand(mpy_vm *vm, const mpy__re_match *match, mpy__obj parts, mpy__writer *out);

/* The bytes of `value`, which must be text if and only if the pattern is. */
mpy__text mpy__re_expect_kind(mpy_vm *vm, const mpy__re_pattern *pattern, mpy__obj value);
