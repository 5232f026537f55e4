/* Operations on places: what all volumes have in common, and the directories between mounts. */
#include "vm/files/files.h"

#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "object/number/int.h"
#include "object/text/codec/codec.h"

/* So that a script cannot use up the descriptors of its host's process. */
enum { MOST_OPEN_FILES = 128 };

const mpy__type mpy__type_volume_part = { .type = &mpy__type_type, .name = MPY_QSTR_object };

void *mpy__volume_new(mpy_vm *vm, const mpy__type *type, const mpy__volume_operations *operations,
                      size_t size)
{
    mpy__volume *self = mpy__object_new(vm, type ? type : &mpy__type_volume_part, size);
    self->operations = operations;
    return self;
}

static mpy__errno unreachable(const mpy__place *place)
{
    if (place->error)
        return place->error;
    return !place->volume ? MPY__ENOENT : place->volume->is_withdrawn ? MPY__ENODEV : 0;
}

/* Status */

static mpy__errno status_in(mpy_vm *vm, mpy__volume *volume, const char *path, bool follows_links,
                            mpy__file_status *status)
{
    *status = (mpy__file_status){ 0 };
    if (volume->is_withdrawn)
        return MPY__ENODEV;
    return volume->operations->status(vm, volume, path, follows_links, status);
}

/* As on a board, a file system in Python is not asked about "/". */
mpy__errno mpy__files_status(mpy_vm *vm, const mpy__place *place, bool follows_links,
                             mpy__file_status *status)
{
    mpy__errno error = unreachable(place);
    bool is_on_the_way = mpy__leads_to_mount(vm, place);
    if (!error && !(is_on_the_way && mpy__volume_object(place->volume))) {
        error = status_in(vm, place->volume, place->path, follows_links, status);
        if (!error)
            return 0;
    }
    *status = (mpy__file_status){ .mode = MPY__MODE_DIRECTORY };
    return is_on_the_way ? 0 : error;
}

typedef struct inquiry {
    const mpy__place *place;
    uint32_t kind;
} inquiry;

static void find_kind(mpy_vm *vm, void *context)
{
    inquiry *job = context;
    mpy__file_status status;
    if (mpy__files_status(vm, job->place, true, &status) == 0)
        job->kind = status.mode & MPY__MODE_KIND;
}

uint32_t mpy__files_kind(mpy_vm *vm, const mpy__place *place)
{
    inquiry job = { place, 0 };
    mpy__catch(vm, &mpy__type_OSError, find_kind, &job);
    return job.kind;
}

/* 0 for a directory, ENOTDIR for anything else, or why there is nothing. */
static mpy__errno require_directory(mpy_vm *vm, mpy__volume *volume, const char *path)
{
    mpy__file_status status;
    mpy__errno error = status_in(vm, volume, path, true, &status);
    return error ? error : (status.mode & MPY__MODE_KIND) == MPY__MODE_DIRECTORY ? 0 : MPY__ENOTDIR;
}

mpy__errno mpy__files_measure(mpy_vm *vm, const mpy__place *place, mpy__volume_status *status)
{
    *status = (mpy__volume_status){ .longest_name = 255 };
    mpy__errno error = unreachable(place);
    if (error || !place->volume->operations->measure)
        return mpy__leads_to_mount(vm, place) ? 0 : error;
    return place->volume->operations->measure(vm, place->volume, place->path, status);
}

mpy__errno mpy__files_read_link(mpy_vm *vm, const mpy__place *place, mpy__obj *target)
{
    if (!unreachable(place) && place->volume->operations->read_link)
        return place->volume->operations->read_link(vm, place->volume, place->path, target);
    mpy__errno error = mpy__files_status(vm, place, false, &(mpy__file_status){ 0 });
    return error ? error : MPY__EINVAL;
}

/* Listing */

bool mpy__is_file_name(mpy__text name)
{
    bool is_dots = name.size <= 2 && memcmp(name.bytes, "..", name.size) == 0;
    return !is_dots && !memchr(name.bytes, '/', name.size) && !memchr(name.bytes, 0, name.size);
}

mpy__obj mpy__file_name_new(mpy_vm *vm, mpy__text name, bool as_bytes)
{
    if (as_bytes)
        return mpy__bytes_new(vm, name);
    if (mpy__dialect_lists_loosely(vm->dialect))
        return mpy__str_decode_lossy(vm, name);
    return mpy__codec_str(vm, (mpy__codec){ MPY__UTF8, MPY_QSTR_surrogateescape }, name);
}

void mpy__listing_add(mpy_vm *vm, mpy__listing *listing, mpy__text name, uint32_t kind,
                      uint64_t inode, int64_t size)
{
    mpy__charge(vm, 1);
    mpy__obj entry = mpy__file_name_new(vm, name, listing->has_bytes_names);
    if (listing->has_details) {
        mpy__obj items[] = { entry, mpy__small(kind), mpy__int_from_unsigned(vm, inode),
                             mpy__int_new(vm, size) };
        entry = mpy__tuple_new(vm, MPY__COUNT(items) - (size < 0), items);
    }
    mpy__list_append(vm, listing->entries, entry);
}

static mpy__errno names_in(mpy_vm *vm, mpy__volume *volume, const char *path, mpy__list **names)
{
    *names = mpy__list_new(vm, 0, NULL);
    mpy__errno error = volume->operations->wants_checks ? require_directory(vm, volume, path) : 0;
    return error ? error : volume->operations->names(vm, volume, path, *names);
}

static mpy__errno list_in(mpy_vm *vm, mpy__volume *volume, const char *path, mpy__listing *listing)
{
    if (volume->operations->list)
        return volume->operations->list(vm, volume, path, listing);
    mpy__list *names;
    mpy__errno error = names_in(vm, volume, path, &names);
    mpy__list_sort(vm, names, MPY__NONE, false);
    for (size_t i = 0; !error && i < names->count; i++) {
        mpy__text name = mpy__string_text(mpy__pointer(names->items[i]));
        mpy__file_status status = { 0 }; /* A link that leads nowhere has no kind. */
        if (listing->has_details &&
            status_in(vm, volume, mpy__path_join(vm, mpy__text_of(path), name), true, &status))
            status = (mpy__file_status){ 0 };
        mpy__listing_add(vm, listing, name, status.mode & MPY__MODE_KIND, status.inode, -1);
    }
    return error;
}

/* Returns their names, as the keys of a dict. */
static mpy__dict *list_mounts(mpy_vm *vm, const char *full, mpy__listing *listing)
{
    mpy__dict *names = mpy__dict_new(vm, 0);
    for (const mpy__mount *mount = vm->roots.mounts->first; mount; mount = mount->next) {
        mpy__text name = mpy__name_towards(full, mount);
        mpy__obj key = mpy__file_name_new(vm, name, listing->has_bytes_names);
        if (name.size == 0 || mpy__dict_get(vm, names, key))
            continue;
        mpy__dict_set(vm, names, key, MPY__NONE);
        mpy__listing_add(vm, listing, name, MPY__MODE_DIRECTORY, 0, -1);
    }
    return names;
}

mpy__errno mpy__files_list(mpy_vm *vm, const mpy__place *place, mpy__listing *listing)
{
    mpy__errno error = unreachable(place);
    if (!mpy__leads_to_mount(vm, place))
        return error ? error : list_in(vm, place->volume, place->path, listing);
    const mpy__dict *hidden = list_mounts(vm, place->full, listing);
    mpy__listing own = *listing;
    own.entries = mpy__list_new(vm, 0, NULL);
    error = error ? error : list_in(vm, place->volume, place->path, &own);
    for (size_t i = 0; i < own.entries->count; i++) {
        mpy__obj entry = own.entries->items[i];
        mpy__obj name = own.has_details ? mpy__get_item(vm, entry, MPY__SMALL(0)) : entry;
        if (!mpy__dict_get(vm, hidden, name))
            mpy__list_append(vm, listing->entries, entry);
    }
    return error == MPY__ENOENT || error == MPY__ENOTDIR ? 0 : error;
}

/* Changing */

static mpy__errno require_parent(mpy_vm *vm, mpy__volume *volume, const char *path)
{
    size_t size = (size_t)(strrchr(path, '/') - path);
    return require_directory(vm, volume, size ? mpy__path_new(vm, (mpy__text){ path, size }) : "/");
}

static mpy__errno require_empty(mpy_vm *vm, mpy__volume *volume, const char *path)
{
    mpy__list *names;
    mpy__errno error = names_in(vm, volume, path, &names);
    return error ? error : names->count != 0 ? MPY__ENOTEMPTY : 0;
}

static bool is_beneath(const char *path, const char *directory)
{
    size_t size = strlen(directory);
    return strncmp(path, directory, size) == 0 && path[size] == '/';
}

/* A directory replaces only an empty directory, and a file only a file. */
static mpy__errno check_target(mpy_vm *vm, mpy__volume *volume, const char *to, bool is_directory)
{
    mpy__errno error = (is_directory ? require_empty : require_directory)(vm, volume, to);
    if (error == MPY__ENOENT || (!is_directory && error == MPY__ENOTDIR))
        return 0;
    return is_directory || error ? error : MPY__EISDIR;
}

static mpy__errno check_rename(mpy_vm *vm, mpy__volume *volume, const char *from, const char *to)
{
    mpy__errno error = require_parent(vm, volume, from);
    if (error || (error = require_parent(vm, volume, to)))
        return error;
    error = require_directory(vm, volume, from);
    if (error && error != MPY__ENOTDIR)
        return error;
    if (is_beneath(to, from) || is_beneath(from, to))
        return is_beneath(to, from) ? MPY__EINVAL : MPY__ENOTEMPTY;
    return strcmp(from, to) == 0 ? 0 : check_target(vm, volume, to, !error);
}

/* POSIX's rules, for a volume that wants checks. */
static mpy__errno check_change(mpy_vm *vm, mpy__volume *volume, const char *path,
                               const mpy__change *change)
{
    if (change->kind == MPY__RENAME)
        return check_rename(vm, volume, change->source, path);
    if (change->kind == MPY__REMOVE_DIRECTORY)
        return require_empty(vm, volume, path);
    mpy__file_status status;
    mpy__errno error = status_in(vm, volume, path, false, &status);
    if (change->kind == MPY__MAKE_DIRECTORY)
        return !error                 ? MPY__EEXIST
               : error == MPY__ENOENT ? require_parent(vm, volume, path)
                                      : error;
    bool is_directory = !error && (status.mode & MPY__MODE_KIND) == MPY__MODE_DIRECTORY;
    return change->kind == MPY__REMOVE_FILE && is_directory ? MPY__EISDIR : error;
}

/* Is it a directory that exists because of the table, and so cannot be made or taken away? */
static bool is_fixed(mpy_vm *vm, const mpy__place *place)
{
    if (place->full)
        return mpy__leads_to_mount(vm, place) ||
               (place->mount && strcmp(place->full, place->mount->at) == 0);
    return place->volume && !place->volume->operations->enter && strcmp(place->path, "/") == 0;
}

static mpy__errno check_source(mpy_vm *vm, const mpy__place *place, const mpy__place *source)
{
    mpy__errno error = is_fixed(vm, source) ? MPY__EBUSY : unreachable(source);
    if (error || (source->volume == place->volume && source->mount == place->mount))
        return error;
    /* A board gives EPERM, and has no mounts of a host's. */
    bool is_scripts =
        place->mount && source->mount && !place->mount->is_hosts && !source->mount->is_hosts;
    return is_scripts ? MPY__EPERM : MPY__EXDEV;
}

/* Why nothing can be written there. The directories between mounts are read-only. */
static mpy__errno unwritable(const mpy__place *place)
{
    if (!place->error && !place->volume)
        return MPY__EROFS;
    return unreachable(place) ? unreachable(place) : place->is_read_only ? MPY__EROFS : 0;
}

mpy__errno mpy__files_change(mpy_vm *vm, const mpy__place *place, const mpy__place *source,
                             mpy__change change)
{
    bool is_attribute = change.kind == MPY__SET_PERMISSIONS || change.kind == MPY__SET_TIMES;
    if (!is_attribute && is_fixed(vm, place))
        return change.kind == MPY__MAKE_DIRECTORY ? MPY__EEXIST : MPY__EBUSY;
    mpy__errno error = source ? check_source(vm, place, source) : 0;
    if (!error && !place->volume && !source && change.kind != MPY__MAKE_DIRECTORY)
        error = mpy__files_status(vm, place, false, &(mpy__file_status){ 0 });
    if (error || (error = unwritable(place)))
        return error;
    const mpy__volume_operations *operations = place->volume->operations;
    change.source = source ? source->path : change.source;
    if (operations->wants_checks && change.kind < MPY__MAKE_HARD_LINK)
        error = check_change(vm, place->volume, place->path, &change);
    return error ? error : operations->change(vm, place->volume, place->path, &change);
}

mpy__errno mpy__files_enter(mpy_vm *vm, const mpy__place *place)
{
    mpy__volume *volume = place->volume;
    mpy__errno error = unreachable(place);
    if (!error && volume->operations->enter)
        error = volume->operations->enter(vm, volume, place->path);
    else if (!error)
        error = require_directory(vm, volume, place->path);
    if (!error && mpy__is_board_image(volume) && strcmp(place->path, "/") != 0)
        error = MPY__EOPNOTSUPP;
    if (!place->full || (error && !(error == MPY__ENOENT && mpy__leads_to_mount(vm, place))))
        return error;
    bool is_system = !error && mpy__system_path(vm, volume, "");
    MPY__STORE(vm, vm->roots.mounts->directory, place->full);
    MPY__STORE(vm, vm->roots.mounts->follows_process, is_system ? place->mount : NULL);
    return 0;
}

/* Opening */

mpy__errno mpy__files_may_open(mpy_vm *vm, const mpy__place *place, unsigned flags)
{
    enum { CHANGES = MPY__OPEN_WRITE | MPY__OPEN_CREATE | MPY__OPEN_TRUNCATE };
    if (mpy__leads_to_mount(vm, place))
        return MPY__EISDIR;
    return flags & CHANGES ? unwritable(place) : unreachable(place);
}

static mpy__errno check_open(mpy_vm *vm, mpy__volume *volume, const char *path, unsigned flags)
{
    mpy__file_status status;
    mpy__errno error = status_in(vm, volume, path, true, &status);
    if (error)
        return error == MPY__ENOENT && flags & MPY__OPEN_CREATE ? require_parent(vm, volume, path)
                                                                : error;
    if (flags & MPY__OPEN_CREATE && flags & MPY__OPEN_EXCLUSIVE)
        return MPY__EEXIST;
    return (status.mode & MPY__MODE_KIND) == MPY__MODE_DIRECTORY ? MPY__EISDIR : 0;
}

/* Only the host's volumes have a type of their own, as only they hold anything outside the heap. */
static bool has_room(mpy_vm *vm, const mpy__volume *volume)
{
    if (!volume->type->release)
        return true;
    if (vm->roots.mounts->open_files >= MOST_OPEN_FILES)
        mpy__gc_collect(&vm->heap); /* Some of them may be garbage. */
    return vm->roots.mounts->open_files < MOST_OPEN_FILES;
}

mpy__errno mpy__files_open(mpy_vm *vm, const mpy__place *place, unsigned flags,
                           uint32_t permissions, mpy__file **file)
{
    mpy__volume *volume = place->volume;
    mpy__errno error = mpy__files_may_open(vm, place, flags);
    if (error || !volume->operations->open)
        return error ? error : MPY__EOPNOTSUPP;
    if (!has_room(vm, volume))
        return MPY__EMFILE;
    if (volume->operations->wants_checks && (error = check_open(vm, volume, place->path, flags)))
        return error;
    if ((error = volume->operations->open(vm, volume, place->path, flags, permissions, file)))
        return error;
    (*file)->flags = flags;
    (*file)->is_counted = volume->type->release;
    if ((*file)->is_counted)
        vm->roots.mounts->open_files++;
    if (flags & MPY__OPEN_APPEND)
        mpy__file_seek(vm, *file, 0, MPY__SEEK_END, &(int64_t){ 0 });
    return 0;
}
