/* tuple. */
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/class/type_hint.h"
#include "object/container/items.h"
#include "runtime/key.h"

const mpy__tuple mpy__empty_tuple = { &mpy__type_tuple, 0 };

static mpy__tuple *allocate_charged(mpy_vm *vm, size_t count)
{
    mpy__tuple *tuple = mpy__tuple_allocate(vm, count);
    mpy__charge_items(vm, count);
    return tuple;
}

mpy__obj mpy__tuple_new(mpy_vm *vm, size_t count, const mpy__obj *items)
{
    if (count == 0)
        return MPY__OBJ(&mpy__empty_tuple);
    mpy__tuple *tuple = mpy__tuple_allocate(vm, count);
    mpy__items_copy(tuple->items, items, count);
    return MPY__OBJ(tuple);
}

const mpy__tuple *mpy__tuple_from(mpy_vm *vm, mpy__obj iterable)
{
    if (mpy__is_exactly(iterable, &mpy__type_tuple))
        return mpy__pointer(iterable);
    if (!mpy__has_plain_items(iterable))
        iterable = MPY__OBJ(mpy__list_from(vm, iterable));
    mpy__items items = mpy__items_of(iterable);
    mpy__charge_items(vm, items.count);
    return mpy__pointer(mpy__tuple_new(vm, items.count, items.values));
}

/* After its items it has a word for its hash, as named tuples are often keys and often nested. */
mpy__obj mpy__tuple_new_as(mpy_vm *vm, const mpy__type *type, size_t count, const mpy__obj *items)
{
    size_t size = mpy__array_size(sizeof(mpy__tuple) + sizeof(int64_t), count, sizeof(mpy__obj));
    mpy__tuple *tuple = mpy__object_new(vm, type, size);
    tuple->count = count;
    mpy__items_copy(tuple->items, items, count);
    return MPY__OBJ(tuple);
}

static mpy__obj tuple_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_make_args(vm, type, args, 0, 1);
    const mpy__tuple *plain =
        args->count ? mpy__tuple_from(vm, args->values[0]) : &mpy__empty_tuple;
    if (type == &mpy__type_tuple)
        return MPY__OBJ(plain);
    mpy__charge_items(vm, plain->count);
    return mpy__tuple_new_as(vm, type, plain->count, plain->items);
}

static void print_in_parentheses(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    mpy__write_byte(out, '(');
    mpy__items_print(vm, self, out);
    mpy__write_string(out, mpy__items_of(self).count == 1 ? ",)" : ")");
}

static void tuple_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    mpy__print_once(vm, self, out, "(...)", print_in_parentheses);
}

/*
 * A tuple hashes to the same number as in CPython, so that sets of tuples print in the same order.
 * The hashes of its items go through the round function of XXH64, whose primes these are.
 */
static const uint64_t PRIME_1 = 0x9E3779B185EBCA87;
static const uint64_t PRIME_2 = 0xC2B2AE3D27D4EB4F;
static const uint64_t PRIME_5 = 0x27D4EB2F165667C5;

MPY__INLINE uint64_t mix_in(uint64_t hash, int64_t item_hash)
{
    hash += (uint64_t)item_hash * PRIME_2;
    return (hash << 31 | hash >> 33) * PRIME_1;
}

MPY__INLINE int64_t finish_hash(uint64_t hash, size_t count)
{
    const uint64_t hash_of_empty = 5740354900026072187;
    return mpy__valid_hash((int64_t)(hash + (count ^ (hash_of_empty - PRIME_5))));
}

/* Is it a tuple, or of a class such as a named tuple that leaves __hash__ alone? */
MPY__INLINE bool hashes_as_tuple(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_tuple(value))
        return false;
    const mpy__type *type = mpy__pointer_type(value);
    return type == &mpy__type_tuple ||
           (type->flags & MPY__TYPE_CLASS && mpy__class_facts(vm, type)->hashes_as_tuple);
}

static int64_t hash_from(mpy_vm *vm, const mpy__tuple *self, size_t first, uint64_t hash);

/* Most tuples are short, and hold only small ints. Those need no stack frame. */
MPY__INLINE int64_t compute_hash(mpy_vm *vm, const mpy__tuple *self)
{
    enum { MAX_UNCHARGED = 8 };
    uint64_t hash = PRIME_5;
    size_t i = 0;
    if (self->count <= MAX_UNCHARGED)
        for (; i < self->count && mpy__is_small(self->items[i]); i++)
            hash = mix_in(hash, mpy__small_hash(mpy__small_value(self->items[i])));
    return i == self->count ? finish_hash(hash, i) : hash_from(vm, self, i, hash);
}

MPY__INLINE int64_t hash_of(mpy_vm *vm, mpy__tuple *self)
{
    if (self->count % 2 == 0 && self->type == &mpy__type_tuple)
        return compute_hash(vm, self);
    if (self->items[self->count] == 0) /* See mpy__tuple_size() and mpy__tuple_new_as(). */
        self->items[self->count] = (uint64_t)compute_hash(vm, self);
    return (int64_t)self->items[self->count];
}

static MPY__NOINLINE int64_t hash_from(mpy_vm *vm, const mpy__tuple *self, size_t first,
                                       uint64_t hash)
{
    mpy__check_stack(vm);
    mpy__charge(vm, self->count);
    for (size_t i = first; i < self->count; i++) {
        mpy__obj item = self->items[i];
        hash = mix_in(hash, hashes_as_tuple(vm, item) ? hash_of(vm, mpy__pointer(item))
                                                      : mpy__key_hash(vm, item, NULL));
    }
    return finish_hash(hash, self->count);
}

int64_t mpy__tuple_hash(mpy_vm *vm, mpy__obj tuple)
{
    return hash_of(vm, mpy__pointer(tuple));
}

static mpy__obj concatenate(mpy_vm *vm, const mpy__tuple *left, const mpy__tuple *right)
{
    if (right->count == 0 && left->type == &mpy__type_tuple)
        return MPY__OBJ(left);
    mpy__tuple *result = allocate_charged(vm, left->count + right->count);
    mpy__items_copy(result->items, left->items, left->count);
    mpy__items_copy(result->items + left->count, right->items, right->count);
    return MPY__OBJ(result);
}

static mpy__obj tuple_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    size_t times;
    if (op != MPY__OP_MULTIPLY || !mpy__try_repeat_count(vm, other, &times))
        return MPY__NOT_IMPLEMENTED;
    if (times == 1 && mpy__is_exactly(self, &mpy__type_tuple))
        return self;
    mpy__items items = mpy__items_of(self);
    mpy__tuple *result = allocate_charged(vm, mpy__array_size(0, items.count, times));
    mpy__items_repeat(result->items, result->count, items);
    return MPY__OBJ(result);
}

static mpy__obj tuple_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (op == MPY__OP_ADD && mpy__is_tuple(other))
        return concatenate(vm, mpy__pointer(self), mpy__pointer(other));
    return tuple_reflected(vm, op, self, other);
}

static mpy__obj tuple_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    const mpy__tuple *tuple = mpy__pointer(self);
    if (!mpy__is_slice(key)) {
        int64_t index = mpy__index_convert(vm, self, key);
        return tuple->items[mpy__index_resolve(vm, self, index, tuple->count)];
    }
    mpy__slice_indices span = mpy__slice_span(vm, key, &tuple->count);
    if (span.count == 0)
        return MPY__OBJ(&mpy__empty_tuple);
    if (span.count == tuple->count && span.step == 1 && tuple->type == &mpy__type_tuple)
        return self;
    mpy__tuple *result = allocate_charged(vm, span.count);
    mpy__items_gather(result->items, tuple->items, &span);
    return MPY__OBJ(result);
}

static mpy__obj tuple_count(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_tuple);
    return mpy__items_count_method(vm, argc, argv);
}

static mpy__obj tuple_index(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_tuple);
    return mpy__items_index_method(vm, argc, argv);
}

static mpy__obj tuple_getnewargs(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__tuple *self = mpy__expect(vm, argv[0], &mpy__type_tuple);
    mpy__charge_items(vm, self->count);
    return mpy__tuple_new(vm, 1, (mpy__obj[]){ mpy__tuple_new(vm, self->count, self->items) });
}

static const mpy__builtin tuple_methods[] = {
    MPY__METHOD(MPY_QSTR___getnewargs__, tuple_getnewargs, 1, 1),
    MPY__METHOD(MPY_QSTR_count, tuple_count, 2, 2),
    MPY__METHOD(MPY_QSTR_index, tuple_index, 2, 4),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

const mpy__type mpy__type_tuple = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_tuple,
    .layout = MPY__LAYOUT_TUPLE,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .operators = MPY__OPERATOR(MPY__OP_ADD) | MPY__OPERATOR(MPY__OP_MULTIPLY),
    .methods = tuple_methods,
    .make = tuple_make,
    .print = tuple_print,
    .hash = mpy__tuple_hash,
    .compare = mpy__items_compare,
    .binary = tuple_binary,
    .reflected = tuple_reflected,
    .length = mpy__items_length,
    .contains = mpy__items_contains,
    .get_item = tuple_get_item,
    .iter = mpy__cursor_iter,
};
