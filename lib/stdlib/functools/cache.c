/*
 * functools.lru_cache and cache. A dict keeps its entries in order, so it is also the record of
 * use: a hit moves its entry to the end, and the first entry is the one to evict.
 */
#include "object/number/int.h"
#include "runtime/key.h"
#include "stdlib/attributes.h"
#include "stdlib/collections/collections.h"
#include "stdlib/functools/functools.h"
#include "vm/continuation.h"
#include "vm/frame.h"

enum { UNBOUNDED = -1, DEFAULT_MAXSIZE = 128 };

typedef struct cached_function {
    const mpy__type *type;
    mpy__obj function;
    mpy__dict *results;
    int64_t max_count; /* Or UNBOUNDED. */
    int64_t hits;
    int64_t misses;
    bool is_typed;
    mpy__dict *attributes;
} cached_function;

static const mpy__type cached_function_type;

/* Keys */

/* (*positional, divider, *values of keywords, *their names), and then all the types if `is_typed`.
 */
static MPY__NOINLINE mpy__obj long_key(mpy_vm *vm, const mpy__args *args, bool is_typed)
{
    static const mpy__object divider = { &mpy__type_object };
    size_t count = args->count + args->keyword_count;
    size_t size = count + 1 + args->keyword_count + (is_typed ? count : 0);
    mpy__tuple *key = mpy__tuple_allocate(vm, size);
    mpy__obj *next = key->items;
    for (size_t i = 0; i < args->count; i++)
        *next++ = args->values[i];
    *next++ = MPY__OBJ(&divider);
    for (size_t i = args->count; i < count; i++)
        *next++ = args->values[i];
    for (size_t i = 0; i < args->keyword_count; i++)
        *next++ = args->keywords[i];
    for (size_t i = 0; is_typed && i < count; i++)
        *next++ = MPY__OBJ(mpy__type_of(args->values[i]));
    return MPY__OBJ(key);
}

MPY__INLINE mpy__obj key_of(mpy_vm *vm, const cached_function *self, const mpy__args *args)
{
    if (args->keyword_count != 0 || self->is_typed)
        return long_key(vm, args, self->is_typed);
    /* An int or a str equals no tuple, so alone it can be its own key. */
    if (args->count == 1 && (mpy__is_small(args->values[0]) || mpy__is_exact_str(args->values[0])))
        return args->values[0];
    return mpy__tuple_new(vm, args->count, args->values);
}

/* Calls */

/* A call whose result is to be remembered. */
typedef struct lookup {
    cached_function *owner;
    mpy__obj key; /* MPY__NULL if the cache holds nothing. */
    int64_t hash;
} lookup;

static mpy__obj remember(mpy_vm *vm, const lookup *miss, mpy__obj result)
{
    const cached_function *self = miss->owner;
    if (miss->key)
        mpy__dict_set_hashed(vm, self->results, (mpy__dict_entry){ miss->key, result, miss->hash });
    while (self->max_count != UNBOUNDED && self->results->count > self->max_count)
        mpy__dict_remove_end(vm, self->results, false);
    return result;
}

/* The known result. Otherwise MPY__NULL, and `miss` says where the result belongs. */
MPY__INLINE mpy__obj recall(mpy_vm *vm, cached_function *self, const mpy__args *args, lookup *miss)
{
    mpy__charge(vm, 1);
    *miss = (lookup){ self, MPY__NULL, 0 };
    const mpy__dict_entry *known = NULL;
    if (self->max_count != 0) {
        miss->key = key_of(vm, self, args);
        miss->hash = mpy__key_hash(vm, miss->key, NULL);
        known = mpy__dict_find_hashed(vm, self->results, miss->key, miss->hash);
    }
    if (!known) {
        self->misses++;
        return MPY__NULL;
    }
    mpy__obj result = known->value;
    self->hits++;
    if (self->max_count != UNBOUNDED)
        mpy__dict_move_to_end(vm, self->results, known, true);
    return result;
}

static mpy__obj cached_call(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    cached_function *self = mpy__pointer(object);
    lookup miss;
    mpy__obj known = recall(vm, self, args, &miss);
    return known ? known : remember(vm, &miss, mpy__call_with(vm, self->function, args));
}

enum { OWNER, KEY, HASH };

static mpy__obj remember_result(mpy_vm *vm, mpy__continuation *self,
                                MPY__UNUSED mpy__outcome outcome, mpy__obj result)
{
    lookup miss = { mpy__pointer(self->state[OWNER]), self->state[KEY],
                    (int64_t)self->state[HASH] };
    return remember(vm, &miss, result);
}

/* Cached functions often recurse deeply, so from Python they use no C stack. */
static mpy__obj cached_begin_call(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    cached_function *self = mpy__pointer(object);
    if (!mpy__is_exactly(self->function, &mpy__type_function))
        return cached_call(vm, object, args);
    lookup miss;
    mpy__obj known = recall(vm, self, args, &miss);
    if (known)
        return known;
    mpy__continuation *rest = mpy__continuation_push_waiting(vm, remember_result);
    rest->state[OWNER] = object;
    rest->state[KEY] = miss.key;
    rest->state[HASH] = (mpy__obj)miss.hash;
    mpy__frame_call(vm, mpy__pointer(self->function), MPY__NULL, args);
    return MPY__NULL;
}

/* Methods */

static mpy__obj maxsize_of(const cached_function *self)
{
    return self->max_count == UNBOUNDED ? MPY__NONE : mpy__small(self->max_count);
}

static const mpy__type *info_class(mpy_vm *vm)
{
    static const mpy__obj fields[] = { MPY_QSTR_hits, MPY_QSTR_misses, MPY_QSTR_maxsize,
                                       MPY_QSTR_currsize };
    const mpy__type **class = mpy__vm_state(vm, fields, sizeof(const mpy__type *));
    if (!*class) {
        const mpy__tuple *names = mpy__pointer(mpy__tuple_new(vm, MPY__COUNT(fields), fields));
        MPY__STORE(vm, *class,
                   mpy__named_tuple_class(vm, MPY_QSTR_functools, MPY_QSTR_CacheInfo, names, NULL));
    }
    return *class;
}

static mpy__obj cached_info(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const cached_function *self = mpy__expect(vm, argv[0], &cached_function_type);
    mpy__obj figures[] = { mpy__small(self->hits), mpy__small(self->misses), maxsize_of(self),
                           mpy__small(self->results->count) };
    return mpy__tuple_new_as(vm, info_class(vm), MPY__COUNT(figures), figures);
}

static mpy__obj cached_clear(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    cached_function *self = mpy__expect(vm, argv[0], &cached_function_type);
    mpy__dict_clear(vm, self->results);
    self->hits = self->misses = 0;
    return MPY__NONE;
}

static mpy__obj cached_parameters(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const cached_function *self = mpy__expect(vm, argv[0], &cached_function_type);
    mpy__dict *parameters = mpy__dict_new(vm, 2);
    mpy__dict_set(vm, parameters, MPY_QSTR_maxsize, maxsize_of(self));
    mpy__dict_set(vm, parameters, MPY_QSTR_typed, mpy__bool(self->is_typed));
    return MPY__OBJ(parameters);
}

/* Like a function, it is its own copy. */
static mpy__obj cached_copy(MPY__UNUSED mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return argv[0];
}

static mpy__obj cached_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    cached_function *self = mpy__pointer(object);
    return mpy__attributes_get(vm, object, &self->attributes, name);
}

static bool cached_set_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value)
{
    cached_function *self = mpy__pointer(object);
    return mpy__attributes_set(vm, object, &self->attributes, name, value);
}

static const mpy__builtin cached_methods[] = {
    MPY__METHOD(MPY_QSTR_cache_clear, cached_clear, 1, 1),
    MPY__METHOD(MPY_QSTR_cache_info, cached_info, 1, 1),
    MPY__METHOD(MPY_QSTR_cache_parameters, cached_parameters, 1, 1),
    MPY__METHOD(MPY_QSTR___copy__, cached_copy, 1, 1),
    MPY__METHOD(MPY_QSTR___deepcopy__, cached_copy, 2, 2),
    MPY__METHOD(MPY_QSTR___get__, mpy__bind_as_method, 2, 3),
    { 0 },
};

static const mpy__type cached_function_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR__lru_cache_wrapper,
    .flags = MPY__TYPE_BINDS,
    .methods = cached_methods,
    .call = cached_call,
    .begin_call = cached_begin_call,
    .get_attr = cached_get_attr,
    .set_attr = cached_set_attr,
};

/* Decorators */

static mpy__obj wrap(mpy_vm *vm, mpy__obj function, int64_t max_count, bool is_typed)
{
    if (!mpy__is_callable(vm, function))
        mpy__raise(vm, &mpy__type_TypeError, "the first argument must be callable");
    mpy__dict *results = mpy__dict_new(vm, 0);
    cached_function *self = mpy__new(vm, sizeof *self);
    *self = (cached_function){
        &cached_function_type, function, results, max_count, 0, 0, is_typed, NULL
    };
    mpy__update_wrapper(vm, MPY__OBJ(self), function);
    return MPY__OBJ(self);
}

/* (maxsize, typed, function). Scripts can reach it as the `func` of a partial. */
static mpy__obj decorate(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int64_t max_count = argv[0] == MPY__NONE ? 0 : mpy__expect_clamped_int(vm, argv[0]);
    return wrap(vm, argv[2], argv[0] == MPY__NONE ? UNBOUNDED : MPY__MAX(max_count, 0),
                mpy__is_true(vm, argv[1]));
}

mpy__obj mpy__functools_lru_cache(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__builtin decorator = MPY__FUNCTION(MPY_QSTR_lru_cache, decorate, 3, 3);
    static const mpy__signature signature = { 0, 0, 2, { MPY_QSTR_maxsize, MPY_QSTR_typed } };
    mpy__obj values[] = { MPY__SMALL(DEFAULT_MAXSIZE), MPY__FALSE };
    mpy__bind_args(vm, args, &signature, values);
    if (mpy__is_int(values[0]) || values[0] == MPY__NONE)
        return mpy__partial_new(vm, MPY__OBJ(&decorator),
                                mpy__save_call(vm, &(mpy__args){ 2, values, 0, NULL }, 0));
    if (!mpy__is_callable(vm, values[0]))
        mpy__raise(vm, &mpy__type_TypeError,
                   "Expected first argument to be an integer, a callable, or None");
    return wrap(vm, values[0], DEFAULT_MAXSIZE, mpy__is_true(vm, values[1]));
}

mpy__obj mpy__functools_cache(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return wrap(vm, argv[0], UNBOUNDED, false);
}
