/*
 * A volume in the heap, with a quota.
 *
 * The quota counts the contents of files, and for each entry its name and ENTRY_COST. A file that
 * is removed while it is open leaves the count, and can grow only to what is free.
 */
#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "vm/clock.h"
#include "vm/files/volume.h"

enum { ENTRY_COST = 128, LONGEST_NAME = 255, SECOND = 1000 * 1000 * 1000 };

typedef struct node {
    const mpy__type *type;
    mpy__dict *entries; /* Nodes by their names as bytes. NULL for a file. */
    char *bytes;        /* Those after `size` are undefined. */
    size_t size;
    size_t capacity;
    uint64_t inode;
    mpy__file_time accessed; /* Only os.utime() changes it. */
    mpy__file_time modified;
    uint32_t permissions; /* They are kept, but not enforced. */
    bool is_removed;
} node;

typedef struct memory_volume {
    mpy__volume volume;
    node *root;
    size_t quota;
    size_t used;
    uint64_t last_inode;
} memory_volume;

typedef struct memory_file {
    mpy__file file;
    memory_volume *volume;
    node *node;
} memory_file;

/* Without a clock that the script may read, every time is 0. */
static mpy__file_time now(mpy_vm *vm)
{
    int64_t time = mpy__may_read_clock(vm) ? mpy__read_clock(vm, MPY__CLOCK_WALL) : 0;
    time = MPY__MAX(time, (int64_t)0);
    return (mpy__file_time){ time / SECOND, (uint32_t)(time % SECOND) };
}

static node *node_new(mpy_vm *vm, memory_volume *self, bool is_directory, uint32_t permissions)
{
    mpy__dict *entries = is_directory ? mpy__dict_new(vm, 0) : NULL;
    mpy__file_time time = now(vm);
    node *made = mpy__new(vm, sizeof *made);
    *made = (node){ &mpy__type_volume_part, entries,          .inode = ++self->last_inode,
                    .accessed = time,       .modified = time, .permissions = permissions & 0777 };
    return made;
}

/* Where a path leads. Only the root has no parent. */
typedef struct position {
    node *parent;
    mpy__obj name;
    node *node; /* NULL if the parent has no such entry. */
} position;

static mpy__errno find(mpy_vm *vm, const mpy__volume *volume, const char *path, position *found)
{
    *found = (position){ .node = ((const memory_volume *)volume)->root };
    for (const char *next = path; next[0] && next[1];) {
        mpy__text name = { next + 1, strcspn(next + 1, "/") };
        if (!found->node || !found->node->entries)
            return found->node ? MPY__ENOTDIR : MPY__ENOENT;
        if (name.size > LONGEST_NAME)
            return MPY__ENAMETOOLONG;
        mpy__charge(vm, 1);
        found->parent = found->node;
        found->name = mpy__bytes_new(vm, name);
        found->node = mpy__pointer(mpy__dict_get(vm, found->parent->entries, found->name));
        next += name.size + 1;
    }
    return 0;
}

static mpy__errno find_existing(mpy_vm *vm, const mpy__volume *volume, const char *path,
                                position *found)
{
    mpy__errno error = find(vm, volume, path, found);
    return error ? error : found->node ? 0 : MPY__ENOENT;
}

static size_t cost_of(const position *entry)
{
    return ENTRY_COST + mpy__string_text(mpy__pointer(entry->name)).size;
}

static mpy__errno create(mpy_vm *vm, memory_volume *self, position *at, bool is_directory,
                         uint32_t permissions)
{
    if (cost_of(at) > self->quota - self->used)
        return MPY__ENOSPC;
    at->node = node_new(vm, self, is_directory, permissions);
    mpy__dict_set(vm, at->parent->entries, at->name, MPY__OBJ(at->node));
    self->used += cost_of(at);
    at->parent->modified = at->node->modified;
    return 0;
}

/* For a node that its directory no longer holds. */
static void refund(memory_volume *self, const position *at)
{
    self->used -= cost_of(at) + at->node->size;
    at->node->is_removed = true;
}

static mpy__file_status status_of(const node *item)
{
    return (mpy__file_status){
        .mode = (item->entries ? MPY__MODE_DIRECTORY : MPY__MODE_REGULAR) | item->permissions,
        .inode = item->inode,
        .link_count = !item->is_removed,
        .size = (int64_t)item->size,
        .accessed = item->accessed,
        .modified = item->modified,
        .changed = item->modified,
    };
}

/* Files */

/* Room doubles as a file grows, but never passes what the quota could allow it. */
static void set_capacity(mpy_vm *vm, node *item, size_t size, size_t largest)
{
    if (size <= item->capacity && size >= item->capacity / 4)
        return;
    size_t capacity = size > item->size ? MPY__MAX(size, MPY__MIN(2 * item->size, largest)) : size;
    char *bytes = capacity ? mpy__new_bytes(vm, capacity) : NULL;
    mpy__charge_bytes(vm, capacity);
    mpy__bulk_copy(vm, bytes, item->bytes, MPY__MIN(size, item->size));
    MPY__STORE(vm, item->bytes, bytes);
    item->capacity = capacity;
}

static mpy__errno resize(mpy_vm *vm, memory_volume *volume, node *item, uint64_t size)
{
    size_t counted = item->is_removed ? 0 : item->size;
    size_t largest = MPY__MAX(volume->quota - volume->used + counted, item->size);
    if (size > largest)
        return MPY__ENOSPC;
    set_capacity(vm, item, (size_t)size, largest);
    if (size > item->size) {
        mpy__charge_bytes(vm, (size_t)size - item->size);
        mpy__bulk_fill(vm, item->bytes + item->size, 0, (size_t)size - item->size);
    }
    if (!item->is_removed)
        volume->used = volume->used - item->size + (size_t)size;
    item->size = (size_t)size;
    item->modified = now(vm);
    return 0;
}

static mpy__errno file_read(MPY__UNUSED mpy_vm *vm, mpy__file *self, int64_t offset, char *bytes,
                            size_t capacity, size_t *size)
{
    const node *item = ((memory_file *)self)->node;
    *size = (uint64_t)offset < item->size ? MPY__MIN(item->size - (size_t)offset, capacity) : 0;
    if (*size > 0)
        memcpy(bytes, item->bytes + offset, *size);
    return 0;
}

static mpy__errno file_write(mpy_vm *vm, mpy__file *file, int64_t offset, mpy__text data,
                             size_t *size)
{
    const memory_file *self = (memory_file *)file;
    uint64_t end = (uint64_t)offset + data.size;
    mpy__errno error =
        resize(vm, self->volume, self->node, MPY__MAX(end, (uint64_t)self->node->size));
    if (!error && data.size > 0)
        memcpy(self->node->bytes + offset, data.bytes, data.size);
    *size = data.size;
    return error;
}

static mpy__errno file_truncate(mpy_vm *vm, mpy__file *file, int64_t size)
{
    const memory_file *self = (memory_file *)file;
    return resize(vm, self->volume, self->node, (uint64_t)size);
}

static mpy__errno file_status(MPY__UNUSED mpy_vm *vm, mpy__file *self, mpy__file_status *status)
{
    *status = status_of(((memory_file *)self)->node);
    return 0;
}

/* The volume */

static mpy__errno memory_open(mpy_vm *vm, mpy__volume *volume, const char *path, unsigned flags,
                              uint32_t permissions, mpy__file **file)
{
    static const mpy__file_operations operations = {
        .read = file_read, .status = file_status, .write = file_write, .truncate = file_truncate
    };
    memory_volume *self = (memory_volume *)volume;
    position at;
    mpy__errno error = find(vm, volume, path, &at);
    if (!error && !at.node)
        error = create(vm, self, &at, false, permissions & ~UINT32_C(022));
    else if (!error && flags & MPY__OPEN_TRUNCATE)
        error = resize(vm, self, at.node, 0);
    if (error)
        return error;
    memory_file *opened = mpy__file_new(vm, &operations, sizeof *opened);
    opened->file.holders = 1;
    opened->volume = self;
    opened->node = at.node;
    *file = &opened->file;
    return 0;
}

static mpy__errno memory_status(mpy_vm *vm, mpy__volume *self, const char *path,
                                MPY__UNUSED bool follows_links, mpy__file_status *status)
{
    position at;
    mpy__errno error = find_existing(vm, self, path, &at);
    if (!error)
        *status = status_of(at.node);
    return error;
}

static mpy__errno memory_names(mpy_vm *vm, mpy__volume *self, const char *path, mpy__list *names)
{
    position at;
    mpy__errno error = find_existing(vm, self, path, &at);
    if (!error)
        mpy__list_extend(vm, names, MPY__OBJ(at.node->entries));
    return error;
}

static mpy__errno rename_to(mpy_vm *vm, memory_volume *self, const char *path, const position *to)
{
    position from;
    mpy__errno error = find_existing(vm, &self->volume, path, &from);
    if (error || from.node == to->node)
        return error;
    if (!to->node && cost_of(to) > self->quota - self->used + cost_of(&from))
        return MPY__ENOSPC;
    mpy__dict_set(vm, to->parent->entries, to->name, MPY__OBJ(from.node));
    mpy__dict_remove(vm, from.parent->entries, from.name);
    if (to->node)
        refund(self, to);
    self->used = self->used - cost_of(&from) + cost_of(to);
    from.parent->modified = to->parent->modified = now(vm);
    return 0;
}

static mpy__errno memory_change(mpy_vm *vm, mpy__volume *volume, const char *path,
                                const mpy__change *change)
{
    memory_volume *self = (memory_volume *)volume;
    position at;
    mpy__errno error = find(vm, volume, path, &at);
    if (error)
        return error;
    switch (change->kind) {
    case MPY__REMOVE_FILE:
    case MPY__REMOVE_DIRECTORY:
        mpy__dict_remove(vm, at.parent->entries, at.name);
        refund(self, &at);
        at.parent->modified = now(vm);
        return 0;
    case MPY__MAKE_DIRECTORY:
        return create(vm, self, &at, true, change->permissions & ~UINT32_C(022));
    case MPY__RENAME:
        return rename_to(vm, self, change->source, &at);
    case MPY__SET_PERMISSIONS:
        at.node->permissions = change->permissions & 0777;
        return 0;
    case MPY__SET_TIMES:
        at.node->accessed = change->times ? change->times[0] : now(vm);
        at.node->modified = change->times ? change->times[1] : at.node->accessed;
        return 0;
    case MPY__MAKE_HARD_LINK:
    case MPY__MAKE_SYMBOLIC_LINK:
        break;
    }
    return MPY__EPERM;
}

static mpy__errno memory_measure(mpy_vm *vm, mpy__volume *volume, const char *path,
                                 mpy__volume_status *status)
{
    const memory_volume *self = (memory_volume *)volume;
    status->block_size = status->fragment_size = 1;
    status->blocks = self->quota;
    status->free_blocks = status->available_blocks = self->quota - self->used;
    return find_existing(vm, volume, path, &(position){ 0 });
}

mpy__volume *mpy__memory_volume_new(mpy_vm *vm, size_t quota)
{
    static const mpy__volume_operations operations = {
        .status = memory_status,
        .names = memory_names,
        .open = memory_open,
        .change = memory_change,
        .measure = memory_measure,
        .wants_checks = true,
    };
    memory_volume *self = mpy__volume_new(vm, NULL, &operations, sizeof *self);
    self->quota = MPY__MIN(quota, SIZE_MAX / 4);
    MPY__STORE(vm, self->root, node_new(vm, self, true, 0755));
    return &self->volume;
}
