/* dict and OrderedDict as Python sees them. They differ only in equality, repr and two methods. */
#include "object/container/dict.h"

#include "runtime/key.h"

static mpy__dict *expect_dict(mpy_vm *vm, mpy__obj value)
{
    if (MPY__UNLIKELY(!mpy__is_dict(value)))
        mpy__raise_wrong_type(vm, &mpy__type_dict, value);
    return mpy__pointer(value);
}

static bool is_ordered(mpy__obj dict)
{
    return !mpy__is_exactly(dict, &mpy__type_dict) &&
           mpy__is_instance(dict, &mpy__type_ordered_dict);
}

/* Construction */

static void update_from_mapping(mpy_vm *vm, mpy__dict *dict, mpy__obj mapping, mpy__obj keys)
{
    mpy__cursor cursor = mpy__cursor_start(vm, keys);
    for (mpy__obj key; (key = mpy__cursor_next(vm, &cursor));)
        mpy__dict_set(vm, dict, key, mpy__get_item(vm, mapping, key));
}

static void update_from_pairs(mpy_vm *vm, mpy__dict *dict, mpy__obj pairs)
{
    mpy__cursor cursor = mpy__cursor_start(vm, pairs);
    for (mpy__obj item; (item = mpy__cursor_next(vm, &cursor));) {
        const mpy__tuple *pair = mpy__tuple_from(vm, item);
        if (pair->count != 2)
            mpy__raise(vm, &mpy__type_ValueError, "dict update sequence has wrong length");
        mpy__dict_set(vm, dict, pair->items[0], pair->items[1]);
    }
}

void mpy__dict_update(mpy_vm *vm, mpy__dict *dict, mpy__obj source)
{
    if (mpy__is_dict(source) && mpy__pointer_type(source)->iter == mpy__cursor_iter) {
        mpy__dict_merge(vm, dict, mpy__pointer(source));
        return;
    }
    mpy__obj keys = mpy__find_attr(vm, source, MPY_QSTR_keys);
    if (keys)
        update_from_mapping(vm, dict, source, mpy__call(vm, keys, 0, NULL));
    else
        update_from_pairs(vm, dict, source);
}

static void update_from_keywords(mpy_vm *vm, mpy__dict *dict, const mpy__args *args)
{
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
    update_from_keywords(vm, mpy__pointer(self), args);
}

/* Slots */

static void print_entries(mpy_vm *vm, mpy__obj self, mpy__writer *out)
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
    mpy__print_once(vm, self, out, "{...}", print_entries);
}

static void print_named_entries(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    mpy__write_format(out, "%s(", mpy__type_name_of(vm, self));
    print_entries(vm, self, out);
    mpy__write_byte(out, ')');
}

static void ordered_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                          mpy__writer *out)
{
    mpy__print_once(vm, self, out, "...", print_named_entries);
}

static bool same_entries(mpy_vm *vm, const mpy__dict *left, const mpy__dict *right)
{
    if (left->count != right->count)
        return false;
    size_t position = 0;
    for (const mpy__dict_entry *next; (next = mpy__dict_next(left, &position));) {
        mpy__dict_entry entry = *next;
        mpy__obj value = mpy__dict_get(vm, right, entry.key);
        if (!value || !mpy__key_equal(vm, entry.value, value))
            return false;
        mpy__charge(vm, 1);
    }
    return true;
}

static bool same_order(mpy_vm *vm, const mpy__dict *left, const mpy__dict *right)
{
    for (size_t left_position = 0, right_position = 0;; mpy__charge(vm, 1)) {
        const mpy__dict_entry *a = mpy__dict_next(left, &left_position);
        const mpy__dict_entry *b = mpy__dict_next(right, &right_position);
        if (!a || !b)
            return !a && !b;
        if (!mpy__key_equal(vm, a->key, b->key))
            return false;
    }
}

static mpy__obj dict_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) || !mpy__is_dict(other))
        return MPY__NOT_IMPLEMENTED;
    bool is_equal = same_entries(vm, mpy__pointer(self), mpy__pointer(other));
    if (is_equal && is_ordered(self) && is_ordered(other))
        is_equal = same_order(vm, mpy__pointer(self), mpy__pointer(other));
    return mpy__bool(is_equal == (op == MPY__OP_EQUAL));
}

/* A copy of `source` that is an OrderedDict if `model` is, and otherwise a plain dict. */
static mpy__dict *copy_like(mpy_vm *vm, mpy__obj model, const mpy__dict *source)
{
    mpy__dict *copy = mpy__dict_copy(vm, source);
    if (is_ordered(model))
        copy->type = &mpy__type_ordered_dict;
    return copy;
}

static mpy__obj dict_union(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    if (!mpy__is_dict(left) || !mpy__is_dict(right))
        return MPY__NOT_IMPLEMENTED;
    mpy__dict *result = copy_like(vm, is_ordered(left) ? left : right, mpy__pointer(left));
    mpy__dict_update(vm, result, right);
    return MPY__OBJ(result);
}

static mpy__obj dict_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (op == MPY__OP_INPLACE_OR) {
        mpy__dict_update(vm, mpy__pointer(self), other);
        return self;
    }
    return op == MPY__OP_OR ? dict_union(vm, self, other) : MPY__NOT_IMPLEMENTED;
}

static size_t dict_length(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    return ((const mpy__dict *)mpy__pointer(self))->count;
}

static bool dict_contains(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    return mpy__dict_find(vm, mpy__pointer(self), key) != NULL;
}

/* A subscript that can be stored or shown to Python code: a slice may be on the C stack. */
static mpy__obj lasting_key(mpy_vm *vm, mpy__obj key)
{
    if (MPY__LIKELY(!mpy__is_slice(key)))
        return key;
    const mpy__slice *slice = mpy__pointer(key);
    return mpy__slice_new(vm, slice->start, slice->stop, slice->step);
}

static mpy__obj dict_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    key = lasting_key(vm, key);
    mpy__obj value = mpy__dict_get(vm, mpy__pointer(self), key);
    if (!value && mpy__pointer_type(self)->flags & MPY__TYPE_CLASS)
        value = mpy__call_special(vm, self, MPY_QSTR___missing__, 1, &key);
    if (!value)
        mpy__raise_value(vm, &mpy__type_KeyError, key);
    return value;
}

static MPY__NOINLINE void ordered_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value)
{
    key = lasting_key(vm, key);
    if (value)
        mpy__dict_set(vm, mpy__pointer(self), key, value);
    else if (!mpy__dict_remove(vm, mpy__pointer(self), key))
        mpy__raise_value(vm, &mpy__type_KeyError, key);
}

static void dict_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value)
{
    if (!value)
        ordered_set_item(vm, self, key, value);
    else if (MPY__LIKELY(!mpy__is_slice(key)))
        mpy__dict_set(vm, mpy__pointer(self), key, value);
    else /* MicroPython catches the mistake `a[:] = b` for a dict, though not an OrderedDict. */
        mpy__raise(vm, &mpy__type_TypeError, "can't assign to a slice of a dict");
}

/* Methods */

static mpy__obj dict_clear(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__dict_clear(vm, expect_dict(vm, argv[0]));
    return MPY__NONE;
}

static mpy__obj dict_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(copy_like(vm, argv[0], expect_dict(vm, argv[0])));
}

/* dict.fromkeys(iterable, value=None) */
static mpy__obj dict_fromkeys(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj result = mpy__call(vm, argv[0], 0, NULL);
    mpy__obj value = argc > 2 ? argv[2] : MPY__NONE;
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

static mpy__obj pop_end(mpy_vm *vm, mpy__dict *dict, bool last)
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
    return pop_end(vm, expect_dict(vm, argv[0]), true);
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
    update_from_keywords(vm, dict, args);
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

/* OrderedDict.popitem(last=True) */
static mpy__obj ordered_popitem(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { 0, MPY_QSTR_last } };
    mpy__obj values[] = { MPY__NULL, MPY__TRUE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__dict *dict = mpy__expect(vm, values[0], &mpy__type_ordered_dict);
    return pop_end(vm, dict, mpy__is_true(vm, values[1]));
}

/* OrderedDict.move_to_end(key, last=True) */
static mpy__obj ordered_move_to_end(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 2, 0, 3, { 0, MPY_QSTR_key, MPY_QSTR_last } };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__TRUE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__dict *dict = mpy__expect(vm, values[0], &mpy__type_ordered_dict);
    if (!mpy__dict_move_to_end(vm, dict, values[1], mpy__is_true(vm, values[2])))
        mpy__raise_value(vm, &mpy__type_KeyError, values[1]);
    return MPY__NONE;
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
    MPY__CLASS_METHOD(MPY_QSTR_fromkeys, dict_fromkeys, 2, 3),
    MPY__METHOD(MPY_QSTR___reversed__, dict_reversed, 1, 1),
    { 0 },
};

static const mpy__builtin ordered_methods[] = {
    MPY__KEYWORD_METHOD(MPY_QSTR_popitem, ordered_popitem, 1, 2),
    MPY__KEYWORD_METHOD(MPY_QSTR_move_to_end, ordered_move_to_end, 1, 3),
    { 0 },
};

#define SHARED_SLOTS                                                                               \
    .type = &mpy__type_type, .layout = MPY__LAYOUT_DICT,                                           \
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_UNHASHABLE,                                        \
    .operators = MPY__OPERATOR(MPY__OP_OR) | MPY__OPERATOR(MPY__OP_INPLACE_OR), .make = dict_make, \
    .init = dict_init, .compare = dict_compare, .binary = dict_binary, .length = dict_length,      \
    .contains = dict_contains, .get_item = dict_get_item, .iter = mpy__cursor_iter

const mpy__type mpy__type_dict = {
    SHARED_SLOTS,        .name = MPY_QSTR_dict,     .methods = dict_methods,
    .print = dict_print, .set_item = dict_set_item,
};

const mpy__type mpy__type_ordered_dict = {
    SHARED_SLOTS,
    .name = MPY_QSTR_OrderedDict,
    .base = &mpy__type_dict,
    .methods = ordered_methods,
    .print = ordered_print,
    .set_item = ordered_set_item,
};
