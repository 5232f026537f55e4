/* Linking for RISC-V. Its ELF psABI defines the relocations. No code is relaxed. */
#include "format/link/link.h"

enum {
    POINTER_32 = 1,
    POINTER_64 = 2,
    BRANCH = 16,
    JAL = 17,
    CALL = 18,
    CALL_PLT = 19,
    GOT_HI20 = 20,
    TLS_GOT_HI20 = 21,
    TLS_GD_HI20 = 22,
    PCREL_HI20 = 23,
    PCREL_LO12_I = 24,
    PCREL_LO12_S = 25,
    HI20 = 26,
    LO12_I = 27,
    LO12_S = 28,
    FIRST_TPREL = 29,
    LAST_TPREL = 32,
    ADD8 = 33, /* Then 16, 32 and 64 bits. */
    SUB8 = 37, /* Likewise. */
    SUB64 = 40,
    GOT32_PCREL = 41,
    ALIGN = 43,
    RVC_BRANCH = 44,
    RVC_JUMP = 45,
    RELAX = 51,
    SUB6 = 52,
    SET6 = 53,
    SET8 = 54, /* Then 16 and 32 bits. */
    SET32 = 56,
    PCREL_32 = 57,
    PLT32 = 59,
    FIRST_TLSDESC = 62,
    LAST_TLSDESC = 65,
};

/* The formats of instructions. Each function scatters a value over the bits that hold it. */

typedef uint32_t encoder(uint64_t value);

/* The low part is signed, so this one is rounded. */
static uint32_t format_u(uint64_t value)
{
    return mpy__link_bits(value + 0x800, 31, 12, 12);
}

static uint32_t format_i(uint64_t value)
{
    return mpy__link_bits(value, 11, 0, 20);
}

static uint32_t format_s(uint64_t value)
{
    return mpy__link_bits(value, 11, 5, 25) | mpy__link_bits(value, 4, 0, 7);
}

static uint32_t format_b(uint64_t value)
{
    return mpy__link_bits(value, 12, 12, 31) | mpy__link_bits(value, 10, 5, 25) |
           mpy__link_bits(value, 4, 1, 8) | mpy__link_bits(value, 11, 11, 7);
}

static uint32_t format_j(uint64_t value)
{
    return mpy__link_bits(value, 20, 20, 31) | mpy__link_bits(value, 10, 1, 21) |
           mpy__link_bits(value, 11, 11, 20) | mpy__link_bits(value, 19, 12, 12);
}

static uint32_t format_cb(uint64_t value)
{
    return mpy__link_bits(value, 8, 8, 12) | mpy__link_bits(value, 4, 3, 10) |
           mpy__link_bits(value, 7, 6, 5) | mpy__link_bits(value, 2, 1, 3) |
           mpy__link_bits(value, 5, 5, 2);
}

static uint32_t format_cj(uint64_t value)
{
    return mpy__link_bits(value, 11, 11, 12) | mpy__link_bits(value, 4, 4, 11) |
           mpy__link_bits(value, 9, 8, 9) | mpy__link_bits(value, 10, 10, 8) |
           mpy__link_bits(value, 6, 6, 7) | mpy__link_bits(value, 7, 7, 6) |
           mpy__link_bits(value, 3, 1, 3) | mpy__link_bits(value, 5, 5, 2);
}

static void patch(uint8_t *bytes, size_t size, encoder *format, uint64_t value)
{
    /* This sets every bit of the field: -1 in the low formats, and rounded to that in the high. */
    uint32_t field = format(UINT64_MAX) | format((uint64_t)-0x1000);
    mpy__link_store(bytes, size, (mpy__link_load(bytes, size) & ~field) | format(value));
}

static size_t jump(MPY__UNUSED mpy__link *link, uint32_t target,
                   uint8_t bytes[MPY__LINK_LONGEST_JUMP])
{
    enum { C_J = 0xA001, SHORT_REACH = 2048, AUIPC_T6 = 0x0F97, JR_T6 = 0xF8067 };
    if (target < SHORT_REACH) {
        mpy__link_store(bytes, 2, C_J | format_cj(target));
        return 2;
    }
    mpy__link_store(bytes, 4, AUIPC_T6 | format_u(target));
    mpy__link_store(bytes + 4, 4, JR_T6 | format_i(target));
    return 8;
}

/* Distances */

static uint64_t distance_of(const mpy__link_site *site)
{
    bool is_to_got = site->type == GOT_HI20 || site->type == GOT32_PCREL;
    uint64_t to = is_to_got ? mpy__link_got_address(site) + site->addend : mpy__link_address(site);
    mpy__link_check_reach(site, to - mpy__link_place(site), 31, 1);
    return to - mpy__link_place(site);
}

static bool relocate_branch(const mpy__link_site *site, size_t size, encoder *format, unsigned bits)
{
    uint64_t distance = distance_of(site);
    mpy__link_check_reach(site, distance, bits, 2);
    patch(mpy__link_bytes(site, size), size, format, distance);
    return true;
}

static void **high_part_at(mpy__link *link, const mpy__link_section *section, uint64_t offset)
{
    const uint64_t key[] = { (uintptr_t)section, offset };
    return mpy__link_lookup(&link->context, &link->high_parts,
                            (mpy__text){ (const char *)key, sizeof key });
}

/* They may come before or after their low parts, so all of a section's are noted at once. */
static void note_high_parts(mpy__link *link, const mpy__link_section *section)
{
    void **is_done = high_part_at(link, section, UINT64_MAX);
    if (*is_done)
        return;
    *is_done = link;
    for (size_t i = 0; i < mpy__link_site_count(section); i++) {
        mpy__link_site site = mpy__link_site_at(link, section, i);
        if ((site.type != GOT_HI20 && site.type != PCREL_HI20) || site.offset >= section->size)
            continue;
        uint64_t *distance = mpy__link_new(&link->context, 1, sizeof *distance);
        *distance = distance_of(&site);
        *high_part_at(link, section, site.offset) = distance;
    }
}

/* The symbol of a low part labels the `auipc` whose distance it completes. */
static uint64_t distance_of_high_part(const mpy__link_site *site)
{
    mpy__link_target label = site->symbol->target;
    uint64_t offset = label.value + site->addend;
    const uint64_t *distance = NULL;
    if (label.section == site->section && offset < site->section->size) {
        note_high_parts(site->link, site->section);
        distance = *high_part_at(site->link, site->section, offset);
    }
    if (!distance)
        mpy__link_refuse(site, MPY_ERR_DAMAGED, "the relocation has no high part in its section");
    return *distance;
}

/* The loader cannot change instructions, so one can hold an address only if that is fixed. */
static uint64_t fixed_address(const mpy__link_site *site)
{
    mpy__link_target target = site->symbol->target;
    mpy__link_check_target(site, target);
    if (target.kind != MPY__SYMBOL_FIXED)
        mpy__link_refuse(site, MPY_ERR_INCOMPATIBLE,
                         "its address is not known until it is loaded: compile with -fpic");
    if (site->link->machine->word_size == 8)
        mpy__link_check_reach(site, target.value + site->addend + 0x800, 32, 1);
    return target.value + site->addend;
}

static bool relocate_instruction(const mpy__link_site *site)
{
    switch (site->type) {
    case BRANCH:
        return relocate_branch(site, 4, format_b, 13);
    case JAL:
        return relocate_branch(site, 4, format_j, 21);
    case RVC_BRANCH:
        return relocate_branch(site, 2, format_cb, 9);
    case RVC_JUMP:
        return relocate_branch(site, 2, format_cj, 12);
    case CALL:
    case CALL_PLT:
        patch(mpy__link_bytes(site, 8) + 4, 4, format_i, distance_of(site));
        MPY__FALLTHROUGH;
    case GOT_HI20:
    case PCREL_HI20:
        patch(mpy__link_bytes(site, 4), 4, format_u, distance_of(site));
        return true;
    case PCREL_LO12_I:
    case PCREL_LO12_S:
        patch(mpy__link_bytes(site, 4), 4, site->type == PCREL_LO12_I ? format_i : format_s,
              distance_of_high_part(site));
        return true;
    case HI20:
        patch(mpy__link_bytes(site, 4), 4, format_u, fixed_address(site));
        return true;
    case LO12_I:
    case LO12_S:
        patch(mpy__link_bytes(site, 4), 4, site->type == LO12_I ? format_i : format_s,
              fixed_address(site));
        return true;
    default:
        return site->type == ALIGN || site->type == RELAX;
    }
}

/* Most of these come in pairs, which leave the difference of two labels. */
static bool relocate_data(const mpy__link_site *site)
{
    uint32_t type = site->type;
    if (type >= ADD8 && type <= SUB64) {
        uint64_t address = mpy__link_address(site);
        mpy__link_add(site, (size_t)1 << (type - ADD8) % 4, type < SUB8 ? address : 0 - address);
    } else if (type >= SET8 && type <= SET32) {
        size_t size = (size_t)1 << (type - SET8);
        mpy__link_store(mpy__link_bytes(site, size), size, mpy__link_address(site));
    } else if (type == SET6 || type == SUB6) {
        uint8_t *byte = mpy__link_bytes(site, 1);
        uint64_t value = type == SET6 ? mpy__link_address(site) : *byte - mpy__link_address(site);
        *byte = (uint8_t)((*byte & 0xC0) | (value & 0x3F));
    } else if (type == PCREL_32 || type == PLT32 || type == GOT32_PCREL) {
        mpy__link_store(mpy__link_bytes(site, 4), 4, distance_of(site));
    } else if (type == (site->link->machine->word_size == 8 ? POINTER_64 : POINTER_32)) {
        mpy__link_pointer(site);
    } else {
        return false;
    }
    return true;
}

static bool relocate(const mpy__link_site *site)
{
    uint32_t type = site->type;
    if (type == TLS_GOT_HI20 || type == TLS_GD_HI20 ||
        (type >= FIRST_TPREL && type <= LAST_TPREL) ||
        (type >= FIRST_TLSDESC && type <= LAST_TLSDESC))
        mpy__link_refuse(site, MPY_ERR_INCOMPATIBLE, "thread-local variables are not supported");
    return relocate_instruction(site) || relocate_data(site);
}

/* Both stubs are `auipc a3, 0`, a load of a3 from 8(a3), and `jr a3`. */

const mpy__link_machine mpy__link_rv32 = {
    .elf_machine = 243,
    .word_size = 4,
    .got_types = { GOT_HI20, GOT32_PCREL },
    .idle_got_type = POINTER_32,
    .stub = { 0x97, 0x06, 0x00, 0x00, 0x94, 0x46, 0x82, 0x86 },
    .stub_size = 12,
    .stub_word = 8,
    .jump = jump,
    .relocate = relocate,
};

const mpy__link_machine mpy__link_rv64 = {
    .elf_machine = 243,
    .word_size = 8,
    .got_types = { GOT_HI20, GOT32_PCREL },
    .idle_got_type = POINTER_64,
    .stub = { 0x97, 0x06, 0x00, 0x00, 0x94, 0x66, 0x82, 0x86 },
    .stub_size = 16,
    .stub_word = 8,
    .jump = jump,
    .relocate = relocate,
};
