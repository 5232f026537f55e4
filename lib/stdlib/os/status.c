/* os.stat() and its relatives. */
#include "stdlib/os/status.h"

#include "object/class/class.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/float.h"
#include "object/number/int.h"
#include "stdlib/io/file.h"
#include "stdlib/os/paths.h"

enum { NANOSECONDS = 1000000000 };

/* The three times follow as items. As attributes they are finer, and belong to the instance. */
static const mpy__obj fields[] = { MPY_QSTR_st_mode,  MPY_QSTR_st_ino, MPY_QSTR_st_dev,
                                   MPY_QSTR_st_nlink, MPY_QSTR_st_uid, MPY_QSTR_st_gid,
                                   MPY_QSTR_st_size };

mpy__obj mpy__os_stat_class(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    mpy__obj *class = mpy__vm_state(vm, fields, sizeof *class);
    if (*class)
        return *class;
    mpy__dict *members = mpy__dict_new(vm, MPY__COUNT(fields) + 1);
    mpy__dict_set(vm, members, MPY_QSTR___module__, MPY_QSTR_os);
    for (size_t i = 0; i < MPY__COUNT(fields); i++)
        mpy__dict_set(vm, members, fields[i], mpy__tuple_field_new(vm, i));
    mpy__obj bases = mpy__tuple_new(vm, 1, &(mpy__obj){ MPY__OBJ(&mpy__type_tuple) });
    mpy__type *type = (mpy__type *)mpy__class_new(vm, MPY_QSTR_stat_result, bases, members);
    if (mpy__dialect_stat_is_a_tuple(vm->dialect))
        type->shown_as = &mpy__type_tuple;
    MPY__STORE(vm, *class, MPY__OBJ(type));
    return *class;
}

static void set_time(mpy_vm *vm, mpy__obj result, mpy__obj name, mpy__obj exact_name,
                     mpy__file_time time)
{
    mpy__obj seconds = mpy__dialect_has_whole_file_times(vm->dialect)
                           ? mpy__int_new(vm, time.seconds)
                           : mpy__float_new(vm, (double)time.seconds + time.nanoseconds * 1e-9);
    mpy__set_attr(vm, result, name, seconds);
    mpy__obj whole =
        mpy__binary(vm, MPY__OP_MULTIPLY, mpy__int_new(vm, time.seconds), MPY__SMALL(NANOSECONDS));
    mpy__set_attr(vm, result, exact_name,
                  mpy__binary(vm, MPY__OP_ADD, whole, mpy__small(time.nanoseconds)));
}

static mpy__obj result_new(mpy_vm *vm, const mpy__file_status *file)
{
    mpy__obj items[] = {
        mpy__small(file->mode),
        mpy__int_from_unsigned(vm, file->inode),
        mpy__int_from_unsigned(vm, file->device),
        mpy__int_from_unsigned(vm, file->link_count),
        mpy__small(file->user),
        mpy__small(file->group),
        mpy__int_new(vm, file->size),
        mpy__int_new(vm, file->accessed.seconds),
        mpy__int_new(vm, file->modified.seconds),
        mpy__int_new(vm, file->changed.seconds),
    };
    mpy__obj tuple = mpy__tuple_new(vm, MPY__COUNT(items), items);
    mpy__obj result = mpy__call(vm, mpy__os_stat_class(vm, 0, NULL), 1, &tuple);
    set_time(vm, result, MPY_QSTR_st_atime, MPY_QSTR_st_atime_ns, file->accessed);
    set_time(vm, result, MPY_QSTR_st_mtime, MPY_QSTR_st_mtime_ns, file->modified);
    set_time(vm, result, MPY_QSTR_st_ctime, MPY_QSTR_st_ctime_ns, file->changed);
    return result;
}

mpy__obj mpy__os_status_at(mpy_vm *vm, const mpy__place *place, mpy__obj path, bool follows_links)
{
    mpy__file_status file;
    mpy__none_unless_failed(vm, mpy__files_status(vm, place, follows_links, &file), path);
    return result_new(vm, &file);
}

static mpy__obj status_at(mpy_vm *vm, mpy__obj argument, bool follows_links)
{
    mpy__obj path = mpy__plain_path(vm, argument);
    mpy__place place = mpy__expect_place(vm, path);
    return mpy__os_status_at(vm, &place, path, follows_links);
}

/* stat(path, *, follow_symlinks=True) */
mpy__obj mpy__os_stat(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        1, 1, 2, { MPY_QSTR_path, MPY_QSTR_follow_symlinks }
    };
    mpy__obj values[] = { MPY__NULL, MPY__TRUE };
    mpy__bind_args(vm, args, &signature, values);
    if (mpy__is_int(values[0]))
        return mpy__os_fstat(vm, 1, values);
    return status_at(vm, values[0], mpy__is_true(vm, values[1]));
}

mpy__obj mpy__os_lstat(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return status_at(vm, argv[0], false);
}

mpy__obj mpy__os_fstat(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__file_status file;
    mpy__check_errno(vm, mpy__descriptor_status(vm, argv[0], &file));
    return result_new(vm, &file);
}

mpy__obj mpy__os_volume_status_at(mpy_vm *vm, const mpy__place *place, mpy__obj path)
{
    static const mpy__record record = { MPY_QSTR_statvfs_result,
                                        10,
                                        { MPY_QSTR_f_bsize, MPY_QSTR_f_frsize, MPY_QSTR_f_blocks,
                                          MPY_QSTR_f_bfree, MPY_QSTR_f_bavail, MPY_QSTR_f_files,
                                          MPY_QSTR_f_ffree, MPY_QSTR_f_favail, MPY_QSTR_f_flag,
                                          MPY_QSTR_f_namemax } };
    mpy__volume_status disk;
    mpy__none_unless_failed(vm, mpy__files_measure(vm, place, &disk), path);
    uint64_t numbers[] = { disk.block_size,  disk.fragment_size,    disk.blocks,
                           disk.free_blocks, disk.available_blocks, disk.files,
                           disk.free_files,  disk.available_files,  disk.flags,
                           disk.longest_name };
    mpy__obj items[MPY__COUNT(numbers)];
    for (size_t i = 0; i < MPY__COUNT(numbers); i++)
        items[i] = mpy__int_from_unsigned(vm, numbers[i]);
    return mpy__record_new(vm, &record, items);
}

mpy__obj mpy__os_statvfs(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj path = mpy__plain_path(vm, argv[0]);
    mpy__place place = mpy__expect_place(vm, path);
    mpy__obj object = place.error ? MPY__NULL : mpy__volume_object(place.volume);
    if (!object)
        return mpy__os_volume_status_at(vm, &place, path);
    mpy__obj own_path = mpy__file_name_new(vm, mpy__text_of(place.path), false);
    return mpy__call_method(vm, object, MPY_QSTR_statvfs, 1, &own_path);
}
