/* What list and tuple share. Each loop reads the items afresh, as a callback may change a list. */
#include "object/container/items.h"

#include "object/number/number.h"
#include "runtime/key.h"

void mpy__items_reverse(mpy__obj *items, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        mpy__obj item = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = item;
    }
}

void mpy__items_gather(mpy__obj *target, const mpy__obj *source, const mpy__slice_indices *span)
{
    if (span->step == 1) {
        mpy__items_copy(target, source + span->start, span->count);
        return;
    }
    int64_t step = span->step;
    int64_t index = span->start;
    for (const mpy__obj *end = target + span->count; target < end; index += step)
        *target++ = source[index];
}

void mpy__items_repeat(mpy__obj *target, size_t total, mpy__items source)
{
    if (total == 0)
        return;
    memmove(target, source.values, source.count * sizeof *target);
    for (size_t done = source.count; done < total; done *= 2)
        mpy__items_copy(target + done, target, MPY__MIN(done, total - done));
}

bool mpy__try_repeat_count(mpy_vm *vm, mpy__obj value, size_t *times)
{
    if (!mpy__is_int(value))
        value = mpy__try_lenient_index(vm, value);
    if (!value)
        return false;
    int64_t number = mpy__expect_int(vm, value);
    *times = mpy__saturated_size(MPY__MAX(number, 0));
    return true;
}

/* False proves nothing. Two qstrs are equal only if they are the same word. */
MPY__INLINE bool is_other_str(mpy_vm *vm, mpy__obj value, mpy__obj str)
{
    if (mpy__is_qstr(value) && mpy__is_qstr(str))
        return value != str;
    if (!mpy__is_exact_str(value))
        return false;
    mpy__text a = mpy__str_text(vm, value);
    mpy__text b = mpy__str_text(vm, str);
    return a.size != b.size || (a.size != 0 && a.bytes[0] != b.bytes[0]);
}

/* Passes over the items that are seen to differ from `item` without a call. */
static size_t skip_unequal(mpy_vm *vm, const mpy__obj *values, mpy__obj item, size_t index,
                           size_t stop)
{
    if (mpy__is_small(item)) {
        while (index < stop && values[index] != item && mpy__is_small(values[index]))
            index++;
    } else if (mpy__is_exact_str(item)) {
        while (index < stop && is_other_str(vm, values[index], item))
            index++;
    } else if (mpy__is_exactly(item, &mpy__type_type)) {
        while (index < stop && values[index] != item &&
               mpy__is_exactly(values[index], &mpy__type_type))
            index++;
    }
    return index;
}

size_t mpy__items_find(mpy_vm *vm, mpy__obj sequence, mpy__obj item, size_t start, size_t stop)
{
    for (size_t next = start;;) {
        mpy__items items = mpy__items_of(sequence);
        size_t end = MPY__MIN(stop, items.count);
        size_t index = skip_unequal(vm, items.values, item, next, end);
        mpy__charge(vm, index - next + 1);
        if (index >= end)
            return SIZE_MAX;
        if (mpy__key_equal(vm, items.values[index], item))
            return index;
        next = index + 1;
    }
}

void mpy__items_print(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    for (size_t i = 0; i < mpy__items_of(self).count; i++) {
        if (i)
            mpy__write_string(out, ", ");
        mpy__print(vm, mpy__items_of(self).values[i], MPY__PRINT_REPR, out);
    }
}

mpy__obj mpy__items_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (!mpy__has_layout(other, mpy__pointer_type(self)->layout))
        return MPY__NOT_IMPLEMENTED;
    bool is_equality = op == MPY__OP_EQUAL || op == MPY__OP_NOT_EQUAL;
    mpy__items left = mpy__items_of(self);
    mpy__items right = mpy__items_of(other);
    if (is_equality && left.count != right.count)
        return mpy__bool(op == MPY__OP_NOT_EQUAL);
    for (size_t i = 0; i < left.count && i < right.count; i++) {
        mpy__obj a = left.values[i];
        mpy__obj b = right.values[i];
        mpy__charge(vm, 1);
        if (a == b)
            continue;
        if (mpy__is_small(a & b))
            return mpy__bool(mpy__order_satisfies(op, (int64_t)a < (int64_t)b ? -1 : 1));
        bool is_equal = mpy__key_equal(vm, a, b);
        left = mpy__items_of(self);
        right = mpy__items_of(other);
        if (!is_equal && i < left.count && i < right.count)
            return is_equality ? mpy__bool(op == MPY__OP_NOT_EQUAL) : mpy__binary(vm, op, a, b);
    }
    int order = (left.count > right.count) - (left.count < right.count);
    return mpy__bool(mpy__order_satisfies(op, order));
}

uint64_t mpy__items_length(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    return mpy__items_of(self).count;
}

bool mpy__items_contains(mpy_vm *vm, mpy__obj self, mpy__obj item)
{
    return mpy__items_find(vm, self, item, 0, SIZE_MAX) != SIZE_MAX;
}

/* count(item), once `self` has been checked. */
mpy__obj mpy__items_count_method(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int64_t count = 0;
    for (size_t i = 0; (i = mpy__items_find(vm, argv[0], argv[1], i, SIZE_MAX)) != SIZE_MAX; i++)
        count++;
    return mpy__small(count);
}

mpy__slice_indices mpy__search_bounds(mpy_vm *vm, size_t count, const mpy__obj *bounds)
{
    mpy__slice_indices span = { .stop = INT64_MAX, .step = 1 };
    if (count > 0)
        span.start = mpy__expect_clamped_int(vm, bounds[0]);
    if (count > 1)
        span.stop = mpy__expect_clamped_int(vm, bounds[1]);
    return span;
}

void mpy__raise_not_found(mpy_vm *vm, const char *type, const char *method)
{
    mpy__raise(vm, &mpy__type_ValueError, "%s.%s(x): x not in %s", type, method, type);
}

/* index(item[, start[, stop]]), once `self` has been checked. */
mpy__obj mpy__items_index_method(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__slice_indices span = mpy__search_bounds(vm, argc - 2, argv + 2);
    mpy__slice_indices_resolve(&span, mpy__items_of(argv[0]).count);
    size_t index = mpy__items_find(vm, argv[0], argv[1], (size_t)span.start, (size_t)span.stop);
    if (index == SIZE_MAX)
        mpy__raise_not_found(vm, mpy__is_list(argv[0]) ? "list" : "tuple", "index");
    return mpy__small((int64_t)index);
}
