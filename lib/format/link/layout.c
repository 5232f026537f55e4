/* Giving each section its address, behind the jump that leads from address 0 to mpy_init. */
#include "format/link/link.h"

/* Returns the address of mpy_init. */
static uint32_t assign_addresses(mpy__link *link, uint32_t room_for_jump)
{
    memset(link->sizes, 0, sizeof link->sizes);
    link->sizes[MPY__AREA_CODE] = room_for_jump;
    for (size_t i = 0; i < link->sections.count; i++) {
        mpy__link_section *section = link->sections.items[i];
        section->address = (uint32_t)mpy__round_up(link->sizes[section->area], section->alignment);
        link->sizes[section->area] = section->address + section->size;
        if (link->sizes[section->area] > MPY__LINK_AREA_LIMIT)
            mpy__link_fail(&link->context, MPY_ERR_RANGE,
                           section->object ? section->object->elf->name : NULL,
                           "%s makes the module larger than it may be", section->name);
    }
    return link->entry_point.section->address + (uint32_t)link->entry_point.value;
}

/* The jump moves its own target, which may then need a longer one. Returns its size. */
static size_t make_room_for_jump(mpy__link *link, uint8_t jump[MPY__LINK_LONGEST_JUMP])
{
    if (assign_addresses(link, 0) == 0 && !mpy__link_uses_literals(link))
        return 0;
    uint32_t step =
        mpy__link_uses_literals(link) ? link->got.alignment : link->entry_point.section->alignment;
    for (uint32_t room = step;; room += step) {
        size_t size = link->machine->jump(link, assign_addresses(link, room), jump);
        if (size <= room)
            return size;
    }
}

static void copy_section(mpy__link *link, const mpy__link_section *section)
{
    const uint8_t *bytes = section->source ? section->source->bytes : NULL;
    if (section->kind == MPY__SECTION_STUB)
        bytes = link->machine->stub;
    if (bytes && section->area != MPY__AREA_BSS)
        memcpy(link->bytes[section->area] + section->address, bytes, section->size);
}

void mpy__link_lay_out(mpy__link *link)
{
    uint8_t jump[MPY__LINK_LONGEST_JUMP];
    size_t jump_size = make_room_for_jump(link, jump);
    for (size_t area = 0; area < MPY__AREA_BSS; area++)
        link->bytes[area] = mpy__link_new(&link->context, link->sizes[area], 1);
    memcpy(link->bytes[MPY__AREA_CODE], jump, jump_size);
    for (size_t i = 0; i < link->sections.count; i++)
        copy_section(link, link->sections.items[i]);
}
