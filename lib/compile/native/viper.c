/* Viper's types, and its operations on raw machine words. */
#include "compile/native/generator.h"

static const char *const type_names[] = {
    [MPY__VIPER_OBJECT] = "object", [MPY__VIPER_BOOL] = "bool",   [MPY__VIPER_INT] = "int",
    [MPY__VIPER_UINT] = "uint",     [MPY__VIPER_PTR] = "ptr",     [MPY__VIPER_PTR8] = "ptr8",
    [MPY__VIPER_PTR16] = "ptr16",   [MPY__VIPER_PTR32] = "ptr32",
};

const char *mpy__viper_type_name(mpy__value_type type)
{
    return type < MPY__COUNT(type_names) ? type_names[type] : "None";
}

mpy__value_type mpy__viper_type_named(const mpy__symbol *name)
{
    for (size_t type = 0; type < MPY__COUNT(type_names); type++)
        if (mpy__text_equal(name->text, mpy__text_of(type_names[type])))
            return (mpy__value_type)type;
    return MPY__TYPE_UNKNOWN;
}

static bool is_integer(mpy__value_type type)
{
    return type == MPY__VIPER_INT || type == MPY__VIPER_UINT;
}

static mpy__value_type type_at(const mpy__codegen *gen, uint32_t depth)
{
    return mpy__gen_peek(gen, depth)->type;
}

static mpy__value_type annotated_type(mpy__codegen *gen, const mpy__annotation *annotation)
{
    if (!annotation)
        return MPY__VIPER_OBJECT;
    if (!annotation->name)
        mpy__syntax_error(gen->compiler, annotation->where, "annotation must be an identifier");
    mpy__value_type type = mpy__viper_type_named(annotation->name);
    if (type == MPY__TYPE_UNKNOWN)
        mpy__compile_fail(gen->compiler, "ViperTypeError", annotation->where, "unknown type '%.*s'",
                          MPY__TEXT_ARGS(annotation->name->text));
    return type;
}

static void declare_parameter(mpy__codegen *gen, const mpy__variable *parameter)
{
    if (parameter->binding == MPY__BINDING_CELL)
        mpy__viper_error(gen, "an inner function can't use the viper parameter '%.*s'",
                         MPY__TEXT_ARGS(parameter->symbol->text));
    gen->locals.items[parameter->slot] = (mpy__native_local){
        .type = annotated_type(gen, parameter->annotation),
        .is_unset = parameter->slot >= gen->unit->positional_count,
    };
}

void mpy__gen_declare_types(mpy__codegen *gen)
{
    const mpy__unit *unit = gen->unit;
    gen->locals.count = 0;
    /* One more, for a class that uses `__class__` as a plain name: that has no slot of its own. */
    for (uint32_t local = 0; local <= unit->slot_count; local++) {
        bool is_known = !gen->is_viper || local < unit->positional_count;
        *MPY__PUSH(gen->compiler, &gen->locals) =
            (mpy__native_local){ .type = is_known ? MPY__VIPER_OBJECT : MPY__TYPE_UNKNOWN };
    }
    if (!gen->is_viper)
        return;
    for (uint32_t i = 0; i < unit->variables.count; i++)
        if (unit->variables.items[i]->is_parameter)
            declare_parameter(gen, unit->variables.items[i]);
    gen->result_type = annotated_type(gen, unit->result);
}

void mpy__gen_expect_object(mpy__codegen *gen, uint32_t depth, const char *role)
{
    mpy__value_type type = type_at(gen, depth);
    if (type != MPY__VIPER_OBJECT)
        mpy__viper_error(gen, "%s must be an object, not '%s'", role, mpy__viper_type_name(type));
}

void mpy__gen_pop_object(mpy__codegen *gen, mpy__reg to, const char *role)
{
    mpy__gen_expect_object(gen, 1, role);
    mpy__gen_pop(gen, to);
}

void mpy__gen_pop_into_object(mpy__codegen *gen)
{
    if (type_at(gen, 1) == MPY__VIPER_OBJECT) {
        mpy__gen_pop(gen, ARG2);
    } else {
        mpy__gen_call_with(gen, MPY__ENTRY_BOX, ARG2, mpy__gen_pop(gen, ARG1));
        EMIT(move, ARG2, RESULT);
    }
}

void mpy__viper_cast(mpy__codegen *gen)
{
    mpy__value_type from = type_at(gen, 1), to = (mpy__value_type)mpy__gen_peek(gen, 2)->value;
    /* A cast that went through a variable has lost its type. */
    if (from > MPY__VIPER_PTR32 || to == MPY__VIPER_OBJECT)
        mpy__gen_unsupported(gen, "casting");
    if (from == MPY__VIPER_OBJECT) {
        mpy__gen_pop(gen, ARG1);
        mpy__gen_drop(gen, 1);
        mpy__gen_call_with(gen, MPY__ENTRY_UNBOX, ARG2, to);
        mpy__gen_push(gen, RESULT, to);
    } else {
        mpy__gen_drop_second(gen);
        mpy__gen_peek(gen, 1)->type = to;
    }
}

void mpy__viper_unary(mpy__codegen *gen, mpy__unary_op op)
{
    mpy__value_type type = type_at(gen, 1);
    if (!is_integer(type))
        mpy__viper_error(gen, "can't do unary op of '%s'", mpy__viper_type_name(type));
    if (op == MPY__OP_NOT)
        mpy__viper_error(gen, "'not' not implemented");
    if (op == MPY__OP_POSITIVE)
        return;

    mpy__gen_pop(gen, RESULT);
    if (op == MPY__OP_NEGATIVE) {
        EMIT(negate, RESULT);
    } else if (gen->as.target->invert) {
        EMIT(invert, RESULT);
    } else {
        EMIT(set, ARG2, -1);
        EMIT(compute, MPY__ALU_XOR, RESULT, ARG2);
    }
    mpy__gen_push(gen, RESULT, type);
}

/* Leaves the left operand in the second argument register, and returns that of the right. */
static mpy__reg pop_operands(mpy__codegen *gen)
{
    mpy__reg right = mpy__gen_take(gen, ARG3, MPY__REG_SET(RESULT) | MPY__REG_SET(ARG2));
    mpy__gen_pop(gen, ARG2);
    return right;
}

static void arithmetic(mpy__codegen *gen, mpy__alu_op op)
{
    mpy__value_type type = type_at(gen, 2);
    EMIT(compute, op, ARG2, pop_operands(gen));
    mpy__gen_push(gen, ARG2, type);
}

static void shift(mpy__codegen *gen, mpy__alu_op op)
{
    if (!gen->as.target->has_fixed_operands) {
        arithmetic(gen, op);
        return;
    }
    mpy__gen_pop(gen, gen->as.target->shift_count);
    mpy__value_type type = mpy__gen_pop(gen, RESULT);
    EMIT(compute, op, RESULT, gen->as.target->shift_count);
    mpy__gen_push(gen, RESULT, type);
}

static void divide(mpy__codegen *gen, mpy__native_entry entry)
{
    if (type_at(gen, 2) != MPY__VIPER_INT)
        mpy__viper_error(gen, "div/mod not implemented for uint");
    mpy__gen_pop(gen, ARG2);
    mpy__gen_pop(gen, ARG1);
    mpy__gen_call(gen, entry);
    mpy__gen_push(gen, RESULT, MPY__VIPER_INT);
}

static void compare(mpy__codegen *gen, mpy__binary_op op)
{
    mpy__value_type type = type_at(gen, 2);
    if (type != type_at(gen, 1))
        mpy__viper_error(gen, "comparison of int and uint");
    mpy__reg right = pop_operands(gen);
    mpy__gen_spill(gen, RESULT);
    EMIT(compare, op, type == MPY__VIPER_INT, ARG2, right);
    mpy__gen_push(gen, RESULT, MPY__VIPER_BOOL);
}

void mpy__viper_binary(mpy__codegen *gen, mpy__binary_op op)
{
    mpy__value_type left = type_at(gen, 2), right = type_at(gen, 1);
    if (!is_integer(left) || !is_integer(right))
        mpy__viper_error(gen, "can't do binary op between '%s' and '%s'",
                         mpy__viper_type_name(left), mpy__viper_type_name(right));
    switch (mpy__op_plain(op)) {
    case MPY__OP_ADD:
        arithmetic(gen, MPY__ALU_ADD);
        break;
    case MPY__OP_SUBTRACT:
        arithmetic(gen, MPY__ALU_SUBTRACT);
        break;
    case MPY__OP_MULTIPLY:
        arithmetic(gen, MPY__ALU_MULTIPLY);
        break;
    case MPY__OP_AND:
        arithmetic(gen, MPY__ALU_AND);
        break;
    case MPY__OP_OR:
        arithmetic(gen, MPY__ALU_OR);
        break;
    case MPY__OP_XOR:
        arithmetic(gen, MPY__ALU_XOR);
        break;
    case MPY__OP_SHIFT_LEFT:
        shift(gen, MPY__ALU_SHIFT_LEFT);
        break;
    case MPY__OP_SHIFT_RIGHT:
        shift(gen,
              left == MPY__VIPER_INT ? MPY__ALU_SHIFT_RIGHT_SIGNED : MPY__ALU_SHIFT_RIGHT_LOGICAL);
        break;
    case MPY__OP_FLOOR_DIVIDE:
        divide(gen, MPY__ENTRY_FLOOR_DIVIDE);
        break;
    case MPY__OP_MODULO:
        divide(gen, MPY__ENTRY_MODULO);
        break;
    default:
        /* MicroPython's wording has a gap where the operator should be, and its tests expect it. */
        if (!mpy__op_is_comparison(op))
            mpy__viper_error(gen, "binary op  not implemented");
        compare(gen, op);
    }
}

/* The pointer lies under its index. `access` words the error. */
static mpy__width element_width(mpy__codegen *gen, const char *access)
{
    mpy__value_type pointer = type_at(gen, 2);
    if (pointer < MPY__VIPER_PTR8 || pointer > MPY__VIPER_PTR32)
        mpy__viper_error(gen, "can't %s '%s'", access, mpy__viper_type_name(pointer));
    return (mpy__width)(pointer - MPY__VIPER_PTR8);
}

static void check_index(mpy__codegen *gen, const char *access)
{
    mpy__value_type index = type_at(gen, 1);
    if (!is_integer(index))
        mpy__viper_error(gen, "can't %s with '%s' index", access, mpy__viper_type_name(index));
}

static bool pop_constant_index(mpy__codegen *gen, int32_t *index)
{
    const mpy__stack_entry *top = mpy__gen_peek(gen, 1);
    if (top->place < MPY__PENDING_NULL || top->type != MPY__VIPER_INT)
        return false;
    *index = (int32_t)top->value;
    mpy__gen_drop(gen, 1);
    return true;
}

void mpy__viper_load(mpy__codegen *gen)
{
    mpy__width width = element_width(gen, "load from");
    check_index(gen, "load");
    int32_t constant;
    if (pop_constant_index(gen, &constant)) {
        mpy__reg base = mpy__gen_take(gen, ARG1, MPY__REG_SET(ARG2));
        mpy__gen_spill(gen, RESULT);
        EMIT(load, width, RESULT, base, constant);
    } else {
        mpy__reg index = mpy__gen_take(gen, ARG2, MPY__REG_SET(ARG1));
        mpy__gen_pop(gen, ARG1);
        mpy__gen_spill(gen, RESULT);
        EMIT(load_indexed, width, RESULT, ARG1, index);
    }
    mpy__gen_push(gen, RESULT, MPY__VIPER_INT);
}

static mpy__reg take_value_to_store(mpy__codegen *gen, mpy__reg base, mpy__reg index)
{
    bool is_fixed = gen->as.target->has_fixed_operands;
    return mpy__gen_take(gen, ARG3,
                         is_fixed ? UINT32_MAX : MPY__REG_SET(base) | MPY__REG_SET(index));
}

void mpy__viper_store(mpy__codegen *gen)
{
    mpy__width width = element_width(gen, "store to");
    mpy__value_type type = type_at(gen, 3);
    if (type != MPY__VIPER_BOOL && !is_integer(type))
        mpy__viper_error(gen, "can't store '%s'", mpy__viper_type_name(type));
    check_index(gen, "store");

    int32_t constant;
    if (pop_constant_index(gen, &constant)) {
        mpy__reg base = mpy__gen_take(gen, ARG1, MPY__REG_SET(ARG2) | MPY__REG_SET(ARG3));
        EMIT(store, width, base, constant, take_value_to_store(gen, base, ARG2));
    } else {
        mpy__reg index = mpy__gen_take(gen, ARG2, MPY__REG_SET(ARG1) | MPY__REG_SET(ARG3));
        mpy__gen_pop(gen, ARG1);
        EMIT(store_indexed, width, ARG1, index, take_value_to_store(gen, ARG1, index));
    }
}

void mpy__viper_pop_result(mpy__codegen *gen)
{
    mpy__value_type type = type_at(gen, 1), expected = gen->result_type;
    bool is_raw = expected != MPY__VIPER_OBJECT;
    if (type == expected) {
        mpy__gen_pop(gen, is_raw ? ARG1 : OWN_RESULT);
    } else if (type != MPY__VIPER_NONE) {
        mpy__viper_error(gen, "return expected '%s' but got '%s'", mpy__viper_type_name(expected),
                         mpy__viper_type_name(type));
    } else {
        mpy__gen_drop(gen, 1);
        if (is_raw)
            EMIT(set, ARG1, 0);
        else
            mpy__gen_load_word(gen, OWN_RESULT, gen->roles->table, MPY__ENTRY_NONE);
    }
    if (is_raw) {
        mpy__gen_call_with(gen, MPY__ENTRY_BOX, ARG2, expected);
        mpy__gen_move_if_apart(gen, OWN_RESULT, RESULT);
    }
}
