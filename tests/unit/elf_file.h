/* Small ELF objects and archives, made from a description. */
#pragma once

#include "ledger.h"

#include <libmpy/module.h>

#include <stdio.h>

enum { MOST_PARTS = 12 };

typedef struct elf_relocation {
    uint32_t offset;
    uint32_t type;
    const char *symbol; /* Global and undefined, unless it is among the object's symbols. */
    int32_t addend;
} elf_relocation;

typedef struct elf_section {
    const char *name;
    const char *hex; /* Its first bytes. Spaces are ignored. */
    uint32_t zeros;  /* The rest. */
    uint32_t alignment;
    elf_relocation relocations[MOST_PARTS];
} elf_section;

typedef enum elf_binding { GLOBAL, LOCAL, WEAK } elf_binding;
enum { COMMON_SECTION = 0xFFF2 };

typedef struct elf_symbol {
    const char *name;
    uint16_t section; /* From 1. 0 is undefined. */
    uint32_t value;
    elf_binding binding;
} elf_symbol;

typedef struct elf_object {
    elf_section sections[MOST_PARTS];
    elf_symbol symbols[MOST_PARTS];
} elf_object;

typedef struct byte_string {
    uint8_t bytes[1 << 14];
    size_t size;
} byte_string;

static inline void put_bytes(byte_string *out, const void *bytes, size_t size)
{
    assert_true(size <= sizeof out->bytes - out->size);
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static inline void put_number(byte_string *out, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size; i++, value >>= 8)
        put_bytes(out, &(uint8_t){ (uint8_t)value }, 1);
}

static inline void put_hex(byte_string *out, const char *hex)
{
    for (; *(hex += strspn(hex, " ")); hex += 2)
        put_number(out, 1, strtoul((char[]){ hex[0], hex[1], 0 }, NULL, 16));
}

typedef struct elf_writer {
    byte_string *file;
    size_t word;
    bool has_addends;
    byte_string headers, strings, symbols;
    const char *symbol_names[4 * MOST_PARTS];
    size_t symbol_count, section_count;
} elf_writer;

static inline size_t elf_string(elf_writer *self, const char *string)
{
    put_bytes(&self->strings, string, strlen(string) + 1);
    return self->strings.size - strlen(string) - 1;
}

/* Returns its number. */
static inline size_t elf_add_symbol(elf_writer *self, elf_symbol symbol)
{
    static const uint8_t infos[] = { [LOCAL] = 0x00, [GLOBAL] = 0x10, [WEAK] = 0x20 };
    for (size_t i = 0; i < self->symbol_count; i++)
        if (strcmp(self->symbol_names[i], symbol.name) == 0)
            return i;
    put_number(&self->symbols, 4, elf_string(self, symbol.name));
    put_number(&self->symbols, self->word == 4 ? 8 : 0, symbol.value);
    put_number(&self->symbols, 2, infos[symbol.binding]);
    put_number(&self->symbols, 2, symbol.section);
    put_number(&self->symbols, self->word == 8 ? 16 : 0, symbol.value);
    self->symbol_names[self->symbol_count] = symbol.name;
    return self->symbol_count++;
}

/* The section is what the file has gained since `start`. */
static inline void elf_end_section(elf_writer *self, size_t name, uint32_t type, size_t start,
                                   uint32_t link, uint32_t info, uint32_t alignment)
{
    byte_string *out = &self->headers;
    put_number(out, 4, name);
    put_number(out, 4 + 2 * self->word, type);
    put_number(out, self->word, start);
    put_number(out, self->word, self->file->size - start);
    put_number(out, 4, link);
    put_number(out, 4, info);
    put_number(out, 2 * self->word, alignment);
    self->section_count++;
}

static inline void elf_put_relocations(elf_writer *self, const elf_section *section,
                                       uint32_t number)
{
    size_t start = self->file->size;
    for (const elf_relocation *each = section->relocations; each->symbol; each++) {
        uint64_t symbol = elf_add_symbol(self, (elf_symbol){ .name = each->symbol });
        put_number(self->file, self->word, each->offset);
        put_number(self->file, self->word, symbol << (self->word == 8 ? 32 : 8) | each->type);
        put_number(self->file, self->has_addends ? self->word : 0, (uint64_t)(int64_t)each->addend);
    }
    elf_end_section(self, elf_string(self, ".rel"), self->has_addends ? 4 : 9, start, 0, number, 1);
}

static inline void elf_put_sections(elf_writer *self, const elf_object *object)
{
    elf_end_section(self, elf_string(self, ""), 0, self->file->size, 0, 0, 0);
    uint32_t count = 0;
    for (const elf_section *each = object->sections; each->name; each++, count++) {
        size_t start = self->file->size;
        put_hex(self->file, each->hex ? each->hex : "");
        put_number(self->file, each->zeros, 0);
        elf_end_section(self, elf_string(self, each->name), 1, start, 0, 0, each->alignment);
    }
    elf_add_symbol(self, (elf_symbol){ "", .binding = LOCAL });
    for (const elf_symbol *each = object->symbols; each->name; each++)
        elf_add_symbol(self, *each);
    for (uint32_t i = 0; i < count; i++)
        elf_put_relocations(self, &object->sections[i], i + 1);

    size_t start = self->file->size, name = elf_string(self, ".table");
    put_bytes(self->file, self->symbols.bytes, self->symbols.size);
    elf_end_section(self, name, 2, start, (uint32_t)self->section_count + 1, 0, 1);
    start = self->file->size;
    put_bytes(self->file, self->strings.bytes, self->strings.size);
    elf_end_section(self, name, 3, start, 0, 0, 1);
}

static inline void make_elf(byte_string *file, mpy_arch arch, const elf_object *object)
{
    static const uint8_t machines[] = { 0, 3, 62, 40, 40, 40, 40, 40, 40, 94, 94, 243, 243 };
    size_t word = arch == MPY_ARCH_X64 || arch == MPY_ARCH_RV64IMC ? 8 : 4;
    elf_writer self = { .file = file,
                        .word = word,
                        .has_addends = machines[arch] != 3 && machines[arch] != 40 };
    file->size = 40 + 3 * word;
    elf_put_sections(&self, object);
    size_t table = file->size;
    put_bytes(file, self.headers.bytes, self.headers.size);

    size_t size = file->size;
    file->size = 0;
    put_hex(file, word == 8 ? "7f454c46 020101" : "7f454c46 010101");
    put_number(file, 9, 0);
    put_number(file, 2, 1);
    put_number(file, 2, machines[arch]);
    put_number(file, 4 + 2 * word, 1);
    put_number(file, word + 10, table);
    put_number(file, 2, 16 + 6 * word);
    put_number(file, 2, self.section_count);
    put_number(file, 2, self.section_count - 1);
    file->size = size;
}

/* `name` is as the header spells it. */
static inline void put_member(byte_string *archive, const char *name, const void *bytes,
                              size_t size)
{
    char header[80];
    if (archive->size == 0)
        put_bytes(archive, "!<arch>\n", 8);
    (void)snprintf(header, sizeof header, "%-48s%-10u`\n", name, (unsigned)size);
    put_bytes(archive, header, 60);
    put_bytes(archive, bytes, size);
    put_bytes(archive, "\n", size % 2);
}
