/* Walks the units breadth first, and records what starts and ends each kind. */
#include "compile/walk/walk.h"

enum { OPERATIONS_AT_ONCE = 32 };

void mpy__make_room(mpy__walker *walker)
{
    uint32_t count = walker->operations.count;
    size_t capacity = 2 * (size_t)count + OPERATIONS_AT_ONCE;
    if (capacity > UINT32_MAX)
        mpy__compile_out_of_memory(walker->compiler);
    mpy__operation *items = mpy__scratch(walker->compiler, capacity * sizeof *items);
    if (count != 0)
        memcpy(items, walker->operations.items, count * sizeof *items);
    walker->operations.items = items;
    walker->operations.capacity = (uint32_t)capacity;
}

/* Parameters */

static mpy__annotation annotation_of(const mpy__node *node)
{
    if (!node)
        return (mpy__annotation){ 0 };
    return (mpy__annotation){ true, node->kind == MPY__NODE_NAME ? node->symbol : NULL,
                              node->where };
}

mpy__variable *mpy__add_parameter(mpy__walker *walker, mpy__symbol *name)
{
    mpy__variable *variable = mpy__add_variable(walker->compiler, walker->unit, name);
    variable->binding = MPY__BINDING_LOCAL;
    variable->is_parameter = true;
    return variable;
}

static void declare_parameter(mpy__walker *walker, const mpy__node *node)
{
    mpy__unit *unit = walker->unit;
    mpy__symbol *name = mpy__mangled(walker, node->parameter.name);
    if (mpy__mentioned(unit, name))
        mpy__syntax_error(walker->compiler, node->where,
                          mpy__is_pedantic(walker->compiler)
                              ? "duplicate argument '%.*s' in function definition"
                              : "argument name reused: '%.*s'",
                          MPY__TEXT_ARGS(name->text));
    mpy__variable *variable = mpy__add_parameter(walker, name);
    variable->is_positional_only = node->variant == MPY__PARAMETER_POSITIONAL_ONLY;
    unit->positional_count += node->variant <= MPY__PARAMETER_POSITIONAL;
    unit->keyword_only_count += node->variant == MPY__PARAMETER_KEYWORD_ONLY;
    if (node->variant == MPY__PARAMETER_VAR_POSITIONAL)
        unit->flags |= MPY__SCOPE_VAR_POSITIONAL;
    if (node->variant == MPY__PARAMETER_VAR_KEYWORDS)
        unit->flags |= MPY__SCOPE_VAR_KEYWORDS;
    if (node->parameter.annotation && unit->code_kind == MPY_CODE_VIPER) {
        mpy__annotation *annotation = mpy__scratch(walker->compiler, sizeof *annotation);
        *annotation = annotation_of(node->parameter.annotation);
        variable->annotation = annotation;
    }
}

static void swap_variables(mpy__unit *unit, uint32_t first, uint32_t second)
{
    mpy__variable **variables = unit->variables.items, *moved = variables[first];
    variables[first] = variables[second];
    variables[second] = moved;
    variables[first]->order = first;
    variables[second]->order = second;
}

/* `*args` has to follow the keyword-only parameters. mpy-cross swaps it with the last of them. */
static void move_var_positional(const mpy__compiler *compiler, mpy__unit *unit)
{
    uint32_t from = unit->positional_count, to = from + unit->keyword_only_count;
    if (!compiler->follows_cpython)
        return swap_variables(unit, from, to);
    for (; from < to; from++)
        swap_variables(unit, from, from + 1);
}

static void declare_parameters(mpy__walker *walker, const mpy__node *definition)
{
    MPY__EACH (parameter, definition->definition.parameters)
        declare_parameter(walker, parameter);
    if (walker->unit->flags & MPY__SCOPE_VAR_POSITIONAL)
        move_var_positional(walker->compiler, walker->unit);
    walker->unit->result = annotation_of(definition->definition.result);
}

/* Bodies. Each leaves its result on the stack. */

static void walk_module(mpy__walker *walker, const mpy__node *tree)
{
    if (walker->compiler->request->kind == MPY__SOURCE_EXPRESSION) {
        mpy__walk_expression(walker, tree);
        return;
    }
    if (walker->compiler->request->kind == MPY__SOURCE_FILE)
        mpy__walk_docstring(walker, tree);
    if (walker->compiler->body_facts & MPY__BODY_ANNOTATES)
        mpy__start_annotations(walker, tree);
    mpy__walk_body(walker, tree);
    mpy__do(walker, MPY__DO_LOAD_NONE);
}

static void walk_class(mpy__walker *walker, const mpy__node *node)
{
    mpy__symbol *const *words = walker->compiler->words;
    mpy__add_variable(walker->compiler, walker->unit, words[MPY__WORD_CLASS])->binding =
        MPY__BINDING_LOCAL;
    /* In Python that cell is only for the methods: the body's own `__class__` is another variable.
     */
    if (walker->compiler->follows_cpython)
        words[MPY__WORD_CLASS]->variable = NULL;
    mpy__mark_for_libmpy(walker, node);
    mpy__do_variable(walker, MPY__DO_LOAD_VARIABLE, words[MPY__WORD_NAME]);
    mpy__do_variable(walker, MPY__DO_STORE_VARIABLE, words[MPY__WORD_MODULE_NAME]);
    mpy__do_qualified_name(walker);
    mpy__do_variable(walker, MPY__DO_STORE_VARIABLE, words[MPY__WORD_QUALNAME]);
    mpy__walk_docstring(walker, node->definition.body);
    if (node->definition.type_parameters)
        mpy__store_type_parameters(walker);
    if (node->variant & MPY__BODY_ANNOTATES)
        mpy__start_annotations(walker, node);
    mpy__walk_body(walker, node->definition.body);
    mpy__do(walker, MPY__DO_LOAD_NONE);
}

static void walk_function(mpy__walker *walker, const mpy__node *node)
{
    declare_parameters(walker, node);
    mpy__set_function_kind(walker, node);
    mpy__walk_docstring(walker, node->definition.body);
    mpy__walk_body(walker, node->definition.body);
    mpy__do(walker, MPY__DO_LOAD_NONE);
}

static void walk_lambda(mpy__walker *walker, const mpy__node *node)
{
    declare_parameters(walker, node);
    mpy__set_function_kind(walker, node);
    mpy__mark(walker, node);
    mpy__walk_expression(walker, node->definition.body);
    if (walker->unit->flags & MPY__SCOPE_GENERATOR && !walker->compiler->follows_cpython) {
        mpy__do(walker, MPY__DO_POP_TOP);
        mpy__do(walker, MPY__DO_LOAD_NONE);
    }
}

void mpy__walk_located(mpy__walker *walker, const mpy__node *node, mpy__walk_fn walk)
{
    const mpy__node *outer = walker->located;
    walker->located = node;
    mpy__do(walker, MPY__DO_LOCATE)->where = node->where;
    walk(walker, node);
    walker->located = outer;
    mpy__do(walker, MPY__DO_LOCATE)->where = outer ? outer->where : walker->unit->where;
}

/* Units */

static void hand_over_operations(mpy__walker *walker)
{
    uint32_t count = walker->operations.count;
    walker->unit->operations = walker->operations.items;
    walker->unit->operation_count = count;
    walker->operations.items += count;
    walker->operations.capacity -= count;
    walker->operations.count = 0;
}

/* Such code marks no lines, as none of the source's are its own. */
static bool is_in_support(const mpy__unit *unit)
{
    while (unit->depth > 1 && unit->kind == MPY__UNIT_COMPREHENSION)
        unit = unit->parent;
    return unit->depth == 1 && unit->node->is_support;
}

static void walk_unit(mpy__walker *walker, mpy__unit *unit)
{
    static void (*const bodies[])(mpy__walker *, const mpy__node *) = {
        [MPY__UNIT_MODULE] = walk_module,
        [MPY__UNIT_CLASS] = walk_class,
        [MPY__UNIT_FUNCTION] = walk_function,
        [MPY__UNIT_LAMBDA] = walk_lambda,
        [MPY__UNIT_COMPREHENSION] = mpy__walk_comprehension_body,
        [MPY__UNIT_ANNOTATOR] = mpy__walk_annotator,
        [MPY__UNIT_TYPE_SCOPE] = mpy__walk_type_scope,
        [MPY__UNIT_DEFERRED] = mpy__walk_deferred,
    };
    walker->unit = unit;
    walker->tracks_positions =
        walker->compiler->follows_cpython || unit->code_kind != MPY_CODE_BYTECODE;
    walker->line = is_in_support(unit) ? UINT32_MAX : 1;
    mpy__qstr_index(walker->compiler, unit->name);
    bodies[unit->kind](walker, unit->node);
    mpy__do(walker, MPY__DO_RETURN);
    hand_over_operations(walker);
    mpy__close_scope(walker->compiler, unit);
}

mpy__unit *mpy__walk(mpy__compiler *compiler, const mpy__node *tree)
{
    mpy__unit *module = mpy__scratch(compiler, sizeof *module);
    *module = (mpy__unit){ .kind = MPY__UNIT_MODULE,
                           .code_kind = compiler->options->emit,
                           .name = compiler->words[MPY__WORD_MODULE],
                           .node = tree };
    mpy__walker walker = { .compiler = compiler, .last_unit = module };
    for (mpy__unit *unit = module; unit; unit = unit->next)
        if (unit->code_kind != MPY_CODE_ASM) /* Its back end reads the tree. */
            walk_unit(&walker, unit);
    for (const mpy__unit *unit = module; compiler->follows_cpython && unit; unit = unit->next)
        if (unit->kind == MPY__UNIT_ANNOTATOR)
            mpy__settle_annotator(unit);
    return module;
}
