/* The last pass: a module whose body is one piece of viper code with relocations. */
#include "format/output.h"
#include "format/link/link.h"
#include "format/module.h"

enum { SMALL_INT_BITS = 31 };

static void put_fix_up(mpy__buffer *stream, const mpy__link_fix_up *fix_up)
{
    bool is_counted = fix_up->count > 1;
    mpy__buffer_byte(stream,
                     (uint8_t)((fix_up->base + is_counted) << 1 | MPY__RELOCATION_HAS_ADDRESS));
    mpy__put_vuint(stream, fix_up->word << 1 | (fix_up->area == MPY__AREA_RODATA));
    if (is_counted)
        mpy__put_vuint(stream, fix_up->count);
}

/* The module has an arena of its own. These functions return false if that runs out. */
static bool keep(mpy_module *module, mpy__text *kept, const void *bytes, size_t size)
{
    *kept = (mpy__text){ mpy__arena_copy(&module->arena, bytes, size), size };
    return kept->bytes != NULL;
}

static bool fill_qstrs(mpy_module *module, const mpy__link_list *names)
{
    mpy__text *qstrs = mpy__arena_array(&module->arena, names->count, sizeof *qstrs);
    module->qstrs = qstrs;
    module->qstr_count = names->count;
    for (size_t i = 0; qstrs && i < names->count; i++)
        if (!keep(module, &qstrs[i], names->items[i], strlen(names->items[i])))
            return false;
    return qstrs != NULL;
}

static bool fill_relocations(mpy_module *module, mpy__linkage *linkage, const mpy__link *link)
{
    mpy__buffer stream = { .allocator = module->arena.allocator };
    for (size_t i = 0; i < link->fix_ups.count; i++)
        put_fix_up(&stream, link->fix_ups.items[i]);
    mpy__buffer_byte(&stream, MPY__RELOCATIONS_END);
    bool is_kept = !stream.failed && keep(module, &linkage->relocations, stream.bytes, stream.size);
    mpy__buffer_clear(&stream);
    return is_kept;
}

static bool fill_body(mpy_module *module, const mpy__link *link)
{
    const uint32_t *sizes = link->sizes;
    mpy__linkage *linkage = mpy__arena_array(&module->arena, 1, sizeof *linkage);
    if (!linkage)
        return false;
    linkage->bss_size = sizes[MPY__AREA_BSS];
    module->body.linkage = linkage;
    module->body.kind = MPY_CODE_VIPER;
    module->body.viper_flags = MPY__VIPER_RELOCATIONS |
                               (sizes[MPY__AREA_RODATA] != 0 ? MPY__VIPER_RODATA : 0) |
                               (sizes[MPY__AREA_BSS] != 0 ? MPY__VIPER_BSS : 0);
    return keep(module, &module->body.bytes, link->bytes[MPY__AREA_CODE], sizes[MPY__AREA_CODE]) &&
           keep(module, &linkage->rodata, link->bytes[MPY__AREA_RODATA], sizes[MPY__AREA_RODATA]) &&
           fill_relocations(module, linkage, link);
}

mpy_module *mpy__link_output(mpy__link *link)
{
    const mpy_linker *linker = link->linker;
    mpy_module *module = mpy__module_new(&link->context.arena.allocator);
    if (!module || !fill_qstrs(module, &linker->inputs.qstrs) || !fill_body(module, link)) {
        mpy_module_free(module);
        mpy__link_fail_nomem(&link->context);
    }
    module->sub_version = MPY__FORMAT_SUB_VERSION;
    module->small_int_bits = SMALL_INT_BITS;
    module->arch = linker->arch;
    module->arch_flags = linker->arch_flags;
    return module;
}
