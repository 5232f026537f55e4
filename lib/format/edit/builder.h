/* What the two halves of the builder share: builder.c has the tables, builder_code.c the code. */
#pragma once

#include "format/edit/sequence.h"

struct mpy_builder {
    mpy__editor editor;     /* The tables of its draft point into the buffers below. */
    mpy_error *failure;     /* The first, where the editor's `error` points. */
    mpy_module *base;       /* Or NULL. */
    mpy__buffer qstrs;      /* Of mpy__text. */
    uint32_t *qstr_slots;   /* A hash table of their indices, never half full. 0 marks a gap. */
    size_t qstr_slot_count; /* A power of two. */
    mpy__buffer constants;  /* Of mpy__constant. */
    mpy__buffer nestings;   /* Of uint16_t: how deep the tuples of each added constant go. */
    mpy__buffer codes;      /* Of mpy__added_code. */
    mpy__sequence pending;  /* The instructions of the next code. */
};

typedef struct mpy__added_code {
    mpy__raw_code code; /* New code has no details until the module is finished. */
    bool has_parent;
} mpy__added_code;

/* Whether a call may go ahead. If not, it goes straight to mpy__builder_leave(). */
static inline bool mpy__builder_enter(const mpy_builder *builder, uint32_t *index)
{
    if (index)
        *index = 0;
    return builder && builder->editor.status == MPY_OK;
}

/* Ends a call: keeps its failure, and gives the host a copy of the first. */
mpy_status mpy__builder_leave(mpy_builder *builder, bool succeeded, mpy_error **error);

/* Records a misuse, and returns false. */
bool mpy__builder_misuse(mpy_builder *builder, const char *message);

/* Finds or adds a qstr. */
bool mpy__builder_intern(mpy_builder *builder, mpy__text text, uint32_t *index);
