/* A module as the bytes of a version 6 file, with every integer in its shortest form. */
#include "base/error.h"
#include "format/fixed.h"
#include "format/output.h"
#include "format/sections/sections.h"

static void put_header(mpy__buffer *file, const mpy_module *module)
{
    uint32_t features = module->sub_version | module->arch << MPY__HEADER_ARCH_SHIFT;
    if (module->arch_flags != 0)
        features |= MPY__HEADER_HAS_ARCH_FLAGS;
    uint8_t magic = module->is_for_libmpy ? MPY__MAGIC_FOR_LIBMPY : MPY__MAGIC_FOR_BOARDS;
    uint8_t header[] = { magic, module->version, (uint8_t)features, module->small_int_bits };
    mpy__buffer_append(file, header, sizeof header);
    if (module->arch_flags != 0)
        mpy__put_vuint(file, module->arch_flags);
    mpy__put_vuint(file, module->qstr_count);
    mpy__put_vuint(file, module->constant_count);
}

/* A file may spell out a string that has a number, and must then do so again. */
static bool was_spelled_out(const mpy_module *module, mpy__text qstr)
{
    return (uintptr_t)qstr.bytes - (uintptr_t)module->file.bytes < module->file.size;
}

static void put_qstrs(mpy__buffer *file, const mpy_module *module)
{
    mpy__fixed_index fixed;
    mpy__fixed_index_build(&fixed);
    for (size_t i = 0; i < module->qstr_count; i++) {
        mpy__text qstr = module->qstrs[i];
        uint32_t number = was_spelled_out(module, qstr) ? 0 : mpy__fixed_index_find(&fixed, qstr);
        if (number != 0) {
            mpy__put_vuint(file, number << 1 | 1);
        } else {
            mpy__put_vuint(file, (uint64_t)qstr.size << 1);
            mpy__put_text(file, qstr);
            mpy__buffer_byte(file, 0);
        }
    }
}

static void put_constant(mpy__buffer *file, const mpy__constant *constant)
{
    mpy__buffer_byte(file, (uint8_t)constant->tag);
    if (constant->tag == MPY__CONSTANT_TUPLE) {
        mpy__put_vuint(file, constant->tuple.count);
        for (size_t i = 0; i < constant->tuple.count; i++)
            put_constant(file, &constant->tuple.items[i]);
    } else if (constant->tag >= MPY__CONSTANT_STR) {
        mpy__put_vuint(file, constant->text.size);
        mpy__put_text(file, constant->text);
        if (constant->tag <= MPY__CONSTANT_BYTES)
            mpy__buffer_byte(file, 0);
    }
}

static void put_machine_fields(mpy__buffer *file, const mpy__raw_code *code,
                               const mpy__linkage *linkage)
{
    if (code->kind == MPY_CODE_NATIVE) {
        mpy__put_vuint(file, code->prelude_offset);
    } else if (code->kind == MPY_CODE_VIPER) {
        mpy__put_vuint(file, code->viper_flags);
        if (code->viper_flags & MPY__VIPER_RODATA)
            mpy__put_vuint(file, linkage->rodata.size);
        if (code->viper_flags & MPY__VIPER_BSS)
            mpy__put_vuint(file, linkage->bss_size);
        mpy__put_text(file, linkage->rodata);
    } else if (code->kind == MPY_CODE_ASM) {
        mpy__put_vuint(file, linkage->asm_flags);
        mpy__put_vuint(file, linkage->asm_argument_count);
        mpy__put_vuint(file, linkage->asm_result_type);
    }
}

static void put_code(mpy__buffer *file, const mpy__raw_code *code)
{
    const mpy__linkage *linkage = mpy__linkage_of(code);
    uint32_t flags = code->kind | (code->child_count != 0 ? MPY__CODE_HAS_CHILDREN : 0);
    mpy__put_vuint(file, (uint64_t)code->bytes.size << MPY__CODE_SIZE_SHIFT | flags);
    mpy__put_text(file, code->bytes);
    put_machine_fields(file, code, linkage);
    if (code->child_count != 0)
        mpy__put_vuint(file, code->child_count);
    for (size_t i = 0; i < code->child_count; i++)
        put_code(file, &code->children[i]);
    mpy__put_text(file, linkage->relocations);
}

void mpy__module_encode(const mpy_module *module, mpy__buffer *file)
{
    if (module->irregular) {
        mpy__put_text(file, module->file);
        return;
    }
    put_header(file, module);
    put_qstrs(file, module);
    for (size_t i = 0; i < module->constant_count; i++)
        put_constant(file, &module->constants[i]);
    put_code(file, &module->body);
    if (module->body.details)
        mpy__write_sections(module, file);
}

mpy_status mpy_module_write(const mpy_module *module, mpy_write_fn write, void *userdata,
                            mpy_error **error)
{
    mpy__error_reset(error);
    if (!module || !write)
        return mpy__fail_invalid(error, "mpy_module_write() needs a module and a write function");
    mpy__buffer file = { .allocator = module->arena.allocator };
    mpy__module_encode(module, &file);
    mpy_status status =
        file.failed ? mpy__fail_nomem(error) : write(userdata, file.bytes, file.size);
    if (status != MPY_OK && !file.failed)
        status = mpy__fail(&file.allocator, error, status, "the module could not be written");
    mpy__buffer_clear(&file);
    return status;
}
