/*
 * Gives each function the details that version 6 has no room for. This comes after all code is
 * made, so the names that it adds change neither the table of qstrs nor any operand.
 */
#include "compile/emit.h"
#include "compile/literal.h"
#include "format/encode.h"

static bool has_slot(const mpy__variable *variable)
{
    if (variable->binding == MPY__BINDING_LOCAL)
        return variable->unit->kind != MPY__UNIT_CLASS;
    return variable->binding > MPY__BINDING_LOCAL;
}

/* What is reused from unit to unit. */
typedef struct namer {
    mpy__compiler *compiler;
    MPY__VECTOR(mpy__symbol *) by_slot;
    mpy__bytes encoded;
} namer;

static void name_locals(namer *names, const mpy__unit *unit, mpy__code_details *details)
{
    mpy__compiler *compiler = names->compiler;
    names->by_slot.count = names->encoded.count = 0;
    for (uint32_t slot = 0; slot < unit->slot_count; slot++)
        *MPY__PUSH(compiler, &names->by_slot) = compiler->words[MPY__WORD_STAR];
    for (uint32_t i = 0; i < unit->variables.count; i++) {
        const mpy__variable *variable = unit->variables.items[i];
        if (has_slot(variable))
            names->by_slot.items[variable->slot] = variable->symbol;
        details->positional_only_count += variable->is_positional_only;
    }
    for (uint32_t slot = 0; slot < unit->slot_count; slot++) {
        uint32_t index = mpy__qstr_index(compiler, names->by_slot.items[slot]);
        uint8_t *start = mpy__bytes_extend(compiler, &names->encoded, MPY__LONGEST_VUINT);
        names->encoded.count = (uint32_t)(mpy__encode_vuint(start, index) - names->encoded.items);
    }
    details->free_count = unit->capture_count;
    details->local_count = unit->slot_count;
    if (unit->slot_count != 0)
        details->local_names = mpy__lasting_text(compiler, mpy__bytes_text(&names->encoded));
}

static void describe(namer *names, const mpy__unit *unit)
{
    mpy__compiler *compiler = names->compiler;
    mpy__code_details *details = mpy__lasting(compiler, sizeof *details);
    *details = (mpy__code_details){
        .parent = unit->parent ? unit->parent->code : NULL,
        .scope = (uint8_t)mpy__scope_of(unit),
        .flags = unit->detail_flags,
        .first_line = MPY__MAX(unit->first_line, 1U),
        .docstring = { unit->docstring, unit->docstring_size },
    };
    if (!compiler->follows_cpython || !mpy__code_has_prelude(unit->code))
        details->flags &= MPY__CODE_GLOBAL;
    if (mpy__code_has_prelude(unit->code))
        name_locals(names, unit, details);
    unit->code->details = details;
}

void mpy__add_details(mpy__compiler *compiler, const mpy__unit *units)
{
    mpy_module *module = compiler->module;
    namer names = { .compiler = compiler };
    for (const mpy__unit *unit = units; unit; unit = unit->next)
        describe(&names, unit);
    module->name_count = compiler->qstrs.count - module->qstr_count;
    module->names = mpy__lasting_qstrs(compiler, module->qstr_count);
}
