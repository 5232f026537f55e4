/* The rules that tie a function's details to its prelude and to its place in the tree. */
#include "format/sections/sections.h"

static const char *fault_in_counts(const mpy__raw_code *code)
{
    const mpy__code_details *details = code->details;
    const mpy__prelude *prelude = &code->prelude;
    if (!mpy__code_has_prelude(code))
        return details->local_count || details->free_count || details->positional_only_count
                   ? "machine code without a prelude names locals"
                   : NULL;
    if ((uint64_t)details->free_count + details->positional_only_count > prelude->positional_count)
        return "the details count more positional parameters than the prelude";
    if (details->local_count < mpy__parameter_count(prelude))
        return "a parameter has no name";
    for (size_t i = 0; i < prelude->cells.size; i++)
        if ((uint8_t)prelude->cells.bytes[i] >= details->local_count)
            return "a cell has no name";
    if (code->kind == MPY_CODE_BYTECODE && details->local_count > prelude->state_size)
        return "a named local is outside the frame";
    return NULL;
}

static bool is_followed_by_annotator(const mpy__raw_code *code)
{
    const mpy__raw_code *parent = code->details->parent, *next = code + 1;
    return parent && next != parent->children + parent->child_count &&
           next->kind == MPY_CODE_BYTECODE && next->details->free_count == 0;
}

static const char *fault_in_flags(const mpy_module *module, const mpy__raw_code *code)
{
    const mpy__code_details *details = code->details;
    unsigned asynchronous = details->flags & (MPY__CODE_COROUTINE | MPY__CODE_ASYNC_GENERATOR);
    if (details->flags & ~(module->is_for_libmpy ? MPY__ALL_CODE_FLAGS : MPY__CODE_GLOBAL))
        return "a flag of the details is unknown, or is only for libmpy's own modules";
    if (asynchronous == (MPY__CODE_COROUTINE | MPY__CODE_ASYNC_GENERATOR))
        return "a function is both a coroutine and an asynchronous generator";
    if (asynchronous && !(code->prelude.flags & MPY__SCOPE_GENERATOR))
        return "an asynchronous function is not a generator in its prelude";
    if (details->flags & MPY__CODE_ANNOTATED && !is_followed_by_annotator(code))
        return "no annotator without free variables follows an annotated function";
    return NULL;
}

const char *mpy__details_fault(const mpy_module *module, const mpy__raw_code *code)
{
    if ((code->details->scope == MPY__SCOPE_OF_MODULE) != (code == &module->body))
        return "the top level, and nothing else, has the scope of a module";
    const char *rule = fault_in_counts(code);
    return rule ? rule : fault_in_flags(module, code);
}
