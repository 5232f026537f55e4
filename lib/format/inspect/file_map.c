/* The reader's marks, and their totals by section. */
#include "format/inspect/file_map.h"

#include "base/error.h"

static const struct {
    const char *name;
    size_t section;
} parts[] = {
    [MPY__PART_HEADER] = { "header", MPY_SECTION_HEADER },
    [MPY__PART_QSTR] = { "qstr", MPY_SECTION_QSTRS },
    [MPY__PART_CONSTANT] = { "constant", MPY_SECTION_CONSTANTS },
    [MPY__PART_CODE_HEADER] = { "code", MPY_SECTION_SIGNATURES },
    [MPY__PART_SIGNATURE] = { "signature", MPY_SECTION_SIGNATURES },
    [MPY__PART_LINE_TABLE] = { "line table", MPY_SECTION_LINE_TABLES },
    [MPY__PART_CELLS] = { "cells", MPY_SECTION_SIGNATURES },
    [MPY__PART_INSTRUCTIONS] = { "instructions", MPY_SECTION_INSTRUCTIONS },
    [MPY__PART_MACHINE_CODE] = { "machine code", MPY_SECTION_MACHINE_CODE },
    [MPY__PART_LINKAGE] = { "linkage", MPY_SECTION_MACHINE_CODE },
    [MPY__PART_CHILD_COUNT] = { "child count", MPY_SECTION_SIGNATURES },
    [MPY__PART_SECTION] = { "section", MPY_SECTION_TRAILER },
    [MPY__PART_TRAILER] = { "trailer", MPY_SECTION_TRAILER },
};

const char *mpy__part_name(mpy__part part)
{
    return parts[part].name;
}

const char *mpy__section_name(size_t section)
{
    static const char *const names[MPY__SECTION_COUNT] = {
        "header",      "qstrs",        "constants",    "signatures",
        "line tables", "instructions", "machine code", "trailer",
    };
    return names[section];
}

mpy__text mpy__file_map_bytes(const mpy__file_map *layout, size_t index)
{
    mpy__text file = layout->module->file;
    size_t start = mpy__file_map_mark(layout, index)->offset;
    size_t end =
        index + 1 < layout->mark_count ? mpy__file_map_mark(layout, index + 1)->offset : file.size;
    return (mpy__text){ file.bytes + start, end - start };
}

mpy_status mpy__file_map_find(const mpy_module *module, mpy__file_map *layout, mpy_error **error)
{
    mpy__buffer file = { .allocator = module->arena.allocator };
    *layout = (mpy__file_map){ .marks.allocator = file.allocator };
    mpy__module_encode(module, &file);
    mpy_status status = file.failed ? mpy__fail_nomem(error)
                                    : mpy__module_read(mpy__buffer_text(&file), &file.allocator,
                                                       &layout->marks, &layout->module, error);
    mpy__buffer_clear(&file);
    layout->mark_count = status == MPY_OK ? layout->marks.size / sizeof(mpy__mark) : 0;
    for (size_t i = 0; i < layout->mark_count; i++)
        layout->sizes[parts[mpy__file_map_mark(layout, i)->part].section] +=
            mpy__file_map_bytes(layout, i).size;
    return status;
}

void mpy__file_map_clear(mpy__file_map *layout)
{
    mpy__buffer_clear(&layout->marks);
    mpy_module_free(layout->module);
}

mpy_status mpy_module_measure(const mpy_module *module, size_t count, size_t *sizes,
                              mpy_error **error)
{
    mpy__error_reset(error);
    if (sizes)
        memset(sizes, 0, count * sizeof *sizes);
    if (!module || !sizes)
        return mpy__fail_invalid(error, "mpy_module_measure() needs a module and room for sizes");
    mpy__file_map layout;
    mpy_status status = mpy__file_map_find(module, &layout, error);
    memcpy(sizes, layout.sizes, MPY__MIN(count, (size_t)MPY__SECTION_COUNT) * sizeof *sizes);
    mpy__file_map_clear(&layout);
    return status;
}
