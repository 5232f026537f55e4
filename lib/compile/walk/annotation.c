/*
 * Annotations, which are evaluated only when they are asked for.
 *
 * Those of one function, class or module go into an annotator: a function that takes the number of
 * an annotation and returns its value. For any other number it returns a constant tuple that has
 * the name and the source text of each. vm/introspect/annotations.c makes __annotate__ of that.
 */
#include "compile/walk/unparse.h"
#include "compile/walk/walk.h"

/* An annotator skips so many annotations by one jump. A larger jump might not fit its operand. */
enum { GROUP_SIZE = 32 };

/* LOAD_INTRINSIC, ROT_TWO, MAKE_FUNCTION and CALL_FUNCTION. */
enum { ATTACHING_OPERATIONS = 4 };

typedef struct entry {
    mpy__symbol *name;
    const mpy__node *value;
} entry;

typedef struct mpy__annotator {
    mpy__unit *unit;
    MPY__VECTOR(entry) entries;
    mpy__unit *function; /* Whose annotations they are. NULL for those of a class or module. */
    uint32_t operation;  /* In the parent: the first that attaches it, or that pushes its count. */
} annotator;

static bool keeps_annotations(const mpy__compiler *compiler, const mpy__unit *unit)
{
    return compiler->follows_cpython && !(compiler->options->flags & MPY_COMPILE_NO_ANNOTATIONS) &&
           unit->code_kind != MPY_CODE_VIPER && unit->code_kind != MPY_CODE_ASM;
}

static bool keeps_only_text(const mpy__compiler *compiler)
{
    return compiler->module->futures & MPY__FUTURE_ANNOTATIONS;
}

static mpy__symbol *name_of(mpy__walker *walker, const char *text)
{
    return mpy__intern(walker->compiler, mpy__text_of(text));
}

static annotator *add_annotator(mpy__walker *walker, const mpy__node *node)
{
    annotator *self = mpy__scratch(walker->compiler, sizeof *self);
    *self =
        (annotator){ .unit = mpy__add_unit(walker, MPY__UNIT_ANNOTATOR, node,
                                           name_of(walker, "__annotate__"), MPY_CODE_BYTECODE) };
    self->unit->annotator = self;
    return self;
}

static void add_entry(mpy__walker *walker, annotator *self, mpy__symbol *name,
                      const mpy__node *value)
{
    if (value)
        *MPY__PUSH(walker->compiler, &self->entries) = (entry){ mpy__mangled(walker, name), value };
}

/* Functions */

static bool is_annotated(const mpy__node *definition)
{
    MPY__EACH (parameter, definition->definition.parameters)
        if (parameter->parameter.annotation)
            return true;
    return definition->definition.result != NULL;
}

/* In CPython's order, which has the positional-only ones after the other positional ones. */
static void add_parameters(mpy__walker *walker, annotator *self, const mpy__node *first)
{
    static const mpy__parameter_kind order[] = {
        MPY__PARAMETER_POSITIONAL,   MPY__PARAMETER_POSITIONAL_ONLY, MPY__PARAMETER_VAR_POSITIONAL,
        MPY__PARAMETER_KEYWORD_ONLY, MPY__PARAMETER_VAR_KEYWORDS,
    };
    for (size_t i = 0; i < MPY__COUNT(order); i++)
        MPY__EACH (node, first)
            if (node->variant == order[i])
                add_entry(walker, self, node->parameter.name, node->parameter.annotation);
}

/* With the function on the stack. It must be the last child that was made. */
void mpy__annotate_function(mpy__walker *walker, mpy__unit *function)
{
    const mpy__node *node = function->node;
    if (!keeps_annotations(walker->compiler, function) ||
        walker->unit->code_kind == MPY_CODE_VIPER || !is_annotated(node))
        return;
    annotator *self = add_annotator(walker, node);
    add_parameters(walker, self, node->definition.parameters);
    add_entry(walker, self, name_of(walker, "return"), node->definition.result);
    self->function = function;
    self->operation = walker->operations.count;
    mpy__do_with(walker, MPY__DO_LOAD_INTRINSIC, MPY__INTRINSIC_ANNOTATE_FUNCTION);
    mpy__do(walker, MPY__DO_ROT_TWO);
    mpy__make_unit(walker, self->unit, false);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 2);
}

static bool needs_context(const mpy__unit *unit)
{
    for (uint32_t i = 0; i < unit->variables.count; i++)
        if (unit->variables.items[i]->binding == MPY__BINDING_FREE ||
            unit->variables.items[i]->is_class_member)
            return true;
    return false;
}

/* Most annotators need only the globals. The VM can make those later, so `def` does nothing. */
void mpy__settle_annotator(const mpy__unit *unit)
{
    const annotator *self = unit->annotator;
    if (!self->function)
        return;
    if (needs_context(unit)) {
        unit->parent->uses_intrinsics = true;
        return;
    }
    self->function->detail_flags |= MPY__CODE_ANNOTATED;
    for (uint32_t i = 0; i < ATTACHING_OPERATIONS; i++)
        unit->parent->operations[self->operation + i] =
            (mpy__record){ .code = MPY__DO_ADJUST_DEPTH };
}

/* Classes and modules */

static mpy__symbol *annotate_name(mpy__walker *walker)
{
    return name_of(walker, walker->unit->parent ? "__annotate_func__" : "__annotate__");
}

void mpy__start_annotations(mpy__walker *walker, const mpy__node *node)
{
    if (!keeps_annotations(walker->compiler, walker->unit))
        return;
    if (keeps_only_text(walker->compiler)) {
        mpy__do(walker, MPY__DO_BUILD_MAP);
        return mpy__do_variable(walker, MPY__DO_STORE_VARIABLE, name_of(walker, "__annotations__"));
    }
    annotator *self = walker->unit->annotator = add_annotator(walker, node);
    mpy__do_intrinsic(walker, MPY__INTRINSIC_ANNOTATE_BODY);
    mpy__make_unit(walker, self->unit, false);
    self->operation = walker->operations.count;
    mpy__do_integer(walker, 0);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 2);
    mpy__do_variable(walker, MPY__DO_STORE_VARIABLE, annotate_name(walker));
}

/* Only the annotations whose statements have run count, so each says that it has. */
static void record(mpy__walker *walker, mpy__symbol *name, const mpy__node *value)
{
    if (keeps_only_text(walker->compiler)) {
        mpy__do_text(walker, mpy__unparse(walker->compiler, value));
        mpy__do_variable(walker, MPY__DO_LOAD_VARIABLE, name_of(walker, "__annotations__"));
        mpy__do_named(walker, MPY__DO_LOAD_STRING, mpy__mangled(walker, name));
        mpy__do(walker, MPY__DO_STORE_SUBSCR);
        return;
    }
    annotator *self = walker->unit->annotator;
    mpy__do_intrinsic(walker, MPY__INTRINSIC_REACH_ANNOTATION);
    mpy__do_variable(walker, MPY__DO_LOAD_VARIABLE, annotate_name(walker));
    mpy__do_integer(walker, self->entries.count);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 2);
    mpy__do(walker, MPY__DO_POP_TOP);
    add_entry(walker, self, name, value);
    walker->operations.items[self->operation].count = self->entries.count;
    /* The top level comes in pieces, and its annotator is walked after the last. */
    if (!walker->unit->parent)
        mpy__region_hold(walker->compiler, walker->region);
}

static void declare_annotated(mpy__walker *walker, const mpy__node *target)
{
    mpy__compiler *compiler = walker->compiler;
    mpy__variable *variable =
        mpy__mention(compiler, walker->unit, mpy__mangled(walker, target->symbol));
    bool is_declared =
        variable->binding == MPY__BINDING_DECLARED_GLOBAL || variable->binding == MPY__BINDING_FREE;
    if (is_declared && walker->unit->parent && mpy__is_pedantic(compiler))
        mpy__syntax_error(compiler, target->where, "annotated name '%.*s' can't be %s",
                          MPY__TEXT_ARGS(variable->symbol->text),
                          variable->binding == MPY__BINDING_FREE ? "nonlocal" : "global");
    variable->uses |= MPY__USE_ANNOTATION;
    mpy__bind(variable);
}

/* To mpy-cross, `x: T` makes x a local only as its first mention, and does nothing else. */
static void declare_for_board(mpy__walker *walker, const mpy__node *target)
{
    if (walker->unit->kind == MPY__UNIT_FUNCTION && target->kind == MPY__NODE_NAME &&
        !mpy__mentioned(walker->unit, target->symbol))
        mpy__bind(mpy__add_variable(walker->compiler, walker->unit, target->symbol));
}

void mpy__walk_annotated(mpy__walker *walker, const mpy__node *node)
{
    const mpy__node *target = node->annotated.target;
    if (!walker->compiler->follows_cpython)
        return declare_for_board(walker, target);
    bool is_simple = target->kind == MPY__NODE_NAME && !target->is_grouped;
    if (is_simple)
        declare_annotated(walker, target);
    if (node->annotated.assignment)
        mpy__walk_statements(walker, node->annotated.assignment);
    else if (target->kind == MPY__NODE_POSTFIX && mpy__is_pedantic(walker->compiler))
        mpy__walk_unassigned(walker, target);
    if (is_simple && !mpy__is_function_like(walker->unit) &&
        keeps_annotations(walker->compiler, walker->unit))
        record(walker, target->symbol, node->annotated.annotation);
}

/* The annotator's own code */

static mpy__literal *str_literal(mpy__compiler *compiler, mpy__text text)
{
    mpy__literal *literal = mpy__literal_new(compiler, MPY__CONSTANT_STR);
    literal->text = text;
    return literal;
}

static void load_table(mpy__walker *walker, const annotator *self)
{
    mpy__compiler *compiler = walker->compiler;
    mpy__literal *table = mpy__literal_new(compiler, MPY__CONSTANT_TUPLE);
    table->depth = 1;
    table->items = mpy__scratch_array(compiler, self->entries.count, 2 * sizeof *table->items);
    for (uint32_t i = 0; i < self->entries.count; i++) {
        const entry *next = &self->entries.items[i];
        table->items[table->count++] = str_literal(compiler, next->name->text);
        table->items[table->count++] = str_literal(compiler, mpy__unparse(compiler, next->value));
    }
    uint32_t index = mpy__constant_index(compiler, table, walker->unit->where);
    mpy__do_with(walker, MPY__DO_LOAD_CONSTANT, index);
}

/* Falls through if `argument op number`, and otherwise goes to the label that it returns. */
static uint32_t test_argument(mpy__walker *walker, mpy__binary_op op, uint32_t number)
{
    uint32_t otherwise = mpy__new_label(walker);
    mpy__do_variable(walker, MPY__DO_LOAD_VARIABLE, walker->compiler->words[MPY__WORD_STAR]);
    mpy__do_integer(walker, number);
    mpy__do_binary(walker, op);
    mpy__do_with(walker, MPY__DO_POP_JUMP_IF, otherwise);
    return otherwise;
}

static void return_if_wanted(mpy__walker *walker, uint32_t number, const mpy__node *value)
{
    uint32_t otherwise = test_argument(walker, MPY__OP_EQUAL, number);
    mpy__walk_expression(walker, value);
    mpy__do(walker, MPY__DO_RETURN);
    mpy__place_label(walker, otherwise);
}

void mpy__walk_annotator(mpy__walker *walker, MPY__UNUSED const mpy__node *node)
{
    const annotator *self = walker->unit->annotator;
    mpy__add_parameter(walker, walker->compiler->words[MPY__WORD_STAR]);
    walker->unit->positional_count = 1;
    mpy__mark_line(walker, walker->unit->first_line);
    uint32_t count = keeps_only_text(walker->compiler) ? 0 : self->entries.count;
    for (uint32_t i = 0; i < count;) {
        uint32_t end = MPY__MIN(i + GROUP_SIZE, count);
        uint32_t later = end < count ? test_argument(walker, MPY__OP_LESS, end) : 0;
        for (; i < end; i++)
            return_if_wanted(walker, i, self->entries.items[i].value);
        if (end < count)
            mpy__place_label(walker, later);
    }
    load_table(walker, self);
}
