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

enum { MPY__QUALIFIED_NAME_PARTS = 2 * (MPY__NESTING_LIMIT + 1) };

/*
 * __qualname__ is not stored, since it repeats the names of all the scopes around. This puts its
 * pieces at the end of `parts`, and returns the index of the first. Code without details has one.
 */
size_t mpy__qualified_name_parts(const mpy_module *module, const mpy__raw_code *code,
                                 mpy__text parts[MPY__QUALIFIED_NAME_PARTS]);

const char *mpy__scope_kind_name(mpy__scope_kind kind);
