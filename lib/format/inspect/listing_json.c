/* The whole module as one line of JSON. doc/format.md lists the keys. */
#include "format/inspect/listing.h"
#include "format/quote.h"
#include "format/sections/details.h"

#include <inttypes.h>

static const char *comma(size_t index)
{
    return index != 0 ? "," : "";
}

static void show_string(mpy__listing *listing, mpy__text text)
{
    mpy__quote(&listing->output, text, MPY__QUOTE_JSON);
}

/* `bytes` of NULL give null. */
static void show_name(mpy__listing *listing, const char *bytes, size_t size)
{
    if (bytes)
        mpy__quote_start(&listing->output, (mpy__text){ bytes, size }, MPY__QUOTE_JSON,
                         MPY__NAME_SIZE_LIMIT);
    else
        mpy__listing_printf(listing, "null");
}

static void show_hex(mpy__listing *listing, const char *key, mpy__text bytes)
{
    mpy__listing_printf(listing, ",\"%s\":\"", key);
    mpy__describe_hex(&listing->output, bytes, "");
    mpy__listing_printf(listing, "\"");
}

/* One of our own phrases, as an identifier. */
static void show_word(mpy__listing *listing, const char *words)
{
    mpy__listing_printf(listing, "\"");
    for (; *words; words++)
        mpy__buffer_byte(&listing->output, *words == ' ' ? '_' : (uint8_t)*words);
    mpy__listing_printf(listing, "\"");
}

static void show_header(mpy__listing *listing)
{
    const mpy_module *module = listing->module;
    const char *arch = mpy_arch_name(module->arch);
    mpy__listing_printf(listing, "\"source\":");
    show_string(listing, module->qstrs[0]);
    mpy__listing_printf(listing,
                        ",\"version\":%u,\"sub_version\":%u,\"arch\":\"%s\",\"arch_flags\":%u"
                        ",\"small_int_bits\":%u",
                        module->version, module->sub_version, arch ? arch : "unknown",
                        module->arch_flags, module->small_int_bits);
    if (module->is_for_libmpy)
        mpy__listing_printf(listing, ",\"dialect\":\"%s\",\"futures\":%u",
                            mpy__dialect_name(module->dialect), module->futures);
    if (module->version == MPY__FORMAT_OLD_VERSION)
        mpy__listing_printf(listing, ",\"unicode\":%s,\"lookup_caching\":%s",
                            module->features & MPY__FEATURE_UNICODE ? "true" : "false",
                            module->features & MPY__FEATURE_LOOKUP_CACHING ? "true" : "false");
}

static void show_layout(mpy__listing *listing)
{
    const mpy__file_map *layout = &listing->layout;
    mpy__listing_printf(listing, ",\"size\":%zu,\"sizes\":{", listing->module->file.size);
    for (size_t section = 0; section < MPY__SECTION_COUNT; section++) {
        mpy__listing_printf(listing, "%s", comma(section));
        show_word(listing, mpy__section_name(section));
        mpy__listing_printf(listing, ":%zu", layout->sizes[section]);
    }
    mpy__listing_printf(listing, "},\"layout\":[");
    for (size_t i = 0; mpy__listing_drain(listing) == MPY_OK && i < layout->mark_count; i++) {
        const mpy__mark *mark = mpy__file_map_mark(layout, i);
        size_t size = mpy__file_map_bytes(layout, i).size;
        if (size == 0)
            continue;
        mpy__listing_printf(listing, "%s{\"offset\":%zu,\"size\":%zu,\"part\":", comma(i),
                            mark->offset, size);
        show_word(listing, mpy__part_name(mark->part));
        if (mark->part == MPY__PART_SECTION)
            mpy__listing_printf(listing, ",\"tag\":%zu", mark->index);
        mpy__listing_printf(listing, "}");
    }
    mpy__listing_printf(listing, "]");
}

static void show_constant(mpy__listing *listing, const mpy__constant *constant);

static void show_constants(mpy__listing *listing, const char *key, const mpy__constant *constants,
                           size_t count)
{
    mpy__listing_printf(listing, ",\"%s\":[", key);
    for (size_t i = 0; mpy__listing_drain(listing) == MPY_OK && i < count; i++) {
        mpy__listing_printf(listing, "%s", comma(i));
        show_constant(listing, &constants[i]);
    }
    mpy__listing_printf(listing, "]");
}

static void show_constant(mpy__listing *listing, const mpy__constant *constant)
{
    static const char *const types[] = { "function_table", "none",    "false", "true",
                                         "ellipsis",       "str",     "bytes", "int",
                                         "float",          "complex", "tuple" };
    mpy__listing_printf(listing, "{\"type\":\"%s\"", types[constant->tag]);
    if (constant->tag == MPY__CONSTANT_TUPLE) {
        show_constants(listing, "items", constant->tuple.items, constant->tuple.count);
    } else if (constant->tag == MPY__CONSTANT_BYTES) {
        show_hex(listing, "hex", constant->text);
    } else if (constant->tag >= MPY__CONSTANT_STR) {
        mpy__listing_printf(listing, ",\"text\":");
        show_string(listing, constant->text);
    }
    mpy__listing_printf(listing, "}");
}

static void show_tables(mpy__listing *listing)
{
    const mpy_module *module = listing->module;
    mpy__listing_printf(listing, ",\"qstrs\":[");
    for (size_t i = 0; mpy__listing_drain(listing) == MPY_OK && i < module->qstr_count; i++) {
        mpy__listing_printf(listing, "%s", comma(i));
        show_string(listing, module->qstrs[i]);
    }
    mpy__listing_printf(listing, "]");
    show_constants(listing, "constants", module->constants, module->constant_count);
}

static mpy_status show_import(void *userdata, const mpy_import *imported)
{
    mpy__listing *listing = userdata;
    mpy__listing_printf(listing, "%s{\"name\":", comma(listing->count++));
    show_name(listing, imported->name, imported->name_size);
    mpy__listing_printf(listing, ",\"member\":");
    show_name(listing, imported->member, imported->member_size);
    mpy__listing_printf(listing, ",\"level\":%u,\"line\":%u}", imported->level, imported->line);
    return mpy__listing_drain(listing);
}

static mpy_status show_instruction(void *userdata, const mpy_instruction *instruction)
{
    static const char *const keys[] = { NULL,    "number", "qstr",  "constant",
                                        "child", "local",  "target" };
    mpy__listing *listing = userdata;
    mpy__listing_printf(listing, "%s{\"offset\":%zu,\"line\":%u,\"name\":\"%s\"",
                        comma(instruction->offset), instruction->offset, instruction->line,
                        instruction->name);
    const char *bytes = listing->code->prelude.instructions.bytes + instruction->offset;
    show_hex(listing, "hex", (mpy__text){ bytes, instruction->byte_count });
    if (instruction->operand_kind != MPY_OPERAND_NONE)
        mpy__listing_printf(listing, ",\"%s\":%" PRId64, keys[instruction->operand_kind],
                            instruction->operand);
    if (instruction->extra != 0)
        mpy__listing_printf(listing, ",\"extra\":%u", instruction->extra);
    mpy__text meaning = mpy__listing_operand(listing, instruction);
    if (meaning.size != 0) {
        mpy__listing_printf(listing, ",\"meaning\":");
        show_string(listing, meaning);
    }
    mpy__listing_printf(listing, "}");
    return mpy__listing_drain(listing);
}

static void show_prelude(mpy__listing *listing, const mpy__prelude *prelude)
{
    mpy__listing_printf(
        listing,
        ",\"flags\":%u,\"positional_count\":%u,\"keyword_only_count\":%u"
        ",\"default_count\":%u,\"state_size\":%u,\"block_depth\":%u,\"parameters\":[",
        prelude->flags, prelude->positional_count, prelude->keyword_only_count,
        prelude->default_count, prelude->state_size, prelude->block_depth);
    for (size_t i = 0; i < mpy__named_parameter_count(prelude); i++) {
        mpy__text name = listing->module->qstrs[prelude->parameter_names[i]];
        mpy__listing_printf(listing, "%s", comma(i));
        show_name(listing, name.bytes, name.size);
        mpy__listing_drain(listing);
    }
    mpy__listing_printf(listing, "],\"cells\":[");
    for (size_t i = 0; i < prelude->cells.size; i++)
        mpy__listing_printf(listing, "%s%u", comma(i), (uint8_t)prelude->cells.bytes[i]);
    mpy__listing_printf(listing, "]");
}

static void show_details(mpy__listing *listing, const mpy__raw_code *code)
{
    const mpy__code_details *details = code->details;
    listing->phrase.size = 0;
    mpy__describe_qualified_name(&listing->phrase, listing->module, code);
    mpy__listing_printf(listing, ",\"details\":{\"qualified_name\":");
    show_string(listing, mpy__buffer_text(&listing->phrase));
    mpy__listing_printf(listing,
                        ",\"scope\":\"%s\",\"flags\":%u,\"first_line\":%u,\"free_count\":%u"
                        ",\"positional_only_count\":%u,\"locals\":[",
                        mpy__scope_kind_name(details->scope), details->flags, details->first_line,
                        details->free_count, details->positional_only_count);
    mpy__input names = mpy__local_names(details);
    for (size_t i = 0; mpy__listing_drain(listing) == MPY_OK && i < details->local_count; i++) {
        mpy__text name = mpy__next_local_name(listing->module, &names);
        mpy__listing_printf(listing, "%s", comma(i));
        show_name(listing, name.bytes, name.size);
    }
    mpy__listing_printf(listing, "]");
    if (details->docstring.bytes) {
        mpy__listing_printf(listing, ",\"docstring\":");
        show_string(listing, details->docstring);
    }
    mpy__listing_printf(listing, "}");
}

static void show_contents(mpy__listing *listing, const mpy__raw_code *code)
{
    const mpy__linkage *linkage = mpy__linkage_of(code);
    if (code->kind == MPY_CODE_BYTECODE) {
        listing->code = code;
        mpy__listing_printf(listing, ",\"instructions\":[");
        mpy_code_each_instruction(listing->module, mpy__code_handle(code), show_instruction,
                                  listing);
        mpy__listing_printf(listing, "]");
    } else {
        show_hex(listing, "machine_code", code->bytes);
    }
    if (code->kind == MPY_CODE_VIPER) {
        show_hex(listing, "rodata", linkage->rodata);
        show_hex(listing, "relocations", linkage->relocations);
        mpy__listing_printf(listing, ",\"bss_size\":%u", linkage->bss_size);
    } else if (code->kind == MPY_CODE_ASM) {
        mpy__listing_printf(listing, ",\"positional_count\":%u,\"result_type\":%u",
                            linkage->asm_argument_count, linkage->asm_result_type);
    }
}

static void show_code(mpy__listing *listing, const mpy__raw_code *code)
{
    size_t name_size;
    const char *name = mpy_code_name(listing->module, mpy__code_handle(code), &name_size);
    mpy__listing_printf(listing, "{\"name\":");
    show_name(listing, name, name_size);
    mpy__listing_printf(listing, ",\"kind\":\"%s\",\"size\":%zu", mpy__code_kind_name(code->kind),
                        code->bytes.size);
    if (mpy__code_has_prelude(code))
        show_prelude(listing, &code->prelude);
    if (code->details)
        show_details(listing, code);
    show_contents(listing, code);
    mpy__listing_printf(listing, ",\"children\":[");
    for (size_t i = 0; mpy__listing_drain(listing) == MPY_OK && i < code->child_count; i++) {
        mpy__listing_printf(listing, "%s", comma(i));
        show_code(listing, &code->children[i]);
    }
    mpy__listing_printf(listing, "]}");
}

void mpy__listing_json(mpy__listing *listing)
{
    mpy__listing_printf(listing, "{");
    show_header(listing);
    show_layout(listing);
    show_tables(listing);
    mpy__listing_printf(listing, ",\"imports\":[");
    mpy_module_each_import(listing->module, show_import, listing);
    mpy__listing_printf(listing, "],\"code\":");
    show_code(listing, &listing->module->body);
    mpy__listing_printf(listing, "}\n");
}
