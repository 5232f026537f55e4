/*
 * collections.OrderedDict. Every dict keeps its order, so this adds only the means to change it.
 * Unlike those of dict, its methods go through the __setitem__ and __getitem__ of a subclass.
 */
#include "object/container/dict_type.h"
#include "object/container/reduce.h"
#include "runtime/key.h"
#include "stdlib/attributes.h"
#include "stdlib/collections/collections.h"

typedef struct ordered_dict {
    mpy__dict dict;
    mpy__dict *attributes;
} ordered_dict;

static mpy__dict *expect_ordered(mpy_vm *vm, mpy__obj value)
{
    return mpy__expect(vm, value, &mpy__type_ordered_dict);
}

static bool is_plain(mpy__obj value)
{
    return mpy__is_exactly(value, &mpy__type_ordered_dict);
}

static void store_all(mpy_vm *vm, mpy__obj self, mpy__obj source)
{
    if (is_plain(self) && (is_plain(source) || mpy__is_exactly(source, &mpy__type_dict)))
        mpy__dict_merge(vm, mpy__pointer(self), mpy__pointer(source));
    else
        mpy__store_all(vm, self, source, mpy__set_item);
}

/* Slots */

static mpy__obj ordered_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__object_new(vm, type, sizeof(ordered_dict)));
}

/* OrderedDict([source], **keywords) */
static void ordered_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    mpy__check_args(vm, &(mpy__args){ .count = args->count }, 0, 1);
    if (args->count)
        store_all(vm, self, args->values[0]);
    for (size_t i = 0; i < args->keyword_count; i++, mpy__charge(vm, 1))
        mpy__set_item(vm, self, args->keywords[i], args->values[args->count + i]);
}

static void print_named_entries(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    mpy__write_format(out, "%s(", mpy__type_name_of(vm, self));
    if (mpy__dict_length(vm, self) != 0 || !mpy__dialect_names_ordered_dict_views(vm->dialect))
        mpy__dict_print_entries(vm, self, out);
    mpy__write_byte(out, ')');
}

static void ordered_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                          mpy__writer *out)
{
    mpy__print_once(vm, self, out, "...", print_named_entries);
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

/* Order matters only between two of them. */
static mpy__obj ordered_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    mpy__obj result = mpy__dict_compare(vm, op, self, other);
    if (result != mpy__bool(op == MPY__OP_EQUAL) ||
        !mpy__is_instance(other, &mpy__type_ordered_dict))
        return result;
    bool is_equal = same_order(vm, mpy__pointer(self), mpy__pointer(other));
    return mpy__bool(is_equal == (op == MPY__OP_EQUAL));
}

static mpy__obj unite(mpy_vm *vm, mpy__obj model, mpy__obj left, mpy__obj right)
{
    if (!mpy__is_dict(left) || !mpy__is_dict(right))
        return MPY__NOT_IMPLEMENTED;
    mpy__obj result = mpy__call(vm, MPY__OBJ(mpy__pointer_type(model)), 1, &left);
    store_all(vm, result, right);
    return result;
}

static mpy__obj ordered_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (op != MPY__OP_INPLACE_OR)
        return op == MPY__OP_OR ? unite(vm, self, self, other) : MPY__NOT_IMPLEMENTED;
    store_all(vm, self, other);
    return self;
}

static mpy__obj ordered_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return op == MPY__OP_OR ? unite(vm, self, other, self) : MPY__NOT_IMPLEMENTED;
}

static mpy__obj ordered_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    return mpy__attributes_get(vm, self, &((ordered_dict *)mpy__pointer(self))->attributes, name);
}

static bool ordered_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    return mpy__attributes_set(vm, self, &((ordered_dict *)mpy__pointer(self))->attributes, name,
                               value);
}

/* Methods */

/* OrderedDict.update([source], **keywords) */
static mpy__obj ordered_update(mpy_vm *vm, const mpy__args *args)
{
    mpy__args rest = { args->count - 1, args->values + 1, args->keyword_count, args->keywords };
    ordered_init(vm, MPY__OBJ(expect_ordered(vm, args->values[0])), &rest);
    return MPY__NONE;
}

static mpy__obj ordered_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj copy = mpy__call(vm, MPY__OBJ(expect_ordered(vm, argv[0])->type), 0, NULL);
    store_all(vm, copy, argv[0]);
    return copy;
}

/* OrderedDict.fromkeys(iterable, value=None) */
static mpy__obj ordered_fromkeys(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 2, 0, 3, { 0, MPY_QSTR_iterable, MPY_QSTR_value } };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    return mpy__dict_fromkeys(vm, MPY__COUNT(values), values);
}

/* Binds (self, key, default), where the last keeps what `values` holds if it is not given. */
static mpy__dict *bind_key_and_default(mpy_vm *vm, const mpy__args *args, mpy__obj values[3])
{
    static const mpy__signature signature = { 2, 0, 3, { 0, MPY_QSTR_key, MPY_QSTR_default } };
    mpy__bind_args(vm, args, &signature, values);
    return expect_ordered(vm, values[0]);
}

static mpy__obj ordered_setdefault(mpy_vm *vm, const mpy__args *args)
{
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__NONE };
    mpy__dict *dict = bind_key_and_default(vm, args, values);
    if (is_plain(values[0]))
        return mpy__dict_set_default(vm, dict, values[1], values[2]);
    if (mpy__contains(vm, values[0], values[1]))
        return mpy__get_item(vm, values[0], values[1]);
    mpy__set_item(vm, values[0], values[1], values[2]);
    return values[2];
}

static mpy__obj ordered_pop(mpy_vm *vm, const mpy__args *args)
{
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__NULL };
    mpy__dict *dict = bind_key_and_default(vm, args, values);
    mpy__obj value = mpy__dict_remove(vm, dict, values[1]);
    if (!value && !values[2])
        mpy__raise_value(vm, &mpy__type_KeyError, values[1]);
    return value ? value : values[2];
}

/* OrderedDict.popitem(last=True) */
static mpy__obj ordered_popitem(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { 0, MPY_QSTR_last } };
    mpy__obj values[] = { MPY__NULL, MPY__TRUE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__dict *dict = expect_ordered(vm, values[0]);
    return mpy__dict_pop_end(vm, dict, mpy__is_true(vm, values[1]));
}

/* OrderedDict.move_to_end(key, last=True) */
static mpy__obj ordered_move_to_end(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 2, 0, 3, { 0, MPY_QSTR_key, MPY_QSTR_last } };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__TRUE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__dict *dict = expect_ordered(vm, values[0]);
    bool last = mpy__is_true(vm, values[2]);
    const mpy__dict_entry *found =
        mpy__dict_find_hashed(vm, dict, values[1], mpy__dict_key_hash(vm, values[1]));
    if (!found)
        mpy__raise_value(vm, &mpy__type_KeyError, values[1]);
    mpy__dict_move_to_end(vm, dict, found, last);
    return MPY__NONE;
}

static mpy__obj ordered_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj pairs = mpy__call_method(vm, argv[0], MPY_QSTR_items, 0, NULL);
    return mpy__reduce(vm, argv[0], (mpy__recipe){ .pairs = pairs });
}

static const mpy__builtin ordered_methods[] = {
    MPY__KEYWORD_METHOD(MPY_QSTR_move_to_end, ordered_move_to_end, 1, 3),
    MPY__KEYWORD_METHOD(MPY_QSTR_popitem, ordered_popitem, 1, 2),
    MPY__KEYWORD_METHOD(MPY_QSTR_pop, ordered_pop, 1, 3),
    MPY__KEYWORD_METHOD(MPY_QSTR_setdefault, ordered_setdefault, 1, 3),
    MPY__KEYWORD_METHOD(MPY_QSTR_update, ordered_update, 1, 2),
    MPY__METHOD(MPY_QSTR_copy, ordered_copy, 1, 1),
    MPY__BUILTIN(MPY__BIND_CLASS, MPY_QSTR_fromkeys, NULL, ordered_fromkeys, 1, 3),
    MPY__METHOD(MPY_QSTR___reduce__, ordered_reduce, 1, 1),
    { 0 },
};

const mpy__type mpy__type_ordered_dict = {
    MPY__DICT_SLOTS,
    .name = MPY_QSTR_OrderedDict,
    .module = MPY_QSTR_collections,
    .base = &mpy__type_dict,
    .methods = ordered_methods,
    .make = ordered_make,
    .init = ordered_init,
    .print = ordered_print,
    .compare = ordered_compare,
    .binary = ordered_binary,
    .reflected = ordered_reflected,
    .get_item = mpy__dict_get_item,
    .set_item = mpy__dict_set_item,
    .get_attr = ordered_get_attr,
    .set_attr = ordered_set_attr,
};
