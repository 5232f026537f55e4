/* The table of the objects that have been counted off. It keeps none of them alive. */
#include "runtime/identity.h"

#include "runtime/key.h"
#include "runtime/weak.h"

enum { FIRST_CAPACITY = 32, SLOTS_SWEPT_PER_STEP = 8 };

/* Never the address of an object. It keeps a chain of probes unbroken. */
#define DEAD MPY__NONE

typedef struct slot {
    mpy__obj object; /* MPY__NULL if the slot has never been used. */
    uint64_t number;
} slot;

typedef struct mpy__identities {
    slot *slots;     /* The collector does not look into them. */
    size_t capacity; /* A power of two. */
    size_t live;
    size_t added; /* Since the slots were made, those moved into them included. */
    uint64_t last_number;
} identities;

/* Its slot, or the free one that it would get. Steps must not depend on where that is. */
static slot *slot_for(const identities *table, mpy__obj object)
{
    size_t mask = table->capacity - 1;
    size_t index = mpy__scramble(object) & mask;
    while (table->slots[index].object != MPY__NULL && table->slots[index].object != object)
        index = (index + 1) & mask;
    return &table->slots[index];
}

static void rebuild(mpy_vm *vm, identities *table)
{
    size_t capacity = FIRST_CAPACITY;
    while (capacity < 4 * table->live)
        capacity *= 2;
    slot *fresh = mpy__allocate_or_raise(vm, mpy__array_size(0, capacity, sizeof *fresh),
                                         MPY_GC_NO_POINTERS | MPY__GC_IGNORES_LOCK);
    identities old = *table;
    MPY__STORE(vm, table->slots, fresh);
    table->capacity = capacity;
    table->added = table->live;
    for (const slot *each = old.slots; each < old.slots + old.capacity; each++)
        if (each->object != MPY__NULL && each->object != DEAD)
            *slot_for(table, each->object) = *each;
    mpy__charge_later(vm, table->live);
}

uint64_t mpy__count_off(mpy_vm *vm, mpy__obj object)
{
    identities *table = vm->roots.identities;
    slot *place = slot_for(table, object);
    if (place->object == object)
        return place->number;
    if (2 * table->added >= table->capacity) {
        rebuild(vm, table);
        place = slot_for(table, object);
    }
    /* The numbers look like addresses, and so differ from those of values that are not objects. */
    table->last_number += MPY__BLOCK_SIZE;
    *place = (slot){ object, table->last_number };
    table->live++;
    table->added++;
    return place->number;
}

void mpy__count_identities(mpy_vm *vm)
{
    if (vm->roots.identities || vm->has_shown_address)
        return;
    mpy__weak_start(vm);
    slot *slots = mpy__new_bytes(vm, FIRST_CAPACITY * sizeof *slots);
    identities *table = mpy__new(vm, sizeof *table);
    *table = (identities){ .slots = slots, .capacity = FIRST_CAPACITY };
    vm->roots.identities = table;
}

void mpy__identities_sweep(mpy_vm *vm)
{
    identities *table = vm->roots.identities;
    for (slot *each = table->slots; each < table->slots + table->capacity; each++) {
        if (each->object == MPY__NULL || each->object == DEAD ||
            mpy__gc_is_marked(&vm->heap, mpy__pointer(each->object)))
            continue;
        each->object = DEAD;
        table->live--;
    }
    if (vm->frame && !vm->heap.is_stressed)
        mpy__charge_later(vm, table->capacity / SLOTS_SWEPT_PER_STEP);
}
