/* slice, and the arithmetic of subscripts for every sequence. */
#include "object/number/number.h"
#include "runtime/key.h"

/* Subscripts */

/* An integer, with what does not fit an int64_t taken as the nearest that does. */
static int64_t saturated_int(mpy_vm *vm, mpy__obj value)
{
    int64_t number;
    if (mpy__is_int(value) && mpy__int_try_int64(value, &number))
        return number;
    number = mpy__expect_clamped_int(vm, value);
    return number == MPY__SMALL_MAX ? INT64_MAX : number == MPY__SMALL_MIN ? INT64_MIN : number;
}

MPY__INLINE int64_t convert_bound(mpy_vm *vm, mpy__obj bound, int64_t if_none)
{
    if (mpy__is_small(bound))
        return mpy__small_value(bound);
    return bound == MPY__NONE ? if_none : saturated_int(vm, bound);
}

MPY__INLINE mpy__slice_indices convert(mpy_vm *vm, mpy__obj slice)
{
    const mpy__slice *self = mpy__pointer(slice);
    /* A clamped step can be negated, and added to any index, without overflow. */
    int64_t step = self->step == MPY__NONE ? 1 : mpy__expect_clamped_int(vm, self->step);
    if (step == 0)
        mpy__raise(vm, &mpy__type_ValueError, "slice step cannot be zero");
    int64_t start = convert_bound(vm, self->start, step > 0 ? 0 : INT64_MAX);
    int64_t stop = convert_bound(vm, self->stop, step > 0 ? INT64_MAX : INT64_MIN);
    return (mpy__slice_indices){ start, stop, step, 0 };
}

/* Walking backwards, the bounds run from -1 to length - 1 instead of from 0 to length. */
static int64_t resolve_bound(int64_t bound, int64_t length, bool is_backwards)
{
    if (bound < 0)
        return MPY__MAX(bound + length, -(int64_t)is_backwards);
    return MPY__MIN(bound, length - is_backwards);
}

MPY__INLINE void resolve(mpy__slice_indices *span, size_t length)
{
    bool is_backwards = span->step < 0;
    span->start = resolve_bound(span->start, (int64_t)length, is_backwards);
    span->stop = resolve_bound(span->stop, (int64_t)length, is_backwards);
    int64_t distance = is_backwards ? span->start - span->stop : span->stop - span->start;
    int64_t stride = is_backwards ? -span->step : span->step;
    if (distance <= 0)
        span->count = 0;
    else
        span->count = (size_t)(stride > 1 ? (distance - 1) / stride + 1 : distance);
}

mpy__slice_indices mpy__slice_convert(mpy_vm *vm, mpy__obj slice)
{
    return convert(vm, slice);
}

void mpy__slice_indices_resolve(mpy__slice_indices *span, size_t length)
{
    resolve(span, length);
}

mpy__slice_indices mpy__slice_span(mpy_vm *vm, mpy__obj slice, const size_t *length)
{
    mpy__slice_indices span = convert(vm, slice);
    resolve(&span, *length);
    return span;
}

mpy__obj mpy__index_of(mpy_vm *vm, mpy__obj value)
{
    mpy__obj index = MPY__LIKELY(mpy__is_small(value)) ? value : mpy__try_lenient_index(vm, value);
    if (!index)
        mpy__raise(vm, &mpy__type_TypeError, "'%s' object cannot be interpreted as an integer",
                   mpy__type_name_of(vm, value));
    return index;
}

/* Messages name the built-in type, not a subclass. */
static const char *sequence_name(mpy_vm *vm, mpy__obj sequence)
{
    const mpy__type *type = mpy__type_of(sequence);
    if (type->layout == MPY__LAYOUT_STR)
        return "string";
    return mpy__type_name(vm, type->flags & MPY__TYPE_CLASS ? type->base : type);
}

int64_t mpy__index_convert(mpy_vm *vm, mpy__obj sequence, mpy__obj key)
{
    if (MPY__LIKELY(mpy__is_small(key)))
        return mpy__small_value(key);
    mpy__obj index = mpy__is_int(key) ? key : mpy__try_lenient_index(vm, key);
    if (!index)
        mpy__raise(vm, &mpy__type_TypeError,
                   mpy__is_str(sequence) ? "%s indices must be integers, not '%s'"
                                         : "%s indices must be integers or slices, not %s",
                   sequence_name(vm, sequence), mpy__type_name_of(vm, key));
    return saturated_int(vm, index);
}

uint64_t mpy__index_resolve(mpy_vm *vm, mpy__obj sequence, int64_t index, uint64_t length)
{
    uint64_t resolved = (uint64_t)index + (index < 0 ? length : 0);
    if (MPY__UNLIKELY(resolved >= length))
        mpy__raise(vm, &mpy__type_IndexError, "%s index out of range", sequence_name(vm, sequence));
    return resolved;
}

static mpy__obj resolve_wide_bound(mpy_vm *vm, mpy__obj bound, mpy__obj length, mpy__obj lowest,
                                   mpy__obj highest)
{
    mpy__obj index = mpy__index_of(vm, bound);
    if (mpy__key_less(vm, index, MPY__SMALL(0)))
        index = mpy__binary(vm, MPY__OP_ADD, index, length);
    return mpy__key_less(vm, index, lowest)    ? lowest
           : mpy__key_less(vm, highest, index) ? highest
                                               : index;
}

mpy__slice mpy__slice_resolve_wide(mpy_vm *vm, mpy__obj slice, mpy__obj length)
{
    const mpy__slice *self = mpy__pointer(slice);
    mpy__obj step = self->step == MPY__NONE ? MPY__SMALL(1) : mpy__index_of(vm, self->step);
    if (step == MPY__SMALL(0))
        mpy__raise(vm, &mpy__type_ValueError, "slice step cannot be zero");
    bool is_backwards = mpy__key_less(vm, step, MPY__SMALL(0));
    mpy__obj lowest = is_backwards ? MPY__SMALL(-1) : MPY__SMALL(0);
    mpy__obj highest = mpy__binary(vm, MPY__OP_ADD, length, lowest);
    mpy__slice span = { &mpy__type_slice, is_backwards ? highest : lowest,
                        is_backwards ? lowest : highest, step };
    if (self->start != MPY__NONE)
        span.start = resolve_wide_bound(vm, self->start, length, lowest, highest);
    if (self->stop != MPY__NONE)
        span.stop = resolve_wide_bound(vm, self->stop, length, lowest, highest);
    return span;
}

/* The type */

mpy__obj mpy__slice_new(mpy_vm *vm, mpy__obj start, mpy__obj stop, mpy__obj step)
{
    mpy__slice *slice = mpy__new(vm, sizeof *slice);
    *slice = (mpy__slice){ &mpy__type_slice, start, stop, step };
    return MPY__OBJ(slice);
}

/* slice(stop) or slice(start, stop[, step]) */
static mpy__obj slice_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, 3);
    const mpy__obj *argv = args->values;
    if (args->count == 1)
        return mpy__slice_new(vm, MPY__NONE, argv[0], MPY__NONE);
    return mpy__slice_new(vm, argv[0], argv[1], args->count == 3 ? argv[2] : MPY__NONE);
}

/* A slice prints, hashes and compares as this tuple. */
static mpy__obj as_tuple(mpy_vm *vm, mpy__obj self)
{
    const mpy__slice *slice = mpy__pointer(self);
    return mpy__tuple_new(vm, 3, (mpy__obj[]){ slice->start, slice->stop, slice->step });
}

static void slice_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    mpy__write_string(out, "slice");
    mpy__print(vm, as_tuple(vm, self), MPY__PRINT_REPR, out);
}

static int64_t slice_hash(mpy_vm *vm, mpy__obj self)
{
    return mpy__tuple_hash(vm, as_tuple(vm, self));
}

static mpy__obj slice_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (!mpy__is_slice(other))
        return MPY__NOT_IMPLEMENTED;
    return mpy__binary(vm, op, as_tuple(vm, self), as_tuple(vm, other));
}

static mpy__obj slice_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__slice *slice = mpy__pointer(self);
    switch (name) {
    case MPY_QSTR_start:
        return slice->start;
    case MPY_QSTR_stop:
        return slice->stop;
    case MPY_QSTR_step:
        return slice->step;
    default:
        return MPY__NULL;
    }
}

/* slice.indices(length) -> (start, stop, step) */
static mpy__obj slice_indices(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_slice);
    mpy__obj length = mpy__index_of(vm, argv[1]);
    if (mpy__key_less(vm, length, MPY__SMALL(0)))
        mpy__raise(vm, &mpy__type_ValueError, "length should not be negative");
    mpy__slice span = mpy__slice_resolve_wide(vm, argv[0], length);
    return as_tuple(vm, MPY__OBJ(&span));
}

static mpy__obj slice_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_slice);
    return mpy__tuple2(vm, MPY__OBJ(&mpy__type_slice), as_tuple(vm, argv[0]));
}

static const mpy__builtin slice_methods[] = {
    MPY__METHOD(MPY_QSTR_indices, slice_indices, 2, 2),
    MPY__METHOD(MPY_QSTR___reduce__, slice_reduce, 1, 1),
    { 0 },
};

const mpy__type mpy__type_slice = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_slice,
    .methods = slice_methods,
    .make = slice_make,
    .print = slice_print,
    .hash = slice_hash,
    .compare = slice_compare,
    .get_attr = slice_get_attr,
};
