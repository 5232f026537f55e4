/* What list and tuple share: everything that only reads an array of items. */
#pragma once

#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"

/* Valid until Python code next runs. */
typedef struct mpy__items {
    const mpy__obj *values;
    size_t count;
} mpy__items;

/* `sequence` is a list or a tuple. */
MPY__INLINE mpy__items mpy__items_of(mpy__obj sequence)
{
    if (mpy__pointer_type(sequence)->layout == MPY__LAYOUT_LIST) {
        const mpy__list *list = mpy__pointer(sequence);
        return (mpy__items){ list->items, list->count };
    }
    const mpy__tuple *tuple = mpy__pointer(sequence);
    return (mpy__items){ tuple->items, tuple->count };
}

/* Is it a list or tuple that iterates over its items, rather than by an __iter__ of its own? */
MPY__INLINE bool mpy__has_plain_items(mpy__obj value)
{
    return (mpy__is_list(value) || mpy__is_tuple(value)) &&
           mpy__pointer_type(value)->iter == mpy__cursor_iter;
}

/* The next item of a list, a range, a tuple or bytes. False also at their end. */
MPY__INLINE bool mpy__fast_next(mpy__cursor *cursor, mpy__obj *result)
{
    const mpy__list *list = mpy__pointer(cursor->source);
    const mpy__tuple *tuple = mpy__pointer(cursor->source);
    const mpy__string *bytes = mpy__pointer(cursor->source);
    const mpy__array *array = mpy__pointer(cursor->source);
    if (cursor->kind == MPY__CURSOR_LIST && cursor->position < list->count) {
        *result = list->items[cursor->position++];
    } else if (cursor->kind == MPY__CURSOR_RANGE && cursor->extra != 0) {
        cursor->extra--;
        *result = cursor->position;
        cursor->position += cursor->source;
    } else if (cursor->kind == MPY__CURSOR_TUPLE && cursor->position < tuple->count) {
        *result = tuple->items[cursor->position++];
    } else if (cursor->kind == MPY__CURSOR_BYTES && cursor->position < bytes->size) {
        *result = mpy__small((uint8_t)mpy__string_text(bytes).bytes[cursor->position++]);
    } else if (cursor->kind == MPY__CURSOR_BYTEARRAY && cursor->position < array->count) {
        *result = mpy__small(array->bytes[cursor->position++]);
    } else {
        return false;
    }
    return true;
}

/* For a cursor over a dict. NULL also at the end, and if the dict has changed size. */
MPY__INLINE const mpy__dict_entry *mpy__fast_next_entry(mpy__cursor *cursor)
{
    const mpy__dict *dict = mpy__pointer(cursor->source);
    if (dict->count != cursor->extra || cursor->position >= dict->used ||
        dict->table->entries[cursor->position].key == MPY__NULL)
        return NULL;
    return &dict->table->entries[cursor->position++];
}

/* The next key and value, if the cursor is over the items of a dict. */
MPY__INLINE bool mpy__fast_dict_item(mpy__cursor *cursor, mpy__obj pair[2])
{
    const mpy__dict_entry *entry =
        cursor->kind == MPY__CURSOR_DICT_ITEMS ? mpy__fast_next_entry(cursor) : NULL;
    if (!entry)
        return false;
    pair[0] = entry->key;
    pair[1] = entry->value;
    return true;
}

/* mpy__cursor_next() for hot loops. */
MPY__INLINE mpy__obj mpy__cursor_step(mpy_vm *vm, mpy__cursor *cursor)
{
    mpy__obj item;
    if (!mpy__fast_next(cursor, &item))
        return mpy__cursor_next(vm, cursor);
    mpy__charge(vm, 1);
    return item;
}

/* The same, but a generator may first give any number of items to `consumer`. */
MPY__INLINE mpy__obj mpy__cursor_feed(mpy_vm *vm, mpy__cursor *cursor, mpy__consumer *consumer)
{
    mpy__obj item;
    if (!mpy__fast_next(cursor, &item))
        return cursor->kind == MPY__CURSOR_ITERATOR
                   ? mpy__next_unconsumed(vm, cursor->source, consumer)
                   : mpy__cursor_next(vm, cursor);
    mpy__charge(vm, 1);
    return item;
}

/* memcpy(), without the call for the few items that are usual. `count` may be 0. */
MPY__INLINE void mpy__items_copy(mpy__obj *target, const mpy__obj *source, size_t count)
{
    if (count > 4) {
        memcpy(target, source, count * sizeof *source);
    } else if (count > 1) {
        memcpy(target, source, 2 * sizeof *source);
        memcpy(target + count - 2, source + count - 2, 2 * sizeof *source);
    } else if (count) {
        *target = *source;
    }
}

/* Charges for moving items in bulk. */
MPY__INLINE void mpy__charge_items(mpy_vm *vm, size_t count)
{
    mpy__charge_bytes(vm, count * sizeof(mpy__obj));
}

void mpy__items_reverse(mpy__obj *items, size_t count);

/* Copies the items that a resolved span selects. */
void mpy__items_gather(mpy__obj *target, const mpy__obj *source, const mpy__slice_indices *span);

/* Fills `target[total]` with copies of `source`, which may be its start. */
void mpy__items_repeat(mpy__obj *target, size_t total, mpy__items source);

/* The right operand of `*`, at least 0. False if `value` is no kind of integer. */
bool mpy__try_repeat_count(mpy_vm *vm, mpy__obj value, size_t *times);

/* The optional `start` and `stop` of a method such as index(), not yet resolved. */
mpy__slice_indices mpy__search_bounds(mpy_vm *vm, size_t count, const mpy__obj *bounds);

/* The index of the first item from `start` and before `stop` that equals `item`, or SIZE_MAX. */
size_t mpy__items_find(mpy_vm *vm, mpy__obj sequence, mpy__obj item, size_t start, size_t stop);

/* Such as "list.remove(x): x not in list". */
MPY__RAISES void mpy__raise_not_found(mpy_vm *vm, const char *type, const char *method);

/* Writes the repr of each, with commas between. */
void mpy__items_print(mpy_vm *vm, mpy__obj self, mpy__writer *out);

/* Slots and methods. */
mpy__obj mpy__items_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other);
uint64_t mpy__items_length(mpy_vm *vm, mpy__obj self);
bool mpy__items_contains(mpy_vm *vm, mpy__obj self, mpy__obj item);
mpy__obj mpy__items_count_method(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__items_index_method(mpy_vm *vm, size_t argc, const mpy__obj *argv);
