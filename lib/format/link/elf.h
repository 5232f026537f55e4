/*
 * Reading relocatable, little-endian ELF objects of either class, and archives of them. The result
 * points into the bytes that were read. Every name, range of bytes and section number in it has
 * been checked; the fields of relocations are left to whoever applies them.
 */
#pragma once

#include "format/link/context.h"

/* Numbered as in the file. */
enum { MPY__ELF_PROGBITS = 1, MPY__ELF_NOBITS = 8 };
enum { MPY__ELF_LOCAL, MPY__ELF_GLOBAL, MPY__ELF_WEAK };
enum { MPY__ELF_UNDEFINED = 0, MPY__ELF_ABSOLUTE = 0xFFF1, MPY__ELF_COMMON = 0xFFF2 };

typedef struct mpy__elf_section {
    const char *name;
    const uint8_t *bytes; /* NULL for MPY__ELF_NOBITS. */
    uint64_t size;
    uint64_t alignment; /* A power of two. */
    uint32_t type;
    uint32_t link;
    uint32_t info;
    const struct mpy__elf_section *relocations; /* Those that apply to it, or NULL. */
} mpy__elf_section;

typedef struct mpy__elf_symbol {
    const char *name; /* A symbol that stands for a section has the section's. */
    uint64_t value;
    uint16_t section; /* An index, or one of the three numbers above. */
    uint8_t binding;
} mpy__elf_symbol;

typedef struct mpy__elf_relocation {
    uint64_t offset;
    uint64_t addend; /* In two's complement. 0 on machines that keep it in the place itself. */
    uint32_t type;
    uint32_t symbol;
} mpy__elf_relocation;

typedef struct mpy__elf {
    const char *name;
    uint16_t machine;
    uint8_t word_size;
    mpy__elf_section *sections;
    size_t section_count;
    mpy__elf_symbol *symbols;
    size_t symbol_count;
} mpy__elf;

bool mpy__is_elf(mpy__text file);
const mpy__elf *mpy__elf_read(mpy__link_context *context, const char *name, mpy__text file);

size_t mpy__elf_relocation_count(const mpy__elf *elf, const mpy__elf_section *section);
mpy__elf_relocation mpy__elf_relocation_at(const mpy__elf *elf, const mpy__elf_section *section,
                                           size_t index);

/* archive.c: the members that are ELF objects, each named `archive(member)`. */
mpy__link_list mpy__archive_read(mpy__link_context *context, const char *name, mpy__text file);
