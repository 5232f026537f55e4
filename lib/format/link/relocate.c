/* Filling in the tables and applying relocations: the part that is the same on every machine. */
#include "format/link/link.h"

#include <inttypes.h>

/* Sites */

size_t mpy__link_site_count(const mpy__link_section *section)
{
    return section->object ? mpy__elf_relocation_count(section->object->elf, section->source) : 0;
}

mpy__link_site mpy__link_site_at(mpy__link *link, const mpy__link_section *section, size_t index)
{
    const mpy__link_object *object = section->object;
    mpy__elf_relocation read = mpy__elf_relocation_at(object->elf, section->source, index);
    if (read.symbol >= object->elf->symbol_count)
        mpy__link_fail(&link->context, MPY_ERR_DAMAGED, object->elf->name,
                       "%s+0x%" PRIx64 ": symbol %" PRIu32 " does not exist", section->name,
                       read.offset, read.symbol);
    return (mpy__link_site){ link,        section,     &object->symbols[read.symbol],
                             read.offset, read.addend, read.type };
}

void mpy__link_refuse(const mpy__link_site *site, mpy_status status, const char *problem)
{
    mpy__link_context *context = &site->link->context;
    if (!problem)
        problem = mpy__link_format(context, "unsupported relocation of type %" PRIu32, site->type);
    mpy__link_fail(context, status, site->section->object->elf->name, "%s+0x%" PRIx64 ": %s: %s",
                   site->section->name, site->offset, site->symbol->source->name, problem);
}

void mpy__link_check_target(const mpy__link_site *site, mpy__link_target target)
{
    if (target.kind == MPY__SYMBOL_UNDEFINED)
        mpy__link_refuse(site, MPY_ERR_NOT_FOUND, "undefined symbol");
    if (target.kind == MPY__SYMBOL_COMMON)
        mpy__link_refuse(site, MPY_ERR_INCOMPATIBLE, "a common symbol: compile with -fno-common");
    const mpy__link_section *home = target.section;
    if (home && (home->kind == MPY__SECTION_DROPPED || home->kind == MPY__SECTION_LITERAL))
        mpy__link_refuse(site, MPY_ERR_INCOMPATIBLE,
                         mpy__link_format(&site->link->context,
                                          "its section, %s, has no place in a module", home->name));
}

uint64_t mpy__link_place(const mpy__link_site *site)
{
    return site->section->address + site->offset;
}

uint8_t *mpy__link_bytes(const mpy__link_site *site, size_t size)
{
    const mpy__link_section *section = site->section;
    if (section->area == MPY__AREA_BSS || site->offset > section->size ||
        size > section->size - site->offset)
        mpy__link_refuse(site, MPY_ERR_DAMAGED, "the relocation is outside its section's bytes");
    return site->link->bytes[section->area] + mpy__link_place(site);
}

uint64_t mpy__link_address(const mpy__link_site *site)
{
    mpy__link_target target = site->symbol->target;
    mpy__link_check_target(site, target);
    if (target.section && target.section->area == site->section->area)
        return target.section->address + target.value + site->addend;
    mpy__link_refuse(site, MPY_ERR_INCOMPATIBLE,
                     !target.section
                         ? "it is outside the module, so it must be reached through a pointer"
                     : target.section->area == MPY__AREA_BSS
                         ? "a variable cannot be static or hidden, and its users need -fpic"
                         : "code and constants are apart, so it must be reached through a pointer");
}

void mpy__link_check_reach(const mpy__link_site *site, uint64_t distance, unsigned bits,
                           unsigned unit)
{
    uint64_t reach = UINT64_C(1) << (bits - 1);
    if (distance + reach >= 2 * reach)
        mpy__link_refuse(site, MPY_ERR_RANGE, "it is too far away for this instruction");
    if (distance % unit != 0)
        mpy__link_refuse(site, MPY_ERR_RANGE, "it is not aligned as this instruction needs");
}

static void add_to(uint8_t *bytes, size_t size, uint64_t value)
{
    mpy__link_store(bytes, size, mpy__link_load(bytes, size) + value);
}

void mpy__link_add(const mpy__link_site *site, size_t size, uint64_t value)
{
    add_to(mpy__link_bytes(site, size), size, value);
}

/* Words that hold addresses */

static void add_fix_up(mpy__link *link, mpy__link_area area, uint32_t word, uint8_t base)
{
    mpy__link_list *list = &link->fix_ups;
    mpy__link_fix_up *last = list->count != 0 ? list->items[list->count - 1] : NULL;
    if (last && base <= MPY__BASE_BSS && last->base == base && last->area == area &&
        last->word + last->count == word) {
        last->count++;
        return;
    }
    mpy__link_fix_up *fix_up = mpy__link_new(&link->context, 1, sizeof *fix_up);
    *fix_up = (mpy__link_fix_up){ area, word, 1, base };
    mpy__link_append(&link->context, list, fix_up);
}

/* Adds what is known now to the word at `offset`, and leaves the rest to the loader. */
static void point_to(mpy__link *link, const mpy__link_section *section, uint32_t offset,
                     mpy__link_target target, uint64_t addend)
{
    uint32_t size = link->machine->word_size, address = section->address + offset;
    if (target.kind != MPY__SYMBOL_RUNTIME)
        addend += target.value + (target.section ? target.section->address : 0);
    add_to(link->bytes[section->area] + address, size, addend);
    if (target.kind != MPY__SYMBOL_FIXED)
        add_fix_up(link, section->area, address / size,
                   (uint8_t)(target.section ? 2 * target.section->area : target.value));
}

void mpy__link_pointer(const mpy__link_site *site)
{
    size_t size = site->link->machine->word_size;
    mpy__link_bytes(site, size);
    mpy__link_check_target(site, site->symbol->target);
    if (mpy__link_place(site) % size != 0)
        mpy__link_refuse(
            site, MPY_ERR_INCOMPATIBLE,
            "a pointer must be aligned to a word: compile with -fpic, and do not pack it");
    point_to(site->link, site->section, (uint32_t)site->offset, site->symbol->target, site->addend);
}

static void fill_slots(mpy__link *link, const mpy__link_list *slots)
{
    for (size_t i = 0; i < slots->count; i++) {
        const mpy__link_slot *slot = slots->items[i];
        point_to(link, slot->table, slot->offset, slot->target, slot->addend);
    }
}

static void relocate_section(mpy__link *link, const mpy__link_section *section)
{
    enum { NONE = 0 }; /* On every machine. */
    if (section->kind == MPY__SECTION_STUB) {
        mpy__link_target entry = { MPY__SYMBOL_RUNTIME, NULL,
                                   MPY__BASE_FIRST_ENTRY + section->stub_entry };
        point_to(link, section, link->machine->stub_word, entry, 0);
    }
    for (size_t i = 0; i < mpy__link_site_count(section); i++) {
        mpy__link_site site = mpy__link_site_at(link, section, i);
        if (site.type != NONE && !link->machine->relocate(&site))
            mpy__link_refuse(&site, MPY_ERR_INCOMPATIBLE, NULL);
    }
}

void mpy__link_relocate(mpy__link *link)
{
    fill_slots(link, &link->got_slots);
    fill_slots(link, &link->pool_slots);
    for (size_t i = 0; i < link->sections.count; i++)
        relocate_section(link, link->sections.items[i]);
}
