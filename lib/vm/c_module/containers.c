/*
 * The proxies of tuples, lists and dicts. C reads their items in place, and writes those of lists
 * and of the tuples that it is building, so a proxy has a converted copy of each.
 *
 * Beside that it remembers both sides of each item as they last agreed. That shows which side has
 * changed since, so a change on one is never undone by the other. The two are synchronised whenever
 * the container crosses in either direction, and a list also when the call that was given it ends.
 * A dict is treated as the row of its keys and values, which C only reads.
 */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "vm/c_module/runtime.h"

typedef struct agreement {
    mpy__c_value value;
    mpy__obj object;
} agreement;

/* It is in the proxy, after what C sees. */
typedef struct record {
    mpy__obj container;
    mpy__c_value proxy;
    agreement *agreed;
    size_t count;
    size_t capacity;
    uint64_t crossing; /* The last that visited it. */
    uint64_t call;     /* The last that it was lent to. */
} record;

typedef struct mpy__c_loan {
    struct mpy__c_loan *next;
    mpy__obj list;
    mpy__c_value proxy;
} loan;

/* The two sides */

static size_t visible_size(mpy__obj container)
{
    if (!mpy__is_tuple(container))
        return MPY__MAX(sizeof(mpy__c_list), sizeof(mpy__c_dict));
    const mpy__tuple *tuple = mpy__pointer(container);
    return sizeof(mpy__c_tuple) + tuple->count * sizeof(mpy__c_value);
}

static record *record_of(mpy__obj container, mpy__c_value proxy)
{
    return mpy__c_pointer(proxy + visible_size(container));
}

static size_t python_count(mpy__obj container)
{
    const void *object = mpy__pointer(container);
    return mpy__is_dict(container)   ? 2 * (size_t)((const mpy__dict *)object)->used
           : mpy__is_list(container) ? ((const mpy__list *)object)->count
                                     : ((const mpy__tuple *)object)->count;
}

static mpy__obj *python_item(mpy__obj container, size_t index)
{
    void *object = mpy__pointer(container);
    if (!mpy__is_dict(container))
        return mpy__is_list(container) ? &((mpy__list *)object)->items[index]
                                       : &((mpy__tuple *)object)->items[index];
    mpy__dict_entry *entry = &((mpy__dict *)object)->table->entries[index / 2];
    /* Both halves of a deleted entry read as its key, which is 0. */
    return index % 2 == 0 || entry->key == MPY__NULL ? &entry->key : &entry->value;
}

static mpy__c_value *c_items(const record *self)
{
    void *proxy = mpy__c_pointer(self->proxy);
    return mpy__is_dict(self->container)   ? ((mpy__c_dict *)proxy)->map.pairs
           : mpy__is_list(self->container) ? ((mpy__c_list *)proxy)->items
                                           : ((mpy__c_tuple *)proxy)->items;
}

/* Lengths. Each of these allocates before it changes anything. */

static void reserve_agreements(mpy_vm *vm, record *self, size_t count)
{
    if (count <= self->capacity)
        return;
    size_t capacity = MPY__MAX(count, 2 * self->capacity);
    agreement *agreed = mpy__new(vm, mpy__array_size(0, capacity, sizeof *agreed));
    if (self->count != 0)
        memcpy(agreed, self->agreed, self->count * sizeof *agreed);
    MPY__STORE(vm, self->agreed, agreed);
    self->capacity = capacity;
}

/* `*items` has room for `room` and holds `self->count`. Returns the room that it has now. */
static size_t reserve_c_items(mpy__c_runtime *runtime, const record *self, mpy__c_value **items,
                              size_t room, size_t count)
{
    if (*items && count <= room)
        return room;
    mpy__c_value *grown = mpy__c_allocate(runtime, (self->capacity + 1) * sizeof *grown);
    if (*items)
        memcpy(grown, *items, self->count * sizeof *grown);
    *items = grown;
    return self->capacity;
}

static void resize_proxy(mpy__c_runtime *runtime, record *self, size_t count)
{
    reserve_agreements(runtime->vm, self, count);
    if (mpy__is_list(self->container)) {
        mpy__c_list *list = mpy__c_pointer(self->proxy);
        list->capacity = reserve_c_items(runtime, self, &list->items, list->capacity, count);
        list->count = count;
    } else if (mpy__is_dict(self->container)) {
        const mpy__dict *dict = mpy__pointer(self->container);
        mpy__c_map *map = &((mpy__c_dict *)mpy__c_pointer(self->proxy))->map;
        /* A map does not say how much room it has, so that is asked of the heap. */
        size_t room = mpy__gc_size(&runtime->vm->heap, map->pairs) / sizeof *map->pairs;
        reserve_c_items(runtime, self, &map->pairs, room, count);
        map->capacity = count / 2;
        map->flags_and_count = (size_t)dict->count << MPY__C_MAP_COUNT_SHIFT;
    }
    for (size_t i = self->count; i < count; i++)
        self->agreed[i] = (agreement){ c_items(self)[i] = MPY__NONE, MPY__NONE };
    self->count = count;
}

static void resize_list(mpy_vm *vm, record *self, size_t count)
{
    mpy__list *list = mpy__pointer(self->container);
    reserve_agreements(vm, self, count);
    mpy__list_reserve(vm, list, count - MPY__MIN(count, list->count));
    for (size_t i = MPY__MIN(list->count, self->count); i < count; i++)
        self->agreed[i] = (agreement){ MPY__NONE, list->items[i] = MPY__NONE };
    for (size_t i = count; i < list->count; i++)
        list->items[i] = MPY__NULL;
    self->count = list->count = count;
}

/* Items that are new on one side are None on the other, until they are synchronised. */
static void synchronise_length(mpy__c_runtime *runtime, record *self)
{
    const mpy__c_list *list = mpy__c_pointer(self->proxy);
    if (mpy__is_list(self->container) && list->count != self->count)
        resize_list(runtime->vm, self, list->count);
    else
        resize_proxy(runtime, self, python_count(self->container));
}

/* Items */

static void synchronise_at(mpy__c_runtime *runtime, record *self, size_t index)
{
    mpy_vm *vm = runtime->vm;
    agreement was = self->agreed[index];
    agreement now = { c_items(self)[index], *python_item(self->container, index) };
    if (now.value != was.value && now.value != 0 && !mpy__is_dict(self->container)) {
        now.object = mpy__from_c_nested(runtime, now.value);
        MPY__STORE(vm, *python_item(self->container, index), now.object);
    } else if (now.object != was.object || mpy__c_is_container(now.object)) {
        c_items(self)[index] = now.value = mpy__to_c_nested(runtime, now.object);
    } else {
        return;
    }
    MPY__STORE(vm, self->agreed[index], now);
}

static void synchronise_from(mpy__c_runtime *runtime, record *self, size_t first)
{
    mpy__check_stack(runtime->vm);
    mpy__charge(runtime->vm, 1 + (self->count - first) / 4);
    const mpy__c_value *values = c_items(self);
    const mpy__obj *objects =
        mpy__is_dict(self->container) ? NULL : python_item(self->container, 0);
    for (size_t i = first; i < self->count; i++) {
        /* Most items are numbers that nobody has changed. */
        bool is_settled = objects && values[i] == self->agreed[i].value &&
                          objects[i] == self->agreed[i].object && !mpy__is_pointer(objects[i]);
        if (!is_settled)
            synchronise_at(runtime, self, i);
    }
}

static void lend(mpy__c_runtime *runtime, record *self)
{
    mpy__c_call *call = runtime->call;
    if (!call || self->call == call->number || !mpy__is_list(self->container))
        return;
    loan *added = mpy__new(runtime->vm, sizeof *added);
    *added = (loan){ call->loans, self->container, self->proxy };
    call->loans = added;
    self->call = call->number;
}

mpy__c_value mpy__c_container_new(mpy__c_runtime *runtime, mpy__obj container)
{
    mpy__c_tuple *proxy = mpy__c_allocate(runtime, visible_size(container) + sizeof(record));
    *record_of(container, (mpy__c_value)proxy) =
        (record){ .container = container, .proxy = (mpy__c_value)proxy };
    proxy->class = mpy__c_class_for(runtime, mpy__pointer_type(container));
    if (mpy__is_tuple(container))
        proxy->count = python_count(container);
    else
        runtime->has_containers = true;
    mpy__c_pair_proxy(runtime, proxy, container);
    return (mpy__c_value)proxy;
}

void mpy__c_synchronise(mpy__c_runtime *runtime, mpy__obj container, mpy__c_value proxy)
{
    record *self = record_of(container, proxy);
    if (self->crossing == runtime->crossing)
        return;
    self->crossing = runtime->crossing;
    lend(runtime, self);
    synchronise_length(runtime, self);
    synchronise_from(runtime, self, 0);
}

/* Where a key leads, if that can be told cheaply and without running Python code. Or SIZE_MAX. */
static size_t index_of_key(mpy_vm *vm, const record *self, mpy__obj key)
{
    if (!mpy__is_dict(self->container)) {
        size_t index = (size_t)mpy__small_value(key);
        return mpy__small_value(key) < 0 ? self->count + index : index;
    }
    const mpy__dict *dict = mpy__pointer(self->container);
    const mpy__obj *value = mpy__dict_find(vm, dict, key);
    return value ? 2 * (size_t)mpy__dict_entry_number(dict, value) + 1 : SIZE_MAX;
}

/* Adding to a dict that has deleted entries may move the others. */
static bool can_synchronise_item(const record *self, mpy__obj key)
{
    if (!mpy__is_dict(self->container))
        return mpy__is_small(key);
    const mpy__dict *dict = mpy__pointer(self->container);
    const mpy__c_map *map = &((const mpy__c_dict *)mpy__c_pointer(self->proxy))->map;
    return dict->count == dict->used &&
           map->flags_and_count >> MPY__C_MAP_COUNT_SHIFT == map->capacity;
}

/* This keeps a loop that appends, or reads one item after another, linear. */
mpy__obj mpy__c_synchronise_item(mpy__c_runtime *runtime, mpy__c_value value, mpy__obj key)
{
    mpy__obj container = mpy__is_pointer(value) ? mpy__c_find_object(runtime, value) : MPY__NULL;
    record *self = mpy__c_is_container(container) ? record_of(container, value) : NULL;
    if (!self || !can_synchronise_item(self, key))
        return mpy__c_expect(runtime, value);
    size_t count = self->count;
    /* For a dict this can run Python code, so it comes before the lengths are trusted. */
    size_t index = mpy__is_dict(container) ? index_of_key(runtime->vm, self, key) : 0;
    self->crossing = ++runtime->crossing;
    lend(runtime, self);
    synchronise_length(runtime, self);
    synchronise_from(runtime, self, MPY__MIN(count, self->count));
    if (!mpy__is_dict(container))
        index = index_of_key(runtime->vm, self, key);
    if (index < self->count)
        synchronise_at(runtime, self, index);
    return container;
}

/*
 * C may keep a container from one call to the next, and then use it in place without a sign.
 * Finding all such would take a collection, so this looks where they are usually kept.
 */
void mpy__c_synchronise_held(mpy__c_runtime *runtime, const void *memory, size_t size)
{
    enum { MOST_BYTES = 4096 };
    if (!runtime->has_containers)
        return;
    size =
        MPY__MIN(size != 0 ? size : mpy__gc_size(&runtime->vm->heap, memory), (size_t)MOST_BYTES);
    const mpy__c_value *words = memory;
    for (size_t i = 0; i < size / sizeof *words; i++) {
        bool may_be_block = words[i] != 0 && words[i] % MPY__BLOCK_SIZE == 0;
        mpy__obj object = may_be_block ? mpy__c_find_object(runtime, words[i]) : MPY__NULL;
        if (mpy__c_is_container(object))
            mpy__c_synchronise(runtime, object, words[i]);
    }
}

void mpy__c_settle_loans(mpy__c_runtime *runtime, const mpy__c_call *call)
{
    runtime->crossing++;
    for (const loan *each = call->loans; each; each = each->next)
        mpy__c_synchronise(runtime, each->list, each->proxy);
}
