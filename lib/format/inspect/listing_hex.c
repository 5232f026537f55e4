/* The annotated hex dump. Each part of the file starts a row, which says what the part is. */
#include "format/inspect/listing.h"
#include "format/quote.h"
#include "format/sections/sections.h"

enum { ROW_SIZE = 16 };

static void show_row(mpy__listing *listing, mpy__text row)
{
    mpy__listing_printf(listing, "%08tx  ", row.bytes - listing->module->file.bytes);
    mpy__describe_hex(&listing->output, row, " ");
    mpy__listing_printf(listing, "%*s  |", (int)(3 * (ROW_SIZE - row.size)), "");
    for (size_t i = 0; i < row.size; i++)
        mpy__buffer_byte(&listing->output,
                         row.bytes[i] >= ' ' && row.bytes[i] <= '~' ? row.bytes[i] : '.');
    mpy__listing_printf(listing, "|");
}

static const char *section_name(size_t tag)
{
    static const char *const names[] = {
        [MPY__END_OF_SECTIONS] = "end",           [MPY__MODULE_SECTION] = "module",
        [MPY__NAMES_SECTION] = "names",           [MPY__SCOPES_SECTION] = "scopes",
        [MPY__DOCSTRINGS_SECTION] = "docstrings",
    };
    return tag < MPY__COUNT(names) && names[tag] ? names[tag] : "unknown";
}

static void show_note(mpy__listing *listing, const mpy__mark *mark)
{
    const mpy_module *module = listing->module;
    if (mark->part == MPY__PART_QSTR) {
        mpy__listing_printf(listing, "qstr %zu: ", mark->index);
        mpy__quote_start(&listing->output, module->qstrs[mark->index], MPY__QUOTE_STR,
                         MPY__BRIEF_SIZE);
    } else if (mark->part == MPY__PART_CONSTANT) {
        mpy__listing_printf(listing, "constant %zu: ", mark->index);
        mpy__describe_constant(&listing->output, &module->constants[mark->index], MPY__BRIEF_SIZE);
    } else if (mark->part == MPY__PART_CODE_HEADER) {
        mpy__listing_printf(listing, "%s ", mpy__code_kind_name(mark->code->kind));
        mpy__describe_code_name(&listing->output, module, mark->code);
    } else if (mark->part == MPY__PART_SECTION) {
        mpy__listing_printf(listing, "section %zu: %s", mark->index, section_name(mark->index));
    } else {
        mpy__listing_printf(listing, "%s%s", mark->code ? "  " : "", mpy__part_name(mark->part));
    }
}

static void show_part(mpy__listing *listing, const mpy__mark *mark, mpy__text bytes)
{
    for (size_t done = 0; done < bytes.size && mpy__listing_drain(listing) == MPY_OK;
         done += ROW_SIZE) {
        mpy__text row = { bytes.bytes + done, MPY__MIN(bytes.size - done, (size_t)ROW_SIZE) };
        show_row(listing, row);
        if (done == 0) {
            mpy__listing_printf(listing, "%*s  ", (int)(ROW_SIZE - row.size), "");
            show_note(listing, mark);
        }
        mpy__listing_printf(listing, "\n");
    }
}

void mpy__listing_hex(mpy__listing *listing)
{
    const mpy__file_map *layout = &listing->layout;
    for (size_t i = 0; i < layout->mark_count; i++)
        show_part(listing, mpy__file_map_mark(layout, i), mpy__file_map_bytes(layout, i));
}
