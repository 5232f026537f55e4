/* Loading a module: its code is mapped and relocated, and then its mpy_init() runs. */
#include "format/input.h"
#include "object/text/str.h"
#include "vm/c_module/c_module.h"
#include "vm/c_module/runtime.h"

/* The runtime */

static mpy__c_runtime **place_of_runtime(mpy_vm *vm)
{
    return mpy__vm_state(vm, &mpy__type_c_instance, sizeof(mpy__c_runtime *));
}

mpy__c_runtime *mpy__c_runtime_of(mpy_vm *vm)
{
    return *place_of_runtime(vm);
}

/* It is put in its place only when it is complete, so a failure here can be tried again. */
static mpy__c_runtime *start_runtime(mpy_vm *vm)
{
    if (mpy__c_runtime_of(vm))
        return mpy__c_runtime_of(vm);
    mpy__c_runtime *runtime = mpy__new(vm, sizeof *runtime);
    runtime->vm = vm;
    mpy__c_start_pairs(runtime);
    mpy__c_fill_table(runtime);
    MPY__STORE(vm, *place_of_runtime(vm), runtime);
    return runtime;
}

const mpy__c_module *mpy__c_module_at(const mpy__c_runtime *runtime, uintptr_t address)
{
    const mpy__c_module *module = runtime->modules;
    while (module && !mpy__c_mapping_holds(module->code, address) &&
           address - (uintptr_t)module->bss >= module->bss_size)
        module = module->next;
    return module;
}

void mpy__c_refuse(const mpy__c_runtime *runtime, const char *need)
{
    const mpy__c_module *module = runtime->call ? runtime->call->module : NULL;
    mpy__raise(runtime->vm, &mpy__type_NotImplementedError,
               "the C module '%s' needs %s, which only MicroPython has",
               module ? mpy__str_c_string(runtime->vm, module->name) : "", need);
}

/* Relocation */

typedef struct loader {
    mpy__c_runtime *runtime;
    mpy__c_module *module;
    const mpy__raw_code *raw;
    mpy__input stream;
    uintptr_t *next; /* The word that the next record starts at, unless it gives an address. */
    size_t words_left;
} loader;

MPY__RAISES static void refuse_file(const loader *self, const char *problem)
{
    mpy_vm *vm = self->runtime->vm;
    mpy__raise(vm, &mpy__type_ValueError, "incompatible .mpy file: the C module '%s' %s",
               mpy__str_c_string(vm, self->module->name), problem);
}

static uintptr_t base_address(const loader *self, unsigned base)
{
    const mpy__c_module *module = self->module;
    if (base <= MPY__BASE_CODE + 1)
        return (uintptr_t)module->code->bytes;
    if (base <= MPY__BASE_RODATA + 1)
        return (uintptr_t)module->rodata;
    if (base <= MPY__BASE_BSS + 1)
        return (uintptr_t)module->bss;
    if (base == MPY__BASE_QSTR_TABLE)
        return (uintptr_t)module->qstrs;
    if (base == MPY__BASE_CONSTANT_TABLE)
        refuse_file(self, "needs mp_native_obj_table");
    if (base == MPY__BASE_FUNCTION_TABLE)
        return (uintptr_t)self->runtime->table;
    if (base >= MPY__BASE_FIRST_ENTRY + MPY__LINKED_ENTRY_COUNT)
        refuse_file(self,
                    "needs an entry of the function table that is newer than MicroPython 1.29");
    return self->runtime->table[base - MPY__BASE_FIRST_ENTRY];
}

static void move_to(loader *self, uint32_t address)
{
    bool is_in_rodata = address & 1;
    size_t size = is_in_rodata ? mpy__linkage_of(self->raw)->rodata.size : self->raw->bytes.size;
    size_t word = address >> 1;
    if (word >= size / sizeof(uintptr_t))
        refuse_file(self, "has a relocation outside itself");
    void *code = self->module->code->bytes;
    self->next = (is_in_rodata ? self->module->rodata : (uintptr_t *)code) + word;
    self->words_left = size / sizeof(uintptr_t) - word;
}

static void apply_record(loader *self, uint8_t record)
{
    unsigned base = record >> 1U;
    if (record & MPY__RELOCATION_HAS_ADDRESS)
        move_to(self, mpy__input_vuint(&self->stream));
    size_t count = base < MPY__BASE_QSTR_TABLE && base % 2 ? mpy__input_vuint(&self->stream) : 1;
    if (count > self->words_left)
        refuse_file(self, "has a relocation outside itself");
    mpy__charge(self->runtime->vm, 1 + count / 8);
    self->words_left -= count;
    for (uintptr_t address = base_address(self, base); count != 0; count--)
        *self->next++ += address;
}

static void relocate(loader *self)
{
    self->stream = mpy__input_over(mpy__linkage_of(self->raw)->relocations);
    while (mpy__input_left(&self->stream) != 0 && *self->stream.next != MPY__RELOCATIONS_END)
        apply_record(self, mpy__input_byte(&self->stream));
}

/* Loading */

/* C keeps its names in 16 bits. */
static uint16_t *intern_names(const loader *self, mpy__loaded_module *loaded)
{
    mpy_vm *vm = self->runtime->vm;
    uint16_t *numbers = mpy__new_bytes(vm, loaded->module->qstr_count * sizeof *numbers);
    for (size_t i = 0; i < loaded->module->qstr_count; i++) {
        mpy_qstr number = mpy__qstr_of(mpy__loaded_name(vm, loaded, i));
        if (number > UINT16_MAX)
            refuse_file(self, "must be imported before the VM has 65,536 names");
        numbers[i] = (uint16_t)number;
    }
    return numbers;
}

static mpy__c_module *load(mpy__c_runtime *runtime, const mpy__code *code)
{
    mpy_vm *vm = runtime->vm;
    const mpy__linkage *linkage = mpy__linkage_of(code->raw);
    mpy__c_module *module = mpy__new(vm, sizeof *module);
    loader self = { runtime, module, code->raw, .next = NULL };
    MPY__STORE(vm, module->name, mpy__loaded_string(vm, code->loaded, 0));
    if (code->raw->child_count != 0 || code->raw->bytes.size == 0)
        refuse_file(&self, "is not one piece of code");
    MPY__STORE(vm, module->qstrs, intern_names(&self, code->loaded));
    MPY__STORE(vm, module->bss, mpy__c_allocate(runtime, (size_t)linkage->bss_size + 1));
    module->bss_size = linkage->bss_size;
    MPY__STORE(vm, module->rodata, mpy__c_allocate(runtime, linkage->rodata.size + 1));
    if (linkage->rodata.size != 0)
        memcpy(module->rodata, linkage->rodata.bytes, linkage->rodata.size);
    MPY__STORE(vm, module->code, mpy__c_map_code(vm, code->raw->bytes.size));
    memcpy(module->code->bytes, code->raw->bytes.bytes, code->raw->bytes.size);
    relocate(&self);
    mpy__c_seal_code(vm, module->code);
    MPY__STORE(vm, module->next, runtime->modules);
    MPY__STORE(vm, runtime->modules, module);
    return module;
}

/* mpy_init() may store a class first, and give it its methods afterwards. */
static void complete_classes(mpy__c_runtime *runtime, const mpy__c_kept *before)
{
    for (const mpy__c_kept *kept = runtime->kept; kept != before; kept = kept->next)
        if (mpy__is_type(kept->object))
            mpy__c_class_fill(runtime, mpy__pointer(kept->object), mpy__c_pointer(kept->value));
}

/* A variable may also just point to `type`, so the rest has to look like a class as well. */
static bool looks_like_class(const mpy__c_runtime *runtime, const uintptr_t *words, size_t count)
{
    enum { HEADER_WORDS = sizeof(mpy__c_class) / sizeof(uintptr_t) };
    const mpy__c_class *class = (const mpy__c_class *)words;
    if (count < HEADER_WORDS || !mpy__c_is_class(runtime, (mpy__c_value)words) ||
        class->name == 0 || class->name >= MPY__STATIC_QSTR_COUNT + runtime->vm->qstrs.count)
        return false;
    for (size_t slot = 0; slot < MPY__C_SLOT_COUNT; slot++)
        if (class->slot_numbers[slot] > MPY__MIN(count - HEADER_WORDS, (size_t)MPY__C_SLOT_COUNT))
            return false;
    return true;
}

/*
 * Nothing announces the classes that mpy_init() has set up in its variables. Finding them now makes
 * the import fail if one cannot be had, and makes a first instance cost no more than a second.
 */
static void find_classes(mpy__c_runtime *runtime, const mpy__c_module *module)
{
    size_t count = module->bss_size / sizeof *module->bss;
    mpy__charge_bytes(runtime->vm, module->bss_size);
    for (size_t i = 0; i < count; i++)
        if (looks_like_class(runtime, module->bss + i, count - i))
            mpy__c_class_adopt(runtime, (const mpy__c_class *)(module->bss + i));
}

static mpy__obj initialise(mpy__c_runtime *runtime, const void *subject, const mpy__args *args)
{
    const mpy__function *body = subject;
    mpy__c_module *module = load(runtime, body->code);
    const mpy__c_kept *before = runtime->kept;

    /* What C sees as its function, which leads to its context, which leads to its globals. */
    uintptr_t *context = mpy__c_allocate(runtime, 4 * sizeof *context);
    context[MPY__NATIVE_CONTEXT_GLOBALS] = (uintptr_t)body->globals;
    context[MPY__NATIVE_CONTEXT_QSTRS] = (uintptr_t)module->qstrs;
    mpy__c_function *function = mpy__c_allocate(runtime, sizeof *function);
    *function = (mpy__c_function){ mpy__c_pointer(runtime->table[MPY__C_VIPER_CLASS]),
                                   (uintptr_t)context, (uintptr_t)module->code->bytes };
    MPY__STORE(runtime->vm, module->body, function);

    runtime->call->globals = body->globals;
    mpy__c_value result = mpy__c_invoke_with(runtime, function->code, (uintptr_t)function, args);
    complete_classes(runtime, before);
    find_classes(runtime, module);
    return result ? mpy__from_c(runtime, result) : MPY__NONE;
}

mpy__obj mpy__c_module_run(mpy_vm *vm, const mpy__function *body)
{
    start_runtime(vm);
    return mpy__c_enter(vm, initialise, body, &(mpy__args){ 0 });
}
