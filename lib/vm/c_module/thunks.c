/*
 * The function table. C passes no VM to its entries, and uses every register itself. So each VM
 * has its own thunks: a few instructions for each entry, with the address of its runtime in them.
 */
#include "platform/code_memory.h"
#include "vm/c_module/runtime.h"

#include <stdio.h>

enum { THUNK_SIZE = 32, X64_PAGE_SIZE = 4096 };

#pragma GCC visibility push(hidden)
void mpy__c_cross(void);
void mpy__c_cross_variadic(void);
void mpy__c_cross_saving(void);
#pragma GCC visibility pop

/* Executable memory */

static void mapping_release(MPY__UNUSED mpy_vm *vm, void *object)
{
    const mpy__c_mapping *self = object;
    if (self->bytes)
        mpy__platform_unmap_code(self->bytes, self->size);
}

static const mpy__type mapping_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_code,
    .release = mapping_release,
};

mpy__c_mapping *mpy__c_map_code(mpy_vm *vm, size_t size)
{
    const void *charge = mpy__new_bytes(vm, mpy__round_up(size, X64_PAGE_SIZE));
    mpy__c_mapping *self = mpy__object_new(vm, &mapping_type, sizeof *self);
    void *bytes;
    if (mpy__platform_map_code(size, &bytes) != 0)
        mpy__raise_memory_error(vm);
    *self = (mpy__c_mapping){ &mapping_type, bytes, size, charge };
    return self;
}

void mpy__c_seal_code(mpy_vm *vm, const mpy__c_mapping *mapping)
{
    mpy__check_errno(vm, mpy__platform_seal_code(mapping->bytes, mapping->size));
}

/* Thunks */

static void write_thunk(mpy__c_runtime *runtime, unsigned entry, void (*handler)(void),
                        const void *argument)
{
    enum { MOV_SIZE = 10 };
    static const uint8_t moves[][2] = { { 0x49, 0xBA }, { 0x49, 0xBB }, { 0x48, 0xB8 } };
    static const uint8_t jump_to_rax[] = { 0xFF, 0xE0 };
    void (*crossing)(void) = entry == MPY__ENTRY_PRINTF       ? mpy__c_cross_variadic
                             : entry == MPY__ENTRY_PUSH_CATCH ? mpy__c_cross_saving
                                                              : mpy__c_cross;
    /* For r10, r11 and rax. */
    const uintptr_t operands[] = { (uintptr_t)argument, (uintptr_t)handler, (uintptr_t)crossing };
    uint8_t *code = runtime->thunks->bytes + (size_t)entry * THUNK_SIZE;
    runtime->table[entry] = (uintptr_t)code;
    for (size_t i = 0; i < MPY__COUNT(operands); i++, code += MOV_SIZE) {
        memcpy(code, moves[i], sizeof moves[i]);
        memcpy(code + sizeof moves[i], &operands[i], sizeof operands[i]);
    }
    memcpy(code, jump_to_rax, sizeof jump_to_rax);
}

void mpy__c_provide(mpy__c_runtime *runtime, unsigned entry, void (*handler)(void))
{
    write_thunk(runtime, entry, handler, runtime);
}

/* Some entries serve only compiled Python. Nothing shows that C uses one until it is called. */

typedef struct mpy__c_refusal {
    const mpy__c_runtime *runtime;
} refusal;

static void refuse_entry(const refusal *self)
{
    char need[48];
    (void)snprintf(need, sizeof need, "entry %d of the function table",
                   (int)(self - self->runtime->refusals));
    mpy__c_refuse(self->runtime, need);
}

void mpy__c_fill_table(mpy__c_runtime *runtime)
{
    mpy_vm *vm = runtime->vm;
    MPY__STORE(vm, runtime->thunks, mpy__c_map_code(vm, (size_t)MPY__C_TABLE_SIZE * THUNK_SIZE));
    MPY__STORE(vm, runtime->refusals, mpy__new_bytes(vm, MPY__ENTRY_COUNT * sizeof(refusal)));
    for (unsigned entry = 0; entry < MPY__ENTRY_COUNT; entry++) {
        runtime->refusals[entry].runtime = runtime;
        write_thunk(runtime, entry, (void (*)(void))refuse_entry, &runtime->refusals[entry]);
    }
    mpy__c_provide_operations(runtime);
    mpy__c_provide_calls(runtime);
    mpy__c_provide_memory(runtime);
    mpy__c_provide_parsing(runtime);
    mpy__c_provide_printing(runtime);
    /* These two make proxies, whose classes have some of the entries above as slots. */
    mpy__c_provide_classes(runtime);
    mpy__c_provide_streams(runtime);
    mpy__c_seal_code(vm, runtime->thunks);
}
