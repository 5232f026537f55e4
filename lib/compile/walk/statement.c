/* Simple statements and `if`. Loops and blocks have files of their own. */
#include "compile/walk/walk.h"
#include "compile/warning.h"

static void print_at_prompt(mpy__walker *walker, const mpy__node *value)
{
    mpy__do_word(walker, MPY__DO_LOAD_BUILTIN, MPY__WORD_REPL_PRINT);
    mpy__walk_expression(walker, value);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 1);
}

/* Docstrings and other constants leave no code, except for a literal `()`. */
static bool leaves_no_code(const mpy__node *value)
{
    if (value->kind != MPY__NODE_CONSTANT)
        return false;
    const mpy__literal *literal = value->literal;
    return value->is_substitution || literal->tag != MPY__CONSTANT_TUPLE || literal->count != 0;
}

static void walk_expression_statement(mpy__walker *walker, const mpy__node *value)
{
    if (!walker->unit->parent && walker->compiler->request->kind == MPY__SOURCE_PROMPT)
        print_at_prompt(walker, value);
    else if (leaves_no_code(value))
        return;
    else
        mpy__walk_expression(walker, value);
    mpy__do(walker, MPY__DO_POP_TOP);
}

static MPY__NOINLINE void walk_return(mpy__walker *walker, const mpy__node *node)
{
    const mpy__node *value = node->operand;
    if (walker->unit->kind != MPY__UNIT_FUNCTION)
        mpy__syntax_error(walker->compiler, node->where, "'return' outside function");
    if (value && walker->unit->detail_flags & MPY__CODE_ASYNC_GENERATOR &&
        mpy__is_pedantic(walker->compiler))
        mpy__syntax_error(walker->compiler, node->where, "'return' with value in async generator");
    for (mpy__block *block = walker->block; block; block = block->outer)
        mpy__unwind_block(walker, block, node);
    if (value && value->kind == MPY__NODE_CONDITIONAL) {
        uint32_t otherwise = mpy__new_label(walker);
        mpy__walk_condition(walker, value->branch.condition, false, otherwise);
        mpy__walk_expression(walker, value->branch.then);
        mpy__do(walker, MPY__DO_RETURN);
        mpy__place_label(walker, otherwise);
        value = value->branch.otherwise;
    }
    mpy__walk_optional(walker, value);
    mpy__do(walker, MPY__DO_RETURN);
}

static MPY__NOINLINE void walk_raise(mpy__walker *walker, const mpy__node *node)
{
    const mpy__node *exception = node->pair.left, *cause = node->pair.right;
    if (exception)
        mpy__walk_expression(walker, exception);
    if (cause)
        mpy__walk_expression(walker, cause);
    mpy__do_with(walker, MPY__DO_RAISE, (exception != NULL) + (cause != NULL));
}

static MPY__NOINLINE void walk_assert(mpy__walker *walker, const mpy__node *node)
{
    if (walker->compiler->options->opt_level != 0)
        return;
    uint32_t holds = mpy__new_label(walker);
    mpy__walk_condition(walker, node->pair.left, true, holds);
    mpy__do_word(walker, MPY__DO_LOAD_BUILTIN, MPY__WORD_ASSERTION_ERROR);
    if (node->pair.right) {
        mpy__walk_expression(walker, node->pair.right);
        mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 1);
    }
    mpy__do_with(walker, MPY__DO_RAISE, 1);
    mpy__place_label(walker, holds);
}

/* `variable` is NULL if this is its first mention. */
static void check_declaration(mpy__walker *walker, const mpy__node *node,
                              const mpy__variable *variable)
{
    mpy__compiler *compiler = walker->compiler;
    bool is_global = node->kind == MPY__NODE_GLOBAL;
    const char *keyword = is_global ? "global" : "nonlocal";
    if (!is_global && !walker->unit->parent)
        mpy__syntax_error(compiler, node->where,
                          "nonlocal declaration not allowed at module level");
    if (!variable)
        return;
    mpy__text name = variable->symbol->text;
    if (variable->is_parameter)
        mpy__syntax_error(compiler, node->where, "name '%.*s' is parameter and %s",
                          MPY__TEXT_ARGS(name), keyword);
    if (variable->uses & MPY__USE_ANNOTATION && !(variable->uses & MPY__USE_LOAD))
        mpy__syntax_error(compiler, node->where, "annotated name '%.*s' can't be %s",
                          MPY__TEXT_ARGS(name), keyword);
    if (variable->uses != 0)
        mpy__syntax_error(
            compiler, node->where, "name '%.*s' is %s %s declaration", MPY__TEXT_ARGS(name),
            variable->uses & MPY__USE_LOAD ? "used prior to" : "assigned to before", keyword);
    if (variable->binding == (is_global ? MPY__BINDING_FREE : MPY__BINDING_DECLARED_GLOBAL))
        mpy__syntax_error(compiler, node->where, "name '%.*s' is nonlocal and global",
                          MPY__TEXT_ARGS(name));
}

static MPY__NOINLINE void walk_declaration(mpy__walker *walker, const mpy__node *node)
{
    MPY__EACH (name, node->list.first) {
        mpy__symbol *symbol = mpy__mangled(walker, name->symbol);
        if (mpy__is_pedantic(walker->compiler))
            check_declaration(walker, node, mpy__mentioned(walker->unit, symbol));
        if (node->kind == MPY__NODE_GLOBAL)
            mpy__declare_global(walker->compiler, walker->unit, symbol, name->where);
        else
            mpy__declare_nonlocal(walker->compiler, walker->unit, symbol, name->where);
    }
}

/* Imports */

/* `dotted` is NULL in `from . import x`. */
static void import_module(mpy__walker *walker, const mpy__node *dotted)
{
    mpy__compiler *compiler = walker->compiler;
    mpy__bytes path = { 0 };
    MPY__EACH (part, dotted ? dotted->list.first : NULL) {
        mpy__bytes_append(compiler, &path, part->symbol->text);
        if (part->next)
            *MPY__PUSH(compiler, &path) = '.';
    }
    mpy__span where = dotted ? dotted->where : (mpy__span){ 0 };
    mpy__do_named(walker, MPY__DO_IMPORT_NAME,
                  mpy__intern_name(compiler, mpy__bytes_text(&path), where));
}

/* For `import a.b as c`. In a circular import, `b` is not yet an attribute of `a`. */
static void step_into_package(mpy__walker *walker, mpy__symbol *name)
{
    if (!walker->compiler->follows_cpython) {
        mpy__do_named(walker, MPY__DO_LOAD_ATTR, name);
        return;
    }
    mpy__do_named(walker, MPY__DO_IMPORT_FROM, name);
    mpy__do(walker, MPY__DO_ROT_TWO);
    mpy__do(walker, MPY__DO_POP_TOP);
}

static MPY__NOINLINE void walk_import(mpy__walker *walker, const mpy__node *node)
{
    MPY__EACH (alias, node->list.first) {
        const mpy__node *package = alias->pair.left->list.first, *target = alias->pair.right;
        mpy__do_integer(walker, 0);
        mpy__do(walker, MPY__DO_LOAD_NONE);
        import_module(walker, alias->pair.left);
        MPY__EACH (part, target ? package->next : NULL)
            step_into_package(walker, part->symbol);
        mpy__walk_store(walker, target ? target : package);
    }
}

static void walk_import_star(mpy__walker *walker, const mpy__node *node)
{
    if (walker->unit->parent)
        mpy__syntax_error(walker->compiler, node->where, "import * not at module level");
    mpy__do_word(walker, MPY__DO_LOAD_STRING, MPY__WORD_STAR);
    mpy__do_with(walker, MPY__DO_BUILD_TUPLE, 1);
    import_module(walker, node->import.module);
    mpy__do(walker, MPY__DO_IMPORT_STAR);
}

static MPY__NOINLINE void walk_import_from(mpy__walker *walker, const mpy__node *node)
{
    mpy__node_list names = node->import.names;
    mpy__do_integer(walker, node->import.level);
    if (names.count == 0)
        return walk_import_star(walker, node);
    MPY__EACH (alias, names.first)
        mpy__do_named(walker, MPY__DO_LOAD_STRING, alias->pair.left->symbol);
    mpy__do_with(walker, MPY__DO_BUILD_TUPLE, names.count);
    import_module(walker, node->import.module);
    MPY__EACH (alias, names.first) {
        mpy__do_named(walker, MPY__DO_IMPORT_FROM, alias->pair.left->symbol);
        mpy__walk_store(walker, alias->pair.right ? alias->pair.right : alias->pair.left);
    }
    mpy__do(walker, MPY__DO_POP_TOP);
}

/* if */

/* Returns whether what follows the arm can be reached. Code that cannot is dropped. */
static bool walk_arm(mpy__walker *walker, const mpy__node *arm, bool is_alone, uint32_t end)
{
    const mpy__node *condition = arm->branch.condition;
    if (condition->kind == MPY__NODE_CONSTANT &&
        !mpy__dialect_keeps_dead_code(walker->compiler->options->dialect)) {
        bool is_taken = mpy__literal_is_true(condition->literal);
        mpy__walk_statements(walker, is_taken ? arm->branch.then : NULL);
        return !is_taken;
    }
    uint32_t next = mpy__new_label(walker);
    mpy__mark_for_libmpy(walker, arm);
    mpy__walk_condition(walker, condition, false, next);
    mpy__walk_statements(walker, arm->branch.then);
    if (!is_alone)
        mpy__do_with(walker, MPY__DO_JUMP, end);
    mpy__place_label(walker, next);
    return true;
}

static MPY__NOINLINE void walk_if(mpy__walker *walker, const mpy__node *node)
{
    const mpy__node *arm = node->pair.left, *otherwise = node->pair.right;
    bool is_alone = !arm->next && !otherwise;
    uint32_t end = mpy__new_label(walker);
    while (arm && walk_arm(walker, arm, is_alone, end))
        arm = arm->next;
    if (!arm)
        mpy__walk_statements(walker, otherwise);
    mpy__place_label(walker, end);
}

static void dispatch(mpy__walker *walker, const mpy__node *node)
{
    switch (node->kind) {
    case MPY__NODE_EXPRESSION:
        return walk_expression_statement(walker, node->operand);
    case MPY__NODE_ASSIGN:
        return mpy__walk_assignment(walker, node);
    case MPY__NODE_AUGMENTED:
        return mpy__walk_augmented(walker, node);
    case MPY__NODE_ANNOTATION:
        return mpy__walk_annotated(walker, node);
    case MPY__NODE_DELETE:
        return mpy__walk_delete(walker, node->operand);
    case MPY__NODE_RETURN:
        return walk_return(walker, node);
    case MPY__NODE_RAISE:
        return walk_raise(walker, node);
    case MPY__NODE_ASSERT:
        if (mpy__wants_warnings(walker->compiler))
            mpy__warn_of_assertion(walker->compiler, node->pair.left);
        return walk_assert(walker, node);
    case MPY__NODE_PASS:
        return mpy__do_nothing(walker);
    case MPY__NODE_BREAK:
    case MPY__NODE_CONTINUE:
        mpy__do_nothing(walker);
        return mpy__walk_break_or_continue(walker, node);
    case MPY__NODE_GLOBAL:
    case MPY__NODE_NONLOCAL:
        return walk_declaration(walker, node);
    case MPY__NODE_IMPORT:
        return walk_import(walker, node);
    case MPY__NODE_IMPORT_FROM:
        return walk_import_from(walker, node);
    case MPY__NODE_IF:
        return walk_if(walker, node);
    case MPY__NODE_WHILE:
        return mpy__walk_while(walker, node);
    case MPY__NODE_FOR:
        return mpy__walk_for(walker, node);
    case MPY__NODE_TRY:
        return mpy__walk_try(walker, node);
    case MPY__NODE_WITH:
        return mpy__walk_with(walker, node->pair.left, node);
    case MPY__NODE_MATCH:
        return mpy__walk_match(walker, node);
    case MPY__NODE_TYPE_ALIAS:
        return mpy__walk_type_alias(walker, node);
    case MPY__NODE_FUNCTION:
    case MPY__NODE_CLASS:
        return mpy__walk_definition(walker, node);
    default:
        return;
    }
}

void mpy__walk_statement(mpy__walker *walker, const mpy__node *statement)
{
    mpy__check_depth(walker->compiler, &statement->where);
    if (statement->is_async && statement->kind != MPY__NODE_FUNCTION)
        mpy__check_async_statement(walker, statement);
    mpy__mark(walker, statement);
    if (walker->unit->code_kind == MPY_CODE_BYTECODE)
        dispatch(walker, statement);
    else
        mpy__walk_located(walker, statement, dispatch);
}

void mpy__walk_body(mpy__walker *walker, const mpy__node *first)
{
    MPY__EACH (statement, first)
        mpy__walk_statement(walker, statement);
}

void mpy__walk_statements(mpy__walker *walker, const mpy__node *first)
{
    uint32_t outer_line = walker->line;
    mpy__walk_body(walker, first);
    mpy__mark_line(walker, outer_line);
}
