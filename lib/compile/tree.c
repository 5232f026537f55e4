/* Chunks are small beside the tree, so that little is kept for the sake of its neighbours. */
#include "compile/tree.h"

enum { SMALLEST_CHUNK = 1024, LARGEST_CHUNK = 16 * 1024, BYTES_PER_STEP = 16 };

void *mpy__tree_grow(mpy__compiler *compiler, size_t size)
{
    mpy__tree_memory *tree = &compiler->tree;
    size_t usual = MPY__MIN(SMALLEST_CHUNK + MPY__MAX(tree->size / 16, compiler->source.size / 8),
                            (size_t)LARGEST_CHUNK);
    size_t capacity = mpy__round_up(MPY__MAX(size, usual), MPY__ARENA_ALIGNMENT);
    /* This pays for the tokens that the nodes are made of, and for walking them. */
    mpy__compile_charge(compiler, capacity / BYTES_PER_STEP);
    char *bytes = mpy__block_resize(compiler, NULL, capacity);
    *MPY__PUSH_OWN(compiler, &tree->chunks) = (mpy__tree_chunk){ bytes, 0 };
    tree->size += capacity;
    tree->cursor = bytes + size;
    tree->end = bytes + capacity;
    return bytes;
}

static void free_if_unused(mpy__compiler *compiler, uint32_t index)
{
    mpy__tree_chunk *chunk = &compiler->tree.chunks.items[index];
    if (chunk->holders != 0 || !chunk->bytes || index == mpy__tree_position(compiler))
        return;
    compiler->tree.size -= mpy__block_free(compiler, chunk->bytes);
    chunk->bytes = NULL;
}

void mpy__region_hold(mpy__compiler *compiler, mpy__region *region)
{
    if (region->holders++ == 0)
        for (uint32_t i = region->first; i <= region->last; i++)
            compiler->tree.chunks.items[i].holders++;
}

void mpy__region_release(mpy__compiler *compiler, mpy__region *region)
{
    if (--region->holders != 0)
        return;
    for (uint32_t i = region->first, last = region->last; i <= last; i++) {
        compiler->tree.chunks.items[i].holders--;
        free_if_unused(compiler, i);
    }
}

void mpy__tree_finish(mpy__compiler *compiler)
{
    for (uint32_t i = 0; i < compiler->tree.chunks.count; i++)
        free_if_unused(compiler, i);
}
