/*
 * The table of weak references. It is hashed by the address of the target, which never moves, and
 * chained through the references themselves. The collector sees none of its links, so it keeps
 * neither a target nor a reference alive.
 */
#include "runtime/weak.h"

#include "runtime/identity.h"
#include "runtime/key.h"

enum { FIRST_CAPACITY = 16, FREE_NEIGHBOURS = 32, BUCKETS_SWEPT_PER_STEP = 8 };

typedef struct queue {
    mpy__weak_ref *first;
    mpy__weak_ref *last;
} queue;

typedef struct mpy__weak_table {
    uintptr_t *buckets; /* Hidden links, like `hidden_next`. */
    size_t capacity;    /* A power of two. */
    size_t count;
    queue urgent;
    queue ordinary;
    mpy__protected_fn sweep; /* Or NULL. */
    void *sweep_context;
} table;

static mpy__weak_ref *reveal(uintptr_t link)
{
    return mpy__pointer(-link);
}

static size_t bucket_index(mpy__obj target, size_t capacity)
{
    return mpy__scramble(target) & (capacity - 1);
}

/* Collection */

static void enqueue(mpy_vm *vm, table *t, mpy__weak_ref *ref)
{
    queue *line = ref->is_urgent ? &t->urgent : &t->ordinary;
    MPY__STORE(vm, *(line->first ? &line->last->waiting : &line->first), ref);
    MPY__STORE(vm, line->last, ref);
    mpy__request_poll(vm);
}

/* An unmarked reference stays until the last pass, as a finaliser may yet reach it. */
static void sweep_bucket(mpy_vm *vm, table *t, uintptr_t *link, bool is_last)
{
    for (mpy__weak_ref *ref; (ref = reveal(*link));) {
        bool is_reached = mpy__gc_is_marked(&vm->heap, ref);
        if (is_last ? is_reached
                    : mpy__gc_is_marked(&vm->heap, mpy__pointer(mpy__weak_target(ref)))) {
            link = &ref->hidden_next;
            continue;
        }
        *link = ref->hidden_next;
        ref->hidden_target = ref->hidden_next = 0;
        t->count--;
        if (is_reached && ref->callback)
            enqueue(vm, t, ref);
    }
}

static void clear_weak(void *context, bool is_last)
{
    mpy_vm *vm = context;
    table *t = vm->roots.weak;
    for (size_t i = 0; i < t->capacity; i++)
        sweep_bucket(vm, t, &t->buckets[i], is_last);
    if (is_last && vm->roots.identities)
        mpy__identities_sweep(vm);
    if (is_last && t->sweep)
        t->sweep(vm, t->sweep_context);
    if (vm->frame && !vm->heap.is_stressed)
        vm->fuel -= (int64_t)(t->capacity / BUCKETS_SWEPT_PER_STEP);
}

bool mpy__weak_next_callback(mpy_vm *vm, mpy__obj *callback, mpy__obj *ref)
{
    table *t = vm->roots.weak;
    queue *line = !t ? NULL : t->urgent.first ? &t->urgent : &t->ordinary;
    if (!line || !line->first)
        return false;
    mpy__weak_ref *first = line->first;
    MPY__STORE(vm, *line, ((queue){ first->waiting, first->waiting ? line->last : NULL }));
    *callback = first->callback;
    *ref = MPY__OBJ(first);
    first->callback = MPY__NULL;
    first->waiting = NULL;
    return true;
}

/* The table */

static table *table_of(mpy_vm *vm)
{
    if (vm->roots.weak)
        return vm->roots.weak;
    uintptr_t *buckets = mpy__new_bytes(vm, FIRST_CAPACITY * sizeof *buckets);
    table *t = mpy__new(vm, sizeof *t);
    *t = (table){ .buckets = buckets, .capacity = FIRST_CAPACITY };
    vm->roots.weak = t;
    vm->heap.hooks.clear_weak = clear_weak;
    return t;
}

void mpy__weak_start(mpy_vm *vm)
{
    table_of(vm);
}

void mpy__weak_set_sweeper(mpy_vm *vm, mpy__protected_fn sweep, void *context)
{
    table *t = table_of(vm);
    t->sweep = sweep;
    MPY__STORE(vm, t->sweep_context, context);
}

/* Each chain splits into two that keep its order, which is the order of the callbacks. */
static void grow(mpy_vm *vm, table *t)
{
    size_t half = t->capacity;
    mpy__charge(vm, half);
    uintptr_t *buckets = mpy__new_bytes(vm, 2 * half * sizeof *buckets);
    for (size_t i = 0; i < half; i++) {
        uintptr_t *ends[] = { &buckets[i], &buckets[half + i] };
        for (uintptr_t link = t->buckets[i]; link; link = reveal(link)->hidden_next) {
            size_t side = bucket_index(mpy__weak_target(reveal(link)), 2 * half) >= half;
            *ends[side] = link;
            ends[side] = &reveal(link)->hidden_next;
        }
        *ends[0] = *ends[1] = 0;
    }
    MPY__STORE(vm, t->buckets, buckets);
    t->capacity = 2 * half;
}

void mpy__weak_attach(mpy_vm *vm, mpy__weak_ref *ref, mpy__obj target)
{
    MPY__ASSERT(mpy__is_pointer(target) && !ref->hidden_target);
    /* The optimiser must not keep only the hidden form of the target across an allocation. */
    volatile mpy__obj held = target;
    table *t = table_of(vm);
    if (t->count == t->capacity)
        grow(vm, t);
    uintptr_t *bucket = &t->buckets[bucket_index(held, t->capacity)];
    ref->hidden_target = -held;
    ref->hidden_next = *bucket;
    *bucket = -(uintptr_t)ref;
    t->count++;
}

mpy__weak_ref *mpy__weak_next_to(mpy_vm *vm, mpy__obj target, const mpy__weak_ref *previous)
{
    const table *t = vm->roots.weak;
    if (!t)
        return NULL;
    mpy__weak_ref *ref =
        reveal(previous ? previous->hidden_next : t->buckets[bucket_index(target, t->capacity)]);
    /* The few others that share a bucket do so by address, which must not show in the steps. */
    mpy__charge(vm, 1);
    for (size_t passed = 0; ref; ref = reveal(ref->hidden_next)) {
        mpy__charge(vm, ++passed > FREE_NEIGHBOURS);
        if (mpy__weak_target(ref) == target)
            break;
    }
    return ref;
}
