/* Python's operators, comparisons and hashes, on handles. */
#include "api/host.h"

typedef struct operation {
    mpy_value left;
    uint32_t kind;
    mpy_value right;
    int64_t answer;
} operation;

static void find_hash(mpy_vm *vm, void *context)
{
    operation *job = context;
    job->answer = mpy__hash(vm, mpy__handle_object(vm, job->left));
}

mpy_status mpy_value_hash(mpy_vm *vm, mpy_value value, int64_t *hash, mpy_error **error)
{
    if (!hash)
        return mpy__fail_invalid(error, "hash is NULL");
    operation job = { .left = value };
    mpy_status status = mpy__enter(vm, find_hash, &job, error);
    *hash = job.answer;
    return status;
}

static void compare(mpy_vm *vm, void *context)
{
    static const uint8_t operators[] = {
        [MPY_COMPARE_LESS] = MPY__OP_LESS,
        [MPY_COMPARE_GREATER] = MPY__OP_GREATER,
        [MPY_COMPARE_EQUAL] = MPY__OP_EQUAL,
        [MPY_COMPARE_LESS_EQUAL] = MPY__OP_LESS_EQUAL,
        [MPY_COMPARE_GREATER_EQUAL] = MPY__OP_GREATER_EQUAL,
        [MPY_COMPARE_NOT_EQUAL] = MPY__OP_NOT_EQUAL,
    };
    operation *job = context;
    mpy__obj left = mpy__handle_object(vm, job->left);
    mpy__obj right = mpy__handle_object(vm, job->right);
    if (job->kind > MPY_COMPARE_IN)
        mpy__refuse(vm, MPY_ERR_INVALID, "the comparison is unknown");
    job->answer = job->kind == MPY_COMPARE_IN
                      ? mpy__contains(vm, right, left)
                      : mpy__compare(vm, (mpy__binary_op)operators[job->kind], left, right);
}

mpy_status mpy_value_compare(mpy_vm *vm, mpy_value left, mpy_comparison comparison, mpy_value right,
                             int32_t *truth, mpy_error **error)
{
    if (!truth)
        return mpy__fail_invalid(error, "truth is NULL");
    operation job = { left, comparison, right, 0 };
    mpy_status status = mpy__enter(vm, compare, &job, error);
    *truth = (int32_t)job.answer;
    return status;
}

static mpy__obj operate(mpy_vm *vm, const void *arguments)
{
    static const uint8_t operators[] = {
        [MPY_OPERATOR_ADD] = MPY__OP_ADD,
        [MPY_OPERATOR_SUBTRACT] = MPY__OP_SUBTRACT,
        [MPY_OPERATOR_MULTIPLY] = MPY__OP_MULTIPLY,
        [MPY_OPERATOR_MATRIX_MULTIPLY] = MPY__OP_MATRIX_MULTIPLY,
        [MPY_OPERATOR_DIVIDE] = MPY__OP_TRUE_DIVIDE,
        [MPY_OPERATOR_FLOOR_DIVIDE] = MPY__OP_FLOOR_DIVIDE,
        [MPY_OPERATOR_MODULO] = MPY__OP_MODULO,
        [MPY_OPERATOR_POWER] = MPY__OP_POWER,
        [MPY_OPERATOR_AND] = MPY__OP_AND,
        [MPY_OPERATOR_OR] = MPY__OP_OR,
        [MPY_OPERATOR_XOR] = MPY__OP_XOR,
        [MPY_OPERATOR_SHIFT_LEFT] = MPY__OP_SHIFT_LEFT,
        [MPY_OPERATOR_SHIFT_RIGHT] = MPY__OP_SHIFT_RIGHT,
        [MPY_OPERATOR_NEGATIVE] = MPY__OP_NEGATIVE,
        [MPY_OPERATOR_POSITIVE] = MPY__OP_POSITIVE,
        [MPY_OPERATOR_INVERT] = MPY__OP_INVERT,
        [MPY_OPERATOR_ABSOLUTE] = MPY__OP_ABS,
    };
    const operation *job = arguments;
    bool is_unary = job->kind >= MPY_OPERATOR_NEGATIVE;
    if (job->kind >= MPY__COUNT(operators) || (is_unary && job->right != 0))
        mpy__refuse(vm, MPY_ERR_INVALID, "the operator is unknown, or has only one operand");
    mpy__obj left = mpy__handle_object(vm, job->left);
    return is_unary ? mpy__unary(vm, (mpy__unary_op)operators[job->kind], left)
                    : mpy__binary(vm, (mpy__binary_op)operators[job->kind], left,
                                  mpy__handle_object(vm, job->right));
}

mpy_status mpy_value_operate(mpy_vm *vm, mpy_value left, mpy_operator kind, mpy_value right,
                             mpy_value *result, mpy_error **error)
{
    return mpy__produce(vm, operate, &(operation){ left, kind, right, 0 }, result, error);
}
