/*
 * The bases of a class and its method resolution order.
 *
 * A script can choose both, by assigning __bases__ or with a metaclass that has its own mro(). The
 * methods of every ancestor trust the layout of an instance, so each order is checked against that
 * before the class takes it.
 */
#include "object/class/lookup.h"
#include "object/container/sequence.h"
#include "runtime/exception/group.h"

/* Both are far above real use, and keep merging and searching fast. */
enum { MAX_BASES = 255, MAX_ANCESTORS = 4096 };

static const mpy__type *built_in_base(const mpy__type *type)
{
    return type->flags & MPY__TYPE_CLASS ? type->base : type;
}

const mpy__type *mpy__common_layout(mpy_vm *vm, const mpy__tuple *bases)
{
    const mpy__type *best = &mpy__type_object;
    for (size_t i = 0; i < bases->count; i++) {
        if (!mpy__is_type(bases->items[i]) &&
            mpy__find_attr(vm, bases->items[i], MPY_QSTR___mro_entries__))
            mpy__raise(vm, &mpy__type_TypeError,
                       "type() doesn't support MRO entry resolution; use types.new_class()");
        if (!mpy__is_type(bases->items[i]))
            mpy__raise(vm, &mpy__type_TypeError, "bases must be types");
        const mpy__type *base = built_in_base(mpy__pointer(bases->items[i]));
        const mpy__type *given = mpy__pointer(bases->items[i]);
        if (!(given->flags & MPY__TYPE_SUBCLASSABLE))
            mpy__raise(vm, &mpy__type_TypeError, "type '%s' is not an acceptable base type",
                       mpy__type_name(vm, given));
        /* A group has more to it than any other exception. */
        if (mpy__is_subtype(base, best) ||
            (best->layout == MPY__LAYOUT_EXCEPTION && best->make != base->make &&
             mpy__is_subtype(base, &mpy__type_BaseExceptionGroup)))
            best = base;
        else if (!mpy__is_subtype(best, base) &&
                 (best->layout != MPY__LAYOUT_EXCEPTION || base->layout != MPY__LAYOUT_EXCEPTION))
            mpy__raise(vm, &mpy__type_TypeError, "multiple bases have instance lay-out conflict");
    }
    return best;
}

/* C3 linearisation merges the order of each base, and last the bases themselves. */
typedef struct merge {
    const mpy__tuple *bases;
    uint32_t heads[MAX_BASES + 1];
} merge;

static mpy__obj merge_item(const merge *state, size_t list, size_t position)
{
    if (list < state->bases->count)
        return MPY__OBJ(mpy__type_ancestor(mpy__pointer(state->bases->items[list]), position));
    return position < state->bases->count ? state->bases->items[position] : MPY__NULL;
}

static bool is_in_a_tail(mpy_vm *vm, const merge *state, size_t source, mpy__obj candidate)
{
    for (size_t list = 0; list <= state->bases->count; list++) {
        if (list == source && list < state->bases->count)
            continue;
        mpy__obj item;
        for (size_t i = state->heads[list] + 1; (item = merge_item(state, list, i)); i++) {
            mpy__charge(vm, 1);
            if (item == candidate)
                return true;
        }
    }
    return false;
}

/* MPY__NULL when all are merged. */
static mpy__obj merge_next(mpy_vm *vm, merge *state)
{
    bool is_stuck = false;
    for (size_t list = 0; list <= state->bases->count; list++) {
        mpy__obj candidate = merge_item(state, list, state->heads[list]);
        if (candidate == MPY__NULL)
            continue;
        is_stuck = true;
        if (is_in_a_tail(vm, state, list, candidate))
            continue;
        for (size_t other = 0; other <= state->bases->count; other++)
            state->heads[other] += merge_item(state, other, state->heads[other]) == candidate;
        return candidate;
    }
    if (is_stuck)
        mpy__raise(vm, &mpy__type_TypeError,
                   "Cannot create a consistent method resolution order (MRO)");
    return MPY__NULL;
}

static void check_distinct(mpy_vm *vm, const mpy__tuple *bases)
{
    for (size_t i = 1; i < bases->count; i++, mpy__charge(vm, i / 16))
        for (size_t j = 0; j < i; j++)
            if (bases->items[i] == bases->items[j])
                mpy__raise(vm, &mpy__type_TypeError, "duplicate base class %s",
                           mpy__type_name(vm, mpy__pointer(bases->items[i])));
}

const mpy__tuple *mpy__linearise(mpy_vm *vm, const mpy__class *self)
{
    if (self->bases->count > MAX_BASES)
        mpy__raise(vm, &mpy__type_TypeError, "more than %d bases", MAX_BASES);
    check_distinct(vm, self->bases);
    merge state = { .bases = self->bases };
    mpy__list *order = mpy__list_new(vm, 1, (mpy__obj[]){ MPY__OBJ(self) });
    for (mpy__obj next; (next = merge_next(vm, &state));)
        mpy__list_append(vm, order, next);
    if (order->count > MAX_ANCESTORS)
        mpy__raise(vm, &mpy__type_TypeError, "more than %d ancestors", MAX_ANCESTORS);
    return mpy__pointer(mpy__tuple_new(vm, order->count, order->items));
}

/* Another order */

static bool is_listed(const mpy__tuple *order, const mpy__type *type)
{
    for (size_t i = 0; i < order->count; i++)
        if (order->items[i] == MPY__OBJ(type))
            return true;
    return false;
}

static bool suits_layout(const mpy__class *self, const mpy__type *ancestor)
{
    const mpy__type *base = built_in_base(ancestor);
    if (ancestor->flags & MPY__TYPE_CLASS &&
        ((const mpy__class *)ancestor)->member_count > self->member_count)
        return false;
    return mpy__is_subtype(self->type.base, base) ||
           (self->type.layout == MPY__LAYOUT_EXCEPTION && base->layout == MPY__LAYOUT_EXCEPTION &&
            !mpy__is_subtype(base, &mpy__type_BaseExceptionGroup));
}

static void check_order(mpy_vm *vm, const mpy__class *self, const mpy__tuple *order)
{
    if (order->count > MAX_ANCESTORS)
        mpy__raise(vm, &mpy__type_TypeError, "more than %d ancestors", MAX_ANCESTORS);
    mpy__charge(vm, order->count);
    for (size_t i = 0; i < order->count; i++) {
        if (!mpy__is_type(order->items[i]))
            mpy__raise(vm, &mpy__type_TypeError, "mro() returned a non-class ('%s')",
                       mpy__type_name_of(vm, order->items[i]));
        if (!suits_layout(self, mpy__pointer(order->items[i])))
            mpy__raise(vm, &mpy__type_TypeError,
                       "mro() returned base with unsuitable layout ('%s')",
                       mpy__type_name(vm, mpy__pointer(order->items[i])));
    }
    /* The slots of a class count on finding the methods of its built-in base. */
    for (const mpy__type *needed = &self->type; needed; needed = needed->base)
        if (!is_listed(order, needed) || !is_listed(order, &mpy__type_object))
            mpy__raise(vm, &mpy__type_TypeError,
                       "mro() must list the class and its built-in ancestors");
}

/* Descendants go first, so that each still hears of changes to its ancestors if this raises. */
static void mark_reordered(mpy_vm *vm, mpy__class *self)
{
    if (self->is_reordered)
        return;
    mpy__check_stack(vm);
    const mpy__list *subclasses = mpy__pointer(mpy__subclasses(vm, &self->type));
    for (size_t i = 0; i < subclasses->count; i++)
        mark_reordered(vm, mpy__pointer(subclasses->items[i]));
    mpy__class_mark_reordered(vm, self);
}

void mpy__class_ask_for_order(mpy_vm *vm, mpy__class *self)
{
    mpy__obj order = mpy__call_special(vm, MPY__OBJ(self), MPY_QSTR_mro, 0, NULL);
    const mpy__tuple *checked = mpy__tuple_from(vm, order);
    check_order(vm, self, checked);
    mark_reordered(vm, self);
    mpy__class_register(vm, self, checked);
}

/* Assigning __bases__ */

typedef struct rebasing {
    mpy__class *root;
    mpy__list *undo; /* Each class that has changed, and then the order that it had. */
} rebasing;

static void reorder_from(mpy_vm *vm, mpy__class *self, mpy__list *undo)
{
    mpy__check_stack(vm);
    mpy__obj before[] = { MPY__OBJ(self), MPY__OBJ(self->mro) };
    mpy__list_extend(vm, undo, mpy__tuple_new(vm, MPY__COUNT(before), before));
    mpy__class_ask_for_order(vm, self);
    const mpy__list *subclasses = mpy__pointer(mpy__subclasses(vm, &self->type));
    for (size_t i = 0; i < subclasses->count; i++)
        reorder_from(vm, mpy__pointer(subclasses->items[i]), undo);
}

static void reorder(mpy_vm *vm, void *context)
{
    const rebasing *job = context;
    reorder_from(vm, job->root, job->undo);
}

static size_t inherited_member_count(const mpy__tuple *bases)
{
    size_t count = 0;
    for (size_t i = 0; i < bases->count; i++) {
        const mpy__class *base = mpy__pointer(bases->items[i]);
        if (base->type.flags & MPY__TYPE_CLASS)
            count = MPY__MAX(count, (size_t)base->member_count);
    }
    return count;
}

static const mpy__tuple *expect_bases(mpy_vm *vm, const mpy__class *self, mpy__obj value)
{
    if (value == MPY__NULL || !mpy__is_tuple(value) || mpy__is_empty_tuple(value))
        mpy__raise(vm, &mpy__type_TypeError, "can only assign a non-empty tuple to %s.__bases__",
                   mpy__type_name(vm, &self->type));
    const mpy__tuple *bases = mpy__pointer(value);
    mpy__charge(vm, bases->count);
    const mpy__type *base = mpy__common_layout(vm, bases);
    for (size_t i = 0; i < bases->count; i++)
        if (mpy__is_subtype(mpy__pointer(bases->items[i]), &self->type))
            mpy__raise(vm, &mpy__type_TypeError, "a __bases__ item causes an inheritance cycle");
    if (!mpy__is_subtype(base, self->type.base) || base->make != self->type.base->make ||
        inherited_member_count(bases) != inherited_member_count(self->bases))
        mpy__raise(vm, &mpy__type_TypeError, "__bases__ assignment: the object layout differs");
    return mpy__pointer(mpy__tuple_new(vm, bases->count, bases->items));
}

void mpy__class_set_bases(mpy_vm *vm, mpy__class *self, mpy__obj value)
{
    const mpy__tuple *bases = expect_bases(vm, self, value);
    const mpy__tuple *before = self->bases;
    mark_reordered(vm, self);
    rebasing job = { self, mpy__list_new(vm, 0, NULL) };
    MPY__STORE(vm, self->bases, bases);
    mpy__obj failure = mpy__protect(vm, reorder, &job);
    mpy__all_classes_changed(vm); /* It may be a metaclass, or the class of descriptors. */
    if (failure == MPY__NULL)
        return;
    if (self->bases == bases) /* Unless an mro() has assigned them again. */
        MPY__STORE(vm, self->bases, before);
    for (size_t i = job.undo->count; i >= 2; i -= 2)
        mpy__class_register(vm, mpy__pointer(job.undo->items[i - 2]),
                            mpy__pointer(job.undo->items[i - 1]));
    mpy__throw(vm, failure);
}
