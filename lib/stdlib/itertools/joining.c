/* The iterators of itertools that put items or sources together. */
#include "object/class/type_hint.h"
#include "stdlib/itertools/itertools.h"
#include "vm/fast_paths.h"

/* accumulate */

typedef struct accumulator {
    const mpy__type *type;
    mpy__cursor source;
    mpy__obj function; /* None adds. */
    mpy__obj total;    /* MPY__NULL before the first item. */
    bool owes_total;   /* It is the initial value, which has yet to be given. */
} accumulator;

/* accumulate(iterable, func=None, *, initial=None) */
static mpy__obj accumulate_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = {
        1, 1, 3, { MPY_QSTR_iterable, MPY_QSTR_func, MPY_QSTR_initial }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NONE, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__cursor source = mpy__cursor_start(vm, values[0]);
    bool has_initial = values[2] != MPY__NONE;
    accumulator *self = mpy__object_new(vm, type, sizeof *self);
    *self = (accumulator){ type, source, values[1], has_initial ? values[2] : 0, has_initial };
    return MPY__OBJ(self);
}

static mpy__obj accumulate_next(mpy_vm *vm, mpy__obj object)
{
    accumulator *self = mpy__pointer(object);
    if (self->owes_total) {
        self->owes_total = false;
        return self->total;
    }
    mpy__obj item = mpy__cursor_step(vm, &self->source);
    if (item && self->total) {
        if (self->function != MPY__NONE)
            item = mpy__call_until_stop(vm, self->function, 2, (mpy__obj[]){ self->total, item });
        else if (!mpy__fast_add(self->total, item, &item))
            item = mpy__binary(vm, MPY__OP_ADD, self->total, item);
    }
    if (item)
        MPY__STORE(vm, self->total, item);
    return item;
}

const mpy__type mpy__type_accumulate =
    MPY__ITERATOR_TYPE(MPY_QSTR_accumulate, accumulate_make, accumulate_next, );

/* chain */

typedef struct chain {
    const mpy__type *type;
    mpy__cursor current;
    mpy__cursor iterables;
} chain;

static mpy__obj chain_new(mpy_vm *vm, const mpy__type *type, mpy__obj iterables)
{
    chain made = { type, MPY__FINISHED_CURSOR, mpy__cursor_start(vm, iterables) };
    chain *self = mpy__object_new(vm, type, sizeof *self);
    *self = made;
    return MPY__OBJ(self);
}

/* chain(*iterables) */
static mpy__obj chain_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_make_args(vm, type, args, 0, SIZE_MAX);
    return chain_new(vm, type, mpy__tuple_new(vm, args->count, args->values));
}

/* chain.from_iterable(iterables) */
static mpy__obj chain_from_iterable(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (!mpy__is_type(argv[0]) || !mpy__is_subtype(mpy__pointer(argv[0]), &mpy__type_chain))
        mpy__raise(vm, &mpy__type_TypeError, "expected a subclass of chain");
    return chain_new(vm, mpy__pointer(argv[0]), argv[1]);
}

static mpy__obj chain_next(mpy_vm *vm, mpy__obj object)
{
    chain *self = mpy__pointer(object);
    for (;;) {
        mpy__obj item = mpy__cursor_step(vm, &self->current);
        if (item)
            return item;
        self->current = MPY__FINISHED_CURSOR;
        mpy__obj iterable = mpy__cursor_step(vm, &self->iterables);
        if (!iterable) {
            self->iterables = MPY__FINISHED_CURSOR;
            return MPY__NULL;
        }
        MPY__STORE(vm, self->current, mpy__cursor_start(vm, iterable));
    }
}

static const mpy__builtin chain_methods[] = {
    MPY__CLASS_METHOD(MPY_QSTR_from_iterable, chain_from_iterable, 2, 2),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

const mpy__type mpy__type_chain =
    MPY__ITERATOR_TYPE(MPY_QSTR_chain, chain_make, chain_next, .methods = chain_methods);

/* starmap */

typedef struct star_mapper {
    const mpy__type *type;
    mpy__obj function;
    mpy__cursor source;
} star_mapper;

/* starmap(function, iterable) */
static mpy__obj starmap_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_make_args(vm, type, args, 2, 2);
    star_mapper made = { type, args->values[0], mpy__cursor_start(vm, args->values[1]) };
    star_mapper *self = mpy__object_new(vm, type, sizeof *self);
    *self = made;
    return MPY__OBJ(self);
}

static mpy__obj starmap_next(mpy_vm *vm, mpy__obj object)
{
    star_mapper *self = mpy__pointer(object);
    mpy__obj item = mpy__cursor_step(vm, &self->source);
    if (!item)
        return MPY__NULL;
    const mpy__tuple *arguments = mpy__tuple_from(vm, item);
    mpy__charge_items(vm, arguments->count);
    return mpy__call_until_stop(vm, self->function, arguments->count, arguments->items);
}

const mpy__type mpy__type_starmap =
    MPY__ITERATOR_TYPE(MPY_QSTR_starmap, starmap_make, starmap_next, );

/* zip_longest */

typedef struct padded_zip {
    const mpy__type *type;
    mpy__obj filler;
    size_t count;
    mpy__cursor *sources;
} padded_zip;

/* zip_longest(*iterables, fillvalue=None) */
static mpy__obj zip_longest_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 1, 1, { MPY_QSTR_fillvalue } };
    mpy__obj filler = MPY__NONE;
    mpy__bind_keywords(vm, args, &signature, &filler);
    mpy__cursor *sources = mpy__new(vm, MPY__MAX(args->count, 1) * sizeof *sources);
    mpy__charge(vm, args->count);
    for (size_t i = 0; i < args->count; i++)
        sources[i] = mpy__cursor_start(vm, args->values[i]);
    padded_zip *self = mpy__object_new(vm, type, sizeof *self);
    *self = (padded_zip){ type, filler, args->count, sources };
    return MPY__OBJ(self);
}

static mpy__obj zip_longest_next(mpy_vm *vm, mpy__obj object)
{
    const padded_zip *self = mpy__pointer(object);
    mpy__tuple *row = mpy__tuple_allocate(vm, self->count);
    bool has_item = false;
    for (size_t i = 0; i < self->count; i++) {
        mpy__obj item = mpy__cursor_step(vm, &self->sources[i]);
        if (!item)
            self->sources[i] = MPY__FINISHED_CURSOR;
        has_item |= item != MPY__NULL;
        row->items[i] = item ? item : self->filler;
    }
    return has_item ? MPY__OBJ(row) : MPY__NULL;
}

const mpy__type mpy__type_zip_longest =
    MPY__ITERATOR_TYPE(MPY_QSTR_zip_longest, zip_longest_make, zip_longest_next, );
