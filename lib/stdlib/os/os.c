/*
 * The os module: descriptors, the environment and entropy. Paths are in paths.c and status.c.
 * These are the primitives, on which python/os/ builds the rest.
 *
 * The environment is a copy that belongs to the VM, as changing the process's is not thread-safe.
 */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "platform/environment.h"
#include "runtime/exception/os_error.h"
#include "stdlib/io/file.h"
#include "stdlib/modules.h"
#include "stdlib/os/environment.h"
#include "stdlib/os/paths.h"
#include "stdlib/os/status.h"
#include "vm/clock.h"

enum { ENTROPY_PIECE = 256 }; /* Fetched between two chances to stop. */

static mpy__obj os_umask(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__require_grant(vm, MPY_GRANT_FILES);
    return mpy__small(mpy__platform_set_creation_mask((uint32_t)mpy__expect_int(vm, argv[0])));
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
    mpy__check_errno(vm, mpy__descriptor_sync(vm, number));
    return MPY__NONE;
}

static mpy__obj os_urandom(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__check_errno(vm, mpy__has_entropy(vm) ? 0 : MPY__EPERM);
    int64_t size = mpy__expect_int(vm, argv[0]);
    if (size < 0)
        mpy__raise(vm, &mpy__type_ValueError, "negative size");
    mpy__string *bytes = mpy__bytes_allocate(vm, mpy__saturated_size(size));
    for (int64_t done = 0; done < size; done += ENTROPY_PIECE) {
        size_t part = (size_t)MPY__MIN(size - done, ENTROPY_PIECE);
        mpy__charge(vm, part);
        mpy__read_entropy(vm, bytes->bytes + done, part);
    }
    return MPY__OBJ(bytes);
}

static mpy__dict *copy_environment(mpy_vm *vm)
{
    mpy__dict *copy = mpy__dict_new(vm, 0);
    if (!(vm->grants & MPY_GRANT_ENVIRONMENT))
        return copy;
    char *bytes = NULL;
    size_t size, capacity = 0;
    for (; (size = mpy__platform_copy_variables(bytes, capacity)) > capacity; capacity = size)
        bytes = mpy__new_bytes(vm, size);
    for (size_t at = 0; at < size; at += strlen(bytes + at) + 1) {
        mpy__text name = { bytes + at, strcspn(bytes + at, "=") };
        if (name.size == 0 || name.bytes[name.size] != '=')
            continue;
        mpy__obj key = mpy__str_decode_lossy(vm, name);
        mpy__obj value = mpy__str_decode_lossy(vm, mpy__text_of(name.bytes + name.size + 1));
        mpy__dict_set(vm, copy, key, value);
    }
    return copy;
}

typedef struct variables {
    mpy__dict *copy;     /* NULL until the module is imported. */
    mpy__obj first_zone; /* What TZ was then, or MPY__NULL. */
} variables;

static mpy__dict *environment(mpy_vm *vm)
{
    variables *state = mpy__vm_state(vm, &mpy__module_os, sizeof *state);
    if (!state->copy) {
        MPY__STORE(vm, state->copy, copy_environment(vm));
        MPY__STORE(vm, state->first_zone, mpy__dict_get(vm, state->copy, MPY_QSTR_TZ));
    }
    return state->copy;
}

/* Without TZ, the system's own zone is in this file. */
mpy__obj mpy__changed_time_zone(mpy_vm *vm)
{
    const variables *state = mpy__vm_state(vm, &mpy__module_os, sizeof *state);
    mpy__obj zone = state->copy ? mpy__dict_get(vm, state->copy, MPY_QSTR_TZ) : MPY__NULL;
    if (!zone)
        return state->first_zone ? mpy__str_new(vm, MPY__TEXT("/etc/localtime")) : MPY__NULL;
    mpy__expect_str(vm, zone);
    return state->first_zone && mpy__str_equal(vm, zone, state->first_zone) ? MPY__NULL : zone;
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

static void add_functions(mpy_vm *vm, mpy__dict *globals, const mpy__builtin *row)
{
    for (; row->type; row++)
        mpy__dict_set(vm, globals, row->name, MPY__OBJ(row));
}

/* MicroPython keeps mount(), umount() and VfsPosix here too, for older programs. */
static void add_members(mpy_vm *vm, mpy__dict *globals)
{
    add_functions(vm, globals, mpy__os_path_functions);
    add_functions(vm, globals, mpy__module_vfs.functions);
    const mpy__member *posix = mpy__module_vfs.members;
    MPY__ASSERT(posix->name == MPY_QSTR_VfsPosix);
    mpy__dict_set(vm, globals, posix->name, posix->value);
    mpy__dict_set(vm, globals, MPY_QSTR_sep, mpy__str_of_ascii('/'));
    mpy__dict_set(vm, globals, MPY_QSTR_environ, MPY__OBJ(environment(vm)));
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_umask, os_umask, 1, 1),
    MPY__FUNCTION(MPY_QSTR_fspath, os_fspath, 1, 1),
    MPY__FUNCTION(MPY_QSTR_strerror, os_strerror, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_open, os_open, 0, 3),
    MPY__FUNCTION(MPY_QSTR_close, os_close, 1, 1),
    MPY__FUNCTION(MPY_QSTR_fsync, os_fsync, 1, 1),
    MPY__FUNCTION(MPY_QSTR_getpid, os_getpid, 0, 0),
    MPY__FUNCTION(MPY_QSTR_cpu_count, os_cpu_count, 0, 0),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_stat, mpy__os_stat, 0, 1),
    MPY__FUNCTION(MPY_QSTR_lstat, mpy__os_lstat, 1, 1),
    MPY__FUNCTION(MPY_QSTR_fstat, mpy__os_fstat, 1, 1),
    MPY__FUNCTION(MPY_QSTR_statvfs, mpy__os_statvfs, 1, 1),
    MPY__FUNCTION(MPY_QSTR__stat_class, mpy__os_stat_class, 0, 0),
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
