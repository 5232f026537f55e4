/*
 * The hash table behind dict.
 *
 * Entries lie in order of insertion, and the last one in use is never a deleted one. A small table
 * is searched from end to end. A larger one has a power of two for its capacity, and an index of
 * twice as many slots that lists exactly the live entries: a slot is 0, or an entry's number
 * plus 1.
 *
 * An index starts out direct: the low bits of a hash are its one possible slot, which suits dense
 * ints and the cache. The first collision makes it scrambled, and then it is probed linearly. Its
 * slots keep more of the scrambled hash in their spare bits, so that a probe seldom reads an entry
 * that it does not want.
 */
#include "object/container/dict.h"

#include "runtime/key.h"

enum {
    FIRST_CAPACITY = 4,
    MAX_UNINDEXED = 8,
    MIN_SHRINKABLE = 64,
    PREFETCH_DISTANCE = 16,
    MAX_CAPACITY = 1 << 30,
};

typedef mpy__dict_entry entry;
typedef mpy__dict_table table;

/* The index */

static size_t index_size(size_t capacity)
{
    return 2 * capacity * sizeof(uint32_t);
}

MPY__INLINE uint32_t slot_mask(const table *t)
{
    return 2 * t->capacity - 1;
}

/* The bits under the mask choose the first slot to try, and the others are stored in it. */
MPY__INLINE uint32_t slot_code(const mpy_vm *vm, int64_t hash)
{
    return mpy__scramble((uint64_t)hash ^ vm->seed);
}

/* The next slow path settles the debt, so that the short ones need call nothing. */
MPY__INLINE void charge_probe(mpy_vm *vm)
{
    vm->fuel--;
}

MPY__INLINE void add_scrambled(mpy_vm *vm, table *t, uint32_t number)
{
    uint32_t mask = slot_mask(t);
    uint32_t code = slot_code(vm, t->entries[number].hash);
    uint32_t slot = code & mask;
    for (; t->index[slot]; slot = (slot + 1) & mask)
        charge_probe(vm);
    t->index[slot] = (code & ~mask) | (number + 1);
}

/* Fills the index afresh from the first `used` entries. */
static MPY__NOINLINE void scramble_index(mpy_vm *vm, table *t, uint32_t used)
{
    memset(t->index, 0, index_size(t->capacity));
    t->is_scrambled = true;
    for (uint32_t number = 0; number < used; number++) {
        if (used - number > PREFETCH_DISTANCE) {
            int64_t later = t->entries[number + PREFETCH_DISTANCE].hash;
            __builtin_prefetch(&t->index[slot_code(vm, later) & slot_mask(t)]);
        }
        if (t->entries[number].key != MPY__NULL)
            add_scrambled(vm, t, number);
    }
}

MPY__INLINE uint32_t *direct_slot(const table *t, int64_t hash)
{
    return &t->index[(uint32_t)hash & slot_mask(t)];
}

/* False on a collision. */
MPY__INLINE bool add_direct(table *t, uint32_t number)
{
    uint32_t *slot = direct_slot(t, t->entries[number].hash);
    if (*slot)
        return false;
    *slot = number + 1;
    return true;
}

/* Fills the empty index of a table whose entries from `first` to `used` are all live. */
static void build_index(mpy_vm *vm, table *t, uint32_t used)
{
    uint32_t number = t->first;
    while (number < used && add_direct(t, number))
        number++;
    if (number < used)
        scramble_index(vm, t, used);
}

/* Moves later slots back over the hole, which leaves no tombstone to lengthen probes. */
static void remove_scrambled(mpy_vm *vm, table *t, uint32_t number)
{
    uint32_t mask = slot_mask(t);
    uint32_t hole = slot_code(vm, t->entries[number].hash) & mask;
    for (; (t->index[hole] & mask) != number + 1; hole = (hole + 1) & mask)
        charge_probe(vm);
    for (uint32_t slot = (hole + 1) & mask; t->index[slot]; slot = (slot + 1) & mask) {
        uint32_t home = slot_code(vm, t->entries[(t->index[slot] & mask) - 1].hash);
        if (((slot - home) & mask) >= ((slot - hole) & mask)) {
            t->index[hole] = t->index[slot];
            hole = slot;
        }
        charge_probe(vm);
    }
    t->index[hole] = 0;
}

/* Look-up */

/* A walk over the entries that have a given hash. */
typedef struct probe {
    uint32_t position;
    uint32_t code;
} probe;

MPY__INLINE probe probe_start(const mpy_vm *vm, const mpy__dict *dict, int64_t hash)
{
    uint32_t code = dict->table->is_scrambled ? slot_code(vm, hash) : 0;
    return (probe){ code, code };
}

MPY__INLINE entry *next_scrambled(mpy_vm *vm, table *t, int64_t hash, probe *p)
{
    uint32_t mask = slot_mask(t);
    for (uint32_t word; (word = t->index[p->position++ & mask]); charge_probe(vm)) {
        if ((word ^ p->code) <= mask && t->entries[(word & mask) - 1].hash == hash)
            return &t->entries[(word & mask) - 1];
    }
    return NULL;
}

MPY__INLINE entry *probe_next(mpy_vm *vm, const mpy__dict *dict, int64_t hash, probe *p)
{
    table *t = dict->table;
    if (t->is_scrambled)
        return next_scrambled(vm, t, hash, p);
    if (t->index) {
        uint32_t word = p->position++ == 0 ? *direct_slot(t, hash) : 0;
        return word && t->entries[word - 1].hash == hash ? &t->entries[word - 1] : NULL;
    }
    while (p->position < dict->used) {
        entry *candidate = &t->entries[p->position++];
        if (candidate->hash == hash)
            return candidate;
    }
    return NULL;
}

/* False if __eq__ changed the keys of the dict, which makes the answer worthless. */
static bool compare_undisturbed(mpy_vm *vm, mpy__dict *dict, mpy__obj stored, mpy__obj key,
                                bool *is_equal)
{
    if (!dict->stamp)
        dict->stamp = ++vm->last_stamp;
    uint64_t stamp = dict->stamp;
    mpy__charge(vm, 1);
    *is_equal = mpy__equal(vm, stored, key);
    return dict->stamp == stamp;
}

static MPY__NOINLINE entry *find_by_equality(mpy_vm *vm, const mpy__dict *dict, mpy__obj key,
                                             int64_t hash)
{
    probe p = probe_start(vm, dict, hash);
    for (entry *candidate; (candidate = probe_next(vm, dict, hash, &p));) {
        bool is_equal = candidate->key == key;
        if (is_equal ||
            compare_undisturbed(vm, (mpy__dict *)dict, candidate->key, key, &is_equal)) {
            if (is_equal)
                return candidate;
        } else if (dict->count == 0) {
            break;
        } else {
            p = probe_start(vm, dict, hash);
        }
    }
    return NULL;
}

static MPY__NOINLINE entry *confirm(mpy_vm *vm, const mpy__dict *dict, mpy__obj key,
                                    entry *candidate)
{
    if (MPY__LIKELY(mpy__keys_plainly_equal(vm, candidate->key, key)))
        return candidate;
    return find_by_equality(vm, dict, key, candidate->hash);
}

MPY__INLINE entry *find_hashed(mpy_vm *vm, const mpy__dict *dict, mpy__obj key, int64_t hash)
{
    if (dict->count == 0)
        return NULL;
    probe p = probe_start(vm, dict, hash);
    entry *candidate = probe_next(vm, dict, hash, &p);
    return !candidate || candidate->key == key ? candidate : confirm(vm, dict, key, candidate);
}

static entry *find(mpy_vm *vm, const mpy__dict *dict, mpy__obj key)
{
    return find_hashed(vm, dict, key, mpy__dict_key_hash(vm, key));
}

mpy__obj *mpy__dict_find(mpy_vm *vm, const mpy__dict *dict, mpy__obj key)
{
    entry *found = find_hashed(vm, dict, key, mpy__dict_key_hash(vm, key));
    return found ? &found->value : NULL;
}

mpy__dict_entry *mpy__dict_find_hashed(mpy_vm *vm, const mpy__dict *dict, mpy__obj key,
                                       int64_t hash)
{
    return find_hashed(vm, dict, key, hash);
}

/* Tables */

static size_t table_size(size_t capacity)
{
    return sizeof(table) + capacity * sizeof(entry);
}

static table *table_new(mpy_vm *vm, size_t capacity)
{
    if (capacity > MAX_CAPACITY)
        mpy__raise_memory_error(vm);
    bool is_indexed = capacity > MAX_UNINDEXED;
    if (is_indexed)
        capacity = (size_t)1 << (64 - __builtin_clzll(capacity - 1));
    table *t = mpy__new(vm, table_size(capacity));
    t->capacity = (uint32_t)capacity;
    if (is_indexed)
        t->index = mpy__new_bytes(vm, index_size(capacity));
    return t;
}

/* Gives `dict` a new table that holds the live entries of `source`, after `gap` deleted ones. */
static void install(mpy_vm *vm, mpy__dict *dict, table *t, const mpy__dict *source, uint32_t gap)
{
    uint32_t used = 0;
    for (; used < gap; used++)
        t->entries[used].hash = MPY__REMOVED_HASH;
    for (uint32_t i = 0, end = source->used; i < end; i++) {
        const entry *original = &source->table->entries[i];
        if (original->key != MPY__NULL)
            t->entries[used++] = *original;
    }
    t->first = gap;
    if (t->index)
        build_index(vm, t, used);
    MPY__STORE(vm, dict->table, t);
    dict->count = used - gap;
    dict->used = used;
    dict->stamp = 0;
}

static MPY__NOINLINE void grow(mpy_vm *vm, mpy__dict *dict)
{
    size_t count = dict->count;
    size_t wanted = count < MAX_UNINDEXED ? 2 * count : count + count / 2;
    mpy__charge(vm, count);
    install(vm, dict, table_new(vm, MPY__MAX(wanted, FIRST_CAPACITY)), dict, 0);
}

/* Removing a key must work in a full or locked heap, so this gives up rather than raise. */
static void try_to_shrink(mpy_vm *vm, mpy__dict *dict)
{
    uint32_t capacity = dict->table->capacity / 4;
    table *t = mpy__gc_allocate(&vm->heap, table_size(capacity), 0);
    if (!t)
        return;
    t->capacity = capacity;
    t->index = mpy__gc_allocate(&vm->heap, index_size(capacity), MPY_GC_NO_POINTERS);
    if (t->index)
        install(vm, dict, t, dict, 0);
}

mpy__dict *mpy__dict_new(mpy_vm *vm, size_t capacity)
{
    mpy__dict *dict = mpy__new(vm, sizeof *dict);
    dict->type = &mpy__type_dict;
    if (capacity)
        dict->table = table_new(vm, capacity);
    return dict;
}

/* `dict` is empty and `source` is not. */
static void copy_entries(mpy_vm *vm, mpy__dict *dict, const mpy__dict *source)
{
    mpy__charge(vm, source->count);
    table *t = table_new(vm, source->count);
    const table *original = source->table;
    if (!t->index || t->capacity != original->capacity) {
        install(vm, dict, t, source, 0);
        return;
    }
    memcpy(t->entries, original->entries, source->used * sizeof(entry));
    memcpy(t->index, original->index, index_size(t->capacity));
    t->first = original->first;
    t->is_scrambled = original->is_scrambled;
    MPY__STORE(vm, *dict, ((mpy__dict){ dict->type, t, source->count, source->used, 0 }));
}

mpy__dict *mpy__dict_copy(mpy_vm *vm, const mpy__dict *dict)
{
    mpy__dict *copy = mpy__dict_new(vm, 0);
    if (dict->count)
        copy_entries(vm, copy, dict);
    return copy;
}

mpy__dict *mpy__dict_read_only_copy(mpy_vm *vm, const mpy__dict *dict)
{
    mpy__dict *copy = dict->count ? mpy__dict_copy(vm, dict) : mpy__dict_new(vm, 1);
    copy->table->is_read_only = true;
    return copy;
}

/* Changes */

MPY__INLINE void check_writable(mpy_vm *vm, const mpy__dict *dict)
{
    if (MPY__UNLIKELY(dict->table && dict->table->is_read_only))
        mpy__raise(vm, &mpy__type_TypeError, "dict is read-only");
}

MPY__INLINE void make_room(mpy_vm *vm, mpy__dict *dict)
{
    if (MPY__UNLIKELY(!dict->table || dict->used == dict->table->capacity))
        grow(vm, dict);
}

MPY__INLINE void link_entry(mpy_vm *vm, mpy__dict *dict, uint32_t number, entry added)
{
    table *t = dict->table;
    MPY__STORE(vm, t->entries[number], added);
    if (t->is_scrambled)
        add_scrambled(vm, t, number);
    else if (t->index && !add_direct(t, number))
        scramble_index(vm, t, dict->used);
    dict->count++;
    dict->stamp = 0;
}

MPY__INLINE void append(mpy_vm *vm, mpy__dict *dict, entry added)
{
    make_room(vm, dict);
    link_entry(vm, dict, dict->used++, added);
}

MPY__INLINE void set_hashed(mpy_vm *vm, mpy__dict *dict, entry wanted)
{
    entry *found = find_hashed(vm, dict, wanted.key, wanted.hash);
    if (found)
        MPY__STORE(vm, found->value, wanted.value);
    else
        append(vm, dict, wanted);
}

void mpy__dict_set(mpy_vm *vm, mpy__dict *dict, mpy__obj key, mpy__obj value)
{
    check_writable(vm, dict);
    set_hashed(vm, dict, (entry){ key, value, mpy__dict_key_hash(vm, key) });
}

void mpy__dict_set_hashed(mpy_vm *vm, mpy__dict *dict, mpy__dict_entry wanted)
{
    check_writable(vm, dict);
    set_hashed(vm, dict, wanted);
}

mpy__obj mpy__dict_set_default(mpy_vm *vm, mpy__dict *dict, mpy__obj key, mpy__obj value)
{
    check_writable(vm, dict);
    int64_t hash = mpy__dict_key_hash(vm, key);
    const entry *found = find_hashed(vm, dict, key, hash);
    if (found)
        return found->value;
    append(vm, dict, (entry){ key, value, hash });
    return value;
}

void mpy__dict_merge(mpy_vm *vm, mpy__dict *dict, const mpy__dict *source)
{
    check_writable(vm, dict);
    if (dict->count == 0 && source->count != 0) {
        copy_entries(vm, dict, source);
        return;
    }
    size_t position = 0;
    uint32_t count = source->count;
    for (const entry *next; (next = mpy__dict_next(source, &position)); mpy__charge(vm, 1)) {
        set_hashed(vm, dict, *next);
        if (source->count != count)
            mpy__raise(vm, &mpy__type_RuntimeError, "dict mutated during update");
    }
}

/* Passes over the deleted entries at both ends of a dict that is not empty. */
MPY__INLINE void trim(mpy__dict *dict)
{
    table *t = dict->table;
    while (t->entries[dict->used - 1].key == MPY__NULL)
        dict->used--;
    while (t->entries[t->first].key == MPY__NULL)
        t->first++;
}

static entry unlink_entry(mpy_vm *vm, mpy__dict *dict, entry *doomed)
{
    table *t = dict->table;
    entry removed = *doomed;
    if (t->is_scrambled)
        remove_scrambled(vm, t, (uint32_t)(doomed - t->entries));
    else if (t->index)
        *direct_slot(t, removed.hash) = 0;
    *doomed = (entry){ MPY__NULL, MPY__NULL, MPY__REMOVED_HASH };
    dict->stamp = 0;
    if (--dict->count == 0) {
        dict->used = t->first = 0;
        return removed;
    }
    trim(dict);
    return removed;
}

static entry remove_entry(mpy_vm *vm, mpy__dict *dict, entry *doomed)
{
    entry removed = unlink_entry(vm, dict, doomed);
    uint32_t capacity = dict->table->capacity;
    if (MPY__UNLIKELY(dict->count == capacity / 8 && capacity >= MIN_SHRINKABLE))
        try_to_shrink(vm, dict);
    return removed;
}

mpy__obj mpy__dict_remove(mpy_vm *vm, mpy__dict *dict, mpy__obj key)
{
    check_writable(vm, dict);
    entry *found = find(vm, dict, key);
    return found ? remove_entry(vm, dict, found).value : MPY__NULL;
}

mpy__dict_entry mpy__dict_remove_end(mpy_vm *vm, mpy__dict *dict, bool last)
{
    check_writable(vm, dict);
    table *t = dict->table;
    return remove_entry(vm, dict, &t->entries[last ? dict->used - 1 : t->first]);
}

/* Where an entry of the dict is, now that it may have moved. It runs no Python code. */
static entry *find_again(mpy_vm *vm, const mpy__dict *dict, entry wanted)
{
    probe p = probe_start(vm, dict, wanted.hash);
    entry *candidate = probe_next(vm, dict, wanted.hash, &p);
    while (candidate->key != wanted.key)
        candidate = probe_next(vm, dict, wanted.hash, &p);
    return candidate;
}

/* Moves an entry to a place that is free. Its slot of the index stays, and gets the new number. */
static void renumber(mpy_vm *vm, table *t, uint32_t from, uint32_t to)
{
    MPY__STORE(vm, t->entries[to], t->entries[from]);
    t->entries[from] = (entry){ MPY__NULL, MPY__NULL, MPY__REMOVED_HASH };
    if (!t->index)
        return;
    uint32_t mask = slot_mask(t);
    int64_t hash = t->entries[to].hash;
    uint32_t slot = (t->is_scrambled ? slot_code(vm, hash) : (uint32_t)hash) & mask;
    for (; (t->index[slot] & mask) != from + 1; slot = (slot + 1) & mask)
        charge_probe(vm);
    t->index[slot] = (t->index[slot] & ~mask) | (to + 1);
}

void mpy__dict_move_to_end(mpy_vm *vm, mpy__dict *dict, const mpy__dict_entry *found, bool last)
{
    const table *before = dict->table;
    if (found == &before->entries[last ? dict->used - 1 : before->first])
        return;
    if (last ? dict->used == before->capacity : before->first == 0) {
        /* More moves are likely, so there is room for at least as many as there are keys. */
        entry moved = *found;
        uint32_t gap = last ? 0 : dict->count / 2;
        mpy__charge(vm, dict->count);
        install(vm, dict, table_new(vm, 2 * (size_t)dict->count), dict, gap);
        found = find_again(vm, dict, moved);
    }
    table *t = dict->table;
    renumber(vm, t, (uint32_t)(found - t->entries), last ? dict->used++ : --t->first);
    dict->stamp = 0;
    trim(dict);
}

void mpy__dict_clear(mpy_vm *vm, mpy__dict *dict)
{
    check_writable(vm, dict);
    *dict = (mpy__dict){ .type = dict->type };
}
