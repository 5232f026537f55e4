/*
 * The crossings between a C module and the VM. thunks.c jumps to the first three with a handler in
 * r11 and its first argument in r10, which the System V convention leaves free.
 *
 * As with vm/native/x64_crossings.S, the lack of a .note.gnu.property is on purpose.
 */
.macro begin name
    .globl \name
    .hidden \name
    .type \name, @function
\name:
.endm

.macro finish name
    .size \name, . - \name
.endm

.text

/* Moves up to six arguments along by one. Those in vector registers stay where they are. */
begin mpy__c_cross
    push %r9
    mov %r8, %r9
    mov %rcx, %r8
    mov %rdx, %rcx
    mov %rsi, %rdx
    mov %rdi, %rsi
    mov %r10, %rdi
    call *%r11
    pop %rcx
    ret
finish mpy__c_cross

/* For (first, second, ...): the handler gets a va_list in place of the rest. */
#define REGISTERS 32 /* The va_list comes first, and then the area that it points into. */
#define FRAME (REGISTERS + 6 * 8 + 8 * 16 + 8)
begin mpy__c_cross_variadic
    sub $FRAME, %rsp
    mov %rdx, REGISTERS + 16(%rsp)
    mov %rcx, REGISTERS + 24(%rsp)
    mov %r8, REGISTERS + 32(%rsp)
    mov %r9, REGISTERS + 40(%rsp)
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups %xmm\n, REGISTERS + 48 + 16 * \n(%rsp)
.endr
    movl $16, (%rsp)
    movl $48, 4(%rsp)
    lea FRAME + 8(%rsp), %rax
    mov %rax, 8(%rsp)
    lea REGISTERS(%rsp), %rax
    mov %rax, 16(%rsp)
    mov %rsp, %rcx
    mov %rsi, %rdx
    mov %rdi, %rsi
    mov %r10, %rdi
    call *%r11
    add $FRAME, %rsp
    ret
finish mpy__c_cross_variadic

/* As setjmp(), in words 2 to 9 of the buffer that is its argument. */
begin mpy__c_cross_saving
    mov %rbx, 16(%rdi)
    mov %rbp, 24(%rdi)
    mov %r12, 32(%rdi)
    mov %r13, 40(%rdi)
    mov %r14, 48(%rdi)
    mov %r15, 56(%rdi)
    lea 8(%rsp), %rax
    mov %rax, 64(%rdi)
    mov (%rsp), %rax
    mov %rax, 72(%rdi)
    jmp mpy__c_cross
finish mpy__c_cross_saving

/* Returns 1 from the call that filled the buffer. */
begin mpy__c_jump
    mov 16(%rdi), %rbx
    mov 24(%rdi), %rbp
    mov 32(%rdi), %r12
    mov 40(%rdi), %r13
    mov 48(%rdi), %r14
    mov 56(%rdi), %r15
    mov 72(%rdi), %rdx
    mov 64(%rdi), %rsp
    mov $1, %eax
    jmp *%rdx
finish mpy__c_jump

.section .note.GNU-stack, "", @progbits
