/* The public walk over a whole ROMFS image. It allocates nothing but its error. */
#include <libmpy/image.h>

#include "base/error.h"
#include "format/image/path.h"
#include "format/image/romfs.h"

typedef struct open_directory {
    mpy__text records; /* Those that are still to come. */
    size_t path_size;  /* With the '/' that ends it. */
} open_directory;

typedef struct walk {
    mpy__romfs romfs;
    open_directory stack[MPY__IMAGE_MOST_NAMES + 1];
    size_t depth;
    char path[MPY__IMAGE_LONGEST_PATH + 1];
    const char *fault; /* It is at `romfs.offset`. */
} walk;

static const char *fault_in_name(const walk *self, mpy__text name)
{
    if (self->depth > MPY__IMAGE_MOST_NAMES ||
        self->stack[self->depth - 1].path_size + name.size > MPY__IMAGE_LONGEST_PATH)
        return "a path has more than 128 names or 4,095 bytes";
    return mpy__image_name_fault(name);
}

/* False at the end of the image, and at a fault. */
static bool next_entry(walk *self, mpy__romfs_entry *entry)
{
    for (; self->depth > 0; self->depth--) {
        mpy__text *records = &self->stack[self->depth - 1].records;
        mpy__romfs_result result = mpy__romfs_next(&self->romfs, records, entry);
        if (result == MPY__ROMFS_OK) {
            self->romfs.offset = (size_t)(entry->name.bytes - self->romfs.image.bytes);
            self->fault = fault_in_name(self, entry->name);
        } else if (mpy__romfs_is_damage(result)) {
            self->fault = mpy__romfs_describe(result);
        } else if (self->romfs.has_hidden_records) {
            self->fault = "an invalid record, or a file without contents, hides what follows it";
        } else {
            continue;
        }
        return !self->fault;
    }
    return false;
}

static mpy_status walk_over(walk *self, mpy_image_entry_fn visit, void *userdata)
{
    self->stack[0] = (open_directory){ self->romfs.root, 0 };
    self->depth = 1;
    mpy_status status = MPY_OK;
    for (mpy__romfs_entry entry; status == MPY_OK && next_entry(self, &entry);) {
        size_t start = self->stack[self->depth - 1].path_size, end = start + entry.name.size;
        memcpy(self->path + start, entry.name.bytes, entry.name.size);
        self->path[end] = '\0';
        mpy_image_entry shown = { self->path, entry.contents.bytes, entry.contents.size,
                                  MPY_IMAGE_FILE };
        if (entry.is_directory) {
            shown = (mpy_image_entry){ .path = self->path, .kind = MPY_IMAGE_DIRECTORY };
            self->stack[self->depth++] = (open_directory){ entry.contents, end + 1 };
        }
        status = visit ? visit(userdata, &shown) : MPY_OK;
        self->path[end] = '/';
    }
    return status;
}

static mpy_status check(walk *self, const void *bytes, size_t size, mpy_error **error)
{
    mpy__allocator allocator = mpy__allocator_from(NULL, NULL);
    if (!bytes && size != 0)
        return mpy__fail_invalid(error, "the bytes of the image are NULL");
    mpy__romfs_result result =
        mpy__romfs_open((mpy__text){ bytes ? bytes : "", size }, &self->romfs);
    if (result != MPY__ROMFS_OK)
        return mpy__fail(&allocator, error,
                         result == MPY__ROMFS_NOT_AN_IMAGE ? MPY_ERR_INCOMPATIBLE : MPY_ERR_DAMAGED,
                         "%s", mpy__romfs_describe(result));
    self->fault = NULL;
    walk_over(self, NULL, NULL);
    if (self->fault)
        return mpy__fail(&allocator, error, MPY_ERR_DAMAGED, "damaged image at byte %zu: %s",
                         self->romfs.offset, self->fault);
    return MPY_OK;
}

mpy_status mpy_image_check(const void *bytes, size_t size, mpy_error **error)
{
    mpy__error_reset(error);
    walk self;
    return check(&self, bytes, size, error);
}

mpy_status mpy_image_each_entry(const void *bytes, size_t size, mpy_image_entry_fn visit,
                                void *userdata, mpy_error **error)
{
    mpy__error_reset(error);
    if (!visit)
        return mpy__fail_invalid(error, "mpy_image_each_entry() needs a function to call");
    walk self;
    mpy_status status = check(&self, bytes, size, error);
    if (status != MPY_OK)
        return status;
    status = walk_over(&self, visit, userdata);
    mpy__allocator allocator = mpy__allocator_from(NULL, NULL);
    return status == MPY_OK ? MPY_OK
                            : mpy__fail(&allocator, error, status, "%s", mpy_status_text(status));
}
