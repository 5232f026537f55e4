/* dict.keys(), values() and items(), and their iterators. Keys and items behave as sets. */
#include "object/container/dict.h"

#include "object/class/class.h"
#include "object/container/set_table.h"
#include "runtime/key.h"

/* Backward iteration. Forward iteration is by a cursor. */

typedef struct MPY__OBJECT_ALIGNED backward_iterator {
    const mpy__type *type;
    const mpy__type *view_type;
    const mpy__dict *dict; /* NULL once it has ended. */
    uint32_t position;
    uint32_t count; /* Of the dict at the start. */
} backward_iterator;

static mpy__obj as_shown(mpy_vm *vm, const mpy__type *view_type, const mpy__dict_entry *entry)
{
    if (view_type == &mpy__type_dict_items)
        return mpy__tuple2(vm, entry->key, entry->value);
    return view_type == &mpy__type_dict_keys ? entry->key : entry->value;
}

static mpy__obj backward_next(mpy_vm *vm, mpy__obj self)
{
    backward_iterator *iterator = mpy__pointer(self);
    const mpy__dict *dict = iterator->dict;
    if (!dict)
        return MPY__NULL;
    if (dict->count != iterator->count)
        mpy__raise(vm, &mpy__type_RuntimeError, "dictionary changed size during iteration");
    iterator->position = MPY__MIN(iterator->position, dict->used);
    for (; iterator->position > (dict->count ? dict->table->first : 0U); mpy__charge(vm, 1)) {
        const mpy__dict_entry *entry = &dict->table->entries[--iterator->position];
        if (entry->key != MPY__NULL)
            return as_shown(vm, iterator->view_type, entry);
    }
    iterator->dict = NULL;
    return MPY__NULL;
}

static mpy__obj backward_length_hint(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (mpy__type_of(argv[0])->next != backward_next)
        mpy__raise(vm, &mpy__type_TypeError, "expected a reversed iterator over a dict");
    backward_iterator rest = *(const backward_iterator *)mpy__pointer(argv[0]);
    int64_t count = 0;
    while (rest.dict && rest.dict->count == rest.count && mpy__next(vm, MPY__OBJ(&rest)))
        count++;
    return mpy__small(count);
}

static const mpy__builtin backward_methods[] = {
    MPY__METHOD(MPY_QSTR___length_hint__, backward_length_hint, 1, 1),
    { 0 },
};

#define BACKWARD_TYPE(qstr)                                                   \
    {                                                                         \
        .type = &mpy__type_type, .name = (qstr), .methods = backward_methods, \
        .next = backward_next                                                 \
    }

static const mpy__type backward_keys = BACKWARD_TYPE(MPY_QSTR_dict_reversekeyiterator);
static const mpy__type backward_values = BACKWARD_TYPE(MPY_QSTR_dict_reversevalueiterator);
static const mpy__type backward_items = BACKWARD_TYPE(MPY_QSTR_dict_reverseitemiterator);

mpy__obj mpy__dict_reversed(mpy_vm *vm, const mpy__type *view_type, const mpy__dict *dict)
{
    const mpy__type *type = view_type == &mpy__type_dict_keys     ? &backward_keys
                            : view_type == &mpy__type_dict_values ? &backward_values
                                                                  : &backward_items;
    backward_iterator *iterator = mpy__new(vm, sizeof *iterator);
    *iterator = (backward_iterator){ type, view_type, dict, dict->used, dict->count };
    return MPY__OBJ(iterator);
}

/* Views */

mpy__obj mpy__dict_view_new(mpy_vm *vm, const mpy__type *view_type, const mpy__dict *dict)
{
    mpy__dict_view *view = mpy__new(vm, sizeof *view);
    *view = (mpy__dict_view){ view_type, dict };
    return MPY__OBJ(view);
}

static const mpy__dict *dict_of(mpy__obj view)
{
    return ((const mpy__dict_view *)mpy__pointer(view))->dict;
}

static bool is_set_like_view(mpy__obj value)
{
    return mpy__is_exactly(value, &mpy__type_dict_keys) ||
           mpy__is_exactly(value, &mpy__type_dict_items);
}

static uint64_t view_length(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    return dict_of(self)->count;
}

static void print_contents(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    mpy__list *contents = mpy__list_from(vm, self);
    const mpy__type *owner = dict_of(self)->type;
    owner = owner->flags & MPY__TYPE_CLASS ? owner->base : owner;
    if (owner->name == MPY_QSTR_OrderedDict && mpy__dialect_names_ordered_dict_views(vm->dialect))
        mpy__write_byte(out, 'o');
    mpy__write_format(out, "%s(", mpy__type_name_of(vm, self));
    mpy__print(vm, MPY__OBJ(contents), MPY__PRINT_REPR, out);
    mpy__write_byte(out, ')');
}

static void view_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                       mpy__writer *out)
{
    mpy__print_once(vm, self, out, "...", print_contents);
}

static mpy__obj view_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    return name == MPY_QSTR_mapping ? mpy__mapping_proxy_new(vm, MPY__OBJ(dict_of(self)))
                                    : MPY__NULL;
}

static bool keys_contains(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    return mpy__dict_find(vm, dict_of(self), key) != NULL;
}

static bool items_contains(mpy_vm *vm, mpy__obj self, mpy__obj item)
{
    const mpy__tuple *pair = mpy__pointer(item);
    if (!mpy__is_tuple(item) || pair->count != 2)
        return false;
    mpy__obj value = mpy__dict_get(vm, dict_of(self), pair->items[0]);
    return value && mpy__key_equal(vm, value, pair->items[1]);
}

/* Whether `container` gives the answer `wanted` for every one of `items`. */
static bool membership_is(mpy_vm *vm, bool wanted, mpy__obj items, mpy__obj container)
{
    mpy__cursor cursor = mpy__cursor_start(vm, items);
    for (mpy__obj item; (item = mpy__cursor_next(vm, &cursor));) {
        if (mpy__contains(vm, container, item) != wanted)
            return false;
    }
    return true;
}

/* It builds no set, because the values in items need not be hashable. */
static mpy__obj view_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (!is_set_like_view(other) && !mpy__is_any_set(other))
        return MPY__NOT_IMPLEMENTED;
    size_t own_count = dict_of(self)->count;
    size_t other_count = mpy__length(vm, other);
    int order = (own_count > other_count) - (own_count < other_count);
    bool holds =
        mpy__order_satisfies(op == MPY__OP_NOT_EQUAL ? MPY__OP_EQUAL : op, order) &&
        (order > 0 ? membership_is(vm, true, other, self) : membership_is(vm, true, self, other));
    return mpy__bool(holds != (op == MPY__OP_NOT_EQUAL));
}

static mpy__obj intersect(mpy_vm *vm, mpy__obj view, mpy__obj other)
{
    mpy__obj result = mpy__set_new(vm, 0, NULL);
    mpy__cursor cursor = mpy__cursor_start(vm, other);
    for (mpy__obj item; (item = mpy__cursor_next(vm, &cursor));) {
        if (mpy__contains(vm, view, item))
            mpy__set_add(vm, result, item);
    }
    return result;
}

static mpy__obj combine(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    if (!(MPY__SET_OPERATORS & MPY__OPERATOR(op)))
        return MPY__NOT_IMPLEMENTED;
    mpy__set *result = mpy__set_from(vm, &mpy__type_set, left);
    mpy__set_apply(vm, op, result, right);
    return MPY__OBJ(result);
}

static mpy__obj view_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return op == MPY__OP_AND ? intersect(vm, self, other) : combine(vm, op, self, other);
}

static mpy__obj view_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return op == MPY__OP_AND ? intersect(vm, self, other) : combine(vm, op, other, self);
}

static mpy__obj view_isdisjoint(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (!is_set_like_view(argv[0]))
        mpy__raise_wrong_type(vm, &mpy__type_dict_keys, argv[0]);
    return mpy__bool(membership_is(vm, false, argv[1], argv[0]));
}

static mpy__obj view_reversed(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (!is_set_like_view(argv[0]))
        mpy__expect(vm, argv[0], &mpy__type_dict_values);
    return mpy__dict_reversed(vm, mpy__pointer_type(argv[0]), dict_of(argv[0]));
}

static const mpy__builtin values_methods[] = {
    MPY__METHOD(MPY_QSTR___reversed__, view_reversed, 1, 1),
    { 0 },
};

static const mpy__builtin set_like_methods[] = {
    MPY__METHOD(MPY_QSTR___reversed__, view_reversed, 1, 1),
    MPY__METHOD(MPY_QSTR_isdisjoint, view_isdisjoint, 2, 2),
    { 0 },
};

#define VIEW_SLOTS                                                                                 \
    .type = &mpy__type_type, .print = view_print, .length = view_length, .iter = mpy__cursor_iter, \
    .get_attr = view_get_attr

#define SET_LIKE_SLOTS                                                                       \
    VIEW_SLOTS, .flags = MPY__TYPE_UNHASHABLE, .operators = MPY__SET_OPERATORS,              \
                .methods = set_like_methods, .compare = view_compare, .binary = view_binary, \
                .reflected = view_reflected

const mpy__type mpy__type_dict_keys = {
    SET_LIKE_SLOTS,
    .name = MPY_QSTR_dict_keys,
    .contains = keys_contains,
};

const mpy__type mpy__type_dict_items = {
    SET_LIKE_SLOTS,
    .name = MPY_QSTR_dict_items,
    .contains = items_contains,
};

const mpy__type mpy__type_dict_values = {
    VIEW_SLOTS,
    .name = MPY_QSTR_dict_values,
    .methods = values_methods,
};
