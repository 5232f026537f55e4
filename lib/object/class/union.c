/*
 * typing.Union, such as int | str. Its arguments are at least two, all different, and none of them
 * is a union or None. Their order shows when it is printed, but does not count in comparisons.
 */
#include "object/class/type_hint.h"
#include "object/text/str.h"

static const mpy__tuple *members_of(mpy__obj self)
{
    return ((const mpy__type_hint *)mpy__pointer(self))->arguments;
}

static bool is_union(mpy__obj value)
{
    return mpy__is_exactly(value, &mpy__type_union);
}

static bool is_among(mpy_vm *vm, mpy__obj hint, size_t count, const mpy__obj *members)
{
    bool is_plain_class = mpy__is_exactly(hint, &mpy__type_type);
    mpy__charge(vm, count);
    for (size_t i = 0; i < count; i++) {
        bool identity_decides = is_plain_class && mpy__is_exactly(members[i], &mpy__type_type);
        if (identity_decides ? members[i] == hint : mpy__equal(vm, members[i], hint))
            return true;
    }
    return false;
}

static void add_member(mpy_vm *vm, mpy__list *members, mpy__obj hint)
{
    if (!is_among(vm, hint, members->count, members->items))
        mpy__list_append(vm, members, hint);
}

/* What the union holds for a `hint` that is not itself one. */
static mpy__obj as_member(mpy_vm *vm, mpy__obj hint)
{
    if (hint == MPY__NONE)
        return MPY__OBJ(&mpy__type_none);
    if (mpy__is_type(hint) || mpy__is_exactly(hint, &mpy__type_generic_alias))
        return hint;
    return mpy__call_typing(vm, MPY_QSTR__union_member, 1, &hint);
}

/* The union of `count` hints, at least one. If they are all the same, it is that hint. */
static mpy__obj union_new(mpy_vm *vm, size_t count, const mpy__obj *hints)
{
    mpy__list *members = mpy__list_new(vm, 0, NULL);
    for (size_t i = 0; i < count; i++) {
        if (!is_union(hints[i]))
            add_member(vm, members, as_member(vm, hints[i]));
        else if (i == 0) /* So each step of a | b | c compares only the newcomer. */
            mpy__list_extend(vm, members, MPY__OBJ(members_of(hints[i])));
        else
            for (size_t j = 0; j < members_of(hints[i])->count; j++)
                add_member(vm, members, members_of(hints[i])->items[j]);
    }
    if (members->count == 1)
        return members->items[0];
    const mpy__tuple *arguments = mpy__pointer(mpy__tuple_new(vm, members->count, members->items));
    mpy__type_hint *self = mpy__object_new(vm, &mpy__type_union, sizeof *self);
    self->arguments = arguments;
    return MPY__OBJ(self);
}

/* A class or an alias joins only these. The hints of `typing` have operators of their own. */
static bool joins_any_class(mpy__obj hint)
{
    return hint == MPY__NONE || mpy__is_type(hint) || is_union(hint) ||
           mpy__is_instance(hint, &mpy__type_generic_alias);
}

mpy__obj mpy__type_hint_or(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (op != MPY__OP_OR || !(is_union(self) || joins_any_class(other)))
        return MPY__NOT_IMPLEMENTED;
    return union_new(vm, 2, (mpy__obj[]){ self, other });
}

mpy__obj mpy__type_hint_reflected_or(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (op != MPY__OP_OR || !(is_union(self) || joins_any_class(other)))
        return MPY__NOT_IMPLEMENTED;
    return union_new(vm, 2, (mpy__obj[]){ other, self });
}

/* Union[key] */
static mpy__obj union_of(mpy_vm *vm, mpy__obj key)
{
    if (!mpy__is_tuple(key))
        return union_new(vm, 1, (mpy__obj[]){ mpy__lasting_key(vm, key) });
    const mpy__tuple *hints = mpy__pointer(key);
    if (hints->count == 0)
        mpy__raise(vm, &mpy__type_TypeError, "Cannot take a Union of no types.");
    return union_new(vm, hints->count, hints->items);
}

static mpy__obj union_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    return union_of(vm, mpy__type_hint_substitute(vm, self, key));
}

static void union_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    const mpy__tuple *members = members_of(self);
    mpy__charge(vm, members->count);
    for (size_t i = 0; i < members->count; i++) {
        mpy__write_string(out, i == 0 ? "" : " | ");
        mpy__type_argument_print(vm, members->items[i], out);
    }
}

/* A sum, because the order does not count. */
static int64_t union_hash(mpy_vm *vm, mpy__obj self)
{
    const mpy__tuple *members = members_of(self);
    uint64_t sum = 0;
    mpy__charge(vm, members->count);
    for (size_t i = 0; i < members->count; i++)
        sum += (uint64_t)mpy__hash(vm, members->items[i]);
    return (int64_t)(sum & MPY__SMALL_MAX);
}

static mpy__obj union_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) || !is_union(other))
        return MPY__NOT_IMPLEMENTED;
    const mpy__tuple *left = members_of(self);
    const mpy__tuple *right = members_of(other);
    bool is_same = left->count == right->count;
    for (size_t i = 0; is_same && i < left->count; i++)
        is_same = is_among(vm, left->items[i], right->count, right->items);
    return mpy__bool(is_same == (op == MPY__OP_EQUAL));
}

static mpy__obj union_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    switch (name) {
    case MPY_QSTR___args__:
        return MPY__OBJ(members_of(self));
    case MPY_QSTR___parameters__:
        return mpy__type_hint_parameters(vm, self);
    case MPY_QSTR___origin__:
        return MPY__OBJ(&mpy__type_union);
    case MPY_QSTR___name__:
    case MPY_QSTR___qualname__:
        return MPY_QSTR_Union;
    case MPY_QSTR___module__:
        return MPY_QSTR_typing;
    default:
        return MPY__NULL;
    }
}

static mpy__obj union_class_get_item(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return union_of(vm, argv[1]);
}

static mpy__obj union_mro_entries(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__raise(vm, &mpy__type_TypeError, "Cannot subclass %s",
               mpy__str_c_string(vm, mpy__to_str(vm, argv[0], MPY__PRINT_REPR)));
}

static mpy__obj union_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__type_hint *self = mpy__expect(vm, argv[0], &mpy__type_union);
    mpy__obj make = mpy__get_attr(vm, MPY__OBJ(&mpy__type_union), MPY_QSTR___class_getitem__);
    return mpy__tuple2(vm, make, mpy__tuple_new(vm, 1, (mpy__obj[]){ MPY__OBJ(self->arguments) }));
}

static const mpy__builtin union_methods[] = {
    MPY__CLASS_METHOD(MPY_QSTR___class_getitem__, union_class_get_item, 2, 2),
    MPY__METHOD(MPY_QSTR___mro_entries__, union_mro_entries, 2, 2),
    MPY__METHOD(MPY_QSTR___reduce__, union_reduce, 1, 1),
    { 0 },
};

const mpy__type mpy__type_union = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_Union,
    .module = MPY_QSTR_typing,
    .operators = MPY__OPERATOR(MPY__OP_OR),
    .methods = union_methods,
    .print = union_print,
    .hash = union_hash,
    .compare = union_compare,
    .binary = mpy__type_hint_or,
    .reflected = mpy__type_hint_reflected_or,
    .get_item = union_get_item,
    .get_attr = union_get_attr,
};
