/*
 * What the passes of the linker share. They run in this order:
 *
 *   symbols.c   picks the archives' members and the sections, and resolves every symbol
 *   got.c       builds the global offset table, and on Xtensa the pool of constants
 *   layout.c    gives each section its address, and copies it there
 *   relocate.c  applies the relocations, through the machine's own file
 *   output.c    makes the module
 *
 * A module has three areas, which the loader places independently. So a distance is known only
 * within an area, and a word that holds an address needs a fix-up, which the loader applies.
 *
 * Where there is a choice of order or padding, it is that of MicroPython's mpy_ld.py.
 */
#pragma once

#include <libmpy/link.h>

#include "format/link/elf.h"
#include "format/linked_abi.h"

typedef struct mpy__link mpy__link;
typedef struct mpy__link_site mpy__link_site;

/* Machines */

enum { MPY__LINK_LONGEST_JUMP = 8 };

typedef struct mpy__link_machine {
    uint16_t elf_machine;
    uint8_t word_size;
    uint8_t got_types[3];  /* The relocations that go through the global offset table, then 0s. */
    uint8_t idle_got_type; /* One that does not, but for which mpy_ld.py makes an entry; or 0. */
    uint8_t stub_size;     /* 0 on Xtensa, which makes all such calls through `.literal`. */
    uint8_t stub[18];      /* It jumps to the address in the word at `stub_word`. */
    uint8_t stub_word;
    /* Writes a jump from address 0 to `target`, and returns its size. */
    size_t (*jump)(mpy__link *link, uint32_t target, uint8_t bytes[MPY__LINK_LONGEST_JUMP]);
    /* False for a type of relocation that it does not know. */
    bool (*relocate)(const mpy__link_site *site);
} mpy__link_machine;

extern const mpy__link_machine mpy__link_x86, mpy__link_x64, mpy__link_thumb, mpy__link_xtensa,
    mpy__link_rv32, mpy__link_rv64;

/* Inputs */

typedef struct mpy__fixed_symbol {
    const char *name;
    uint64_t address;
} mpy__fixed_symbol;

typedef struct mpy__link_inputs {
    mpy__link_list objects;  /* Of mpy__elf. */
    mpy__link_list archives; /* Of mpy__link_list, each of mpy__elf. */
    mpy__link_list qstrs;    /* Of strings. The first is the source name. */
    mpy__link_list fixed;    /* Of mpy__fixed_symbol. */
} mpy__link_inputs;

struct mpy_linker {
    mpy__link_context context;
    const mpy__link_machine *machine;
    mpy_arch arch;
    uint32_t arch_flags;
    mpy__link_inputs inputs;
    mpy__link *last; /* The last link if it succeeded, or NULL. It has an arena of its own. */
};

/* These are for use within mpy__link_attempt() on the linker's context. */
void mpy__linker_add_qstr(mpy_linker *linker, mpy__text text);
void mpy__linker_add_symbol(mpy_linker *linker, mpy__text name, uint64_t address);
void mpy__linker_read_header(mpy_linker *linker, mpy__text text);
void mpy__linker_read_script(mpy_linker *linker, mpy__text text);

/* Sections and symbols */

/* Twice each is its base in the relocation stream. */
typedef enum mpy__link_area {
    MPY__AREA_CODE,
    MPY__AREA_RODATA,
    MPY__AREA_BSS,
    MPY__AREA_COUNT
} mpy__link_area;

enum { MPY__LINK_AREA_LIMIT = 64 << 20 };

typedef enum mpy__section_kind {
    MPY__SECTION_DROPPED,
    MPY__SECTION_TEXT,
    MPY__SECTION_READ_ONLY,
    MPY__SECTION_BSS,
    MPY__SECTION_LITERAL, /* Xtensa's. Its words move to the table and the pool. */
    MPY__SECTION_STUB,
} mpy__section_kind;

typedef struct mpy__link_section {
    const char *name;
    const struct mpy__link_object *object; /* These two are NULL in one that the linker makes. */
    const mpy__elf_section *source;
    mpy__section_kind kind;
    mpy__link_area area;
    uint32_t size;
    uint32_t alignment;
    uint32_t address;
    uint8_t stub_entry;            /* The entry of the function table that a stub leads to. */
    struct mpy__link_slot **moved; /* Where each word of a literal section went. */
} mpy__link_section;

typedef enum mpy__symbol_kind {
    MPY__SYMBOL_UNDEFINED,
    MPY__SYMBOL_COMMON,
    MPY__SYMBOL_IN_SECTION, /* `value` is the offset there. */
    MPY__SYMBOL_FIXED,      /* `value` is the address. */
    MPY__SYMBOL_RUNTIME,    /* `value` is the base that the loader gives. */
} mpy__symbol_kind;

/* What a symbol stands for. */
typedef struct mpy__link_target {
    mpy__symbol_kind kind;
    const mpy__link_section *section;
    uint64_t value;
} mpy__link_target;

/* A name that the objects share. */
typedef struct mpy__link_global {
    const struct mpy__link_symbol *definition;
    const struct mpy__link_object *definer;
    const mpy__fixed_symbol *fixed;
    const mpy__elf *member; /* The one to take for it, and that one's archive. */
    const void *archive;
} mpy__link_global;

typedef struct mpy__link_symbol {
    const mpy__elf_symbol *source;
    mpy__link_global *global; /* NULL for a local symbol. */
    mpy__link_target target;
} mpy__link_symbol;

typedef struct mpy__link_object {
    const mpy__elf *elf;
    mpy__link_section *sections; /* Both are numbered as in `elf`. */
    mpy__link_symbol *symbols;
} mpy__link_object;

/* A word of the global offset table, or of the pool. */
typedef struct mpy__link_slot {
    const char *name;
    mpy__link_target target;
    uint64_t addend;
    const mpy__link_section *table;
    uint32_t offset;
} mpy__link_slot;

/* The loader is to add `base` to `count` words, from word number `word` of `area`. */
typedef struct mpy__link_fix_up {
    mpy__link_area area;
    uint32_t word;
    uint32_t count;
    uint8_t base;
} mpy__link_fix_up;

struct mpy__link {
    mpy__link_context context;
    const mpy_linker *linker;
    const mpy__link_machine *machine;
    mpy__link_table globals;
    mpy__link_list objects;  /* Of mpy__link_object, the archives' members last. */
    mpy__link_list sections; /* Of mpy__link_section, in the order that they are laid out. */
    mpy__link_list literals; /* Those that are not laid out. */
    mpy__link_target entry_point;

    mpy__link_section got;
    mpy__link_section pool;
    mpy__link_list got_slots; /* Both are of mpy__link_slot. */
    mpy__link_list pool_slots;
    mpy__link_table slots;      /* Of both, by what they hold. */
    mpy__link_table high_parts; /* For riscv.c. */

    uint8_t *bytes[MPY__AREA_COUNT]; /* NULL for bss. */
    uint32_t sizes[MPY__AREA_COUNT];
    mpy__link_list fix_ups;
};

void mpy__link_resolve(mpy__link *link);
void mpy__link_build_got(mpy__link *link);
void mpy__link_lay_out(mpy__link *link);
void mpy__link_relocate(mpy__link *link);
mpy_module *mpy__link_output(mpy__link *link);

/* What an entry of the table holds for `symbol`, which is not always what a call goes to. */
mpy__link_target mpy__link_got_target(const mpy__link_symbol *symbol);

static inline bool mpy__link_uses_literals(const mpy__link *link)
{
    return link->machine->stub_size == 0;
}

/* Relocations. Addresses and distances are unsigned, so that they wrap whatever a file says. */

/* One relocation, and the place that it changes. */
struct mpy__link_site {
    mpy__link *link;
    const mpy__link_section *section;
    const mpy__link_symbol *symbol;
    uint64_t offset;
    uint64_t addend;
    uint32_t type;
};

size_t mpy__link_site_count(const mpy__link_section *section);
mpy__link_site mpy__link_site_at(mpy__link *link, const mpy__link_section *section, size_t index);

/* The message names the file, the place and the symbol. With no `problem`, it is the type. */
MPY__RAISES void mpy__link_refuse(const mpy__link_site *site, mpy_status status,
                                  const char *problem);

/* Fails unless `target` is something that the module can refer to. */
void mpy__link_check_target(const mpy__link_site *site, mpy__link_target target);

/* The address of the place, and its first `size` bytes. */
uint64_t mpy__link_place(const mpy__link_site *site);
uint8_t *mpy__link_bytes(const mpy__link_site *site, size_t size);

/* The symbol's address plus the addend. It fails unless that is in the area of the place. */
uint64_t mpy__link_address(const mpy__link_site *site);

/* The address of the symbol's entry in the global offset table. */
uint64_t mpy__link_got_address(const mpy__link_site *site);

/* Fails unless `distance` is a multiple of `unit` and fits in `bits` bits, sign included. */
void mpy__link_check_reach(const mpy__link_site *site, uint64_t distance, unsigned bits,
                           unsigned unit);

/* Adds to the `size` bytes at the place. */
void mpy__link_add(const mpy__link_site *site, size_t size, uint64_t value);

/* Makes the word at the place point to the symbol. */
void mpy__link_pointer(const mpy__link_site *site);

/* Bits `high` down to `low` of `value`, moved so that the lowest is bit `to`. */
static inline uint32_t mpy__link_bits(uint64_t value, unsigned high, unsigned low, unsigned to)
{
    return (uint32_t)(value >> low & ((UINT64_C(2) << (high - low)) - 1)) << to;
}
