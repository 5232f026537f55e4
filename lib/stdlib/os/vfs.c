/* The vfs module: mounting, and the objects that stand for volumes. */
#include "format/image/romfs.h"
#include "object/number/int.h"
#include "stdlib/io/file.h"
#include "stdlib/modules.h"
#include "stdlib/os/paths.h"
#include "stdlib/os/status.h"

typedef struct file_system {
    const mpy__type *type;
    mpy__volume *volume;
    bool is_read_only; /* As mount() was last told. */
} file_system;

/* The first is the base of the other two. */
static const mpy__type base_type;
static const mpy__type posix_type;
static const mpy__type rom_type;

static mpy__obj file_system_new(mpy_vm *vm, const mpy__type *type, mpy__volume *volume)
{
    file_system *self = mpy__object_new(vm, type, sizeof *self);
    self->volume = volume;
    return MPY__OBJ(self);
}

/* Methods */

static mpy__place place_in(mpy_vm *vm, mpy__obj object, mpy__obj path)
{
    const file_system *self = mpy__expect(vm, object, &base_type);
    mpy__place place = mpy__place_in(vm, self->volume, mpy__expect_path(vm, path));
    place.is_read_only |= self->is_read_only;
    return place;
}

/* mount(readonly, mkfs) */
static mpy__obj method_mount(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    file_system *self = mpy__expect(vm, argv[0], &base_type);
    mpy__check_errno(vm, mpy__is_true(vm, argv[2]) ? MPY__EPERM : 0);
    self->is_read_only = mpy__is_true(vm, argv[1]);
    return MPY__NONE;
}

static mpy__obj method_umount(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &base_type);
    return MPY__NONE;
}

static mpy__obj method_open(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__place place = place_in(vm, argv[0], argv[1]);
    return mpy__open_at(vm, &place, argv[1], argv[2]);
}

static mpy__obj method_ilistdir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__place place = place_in(vm, argv[0], argv[1]);
    return mpy__iter(vm, mpy__os_list(vm, &place, argv[1], true));
}

static mpy__obj method_stat(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__place place = place_in(vm, argv[0], argv[1]);
    return MPY__OBJ(mpy__tuple_from(vm, mpy__os_status_at(vm, &place, argv[1], true)));
}

static mpy__obj method_statvfs(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__place place = place_in(vm, argv[0], argv[1]);
    return MPY__OBJ(mpy__tuple_from(vm, mpy__os_volume_status_at(vm, &place, argv[1])));
}

static mpy__obj method_chdir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__place place = place_in(vm, argv[0], argv[1]);
    return mpy__none_unless_failed(vm, mpy__files_enter(vm, &place), argv[1]);
}

static mpy__obj method_getcwd(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const file_system *self = mpy__expect(vm, argv[0], &base_type);
    if (!self->volume->operations->enter)
        return mpy__str_of_ascii('/');
    mpy__obj path;
    mpy__check_errno(vm, mpy__system_directory(vm, self->volume, &path));
    return mpy__file_name_new(vm, mpy__expect_data(vm, path), false);
}

static mpy__obj apply(mpy_vm *vm, const mpy__obj *argv, mpy__change_kind kind)
{
    mpy__place place = place_in(vm, argv[0], argv[1]);
    mpy__change change = { .kind = kind, .permissions = 0777 };
    return mpy__none_unless_failed(vm, mpy__files_change(vm, &place, NULL, change), argv[1]);
}

static mpy__obj method_mkdir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return apply(vm, argv, MPY__MAKE_DIRECTORY);
}

static mpy__obj method_remove(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return apply(vm, argv, MPY__REMOVE_FILE);
}

static mpy__obj method_rmdir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return apply(vm, argv, MPY__REMOVE_DIRECTORY);
}

static mpy__obj method_rename(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__place from = place_in(vm, argv[0], argv[1]);
    mpy__place to = place_in(vm, argv[0], argv[2]);
    mpy__errno error = mpy__files_change(vm, &to, &from, (mpy__change){ .kind = MPY__RENAME });
    return mpy__none_unless_failed(vm, error, argv[1]);
}

static const mpy__builtin methods[] = {
    MPY__METHOD(MPY_QSTR_mount, method_mount, 3, 3),
    MPY__METHOD(MPY_QSTR_umount, method_umount, 1, 1),
    MPY__METHOD(MPY_QSTR_open, method_open, 3, 3),
    MPY__METHOD(MPY_QSTR_ilistdir, method_ilistdir, 2, 2),
    MPY__METHOD(MPY_QSTR_stat, method_stat, 2, 2),
    MPY__METHOD(MPY_QSTR_statvfs, method_statvfs, 2, 2),
    MPY__METHOD(MPY_QSTR_chdir, method_chdir, 2, 2),
    MPY__METHOD(MPY_QSTR_getcwd, method_getcwd, 1, 1),
    MPY__METHOD(MPY_QSTR_mkdir, method_mkdir, 2, 2),
    MPY__METHOD(MPY_QSTR_remove, method_remove, 2, 2),
    MPY__METHOD(MPY_QSTR_rmdir, method_rmdir, 2, 2),
    MPY__METHOD(MPY_QSTR_rename, method_rename, 3, 3),
    { 0 },
};

/* Types. Each starts as the whole system or an empty image, so that it is valid without __init__.
 */

static mpy__obj posix_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    mpy__require_grant(vm, MPY_GRANT_FILES);
    return file_system_new(vm, type, mpy__whole_system());
}

/* VfsPosix(root=None) */
static void posix_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 0, 1, { MPY_QSTR_root } };
    mpy__obj root = MPY__NONE;
    mpy__bind_args(vm, args, &signature, &root);
    if (root != MPY__NONE)
        MPY__STORE(vm, ((file_system *)mpy__pointer(self))->volume,
                   mpy__system_volume_new(vm, mpy__expect_path(vm, root)));
}

static mpy__volume *image_in(mpy_vm *vm, const mpy__view *view, bool is_constant)
{
    unsigned flags = MPY__IMAGE_AS_ON_BOARD | (is_constant ? MPY__IMAGE_IS_CONSTANT : 0);
    mpy__volume *volume = mpy__image_volume_new(vm, view, flags, &(const char *){ NULL });
    mpy__check_errno(vm, volume ? 0 : MPY__ENODEV);
    return volume;
}

static mpy__obj rom_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    static const char empty[] = MPY__ROMFS_MAGIC; /* Its NUL is the length. */
    mpy__view view = { .bytes = (uint8_t *)empty, .size = sizeof empty };
    return file_system_new(vm, type, image_in(vm, &view, true));
}

/* VfsRom(buffer). Even a read-only memoryview may be of something that can change. */
static void rom_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, 1);
    mpy__view view = mpy__expect_data_view(vm, args->values[0]);
    bool is_constant = mpy__is_exactly(args->values[0], &mpy__type_bytes);
    MPY__STORE(vm, ((file_system *)mpy__pointer(self))->volume, image_in(vm, &view, is_constant));
}

static void print_name(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                       mpy__writer *out)
{
    mpy__write_format(out, "<%s>", mpy__type_name_of(vm, self));
}

#define FILE_SYSTEM_TYPE(type_name) \
    .type = &mpy__type_type, .name = (type_name), .module = MPY_QSTR_vfs, .print = print_name

static const mpy__type base_type = { FILE_SYSTEM_TYPE(MPY_QSTR_Vfs), .methods = methods };

static const mpy__type posix_type = {
    FILE_SYSTEM_TYPE(MPY_QSTR_VfsPosix),
    .base = &base_type,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .make = posix_make,
    .init = posix_init,
};

static const mpy__type rom_type = {
    FILE_SYSTEM_TYPE(MPY_QSTR_VfsRom),
    .base = &base_type,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .make = rom_make,
    .init = rom_init,
};

/* It has no methods: with them a script could reach what a deeper mount of the host's covers. */
static const mpy__type hosts_type = { FILE_SYSTEM_TYPE(MPY_QSTR_VfsHost) };

/* Mounting */

static mpy__obj object_of(mpy_vm *vm, mpy__mount *mount)
{
    if (!mount->object)
        MPY__STORE(vm, mount->object,
                   file_system_new(vm, mount->is_hosts ? &hosts_type : &posix_type, mount->volume));
    return mount->object;
}

static mpy__obj list_mounts(mpy_vm *vm)
{
    mpy__list *list = mpy__list_new(vm, 0, NULL);
    for (mpy__mount *mount = mpy__mounts(vm)->first; mount; mount = mount->next) {
        mpy__obj at = mpy__file_name_new(vm, mpy__text_of(mount->at), false);
        mpy__list_append(vm, list, mpy__tuple2(vm, object_of(vm, mount), at));
        mpy__charge(vm, 1);
    }
    return MPY__OBJ(list);
}

/* A subclass may override any method, so it is used through them. */
static mpy__volume *volume_for(mpy_vm *vm, mpy__obj object)
{
    bool is_built_in =
        mpy__is_instance(object, &base_type) && !(mpy__type_of(object)->flags & MPY__TYPE_CLASS);
    return is_built_in ? ((file_system *)mpy__pointer(object))->volume
                       : mpy__python_volume_new(vm, object);
}

/* mount(), or mount(fsobj, mount_point, *, readonly=False, mkfs=False) */
static mpy__obj vfs_mount(mpy_vm *vm, const mpy__args *args)
{
    enum { OBJECT, AT, READ_ONLY, MKFS };
    static const mpy__signature signature = { 2, 2, 4, { 0, 0, MPY_QSTR_readonly, MPY_QSTR_mkfs } };
    if (args->count == 0 && args->keyword_count == 0)
        return list_mounts(vm);
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__FALSE, MPY__FALSE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__mount mount = { .volume = volume_for(vm, values[OBJECT]),
                         .at = mpy__expect_path(vm, values[AT]),
                         .object = values[OBJECT] };
    /* There is no FAT or littlefs that a block device could hold. */
    if (!mpy__find_attr(vm, mount.object, MPY_QSTR_mount) &&
        mpy__find_attr(vm, mount.object, MPY_QSTR_readblocks))
        mpy__raise_os_error(vm, MPY__ENODEV);
    mpy__call_method(vm, mount.object, MPY_QSTR_mount, 2, values + READ_ONLY);
    mount.is_read_only = !mpy__volume_object(mount.volume) && mpy__is_true(vm, values[READ_ONLY]);
    mpy__check_errno(vm, mpy__mount_add(vm, mount));
    return MPY__NONE;
}

static mpy__mount *mount_of(mpy_vm *vm, mpy__obj object)
{
    mpy__mount *mount = mpy__mounts(vm)->first;
    for (; mount && mount->object != object; mount = mount->next)
        mpy__charge(vm, 1);
    return mount;
}

/* umount(mount_point), or umount(fsobj) */
static mpy__obj vfs_umount(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__mount *mount = mpy__is_str(argv[0]) ? mpy__mount_at(vm, mpy__expect_path(vm, argv[0]))
                                             : mount_of(vm, argv[0]);
    if (!mount || mount->is_hosts)
        mpy__raise_os_error(vm, mount ? MPY__EPERM : MPY__EINVAL);
    mpy__mount_remove(vm, mount);
    if (mount->object)
        mpy__call_method(vm, mount->object, MPY_QSTR_umount, 0, NULL);
    return MPY__NONE;
}

static const mpy__builtin functions[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR_mount, vfs_mount, 0, 2),
    MPY__FUNCTION(MPY_QSTR_umount, vfs_umount, 1, 1),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_VfsPosix, .object = &posix_type },
    { MPY_QSTR_VfsRom, .object = &rom_type },
    { 0 },
};

const mpy__module_definition mpy__module_vfs = { MPY_QSTR_vfs, functions, members, NULL };
