/*
 * The crossings between C and x64 machine code.
 *
 * That code passes no VM to the runtime, but it never touches r14 and r15. So the way in puts the
 * handlers and the VM there, and one set of thunks serves every VM on every thread.
 *
 * This file has no .note.gnu.property on purpose. Without one, the linker does not mark the library
 * as fit for Intel's control-flow protection, whatever -fcf-protection says, and it is not fit:
 * mpy__native_jump leaves a shadow stack as it is, and code from .mpy files has no endbr64.
 */
#include "vm/native/x64_crossings.h"

#define SAVED(word) MPY__SAVED_REGISTERS + 8 * word(%rdi)

.macro begin name
    .globl \name
    .hidden \name
    .type \name, @function
    .balign MPY__THUNK_SIZE
\name:
.endm

.macro finish name
    .size \name, . - \name
.endm

.text

begin mpy__native_enter
    push %r15
    push %r14
    push %rax /* For alignment. */
    mov %rdi, %r15
    mov %rsi, %r14
    mov %rdx, %rax
    mov (%rcx), %rdi
    mov 8(%rcx), %rsi
    mov 16(%rcx), %rdx
    mov 24(%rcx), %rcx
    call *%rax
    pop %rcx
    pop %r14
    pop %r15
    ret
finish mpy__native_enter

begin mpy__native_thunks
.set .Lentry, 0
.rept MPY__THUNK_COUNT
    mov %rdx, %rcx
    mov %rsi, %rdx
    mov %rdi, %rsi
    mov %r15, %rdi
    jmp *8 * .Lentry(%r14)
    .balign MPY__THUNK_SIZE
    .set .Lentry, .Lentry + 1
.endr
finish mpy__native_thunks

/* The code reloads rbx after catching, so that need not be saved. */
begin mpy__native_save
    mov %rbp, SAVED(0)
    mov %r12, SAVED(1)
    mov %r13, SAVED(2)
    mov %r14, SAVED(3)
    mov %r15, SAVED(4)
    lea 8(%rsp), %rax
    mov %rax, SAVED(5)
    mov (%rsp), %rax
    mov %rax, SAVED(6)
    jmp mpy__native_thunks + MPY__THUNK_SIZE * MPY__PUSH_CATCH
finish mpy__native_save

begin mpy__native_jump
    mov SAVED(0), %rbp
    mov SAVED(1), %r12
    mov SAVED(2), %r13
    mov SAVED(3), %r14
    mov SAVED(4), %r15
    mov SAVED(5), %rsp
    mov $1, %eax
    jmp *SAVED(6)
finish mpy__native_jump

.section .note.GNU-stack, "", @progbits
