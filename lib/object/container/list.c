/*
 * list. A short one starts with its items in its own allocation.
 *
 * A place that an item leaves is set to None: that lets the item die, and code that still holds the
 * old length reads a valid value.
 */
#include "object/class/lookup.h"
#include "object/class/type_hint.h"
#include "object/container/dict.h"
#include "object/container/items.h"
#include "object/container/set.h"
#include "object/number/int.h"

enum {
    BLOCK_ITEMS = MPY__BLOCK_SIZE / sizeof(mpy__obj),
    MAX_INLINE = 4 * BLOCK_ITEMS,
    MAX_DOUBLED = 4096, /* Longer lists grow by half. */
    MIN_SHRINKABLE = 64,
};

static mpy__list *expect_list(mpy_vm *vm, mpy__obj value)
{
    if (MPY__UNLIKELY(!mpy__is_list(value)))
        mpy__raise_wrong_type(vm, &mpy__type_list, value);
    return mpy__pointer(value);
}

/* Storage */

static mpy__obj *inline_items(mpy__list *list)
{
    return (mpy__obj *)(list + 1);
}

static void vacate(mpy__obj *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        items[i] = MPY__NONE;
}

MPY__INLINE mpy__list *allocate_inline(mpy_vm *vm, const mpy__type *type, size_t capacity)
{
    mpy__list *list = mpy__object_new(vm, type, sizeof *list + capacity * sizeof(mpy__obj));
    list->items = inline_items(list);
    list->capacity = capacity;
    return list;
}

mpy__list *mpy__list_new(mpy_vm *vm, size_t count, const mpy__obj *items)
{
    mpy__list *list;
    if (MPY__LIKELY(count <= MAX_INLINE)) {
        list = allocate_inline(vm, &mpy__type_list, mpy__round_up(MPY__MAX(count, 1), BLOCK_ITEMS));
    } else {
        mpy__obj *storage = mpy__new(vm, mpy__array_size(0, count, sizeof(mpy__obj)));
        mpy__charge_items(vm, count);
        list = mpy__new(vm, sizeof *list);
        *list = (mpy__list){ &mpy__type_list, 0, storage, count };
    }
    list->count = count;
    if (items)
        mpy__items_copy(list->items, items, count);
    return list;
}

static void move_to(mpy_vm *vm, mpy__list *list, mpy__obj *storage, size_t capacity)
{
    mpy__items_copy(storage, list->items, list->count);
    if (list->items == inline_items(list))
        vacate(list->items, list->count);
    MPY__STORE(vm, list->items, storage);
    list->capacity = capacity;
}

void mpy__list_reserve(mpy_vm *vm, mpy__list *list, size_t extra)
{
    size_t count = list->count;
    if (extra <= list->capacity - count)
        return;
    if (extra > MPY__MAX_COUNT)
        mpy__raise_memory_error(vm);
    size_t spare = count < MAX_DOUBLED ? count + BLOCK_ITEMS : count / 2;
    size_t capacity = mpy__round_up(count + MPY__MAX(extra, spare), BLOCK_ITEMS);
    move_to(vm, list, mpy__new(vm, mpy__array_size(0, capacity, sizeof(mpy__obj))), capacity);
}

/* Removing items must work in a full or locked heap, so this gives up rather than raise. */
static MPY__NOINLINE void try_to_shrink(mpy_vm *vm, mpy__list *list)
{
    size_t capacity = mpy__round_up(2 * list->count + 1, BLOCK_ITEMS);
    mpy__obj *storage = mpy__gc_allocate(&vm->heap, capacity * sizeof *storage, 0);
    if (storage)
        move_to(vm, list, storage, capacity);
}

MPY__INLINE void truncate_to(mpy_vm *vm, mpy__list *list, size_t count)
{
    size_t quarter = list->capacity / 4;
    bool became_sparse = count <= quarter && list->count > quarter;
    vacate(list->items + count, list->count - count);
    list->count = count;
    if (MPY__UNLIKELY(became_sparse && list->capacity >= MIN_SHRINKABLE))
        try_to_shrink(vm, list);
}

/* Puts `added`, which is not part of the list, in place of `removed` items at `start`. */
static void splice(mpy_vm *vm, mpy__list *list, size_t start, size_t removed, mpy__items added)
{
    size_t tail = added.count == removed ? 0 : list->count - start - removed;
    size_t count = list->count - removed + added.count;
    mpy__charge_items(vm, tail + added.count);
    if (count > list->capacity)
        mpy__list_reserve(vm, list, count - list->count);
    mpy__obj *gap = list->items + start;
    if (tail)
        memmove(gap + added.count, gap + removed, tail * sizeof *gap);
    mpy__items_copy(gap, added.values, added.count);
    mpy__stored(vm, gap, added.count);
    if (removed > added.count)
        mpy__gc_barrier_moved(&vm->heap, gap + added.count, tail * sizeof *gap,
                              (removed - added.count) * sizeof *gap);
    if (count < list->count)
        truncate_to(vm, list, count);
    list->count = count;
}

mpy__obj mpy__list_remove_at(mpy_vm *vm, mpy__list *list, size_t index)
{
    mpy__obj item = list->items[index];
    if (index == list->count - 1)
        truncate_to(vm, list, index);
    else
        splice(vm, list, index, 1, (mpy__items){ 0 });
    return item;
}

static void extend_by_items(mpy_vm *vm, mpy__list *list, mpy__obj sequence)
{
    size_t count = mpy__items_of(sequence).count;
    mpy__charge_items(vm, count);
    mpy__list_reserve(vm, list, count);
    mpy__items_copy(list->items + list->count, mpy__items_of(sequence).values, count);
    mpy__stored(vm, list->items + list->count, count);
    list->count += count;
}

static void extend_by_range(mpy_vm *vm, mpy__list *list, const mpy__range *range)
{
    size_t count = mpy__saturated_size((int64_t)mpy__range_count(range));
    mpy__list_reserve(vm, list, count);
    mpy__charge_items(vm, count);
    mpy__obj number = range->start;
    mpy__obj *added = list->items + list->count;
    for (size_t i = 0; i < count; i++, number += range->step - 1) /* Less its tag. */
        added[i] = number;
    list->count += count;
}

static void extend_by_entries(mpy_vm *vm, mpy__list *list, const mpy__dict *dict, bool by_values)
{
    mpy__charge_items(vm, dict->used);
    mpy__list_reserve(vm, list, dict->count);
    mpy__obj *added = list->items + list->count;
    size_t count = 0;
    for (size_t i = 0, used = dict->used; i < used; i++) {
        const mpy__dict_entry *entry = &dict->table->entries[i];
        if (entry->key != MPY__NULL)
            added[count++] = by_values ? entry->value : entry->key;
    }
    mpy__stored(vm, added, count);
    list->count += count;
}

static void extend_by_set(mpy_vm *vm, mpy__list *list, const mpy__set *set)
{
    mpy__charge_items(vm, set->capacity);
    mpy__list_reserve(vm, list, set->count);
    mpy__obj *added = list->items + list->count;
    /* Which slots are free is unpredictable, so each is copied, and only a key is kept. */
    for (size_t slot = 0, count = 0; count < set->count; slot++) {
        added[count] = set->entries[slot].key;
        count += added[count] != MPY__NULL;
    }
    mpy__stored(vm, added, set->count);
    list->count += set->count;
}

typedef struct appender {
    mpy__consumer consumer;
    mpy__list *list;
    mpy_vm *vm;
} appender;

static bool takes_while_there_is_room(mpy__consumer *consumer, mpy__obj item)
{
    mpy__list *list = ((appender *)consumer)->list;
    if (list->count == list->capacity)
        return false;
    MPY__STORE(((appender *)consumer)->vm, list->items[list->count++], item);
    return true;
}

void mpy__list_extend(mpy_vm *vm, mpy__list *list, mpy__obj iterable)
{
    const mpy__type *type = mpy__type_of(iterable);
    if (mpy__has_plain_items(iterable)) {
        extend_by_items(vm, list, iterable);
    } else if (type == &mpy__type_dict) {
        extend_by_entries(vm, list, mpy__pointer(iterable), false);
    } else if (type == &mpy__type_dict_keys || type == &mpy__type_dict_values) {
        const mpy__dict_view *view = mpy__pointer(iterable);
        extend_by_entries(vm, list, view->dict, type == &mpy__type_dict_values);
    } else if (type == &mpy__type_set || type == &mpy__type_frozenset) {
        extend_by_set(vm, list, mpy__pointer(iterable));
    } else if (type == &mpy__type_range && mpy__range_is_small(mpy__pointer(iterable))) {
        extend_by_range(vm, list, mpy__pointer(iterable));
    } else {
        mpy__cursor cursor = mpy__cursor_start(vm, iterable);
        if (type->length && !(type->flags & MPY__TYPE_CLASS))
            mpy__list_reserve(vm, list, mpy__saturated_size((int64_t)type->length(vm, iterable)));
        appender direct = { { takes_while_there_is_room }, list, vm };
        for (mpy__obj item; (item = mpy__cursor_feed(vm, &cursor, &direct.consumer));)
            mpy__list_append(vm, list, item);
    }
}

mpy__list *mpy__list_from(mpy_vm *vm, mpy__obj iterable)
{
    if (mpy__has_plain_items(iterable))
        return mpy__list_new(vm, mpy__items_of(iterable).count, mpy__items_of(iterable).values);
    mpy__list *list = mpy__list_new(vm, 0, NULL);
    mpy__list_extend(vm, list, iterable);
    return list;
}

/* Subscripts */

static mpy__obj list_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    const mpy__list *list = mpy__pointer(self);
    if (!mpy__is_slice(key)) {
        int64_t index = mpy__index_convert(vm, self, key);
        return list->items[mpy__index_resolve(vm, self, index, list->count)];
    }
    mpy__slice_indices span = mpy__slice_span(vm, key, &list->count);
    mpy__list *result = mpy__list_new(vm, span.count, NULL);
    mpy__items_gather(result->items, list->items, &span);
    return MPY__OBJ(result);
}

static void delete_stepped(mpy_vm *vm, mpy__list *list, const mpy__slice_indices *span)
{
    if (span->count == 0)
        return;
    size_t stride = mpy__saturated_size(span->step < 0 ? -span->step : span->step);
    size_t doomed = (size_t)span->start - (span->step < 0 ? (span->count - 1) * stride : 0);
    size_t kept = doomed;
    mpy__charge_items(vm, list->count - doomed);
    for (size_t i = doomed; i < list->count; i++) {
        if (i == doomed && i - kept < span->count)
            doomed += stride;
        else
            MPY__STORE(vm, list->items[kept++], list->items[i]);
    }
    truncate_to(vm, list, kept);
}

static void assign_stepped(mpy_vm *vm, mpy__list *list, const mpy__slice_indices *span,
                           mpy__items added)
{
    if (added.count != span->count)
        mpy__raise(vm, &mpy__type_ValueError,
                   "attempt to assign sequence of size %zu to extended slice of size %zu",
                   added.count, span->count);
    mpy__charge_items(vm, added.count);
    for (size_t i = 0; i < added.count; i++)
        MPY__STORE(vm, list->items[span->start + (int64_t)i * span->step], added.values[i]);
}

static void set_slice(mpy_vm *vm, mpy__list *list, mpy__obj slice, mpy__obj value)
{
    mpy__slice_indices span = mpy__slice_convert(vm, slice);
    if (value && (value == MPY__OBJ(list) || !mpy__has_plain_items(value)))
        value = MPY__OBJ(mpy__tuple_from(vm, value));
    mpy__items added = value ? mpy__items_of(value) : (mpy__items){ 0 };
    mpy__slice_indices_resolve(&span, list->count);
    if (span.step == 1)
        splice(vm, list, (size_t)span.start, span.count, added);
    else if (value)
        assign_stepped(vm, list, &span, added);
    else
        delete_stepped(vm, list, &span);
}

/* mpy__index_resolve(), with the name of the operation for the message. */
static size_t resolve_for(mpy_vm *vm, const char *operation, const mpy__list *list, int64_t index)
{
    uint64_t resolved = (uint64_t)index + (index < 0 ? list->count : 0);
    if (MPY__UNLIKELY(resolved >= list->count))
        mpy__raise(vm, &mpy__type_IndexError, "%s index out of range", operation);
    return resolved;
}

static void list_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value)
{
    mpy__list *list = mpy__pointer(self);
    if (mpy__is_slice(key)) {
        set_slice(vm, list, key, value);
        return;
    }
    int64_t requested = mpy__index_convert(vm, self, key);
    size_t index = resolve_for(vm, "list assignment", list, requested);
    if (value)
        MPY__STORE(vm, list->items[index], value);
    else
        mpy__list_remove_at(vm, list, index);
}

/* Other slots */

static mpy__obj list_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(allocate_inline(vm, type, BLOCK_ITEMS));
}

static void list_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    /* Keywords may have been for the __new__ of a subclass. */
    bool has_own_new =
        args->keyword_count && mpy__type_find_place(vm, mpy__pointer_type(self), MPY_QSTR___new__);
    mpy__check_args(vm, has_own_new ? &(mpy__args){ .count = args->count } : args, 0, 1);
    truncate_to(vm, mpy__pointer(self), 0);
    if (args->count)
        mpy__list_extend(vm, mpy__pointer(self), args->values[0]);
}

static void print_in_brackets(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    mpy__write_byte(out, '[');
    mpy__items_print(vm, self, out);
    mpy__write_byte(out, ']');
}

static void list_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                       mpy__writer *out)
{
    mpy__print_once(vm, self, out, "[...]", print_in_brackets);
}

static mpy__obj concatenate(mpy_vm *vm, const mpy__list *left, const mpy__list *right)
{
    mpy__list *result = mpy__list_new(vm, left->count + right->count, NULL);
    mpy__items_copy(result->items, left->items, left->count);
    mpy__items_copy(result->items + left->count, right->items, right->count);
    return MPY__OBJ(result);
}

static mpy__obj repeat_in_place(mpy_vm *vm, mpy__list *list, size_t times)
{
    if (times == 0)
        truncate_to(vm, list, 0);
    size_t total = mpy__array_size(0, list->count, times);
    mpy__list_reserve(vm, list, total - list->count);
    mpy__charge_items(vm, total);
    mpy__items_repeat(list->items, total, (mpy__items){ list->items, list->count });
    mpy__stored(vm, list->items, total);
    list->count = total;
    return MPY__OBJ(list);
}

static mpy__obj list_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    size_t times;
    if (op != MPY__OP_MULTIPLY || !mpy__try_repeat_count(vm, other, &times))
        return MPY__NOT_IMPLEMENTED;
    mpy__items items = mpy__items_of(self);
    mpy__list *result = mpy__list_new(vm, mpy__array_size(0, items.count, times), NULL);
    mpy__items_repeat(result->items, result->count, items);
    return MPY__OBJ(result);
}

static mpy__obj list_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    size_t times;
    if (op == MPY__OP_ADD && mpy__is_list(other))
        return concatenate(vm, mpy__pointer(self), mpy__pointer(other));
    if (op == MPY__OP_INPLACE_ADD) {
        mpy__list_extend(vm, mpy__pointer(self), other);
        return self;
    }
    if (op == MPY__OP_INPLACE_MULTIPLY && mpy__try_repeat_count(vm, other, &times))
        return repeat_in_place(vm, mpy__pointer(self), times);
    return list_reflected(vm, op, self, other);
}

/* Methods */

mpy__obj mpy__list_append_method(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__list_append(vm, expect_list(vm, argv[0]), argv[1]);
    return MPY__NONE;
}

static mpy__obj list_extend(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__list_extend(vm, expect_list(vm, argv[0]), argv[1]);
    return MPY__NONE;
}

/* list.insert(index, item) */
static mpy__obj list_insert(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__list *list = expect_list(vm, argv[0]);
    mpy__slice_indices span = { .start = mpy__expect_clamped_int(vm, argv[1]), .step = 1 };
    mpy__obj item = argv[2];
    mpy__slice_indices_resolve(&span, list->count);
    splice(vm, list, (size_t)span.start, 0, (mpy__items){ &item, 1 });
    return MPY__NONE;
}

/* list.pop(index=-1) */
static mpy__obj list_pop(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__list *list = expect_list(vm, argv[0]);
    int64_t index = argc > 1 ? mpy__index_convert(vm, argv[0], argv[1]) : -1;
    if (list->count == 0)
        mpy__raise(vm, &mpy__type_IndexError, "pop from empty list");
    if (index == -1)
        return mpy__list_remove_at(vm, list, list->count - 1);
    return mpy__list_remove_at(vm, list, resolve_for(vm, "pop", list, index));
}

static mpy__obj list_count(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    expect_list(vm, argv[0]);
    return mpy__items_count_method(vm, argc, argv);
}

static mpy__obj list_index(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    expect_list(vm, argv[0]);
    return mpy__items_index_method(vm, argc, argv);
}

static mpy__obj list_remove(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__list *list = expect_list(vm, argv[0]);
    size_t index = mpy__items_find(vm, argv[0], argv[1], 0, SIZE_MAX);
    if (index == SIZE_MAX)
        mpy__raise_not_found(vm, "list", "remove");
    if (index < list->count) /* __eq__ may have shortened it. */
        mpy__list_remove_at(vm, list, index);
    return MPY__NONE;
}

static mpy__obj list_clear(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    truncate_to(vm, expect_list(vm, argv[0]), 0);
    return MPY__NONE;
}

static mpy__obj list_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__list *list = expect_list(vm, argv[0]);
    return MPY__OBJ(mpy__list_new(vm, list->count, list->items));
}

static mpy__obj list_reverse(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__list *list = expect_list(vm, argv[0]);
    mpy__charge_items(vm, list->count);
    mpy__items_reverse(list->items, list->count);
    mpy__stored(vm, list->items, list->count);
    return MPY__NONE;
}

static mpy__obj list_reversed(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__list_reversed(vm, expect_list(vm, argv[0]));
}

/* list.sort(*, key=None, reverse=False) */
static mpy__obj list_sort(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 2, 3, { 0, MPY_QSTR_key, MPY_QSTR_reverse } };
    mpy__obj values[] = { MPY__NULL, MPY__NONE, MPY__FALSE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__list *list = expect_list(vm, values[0]);
    mpy__list_sort(vm, list, values[1], mpy__is_true(vm, values[2]));
    return MPY__NONE;
}

static const mpy__builtin list_methods[] = {
    MPY__METHOD(MPY_QSTR_append, mpy__list_append_method, 2, 2),
    MPY__METHOD(MPY_QSTR_pop, list_pop, 1, 2),
    MPY__METHOD(MPY_QSTR_extend, list_extend, 2, 2),
    MPY__METHOD(MPY_QSTR_insert, list_insert, 3, 3),
    MPY__METHOD(MPY_QSTR_index, list_index, 2, 4),
    MPY__METHOD(MPY_QSTR_count, list_count, 2, 2),
    MPY__METHOD(MPY_QSTR_remove, list_remove, 2, 2),
    MPY__METHOD(MPY_QSTR_clear, list_clear, 1, 1),
    MPY__METHOD(MPY_QSTR_copy, list_copy, 1, 1),
    MPY__METHOD(MPY_QSTR_reverse, list_reverse, 1, 1),
    MPY__KEYWORD_METHOD(MPY_QSTR_sort, list_sort, 1, 1),
    MPY__METHOD(MPY_QSTR___reversed__, list_reversed, 1, 1),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

const mpy__type mpy__type_list = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_list,
    .layout = MPY__LAYOUT_LIST,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_UNHASHABLE,
    .operators = MPY__OPERATOR(MPY__OP_ADD) | MPY__OPERATOR(MPY__OP_INPLACE_ADD) |
                 MPY__OPERATOR(MPY__OP_MULTIPLY) | MPY__OPERATOR(MPY__OP_INPLACE_MULTIPLY),
    .methods = list_methods,
    .make = list_make,
    .init = list_init,
    .print = list_print,
    .compare = mpy__items_compare,
    .binary = list_binary,
    .reflected = list_reflected,
    .length = mpy__items_length,
    .contains = mpy__items_contains,
    .get_item = list_get_item,
    .set_item = list_set_item,
    .iter = mpy__cursor_iter,
};
