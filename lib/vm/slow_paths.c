/* The general forms of the instructions that slice, build, unpack and raise. */
#include "vm/slow_paths.h"

#include "object/container/dict.h"
#include "object/container/items.h"
#include "object/container/set.h"
#include "object/text/string_storage.h"

/* The built-in sequences never keep a slice, so theirs can be `local`. */
static mpy__obj slice_for(mpy_vm *vm, mpy__obj container, const mpy__obj bounds[3],
                          mpy__slice *local)
{
    const mpy__type *type = mpy__type_of(container);
    bool is_sequence = type->view || type->layout == MPY__LAYOUT_STR ||
                       type->layout == MPY__LAYOUT_LIST || type->layout == MPY__LAYOUT_TUPLE;
    if (!is_sequence || type->flags & MPY__TYPE_CLASS)
        return mpy__slice_new(vm, bounds[0], bounds[1], bounds[2]);
    *local = (mpy__slice){ &mpy__type_slice, bounds[0], bounds[1], bounds[2] };
    return MPY__OBJ(local);
}

static MPY__NOINLINE mpy__obj get_any_slice(mpy_vm *vm, mpy__obj container,
                                            const mpy__obj bounds[3])
{
    mpy__slice local;
    return mpy__get_item(vm, container, slice_for(vm, container, bounds, &local));
}

/* `bound` is None or a small int. */
MPY__INLINE size_t clamp_bound(mpy__obj bound, size_t length, size_t otherwise)
{
    int64_t index = mpy__small_value(bound);
    if (bound == MPY__NONE)
        return otherwise;
    return index < 0 ? (size_t)MPY__MAX(index + (int64_t)length, 0)
                     : MPY__MIN(mpy__saturated_size(index), length);
}

MPY__INLINE bool is_plain_bound(mpy__obj bound)
{
    return mpy__is_small(bound) || bound == MPY__NONE;
}

/* For a walk backwards: the position after the one that `bound` names. */
MPY__INLINE size_t clamp_after(mpy__obj bound, size_t length, size_t otherwise)
{
    int64_t index = mpy__small_value(bound);
    if (bound == MPY__NONE)
        return otherwise;
    return index < 0 ? (size_t)MPY__MAX(index + 1 + (int64_t)length, 0)
                     : MPY__MIN(mpy__saturated_size(index + 1), length);
}

static mpy__obj reversed_part(mpy_vm *vm, const mpy__list *list, const mpy__obj bounds[3])
{
    size_t end = clamp_after(bounds[0], list->count, list->count);
    size_t count = end - MPY__MIN(clamp_after(bounds[1], list->count, 0), end);
    mpy__list *part = mpy__list_new(vm, count, NULL);
    for (size_t i = 0; i < count; i++)
        part->items[i] = list->items[end - 1 - i];
    return MPY__OBJ(part);
}

mpy__obj mpy__execute_get_slice(mpy_vm *vm, mpy__obj container, const mpy__obj bounds[3])
{
    const mpy__list *list = mpy__pointer(container);
    bool is_list = mpy__is_exactly(container, &mpy__type_list);
    if (!is_plain_bound(bounds[0]) || !is_plain_bound(bounds[1]))
        return get_any_slice(vm, container, bounds);
    if (is_list && bounds[2] == MPY__SMALL(-1))
        return reversed_part(vm, list, bounds);
    if (bounds[2] != MPY__NONE || !(is_list || mpy__is_exact_str(container)))
        return get_any_slice(vm, container, bounds);
    size_t length = is_list ? list->count : mpy__str_length(vm, container);
    size_t start = clamp_bound(bounds[0], length, 0);
    size_t count = MPY__MAX(clamp_bound(bounds[1], length, length), start) - start;
    if (is_list)
        return MPY__OBJ(mpy__list_new(vm, count, list->items + start));
    mpy__text text = mpy__str_text(vm, container);
    if (text.size != length || count == length)
        return get_any_slice(vm, container, bounds);
    return mpy__str_of_length(vm, (mpy__text){ text.bytes + start, count }, count);
}

static MPY__NOINLINE void set_any_slice(mpy_vm *vm, mpy__obj container, const mpy__obj bounds[3],
                                        mpy__obj value)
{
    mpy__slice local;
    mpy__set_item(vm, container, slice_for(vm, container, bounds, &local), value);
}

/* False unless the items of another list just take the places of as many. */
MPY__INLINE bool overwrite(mpy_vm *vm, mpy__list *list, const mpy__obj bounds[3],
                           const mpy__list *source)
{
    if (bounds[2] != MPY__NONE || !is_plain_bound(bounds[0]) || !is_plain_bound(bounds[1]))
        return false;
    size_t start = clamp_bound(bounds[0], list->count, 0);
    if (clamp_bound(bounds[1], list->count, list->count) != start + source->count || source == list)
        return false;
    mpy__charge_items(vm, source->count);
    mpy__items_copy(list->items + start, source->items, source->count);
    mpy__stored(vm, list->items + start, source->count);
    return true;
}

void mpy__execute_set_slice(mpy_vm *vm, mpy__obj container, const mpy__obj bounds[3],
                            mpy__obj value)
{
    bool are_lists = value != MPY__NULL && mpy__is_exactly(value, &mpy__type_list) &&
                     mpy__is_exactly(container, &mpy__type_list);
    if (!are_lists || !overwrite(vm, mpy__pointer(container), bounds, mpy__pointer(value)))
        set_any_slice(vm, container, bounds, value);
}

mpy__obj mpy__build(mpy_vm *vm, mpy__op op, size_t count, const mpy__obj *items)
{
    enum { LARGEST_HINT = 1024 };
    switch (op) {
    case MPY__I_BUILD_LONG_TUPLE:
        return mpy__tuple_new(vm, count, items);
    case MPY__I_BUILD_LONG_LIST:
        return MPY__OBJ(mpy__list_new(vm, count, items));
    case MPY__I_BUILD_SET:
        return mpy__set_new(vm, count, items);
    case MPY__I_BUILD_DICT:
        return MPY__OBJ(mpy__dict_new(vm, MPY__MIN(count, (size_t)LARGEST_HINT)));
    default:
        return mpy__slice_new(vm, items[0], items[1], count == 3 ? items[2] : MPY__NONE);
    }
}

MPY__RAISES static void raise_too_few(mpy_vm *vm, const char *qualifier, size_t wanted,
                                      size_t count)
{
    mpy__raise(vm, &mpy__type_ValueError, "not enough values to unpack (expected %s%zu, got %zu)",
               qualifier, wanted, count);
}

static void check_iterable(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    bool is_iterable = type->flags & MPY__TYPE_CLASS
                           ? mpy__type_find(vm, type, MPY_QSTR___iter__) ||
                                 mpy__type_find(vm, type, MPY_QSTR___getitem__)
                           : type->iter || type->next || type->get_item;
    if (!is_iterable)
        mpy__raise(vm, &mpy__type_TypeError, "cannot unpack non-iterable %s object",
                   mpy__type_name(vm, type));
}

MPY__RAISES static void raise_too_many(mpy_vm *vm, mpy__obj iterable, size_t wanted)
{
    if (mpy__is_exactly(iterable, &mpy__type_list) || mpy__is_exactly(iterable, &mpy__type_tuple) ||
        mpy__is_exactly(iterable, &mpy__type_dict))
        mpy__raise(vm, &mpy__type_ValueError, "too many values to unpack (expected %zu, got %zu)",
                   wanted, (size_t)mpy__length(vm, iterable));
    mpy__raise(vm, &mpy__type_ValueError, "too many values to unpack (expected %zu)", wanted);
}

void mpy__unpack(mpy_vm *vm, mpy__obj iterable, size_t count, mpy__obj *slots)
{
    check_iterable(vm, iterable);
    mpy__cursor cursor = mpy__cursor_start(vm, iterable);
    for (size_t i = 0; i < count; i++) {
        mpy__obj item = mpy__cursor_next(vm, &cursor);
        if (item == MPY__NULL)
            raise_too_few(vm, "", count, i);
        slots[count - 1 - i] = item;
    }
    if (mpy__cursor_next(vm, &cursor) != MPY__NULL)
        raise_too_many(vm, iterable, count);
}

void mpy__unpack_starred(mpy_vm *vm, mpy__obj iterable, uint32_t operand, mpy__obj *slots)
{
    size_t before = operand & 0xFF;
    size_t after = operand >> 8;
    check_iterable(vm, iterable);
    const mpy__list *all = mpy__list_from(vm, iterable);
    if (all->count < before + after)
        raise_too_few(vm, "at least ", before + after, all->count);
    slots[after] = MPY__OBJ(mpy__list_new(vm, all->count - before - after, all->items + before));
    for (size_t i = 0; i < after; i++)
        slots[i] = all->items[all->count - 1 - i];
    for (size_t i = 0; i < before; i++)
        slots[after + before - i] = all->items[i];
}

mpy__obj mpy__exception_with_cause(mpy_vm *vm, mpy__obj value, mpy__obj cause)
{
    mpy__obj exception = mpy__exception_from(vm, value);
    if (cause != MPY__NONE && !mpy__is_exception(cause) && !mpy__is_exception_class(cause))
        mpy__raise(vm, &mpy__type_TypeError, "exception causes must derive from BaseException");
    mpy__exception_set_cause(vm, exception,
                             cause == MPY__NONE ? MPY__NULL : mpy__exception_from(vm, cause));
    return exception;
}

mpy__obj mpy__exception_to_reraise(mpy_vm *vm)
{
    mpy__obj exception = mpy__current_exception(vm);
    if (exception == MPY__NULL)
        mpy__raise(vm, &mpy__type_RuntimeError, "No active exception to reraise");
    return exception;
}
