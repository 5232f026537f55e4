/* The iterators of itertools that split a source: batched, pairwise, groupby and tee. */
#include "runtime/key.h"
#include "stdlib/itertools/itertools.h"

/* batched */

typedef struct batcher {
    const mpy__type *type;
    mpy__cursor source;
    size_t size;
    bool is_strict;
} batcher;

/* batched(iterable, n, *, strict=False) */
static mpy__obj batched_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = {
        2, 1, 3, { MPY_QSTR_iterable, MPY_QSTR_n, MPY_QSTR_strict }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__FALSE };
    mpy__bind_args(vm, args, &signature, values);
    int64_t size = mpy__expect_clamped_int(vm, values[1]);
    bool is_strict = mpy__is_true(vm, values[2]);
    if (size < 1)
        mpy__raise(vm, &mpy__type_ValueError, "n must be at least one");
    batcher made = { type, mpy__cursor_start(vm, values[0]), mpy__saturated_size(size), is_strict };
    batcher *self = mpy__object_new(vm, type, sizeof *self);
    *self = made;
    return MPY__OBJ(self);
}

/* A batch grows as its items arrive, so a huge `n` costs nothing over a short source. */
static mpy__obj batched_next(mpy_vm *vm, mpy__obj object)
{
    enum { FIRST_ROOM = 256 };
    batcher *self = mpy__pointer(object);
    mpy__tuple *batch = mpy__tuple_allocate(vm, MPY__MIN(self->size, (size_t)FIRST_ROOM));
    size_t count = 0;
    for (mpy__obj item; count < self->size && (item = mpy__cursor_step(vm, &self->source));) {
        if (count == batch->count) {
            mpy__tuple *larger = mpy__tuple_allocate(vm, MPY__MIN(self->size, 2 * count));
            mpy__items_copy(larger->items, batch->items, count);
            batch = larger;
        }
        batch->items[count++] = item;
    }
    if (count == self->size)
        return MPY__OBJ(batch);
    self->source = MPY__FINISHED_CURSOR;
    if (count != 0 && self->is_strict)
        mpy__raise(vm, &mpy__type_ValueError, "batched(): incomplete batch");
    return count ? mpy__tuple_new(vm, count, batch->items) : MPY__NULL;
}

const mpy__type mpy__type_batched =
    MPY__ITERATOR_TYPE(MPY_QSTR_batched, batched_make, batched_next, );

/* pairwise */

typedef struct pairer {
    const mpy__type *type;
    mpy__cursor source;
    mpy__obj previous; /* MPY__NULL before the first item. */
} pairer;

/* pairwise(iterable) */
static mpy__obj pairwise_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_make_args(vm, type, args, 1, 1);
    pairer made = { type, mpy__cursor_start(vm, args->values[0]), MPY__NULL };
    pairer *self = mpy__object_new(vm, type, sizeof *self);
    *self = made;
    return MPY__OBJ(self);
}

static mpy__obj pairwise_next(mpy_vm *vm, mpy__obj object)
{
    pairer *self = mpy__pointer(object);
    mpy__obj first = self->previous ? self->previous : mpy__cursor_step(vm, &self->source);
    mpy__obj second = first ? mpy__cursor_step(vm, &self->source) : MPY__NULL;
    MPY__STORE(vm, self->previous, second);
    if (second)
        return mpy__tuple2(vm, first, second);
    self->source = MPY__FINISHED_CURSOR;
    return MPY__NULL;
}

const mpy__type mpy__type_pairwise =
    MPY__ITERATOR_TYPE(MPY_QSTR_pairwise, pairwise_make, pairwise_next, );

/* groupby */

/* An item that has been read from the source but not yet handed out. */
typedef struct lookahead {
    mpy__obj item; /* MPY__NULL if there is none. */
    mpy__obj key;
} lookahead;

typedef struct grouping {
    const mpy__type *type;
    mpy__cursor source;
    mpy__obj key_function;
    lookahead ahead;
    mpy__obj group_key;    /* Of the latest group, or MPY__NULL before the first. */
    uint64_t group_number; /* Only the group that has this number gives items. */
} grouping;

typedef struct group {
    const mpy__type *type;
    grouping *owner;
    uint64_t number;
} group;

static lookahead peek(mpy_vm *vm, grouping *self)
{
    if (self->ahead.item)
        return self->ahead;
    mpy__obj item = mpy__cursor_step(vm, &self->source);
    mpy__obj key = item;
    if (item && self->key_function != MPY__NONE)
        key = mpy__call_until_stop(vm, self->key_function, 1, &item);
    MPY__STORE(vm, self->ahead, ((lookahead){ key ? item : MPY__NULL, key }));
    return self->ahead;
}

static mpy__obj group_next(mpy_vm *vm, mpy__obj object)
{
    const group *self = mpy__pointer(object);
    grouping *owner = self->owner;
    if (self->number != owner->group_number)
        return MPY__NULL;
    lookahead next = peek(vm, owner);
    if (!next.item || !mpy__key_equal(vm, owner->group_key, next.key))
        return MPY__NULL;
    owner->ahead = (lookahead){ 0 };
    return next.item;
}

static const mpy__type group_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR__grouper,
    .next = group_next,
};

/* groupby(iterable, key=None) */
static mpy__obj groupby_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { MPY_QSTR_iterable, MPY_QSTR_key } };
    mpy__obj values[] = { MPY__NULL, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__cursor source = mpy__cursor_start(vm, values[0]);
    grouping *self = mpy__object_new(vm, type, sizeof *self);
    *self = (grouping){ .type = type, .source = source, .key_function = values[1] };
    return MPY__OBJ(self);
}

static mpy__obj groupby_next(mpy_vm *vm, mpy__obj object)
{
    grouping *self = mpy__pointer(object);
    self->group_number++;
    lookahead next = peek(vm, self);
    while (next.item && self->group_key && mpy__key_equal(vm, self->group_key, next.key)) {
        self->ahead = (lookahead){ 0 };
        next = peek(vm, self);
    }
    if (!next.item)
        return MPY__NULL;
    MPY__STORE(vm, self->group_key, next.key);
    group *members = mpy__new(vm, sizeof *members);
    *members = (group){ &group_type, self, self->group_number };
    return mpy__tuple2(vm, next.key, MPY__OBJ(members));
}

const mpy__type mpy__type_groupby =
    MPY__ITERATOR_TYPE(MPY_QSTR_groupby, groupby_make, groupby_next, );

/* tee */

enum { PAGE_ITEMS = 30 };

/* Items that were read from the source. Pages link forwards, so those that all have passed die. */
typedef struct page {
    mpy__cursor *source;
    struct page *next;
    mpy__obj items[PAGE_ITEMS]; /* MPY__NULL from the first that has not been read. */
} page;

typedef struct branch {
    const mpy__type *type;
    page *page;
    size_t index;
} branch;

static const mpy__type tee_type;

static page *page_new(mpy_vm *vm, mpy__cursor *source)
{
    page *self = mpy__new(vm, sizeof *self);
    self->source = source;
    return self;
}

/* A branch of a branch shares its pages, so that tee() in a loop builds no chain. */
static mpy__obj branch_new(mpy_vm *vm, mpy__obj iterable)
{
    mpy__cursor cursor = mpy__cursor_start(vm, iterable);
    branch *self = mpy__new(vm, sizeof *self);
    if (cursor.kind == MPY__CURSOR_ITERATOR && mpy__is_exactly(cursor.source, &tee_type)) {
        *self = *(const branch *)mpy__pointer(cursor.source);
    } else {
        mpy__cursor *source = mpy__new(vm, sizeof *source);
        *source = cursor;
        *self = (branch){ &tee_type, page_new(vm, source), 0 };
    }
    return MPY__OBJ(self);
}

static mpy__obj tee_next(mpy_vm *vm, mpy__obj object)
{
    branch *self = mpy__pointer(object);
    if (self->index == PAGE_ITEMS) {
        if (!self->page->next)
            MPY__STORE(vm, self->page->next, page_new(vm, self->page->source));
        MPY__STORE(vm, self->page, self->page->next);
        self->index = 0;
    }
    mpy__obj *place = &self->page->items[self->index];
    if (!*place) {
        mpy__obj item = mpy__cursor_step(vm, self->page->source);
        if (*place)
            mpy__raise(vm, &mpy__type_RuntimeError, "cannot re-enter the tee iterator");
        if (!item)
            return MPY__NULL;
        MPY__STORE(vm, *place, item);
    }
    self->index++;
    return *place;
}

static mpy__obj tee_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, 1);
    return branch_new(vm, args->values[0]);
}

static mpy__obj tee_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return branch_new(vm, MPY__OBJ(mpy__expect(vm, argv[0], &tee_type)));
}

static const mpy__builtin tee_methods[] = {
    MPY__METHOD(MPY_QSTR___copy__, tee_copy, 1, 1),
    { 0 },
};

static const mpy__type tee_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR__tee,
    .methods = tee_methods,
    .make = tee_make,
    .next = tee_next,
};

mpy__obj mpy__itertools_tee(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    int64_t count = argc > 1 ? mpy__expect_int(vm, argv[1]) : 2;
    if (count < 0)
        mpy__raise(vm, &mpy__type_ValueError, "n must be >= 0");
    mpy__tuple *branches = mpy__tuple_allocate(vm, mpy__saturated_size(count));
    for (size_t i = 0; i < branches->count; i++, mpy__charge(vm, 1))
        branches->items[i] = branch_new(vm, i ? branches->items[0] : argv[0]);
    return MPY__OBJ(branches);
}
