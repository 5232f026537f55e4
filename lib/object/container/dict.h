/* dict: entries in order of insertion, and for all but small ones an index over them. */
#pragma once

#include "runtime/object.h"

MPY__DECLARE_TYPE(dict);
MPY__DECLARE_TYPE(dict_keys);
MPY__DECLARE_TYPE(dict_values);
MPY__DECLARE_TYPE(dict_items);

typedef struct mpy__dict_entry {
    mpy__obj key; /* MPY__NULL once deleted. */
    mpy__obj value;
    int64_t hash;
} mpy__dict_entry;

typedef struct mpy__dict_table {
    uint32_t capacity;
    uint32_t first : 30; /* The entries before this one are deleted. */
    uint32_t is_read_only : 1;
    uint32_t is_scrambled : 1;
    uint32_t *index; /* NULL in a small table. */
    mpy__dict_entry entries[];
} mpy__dict_table;

/* All zero but for `type`, it is a valid empty dict. */
struct mpy__dict {
    const mpy__type *type;
    mpy__dict_table *table;
    uint32_t count;
    uint32_t used; /* Entries, deleted ones included. */
    /*
     * Inline caches give it a unique number and keep the address of a value for as long as it
     * stays. So whatever adds or removes a key, or moves the entries, sets it to 0.
     */
    uint64_t stamp;
};

MPY__INLINE bool mpy__is_dict(mpy__obj value)
{
    return mpy__has_layout(value, MPY__LAYOUT_DICT);
}

/* With room for `capacity` keys. */
mpy__dict *mpy__dict_new(mpy_vm *vm, size_t capacity);
mpy__dict *mpy__dict_copy(mpy_vm *vm, const mpy__dict *dict);

/* A copy that raises TypeError instead of changing. */
mpy__dict *mpy__dict_read_only_copy(mpy_vm *vm, const mpy__dict *dict);

/* Where the value is, until the keys next change, or NULL. */
mpy__obj *mpy__dict_find(mpy_vm *vm, const mpy__dict *dict, mpy__obj key);

/* Which entry a result of that lies in. */
MPY__INLINE uint32_t mpy__dict_entry_number(const mpy__dict *dict, const mpy__obj *value)
{
    const char *entry = (const char *)value - offsetof(mpy__dict_entry, value);
    return (uint32_t)((const mpy__dict_entry *)entry - dict->table->entries);
}

/* The value or MPY__NULL. */
MPY__INLINE mpy__obj mpy__dict_get(mpy_vm *vm, const mpy__dict *dict, mpy__obj key)
{
    const mpy__obj *value = mpy__dict_find(vm, dict, key);
    return value ? *value : MPY__NULL;
}

void mpy__dict_set(mpy_vm *vm, mpy__dict *dict, mpy__obj key, mpy__obj value);

/* Adds `key` with `value` if it is absent, and returns the value that it then has. */
mpy__obj mpy__dict_set_default(mpy_vm *vm, mpy__dict *dict, mpy__obj key, mpy__obj value);

/* The value that was removed, or MPY__NULL. */
mpy__obj mpy__dict_remove(mpy_vm *vm, mpy__dict *dict, mpy__obj key);

/* Removes the first or last entry of a dict that is not empty. */
mpy__dict_entry mpy__dict_remove_end(mpy_vm *vm, mpy__dict *dict, bool last);

/* For callers that have the key's hash. An entry is valid until the keys next change. */
mpy__dict_entry *mpy__dict_find_hashed(mpy_vm *vm, const mpy__dict *dict, mpy__obj key,
                                       int64_t hash);
void mpy__dict_set_hashed(mpy_vm *vm, mpy__dict *dict, mpy__dict_entry wanted);

/* Makes one of its entries the first or the last. */
void mpy__dict_move_to_end(mpy_vm *vm, mpy__dict *dict, const mpy__dict_entry *found, bool last);

void mpy__dict_clear(mpy_vm *vm, mpy__dict *dict);

/* Copies in the entries of `source`, whatever methods its class overrides. */
void mpy__dict_merge(mpy_vm *vm, mpy__dict *dict, const mpy__dict *source);

/* As dict.update(source). */
void mpy__dict_update(mpy_vm *vm, mpy__dict *dict, mpy__obj source);

/* Sets `dict[name]` for each keyword argument. */
void mpy__dict_add_keywords(mpy_vm *vm, mpy__dict *dict, const mpy__args *args);

/* The first entry from `*position`, which starts at 0, or NULL. Safe whatever happens between. */
MPY__INLINE mpy__dict_entry *mpy__dict_next(const mpy__dict *dict, size_t *position)
{
    while (*position < dict->used) {
        mpy__dict_entry *entry = &dict->table->entries[(*position)++];
        if (entry->key != MPY__NULL)
            return entry;
        *position = MPY__MAX(*position, (size_t)dict->table->first);
    }
    return NULL;
}

/* The layout of dict_keys, dict_values and dict_items. */
typedef struct mpy__dict_view {
    const mpy__type *type;
    const mpy__dict *dict;
} mpy__dict_view;

mpy__obj mpy__dict_view_new(mpy_vm *vm, const mpy__type *view_type, const mpy__dict *dict);

/* An iterator over what that view shows, from the last entry to the first. */
mpy__obj mpy__dict_reversed(mpy_vm *vm, const mpy__type *view_type, const mpy__dict *dict);
