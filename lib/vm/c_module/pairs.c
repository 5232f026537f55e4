/*
 * Which Python object stands for which memory of C's, and the other way round.
 *
 * The collector does not scan the two tables. At the end of each marking it has them drop the
 * entries whose key has died, and forget the values that have.
 */
#include "runtime/key.h"
#include "runtime/weak.h"
#include "vm/c_module/runtime.h"

enum { FREE = 0, REMOVED = 1, LEAST_CAPACITY = 64, SHARE_OF_HEAP = 64 };

typedef struct mpy__c_pair {
    uintptr_t key;
    uintptr_t value;
    bool is_kept; /* It need not be the start of an allocation, so the collector cannot be asked. */
} pair;

/* The entry of `key`, or the free one where it would go. */
static pair *probe(const mpy__c_pairs *table, uintptr_t key)
{
    for (size_t i = mpy__scramble(key);; i++) {
        pair *entry = &table->entries[i & (table->capacity - 1)];
        if (entry->key == key || entry->key == FREE)
            return entry;
    }
}

/* An entry may die while the new table is allocated, so it has room to spare but never lacks any.
 */
static void rebuild(mpy_vm *vm, mpy__c_pairs *table)
{
    size_t count = 0, capacity = LEAST_CAPACITY;
    for (size_t i = 0; i < table->capacity; i++)
        count += table->entries[i].key > REMOVED;
    while (capacity < 2 * count)
        capacity *= 2;
    mpy__c_pairs fresh = { mpy__new_bytes(vm, capacity * sizeof(pair)), capacity, 0 };
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->entries[i].key > REMOVED) {
            *probe(&fresh, table->entries[i].key) = table->entries[i];
            fresh.used++;
        }
    }
    MPY__STORE(vm, *table, fresh);
}

static void put(mpy_vm *vm, mpy__c_pairs *table, pair wanted)
{
    if (table->used >= table->capacity / 4 * 3) {
        /* Most entries are garbage, which must not make the table crowd out what is alive. */
        if (table->capacity * sizeof(pair) > vm->heap.limit / SHARE_OF_HEAP &&
            !vm->heap.is_disabled)
            mpy__gc_collect(&vm->heap);
        rebuild(vm, table);
    }
    pair *entry = probe(table, wanted.key);
    table->used += entry->key == FREE;
    *entry = wanted;
}

/* A removed entry that no search passes through becomes free again, so the table seldom fills up.
 */
static void sweep(mpy_vm *vm, mpy__c_pairs *table)
{
    for (size_t i = table->capacity; i-- != 0;) {
        pair *entry = &table->entries[i];
        if (entry->key > REMOVED && !entry->is_kept) {
            if (!mpy__gc_is_marked(&vm->heap, mpy__c_pointer(entry->key)))
                *entry = (pair){ .key = REMOVED };
            else if (!mpy__gc_is_marked(&vm->heap, mpy__c_pointer(entry->value)))
                entry->value = 0;
        }
        if (entry->key == REMOVED && table->entries[(i + 1) & (table->capacity - 1)].key == FREE) {
            entry->key = FREE;
            table->used--;
        }
    }
}

static void sweep_both(mpy_vm *vm, void *context)
{
    mpy__c_runtime *runtime = context;
    sweep(vm, &runtime->blocks);
    sweep(vm, &runtime->proxies);
}

void mpy__c_start_pairs(mpy__c_runtime *runtime)
{
    mpy__weak_set_sweeper(runtime->vm, sweep_both, runtime);
    rebuild(runtime->vm, &runtime->blocks);
    rebuild(runtime->vm, &runtime->proxies);
}

void *mpy__c_allocate(mpy__c_runtime *runtime, size_t size)
{
    /* Whole blocks, since later only the heap can say how large it is. */
    void *block = mpy__new(runtime->vm, MPY__MAX(size, mpy__round_up(size, MPY__BLOCK_SIZE)));
    put(runtime->vm, &runtime->blocks, (pair){ .key = (uintptr_t)block });
    return block;
}

mpy__obj mpy__c_find_object(const mpy__c_runtime *runtime, mpy__c_value value)
{
    return probe(&runtime->blocks, value)->value;
}

mpy__c_value mpy__c_find_proxy(const mpy__c_runtime *runtime, mpy__obj object)
{
    return probe(&runtime->proxies, object)->value;
}

void mpy__c_pair_proxy(mpy__c_runtime *runtime, const void *proxy, mpy__obj object)
{
    put(runtime->vm, &runtime->blocks, (pair){ (uintptr_t)proxy, object, false });
    put(runtime->vm, &runtime->proxies, (pair){ object, (uintptr_t)proxy, false });
}

void mpy__c_pair_wrapper(mpy__c_runtime *runtime, mpy__c_value value, mpy__obj wrapper)
{
    pair *entry = probe(&runtime->blocks, value);
    if (mpy__c_module_at(runtime, value))
        mpy__c_keep(runtime, value, wrapper);
    else if (entry->key == value)
        entry->value = wrapper;
}

void mpy__c_keep(mpy__c_runtime *runtime, mpy__c_value value, mpy__obj object)
{
    mpy_vm *vm = runtime->vm;
    mpy__c_kept *kept = mpy__new(vm, sizeof *kept);
    *kept = (mpy__c_kept){ runtime->kept, value, object };
    MPY__STORE(vm, runtime->kept, kept);
    put(vm, &runtime->proxies, (pair){ object, value, true });
    put(vm, &runtime->blocks, (pair){ value, object, true });
}
