/*
 * The global offset table (GOT): the words through which code reaches what is not at a known
 * distance from it.
 *
 * Xtensa code loads every address and large constant from a word of a `.literal` section, which has
 * to come before it. So there the addresses of all those sections become the table, and the
 * constants a pool after it, each value once.
 */
#include "format/link/link.h"

/* The slot that holds `addend` plus whatever `owner` stands for. It is blank if it is new. */
static mpy__link_slot *slot_for(mpy__link *link, const void *owner, uint64_t addend)
{
    const uint64_t key[] = { (uintptr_t)owner, addend };
    void **slot = mpy__link_lookup(&link->context, &link->slots,
                                   (mpy__text){ (const char *)key, sizeof key });
    if (!*slot)
        *slot = mpy__link_new(&link->context, 1, sizeof(mpy__link_slot));
    return *slot;
}

static const void *identity_of(const mpy__link_symbol *symbol)
{
    return symbol->global ? (const void *)symbol->global : symbol;
}

static mpy__link_slot *add_address(const mpy__link_site *site, uint64_t addend)
{
    mpy__link *link = site->link;
    mpy__link_slot *slot = slot_for(link, identity_of(site->symbol), addend);
    if (slot->table)
        return slot;
    *slot = (mpy__link_slot){ site->symbol->source->name, mpy__link_got_target(site->symbol),
                              addend, .table = &link->got };
    mpy__link_check_target(site, slot->target);
    mpy__link_append(&link->context, &link->got_slots, slot);
    return slot;
}

static mpy__link_slot *add_constant(mpy__link *link, uint64_t value)
{
    mpy__link_slot *slot = slot_for(link, NULL, value);
    if (slot->table)
        return slot;
    *slot = (mpy__link_slot){ "", { MPY__SYMBOL_FIXED, NULL, value }, .table = &link->pool };
    mpy__link_append(&link->context, &link->pool_slots, slot);
    return slot;
}

uint64_t mpy__link_got_address(const mpy__link_site *site)
{
    const mpy__link_slot *slot = slot_for(site->link, identity_of(site->symbol), 0);
    MPY__ASSERT(slot->table);
    return slot->table->address + slot->offset;
}

static bool needs_slot(const mpy__link_site *site)
{
    const mpy__link_machine *machine = site->link->machine;
    if (site->type == 0 || site->type > UINT8_MAX)
        return false;
    return memchr(machine->got_types, (int)site->type, sizeof machine->got_types) ||
           (site->type == machine->idle_got_type && site->symbol->global);
}

static void collect_from_code(mpy__link *link, const mpy__link_section *section)
{
    for (size_t i = 0; i < mpy__link_site_count(section); i++) {
        mpy__link_site site = mpy__link_site_at(link, section, i);
        if (needs_slot(&site))
            add_address(&site, 0);
    }
}

/*
 * Some modules store the address of the table's entry for `type` where they mean the class itself.
 * On Xtensa mpy_ld.py gives them the class, so that is what they have been tested with.
 */
static void replace_entry_by_class(mpy__link_slot *slot)
{
    uint64_t entry = slot->addend / 4;
    if (slot->target.kind == MPY__SYMBOL_RUNTIME &&
        slot->target.value == MPY__BASE_FUNCTION_TABLE && slot->addend % 4 == 0 &&
        entry >= MPY__ENTRY_TYPE_CLASS && entry <= MPY__ENTRY_EXCEPTION_CLASS) {
        slot->target.value = MPY__BASE_FIRST_ENTRY + entry;
        slot->addend = 0;
    }
}

static void collect_from_literals(mpy__link *link, mpy__link_section *section)
{
    enum { WORD = 4, ABSOLUTE = 1, PROCEDURE = 6 };
    const uint8_t *bytes = section->source->bytes;
    if (!bytes || section->size % WORD != 0)
        mpy__link_fail(&link->context, MPY_ERR_DAMAGED, section->object->elf->name,
                       "%s does not hold whole words", section->name);
    section->moved = mpy__link_new(&link->context, section->size / WORD, sizeof *section->moved);
    for (size_t i = 0; i < mpy__link_site_count(section); i++) {
        mpy__link_site site = mpy__link_site_at(link, section, i);
        if (site.type != ABSOLUTE && site.type != PROCEDURE)
            mpy__link_refuse(&site, MPY_ERR_INCOMPATIBLE, NULL);
        if (site.offset % WORD != 0 || site.offset >= section->size)
            mpy__link_refuse(&site, MPY_ERR_DAMAGED, "the relocation is not at a word");
        uint32_t addend = (uint32_t)(site.addend + mpy__link_load(bytes + site.offset, WORD));
        section->moved[site.offset / WORD] = add_address(&site, addend);
        replace_entry_by_class(section->moved[site.offset / WORD]);
    }
    for (size_t i = 0; i < section->size / WORD; i++)
        if (!section->moved[i])
            section->moved[i] = add_constant(link, mpy__link_load(bytes + i * WORD, WORD));
}

/* Neighbours that point into one area share a fix-up, so they are put together. */
static void sort_by_target(mpy__link *link)
{
    enum { RANKS = 4 };
    mpy__link_list sorted = { 0 };
    for (int rank = 0; rank < RANKS; rank++) {
        for (size_t i = 0; i < link->got_slots.count; i++) {
            const mpy__link_slot *slot = link->got_slots.items[i];
            const mpy__link_section *home = slot->target.section;
            int own_rank = !home                             ? 0
                           : home->kind == MPY__SECTION_TEXT ? 1
                           : home->kind == MPY__SECTION_BSS  ? 3
                                                             : 2;
            if (own_rank == rank)
                mpy__link_append(&link->context, &sorted, slot);
        }
    }
    link->got_slots = sorted;
}

static void finish_table(mpy__link *link, mpy__link_section *table, const char *name,
                         const mpy__link_list *slots)
{
    uint32_t word = link->machine->word_size;
    if (slots->count > MPY__LINK_AREA_LIMIT / word)
        mpy__link_fail(&link->context, MPY_ERR_RANGE, NULL, "the %s is too large", name);
    table->name = name;
    table->size = (uint32_t)slots->count * word;
    table->alignment = word;
    for (size_t i = 0; i < slots->count; i++)
        ((mpy__link_slot *)slots->items[i])->offset = (uint32_t)i * word;
}

static void put_tables_first(mpy__link *link)
{
    mpy__link_list others = link->sections;
    link->sections = (mpy__link_list){ 0 };
    mpy__link_append(&link->context, &link->sections, &link->got);
    mpy__link_append(&link->context, &link->sections, &link->pool);
    for (size_t i = 0; i < others.count; i++)
        mpy__link_append(&link->context, &link->sections, others.items[i]);
}

void mpy__link_build_got(mpy__link *link)
{
    link->got.kind = link->pool.kind = MPY__SECTION_READ_ONLY;
    for (size_t i = 0; i < link->sections.count; i++)
        collect_from_code(link, link->sections.items[i]);
    for (size_t i = 0; i < link->literals.count; i++)
        collect_from_literals(link, link->literals.items[i]);
    sort_by_target(link);
    finish_table(link, &link->got, "global offset table", &link->got_slots);
    finish_table(link, &link->pool, "constant pool", &link->pool_slots);
    if (mpy__link_uses_literals(link))
        put_tables_first(link);
    else
        mpy__link_append(&link->context, &link->sections, &link->got);
}
