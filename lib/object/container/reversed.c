/* reversed, which walks a sequence from its last index to its first. */
#include "object/class/lookup.h"
#include "object/container/items.h"
#include "object/number/int.h"

typedef struct reversed_iterator {
    const mpy__type *type;
    mpy__obj sequence; /* MPY__NULL once it has ended. */
    uint64_t remaining;
} reversed_iterator;

static const mpy__type list_reversed_type;

static mpy__obj reversed_new(mpy_vm *vm, const mpy__type *type, mpy__obj sequence, uint64_t length)
{
    reversed_iterator *self = mpy__object_new(vm, type, sizeof *self);
    *self = (reversed_iterator){ type, sequence, length };
    return MPY__OBJ(self);
}

mpy__obj mpy__list_reversed(mpy_vm *vm, const mpy__list *list)
{
    return reversed_new(vm, &list_reversed_type, MPY__OBJ(list), list->count);
}

static mpy__obj reversed_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_make_args(vm, type, args, 1, 1);
    mpy__obj sequence = args->values[0];
    const mpy__type *kind = mpy__type_of(sequence);
    if (kind == &mpy__type_list)
        return mpy__list_reversed(vm, mpy__pointer(sequence));
    if (kind == &mpy__type_range)
        return mpy__range_reversed(vm, mpy__pointer(sequence));
    mpy__obj own = mpy__type_find(vm, kind, MPY_QSTR___reversed__);
    if (own && own != MPY__NONE)
        return mpy__call_found(vm, own, 1, &sequence);
    if (own || !mpy__type_find(vm, kind, MPY_QSTR___getitem__))
        mpy__raise(vm, &mpy__type_TypeError, "'%s' object is not reversible",
                   mpy__type_name(vm, kind));
    return reversed_new(vm, type, sequence, mpy__length(vm, sequence));
}

static mpy__obj finish(reversed_iterator *self)
{
    self->sequence = MPY__NULL;
    self->remaining = 0;
    return MPY__NULL;
}

/* For a list, which may have shrunk, or a tuple. */
static mpy__obj previous_item(MPY__UNUSED mpy_vm *vm, mpy__obj object)
{
    reversed_iterator *self = mpy__pointer(object);
    if (self->remaining == 0 || self->remaining > mpy__items_of(self->sequence).count)
        return finish(self);
    return mpy__items_of(self->sequence).values[--self->remaining];
}

static mpy__obj reversed_next(mpy_vm *vm, mpy__obj object)
{
    reversed_iterator *self = mpy__pointer(object);
    if (self->remaining == 0 || mpy__is_exactly(self->sequence, &mpy__type_tuple))
        return previous_item(vm, object);
    int64_t index = (int64_t)--self->remaining;
    mpy__obj item = mpy__is_exact_str(self->sequence)
                        ? mpy__str_at(vm, self->sequence, (size_t)index)
                        : mpy__try_get_item(vm, self->sequence, index);
    return item ? item : finish(self);
}

static mpy__obj reversed_length_hint(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    bool is_over_list = mpy__is_exactly(argv[0], &list_reversed_type);
    const reversed_iterator *self =
        mpy__expect(vm, argv[0], is_over_list ? &list_reversed_type : &mpy__type_reversed);
    uint64_t length = self->sequence ? mpy__length(vm, self->sequence) : 0;
    return mpy__int_new(vm, length < self->remaining ? 0 : (int64_t)self->remaining);
}

static const mpy__builtin reversed_methods[] = {
    MPY__METHOD(MPY_QSTR___length_hint__, reversed_length_hint, 1, 1),
    { 0 },
};

static const mpy__type list_reversed_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_list_reverseiterator,
    .methods = reversed_methods,
    .next = previous_item,
};

const mpy__type mpy__type_reversed = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_reversed,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = reversed_methods,
    .make = reversed_make,
    .next = reversed_next,
};
