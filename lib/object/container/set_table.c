/*
 * The hash table of set and frozenset, and the algebra of sets.
 *
 * Programs print sets, so keys end up in the same slots as in CPython. That fixes where a search
 * goes, when a table grows and how far, and in what order the operations visit their operands.
 *
 * A key is looked for in short runs of neighbouring slots. The first run starts at the hash itself,
 * and each later one brings in higher bits of it. Long after those are used up the VM's seed
 * enters, so that keys which were chosen to collide scatter after all.
 */
#include "object/container/set_table.h"

#include "object/container/items.h"
#include "runtime/key.h"

enum {
    RUN_LENGTH = 10,
    BITS_PER_RUN = 5,
    UNSEEDED_RUNS = 48,
    MIN_CAPACITY = 8,
    MIN_SHRINKABLE = 4096,
    MAX_QUADRUPLED = 50000, /* Larger sets only double. */
    MAX_CAPACITY = 1 << 30,
};

typedef mpy__set_entry entry;

/* Probing */

typedef struct probe {
    uint32_t slot;
    uint32_t run_start;
    uint32_t run_number;
} probe;

MPY__INLINE probe probe_start(const mpy__set *set, int64_t hash)
{
    uint32_t slot = (uint32_t)hash & (set->capacity - 1);
    return (probe){ slot, slot, 0 };
}

MPY__INLINE entry *probe_entry(const mpy__set *set, probe p)
{
    return &set->entries[p.slot];
}

/* A run that would pass the end of the table is one slot long. */
MPY__INLINE probe probe_advance(mpy_vm *vm, const mpy__set *set, probe p, int64_t hash)
{
    if (p.slot - p.run_start < RUN_LENGTH - 1 && p.run_start + RUN_LENGTH <= set->capacity)
        return (probe){ p.slot + 1, p.run_start, p.run_number };
    vm->fuel--; /* Settled by the next charge, so that a rehash is never cut short. */
    uint32_t number = p.run_number + 1;
    uint64_t higher = number <= 63 / BITS_PER_RUN ? (uint64_t)hash >> number * BITS_PER_RUN : 0;
    if (MPY__UNLIKELY(number == UNSEEDED_RUNS))
        higher = mpy__scramble((uint64_t)hash ^ vm->seed);
    uint32_t slot = (5 * p.run_start + 1 + (uint32_t)higher) & (set->capacity - 1);
    return (probe){ slot, slot, number };
}

MPY__INLINE bool is_free(const entry *slot)
{
    return (slot->key | (uint64_t)slot->hash) == 0;
}

/* The first slot from `*p` that is free or has a key with this hash. */
MPY__INLINE entry *next_candidate(mpy_vm *vm, const mpy__set *set, int64_t hash, probe *p)
{
    for (;; *p = probe_advance(vm, set, *p, hash)) {
        entry *slot = probe_entry(set, *p);
        if (slot->hash == hash || is_free(slot))
            return slot;
    }
}

static MPY__NOINLINE entry *find_by_equality(mpy_vm *vm, const mpy__set *set, entry wanted)
{
    for (probe p = probe_start(set, wanted.hash); set->count; mpy__charge(vm, 1)) {
        const entry *entries = set->entries;
        entry *slot = next_candidate(vm, set, wanted.hash, &p);
        mpy__obj key = slot->key;
        if (!key)
            break;
        bool is_equal = mpy__key_equal(vm, key, wanted.key);
        bool is_undisturbed = set->entries == entries && slot->key == key;
        if (is_equal && is_undisturbed)
            return slot;
        p = is_undisturbed ? probe_advance(vm, set, p, wanted.hash) : probe_start(set, wanted.hash);
    }
    return NULL;
}

MPY__INLINE entry *first_candidate(mpy_vm *vm, const mpy__set *set, int64_t hash)
{
    probe p = probe_start(set, hash);
    return next_candidate(vm, set, hash, &p);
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

/* Adds an absent key to a table that has room. It takes the last removed slot on its way. */
MPY__INLINE void place(mpy_vm *vm, mpy__set *set, entry added)
{
    entry *removed = NULL;
    probe p = probe_start(set, added.hash);
    for (; !is_free(probe_entry(set, p)); p = probe_advance(vm, set, p, added.hash))
        removed = probe_entry(set, p)->key ? removed : probe_entry(set, p);
    MPY__STORE(vm, *(removed ? removed : probe_entry(set, p)), added);
    set->filled += !removed;
    set->count++;
}

static void install(mpy_vm *vm, mpy__set *set, entry *entries, size_t capacity, mpy__set source)
{
    MPY__STORE(vm, set->entries, entries);
    set->capacity = (uint32_t)capacity;
    set->count = set->filled = 0;
    size_t position = 0;
    for (const entry *live; (live = mpy__set_next(&source, &position));)
        place(vm, set, *live);
}

/* A table stays under three fifths full. One that has not been allocated counts as the smallest. */
MPY__INLINE bool can_hold(size_t capacity, size_t count)
{
    return count * 5 < (MPY__MAX(capacity, (size_t)MIN_CAPACITY) - 1) * 3;
}

static size_t capacity_above(size_t count)
{
    size_t capacity = MIN_CAPACITY;
    while (capacity <= count)
        capacity *= 2;
    return capacity;
}

/* Moves the keys to a table of `capacity`, or in a tight heap to a smaller one for `needed`. */
static MPY__NOINLINE void resize(mpy_vm *vm, mpy__set *set, size_t capacity, size_t needed)
{
    size_t affordable = (vm->heap.limit - vm->heap.live) / 4 / sizeof(entry);
    while (capacity > MPY__MAX(affordable, (size_t)MIN_CAPACITY) &&
           can_hold(capacity / 2, needed + needed / 4))
        capacity /= 2;
    if (capacity > MAX_CAPACITY)
        mpy__raise_memory_error(vm);
    mpy__charge(vm, set->count + (set->capacity + capacity) / MPY__SLOTS_PER_STEP);
    install(vm, set, mpy__new(vm, capacity * sizeof(entry)), capacity, *set);
}

static void resize_generously(mpy_vm *vm, mpy__set *set)
{
    size_t count = set->count;
    resize(vm, set, capacity_above(count * (count > MAX_QUADRUPLED ? 2 : 4)), count);
}

/* Makes room for `extra` more keys at once. */
static void reserve(mpy_vm *vm, mpy__set *set, size_t extra)
{
    if (!can_hold(set->capacity, set->filled + extra))
        resize(vm, set, capacity_above(2 * (set->count + extra)), set->count + extra);
}

static void allocate_first(mpy_vm *vm, mpy__set *set)
{
    MPY__STORE(vm, set->entries, mpy__new(vm, MIN_CAPACITY * sizeof(entry)));
    set->capacity = MIN_CAPACITY;
}

/* A table grows once the key is in. If that failed last time, it must grow first. */
static MPY__NOINLINE void add_absent(mpy_vm *vm, mpy__set *set, entry added)
{
    if (set->capacity == 0)
        allocate_first(vm, set);
    else if (MPY__UNLIKELY(!can_hold(set->capacity, set->filled)))
        resize_generously(vm, set);
    place(vm, set, added);
    if (!can_hold(set->capacity, set->filled))
        resize_generously(vm, set);
}

/* With no removed slot to reuse, a new key belongs in the `slot` where the search for it ended. */
MPY__INLINE bool try_add_at(mpy_vm *vm, mpy__set *set, entry wanted, entry *slot)
{
    if (slot->key || set->filled != set->count || !can_hold(set->capacity, (size_t)set->count + 1))
        return false;
    MPY__STORE(vm, *slot, wanted);
    set->filled = ++set->count;
    return true;
}

void mpy__set_insert(mpy_vm *vm, mpy__set *set, mpy__set_entry wanted)
{
    if (MPY__UNLIKELY(set->capacity == 0))
        allocate_first(vm, set);
    entry *slot = first_candidate(vm, set, wanted.hash);
    if (!try_add_at(vm, set, wanted, slot) && !confirm(vm, set, wanted, slot))
        add_absent(vm, set, wanted);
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

/* The keys of any iterable, each with its hash. A set or a dict knows them already. */
typedef struct key_source {
    const mpy__set *set;
    const mpy__dict *dict;
    size_t position;
    mpy__cursor cursor;
} key_source;

static key_source keys_of(mpy_vm *vm, mpy__obj iterable)
{
    if (mpy__is_any_set(iterable))
        return (key_source){ .set = mpy__pointer(iterable) };
    if (mpy__is_exactly(iterable, &mpy__type_dict))
        return (key_source){ .dict = mpy__pointer(iterable) };
    return (key_source){ .cursor = mpy__cursor_start(vm, iterable) };
}

/* Its key is MPY__NULL at the end. */
MPY__INLINE entry next_key(mpy_vm *vm, key_source *source)
{
    if (!source->set && !source->dict) {
        mpy__obj key = mpy__cursor_step(vm, &source->cursor);
        return (entry){ key, key ? mpy__set_element_hash(vm, key) : 0 };
    }
    size_t before = source->position;
    entry found = { 0 };
    if (source->set) {
        const entry *next = mpy__set_next(source->set, &source->position);
        found = next ? *next : found;
    } else {
        const mpy__dict_entry *next = mpy__dict_next(source->dict, &source->position);
        found = next ? (entry){ next->key, next->hash } : found;
    }
    mpy__charge(vm, 1 + (source->position - before) / MPY__SLOTS_PER_STEP);
    return found;
}

/* `set` has no slot in use. Between tables of one size, every key keeps its slot. */
static void copy_keys(mpy_vm *vm, mpy__set *set, const mpy__set *source)
{
    if (set->capacity == 0)
        allocate_first(vm, set);
    mpy__charge(vm, source->count + source->capacity / MPY__SLOTS_PER_STEP);
    if (set->capacity != source->capacity || source->filled != source->count) {
        install(vm, set, set->entries, set->capacity, *source);
        return;
    }
    memcpy(set->entries, source->entries, set->capacity * sizeof(entry));
    mpy__gc_barrier(&vm->heap, set->entries, set->capacity * sizeof(entry));
    set->count = set->filled = source->count;
}

typedef struct adder {
    mpy__consumer consumer;
    mpy__set *set;
    mpy_vm *vm;
} adder;

static bool takes_small_int(mpy__consumer *consumer, mpy__obj item)
{
    const adder *self = (const adder *)consumer;
    if (!mpy__is_small(item) || self->set->capacity == 0)
        return false;
    entry wanted = { item, mpy__small_hash(mpy__small_value(item)) };
    entry *slot = first_candidate(self->vm, self->set, wanted.hash);
    return slot->key == item || try_add_at(self->vm, self->set, wanted, slot);
}

static void add_items(mpy_vm *vm, mpy__set *set, mpy__cursor *cursor)
{
    adder direct = { { takes_small_int }, set, vm };
    for (mpy__obj key; (key = mpy__cursor_feed(vm, cursor, &direct.consumer));)
        mpy__set_insert(vm, set, (entry){ key, mpy__set_element_hash(vm, key) });
}

static void add_all(mpy_vm *vm, mpy__set *set, mpy__obj iterable)
{
    key_source source = keys_of(vm, iterable);
    if (!source.set && !source.dict) {
        add_items(vm, set, &source.cursor);
        return;
    }
    if (source.set && (source.set == set || source.set->count == 0))
        return;
    reserve(vm, set, source.set ? source.set->count : source.dict->count);
    if (source.set && set->filled == 0) {
        copy_keys(vm, set, source.set);
        return;
    }
    for (entry next; (next = next_key(vm, &source)).key;)
        mpy__set_insert(vm, set, next);
}

/* `x in {1, 2, 3, 4, 5}` runs this each time, so the original's first two tables are on the stack.
 */
void mpy__set_fill_as_copy(mpy_vm *vm, mpy__set *set, size_t count, const mpy__obj *items)
{
    entry first[MIN_CAPACITY] = { 0 };
    entry second[4 * MIN_CAPACITY] = { 0 };
    mpy__set original = { .type = &mpy__type_set, .entries = first, .capacity = MIN_CAPACITY };
    for (size_t i = 0; i < count; i++) {
        entry wanted = { items[i], mpy__set_element_hash(vm, items[i]) };
        if (original.entries != first || can_hold(MIN_CAPACITY, original.count + 1)) {
            mpy__set_insert(vm, &original, wanted);
        } else if (!find(vm, &original, wanted)) {
            place(vm, &original, wanted);
            install(vm, &original, second, MPY__COUNT(second), original);
        }
    }
    reserve(vm, set, original.count);
    copy_keys(vm, set, &original);
}

static void discard_all(mpy_vm *vm, mpy__set *set, mpy__obj iterable)
{
    const mpy__set *other = mpy__pointer(iterable);
    /* Most keys of a much larger set are not worth looking for. */
    if (mpy__is_any_set(iterable) && other->count / 8 > set->count)
        iterable = MPY__OBJ(mpy__set_combine(vm, &mpy__type_set, MPY__OP_AND, set, iterable));
    key_source source = keys_of(vm, iterable);
    for (entry next; (next = next_key(vm, &source)).key;)
        mpy__set_discard(vm, set, next);
    if (set->capacity != 0 && set->filled - set->count > (set->capacity - 1) / 4)
        resize_generously(vm, set);
}

static void toggle_all(mpy_vm *vm, mpy__set *set, mpy__obj iterable)
{
    if (!mpy__is_any_set(iterable) && !mpy__is_exactly(iterable, &mpy__type_dict))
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
    for (entry next; (next = next_key(vm, &source)).key;)
        if ((find(vm, filter, next) != NULL) == wanted)
            mpy__set_insert(vm, result, next);
}

static void add_unless_in_dict(mpy_vm *vm, mpy__set *result, const mpy__set *set,
                               const mpy__dict *dict)
{
    key_source source = { .set = set };
    for (entry next; (next = next_key(vm, &source)).key;)
        if (!mpy__dict_find_hashed(vm, dict, next.key, next.hash))
            mpy__set_insert(vm, result, next);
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
        mpy__set common = *mpy__set_combine(vm, &mpy__type_set, op, set, iterable);
        common.type = set->type;
        MPY__STORE(vm, *set, common);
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
    if (other == set && (op == MPY__OP_AND || op == MPY__OP_OR)) {
        add_all(vm, result, iterable);
    } else if (op == MPY__OP_AND && other && other->count > set->count) {
        add_filtered(vm, result, MPY__OBJ(set), other, true);
    } else if (op == MPY__OP_AND) {
        add_filtered(vm, result, iterable, set, true);
    } else if (op == MPY__OP_SUBTRACT && other && other->count >= set->count / 4) {
        add_filtered(vm, result, MPY__OBJ(set), other, false);
    } else if (op == MPY__OP_SUBTRACT && mpy__is_exactly(iterable, &mpy__type_dict) &&
               mpy__length(vm, iterable) >= set->count / 4) {
        add_unless_in_dict(vm, result, set, mpy__pointer(iterable));
    } else if (op == MPY__OP_XOR) {
        add_all(vm, result, iterable);
        toggle_all(vm, result, MPY__OBJ(set));
    } else {
        add_all(vm, result, MPY__OBJ(set));
        mpy__set_apply(vm, op, result, iterable);
    }
    return result;
}

MPY__INLINE bool has_key_whose_presence_is(mpy_vm *vm, const mpy__set *set, const mpy__set *other,
                                           bool wanted)
{
    for (size_t slot = 0; slot < set->capacity; slot++) {
        entry next = set->entries[slot];
        if (next.key && (find(vm, other, next) != NULL) == wanted)
            return true;
        if (next.key || slot % MPY__SLOTS_PER_STEP == MPY__SLOTS_PER_STEP - 1)
            mpy__charge(vm, 1);
    }
    return false;
}

bool mpy__set_is_subset(mpy_vm *vm, const mpy__set *set, const mpy__set *other)
{
    if (set->count > other->count)
        return false;
    return !has_key_whose_presence_is(vm, set, other, false);
}

bool mpy__set_is_disjoint(mpy_vm *vm, const mpy__set *set, const mpy__set *other)
{
    bool is_smaller = set->count < other->count;
    return !has_key_whose_presence_is(vm, is_smaller ? set : other, is_smaller ? other : set, true);
}
