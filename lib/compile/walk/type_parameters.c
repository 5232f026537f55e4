/*
 * Type parameters are the variables of a function of their own, the type scope. It is called at
 * once, and makes the function, class or alias:
 *
 *     def f[T: int](x=value): ...   ->   def scope(default):
 *                                            T = TYPE_VAR("T", lambda: int, None, None)
 *                                            def f(x=default): ...
 *                                            f.__type_params__ = (T,)
 *                                            return f
 *                                        f = scope(value)
 *
 * Like annotations, it and the lambdas see the members of a class that they are directly in.
 */
#include "compile/walk/walk.h"

static mpy__symbol *symbol_of(mpy__walker *walker, mpy__text text)
{
    return mpy__intern(walker->compiler, text);
}

/* The variable that holds the tuple of the parameters. */
static mpy__symbol *tuple_name(mpy__walker *walker)
{
    return symbol_of(walker, MPY__TEXT(".type_params"));
}

/* Pushes a function that evaluates `value`, or None if that is NULL. */
static void defer(mpy__walker *walker, mpy__symbol *name, const mpy__node *value)
{
    if (value)
        mpy__make_unit(walker,
                       mpy__add_unit(walker, MPY__UNIT_DEFERRED, value, name, MPY_CODE_BYTECODE),
                       false);
    else
        mpy__do(walker, MPY__DO_LOAD_NONE);
}

void mpy__walk_deferred(mpy__walker *walker, const mpy__node *value)
{
    mpy__mark_line(walker, walker->unit->first_line);
    mpy__walk_expression(walker, value);
}

/* Parameters */

static bool is_tuple(const mpy__node *node)
{
    return node->kind == MPY__NODE_TUPLE ||
           (node->kind == MPY__NODE_CONSTANT && node->literal->tag == MPY__CONSTANT_TUPLE);
}

static void make_parameter(mpy__walker *walker, const mpy__node *node)
{
    mpy__symbol *name = node->parameter.name;
    bool is_plain = node->variant == MPY__PARAMETER_POSITIONAL;
    mpy__do_intrinsic(walker, is_plain ? MPY__INTRINSIC_TYPE_VAR
                              : node->variant == MPY__PARAMETER_VAR_POSITIONAL
                                  ? MPY__INTRINSIC_TYPE_VAR_TUPLE
                                  : MPY__INTRINSIC_PARAM_SPEC);
    mpy__do_named(walker, MPY__DO_LOAD_STRING, name);
    if (is_plain) {
        const mpy__node *limit = node->parameter.annotation;
        bool has_constraints = limit && is_tuple(limit);
        defer(walker, name, has_constraints ? NULL : limit);
        defer(walker, name, has_constraints ? limit : NULL);
    }
    defer(walker, name, node->parameter.default_value);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, is_plain ? 4 : 2);
}

static void make_parameters(mpy__walker *walker, const mpy__node *first)
{
    uint32_t count = 0;
    MPY__EACH (parameter, first) {
        make_parameter(walker, parameter);
        mpy__do(walker, MPY__DO_DUP_TOP);
        mpy__do_variable(walker, MPY__DO_STORE_VARIABLE, parameter->parameter.name);
        count++;
    }
    mpy__do_with(walker, MPY__DO_BUILD_TUPLE, count);
    mpy__do_variable(walker, MPY__DO_STORE_VARIABLE, tuple_name(walker));
}

/* What the scope makes */

static void make_alias(mpy__walker *walker, const mpy__node *node)
{
    mpy__symbol *name = node->definition.name->symbol;
    mpy__do_intrinsic(walker, MPY__INTRINSIC_TYPE_ALIAS);
    mpy__do_named(walker, MPY__DO_LOAD_STRING, name);
    if (node->definition.type_parameters)
        mpy__do_variable(walker, MPY__DO_LOAD_VARIABLE, tuple_name(walker));
    else
        mpy__do(walker, MPY__DO_BUILD_TUPLE);
    defer(walker, name, node->definition.body);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 3);
}

static void make_class(mpy__walker *walker, const mpy__node *node)
{
    mpy__do_variable(walker, MPY__DO_LOAD_VARIABLE, tuple_name(walker));
    mpy__apply_intrinsic(walker, MPY__INTRINSIC_GENERIC_BASE);
    mpy__do_variable(walker, MPY__DO_STORE_VARIABLE, symbol_of(walker, MPY__GENERIC_BASE_NAME));
    mpy__make_definition(walker, node, walker->unit->code_kind, walker->unit->detail_flags);
}

void mpy__store_type_parameters(mpy__walker *walker)
{
    mpy__do_variable(walker, MPY__DO_LOAD_VARIABLE, tuple_name(walker));
    mpy__do_variable(walker, MPY__DO_STORE_VARIABLE,
                     symbol_of(walker, MPY__TEXT("__type_params__")));
}

static void make_function(mpy__walker *walker, const mpy__node *node)
{
    mpy__make_definition(walker, node, walker->unit->code_kind, walker->unit->detail_flags);
    mpy__do(walker, MPY__DO_DUP_TOP);
    mpy__do_variable(walker, MPY__DO_LOAD_VARIABLE, tuple_name(walker));
    mpy__do(walker, MPY__DO_ROT_TWO);
    mpy__do_named(walker, MPY__DO_STORE_ATTR, symbol_of(walker, MPY__TEXT("__type_params__")));
}

/* The scope */

void mpy__walk_type_scope(mpy__walker *walker, const mpy__node *node)
{
    MPY__EACH (each, node->kind == MPY__NODE_FUNCTION ? node->definition.parameters : NULL) {
        if (each->parameter.default_value) {
            mpy__add_parameter(walker, each->parameter.default_value->symbol);
            walker->unit->positional_count++;
        }
    }
    mpy__mark(walker, node);
    make_parameters(walker, node->definition.type_parameters);
    if (node->kind == MPY__NODE_TYPE_ALIAS)
        make_alias(walker, node);
    else if (node->kind == MPY__NODE_CLASS)
        make_class(walker, node);
    else
        make_function(walker, node);
}

void mpy__call_type_scope(mpy__walker *walker, const mpy__node *node, mpy_code_kind code_kind,
                          uint8_t detail_flags)
{
    mpy__symbol *name = symbol_of(walker, MPY__TEXT("<generic parameters>"));
    mpy__unit *scope = mpy__add_unit(walker, MPY__UNIT_TYPE_SCOPE, node, name, code_kind);
    scope->detail_flags = detail_flags;
    mpy__make_unit(walker, scope, false);
    mpy__walk_call(walker, MPY__DO_CALL_FUNCTION, node->definition.lifted, 0);
}

/* On a board the name is None: it can be imported, and annotations are never evaluated. */
void mpy__walk_type_alias(mpy__walker *walker, const mpy__node *node)
{
    if (!walker->compiler->follows_cpython)
        mpy__do(walker, MPY__DO_LOAD_NONE);
    else if (node->definition.type_parameters)
        mpy__call_type_scope(walker, node, MPY_CODE_BYTECODE, 0);
    else
        make_alias(walker, node);
    mpy__walk_store(walker, node->definition.name);
}
