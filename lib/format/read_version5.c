/*
 * The layout of version 5, for inspection. It spells qstrs where they are used and gives each
 * function its own constants; both are gathered here into the tables that version 6 has.
 * Instructions are kept as a runtime would load them, with two bytes of table index for a qstr.
 */
#include "format/fixed.h"
#include "format/instruction.h"
#include "format/prelude.h"
#include "format/reader.h"

enum { WINDOW_SIZE = 32, LOADED_QSTR_SIZE = 2, KIND_BITS = 2 };

typedef struct old_reader {
    mpy__reader *base;
    mpy__buffer qstrs;             /* Of mpy__text. */
    mpy__buffer constants;         /* Of mpy__constant. */
    uint16_t window[WINDOW_SIZE];  /* The most recent first. 0, the source file, marks a gap. */
    uint16_t fixed[UINT8_MAX + 1]; /* The index of each static qstr met so far. */
    uint16_t source_file;
} old_reader;

static uint16_t add_qstr(old_reader *reader, mpy__text text)
{
    size_t index = reader->qstrs.size / sizeof text;
    if (!mpy__reader_expect(reader->base, index <= UINT16_MAX, "there are too many qstrs"))
        return 0;
    mpy__reader_repair_text(reader->base, &text);
    mpy__buffer_append(&reader->qstrs, &text, sizeof text);
    reader->base->out_of_memory |= reader->qstrs.failed;
    return (uint16_t)index;
}

static uint16_t read_fixed_qstr(old_reader *reader)
{
    uint8_t number = mpy__input_byte(&reader->base->input);
    mpy__text text = mpy__fixed_string(number);
    mpy__reader_expect(reader->base, text.bytes, "there is no static qstr of that number");
    if (reader->fixed[number] == 0)
        reader->fixed[number] = add_qstr(reader, text);
    return reader->fixed[number];
}

static uint16_t read_qstr(old_reader *reader)
{
    uint32_t value = mpy__reader_vuint(reader->base);
    if (value == 0)
        return read_fixed_qstr(reader);
    size_t place = value & 1 ? value >> 1 : WINDOW_SIZE - 1;
    uint16_t index = 0;
    if (!(value & 1))
        index = add_qstr(reader, mpy__input_text(&reader->base->input, value >> 1));
    else if (place < WINDOW_SIZE)
        index = reader->window[place];
    if (!mpy__reader_expect(reader->base, index != 0, "a qstr is not in the window"))
        return 0;
    memmove(reader->window + 1, reader->window, place * sizeof index);
    reader->window[0] = index;
    return index;
}

static void read_names(old_reader *reader, mpy__prelude *prelude)
{
    prelude->name = read_qstr(reader);
    uint16_t source_file = read_qstr(reader);
    if (reader->source_file == 0)
        reader->source_file = source_file;
}

/* Copies one instruction into its loaded form. */
static void load_instruction(old_reader *reader, mpy__buffer *loaded)
{
    mpy__input *input = &reader->base->input;
    const uint8_t *start = input->next;
    uint8_t opcode = mpy__input_byte(input);
    mpy__reader_expect(reader->base, mpy__opcodes[opcode].name, "an opcode is unassigned");
    if (mpy__opcodes[opcode].operand == MPY__OPERAND_QSTR) {
        uint16_t index = read_qstr(reader);
        uint8_t bytes[] = { opcode, (uint8_t)index, (uint8_t)(index >> 8) };
        mpy__buffer_append(loaded, bytes, sizeof bytes);
        if (mpy__has_lookup_cache(reader->base->module, opcode))
            mpy__buffer_byte(loaded, mpy__input_byte(input));
    } else {
        mpy__decoded_instruction unused;
        mpy__decode_version5_operand(input, opcode, &unused);
        mpy__buffer_append(loaded, start, (size_t)(input->next - start));
    }
    reader->base->out_of_memory |= loaded->failed;
}

static bool load_instructions(old_reader *reader, mpy__prelude *prelude, size_t size)
{
    mpy__reader *base = reader->base;
    mpy__buffer loaded = { .allocator = base->module->arena.allocator };
    while (loaded.size < size && mpy__reader_ok(base))
        load_instruction(reader, &loaded);
    if (mpy__reader_expect(base, loaded.size == size, "an instruction overruns its function")) {
        prelude->instructions.bytes = mpy__arena_copy(&base->module->arena, loaded.bytes, size);
        prelude->instructions.size = size;
        base->out_of_memory |= !prelude->instructions.bytes;
    }
    mpy__buffer_clear(&loaded);
    return mpy__reader_ok(base);
}

static bool read_bytecode(old_reader *reader, mpy__raw_code *code, size_t size)
{
    mpy__reader *base = reader->base;
    mpy__prelude *prelude = &code->prelude;
    mpy__reader_mark(base, MPY__PART_SIGNATURE, code);
    const uint8_t *start = base->input.next;
    mpy__prelude_sizes sizes = mpy__prelude_read_headers(&base->input, prelude);
    size_t prelude_size = (size_t)(base->input.next - start) + sizes.info + sizes.cells;
    if (!mpy__reader_expect(base, sizes.info >= 2 * LOADED_QSTR_SIZE && prelude_size <= size,
                            "a prelude does not fit its function"))
        return false;
    read_names(reader, prelude);
    mpy__reader_mark(base, MPY__PART_LINE_TABLE, code);
    prelude->line_table = mpy__input_text(&base->input, sizes.info - 2 * LOADED_QSTR_SIZE);
    mpy__reader_mark(base, MPY__PART_CELLS, code);
    prelude->cells = mpy__input_text(&base->input, sizes.cells);
    mpy__reader_mark(base, MPY__PART_INSTRUCTIONS, code);
    bool ok = load_instructions(reader, prelude, size - prelude_size);
    code->bytes = (mpy__text){ (const char *)start, (size_t)(base->input.next - start) };
    return ok;
}

static void read_native_prelude(old_reader *reader, mpy__raw_code *code)
{
    code->prelude_offset = mpy__reader_vuint(reader->base);
    mpy__input input = mpy__input_over(code->bytes);
    mpy__input_text(&input, code->prelude_offset);
    mpy__prelude_read_headers(&input, &code->prelude);
    mpy__reader_expect(reader->base, !input.fault, "a prelude does not fit its function");
    read_names(reader, &code->prelude);
}

static bool read_machine_code(old_reader *reader, mpy__raw_code *code, mpy__linkage *linkage,
                              size_t size)
{
    mpy__reader *base = reader->base;
    mpy__reader_mark(base, MPY__PART_MACHINE_CODE, code);
    code->bytes = mpy__input_text(&base->input, size);
    mpy__reader_mark(base, MPY__PART_LINKAGE, code);
    if (code->kind == MPY_CODE_ASM) {
        mpy__reader_asm_fields(base, linkage);
        return mpy__reader_ok(base);
    }
    for (size_t links = mpy__reader_vuint(base); links != 0 && mpy__reader_ok(base); links--) {
        mpy__reader_vuint(base);
        read_qstr(reader);
    }
    if (code->kind == MPY_CODE_NATIVE)
        read_native_prelude(reader, code);
    else
        code->viper_flags = mpy__reader_vuint(base);
    return mpy__reader_ok(base);
}

static void read_parameter_names(old_reader *reader, mpy__raw_code *code)
{
    mpy__reader_mark(reader->base, MPY__PART_SIGNATURE, code);
    size_t count = mpy__named_parameter_count(&code->prelude);
    uint32_t *names = mpy__reader_array(reader->base, count, sizeof *names);
    code->prelude.parameter_names = names;
    for (size_t i = 0; names && i < count; i++)
        names[i] = read_qstr(reader);
}

static void read_viper_data(mpy__reader *base, const mpy__raw_code *code, mpy__linkage *linkage)
{
    mpy__reader_mark(base, MPY__PART_LINKAGE, code);
    if (code->viper_flags & MPY__VIPER_RODATA)
        linkage->rodata = mpy__input_text(&base->input, mpy__reader_vuint(base));
    if (code->viper_flags & MPY__VIPER_BSS)
        linkage->bss_size = mpy__reader_vuint(base);
}

static void read_constant(old_reader *reader)
{
    static const char letters[] = { 'e', 's', 'b', 'i', 'f', 'c' }; /* In the order of the tags. */
    mpy__reader *base = reader->base;
    size_t index = reader->constants.size / sizeof(mpy__constant);
    mpy__reader_mark_at(base, base->input.next,
                        (mpy__mark){ .part = MPY__PART_CONSTANT, .index = index });
    const char *letter = memchr(letters, mpy__input_byte(&base->input), sizeof letters);
    if (!mpy__reader_expect(base, letter, "a constant has an unknown tag"))
        return;
    mpy__constant constant = { .tag = MPY__CONSTANT_ELLIPSIS + (unsigned)(letter - letters) };
    if (constant.tag != MPY__CONSTANT_ELLIPSIS)
        mpy__reader_constant_text(base, &constant);
    mpy__buffer_append(&reader->constants, &constant, sizeof constant);
    base->out_of_memory |= reader->constants.failed;
}

static bool read_code(old_reader *reader, mpy__raw_code *code, size_t depth);

/* The one list that a function's operands index: parameter names, constants and children. */
static bool read_list(old_reader *reader, mpy__raw_code *code, mpy__linkage *linkage, size_t depth)
{
    mpy__reader *base = reader->base;
    mpy__reader_mark(base, MPY__PART_CHILD_COUNT, code);
    linkage->first_constant = (uint32_t)(reader->constants.size / sizeof(mpy__constant));
    linkage->constant_count = mpy__reader_vuint(base);
    code->child_count = mpy__reader_vuint(base);
    if (code->kind == MPY_CODE_VIPER)
        read_viper_data(base, code, linkage);
    else
        read_parameter_names(reader, code);
    for (size_t i = 0; i < linkage->constant_count && mpy__reader_ok(base); i++)
        read_constant(reader);
    mpy__raw_code *children = mpy__reader_array(base, code->child_count, sizeof *children);
    code->children = children;
    for (size_t i = 0; children && i < code->child_count; i++)
        if (!read_code(reader, &children[i], depth + 1))
            return false;
    mpy__reader_relocations(base, code, linkage);
    return mpy__reader_ok(base);
}

static bool read_code(old_reader *reader, mpy__raw_code *code, size_t depth)
{
    mpy__reader *base = reader->base;
    mpy__reader_mark(base, MPY__PART_CODE_HEADER, code);
    uint32_t header = mpy__reader_vuint(base);
    size_t size = header >> KIND_BITS;
    code->kind = header & ((1U << KIND_BITS) - 1);
    mpy__linkage *linkage = mpy__reader_allocate(base, sizeof *linkage);
    code->linkage = linkage;
    if (!mpy__reader_expect(base, depth <= MPY__NESTING_LIMIT, "functions are nested too deeply"))
        return false;
    bool ok = code->kind == MPY_CODE_BYTECODE ? read_bytecode(reader, code, size)
                                              : read_machine_code(reader, code, linkage, size);
    return ok && (code->kind == MPY_CODE_ASM || read_list(reader, code, linkage, depth));
}

static bool keep_tables(old_reader *reader)
{
    mpy_module *module = reader->base->module;
    mpy__text *qstrs = mpy__arena_copy(&module->arena, reader->qstrs.bytes, reader->qstrs.size);
    module->qstrs = qstrs;
    module->qstr_count = reader->qstrs.size / sizeof *qstrs;
    module->constants =
        mpy__arena_copy(&module->arena, reader->constants.bytes, reader->constants.size);
    module->constant_count = reader->constants.size / sizeof *module->constants;
    reader->base->out_of_memory = !qstrs || !module->constants;
    if (qstrs)
        qstrs[0] = qstrs[reader->source_file];
    return mpy__reader_ok(reader->base);
}

bool mpy__read_version5(mpy__reader *base)
{
    mpy_module *module = base->module;
    uint8_t features = (uint8_t)module->file.bytes[2];
    module->features = features & (MPY__FEATURE_LOOKUP_CACHING | MPY__FEATURE_UNICODE);
    module->arch = features >> MPY__HEADER_ARCH_SHIFT;
    module->irregular = true;
    mpy__reader_expect(base, mpy__reader_vuint(base) <= WINDOW_SIZE, "the qstr window is too big");
    old_reader reader = {
        .base = base,
        .qstrs.allocator = module->arena.allocator,
        .constants.allocator = module->arena.allocator,
    };
    add_qstr(&reader, MPY__TEXT(""));
    bool ok = read_code(&reader, &module->body, 0) && keep_tables(&reader);
    mpy__buffer_clear(&reader.qstrs);
    mpy__buffer_clear(&reader.constants);
    return ok;
}
