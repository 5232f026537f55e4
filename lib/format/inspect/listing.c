/* Chooses a view and carries its output to the host. */
#include "format/inspect/listing.h"

#include "base/error.h"

enum { PIECE_SIZE = 8192 };

void mpy__listing_printf(mpy__listing *listing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mpy__buffer_vprintf(&listing->output, format, arguments);
    va_end(arguments);
}

static void flush(mpy__listing *listing)
{
    if (listing->status == MPY_OK && (listing->output.failed || listing->phrase.failed))
        listing->status = MPY_ERR_NOMEM;
    if (listing->status == MPY_OK && listing->output.size != 0)
        listing->status =
            listing->write(listing->userdata, listing->output.bytes, listing->output.size);
    listing->output.size = 0;
}

mpy_status mpy__listing_drain(mpy__listing *listing)
{
    if (listing->output.size >= PIECE_SIZE)
        flush(listing);
    return listing->status;
}

mpy__text mpy__listing_operand(mpy__listing *listing, const mpy_instruction *instruction)
{
    listing->phrase.size = 0;
    mpy__describe_operand(&listing->phrase, listing->module, listing->code, instruction);
    return mpy__buffer_text(&listing->phrase);
}

static mpy_status render(mpy__listing *listing, void (*show)(mpy__listing *), mpy_error **error)
{
    listing->module = listing->layout.module;
    listing->output.allocator = listing->phrase.allocator = listing->module->arena.allocator;
    show(listing);
    flush(listing);
    mpy__buffer_clear(&listing->output);
    mpy__buffer_clear(&listing->phrase);
    if (listing->status == MPY_OK)
        return MPY_OK;
    if (listing->status == MPY_ERR_NOMEM)
        return mpy__fail_nomem(error);
    return mpy__fail(&listing->output.allocator, error, listing->status,
                     "the view could not be written");
}

mpy_status mpy_module_show(const mpy_module *module, mpy_view view, mpy_write_fn write,
                           void *userdata, mpy_error **error)
{
    static void (*const views[])(mpy__listing *) = {
        [MPY_VIEW_SUMMARY] = mpy__listing_summary,
        [MPY_VIEW_DISASSEMBLY] = mpy__listing_disassembly,
        [MPY_VIEW_HEX] = mpy__listing_hex,
        [MPY_VIEW_JSON] = mpy__listing_json,
    };
    mpy__error_reset(error);
    if (!module || !write || view >= MPY__COUNT(views))
        return mpy__fail_invalid(error, "mpy_module_show() needs a module, a view and a function");
    mpy__listing shown = { .write = write, .userdata = userdata };
    mpy_status status = mpy__file_map_find(module, &shown.layout, error);
    if (status == MPY_OK)
        status = render(&shown, views[view], error);
    mpy__file_map_clear(&shown.layout);
    return status;
}
