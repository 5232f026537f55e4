/* The built-in functions that consume iterables. Over a built-in sequence they allocate nothing. */
#include "object/container/items.h"
#include "object/number/int.h"
#include "runtime/key.h"
#include "stdlib/builtins/iterators.h"
#include "stdlib/modules.h"
#include "vm/generator/generator.h"

#include <math.h>

static bool takes_false(MPY__UNUSED mpy__consumer *consumer, mpy__obj item)
{
    return item == MPY__FALSE;
}

static bool takes_true(MPY__UNUSED mpy__consumer *consumer, mpy__obj item)
{
    return item == MPY__TRUE;
}

static bool has_item_of_truth(mpy_vm *vm, mpy__obj iterable, bool truth)
{
    mpy__consumer others = { truth ? takes_false : takes_true };
    mpy__cursor cursor = mpy__cursor_start(vm, iterable);
    for (mpy__obj item; (item = mpy__cursor_feed(vm, &cursor, &others));) {
        if (mpy__is_true(vm, item) == truth)
            return true;
    }
    return false;
}

static mpy__obj builtin_all(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__bool(!has_item_of_truth(vm, argv[0], false));
}

static mpy__obj builtin_any(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__bool(has_item_of_truth(vm, argv[0], true));
}

/* iter and next */

typedef struct call_iterator {
    const mpy__type *type;
    mpy__obj function; /* MPY__NULL once it has ended. */
    mpy__obj sentinel;
} call_iterator;

static mpy__obj call_iterator_next(mpy_vm *vm, mpy__obj object)
{
    call_iterator *self = mpy__pointer(object);
    mpy__obj item = self->function ? mpy__call_until_stop(vm, self->function, 0, NULL) : MPY__NULL;
    if (item && self->function && !mpy__equal(vm, self->sentinel, item))
        return item;
    self->function = MPY__NULL;
    return MPY__NULL;
}

static const mpy__type call_iterator_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_callable_iterator,
    .next = call_iterator_next,
};

/* iter(iterable) or iter(function, sentinel) */
static mpy__obj builtin_iter(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (argc == 1)
        return mpy__iter(vm, argv[0]);
    if (!mpy__is_callable(vm, argv[0]))
        mpy__raise(vm, &mpy__type_TypeError, "'%s' object is not callable",
                   mpy__type_name_of(vm, argv[0]));
    call_iterator *iterator = mpy__new(vm, sizeof *iterator);
    *iterator = (call_iterator){ &call_iterator_type, argv[0], argv[1] };
    return MPY__OBJ(iterator);
}

/* next(iterator[, default]) */
/* min and max. Of equal items they give the first. */

MPY__INLINE mpy__obj best_of_arguments(mpy_vm *vm, mpy__binary_op beats, size_t argc,
                                       const mpy__obj *argv)
{
    mpy__obj best = argv[0];
    for (size_t i = 1; i < argc; i++, vm->fuel--) /* The next step settles the charge. */
        best = mpy__key_compare(vm, beats, argv[i], best) ? argv[i] : best;
    return best;
}

/* MPY__NULL unless `iterable` is a list or tuple of nothing but small ints. */
MPY__INLINE mpy__obj best_small_int(mpy_vm *vm, mpy__binary_op beats, mpy__obj iterable)
{
    mpy__items items = mpy__has_plain_items(iterable) ? mpy__items_of(iterable) : (mpy__items){ 0 };
    mpy__obj best = items.count ? items.values[0] : MPY__NULL;
    mpy__charge(vm, items.count);
    for (size_t i = 0; i < items.count; i++) {
        if (!mpy__is_small(items.values[i] & best))
            return MPY__NULL;
        best = mpy__key_compare(vm, beats, items.values[i], best) ? items.values[i] : best;
    }
    return best;
}

/* MPY__NULL if `iterable` is empty. */
static mpy__obj best_item(mpy_vm *vm, mpy__binary_op beats, mpy__obj iterable, mpy__obj key)
{
    mpy__obj best = MPY__NULL;
    mpy__obj best_score = MPY__NULL;
    mpy__cursor cursor = mpy__cursor_start(vm, iterable);
    for (mpy__obj item; (item = mpy__cursor_step(vm, &cursor));) {
        mpy__obj score = key == MPY__NONE ? item : mpy__call(vm, key, 1, &item);
        if (!best || mpy__key_compare(vm, beats, score, best_score)) {
            best = item;
            best_score = score;
        }
    }
    return best;
}

static mpy__obj or_default(mpy_vm *vm, mpy__binary_op beats, mpy__obj best, mpy__obj fallback)
{
    if (!best && !fallback)
        mpy__raise(vm, &mpy__type_ValueError, "%s() iterable argument is empty",
                   beats == MPY__OP_LESS ? "min" : "max");
    return best ? best : fallback;
}

/* min(iterable, *, key=None[, default]) or min(first, second, *others, key=None) */
static mpy__obj best_with_keywords(mpy_vm *vm, mpy__binary_op beats, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 2, 2, { MPY_QSTR_key, MPY_QSTR_default } };
    mpy__obj options[] = { MPY__NONE, MPY__NULL };
    mpy__bind_keywords(vm, args, &signature, options);
    if (args->count > 1 && options[1])
        mpy__raise(vm, &mpy__type_TypeError, "can't give a default with several arguments");
    mpy__obj iterable =
        args->count > 1 ? mpy__tuple_new(vm, args->count, args->values) : args->values[0];
    return or_default(vm, beats, best_item(vm, beats, iterable, options[0]), options[1]);
}

MPY__INLINE mpy__obj best_of(mpy_vm *vm, mpy__binary_op beats, size_t argc, const mpy__obj *argv)
{
    if (argc > 1)
        return best_of_arguments(vm, beats, argc, argv);
    mpy__obj best = best_small_int(vm, beats, argv[0]);
    return best ? best : or_default(vm, beats, best_item(vm, beats, argv[0], MPY__NONE), MPY__NULL);
}

static mpy__obj builtin_min(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return best_of(vm, MPY__OP_LESS, argc, argv);
}

static mpy__obj builtin_max(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return best_of(vm, MPY__OP_GREATER, argc, argv);
}

static mpy__obj builtin_min_with_keywords(mpy_vm *vm, const mpy__args *args)
{
    return best_with_keywords(vm, MPY__OP_LESS, args);
}

static mpy__obj builtin_max_with_keywords(mpy_vm *vm, const mpy__args *args)
{
    return best_with_keywords(vm, MPY__OP_GREATER, args);
}

/* sorted(iterable, *, key=None, reverse=False) */
static mpy__obj builtin_sorted(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 2, 2, { MPY_QSTR_key, MPY_QSTR_reverse } };
    mpy__obj options[] = { MPY__NONE, MPY__FALSE };
    if (args->count > 1)
        mpy__raise(vm, &mpy__type_TypeError, "must use keyword argument for key function");
    mpy__bind_keywords(vm, args, &signature, options);
    mpy__list *list = mpy__list_from(vm, args->values[0]);
    mpy__list_sort(vm, list, options[0], mpy__is_true(vm, options[1]));
    return MPY__OBJ(list);
}

/* sum. Each stage adds items for as long as they are of its kind, and returns the next, if any. */

typedef struct int_sum {
    mpy__consumer consumer;
    mpy__wide total;
} int_sum;

MPY__INLINE bool add_int(int_sum *sum, mpy__obj item)
{
    if (!mpy__is_small(item) && !mpy__is_bool(item))
        return false;
    int64_t term = mpy__is_small(item) ? mpy__small_value(item) : item == MPY__TRUE;
    sum->total = mpy__wide_add(sum->total, mpy__wide_of(term));
    return true;
}

static bool takes_int(mpy__consumer *consumer, mpy__obj item)
{
    return add_int((int_sum *)consumer, item);
}

static mpy__obj add_small_ints(mpy_vm *vm, mpy__cursor *cursor, mpy__obj *total)
{
    int_sum sifted = { .consumer = { takes_int } };
    /* Nothing else sees this one, so it stays in registers. */
    int_sum sum = { .total = mpy__wide_of(mpy__small_value(*total)) };
    mpy__obj item;
    do
        item = mpy__cursor_feed(vm, cursor, &sifted.consumer);
    while (add_int(&sum, item));
    *total = mpy__int_from_wide(vm, mpy__wide_add(sum.total, sifted.total));
    return item;
}

/* Neumaier's summation, which keeps what each addition rounds away. CPython does the same. */
typedef struct float_sum {
    mpy__consumer consumer;
    double total;
    double lost;
} float_sum;

MPY__INLINE bool is_plain_float(mpy__obj value)
{
    return mpy__is_immediate_float(value) || (value && mpy__is_exactly(value, &mpy__type_float));
}

MPY__INLINE bool add_float(float_sum *sum, mpy__obj item)
{
    if (!is_plain_float(item) && !mpy__is_small(item))
        return false;
    double term = mpy__is_small(item) ? (double)mpy__small_value(item) : mpy__float_value(item);
    double total = sum->total;
    sum->total += term;
    sum->lost +=
        fabs(total) >= fabs(term) ? (total - sum->total) + term : (term - sum->total) + total;
    return true;
}

static bool takes_float(mpy__consumer *consumer, mpy__obj item)
{
    return add_float((float_sum *)consumer, item);
}

static mpy__obj add_floats(mpy_vm *vm, mpy__cursor *cursor, mpy__obj *total)
{
    float_sum sum = { { takes_float }, mpy__float_value(*total), 0 };
    mpy__obj item;
    do
        item = mpy__cursor_feed(vm, cursor, &sum.consumer);
    while (add_float(&sum, item));
    *total =
        mpy__float_new(vm, sum.lost != 0 && isfinite(sum.lost) ? sum.total + sum.lost : sum.total);
    return item;
}

static mpy__obj sum_from(mpy_vm *vm, mpy__obj total, mpy__obj iterable)
{
    if ((mpy__is_str(total) || mpy__has_layout(total, MPY__LAYOUT_BYTES)) &&
        !mpy__dialect_sums_strings(vm->dialect))
        mpy__raise(vm, &mpy__type_TypeError, "sum() can't sum strings: use join()");
    mpy__cursor cursor = mpy__cursor_start(vm, iterable);
    for (;;) {
        mpy__obj item = mpy__is_small(total)    ? add_small_ints(vm, &cursor, &total)
                        : is_plain_float(total) ? add_floats(vm, &cursor, &total)
                                                : mpy__cursor_step(vm, &cursor);
        if (!item)
            return total;
        total = mpy__binary(vm, MPY__OP_ADD, total, item);
    }
}

static mpy__obj builtin_sum(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return sum_from(vm, argc > 1 ? argv[1] : MPY__SMALL(0), argv[0]);
}

/* sum(iterable, start=0) */
static mpy__obj builtin_sum_with_keywords(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { 0, MPY_QSTR_start } };
    mpy__obj values[] = { MPY__NULL, MPY__SMALL(0) };
    mpy__bind_args(vm, args, &signature, values);
    return sum_from(vm, values[1], values[0]);
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_aiter, mpy__builtin_aiter, 1, 1),
    MPY__FUNCTION(MPY_QSTR_all, builtin_all, 1, 1),
    MPY__FUNCTION(MPY_QSTR_anext, mpy__builtin_anext, 1, 2),
    MPY__FUNCTION(MPY_QSTR_any, builtin_any, 1, 1),
    MPY__FUNCTION(MPY_QSTR_iter, builtin_iter, 1, 2),
    MPY__FUNCTION(MPY_QSTR_len, mpy__len_function, 1, 1),
    MPY__BUILTIN(MPY__BIND_NOTHING, MPY_QSTR_max, builtin_max, builtin_max_with_keywords, 1,
                 MPY__ANY_COUNT),
    MPY__BUILTIN(MPY__BIND_NOTHING, MPY_QSTR_min, builtin_min, builtin_min_with_keywords, 1,
                 MPY__ANY_COUNT),
    MPY__PUSHING_FUNCTION(MPY_QSTR_next, mpy__begin_next, NULL, 1, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_sorted, builtin_sorted, 1, MPY__ANY_COUNT),
    MPY__BUILTIN(MPY__BIND_NOTHING, MPY_QSTR_sum, builtin_sum, builtin_sum_with_keywords, 1, 2),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_enumerate, .object = &mpy__type_enumerate },
    { MPY_QSTR_filter, .object = &mpy__type_filter },
    { MPY_QSTR_map, .object = &mpy__type_map },
    { MPY_QSTR_reversed, .object = &mpy__type_reversed },
    { MPY_QSTR_zip, .object = &mpy__type_zip },
    { 0 },
};

const mpy__module_definition mpy__builtins_iteration = {
    .name = MPY_QSTR_builtins,
    .functions = functions,
    .members = members,
};
