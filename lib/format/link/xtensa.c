/*
 * Linking for Xtensa. One type of relocation serves all instructions, so the instruction says what
 * is to be done. The assembler has filled in those whose target is in their own section, and keeps
 * their relocations only for a linker that shortens code.
 */
#include "format/link/link.h"

enum {
    ABSOLUTE = 1,
    ASM_EXPAND = 11,
    FIRST_DIFF = 17,
    LAST_DIFF = 19,
    SLOT0_OP = 20,
    FIRST_SIGNED_DIFF = 57,
    LAST_SIGNED_DIFF = 62,
};

/* `j` and the calls have an offset in the top 18 bits of their three bytes. */
enum { L32R = 1, CALL = 5, OPCODE_MASK = 0x0F, J = 6, J_MASK = 0x3F, OFFSET_SHIFT = 6 };
enum { OFFSET_BITS = 18 };

static size_t jump(mpy__link *link, uint32_t target, uint8_t bytes[MPY__LINK_LONGEST_JUMP])
{
    if (target >= 4 + (1U << (OFFSET_BITS - 1)))
        mpy__link_fail(&link->context, MPY_ERR_RANGE, NULL,
                       "mpy_init is more than 128 KiB into the module: put its object first");
    mpy__link_store(bytes, 3, (target - 4) << OFFSET_SHIFT | J);
    return 3;
}

/* `l32r` counts in words, backwards, from its own address rounded up. */
static void relocate_load(const mpy__link_site *site, const mpy__link_section *literals)
{
    enum { REACH = 1 << 18 };
    uint8_t *bytes = mpy__link_bytes(site, 3);
    uint64_t offset = site->symbol->target.value + site->addend;
    if ((bytes[0] & OPCODE_MASK) != L32R || site->section->area != MPY__AREA_CODE ||
        offset % 4 != 0 || offset >= literals->size)
        mpy__link_refuse(site, MPY_ERR_DAMAGED, "this is not the load of a literal");
    const mpy__link_slot *slot = literals->moved[offset / 4];
    uint64_t distance =
        slot->table->address + slot->offset - ((mpy__link_place(site) + 3) & ~UINT64_C(3));
    if (0 - distance > REACH)
        mpy__link_refuse(site, MPY_ERR_RANGE, "it is more than 256 KiB before this instruction");
    mpy__link_store(bytes + 1, 2, distance >> 2);
}

static void store_offset(const mpy__link_site *site, uint64_t distance, unsigned unit_bits)
{
    uint8_t *bytes = mpy__link_bytes(site, 3);
    mpy__link_check_reach(site, distance, OFFSET_BITS + unit_bits, 1U << unit_bits);
    mpy__link_store(bytes, 3, (bytes[0] & J_MASK) | distance >> unit_bits << OFFSET_SHIFT);
}

static void relocate_instruction(const mpy__link_site *site)
{
    const mpy__link_section *home = site->symbol->target.section;
    if (home && home->kind == MPY__SECTION_LITERAL) {
        relocate_load(site, home);
        return;
    }
    uint8_t opcode = *mpy__link_bytes(site, 1);
    uint64_t target = mpy__link_address(site), place = mpy__link_place(site);
    if ((opcode & OPCODE_MASK) == CALL)
        store_offset(site, target - ((place & ~UINT64_C(3)) + 4), 2);
    else if ((opcode & J_MASK) == J)
        store_offset(site, target - (place + 4), 0);
    else if (home != site->section)
        mpy__link_refuse(site, MPY_ERR_INCOMPATIBLE, "only a call or `j` can leave its section");
}

static bool relocate(const mpy__link_site *site)
{
    uint32_t type = site->type;
    if (type == ABSOLUTE)
        mpy__link_pointer(site);
    else if (type == SLOT0_OP)
        relocate_instruction(site);
    else
        return type == ASM_EXPAND || (type >= FIRST_DIFF && type <= LAST_DIFF) ||
               (type >= FIRST_SIGNED_DIFF && type <= LAST_SIGNED_DIFF);
    return true;
}

const mpy__link_machine mpy__link_xtensa = {
    .elf_machine = 94,
    .word_size = 4,
    .jump = jump,
    .relocate = relocate,
};
