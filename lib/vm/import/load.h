/* From source, a file's bytes or a module to code that this VM can run. */
#pragma once

#include "compile/compile.h"
#include "vm/code.h"

/* sys.implementation._mpy */
uint32_t mpy__vm_target(const mpy_vm *vm);

/* `path` is a str. */
mpy__code *mpy__load_source(mpy_vm *vm, mpy__text source, mpy__obj path, mpy__source_kind kind);

typedef struct mpy__source_options {
    mpy__source_kind kind;
    uint32_t opt_level;
    uint32_t futures;  /* MPY__FUTURE_ bits, as if the source imported them. */
    bool allows_await; /* At the top level. Running code that does gives a coroutine. */
} mpy__source_options;

mpy__code *mpy__load_source_with(mpy_vm *vm, mpy__text source, mpy__obj path,
                                 const mpy__source_options *options);
mpy__code *mpy__load_bytes(mpy_vm *vm, mpy__text file);
/* The same for bytes that never change, which it does not copy. `owner` keeps them alive. */
mpy__code *mpy__load_in_place(mpy_vm *vm, mpy__text file, void *owner);
/* The same for a file that the build has verified. */
mpy__code *mpy__load_trusted(mpy_vm *vm, mpy__text file, void *owner);
mpy__code *mpy__load_module(mpy_vm *vm, const mpy_module *module);

/* Runs the code of a module or of eval(), with `names` as its name space. */
mpy__obj mpy__run_code(mpy_vm *vm, mpy__code *code, mpy__dict *globals, mpy__dict *names);

/* The same as mpy__begin_call() does it. */
mpy__obj mpy__begin_code(mpy_vm *vm, mpy__code *code, mpy__dict *globals, mpy__dict *names);

/* Raises the exception for an error, which it takes over as the VM's `diagnosis`. */
MPY__RAISES void mpy__raise_error(mpy_vm *vm, mpy_error *error);
