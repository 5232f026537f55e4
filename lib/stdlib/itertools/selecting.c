/* The iterators of itertools that pass on some of the items of a source. */
#include "stdlib/itertools/itertools.h"

/* dropwhile, filterfalse and takewhile */

typedef struct sieve {
    const mpy__type *type;
    mpy__obj predicate; /* dropwhile clears it once it has failed. */
    mpy__cursor source;
} sieve;

/* type(predicate, iterable) */
static mpy__obj sieve_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_make_args(vm, type, args, 2, 2);
    sieve made = { type, args->values[0], mpy__cursor_start(vm, args->values[1]) };
    sieve *self = mpy__object_new(vm, type, sizeof *self);
    *self = made;
    return MPY__OBJ(self);
}

/* True, False, or MPY__NULL if the predicate raised StopIteration. */
static mpy__obj ask(mpy_vm *vm, mpy__obj predicate, mpy__obj item)
{
    mpy__obj answer = mpy__call_until_stop(vm, predicate, 1, &item);
    return answer ? mpy__bool(mpy__is_true(vm, answer)) : MPY__NULL;
}

static mpy__obj dropwhile_next(mpy_vm *vm, mpy__obj object)
{
    sieve *self = mpy__pointer(object);
    for (mpy__obj item; (item = mpy__cursor_step(vm, &self->source));) {
        mpy__obj drops = self->predicate ? ask(vm, self->predicate, item) : MPY__FALSE;
        if (!drops)
            break;
        if (drops == MPY__FALSE) {
            self->predicate = MPY__NULL;
            return item;
        }
    }
    return MPY__NULL;
}

static mpy__obj filterfalse_next(mpy_vm *vm, mpy__obj object)
{
    sieve *self = mpy__pointer(object);
    for (mpy__obj item; (item = mpy__cursor_step(vm, &self->source));) {
        mpy__obj drops = self->predicate == MPY__NONE ? mpy__bool(mpy__is_true(vm, item))
                                                      : ask(vm, self->predicate, item);
        if (drops != MPY__TRUE)
            return drops ? item : MPY__NULL;
    }
    return MPY__NULL;
}

static mpy__obj takewhile_next(mpy_vm *vm, mpy__obj object)
{
    sieve *self = mpy__pointer(object);
    mpy__obj item = mpy__cursor_step(vm, &self->source);
    mpy__obj takes = item ? ask(vm, self->predicate, item) : MPY__NULL;
    if (takes == MPY__FALSE)
        self->source = MPY__FINISHED_CURSOR;
    return takes == MPY__TRUE ? item : MPY__NULL;
}

const mpy__type mpy__type_dropwhile =
    MPY__ITERATOR_TYPE(MPY_QSTR_dropwhile, sieve_make, dropwhile_next, );
const mpy__type mpy__type_filterfalse =
    MPY__ITERATOR_TYPE(MPY_QSTR_filterfalse, sieve_make, filterfalse_next, );
const mpy__type mpy__type_takewhile =
    MPY__ITERATOR_TYPE(MPY_QSTR_takewhile, sieve_make, takewhile_next, );

/* compress */

typedef struct compressor {
    const mpy__type *type;
    mpy__cursor data;
    mpy__cursor selectors;
} compressor;

/* compress(data, selectors) */
static mpy__obj compress_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = { 2, 0, 2, { MPY_QSTR_data, MPY_QSTR_selectors } };
    mpy__obj values[2];
    mpy__bind_args(vm, args, &signature, values);
    mpy__cursor data = mpy__cursor_start(vm, values[0]);
    mpy__cursor selectors = mpy__cursor_start(vm, values[1]);
    compressor *self = mpy__object_new(vm, type, sizeof *self);
    *self = (compressor){ type, data, selectors };
    return MPY__OBJ(self);
}

static mpy__obj compress_next(mpy_vm *vm, mpy__obj object)
{
    compressor *self = mpy__pointer(object);
    for (;;) {
        mpy__obj item = mpy__cursor_step(vm, &self->data);
        mpy__obj selector = item ? mpy__cursor_step(vm, &self->selectors) : MPY__NULL;
        if (!selector)
            return MPY__NULL;
        if (mpy__is_true(vm, selector))
            return item;
    }
}

const mpy__type mpy__type_compress =
    MPY__ITERATOR_TYPE(MPY_QSTR_compress, compress_make, compress_next, );

/* islice */

#define ENDLESS UINT64_MAX

typedef struct slicer {
    const mpy__type *type;
    mpy__cursor source;
    uint64_t to_skip;   /* Before the next item. */
    uint64_t remaining; /* Items of the source that may be taken after those, or ENDLESS. */
    uint64_t gap;       /* The step less one. */
} slicer;

/* False unless `value` is None, which leaves `*number` alone, or an integer of at least `min`. */
static bool convert_bound(mpy_vm *vm, mpy__obj value, int64_t min, uint64_t *number)
{
    if (value == MPY__NONE)
        return true;
    int64_t bound = -1;
    if (mpy__is_int(value))
        mpy__int_try_int64(value, &bound);
    else
        mpy__try_integer(vm, value, &bound);
    *number = (uint64_t)bound;
    return bound >= min;
}

/* islice(iterable, stop) or islice(iterable, start, stop[, step]) */
static mpy__obj islice_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_make_args(vm, type, args, 2, 4);
    uint64_t start = 0;
    uint64_t stop = ENDLESS;
    uint64_t step = 1;
    if (!convert_bound(vm, args->values[args->count == 2 ? 1 : 2], 0, &stop))
        mpy__raise(vm, &mpy__type_ValueError,
                   "Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.");
    if (args->count > 2 && !convert_bound(vm, args->values[1], 0, &start))
        mpy__raise(vm, &mpy__type_ValueError,
                   "Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.");
    if (args->count > 3 && !convert_bound(vm, args->values[3], 1, &step))
        mpy__raise(vm, &mpy__type_ValueError,
                   "Step for islice() must be a positive integer or None.");
    mpy__cursor source = mpy__cursor_start(vm, args->values[0]);
    uint64_t remaining = stop == ENDLESS ? ENDLESS : stop - MPY__MIN(start, stop);
    slicer *self = mpy__object_new(vm, type, sizeof *self);
    *self = (slicer){ type, source, start, remaining, step - 1 };
    return MPY__OBJ(self);
}

static mpy__obj islice_next(mpy_vm *vm, mpy__obj object)
{
    slicer *self = mpy__pointer(object);
    bool has_more = true;
    while (has_more && self->to_skip != 0) {
        self->to_skip--;
        has_more = mpy__cursor_step(vm, &self->source);
    }
    mpy__obj item = has_more && self->remaining ? mpy__cursor_step(vm, &self->source) : MPY__NULL;
    if (!item) {
        self->source = MPY__FINISHED_CURSOR;
    } else if (self->remaining == ENDLESS) {
        self->to_skip = self->gap;
    } else if (self->remaining != 0) { /* The source may have advanced this very iterator. */
        self->to_skip = MPY__MIN(self->gap, self->remaining - 1);
        self->remaining -= self->to_skip + 1;
    }
    return item;
}

const mpy__type mpy__type_islice = MPY__ITERATOR_TYPE(MPY_QSTR_islice, islice_make, islice_next, );
