/* The layout of version 6: two tables, then a tree of code that refers to them by index. */
#include "format/fixed.h"
#include "format/reader.h"

static bool read_terminator(mpy__reader *reader)
{
    return mpy__reader_expect(reader, mpy__input_byte(&reader->input) == 0,
                              "a string does not end in a zero byte");
}

static bool read_qstr(mpy__reader *reader, mpy__text *qstr)
{
    uint32_t value = mpy__reader_vuint(reader);
    if (value & 1) {
        *qstr = mpy__fixed_string(value >> 1);
        return mpy__reader_expect(reader, qstr->bytes, "there is no static qstr of that number");
    }
    *qstr = mpy__input_text(&reader->input, value >> 1);
    mpy__reader_repair_text(reader, qstr);
    return read_terminator(reader);
}

static bool read_constant(mpy__reader *reader, mpy__constant *constant, size_t depth);

static bool read_tuple(mpy__reader *reader, mpy__constant *constant, size_t depth)
{
    if (!mpy__reader_expect(reader, depth < MPY__NESTING_LIMIT, "tuples are nested too deeply"))
        return false;
    size_t count = mpy__reader_vuint(reader);
    mpy__constant *items = mpy__reader_array(reader, count, sizeof *items);
    constant->tuple.items = items;
    constant->tuple.count = count;
    for (size_t i = 0; items && i < count; i++)
        if (!read_constant(reader, &items[i], depth + 1))
            return false;
    return items != NULL;
}

static bool read_constant(mpy__reader *reader, mpy__constant *constant, size_t depth)
{
    uint8_t tag = mpy__input_byte(&reader->input);
    if (!mpy__reader_expect(reader, tag <= MPY__CONSTANT_TUPLE, "a constant has an unknown tag"))
        return false;
    constant->tag = tag;
    if (tag == MPY__CONSTANT_TUPLE)
        return read_tuple(reader, constant, depth);
    if (tag < MPY__CONSTANT_STR)
        return mpy__reader_expect(reader, tag != MPY__CONSTANT_FUNCTION_TABLE || depth == 0,
                                  "a tuple holds the native function table");
    return mpy__reader_constant_text(reader, constant) &&
           (tag > MPY__CONSTANT_BYTES || read_terminator(reader));
}

static bool read_tables(mpy__reader *reader)
{
    mpy_module *module = reader->module;
    module->qstr_count = mpy__reader_vuint(reader);
    module->constant_count = mpy__reader_vuint(reader);
    mpy__reader_expect(reader, module->qstr_count != 0, "no qstr names the source file");
    mpy__text *qstrs = mpy__reader_array(reader, module->qstr_count, sizeof *qstrs);
    mpy__constant *constants = mpy__reader_array(reader, module->constant_count, sizeof *constants);
    module->qstrs = qstrs;
    module->constants = constants;
    bool ok = qstrs && constants;
    for (size_t i = 0; ok && i < module->qstr_count; i++) {
        mpy__reader_mark_at(reader, reader->input.next,
                            (mpy__mark){ .part = MPY__PART_QSTR, .index = i });
        ok = read_qstr(reader, &qstrs[i]);
    }
    for (size_t i = 0; ok && i < module->constant_count; i++) {
        mpy__reader_mark_at(reader, reader->input.next,
                            (mpy__mark){ .part = MPY__PART_CONSTANT, .index = i });
        ok = read_constant(reader, &constants[i], 0);
    }
    return ok;
}

static void mark_within(mpy__reader *reader, const mpy__raw_code *code, mpy__part part,
                        const char *where)
{
    mpy__reader_mark_at(reader, where, (mpy__mark){ .part = part, .code = code });
}

static bool read_prelude(mpy__reader *reader, mpy__raw_code *code)
{
    mpy_status status = mpy__prelude_decode(&reader->module->arena, code);
    reader->out_of_memory |= status == MPY_ERR_NOMEM;
    if (!mpy__reader_expect(reader, status == MPY_OK, "a prelude does not fit its function"))
        return false;
    const mpy__prelude *prelude = &code->prelude;
    uint32_t highest = prelude->name;
    for (size_t i = 0; i < mpy__named_parameter_count(prelude); i++)
        highest = MPY__MAX(highest, prelude->parameter_names[i]);
    mark_within(reader, code, MPY__PART_SIGNATURE, code->bytes.bytes + code->prelude_offset);
    mark_within(reader, code, MPY__PART_LINE_TABLE, prelude->line_table.bytes);
    mark_within(reader, code, MPY__PART_CELLS, prelude->cells.bytes);
    if (code->kind == MPY_CODE_BYTECODE)
        mark_within(reader, code, MPY__PART_INSTRUCTIONS, prelude->instructions.bytes);
    return mpy__reader_expect(reader, highest < reader->module->qstr_count,
                              "a name in a prelude is not in the qstr table");
}

static void read_viper_fields(mpy__reader *reader, mpy__raw_code *code, mpy__linkage *linkage)
{
    code->viper_flags = mpy__reader_vuint(reader);
    size_t rodata_size = code->viper_flags & MPY__VIPER_RODATA ? mpy__reader_vuint(reader) : 0;
    linkage->bss_size = code->viper_flags & MPY__VIPER_BSS ? mpy__reader_vuint(reader) : 0;
    linkage->rodata = mpy__input_text(&reader->input, rodata_size);
}

static bool read_machine_fields(mpy__reader *reader, mpy__raw_code *code, mpy__linkage *linkage)
{
    mark_within(reader, code, MPY__PART_MACHINE_CODE, code->bytes.bytes);
    if (code->kind == MPY_CODE_NATIVE) {
        code->prelude_offset = mpy__reader_vuint(reader);
        read_prelude(reader, code);
    }
    mark_within(reader, code, MPY__PART_LINKAGE, code->bytes.bytes + code->bytes.size);
    if (code->kind == MPY_CODE_VIPER)
        read_viper_fields(reader, code, linkage);
    else if (code->kind == MPY_CODE_ASM)
        mpy__reader_asm_fields(reader, linkage);
    return mpy__reader_ok(reader);
}

static bool read_code(mpy__reader *reader, mpy__raw_code *code, size_t depth);

static bool read_children(mpy__reader *reader, mpy__raw_code *code, size_t depth)
{
    if (!mpy__reader_expect(reader, depth < MPY__NESTING_LIMIT, "functions are nested too deeply"))
        return false;
    mpy__reader_mark(reader, MPY__PART_CHILD_COUNT, code);
    code->child_count = mpy__reader_vuint(reader);
    reader->module->irregular |= code->child_count == 0;
    mpy__raw_code *children = mpy__reader_array(reader, code->child_count, sizeof *children);
    code->children = children;
    for (size_t i = 0; children && i < code->child_count; i++)
        if (!read_code(reader, &children[i], depth + 1))
            return false;
    return children != NULL;
}

static bool read_code(mpy__reader *reader, mpy__raw_code *code, size_t depth)
{
    mpy__reader_mark(reader, MPY__PART_CODE_HEADER, code);
    uint32_t header = mpy__reader_vuint(reader);
    bool has_children = header & MPY__CODE_HAS_CHILDREN;
    code->kind = header & (MPY__CODE_HAS_CHILDREN - 1);
    code->bytes = mpy__input_text(&reader->input, header >> MPY__CODE_SIZE_SHIFT);
    if (code->kind == MPY_CODE_BYTECODE)
        return read_prelude(reader, code) && (!has_children || read_children(reader, code, depth));

    mpy__linkage *linkage = mpy__reader_allocate(reader, sizeof *linkage);
    code->linkage = linkage;
    if (!linkage || !read_machine_fields(reader, code, linkage) ||
        (has_children && !read_children(reader, code, depth)))
        return false;
    mpy__reader_relocations(reader, code, linkage);
    return mpy__reader_ok(reader);
}

bool mpy__read_version6(mpy__reader *reader)
{
    mpy_module *module = reader->module;
    unsigned features = (uint8_t)module->file.bytes[2];
    module->sub_version = features & ((1U << MPY__HEADER_ARCH_SHIFT) - 1);
    /* The reserved top bit makes an architecture that no runtime has. */
    module->arch = (features & ~(unsigned)MPY__HEADER_HAS_ARCH_FLAGS) >> MPY__HEADER_ARCH_SHIFT;
    if (features & MPY__HEADER_HAS_ARCH_FLAGS) {
        module->arch_flags = mpy__reader_vuint(reader);
        module->irregular |= module->arch_flags == 0;
    }
    return read_tables(reader) && read_code(reader, &module->body, 0);
}
