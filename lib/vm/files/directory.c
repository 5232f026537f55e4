/*
 * A directory of the system's that the host has mounted, and that nothing leads out of.
 *
 * The system is never given a path, only one name in a directory that is already open, and it
 * follows no link. So no change to the tree can redirect a call between a check and its use. Links
 * are read and followed here, as long as they stay inside. Nothing raises while a directory is
 * open.
 */
#include "object/buffer/bytes.h"
#include "platform/beneath.h"
#include "vm/files/volume.h"

enum {
    MOST_LINKS = 40,
    MOST_NAMES = 4096, /* In one walk, however often it starts again. */
    /* A script makes nothing that runs with its host's identity. */
    PLAIN_PERMISSIONS = 0777,
};

typedef struct directory_volume {
    mpy__volume volume;
    mpy__descriptor root;
    bool is_open;
} directory_volume;

/* The start of `text` has the real directories walked so far, and its end the rest of the path. */
typedef struct walk {
    mpy__descriptor root;
    mpy__entry *entry;
    size_t done; /* As "a/b/". */
    size_t next;
    size_t links;
    char text[MPY__PATH_CAPACITY];
} walk;

static void leave(mpy__descriptor root, mpy__entry *entry)
{
    if (entry->directory != root)
        mpy__platform_close(entry->directory);
    entry->directory = root;
}

/* Moves the next name into the entry. At the end of the path that is ".". */
static mpy__errno take_name(walk *self, bool *is_last)
{
    self->next += strspn(self->text + self->next, "/");
    const char *name = self->text + self->next;
    size_t size = strcspn(name, "/");
    if (size >= sizeof self->entry->name)
        return MPY__ENAMETOOLONG;
    memcpy(self->entry->name, size ? name : ".", MPY__MAX(size, (size_t)1));
    self->entry->name[MPY__MAX(size, (size_t)1)] = '\0';
    self->next += size;
    *is_last = name[size] == '\0';
    return 0;
}

/* The system's ".." could be outside by now, so the walk starts again, less its last directory. */
static mpy__errno go_up(walk *self)
{
    if (self->done == 0)
        return MPY__EACCES;
    do
        self->done--;
    while (self->done > 0 && self->text[self->done - 1] != '/');
    self->next -= self->done;
    memmove(self->text + self->next, self->text, self->done);
    self->done = 0;
    leave(self->root, self->entry);
    return 0;
}

static mpy__errno go_down(walk *self)
{
    size_t size = strlen(self->entry->name);
    if (size + 1 > self->next - self->done)
        return MPY__ENAMETOOLONG;
    mpy__descriptor inner;
    mpy__errno error = mpy__platform_enter(self->entry, &inner);
    if (error)
        return error;
    leave(self->root, self->entry);
    self->entry->directory = inner;
    memcpy(self->text + self->done, self->entry->name, size);
    self->done += size;
    self->text[self->done++] = '/';
    return 0;
}

/* Puts the target of the entry in front of the rest of the path. False if it is not a link. */
static bool follow_link(walk *self, mpy__errno *error)
{
    char *target = self->text + self->done;
    size_t size;
    if (mpy__platform_read_link_at(self->entry, target, self->next - self->done, &size) != 0)
        return false;
    *error = ++self->links > MOST_LINKS    ? MPY__ELOOP
             : size == 0 || *target == '/' ? MPY__EACCES
                                           : 0;
    self->next -= size;
    memmove(self->text + self->next, target, size);
    return true;
}

static mpy__errno walk_on(mpy_vm *vm, walk *self, bool follows_last)
{
    for (size_t count = 0; count < MOST_NAMES; count++) {
        mpy__charge_later(vm, MPY__FILE_CALL_STEPS);
        bool is_last;
        mpy__errno error = take_name(self, &is_last);
        if (error)
            return error;
        if (strcmp(self->entry->name, "..") == 0) {
            error = go_up(self);
        } else if (is_last) {
            if (!follows_last || !follow_link(self, &error))
                return 0;
        } else if (strcmp(self->entry->name, ".") != 0 && (error = go_down(self))) {
            follow_link(self, &error);
        }
        if (error)
            return error;
    }
    return MPY__ELOOP;
}

/* Finds the entry that a path leads to. Call leave() afterwards, even if it fails. */
static MPY__NOINLINE mpy__errno reach(mpy_vm *vm, const mpy__volume *volume, const char *path,
                                      bool follows_last, mpy__entry *entry)
{
    walk self = { .root = ((const directory_volume *)volume)->root, .entry = entry };
    entry->directory = self.root;
    size_t size = strlen(path) + 1;
    if (size > sizeof self.text)
        return MPY__ENAMETOOLONG;
    self.next = sizeof self.text - size;
    memcpy(self.text + self.next, path, size);
    return walk_on(vm, &self, follows_last);
}

static mpy__errno finish(const mpy__volume *volume, mpy__entry *entry, mpy__errno error)
{
    leave(((const directory_volume *)volume)->root, entry);
    return error;
}

static mpy__errno directory_status(mpy_vm *vm, mpy__volume *self, const char *path,
                                   bool follows_links, mpy__file_status *status)
{
    mpy__entry entry;
    mpy__charge(vm, 1);
    mpy__errno error = reach(vm, self, path, follows_links, &entry);
    return finish(self, &entry, error ? error : mpy__platform_status_at(&entry, status));
}

static void add_name(mpy_vm *vm, MPY__UNUSED mpy__directory *directory,
                     const mpy__directory_entry *entry, void *names)
{
    mpy__charge(vm, 1);
    mpy__list_append(vm, names, mpy__bytes_new(vm, mpy__text_of(entry->name)));
}

static mpy__errno directory_names(mpy_vm *vm, mpy__volume *self, const char *path, mpy__list *names)
{
    mpy__entry entry;
    mpy__directory *directory = NULL;
    mpy__errno error = reach(vm, self, path, true, &entry);
    error =
        finish(self, &entry, error ? error : mpy__platform_open_directory_at(&entry, &directory));
    if (!error)
        mpy__read_directory(vm, directory, add_name, names);
    return error;
}

static mpy__errno directory_open(mpy_vm *vm, mpy__volume *self, const char *path, unsigned flags,
                                 uint32_t permissions, mpy__file **file)
{
    mpy__system_file *opened = mpy__system_file_new(vm);
    mpy__entry entry;
    mpy__errno error = reach(vm, self, path, !(flags & MPY__OPEN_EXCLUSIVE), &entry);
    if (!error)
        error = mpy__platform_open_at(&entry, flags, permissions & PLAIN_PERMISSIONS,
                                      &opened->descriptor);
    opened->file.holders = !error;
    *file = &opened->file;
    return finish(self, &entry, error);
}

static mpy__errno rename_to(mpy_vm *vm, const mpy__volume *self, const mpy__entry *from,
                            const char *path)
{
    mpy__entry to;
    mpy__errno error = reach(vm, self, path, false, &to);
    return finish(self, &to, error ? error : mpy__platform_rename_at(from, &to));
}

/* `entry` is where `path` leads, or for a renaming what is renamed to it. */
static mpy__errno apply(mpy_vm *vm, const mpy__volume *self, const mpy__entry *entry,
                        const char *path, const mpy__change *change)
{
    uint32_t permissions = change->permissions & PLAIN_PERMISSIONS;
    switch (change->kind) {
    case MPY__REMOVE_FILE:
    case MPY__REMOVE_DIRECTORY:
        return mpy__platform_remove_at(entry, change->kind == MPY__REMOVE_DIRECTORY);
    case MPY__MAKE_DIRECTORY:
        return mpy__platform_make_directory_at(entry, permissions);
    case MPY__RENAME:
        return rename_to(vm, self, entry, path);
    case MPY__SET_PERMISSIONS:
        return mpy__platform_set_permissions_at(entry, permissions);
    case MPY__SET_TIMES:
        return mpy__platform_set_times_at(entry, change->times);
    case MPY__MAKE_HARD_LINK:
    case MPY__MAKE_SYMBOLIC_LINK:
        break;
    }
    return MPY__EPERM; /* The host's own code might follow a link that a script had left for it. */
}

static mpy__errno directory_change(mpy_vm *vm, mpy__volume *self, const char *path,
                                   const mpy__change *change)
{
    bool follows = change->kind == MPY__SET_PERMISSIONS || change->kind == MPY__SET_TIMES;
    mpy__entry entry;
    mpy__errno error =
        reach(vm, self, change->kind == MPY__RENAME ? change->source : path, follows, &entry);
    return finish(self, &entry, error ? error : apply(vm, self, &entry, path, change));
}

static mpy__errno directory_measure(mpy_vm *vm, mpy__volume *self, const char *path,
                                    mpy__volume_status *status)
{
    mpy__errno error = directory_status(vm, self, path, true, &(mpy__file_status){ 0 });
    return error ? error : mpy__platform_volume_status_at(((directory_volume *)self)->root, status);
}

static mpy__errno directory_read_link(mpy_vm *vm, mpy__volume *self, const char *path,
                                      mpy__obj *target)
{
    char *text = mpy__new_bytes(vm, MPY__PATH_CAPACITY);
    size_t size = 0;
    mpy__entry entry;
    mpy__errno error = reach(vm, self, path, false, &entry);
    if (!error)
        error = mpy__platform_read_link_at(&entry, text, MPY__PATH_CAPACITY, &size);
    finish(self, &entry, error);
    *target = mpy__bytes_new(vm, (mpy__text){ text, size });
    return error;
}

static void directory_release(MPY__UNUSED mpy_vm *vm, void *block)
{
    directory_volume *self = block;
    if (self->is_open)
        mpy__platform_close(self->root);
    self->is_open = false;
}

mpy__errno mpy__directory_volume_new(mpy_vm *vm, const char *path, mpy__volume **volume)
{
    static const mpy__type type = { &mpy__type_type, MPY_QSTR_object,
                                    .release = directory_release };
    static const mpy__volume_operations operations = {
        .status = directory_status,
        .names = directory_names,
        .open = directory_open,
        .change = directory_change,
        .measure = directory_measure,
        .read_link = directory_read_link,
    };
    directory_volume *self = mpy__volume_new(vm, &type, &operations, sizeof *self);
    mpy__errno error = mpy__platform_open_root(path, &self->root);
    self->is_open = !error;
    *volume = &self->volume;
    return error;
}
