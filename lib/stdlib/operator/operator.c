/* The operator module: Python's operators as functions. */
#include "object/class/lookup.h"
#include "object/number/int.h"
#include "runtime/key.h"
#include "stdlib/modules.h"
#include "stdlib/operator/getters.h"
#include "vm/fast_paths.h"

#define OPERATOR(name, result)                                                       \
    static mpy__obj operator_##name(MPY__UNUSED mpy_vm *vm, MPY__UNUSED size_t argc, \
                                    const mpy__obj *argv)                            \
    {                                                                                \
        return (result);                                                             \
    }

#define UNARY(name, op) OPERATOR(name, mpy__unary(vm, MPY__OP_##op, argv[0]))
#define BINARY(name, op) OPERATOR(name, binary(vm, MPY__OP_##op, argv[0], argv[1]))

/* `op` is a constant, so only its own fast path is compiled in. */
MPY__INLINE mpy__obj binary(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    mpy__obj result;
    if ((op == MPY__OP_ADD && mpy__fast_add(left, right, &result)) ||
        (op == MPY__OP_SUBTRACT && mpy__fast_subtract(left, right, &result)) ||
        (op == MPY__OP_MULTIPLY && mpy__fast_multiply(left, right, &result)) ||
        (op == MPY__OP_XOR && mpy__fast_xor(left, right, &result)))
        return result;
    return mpy__binary(vm, op, left, right);
}

static mpy__obj concatenate(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    if (mpy__is_dict(left) || !mpy__type_find(vm, mpy__type_of(left), MPY_QSTR___getitem__))
        mpy__raise(vm, &mpy__type_TypeError, "'%s' object can't be concatenated",
                   mpy__type_name_of(vm, left));
    return mpy__binary(vm, op, left, right);
}

static mpy__obj store(mpy_vm *vm, mpy__obj container, mpy__obj key, mpy__obj value)
{
    mpy__set_item(vm, container, key, value);
    return MPY__NONE;
}

UNARY(abs, ABS)
UNARY(neg, NEGATIVE)
UNARY(pos, POSITIVE)
UNARY(inv, INVERT)
UNARY(invert, INVERT)
UNARY(not_, NOT)
BINARY(lt, LESS)
BINARY(le, LESS_EQUAL)
BINARY(eq, EQUAL)
BINARY(ne, NOT_EQUAL)
BINARY(ge, GREATER_EQUAL)
BINARY(gt, GREATER)
BINARY(is_, IS)
BINARY(add, ADD)
BINARY(sub, SUBTRACT)
BINARY(mul, MULTIPLY)
BINARY(matmul, MATRIX_MULTIPLY)
BINARY(floordiv, FLOOR_DIVIDE)
BINARY(truediv, TRUE_DIVIDE)
BINARY(mod, MODULO)
BINARY(pow, POWER)
BINARY(lshift, SHIFT_LEFT)
BINARY(rshift, SHIFT_RIGHT)
BINARY(and_, AND)
BINARY(or_, OR)
BINARY(xor, XOR)
BINARY(iadd, INPLACE_ADD)
BINARY(isub, INPLACE_SUBTRACT)
BINARY(imul, INPLACE_MULTIPLY)
BINARY(imatmul, INPLACE_MATRIX_MULTIPLY)
BINARY(ifloordiv, INPLACE_FLOOR_DIVIDE)
BINARY(itruediv, INPLACE_TRUE_DIVIDE)
BINARY(imod, INPLACE_MODULO)
BINARY(ipow, INPLACE_POWER)
BINARY(ilshift, INPLACE_SHIFT_LEFT)
BINARY(irshift, INPLACE_SHIFT_RIGHT)
BINARY(iand, INPLACE_AND)
BINARY(ior, INPLACE_OR)
BINARY(ixor, INPLACE_XOR)
OPERATOR(truth, mpy__bool(mpy__is_true(vm, argv[0])))
OPERATOR(is_not, mpy__bool(argv[0] != argv[1]))
OPERATOR(is_none, mpy__bool(argv[0] == MPY__NONE))
OPERATOR(is_not_none, mpy__bool(argv[0] != MPY__NONE))
OPERATOR(index, mpy__index_of(vm, argv[0]))
OPERATOR(concat, concatenate(vm, MPY__OP_ADD, argv[0], argv[1]))
OPERATOR(iconcat, concatenate(vm, MPY__OP_INPLACE_ADD, argv[0], argv[1]))
OPERATOR(contains, mpy__bool(mpy__contains(vm, argv[0], argv[1])))
OPERATOR(getitem, mpy__get_item(vm, argv[0], argv[1]))
OPERATOR(setitem, store(vm, argv[0], argv[1], argv[2]))
OPERATOR(delitem, store(vm, argv[0], argv[1], MPY__NULL))

/* countOf(iterable, item) */
static mpy__obj operator_count_of(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int64_t count = 0;
    mpy__cursor cursor = mpy__cursor_start(vm, argv[0]);
    for (mpy__obj item; (item = mpy__cursor_step(vm, &cursor));)
        count += mpy__key_equal(vm, item, argv[1]);
    return mpy__small(count);
}

/* indexOf(iterable, item) */
static mpy__obj operator_index_of(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int64_t index = 0;
    mpy__cursor cursor = mpy__cursor_start(vm, argv[0]);
    for (mpy__obj item; (item = mpy__cursor_step(vm, &cursor)); index++)
        if (mpy__key_equal(vm, item, argv[1]))
            return mpy__small(index);
    mpy__raise(vm, &mpy__type_ValueError, "sequence.index(x): x not in sequence");
}

typedef struct question {
    mpy__obj object;
    mpy__obj method;
    mpy__obj answer;
} question;

static void call_method(mpy_vm *vm, void *context)
{
    question *job = context;
    job->answer = mpy__call_special(vm, job->object, job->method, 0, NULL);
}

/* MPY__NULL if the object has no such method, or that raises TypeError. */
static mpy__obj ask(mpy_vm *vm, mpy__obj object, mpy__obj method)
{
    question job = { object, method, MPY__NULL };
    mpy__catch(vm, &mpy__type_TypeError, call_method, &job);
    return job.answer;
}

/* length_hint(object, default=0) */
static mpy__obj operator_length_hint(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj fallback = argc > 1 ? mpy__index_of(vm, argv[1]) : MPY__SMALL(0);
    mpy__obj hint = ask(vm, argv[0], MPY_QSTR___len__);
    if (!hint)
        hint = ask(vm, argv[0], MPY_QSTR___length_hint__);
    if (!hint || hint == MPY__NOT_IMPLEMENTED)
        return fallback;
    if (!mpy__is_int(hint))
        mpy__raise(vm, &mpy__type_TypeError, "__length_hint__ must be an integer, not %s",
                   mpy__type_name_of(vm, hint));
    if (mpy__expect_int(vm, hint) < 0)
        mpy__raise(vm, &mpy__type_ValueError, "__length_hint__() should return >= 0");
    return mpy__index_of(vm, hint);
}

/* call(function, *args, **keywords) */
static mpy__obj operator_call(mpy_vm *vm, const mpy__args *args)
{
    mpy__args rest = { args->count - 1, args->values + 1, args->keyword_count, args->keywords };
    return mpy__call_with(vm, args->values[0], &rest);
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_is_, operator_is_, 2, 2),
    MPY__FUNCTION(MPY_QSTR_is_none, operator_is_none, 1, 1),
    MPY__FUNCTION(MPY_QSTR_is_not, operator_is_not, 2, 2),
    MPY__FUNCTION(MPY_QSTR_is_not_none, operator_is_not_none, 1, 1),
    MPY__FUNCTION(MPY_QSTR_truth, operator_truth, 1, 1),
    MPY__FUNCTION(MPY_QSTR_countOf, operator_count_of, 2, 2),
    MPY__FUNCTION(MPY_QSTR_indexOf, operator_index_of, 2, 2),
    MPY__FUNCTION(MPY_QSTR_length_hint, operator_length_hint, 1, 2),
    { 0 },
};

/* These also go by the name of their special method: `and_` is `__and__`. */
static const mpy__builtin special_functions[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR_call, operator_call, 1, MPY__ANY_COUNT),
    MPY__FUNCTION(MPY_QSTR_abs, operator_abs, 1, 1),
    MPY__FUNCTION(MPY_QSTR_add, operator_add, 2, 2),
    MPY__FUNCTION(MPY_QSTR_and_, operator_and_, 2, 2),
    MPY__FUNCTION(MPY_QSTR_concat, operator_concat, 2, 2),
    MPY__FUNCTION(MPY_QSTR_contains, operator_contains, 2, 2),
    MPY__FUNCTION(MPY_QSTR_delitem, operator_delitem, 2, 2),
    MPY__FUNCTION(MPY_QSTR_eq, operator_eq, 2, 2),
    MPY__FUNCTION(MPY_QSTR_floordiv, operator_floordiv, 2, 2),
    MPY__FUNCTION(MPY_QSTR_ge, operator_ge, 2, 2),
    MPY__FUNCTION(MPY_QSTR_getitem, operator_getitem, 2, 2),
    MPY__FUNCTION(MPY_QSTR_gt, operator_gt, 2, 2),
    MPY__FUNCTION(MPY_QSTR_iadd, operator_iadd, 2, 2),
    MPY__FUNCTION(MPY_QSTR_iand, operator_iand, 2, 2),
    MPY__FUNCTION(MPY_QSTR_iconcat, operator_iconcat, 2, 2),
    MPY__FUNCTION(MPY_QSTR_ifloordiv, operator_ifloordiv, 2, 2),
    MPY__FUNCTION(MPY_QSTR_ilshift, operator_ilshift, 2, 2),
    MPY__FUNCTION(MPY_QSTR_imatmul, operator_imatmul, 2, 2),
    MPY__FUNCTION(MPY_QSTR_imod, operator_imod, 2, 2),
    MPY__FUNCTION(MPY_QSTR_imul, operator_imul, 2, 2),
    MPY__FUNCTION(MPY_QSTR_index, operator_index, 1, 1),
    MPY__FUNCTION(MPY_QSTR_inv, operator_inv, 1, 1),
    MPY__FUNCTION(MPY_QSTR_invert, operator_invert, 1, 1),
    MPY__FUNCTION(MPY_QSTR_ior, operator_ior, 2, 2),
    MPY__FUNCTION(MPY_QSTR_ipow, operator_ipow, 2, 2),
    MPY__FUNCTION(MPY_QSTR_irshift, operator_irshift, 2, 2),
    MPY__FUNCTION(MPY_QSTR_isub, operator_isub, 2, 2),
    MPY__FUNCTION(MPY_QSTR_itruediv, operator_itruediv, 2, 2),
    MPY__FUNCTION(MPY_QSTR_ixor, operator_ixor, 2, 2),
    MPY__FUNCTION(MPY_QSTR_le, operator_le, 2, 2),
    MPY__FUNCTION(MPY_QSTR_lshift, operator_lshift, 2, 2),
    MPY__FUNCTION(MPY_QSTR_lt, operator_lt, 2, 2),
    MPY__FUNCTION(MPY_QSTR_matmul, operator_matmul, 2, 2),
    MPY__FUNCTION(MPY_QSTR_mod, operator_mod, 2, 2),
    MPY__FUNCTION(MPY_QSTR_mul, operator_mul, 2, 2),
    MPY__FUNCTION(MPY_QSTR_ne, operator_ne, 2, 2),
    MPY__FUNCTION(MPY_QSTR_neg, operator_neg, 1, 1),
    MPY__FUNCTION(MPY_QSTR_not_, operator_not_, 1, 1),
    MPY__FUNCTION(MPY_QSTR_or_, operator_or_, 2, 2),
    MPY__FUNCTION(MPY_QSTR_pos, operator_pos, 1, 1),
    MPY__FUNCTION(MPY_QSTR_pow, operator_pow, 2, 2),
    MPY__FUNCTION(MPY_QSTR_rshift, operator_rshift, 2, 2),
    MPY__FUNCTION(MPY_QSTR_setitem, operator_setitem, 3, 3),
    MPY__FUNCTION(MPY_QSTR_sub, operator_sub, 2, 2),
    MPY__FUNCTION(MPY_QSTR_truediv, operator_truediv, 2, 2),
    MPY__FUNCTION(MPY_QSTR_xor, operator_xor, 2, 2),
    { 0 },
};

static void add_special_functions(mpy_vm *vm, mpy__dict *globals)
{
    for (const mpy__builtin *row = special_functions; row->type; row++) {
        mpy__text name = mpy__str_text(vm, row->name);
        name.size -= name.bytes[name.size - 1] == '_';
        mpy__writer alias;
        mpy__writer_start(vm, &alias);
        mpy__write_format(&alias, "__%.*s__", MPY__TEXT_ARGS(name));
        mpy__dict_set(vm, globals, row->name, MPY__OBJ(row));
        mpy__dict_set(vm, globals, mpy__name_of(vm, mpy__writer_str(&alias)), MPY__OBJ(row));
    }
}

static const mpy__member members[] = {
    { MPY_QSTR_attrgetter, .object = &mpy__type_attrgetter },
    { MPY_QSTR_itemgetter, .object = &mpy__type_itemgetter },
    { MPY_QSTR_methodcaller, .object = &mpy__type_methodcaller },
    { 0 },
};

const mpy__module_definition mpy__module_operator = {
    .name = MPY_QSTR_operator,
    .functions = functions,
    .members = members,
    .add_members = add_special_functions,
};
