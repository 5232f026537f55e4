/* Records that are found by a text. */
#include "table.h"

#include <stdlib.h>
#include <string.h>

void *array_reaching(void *array, size_t *capacity, size_t index, size_t item_size)
{
    if (index < *capacity)
        return array;
    if (index >= SIZE_MAX / 2 / item_size)
        return NULL;
    size_t wanted = 2 * index + 1;
    char *grown = realloc(array, wanted * item_size);
    if (grown) {
        memset(grown + *capacity * item_size, 0, (wanted - *capacity) * item_size);
        *capacity = wanted;
    }
    return grown;
}

void *table_find(const table *self, const char *key)
{
    mpy_qstr index = mpy_qstr_find(self->keys, key, strlen(key));
    return index < self->capacity ? self->records[index] : NULL;
}

void *table_add(table *self, const char *key, size_t record_size)
{
    mpy_qstr index;
    if ((!self->keys && mpy_qstr_pool_new(NULL, &self->keys, NULL) != MPY_OK) ||
        mpy_qstr_intern(self->keys, key, strlen(key), &index, NULL) != MPY_OK)
        return NULL;
    void **records = array_reaching(self->records, &self->capacity, index, sizeof *records);
    if (!records)
        return NULL;
    self->records = records;
    if (!records[index]) {
        const char **record = calloc(1, record_size);
        if (record)
            *record = mpy_qstr_text(self->keys, index);
        records[index] = record;
    }
    return records[index];
}

void *table_next(const table *self, size_t *position)
{
    while (*position < self->capacity) {
        void *record = self->records[(*position)++];
        if (record)
            return record;
    }
    return NULL;
}

void table_clear(table *self)
{
    for (size_t i = 0; i < self->capacity; i++)
        free(self->records[i]);
    free(self->records);
    mpy_qstr_pool_free(self->keys);
    *self = (table){ 0 };
}
