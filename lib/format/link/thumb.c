/* Linking for Cortex-M. "ELF for the Arm Architecture" defines the relocations. */
#include "format/link/link.h"

enum {
    ABS32 = 2,
    REL32 = 3,
    THM_CALL = 10,
    BASE_PREL = 25,
    GOT_BREL = 26,
    THM_JUMP24 = 30,
    GOT_PREL = 96,
};

/*
 * `bl` and `b.w`, as one little-endian word. Their offset has 25 bits. Bits 23 and 22 are stored
 * inverted unless the sign is set.
 */
#define BL UINT32_C(0xD000F000)
#define B_WIDE UINT32_C(0x9000F000)
#define OFFSET_FIELDS UINT32_C(0x2FFF07FF)
enum { OFFSET_BITS = 25, INVERTED_BITS = 3 << 22 };

static uint32_t encode_offset(uint64_t offset)
{
    if (!mpy__link_bits(offset, 24, 24, 0))
        offset ^= INVERTED_BITS;
    return mpy__link_bits(offset, 24, 24, 10) | mpy__link_bits(offset, 23, 23, 29) |
           mpy__link_bits(offset, 22, 22, 27) | mpy__link_bits(offset, 21, 12, 0) |
           mpy__link_bits(offset, 11, 1, 16);
}

static uint64_t decode_offset(uint32_t instruction)
{
    uint64_t offset =
        mpy__link_bits(instruction, 29, 29, 23) | mpy__link_bits(instruction, 27, 27, 22) |
        mpy__link_bits(instruction, 9, 0, 12) | mpy__link_bits(instruction, 26, 16, 1);
    bool is_negative = mpy__link_bits(instruction, 10, 10, 0);
    return is_negative ? offset - (UINT64_C(1) << 24) : offset ^ INVERTED_BITS;
}

/* A branch counts from 4 bytes after its own address. */
static size_t jump(mpy__link *link, uint32_t target, uint8_t bytes[MPY__LINK_LONGEST_JUMP])
{
    enum { B = 0xE000, SHORT_REACH = 2048, PUSH_R0_LR = 0xB501, POP_R0_PC = 0xBD01 };
    if (target >> (OFFSET_BITS - 1) != 0)
        mpy__link_fail(&link->context, MPY_ERR_RANGE, NULL, "mpy_init is too far into the module");
    if (target < SHORT_REACH + 4) {
        mpy__link_store(bytes, 2, B | mpy__link_bits(target - 4, 11, 1, 0));
        return 2;
    }
    if (link->linker->arch != MPY_ARCH_ARMV6M) {
        mpy__link_store(bytes, 4, B_WIDE | encode_offset(target - 4));
        return 4;
    }
    /* A Cortex-M0 has no long branch but a call. Pushing r0 keeps the stack aligned. */
    mpy__link_store(bytes, 2, PUSH_R0_LR);
    mpy__link_store(bytes + 2, 4, BL | encode_offset(target - 6));
    mpy__link_store(bytes + 6, 2, POP_R0_PC);
    return 8;
}

static void relocate_branch(const mpy__link_site *site)
{
    uint8_t *bytes = mpy__link_bytes(site, 4);
    uint32_t instruction = (uint32_t)mpy__link_load(bytes, 4);
    /* The address of a Thumb function is odd, and the encoding drops that bit. */
    uint64_t offset = decode_offset(instruction) + mpy__link_address(site) - mpy__link_place(site);
    mpy__link_check_reach(site, offset, OFFSET_BITS, 1);
    mpy__link_store(bytes, 4, (instruction & ~OFFSET_FIELDS) | encode_offset(offset));
}

static bool relocate(const mpy__link_site *site)
{
    uint64_t got = site->link->got.address, place = mpy__link_place(site);
    switch (site->type) {
    case ABS32:
        mpy__link_pointer(site);
        return true;
    case REL32:
        mpy__link_add(site, 4, mpy__link_address(site) - place);
        return true;
    case THM_CALL:
    case THM_JUMP24:
        relocate_branch(site);
        return true;
    case BASE_PREL:
        mpy__link_add(site, 4, got + site->addend - place);
        return true;
    case GOT_BREL:
    case GOT_PREL:
        mpy__link_add(site, 4,
                      mpy__link_got_address(site) + site->addend -
                          (site->type == GOT_BREL ? got : place));
        return true;
    default:
        return false;
    }
}

const mpy__link_machine mpy__link_thumb = {
    .elf_machine = 40,
    .word_size = 4,
    .got_types = { GOT_BREL, GOT_PREL },
    .stub = { 0x00, 0x4B, 0x18, 0x47 }, /* ldr r3, [pc]; bx r3 */
    .stub_size = 8,
    .stub_word = 4,
    .jump = jump,
    .relocate = relocate,
};
