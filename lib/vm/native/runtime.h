/* What the files that run machine code share. format/native_abi.h has what that code expects. */
#pragma once

#include "format/native_abi.h"
#include "runtime/catch.h"
#include "vm/native/native.h"

#define MPY__HOST_ARCH (MPY__HOST_IS_X64 ? MPY_ARCH_X64 : MPY_ARCH_NONE)

#define MPY__ASSERT_WORD(type, field, word)                                                  \
    _Static_assert(!MPY__HOST_IS_X64 || offsetof(type, field) == (word) * sizeof(uintptr_t), \
                   "machine code reads it")

/* Machine code sees this as its module's context. */
typedef struct mpy__native_module {
    mpy__dict *offsets; /* From the address of a raw code to its place in the mapping. */
    uintptr_t globals;  /* Never used: the running frame has them. */
    /* Each entry is its own index, which the runtime looks up in the running frame's unit. */
    const uint16_t *qstrs;
    const mpy__obj *constants;
    const void
        *heap_charge; /* As big as the mapping, which so paces collections and meets the limit. */
    uintptr_t table[MPY__ENTRY_COUNT];
} mpy__native_module;

MPY__ASSERT_WORD(mpy__native_module, globals, MPY__NATIVE_CONTEXT_GLOBALS);
MPY__ASSERT_WORD(mpy__native_module, qstrs, MPY__NATIVE_CONTEXT_QSTRS);
MPY__ASSERT_WORD(mpy__native_module, constants, MPY__NATIVE_CONTEXT_CONSTANTS);

/* The code of one child, each made when it is first needed. */
typedef struct mpy__native_child {
    mpy__code *plain;
    mpy__code *closure;
} mpy__native_child;

/* One piece of machine code. That code sees it as its function. */
typedef struct mpy__native_code {
    const uint8_t *start;
    const mpy__native_module *context;
    const uintptr_t *child_numbers; /* Each is its own index. */
    const uint8_t *entry;
    size_t stack_bytes;
    mpy__instruction position; /* The one place that its frames are ever at. */
    mpy__native_child children[];
} mpy__native_code;

MPY__ASSERT_WORD(mpy__native_code, context, MPY__NATIVE_FUNCTION_CONTEXT);
MPY__ASSERT_WORD(mpy__native_code, child_numbers, MPY__NATIVE_FUNCTION_CHILDREN);
MPY__ASSERT_WORD(mpy__cell, value, MPY__NATIVE_CELL_VALUE);

/* The buffer that machine code keeps in its frame to catch exceptions. */
typedef struct mpy__native_catch {
    mpy__catch_link link;
    uintptr_t unused;                     /* Machine code fixes the place of `handler`. */
    const struct mpy__printing *printing; /* As in mpy__catch_point. */
    uintptr_t handler;                    /* The code's own. */
    uintptr_t registers[7];               /* For x64_crossings.S. */
} mpy__native_catch;

MPY__ASSERT_WORD(mpy__native_catch, link.exception, MPY__NATIVE_CATCH_EXCEPTION);
MPY__ASSERT_WORD(mpy__native_catch, handler, MPY__NATIVE_X64_CATCH_HANDLER);
_Static_assert(!MPY__HOST_IS_X64 ||
                   sizeof(mpy__native_catch) == MPY__NATIVE_X64_CATCH_WORDS * sizeof(uintptr_t),
               "machine code makes room for it");

/* entries.c: for each entry of the table, a function of the VM and up to three arguments. */
typedef void (*mpy__native_handler)(void);
extern const mpy__native_handler mpy__native_handlers[MPY__ENTRY_COUNT];

/* Two of those, which C modules use too. `type` is an mpy__viper_type. */
uintptr_t mpy__native_unbox(mpy_vm *vm, mpy__obj value, uintptr_t type);
mpy__obj mpy__native_box(mpy_vm *vm, uintptr_t word, uintptr_t type);

/* call.c: the handlers that know about frames. */
void mpy__native_bind(mpy_vm *vm, mpy__obj *state);
bool mpy__native_push_catch(mpy_vm *vm, mpy__native_catch *buffer);

/* x64.c and x64_crossings.S */

/* Calls machine code with four arguments. */
uintptr_t mpy__native_enter(mpy_vm *vm, const mpy__native_handler *handlers, const uint8_t *code,
                            const uintptr_t arguments[4]);

/* The C stack that the code at `entry` takes, if that is more than a little. */
size_t mpy__native_stack_bytes(const uint8_t *entry);

/* What goes into the table for `entry`: code that adds the VM and goes to the handler. */
uintptr_t mpy__native_thunk(mpy__native_entry entry);

/* Returns true from the call that pushed `buffer`. */
__attribute__((noreturn)) void mpy__native_jump(const mpy__native_catch *buffer);
