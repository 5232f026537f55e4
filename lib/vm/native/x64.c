/* What C needs to know of x64 machine code. The crossings themselves are in x64_crossings.S. */
#include "vm/native/runtime.h"

#if MPY__HOST_IS_X64

#include "vm/native/x64_crossings.h"

_Static_assert(MPY__THUNK_COUNT == MPY__ENTRY_COUNT && MPY__PUSH_CATCH == MPY__ENTRY_PUSH_CATCH &&
                   MPY__SAVED_REGISTERS == offsetof(mpy__native_catch, registers),
               "the assembler needs plain numbers");

__attribute__((visibility("hidden"))) void mpy__native_thunks(void);
__attribute__((visibility("hidden"))) void mpy__native_save(void);

uintptr_t mpy__native_thunk(mpy__native_entry entry)
{
    if (entry == MPY__ENTRY_PUSH_CATCH)
        return (uintptr_t)mpy__native_save;
    return (uintptr_t)mpy__native_thunks + (uintptr_t)entry * MPY__THUNK_SIZE;
}

/* The code starts with four pushes and `sub rsp`, which has a short form for small frames. */
size_t mpy__native_stack_bytes(const uint8_t *entry)
{
    enum { OPCODE_AT = 7, SUB_IMM32 = 0x81, OPERAND_AT = 9 };
    uint32_t bytes = 0;
    if (entry[OPCODE_AT] == SUB_IMM32)
        memcpy(&bytes, entry + OPERAND_AT, sizeof bytes);
    return bytes;
}

#else

/* On other hosts no unit with machine code is ever opened, so nothing gets here. */

uintptr_t mpy__native_enter(MPY__UNUSED mpy_vm *vm, MPY__UNUSED const mpy__native_handler *handlers,
                            MPY__UNUSED const uint8_t *code,
                            MPY__UNUSED const uintptr_t arguments[4])
{
    __builtin_unreachable();
}

uintptr_t mpy__native_thunk(MPY__UNUSED mpy__native_entry entry)
{
    __builtin_unreachable();
}

size_t mpy__native_stack_bytes(MPY__UNUSED const uint8_t *entry)
{
    __builtin_unreachable();
}

void mpy__native_jump(MPY__UNUSED const mpy__native_catch *buffer)
{
    __builtin_unreachable();
}

#endif
