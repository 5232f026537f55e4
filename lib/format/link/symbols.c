/* The first pass: which objects and sections go into the module, and what each symbol means. */
#include "format/link/link.h"

static bool starts_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static mpy__link_global *global_named(mpy__link *link, const char *name)
{
    void **global = mpy__link_lookup(&link->context, &link->globals, mpy__text_of(name));
    if (!*global)
        *global = mpy__link_new(&link->context, 1, sizeof(mpy__link_global));
    return *global;
}

/* Sections */

static mpy__section_kind classify(mpy__link *link, const mpy__elf *elf,
                                  const mpy__elf_section *section)
{
    const char *name = section->name;
    if (section->size == 0 ||
        (section->type != MPY__ELF_PROGBITS && section->type != MPY__ELF_NOBITS))
        return MPY__SECTION_DROPPED;
    if (starts_with(name, ".text"))
        return MPY__SECTION_TEXT;
    if (starts_with(name, ".rodata") || starts_with(name, ".data.rel.ro"))
        return MPY__SECTION_READ_ONLY;
    if (starts_with(name, ".bss"))
        return MPY__SECTION_BSS;
    if (starts_with(name, ".literal") && mpy__link_uses_literals(link))
        return MPY__SECTION_LITERAL;
    if (!starts_with(name, ".data"))
        return MPY__SECTION_DROPPED;

    const char *variable = "a variable";
    for (size_t i = 0; i < elf->symbol_count; i++)
        if (elf->symbols[i].section == section - elf->sections &&
            !strchr(".$", elf->symbols[i].name[0]))
            variable = elf->symbols[i].name;
    mpy__link_fail(&link->context, MPY_ERR_INCOMPATIBLE, elf->name,
                   "%s is not empty: %s has an initial value; make it const, or set it in mpy_init",
                   name, variable);
}

static mpy__link_area area_for(const mpy__link *link, mpy__section_kind kind)
{
    if (kind == MPY__SECTION_BSS)
        return MPY__AREA_BSS;
    /* An ESP32 can read the memory that holds code only a word at a time. */
    if (kind == MPY__SECTION_READ_ONLY && link->linker->arch == MPY_ARCH_XTENSAWIN)
        return MPY__AREA_RODATA;
    return MPY__AREA_CODE;
}

static void take_section(mpy__link *link, const mpy__link_object *object, size_t index)
{
    const mpy__elf_section *source = &object->elf->sections[index];
    mpy__link_section *section = &object->sections[index];
    *section = (mpy__link_section){ source->name, object, source,
                                    .kind = classify(link, object->elf, source) };
    if (section->kind == MPY__SECTION_DROPPED)
        return;
    if (source->size > MPY__LINK_AREA_LIMIT || source->alignment > MPY__LINK_AREA_LIMIT)
        mpy__link_fail(&link->context, MPY_ERR_RANGE, object->elf->name,
                       "%s is larger than a module may be", source->name);
    section->area = area_for(link, section->kind);
    section->size = (uint32_t)source->size;
    section->alignment = (uint32_t)source->alignment;
    bool is_literal = section->kind == MPY__SECTION_LITERAL;
    mpy__link_append(&link->context, is_literal ? &link->literals : &link->sections, section);
}

/* Definitions */

static bool is_weak(const mpy__link_symbol *symbol)
{
    return symbol->source->binding == MPY__ELF_WEAK;
}

static bool is_usable(mpy__link_target target)
{
    return target.kind == MPY__SYMBOL_FIXED ||
           (target.kind == MPY__SYMBOL_IN_SECTION && target.section->kind != MPY__SECTION_DROPPED);
}

static void define(mpy__link *link, const mpy__link_object *object, const mpy__link_symbol *symbol)
{
    mpy__link_global *global = symbol->global;
    const mpy__link_symbol *rival = global->definition;
    if (rival && (is_weak(symbol) || !is_usable(symbol->target)))
        return;
    /* Each x86 object brings its own copy of these helpers. */
    if (rival && !is_weak(rival) && is_usable(rival->target) &&
        !starts_with(symbol->source->name, "__x86.get_pc_thunk."))
        mpy__link_fail(&link->context, MPY_ERR_INCOMPATIBLE, object->elf->name,
                       "duplicate symbol: %s is also defined in %s", symbol->source->name,
                       global->definer->elf->name);
    global->definition = symbol;
    global->definer = object;
}

static mpy__link_target own_target(const mpy__link_object *object, const mpy__elf_symbol *symbol)
{
    switch (symbol->section) {
    case MPY__ELF_UNDEFINED:
        return (mpy__link_target){ .kind = MPY__SYMBOL_UNDEFINED };
    case MPY__ELF_COMMON:
        return (mpy__link_target){ .kind = MPY__SYMBOL_COMMON };
    case MPY__ELF_ABSOLUTE:
        return (mpy__link_target){ MPY__SYMBOL_FIXED, NULL, symbol->value };
    default:
        return (mpy__link_target){ MPY__SYMBOL_IN_SECTION, &object->sections[symbol->section],
                                   symbol->value };
    }
}

static void take_object(mpy__link *link, const mpy__elf *elf)
{
    mpy__link_context *context = &link->context;
    mpy__link_object *object = mpy__link_new(context, 1, sizeof *object);
    object->elf = elf;
    object->sections = mpy__link_new(context, elf->section_count, sizeof *object->sections);
    object->symbols = mpy__link_new(context, elf->symbol_count, sizeof *object->symbols);
    mpy__link_append(context, &link->objects, object);
    for (size_t i = 0; i < elf->section_count; i++)
        take_section(link, object, i);
    for (size_t i = 0; i < elf->symbol_count; i++) {
        mpy__link_symbol *symbol = &object->symbols[i];
        symbol->source = &elf->symbols[i];
        symbol->target = own_target(object, symbol->source);
        if (symbol->source->binding == MPY__ELF_LOCAL)
            continue;
        symbol->global = global_named(link, symbol->source->name);
        if (symbol->target.kind != MPY__SYMBOL_UNDEFINED)
            define(link, object, symbol);
    }
}

static void take_fixed_symbol(mpy__link *link, const mpy__fixed_symbol *symbol)
{
    mpy__link_global *global = global_named(link, symbol->name);
    if (global->fixed && global->fixed->address != symbol->address)
        mpy__link_fail(&link->context, MPY_ERR_INCOMPATIBLE, NULL,
                       "duplicate symbol: %s is given two fixed addresses", symbol->name);
    global->fixed = symbol;
}

/* Archives */

/* A name goes to the last member that defines it, in the first archive that has one. */
static void index_archive(mpy__link *link, const mpy__link_list *members)
{
    for (size_t i = 0; i < members->count; i++) {
        const mpy__elf *member = members->items[i];
        for (size_t j = 0; j < member->symbol_count; j++) {
            const mpy__elf_symbol *symbol = &member->symbols[j];
            if (symbol->binding == MPY__ELF_LOCAL || symbol->section == MPY__ELF_UNDEFINED)
                continue;
            mpy__link_global *global = global_named(link, symbol->name);
            if (!global->member || global->archive == members) {
                global->member = member;
                global->archive = members;
            }
        }
    }
}

/* The list grows as this goes along it. Taking a member defines all its names, so it comes once. */
static void take_needed_members(mpy__link *link)
{
    for (size_t i = 0; i < link->objects.count; i++) {
        const mpy__link_object *object = link->objects.items[i];
        for (size_t j = 0; j < object->elf->symbol_count; j++) {
            const mpy__link_symbol *symbol = &object->symbols[j];
            const mpy__link_global *global = symbol->global;
            if (global && !global->definition && global->member && !is_weak(symbol))
                take_object(link, global->member);
        }
    }
}

/* What the runtime provides */

typedef struct runtime_symbol {
    char name[34];
    uint8_t base;
} runtime_symbol;

#define ENTRY(name) (MPY__BASE_FIRST_ENTRY + MPY__ENTRY_##name)

static const runtime_symbol runtime_symbols[] = {
    { "mp_native_qstr_table", MPY__BASE_QSTR_TABLE },
    { "mp_native_obj_table", MPY__BASE_CONSTANT_TABLE },
    { "mp_fun_table", MPY__BASE_FUNCTION_TABLE },
    { "memset", ENTRY(MEMSET) },
    { "memmove", ENTRY(MEMMOVE) },
    { "memcpy", ENTRY(MEMMOVE) },
    { "mp_type_type", ENTRY(TYPE_CLASS) },
    { "mp_type_str", ENTRY(STR_CLASS) },
    { "mp_type_list", ENTRY(LIST_CLASS) },
    { "mp_type_dict", ENTRY(DICT_CLASS) },
    { "mp_type_fun_builtin_0", ENTRY(FUNCTION_0_CLASS) },
    { "mp_type_fun_builtin_1", ENTRY(FUNCTION_1_CLASS) },
    { "mp_type_fun_builtin_2", ENTRY(FUNCTION_2_CLASS) },
    { "mp_type_fun_builtin_3", ENTRY(FUNCTION_3_CLASS) },
    { "mp_type_fun_builtin_var", ENTRY(FUNCTION_VAR_CLASS) },
    { "mp_type_Exception", ENTRY(EXCEPTION_CLASS) },
    { "mp_stream_read_obj", ENTRY(STREAM_READ) },
    { "mp_stream_readinto_obj", ENTRY(STREAM_READINTO) },
    { "mp_stream_unbuffered_readline_obj", ENTRY(STREAM_READLINE) },
    { "mp_stream_write_obj", ENTRY(STREAM_WRITE) },
};

static mpy__link_target runtime_target(const char *name)
{
    for (size_t i = 0; i < MPY__COUNT(runtime_symbols); i++)
        if (strcmp(name, runtime_symbols[i].name) == 0)
            return (mpy__link_target){ MPY__SYMBOL_RUNTIME, NULL, runtime_symbols[i].base };
    return (mpy__link_target){ .kind = MPY__SYMBOL_UNDEFINED };
}

static bool is_runtime_function(mpy__link_target target)
{
    return target.kind == MPY__SYMBOL_RUNTIME &&
           (target.value == ENTRY(MEMSET) || target.value == ENTRY(MEMMOVE));
}

/* A direct call cannot reach the runtime, so it goes to a stub, which jumps there. */
static mpy__link_target stub_for(mpy__link *link, uint8_t entry)
{
    enum { MOST_STUBS = 2 };
    mpy__link_list *list = &link->sections;
    for (size_t i = 0; i < MPY__MIN(list->count, (size_t)MOST_STUBS + 1); i++)
        if (((const mpy__link_section *)list->items[i])->stub_entry == entry)
            return (mpy__link_target){ MPY__SYMBOL_IN_SECTION, list->items[i], 0 };

    mpy__link_section *stub = mpy__link_new(&link->context, 1, sizeof *stub);
    *stub = (mpy__link_section){ entry == MPY__ENTRY_MEMSET ? "memset stub" : "memmove stub",
                                 .kind = MPY__SECTION_STUB, .size = link->machine->stub_size,
                                 .alignment = link->machine->word_size, .stub_entry = entry };
    /* It becomes the second item. The first is there: it is known that mpy_init has a section. */
    mpy__link_append(&link->context, list, stub);
    memmove(list->items + 2, list->items + 1, (list->count - 2) * sizeof *list->items);
    list->items[1] = stub;
    return (mpy__link_target){ MPY__SYMBOL_IN_SECTION, stub, 0 };
}

/* Resolving */

static mpy__link_target resolve(mpy__link *link, const mpy__link_symbol *symbol)
{
    const mpy__link_global *global = symbol->global;
    mpy__link_target runtime = runtime_target(symbol->source->name);
    if (strcmp(symbol->source->name, "_GLOBAL_OFFSET_TABLE_") == 0)
        return (mpy__link_target){ MPY__SYMBOL_IN_SECTION, &link->got, 0 };
    if (runtime.kind == MPY__SYMBOL_RUNTIME && runtime.value < MPY__BASE_FIRST_ENTRY)
        return runtime;
    if (global->definition)
        return own_target(global->definer, global->definition->source);
    if (global->fixed)
        return (mpy__link_target){ MPY__SYMBOL_FIXED, NULL, global->fixed->address };
    if (is_runtime_function(runtime) && !mpy__link_uses_literals(link))
        return stub_for(link, (uint8_t)(runtime.value - MPY__BASE_FIRST_ENTRY));
    if (runtime.kind == MPY__SYMBOL_UNDEFINED && is_weak(symbol))
        return (mpy__link_target){ MPY__SYMBOL_FIXED, NULL, 0 };
    return runtime;
}

/* The board's own copy of a function is preferred, which is the point of giving its address. */
mpy__link_target mpy__link_got_target(const mpy__link_symbol *symbol)
{
    if (!symbol->global)
        return symbol->target;
    if (symbol->global->fixed)
        return (mpy__link_target){ MPY__SYMBOL_FIXED, NULL, symbol->global->fixed->address };
    mpy__link_target runtime = runtime_target(symbol->source->name);
    return is_runtime_function(runtime) ? runtime : symbol->target;
}

/* One that stays undefined is an error only where it is used, so that the message can say where. */
static void resolve_symbols(mpy__link *link, const mpy__link_object *object)
{
    for (size_t i = 0; i < object->elf->symbol_count; i++) {
        mpy__link_symbol *symbol = &object->symbols[i];
        if (symbol->global && (is_weak(symbol) || !is_usable(symbol->target)))
            symbol->target = resolve(link, symbol);
    }
}

static void find_entry_point(mpy__link *link)
{
    const mpy__link_global *global = global_named(link, "mpy_init");
    if (!global->definition)
        mpy__link_fail(&link->context, MPY_ERR_NOT_FOUND, NULL,
                       "undefined symbol: no object has the entry point, mpy_init");
    mpy__link_target target = link->entry_point = global->definition->target;
    if (target.kind != MPY__SYMBOL_IN_SECTION || target.section->kind != MPY__SECTION_TEXT ||
        target.value >= target.section->size)
        mpy__link_fail(&link->context, MPY_ERR_INCOMPATIBLE, global->definer->elf->name,
                       "mpy_init is not a function in a .text section");
}

void mpy__link_resolve(mpy__link *link)
{
    const mpy__link_inputs *inputs = &link->linker->inputs;
    for (size_t i = 0; i < inputs->fixed.count; i++)
        take_fixed_symbol(link, inputs->fixed.items[i]);
    for (size_t i = 0; i < inputs->archives.count; i++)
        index_archive(link, inputs->archives.items[i]);
    for (size_t i = 0; i < inputs->objects.count; i++)
        take_object(link, inputs->objects.items[i]);
    take_needed_members(link);
    find_entry_point(link);
    for (size_t i = 0; i < link->objects.count; i++)
        resolve_symbols(link, link->objects.items[i]);
}
