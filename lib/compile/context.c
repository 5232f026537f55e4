/* The compiler's memory and containers. All of them unwind when an allocation fails. */
#include "compile/context.h"

#include "base/error.h"

enum { SMALLEST_VECTOR = 4, SMALLEST_INDEX = 16, LARGE_INDEX = 4096 };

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

static void place(mpy__index *index, mpy__index_slot entry)
{
    uint32_t i = entry.hash;
    while (index->slots[i & index->mask].item)
        i++;
    index->slots[i & index->mask] = entry;
}

static void grow_index(mpy__compiler *compiler, mpy__index *index)
{
    mpy__index old = *index;
    size_t factor = old.mask < LARGE_INDEX ? 4 : 2;
    size_t size = old.slots ? factor * ((size_t)old.mask + 1) : SMALLEST_INDEX;
    index->slots = mpy__scratch_array(compiler, size, sizeof *index->slots);
    index->mask = (uint32_t)(size - 1);
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].item)
            place(index, old.slots[i]);
}

void mpy__index_add(mpy__compiler *compiler, mpy__index *index, uint32_t hash, void *item)
{
    if (index->count >= index->mask / 2)
        grow_index(compiler, index);
    index->count++;
    place(index, (mpy__index_slot){ hash, item });
}
