/* What is worked out from the details of a function. */
#include "format/details.h"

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

size_t mpy__qualified_name_parts(const mpy_module *module, const mpy__raw_code *code,
                                 mpy__text parts[MPY__QUALIFIED_NAME_PARTS])
{
    size_t first = MPY__QUALIFIED_NAME_PARTS;
    for (;;) {
        parts[--first] =
            mpy__code_has_prelude(code) ? module->qstrs[code->prelude.name] : MPY__TEXT("<viper>");
        code = qualifier_of(code);
        if (!code)
            return first;
        bool is_function = code->details->scope == MPY__SCOPE_OF_FUNCTION;
        parts[--first] = is_function ? MPY__TEXT(".<locals>.") : MPY__TEXT(".");
    }
}
