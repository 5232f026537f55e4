/* Classifies variables and gives them slots, in the order that mpy-cross does. */
#include "compile/walk/scope.h"

/* The format has one byte for the slot of a cell, and one for the size of a closure. */
enum { MOST_CELLS = UINT8_MAX };

/* Finding variables */

static uint32_t hash_of(const mpy__unit *unit, const mpy__symbol *symbol)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    return (uint32_t)((((uintptr_t)unit * odd) ^ (uintptr_t)symbol) * odd >> 32);
}

static bool is_same(const void *first, const void *second)
{
    const mpy__variable *a = first, *b = second;
    return a->unit == b->unit && a->symbol == b->symbol;
}

/* Looks in a unit around the one being walked. */
static mpy__variable *find_outer(const mpy__compiler *compiler, mpy__unit *unit,
                                 mpy__symbol *symbol)
{
    if (!unit->parent)
        return symbol->in_module;
    mpy__variable key = { .symbol = symbol, .unit = unit };
    return mpy__index_find(&compiler->variables, hash_of(unit, symbol), &key, is_same);
}

static void make_findable(mpy__compiler *compiler, mpy__variable *variable)
{
    if (variable->unit->parent)
        mpy__index_add(compiler, &compiler->variables, hash_of(variable->unit, variable->symbol),
                       variable);
    else
        variable->symbol->in_module = variable;
}

static inline mpy__variable *append_variable(mpy__compiler *compiler, mpy__unit *unit,
                                             mpy__symbol *symbol)
{
    mpy__variable *variable = mpy__scratch(compiler, sizeof *variable);
    *variable = (mpy__variable){ .symbol = symbol, .unit = unit, .order = unit->variables.count };
    *MPY__PUSH_OWN(compiler, &unit->variables) = variable;
    return variable;
}

mpy__variable *mpy__add_variable(mpy__compiler *compiler, mpy__unit *unit, mpy__symbol *symbol)
{
    return symbol->variable = append_variable(compiler, unit, symbol);
}

mpy__variable *mpy__add_temporary(mpy__compiler *compiler, mpy__unit *unit)
{
    mpy__variable *added = mpy__scratch(compiler, sizeof *added);
    *added = (mpy__variable){ compiler->words[MPY__WORD_STAR], unit, MPY__BINDING_LOCAL,
                              .storage = MPY__STORAGE_LOCAL };
    return *MPY__PUSH(compiler, &unit->temporaries) = added;
}

static mpy__variable *add_outer(mpy__compiler *compiler, mpy__unit *unit, mpy__symbol *symbol)
{
    mpy__variable *variable = append_variable(compiler, unit, symbol);
    make_findable(compiler, variable);
    return variable;
}

/* Closures */

/* To mpy-cross, an attribute of a class hides a function's variable from the methods. */
static bool is_transparent(const mpy__compiler *compiler, const mpy__variable *variable)
{
    if (variable->is_class_member)
        return true;
    return compiler->follows_cpython && variable->unit->kind == MPY__UNIT_CLASS &&
           (variable->binding == MPY__BINDING_GLOBAL ||
            variable->binding == MPY__BINDING_DECLARED_GLOBAL);
}

/* The local, cell or free variable that a name in `unit` refers to further out, or NULL. */
static mpy__variable *find_binding(const mpy__compiler *compiler, const mpy__unit *unit,
                                   mpy__symbol *symbol)
{
    for (mpy__unit *outer = unit->parent; outer && outer->parent; outer = outer->parent) {
        mpy__variable *found = find_outer(compiler, outer, symbol);
        if (found && is_transparent(compiler, found))
            found = found->outer;
        if (found)
            return found->binding >= MPY__BINDING_LOCAL ? found : NULL;
    }
    return NULL;
}

/* A variable by which `unit` passes a cell on. A class may have an attribute of that name too. */
static mpy__variable *add_relay(mpy__compiler *compiler, mpy__unit *unit, mpy__symbol *symbol)
{
    mpy__variable *attribute = find_outer(compiler, unit, symbol);
    if (!attribute)
        return add_outer(compiler, unit, symbol);
    return attribute->outer = append_variable(compiler, unit, symbol);
}

/* Makes `variable` free, if it is bound further out. */
static bool capture(mpy__compiler *compiler, mpy__variable *variable)
{
    mpy__variable *source = find_binding(compiler, variable->unit, variable->symbol);
    if (!source)
        return false;
    if (source->binding == MPY__BINDING_LOCAL)
        source->binding = MPY__BINDING_CELL;
    for (; variable != source; variable = variable->outer) {
        mpy__unit *parent = variable->unit->parent;
        variable->binding = MPY__BINDING_FREE;
        variable->outer =
            parent == source->unit ? source : add_relay(compiler, parent, source->symbol);
    }
    return true;
}

/* Unlike a method, an annotation sees the members of the class that it is directly in. */
static bool names_class_member(const mpy__compiler *compiler, const mpy__variable *variable)
{
    for (mpy__unit *outer = variable->unit->parent; outer->parent; outer = outer->parent) {
        const mpy__variable *found = find_outer(compiler, outer, variable->symbol);
        if (outer->kind == MPY__UNIT_CLASS)
            return found && found->binding == MPY__BINDING_GLOBAL;
        if (mpy__scope_of(outer) != MPY__SCOPE_OF_ANNOTATION ||
            (found && found->binding >= MPY__BINDING_LOCAL && found->binding != MPY__BINDING_FREE))
            break;
    }
    return false;
}

void mpy__close_scope(mpy__compiler *compiler, mpy__unit *unit)
{
    for (uint32_t i = 0; i < unit->variables.count; i++) {
        mpy__variable *variable = unit->variables.items[i];
        if (variable->binding == MPY__BINDING_UNDECIDED &&
            mpy__scope_of(unit) == MPY__SCOPE_OF_ANNOTATION)
            variable->is_class_member = names_class_member(compiler, variable);
        if (variable->binding == MPY__BINDING_UNDECIDED &&
            (variable->is_class_member || !capture(compiler, variable)))
            variable->binding = MPY__BINDING_GLOBAL;
        bool hides_class_cell = unit->kind == MPY__UNIT_CLASS && i != 0 &&
                                variable->symbol == unit->variables.items[0]->symbol;
        if (unit->children.count != 0 && !hides_class_cell)
            make_findable(compiler, variable);
    }
}

/* Declarations */

static MPY__RAISES void refuse_declaration(mpy__compiler *compiler, const mpy__symbol *symbol,
                                           const char *keyword, mpy__span where)
{
    mpy__syntax_error(compiler, where, "identifier redefined as %s: '%.*s' is used before this",
                      keyword, MPY__TEXT_ARGS(symbol->text));
}

void mpy__declare_global(mpy__compiler *compiler, mpy__unit *unit, mpy__symbol *symbol,
                         mpy__span where)
{
    mpy__variable *variable = mpy__mentioned(unit, symbol);
    if (variable && variable->binding != MPY__BINDING_DECLARED_GLOBAL)
        refuse_declaration(compiler, symbol, "global", where);
    mpy__mention(compiler, unit, symbol)->binding = MPY__BINDING_DECLARED_GLOBAL;
    if (symbol->in_module)
        symbol->in_module->binding = MPY__BINDING_DECLARED_GLOBAL;
}

static void capture_or_fail(mpy__compiler *compiler, mpy__variable *variable, mpy__span where)
{
    if (variable->binding == MPY__BINDING_FREE)
        return;
    if (variable->binding != MPY__BINDING_UNDECIDED)
        refuse_declaration(compiler, variable->symbol, "nonlocal", where);
    if (!capture(compiler, variable))
        mpy__syntax_error(compiler, where, "no binding for nonlocal '%.*s' found",
                          MPY__TEXT_ARGS(variable->symbol->text));
}

void mpy__declare_nonlocal(mpy__compiler *compiler, mpy__unit *unit, mpy__symbol *symbol,
                           mpy__span where)
{
    if (!unit->parent)
        mpy__syntax_error(compiler, where, "can't declare nonlocal in outer code");
    mpy__variable *variable = mpy__mentioned(unit, symbol);
    if (variable && variable->binding != MPY__BINDING_FREE)
        refuse_declaration(compiler, symbol, "nonlocal", where);
    capture_or_fail(compiler, mpy__mention(compiler, unit, symbol), where);
    const mpy__variable *source = mpy__mentioned(unit, symbol);
    while (source->binding == MPY__BINDING_FREE)
        source = source->outer;
    if (source->unit->kind == MPY__UNIT_TYPE_SCOPE)
        mpy__syntax_error(compiler, where, "nonlocal binding not allowed for type parameter '%.*s'",
                          MPY__TEXT_ARGS(symbol->text));
}

/* The target of `:=` is a global. If it was loaded before, mpy-cross fails or makes it a local. */
static void bind_walrus_globally(mpy__compiler *compiler, mpy__unit *unit, mpy__variable *outer,
                                 mpy__span where)
{
    mpy__variable *variable = mpy__mentioned(unit, outer->symbol);
    bool was_declared = outer->binding == MPY__BINDING_DECLARED_GLOBAL;
    if (variable && was_declared)
        return;
    if (variable && variable->binding == MPY__BINDING_LOCAL)
        refuse_declaration(compiler, outer->symbol, "global", where);
    if (variable && !was_declared)
        mpy__require_extension(compiler, where, "':=' to a global that was read before");
    mpy__mention(compiler, unit, outer->symbol)->binding = MPY__BINDING_DECLARED_GLOBAL;
    outer->binding = MPY__BINDING_DECLARED_GLOBAL;
}

/* The unit around all the comprehensions has bound the name already. */
static void reach_walrus_target(mpy__compiler *compiler, mpy__unit *unit, mpy__symbol *symbol,
                                mpy__span where)
{
    mpy__variable *variable = mpy__mention(compiler, unit, symbol);
    if (variable->binding == MPY__BINDING_LOCAL)
        refuse_declaration(compiler, symbol, "nonlocal", where);
    if (variable->binding != MPY__BINDING_UNDECIDED || capture(compiler, variable))
        return;
    variable->binding = MPY__BINDING_DECLARED_GLOBAL;
    if (symbol->in_module)
        symbol->in_module->binding = MPY__BINDING_DECLARED_GLOBAL;
}

void mpy__declare_walrus_target(mpy__compiler *compiler, mpy__unit *unit, mpy__symbol *symbol,
                                mpy__span where)
{
    if (compiler->follows_cpython)
        return reach_walrus_target(compiler, unit, symbol, where);
    mpy__variable *outer = find_outer(compiler, unit->parent, symbol);
    if (!outer)
        outer = add_outer(compiler, unit->parent, symbol);
    mpy__bind(outer);
    if (outer->binding == MPY__BINDING_DECLARED_GLOBAL || !unit->parent->parent)
        bind_walrus_globally(compiler, unit, outer, where);
    else if (outer->binding == MPY__BINDING_GLOBAL)
        mpy__syntax_error(compiler, where, "can't use ':=' in a comprehension in a class body");
    else
        capture_or_fail(compiler, mpy__mention(compiler, unit, symbol), where);
}

/* Slots */

static void insert_by_outer_order(mpy__variable **sorted, uint32_t count, mpy__variable *variable)
{
    for (; count > 0 && sorted[count - 1]->outer->order > variable->outer->order; count--)
        sorted[count] = sorted[count - 1];
    sorted[count] = variable;
}

/* Free variables come first, in the order of the parent's variables. */
static void assign_free_slots(mpy__compiler *compiler, mpy__unit *unit)
{
    mpy__variable *sorted[MOST_CELLS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < unit->variables.count; i++) {
        if (unit->variables.items[i]->binding != MPY__BINDING_FREE)
            continue;
        if (count == MOST_CELLS)
            mpy__syntax_error(compiler, unit->where, "more than %d free variables", MOST_CELLS);
        insert_by_outer_order(sorted, count++, unit->variables.items[i]);
    }
    uint32_t *captures = mpy__scratch(compiler, count * sizeof *captures);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i]->slot = i;
        captures[i] = sorted[i]->outer->slot;
    }
    unit->captures = captures;
    unit->slot_count = unit->capture_count = count;
    unit->positional_count += count;
}

/* The only local that a class can have is __class__, which takes up no room unless it is a cell. */
static void assign_plain_slots(mpy__unit *unit)
{
    for (uint32_t i = 0; i < unit->variables.count; i++) {
        mpy__variable *variable = unit->variables.items[i];
        if (variable->is_parameter || variable->binding == MPY__BINDING_LOCAL) {
            variable->slot = unit->slot_count;
            unit->slot_count += unit->kind != MPY__UNIT_CLASS;
        }
    }
}

void mpy__assign_slots(mpy__compiler *compiler, mpy__unit *unit)
{
    assign_free_slots(compiler, unit);
    assign_plain_slots(unit);
    for (uint32_t i = 0; i < unit->variables.count; i++) {
        mpy__variable *variable = unit->variables.items[i];
        if (variable->binding != MPY__BINDING_CELL)
            continue;
        if (!variable->is_parameter)
            variable->slot = unit->slot_count++;
        if (variable->slot > MOST_CELLS)
            mpy__syntax_error(compiler, unit->where,
                              "a function with closures may have at most %d variables",
                              MOST_CELLS + 1);
    }
}

static mpy__storage storage_of(const mpy__variable *variable)
{
    static const uint8_t storages[] = {
        [MPY__BINDING_GLOBAL] = MPY__STORAGE_GLOBAL,
        [MPY__BINDING_DECLARED_GLOBAL] = MPY__STORAGE_GLOBAL,
        [MPY__BINDING_LOCAL] = MPY__STORAGE_LOCAL,
        [MPY__BINDING_CELL] = MPY__STORAGE_CELL,
        [MPY__BINDING_FREE] = MPY__STORAGE_CELL,
    };
    /* A top level that awaits has only its globals, as a name space is not kept while it waits. */
    bool has_name_space =
        !mpy__is_function_like(variable->unit) && !(variable->unit->flags & MPY__SCOPE_GENERATOR);
    if (variable->binding == MPY__BINDING_GLOBAL && (has_name_space || variable->is_class_member))
        return MPY__STORAGE_NAME;
    return storages[variable->binding];
}

/* A class body ends by returning None, or else the cell of __class__, read as a plain local. */
static void return_class_cell(mpy__compiler *compiler, mpy__unit *unit)
{
    const mpy__variable *class = unit->variables.items[0];
    if (class->binding != MPY__BINDING_CELL)
        return;
    unit->operations[unit->operation_count - 2] =
        (mpy__record){ MPY__DO_LOAD_VARIABLE, .number = MPY__RECORD_TEMPORARY,
                       .count = unit->temporaries.count };
    mpy__variable *alias = mpy__add_temporary(compiler, unit);
    alias->symbol = class->symbol;
    alias->slot = class->slot;
}

void mpy__resolve_variables(mpy__compiler *compiler, mpy__unit *unit)
{
    for (uint32_t i = 0; i < unit->temporaries.count; i++)
        unit->temporaries.items[i]->slot = unit->slot_count++;
    for (uint32_t i = 0; i < unit->variables.count; i++)
        unit->variables.items[i]->storage = (uint8_t)storage_of(unit->variables.items[i]);
    if (unit->kind == MPY__UNIT_CLASS)
        return_class_cell(compiler, unit);
}
