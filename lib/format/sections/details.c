/* What is worked out from the details of a function. */
#include "format/sections/details.h"

const char *mpy__scope_kind_name(mpy__scope_kind kind)
{
    static const char *const names[MPY__SCOPE_KIND_COUNT] = {
        "module", "class", "function", "comprehension", "generator", "annotation",
    };
    return names[kind];
}

/* The code that the qualified name of `code` starts with, or NULL. */
static const mpy__raw_code *qualifier_of(const mpy__raw_code *code)
{
    if (!code->details || code->details->flags & MPY__CODE_GLOBAL)
        return NULL;
    do
        code = code->details->parent;
    while (code && (code->details->scope == MPY__SCOPE_OF_COMPREHENSION ||
                    code->details->scope == MPY__SCOPE_OF_ANNOTATION));
    return code && code->details->scope != MPY__SCOPE_OF_MODULE ? code : NULL;
}

static mpy__text name_of(const mpy_module *module, const mpy__raw_code *code)
{
    return mpy__code_has_prelude(code) ? module->qstrs[code->prelude.name] : MPY__TEXT("<viper>");
}

static mpy__text separator_after(const mpy__raw_code *code)
{
    return code->details->scope == MPY__SCOPE_OF_FUNCTION ? MPY__TEXT(".<locals>.")
                                                          : MPY__TEXT(".");
}

/* Writes what fits of `part` so that it ends at `end`, and returns where it starts. */
static size_t put_before(char *output, size_t capacity, size_t end, mpy__text part)
{
    size_t start = end - part.size;
    if (start < capacity && part.size != 0)
        memcpy(output + start, part.bytes, MPY__MIN(part.size, capacity - start));
    return start;
}

size_t mpy__qualified_name(const mpy_module *module, const mpy__raw_code *code, char *output,
                           size_t capacity)
{
    size_t size = name_of(module, code).size;
    for (const mpy__raw_code *outer = code; (outer = qualifier_of(outer));)
        size += name_of(module, outer).size + separator_after(outer).size;
    size_t end = put_before(output, capacity, size, name_of(module, code));
    for (const mpy__raw_code *outer = code; (outer = qualifier_of(outer));) {
        end = put_before(output, capacity, end, separator_after(outer));
        end = put_before(output, capacity, end, name_of(module, outer));
    }
    return size;
}
