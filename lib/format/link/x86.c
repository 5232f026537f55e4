/* Linking for x86 and x64. Their System V supplements define the relocations. */
#include "format/link/link.h"

enum {
    POINTER = 1,
    PC32 = 2,
    PLT32 = 4,
    X86_GOT32 = 3,
    X86_GOTOFF = 9,
    X86_GOTPC = 10,
    X86_GOT32X = 43,
    X64_GOTPCREL = 9,
    X64_GOTPCRELX = 41,
    X64_REX_GOTPCRELX = 42,
};

static size_t jump(MPY__UNUSED mpy__link *link, uint32_t target,
                   uint8_t bytes[MPY__LINK_LONGEST_JUMP])
{
    enum { JMP_REL8 = 0xEB, JMP_REL32 = 0xE9 };
    bool is_near = target <= 2 + INT8_MAX;
    size_t size = is_near ? 2 : 5;
    bytes[0] = is_near ? JMP_REL8 : JMP_REL32;
    mpy__link_store(bytes + 1, size - 1, target - size);
    return size;
}

static bool add_distance(const mpy__link_site *site, uint64_t to, uint64_t from)
{
    mpy__link_check_reach(site, to - from, 32, 1);
    mpy__link_add(site, 4, to - from);
    return true;
}

static bool relocate_either(const mpy__link_site *site)
{
    if (site->type == PC32 || site->type == PLT32)
        return add_distance(site, mpy__link_address(site), mpy__link_place(site));
    if (site->type == POINTER)
        mpy__link_pointer(site);
    return site->type == POINTER;
}

static bool relocate_x86(const mpy__link_site *site)
{
    uint64_t got = site->link->got.address;
    switch (site->type) {
    case X86_GOT32:
    case X86_GOT32X:
        return add_distance(site, mpy__link_got_address(site) + site->addend, got);
    case X86_GOTOFF:
        return add_distance(site, mpy__link_address(site), got);
    case X86_GOTPC:
        return add_distance(site, got + site->addend, mpy__link_place(site));
    default:
        return relocate_either(site);
    }
}

static bool relocate_x64(const mpy__link_site *site)
{
    if (site->type != X64_GOTPCREL && site->type != X64_GOTPCRELX &&
        site->type != X64_REX_GOTPCRELX)
        return relocate_either(site);
    return add_distance(site, mpy__link_got_address(site) + site->addend, mpy__link_place(site));
}

/* In both stubs, `nop`s align the operand of `mov $address, %eax`, and `jmp *%eax` follows. */

const mpy__link_machine mpy__link_x86 = {
    .elf_machine = 3,
    .word_size = 4,
    .got_types = { X86_GOT32, X86_GOT32X },
    .idle_got_type = PC32,
    .stub = { 0x90, 0x90, 0x90, 0xB8, [8] = 0xFF, 0xE0 },
    .stub_size = 10,
    .stub_word = 4,
    .jump = jump,
    .relocate = relocate_x86,
};

const mpy__link_machine mpy__link_x64 = {
    .elf_machine = 62,
    .word_size = 8,
    .got_types = { X64_GOTPCREL, X64_GOTPCRELX, X64_REX_GOTPCRELX },
    .stub = { 0x90, 0x90, 0x90, 0x90, 0x90, 0x90, 0x48, 0xB8, [16] = 0xFF, 0xE0 },
    .stub_size = 18,
    .stub_word = 8,
    .jump = jump,
    .relocate = relocate_x64,
};
