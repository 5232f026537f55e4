/* The life of a module. It lives in its own arena, and the last reference frees both. */
#include "format/module.h"

mpy_module *mpy__module_new(const mpy__allocator *allocator)
{
    mpy__arena arena = { .allocator = *allocator };
    mpy_module *module = mpy__arena_array(&arena, 1, sizeof *module);
    if (!module)
        return NULL;
    module->arena = arena;
    module->version = MPY__FORMAT_VERSION;
    atomic_init(&module->references, 1);
    atomic_init(&module->verified, false);
    atomic_init(&module->is_divisible, false);
    return module;
}

mpy_module *mpy__module_retain(const mpy_module *module)
{
    mpy_module *shared = (mpy_module *)module;
    atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
    return shared;
}

void mpy_module_free(mpy_module *module)
{
    if (module && atomic_fetch_sub_explicit(&module->references, 1, memory_order_acq_rel) == 1)
        mpy__arena_clear(&module->arena);
}

const char *mpy_arch_name(mpy_arch arch)
{
    static const char *const names[] = {
        "none",      "x86",       "x64",    "armv6",     "armv6m",  "armv7m",  "armv7em",
        "armv7emsp", "armv7emdp", "xtensa", "xtensawin", "rv32imc", "rv64imc",
    };
    return arch < MPY__COUNT(names) ? names[arch] : NULL;
}
