/*
 * The phrases that the views share. Only the tables show a name or a constant in full; elsewhere
 * they are cut short, so that a view's size stays in proportion to the file's.
 */
#pragma once

#include "format/inspect/handles.h"

enum { MPY__BRIEF_SIZE = 60, MPY__NAME_SIZE_LIMIT = 255 };

const char *mpy__code_kind_name(mpy_code_kind kind);

/* Escaped, and cut short past MPY__NAME_SIZE_LIMIT. */
void mpy__describe_name(mpy__buffer *output, mpy__text name);

/* As a Python literal of about `limit` bytes at most. */
void mpy__describe_constant(mpy__buffer *output, const mpy__constant *constant, size_t limit);

void mpy__describe_code_name(mpy__buffer *output, const mpy_module *module,
                             const mpy__raw_code *code);

void mpy__describe_qualified_name(mpy__buffer *output, const mpy_module *module,
                                  const mpy__raw_code *code);

/* "generator", "coroutine" or "async generator"; NULL for a plain function. */
const char *mpy__function_kind_name(const mpy__raw_code *code);

const char *mpy__dialect_name(mpy_dialect dialect);

/* The name, and the parameters as a `def` would have them. */
void mpy__describe_signature(mpy__buffer *output, const mpy_module *module,
                             const mpy__raw_code *code);

/* What the operand stands for. Nothing, if its number says it all. */
void mpy__describe_operand(mpy__buffer *output, const mpy_module *module, const mpy__raw_code *code,
                           const mpy_instruction *instruction);

/* Two digits a byte, with `separator` between them. */
void mpy__describe_hex(mpy__buffer *output, mpy__text bytes, const char *separator);
