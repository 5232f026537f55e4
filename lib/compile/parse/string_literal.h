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
} mpy__string_run;

/* Reports a fault in the current piece, up to the cursor. */
void mpy__string_error(const mpy__string_run *run, const char *message) MPY__RAISES;

/* Appends text that must survive str.format(). */
void mpy__append_doubling_braces(mpy__lexer *lexer, mpy__text text);

/* Each reads what starts at a brace. */
void mpy__read_format_brace(mpy__string_run *run);
void mpy__read_template_brace(mpy__string_run *run);

/* Each inserts the source of the call that the run stands for. */
void mpy__insert_format_call(mpy__string_run *run);
void mpy__insert_template_call(mpy__string_run *run);
