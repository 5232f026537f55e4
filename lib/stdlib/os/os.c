/*
 * The os module: files and directories, the environment, and entropy, each behind its grant.
 * These are the primitives, on which python/os/ builds the rest.
 *
 * The environment is a copy that belongs to the VM, as changing the process's is not thread-safe.
 */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "platform/directory.h"
#include "platform/entropy.h"
#include "platform/environment.h"
#include "runtime/exception/os_error.h"
#include "stdlib/io/file.h"
#include "stdlib/modules.h"
#include "stdlib/os/status.h"

enum { ENTROPY_PIECE = 256 }; /* Fetched between two chances to stop. */

static mpy__obj none_unless_failed(mpy_vm *vm, mpy__errno error, mpy__obj path)
{
    if (error)
        mpy__raise_path_error(vm, error, path);
    return MPY__NONE;
}

static mpy__obj apply(mpy_vm *vm, mpy__errno (*action)(const char *), mpy__obj argument)
{
    mpy__obj path = mpy__plain_path(vm, argument);
    return none_unless_failed(vm, action(mpy__expect_path(vm, path)), path);
}

static mpy__obj apply_to_two(mpy_vm *vm, mpy__errno (*action)(const char *, const char *),
                             const mpy__args *args)
{
    static const mpy__signature signature = {
        2, 0, 3, { MPY_QSTR_src, MPY_QSTR_dst, MPY_QSTR_target_is_directory }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__FALSE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__obj from = mpy__plain_path(vm, values[0]);
    mpy__obj to = mpy__plain_path(vm, values[1]);
    mpy__errno error = action(mpy__expect_path(vm, from), mpy__expect_path(vm, to));
    if (!error || mpy__dialect_has_bare_os_errors(vm->dialect))
        return none_unless_failed(vm, error, from);
    mpy__obj parts[] = { mpy__small(error), mpy__errno_text(vm, error), from, MPY__NONE, to };
    mpy__throw(vm, mpy__call(vm, MPY__OBJ(&mpy__type_OSError), MPY__COUNT(parts), parts));
}

static mpy__obj apply_with_mode(mpy_vm *vm, mpy__errno (*action)(const char *, uint32_t),
                                const mpy__args *args, mpy__obj default_mode)
{
    mpy__signature signature = { default_mode ? 1 : 2, 0, 2, { MPY_QSTR_path, MPY_QSTR_mode } };
    mpy__obj values[] = { MPY__NULL, default_mode };
    mpy__bind_args(vm, args, &signature, values);
    mpy__obj path = mpy__plain_path(vm, values[0]);
    uint32_t mode = (uint32_t)mpy__expect_int(vm, values[1]);
    return none_unless_failed(vm, action(mpy__expect_path(vm, path), mode), path);
}

static mpy__obj os_remove(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return apply(vm, mpy__platform_remove_file, argv[0]);
}

static mpy__obj os_rmdir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return apply(vm, mpy__platform_remove_directory, argv[0]);
}

static mpy__obj os_chdir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return apply(vm, mpy__platform_change_directory, argv[0]);
}

static mpy__obj os_rename(mpy_vm *vm, const mpy__args *args)
{
    return apply_to_two(vm, mpy__platform_rename, args);
}

static mpy__obj os_link(mpy_vm *vm, const mpy__args *args)
{
    return apply_to_two(vm, mpy__platform_make_hard_link, args);
}

static mpy__obj os_symlink(mpy_vm *vm, const mpy__args *args)
{
    return apply_to_two(vm, mpy__platform_make_symbolic_link, args);
}

static mpy__obj os_mkdir(mpy_vm *vm, const mpy__args *args)
{
    return apply_with_mode(vm, mpy__platform_make_directory, args, MPY__SMALL(0777));
}

static mpy__obj os_chmod(mpy_vm *vm, const mpy__args *args)
{
    return apply_with_mode(vm, mpy__platform_set_permissions, args, MPY__NULL);
}

/* A name that the system gave. */
static mpy__obj name_new(mpy_vm *vm, const char *name, bool as_bytes)
{
    if (as_bytes)
        return mpy__bytes_new(vm, mpy__text_of(name));
    if (mpy__dialect_lists_loosely(vm->dialect))
        return mpy__str_decode_lossy(vm, mpy__text_of(name));
    return mpy__codec_str(vm, (mpy__codec){ MPY__UTF8, MPY_QSTR_surrogateescape },
                          mpy__text_of(name));
}

static mpy__obj os_getcwd(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    mpy__require_grant(vm, MPY_GRANT_FILES);
    char path[MPY__PATH_CAPACITY];
    mpy__check_errno(vm, mpy__platform_working_directory(path));
    return name_new(vm, path, false);
}

static mpy__obj os_readlink(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj path = mpy__plain_path(vm, argv[0]);
    char target[MPY__PATH_CAPACITY];
    none_unless_failed(vm, mpy__platform_read_link(mpy__expect_path(vm, path), target), path);
    return name_new(vm, target, mpy__is_bytes(path));
}

static mpy__obj os_access(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    uint32_t wanted = (uint32_t)mpy__expect_int(vm, argv[1]);
    return mpy__bool(mpy__platform_may_access(mpy__expect_path(vm, argv[0]), wanted));
}

static mpy__obj os_umask(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__require_grant(vm, MPY_GRANT_FILES);
    return mpy__small(mpy__platform_set_creation_mask((uint32_t)mpy__expect_int(vm, argv[0])));
}

/* _set_times(path), or with the seconds and nanoseconds of access and then of modification. */
static mpy__obj os_set_times(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__file_time times[2] = { 0 };
    for (size_t i = 0; 2 * i + 2 < argc; i++) {
        times[i].seconds = mpy__expect_int(vm, argv[2 * i + 1]);
        times[i].nanoseconds = (uint32_t)mpy__expect_int(vm, argv[2 * i + 2]);
    }
    mpy__obj path = mpy__plain_path(vm, argv[0]);
    return none_unless_failed(
        vm, mpy__platform_set_times(mpy__expect_path(vm, path), argc > 1 ? times : NULL), path);
}

static mpy__obj os_fspath(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__plain_path(vm, argv[0]);
}

static mpy__obj os_strerror(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__errno_text(vm, mpy__expect_int(vm, argv[0]));
}

/* open(path, flags, mode=0o777) */
static mpy__obj os_open(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        2, 0, 3, { MPY_QSTR_path, MPY_QSTR_flags, MPY_QSTR_mode }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__SMALL(0777) };
    mpy__bind_args(vm, args, &signature, values);
    unsigned flags = mpy__flags_from_os(mpy__expect_int(vm, values[1]));
    return mpy__descriptor_open(vm, values[0], flags, (uint32_t)mpy__expect_int(vm, values[2]));
}

static mpy__obj os_close(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__descriptor_close(vm, argv[0]);
    return MPY__NONE;
}

static mpy__obj os_fsync(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj number =
        mpy__is_int(argv[0]) ? argv[0] : mpy__call_method(vm, argv[0], MPY_QSTR_fileno, 0, NULL);
    mpy__descriptor file;
    bool is_file = mpy__expect_descriptor(vm, number, &file);
    return none_unless_failed(vm, is_file ? mpy__platform_sync(file) : EINVAL, MPY__NULL);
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
    mpy__obj name = name_new(vm, entry->name, self->has_bytes_names);
    if (!self->has_details)
        return name;
    mpy__obj items[] = { name, mpy__small(mpy__platform_entry_kind(self->directory, entry)),
                         mpy__int_from_unsigned(vm, entry->inode) };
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
    mpy__obj path =
        argc > 0 && argv[0] != MPY__NONE ? mpy__plain_path(vm, argv[0]) : mpy__str_of_ascii('.');
    const char *system_path = mpy__expect_path(vm, path);
    listing self = { NULL, mpy__list_new(vm, 0, NULL), mpy__is_bytes(path), has_details };
    if (!*system_path && mpy__dialect_lists_loosely(vm->dialect))
        system_path = ".";
    none_unless_failed(vm, mpy__platform_open_directory(system_path, &self.directory), path);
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
    mpy__string *bytes = mpy__bytes_allocate(vm, mpy__saturated_size(size));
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

/* getenv(key, default=None) */
static mpy__obj os_getenv(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { MPY_QSTR_key, MPY_QSTR_default } };
    mpy__obj values[] = { MPY__NULL, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__obj value = mpy__dict_get(vm, environment(vm), variable_name(vm, values[0]));
    return value ? value : values[1];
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

static mpy__obj os_getpid(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    return mpy__small(vm->grants & MPY_GRANT_ENVIRONMENT ? mpy__platform_process_id() : 0);
}

static mpy__obj os_cpu_count(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    int64_t count = vm->grants & MPY_GRANT_ENVIRONMENT ? mpy__platform_processor_count() : 0;
    return count > 0 ? mpy__small(count) : MPY__NONE;
}

static void add_members(mpy_vm *vm, mpy__dict *globals)
{
    mpy__dict_set(vm, globals, MPY_QSTR_sep, mpy__str_of_ascii('/'));
    mpy__dict_set(vm, globals, MPY_QSTR_environ, MPY__OBJ(environment(vm)));
}

static const mpy__builtin functions[] = {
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
    MPY__FUNCTION(MPY_QSTR_umask, os_umask, 1, 1),
    MPY__FUNCTION(MPY_QSTR__set_times, os_set_times, 1, 5),
    MPY__FUNCTION(MPY_QSTR_fspath, os_fspath, 1, 1),
    MPY__FUNCTION(MPY_QSTR_strerror, os_strerror, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_open, os_open, 0, 3),
    MPY__FUNCTION(MPY_QSTR_close, os_close, 1, 1),
    MPY__FUNCTION(MPY_QSTR_fsync, os_fsync, 1, 1),
    MPY__FUNCTION(MPY_QSTR_getpid, os_getpid, 0, 0),
    MPY__FUNCTION(MPY_QSTR_cpu_count, os_cpu_count, 0, 0),
    MPY__FUNCTION(MPY_QSTR_rmdir, os_rmdir, 1, 1),
    MPY__FUNCTION(MPY_QSTR_chdir, os_chdir, 1, 1),
    MPY__FUNCTION(MPY_QSTR_getcwd, os_getcwd, 0, 0),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_stat, mpy__os_stat, 0, 1),
    MPY__FUNCTION(MPY_QSTR_lstat, mpy__os_lstat, 1, 1),
    MPY__FUNCTION(MPY_QSTR_fstat, mpy__os_fstat, 1, 1),
    MPY__FUNCTION(MPY_QSTR_statvfs, mpy__os_statvfs, 1, 1),
    MPY__FUNCTION(MPY_QSTR__stat_class, mpy__os_stat_class, 0, 0),
    MPY__FUNCTION(MPY_QSTR_listdir, os_listdir, 0, 1),
    MPY__FUNCTION(MPY_QSTR_ilistdir, os_ilistdir, 0, 1),
    MPY__FUNCTION(MPY_QSTR_urandom, os_urandom, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_getenv, os_getenv, 0, 2),
    MPY__FUNCTION(MPY_QSTR_putenv, os_putenv, 2, 2),
    MPY__FUNCTION(MPY_QSTR_unsetenv, os_unsetenv, 1, 1),
    { 0 },
};

const mpy__module_definition mpy__module_os = {
    .name = MPY_QSTR_os,
    .functions = functions,
    .add_members = add_members,
};
