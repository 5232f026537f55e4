/* A view under way. Text collects in `output` and goes to the host in large pieces. */
#pragma once

#include "format/inspect/describe.h"
#include "format/inspect/file_map.h"

typedef struct mpy__listing {
    mpy__file_map layout;
    const mpy_module *module;  /* That of the layout. */
    const mpy__raw_code *code; /* Whose instructions are being shown. */
    mpy__buffer output;
    mpy__buffer phrase; /* For text that is shown only if there is any, or is escaped again. */
    size_t count;       /* Of the items shown so far, in the list that a walk is filling. */
    uint32_t line;      /* The last one shown. */
    mpy_write_fn write;
    void *userdata;
    mpy_status status; /* Once it is not MPY_OK, output is dropped. */
} mpy__listing;

void mpy__listing_printf(mpy__listing *listing, const char *format, ...) MPY__PRINTF(2, 3);

/* Passes the output on if there is enough of it, and returns the status. Call between items. */
mpy_status mpy__listing_drain(mpy__listing *listing);

/* The meaning of an operand of `listing->code`, valid until the next call. */
mpy__text mpy__listing_operand(mpy__listing *listing, const mpy_instruction *instruction);

void mpy__listing_summary(mpy__listing *listing);
void mpy__listing_disassembly(mpy__listing *listing);
void mpy__listing_hex(mpy__listing *listing);
void mpy__listing_json(mpy__listing *listing);
