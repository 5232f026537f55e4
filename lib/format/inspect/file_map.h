/* Which bytes of a module's file are what. It is found by writing the file and reading it again. */
#pragma once

#include "format/inspect/handles.h"
#include "format/reader.h"

enum { MPY__SECTION_COUNT = MPY_SECTION_TRAILER + 1 };

typedef struct mpy__file_map {
    mpy_module *module; /* A copy that was read, so its `file` is set. */
    mpy__buffer marks;
    size_t mark_count;
    size_t sizes[MPY__SECTION_COUNT];
} mpy__file_map;

/* The layout needs mpy__file_map_clear() even after a failure. */
mpy_status mpy__file_map_find(const mpy_module *module, mpy__file_map *layout, mpy_error **error);
void mpy__file_map_clear(mpy__file_map *layout);

static inline const mpy__mark *mpy__file_map_mark(const mpy__file_map *layout, size_t index)
{
    return (const mpy__mark *)layout->marks.bytes + index;
}

/* The bytes from a mark to the next. */
mpy__text mpy__file_map_bytes(const mpy__file_map *layout, size_t index);

const char *mpy__part_name(mpy__part part);
const char *mpy__section_name(size_t section);
