/* Iteration. */
#include "base/utf8.h"
#include "object/buffer/bytes.h"
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/container/dict.h"
#include "object/container/items.h"
#include "object/container/set.h"
#include "object/number/int.h"

static mpy__cursor range_cursor(mpy__obj source)
{
    const mpy__range *range = mpy__pointer(source);
    if (mpy__range_is_small(range))
        return (mpy__cursor){ MPY__CURSOR_RANGE, range->step - 1, range->start,
                              mpy__range_count(range) };
    return (mpy__cursor){ MPY__CURSOR_WIDE_RANGE, source, range->start, 0 };
}

static mpy__cursor dict_cursor(uint64_t kind, const mpy__dict *dict)
{
    return (mpy__cursor){ kind, MPY__OBJ(dict), 0, dict->count };
}

static mpy__cursor other_cursor(const mpy__type *type, mpy__obj source)
{
    const mpy__dict_view *view = mpy__pointer(source);
    const mpy__set *set = mpy__pointer(source);
    if (type == &mpy__type_dict_items)
        return dict_cursor(MPY__CURSOR_DICT_ITEMS, view->dict);
    if (type == &mpy__type_dict_values)
        return dict_cursor(MPY__CURSOR_DICT_VALUES, view->dict);
    if (type == &mpy__type_dict_keys)
        return dict_cursor(MPY__CURSOR_DICT, view->dict);
    if (mpy__is_subtype(type, &mpy__type_bytearray))
        return (mpy__cursor){ MPY__CURSOR_BYTEARRAY, source, 0, 0 };
    if (mpy__is_any_set(source))
        return (mpy__cursor){ MPY__CURSOR_SET, source, 0, set->count };
    return (mpy__cursor){ MPY__CURSOR_INDEXED, source, 0, 0 };
}

/* For a value whose `iter` slot is mpy__cursor_iter(), or an instance of a subclass. */
static mpy__cursor built_in_cursor(mpy__obj source)
{
    const mpy__type *type = mpy__type_of(source);
    switch (type->layout) {
    case MPY__LAYOUT_LIST:
        return (mpy__cursor){ MPY__CURSOR_LIST, source, 0, 0 };
    case MPY__LAYOUT_TUPLE:
        return (mpy__cursor){ MPY__CURSOR_TUPLE, source, 0, 0 };
    case MPY__LAYOUT_STR:
        return (mpy__cursor){ MPY__CURSOR_STR, source, 0, 0 };
    case MPY__LAYOUT_BYTES:
        return (mpy__cursor){ MPY__CURSOR_BYTES, source, 0, 0 };
    case MPY__LAYOUT_DICT:
        return dict_cursor(MPY__CURSOR_DICT, mpy__pointer(source));
    default:
        return type == &mpy__type_range ? range_cursor(source) : other_cursor(type, source);
    }
}

bool mpy__iterates_plainly(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    if (!(type->flags & MPY__TYPE_CLASS))
        return type->iter == mpy__cursor_iter;
    if (type->base->iter != mpy__cursor_iter)
        return false;
    const mpy__type *owner =
        mpy__slot_owner(mpy__type_find(vm, type, MPY_QSTR___iter__), MPY_QSTR___iter__);
    return owner && mpy__is_subtype(type->base, owner);
}

static void replace_by_iterator(mpy_vm *vm, void *value)
{
    *(mpy__obj *)value = mpy__iter(vm, *(mpy__obj *)value);
}

mpy__cursor mpy__cursor_start(mpy_vm *vm, mpy__obj iterable)
{
    if (mpy__type_of(iterable)->iter == mpy__cursor_iter || mpy__iterates_plainly(vm, iterable))
        return built_in_cursor(iterable);
    /* A loop over a built-in type is promised to work while the heap is locked. */
    mpy__obj iterator = iterable;
    if (mpy__type_of(iterable)->flags & MPY__TYPE_CLASS)
        iterator = mpy__iter(vm, iterable);
    else
        mpy__ignore_heap_lock(vm, replace_by_iterator, &iterator);
    return (mpy__cursor){ MPY__CURSOR_ITERATOR, iterator, 0, 0 };
}

static MPY__NOINLINE mpy__obj next_character(mpy_vm *vm, mpy__cursor *cursor)
{
    mpy__text text = mpy__str_text(vm, cursor->source);
    if (cursor->position >= text.size)
        return MPY__NULL;
    const char *start = text.bytes + cursor->position;
    size_t width = mpy__utf8_width(*start);
    mpy__obj character = width == 1 ? mpy__str_of_ascii((uint8_t)*start)
                                    : mpy__str_new(vm, (mpy__text){ start, width });
    cursor->position += width;
    return character;
}

/* No container has this count, so the error is raised again even if the size changes back. */
static MPY__RAISES void raise_resized(mpy_vm *vm, mpy__cursor *cursor, const char *container)
{
    cursor->extra = UINT64_MAX;
    mpy__raise(vm, &mpy__type_RuntimeError, "%s changed size during iteration", container);
}

/* For the gaps in a table. The next step settles it, so that the item is not lost. */
static void charge_skipped(mpy_vm *vm, size_t count)
{
    vm->fuel -= (int64_t)(count / MPY__SLOTS_PER_STEP);
}

static MPY__NOINLINE mpy__obj next_in_dict(mpy_vm *vm, mpy__cursor *cursor)
{
    const mpy__dict *dict = mpy__pointer(cursor->source);
    if (dict->count != cursor->extra)
        raise_resized(vm, cursor, "dictionary");
    size_t start = dict->count ? MPY__MAX((size_t)cursor->position, (size_t)dict->table->first) : 0;
    size_t position = start;
    const mpy__dict_entry *entry = mpy__dict_next(dict, &position);
    cursor->position = position;
    charge_skipped(vm, position - start);
    if (!entry)
        return MPY__NULL;
    if (cursor->kind == MPY__CURSOR_DICT_ITEMS)
        return mpy__tuple2(vm, entry->key, entry->value);
    return cursor->kind == MPY__CURSOR_DICT ? entry->key : entry->value;
}

static MPY__NOINLINE mpy__obj next_in_set(mpy_vm *vm, mpy__cursor *cursor)
{
    const mpy__set *set = mpy__pointer(cursor->source);
    if (set->count != cursor->extra)
        raise_resized(vm, cursor, "Set");
    size_t start = (size_t)cursor->position, position = start;
    const mpy__set_entry *entry = mpy__set_next(set, &position);
    cursor->position = position;
    charge_skipped(vm, position - start);
    return entry ? entry->key : MPY__NULL;
}

typedef struct indexing {
    mpy__obj sequence;
    int64_t index;
    mpy__obj item;
} indexing;

static void index_once(mpy_vm *vm, void *context)
{
    indexing *job = context;
    job->item = mpy__get_item(vm, job->sequence, mpy__int_new(vm, job->index));
}

mpy__obj mpy__try_get_item(mpy_vm *vm, mpy__obj sequence, int64_t index)
{
    indexing job = { sequence, index, MPY__NULL };
    mpy__obj exception = mpy__protect(vm, index_once, &job);
    if (exception != MPY__NULL && !mpy__is_instance(exception, &mpy__type_IndexError) &&
        !mpy__is_instance(exception, &mpy__type_StopIteration))
        mpy__throw(vm, exception);
    return job.item;
}

static MPY__NOINLINE mpy__obj next_indexed(mpy_vm *vm, mpy__cursor *cursor)
{
    mpy__obj item = mpy__try_get_item(vm, cursor->source, (int64_t)cursor->position);
    cursor->position++;
    return item;
}

static mpy__obj next_in_range(mpy__cursor *cursor)
{
    if (cursor->extra == 0)
        return MPY__NULL;
    mpy__obj item = cursor->position;
    cursor->extra--;
    cursor->position += cursor->source;
    return item;
}

static MPY__NOINLINE mpy__obj next_in_wide_range(mpy_vm *vm, mpy__cursor *cursor)
{
    const mpy__range *range = mpy__pointer(cursor->source);
    mpy__obj item = cursor->position;
    bool is_falling = mpy__compare(vm, MPY__OP_LESS, range->step, MPY__SMALL(0));
    if (!mpy__compare(vm, is_falling ? MPY__OP_GREATER : MPY__OP_LESS, item, range->stop))
        return MPY__NULL;
    MPY__STORE(vm, cursor->position, mpy__binary(vm, MPY__OP_ADD, item, range->step));
    return item;
}

static mpy__obj next_byte(mpy__cursor *cursor, mpy__text bytes)
{
    return cursor->position < bytes.size ? mpy__small((uint8_t)bytes.bytes[cursor->position++])
                                         : MPY__NULL;
}

MPY__INLINE mpy__obj advance(mpy_vm *vm, mpy__cursor *cursor)
{
    const void *source = mpy__pointer(cursor->source);
    switch (cursor->kind) {
    case MPY__CURSOR_LIST: {
        const mpy__list *list = source;
        return cursor->position < list->count ? list->items[cursor->position++] : MPY__NULL;
    }
    case MPY__CURSOR_TUPLE: {
        const mpy__tuple *tuple = source;
        return cursor->position < tuple->count ? tuple->items[cursor->position++] : MPY__NULL;
    }
    case MPY__CURSOR_RANGE:
        return next_in_range(cursor);
    case MPY__CURSOR_WIDE_RANGE:
        return next_in_wide_range(vm, cursor);
    case MPY__CURSOR_STR:
        return next_character(vm, cursor);
    case MPY__CURSOR_BYTES:
        return next_byte(cursor, mpy__string_text(source));
    case MPY__CURSOR_BYTEARRAY: {
        const mpy__array *array = source;
        return next_byte(cursor, (mpy__text){ (const char *)array->bytes, array->count });
    }
    case MPY__CURSOR_DICT:
    case MPY__CURSOR_DICT_VALUES:
    case MPY__CURSOR_DICT_ITEMS:
        return next_in_dict(vm, cursor);
    case MPY__CURSOR_SET:
        return next_in_set(vm, cursor);
    case MPY__CURSOR_INDEXED:
        return next_indexed(vm, cursor);
    default:
        return MPY__NULL;
    }
}

/* Once it has ended it lets go of its source, and stays ended even if that grows. */
MPY__INLINE mpy__obj advance_or_finish(mpy_vm *vm, mpy__cursor *cursor)
{
    mpy__obj item = advance(vm, cursor);
    if (item == MPY__NULL)
        *cursor = MPY__FINISHED_CURSOR;
    return item;
}

mpy__obj mpy__cursor_next(mpy_vm *vm, mpy__cursor *cursor)
{
    if (cursor->kind == MPY__CURSOR_ITERATOR)
        return mpy__next(vm, cursor->source);
    mpy__charge(vm, 1);
    return advance_or_finish(vm, cursor);
}

/* Iterator objects */

mpy__obj mpy__iterator_next(mpy_vm *vm, mpy__obj self)
{
    return advance_or_finish(vm, &((mpy__iterator *)mpy__pointer(self))->cursor);
}

static bool iterator_try_pair(mpy__obj self, mpy__obj pair[2])
{
    return mpy__fast_dict_item(&((mpy__iterator *)mpy__pointer(self))->cursor, pair);
}

/* Runs a copy of the cursor to its end. */
static mpy__obj count_rest(mpy_vm *vm, mpy__cursor rest)
{
    int64_t count = 0;
    while (mpy__cursor_next(vm, &rest))
        count++;
    return mpy__small(count);
}

static mpy__obj beyond(mpy_vm *vm, uint64_t position, uint64_t length)
{
    return mpy__int_new(vm, (int64_t)(length - MPY__MIN(position, length)));
}

static mpy__obj remaining(mpy_vm *vm, mpy__cursor cursor)
{
    const void *source = mpy__pointer(cursor.source);
    switch (cursor.kind) {
    case MPY__CURSOR_LIST:
    case MPY__CURSOR_TUPLE:
        return beyond(vm, cursor.position, mpy__items_of(cursor.source).count);
    case MPY__CURSOR_RANGE:
        return mpy__int_new(vm, (int64_t)cursor.extra);
    case MPY__CURSOR_WIDE_RANGE: {
        mpy__range rest = *(const mpy__range *)source;
        rest.start = cursor.position;
        return mpy__range_length(vm, &rest);
    }
    case MPY__CURSOR_DICT:
    case MPY__CURSOR_DICT_VALUES:
    case MPY__CURSOR_DICT_ITEMS:
        return ((const mpy__dict *)source)->count == cursor.extra ? count_rest(vm, cursor)
                                                                  : MPY__SMALL(0);
    case MPY__CURSOR_SET:
        return ((const mpy__set *)source)->count == cursor.extra ? count_rest(vm, cursor)
                                                                 : MPY__SMALL(0);
    case MPY__CURSOR_INDEXED:
        return mpy__type_find(vm, mpy__type_of(cursor.source), MPY_QSTR___len__)
                   ? beyond(vm, cursor.position, mpy__length(vm, cursor.source))
                   : MPY__NOT_IMPLEMENTED;
    default:
        return count_rest(vm, cursor);
    }
}

static mpy__obj iterator_length_hint(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (!mpy__has_cursor(argv[0]))
        mpy__raise_unable(vm, argv[0], "is not an iterator over a container");
    return remaining(vm, ((const mpy__iterator *)mpy__pointer(argv[0]))->cursor);
}

static const mpy__builtin iterator_methods[] = {
    MPY__METHOD(MPY_QSTR___length_hint__, iterator_length_hint, 1, 1),
    { 0 },
};

#define ITERATOR_TYPE(qstr)                                                   \
    {                                                                         \
        .type = &mpy__type_type, .name = (qstr), .methods = iterator_methods, \
        .next = mpy__iterator_next, .try_pair = iterator_try_pair             \
    }

/* They differ only in their names. */
static const mpy__type iterator_types[] = {
    [MPY__CURSOR_LIST] = ITERATOR_TYPE(MPY_QSTR_list_iterator),
    [MPY__CURSOR_TUPLE] = ITERATOR_TYPE(MPY_QSTR_tuple_iterator),
    [MPY__CURSOR_RANGE] = ITERATOR_TYPE(MPY_QSTR_range_iterator),
    [MPY__CURSOR_WIDE_RANGE] = ITERATOR_TYPE(MPY_QSTR_longrange_iterator),
    [MPY__CURSOR_STR] = ITERATOR_TYPE(MPY_QSTR_str_iterator),
    [MPY__CURSOR_BYTES] = ITERATOR_TYPE(MPY_QSTR_bytes_iterator),
    [MPY__CURSOR_BYTEARRAY] = ITERATOR_TYPE(MPY_QSTR_bytearray_iterator),
    [MPY__CURSOR_DICT] = ITERATOR_TYPE(MPY_QSTR_dict_keyiterator),
    [MPY__CURSOR_DICT_VALUES] = ITERATOR_TYPE(MPY_QSTR_dict_valueiterator),
    [MPY__CURSOR_DICT_ITEMS] = ITERATOR_TYPE(MPY_QSTR_dict_itemiterator),
    [MPY__CURSOR_SET] = ITERATOR_TYPE(MPY_QSTR_set_iterator),
    [MPY__CURSOR_INDEXED] = ITERATOR_TYPE(MPY_QSTR_iterator),
};

static mpy__obj iterator_new(mpy_vm *vm, mpy__cursor cursor)
{
    mpy__iterator *self = mpy__new(vm, sizeof *self);
    *self = (mpy__iterator){ &iterator_types[cursor.kind], cursor };
    return MPY__OBJ(self);
}

mpy__obj mpy__cursor_iter(mpy_vm *vm, mpy__obj self)
{
    return iterator_new(vm, built_in_cursor(self));
}

mpy__obj mpy__iter_by_indexing(mpy_vm *vm, mpy__obj sequence)
{
    return iterator_new(vm, (mpy__cursor){ MPY__CURSOR_INDEXED, sequence, 0, 0 });
}

/* Any iterator */

bool mpy__is_iterator(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    return type->flags & MPY__TYPE_CLASS ? mpy__type_find(vm, type, MPY_QSTR___next__) != MPY__NULL
                                         : type->next != NULL;
}

mpy__obj mpy__iter(mpy_vm *vm, mpy__obj iterable)
{
    const mpy__type *type = mpy__type_of(iterable);
    if (type->iter)
        return type->iter(vm, iterable);
    if (!type->next)
        mpy__raise_unable(vm, iterable, "is not iterable");
    return iterable;
}

mpy__obj mpy__next(mpy_vm *vm, mpy__obj iterator)
{
    const mpy__type *type = mpy__type_of(iterator);
    if (MPY__UNLIKELY(!type->next))
        mpy__raise_unable(vm, iterator, "is not an iterator");
    mpy__charge(vm, 1);
    mpy__check_stack(vm);
    return type->next(vm, iterator);
}

mpy__obj mpy__item_or_raise(mpy_vm *vm, mpy__obj item)
{
    if (item != MPY__NULL)
        return item;
    mpy__obj value = vm->roots.stop_iteration;
    mpy__raise_value(vm, &mpy__type_StopIteration, value == MPY__NONE ? MPY__NULL : value);
}

mpy__obj mpy__next_or_raise(mpy_vm *vm, mpy__obj iterator)
{
    vm->roots.stop_iteration = MPY__NULL;
    /* What a __next__ method raises goes on as it is. */
    if (mpy__type_of(iterator)->flags & MPY__TYPE_CLASS && mpy__is_iterator(vm, iterator))
        return mpy__call_special(vm, iterator, MPY_QSTR___next__, 0, NULL);
    return mpy__item_or_raise(vm, mpy__next(vm, iterator));
}
