/**
 * @file
 * ROMFS images: the read-only file system that MicroPython runs modules from, in place, in flash.
 * Building and reading one need no VM.
 *
 * A path is relative, has '/' between its names, and is UTF-8. No name is empty, "." or "..". A
 * path has at most 128 names and 4,095 bytes, and an image is smaller than 2 GiB.
 */
#ifndef LIBMPY_IMAGE_H
#define LIBMPY_IMAGE_H

#include <libmpy/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The files and directories of an image to be. Use each from one thread at a time. */
typedef struct mpy_image_builder mpy_image_builder;

/** How to make a builder. */
typedef struct mpy_image_options {
    size_t size;              /**< sizeof(mpy_image_options) as you compiled it. */
    mpy_allocate_fn allocate; /**< NULL selects malloc(). */
    void *allocate_userdata;  /**< Passed to `allocate`. */
} mpy_image_options;

/**
 * Starts an empty image.
 *
 * @param[out] builder  Yours, for mpy_image_builder_free().
 * @return MPY_OK, MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_image_builder_new(const mpy_image_options *options,
                                         mpy_image_builder **builder, mpy_error **error);

/** Accepts NULL. @since 1.1 */
MPY_API void mpy_image_builder_free(mpy_image_builder *builder);

/**
 * Adds a file, and the directories that lead to it. A directory keeps its entries in the order in
 * which they were added, and a board searches them in that order. A failure changes nothing.
 *
 * @param bytes  Copied.
 * @return MPY_OK; MPY_ERR_INVALID, also for a path that is malformed, is taken or leads through a
 *         file; MPY_ERR_RANGE past a limit; or MPY_ERR_NOMEM.
 * @since 1.1
 */
MPY_API mpy_status mpy_image_builder_add_file(mpy_image_builder *builder, const char *path,
                                              const void *bytes, size_t size, mpy_error **error);

/** The same for a directory, which may be there already. @since 1.1 */
MPY_API mpy_status mpy_image_builder_add_directory(mpy_image_builder *builder, const char *path,
                                                   mpy_error **error);

/**
 * Writes the image, as `mpremote romfs build` lays one out. More can be added afterwards.
 *
 * @return MPY_OK, the first other status that `write` returned, or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_image_builder_write(mpy_image_builder *builder, mpy_write_fn write,
                                           void *userdata, mpy_error **error);

/**
 * Checks every record and path of an image, but not what its files hold. Any bytes are safe, and
 * those after the image are ignored, as erased flash is on a board.
 *
 * @return MPY_OK; MPY_ERR_INCOMPATIBLE if the bytes do not start as an image does; MPY_ERR_DAMAGED,
 *         with the fault and its offset; MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_image_check(const void *bytes, size_t size, mpy_error **error);

/** What an entry of an image is. */
typedef uint32_t mpy_image_entry_kind;
enum { MPY_IMAGE_FILE = 0, MPY_IMAGE_DIRECTORY = 1 };

/** One file or directory. The library owns this struct, and later versions may add to its end. */
typedef struct mpy_image_entry {
    const char *path;
    const void *contents; /**< Of a file, within the image's bytes. NULL for a directory. */
    size_t size;          /**< Of the contents. */
    mpy_image_entry_kind kind;
} mpy_image_entry;

/** `entry` and its path last for the call. Any status but MPY_OK ends the walk. */
typedef mpy_status (*mpy_image_entry_fn)(void *userdata, const mpy_image_entry *entry);

/**
 * Checks an image, and if it is sound calls `visit` for each entry in stored order, a directory
 * before what it holds. The format lets a path occur twice, and a board then finds the first.
 *
 * @return What mpy_image_check() would, or the first status but MPY_OK that `visit` returned.
 * @since 1.1
 */
MPY_API mpy_status mpy_image_each_entry(const void *bytes, size_t size, mpy_image_entry_fn visit,
                                        void *userdata, mpy_error **error);

#ifdef __cplusplus
}
#endif

#endif
