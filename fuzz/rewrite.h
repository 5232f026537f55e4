/* Rewriting one function of a module with the builder, for the mutator and the harnesses. */
#pragma once

#include "harness.h"

/* Adds the instructions of `code` to the builder, changed in whatever way it likes. */
typedef void rewrite_fn(void *userdata, mpy_builder *builder, const mpy_module *module,
                        const mpy_code *code);

/* Adds one instruction as it is, under the label that jumps to it use. */
mpy_status put_back(void *builder, const mpy_instruction *instruction);

/*
 * A module in which `change` has written `chosen`, and all else is put back. Both may be NULL.
 * Returns what mpy_builder_finish() does.
 */
mpy_status rewrite_module(const mpy_module *module, const mpy_code *chosen, rewrite_fn *change,
                          void *userdata, mpy_module **rewritten);
