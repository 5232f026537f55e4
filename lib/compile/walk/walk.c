/* Walks the units breadth first, and records what starts and ends each kind. */
#include "compile/walk/walk.h"

enum { FEWEST_OPERATIONS = 64, MANY_OPERATIONS = 1024 };

void mpy__make_room(mpy__walker *walker)
{
    mpy__compile_charge(walker->compiler, walker->operations.count / 4);
    MPY__RESERVE_OWN(walker->compiler, &walker->operations, (uint32_t)FEWEST_OPERATIONS);
}

void mpy__do_wide(mpy__walker *walker, mpy__operation_code code, mpy__wide_operand operand)
{
    mpy__compiler *compiler = walker->compiler;
    mpy__do_with(walker, code, compiler->wide_operands.count)->number = MPY__RECORD_WIDE;
    *MPY__PUSH_OWN(compiler, &compiler->wide_operands) = operand;
}

/* Parameters */

/* NULL unless there is one, and the unit is viper. */
static const mpy__annotation *annotation_of(mpy__walker *walker, const mpy__node *node)
{
    if (!node || walker->unit->code_kind != MPY_CODE_VIPER)
        return NULL;
    mpy__annotation *annotation = mpy__scratch(walker->compiler, sizeof *annotation);
    *annotation =
        (mpy__annotation){ node->kind == MPY__NODE_NAME ? node->symbol : NULL, node->where };
    return annotation;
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
    variable->annotation = annotation_of(walker, node->parameter.annotation);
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
    walker->unit->result = annotation_of(walker, definition->definition.result);
}

/* Bodies. Each leaves its result on the stack. */

static void start_module(mpy__walker *walker, const mpy__node *first)
{
    if (walker->compiler->request->kind == MPY__SOURCE_FILE)
        mpy__walk_docstring(walker, first);
    if (walker->compiler->body_facts & MPY__BODY_ANNOTATES)
        mpy__start_annotations(walker, first);
}

/*
 * The rest of a long script is likely to be as dense as its first `done` bytes. Making room for it
 * in few steps matters in a small heap, where a vector that grows leaves holes that it cannot use.
 */
static void expect_rest_of_script(mpy__walker *walker, uint32_t done)
{
    enum { MOST_GROWTH = 32 };
    uint64_t count = walker->operations.count, size = walker->compiler->source.size;
    if (walker->operations.capacity - count > MANY_OPERATIONS / 2 || count < MANY_OPERATIONS ||
        done == 0)
        return;
    uint64_t rest =
        MPY__MIN(count * (size - done) / done, MPY__MIN(count * MOST_GROWTH, size - done));
    MPY__RESERVE_OWN(walker->compiler, &walker->operations,
                     (uint32_t)(rest + rest / 16) + MANY_OPERATIONS);
}

static void walk_module(mpy__walker *walker, struct mpy__parser *parser)
{
    mpy__compiler *compiler = walker->compiler;
    bool is_expression = compiler->request->kind == MPY__SOURCE_EXPRESSION;
    mpy__batch *batch = mpy__next_batch(parser);
    walker->region = &batch->region;
    if (is_expression)
        return mpy__walk_expression(walker, batch->first);
    start_module(walker, batch->first);
    for (; batch; batch = mpy__next_batch(parser)) {
        walker->region = &batch->region;
        const mpy__node *statement = batch->first;
        if (compiler->walks_early && statement)
            expect_rest_of_script(walker, statement->where.start);
        for (uint32_t i = 0; i < batch->count; i++, statement = statement->next)
            mpy__walk_statement(walker, statement);
        mpy__region_release(compiler, &batch->region);
    }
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
    mpy__do_wide(walker, MPY__DO_LOCATE, (mpy__wide_operand){ .where = node->where });
    walk(walker, node);
    walker->located = outer;
    mpy__span where = outer ? outer->where : walker->unit->where;
    mpy__do_wide(walker, MPY__DO_LOCATE, (mpy__wide_operand){ .where = where });
}

/* Units */

/* Few are copied, so that the walker keeps its room. */
static void hand_over_operations(mpy__walker *walker)
{
    mpy__unit *unit = walker->unit;
    mpy__record *items = walker->operations.items;
    unit->operation_count = walker->operations.count;
    size_t size = unit->operation_count * sizeof *items;
    mpy__compile_charge(walker->compiler, unit->operation_count);
    walker->operations.count = 0;
    if (unit->operation_count < MANY_OPERATIONS) {
        unit->operations = memcpy(mpy__own_allocate(walker->compiler, size), items, size);
    } else {
        /* Shrinking may need room for a copy, so it is only done where it gains much. */
        bool is_loose =
            walker->operations.capacity - unit->operation_count > unit->operation_count / 2;
        unit->operations = is_loose ? mpy__block_resize(walker->compiler, items, size) : items;
        walker->operations.items = NULL;
        walker->operations.capacity = 0;
    }
}

/* Such code marks no lines, as none of the source's are its own. */
static bool is_in_support(const mpy__unit *unit)
{
    while (unit->depth > 1 && unit->kind == MPY__UNIT_COMPREHENSION)
        unit = unit->parent;
    return unit->depth == 1 && unit->node->is_support;
}

static void start_unit(mpy__walker *walker, mpy__unit *unit)
{
    walker->unit = unit;
    walker->region = unit->region;
    walker->tracks_positions =
        walker->compiler->follows_cpython || unit->code_kind != MPY_CODE_BYTECODE;
    walker->line = is_in_support(unit) ? UINT32_MAX : 1;
    mpy__qstr_index(walker->compiler, unit->name);
}

static void finish_unit(mpy__walker *walker)
{
    mpy__do(walker, MPY__DO_RETURN);
    hand_over_operations(walker);
    mpy__close_scope(walker->compiler, walker->unit);
}

static void walk_unit(mpy__walker *walker, mpy__unit *unit)
{
    static void (*const bodies[])(mpy__walker *, const mpy__node *) = {
        [MPY__UNIT_CLASS] = walk_class,
        [MPY__UNIT_FUNCTION] = walk_function,
        [MPY__UNIT_LAMBDA] = walk_lambda,
        [MPY__UNIT_COMPREHENSION] = mpy__walk_comprehension_body,
        [MPY__UNIT_ANNOTATOR] = mpy__walk_annotator,
        [MPY__UNIT_TYPE_SCOPE] = mpy__walk_type_scope,
        [MPY__UNIT_DEFERRED] = mpy__walk_deferred,
    };
    start_unit(walker, unit);
    bodies[unit->kind](walker, unit->node);
    finish_unit(walker);
    mpy__region_release(walker->compiler, unit->region);
}

mpy__unit *mpy__walk(mpy__compiler *compiler, struct mpy__parser *parser)
{
    mpy__unit *module = mpy__scratch(compiler, sizeof *module);
    *module = (mpy__unit){ .kind = MPY__UNIT_MODULE,
                           .scope = MPY__SCOPE_OF_MODULE,
                           .code_kind = (uint8_t)compiler->options->emit,
                           .name = compiler->words[MPY__WORD_MODULE] };
    mpy__walker walker = { .compiler = compiler, .last_unit = module };
    start_unit(&walker, module);
    walk_module(&walker, parser);
    finish_unit(&walker);
    for (mpy__unit *unit = module->next; unit; unit = unit->next)
        if (unit->code_kind != MPY_CODE_ASM) /* Its back end reads the tree. */
            walk_unit(&walker, unit);
    for (const mpy__unit *unit = module; compiler->follows_cpython && unit; unit = unit->next)
        if (unit->kind == MPY__UNIT_ANNOTATOR)
            mpy__settle_annotator(unit);
    MPY__CLEAR_OWN(compiler, &walker.operations);
    mpy__index_clear(compiler, &compiler->variables);
    mpy__tree_finish(compiler);
    return module;
}
