/* The functions of the os module that act on paths. Each goes through the mount table. */
#include "stdlib/os/paths.h"

#include "object/number/int.h"
#include "runtime/exception/os_error.h"
#include "stdlib/io/file.h"

mpy__obj mpy__none_unless_failed(mpy_vm *vm, mpy__errno error, mpy__obj path)
{
    if (error)
        mpy__raise_path_error(vm, error, path);
    return MPY__NONE;
}

static mpy__obj apply(mpy_vm *vm, mpy__obj argument, mpy__change change)
{
    mpy__obj path = mpy__plain_path(vm, argument);
    mpy__place place = mpy__expect_place(vm, path);
    return mpy__none_unless_failed(vm, mpy__files_change(vm, &place, NULL, change), path);
}

/* The target of a symbolic link is only text. */
static mpy__errno join_two(mpy_vm *vm, mpy__change_kind kind, mpy__obj from, mpy__obj to)
{
    mpy__place place = mpy__expect_place(vm, to);
    mpy__change change = { .kind = kind, .source = mpy__expect_path(vm, from) };
    if (kind == MPY__MAKE_SYMBOLIC_LINK)
        return mpy__files_change(vm, &place, NULL, change);
    mpy__place source = mpy__expect_place(vm, from);
    return mpy__files_change(vm, &place, &source, change);
}

static mpy__obj apply_to_two(mpy_vm *vm, mpy__change_kind kind, const mpy__args *args)
{
    static const mpy__signature signature = {
        2, 0, 3, { MPY_QSTR_src, MPY_QSTR_dst, MPY_QSTR_target_is_directory }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__FALSE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__obj from = mpy__plain_path(vm, values[0]);
    mpy__obj to = mpy__plain_path(vm, values[1]);
    mpy__errno error = join_two(vm, kind, from, to);
    if (!error || mpy__dialect_has_bare_os_errors(vm->dialect))
        return mpy__none_unless_failed(vm, error, from);
    mpy__obj parts[] = { mpy__small(error), mpy__errno_text(vm, error), from, MPY__NONE, to };
    mpy__throw(vm, mpy__call(vm, MPY__OBJ(&mpy__type_OSError), MPY__COUNT(parts), parts));
}

static mpy__obj apply_with_mode(mpy_vm *vm, mpy__change_kind kind, const mpy__args *args,
                                mpy__obj default_mode)
{
    mpy__signature signature = { default_mode ? 1 : 2, 0, 2, { MPY_QSTR_path, MPY_QSTR_mode } };
    mpy__obj values[] = { MPY__NULL, default_mode };
    mpy__bind_args(vm, args, &signature, values);
    uint32_t mode = (uint32_t)mpy__expect_int(vm, values[1]);
    return apply(vm, values[0], (mpy__change){ .kind = kind, .permissions = mode });
}

static mpy__obj os_remove(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return apply(vm, argv[0], (mpy__change){ .kind = MPY__REMOVE_FILE });
}

static mpy__obj os_rmdir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return apply(vm, argv[0], (mpy__change){ .kind = MPY__REMOVE_DIRECTORY });
}

static mpy__obj os_rename(mpy_vm *vm, const mpy__args *args)
{
    return apply_to_two(vm, MPY__RENAME, args);
}

static mpy__obj os_link(mpy_vm *vm, const mpy__args *args)
{
    return apply_to_two(vm, MPY__MAKE_HARD_LINK, args);
}

static mpy__obj os_symlink(mpy_vm *vm, const mpy__args *args)
{
    return apply_to_two(vm, MPY__MAKE_SYMBOLIC_LINK, args);
}

static mpy__obj os_mkdir(mpy_vm *vm, const mpy__args *args)
{
    return apply_with_mode(vm, MPY__MAKE_DIRECTORY, args, MPY__SMALL(0777));
}

static mpy__obj os_chmod(mpy_vm *vm, const mpy__args *args)
{
    return apply_with_mode(vm, MPY__SET_PERMISSIONS, args, MPY__NULL);
}

/* _set_times(path), or with the seconds and nanoseconds of access and then of modification. */
static mpy__obj os_set_times(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__file_time times[2] = { 0 };
    for (size_t i = 0; 2 * i + 2 < argc; i++) {
        times[i].seconds = mpy__expect_int(vm, argv[2 * i + 1]);
        times[i].nanoseconds = (uint32_t)mpy__expect_int(vm, argv[2 * i + 2]);
    }
    return apply(vm, argv[0],
                 (mpy__change){ .kind = MPY__SET_TIMES, .times = argc > 1 ? times : NULL });
}

static mpy__obj os_chdir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj path = mpy__plain_path(vm, argv[0]);
    mpy__place place = mpy__expect_place(vm, path);
    return mpy__none_unless_failed(vm, mpy__files_enter(vm, &place), path);
}

static mpy__obj os_getcwd(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    mpy__obj path;
    mpy__check_errno(vm, mpy__working_directory(vm, &path));
    return mpy__file_name_new(vm, mpy__expect_data(vm, path), false);
}

static mpy__obj os_readlink(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj path = mpy__plain_path(vm, argv[0]);
    mpy__place place = mpy__expect_place(vm, path);
    mpy__obj target;
    mpy__none_unless_failed(vm, mpy__files_read_link(vm, &place, &target), path);
    return mpy__file_name_new(vm, mpy__expect_data(vm, target), mpy__is_bytes(path));
}

/* Only the system knows of users. On other volumes, all that exists can be read. */
static mpy__obj os_access(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    enum { EXECUTE = 1, WRITE = 2 };
    uint32_t wanted = (uint32_t)mpy__expect_int(vm, argv[1]);
    mpy__place place = mpy__expect_place(vm, argv[0]);
    if (place.error || (wanted & WRITE && (place.is_read_only || !place.volume)))
        return MPY__FALSE;
    const char *system_path = mpy__system_path(vm, place.volume, place.path);
    if (system_path && !mpy__leads_to_mount(vm, &place))
        return mpy__bool(mpy__platform_may_access(system_path, wanted));
    uint32_t kind = mpy__files_kind(vm, &place);
    return mpy__bool(wanted & EXECUTE ? kind == MPY__MODE_DIRECTORY : kind != 0);
}

mpy__obj mpy__os_list(mpy_vm *vm, const mpy__place *place, mpy__obj path, bool has_details)
{
    mpy__listing listing = { mpy__list_new(vm, 0, NULL), mpy__is_bytes(path), has_details };
    mpy__none_unless_failed(vm, mpy__files_list(vm, place, &listing), path);
    return MPY__OBJ(listing.entries);
}

/* A file system in Python is asked for its working directory as "". */
static mpy__obj list_directory(mpy_vm *vm, size_t argc, const mpy__obj *argv, bool has_details)
{
    bool is_given = argc > 0 && argv[0] != MPY__NONE;
    mpy__obj path = is_given ? mpy__plain_path(vm, argv[0]) : mpy__str_of_ascii('.');
    mpy__place place = mpy__expect_place(vm, path);
    if (mpy__expect_data(vm, path).size == 0 && !mpy__dialect_lists_loosely(vm->dialect))
        place.error = MPY__ENOENT;
    else if (!is_given || mpy__expect_data(vm, path).size == 0)
        place = mpy__place_of(vm, "");
    return mpy__os_list(vm, &place, path, has_details);
}

static mpy__obj os_listdir(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return list_directory(vm, argc, argv, false);
}

static mpy__obj os_ilistdir(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return mpy__iter(vm, list_directory(vm, argc, argv, true));
}

const mpy__builtin mpy__os_path_functions[] = {
    MPY__FUNCTION(MPY_QSTR_remove, os_remove, 1, 1),
    MPY__FUNCTION(MPY_QSTR_unlink, os_remove, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_rename, os_rename, 0, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_replace, os_rename, 0, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_link, os_link, 0, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_symlink, os_symlink, 0, 3),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_mkdir, os_mkdir, 0, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_chmod, os_chmod, 0, 2),
    MPY__FUNCTION(MPY_QSTR_readlink, os_readlink, 1, 1),
    MPY__FUNCTION(MPY_QSTR_access, os_access, 2, 2),
    MPY__FUNCTION(MPY_QSTR__set_times, os_set_times, 1, 5),
    MPY__FUNCTION(MPY_QSTR_rmdir, os_rmdir, 1, 1),
    MPY__FUNCTION(MPY_QSTR_chdir, os_chdir, 1, 1),
    MPY__FUNCTION(MPY_QSTR_getcwd, os_getcwd, 0, 0),
    MPY__FUNCTION(MPY_QSTR_listdir, os_listdir, 0, 1),
    MPY__FUNCTION(MPY_QSTR_ilistdir, os_ilistdir, 0, 1),
    { 0 },
};
