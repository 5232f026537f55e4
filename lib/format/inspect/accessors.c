/* Read-only access to the fields of a module. Each accessor accepts NULL and any index. */
#include "format/inspect/handles.h"

static const char *give_text(const mpy__text *text, size_t *size)
{
    if (size)
        *size = text ? text->size : 0;
    if (!text)
        return NULL;
    return text->bytes ? text->bytes : "";
}

size_t mpy_module_get(const mpy_module *module, mpy_module_property property)
{
    if (!module)
        return 0;
    const size_t figures[] = {
        [MPY_MODULE_VERSION] = module->version,
        [MPY_MODULE_SUB_VERSION] = module->sub_version,
        [MPY_MODULE_ARCH] = module->arch,
        [MPY_MODULE_ARCH_FLAGS] = module->arch_flags,
        [MPY_MODULE_SMALL_INT_BITS] = module->small_int_bits,
        [MPY_MODULE_QSTR_COUNT] = module->qstr_count,
        [MPY_MODULE_CONSTANT_COUNT] = module->constant_count,
        [MPY_MODULE_FOR_LIBMPY] = module->is_for_libmpy,
        [MPY_MODULE_DIALECT] = module->dialect,
    };
    return property < MPY__COUNT(figures) ? figures[property] : 0;
}

const char *mpy_module_qstr(const mpy_module *module, size_t index, size_t *size)
{
    return give_text(module && index < module->qstr_count ? &module->qstrs[index] : NULL, size);
}

const mpy_constant *mpy_module_constant(const mpy_module *module, size_t index)
{
    bool exists = module && index < module->constant_count;
    return exists ? mpy__constant_handle(&module->constants[index]) : NULL;
}

mpy_constant_kind mpy_constant_type(const mpy_constant *constant)
{
    return constant ? mpy__constant_of(constant)->tag : 0;
}

const char *mpy_constant_text(const mpy_constant *constant, size_t *size)
{
    mpy_constant_kind kind = mpy_constant_type(constant);
    bool has_text = kind >= MPY_CONSTANT_STR && kind != MPY_CONSTANT_TUPLE;
    return give_text(has_text ? &mpy__constant_of(constant)->text : NULL, size);
}

const mpy_constant *mpy_constant_item(const mpy_constant *constant, size_t index)
{
    const mpy__constant *tuple = mpy__constant_of(constant);
    bool exists = mpy_constant_type(constant) == MPY_CONSTANT_TUPLE && index < tuple->tuple.count;
    return exists ? mpy__constant_handle(&tuple->tuple.items[index]) : NULL;
}

const mpy_code *mpy_module_body(const mpy_module *module)
{
    return module ? mpy__code_handle(&module->body) : NULL;
}

const mpy_code *mpy_code_child(const mpy_code *code, size_t index)
{
    const mpy__raw_code *raw = mpy__code_of(code);
    return raw && index < raw->child_count ? mpy__code_handle(&raw->children[index]) : NULL;
}

size_t mpy_code_get(const mpy_code *code, mpy_code_property property)
{
    const mpy__raw_code *raw = mpy__code_of(code);
    if (!raw)
        return 0;
    const mpy__linkage *linkage = mpy__linkage_of(raw);
    const size_t figures[] = {
        [MPY_CODE_KIND] = raw->kind,
        [MPY_CODE_CHILD_COUNT] = raw->child_count,
        [MPY_CODE_FLAGS] = raw->prelude.flags,
        [MPY_CODE_POSITIONAL_COUNT] =
            raw->kind == MPY_CODE_ASM ? linkage->asm_argument_count : raw->prelude.positional_count,
        [MPY_CODE_KEYWORD_ONLY_COUNT] = raw->prelude.keyword_only_count,
        [MPY_CODE_DEFAULT_COUNT] = raw->prelude.default_count,
        [MPY_CODE_STATE_SIZE] = raw->prelude.state_size,
        [MPY_CODE_BLOCK_DEPTH] = raw->prelude.block_depth,
        [MPY_CODE_RODATA_SIZE] = linkage->rodata.size,
        [MPY_CODE_BSS_SIZE] = linkage->bss_size,
    };
    return property < MPY__COUNT(figures) ? figures[property] : 0;
}

const uint8_t *mpy_code_bytes(const mpy_code *code, size_t *size)
{
    return (const uint8_t *)give_text(code ? &mpy__code_of(code)->bytes : NULL, size);
}

const char *mpy_code_name(const mpy_module *module, const mpy_code *code, size_t *size)
{
    const mpy__raw_code *raw = mpy__code_of(code);
    bool exists = raw && mpy__code_has_prelude(raw);
    return mpy_module_qstr(module, exists ? raw->prelude.name : SIZE_MAX, size);
}

const char *mpy_code_parameter(const mpy_module *module, const mpy_code *code, size_t index,
                               size_t *size)
{
    const mpy__raw_code *raw = mpy__code_of(code);
    bool exists = raw && index < mpy__named_parameter_count(&raw->prelude);
    return mpy_module_qstr(module, exists ? raw->prelude.parameter_names[index] : SIZE_MAX, size);
}
