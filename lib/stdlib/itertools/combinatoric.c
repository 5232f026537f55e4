/*
 * product, permutations, combinations and combinations_with_replacement.
 *
 * Each is a row of wheels, as in an odometer. A wheel shows one item of its pool, and the four
 * differ only in how they turn the wheels to the next row in lexicographic order.
 */
#include "stdlib/itertools/itertools.h"

typedef struct wheel {
    const mpy__tuple *pool;
    size_t index;
} wheel;

typedef enum progress { FRESH, TURNING, FINISHED } progress;

typedef struct odometer {
    const mpy__type *type;
    wheel *wheels; /* For permutations, the unused indices follow the row in rising order. */
    size_t width;  /* Of a row. */
    progress progress;
} odometer;

static wheel *wheels_new(mpy_vm *vm, size_t count)
{
    wheel *wheels = mpy__new(vm, mpy__array_size(1, count, sizeof *wheels));
    mpy__charge_items(vm, count);
    return wheels;
}

/* With `wheels` NULL, it has no rows. */
static mpy__obj odometer_new(mpy_vm *vm, const mpy__type *type, wheel *wheels, size_t width)
{
    odometer *self = mpy__object_new(vm, type, sizeof *self);
    *self = (odometer){ type, wheels, width, wheels ? FRESH : FINISHED };
    return MPY__OBJ(self);
}

/* `turn` returns false if the wheels show the last row. */
MPY__INLINE mpy__obj next_row(mpy_vm *vm, mpy__obj object, bool (*turn)(mpy_vm *, odometer *))
{
    odometer *self = mpy__pointer(object);
    if (self->progress == FINISHED)
        return MPY__NULL;
    /* First whatever can raise, so that no row is lost. */
    mpy__charge_items(vm, self->width);
    mpy__tuple *row = mpy__tuple_allocate(vm, self->width);
    if (self->progress == TURNING && !turn(vm, self)) {
        *self = (odometer){ self->type, NULL, 0, FINISHED };
        return MPY__NULL;
    }
    self->progress = TURNING;
    for (size_t i = 0; i < self->width; i++)
        row->items[i] = self->wheels[i].pool->items[self->wheels[i].index];
    return MPY__OBJ(row);
}

/* `for a, b in ...` needs no tuple while only the right wheel turns. Not for permutations. */
static bool next_pair(mpy__obj object, mpy__obj pair[2])
{
    odometer *self = mpy__pointer(object);
    wheel *wheels = self->wheels;
    if (self->progress != TURNING || self->width != 2 ||
        wheels[1].index + 1 == wheels[1].pool->count)
        return false;
    pair[0] = wheels[0].pool->items[wheels[0].index];
    pair[1] = wheels[1].pool->items[++wheels[1].index];
    return true;
}

static size_t expect_width(mpy_vm *vm, mpy__obj value, const char *complaint)
{
    int64_t width = mpy__expect_int(vm, value);
    if (width < 0)
        mpy__raise(vm, &mpy__type_ValueError, "%s", complaint);
    return mpy__saturated_size(width);
}

/* `count` wheels over one pool. Their indices are 0, `stride`, 2 * `stride` and so on. */
static wheel *wheels_over(mpy_vm *vm, const mpy__tuple *pool, size_t count, size_t stride)
{
    wheel *wheels = wheels_new(vm, count);
    for (size_t i = 0; i < count; i++)
        wheels[i] = (wheel){ pool, i * stride };
    return wheels;
}

/* product */

/* product(*iterables, repeat=1) */
static mpy__obj product_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 1, 1, { MPY_QSTR_repeat } };
    mpy__obj repeat = MPY__SMALL(1);
    mpy__bind_keywords(vm, args, &signature, &repeat);
    size_t times = expect_width(vm, repeat, "repeat argument cannot be negative");
    size_t width = mpy__array_size(0, args->count, times);
    if (width > SIZE_MAX / sizeof(wheel))
        mpy__raise(vm, &mpy__type_OverflowError, "repeat argument too large");
    wheel *wheels = wheels_new(vm, width);
    bool has_rows = true;
    for (size_t i = 0; i < width; i++) {
        wheels[i].pool =
            i < args->count ? mpy__tuple_from(vm, args->values[i]) : wheels[i - args->count].pool;
        has_rows &= wheels[i].pool->count != 0;
    }
    return odometer_new(vm, type, has_rows ? wheels : NULL, width);
}

MPY__INLINE bool turn_product(MPY__UNUSED mpy_vm *vm, odometer *self)
{
    for (wheel *at = self->wheels + self->width; at != self->wheels;) {
        at--;
        if (++at->index < at->pool->count)
            return true;
        at->index = 0;
    }
    return false;
}

static mpy__obj product_next(mpy_vm *vm, mpy__obj self)
{
    return next_row(vm, self, turn_product);
}

/* combinations. `stride` is the least by which an index exceeds the one before it. */

/* type(iterable, r) */
static mpy__obj selection_new(mpy_vm *vm, const mpy__type *type, const mpy__args *args,
                              size_t stride)
{
    static const mpy__signature signature = { 2, 0, 2, { MPY_QSTR_iterable, MPY_QSTR_r } };
    mpy__obj values[2];
    mpy__bind_args(vm, args, &signature, values);
    size_t width = expect_width(vm, values[1], "r must be non-negative");
    const mpy__tuple *pool = mpy__tuple_from(vm, values[0]);
    bool has_rows = width == 0 || (width - 1) * stride < pool->count;
    return odometer_new(vm, type, has_rows ? wheels_over(vm, pool, width, stride) : NULL, width);
}

MPY__INLINE bool turn_selection(odometer *self, size_t stride)
{
    wheel *end = self->wheels + self->width;
    /* `reserved` indices at the end of the pool are needed by the wheels to the right. */
    size_t reserved = 0;
    for (wheel *at = end; at != self->wheels; reserved += stride) {
        at--;
        if (at->index + 1 + reserved == at->pool->count)
            continue;
        for (size_t index = at->index + 1; at != end; index += stride)
            at++->index = index;
        return true;
    }
    return false;
}

MPY__INLINE bool turn_distinct(MPY__UNUSED mpy_vm *vm, odometer *self)
{
    return turn_selection(self, 1);
}

MPY__INLINE bool turn_repeating(MPY__UNUSED mpy_vm *vm, odometer *self)
{
    return turn_selection(self, 0);
}

static mpy__obj combinations_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    return selection_new(vm, type, args, 1);
}

static mpy__obj combinations_next(mpy_vm *vm, mpy__obj self)
{
    return next_row(vm, self, turn_distinct);
}

static mpy__obj with_replacement_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    return selection_new(vm, type, args, 0);
}

static mpy__obj with_replacement_next(mpy_vm *vm, mpy__obj self)
{
    return next_row(vm, self, turn_repeating);
}

/* permutations */

/* permutations(iterable, r=None) */
static mpy__obj permutations_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { MPY_QSTR_iterable, MPY_QSTR_r } };
    mpy__obj values[] = { MPY__NULL, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    const mpy__tuple *pool = mpy__tuple_from(vm, values[0]);
    size_t width = values[1] == MPY__NONE ? pool->count
                                          : expect_width(vm, values[1], "r must be non-negative");
    wheel *wheels = width <= pool->count ? wheels_over(vm, pool, pool->count, 1) : NULL;
    return odometer_new(vm, type, wheels, width);
}

MPY__INLINE void swap_indices(wheel *a, wheel *b)
{
    size_t index = a->index;
    a->index = b->index;
    b->index = index;
}

/* The first of the rising wheels from `low` to `high` whose index exceeds `index`. */
MPY__INLINE wheel *first_above(wheel *low, wheel *high, size_t index)
{
    while (low < high) {
        wheel *middle = low + (high - low) / 2;
        if (middle->index > index)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/*
 * All that is right of a wheel is in rising order. The wheel takes the next larger index from
 * there. If there is none, its own is the largest and goes to the far end, which keeps the order.
 */
MPY__INLINE bool turn_permutation(mpy_vm *vm, odometer *self)
{
    if (self->width == 0)
        return false;
    wheel *end = self->wheels + self->wheels->pool->count;
    for (wheel *at = self->wheels + self->width; at != self->wheels;) {
        at--;
        if (at->index < end[-1].index) {
            swap_indices(at, first_above(at + 1, end, at->index));
            return true;
        }
        vm->fuel -= (end - at) / 8; /* Settled by the next charge: a turn must not be cut short. */
        for (wheel *moved = at; moved + 1 != end; moved++)
            swap_indices(moved, moved + 1);
    }
    return false;
}

static mpy__obj permutations_next(mpy_vm *vm, mpy__obj self)
{
    return next_row(vm, self, turn_permutation);
}

const mpy__type mpy__type_product =
    MPY__ITERATOR_TYPE(MPY_QSTR_product, product_make, product_next, .try_pair = next_pair);
const mpy__type mpy__type_combinations = MPY__ITERATOR_TYPE(
    MPY_QSTR_combinations, combinations_make, combinations_next, .try_pair = next_pair);
const mpy__type mpy__type_combinations_with_replacement =
    MPY__ITERATOR_TYPE(MPY_QSTR_combinations_with_replacement, with_replacement_make,
                       with_replacement_next, .try_pair = next_pair);
const mpy__type mpy__type_permutations =
    MPY__ITERATOR_TYPE(MPY_QSTR_permutations, permutations_make, permutations_next, );
