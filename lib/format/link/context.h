/*
 * Memory and failure for every part of the linker.
 *
 * All memory is in an arena, so a failure has nothing to clean up and simply jumps back to the
 * public function. Nothing here returns NULL for want of memory.
 */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

#include <setjmp.h>

typedef struct mpy__link_context {
    mpy__arena arena;
    /* These three belong to the current mpy__link_attempt(). */
    jmp_buf *failure;
    mpy_error **error;
    mpy_status status;
} mpy__link_context;

/* Calls `work`, and returns MPY_OK or the status that it failed with. */
mpy_status mpy__link_attempt(mpy__link_context *context, void (*work)(void *), void *argument,
                             mpy_error **error);

/* The message starts with `file`, unless that is NULL. */
MPY__RAISES void mpy__link_fail(mpy__link_context *context, mpy_status status, const char *file,
                                const char *format, ...) MPY__PRINTF(4, 5);
MPY__RAISES void mpy__link_fail_nomem(mpy__link_context *context);

/* A zeroed array. */
void *mpy__link_new(mpy__link_context *context, size_t count, size_t item_size);

/* A copy with a NUL after it. */
char *mpy__link_copy(mpy__link_context *context, mpy__text text);
const char *mpy__link_format(mpy__link_context *context, const char *format, ...) MPY__PRINTF(2, 3);

/* Pointers, in order. Zero is empty. To undo additions, assign an earlier copy. */
typedef struct mpy__link_list {
    void **items;
    size_t count;
    size_t capacity;
} mpy__link_list;

void mpy__link_append(mpy__link_context *context, mpy__link_list *list, const void *item);

/* A hash table from bytes to pointers. Zero is empty. */
typedef struct mpy__link_table {
    struct mpy__link_table_entry *entries;
    size_t count;
    size_t capacity;
} mpy__link_table;

/* Where the value of `key` is, until the next call. A new key is copied, and its value is NULL. */
void **mpy__link_lookup(mpy__link_context *context, mpy__link_table *table, mpy__text key);

/* Hands `text` to the host, and frees it. */
mpy_status mpy__link_write(mpy__buffer *text, mpy_write_fn write, void *userdata,
                           mpy_error **error);

/* Little-endian integers of 1 to 8 bytes, at any address. */
uint64_t mpy__link_load(const uint8_t *bytes, size_t size);
void mpy__link_store(uint8_t *bytes, size_t size, uint64_t value);

static inline bool mpy__link_has_prefix(mpy__text text, mpy__text prefix)
{
    return text.size >= prefix.size && memcmp(text.bytes, prefix.bytes, prefix.size) == 0;
}
