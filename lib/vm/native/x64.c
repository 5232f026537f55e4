/*
 * The crossings between C and x64 machine code.
 *
 * That code passes no VM to the runtime, but it never touches r14 and r15. So the way in puts the
 * handlers and the VM there, and one set of thunks serves every VM on every thread.
 */
#include "vm/native/runtime.h"

#if MPY__HOST_IS_X64

#define THUNK_COUNT 50
#define THUNK_SIZE 32
#define PUSH_CATCH 32
#define REGISTERS 48

_Static_assert(THUNK_COUNT == MPY__ENTRY_COUNT && PUSH_CATCH == MPY__ENTRY_PUSH_CATCH &&
                   REGISTERS == offsetof(mpy__native_catch, registers),
               "the assembler needs plain numbers");

#define SPELL(number) #number
#define NUMBER(macro) SPELL(macro)
#define SAVED(word) NUMBER(REGISTERS) "+8*" #word "(%rdi)"
#define BEGIN(name)                                     \
    ".globl " #name "\n.hidden " #name "\n.type " #name \
    ", @function\n.balign " NUMBER(THUNK_SIZE) "\n" #name ":\n"
#define END(name) ".size " #name ", . - " #name "\n"

/* clang-format off */
__asm__(
    ".pushsection .text\n"

    BEGIN(mpy__native_enter)
    "   push %r15\n"
    "   push %r14\n"
    "   push %rax\n" /* For alignment. */
    "   mov %rdi, %r15\n"
    "   mov %rsi, %r14\n"
    "   mov %rdx, %rax\n"
    "   mov (%rcx), %rdi\n"
    "   mov 8(%rcx), %rsi\n"
    "   mov 16(%rcx), %rdx\n"
    "   mov 24(%rcx), %rcx\n"
    "   call *%rax\n"
    "   pop %rcx\n"
    "   pop %r14\n"
    "   pop %r15\n"
    "   ret\n"
    END(mpy__native_enter)

    BEGIN(mpy__native_thunks)
    ".set .Lentry, 0\n"
    ".rept " NUMBER(THUNK_COUNT) "\n"
    "   mov %rdx, %rcx\n"
    "   mov %rsi, %rdx\n"
    "   mov %rdi, %rsi\n"
    "   mov %r15, %rdi\n"
    "   jmp *8*.Lentry(%r14)\n"
    "   .balign " NUMBER(THUNK_SIZE) "\n"
    "   .set .Lentry, .Lentry + 1\n"
    ".endr\n"
    END(mpy__native_thunks)

    /* The code reloads rbx after catching, so that need not be saved. */
    BEGIN(mpy__native_save)
    "   mov %rbp, " SAVED(0) "\n"
    "   mov %r12, " SAVED(1) "\n"
    "   mov %r13, " SAVED(2) "\n"
    "   mov %r14, " SAVED(3) "\n"
    "   mov %r15, " SAVED(4) "\n"
    "   lea 8(%rsp), %rax\n"
    "   mov %rax, " SAVED(5) "\n"
    "   mov (%rsp), %rax\n"
    "   mov %rax, " SAVED(6) "\n"
    "   jmp mpy__native_thunks + " NUMBER(THUNK_SIZE) "*" NUMBER(PUSH_CATCH) "\n"
    END(mpy__native_save)

    BEGIN(mpy__native_jump)
    "   mov " SAVED(0) ", %rbp\n"
    "   mov " SAVED(1) ", %r12\n"
    "   mov " SAVED(2) ", %r13\n"
    "   mov " SAVED(3) ", %r14\n"
    "   mov " SAVED(4) ", %r15\n"
    "   mov " SAVED(5) ", %rsp\n"
    "   mov $1, %eax\n"
    "   jmp *" SAVED(6) "\n"
    END(mpy__native_jump)

    ".popsection\n");
/* clang-format on */

__attribute__((visibility("hidden"))) void mpy__native_thunks(void);
__attribute__((visibility("hidden"))) void mpy__native_save(void);

uintptr_t mpy__native_thunk(mpy__native_entry entry)
{
    if (entry == MPY__ENTRY_PUSH_CATCH)
        return (uintptr_t)mpy__native_save;
    return (uintptr_t)mpy__native_thunks + (uintptr_t)entry * THUNK_SIZE;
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
