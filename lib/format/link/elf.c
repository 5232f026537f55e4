/* The ELF reader. The System V ABI's chapter "Object Files" describes the format. */
#include "format/link/elf.h"

#include "format/input.h"

enum { SYMBOL_TABLE = 2, RELOCATIONS_WITH_ADDENDS = 4, RELOCATIONS = 9 };

/* Many symbols may share one name, so without a limit their total could dwarf the file. */
enum { LONGEST_NAME = 4096 };

typedef struct reader {
    mpy__link_context *context;
    mpy__text file;
    mpy__elf *elf;
} reader;

MPY__RAISES static void damaged(const reader *self, const char *part, const char *problem)
{
    mpy__link_fail(self->context, MPY_ERR_DAMAGED, self->elf->name, "damaged ELF object: %s %s",
                   part, problem);
}

MPY__RAISES static void unsupported(const reader *self, const char *what)
{
    mpy__link_fail(self->context, MPY_ERR_INCOMPATIBLE, self->elf->name, "%s", what);
}

static bool is_in_file(const reader *self, uint64_t offset, uint64_t size)
{
    return offset <= self->file.size && size <= self->file.size - offset;
}

/* The next field of a structure, or 0 past the end of the input. */
static uint64_t field(mpy__input *input, size_t size)
{
    mpy__text bytes = mpy__input_text(input, size);
    return mpy__link_load((const uint8_t *)bytes.bytes, bytes.size);
}

static mpy__input input_over(const uint8_t *bytes, uint64_t size)
{
    return mpy__input_over((mpy__text){ (const char *)bytes, (size_t)size });
}

/* NULL if there is no such string. */
static const char *string_at(const mpy__elf_section *table, uint64_t offset)
{
    if (!table->bytes || offset >= table->size)
        return NULL;
    const char *string = (const char *)table->bytes + offset;
    size_t room = (size_t)MPY__MIN(table->size - offset, (uint64_t)LONGEST_NAME + 1);
    return memchr(string, '\0', room) ? string : NULL;
}

/* The file's header */

typedef struct section_table {
    uint64_t offset;
    size_t entry_size;
    size_t names; /* The section that holds the names of all. */
} section_table;

bool mpy__is_elf(mpy__text file)
{
    return mpy__link_has_prefix(file, MPY__TEXT("\177ELF"));
}

static void read_identity(const reader *self, mpy__input *input)
{
    enum { CLASS_32 = 1, CLASS_64 = 2, LITTLE_END_FIRST = 1, RELOCATABLE = 1 };
    if (!mpy__is_elf(self->file))
        mpy__link_fail(self->context, MPY_ERR_DAMAGED, self->elf->name, "not an ELF object");
    mpy__input_text(input, 4);
    uint64_t class = field(input, 1), byte_order = field(input, 1);
    mpy__input_text(input, 10);
    uint64_t type = field(input, 2);
    if (input->fault || (class != CLASS_32 && class != CLASS_64))
        damaged(self, "the header", input->fault ? "is cut short" : "has an unknown class");
    if (byte_order != LITTLE_END_FIRST)
        unsupported(self, "big-endian objects are not supported");
    if (type != RELOCATABLE)
        unsupported(self, "not a relocatable object: compile with -c");
    self->elf->word_size = class == CLASS_64 ? 8 : 4;
}

static section_table read_header(const reader *self)
{
    mpy__elf *elf = self->elf;
    mpy__input input = mpy__input_over(self->file);
    read_identity(self, &input);
    elf->machine = (uint16_t)field(&input, 2);
    mpy__input_text(&input, 4 + 2 * elf->word_size); /* Version, entry point, program headers. */
    section_table table = { .offset = field(&input, elf->word_size) };
    mpy__input_text(&input, 10); /* Flags, and three sizes. */
    table.entry_size = (size_t)field(&input, 2);
    elf->section_count = (size_t)field(&input, 2);
    table.names = (size_t)field(&input, 2);
    if (input.fault)
        damaged(self, "the header", "is cut short");
    if (elf->section_count == 0)
        unsupported(self, "objects with no sections, or more than 65,279, are not supported");
    if (table.entry_size != 16U + 6U * elf->word_size || table.names >= elf->section_count)
        damaged(self, "the header", "is inconsistent");
    if (!is_in_file(self, table.offset, (uint64_t)table.entry_size * elf->section_count))
        damaged(self, "the table of sections", "passes the end of the file");
    return table;
}

/* Sections */

MPY__RAISES static void damaged_section(const reader *self, const mpy__elf_section *section,
                                        const char *problem)
{
    size_t index = (size_t)(section - self->elf->sections);
    damaged(self,
            section->name ? mpy__link_format(self->context, "section %s", section->name)
                          : mpy__link_format(self->context, "section %zu", index),
            problem);
}

/* `names` is NULL while the section that holds the names is itself being read. */
static void read_section(const reader *self, const section_table *table, size_t index,
                         const mpy__elf_section *names)
{
    const uint8_t *file = (const uint8_t *)self->file.bytes;
    mpy__input input =
        input_over(file + table->offset + index * table->entry_size, table->entry_size);
    mpy__elf_section *section = &self->elf->sections[index];
    size_t word = self->elf->word_size;
    uint64_t name = field(&input, 4);
    section->type = (uint32_t)field(&input, 4);
    mpy__input_text(&input, 2 * word); /* Flags and address. */
    uint64_t offset = field(&input, word);
    section->size = field(&input, word);
    section->link = (uint32_t)field(&input, 4);
    section->info = (uint32_t)field(&input, 4);
    uint64_t alignment = field(&input, word);
    section->alignment = alignment != 0 ? alignment : 1;

    if (names && !(section->name = string_at(names, name)))
        damaged_section(self, section, "has a bad name");
    if ((section->alignment & (section->alignment - 1)) != 0)
        damaged_section(self, section, "has an alignment that is not a power of two");
    if (section->type == MPY__ELF_NOBITS)
        return;
    if (!is_in_file(self, offset, section->size))
        damaged_section(self, section, "passes the end of the file");
    section->bytes = file + offset;
}

static void read_sections(const reader *self, const section_table *table)
{
    mpy__elf *elf = self->elf;
    elf->sections = mpy__link_new(self->context, elf->section_count, sizeof *elf->sections);
    read_section(self, table, table->names, NULL);
    uint64_t total = 0;
    for (size_t i = 0; i < elf->section_count; i++) {
        read_section(self, table, i, &elf->sections[table->names]);
        total += elf->sections[i].bytes ? elf->sections[i].size : 0;
        if (total > self->file.size)
            damaged_section(self, &elf->sections[i], "overlaps another");
    }
}

/* Symbols */

static void read_symbol(const reader *self, mpy__input *input, const mpy__elf_section *names,
                        size_t index)
{
    enum { TYPE_MASK = 15, TYPE_SECTION = 3, BINDING_SHIFT = 4 };
    const mpy__elf *elf = self->elf;
    mpy__elf_symbol *symbol = &elf->symbols[index];
    symbol->name = string_at(names, field(input, 4));
    /* The value and the size come first in one class, and last in the other. */
    mpy__input extent = { 0 };
    if (elf->word_size == 4)
        extent = mpy__input_over(mpy__input_text(input, 8));
    uint8_t info = (uint8_t)field(input, 2);
    symbol->section = (uint16_t)field(input, 2);
    if (elf->word_size == 8)
        extent = mpy__input_over(mpy__input_text(input, 16));
    symbol->value = field(&extent, elf->word_size);
    symbol->binding = info >> BINDING_SHIFT;

    if (!symbol->name)
        damaged(self, mpy__link_format(self->context, "symbol %zu", index), "has a bad name");
    if (symbol->section == MPY__ELF_ABSOLUTE || symbol->section == MPY__ELF_COMMON)
        return;
    if (symbol->section >= elf->section_count)
        damaged(self, mpy__link_format(self->context, "symbol %s", symbol->name),
                "is in a section that does not exist");
    if ((info & TYPE_MASK) == TYPE_SECTION)
        symbol->name = elf->sections[symbol->section].name;
}

static void read_symbols(const reader *self, const mpy__elf_section *table)
{
    mpy__elf *elf = self->elf;
    size_t entry_size = 8U + 2U * elf->word_size;
    if (elf->symbols)
        damaged_section(self, table, "is a second table of symbols");
    if (table->size % entry_size != 0 || table->link >= elf->section_count)
        damaged_section(self, table, "is not a table of symbols");
    elf->symbol_count = (size_t)table->size / entry_size;
    elf->symbols = mpy__link_new(self->context, elf->symbol_count, sizeof *elf->symbols);
    mpy__input input = input_over(table->bytes, table->size);
    for (size_t i = 0; i < elf->symbol_count; i++)
        read_symbol(self, &input, &elf->sections[table->link], i);
}

/* Relocations */

static size_t relocation_size(const mpy__elf *elf, const mpy__elf_section *table)
{
    return (size_t)elf->word_size * (table->type == RELOCATIONS_WITH_ADDENDS ? 3 : 2);
}

static void attach_relocations(const reader *self, const mpy__elf_section *table)
{
    const mpy__elf *elf = self->elf;
    if (table->size % relocation_size(elf, table) != 0 || table->info >= elf->section_count)
        damaged_section(self, table, "is not a table of relocations");
    if (elf->sections[table->info].relocations)
        damaged_section(self, &elf->sections[table->info], "has two tables of relocations");
    elf->sections[table->info].relocations = table;
}

size_t mpy__elf_relocation_count(const mpy__elf *elf, const mpy__elf_section *section)
{
    const mpy__elf_section *table = section->relocations;
    return table ? (size_t)table->size / relocation_size(elf, table) : 0;
}

mpy__elf_relocation mpy__elf_relocation_at(const mpy__elf *elf, const mpy__elf_section *section,
                                           size_t index)
{
    size_t size = relocation_size(elf, section->relocations);
    mpy__input input = input_over(section->relocations->bytes + index * size, size);
    bool is_wide = elf->word_size == 8;
    mpy__elf_relocation relocation = { .offset = field(&input, elf->word_size) };
    relocation.type = (uint32_t)field(&input, is_wide ? 4 : 1);
    relocation.symbol = (uint32_t)field(&input, is_wide ? 4 : 3);
    uint64_t addend = field(&input, elf->word_size);
    relocation.addend = is_wide ? addend : (uint64_t)(int32_t)addend;
    return relocation;
}

const mpy__elf *mpy__elf_read(mpy__link_context *context, const char *name, mpy__text file)
{
    const reader self = { context, file, mpy__link_new(context, 1, sizeof(mpy__elf)) };
    self.elf->name = name;
    section_table table = read_header(&self);
    read_sections(&self, &table);
    for (size_t i = 0; i < self.elf->section_count; i++) {
        const mpy__elf_section *section = &self.elf->sections[i];
        if (section->type == SYMBOL_TABLE)
            read_symbols(&self, section);
        else if (section->type == RELOCATIONS || section->type == RELOCATIONS_WITH_ADDENDS)
            attach_relocations(&self, section);
    }
    return self.elf;
}
