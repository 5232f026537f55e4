/**
 * @file
 * What a script takes for its system: files, modules, the time and random numbers.
 *
 * Nothing here needs a grant. It all lasts until the VM is reset or freed, and so must the user
 * data of a callback. vm.h lists the statuses. As everywhere, a callback must return normally, and
 * the library never unwinds through it.
 */
#ifndef LIBMPY_SYSTEM_H
#define LIBMPY_SYSTEM_H

#include <libmpy/extend.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Mounts. open(), the os module and `import` see them. To import from one, also name it to
 * mpy_vm_add_path().
 *
 * `at` is an absolute path with '/' between its names, on every system. Mounts may be nested, and
 * the directories that lead to one appear by themselves. One that the host has already mounted on
 * gives MPY_ERR_INVALID. A script can neither unmount nor cover what the host has mounted.
 */

/** Bits for mpy_vm_mount_directory(). */
enum {
    MPY_MOUNT_WRITABLE = 1 /**< Scripts may create, change, rename and remove files. */
};

/**
 * Mounts a directory of the system's, and keeps it open.
 *
 * No path leads out of it, even while the tree is being changed. Symbolic links are followed if
 * they are relative and stay inside, and a script can make none. Only regular files can be opened.
 *
 * @param flags  MPY_MOUNT_ bits; 0 is read-only. Nothing but steps limits how much is written.
 * @return Also MPY_ERR_NOT_FOUND, or MPY_ERR_IO if it cannot be opened for another reason.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_mount_directory(mpy_vm *vm, const char *at, const char *directory,
                                          uint32_t flags, mpy_error **error);

/**
 * Mounts an empty, writable file system that lives in the VM's heap.
 *
 * @param quota  The most bytes that it holds, where each file or directory also counts its name and
 *               128. Beyond that, writing raises OSError(ENOSPC).
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_mount_memory(mpy_vm *vm, const char *at, size_t quota, mpy_error **error);

/**
 * Mounts a ROMFS image, read-only. Its .mpy files run in place. Damage that a script comes upon
 * raises OSError(EIO).
 *
 * @param bytes  Borrowed, and unchanged until the VM is reset or freed, even if it is unmounted.
 *               Any number of VMs may share them.
 * @return Also MPY_ERR_DAMAGED if they do not start with a whole image.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_mount_image(mpy_vm *vm, const char *at, const void *bytes, size_t size,
                                      mpy_error **error);

/**
 * What a path leads to. It is zero when your callback gets it. The library owns this struct, and
 * later versions may add to its end. @since 1.1
 */
typedef struct mpy_file_info {
    uint64_t size;         /**< Of a file, in bytes. */
    int64_t modified;      /**< In nanoseconds since 1970. */
    uint32_t is_directory; /**< 1 for a directory, and 0 for a file. */
    uint32_t reserved;     /**< Leave it 0. */
} mpy_file_info;

/** Bits for mpy_file_system.open. At least one of the first two is set. */
enum {
    MPY_FILE_READ = 1,
    MPY_FILE_WRITE = 2,
    MPY_FILE_EMPTY = 4 /**< Make the file, or discard the contents of the one that is there. */
};

/**
 * A file system of the host's own. A read-only one needs only `describe`, `open` and `read`.
 * Whatever needs a callback that is NULL raises OSError: EACCES for `list`, and EROFS for the
 * others.
 *
 * A path starts at the mount with '/', and has no empty, "." or ".." component and no '/' at its
 * end. Its other bytes are the script's choice, and need not be UTF-8. The library calls `describe`
 * first and applies POSIX's rules: it opens only files, lists only directories, removes only what
 * exists and is empty, and creates only in a directory.
 *
 * To fail, return MPY_ERR_NOT_FOUND for ENOENT, or what mpy_vm_raise_errno() returns for any error
 * number. What another failed call on `vm` returned passes its exception on. Any other status is
 * EIO. Callbacks that get `vm` may use it.
 * @since 1.1
 */
typedef struct mpy_file_system {
    size_t size;    /**< sizeof(mpy_file_system) as you compiled it. */
    void *userdata; /**< Passed to every callback. */
    /** Called once it is unmounted and its files are closed. Never called if mounting fails. */
    mpy_finalise_fn finalise;
    /** Describes a file or directory. It is not asked about "/". */
    mpy_status (*describe)(void *userdata, mpy_vm *vm, const char *path, mpy_file_info *info);
    /** Calls `add` with `context` and each name, in any order. If that fails, return its status. */
    mpy_status (*list)(void *userdata, mpy_vm *vm, const char *path, mpy_write_fn add,
                       void *context);
    /** Gives whatever you want `file` to be below. A VM has at most 128 open at a time. */
    mpy_status (*open)(void *userdata, mpy_vm *vm, const char *path, uint32_t flags, void **file);
    /** Supplies up to `capacity` bytes, and their number in `*size`: 0 at or after the end. */
    mpy_status (*read)(void *userdata, mpy_vm *vm, void *file, uint64_t offset, char *bytes,
                       size_t capacity, size_t *size);
    /** Stores all the bytes. `offset` is the script's choice, and may be far beyond the end. */
    mpy_status (*write)(void *userdata, mpy_vm *vm, void *file, uint64_t offset, const char *bytes,
                        size_t size);
    /** Cuts the file short, or extends it with zeros. */
    mpy_status (*truncate)(void *userdata, mpy_vm *vm, void *file, uint64_t size);
    /**
     * Called once for each `open` that succeeded. For a file that the script has dropped, that is
     * during a collection, and so perhaps inside a call that another callback makes.
     */
    mpy_status (*close)(void *userdata, void *file);
    /** Removes a file or an empty directory. */
    mpy_status (*remove)(void *userdata, mpy_vm *vm, const char *path);
    /** Moves a file or directory, and replaces what is at `to`. */
    mpy_status (*rename)(void *userdata, mpy_vm *vm, const char *from, const char *to);
    /** Makes an empty directory. */
    mpy_status (*make_directory)(void *userdata, mpy_vm *vm, const char *path);
} mpy_file_system;

/** Mounts a file system of the host's own. The struct is copied. @since 1.1 */
MPY_API mpy_status mpy_vm_mount(mpy_vm *vm, const char *at, const mpy_file_system *file_system,
                                mpy_error **error);

/**
 * Removes a mount, whoever made it. Files that are open stay usable until they are closed.
 *
 * @return Also MPY_ERR_NOT_FOUND if nothing is mounted at exactly that path.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_unmount(mpy_vm *vm, const char *at, mpy_error **error);

/**
 * Prepares the OSError for a number from your <errno.h>. Return the result from your callback.
 *
 * @return Never MPY_OK.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_raise_errno(mpy_vm *vm, int32_t number);

/* Modules */

/** Bits for the `flags` of an mpy_import_source_fn. */
enum {
    MPY_IMPORT_PACKAGE = 1 /**< The source or .mpy file is the __init__ of a package. */
};

/**
 * Supplies a module. It may use the VM, and may be asked for the same one more than once.
 *
 * @param name  The full name, such as "package.part". Its package has already been found.
 * @param[out] module  A handle, which the VM releases: a str of source, the bytes of a .mpy
 *                     file, or any other object to be the module itself.
 * @param[out] flags  MPY_IMPORT_ bits. It starts as 0.
 * @return MPY_ERR_NOT_FOUND lets the search go on. What a failed call on `vm` returned passes its
 *         exception on, and any other failure raises ImportError.
 * @since 1.1
 */
typedef mpy_status (*mpy_import_source_fn)(void *userdata, mpy_vm *vm, const char *name,
                                           mpy_value *module, uint32_t *flags);

/**
 * Sets the function that `import` asks before it looks at any file. It is not asked for what is in
 * sys.modules, nor for the few modules that no file can replace, such as sys. NULL removes it.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_set_importer(mpy_vm *vm, mpy_import_source_fn importer, void *userdata,
                                       mpy_error **error);

/*
 * The clock and entropy. With both of them the host's, a run can be repeated. Of the VM's
 * functions, these callbacks can use only mpy_vm_interrupt() and mpy_value_release().
 */

/** A clock of the host's own. Times are in nanoseconds, and local time is UTC. @since 1.1 */
typedef struct mpy_clock {
    size_t size;    /**< sizeof(mpy_clock) as you compiled it. */
    void *userdata; /**< Passed to every callback. */
    /** Required: the time since 1970. */
    int64_t (*wall)(void *userdata);
    /** A time from 0 to 2**62 that never goes back. NULL selects `wall`. */
    int64_t (*monotonic)(void *userdata);
    /**
     * Lets that much time pass, by waiting or just by moving the clock on. It is called again if it
     * returns early, so a real wait should be cut into pieces for mpy_vm_interrupt() to take
     * effect. A failure raises OSError(EIO). If it is NULL, sleeping raises OSError(EPERM).
     */
    mpy_status (*sleep)(void *userdata, int64_t nanoseconds);
} mpy_clock;

/**
 * Replaces the system's clock, for time, datetime, asyncio, select, threads and files in memory.
 * Set it before scripts run: their deadlines are not converted.
 *
 * @param clock  Copied. NULL goes back to what MPY_GRANT_CLOCK allows.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_set_clock(mpy_vm *vm, const mpy_clock *clock, mpy_error **error);

/** Fills all of `bytes`. A failure raises OSError(EIO). @since 1.1 */
typedef mpy_status (*mpy_entropy_fn)(void *userdata, void *bytes, size_t size);

/**
 * Replaces the system's random numbers, for os.urandom(), secrets, uuid and the seed of random.
 * NULL goes back to what MPY_GRANT_ENTROPY allows.
 *
 * Addresses are the other thing that differs between runs. So if no script has seen one yet, id(),
 * hash() and repr() number objects in turn from now on, at up to 128 bytes of heap for each.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_set_entropy(mpy_vm *vm, mpy_entropy_fn entropy, void *userdata,
                                      mpy_error **error);

#ifdef __cplusplus
}
#endif

#endif
