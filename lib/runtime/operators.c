/* Truth, operators and hashing: which slots are tried, and in what order. */
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "runtime/identity.h"

bool mpy__is_true_slowly(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_small(value))
        return value != mpy__small(0);
    if (value == MPY__NONE)
        return false;
    const mpy__type *type = mpy__type_of(value);
    if (type->is_true)
        return type->is_true(vm, value);
    return !type->length || type->length(vm, value) != 0;
}

static const char *const unary_spellings[] = {
    [MPY__OP_POSITIVE] = "unary +",
    [MPY__OP_NEGATIVE] = "unary -",
    [MPY__OP_INVERT] = "unary ~",
    [MPY__OP_ABS] = "abs()",
};

static const char *const binary_spellings[] = {
    [MPY__OP_LESS] = "<",
    [MPY__OP_GREATER] = ">",
    [MPY__OP_LESS_EQUAL] = "<=",
    [MPY__OP_GREATER_EQUAL] = ">=",
    [MPY__OP_OR] = "|",
    [MPY__OP_XOR] = "^",
    [MPY__OP_AND] = "&",
    [MPY__OP_SHIFT_LEFT] = "<<",
    [MPY__OP_SHIFT_RIGHT] = ">>",
    [MPY__OP_ADD] = "+",
    [MPY__OP_SUBTRACT] = "-",
    [MPY__OP_MULTIPLY] = "*",
    [MPY__OP_MATRIX_MULTIPLY] = "@",
    [MPY__OP_FLOOR_DIVIDE] = "//",
    [MPY__OP_TRUE_DIVIDE] = "/",
    [MPY__OP_MODULO] = "%",
    [MPY__OP_POWER] = "**",
    [MPY__OP_DIVMOD] = "divmod()",
};

mpy__obj mpy__unary(mpy_vm *vm, mpy__unary_op op, mpy__obj value)
{
    if (op == MPY__OP_NOT)
        return mpy__bool(!mpy__is_true(vm, value));
    const mpy__type *type = mpy__type_of(value);
    mpy__obj result = type->unary ? type->unary(vm, op, value) : MPY__NOT_IMPLEMENTED;
    /* Unlike in a binary operator, it is an ordinary result of a class's method. */
    if (result == MPY__NOT_IMPLEMENTED && !mpy__type_find_place(vm, type, mpy__unary_names[op]))
        mpy__raise(vm, &mpy__type_TypeError, "bad operand type for %s: '%s'", unary_spellings[op],
                   mpy__type_name(vm, type));
    return result;
}

static bool is_sequence(mpy__obj value)
{
    return mpy__is_str(value) || mpy__is_list(value) || mpy__is_tuple(value) ||
           mpy__has_layout(value, MPY__LAYOUT_BYTES);
}

/* `+` and `*` have messages of their own where they mean joining and repeating. */
static void check_sequence_operands(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    const char *kind = mpy__is_str(left) ? "str" : mpy__is_list(left) ? "list" : "tuple";
    if (op == MPY__OP_ADD && mpy__has_layout(left, MPY__LAYOUT_BYTES))
        mpy__raise(vm, &mpy__type_TypeError, "can't concat %s to bytes",
                   mpy__type_name_of(vm, right));
    if (op == MPY__OP_ADD && is_sequence(left))
        mpy__raise(vm, &mpy__type_TypeError, "can only concatenate %s (not \"%s\") to %s", kind,
                   mpy__type_name_of(vm, right), kind);
    if (op == MPY__OP_MULTIPLY && (is_sequence(left) || is_sequence(right)))
        mpy__raise(vm, &mpy__type_TypeError, "can't multiply sequence by non-int of type '%s'",
                   mpy__type_name_of(vm, is_sequence(left) ? right : left));
}

MPY__RAISES static void raise_unsupported(mpy_vm *vm, mpy__binary_op op, mpy__obj left,
                                          mpy__obj right)
{
    const char *spelling = binary_spellings[mpy__op_plain(op)];
    if (mpy__op_is_comparison(op))
        mpy__raise(vm, &mpy__type_TypeError,
                   "'%s' not supported between instances of '%s' and '%s'", spelling,
                   mpy__type_name_of(vm, left), mpy__type_name_of(vm, right));
    check_sequence_operands(vm, mpy__op_plain(op), left, right);
    const char *suffix = mpy__op_is_inplace(op) ? "=" : op == MPY__OP_POWER ? " or pow()" : "";
    mpy__raise(vm, &mpy__type_TypeError, "unsupported operand type(s) for %s%s: '%s' and '%s'",
               spelling, suffix, mpy__type_name_of(vm, left), mpy__type_name_of(vm, right));
}

static bool is_proper_subclass(const mpy__type *type, const mpy__type *ancestor)
{
    return type != ancestor && type->flags & MPY__TYPE_CLASS && mpy__is_subtype(type, ancestor);
}

static mpy__obj try_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    const mpy__type *type = mpy__type_of(self);
    return type->compare ? type->compare(vm, op, self, other) : MPY__NOT_IMPLEMENTED;
}

static mpy__obj rich_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    static const uint8_t mirrored[] = {
        [MPY__OP_LESS] = MPY__OP_GREATER,
        [MPY__OP_GREATER] = MPY__OP_LESS,
        [MPY__OP_EQUAL] = MPY__OP_EQUAL,
        [MPY__OP_LESS_EQUAL] = MPY__OP_GREATER_EQUAL,
        [MPY__OP_GREATER_EQUAL] = MPY__OP_LESS_EQUAL,
        [MPY__OP_NOT_EQUAL] = MPY__OP_NOT_EQUAL,
    };
    mpy__check_stack(vm);
    bool right_first = is_proper_subclass(mpy__type_of(right), mpy__type_of(left));
    mpy__obj result = MPY__NOT_IMPLEMENTED;
    if (right_first)
        result = try_compare(vm, mirrored[op], right, left);
    if (result == MPY__NOT_IMPLEMENTED)
        result = try_compare(vm, op, left, right);
    if (result == MPY__NOT_IMPLEMENTED && !right_first)
        result = try_compare(vm, mirrored[op], right, left);
    if (result != MPY__NOT_IMPLEMENTED)
        return result;
    if (op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL)
        raise_unsupported(vm, op, left, right);
    return mpy__bool((left == right) == (op == MPY__OP_EQUAL));
}

bool mpy__compare(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    if (mpy__is_small(left & right))
        return mpy__order_satisfies(op, ((int64_t)left > (int64_t)right) -
                                            ((int64_t)left < (int64_t)right));
    if (mpy__is_exactly(left, &mpy__type_tuple) && mpy__is_exactly(right, &mpy__type_tuple)) {
        mpy__check_stack(vm);
        return mpy__is_true(vm, mpy__type_tuple.compare(vm, op, left, right));
    }
    if (mpy__is_exact_str(left) && mpy__is_exact_str(right)) {
        if (op == MPY__OP_EQUAL || op == MPY__OP_NOT_EQUAL)
            return mpy__str_equal(vm, left, right) == (op == MPY__OP_EQUAL);
        return mpy__order_satisfies(op, mpy__str_order(vm, left, right));
    }
    mpy__obj result = rich_compare(vm, op, left, right);
    return mpy__is_bool(result) ? result == MPY__TRUE : mpy__is_true(vm, result);
}

/* A subclass on the right goes first, if it has a reflected method of its own. */
static bool right_goes_first(mpy_vm *vm, mpy__binary_op op, const mpy__type *left,
                             const mpy__type *right)
{
    if (!is_proper_subclass(right, left))
        return false;
    const mpy__obj *own = mpy__type_find_place(vm, right, mpy__reflected_names[op]);
    return own && own != mpy__type_find_place(vm, left, mpy__reflected_names[op]);
}

mpy__obj mpy__binary_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    const mpy__type *type = mpy__type_of(right);
    mpy__obj result = type != mpy__type_of(left) && type->reflected
                          ? type->reflected(vm, mpy__op_plain(op), right, left)
                          : MPY__NOT_IMPLEMENTED;
    if (result == MPY__NOT_IMPLEMENTED)
        raise_unsupported(vm, op, left, right);
    return result;
}

static mpy__obj arithmetic(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    const mpy__type *left_type = mpy__type_of(left);
    const mpy__type *right_type = mpy__type_of(right);
    mpy__obj result = MPY__NOT_IMPLEMENTED;
    if (mpy__op_is_inplace(op) && left_type->operators & MPY__OPERATOR(op))
        result = left_type->binary(vm, op, left, right);
    if (result != MPY__NOT_IMPLEMENTED)
        return result;
    mpy__binary_op plain = mpy__op_plain(op);
    bool right_first = right_goes_first(vm, plain, left_type, right_type);
    if (right_first)
        result = right_type->reflected(vm, plain, right, left);
    if (result == MPY__NOT_IMPLEMENTED && left_type->binary)
        result = left_type->binary(vm, plain, left, right);
    if (result == MPY__NOT_IMPLEMENTED && right_first)
        raise_unsupported(vm, op, left, right);
    return result != MPY__NOT_IMPLEMENTED ? result : mpy__binary_reflected(vm, op, left, right);
}

mpy__obj mpy__binary(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    if (op > MPY__OP_EXCEPTION_MATCH)
        return arithmetic(vm, op, left, right);
    if (op == MPY__OP_IN)
        return mpy__bool(mpy__contains(vm, right, left));
    if (op == MPY__OP_IS)
        return mpy__bool(left == right);
    if (op == MPY__OP_EXCEPTION_MATCH)
        return mpy__bool(mpy__exception_matches(vm, left, right));
    return rich_compare(vm, op, left, right);
}

int64_t mpy__identity_hash(mpy_vm *vm, mpy__obj value)
{
    return (int64_t)(mpy__is_pointer(value) ? mpy__identity(vm, value) / MPY__BLOCK_SIZE
                                            : value >> 3);
}

void mpy__raise_unhashable(mpy_vm *vm, mpy__obj value)
{
    mpy__raise(vm, &mpy__type_TypeError, "unhashable type: '%s'", mpy__type_name_of(vm, value));
}

int64_t mpy__hash(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_small(value))
        return mpy__small_hash(mpy__small_value(value));
    if (mpy__is_exact_str(value))
        return mpy__str_hash(vm, value);
    const mpy__type *type = mpy__type_of(value);
    if (type->flags & MPY__TYPE_UNHASHABLE)
        mpy__raise_unhashable(vm, value);
    mpy__check_stack(vm);
    return type->hash ? mpy__valid_hash(type->hash(vm, value)) : mpy__identity_hash(vm, value);
}
