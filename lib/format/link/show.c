/* The sizes, the map and the relocations of a link, as text for people. */
#include "base/error.h"
#include "format/link/link.h"

#include <inttypes.h>

static const char area_names[MPY__AREA_COUNT][7] = { "code", "rodata", "bss" };

/* Names come from files, so what could steer a terminal is replaced. */
static void put_name(mpy__buffer *out, const char *name)
{
    for (; *name; name++)
        mpy__buffer_byte(out, *name >= ' ' && *name <= '~' ? (uint8_t)*name : '?');
}

static void put_address(mpy__buffer *out, const mpy__link_section *section, uint64_t offset)
{
    mpy__buffer_printf(out, "%6s %08" PRIx64, area_names[section->area], section->address + offset);
}

static void put_section_name(mpy__buffer *out, const mpy__link_section *section)
{
    if (section->object) {
        put_name(out, section->object->elf->name);
        mpy__buffer_printf(out, ": ");
    }
    put_name(out, section->name);
}

static void put_reference(mpy__buffer *out, const char *name, uint64_t addend,
                          mpy__link_target target)
{
    put_name(out, name);
    if (addend != 0)
        mpy__buffer_printf(out, "%+" PRId64, (int64_t)addend);
    if (target.kind == MPY__SYMBOL_RUNTIME)
        mpy__buffer_printf(out, " in the runtime");
    else if (target.kind == MPY__SYMBOL_FIXED)
        mpy__buffer_printf(out, " fixed at %08" PRIx64, target.value);
    else if (target.section && target.section->kind != MPY__SECTION_LITERAL)
        mpy__buffer_printf(out, " at %s %08" PRIx64, area_names[target.section->area],
                           target.section->address + target.value);
    mpy__buffer_byte(out, '\n');
}

static void show_sizes(mpy__buffer *out, const mpy__link *link)
{
    mpy__buffer_printf(out, "arch:         %s\n", mpy_arch_name(link->linker->arch));
    mpy__buffer_printf(out, "text size:    %" PRIu32 "\n", link->sizes[MPY__AREA_CODE]);
    if (link->sizes[MPY__AREA_RODATA] != 0)
        mpy__buffer_printf(out, "rodata size:  %" PRIu32 "\n", link->sizes[MPY__AREA_RODATA]);
    mpy__buffer_printf(out, "bss size:     %" PRIu32 "\n", link->sizes[MPY__AREA_BSS]);
    mpy__buffer_printf(out, "GOT entries:  %zu\n", link->got_slots.count);
}

static void show_map(mpy__buffer *out, const mpy__link *link)
{
    mpy__buffer_printf(out, "sections:\n");
    for (size_t i = 0; i < link->sections.count; i++) {
        const mpy__link_section *section = link->sections.items[i];
        put_address(out, section, 0);
        mpy__buffer_printf(out, " %8" PRIu32 "  ", section->size);
        put_section_name(out, section);
        mpy__buffer_byte(out, '\n');
    }
    mpy__buffer_printf(out, "global offset table:\n");
    for (size_t i = 0; i < link->got_slots.count; i++) {
        const mpy__link_slot *slot = link->got_slots.items[i];
        put_address(out, slot->table, slot->offset);
        mpy__buffer_printf(out, "  ");
        put_reference(out, slot->name, slot->addend, slot->target);
    }
}

static void show_relocations(mpy__buffer *out, mpy__link *link, const mpy__link_section *section)
{
    for (size_t i = 0; i < mpy__link_site_count(section); i++) {
        /* The link read each of these without failing, so this cannot fail. */
        mpy__link_site site = mpy__link_site_at(link, section, i);
        if (i == 0) {
            put_section_name(out, section);
            mpy__buffer_printf(out, ":\n");
        }
        put_address(out, section, site.offset);
        mpy__buffer_printf(out, "  type %-3" PRIu32 " ", site.type);
        put_reference(out, site.symbol->source->name, site.addend, site.symbol->target);
    }
}

mpy_status mpy_linker_show(const mpy_linker *linker, mpy_link_view view, mpy_write_fn write,
                           void *userdata, mpy_error **error)
{
    mpy__error_reset(error);
    if (!linker || !write || view > MPY_LINK_VIEW_RELOCATIONS)
        return mpy__fail_invalid(error,
                                 "mpy_linker_show() needs a linker, a view and a write function");
    mpy__link *link = linker->last;
    if (!link)
        return mpy__fail_invalid(error, "mpy_linker_show() needs a link that succeeded");
    mpy__buffer out = { .allocator = linker->context.arena.allocator };
    if (view == MPY_LINK_VIEW_SIZES)
        show_sizes(&out, link);
    else if (view == MPY_LINK_VIEW_MAP)
        show_map(&out, link);
    else
        for (size_t i = 0; i < link->sections.count; i++)
            show_relocations(&out, link, link->sections.items[i]);
    return mpy__link_write(&out, write, userdata, error);
}
