/* dict as Python sees it. */
#include "object/container/dict_type.h"

#include "object/class/type_hint.h"
#include "object/container/set.h"
#include "runtime/key.h"

static mpy__dict *expect_dict(mpy_vm *vm, mpy__obj value)
{
    if (MPY__UNLIKELY(!mpy__is_dict(value)))
        mpy__raise_wrong_type(vm, &mpy__type_dict, value);
    return mpy__pointer(value);
}

/* Construction */

static void store_from_mapping(mpy_vm *vm, mpy__obj target, mpy__obj mapping, mpy__obj keys,
                               mpy__store_fn store)
{
    /* A list of the keys, as reading an item may change the mapping. */
    mpy__cursor cursor = mpy__cursor_start(vm, MPY__OBJ(mpy__list_from(vm, keys)));
    for (mpy__obj key; (key = mpy__cursor_next(vm, &cursor));)
        store(vm, target, key, mpy__get_item(vm, mapping, key));
}

static void store_from_pairs(mpy_vm *vm, mpy__obj target, mpy__obj pairs, mpy__store_fn store)
{
    mpy__cursor cursor = mpy__cursor_start(vm, pairs);
    size_t index = 0;
    for (mpy__obj item; (item = mpy__cursor_next(vm, &cursor)); index++) {
        const mpy__tuple *pair = mpy__tuple_from(vm, item);
        if (pair->count != 2)
            mpy__raise(vm, &mpy__type_ValueError,
                       "dictionary update sequence element #%zu has length %zu; 2 is required",
                       index, pair->count);
        store(vm, target, pair->items[0], pair->items[1]);
    }
}

void mpy__store_all(mpy_vm *vm, mpy__obj target, mpy__obj source, mpy__store_fn store)
{
    mpy__obj keys = mpy__find_attr(vm, source, MPY_QSTR_keys);
    if (keys)
        store_from_mapping(vm, target, source, mpy__call(vm, keys, 0, NULL), store);
    else
        store_from_pairs(vm, target, source, store);
}

static void store_directly(mpy_vm *vm, mpy__obj dict, mpy__obj key, mpy__obj value)
{
    mpy__dict_set(vm, mpy__pointer(dict), key, value);
}

void mpy__dict_update(mpy_vm *vm, mpy__dict *dict, mpy__obj source)
{
    if (mpy__is_dict(source) && mpy__iterates_plainly(vm, source))
        mpy__dict_merge(vm, dict, mpy__pointer(source));
    else
        mpy__store_all(vm, MPY__OBJ(dict), source, store_directly);
}

void mpy__dict_add_keywords(mpy_vm *vm, mpy__dict *dict, const mpy__args *args)
{
    mpy__charge(vm, args->keyword_count);
    for (size_t i = 0; i < args->keyword_count; i++)
        mpy__dict_set(vm, dict, args->keywords[i], args->values[args->count + i]);
}

static mpy__obj dict_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__object_new(vm, type, sizeof(mpy__dict)));
}

static void dict_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    mpy__check_args(vm, &(mpy__args){ .count = args->count }, 0, 1);
    if (args->count)
        mpy__dict_update(vm, mpy__pointer(self), args->values[0]);
    mpy__dict_add_keywords(vm, mpy__pointer(self), args);
}

/* Slots */

void mpy__dict_print_entries(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    const char *separator = "";
    size_t position = 0;
    mpy__write_byte(out, '{');
    for (const mpy__dict_entry *next; (next = mpy__dict_next(mpy__pointer(self), &position));) {
        mpy__dict_entry entry = *next;
        mpy__write_string(out, separator);
        mpy__print(vm, entry.key, MPY__PRINT_REPR, out);
        mpy__write_string(out, ": ");
        mpy__print(vm, entry.value, MPY__PRINT_REPR, out);
        separator = ", ";
    }
    mpy__write_byte(out, '}');
}

static void dict_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                       mpy__writer *out)
{
    mpy__print_once(vm, self, out, "{...}", mpy__dict_print_entries);
}

static bool same_entries(mpy_vm *vm, const mpy__dict *left, const mpy__dict *right)
{
    if (left->count != right->count)
        return false;
    size_t position = 0;
    for (const mpy__dict_entry *next; (next = mpy__dict_next(left, &position));) {
        mpy__dict_entry entry = *next;
        const mpy__dict_entry *match = mpy__dict_find_hashed(vm, right, entry.key, entry.hash);
        if (!match || !mpy__key_equal(vm, entry.value, match->value))
            return false;
        mpy__charge(vm, 1);
    }
    return true;
}

mpy__obj mpy__dict_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) || !mpy__is_dict(other))
        return MPY__NOT_IMPLEMENTED;
    bool is_equal = same_entries(vm, mpy__pointer(self), mpy__pointer(other));
    return mpy__bool(is_equal == (op == MPY__OP_EQUAL));
}

static mpy__obj dict_union(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    if (!mpy__is_dict(left) || !mpy__is_dict(right))
        return MPY__NOT_IMPLEMENTED;
    mpy__dict *result = mpy__dict_copy(vm, mpy__pointer(left));
    mpy__dict_update(vm, result, right);
    return MPY__OBJ(result);
}

static mpy__obj dict_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return op == MPY__OP_OR ? dict_union(vm, other, self) : MPY__NOT_IMPLEMENTED;
}

static mpy__obj dict_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (op == MPY__OP_INPLACE_OR) {
        mpy__dict_update(vm, mpy__pointer(self), other);
        return self;
    }
    if (op != MPY__OP_OR)
        return MPY__NOT_IMPLEMENTED;
    /* OrderedDict or defaultdict on the right decides the type of the result. */
    const mpy__type *right = mpy__type_of(other);
    const mpy__type *built_in = right->flags & MPY__TYPE_CLASS ? right->base : right;
    if (mpy__is_exactly(self, &mpy__type_dict) && built_in->base == &mpy__type_dict)
        return right->reflected(vm, op, other, self);
    return dict_union(vm, self, other);
}

uint64_t mpy__dict_length(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    return ((const mpy__dict *)mpy__pointer(self))->count;
}

bool mpy__dict_contains(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    return mpy__dict_find(vm, mpy__pointer(self), key) != NULL;
}

mpy__obj mpy__dict_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    key = mpy__lasting_key(vm, key);
    mpy__obj value = mpy__dict_get(vm, mpy__pointer(self), key);
    if (!value && mpy__pointer_type(self)->flags & MPY__TYPE_CLASS)
        value = mpy__call_special(vm, self, MPY_QSTR___missing__, 1, &key);
    if (!value)
        mpy__raise_value(vm, &mpy__type_KeyError, key);
    return value;
}

void mpy__dict_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value)
{
    key = mpy__lasting_key(vm, key);
    if (value)
        mpy__dict_set(vm, mpy__pointer(self), key, value);
    else if (!mpy__dict_remove(vm, mpy__pointer(self), key))
        mpy__raise_value(vm, &mpy__type_KeyError, key);
}

static void plain_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value)
{
    if (MPY__LIKELY(value && !mpy__is_slice(key)))
        mpy__dict_set(vm, mpy__pointer(self), key, value);
    else if (value && mpy__dialect_refuses_slice_as_key(vm->dialect))
        mpy__raise(vm, &mpy__type_TypeError, "can't assign to a slice of a dict");
    else
        mpy__dict_set_item(vm, self, key, value);
}

/* Methods */

static mpy__obj dict_clear(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__dict_clear(vm, expect_dict(vm, argv[0]));
    return MPY__NONE;
}

static mpy__obj dict_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(mpy__dict_copy(vm, expect_dict(vm, argv[0])));
}

/* False unless `keys` is a dict or a set, which know the hashes of their keys. */
static bool add_known_keys(mpy_vm *vm, mpy__dict *dict, mpy__obj keys, mpy__obj value)
{
    const void *source = mpy__pointer(keys);
    size_t position = 0;
    if (mpy__is_exactly(keys, &mpy__type_dict)) {
        for (const mpy__dict_entry *next; (next = mpy__dict_next(source, &position));
             mpy__charge(vm, 1))
            mpy__dict_set_hashed(vm, dict, (mpy__dict_entry){ next->key, value, next->hash });
        return true;
    }
    if (!mpy__is_exactly(keys, &mpy__type_set) && !mpy__is_exactly(keys, &mpy__type_frozenset))
        return false;
    for (const mpy__set_entry *next; (next = mpy__set_next(source, &position)); mpy__charge(vm, 1))
        mpy__dict_set_hashed(vm, dict, (mpy__dict_entry){ next->key, value, next->hash });
    return true;
}

/* dict.fromkeys(iterable, value=None) */
mpy__obj mpy__dict_fromkeys(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj result = mpy__call(vm, argv[0], 0, NULL);
    mpy__obj value = argc > 2 ? argv[2] : MPY__NONE;
    if (mpy__is_exactly(result, &mpy__type_dict) &&
        add_known_keys(vm, mpy__pointer(result), argv[1], value))
        return result;
    mpy__cursor cursor = mpy__cursor_start(vm, argv[1]);
    for (mpy__obj key; (key = mpy__cursor_next(vm, &cursor));)
        mpy__set_item(vm, result, key, value);
    return result;
}

/* dict.get(key, default=None) */
static mpy__obj dict_get(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    const mpy__obj *value = mpy__dict_find(vm, expect_dict(vm, argv[0]), argv[1]);
    return value ? *value : argc > 2 ? argv[2] : MPY__NONE;
}

/* dict.pop(key[, default]) */
static mpy__obj dict_pop(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj value = mpy__dict_remove(vm, expect_dict(vm, argv[0]), argv[1]);
    if (!value && argc == 2)
        mpy__raise_value(vm, &mpy__type_KeyError, argv[1]);
    return value ? value : argv[2];
}

mpy__obj mpy__dict_pop_end(mpy_vm *vm, mpy__dict *dict, bool last)
{
    if (dict->count == 0)
        mpy__raise(vm, &mpy__type_KeyError, "popitem(): dictionary is empty");
    mpy__tuple *pair = mpy__tuple_allocate(vm, 2);
    mpy__dict_entry entry = mpy__dict_remove_end(vm, dict, last);
    pair->items[0] = entry.key;
    pair->items[1] = entry.value;
    return MPY__OBJ(pair);
}

static mpy__obj dict_popitem(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__dict_pop_end(vm, expect_dict(vm, argv[0]), true);
}

/* dict.setdefault(key, default=None) */
static mpy__obj dict_setdefault(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj value = argc > 2 ? argv[2] : MPY__NONE;
    return mpy__dict_set_default(vm, expect_dict(vm, argv[0]), argv[1], value);
}

/* dict.update([source], **keywords) */
static mpy__obj dict_update(mpy_vm *vm, const mpy__args *args)
{
    mpy__dict *dict = expect_dict(vm, args->values[0]);
    if (args->count > 1)
        mpy__dict_update(vm, dict, args->values[1]);
    mpy__dict_add_keywords(vm, dict, args);
    return MPY__NONE;
}

static mpy__obj dict_keys(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__dict_view_new(vm, &mpy__type_dict_keys, expect_dict(vm, argv[0]));
}

static mpy__obj dict_values(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__dict_view_new(vm, &mpy__type_dict_values, expect_dict(vm, argv[0]));
}

static mpy__obj dict_items(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__dict_view_new(vm, &mpy__type_dict_items, expect_dict(vm, argv[0]));
}

static mpy__obj dict_reversed(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__dict_reversed(vm, &mpy__type_dict_keys, expect_dict(vm, argv[0]));
}

static const mpy__builtin dict_methods[] = {
    MPY__METHOD(MPY_QSTR_get, dict_get, 2, 3),
    MPY__METHOD(MPY_QSTR_items, dict_items, 1, 1),
    MPY__METHOD(MPY_QSTR_keys, dict_keys, 1, 1),
    MPY__METHOD(MPY_QSTR_values, dict_values, 1, 1),
    MPY__METHOD(MPY_QSTR_setdefault, dict_setdefault, 2, 3),
    MPY__METHOD(MPY_QSTR_pop, dict_pop, 2, 3),
    MPY__METHOD(MPY_QSTR_popitem, dict_popitem, 1, 1),
    MPY__KEYWORD_METHOD(MPY_QSTR_update, dict_update, 1, 2),
    MPY__METHOD(MPY_QSTR_clear, dict_clear, 1, 1),
    MPY__METHOD(MPY_QSTR_copy, dict_copy, 1, 1),
    MPY__CLASS_METHOD(MPY_QSTR_fromkeys, mpy__dict_fromkeys, 2, 3),
    MPY__METHOD(MPY_QSTR___reversed__, dict_reversed, 1, 1),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

const mpy__type mpy__type_dict = {
    MPY__DICT_SLOTS,
    .name = MPY_QSTR_dict,
    .methods = dict_methods,
    .make = dict_make,
    .init = dict_init,
    .print = dict_print,
    .compare = mpy__dict_compare,
    .binary = dict_binary,
    .reflected = dict_reflected,
    .get_item = mpy__dict_get_item,
    .set_item = plain_set_item,
};
