/* Making exception groups, and dividing them while keeping their shape. */
#include "runtime/exception/group.h"

#include "object/class/lookup.h"
#include "object/class/type_hint.h"
#include "object/container/sequence.h"
#include "object/text/str.h"

/* Making */

static bool is_sequence(mpy_vm *vm, mpy__obj value)
{
    return !mpy__has_layout(value, MPY__LAYOUT_DICT) &&
           mpy__type_find(vm, mpy__type_of(value), MPY_QSTR___getitem__);
}

static const mpy__tuple *members_from(mpy_vm *vm, mpy__obj sequence)
{
    if (!is_sequence(vm, sequence))
        mpy__raise(vm, &mpy__type_TypeError, "second argument (exceptions) must be a sequence");
    const mpy__tuple *members = mpy__tuple_from(vm, sequence);
    if (members->count == 0)
        mpy__raise(vm, &mpy__type_ValueError,
                   "second argument (exceptions) must be a non-empty sequence");
    mpy__charge(vm, members->count);
    for (size_t i = 0; i < members->count; i++)
        if (!mpy__is_exception(members->items[i]))
            mpy__raise(vm, &mpy__type_ValueError,
                       "Item %zu of second argument (exceptions) is not an exception", i);
    return members;
}

/* A group is an Exception only if all its members are, so that `except Exception` is safe. */
static const mpy__type *type_for(mpy_vm *vm, const mpy__type *asked, const mpy__tuple *members)
{
    bool are_ordinary = true;
    for (size_t i = 0; are_ordinary && i < members->count; i++)
        are_ordinary = mpy__is_instance(members->items[i], &mpy__type_Exception);
    if (are_ordinary)
        return asked == &mpy__type_BaseExceptionGroup ? &mpy__type_ExceptionGroup : asked;
    if (asked == &mpy__type_ExceptionGroup)
        mpy__raise(vm, &mpy__type_TypeError, "Cannot nest BaseExceptions in an ExceptionGroup");
    if (mpy__is_subtype(asked, &mpy__type_Exception))
        mpy__raise(vm, &mpy__type_TypeError, "Cannot nest BaseExceptions in '%s'",
                   mpy__type_name(vm, asked));
    return asked;
}

static mpy__obj group_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    if (args->count != 2)
        mpy__raise(vm, &mpy__type_TypeError,
                   "BaseExceptionGroup.__new__() takes exactly 2 arguments (%zu given)",
                   args->count);
    if (!mpy__is_str(args->values[0]))
        mpy__raise(vm, &mpy__type_TypeError,
                   "BaseExceptionGroup.__new__() argument 1 must be str, not %s",
                   mpy__type_name_of(vm, args->values[0]));
    const mpy__tuple *members = members_from(vm, args->values[1]);
    mpy__exception_group *group = mpy__new(vm, sizeof *group);
    *group = (mpy__exception_group){ args->values[0], members };
    mpy__obj self = mpy__exception_make(vm, type_for(vm, type, members), args);
    mpy__exception_of(self)->group = group;
    return self;
}

mpy__obj mpy__exception_group_new(mpy_vm *vm, mpy__obj message, mpy__obj members)
{
    const mpy__args args = { .count = 2, .values = (mpy__obj[]){ message, members } };
    return group_make(vm, &mpy__type_BaseExceptionGroup, &args);
}

/* Dividing */

typedef struct division {
    mpy__exception_test test;
    mpy__obj argument;
    bool keeps_rest;
} division;

/* Each is an exception, or None. */
typedef struct parts {
    mpy__obj match;
    mpy__obj rest;
} parts;

/* Each part gets a list of its own, so that a later note goes to one part only. */
static void copy_notes(mpy_vm *vm, mpy__obj whole, mpy__obj part)
{
    mpy__obj notes = mpy__find_attr(vm, whole, MPY_QSTR___notes__);
    if (notes && is_sequence(vm, notes))
        mpy__set_attr(vm, part, MPY_QSTR___notes__, MPY__OBJ(mpy__list_from(vm, notes)));
}

/* A group like `whole`, with the same history, that has only `members`. None if there are none. */
static mpy__obj part_of(mpy_vm *vm, mpy__obj whole, mpy__list *members)
{
    if (members->count == 0)
        return MPY__NONE;
    mpy__obj part =
        mpy__call_method(vm, whole, MPY_QSTR_derive, 1, (mpy__obj[]){ MPY__OBJ(members) });
    if (!mpy__group_of(part))
        mpy__raise(vm, &mpy__type_TypeError,
                   "derive must return an instance of BaseExceptionGroup");
    const mpy__exception *from = mpy__exception_of(whole);
    mpy__exception *to = mpy__exception_of(part);
    MPY__STORE(vm, to->traceback, from->traceback);
    MPY__STORE(vm, to->cause, from->cause);
    MPY__STORE(vm, to->context, from->context);
    to->hides_context = from->hides_context;
    copy_notes(vm, whole, part);
    return part;
}

static parts divide(mpy_vm *vm, mpy__obj exception, const division *how)
{
    mpy__check_stack(vm);
    mpy__charge(vm, 1);
    if (how->test(vm, exception, how->argument))
        return (parts){ exception, MPY__NONE };
    const mpy__exception_group *group = mpy__group_of(exception);
    if (!group)
        return (parts){ MPY__NONE, exception };
    mpy__list *matching = mpy__list_new(vm, 0, NULL), *others = mpy__list_new(vm, 0, NULL);
    for (size_t i = 0; i < group->members->count; i++) {
        parts inner = divide(vm, group->members->items[i], how);
        if (inner.match != MPY__NONE)
            mpy__list_append(vm, matching, inner.match);
        if (inner.rest != MPY__NONE && how->keeps_rest)
            mpy__list_append(vm, others, inner.rest);
    }
    mpy__obj match = part_of(vm, exception, matching);
    return (parts){ match, part_of(vm, exception, others) };
}

mpy__obj mpy__exception_subgroup(mpy_vm *vm, mpy__obj exception, mpy__exception_test test,
                                 mpy__obj argument)
{
    return divide(vm, exception, &(division){ test, argument, .keeps_rest = false }).match;
}

/* Methods */

static const mpy__exception_group *expect_group(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__group_of(value))
        mpy__raise_wrong_type(vm, &mpy__type_BaseExceptionGroup, value);
    return mpy__group_of(value);
}

static bool satisfies(mpy_vm *vm, mpy__obj exception, mpy__obj predicate)
{
    return mpy__is_true(vm, mpy__call(vm, predicate, 1, &exception));
}

static mpy__exception_test test_for(mpy_vm *vm, mpy__obj condition)
{
    if (!mpy__is_type(condition) && mpy__is_callable(vm, condition))
        return satisfies;
    const mpy__tuple *tuple = mpy__is_tuple(condition) ? mpy__pointer(condition) : NULL;
    mpy__charge(vm, tuple ? tuple->count : 1);
    for (size_t i = 0; i < (tuple ? tuple->count : 1); i++)
        if (!mpy__is_exception_class(tuple ? tuple->items[i] : condition))
            mpy__raise(vm, &mpy__type_TypeError,
                       "expected an exception type, a tuple of exception types, or a callable "
                       "(other than a class)");
    return mpy__exception_matches;
}

/* group.split(condition) -> (match, rest) */
static mpy__obj group_split(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    expect_group(vm, argv[0]);
    const division how = { test_for(vm, argv[1]), argv[1], .keeps_rest = true };
    parts result = divide(vm, argv[0], &how);
    return mpy__tuple2(vm, result.match, result.rest);
}

/* group.subgroup(condition) -> match */
static mpy__obj group_subgroup(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    expect_group(vm, argv[0]);
    return mpy__exception_subgroup(vm, argv[0], test_for(vm, argv[1]), argv[1]);
}

/* group.derive(members), which a subclass overrides to keep its type through split(). */
static mpy__obj group_derive(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__exception_group_new(vm, expect_group(vm, argv[0])->message, argv[1]);
}

static const mpy__builtin methods[] = {
    MPY__METHOD(MPY_QSTR_derive, group_derive, 2, 2),
    MPY__METHOD(MPY_QSTR_split, group_split, 2, 2),
    MPY__METHOD(MPY_QSTR_subgroup, group_subgroup, 2, 2),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

/* Slots */

static mpy__obj group_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__exception_group *group = mpy__group_of(self);
    if (group && name == MPY_QSTR_message)
        return group->message;
    if (group && name == MPY_QSTR_exceptions)
        return MPY__OBJ(group->members);
    return mpy__exception_get_attr(vm, self, name);
}

static bool group_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    if (name == MPY_QSTR_message || name == MPY_QSTR_exceptions)
        mpy__raise(vm, &mpy__type_AttributeError, "readonly attribute");
    return mpy__exception_set_attr(vm, self, name, value);
}

#define GROUP_SLOTS(NAME, base_type)                                                               \
    .type = &mpy__type_type, .name = (NAME), .base = (base_type), .layout = MPY__LAYOUT_EXCEPTION, \
    .flags = MPY__TYPE_SUBCLASSABLE, .make = group_make, .init = mpy__exception_init,              \
    .print = mpy__exception_to_text, .get_attr = group_get_attr, .set_attr = group_set_attr

const mpy__type mpy__type_BaseExceptionGroup = {
    GROUP_SLOTS(MPY_QSTR_BaseExceptionGroup, &mpy__type_BaseException),
    .methods = methods,
};

const mpy__type mpy__type_ExceptionGroup = {
    GROUP_SLOTS(MPY_QSTR_ExceptionGroup, &mpy__type_BaseExceptionGroup),
};
