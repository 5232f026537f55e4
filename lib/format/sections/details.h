/* Names that a function's details give: those of its locals, and its own qualified one. */
#pragma once

#include "format/input.h"
#include "format/module.h"

/* For mpy__next_local_name(). There are `local_count` names, in the order of the locals. */
static inline mpy__input mpy__local_names(const mpy__code_details *details)
{
    return mpy__input_over(details->local_names);
}

static inline mpy__text mpy__next_local_name(const mpy_module *module, mpy__input *names)
{
    size_t index = mpy__input_vuint(names);
    return index < module->qstr_count ? module->qstrs[index]
                                      : module->names[index - module->qstr_count];
}

/*
 * __qualname__ is not stored, since it repeats the names of all the scopes around. This returns its
 * size, and writes as much of its start as `capacity` allows. Without details it is the bare name.
 */
size_t mpy__qualified_name(const mpy_module *module, const mpy__raw_code *code, char *output,
                           size_t capacity);

const char *mpy__scope_kind_name(mpy__scope_kind kind);
