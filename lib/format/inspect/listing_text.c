/* The summary and the disassembly. */
#include "format/inspect/listing.h"
#include "format/quote.h"
#include "format/sections/details.h"
#include "format/target.h"

#include <inttypes.h>

enum { SHOWN_INSTRUCTION_BYTES = 4, MACHINE_BYTES_PER_ROW = 16, SHOWN_DOTS = 16 };

static void show_version(mpy__listing *listing)
{
    const mpy_module *module = listing->module;
    bool has_sub_version = module->version == MPY__FORMAT_VERSION &&
                           (module->arch != MPY_ARCH_NONE || module->sub_version != 0);
    if (has_sub_version)
        mpy__listing_printf(listing, "version:    6.%u (%s)\n", module->sub_version,
                            mpy__releases_of_sub_version(module->sub_version));
    else
        mpy__listing_printf(listing, "version:    %u (%s)\n", module->version,
                            mpy__releases_of_version(module->version));
    if (module->version == MPY__FORMAT_OLD_VERSION)
        mpy__listing_printf(listing, "features:   %sunicode, %slookup caching\n",
                            module->features & MPY__FEATURE_UNICODE ? "" : "no ",
                            module->features & MPY__FEATURE_LOOKUP_CACHING ? "" : "no ");
}

static void show_header(mpy__listing *listing)
{
    const mpy_module *module = listing->module;
    mpy__listing_printf(listing, "source:     ");
    mpy__quote(&listing->output, module->qstrs[0], MPY__QUOTE_NAME);
    mpy__listing_printf(listing, "\n");
    show_version(listing);
    if (module->is_for_libmpy)
        mpy__listing_printf(listing, "runs on:    libmpy only, compiled in the %s dialect\n",
                            mpy__dialect_name(module->dialect));
    if (mpy_arch_name(module->arch))
        mpy__listing_printf(listing, "arch:       %s\n", mpy_arch_name(module->arch));
    else
        mpy__listing_printf(listing, "arch:       unknown (%u)\n", module->arch);
    if (module->arch_flags != 0)
        mpy__listing_printf(listing, "arch flags: %#x%s%s\n", module->arch_flags,
                            module->arch_flags & MPY_ARCH_FLAG_ZBA ? " zba" : "",
                            module->arch_flags & MPY_ARCH_FLAG_ZCMP ? " zcmp" : "");
    mpy__listing_printf(listing, "small ints: %u bits\n", module->small_int_bits);
}

static void show_sizes(mpy__listing *listing)
{
    uint64_t total = listing->module->file.size;
    mpy__listing_printf(listing, "\nsize: %" PRIu64 " bytes\n", total);
    for (size_t section = 0; section < MPY__SECTION_COUNT; section++) {
        uint64_t size = listing->layout.sizes[section];
        if (size != 0)
            mpy__listing_printf(listing, "  %-12s %8" PRIu64 " %3" PRIu64 "%%\n",
                                mpy__section_name(section), size, (size * 100 + total / 2) / total);
    }
}

static mpy_status show_import(void *userdata, const mpy_import *imported)
{
    mpy__listing *listing = userdata;
    mpy__listing_printf(listing, "%s  line %u: %s ", listing->count++ == 0 ? "\nimports:\n" : "",
                        imported->line, imported->member ? "from" : "import");
    for (uint32_t i = 0; i < imported->level && i < SHOWN_DOTS; i++)
        mpy__buffer_byte(&listing->output, '.');
    mpy__describe_name(&listing->output, (mpy__text){ imported->name, imported->name_size });
    if (imported->member) {
        mpy__listing_printf(listing, " import ");
        mpy__describe_name(&listing->output,
                           (mpy__text){ imported->member, imported->member_size });
    }
    mpy__listing_printf(listing, "\n");
    return mpy__listing_drain(listing);
}

static void show_title(mpy__listing *listing, const mpy__raw_code *code)
{
    mpy__describe_signature(&listing->output, listing->module, code);
    const char *kind = mpy__function_kind_name(code);
    mpy__listing_printf(listing, ": %s%s%s, %zu bytes\n", mpy__code_kind_name(code->kind),
                        kind ? " " : "", kind ? kind : "", code->bytes.size);
}

static void show_tree(mpy__listing *listing, const mpy__raw_code *code, int depth)
{
    mpy__listing_printf(listing, "%*s", 2 * depth, "");
    show_title(listing, code);
    for (size_t i = 0; mpy__listing_drain(listing) == MPY_OK && i < code->child_count; i++)
        show_tree(listing, &code->children[i], depth + 1);
}

void mpy__listing_summary(mpy__listing *listing)
{
    show_header(listing);
    mpy__listing_printf(listing, "qstrs:      %zu\nconstants:  %zu\n", listing->module->qstr_count,
                        listing->module->constant_count);
    show_sizes(listing);
    mpy_module_each_import(listing->module, show_import, listing);
    mpy__listing_printf(listing, "\ncode:\n");
    show_tree(listing, &listing->module->body, 1);
}

static void show_tables(mpy__listing *listing)
{
    const mpy_module *module = listing->module;
    for (size_t i = 0; mpy__listing_drain(listing) == MPY_OK && i < module->qstr_count; i++) {
        mpy__listing_printf(listing, "%s%6zu  ", i == 0 ? "\nqstrs:\n" : "", i);
        mpy__quote(&listing->output, module->qstrs[i], MPY__QUOTE_STR);
        mpy__listing_printf(listing, "\n");
    }
    for (size_t i = 0; mpy__listing_drain(listing) == MPY_OK && i < module->constant_count; i++) {
        mpy__listing_printf(listing, "%s%6zu  ", i == 0 ? "\nconstants:\n" : "", i);
        mpy__describe_constant(&listing->output, &module->constants[i], SIZE_MAX);
        mpy__listing_printf(listing, "\n");
    }
}

static void show_instruction_bytes(mpy__listing *listing, const mpy_instruction *instruction)
{
    size_t count = MPY__MIN(instruction->byte_count, (size_t)SHOWN_INSTRUCTION_BYTES);
    const char *bytes = listing->code->prelude.instructions.bytes + instruction->offset;
    mpy__describe_hex(&listing->output, (mpy__text){ bytes, count }, " ");
    mpy__listing_printf(listing, "%-*s", (int)(3 * (SHOWN_INSTRUCTION_BYTES - count) + 3),
                        count < instruction->byte_count ? ".." : "");
}

static mpy_status show_instruction(void *userdata, const mpy_instruction *instruction)
{
    mpy__listing *listing = userdata;
    if (instruction->line != listing->line)
        mpy__listing_printf(listing, "%6u %6zu  ", instruction->line, instruction->offset);
    else
        mpy__listing_printf(listing, "%13zu  ", instruction->offset);
    listing->line = instruction->line;
    show_instruction_bytes(listing, instruction);
    if (instruction->operand_kind == MPY_OPERAND_NONE)
        mpy__listing_printf(listing, "%s", instruction->name);
    else
        mpy__listing_printf(listing, "%-21s %s%" PRId64, instruction->name,
                            instruction->operand_kind == MPY_OPERAND_TARGET ? "to " : "",
                            instruction->operand);
    mpy__text meaning = mpy__listing_operand(listing, instruction);
    if (meaning.size != 0)
        mpy__listing_printf(listing, " (%.*s)", MPY__TEXT_ARGS(meaning));
    mpy__listing_printf(listing, "\n");
    return mpy__listing_drain(listing);
}

static void show_rows(mpy__listing *listing, const char *title, mpy__text bytes)
{
    if (bytes.size != 0)
        mpy__listing_printf(listing, "  %s:\n", title);
    for (size_t done = 0; done < bytes.size && mpy__listing_drain(listing) == MPY_OK;) {
        mpy__text row = { bytes.bytes + done,
                          MPY__MIN(bytes.size - done, (size_t)MACHINE_BYTES_PER_ROW) };
        mpy__listing_printf(listing, "%13zu  ", done);
        mpy__describe_hex(&listing->output, row, " ");
        mpy__listing_printf(listing, "\n");
        done += row.size;
    }
}

static void show_machine_code(mpy__listing *listing, const mpy__raw_code *code)
{
    const mpy__linkage *linkage = mpy__linkage_of(code);
    if (code->kind == MPY_CODE_ASM)
        mpy__listing_printf(listing, "  arguments: %u, result type: %u\n",
                            linkage->asm_argument_count, linkage->asm_result_type);
    if (linkage->bss_size != 0)
        mpy__listing_printf(listing, "  bss: %u bytes\n", linkage->bss_size);
    show_rows(listing, "machine code", code->bytes);
    show_rows(listing, "rodata", linkage->rodata);
    show_rows(listing, "relocations", linkage->relocations);
}

static void show_frame(mpy__listing *listing, const mpy__prelude *prelude)
{
    mpy__listing_printf(listing, "  slots: %u, blocks: %u", prelude->state_size,
                        prelude->block_depth);
    for (size_t i = 0; i < prelude->cells.size; i++)
        mpy__listing_printf(listing, "%s %u", i == 0 ? ", cells:" : "",
                            (uint8_t)prelude->cells.bytes[i]);
    mpy__listing_printf(listing, "\n");
}

static void show_details(mpy__listing *listing, const mpy__raw_code *code)
{
    const mpy__code_details *details = code->details;
    mpy__listing_printf(listing, "  %s ", mpy__scope_kind_name(details->scope));
    mpy__describe_qualified_name(&listing->output, listing->module, code);
    mpy__listing_printf(listing, ", from line %u", details->first_line);
    mpy__input names = mpy__local_names(details);
    for (size_t i = 0; mpy__listing_drain(listing) == MPY_OK && i < details->local_count; i++) {
        mpy__listing_printf(listing, i == 0 ? "\n  locals: " : ", ");
        mpy__describe_name(&listing->output, mpy__next_local_name(listing->module, &names));
        mpy__listing_printf(listing, "%s", i < details->free_count ? " (free)" : "");
    }
    if (details->docstring.bytes) {
        mpy__listing_printf(listing, "\n  docstring: ");
        mpy__quote_start(&listing->output, details->docstring, MPY__QUOTE_STR, MPY__BRIEF_SIZE);
    }
    mpy__listing_printf(listing, "\n");
}

static void show_code(mpy__listing *listing, const mpy__raw_code *code, const mpy__raw_code *parent)
{
    mpy__listing_printf(listing, "\n");
    show_title(listing, code);
    if (parent) {
        mpy__listing_printf(listing, "  child %td of ", code - parent->children);
        mpy__describe_code_name(&listing->output, listing->module, parent);
        mpy__listing_printf(listing, "\n");
    }
    if (code->details)
        show_details(listing, code);
    if (mpy__code_has_prelude(code))
        show_frame(listing, &code->prelude);
    listing->code = code;
    listing->line = 0;
    mpy_code_each_instruction(listing->module, mpy__code_handle(code), show_instruction, listing);
    if (code->kind != MPY_CODE_BYTECODE)
        show_machine_code(listing, code);
    for (size_t i = 0; mpy__listing_drain(listing) == MPY_OK && i < code->child_count; i++)
        show_code(listing, &code->children[i], code);
}

void mpy__listing_disassembly(mpy__listing *listing)
{
    show_header(listing);
    show_tables(listing);
    show_code(listing, &listing->module->body, NULL);
}
