/* The register of built-in modules and names. Each VM makes a module when it first imports it. */
#include "base/dialect.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "stdlib/modules.h"
#include "vm/import/frozen.h"

#if MPY__HAVE_ZLIB
#include "stdlib/deflate/codec.h"
#endif

#if MPY__HAVE_FROZEN
extern const mpy__frozen_table mpy__frozen_modules; /* The build writes it. */
#else
static const mpy__frozen_table mpy__frozen_modules;
#endif

static const mpy__module_definition *const builtins[] = {
    &mpy__builtins_iteration, &mpy__builtins_object, &mpy__builtins_io,       &mpy__builtins_number,
    &mpy__builtins_text,      &mpy__builtins_code,   &mpy__builtins_template, NULL,
};

static const mpy__module_definition *const fixed_modules[] = {
    &mpy__module_sys,   &mpy__module_gc,    &mpy__module_micropython,
    &mpy__module_math,  &mpy__module_cmath, &mpy__module_abc,
    &mpy__module_types, &mpy__module_task,  NULL,
};

/* A file of the same name takes their place. It can reach them with a `u` in front. */
static const mpy__module_definition *const extensible_modules[] = {
    &mpy__module_array,
    &mpy__module_binascii,
    &mpy__module_codecs,
    &mpy__module_bisect,
    &mpy__module_collections,
    &mpy__module_errno,
    &mpy__module_framebuf,
    &mpy__module_functools,
    &mpy__module_heapq,
    &mpy__module_io,
    &mpy__module_itertools,
    &mpy__module_json,
    &mpy__module_operator,
    &mpy__module_os,
    &mpy__module_random,
    &mpy__module_select,
    &mpy__module_socket,
    &mpy__module_struct,
    &mpy__module_templatelib,
    &mpy__module_thread,
    &mpy__module_time,
    &mpy__module_uctypes,
    &mpy__module_vfs,
    &mpy__module_weakref,
#if MPY__HAVE_ZLIB
    &mpy__module_deflate,
    &mpy__module_zlib_core,
#endif
#if MPY__HAVE_LIBMD
    &mpy__module_hashlib,
#endif
#if MPY__HAVE_PCRE2
    &mpy__module_re,
#endif
    NULL,
};

static mpy__obj find_builtin(mpy__obj name)
{
    for (const mpy__module_definition *const *part = builtins; *part; part++) {
        for (const mpy__builtin *row = (*part)->functions; row && row->type; row++)
            if (row->name == name)
                return MPY__OBJ(row);
        for (const mpy__member *row = (*part)->members; row && row->name; row++)
            if (row->name == name)
                return row->value;
    }
    return MPY__NULL;
}

static void add_members(mpy_vm *vm, const mpy__module_definition *definition, mpy__dict *globals)
{
    for (const mpy__builtin *row = definition->functions; row && row->type; row++)
        mpy__dict_set(vm, globals, row->name, MPY__OBJ(row));
    for (const mpy__member *row = definition->members; row && row->name; row++)
        mpy__dict_set(vm, globals, row->name, row->value);
    if (definition->add_members)
        definition->add_members(vm, globals);
}

/* On a board they stay out of sys.modules, where they would hide a file that is put on the path
 * later. */
static mpy__dict *made_modules(mpy_vm *vm)
{
    mpy__dict *made = mpy__vm_state(vm, extensible_modules, sizeof *made);
    made->type = &mpy__type_dict;
    return made;
}

static mpy__obj make_module(mpy_vm *vm, const mpy__module_definition *definition)
{
    mpy__module_object *module = mpy__module_object_new(vm, definition->name);
    add_members(vm, definition, module->globals);
    module->is_closed = mpy__dialect_closes_builtin_modules(vm->dialect);
    module->definition = definition;
    module->load_member = mpy__load_frozen_member;
    if (definition == &mpy__module_sys)
        vm->roots.sys = MPY__OBJ(module);
    return MPY__OBJ(module);
}

static mpy__obj make_builtins(mpy_vm *vm)
{
    mpy__module_object *module = mpy__module_object_new(vm, MPY_QSTR_builtins);
    for (const mpy__module_definition *const *part = builtins; *part; part++)
        add_members(vm, *part, module->globals);
    mpy__dict_clear(vm, vm->roots.builtins);
    vm->roots.builtins = module->globals;
    vm->has_all_builtins = true;
    return MPY__OBJ(module);
}

static mpy__obj make_main(mpy_vm *vm)
{
    mpy__module_object *module = mpy__module_object_new(vm, MPY_QSTR___main__);
    module->globals = vm->roots.main_globals;
    return MPY__OBJ(module);
}

static const mpy__module_definition *find_in(mpy_vm *vm, const mpy__module_definition *const *table,
                                             mpy__text name)
{
    while (*table && !mpy__text_equal(mpy__str_text(vm, (*table)->name), name))
        table++;
    return *table;
}

static const mpy__module_definition *find_definition(mpy_vm *vm, mpy__text name,
                                                     bool is_last_resort)
{
    if (mpy__text_equal(name, MPY__TEXT("usys")))
        return &mpy__module_sys;
    if (!is_last_resort)
        return find_in(vm, fixed_modules, name);
    const mpy__module_definition *exact = find_in(vm, extensible_modules, name);
    if (exact || name.size == 0 || name.bytes[0] != 'u')
        return exact;
    return find_in(vm, extensible_modules, (mpy__text){ name.bytes + 1, name.size - 1 });
}

typedef struct wanted_module {
    const mpy__module_definition *definition; /* NULL for builtins and __main__. */
    mpy__obj name;
} wanted_module;

static void make_once(mpy_vm *vm, void *context)
{
    const wanted_module *wanted = context;
    mpy__obj module = wanted->definition                  ? make_module(vm, wanted->definition)
                      : wanted->name == MPY_QSTR_builtins ? make_builtins(vm)
                                                          : make_main(vm);
    mpy__dict_set(vm, made_modules(vm), wanted->name, module);
    if (mpy__dialect_registers_built_in_modules(vm->dialect) &&
        !mpy__dict_get(vm, vm->roots.modules, wanted->name))
        mpy__dict_set(vm, vm->roots.modules, wanted->name, module);
}

static mpy__obj find_module(mpy_vm *vm, mpy__obj name, bool is_last_resort)
{
    const mpy__module_definition *definition =
        find_definition(vm, mpy__str_text(vm, name), is_last_resort);
    if (definition)
        name = definition->name;
    else if (name != MPY_QSTR_builtins && name != MPY_QSTR___main__)
        return MPY__NULL;
    mpy__obj module = mpy__dict_get(vm, made_modules(vm), name);
    if (module != MPY__NULL)
        return module;
    mpy__ignore_heap_lock(vm, make_once, &(wanted_module){ definition, name });
    return mpy__dict_get(vm, made_modules(vm), name);
}

mpy__obj mpy__library_module_names(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__list *names = mpy__list_new(vm, 1, &(mpy__obj){ MPY_QSTR_builtins });
    for (const mpy__module_definition *const *row = fixed_modules; *row; row++)
        mpy__list_append(vm, names, (*row)->name);
    for (const mpy__module_definition *const *row = extensible_modules; *row; row++)
        mpy__list_append(vm, names, (*row)->name);
    const mpy__frozen_table *frozen = &mpy__frozen_modules;
    for (size_t i = 0; argv[0] == MPY__TRUE && i < frozen->count; i++) {
        const char *name = frozen->data + frozen->entries[i].name;
        if (!strchr(name, '.'))
            mpy__list_append(vm, names, mpy__str_new(vm, mpy__text_of(name)));
    }
    return MPY__OBJ(names);
}

const mpy__library mpy__standard_library = {
    .module = find_module,
    .builtin = find_builtin,
    .frozen = &mpy__frozen_modules,
#if MPY__HAVE_ZLIB
    .inflate = mpy__inflate_trusted,
#endif
};
