/*
 * The os module: files and directories, the environment, and entropy, each behind its grant.
 *
 * The environment is a copy that belongs to the VM, as changing the process's is not thread-safe.
 */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "platform/directory.h"
#include "platform/entropy.h"
#include "platform/environment.h"
#include "stdlib/modules.h"
#include "stdlib/support.h"

enum { ENTROPY_PIECE = 256 }; /* Fetched between two chances to stop. */

static mpy__obj none_unless_failed(mpy_vm *vm, mpy__errno error)
{
    mpy__check_errno(vm, error);
    return MPY__NONE;
}

static mpy__obj os_remove(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return none_unless_failed(vm, mpy__platform_remove_file(mpy__expect_path(vm, argv[0])));
}

static mpy__obj os_rename(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const char *from = mpy__expect_path(vm, argv[0]);
    return none_unless_failed(vm, mpy__platform_rename(from, mpy__expect_path(vm, argv[1])));
}

/* mkdir(path, mode=0o777) */
static mpy__obj os_mkdir(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    uint32_t mode = argc > 1 ? (uint32_t)mpy__expect_int(vm, argv[1]) : 0777;
    return none_unless_failed(vm,
                              mpy__platform_make_directory(mpy__expect_path(vm, argv[0]), mode));
}

static mpy__obj os_rmdir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return none_unless_failed(vm, mpy__platform_remove_directory(mpy__expect_path(vm, argv[0])));
}

static mpy__obj os_chdir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return none_unless_failed(vm, mpy__platform_change_directory(mpy__expect_path(vm, argv[0])));
}

static mpy__obj os_getcwd(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    mpy__require_grant(vm, MPY_GRANT_FILES);
    char path[MPY__PATH_CAPACITY];
    mpy__check_errno(vm, mpy__platform_working_directory(path));
    return mpy__str_decode_lossy(vm, mpy__text_of(path));
}

static mpy__obj record_of_numbers(mpy_vm *vm, const mpy__record *record, const mpy__int128 *numbers)
{
    mpy__obj items[MPY__COUNT(record->fields)];
    for (size_t i = 0; i < record->count; i++)
        items[i] = mpy__int_from_wide(vm, numbers[i]);
    return mpy__record_new(vm, record, items);
}

static mpy__obj os_stat(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    static const mpy__record record = { MPY_QSTR_stat_result,
                                        10,
                                        { MPY_QSTR_st_mode, MPY_QSTR_st_ino, MPY_QSTR_st_dev,
                                          MPY_QSTR_st_nlink, MPY_QSTR_st_uid, MPY_QSTR_st_gid,
                                          MPY_QSTR_st_size, MPY_QSTR_st_atime, MPY_QSTR_st_mtime,
                                          MPY_QSTR_st_ctime } };
    mpy__file_status file;
    mpy__check_errno(vm, mpy__platform_file_status(mpy__expect_path(vm, argv[0]), &file));
    mpy__int128 numbers[] = {
        file.mode,  file.inode, file.device,   file.link_count, file.user,
        file.group, file.size,  file.accessed, file.modified,   file.changed
    };
    return record_of_numbers(vm, &record, numbers);
}

static mpy__obj os_statvfs(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    static const mpy__record record = { MPY_QSTR_statvfs_result,
                                        10,
                                        { MPY_QSTR_f_bsize, MPY_QSTR_f_frsize, MPY_QSTR_f_blocks,
                                          MPY_QSTR_f_bfree, MPY_QSTR_f_bavail, MPY_QSTR_f_files,
                                          MPY_QSTR_f_ffree, MPY_QSTR_f_favail, MPY_QSTR_f_flag,
                                          MPY_QSTR_f_namemax } };
    mpy__volume_status disk;
    mpy__check_errno(vm, mpy__platform_volume_status(mpy__expect_path(vm, argv[0]), &disk));
    mpy__int128 numbers[] = { disk.block_size,  disk.fragment_size,    disk.blocks,
                              disk.free_blocks, disk.available_blocks, disk.files,
                              disk.free_files,  disk.available_files,  disk.flags,
                              disk.longest_name };
    return record_of_numbers(vm, &record, numbers);
}

typedef struct listing {
    mpy__directory *directory;
    mpy__list *entries;
    bool has_bytes_names;
    bool has_details;
} listing;

/* The name, or with details (name, kind, inode). */
static mpy__obj entry_new(mpy_vm *vm, const listing *self, const mpy__directory_entry *entry)
{
    mpy__text text = mpy__text_of(entry->name);
    mpy__obj name =
        self->has_bytes_names ? mpy__bytes_new(vm, text) : mpy__str_decode_lossy(vm, text);
    if (!self->has_details)
        return name;
    mpy__obj items[] = { name, mpy__small(mpy__platform_entry_kind(self->directory, entry)),
                         mpy__int_from_wide(vm, entry->inode) };
    return mpy__tuple_new(vm, MPY__COUNT(items), items);
}

static void read_entries(mpy_vm *vm, void *context)
{
    const listing *self = context;
    for (;;) {
        mpy__directory_entry entry;
        mpy__check_errno(vm, mpy__platform_read_directory(self->directory, &entry));
        if (!entry.name)
            return;
        mpy__charge(vm, 1);
        mpy__list_append(vm, self->entries, entry_new(vm, self, &entry));
    }
}

static mpy__obj list_directory(mpy_vm *vm, size_t argc, const mpy__obj *argv, bool has_details)
{
    mpy__obj path = argc > 0 ? argv[0] : MPY__EMPTY_STR;
    const char *system_path = mpy__expect_path(vm, path);
    listing self = { NULL, mpy__list_new(vm, 0, NULL), mpy__is_bytes(path), has_details };
    mpy__check_errno(
        vm, mpy__platform_open_directory(*system_path ? system_path : ".", &self.directory));
    mpy__obj exception = mpy__protect(vm, read_entries, &self);
    mpy__platform_close_directory(self.directory);
    if (exception)
        mpy__throw(vm, exception);
    return MPY__OBJ(self.entries);
}

static mpy__obj os_listdir(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return list_directory(vm, argc, argv, false);
}

static mpy__obj os_ilistdir(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return mpy__iter(vm, list_directory(vm, argc, argv, true));
}

static mpy__obj os_urandom(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__require_grant(vm, MPY_GRANT_ENTROPY);
    int64_t size = mpy__expect_int(vm, argv[0]);
    if (size < 0)
        mpy__raise(vm, &mpy__type_ValueError, "negative size");
    mpy__string *bytes = mpy__bytes_allocate(vm, (size_t)size);
    for (int64_t done = 0; done < size; done += ENTROPY_PIECE) {
        size_t part = (size_t)MPY__MIN(size - done, ENTROPY_PIECE);
        mpy__charge(vm, part);
        mpy__check_errno(vm, mpy__platform_entropy(bytes->bytes + done, part));
    }
    return MPY__OBJ(bytes);
}

static mpy__dict *copy_environment(mpy_vm *vm)
{
    mpy__dict *copy = mpy__dict_new(vm, 0);
    if (!(vm->grants & MPY_GRANT_ENVIRONMENT))
        return copy;
    mpy__text name, value;
    for (size_t position = 0; mpy__platform_next_variable(&position, &name, &value);) {
        mpy__obj key = mpy__str_decode_lossy(vm, name);
        mpy__dict_set(vm, copy, key, mpy__str_decode_lossy(vm, value));
    }
    return copy;
}

static mpy__dict *environment(mpy_vm *vm)
{
    mpy__dict **copy = mpy__vm_state(vm, &mpy__module_os, sizeof(mpy__dict *));
    if (!*copy)
        *copy = copy_environment(vm);
    return *copy;
}

static mpy__obj variable_name(mpy_vm *vm, mpy__obj name)
{
    mpy__require_grant(vm, MPY_GRANT_ENVIRONMENT);
    mpy__expect_str(vm, name);
    return name;
}

/* getenv(name, default=None) */
static mpy__obj os_getenv(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj value = mpy__dict_get(vm, environment(vm), variable_name(vm, argv[0]));
    if (value)
        return value;
    return argc > 1 ? argv[1] : MPY__NONE;
}

static mpy__obj os_putenv(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect_str(vm, argv[1]);
    mpy__dict_set(vm, environment(vm), variable_name(vm, argv[0]), argv[1]);
    return MPY__NONE;
}

static mpy__obj os_unsetenv(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__dict_remove(vm, environment(vm), variable_name(vm, argv[0]));
    return MPY__NONE;
}

static void add_members(mpy_vm *vm, mpy__dict *globals)
{
    mpy__dict_set(vm, globals, MPY_QSTR_sep, mpy__str_of_ascii('/'));
    mpy__dict_set(vm, globals, MPY_QSTR_environ, MPY__OBJ(environment(vm)));
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_remove, os_remove, 1, 1),
    MPY__FUNCTION(MPY_QSTR_unlink, os_remove, 1, 1),
    MPY__FUNCTION(MPY_QSTR_rename, os_rename, 2, 2),
    MPY__FUNCTION(MPY_QSTR_mkdir, os_mkdir, 1, 2),
    MPY__FUNCTION(MPY_QSTR_rmdir, os_rmdir, 1, 1),
    MPY__FUNCTION(MPY_QSTR_chdir, os_chdir, 1, 1),
    MPY__FUNCTION(MPY_QSTR_getcwd, os_getcwd, 0, 0),
    MPY__FUNCTION(MPY_QSTR_stat, os_stat, 1, 1),
    MPY__FUNCTION(MPY_QSTR_statvfs, os_statvfs, 1, 1),
    MPY__FUNCTION(MPY_QSTR_listdir, os_listdir, 0, 1),
    MPY__FUNCTION(MPY_QSTR_ilistdir, os_ilistdir, 0, 1),
    MPY__FUNCTION(MPY_QSTR_urandom, os_urandom, 1, 1),
    MPY__FUNCTION(MPY_QSTR_getenv, os_getenv, 1, 2),
    MPY__FUNCTION(MPY_QSTR_putenv, os_putenv, 2, 2),
    MPY__FUNCTION(MPY_QSTR_unsetenv, os_unsetenv, 1, 1),
    { 0 },
};

const mpy__module_definition mpy__module_os = {
    .name = MPY_QSTR_os,
    .functions = functions,
    .add_members = add_members,
};
