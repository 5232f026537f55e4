/* set and frozenset as Python sees them. A frozenset has the methods that change nothing. */
#include "object/class/lookup.h"
#include "object/class/type_hint.h"
#include "object/container/reduce.h"
#include "object/container/set_table.h"
#include "runtime/key.h"

static mpy__set *expect_set(mpy_vm *vm, mpy__obj value)
{
    return mpy__expect(vm, value, &mpy__type_set);
}

static mpy__set *expect_any_set(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_any_set(value))
        mpy__raise_wrong_type(vm, &mpy__type_set, value);
    return mpy__pointer(value);
}

/* What an operation on `set` makes: never an instance of a subclass. */
static const mpy__type *result_type(const mpy__set *set)
{
    return mpy__is_instance(MPY__OBJ(set), &mpy__type_set) ? &mpy__type_set : &mpy__type_frozenset;
}

static const mpy__set *as_set(mpy_vm *vm, mpy__obj iterable)
{
    return mpy__is_any_set(iterable) ? mpy__pointer(iterable)
                                     : mpy__set_from(vm, &mpy__type_set, iterable);
}

/* It does not depend on the order of the keys, and is never 0. */
static uint32_t hash_contents(mpy_vm *vm, const mpy__set *set)
{
    mpy__charge(vm, set->count + set->capacity / MPY__SLOTS_PER_STEP);
    uint64_t sum = set->count;
    size_t position = 0;
    for (const mpy__set_entry *entry; (entry = mpy__set_next(set, &position));)
        sum += mpy__scramble((uint64_t)entry->hash);
    return MPY__MAX(mpy__scramble(sum), 1);
}

static bool is_unhashable_set(mpy_vm *vm, mpy__obj key)
{
    const mpy__type *type = mpy__pointer_type(key);
    return type == &mpy__type_set || (type->base == &mpy__type_set &&
                                      mpy__type_find(vm, type, MPY_QSTR___hash__) == MPY__NONE);
}

/* A set can be looked for, though not added: it stands for the equal frozenset. */
MPY__INLINE mpy__set_entry search_key(mpy_vm *vm, mpy__obj key)
{
    if (MPY__UNLIKELY(mpy__is_pointer(key) &&
                      mpy__pointer_type(key)->flags & (MPY__TYPE_UNHASHABLE | MPY__TYPE_CLASS)) &&
        is_unhashable_set(vm, key))
        return (mpy__set_entry){ key, hash_contents(vm, mpy__pointer(key)) };
    return (mpy__set_entry){ key, mpy__set_element_hash(vm, key) };
}

/* Construction */

void mpy__set_add(mpy_vm *vm, mpy__obj set, mpy__obj item)
{
    mpy__set *self = expect_set(vm, set);
    mpy__set_insert(vm, self, (mpy__set_entry){ item, mpy__set_element_hash(vm, item) });
}

/* Is it a number, a str, or a tuple that starts with an int? */
static bool looks_constant(mpy__obj item)
{
    const mpy__tuple *tuple = mpy__pointer(item);
    if (mpy__is_exactly(item, &mpy__type_tuple))
        return tuple->count != 0 && mpy__is_small(tuple->items[0]);
    return mpy__is_small(item) || mpy__is_qstr(item) || mpy__is_immediate_float(item);
}

/*
 * In CPython a display of constants is a copy of a set that was made beforehand, and a copy can
 * have another order. The bytecode does not tell what was constant, but such items mostly are.
 */
mpy__obj mpy__set_new(mpy_vm *vm, size_t count, const mpy__obj *items)
{
    enum { MIN_REORDERED = 5 }; /* The copy of a smaller set keeps every key in its slot. */
    bool are_constants = count >= MIN_REORDERED;
    for (size_t i = 0; are_constants && i < count; i++)
        are_constants = looks_constant(items[i]);
    mpy__set *set = mpy__set_from(vm, &mpy__type_set, MPY__NULL);
    if (are_constants)
        mpy__set_fill_as_copy(vm, set, count, items);
    for (size_t i = 0; !are_constants && i < count; i++)
        mpy__set_insert(vm, set, (mpy__set_entry){ items[i], mpy__set_element_hash(vm, items[i]) });
    return MPY__OBJ(set);
}

static mpy__obj set_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__set_from(vm, type, MPY__NULL));
}

static void set_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    mpy__check_args(vm, args, 0, 1);
    mpy__set_clear(mpy__pointer(self));
    if (args->count)
        mpy__set_apply(vm, MPY__OP_OR, mpy__pointer(self), args->values[0]);
}

static mpy__obj frozenset_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_make_args(vm, type, args, 0, 1);
    if (args->count && type == &mpy__type_frozenset && mpy__is_exactly(args->values[0], type))
        return args->values[0];
    return MPY__OBJ(mpy__set_from(vm, type, args->count ? args->values[0] : MPY__NULL));
}

/* Slots */

static void print_keys(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    const char *separator = "";
    size_t position = 0;
    mpy__write_byte(out, '{');
    for (const mpy__set_entry *entry; (entry = mpy__set_next(mpy__pointer(self), &position));) {
        mpy__write_string(out, separator);
        mpy__print(vm, entry->key, MPY__PRINT_REPR, out);
        separator = ", ";
    }
    mpy__write_byte(out, '}');
}

static void set_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                      mpy__writer *out)
{
    const mpy__set *set = mpy__pointer(self);
    mpy__charge(vm, set->capacity / MPY__SLOTS_PER_STEP);
    if (set->type == &mpy__type_set && set->count != 0) {
        mpy__print_once(vm, self, out, "set(...)", print_keys);
        return;
    }
    mpy__write_format(out, "%s(", mpy__type_name_of(vm, self));
    if (set->count != 0)
        mpy__print_once(vm, self, out, "...", print_keys);
    mpy__write_byte(out, ')');
}

static int64_t frozenset_hash(mpy_vm *vm, mpy__obj self)
{
    mpy__set *set = mpy__pointer(self);
    if (!set->hash)
        set->hash = hash_contents(vm, set);
    return set->hash;
}

static mpy__obj set_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (!mpy__is_any_set(other))
        return MPY__NOT_IMPLEMENTED;
    const mpy__set *left = mpy__pointer(self);
    const mpy__set *right = mpy__pointer(other);
    int order = (left->count > right->count) - (left->count < right->count);
    bool holds = mpy__order_satisfies(op == MPY__OP_NOT_EQUAL ? MPY__OP_EQUAL : op, order) &&
                 mpy__set_is_subset(vm, order > 0 ? right : left, order > 0 ? left : right);
    return mpy__bool(holds != (op == MPY__OP_NOT_EQUAL));
}

static mpy__obj frozenset_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (!(MPY__SET_OPERATORS & MPY__OPERATOR(op)) || !mpy__is_any_set(other))
        return MPY__NOT_IMPLEMENTED;
    const mpy__set *set = mpy__pointer(self);
    return MPY__OBJ(mpy__set_combine(vm, result_type(set), op, set, other));
}

static mpy__obj set_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return mpy__is_any_set(other) ? frozenset_binary(vm, op, other, self) : MPY__NOT_IMPLEMENTED;
}

static mpy__obj set_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    mpy__binary_op plain = mpy__op_plain(op);
    if (op == plain || !(MPY__SET_OPERATORS & MPY__OPERATOR(plain)) || !mpy__is_any_set(other))
        return frozenset_binary(vm, op, self, other);
    mpy__set_apply(vm, plain, mpy__pointer(self), other);
    return self;
}

static uint64_t set_length(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    return ((const mpy__set *)mpy__pointer(self))->count;
}

static bool set_contains(mpy_vm *vm, mpy__obj self, mpy__obj item)
{
    return mpy__set_has(vm, mpy__pointer(self), search_key(vm, item));
}

/* Methods that change nothing */

static mpy__obj set_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (mpy__is_exactly(argv[0], &mpy__type_frozenset))
        return argv[0];
    return MPY__OBJ(mpy__set_from(vm, result_type(expect_any_set(vm, argv[0])), argv[0]));
}

static mpy__obj set_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj keys = MPY__OBJ(mpy__list_from(vm, argv[0]));
    return mpy__reduce(vm, argv[0], (mpy__recipe){ .argc = 1, .argv = &keys });
}

/* argv[0] op argv[1] op ... */
static mpy__obj combine_all(mpy_vm *vm, mpy__binary_op op, size_t argc, const mpy__obj *argv)
{
    const mpy__set *set = expect_any_set(vm, argv[0]);
    if (argc == 1)
        return MPY__OBJ(mpy__set_from(vm, result_type(set), argv[0]));
    mpy__set *result = mpy__set_combine(vm, result_type(set), op, set, argv[1]);
    for (size_t i = 2; i < argc; i++)
        mpy__set_apply(vm, op, result, argv[i]);
    return MPY__OBJ(result);
}

static mpy__obj set_union(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return combine_all(vm, MPY__OP_OR, argc, argv);
}

static mpy__obj set_intersection(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return combine_all(vm, MPY__OP_AND, argc, argv);
}

static mpy__obj set_difference(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return combine_all(vm, MPY__OP_SUBTRACT, argc, argv);
}

static mpy__obj set_symmetric_difference(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return combine_all(vm, MPY__OP_XOR, argc, argv);
}

static mpy__obj set_isdisjoint(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__set *set = expect_any_set(vm, argv[0]);
    if (mpy__is_exactly(argv[1], &mpy__type_set) || mpy__is_exactly(argv[1], &mpy__type_frozenset))
        return mpy__bool(mpy__set_is_disjoint(vm, set, mpy__pointer(argv[1])));
    mpy__cursor cursor = mpy__cursor_start(vm, argv[1]);
    for (mpy__obj item; (item = mpy__cursor_next(vm, &cursor));) {
        if (mpy__set_has(vm, set, (mpy__set_entry){ item, mpy__set_element_hash(vm, item) }))
            return MPY__FALSE;
    }
    return MPY__TRUE;
}

static mpy__obj set_issubset(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__set *set = expect_any_set(vm, argv[0]);
    return mpy__bool(mpy__set_is_subset(vm, set, as_set(vm, argv[1])));
}

static mpy__obj set_issuperset(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__set *set = expect_any_set(vm, argv[0]);
    return mpy__bool(mpy__set_is_subset(vm, as_set(vm, argv[1]), set));
}

/* Methods of set alone */

static mpy__obj set_add(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__set_add(vm, argv[0], argv[1]);
    return MPY__NONE;
}

static mpy__obj set_discard(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__set *set = expect_set(vm, argv[0]);
    mpy__set_discard(vm, set, search_key(vm, argv[1]));
    return MPY__NONE;
}

static mpy__obj set_remove(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__set *set = expect_set(vm, argv[0]);
    if (!mpy__set_discard(vm, set, search_key(vm, argv[1])))
        mpy__raise_value(vm, &mpy__type_KeyError, argv[1]);
    return MPY__NONE;
}

static mpy__obj set_pop(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__set *set = expect_set(vm, argv[0]);
    if (set->count == 0)
        mpy__raise(vm, &mpy__type_KeyError, "pop from an empty set");
    return mpy__set_pop(vm, set);
}

static mpy__obj set_clear(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__set_clear(expect_set(vm, argv[0]));
    return MPY__NONE;
}

/* argv[0] op= each of the others */
static mpy__obj apply_all(mpy_vm *vm, mpy__binary_op op, size_t argc, const mpy__obj *argv)
{
    mpy__set *set = expect_set(vm, argv[0]);
    for (size_t i = 1; i < argc; i++)
        mpy__set_apply(vm, op, set, argv[i]);
    return MPY__NONE;
}

static mpy__obj set_update(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return apply_all(vm, MPY__OP_OR, argc, argv);
}

static mpy__obj set_intersection_update(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return apply_all(vm, MPY__OP_AND, argc, argv);
}

static mpy__obj set_difference_update(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return apply_all(vm, MPY__OP_SUBTRACT, argc, argv);
}

static mpy__obj set_symmetric_difference_update(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return apply_all(vm, MPY__OP_XOR, argc, argv);
}

enum { CHANGING_METHOD_COUNT = 9 };

/* Those that change the set come first, so that frozenset can use the rest of the table. */
static const mpy__builtin set_methods[] = {
    MPY__METHOD(MPY_QSTR_add, set_add, 2, 2),
    MPY__METHOD(MPY_QSTR_discard, set_discard, 2, 2),
    MPY__METHOD(MPY_QSTR_remove, set_remove, 2, 2),
    MPY__METHOD(MPY_QSTR_pop, set_pop, 1, 1),
    MPY__METHOD(MPY_QSTR_clear, set_clear, 1, 1),
    MPY__METHOD(MPY_QSTR_update, set_update, 1, MPY__ANY_COUNT),
    MPY__METHOD(MPY_QSTR_intersection_update, set_intersection_update, 1, MPY__ANY_COUNT),
    MPY__METHOD(MPY_QSTR_difference_update, set_difference_update, 1, MPY__ANY_COUNT),
    MPY__METHOD(MPY_QSTR_symmetric_difference_update, set_symmetric_difference_update, 2, 2),
    [CHANGING_METHOD_COUNT] = MPY__METHOD(MPY_QSTR_copy, set_copy, 1, 1),
    MPY__METHOD(MPY_QSTR_union, set_union, 1, MPY__ANY_COUNT),
    MPY__METHOD(MPY_QSTR_intersection, set_intersection, 1, MPY__ANY_COUNT),
    MPY__METHOD(MPY_QSTR_difference, set_difference, 1, MPY__ANY_COUNT),
    MPY__METHOD(MPY_QSTR_symmetric_difference, set_symmetric_difference, 2, 2),
    MPY__METHOD(MPY_QSTR_isdisjoint, set_isdisjoint, 2, 2),
    MPY__METHOD(MPY_QSTR_issubset, set_issubset, 2, 2),
    MPY__METHOD(MPY_QSTR_issuperset, set_issuperset, 2, 2),
    MPY__METHOD(MPY_QSTR___reduce__, set_reduce, 1, 1),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

const mpy__type mpy__type_set = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_set,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_UNHASHABLE,
    .operators = MPY__SET_OPERATORS | MPY__SET_OPERATORS >> MPY__OP_INPLACE_TO_PLAIN,
    .methods = set_methods,
    .make = set_make,
    .init = set_init,
    .print = set_print,
    .compare = set_compare,
    .binary = set_binary,
    .reflected = set_reflected,
    .length = set_length,
    .contains = set_contains,
    .iter = mpy__cursor_iter,
};

const mpy__type mpy__type_frozenset = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_frozenset,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .operators = MPY__SET_OPERATORS,
    .methods = &set_methods[CHANGING_METHOD_COUNT],
    .make = frozenset_make,
    .print = set_print,
    .hash = frozenset_hash,
    .compare = set_compare,
    .binary = frozenset_binary,
    .reflected = set_reflected,
    .length = set_length,
    .contains = set_contains,
    .iter = mpy__cursor_iter,
};
