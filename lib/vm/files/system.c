/*
 * The system's own files, which MPY_GRANT_FILES gives, and vfs.VfsPosix. As in MicroPython, the
 * root is only put in front of absolute paths, and the working directory is the process's.
 */
#include "object/buffer/bytes.h"
#include "vm/files/mounts.h"

typedef struct system_volume {
    mpy__volume volume;
    const char *root; /* Absolute and with no '/' at its end, so "" for the whole system. */
} system_volume;

static const mpy__volume_operations operations;

const char *mpy__system_path(mpy_vm *vm, const mpy__volume *volume, const char *path)
{
    if (!volume || volume->operations != &operations)
        return NULL;
    const char *root = ((const system_volume *)volume)->root;
    if (!*root || *path != '/')
        return path;
    return mpy__path_join(vm, mpy__text_of(root), mpy__text_of(path + 1));
}

mpy__errno mpy__system_directory(mpy_vm *vm, const mpy__volume *volume, mpy__obj *bytes)
{
    char path[MPY__PATH_CAPACITY];
    mpy__errno error = mpy__platform_working_directory(path);
    if (error)
        return error;
    const char *root = ((const system_volume *)volume)->root;
    size_t size = strlen(root);
    bool is_inside = strncmp(path, root, size) == 0 && (!path[size] || path[size] == '/');
    *bytes = mpy__bytes_new(vm, mpy__text_of(is_inside ? path + size : path));
    return 0;
}

/* Files */

static mpy__descriptor descriptor_of(const mpy__file *file)
{
    return ((const mpy__system_file *)file)->descriptor;
}

static mpy__errno go_to(const mpy__file *file, int64_t offset)
{
    return mpy__platform_seek(descriptor_of(file), offset, MPY__SEEK_SET, &offset);
}

static mpy__errno file_read(MPY__UNUSED mpy_vm *vm, mpy__file *self, int64_t offset, char *bytes,
                            size_t capacity, size_t *size)
{
    mpy__errno error = go_to(self, offset);
    return error ? error : mpy__platform_read(descriptor_of(self), bytes, capacity, size);
}

static mpy__errno file_write(MPY__UNUSED mpy_vm *vm, mpy__file *self, int64_t offset,
                             mpy__text data, size_t *size)
{
    mpy__errno error = go_to(self, offset);
    return error ? error : mpy__platform_write(descriptor_of(self), data, size);
}

static mpy__errno file_status(MPY__UNUSED mpy_vm *vm, mpy__file *self, mpy__file_status *status)
{
    return mpy__platform_open_status(descriptor_of(self), status);
}

static mpy__errno file_truncate(MPY__UNUSED mpy_vm *vm, mpy__file *self, int64_t size)
{
    return mpy__platform_truncate(descriptor_of(self), size);
}

static mpy__errno file_sync(mpy__file *self)
{
    return mpy__platform_sync(descriptor_of(self));
}

static mpy__errno file_close(MPY__UNUSED mpy_vm *vm, mpy__file *self)
{
    return mpy__platform_close(descriptor_of(self));
}

mpy__system_file *mpy__system_file_new(mpy_vm *vm)
{
    static const mpy__file_operations file_operations = { file_read,     file_status, file_write,
                                                          file_truncate, file_sync,   file_close };
    return mpy__file_new(vm, &file_operations, sizeof(mpy__system_file));
}

/* This serves import. Streams use descriptors directly, since those may be pipes or terminals. */
static mpy__errno system_open(mpy_vm *vm, mpy__volume *self, const char *path, unsigned flags,
                              uint32_t permissions, mpy__file **file)
{
    mpy__system_file *opened = mpy__system_file_new(vm);
    mpy__errno error = mpy__platform_open_with(mpy__system_path(vm, self, path), flags, permissions,
                                               &opened->descriptor);
    opened->file.holders = !error;
    *file = &opened->file;
    return error;
}

/* Directories */

typedef struct reading {
    mpy__directory *directory;
    void (*add)(mpy_vm *, mpy__directory *, const mpy__directory_entry *, void *);
    void *context;
} reading;

static void read_entries(mpy_vm *vm, void *context)
{
    const reading *job = context;
    for (;;) {
        mpy__directory_entry entry;
        mpy__check_errno(vm, mpy__platform_read_directory(job->directory, &entry));
        if (!entry.name)
            return;
        job->add(vm, job->directory, &entry, job->context);
    }
}

void mpy__read_directory(mpy_vm *vm, mpy__directory *directory,
                         void (*add)(mpy_vm *, mpy__directory *, const mpy__directory_entry *,
                                     void *),
                         void *context)
{
    mpy__obj exception = mpy__protect(vm, read_entries, &(reading){ directory, add, context });
    mpy__platform_close_directory(directory);
    if (exception)
        mpy__throw(vm, exception);
}

static void add_entry(mpy_vm *vm, mpy__directory *directory, const mpy__directory_entry *entry,
                      void *context)
{
    mpy__listing *listing = context;
    uint32_t kind = listing->has_details ? mpy__platform_entry_kind(directory, entry) : 0;
    mpy__listing_add(vm, listing, mpy__text_of(entry->name), kind, entry->inode, -1);
}

static mpy__errno system_list(mpy_vm *vm, mpy__volume *self, const char *path,
                              mpy__listing *listing)
{
    mpy__directory *directory;
    mpy__errno error =
        mpy__platform_open_directory(*path ? mpy__system_path(vm, self, path) : ".", &directory);
    if (!error)
        mpy__read_directory(vm, directory, add_entry, listing);
    return error;
}

/* The rest */

static mpy__errno system_status(mpy_vm *vm, mpy__volume *self, const char *path, bool follows_links,
                                mpy__file_status *status)
{
    return (follows_links ? mpy__platform_file_status
                          : mpy__platform_link_status)(mpy__system_path(vm, self, path), status);
}

static mpy__errno system_change(mpy_vm *vm, mpy__volume *self, const char *own_path,
                                const mpy__change *change)
{
    const char *path = mpy__system_path(vm, self, own_path);
    switch (change->kind) {
    case MPY__REMOVE_FILE:
        return mpy__platform_remove_file(path);
    case MPY__REMOVE_DIRECTORY:
        return mpy__platform_remove_directory(path);
    case MPY__MAKE_DIRECTORY:
        return mpy__platform_make_directory(path, change->permissions);
    case MPY__RENAME:
        return mpy__platform_rename(mpy__system_path(vm, self, change->source), path);
    case MPY__SET_PERMISSIONS:
        return mpy__platform_set_permissions(path, change->permissions);
    case MPY__SET_TIMES:
        return mpy__platform_set_times(path, change->times);
    case MPY__MAKE_HARD_LINK:
        return mpy__platform_make_hard_link(mpy__system_path(vm, self, change->source), path);
    case MPY__MAKE_SYMBOLIC_LINK:
        break;
    }
    return mpy__platform_make_symbolic_link(change->source, path);
}

static mpy__errno system_measure(mpy_vm *vm, mpy__volume *self, const char *path,
                                 mpy__volume_status *status)
{
    return mpy__platform_volume_status(mpy__system_path(vm, self, path), status);
}

static mpy__errno system_read_link(mpy_vm *vm, mpy__volume *self, const char *path,
                                   mpy__obj *target)
{
    char text[MPY__PATH_CAPACITY];
    mpy__errno error = mpy__platform_read_link(mpy__system_path(vm, self, path), text);
    if (!error)
        *target = mpy__bytes_new(vm, mpy__text_of(text));
    return error;
}

static mpy__errno system_enter(mpy_vm *vm, mpy__volume *self, const char *path)
{
    return mpy__platform_change_directory(mpy__system_path(vm, self, path));
}

static const mpy__volume_operations operations = {
    .status = system_status,
    .list = system_list,
    .open = system_open,
    .change = system_change,
    .measure = system_measure,
    .read_link = system_read_link,
    .enter = system_enter,
};

mpy__volume *mpy__whole_system(void)
{
    /* Nothing writes to it: it is neither the host's mount nor that of any VfsPosix. */
    static const system_volume whole = { { &mpy__type_volume_part, &operations, false, false },
                                         "" };
    return (mpy__volume *)&whole.volume;
}

mpy__volume *mpy__system_volume_new(mpy_vm *vm, const char *root)
{
    mpy__text text = mpy__text_of(root);
    if (*root && *root != '/') {
        mpy__obj base;
        mpy__check_errno(vm, mpy__system_directory(vm, mpy__whole_system(), &base));
        text = mpy__text_of(mpy__path_join(vm, mpy__string_text(mpy__pointer(base)), text));
    }
    while (text.size > 0 && text.bytes[text.size - 1] == '/')
        text.size--;
    const char *own = mpy__path_new(vm, text);
    system_volume *self = mpy__volume_new(vm, NULL, &operations, sizeof *self);
    self->root = own;
    return &self->volume;
}
