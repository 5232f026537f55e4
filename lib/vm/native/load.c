/*
 * Making a unit's machine code ready to run. All of it goes into one mapping, which is writable
 * while it is filled and only executable afterwards, and lasts as long as the unit.
 */
#include "object/container/dict.h"
#include "platform/code_memory.h"
#include "vm/native/runtime.h"

enum { CODE_ALIGNMENT = 16, X64_PAGE_SIZE = 4096 };

mpy_arch mpy__native_arch(const mpy_vm *vm)
{
    return vm->grants & MPY_GRANT_NATIVE ? MPY__HOST_ARCH : MPY_ARCH_NONE;
}

static mpy__obj key_of(const mpy__raw_code *raw)
{
    return mpy__small((int64_t)(uintptr_t)raw);
}

static uint8_t *address_of(mpy_vm *vm, const mpy__loaded_module *loaded, const mpy__raw_code *raw)
{
    return loaded->mapping +
           mpy__small_value(mpy__dict_get(vm, loaded->native->offsets, key_of(raw)));
}

/* Code that is linked from C is mapped when it is called, by vm/c_module/. */
static bool is_compiled_python(const mpy__raw_code *raw)
{
    return raw->kind == MPY_CODE_NATIVE || (raw->kind == MPY_CODE_VIPER && raw->viper_flags == 0);
}

typedef void visit_fn(mpy_vm *vm, mpy__loaded_module *loaded, const mpy__raw_code *raw);

static void visit_machine_code(mpy_vm *vm, mpy__loaded_module *loaded, const mpy__raw_code *raw,
                               visit_fn *visit)
{
    mpy__check_stack(vm);
    if (is_compiled_python(raw))
        visit(vm, loaded, raw);
    for (size_t i = 0; i < raw->child_count; i++)
        visit_machine_code(vm, loaded, &raw->children[i], visit);
}

static void assign_place(mpy_vm *vm, mpy__loaded_module *loaded, const mpy__raw_code *raw)
{
    mpy__dict_set(vm, loaded->native->offsets, key_of(raw),
                  mpy__small((int64_t)loaded->mapping_size));
    loaded->mapping_size += mpy__round_up(raw->bytes.size, CODE_ALIGNMENT);
}

static void copy_to_place(mpy_vm *vm, mpy__loaded_module *loaded, const mpy__raw_code *raw)
{
    memcpy(address_of(vm, loaded, raw), raw->bytes.bytes, raw->bytes.size);
}

static void map_code(mpy_vm *vm, mpy__loaded_module *loaded)
{
    MPY__STORE(vm, loaded->native->heap_charge,
               mpy__new_bytes(vm, mpy__round_up(loaded->mapping_size, X64_PAGE_SIZE)));
    void *mapping;
    if (mpy__platform_map_code(loaded->mapping_size, &mapping) != 0)
        mpy__raise_memory_error(vm);
    loaded->mapping = mapping;
    visit_machine_code(vm, loaded, &loaded->module->body, copy_to_place);
    mpy__check_errno(vm, mpy__platform_seal_code(mapping, loaded->mapping_size));
}

static const uint16_t *number_qstrs(mpy_vm *vm, size_t count)
{
    if (count > (size_t)UINT16_MAX + 1)
        mpy__raise(vm, &mpy__type_ValueError, "too many names for a module with machine code");
    uint16_t *numbers = mpy__new_bytes(vm, count * sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (uint16_t)i;
    return numbers;
}

/* Machine code reads the tables without asking, so nothing in them can wait until it is needed. */
static void fill_tables(mpy_vm *vm, mpy__loaded_module *loaded)
{
    mpy__native_module *native = loaded->native;
    for (size_t entry = 0; entry < MPY__ENTRY_COUNT; entry++)
        native->table[entry] = mpy__native_thunk(entry);
    native->table[MPY__ENTRY_NONE] = MPY__NONE;
    native->table[MPY__ENTRY_FALSE] = MPY__FALSE;
    native->table[MPY__ENTRY_TRUE] = MPY__TRUE;

    MPY__STORE(vm, native->qstrs, number_qstrs(vm, loaded->module->qstr_count));
    mpy__obj *constants = mpy__new(vm, (loaded->module->constant_count + 1) * sizeof *constants);
    for (size_t i = 0; i < loaded->module->constant_count; i++) {
        bool is_table = loaded->module->constants[i].tag == MPY__CONSTANT_FUNCTION_TABLE;
        constants[i] = is_table ? (uintptr_t)native->table : mpy__loaded_constant(vm, loaded, i);
    }
    MPY__STORE(vm, native->constants, constants);
}

void mpy__native_open(mpy_vm *vm, mpy__loaded_module *loaded)
{
    MPY__STORE(vm, loaded->native, mpy__new(vm, sizeof *loaded->native));
    MPY__STORE(vm, loaded->native->offsets, mpy__dict_new(vm, 0));
    visit_machine_code(vm, loaded, &loaded->module->body, assign_place);
    if (loaded->mapping_size != 0)
        map_code(vm, loaded);
    fill_tables(vm, loaded);
}

void mpy__native_close(mpy__loaded_module *loaded)
{
    if (loaded->mapping)
        mpy__platform_unmap_code(loaded->mapping, loaded->mapping_size);
}

static mpy__native_code *native_code_new(mpy_vm *vm, const mpy__code *code)
{
    size_t count = code->raw->child_count;
    mpy__native_code *native =
        mpy__new(vm, sizeof *native + count * (sizeof(mpy__native_child) + sizeof(uintptr_t)));
    uintptr_t *numbers = (uintptr_t *)(native->children + count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = i;
    native->child_numbers = numbers;
    native->context = code->loaded->native;
    return native;
}

/*
 * The frame of a native function holds its bound arguments, and that of a generator its whole
 * state. Viper takes its arguments as they come, so its frame only says whose globals are current.
 */
void mpy__native_prepare(mpy_vm *vm, mpy__code *code)
{
    static const mpy__site outside_any_block = { .block = -1 };
    const mpy__prelude *prelude = &code->raw->prelude;
    size_t header = 0, words = 0;
    mpy__gc_forgo_barriers(&vm->heap);
    if (code->raw->kind == MPY_CODE_ASM)
        mpy__raise(vm, &mpy__type_ValueError,
                   "incompatible .mpy file: '%.*s' has inline assembler, which x64 cannot have",
                   MPY__TEXT_ARGS(code->loaded->module->qstrs[0]));
    if (code->raw->kind == MPY_CODE_NATIVE) {
        bool is_generator = prelude->flags & MPY__SCOPE_GENERATOR;
        header = is_generator ? MPY__NATIVE_GENERATOR_HEADER : MPY__NATIVE_FUNCTION_HEADER;
        words = is_generator ? MPY__NATIVE_STATE_SLOTS + prelude->state_size
                             : mpy__parameter_count(prelude);
        mpy__code_name_parameters(vm, code);
    } else {
        code->origin.name = MPY_QSTR_function; /* The file does not say. */
    }
    MPY__STORE(vm, code->native, native_code_new(vm, code));
    if (is_compiled_python(code->raw)) {
        code->native->start = address_of(vm, code->loaded, code->raw);
        code->native->entry = code->native->start + header * sizeof(uintptr_t);
        code->native->stack_bytes = mpy__native_stack_bytes(code->native->entry);
    }
    code->frame_size = (uint32_t)(sizeof(mpy__frame) + words * sizeof(uintptr_t));
    code->sites = &outside_any_block;
    code->entry = &code->native->position;
}
