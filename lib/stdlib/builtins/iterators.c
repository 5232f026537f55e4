/* enumerate, filter, map and zip. Each holds cursors, not iterator objects. */
#include "stdlib/builtins/iterators.h"

#include "object/class/type_hint.h"
#include "object/container/items.h"
#include "object/number/int.h"
#include "object/number/number.h"

/* enumerate */

typedef struct enumerate_iterator {
    const mpy__type *type;
    mpy__obj index;
    mpy__cursor source;
} enumerate_iterator;

/* enumerate(iterable, start=0) */
static mpy__obj enumerate_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { MPY_QSTR_iterable, MPY_QSTR_start } };
    mpy__obj values[] = { MPY__NULL, MPY__SMALL(0) };
    mpy__bind_args(vm, args, &signature, values);
    mpy__obj start = mpy__is_small(values[1]) ? values[1] : mpy__expect_index(vm, values[1]);
    mpy__cursor source = mpy__cursor_start(vm, values[0]);
    enumerate_iterator *self = mpy__object_new(vm, type, sizeof *self);
    self->index = start;
    self->source = source;
    return MPY__OBJ(self);
}

static mpy__obj enumerate_next(mpy_vm *vm, mpy__obj object)
{
    enumerate_iterator *self = mpy__pointer(object);
    mpy__obj item = mpy__cursor_step(vm, &self->source);
    if (!item)
        return MPY__NULL;
    mpy__obj index = self->index;
    MPY__STORE(vm, self->index,
               MPY__LIKELY(mpy__is_small(index))
                   ? mpy__int_new(vm, mpy__small_value(index) + 1)
                   : mpy__binary(vm, MPY__OP_ADD, index, MPY__SMALL(1)));
    return mpy__tuple2(vm, index, item);
}

static bool enumerate_try_pair(mpy__obj object, mpy__obj pair[2])
{
    enumerate_iterator *self = mpy__pointer(object);
    if (!mpy__is_small(self->index) || self->index == MPY__SMALL(MPY__SMALL_MAX) ||
        !mpy__fast_next(&self->source, &pair[1]))
        return false;
    pair[0] = self->index;
    self->index = mpy__small(mpy__small_value(self->index) + 1);
    return true;
}

/* zip, map and filter */

/* An iterator over some iterables in step. */
typedef struct parallel_iterator {
    const mpy__type *type;
    mpy__obj function;
    size_t count;
    bool is_strict;
    mpy__cursor sources[];
} parallel_iterator;

static parallel_iterator *parallel_new(mpy_vm *vm, const mpy__type *type, size_t count,
                                       const mpy__obj *iterables)
{
    /* Start the cursors first, so that no __del__ sees an object without them. */
    mpy__cursor few[4];
    mpy__cursor *sources = count <= MPY__COUNT(few) ? few : mpy__new(vm, count * sizeof *sources);
    mpy__charge(vm, count / MPY__COUNT(few));
    for (size_t i = 0; i < count; i++)
        sources[i] = mpy__cursor_start(vm, iterables[i]);
    parallel_iterator *self = mpy__object_new(vm, type, sizeof *self + count * sizeof *sources);
    self->count = count;
    for (size_t i = 0; i < count; i++)
        self->sources[i] = sources[i];
    return self;
}

static bool wants_strict(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 1, 1, { MPY_QSTR_strict } };
    mpy__obj strict = MPY__FALSE;
    mpy__bind_keywords(vm, args, &signature, &strict);
    return mpy__is_true(vm, strict);
}

static MPY__RAISES void raise_unequal(mpy_vm *vm, const parallel_iterator *self, size_t index,
                                      const char *comparison)
{
    mpy__raise(vm, &mpy__type_ValueError, "%s() argument %zu is %s than argument%s%zu",
               self->function ? "map" : "zip", index + 1, comparison, index == 1 ? " " : "s 1-",
               index);
}

static void check_all_ended(mpy_vm *vm, parallel_iterator *self, size_t ended)
{
    if (ended > 0)
        raise_unequal(vm, self, ended, "shorter");
    for (size_t i = 1; i < self->count; i++)
        if (mpy__cursor_step(vm, &self->sources[i]))
            raise_unequal(vm, self, i, "longer");
}

/* Takes an item from each source. False if one has ended. */
MPY__INLINE bool advance_all(mpy_vm *vm, parallel_iterator *self, mpy__obj *items)
{
    for (size_t i = 0; i < self->count; i++) {
        items[i] = mpy__cursor_step(vm, &self->sources[i]);
        if (MPY__LIKELY(items[i]))
            continue;
        if (self->is_strict)
            check_all_ended(vm, self, i);
        return false;
    }
    return true;
}

/* zip(*iterables, strict=False) */
static mpy__obj zip_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    bool is_strict = wants_strict(vm, args);
    parallel_iterator *self = parallel_new(vm, type, args->count, args->values);
    self->is_strict = is_strict;
    return MPY__OBJ(self);
}

static mpy__obj zip_next(mpy_vm *vm, mpy__obj object)
{
    parallel_iterator *self = mpy__pointer(object);
    if (self->count == 0)
        return MPY__NULL;
    mpy__tuple *result = mpy__tuple_allocate(vm, self->count);
    return advance_all(vm, self, result->items) ? MPY__OBJ(result) : MPY__NULL;
}

static bool zip_try_pair(mpy__obj object, mpy__obj pair[2])
{
    parallel_iterator *self = mpy__pointer(object);
    if (self->count != 2)
        return false;
    mpy__cursor first = self->sources[0];
    if (!mpy__fast_next(&first, &pair[0]) || !mpy__fast_next(&self->sources[1], &pair[1]))
        return false;
    self->sources[0] = first;
    return true;
}

typedef struct pending_call {
    mpy__obj function;
    size_t argc;
    const mpy__obj *argv;
    mpy__obj result;
} pending_call;

static void make_call(mpy_vm *vm, void *context)
{
    pending_call *call = context;
    call->result = mpy__call(vm, call->function, call->argc, call->argv);
}

mpy__obj mpy__call_until_stop(mpy_vm *vm, mpy__obj function, size_t argc, const mpy__obj *argv)
{
    pending_call call = { function, argc, argv, MPY__NULL };
    mpy__obj stop = mpy__catch(vm, &mpy__type_StopIteration, make_call, &call);
    if (stop)
        vm->roots.stop_iteration = mpy__exception_value(stop);
    return call.result;
}

/* map(function, iterable, *iterables, strict=False) */
static mpy__obj map_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, &(mpy__args){ .count = args->count }, 2, SIZE_MAX);
    bool is_strict = wants_strict(vm, args);
    parallel_iterator *self = parallel_new(vm, type, args->count - 1, args->values + 1);
    self->function = args->values[0];
    self->is_strict = is_strict;
    return MPY__OBJ(self);
}

static mpy__obj map_next(mpy_vm *vm, mpy__obj object)
{
    parallel_iterator *self = mpy__pointer(object);
    mpy__obj few[4];
    mpy__obj *argv =
        self->count <= MPY__COUNT(few) ? few : mpy__new(vm, self->count * sizeof *argv);
    if (!advance_all(vm, self, argv))
        return MPY__NULL;
    return mpy__call_until_stop(vm, self->function, self->count, argv);
}

/* filter(function or None, iterable) */
static mpy__obj filter_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_make_args(vm, type, args, 2, 2);
    parallel_iterator *self = parallel_new(vm, type, 1, args->values + 1);
    self->function = args->values[0];
    return MPY__OBJ(self);
}

static mpy__obj filter_next(mpy_vm *vm, mpy__obj object)
{
    parallel_iterator *self = mpy__pointer(object);
    for (mpy__obj item; (item = mpy__cursor_step(vm, &self->sources[0]));) {
        mpy__obj verdict =
            self->function == MPY__NONE ? item : mpy__call_until_stop(vm, self->function, 1, &item);
        if (!verdict)
            break;
        if (mpy__is_true(vm, verdict))
            return item;
    }
    return MPY__NULL;
}

static const mpy__builtin enumerate_methods[] = { MPY__GENERIC_TYPE_METHOD, { 0 } };

const mpy__type mpy__type_enumerate =
    MPY__ITERATOR_TYPE(MPY_QSTR_enumerate, enumerate_make, enumerate_next,
                       .try_pair = enumerate_try_pair, .methods = enumerate_methods);
const mpy__type mpy__type_filter = MPY__ITERATOR_TYPE(MPY_QSTR_filter, filter_make, filter_next, );
const mpy__type mpy__type_map = MPY__ITERATOR_TYPE(MPY_QSTR_map, map_make, map_next, );
const mpy__type mpy__type_zip =
    MPY__ITERATOR_TYPE(MPY_QSTR_zip, zip_make, zip_next, .try_pair = zip_try_pair);
