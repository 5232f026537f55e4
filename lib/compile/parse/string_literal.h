/* What the reader of string literals shares with the rewriting of their fields. */
#pragma once

#include "compile/parse/lexer.h"

/* The letters of a prefix. */
enum {
    MPY__STRING_RAW = 1,
    MPY__STRING_BYTES = 2,
    MPY__STRING_FORMAT = 4,
    MPY__STRING_TEMPLATE = 8
};

/* One literal of a run. */
typedef struct mpy__string_piece {
    const char *start;
    unsigned flags;
    char quote;
    bool is_triple;
} mpy__string_piece;

/* The state of a run of adjacent literals, whose text and fields are in the lexer's buffers. */
typedef struct mpy__string_run {
    mpy__lexer *lexer;
    mpy__string_piece piece;
    unsigned flags; /* Of all pieces so far. */
    uint32_t field_count;
    uint32_t continued_lines; /* By a backslash, since the last field. */
    bool is_parsed;           /* The parser reads the fields, and nothing is rewritten. */
    bool needs_parser;        /* A field has something that cannot be rewritten. */
} mpy__string_run;

/* Reports a fault in the current piece, up to the cursor. */
void mpy__string_error(const mpy__string_run *run, const char *message) MPY__RAISES;

/* A str, which is a qstr if mpy-cross would make it one. */
struct mpy__literal *mpy__string_literal(mpy__compiler *compiler, mpy__text text);

/* The code point with this Unicode name, in either case, or -1. */
int32_t mpy__character_named(mpy__text name);

mpy__text mpy__without_trailing_space(mpy__text text);

/* For the parser */

/* The current token must be STRING_WITH_FIELDS. */
void mpy__start_string_with_fields(mpy__string_run *run, mpy__lexer *lexer);

/*
 * These append fixed text to the lexer's `text`, and return true at the brace of a field. The first
 * returns false after the last piece, and the second at the brace that ends a format spec.
 */
bool mpy__read_strings_to_field(mpy__string_run *run);
bool mpy__read_spec_to_field(mpy__string_run *run);

/* For rewriting */

/* Each reads what starts at a brace. */
void mpy__read_format_brace(mpy__string_run *run);
void mpy__read_template_brace(mpy__string_run *run);

/* Each inserts the source of the call that the run stands for. */
void mpy__insert_format_call(mpy__string_run *run);
void mpy__insert_template_call(mpy__string_run *run);
