/* The compiler's entry point for the VM, which needs more than mpy_compile() offers. */
#pragma once

#include <libmpy/compile.h>

#include "base/base.h"

typedef enum mpy__source_kind {
    MPY__SOURCE_FILE,
    MPY__SOURCE_EXPRESSION, /* For eval(): the module body returns its value. */
    MPY__SOURCE_PROMPT,     /* The body passes each expression statement to __repl_print__. */
} mpy__source_kind;

typedef struct mpy__compile_request {
    mpy_compile_options options;
    mpy__source_kind kind;
    uint32_t futures; /* MPY__FUTURE_ bits, as if the source imported them. */
    /* The module is for libmpy, and the work on its constants is bounded as a script's is. */
    bool for_this_vm;
    /* Compile @micropython.native as bytecode, where machine code is not granted. */
    bool native_as_bytecode;
    /* The C stack that a VM has left before its own margin, in bytes; or 0 for `stack_limit`. */
    size_t stack_budget;
    /* If not NULL, the source is only parsed, and this tells whether a prompt should read on. */
    bool *needs_more;
    /* Optional. It is told of the work done, in steps. False ends the job with MPY_ERR_NOMEM. */
    bool (*charge)(void *context, size_t steps);
    void *charge_context;
    /* Optional, and with the same context. It is told of valid source that is probably a mistake.
     */
    void (*warn)(void *context, uint32_t line, const char *message);
} mpy__compile_request;

mpy_status mpy__compile(mpy__text source, const mpy__compile_request *request, mpy_module **module,
                        mpy_error **error);
