/*
 * The parts of the re module. A pattern is parsed into a tree (parse.c), which is written out in
 * PCRE2's syntax (translate.c) and then compiled and run (engine.c, the only file that calls
 * PCRE2) at the places that its filter lets through (filter.h). pattern.c and match.c are the two
 * types, and re.c has the functions.
 */
#pragma once

#include "stdlib/support.h"

MPY__DECLARE_TYPE(re_pattern);
MPY__DECLARE_TYPE(re_match);

enum {
    MPY__RE_IGNORECASE = 2,
    MPY__RE_LOCALE = 4, /* The locale is always "C", so it means the same as ASCII. */
    MPY__RE_MULTILINE = 8,
    MPY__RE_DOTALL = 16,
    MPY__RE_UNICODE = 32,
    MPY__RE_VERBOSE = 64,
    MPY__RE_DEBUG = 128,
    MPY__RE_ASCII = 256,
    MPY__RE_ALPHABETS = MPY__RE_ASCII | MPY__RE_LOCALE | MPY__RE_UNICODE,
};

/* A pattern is compiled for each kind of subject that it meets. These bits tell them apart. */
enum {
    MPY__RE_WIDE = 1,  /* The subject is UTF-8, and not only ASCII. */
    MPY__RE_PACED = 2, /* It is so long that a repeat has to pause on its way through. */
    MPY__RE_VARIANTS = 4,
};

typedef struct mpy__re_pattern {
    const mpy__type *type;
    mpy__obj source;      /* A str or bytes. */
    uint32_t given_flags; /* By the caller. */
    uint32_t flags;       /* With those at the start of `source`. */
    size_t group_count;   /* Without group 0. */
    mpy__dict *group_names;
    bool is_text;
    bool has_references;
    /* These two are without and with MPY__RE_WIDE. */
    uint32_t scan_costs[2]; /* mpy__re_translation.scan_cost */
    const struct mpy__re_filter *filters[2];
    void *codes[MPY__RE_VARIANTS];
    uint16_t calls[MPY__RE_VARIANTS]; /* Of each code, until it is worth making machine code. */
} mpy__re_pattern;

/* Positions are in bytes. */
typedef struct mpy__re_span {
    size_t start; /* MPY__RE_UNSET for a group that took no part. */
    size_t end;
} mpy__re_span;

#define MPY__RE_UNSET SIZE_MAX

typedef struct mpy__re_match {
    const mpy__type *type;
    const mpy__re_pattern *pattern;
    mpy__obj string;
    mpy__re_span range; /* `pos` and `endpos`. */
    size_t last_group;  /* The one that closed last, or 0. */
    mpy__re_span groups[];
} mpy__re_match;

static inline bool mpy__re_is_letter(uint32_t character)
{
    return (character | 0x20) - 'a' < 26;
}

/* error.c */

/* re.PatternError. */
mpy__obj mpy__re_error_class(mpy_vm *vm);

/* `message` is a str. `position` counts characters of `source`, or is None. */
MPY__RAISES void mpy__re_raise(mpy_vm *vm, mpy__obj message, mpy__obj source, mpy__obj position);
MPY__RAISES void mpy__re_raise_too_large(mpy_vm *vm);

/* engine.c */

typedef enum mpy__re_mode {
    MPY__RE_SEARCH,
    MPY__RE_MATCH,
    MPY__RE_FULLMATCH,
} mpy__re_mode;

typedef struct mpy__re_request {
    mpy__obj string; /* A str, or anything with a buffer. */
    mpy__re_span range;
    size_t start; /* Within `range`. It follows the matches of an operation that finds several. */
    mpy__re_mode mode;
    bool must_advance; /* An empty match at `start` does not count. */
} mpy__re_request;

/* Fills in a pattern that has its `source` and `given_flags`, or raises what is wrong with it. */
void mpy__re_compile(mpy_vm *vm, mpy__re_pattern *pattern);
void mpy__re_release(mpy_vm *vm, void *pattern);

/* The match, or NULL. */
mpy__re_match *mpy__re_execute(mpy_vm *vm, mpy__re_pattern *pattern,
                               const mpy__re_request *request);

/* pattern.c */

/* re.compile() */
mpy__re_pattern *mpy__re_pattern_of(mpy_vm *vm, mpy__obj source, mpy__obj flags);
void mpy__re_purge(mpy_vm *vm);

/* The pattern, or where str and bytes may be mixed, its counterpart of the subject's kind. */
mpy__re_pattern *mpy__re_pattern_for(mpy_vm *vm, mpy__re_pattern *pattern, mpy__obj subject);

/* A replacement or a template as a str or bytes, whichever the pattern is. */
mpy__obj mpy__re_expect_kind(mpy_vm *vm, const mpy__re_pattern *pattern, mpy__obj value);

/* __copy__ and __deepcopy__ of patterns and matches, which never change. */
mpy__obj mpy__re_copy(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* re.c */

extern const mpy__builtin mpy__re_pattern_methods[] __attribute__((visibility("hidden")));

/* match.c */

/* As much of a span as there is: a bytearray may have shrunk since it was matched. */
mpy__text mpy__re_text(mpy_vm *vm, mpy__obj string, mpy__re_span span);

/* The same as a str or bytes. */
mpy__obj mpy__re_slice(mpy_vm *vm, mpy__obj string, mpy__re_span span);

/* What a group matched, or `otherwise` if it took no part. */
mpy__obj mpy__re_group(mpy_vm *vm, const mpy__re_match *match, size_t group, mpy__obj otherwise);

/* A tuple of those for all groups but 0. */
mpy__obj mpy__re_groups(mpy_vm *vm, const mpy__re_match *match, mpy__obj otherwise);

/* template.c */

/* A template such as r"\1-\g<name>" as a list of bytes and of the numbers of groups. */
mpy__obj mpy__re_parse_template(mpy_vm *vm, const mpy__re_pattern *pattern, mpy__obj template);

void mpy__re_expand(mpy_vm *vm, const mpy__re_match *match, mpy__obj parts, mpy__writer *out);
