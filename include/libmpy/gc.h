/**
 * @file
 * The garbage-collected heap, for use without a VM.
 *
 * It is a non-moving mark and sweep collector over blocks of 32 bytes. An allocation stays alive
 * while a root, or a word of another live allocation, points at its first byte. The roots are
 * registered pointers, tracked allocations, and the C stack inside mpy_gc_run().
 *
 * A collection can happen in any call that allocates, so store each pointer where the collector
 * sees it before the next one.
 */
#ifndef LIBMPY_GC_H
#define LIBMPY_GC_H

#include <libmpy/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A heap. Use each from one thread at a time. */
typedef struct mpy_gc mpy_gc;

/**
 * Called once for an allocation with MPY_GC_FINALISE, after a collection has found it unreachable
 * and before the call that collected returns; or when the heap is reset or freed. The allocation
 * and all it points to are intact, and are reclaimed later unless the finaliser makes them
 * reachable again. It may use the heap, but not reset or free it.
 */
typedef void (*mpy_gc_finalise_fn)(void *userdata, void *block);

/** Bits for mpy_gc_options.flags. */
enum {
    MPY_GC_STRESS = 1 /**< Collect at every allocation, to find missing roots. */
};

/** How to make a heap. */
typedef struct mpy_gc_options {
    size_t size;                 /**< sizeof(mpy_gc_options) as you compiled it. */
    mpy_allocate_fn allocate;    /**< Where the heap grows from. NULL selects malloc(). */
    void *allocate_userdata;     /**< Passed to `allocate`. */
    void *buffer;                /**< If not NULL, the heap lives here and allocates nothing. */
    size_t limit;                /**< The size of `buffer`, or the most to grow to; 0 is 256 MiB. */
    mpy_gc_finalise_fn finalise; /**< Optional. */
    void *finalise_userdata;     /**< Passed to `finalise`. */
#if UINTPTR_MAX == UINT32_MAX
    uint32_t padding; /**< Must be 0. */
#endif
    uint64_t flags; /**< MPY_GC_STRESS or 0. */
} mpy_gc_options;

/**
 * @param[out] gc  Yours, for mpy_gc_free(). A `buffer` is in use until then.
 * @return MPY_OK; MPY_ERR_NOMEM, also for a limit under 8 KiB; or MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_gc_new(const mpy_gc_options *options, mpy_gc **gc, mpy_error **error);

/**
 * Runs the remaining finalisers and destroys the heap. Accepts NULL, and does nothing from a
 * finaliser or inside mpy_gc_run(). @since 1.0
 */
MPY_API void mpy_gc_free(mpy_gc *gc);

/**
 * Soft reset: runs the remaining finalisers, then forgets every allocation and root.
 *
 * @return MPY_OK, or MPY_ERR_INVALID from a finaliser or inside mpy_gc_run().
 * @since 1.0
 */
MPY_API mpy_status mpy_gc_reset(mpy_gc *gc, mpy_error **error);

/** Bits for mpy_gc_allocate(). */
enum {
    MPY_GC_NO_POINTERS = 1, /**< Never scanned, so it keeps nothing alive. */
    MPY_GC_FINALISE = 2,    /**< Pass it to the heap's finaliser when it dies. */
    MPY_GC_TRACKED = 4      /**< A root until mpy_gc_deallocate(). Not with MPY_GC_FINALISE. */
};

/**
 * Allocates zeroed memory, aligned as malloc()'s is.
 *
 * @param size  At least 1.
 * @return MPY_OK, MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_gc_allocate(mpy_gc *gc, size_t size, uint32_t flags, void **block,
                                   mpy_error **error);

/**
 * Resizes an allocation, keeping its contents and flags. Added bytes are zero.
 *
 * @param[in,out] block  The allocation, which may move. Unchanged after a failure.
 * @return MPY_OK, MPY_ERR_NOMEM, or MPY_ERR_INVALID if it is not an allocation of this heap.
 * @since 1.0
 */
MPY_API mpy_status mpy_gc_reallocate(mpy_gc *gc, size_t size, void **block, mpy_error **error);

/**
 * Frees an allocation now, without running its finaliser. Accepts a NULL `block`.
 *
 * @return MPY_OK, or MPY_ERR_INVALID if it is not an allocation of this heap.
 * @since 1.0
 */
MPY_API mpy_status mpy_gc_deallocate(mpy_gc *gc, void *block, mpy_error **error);

/** The bytes that an allocation occupies, or 0 if none starts at `block`. @since 1.0 */
MPY_API size_t mpy_gc_block_size(const mpy_gc *gc, const void *block);

/**
 * Makes the `count` pointers at `roots` roots. They are read at each collection, and so must stay
 * valid until they are removed.
 *
 * @return MPY_OK, MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_gc_add_roots(mpy_gc *gc, void *const *roots, size_t count,
                                    mpy_error **error);

/** Undoes mpy_gc_add_roots(). @return MPY_OK, MPY_ERR_NOT_FOUND or MPY_ERR_INVALID. @since 1.0 */
MPY_API mpy_status mpy_gc_remove_roots(mpy_gc *gc, void *const *roots, mpy_error **error);

/** A function whose local variables the collector can see. It must return, not unwind. */
typedef mpy_status (*mpy_gc_run_fn)(void *userdata, mpy_gc *gc);

/**
 * Calls `function`. Meanwhile its registers and stack frames, and those of its callees, are roots.
 * Such a pointer may also point into an allocation, or just past its end.
 *
 * @return What `function` returned, or MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_gc_run(mpy_gc *gc, mpy_gc_run_fn function, void *userdata);

/** Collects now, even when disabled, and runs finalisers. Accepts NULL. @since 1.0 */
MPY_API void mpy_gc_collect(mpy_gc *gc);

/** Lets allocation start collections, as it does in a new heap. Accepts NULL. @since 1.0 */
MPY_API void mpy_gc_enable(mpy_gc *gc);

/** Makes allocation grow the heap or fail instead of collecting. Accepts NULL. @since 1.0 */
MPY_API void mpy_gc_disable(mpy_gc *gc);

/** A figure about a heap. */
typedef uint32_t mpy_gc_stat;
enum {
    MPY_GC_STAT_USED_BYTES = 0,  /**< In allocations, garbage that is not yet collected too. */
    MPY_GC_STAT_FREE_BYTES = 1,  /**< What is left for more, growth included. */
    MPY_GC_STAT_HELD_BYTES = 2,  /**< Taken from the allocator or buffer, tables included. */
    MPY_GC_STAT_LIMIT_BYTES = 3, /**< The most that it will hold. */
    MPY_GC_STAT_ALLOCATIONS = 4, /**< How many exist now. */
    MPY_GC_STAT_COLLECTIONS = 5, /**< How many have run. */
    MPY_GC_STAT_BLOCK_BYTES = 6, /**< The unit of allocation. */
    MPY_GC_STAT_ENABLED = 7      /**< 1 or 0. */
};

/** The figure, or 0 for an unknown `stat`. @since 1.0 */
MPY_API size_t mpy_gc_get_stat(const mpy_gc *gc, mpy_gc_stat stat);

/**
 * Writes a map with one character for each block and 64 to a line: `.` is free, `=` continues an
 * allocation, and one starts at `T` (tracked), `F` (finalised), `d` (no pointers) or `h` (other).
 * `write` must not use the heap.
 *
 * @return MPY_OK, the first other status that `write` returned, or MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_gc_write_map(const mpy_gc *gc, mpy_write_fn write, void *userdata);

#ifdef __cplusplus
}
#endif

#endif
