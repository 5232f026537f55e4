/*
 * The memory of the syntax tree and its literals, which is given back piece by piece.
 *
 * The parser fills chunks in the order of the source. Whoever still has to walk a part of the tree
 * holds the region of chunks that it lies in, and a chunk is freed when its last holder lets go.
 * So the operations of the walk take the place of the tree, and do not come on top of it.
 */
#pragma once

#include "compile/context.h"

/* A run of chunks. */
typedef struct mpy__region {
    uint32_t first;
    uint32_t last;
    uint32_t holders;
} mpy__region;

void *mpy__tree_grow(mpy__compiler *compiler, size_t size);

/* Uninitialised memory for a node or a literal. */
MPY__INLINE void *mpy__tree_allocate(mpy__compiler *compiler, size_t size)
{
    mpy__tree_memory *tree = &compiler->tree;
    size = mpy__round_up(size, MPY__ARENA_ALIGNMENT);
    char *block = tree->cursor;
    if (MPY__UNLIKELY((uintptr_t)block + size > (uintptr_t)tree->end))
        return mpy__tree_grow(compiler, size);
    tree->cursor = block + size;
    return block;
}

/* The same for any size. */
static inline void *mpy__tree_array(mpy__compiler *compiler, size_t size)
{
    size = mpy__round_up(size, MPY__ARENA_ALIGNMENT);
    bool fits = size <= (size_t)(compiler->tree.end - compiler->tree.cursor);
    return fits ? mpy__tree_allocate(compiler, size) : mpy__tree_grow(compiler, size);
}

/* The chunk that is being filled. */
static inline uint32_t mpy__tree_position(const mpy__compiler *compiler)
{
    return compiler->tree.chunks.count - 1;
}

/* All that was allocated since the position was `first`. */
static inline mpy__region mpy__region_since(const mpy__compiler *compiler, uint32_t first)
{
    return (mpy__region){ first, mpy__tree_position(compiler), 0 };
}

void mpy__region_hold(mpy__compiler *compiler, mpy__region *region);

/* `region` may itself lie in the memory that this frees. */
void mpy__region_release(mpy__compiler *compiler, mpy__region *region);

/* Frees all the chunks that nobody holds, once nothing more is to be parsed or walked. */
void mpy__tree_finish(mpy__compiler *compiler);
