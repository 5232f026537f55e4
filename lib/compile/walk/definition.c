/* What a unit does to make the functions and classes inside it. Their bodies are walked later. */
#include "compile/walk/walk.h"

static mpy__scope_kind scope_of(mpy__unit_kind kind, const mpy__node *node)
{
    switch (kind) {
    case MPY__UNIT_CLASS:
        return MPY__SCOPE_OF_CLASS;
    case MPY__UNIT_FUNCTION:
    case MPY__UNIT_LAMBDA:
        return MPY__SCOPE_OF_FUNCTION;
    case MPY__UNIT_COMPREHENSION:
        return node->variant == MPY__NODE_TUPLE ? MPY__SCOPE_OF_GENERATOR
                                                : MPY__SCOPE_OF_COMPREHENSION;
    default:
        return MPY__SCOPE_OF_ANNOTATION;
    }
}

mpy__unit *mpy__add_unit(mpy__walker *walker, mpy__unit_kind kind, const mpy__node *node,
                         mpy__symbol *name, mpy_code_kind code_kind)
{
    mpy__unit *unit = mpy__scratch(walker->compiler, sizeof *unit);
    *unit =
        (mpy__unit){ .kind = (uint8_t)kind,
                     .scope = (uint8_t)scope_of(kind, node),
                     .code_kind = (uint8_t)code_kind,
                     .region = kind == MPY__UNIT_FUNCTION ? (mpy__region *)&node->definition.region
                                                          : walker->region,
                     .name = name,
                     .where = node->where,
                     .node = node,
                     .first_line = node->line != 0 ? node->line : walker->line,
                     .mangling_class = walker->unit->mangling_class,
                     .parent = walker->unit,
                     .depth = (uint16_t)(walker->unit->depth + 1) };
    mpy__region_hold(walker->compiler, unit->region);
    if (kind == MPY__UNIT_CLASS && mpy__dialect_mangles_names(walker->compiler->options->dialect))
        unit->mangling_class = name;
    if (unit->depth >= MPY__NESTING_LIMIT)
        mpy__fail_too_deep(walker->compiler, node->where);
    walker->last_unit = walker->last_unit->next = unit;
    return unit;
}

void mpy__make_unit(mpy__walker *walker, mpy__unit *child, bool has_defaults)
{
    mpy__record *operation = mpy__do(walker, MPY__DO_MAKE_FUNCTION);
    operation->variant = has_defaults;
    operation->count = walker->unit->children.count;
    *MPY__PUSH_OWN(walker->compiler, &walker->unit->children) = child;
}

/* Default values */

static bool has_default(const mpy__node *parameter, bool is_keyword_only)
{
    return parameter->parameter.default_value &&
           (parameter->variant == MPY__PARAMETER_KEYWORD_ONLY) == is_keyword_only;
}

static void walk_positional_defaults(mpy__walker *walker, mpy__unit *child, const mpy__node *first)
{
    MPY__EACH (parameter, first) {
        if (has_default(parameter, false)) {
            mpy__walk_expression(walker, parameter->parameter.default_value);
            child->default_count++;
        }
    }
    mpy__do_with(walker, child->default_count ? MPY__DO_BUILD_TUPLE : MPY__DO_LOAD_NULL,
                 child->default_count);
}

static void walk_keyword_defaults(mpy__walker *walker, mpy__unit *child, const mpy__node *first)
{
    MPY__EACH (parameter, first)
        if (has_default(parameter, true))
            child->flags |= MPY__SCOPE_KEYWORD_DEFAULTS;
    mpy__do(walker,
            child->flags & MPY__SCOPE_KEYWORD_DEFAULTS ? MPY__DO_BUILD_MAP : MPY__DO_LOAD_NULL);
    MPY__EACH (parameter, first) {
        if (has_default(parameter, true)) {
            mpy__walk_expression(walker, parameter->parameter.default_value);
            mpy__do_named(walker, MPY__DO_LOAD_STRING,
                          mpy__mangled(walker, parameter->parameter.name));
            mpy__do(walker, MPY__DO_STORE_MAP);
        }
    }
}

static void make_function(mpy__walker *walker, mpy__unit *child)
{
    const mpy__node *first = child->node->definition.parameters;
    while (first && !first->parameter.default_value)
        first = first->next;
    if (first) {
        walk_positional_defaults(walker, child, first);
        walk_keyword_defaults(walker, child, first);
    }
    mpy__make_unit(walker, child, first != NULL);
    mpy__annotate_function(walker, child);
}

static void make_class(mpy__walker *walker, mpy__unit *child)
{
    mpy__do(walker, MPY__DO_LOAD_BUILD_CLASS);
    mpy__make_unit(walker, child, false);
    mpy__do_named(walker, MPY__DO_LOAD_STRING, child->name);
    mpy__walk_call(walker, MPY__DO_CALL_FUNCTION, child->node->definition.parameters, 2);
}

/* Decorators */

static bool chooses_code_kind(const mpy__compiler *compiler, const mpy__node *decorator)
{
    const mpy__node *head = decorator->kind == MPY__NODE_POSTFIX ? decorator->pair.left : decorator;
    return mpy__is_word(compiler, head, MPY__WORD_MICROPYTHON);
}

/* The x of `@micropython.x` or `@micropython.x(...)`, or "". */
static mpy__text code_kind_name(const mpy__node *decorator)
{
    const mpy__node *name = decorator->kind == MPY__NODE_POSTFIX ? decorator->pair.right : NULL;
    if (!name || name->kind != MPY__NODE_ATTRIBUTE ||
        (name->next && name->next->kind != MPY__NODE_CALL))
        return MPY__TEXT("");
    return name->symbol->text;
}

static mpy_code_kind chosen_code_kind(mpy__compiler *compiler, const mpy__node *decorator)
{
    static const struct {
        const char *name;
        mpy_code_kind kind;
    } kinds[] = {
        { "bytecode", MPY_CODE_BYTECODE }, { "native", MPY_CODE_NATIVE },
        { "viper", MPY_CODE_VIPER },       { "asm_thumb", MPY_CODE_ASM },
        { "asm_xtensa", MPY_CODE_ASM },    { "asm_rv32", MPY_CODE_ASM },
    };
    for (size_t i = 0; i < MPY__COUNT(kinds); i++)
        if (mpy__text_equal(code_kind_name(decorator), mpy__text_of(kinds[i].name)))
            return mpy__usable_code_kind(compiler, kinds[i].kind, decorator->where);
    mpy__syntax_error(compiler, decorator->where, "invalid micropython decorator");
}

/* Pushes the ordinary decorators and counts them. The others set `code_kind`. */
static uint32_t walk_decorators(mpy__walker *walker, const mpy__node *first,
                                mpy_code_kind *code_kind)
{
    uint32_t count = 0;
    MPY__EACH (decorator, first) {
        if (chooses_code_kind(walker->compiler, decorator)) {
            *code_kind = chosen_code_kind(walker->compiler, decorator);
            continue;
        }
        if (decorator->kind == MPY__NODE_POSTFIX)
            mpy__walk_trailers_singly(walker, decorator, NULL);
        else
            mpy__walk_expression(walker, decorator);
        count++;
    }
    return count;
}

void mpy__make_definition(mpy__walker *walker, const mpy__node *node, mpy_code_kind code_kind,
                          uint8_t detail_flags)
{
    bool is_class = node->kind == MPY__NODE_CLASS;
    mpy__unit *child = mpy__add_unit(walker, is_class ? MPY__UNIT_CLASS : MPY__UNIT_FUNCTION, node,
                                     node->definition.name->symbol, code_kind);
    child->detail_flags |= detail_flags;
    if (is_class)
        make_class(walker, child);
    else
        make_function(walker, child);
}

void mpy__walk_definition(mpy__walker *walker, const mpy__node *node)
{
    mpy_code_kind code_kind = walker->unit->code_kind;
    uint32_t decorator_count = walk_decorators(walker, node->definition.decorators, &code_kind);
    mpy__symbol *name = node->definition.name->symbol;
    const mpy__variable *variable = mpy__mentioned(walker->unit, mpy__mangled(walker, name));
    bool is_global = variable && variable->binding == MPY__BINDING_DECLARED_GLOBAL;
    uint8_t detail_flags = is_global ? MPY__CODE_GLOBAL : 0;
    if (node->definition.type_parameters)
        mpy__call_type_scope(walker, node, code_kind, detail_flags);
    else
        mpy__make_definition(walker, node, code_kind, detail_flags);
    while (decorator_count-- > 0)
        mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 1);
    mpy__do_variable(walker, MPY__DO_STORE_VARIABLE, name);
}

void mpy__walk_lambda(mpy__walker *walker, const mpy__node *node)
{
    mpy__symbol *name = walker->compiler->words[MPY__WORD_LAMBDA];
    make_function(walker,
                  mpy__add_unit(walker, MPY__UNIT_LAMBDA, node, name, walker->unit->code_kind));
}
