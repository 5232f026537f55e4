/* The compiler's memory and containers. All of them unwind when an allocation fails. */
#include "compile/context.h"

#include "base/error.h"

enum { SMALLEST_VECTOR = 4, SMALLEST_INDEX = 16, LARGE_INDEX = 32, SMALLEST_BLOCK = 1024 };

void mpy__compile_restart(mpy__compiler *compiler)
{
    compiler->must_restart = true;
    longjmp(compiler->failure, 1);
}

void mpy__compile_out_of_memory(mpy__compiler *compiler)
{
    compiler->status = mpy__fail_nomem(compiler->error);
    longjmp(compiler->failure, 1);
}

void mpy__compile_report_steps(mpy__compiler *compiler)
{
    const mpy__compile_request *request = compiler->request;
    size_t steps = compiler->unreported_steps;
    compiler->unreported_steps = 0;
    if (request->charge && !request->charge(request->charge_context, steps))
        mpy__compile_out_of_memory(compiler);
}

static void *checked(mpy__compiler *compiler, void *block)
{
    if (!block)
        mpy__compile_out_of_memory(compiler);
    return block;
}

void *mpy__scratch_array(mpy__compiler *compiler, size_t count, size_t item_size)
{
    return checked(compiler, mpy__arena_array(&compiler->scratch, count, item_size));
}

void *mpy__lasting(mpy__compiler *compiler, size_t size)
{
    return checked(compiler, mpy__arena_allocate(&compiler->module->arena, size));
}

mpy__text mpy__scratch_text(mpy__compiler *compiler, mpy__text text)
{
    text.bytes = checked(compiler, mpy__arena_copy(&compiler->scratch, text.bytes, text.size));
    return text;
}

mpy__text mpy__lasting_text(mpy__compiler *compiler, mpy__text text)
{
    mpy__arena *arena = &compiler->module->arena;
    text.bytes = checked(compiler, mpy__arena_copy(arena, text.bytes, text.size));
    return text;
}

/* Blocks */

typedef struct mpy__block_header {
    struct mpy__block_header *next;
    struct mpy__block_header **link; /* What points to this one. */
    uint64_t size;                   /* Its type keeps the bytes aligned on every host. */
    char bytes[];
} header;

static header *header_of(void *block)
{
    return (header *)(void *)((char *)block - offsetof(header, bytes));
}

void *mpy__block_resize(mpy__compiler *compiler, void *block, size_t size)
{
    if (size > PTRDIFF_MAX / 2)
        mpy__compile_out_of_memory(compiler);
    header *old = block ? header_of(block) : NULL;
    header *moved = checked(compiler, mpy__reallocate(&compiler->scratch.allocator, old,
                                                      old ? sizeof *old + (size_t)old->size : 0,
                                                      sizeof *old + size));
    if (!block)
        *moved = (header){ compiler->blocks, &compiler->blocks, 0 };
    moved->size = size;
    *moved->link = moved;
    if (moved->next)
        moved->next->link = &moved->next;
    return moved->bytes;
}

size_t mpy__block_free(mpy__compiler *compiler, void *block)
{
    header *old = header_of(block);
    size_t size = (size_t)old->size;
    *old->link = old->next;
    if (old->next)
        old->next->link = old->link;
    mpy__deallocate(&compiler->scratch.allocator, old, sizeof *old + size);
    return size;
}

void mpy__compiler_clear(mpy__compiler *compiler)
{
    while (compiler->blocks)
        mpy__block_free(compiler, compiler->blocks->bytes);
    mpy__arena_clear(&compiler->scratch);
}

void *mpy__own_allocate(mpy__compiler *compiler, size_t size)
{
    return size < SMALLEST_BLOCK ? mpy__scratch(compiler, size)
                                 : mpy__block_resize(compiler, NULL, size);
}

void mpy__own_free(mpy__compiler *compiler, void *memory, size_t size)
{
    if (size >= SMALLEST_BLOCK)
        mpy__block_free(compiler, memory);
}

/* Vectors */

/* A large one grows by a quarter, since the room that it does not use counts as much as the rest.
 */
void *mpy__own_vector_grow(mpy__compiler *compiler, void *items, uint32_t *capacity, size_t wanted,
                           size_t item_size)
{
    enum { LARGE_VECTOR = 4096 };
    size_t old_size = *capacity * item_size;
    uint64_t count = (uint64_t)*capacity + (old_size < LARGE_VECTOR ? *capacity : *capacity / 4);
    count = MPY__MAX(count, MPY__MAX((uint64_t)wanted, (uint64_t)SMALLEST_VECTOR));
    if (count > UINT32_MAX || count * item_size > PTRDIFF_MAX / 2)
        mpy__compile_out_of_memory(compiler);
    size_t size = (size_t)count * item_size;
    *capacity = (uint32_t)count;
    if (old_size >= SMALLEST_BLOCK)
        return mpy__block_resize(compiler, items, size);
    void *grown = mpy__own_allocate(compiler, size);
    return old_size != 0 ? memcpy(grown, items, old_size) : grown;
}

static void *grow_to(mpy__compiler *compiler, const void *items, size_t used, size_t wanted,
                     uint32_t *capacity, size_t item_size)
{
    size_t count = MPY__MAX(wanted, MPY__MAX(2 * (size_t)*capacity, (size_t)SMALLEST_VECTOR));
    if (count > UINT32_MAX)
        mpy__compile_out_of_memory(compiler);
    void *grown = mpy__scratch(compiler, count * item_size);
    if (used != 0)
        memcpy(grown, items, used * item_size);
    *capacity = (uint32_t)count;
    return grown;
}

void *mpy__vector_grow(mpy__compiler *compiler, const void *items, uint32_t *capacity,
                       size_t item_size)
{
    return grow_to(compiler, items, *capacity, 0, capacity, item_size);
}

uint8_t *mpy__bytes_extend(mpy__compiler *compiler, mpy__bytes *bytes, size_t size)
{
    if (size >= bytes->capacity - bytes->count)
        bytes->items =
            grow_to(compiler, bytes->items, bytes->count, bytes->count + size, &bytes->capacity, 1);
    bytes->count += (uint32_t)size;
    return bytes->items + bytes->count - size;
}

void mpy__bytes_append(mpy__compiler *compiler, mpy__bytes *bytes, mpy__text text)
{
    if (text.size != 0)
        memcpy(mpy__bytes_extend(compiler, bytes, text.size), text.bytes, text.size);
}

/* Indexes */

static void place(mpy__index *index, mpy__index_slot entry)
{
    uint32_t i = entry.hash;
    while (index->slots[i & index->mask].item)
        i++;
    index->slots[i & index->mask] = entry;
}

void mpy__index_clear(mpy__compiler *compiler, mpy__index *index)
{
    mpy__own_free(compiler, index->slots, ((size_t)index->mask + 1) * sizeof *index->slots);
    *index = (mpy__index){ 0 };
}

static void grow_index(mpy__compiler *compiler, mpy__index *index)
{
    mpy__index old = *index;
    size_t count =
        old.slots ? (old.mask < LARGE_INDEX ? 4 : 2) * ((size_t)old.mask + 1) : SMALLEST_INDEX;
    size_t size = count * sizeof *index->slots;
    index->slots = memset(mpy__own_allocate(compiler, size), 0, size);
    index->mask = (uint32_t)(count - 1);
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].item)
            place(index, old.slots[i]);
    mpy__index_clear(compiler, &old);
}

void mpy__index_add(mpy__compiler *compiler, mpy__index *index, uint32_t hash, void *item)
{
    if (index->count >= index->mask - index->mask / 4)
        grow_index(compiler, index);
    index->count++;
    place(index, (mpy__index_slot){ hash, item });
}
