/**
 * @file
 * Virtual machines: making them, running code in them, and limiting it.
 *
 * Besides the statuses that it lists, any function that takes a VM can return:
 * - MPY_ERR_INVALID for misuse, and MPY_ERR_HANDLE for a bad mpy_value;
 * - MPY_ERR_RAISED for a Python exception, but MPY_ERR_NOMEM for MemoryError, MPY_ERR_SYNTAX for
 *   SyntaxError and MPY_ERR_EXIT for SystemExit;
 * - MPY_ERR_STEPS or MPY_ERR_INTERRUPTED if the script was stopped.
 * The VM is usable after every one of them.
 */
#ifndef LIBMPY_VM_H
#define LIBMPY_VM_H

#include <libmpy/module.h>

#ifdef __cplusplus
extern "C" {
#endif

/** An interpreter, which shares nothing with any other. Use each from one thread at a time. */
typedef struct mpy_vm mpy_vm;

/**
 * The host's hold on a Python object, which it keeps alive until mpy_value_release(). 0 is never a
 * valid handle. Every handle that a function outputs is yours to release; those that it takes stay
 * yours.
 */
typedef uint64_t mpy_value;

/** Bits for mpy_vm_options.grants: what a script may reach outside its VM. */
enum {
    MPY_GRANT_FILES = 1,       /**< open(), the os module, and imports along sys.path. */
    MPY_GRANT_CLOCK = 2,       /**< Reading the time, and sleeping. */
    MPY_GRANT_ENTROPY = 4,     /**< The system's random numbers. */
    MPY_GRANT_ENVIRONMENT = 8, /**< Environment variables. */
    MPY_GRANT_NATIVE = 16,     /**< Machine code, which can be neither verified nor stopped. */
    MPY_GRANT_NETWORK = 32 /**< Sockets to and from any host, and looking up names. @since 1.1 */
};

/** Bits for mpy_vm_options.flags. */
enum {
    MPY_VM_GC_STRESS = 1, /**< Collect at every allocation. For testing. */
    /**
     * For testing the library itself: checks its write barrier all the time, and stops the script
     * with MPY_ERR_VERIFY if one is missing. @since 1.1
     */
    MPY_VM_GC_CHECK = 2
};

/** Supplies up to `capacity` bytes of input, and their number in `*size`: 0 at the end. */
typedef mpy_status (*mpy_read_fn)(void *userdata, char *bytes, size_t capacity, size_t *size);

/** Returns 1 if an mpy_read_fn would return at once, and 0 if it would wait. @since 1.1 */
typedef int32_t (*mpy_ready_fn)(void *userdata);

/**
 * How to make a VM. By default it can reach nothing outside itself.
 *
 * A stream's callback that fails raises OSError(EIO) in the script. Since 1.1 it can choose the
 * exception, by returning what mpy_vm_raise() or mpy_vm_raise_value() returned.
 */
typedef struct mpy_vm_options {
    size_t size;              /**< sizeof(mpy_vm_options) as you compiled it. */
    mpy_allocate_fn allocate; /**< Where the heap grows from. NULL selects malloc(). */
    void *allocate_userdata;  /**< Passed to `allocate`. */
    /** If not NULL, the VM lives here, and only errors come from `allocate`. */
    void *buffer;
    size_t heap_limit;  /**< The size of `buffer`, or the most to grow to; 0 is 256 MiB. */
    size_t stack_limit; /**< The C stack that a call into the VM may use; 0 is 192 KiB. */
    /** Receives standard output. A `size` of 0 asks for a flush. NULL drops the output. */
    mpy_write_fn write_output;
    void *output_userdata;    /**< Passed to `write_output`. */
    mpy_write_fn write_error; /**< The same for standard error. */
    void *error_userdata;     /**< Passed to `write_error`. */
    mpy_read_fn read_input;   /**< Supplies standard input. NULL makes it empty. */
    void *input_userdata;     /**< Passed to `read_input`. */
    /** Decides where dicts keep their keys, but no result. Make it secret for hostile input. */
    uint64_t hash_seed;
    uint32_t grants;     /**< MPY_GRANT_ bits. */
    uint32_t flags;      /**< MPY_VM_ bits. */
    uint32_t opt_level;  /**< For the source that it compiles, as in mpy_compile_options. */
    mpy_code_kind emit;  /**< Likewise. Machine code needs MPY_GRANT_NATIVE. */
    mpy_dialect dialect; /**< How scripts behave, and how source is compiled. @since 1.1 */
    uint32_t reserved;   /**< Must be 0. */
    /** For polling standard input; it gets `input_userdata`. NULL means always ready. @since 1.1 */
    mpy_ready_fn is_input_ready;
#if UINTPTR_MAX == UINT32_MAX
    uint32_t padding; /**< Must be 0. */
#endif
} mpy_vm_options;

/**
 * @param[out] vm  Yours, for mpy_vm_free(). A `buffer` is in use until then.
 * @return MPY_OK, MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_vm_new(const mpy_vm_options *options, mpy_vm **vm, mpy_error **error);

/**
 * Destroys the VM and all its handles. It calls the host's finalisers, but runs no Python code.
 * Accepts NULL, and does nothing from inside one of the VM's own callbacks. @since 1.0
 */
MPY_API void mpy_vm_free(mpy_vm *vm);

/**
 * Soft reset: makes the VM as it was when new. Every handle becomes stale. It allocates nothing,
 * so it fails only for misuse: not from a callback.
 * @since 1.0
 */
MPY_API mpy_status mpy_vm_reset(mpy_vm *vm, mpy_error **error);

/** Keeps a pointer for the host, through resets too. Accepts NULL. @since 1.1 */
MPY_API void mpy_vm_set_userdata(mpy_vm *vm, void *userdata);

/** That pointer, or NULL. @since 1.1 */
MPY_API void *mpy_vm_get_userdata(const mpy_vm *vm);

/* Running code. Its globals are those of the module __main__. */

/**
 * Runs Python source.
 *
 * @param path  The file that tracebacks name; NULL selects "<string>".
 * @since 1.0
 */
MPY_API mpy_status mpy_vm_run(mpy_vm *vm, const char *source, size_t size, const char *path,
                              mpy_error **error);

/** Evaluates one expression. @since 1.0 */
MPY_API mpy_status mpy_vm_eval(mpy_vm *vm, const char *source, size_t size, mpy_value *result,
                               mpy_error **error);

/**
 * Verifies and runs a module, of which the VM takes its own hold.
 *
 * @return Also MPY_ERR_VERIFY, and MPY_ERR_INCOMPATIBLE with what was found and what is needed.
 * @since 1.0
 */
MPY_API mpy_status mpy_vm_run_module(mpy_vm *vm, const mpy_module *module, mpy_error **error);

/** Finds a module as `import` would, and runs it as __main__, like `python -m`. @since 1.0 */
MPY_API mpy_status mpy_vm_run_main(mpy_vm *vm, const char *name, mpy_error **error);

/**
 * Finds the module that mpy_vm_run_main() would run, and compiles or verifies it. Nothing runs,
 * not even the packages around it. @since 1.1
 */
MPY_API mpy_status mpy_vm_check_main(mpy_vm *vm, const char *name, mpy_error **error);

/** Calls the function that the script gave to sys.atexit(), if any, and forgets it. @since 1.0 */
MPY_API mpy_status mpy_vm_run_at_exit(mpy_vm *vm, mpy_error **error);

/** What mpy_vm_compile() takes its source for. */
typedef uint32_t mpy_source_kind;
enum {
    MPY_SOURCE_FILE = 0,
    MPY_SOURCE_EXPRESSION = 1, /**< The function returns its value. */
    MPY_SOURCE_PROMPT = 2,     /**< The function prints the values of expression statements. */
    /**
     * A file that may use `await`, `async for` and `async with` at its top level. If it does, the
     * function returns a coroutine, which runs it. @since 1.1
     */
    MPY_SOURCE_ASYNC_FILE = 3
};

/**
 * Compiles source to a function of no arguments, for mpy_value_call() or mpy_vm_start().
 * @since 1.0
 */
MPY_API mpy_status mpy_vm_compile(mpy_vm *vm, const char *source, size_t size, const char *path,
                                  mpy_source_kind kind, mpy_value *function, mpy_error **error);

/** The same for a module. It fails as mpy_vm_run_module() does. @since 1.0 */
MPY_API mpy_status mpy_vm_load(mpy_vm *vm, const mpy_module *module, mpy_value *function,
                               mpy_error **error);

/** Reads a global of __main__, or else a builtin. A missing one raises NameError. @since 1.0 */
MPY_API mpy_status mpy_vm_get_global(mpy_vm *vm, const char *name, mpy_value *value,
                                     mpy_error **error);

/** Sets a global of __main__. @since 1.0 */
MPY_API mpy_status mpy_vm_set_global(mpy_vm *vm, const char *name, mpy_value value,
                                     mpy_error **error);

/**
 * The exception object behind the latest call that failed.
 *
 * @return MPY_ERR_NOT_FOUND if there is none.
 * @since 1.0
 */
MPY_API mpy_status mpy_vm_exception(mpy_vm *vm, mpy_value *exception, mpy_error **error);

/* Name spaces. Each is a module or a dict, and takes the place of the globals of __main__. */

/** Makes an empty module that scripts cannot import, as for one plug-in. @since 1.1 */
MPY_API mpy_status mpy_vm_new_namespace(mpy_vm *vm, const char *name, mpy_value *module,
                                        mpy_error **error);

/**
 * Runs source in a name space.
 *
 * @param[out] result  Optional. What the function of mpy_vm_compile() would return.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_run_in(mpy_vm *vm, mpy_value name_space, const char *source, size_t size,
                                 const char *path, mpy_source_kind kind, mpy_value *result,
                                 mpy_error **error);

/**
 * A copy of a function from mpy_vm_compile() or mpy_vm_load() that runs in a name space. It is for
 * compiling once and running in many, and for tasks. @since 1.1
 */
MPY_API mpy_status mpy_vm_bind(mpy_vm *vm, mpy_value function, mpy_value name_space,
                               mpy_value *bound, mpy_error **error);

/* Imports */

/**
 * Finds an imported module anew, and runs it in the globals that it has, as importlib.reload()
 * does. If it no longer compiles, nothing changes. @since 1.1
 */
MPY_API mpy_status mpy_vm_reload(mpy_vm *vm, mpy_value module, mpy_error **error);

/** Imports a module by its full name, such as "os" or "package.part". @since 1.0 */
MPY_API mpy_status mpy_vm_import(mpy_vm *vm, const char *name, mpy_value *module,
                                 mpy_error **error);

/** Appends a directory to sys.path, which starts empty. See MPY_GRANT_FILES. @since 1.0 */
MPY_API mpy_status mpy_vm_add_path(mpy_vm *vm, const char *directory, mpy_error **error);

/**
 * Puts a file in the VM's memory, where `import` looks before sys.path. It needs no grant.
 *
 * @param path  Relative, and ending in ".py" or ".mpy": "util.py", "package/__init__.mpy".
 * @param bytes  Copied.
 * @since 1.0
 */
MPY_API mpy_status mpy_vm_add_file(mpy_vm *vm, const char *path, const void *bytes, size_t size,
                                   mpy_error **error);

/** The same for a module, which is shared and not copied. @since 1.0 */
MPY_API mpy_status mpy_vm_add_module(mpy_vm *vm, const char *path, const mpy_module *module,
                                     mpy_error **error);

/* Limits. A step is about one turn of a loop, one call, or one item handled by a built-in. */

/**
 * Sets the budget that all later calls share; 0 lifts it. When it is spent the script stops with
 * MPY_ERR_STEPS, which it cannot catch, and nothing more runs until there is a new budget.
 * @since 1.0
 */
MPY_API mpy_status mpy_vm_set_steps(mpy_vm *vm, uint64_t steps, mpy_error **error);

/** The steps taken since the VM was made or reset. @since 1.0 */
MPY_API uint64_t mpy_vm_steps_used(const mpy_vm *vm);

/** What mpy_vm_interrupt() asks for. */
typedef uint32_t mpy_interrupt;
enum {
    MPY_INTERRUPT_NONE = 0,    /**< Withdraws a request that has not taken effect. */
    MPY_INTERRUPT_STOP = 1,    /**< Stops the script with MPY_ERR_INTERRUPTED. */
    MPY_INTERRUPT_KEYBOARD = 2 /**< Raises KeyboardInterrupt, which the script can catch. */
};

/**
 * Interrupts the running script, or else the next one. It is the one function that is safe from
 * any thread and from a signal handler. Accepts NULL.
 *
 * No callback starts once it has been called, and no call of the script returns normally. So a
 * callback stops its own script by calling this and returning. @since 1.0
 */
MPY_API void mpy_vm_interrupt(mpy_vm *vm, mpy_interrupt request);

/**
 * Prepares to call `function`, without arguments, in slices. Nothing runs until mpy_vm_resume().
 * A VM has one such call at a time, and this abandons the last. Not from a callback. task.h has the
 * general form. @since 1.0
 */
MPY_API mpy_status mpy_vm_start(mpy_vm *vm, mpy_value function, mpy_error **error);

/**
 * Runs the started call for `steps` more steps, and on to the next point where no built-in or
 * callback is in progress. Between slices the VM can be used as usual. Not from a callback.
 *
 * @param[out] result  0 if the call paused. Otherwise what it returned.
 * @since 1.0
 */
MPY_API mpy_status mpy_vm_resume(mpy_vm *vm, uint64_t steps, mpy_value *result, mpy_error **error);

/** Collects garbage now, and runs the __del__ methods that are due. @since 1.0 */
MPY_API mpy_status mpy_vm_collect(mpy_vm *vm, mpy_error **error);

/**
 * Does the collector's work ahead of time, as in what is left of a frame, so that scripts meet less
 * of it. It works in small steps, at least one, until the time is up. Not from a callback.
 *
 * @param[out] has_more  Optional. 0 if there is nothing worth doing until more is allocated.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_collect_for(mpy_vm *vm, uint64_t nanoseconds, int32_t *has_more,
                                      mpy_error **error);

/** What mpy_vm_get_stat() tells. A pause is one step of the collector, or a whole collection. */
typedef uint32_t mpy_vm_stat;
enum {
    MPY_VM_STAT_HELD_BYTES = 0, /**< Taken from the allocator or buffer for the heap. */
    MPY_VM_STAT_LIVE_BYTES = 1, /**< What the last collection left. */
    MPY_VM_STAT_COLLECTIONS = 2,
    MPY_VM_STAT_PAUSES = 3,
    MPY_VM_STAT_PAUSE_NANOSECONDS = 4, /**< Of them all together. */
    MPY_VM_STAT_LONGEST_PAUSE = 5      /**< In nanoseconds. */
};

/** 0 for a figure that it does not know. It takes constant time. @since 1.1 */
MPY_API uint64_t mpy_vm_get_stat(const mpy_vm *vm, mpy_vm_stat stat);

/** Sets the three figures of pauses back to 0. Accepts NULL. @since 1.1 */
MPY_API void mpy_vm_clear_pauses(mpy_vm *vm);

/** The bytes that are allocated in the heap, garbage included. @since 1.0 */
MPY_API size_t mpy_vm_heap_used(const mpy_vm *vm);

#ifdef __cplusplus
}
#endif

#endif
