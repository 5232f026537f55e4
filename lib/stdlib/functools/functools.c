/*
 * The functools module: reduce, cmp_to_key, update_wrapper and wraps. What most programs import is
 * in C, so that they never load the Python part.
 */
#include "stdlib/functools/functools.h"

#include "object/class/class.h"
#include "stdlib/modules.h"

/* reduce(function, iterable[, initial]) */
static mpy__obj reduce(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 2, 0, 3, { 0, 0, MPY_QSTR_initial } };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__NULL };
    mpy__bind_args(vm, args, &signature, values);
    mpy__cursor cursor = mpy__cursor_start(vm, values[1]);
    mpy__obj total = values[2] ? values[2] : mpy__cursor_step(vm, &cursor);
    if (!total)
        mpy__raise(vm, &mpy__type_TypeError, "reduce() of empty iterable with no initial value");
    for (mpy__obj item; (item = mpy__cursor_step(vm, &cursor));)
        total = mpy__call(vm, values[0], 2, (mpy__obj[]){ total, item });
    return total;
}

/* cmp_to_key */

typedef struct sort_key {
    const mpy__type *type;
    mpy__obj comparison;
    mpy__obj item; /* MPY__NULL in the key function itself. */
} sort_key;

static const mpy__type sort_key_type;

static mpy__obj sort_key_new(mpy_vm *vm, mpy__obj comparison, mpy__obj item)
{
    sort_key *self = mpy__new(vm, sizeof *self);
    *self = (sort_key){ &sort_key_type, comparison, item };
    return MPY__OBJ(self);
}

static mpy__obj sort_key_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 1, { MPY_QSTR_obj } };
    mpy__obj item;
    mpy__bind_args(vm, args, &signature, &item);
    return sort_key_new(vm, ((const sort_key *)mpy__pointer(self))->comparison, item);
}

static mpy__obj sort_key_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (!mpy__is_exactly(other, &sort_key_type))
        mpy__raise(vm, &mpy__type_TypeError, "other argument must be K instance");
    const sort_key *left = mpy__pointer(self);
    const sort_key *right = mpy__pointer(other);
    if (!left->item || !right->item)
        mpy__raise(vm, &mpy__type_AttributeError, "object");
    mpy__obj order = mpy__call(vm, left->comparison, 2, (mpy__obj[]){ left->item, right->item });
    return mpy__is_small(order) ? mpy__bool(mpy__compare(vm, op, order, MPY__SMALL(0)))
                                : mpy__binary(vm, op, order, MPY__SMALL(0));
}

static mpy__obj sort_key_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    return name == MPY_QSTR_obj ? ((const sort_key *)mpy__pointer(self))->item : MPY__NULL;
}

static const mpy__type sort_key_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_KeyWrapper,
    .flags = MPY__TYPE_UNHASHABLE,
    .call = sort_key_call,
    .compare = sort_key_compare,
    .get_attr = sort_key_get_attr,
};

/* cmp_to_key(mycmp) */
static mpy__obj cmp_to_key(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 1, { MPY_QSTR_mycmp } };
    mpy__obj comparison;
    mpy__bind_args(vm, args, &signature, &comparison);
    return sort_key_new(vm, comparison, MPY__NULL);
}

/* Wrappers */

static const mpy__obj assigned_names[] = {
    MPY_QSTR___module__, MPY_QSTR___name__,     MPY_QSTR___qualname__,
    MPY_QSTR___doc__,    MPY_QSTR___annotate__, MPY_QSTR___type_params__,
};
static const mpy__obj updated_names[] = { MPY_QSTR___dict__ };

/* The items of `given`, or `usual` if that is MPY__NULL. */
static mpy__items names_from(mpy_vm *vm, mpy__obj given, const mpy__obj *usual, size_t usual_count)
{
    return given ? mpy__items_of(MPY__OBJ(mpy__tuple_from(vm, given)))
                 : (mpy__items){ usual, usual_count };
}

static void copy_attributes(mpy_vm *vm, mpy__obj wrapper, mpy__obj wrapped, mpy__obj assigned,
                            mpy__obj updated)
{
    mpy__items names = names_from(vm, assigned, assigned_names, MPY__COUNT(assigned_names));
    for (size_t i = 0; i < names.count; i++, mpy__charge(vm, 1)) {
        mpy__obj name = mpy__name_of(vm, names.values[i]);
        mpy__obj value = mpy__find_attr(vm, wrapped, name);
        if (value)
            mpy__set_attr(vm, wrapper, name, value);
    }
    names = names_from(vm, updated, updated_names, MPY__COUNT(updated_names));
    for (size_t i = 0; i < names.count; i++, mpy__charge(vm, 1)) {
        mpy__obj name = mpy__name_of(vm, names.values[i]);
        mpy__obj update = mpy__get_attr(vm, mpy__get_attr(vm, wrapper, name), MPY_QSTR_update);
        mpy__obj source = mpy__find_attr(vm, wrapped, name);
        if (source)
            mpy__call(vm, update, 1, &source);
    }
    /* Last, as the __dict__ of what is wrapped may have a __wrapped__ of its own. */
    mpy__set_attr(vm, wrapper, MPY_QSTR___wrapped__, wrapped);
}

void mpy__update_wrapper(mpy_vm *vm, mpy__obj wrapper, mpy__obj wrapped)
{
    copy_attributes(vm, wrapper, wrapped, MPY__NULL, MPY__NULL);
}

/* update_wrapper(wrapper, wrapped, assigned=WRAPPER_ASSIGNMENTS, updated=WRAPPER_UPDATES) */
static mpy__obj update_wrapper(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        2, 0, 4, { MPY_QSTR_wrapper, MPY_QSTR_wrapped, MPY_QSTR_assigned, MPY_QSTR_updated }
    };
    mpy__obj values[4] = { 0 };
    mpy__bind_args(vm, args, &signature, values);
    copy_attributes(vm, values[0], values[1], values[2], values[3]);
    return values[0];
}

/* wraps(wrapped, assigned=WRAPPER_ASSIGNMENTS, updated=WRAPPER_UPDATES) */
static mpy__obj wraps(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__builtin decorator =
        MPY__KEYWORD_FUNCTION(MPY_QSTR_update_wrapper, update_wrapper, 0, 4);
    static const mpy__signature signature = {
        1, 0, 3, { MPY_QSTR_wrapped, MPY_QSTR_assigned, MPY_QSTR_updated }
    };
    mpy__obj values[3] = { 0 };
    mpy__bind_args(vm, args, &signature, values);
    mpy__saved_call saved = { &mpy__empty_tuple, mpy__dict_new(vm, MPY__COUNT(values)) };
    for (size_t i = 0; i < MPY__COUNT(values); i++)
        if (values[i])
            mpy__dict_set(vm, saved.keywords, signature.names[i], values[i]);
    return mpy__partial_new(vm, MPY__OBJ(&decorator), saved);
}

mpy__obj mpy__bind_as_method(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return argv[1] == MPY__NONE ? argv[0] : mpy__bound_method_new(vm, argv[0], argv[1]);
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_cache, mpy__functools_cache, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_cmp_to_key, cmp_to_key, 0, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_lru_cache, mpy__functools_lru_cache, 0, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_reduce, reduce, 2, 3),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_update_wrapper, update_wrapper, 0, 4),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_wraps, wraps, 0, 3),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_partial, .object = &mpy__type_partial },
    { MPY_QSTR_Placeholder, .object = &mpy__placeholder },
    { 0 },
};

static void add_name_lists(mpy_vm *vm, mpy__dict *globals)
{
    mpy__dict_set(vm, globals, MPY_QSTR_WRAPPER_ASSIGNMENTS,
                  mpy__tuple_new(vm, MPY__COUNT(assigned_names), assigned_names));
    mpy__dict_set(vm, globals, MPY_QSTR_WRAPPER_UPDATES,
                  mpy__tuple_new(vm, MPY__COUNT(updated_names), updated_names));
}

const mpy__module_definition mpy__module_functools = {
    .name = MPY_QSTR_functools,
    .functions = functions,
    .members = members,
    .add_members = add_name_lists,
};
