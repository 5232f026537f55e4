/*
 * The mount table, and finding the volume that a path leads to.
 *
 * A path is made absolute, its ".." components are resolved in the text, and the deepest mount that
 * holds the result takes it. So ".." never reaches a confined volume.
 */
#include "vm/files/mounts.h"

#include "object/buffer/bytes.h"
#include "vm/files/files.h"

const char *mpy__path_new(mpy_vm *vm, mpy__text text)
{
    char *copy = mpy__new_bytes(vm, text.size + 1);
    mpy__charge_bytes(vm, text.size);
    mpy__bulk_copy(vm, copy, text.bytes, text.size);
    return copy;
}

const char *mpy__path_join(mpy_vm *vm, mpy__text directory, mpy__text name)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write(&out, directory);
    if (directory.size == 0 || directory.bytes[directory.size - 1] != '/')
        mpy__write_byte(&out, '/');
    mpy__write(&out, name);
    return mpy__path_new(vm, mpy__writer_text(&out));
}

static bool is_root(const char *normal)
{
    return normal[1] == '\0';
}

/* What follows the normal path `directory` in `path`: "" or "/...". NULL if it is not in there. */
static const char *rest_after(const char *directory, const char *path)
{
    size_t size = is_root(directory) ? 0 : strlen(directory);
    bool is_inside = strncmp(path, directory, size) == 0 && (!path[size] || path[size] == '/');
    return is_inside ? path + size : NULL;
}

/* The deepest mount that holds a normal path, or NULL. */
static mpy__mount *mount_over(mpy_vm *vm, const char *full)
{
    mpy__mount *deepest = NULL;
    const char *shortest_rest = NULL;
    for (mpy__mount *mount = vm->roots.mounts->first; mount; mount = mount->next) {
        mpy__charge(vm, 1 + strlen(mount->at) / 64);
        const char *rest = rest_after(mount->at, full);
        if (rest && (!deepest || rest > shortest_rest)) {
            deepest = mount;
            shortest_rest = rest;
        }
    }
    return deepest;
}

/* A path in its normal form, and what was lost on the way to that. */
typedef struct route {
    char *full;
    size_t size;
    bool goes_up;       /* It had "..". */
    bool goes_up_mount; /* One of those was inside a mount other than that at "/". */
    bool ends_in_name;  /* And not in '/', "." or "..", which only a directory can. */
} route;

static void go_up(mpy_vm *vm, route *self)
{
    const mpy__mount *mount = vm->roots.mounts && self->size ? mount_over(vm, self->full) : NULL;
    self->goes_up = true;
    self->goes_up_mount |= mount && !is_root(mount->at);
    while (self->size > 0 && self->full[--self->size] != '/')
        ;
}

static void follow(mpy_vm *vm, route *self, const char *path)
{
    for (const char *next = path;; next++) {
        mpy__text name = { next, strcspn(next, "/") };
        mpy__charge(vm, 1);
        self->ends_in_name = mpy__is_file_name(name);
        if (self->ends_in_name) {
            self->full[self->size++] = '/';
            memcpy(self->full + self->size, name.bytes, name.size);
            self->size += name.size;
        } else if (name.size == 2) {
            go_up(vm, self);
        }
        self->full[self->size] = '\0';
        next += name.size;
        if (!*next)
            return;
    }
}

/* A relative `path` starts from the absolute path `base`. */
static mpy__errno find_route(mpy_vm *vm, const char *base, const char *path, route *self)
{
    base = path[0] == '/' ? "" : base;
    size_t size = strlen(base) + strlen(path);
    if (size + 1 >= MPY__PATH_CAPACITY)
        return MPY__ENAMETOOLONG;
    *self = (route){ .full = mpy__new_bytes(vm, size + sizeof "//") };
    follow(vm, self, base);
    follow(vm, self, path);
    if (self->size == 0)
        memcpy(self->full, "/", sizeof "/");
    return 0;
}

/* The table */

static mpy__mount *mount_new(mpy_vm *vm, mpy__mount contents)
{
    mpy__mount *mount = mpy__new(vm, sizeof *mount);
    *mount = contents;
    return mount;
}

mpy__mount_table *mpy__mounts(mpy_vm *vm)
{
    if (vm->roots.mounts)
        return vm->roots.mounts;
    mpy__mount *system =
        vm->grants & MPY_GRANT_FILES
            ? mount_new(vm, (mpy__mount){ .volume = mpy__whole_system(), .at = "/" })
            : NULL;
    mpy__mount_table *table = mpy__new(vm, sizeof *table);
    *table = (mpy__mount_table){ .first = system, .directory = "/", .follows_process = system };
    vm->roots.mounts = table;
    return table;
}

mpy__mount *mpy__mount_at(mpy_vm *vm, const char *path)
{
    route way;
    mpy__mounts(vm);
    if (path[0] != '/' || find_route(vm, "", path, &way) != 0)
        return NULL;
    mpy__mount *mount = mount_over(vm, way.full);
    return mount && strcmp(mount->at, way.full) == 0 ? mount : NULL;
}

/* A script mounts nothing inside another mount, and over nothing that the host put at "/". */
static bool may_cover(mpy_vm *vm, const mpy__mount *outer, const char *at)
{
    if (!is_root(outer->at) || is_root(at))
        return false;
    mpy__place place = mpy__place_of(vm, at);
    return !outer->is_hosts || mpy__files_kind(vm, &place) == 0;
}

/* Nor does what it mounted there earlier stay. */
static void clear_for_host(mpy_vm *vm, const char *at)
{
    for (const mpy__mount *mount = vm->roots.mounts->first; mount; mount = mount->next)
        if (!mount->is_hosts && rest_after(at, mount->at))
            mpy__mount_remove(vm, mount);
}

mpy__errno mpy__mount_add(mpy_vm *vm, mpy__mount mount)
{
    mpy__mount_table *table = mpy__mounts(vm);
    route way;
    mpy__errno error = mount.at[0] == '/' ? find_route(vm, "", mount.at, &way) : MPY__EINVAL;
    if (error)
        return error;
    mount.at = way.full;
    mpy__mount *added = mount_new(vm, mount);
    const mpy__mount *outer = mount_over(vm, mount.at);
    if (outer && !mount.is_hosts && !may_cover(vm, outer, mount.at))
        return MPY__EPERM;
    const mpy__mount *same = mpy__mount_at(vm, mount.at);
    if (same && (same->is_hosts || !mount.is_hosts))
        return MPY__EBUSY;
    if (mount.is_hosts)
        clear_for_host(vm, mount.at);
    mpy__mount **link = &table->first;
    while (*link && !is_root((*link)->at))
        link = &(*link)->next;
    added->next = *link;
    MPY__STORE(vm, *link, added);
    return 0;
}

/* If the working directory goes with it, that becomes the process's again, or else "/". */
void mpy__mount_remove(mpy_vm *vm, const mpy__mount *mount)
{
    mpy__mount_table *table = vm->roots.mounts;
    const mpy__mount *system = NULL;
    for (mpy__mount **link = &table->first; *link; mpy__charge_later(vm, 1)) {
        if (*link == mount) {
            MPY__STORE(vm, *link, mount->next);
            continue;
        }
        if ((*link)->volume == mpy__whole_system() && is_root((*link)->at))
            system = *link;
        link = &(*link)->next;
    }
    if (table->follows_process ? table->follows_process == mount
                               : !is_root(mount->at) && rest_after(mount->at, table->directory)) {
        table->directory = "/";
        MPY__STORE(vm, table->follows_process, system);
    }
}

mpy__text mpy__name_towards(const char *full, const mpy__mount *mount)
{
    const char *rest = rest_after(full, mount->at);
    return rest && *rest ? (mpy__text){ rest + 1, strcspn(rest + 1, "/") } : MPY__TEXT("");
}

bool mpy__leads_to_mount(mpy_vm *vm, const mpy__place *place)
{
    if (!place->full)
        return false;
    for (const mpy__mount *mount = vm->roots.mounts->first; mount; mount = mount->next)
        if (mpy__name_towards(place->full, mount).size != 0)
            return true;
    return is_root(place->full);
}

/* Finding places */

/* A volume's own working directory, as a path in the table. */
static const char *inside(mpy_vm *vm, const mpy__mount *mount, mpy__text own)
{
    if (own.size == 0 || mpy__text_equal(own, MPY__TEXT("/")))
        return mount->at;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    if (!is_root(mount->at) || own.bytes[0] != '/')
        mpy__write_string(&out, mount->at);
    mpy__write(&out, own);
    return mpy__path_new(vm, mpy__writer_text(&out));
}

static mpy__errno find_base(mpy_vm *vm, const char **base)
{
    const mpy__mount *mount = vm->roots.mounts->follows_process;
    *base = vm->roots.mounts->directory;
    if (!mount)
        return 0;
    mpy__obj own;
    mpy__errno error = mpy__system_directory(vm, mount->volume, &own);
    if (!error)
        *base = inside(vm, mount, mpy__string_text(mpy__pointer(own)));
    return error;
}

mpy__errno mpy__working_directory(mpy_vm *vm, mpy__obj *path)
{
    if (!mpy__has_files(vm))
        return MPY__EPERM;
    if (!vm->roots.mounts)
        return mpy__system_directory(vm, mpy__whole_system(), path);
    const char *base;
    mpy__errno error = find_base(vm, &base);
    if (error)
        return error;
    const mpy__mount *mount = is_root(base) ? NULL : mount_over(vm, base);
    mpy__obj object = mount ? mpy__volume_object(mount->volume) : MPY__NULL;
    if (object) {
        mpy__obj own = mpy__call_method(vm, object, MPY_QSTR_getcwd, 0, NULL);
        base = inside(vm, mount, mpy__expect_str(vm, own));
    }
    *path = mpy__bytes_new(vm, mpy__text_of(base));
    return 0;
}

/*
 * For a volume with a working directory of its own: its part of `path` as that was written, or NULL
 * if the volume would understand that differently. Only the system knows where "link/.." is.
 */
static const char *as_written(mpy_vm *vm, const mpy__mount *mount, const char *base,
                              const char *path, const route *way)
{
    if (way->goes_up && (way->goes_up_mount || !is_root(mount->at)))
        return NULL;
    if (path[0] == '/') {
        const char *rest = rest_after(mount->at, path);
        return rest && *rest ? rest : NULL;
    }
    bool is_current = mpy__volume_object(mount->volume)
                          ? mount_over(vm, base) == mount && way->size != 0
                          : vm->roots.mounts->follows_process == mount;
    return is_current ? path : NULL;
}

/* The normal form has lost the difference between "name" and "name/". */
static void check_ending(mpy_vm *vm, mpy__place *place, const route *way)
{
    mpy__file_status status;
    if (!way->ends_in_name && mpy__files_status(vm, place, true, &status) == 0 &&
        (status.mode & MPY__MODE_KIND) != MPY__MODE_DIRECTORY)
        place->error = MPY__ENOTDIR;
}

static mpy__place place_on(const mpy__mount *mount, const char *path)
{
    return (mpy__place){ .volume = mount->volume,
                         .path = path,
                         .mount = mount,
                         .is_read_only = mount->is_read_only || mount->volume->is_read_only };
}

mpy__place mpy__place_of(mpy_vm *vm, const char *path)
{
    if (!mpy__has_files(vm))
        return (mpy__place){ .error = MPY__EPERM };
    if (!vm->roots.mounts)
        return (mpy__place){ .volume = mpy__whole_system(), .path = path };
    const char *base = "";
    if (path[0] != '/' && find_base(vm, &base) != 0)
        return place_on(vm->roots.mounts->follows_process, path); /* It has been removed. */
    route way;
    mpy__errno error = find_route(vm, base, path, &way);
    const mpy__mount *mount = error ? NULL : mount_over(vm, way.full);
    if (!mount)
        return (mpy__place){ .error = error, .full = error ? NULL : way.full };
    const char *rest = rest_after(mount->at, way.full);
    const char *written =
        mount->volume->operations->enter ? as_written(vm, mount, base, path, &way) : NULL;
    mpy__place place = place_on(mount, written ? written : *rest ? rest : "/");
    place.full = way.full;
    if (!mount->volume->operations->enter && *rest)
        check_ending(vm, &place, &way);
    return place;
}

mpy__place mpy__place_in(mpy_vm *vm, mpy__volume *volume, const char *path)
{
    mpy__place place = { .volume = volume, .path = path, .is_read_only = volume->is_read_only };
    if (volume->operations->enter)
        return place;
    route way;
    place.error = find_route(vm, "", path, &way);
    if (!place.error) {
        place.path = way.full;
        check_ending(vm, &place, &way);
    }
    return place;
}
