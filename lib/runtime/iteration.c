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
    uint64_t count = mpy__range_count(range);
    if (mpy__fits_small(range->start) && mpy__fits_small(range->stop))
        return (mpy__cursor){ MPY__CURSOR_RANGE, (mpy__obj)range->step << 1,
                              mpy__small(range->start), count };
    return (mpy__cursor){ MPY__CURSOR_WIDE_RANGE, source, (uintptr_t)range->start, count };
}

static mpy__cursor dict_cursor(uintptr_t kind, const mpy__dict *dict)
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

mpy__cursor mpy__cursor_start(mpy_vm *vm, mpy__obj iterable)
{
    if (mpy__type_of(iterable)->iter == mpy__cursor_iter || mpy__iterates_plainly(vm, iterable))
        return built_in_cursor(iterable);
    /* A loop over a built-in type is promised to work while the heap is locked. */
    bool is_exempt = vm->heap.locks != 0 && !(mpy__type_of(iterable)->flags & MPY__TYPE_CLASS);
    uint32_t locks = is_exempt ? mpy__suspend_heap_lock(vm) : 0;
    mpy__obj iterator = mpy__iter(vm, iterable);
    mpy__resume_heap_lock(vm, locks);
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

static MPY__NOINLINE mpy__obj next_in_dict(mpy_vm *vm, mpy__cursor *cursor)
{
    const mpy__dict *dict = mpy__pointer(cursor->source);
    if (dict->count != cursor->extra)
        mpy__raise(vm, &mpy__type_RuntimeError, "dictionary changed size during iteration");
    const mpy__dict_entry *entry = mpy__dict_next(dict, &cursor->position);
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
        mpy__raise(vm, &mpy__type_RuntimeError, "set changed size during iteration");
    const mpy__set_entry *entry = mpy__set_next(set, &cursor->position);
    return entry ? entry->key : MPY__NULL;
}

typedef struct indexing {
    mpy__cursor *cursor;
    mpy__obj item;
} indexing;

static void index_once(mpy_vm *vm, void *context)
{
    indexing *job = context;
    job->item = mpy__get_item(vm, job->cursor->source, mpy__small((int64_t)job->cursor->position));
    job->cursor->position++;
}

static MPY__NOINLINE mpy__obj next_indexed(mpy_vm *vm, mpy__cursor *cursor)
{
    indexing job = { cursor, MPY__NULL };
    mpy__obj exception = mpy__protect(vm, index_once, &job);
    if (exception != MPY__NULL && !mpy__is_instance(exception, &mpy__type_IndexError) &&
        !mpy__is_instance(exception, &mpy__type_StopIteration))
        mpy__throw(vm, exception);
    return job.item;
}

static mpy__obj next_in_range(mpy_vm *vm, mpy__cursor *cursor)
{
    if (cursor->extra == 0)
        return MPY__NULL;
    uintptr_t item = cursor->position;
    cursor->extra--;
    if (cursor->kind == MPY__CURSOR_RANGE) {
        cursor->position += cursor->source;
        return item;
    }
    cursor->position += (uintptr_t)((const mpy__range *)mpy__pointer(cursor->source))->step;
    return mpy__int_new(vm, (int64_t)item);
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
    case MPY__CURSOR_WIDE_RANGE:
        return next_in_range(vm, cursor);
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

static mpy__obj iterator_new(mpy_vm *vm, mpy__cursor cursor)
{
    mpy__iterator *self = mpy__new(vm, sizeof *self);
    *self = (mpy__iterator){ &mpy__type_iterator, cursor };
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

static mpy__obj iterator_next(mpy_vm *vm, mpy__obj self)
{
    return advance_or_finish(vm, &((mpy__iterator *)mpy__pointer(self))->cursor);
}

static bool iterator_try_pair(mpy__obj self, mpy__obj pair[2])
{
    return mpy__fast_dict_item(&((mpy__iterator *)mpy__pointer(self))->cursor, pair);
}

const mpy__type mpy__type_iterator = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_iterator,
    .next = iterator_next,
    .try_pair = iterator_try_pair,
};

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
        mpy__raise_unable(vm, iterable, "isn't iterable");
    return iterable;
}

mpy__obj mpy__next(mpy_vm *vm, mpy__obj iterator)
{
    const mpy__type *type = mpy__type_of(iterator);
    if (MPY__UNLIKELY(!type->next))
        mpy__raise_unable(vm, iterator, "isn't an iterator");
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
