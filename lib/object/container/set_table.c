/*
 * The hash table of set and frozenset, and the algebra of sets.
 *
 * A key is looked for in short runs of neighbouring slots. The first run starts at the hash itself,
 * so small ints lie in order. Later ones start at scrambled places, which scatters keys that agree
 * in their low bits. The VM's seed enters only after several runs: the order of a set is then the
 * same every time, unless its keys were chosen to collide.
 */
#include "object/container/set_table.h"

#include "object/container/items.h"
#include "runtime/key.h"

enum {
    RUN_LENGTH = 8,
    UNSEEDED_PROBES = 16 * RUN_LENGTH,
    MIN_CAPACITY = 8,
    MIN_SHRINKABLE = 256,
    MAX_QUADRUPLED = 1024, /* Larger sets only double. */
    MAX_CAPACITY = 1 << 30,
};

typedef mpy__set_entry entry;

/* Probing */

typedef struct probe {
    uint64_t slot; /* Not yet reduced to the capacity. */
    uint64_t count;
} probe;

MPY__INLINE entry *probe_entry(const mpy__set *set, probe p)
{
    return &set->entries[p.slot & (set->capacity - 1)];
}

MPY__INLINE probe probe_advance(mpy_vm *vm, probe p, int64_t hash)
{
    uint64_t count = p.count + 1;
    if (MPY__LIKELY(count % RUN_LENGTH))
        return (probe){ p.slot + 1, count };
    vm->fuel -= RUN_LENGTH; /* Settled by the next charge, so that a rehash is never cut short. */
    uint64_t seed = count < UNSEEDED_PROBES ? 0 : vm->seed;
    return (probe){ mpy__scramble(((uint64_t)hash ^ seed) + (count << 40)), count };
}

MPY__INLINE bool is_free(const entry *slot)
{
    return (slot->key | (uint64_t)slot->hash) == 0;
}

/* The first slot from `*p` that is free or has a key with this hash. */
MPY__INLINE entry *next_candidate(mpy_vm *vm, const mpy__set *set, int64_t hash, probe *p)
{
    for (;; *p = probe_advance(vm, *p, hash)) {
        entry *slot = probe_entry(set, *p);
        if (slot->hash == hash || is_free(slot))
            return slot;
    }
}

static MPY__NOINLINE entry *find_by_equality(mpy_vm *vm, const mpy__set *set, entry wanted)
{
    for (probe p = { wanted.hash, 0 }; set->count; mpy__charge(vm, 1)) {
        const entry *entries = set->entries;
        entry *slot = next_candidate(vm, set, wanted.hash, &p);
        mpy__obj key = slot->key;
        if (!key)
            break;
        bool is_equal = mpy__equal(vm, key, wanted.key);
        bool is_undisturbed = set->entries == entries && slot->key == key;
        if (is_equal && is_undisturbed)
            return slot;
        p = is_undisturbed ? probe_advance(vm, p, wanted.hash) : (probe){ wanted.hash, 0 };
    }
    return NULL;
}

MPY__INLINE entry *first_candidate(mpy_vm *vm, const mpy__set *set, int64_t hash)
{
    return next_candidate(vm, set, hash, &(probe){ hash, 0 });
}

MPY__INLINE entry *confirm(mpy_vm *vm, const mpy__set *set, entry wanted, entry *candidate)
{
    if (!candidate->key)
        return NULL;
    if (candidate->key == wanted.key || mpy__keys_plainly_equal(vm, candidate->key, wanted.key))
        return candidate;
    return find_by_equality(vm, set, wanted);
}

MPY__INLINE entry *find(mpy_vm *vm, const mpy__set *set, entry wanted)
{
    return set->count ? confirm(vm, set, wanted, first_candidate(vm, set, wanted.hash)) : NULL;
}

bool mpy__set_has(mpy_vm *vm, const mpy__set *set, mpy__set_entry wanted)
{
    return find(vm, set, wanted) != NULL;
}

/* Changes */

/* Adds a key that is absent to a table that has room. */
MPY__INLINE void place(mpy_vm *vm, mpy__set *set, entry added)
{
    probe p = { added.hash, 0 };
    while (probe_entry(set, p)->key)
        p = probe_advance(vm, p, added.hash);
    entry *slot = probe_entry(set, p);
    set->filled += is_free(slot);
    set->count++;
    *slot = added;
}

static void install(mpy_vm *vm, mpy__set *set, entry *entries, size_t capacity, mpy__set source)
{
    set->entries = entries;
    set->capacity = (uint32_t)capacity;
    set->count = set->filled = 0;
    size_t position = 0;
    for (const entry *live; (live = mpy__set_next(&source, &position));)
        place(vm, set, *live);
}

/* A table is at most three fifths full. */
MPY__INLINE bool can_hold(size_t capacity, size_t count)
{
    return count * 5 <= capacity * 3;
}

/* Gives `set` the keys of `source`, in a new table with room for `count`. */
static MPY__NOINLINE void rebuild(mpy_vm *vm, mpy__set *set, const mpy__set *source, size_t count)
{
    size_t capacity = MIN_CAPACITY;
    while (!can_hold(capacity, count))
        capacity *= 2;
    if (capacity > MAX_CAPACITY)
        mpy__raise_memory_error(vm);
    mpy__charge(vm, source->count);
    install(vm, set, mpy__new(vm, capacity * sizeof(entry)), capacity, *source);
}

static MPY__NOINLINE void add_absent(mpy_vm *vm, mpy__set *set, entry added)
{
    if (MPY__UNLIKELY(!can_hold(set->capacity, (size_t)set->filled + 1))) {
        size_t count = set->count;
        rebuild(vm, set, set, count < MAX_QUADRUPLED ? 3 * count : count + count / 2);
    }
    place(vm, set, added);
}

void mpy__set_insert(mpy_vm *vm, mpy__set *set, mpy__set_entry wanted)
{
    if (MPY__UNLIKELY(set->capacity == 0)) {
        set->entries = mpy__new(vm, MIN_CAPACITY * sizeof(entry));
        set->capacity = MIN_CAPACITY;
    }
    entry *slot = first_candidate(vm, set, wanted.hash);
    /* With no removed slot to reuse, a new key belongs where the search for it ended. */
    if (!slot->key && set->filled == set->count &&
        can_hold(set->capacity, (size_t)set->count + 1)) {
        *slot = wanted;
        set->filled = ++set->count;
    } else if (!confirm(vm, set, wanted, slot)) {
        add_absent(vm, set, wanted);
    }
}

static void remove_entry(mpy_vm *vm, mpy__set *set, entry *doomed)
{
    *doomed = (entry){ MPY__NULL, MPY__REMOVED_HASH };
    if (MPY__LIKELY(--set->count != set->capacity / 32 || set->capacity < MIN_SHRINKABLE))
        return;
    /* Removing a key must work in a full or locked heap, so shrinking may fail. */
    size_t capacity = set->capacity / 8;
    entry *entries = mpy__gc_allocate(&vm->heap, capacity * sizeof(entry), 0);
    if (entries)
        install(vm, set, entries, capacity, *set);
}

bool mpy__set_discard(mpy_vm *vm, mpy__set *set, mpy__set_entry wanted)
{
    entry *found = find(vm, set, wanted);
    if (found)
        remove_entry(vm, set, found);
    return found != NULL;
}

mpy__obj mpy__set_pop(mpy_vm *vm, mpy__set *set)
{
    uint32_t mask = set->capacity - 1;
    uint32_t slot = set->next_pop & mask;
    for (; !set->entries[slot].key; slot = (slot + 1) & mask)
        mpy__charge(vm, 1);
    mpy__obj key = set->entries[slot].key;
    set->next_pop = slot + 1;
    remove_entry(vm, set, &set->entries[slot]);
    return key;
}

void mpy__set_clear(mpy__set *set)
{
    *set = (mpy__set){ .type = set->type };
}

/* Algebra */

/* The keys of a set or of any other iterable, each with its hash. */
typedef struct key_source {
    const mpy__set *set;
    size_t position;
    mpy__cursor cursor;
} key_source;

static key_source keys_of(mpy_vm *vm, mpy__obj iterable)
{
    if (mpy__is_any_set(iterable))
        return (key_source){ .set = mpy__pointer(iterable) };
    return (key_source){ .cursor = mpy__cursor_start(vm, iterable) };
}

/* Its key is MPY__NULL at the end. */
MPY__INLINE entry next_key(mpy_vm *vm, key_source *source)
{
    if (!source->set) {
        mpy__obj key = mpy__cursor_step(vm, &source->cursor);
        return (entry){ key, key ? mpy__key_hash(vm, key) : 0 };
    }
    mpy__charge(vm, 1);
    const entry *next = mpy__set_next(source->set, &source->position);
    return next ? *next : (entry){ 0 };
}

static void add_all(mpy_vm *vm, mpy__set *set, mpy__obj iterable)
{
    key_source source = keys_of(vm, iterable);
    if (source.set && source.set->count) {
        size_t count = source.set->count;
        if (set->count == 0) {
            rebuild(vm, set, source.set, count);
            return;
        }
        /* Keys that arrive in the order of a larger table would pile up in a smaller one. */
        if (!can_hold(set->capacity, set->filled + count))
            rebuild(vm, set, set, set->count + MPY__MAX(count, set->count / 2));
    }
    for (entry next; (next = next_key(vm, &source)).key;)
        mpy__set_insert(vm, set, next);
}

static void discard_all(mpy_vm *vm, mpy__set *set, mpy__obj iterable)
{
    key_source source = keys_of(vm, iterable);
    for (entry next; (next = next_key(vm, &source)).key;)
        mpy__set_discard(vm, set, next);
}

static void toggle_all(mpy_vm *vm, mpy__set *set, mpy__obj iterable)
{
    if (!mpy__is_any_set(iterable))
        iterable = MPY__OBJ(mpy__set_from(vm, &mpy__type_set, iterable));
    key_source source = keys_of(vm, iterable);
    for (entry next; (next = next_key(vm, &source)).key;) {
        if (!mpy__set_discard(vm, set, next))
            add_absent(vm, set, next);
    }
}

/* Adds to `result` each key of `iterable` whose presence in `filter` is as wanted. */
static void add_filtered(mpy_vm *vm, mpy__set *result, mpy__obj iterable, const mpy__set *filter,
                         bool wanted)
{
    key_source source = keys_of(vm, iterable);
    for (entry next; (next = next_key(vm, &source)).key;) {
        if (mpy__set_has(vm, filter, next) != wanted)
            continue;
        if (source.set)
            add_absent(vm, result, next);
        else
            mpy__set_insert(vm, result, next);
    }
}

mpy__set *mpy__set_from(mpy_vm *vm, const mpy__type *type, mpy__obj iterable)
{
    mpy__set *set = mpy__object_new(vm, type, sizeof *set);
    if (iterable)
        add_all(vm, set, iterable);
    return set;
}

void mpy__set_apply(mpy_vm *vm, mpy__binary_op op, mpy__set *set, mpy__obj iterable)
{
    if (op == MPY__OP_OR) {
        add_all(vm, set, iterable);
    } else if (op == MPY__OP_AND) {
        const mpy__type *type = set->type;
        *set = *mpy__set_combine(vm, &mpy__type_set, op, set, iterable);
        set->type = type;
    } else if (iterable == MPY__OBJ(set)) {
        mpy__set_clear(set);
    } else if (op == MPY__OP_SUBTRACT) {
        discard_all(vm, set, iterable);
    } else {
        toggle_all(vm, set, iterable);
    }
}

mpy__set *mpy__set_combine(mpy_vm *vm, const mpy__type *type, mpy__binary_op op,
                           const mpy__set *set, mpy__obj iterable)
{
    mpy__set *result = mpy__set_from(vm, type, MPY__NULL);
    const mpy__set *other = mpy__is_any_set(iterable) ? mpy__pointer(iterable) : NULL;
    if (op == MPY__OP_AND && other && other->count > set->count) {
        add_filtered(vm, result, MPY__OBJ(set), other, true);
    } else if (op == MPY__OP_AND) {
        add_filtered(vm, result, iterable, set, true);
    } else if (op == MPY__OP_SUBTRACT && other && other->count > set->count / 4) {
        add_filtered(vm, result, MPY__OBJ(set), other, false);
    } else {
        rebuild(vm, result, set,
                (size_t)set->count + (op == MPY__OP_OR && other ? other->count : 0));
        mpy__set_apply(vm, op, result, iterable);
    }
    return result;
}

bool mpy__set_is_subset(mpy_vm *vm, const mpy__set *set, const mpy__set *other)
{
    if (set->count > other->count)
        return false;
    key_source source = { .set = set };
    for (entry next; (next = next_key(vm, &source)).key;) {
        if (!mpy__set_has(vm, other, next))
            return false;
    }
    return true;
}
