/*
 * Shares one exception out among the `except*` clauses of a statement, and puts together what is
 * raised after the last: the new exceptions of the clauses, and whatever was not handled.
 */
#include "vm/intrinsic/except_star.h"

#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "runtime/exception/group.h"

typedef struct progress {
    const mpy__type *type;
    mpy__obj original;
    mpy__obj rest;     /* What no clause has taken yet, or None. */
    mpy__list *raised; /* By the clauses so far. */
    /* The last match as it was before it was raised to enter its clause. */
    mpy__obj match;
    const mpy__traceback *traceback;
    mpy__obj context;
} progress;

static const mpy__type progress_type = { .type = &mpy__type_type, .name = MPY_QSTR_progress };

mpy__obj mpy__star_start(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_BaseException);
    mpy__list *raised = mpy__list_new(vm, 0, NULL);
    progress *self = mpy__new(vm, sizeof *self);
    *self = (progress){ &progress_type, argv[0], argv[0], raised, .match = MPY__NULL };
    return MPY__OBJ(self);
}

/* Choosing what a clause takes */

static void check_classes(mpy_vm *vm, mpy__obj classes)
{
    const mpy__tuple *tuple = mpy__is_tuple(classes) ? mpy__pointer(classes) : NULL;
    mpy__charge(vm, tuple ? tuple->count : 1);
    for (size_t i = 0; i < (tuple ? tuple->count : 1); i++) {
        mpy__obj class = tuple ? tuple->items[i] : classes;
        if (!mpy__is_exception_class(class))
            mpy__raise(vm, &mpy__type_TypeError,
                       "catching classes that do not inherit from BaseException is not allowed");
        if (mpy__is_subtype(mpy__pointer(class), &mpy__type_BaseExceptionGroup))
            mpy__raise(vm, &mpy__type_TypeError,
                       "catching ExceptionGroup with except* is not allowed. Use except instead.");
    }
}

static bool is_exception_or_none(mpy__obj value)
{
    return value == MPY__NONE || mpy__is_exception(value);
}

/* A subclass may have a split() of its own. */
static mpy__obj take_part(mpy_vm *vm, progress *self, mpy__obj classes)
{
    mpy__obj result = mpy__call_method(vm, self->rest, MPY_QSTR_split, 1, &classes);
    const mpy__tuple *pair = mpy__is_tuple(result) ? mpy__pointer(result) : &mpy__empty_tuple;
    if (pair->count < 2 || !is_exception_or_none(pair->items[0]) ||
        !is_exception_or_none(pair->items[1]))
        mpy__raise(vm, &mpy__type_TypeError, "%s.split must return a 2-tuple of exceptions or None",
                   mpy__type_name_of(vm, self->rest));
    if (pair->items[0] != MPY__NONE)
        MPY__STORE(vm, self->rest, pair->items[1]);
    return pair->items[0];
}

static mpy__obj take(mpy_vm *vm, progress *self, mpy__obj classes)
{
    mpy__obj rest = self->rest;
    if (rest == MPY__NONE)
        return MPY__NONE;
    if (!mpy__exception_matches(vm, rest, classes))
        return mpy__group_of(rest) ? take_part(vm, self, classes) : MPY__NONE;
    self->rest = MPY__NONE;
    if (mpy__group_of(rest))
        return rest;
    return mpy__exception_group_new(vm, MPY__EMPTY_STR, mpy__tuple_new(vm, 1, &rest));
}

mpy__obj mpy__star_split(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    progress *self = mpy__expect(vm, argv[0], &progress_type);
    check_classes(vm, argv[1]);
    mpy__obj match = take(vm, self, argv[1]);
    if (match != MPY__NONE) {
        MPY__STORE(vm, self->match, match);
        MPY__STORE(vm, self->traceback, mpy__exception_of(match)->traceback);
        MPY__STORE(vm, self->context, mpy__exception_of(match)->context);
    }
    return match;
}

/* The group made around a lone exception keeps the one entry that raising it has recorded. */
mpy__obj mpy__star_enter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const progress *self = mpy__expect(vm, argv[0], &progress_type);
    if (self->match == MPY__NULL)
        return MPY__NONE;
    mpy__exception *match = mpy__exception_of(self->match);
    if (mpy__group_of(self->original))
        MPY__STORE(vm, match->traceback, self->traceback);
    MPY__STORE(vm, match->context, self->context);
    return MPY__NONE;
}

mpy__obj mpy__star_raised(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const progress *self = mpy__expect(vm, argv[0], &progress_type);
    mpy__expect(vm, argv[1], &mpy__type_BaseException);
    mpy__list_append(vm, self->raised, argv[1]);
    return MPY__NONE;
}

/* Putting together what is left */

/* A bare `raise` adds nothing to the history that a part has from the whole. */
static bool is_raised_again(mpy__obj part, mpy__obj whole)
{
    const mpy__exception *a = mpy__exception_of(part), *b = mpy__exception_of(whole);
    return a->traceback == b->traceback && a->cause == b->cause && a->context == b->context;
}

/* Exceptions may define equality, or be unhashable, so their addresses are the keys. */
static mpy__obj identity_of(mpy__obj exception)
{
    return mpy__small((int64_t)(exception / sizeof(mpy__obj)));
}

static void collect_leaves(mpy_vm *vm, mpy__dict *leaves, mpy__obj exception)
{
    mpy__check_stack(vm);
    mpy__charge(vm, 1);
    const mpy__exception_group *group = mpy__group_of(exception);
    if (!group)
        return mpy__dict_set(vm, leaves, identity_of(exception), exception);
    for (size_t i = 0; i < group->members->count; i++)
        collect_leaves(vm, leaves, group->members->items[i]);
}

static bool is_collected(mpy_vm *vm, mpy__obj exception, mpy__obj leaves)
{
    return mpy__dict_find(vm, mpy__pointer(leaves), identity_of(exception));
}

/* The new exceptions, and then one group, shaped as the original, of all that goes on from it. */
static mpy__list *merge(mpy_vm *vm, const progress *self)
{
    mpy__list *results = mpy__list_new(vm, 0, NULL);
    mpy__dict *leaves = mpy__dict_new(vm, 0);
    for (size_t i = 0; i < self->raised->count; i++) {
        mpy__obj exception = self->raised->items[i];
        if (is_raised_again(exception, self->original))
            collect_leaves(vm, leaves, exception);
        else
            mpy__list_append(vm, results, exception);
    }
    mpy__obj kept = mpy__exception_subgroup(vm, self->original, is_collected, MPY__OBJ(leaves));
    if (kept != MPY__NONE)
        mpy__list_append(vm, results, kept);
    return results;
}

mpy__obj mpy__star_finish(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const progress *self = mpy__expect(vm, argv[0], &progress_type);
    if (self->rest != MPY__NONE)
        mpy__list_append(vm, self->raised, self->rest);
    bool needs_merging = self->raised->count != 0 && mpy__group_of(self->original);
    mpy__list *results = needs_merging ? merge(vm, self) : self->raised;
    if (results->count == 0)
        return MPY__NONE;
    mpy__obj result = results->count == 1
                          ? results->items[0]
                          : mpy__exception_group_new(vm, MPY__EMPTY_STR, MPY__OBJ(results));
    /* It takes the place of the original, and so must not get that as its context. */
    mpy__exception_of(result)->was_raised = true;
    return result;
}
