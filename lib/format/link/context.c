/* Memory, failure and the two containers of the linker. */
#include "format/link/context.h"

#include "base/error.h"

mpy_status mpy__link_attempt(mpy__link_context *context, void (*work)(void *), void *argument,
                             mpy_error **error)
{
    jmp_buf failure;
    context->failure = &failure;
    context->error = error;
    context->status = MPY_OK;
    if (setjmp(failure) == 0)
        work(argument);
    context->failure = NULL;
    return context->status;
}

void mpy__link_fail_nomem(mpy__link_context *context)
{
    context->status = mpy__fail_nomem(context->error);
    longjmp(*context->failure, 1);
}

void mpy__link_fail(mpy__link_context *context, mpy_status status, const char *file,
                    const char *format, ...)
{
    mpy__buffer message = { .allocator = context->arena.allocator };
    if (file)
        mpy__buffer_printf(&message, "%s: ", file);
    va_list arguments;
    va_start(arguments, format);
    mpy__buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    mpy__error_details details = { .status = status,
                                   .message = mpy__buffer_text(&message),
                                   .file = mpy__text_of(file ? file : "") };
    context->status = message.failed ? mpy__fail_nomem(context->error)
                                     : mpy__fail_with(&message.allocator, context->error, &details);
    mpy__buffer_clear(&message);
    longjmp(*context->failure, 1);
}

static void *or_fail(mpy__link_context *context, void *block)
{
    if (!block)
        mpy__link_fail_nomem(context);
    return block;
}

void *mpy__link_new(mpy__link_context *context, size_t count, size_t item_size)
{
    return or_fail(context, mpy__arena_array(&context->arena, count, item_size));
}

char *mpy__link_copy(mpy__link_context *context, mpy__text text)
{
    return or_fail(context, mpy__arena_copy(&context->arena, text.bytes, text.size));
}

const char *mpy__link_format(mpy__link_context *context, const char *format, ...)
{
    mpy__buffer text = { .allocator = context->arena.allocator };
    va_list arguments;
    va_start(arguments, format);
    mpy__buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    char *copy = text.failed ? NULL : mpy__arena_copy(&context->arena, text.bytes, text.size);
    mpy__buffer_clear(&text);
    return or_fail(context, copy);
}

void mpy__link_append(mpy__link_context *context, mpy__link_list *list, const void *item)
{
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 8;
        void **items = mpy__link_new(context, capacity, sizeof *items);
        for (size_t i = 0; i < list->count; i++)
            items[i] = list->items[i];
        *list = (mpy__link_list){ items, list->count, capacity };
    }
    list->items[list->count++] = (void *)item;
}

typedef struct mpy__link_table_entry {
    mpy__text key; /* Its `bytes` are NULL in a free entry. */
    void *value;
} table_entry;

static table_entry *probe(const mpy__link_table *table, mpy__text key)
{
    for (size_t i = mpy__text_hash(key);; i++) {
        table_entry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->key.bytes || mpy__text_equal(entry->key, key))
            return entry;
    }
}

static void grow(mpy__link_context *context, mpy__link_table *table)
{
    mpy__link_table old = *table;
    table->capacity = MPY__MAX(2 * old.capacity, (size_t)16);
    table->entries = mpy__link_new(context, table->capacity, sizeof *table->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key.bytes)
            *probe(table, old.entries[i].key) = old.entries[i];
}

void **mpy__link_lookup(mpy__link_context *context, mpy__link_table *table, mpy__text key)
{
    if (table->count >= table->capacity / 2)
        grow(context, table);
    table_entry *entry = probe(table, key);
    if (!entry->key.bytes) {
        entry->key = (mpy__text){ mpy__link_copy(context, key), key.size };
        table->count++;
    }
    return &entry->value;
}

mpy_status mpy__link_write(mpy__buffer *text, mpy_write_fn write, void *userdata, mpy_error **error)
{
    mpy__text written = mpy__buffer_text(text);
    mpy_status status =
        text->failed ? mpy__fail_nomem(error) : write(userdata, written.bytes, written.size);
    if (status != MPY_OK && !text->failed)
        status = mpy__fail(&text->allocator, error, status, "the text could not be written");
    mpy__buffer_clear(text);
    return status;
}

uint64_t mpy__link_load(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    while (size-- != 0)
        value = value << 8 | bytes[size];
    return value;
}

void mpy__link_store(uint8_t *bytes, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size; i++, value >>= 8)
        bytes[i] = (uint8_t)value;
}
