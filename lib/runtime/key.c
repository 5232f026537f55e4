/* Compares ints, floats, strs and tuples of them without going through their types' slots. */
#include "runtime/key.h"

#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/number/number.h"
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

MPY__INLINE bool both_bools(mpy__obj left, mpy__obj right)
{
    return mpy__is_bool(left) && mpy__is_bool(right);
}

/* Are they of one class, such as a named tuple, that leaves the method `name` to tuple? */
static bool both_act_as_tuples(mpy_vm *vm, mpy__obj left, mpy__obj right, mpy__obj name)
{
    if (!mpy__is_tuple(left) || !mpy__is_exactly(right, mpy__pointer_type(left)))
        return false;
    mpy__obj method = mpy__type_find(vm, mpy__pointer_type(left), name);
    return method && mpy__slot_owner(method, name) == &mpy__type_tuple;
}

/* The same for __eq__, where `left` is some kind of tuple. */
MPY__INLINE bool both_equal_as_tuples(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    const mpy__type *type = mpy__pointer_type(left);
    return mpy__is_exactly(right, type) &&
           (type == &mpy__type_tuple ||
            (type->flags & MPY__TYPE_CLASS && mpy__class_facts(vm, type)->equals_as_tuple));
}

/*
 * True if two objects are strs with the same short text. That lies in the first block of each,
 * with zeros after it, so no branch depends on its size.
 */
MPY__INLINE bool same_short_strs(mpy__obj left, mpy__obj right)
{
    enum { LONGEST = MPY__BLOCK_SIZE - offsetof(mpy__string, bytes) };
    _Static_assert(LONGEST >= 8 && LONGEST <= 16, "two words cover it");
    const mpy__string *a = mpy__pointer(left);
    const mpy__string *b = mpy__pointer(right);
    return mpy__is_exactly(left, &mpy__type_str) && mpy__is_exactly(right, &mpy__type_str) &&
           a->size == b->size && a->size <= LONGEST && !(a->is_shared | b->is_shared) &&
           mpy__same_ends(a->bytes, b->bytes, LONGEST, sizeof(uint64_t));
}

static bool equal_within(mpy_vm *vm, mpy__obj left, mpy__obj right, unsigned levels);

static MPY__NOINLINE bool equal_from(mpy_vm *vm, const mpy__tuple *left, const mpy__tuple *right,
                                     size_t first, unsigned levels)
{
    enum { MAX_NESTING = 8 }; /* A longer tuple could multiply the work, which is not paced. */
    mpy__charge_later(vm, left->count);
    for (size_t i = first; i < left->count; i++) {
        mpy__obj a = left->items[i];
        mpy__obj b = right->items[i];
        if (a != b && !equal_within(vm, a, b, left->count <= MAX_NESTING ? levels - 1 : 0))
            return false;
    }
    return true;
}

MPY__INLINE bool tuples_plainly_equal(mpy_vm *vm, const mpy__tuple *left, const mpy__tuple *right,
                                      unsigned levels)
{
    if (left->count != right->count)
        return false;
    size_t same = 0;
    while (same < left->count && left->items[same] == right->items[same])
        same++;
    mpy__charge_later(vm, same / 8);
    return same == left->count || equal_from(vm, left, right, same, levels);
}

/* It looks into so many `levels` of tuples. */
static MPY__NOINLINE bool equal_within(mpy_vm *vm, mpy__obj left, mpy__obj right, unsigned levels)
{
    if (mpy__is_tuple(left))
        return levels > 0 && both_equal_as_tuples(vm, left, right) &&
               tuples_plainly_equal(vm, mpy__pointer(left), mpy__pointer(right), levels);
    if (both_strs(left, right))
        return same_short_strs(left, right) || mpy__str_equal_inline(vm, left, right);
    return mpy__is_exactly(left, &mpy__type_int) && mpy__is_exactly(right, &mpy__type_int) &&
           mpy__int_order(vm, left, right) == 0;
}

bool mpy__keys_plainly_equal(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    enum { LEVELS = 4 };
    if (same_short_strs(left, right))
        return true;
    return both_tuples(left, right)
               ? tuples_plainly_equal(vm, mpy__pointer(left), mpy__pointer(right), LEVELS)
               : equal_within(vm, left, right, LEVELS);
}

bool mpy__key_equal_slowly(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    if (both_strs(left, right))
        return mpy__str_equal_inline(vm, left, right);
    if (both_floats(left, right))
        return mpy__immediate_float_value(left) == mpy__immediate_float_value(right);
    if (both_bools(left, right))
        return left == right;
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
    if (both_bools(left, right))
        return op == MPY__OP_LESS ? left < right : left > right;
    if (both_strs(left, right))
        return mpy__order_satisfies(op, mpy__str_order(vm, left, right));
    if (both_act_as_tuples(vm, left, right, op == MPY__OP_LESS ? MPY_QSTR___lt__ : MPY_QSTR___gt__))
        return compare_tuples(vm, op, mpy__pointer(left), mpy__pointer(right));
    return mpy__compare(vm, op, left, right);
}

/* Small ints or bools at their start decide the order of most tuples, without a stack frame. */
bool mpy__key_compare_slowly(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    enum { MAX_UNCHARGED = 4 };
    const mpy__tuple *a = mpy__pointer(left);
    const mpy__tuple *b = mpy__pointer(right);
    size_t common = both_tuples(left, right) ? MPY__MIN(a->count, b->count) : 0;
    for (size_t i = 0; i < MPY__MIN(common, (size_t)MAX_UNCHARGED); i++) {
        mpy__obj x = a->items[i];
        mpy__obj y = b->items[i];
        if (x == y)
            continue;
        if (!mpy__is_small(x & y) && !both_bools(x, y))
            break;
        return ((int64_t)x < (int64_t)y) == (op == MPY__OP_LESS);
    }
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
