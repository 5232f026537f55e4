/* range. Its bounds fit an int64_t, and whatever is derived from them is computed wider. */
#include "object/number/int.h"
#include "runtime/key.h"

#include <inttypes.h>

uint64_t mpy__range_count(const mpy__range *range)
{
    bool is_rising = range->step > 0;
    int64_t low = is_rising ? range->start : range->stop;
    int64_t high = is_rising ? range->stop : range->start;
    if (low >= high)
        return 0;
    uint64_t distance = (uint64_t)high - (uint64_t)low;
    uint64_t stride = is_rising ? (uint64_t)range->step : -(uint64_t)range->step;
    return stride > 1 ? (distance - 1) / stride + 1 : distance;
}

static int64_t narrow(mpy_vm *vm, mpy__int128 number)
{
    if (number < INT64_MIN || number > INT64_MAX)
        mpy__raise(vm, &mpy__type_OverflowError, "overflow converting long int to machine word");
    return (int64_t)number;
}

static mpy__int128 item_at(const mpy__range *range, mpy__int128 index)
{
    return range->start + index * range->step;
}

static mpy__obj range_new(mpy_vm *vm, int64_t start, int64_t stop, int64_t step)
{
    mpy__range *range = mpy__new_bytes(vm, sizeof *range);
    *range = (mpy__range){ &mpy__type_range, start, stop, step };
    return MPY__OBJ(range);
}

/* range(stop) or range(start, stop[, step]) */
static mpy__obj range_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, 3);
    int64_t first = mpy__expect_int(vm, args->values[0]);
    if (args->count == 1)
        return range_new(vm, 0, first, 1);
    int64_t stop = mpy__expect_int(vm, args->values[1]);
    int64_t step = args->count == 3 ? mpy__expect_int(vm, args->values[2]) : 1;
    if (step == 0)
        mpy__raise(vm, &mpy__type_ValueError, "zero step");
    return range_new(vm, first, stop, step);
}

static void range_print(MPY__UNUSED mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    const mpy__range *range = mpy__pointer(self);
    mpy__write_format(out, "range(%" PRId64 ", %" PRId64, range->start, range->stop);
    if (range->step != 1)
        mpy__write_format(out, ", %" PRId64, range->step);
    mpy__write_byte(out, ')');
}

/* What ranges with the same items agree on. */
typedef struct identity {
    uint64_t count;
    uint64_t start;
    uint64_t step;
} identity;

static identity identity_of(mpy__obj self)
{
    const mpy__range *range = mpy__pointer(self);
    uint64_t count = mpy__range_count(range);
    return (identity){ count, count > 0 ? range->start : 0, count > 1 ? range->step : 0 };
}

static int64_t range_hash(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    identity id = identity_of(self);
    return mpy__scramble(mpy__scramble(mpy__scramble(id.count) + id.start) + id.step);
}

static mpy__obj range_compare(MPY__UNUSED mpy_vm *vm, mpy__binary_op op, mpy__obj self,
                              mpy__obj other)
{
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) ||
        !mpy__is_exactly(other, &mpy__type_range))
        return MPY__NOT_IMPLEMENTED;
    identity a = identity_of(self);
    identity b = identity_of(other);
    bool is_equal = a.count == b.count && a.start == b.start && a.step == b.step;
    return mpy__bool(is_equal == (op == MPY__OP_EQUAL));
}

static bool range_is_true(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    return mpy__range_count(mpy__pointer(self)) != 0;
}

static size_t range_length(mpy_vm *vm, mpy__obj self)
{
    return (size_t)narrow(vm, mpy__range_count(mpy__pointer(self)));
}

/* The index of `item`, or -1. */
static mpy__int128 find(mpy_vm *vm, const mpy__range *range, mpy__obj item)
{
    uint64_t count = mpy__range_count(range);
    if (mpy__is_small(item) || mpy__is_exactly(item, &mpy__type_int)) {
        int64_t number;
        if (!mpy__int_try_int64(item, &number))
            return -1;
        mpy__int128 offset = (mpy__int128)number - range->start;
        mpy__int128 index = range->step == 1 ? offset : offset / range->step;
        return index >= 0 && index < count && index * range->step == offset ? index : -1;
    }
    for (uint64_t i = 0; i < count; i++) {
        mpy__charge(vm, 1);
        if (mpy__equal(vm, mpy__int_new(vm, (int64_t)item_at(range, i)), item))
            return i;
    }
    return -1;
}

static bool range_contains(mpy_vm *vm, mpy__obj self, mpy__obj item)
{
    return find(vm, mpy__pointer(self), item) >= 0;
}

static int64_t saturate(mpy__int128 number)
{
    return (int64_t)MPY__MAX(MPY__MIN(number, INT64_MAX), INT64_MIN);
}

static mpy__obj get_slice(mpy_vm *vm, mpy__obj self, mpy__obj slice)
{
    const mpy__range *range = mpy__pointer(self);
    mpy__slice_indices span = mpy__slice_convert(vm, slice);
    mpy__slice_indices_resolve(&span, range_length(vm, self));
    /* Bounds that do not fit can be replaced, if the result has the same items. */
    mpy__int128 step = (mpy__int128)range->step * span.step;
    mpy__range result = { NULL, saturate(item_at(range, span.start)),
                          saturate(item_at(range, span.stop)),
                          span.count > 1 ? narrow(vm, step) : saturate(step) };
    if (mpy__range_count(&result) != span.count)
        narrow(vm, item_at(range, span.stop));
    return range_new(vm, result.start, result.stop, result.step);
}

static mpy__obj range_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    if (mpy__is_slice(key))
        return get_slice(vm, self, key);
    const mpy__range *range = mpy__pointer(self);
    int64_t requested = mpy__index_convert(vm, self, key);
    size_t index = mpy__index_resolve(vm, self, requested, mpy__range_count(range));
    return mpy__int_new(vm, (int64_t)item_at(range, index));
}

static mpy__obj range_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__range *range = mpy__pointer(self);
    switch (name) {
    case MPY_QSTR_start:
        return mpy__int_new(vm, range->start);
    case MPY_QSTR_stop:
        return mpy__int_new(vm, range->stop);
    case MPY_QSTR_step:
        return mpy__int_new(vm, range->step);
    default:
        return MPY__NULL;
    }
}

static mpy__obj range_count(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__small(find(vm, mpy__expect(vm, argv[0], &mpy__type_range), argv[1]) >= 0);
}

static mpy__obj range_index(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__int128 index = find(vm, mpy__expect(vm, argv[0], &mpy__type_range), argv[1]);
    if (index < 0)
        mpy__raise(vm, &mpy__type_ValueError, "object not in sequence");
    return mpy__int_from_wide(vm, index);
}

static const mpy__builtin range_methods[] = {
    MPY__METHOD(MPY_QSTR_count, range_count, 2, 2),
    MPY__METHOD(MPY_QSTR_index, range_index, 2, 2),
    { 0 },
};

const mpy__type mpy__type_range = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_range,
    .flags = MPY__TYPE_NO_POINTERS,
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
