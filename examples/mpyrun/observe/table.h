/* Records that are found by a text. It is a pool of qstrs, and an array that they index. */
#pragma once

#include <libmpy/qstr.h>

/* Zero is an empty one. */
typedef struct table {
    mpy_qstr_pool *keys;
    void **records; /* NULL for a qstr that is no key. */
    size_t capacity;
} table;

/* The record for `key`, or NULL. */
void *table_find(const table *self, const char *key);

/*
 * The same, but it adds a zeroed record if there is none. NULL if memory has run out. A record
 * starts with a `const char *`, which is set to the table's copy of the key.
 */
void *table_add(table *self, const char *key, size_t record_size);

/* The next record, or NULL at the end. `position` is 0 at first. */
void *table_next(const table *self, size_t *position);

void table_clear(table *self);

/* Makes a zeroed array long enough for `index`. Returns it, or NULL if memory has run out. */
void *array_reaching(void *array, size_t *capacity, size_t index, size_t item_size);
