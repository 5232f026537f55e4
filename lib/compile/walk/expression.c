/* Names, constants, operators and conditions. */
#include "compile/walk/walk.h"
#include "compile/warning.h"

MPY__NOINLINE void mpy__do_variable(mpy__walker *walker, mpy__operation_code code,
                                    mpy__symbol *symbol)
{
    symbol = mpy__mangled(walker, symbol);
    mpy__variable *variable = mpy__mention(walker->compiler, walker->unit, symbol);
    if (code != MPY__DO_LOAD_VARIABLE)
        mpy__bind(variable);
    variable->uses |= code == MPY__DO_LOAD_VARIABLE ? MPY__USE_LOAD : MPY__USE_ASSIGNMENT;
    mpy__do_with(walker, code, variable->order);
}

/* The commonest operation of all. For a variable that is known already, it calls nothing. */
MPY__INLINE void load_variable(mpy__walker *walker, mpy__symbol *symbol)
{
    mpy__variable *variable = mpy__mentioned(walker->unit, symbol);
    if (!variable || walker->unit->mangling_class ||
        walker->operations.count == walker->operations.capacity)
        return mpy__do_variable(walker, MPY__DO_LOAD_VARIABLE, symbol);
    variable->uses |= MPY__USE_LOAD;
    walker->operations.items[walker->operations.count++] =
        (mpy__record){ MPY__DO_LOAD_VARIABLE, .count = variable->order };
}

void mpy__do_temporary(mpy__walker *walker, mpy__operation_code code, uint32_t number)
{
    while (walker->unit->temporaries.count <= number)
        mpy__add_temporary(walker->compiler, walker->unit);
    mpy__do_with(walker, code, number)->number = MPY__RECORD_TEMPORARY;
}

/* Constants */

/* Loads a constant without the table, if there is an instruction for it. */
static bool load_directly(mpy__walker *walker, const mpy__node *node)
{
    const mpy__literal *literal = node->literal;
    if (literal->tag == MPY__CONSTANT_STR && literal->symbol) {
        if (literal->symbol->qstr == 0)
            mpy__check_encoding(walker->compiler, literal->text, node->where);
        mpy__do_named(walker, MPY__DO_LOAD_STRING, literal->symbol);
    } else if (literal->tag == MPY__CONSTANT_NONE) {
        mpy__do(walker, MPY__DO_LOAD_NONE);
    } else if (literal->tag == MPY__CONSTANT_TRUE) {
        mpy__do(walker, MPY__DO_LOAD_TRUE);
    } else if (literal->tag == MPY__CONSTANT_FALSE) {
        mpy__do(walker, MPY__DO_LOAD_FALSE);
    } else if (literal->tag == MPY__CONSTANT_TUPLE && literal->count == 0 &&
               !walker->compiler->follows_cpython) {
        mpy__do(walker, MPY__DO_BUILD_TUPLE);
    } else {
        return false;
    }
    return true;
}

static void walk_constant(mpy__walker *walker, const mpy__node *node)
{
    if (node->literal->is_small) {
        mpy__do_integer(walker, mpy__literal_small_value(node->literal));
    } else if (node->is_substitution || !load_directly(walker, node)) {
        uint32_t index = mpy__constant_index(walker->compiler, node->literal, node->where);
        mpy__do_with(walker, MPY__DO_LOAD_CONSTANT, index);
    }
}

/* Conditions */

/* Only the truth of an `and` or `or` matters here, so no operand stays on the stack. */
static void walk_logic_condition(mpy__walker *walker, const mpy__node *node, bool truth,
                                 uint32_t label)
{
    bool deciding_truth = node->kind == MPY__NODE_OR;
    uint32_t decided = truth == deciding_truth ? label : mpy__new_label(walker);
    const mpy__node *operand = node->list.first;
    for (; operand->next; operand = operand->next)
        mpy__walk_condition(walker, operand, deciding_truth, decided);
    mpy__walk_condition(walker, operand, truth, label);
    if (decided != label)
        mpy__place_label(walker, decided);
}

void mpy__walk_condition(mpy__walker *walker, const mpy__node *node, bool truth, uint32_t label)
{
    mpy__check_depth(walker->compiler, &node->where);
    if (node->kind == MPY__NODE_CONSTANT) {
        if (mpy__literal_is_true(node->literal) == truth)
            mpy__do_with(walker, MPY__DO_JUMP, label);
    } else if (node->kind == MPY__NODE_UNARY && node->variant == MPY__OP_NOT) {
        mpy__walk_condition(walker, node->operand, !truth, label);
    } else if (node->kind == MPY__NODE_OR || node->kind == MPY__NODE_AND) {
        walk_logic_condition(walker, node, truth, label);
    } else {
        mpy__walk_expression(walker, node);
        mpy__do_with(walker, MPY__DO_POP_JUMP_IF, label)->variant = truth;
    }
}

/* Operators */

/* Jumps to `end` with the operand's value if it has that truth. `a and b or c` tests a just once.
 */
static void walk_deciding_operand(mpy__walker *walker, const mpy__node *node, bool truth,
                                  uint32_t end)
{
    if (node->kind != (truth ? MPY__NODE_AND : MPY__NODE_OR) ||
        !walker->compiler->follows_cpython) {
        mpy__walk_expression(walker, node);
        mpy__do_with(walker, MPY__DO_JUMP_IF_OR_POP, end)->variant = truth;
        return;
    }
    uint32_t undecided = mpy__new_label(walker);
    const mpy__node *operand = node->list.first;
    for (; operand->next; operand = operand->next)
        mpy__walk_condition(walker, operand, !truth, undecided);
    mpy__walk_expression(walker, operand);
    mpy__do_with(walker, MPY__DO_JUMP_IF_OR_POP, end)->variant = truth;
    mpy__place_label(walker, undecided);
}

static MPY__NOINLINE void walk_logic(mpy__walker *walker, const mpy__node *node)
{
    uint32_t end = mpy__new_label(walker);
    bool deciding_truth = node->kind == MPY__NODE_OR;
    const mpy__node *operand = node->list.first;
    for (; operand->next; operand = operand->next)
        walk_deciding_operand(walker, operand, deciding_truth, end);
    mpy__walk_expression(walker, operand);
    mpy__place_label(walker, end);
}

static void join(mpy__walker *walker, const mpy__node *operand)
{
    mpy__do_with(walker, MPY__DO_BINARY, operand->is_negated)->variant = operand->joiner;
}

static MPY__NOINLINE void walk_chain(mpy__walker *walker, const mpy__node *node)
{
    mpy__walk_expression(walker, node->list.first);
    MPY__EACH (operand, node->list.first->next) {
        mpy__walk_expression(walker, operand);
        join(walker, operand);
    }
}

/* `a < b < c` keeps a copy of b under the first result, and drops it if that is false. */
static MPY__NOINLINE void walk_comparisons(mpy__walker *walker, const mpy__node *node)
{
    uint32_t failed = mpy__new_label(walker), end = mpy__new_label(walker);
    mpy__walk_expression(walker, node->list.first);
    MPY__EACH (operand, node->list.first->next) {
        mpy__walk_expression(walker, operand);
        if (operand->next) {
            mpy__do(walker, MPY__DO_DUP_TOP);
            mpy__do(walker, MPY__DO_ROT_THREE);
        }
        join(walker, operand);
        if (operand->next)
            mpy__do_with(walker, MPY__DO_JUMP_IF_OR_POP, failed);
    }
    mpy__do_with(walker, MPY__DO_JUMP, end);
    mpy__place_label(walker, failed);
    mpy__record *kept = mpy__do(walker, MPY__DO_ADJUST_DEPTH);
    kept->integer = 1;
    kept->variant = 1;
    mpy__do(walker, MPY__DO_ROT_TWO);
    mpy__do(walker, MPY__DO_POP_TOP);
    mpy__place_label(walker, end);
}

static MPY__NOINLINE void walk_conditional(mpy__walker *walker, const mpy__node *node)
{
    uint32_t end = mpy__new_label(walker);
    for (; node->kind == MPY__NODE_CONDITIONAL; node = node->branch.otherwise) {
        uint32_t otherwise = mpy__new_label(walker);
        mpy__mark(walker, node);
        mpy__walk_condition(walker, node->branch.condition, false, otherwise);
        mpy__walk_expression(walker, node->branch.then);
        mpy__do_with(walker, MPY__DO_JUMP, end);
        mpy__place_label(walker, otherwise);
        mpy__adjust_depth(walker, -1);
    }
    mpy__walk_expression(walker, node);
    mpy__place_label(walker, end);
}

/* The rest */

static MPY__NOINLINE void walk_walrus(mpy__walker *walker, const mpy__node *node)
{
    const mpy__node *target = node->pair.left;
    if (mpy__is_pedantic(walker->compiler) &&
        (target->kind != MPY__NODE_NAME || target->is_grouped))
        mpy__syntax_error(walker->compiler, target->where,
                          "cannot use assignment expressions with %s",
                          mpy__expression_name(target));
    if (target->kind != MPY__NODE_NAME)
        mpy__syntax_error(walker->compiler, target->where, "can't assign to expression");
    if (mpy__scope_of(walker->unit) == MPY__SCOPE_OF_ANNOTATION)
        mpy__syntax_error(walker->compiler, node->where,
                          "named expression cannot be used within an annotation");
    mpy__walk_expression(walker, node->pair.right);
    mpy__do(walker, MPY__DO_DUP_TOP);
    if (walker->unit->kind == MPY__UNIT_COMPREHENSION)
        mpy__declare_walrus_target(walker->compiler, walker->unit,
                                   mpy__mangled(walker, target->symbol), target->where);
    mpy__do_variable(walker, MPY__DO_STORE_VARIABLE, target->symbol);
}

/* `"{}".format(value)` does as well, but makes a str even of a number. */
static MPY__NOINLINE void walk_snapshot(mpy__walker *walker, const mpy__node *value)
{
    mpy__compiler *compiler = walker->compiler;
    bool has_intrinsic = compiler->follows_cpython && walker->unit->code_kind == MPY_CODE_BYTECODE;
    if (has_intrinsic) {
        mpy__do_intrinsic(walker, MPY__INTRINSIC_SNAPSHOT);
    } else {
        mpy__do_named(walker, MPY__DO_LOAD_STRING, mpy__intern(compiler, MPY__TEXT("{}")));
        mpy__do_named(walker, MPY__DO_LOAD_METHOD, mpy__intern(compiler, MPY__TEXT("format")));
    }
    mpy__walk_expression(walker, value);
    mpy__do_with(walker, has_intrinsic ? MPY__DO_CALL_FUNCTION : MPY__DO_CALL_METHOD, 1);
}

static MPY__NOINLINE void walk_slice(mpy__walker *walker, const mpy__node *node)
{
    mpy__walk_optional(walker, node->slice.start);
    mpy__walk_optional(walker, node->slice.stop);
    if (node->slice.step)
        mpy__walk_expression(walker, node->slice.step);
    mpy__do_with(walker, MPY__DO_BUILD_SLICE, node->slice.step ? 3 : 2);
}

void mpy__walk_optional(mpy__walker *walker, const mpy__node *node)
{
    if (node)
        mpy__walk_expression(walker, node);
    else
        mpy__do(walker, MPY__DO_LOAD_NONE);
}

/* Any expression but a name. */
static MPY__NOINLINE void walk_compound(mpy__walker *walker, const mpy__node *node)
{
    mpy__check_depth(walker->compiler, &node->where);
    mpy__mark(walker, node);
    switch (node->kind) {
    case MPY__NODE_CONSTANT:
        return walk_constant(walker, node);
    case MPY__NODE_POSTFIX:
        if (mpy__wants_warnings(walker->compiler))
            mpy__warn_of_postfix(walker->compiler, node);
        return mpy__walk_postfix(walker, node, NULL);
    case MPY__NODE_OR:
    case MPY__NODE_AND:
        return walk_logic(walker, node);
    case MPY__NODE_COMPARISON:
        if (mpy__wants_warnings(walker->compiler))
            mpy__warn_of_comparison(walker->compiler, node);
        return node->list.count > 2 ? walk_comparisons(walker, node) : walk_chain(walker, node);
    case MPY__NODE_ARITHMETIC:
        return walk_chain(walker, node);
    case MPY__NODE_UNARY:
        mpy__walk_expression(walker, node->operand);
        mpy__do(walker, MPY__DO_UNARY)->variant = node->variant;
        return;
    case MPY__NODE_CONDITIONAL:
        return walk_conditional(walker, node);
    case MPY__NODE_WALRUS:
        return walk_walrus(walker, node);
    case MPY__NODE_TUPLE ... MPY__NODE_DICT:
        return mpy__walk_display(walker, node);
    case MPY__NODE_COMPREHENSION:
        return mpy__walk_comprehension(walker, node);
    case MPY__NODE_LAMBDA:
        return mpy__walk_lambda(walker, node);
    case MPY__NODE_YIELD ... MPY__NODE_AWAIT:
        return mpy__walk_suspension(walker, node);
    case MPY__NODE_SLICE:
        return walk_slice(walker, node);
    case MPY__NODE_SNAPSHOT:
        return walk_snapshot(walker, node->operand);
    case MPY__NODE_ONLY_ITEM:
        mpy__walk_expression(walker, node->operand);
        mpy__do_with(walker, MPY__DO_UNPACK_SEQUENCE, 1);
        return;
    case MPY__NODE_ENTRY:
        return mpy__walk_entry(walker, node);
    default:
        mpy__syntax_error(walker->compiler, node->where, "*x must be assignment target");
    }
}

static inline void walk_expression(mpy__walker *walker, const mpy__node *node)
{
    if (node->kind == MPY__NODE_NAME)
        load_variable(walker, node->symbol);
    else
        walk_compound(walker, node);
}

/* A function that mentions `super` has the cell of __class__, for super() to find as it runs. */
static void prepare_name(mpy__walker *walker, const mpy__node *node)
{
    mpy__compiler *compiler = walker->compiler;
    mpy__mark(walker, node);
    if (mpy__is_word(compiler, node, MPY__WORD_SUPER) && mpy__is_function_like(walker->unit))
        mpy__mention(compiler, walker->unit, compiler->words[MPY__WORD_CLASS]);
}

/* For libmpy, and for machine code. */
static MPY__NOINLINE void walk_with_position(mpy__walker *walker, const mpy__node *node)
{
    uint32_t outer_line = walker->line;
    if (node->kind == MPY__NODE_NAME && walker->compiler->follows_cpython)
        prepare_name(walker, node);
    if (walker->unit->code_kind == MPY_CODE_BYTECODE)
        walk_expression(walker, node);
    else
        mpy__walk_located(walker, node, walk_expression);
    mpy__mark_line(walker, outer_line);
}

MPY__NOINLINE void mpy__walk_expression(mpy__walker *walker, const mpy__node *node)
{
    if (walker->tracks_positions)
        walk_with_position(walker, node);
    else
        walk_expression(walker, node);
}
