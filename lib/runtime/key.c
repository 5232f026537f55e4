/* Compares ints, floats, strs and tuples of them without going through their types' slots. */
#include "runtime/key.h"

#include "object/text/string_storage.h"

MPY__INLINE bool both_tuples(mpy__obj left, mpy__obj right)
{
    return mpy__is_exactly(left, &mpy__type_tuple) && mpy__is_exactly(right, &mpy__type_tuple);
}

MPY__INLINE bool both_strs(mpy__obj left, mpy__obj right)
{
    return mpy__is_exact_str(left) && mpy__is_exact_str(right);
}

MPY__INLINE bool both_floats(mpy__obj left, mpy__obj right)
{
    return mpy__is_immediate_float(left) && mpy__is_immediate_float(right);
}

static MPY__NOINLINE bool equal_from(mpy_vm *vm, const mpy__tuple *left, const mpy__tuple *right,
                                     size_t first)
{
    for (size_t i = first; i < left->count; i++) {
        mpy__obj a = left->items[i];
        mpy__obj b = right->items[i];
        if (a != b && !(both_strs(a, b) && mpy__str_equal_inline(vm, a, b)))
            return false;
    }
    return true;
}

MPY__INLINE bool tuples_plainly_equal(mpy_vm *vm, const mpy__tuple *left, const mpy__tuple *right)
{
    if (left->count != right->count)
        return false;
    size_t same = 0;
    while (same < left->count && left->items[same] == right->items[same])
        same++;
    return same == left->count || equal_from(vm, left, right, same);
}

bool mpy__keys_plainly_equal(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    if (both_tuples(left, right))
        return tuples_plainly_equal(vm, mpy__pointer(left), mpy__pointer(right));
    return both_strs(left, right) && mpy__str_equal_inline(vm, left, right);
}

bool mpy__key_equal_slowly(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    if (both_strs(left, right))
        return mpy__str_equal_inline(vm, left, right);
    if (both_floats(left, right))
        return mpy__immediate_float_value(left) == mpy__immediate_float_value(right);
    return mpy__compare(vm, MPY__OP_EQUAL, left, right);
}

static bool compare_tuples(mpy_vm *vm, mpy__binary_op op, const mpy__tuple *left,
                           const mpy__tuple *right)
{
    mpy__check_stack(vm);
    size_t common = MPY__MIN(left->count, right->count);
    for (size_t i = 0; i < common; i++) {
        if (!mpy__key_equal(vm, left->items[i], right->items[i]))
            return mpy__key_compare(vm, op, left->items[i], right->items[i]);
        mpy__charge(vm, 1);
    }
    return op == MPY__OP_LESS ? left->count < right->count : left->count > right->count;
}

static MPY__NOINLINE bool compare_any(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    if (both_floats(left, right)) {
        double a = mpy__immediate_float_value(left);
        double b = mpy__immediate_float_value(right);
        return op == MPY__OP_LESS ? a < b : a > b;
    }
    if (both_tuples(left, right))
        return compare_tuples(vm, op, mpy__pointer(left), mpy__pointer(right));
    if (both_strs(left, right))
        return mpy__order_satisfies(op, mpy__str_order(vm, left, right));
    return mpy__compare(vm, op, left, right);
}

/* Small ints at their start decide the order of most tuples, with no need of a stack frame. */
bool mpy__key_compare_slowly(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    enum { MAX_UNCHARGED = 4 };
    const mpy__tuple *a = mpy__pointer(left);
    const mpy__tuple *b = mpy__pointer(right);
    size_t common = both_tuples(left, right) ? MPY__MIN(a->count, b->count) : 0;
    for (size_t i = 0;
         i < MPY__MIN(common, (size_t)MAX_UNCHARGED) && mpy__is_small(a->items[i] & b->items[i]);
         i++)
        if (a->items[i] != b->items[i])
            return ((int64_t)a->items[i] < (int64_t)b->items[i]) == (op == MPY__OP_LESS);
    return compare_any(vm, op, left, right);
}

int64_t mpy__hash_for_use(mpy_vm *vm, mpy__obj key, const char *use)
{
    if (MPY__UNLIKELY(mpy__type_of(key)->flags & MPY__TYPE_UNHASHABLE) && use) {
        const char *name = mpy__type_name_of(vm, key);
        mpy__raise(vm, &mpy__type_TypeError, "cannot use '%s' as %s (unhashable type: '%s')", name,
                   use, name);
    }
    return mpy__hash(vm, key);
}
