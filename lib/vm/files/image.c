/* A ROMFS image as a volume. Its files are views of the image, and nothing is copied. */
#include "format/image/romfs.h"
#include "vm/files/volume.h"

enum { BYTES_SEARCHED_PER_STEP = 8, LONGEST_NAME = 32767 };

typedef struct image_volume {
    mpy__volume volume;
    mpy__romfs romfs;
    void *owner;
    unsigned flags;
} image_volume;

static mpy__errno settle(mpy_vm *vm, image_volume *self, mpy__romfs_result result)
{
    size_t work = self->romfs.work;
    self->romfs.work = 0;
    mpy__charge(vm, 1 + work / BYTES_SEARCHED_PER_STEP);
    return result == MPY__ROMFS_OK ? 0 : result == MPY__ROMFS_ABSENT ? MPY__ENOENT : MPY__EIO;
}

static mpy__errno find(mpy_vm *vm, mpy__volume *volume, const char *path, mpy__romfs_entry *entry)
{
    image_volume *self = (image_volume *)volume;
    return settle(vm, self, mpy__romfs_find(&self->romfs, mpy__text_of(path), entry));
}

static uint32_t kind_of(const mpy__romfs_entry *entry)
{
    return entry->is_directory ? MPY__MODE_DIRECTORY : MPY__MODE_REGULAR;
}

/* A board gives no permissions. Elsewhere they matter, since shutil.copy() passes them on. */
static mpy__errno image_status(mpy_vm *vm, mpy__volume *self, const char *path,
                               MPY__UNUSED bool follows_links, mpy__file_status *status)
{
    mpy__romfs_entry entry;
    mpy__errno error = find(vm, self, path, &entry);
    uint32_t permissions = mpy__is_board_image(self) ? 0 : entry.is_directory ? 0755 : 0644;
    status->mode = kind_of(&entry) | permissions;
    status->size = (int64_t)entry.contents.size;
    return error;
}

/* On a board, damage just ends the listing. Names that no path can reach are left out. */
static mpy__errno image_list(mpy_vm *vm, mpy__volume *volume, const char *path,
                             mpy__listing *listing)
{
    image_volume *self = (image_volume *)volume;
    mpy__romfs_entry entry;
    mpy__errno error = find(vm, volume, path, &entry);
    if (error || !entry.is_directory)
        return error ? error : MPY__ENOTDIR;
    mpy__text records = entry.contents;
    while (!(error = settle(vm, self, mpy__romfs_next(&self->romfs, &records, &entry))))
        if (mpy__is_file_name(entry.name))
            mpy__listing_add(vm, listing, entry.name, kind_of(&entry), 0,
                             (int64_t)entry.contents.size);
    return error == MPY__ENOENT || mpy__is_board_image(volume) ? 0 : error;
}

static mpy__errno file_read(MPY__UNUSED mpy_vm *vm, mpy__file *self, int64_t offset, char *bytes,
                            size_t capacity, size_t *size)
{
    size_t start = (size_t)MPY__MIN((uint64_t)offset, (uint64_t)self->mapping.size);
    *size = MPY__MIN(self->mapping.size - start, capacity);
    memcpy(bytes, self->mapping.bytes + start, *size);
    return 0;
}

static mpy__errno file_status(MPY__UNUSED mpy_vm *vm, mpy__file *self, mpy__file_status *status)
{
    *status = (mpy__file_status){ .mode = MPY__MODE_REGULAR, .size = (int64_t)self->mapping.size };
    return 0;
}

static mpy__errno image_open(mpy_vm *vm, mpy__volume *volume, const char *path,
                             MPY__UNUSED unsigned flags, MPY__UNUSED uint32_t permissions,
                             mpy__file **file)
{
    static const mpy__file_operations operations = { .read = file_read, .status = file_status };
    const image_volume *self = (image_volume *)volume;
    mpy__romfs_entry entry;
    mpy__errno error = find(vm, volume, path, &entry);
    if (error || entry.is_directory)
        return error ? error : MPY__EISDIR;
    *file = mpy__file_new(vm, &operations, sizeof **file);
    (*file)->mapping = (mpy__view){ (uint8_t *)entry.contents.bytes, entry.contents.size,
                                    self->owner, 'B', false };
    (*file)->holders = 1;
    (*file)->is_constant = self->flags & MPY__IMAGE_IS_CONSTANT;
    (*file)->is_as_on_board = self->flags & MPY__IMAGE_AS_ON_BOARD;
    return 0;
}

static mpy__errno image_measure(MPY__UNUSED mpy_vm *vm, mpy__volume *self,
                                MPY__UNUSED const char *path, mpy__volume_status *status)
{
    status->block_size = 1;
    status->fragment_size = !mpy__is_board_image(self);
    status->blocks = ((image_volume *)self)->romfs.root.size;
    status->longest_name = LONGEST_NAME;
    return 0;
}

static const mpy__volume_operations operations = {
    .status = image_status,
    .list = image_list,
    .open = image_open,
    .measure = image_measure,
};

bool mpy__is_image(const mpy__volume *volume)
{
    return volume && volume->operations == &operations;
}

bool mpy__is_board_image(const mpy__volume *volume)
{
    return mpy__is_image(volume) && ((const image_volume *)volume)->flags & MPY__IMAGE_AS_ON_BOARD;
}

mpy__volume *mpy__image_volume_new(mpy_vm *vm, const mpy__view *image, unsigned flags,
                                   const char **fault)
{
    image_volume *self = mpy__volume_new(vm, NULL, &operations, sizeof *self);
    mpy__romfs_result result =
        mpy__romfs_open((mpy__text){ (const char *)image->bytes, image->size }, &self->romfs);
    self->volume.is_read_only = true;
    self->owner = image->owner;
    self->flags = flags;
    *fault = mpy__romfs_describe(result);
    return settle(vm, self, result) == 0 ? &self->volume : NULL;
}
