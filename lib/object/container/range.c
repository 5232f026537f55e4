/*
 * range. Its bounds are ints of any size, and what is derived from them is computed with Python's
 * own arithmetic. The usual operations have a short path for a range of small ints.
 */
#include "object/container/reduce.h"
#include "object/number/int.h"
#include "object/number/number.h"
#include "runtime/key.h"

#define ZERO MPY__SMALL(0)
#define ONE MPY__SMALL(1)

static mpy__obj range_new(mpy_vm *vm, mpy__obj start, mpy__obj stop, mpy__obj step)
{
    mpy__range *range = mpy__new(vm, sizeof *range);
    *range = (mpy__range){ &mpy__type_range, start, stop, step };
    return MPY__OBJ(range);
}

mpy__obj mpy__range_length(mpy_vm *vm, const mpy__range *range)
{
    if (mpy__range_is_small(range))
        return mpy__int_new(vm, (int64_t)mpy__range_count(range));
    mpy__obj overshoot = mpy__binary(vm, MPY__OP_SUBTRACT, range->start, range->stop);
    mpy__obj negated = mpy__binary(vm, MPY__OP_FLOOR_DIVIDE, overshoot, range->step);
    return mpy__key_less(vm, negated, ZERO) ? mpy__unary(vm, MPY__OP_NEGATIVE, negated) : ZERO;
}

/* The index may be outside the range. */
static mpy__obj item_at(mpy_vm *vm, const mpy__range *range, mpy__obj index)
{
    return mpy__binary(vm, MPY__OP_ADD, range->start,
                       mpy__binary(vm, MPY__OP_MULTIPLY, index, range->step));
}

MPY__INLINE mpy__obj convert_bound(mpy_vm *vm, mpy__obj value)
{
    return MPY__LIKELY(mpy__is_small(value)) ? value : mpy__expect_index(vm, value);
}

/* range(stop) or range(start, stop[, step]) */
static mpy__obj range_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, 3);
    mpy__obj first = convert_bound(vm, args->values[0]);
    if (args->count == 1)
        return range_new(vm, ZERO, first, ONE);
    mpy__obj stop = convert_bound(vm, args->values[1]);
    mpy__obj step = args->count == 3 ? convert_bound(vm, args->values[2]) : ONE;
    if (step == ZERO)
        mpy__raise(vm, &mpy__type_ValueError, "range() arg 3 must not be zero");
    return range_new(vm, first, stop, step);
}

static void range_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    const mpy__range *range = mpy__pointer(self);
    mpy__obj bounds[] = { range->start, range->stop, range->step };
    mpy__write_string(out, "range");
    mpy__print(vm, mpy__tuple_new(vm, range->step == ONE ? 2 : 3, bounds), MPY__PRINT_REPR, out);
}

/* What ranges with the same items agree on: (length, start, step), with None for what is moot. */
static mpy__obj identity_of(mpy_vm *vm, mpy__obj self)
{
    const mpy__range *range = mpy__pointer(self);
    mpy__obj length = mpy__range_length(vm, range);
    mpy__obj parts[] = { length, length == ZERO ? MPY__NONE : range->start,
                         length == ZERO || length == ONE ? MPY__NONE : range->step };
    return mpy__tuple_new(vm, MPY__COUNT(parts), parts);
}

static int64_t range_hash(mpy_vm *vm, mpy__obj self)
{
    return mpy__tuple_hash(vm, identity_of(vm, self));
}

static mpy__obj range_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) ||
        !mpy__is_exactly(other, &mpy__type_range))
        return MPY__NOT_IMPLEMENTED;
    return mpy__binary(vm, op, identity_of(vm, self), identity_of(vm, other));
}

static bool range_is_true(mpy_vm *vm, mpy__obj self)
{
    return mpy__range_length(vm, mpy__pointer(self)) != ZERO;
}

static uint64_t range_length(mpy_vm *vm, mpy__obj self)
{
    return (uint64_t)mpy__expect_int(vm, mpy__range_length(vm, mpy__pointer(self)));
}

/* Searching. Each function gives the index of the item, or MPY__NULL. */

static bool is_within(mpy_vm *vm, const mpy__range *range, mpy__obj index)
{
    return !mpy__key_less(vm, index, ZERO) &&
           mpy__key_less(vm, index, mpy__range_length(vm, range));
}

static mpy__obj find_small(mpy_vm *vm, const mpy__range *range, int64_t number)
{
    int64_t offset = number - mpy__small_value(range->start);
    int64_t step = mpy__small_value(range->step);
    int64_t index = step == 1 ? offset : offset / step;
    bool is_item = (uint64_t)index < mpy__range_count(range) && index * step == offset;
    return is_item ? mpy__int_new(vm, index) : MPY__NULL;
}

static mpy__obj find_int(mpy_vm *vm, const mpy__range *range, mpy__obj number)
{
    if (mpy__is_small(number) && mpy__range_is_small(range))
        return find_small(vm, range, mpy__small_value(number));
    mpy__obj offset = mpy__binary(vm, MPY__OP_SUBTRACT, number, range->start);
    const mpy__tuple *parts = mpy__pointer(mpy__binary(vm, MPY__OP_DIVMOD, offset, range->step));
    return parts->items[1] == ZERO && is_within(vm, range, parts->items[0]) ? parts->items[0]
                                                                            : MPY__NULL;
}

static bool is_plain_int(mpy__obj value)
{
    return mpy__is_small(value) || mpy__is_bool(value) || mpy__is_exactly(value, &mpy__type_int);
}

static mpy__obj find(mpy_vm *vm, const mpy__range *range, mpy__obj item)
{
    if (is_plain_int(item))
        return find_int(vm, range, item);
    mpy__cursor cursor = mpy__cursor_start(vm, MPY__OBJ(range));
    int64_t index = 0;
    for (mpy__obj candidate; (candidate = mpy__cursor_next(vm, &cursor)); index++)
        if (mpy__equal(vm, candidate, item))
            return mpy__small(index);
    return MPY__NULL;
}

static bool range_contains(mpy_vm *vm, mpy__obj self, mpy__obj item)
{
    return find(vm, mpy__pointer(self), item) != MPY__NULL;
}

/* Subscripts */

static mpy__obj get_slice(mpy_vm *vm, const mpy__range *range, mpy__obj slice)
{
    const mpy__slice *bounds = mpy__pointer(slice);
    if (mpy__range_is_small(range) && range->step == ONE && bounds->step == MPY__NONE &&
        mpy__range_count(range) <= INT32_MAX) {
        mpy__slice_indices part =
            mpy__slice_span(vm, slice, &(size_t){ (size_t)mpy__range_count(range) });
        int64_t first = mpy__small_value(range->start);
        return range_new(vm, mpy__small(first + part.start), mpy__small(first + part.stop), ONE);
    }
    mpy__slice span = mpy__slice_resolve_wide(vm, slice, mpy__range_length(vm, range));
    return range_new(vm, item_at(vm, range, span.start), item_at(vm, range, span.stop),
                     mpy__binary(vm, MPY__OP_MULTIPLY, range->step, span.step));
}

static mpy__obj range_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    const mpy__range *range = mpy__pointer(self);
    if (mpy__is_slice(key))
        return get_slice(vm, range, key);
    if (mpy__range_is_small(range)) {
        int64_t requested = mpy__index_convert(vm, self, key);
        uint64_t index = mpy__index_resolve(vm, self, requested, mpy__range_count(range));
        return mpy__small(mpy__small_value(range->start) +
                          (int64_t)index * mpy__small_value(range->step));
    }
    mpy__obj index = mpy__index_of(vm, key);
    if (mpy__key_less(vm, index, ZERO))
        index = mpy__binary(vm, MPY__OP_ADD, index, mpy__range_length(vm, range));
    if (!is_within(vm, range, index))
        mpy__raise(vm, &mpy__type_IndexError, "range index out of range");
    return item_at(vm, range, index);
}

static mpy__obj range_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__range *range = mpy__pointer(self);
    return name == MPY_QSTR_start  ? range->start
           : name == MPY_QSTR_stop ? range->stop
           : name == MPY_QSTR_step ? range->step
                                   : MPY__NULL;
}

/* Methods */

static mpy__obj range_count(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__range *range = mpy__expect(vm, argv[0], &mpy__type_range);
    if (is_plain_int(argv[1]))
        return mpy__small(find_int(vm, range, argv[1]) != MPY__NULL);
    int64_t count = 0;
    mpy__cursor cursor = mpy__cursor_start(vm, argv[0]);
    for (mpy__obj candidate; (candidate = mpy__cursor_next(vm, &cursor));)
        count += mpy__equal(vm, candidate, argv[1]);
    return mpy__small(count);
}

static mpy__obj range_index(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj index = find(vm, mpy__expect(vm, argv[0], &mpy__type_range), argv[1]);
    if (!index)
        mpy__raise(vm, &mpy__type_ValueError, "range.index(x): x not in range");
    return index;
}

mpy__obj mpy__range_reversed(mpy_vm *vm, const mpy__range *range)
{
    if (mpy__range_is_small(range) && range->step == ONE) {
        mpy__obj last = mpy__int_new(vm, mpy__small_value(range->stop) - 1);
        mpy__obj end = mpy__int_new(vm, mpy__small_value(range->start) - 1);
        return mpy__cursor_iter(vm, range_new(vm, last, end, MPY__SMALL(-1)));
    }
    static const mpy__slice backwards = { &mpy__type_slice, MPY__NONE, MPY__NONE, MPY__SMALL(-1) };
    return mpy__cursor_iter(vm, get_slice(vm, range, MPY__OBJ(&backwards)));
}

static mpy__obj range_reversed(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__range_reversed(vm, mpy__expect(vm, argv[0], &mpy__type_range));
}

static mpy__obj range_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__range *range = mpy__expect(vm, argv[0], &mpy__type_range);
    mpy__obj bounds[] = { range->start, range->stop, range->step };
    return mpy__reduce(vm, argv[0], (mpy__recipe){ .argc = MPY__COUNT(bounds), .argv = bounds });
}

static const mpy__builtin range_methods[] = {
    MPY__METHOD(MPY_QSTR_count, range_count, 2, 2),
    MPY__METHOD(MPY_QSTR_index, range_index, 2, 2),
    MPY__METHOD(MPY_QSTR___reduce__, range_reduce, 1, 1),
    MPY__METHOD(MPY_QSTR___reversed__, range_reversed, 1, 1),
    { 0 },
};

const mpy__type mpy__type_range = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_range,
    .methods = range_methods,
    .make = range_make,
    .print = range_print,
    .hash = range_hash,
    .is_true = range_is_true,
    .compare = range_compare,
    .length = range_length,
    .contains = range_contains,
    .get_item = range_get_item,
    .iter = mpy__cursor_iter,
    .get_attr = range_get_attr,
};
