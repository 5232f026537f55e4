/*
 * Variables. A unit's are classified as it is walked, after its parent's and before its children's.
 * A child can still turn a local into a cell, so slots are given out only when all are walked.
 */
#pragma once

#include "compile/emit.h"

/* Adds a variable that the unit does not have yet. */
mpy__variable *mpy__add_variable(mpy__compiler *compiler, mpy__unit *unit, mpy__symbol *symbol);

/* Adds a local without a name. */
mpy__variable *mpy__add_temporary(mpy__compiler *compiler, mpy__unit *unit);

/* The variable of the unit being walked, or NULL if it has not been mentioned. */
static inline mpy__variable *mpy__mentioned(const mpy__unit *unit, const mpy__symbol *symbol)
{
    return symbol->variable && symbol->variable->unit == unit ? symbol->variable : NULL;
}

static inline mpy__variable *mpy__mention(mpy__compiler *compiler, mpy__unit *unit,
                                          mpy__symbol *symbol)
{
    mpy__variable *variable = mpy__mentioned(unit, symbol);
    return variable ? variable : mpy__add_variable(compiler, unit, symbol);
}

static inline bool mpy__is_function_like(const mpy__unit *unit)
{
    return unit->kind >= MPY__UNIT_FUNCTION;
}

/* Notes a store or a deletion. */
static inline void mpy__bind(mpy__variable *variable)
{
    if (variable->binding <= MPY__BINDING_GLOBAL)
        variable->binding =
            mpy__is_function_like(variable->unit) ? MPY__BINDING_LOCAL : MPY__BINDING_GLOBAL;
}

void mpy__declare_global(mpy__compiler *compiler, mpy__unit *unit, mpy__symbol *symbol,
                         mpy__span where);
void mpy__declare_nonlocal(mpy__compiler *compiler, mpy__unit *unit, mpy__symbol *symbol,
                           mpy__span where);

/* Prepares for `symbol := ...` in a comprehension, which binds in the unit around it. */
void mpy__declare_walrus_target(mpy__compiler *compiler, mpy__unit *unit, mpy__symbol *symbol,
                                mpy__span where);

/* Ends the walk of a unit: decides about the names that it only loads. */
void mpy__close_scope(mpy__compiler *compiler, mpy__unit *unit);

/* Gives out the slots of a unit, whose parent has its own. */
void mpy__assign_slots(mpy__compiler *compiler, mpy__unit *unit);

/* Gives the unit's variables their storage, and its temporaries their slots. */
void mpy__resolve_variables(mpy__compiler *compiler, mpy__unit *unit);
