/**
 * @file
 * The compiler: Python source to a module, with the same bytes as mpy-cross. It needs no VM.
 */
#ifndef LIBMPY_COMPILE_H
#define LIBMPY_COMPILE_H

#include <libmpy/module.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Bits for mpy_compile_options.flags. */
enum {
    MPY_COMPILE_STRICT = 1,          /**< Refuse the valid Python that mpy-cross refuses. */
    MPY_COMPILE_NO_SOURCE_LINES = 2, /**< Leave out line numbers. */
    /**
     * Make a module for libmpy and not for a board: the one that a VM compiles for itself, so that
     * it behaves exactly as its source does. MPY_DIALECT_PYTHON implies this. @since 1.1
     */
    MPY_COMPILE_FOR_LIBMPY = 4,
    /**
     * In a module for a board, add the names of locals and scopes after the last byte, where
     * MicroPython does not read. A module for libmpy always has them. @since 1.1
     */
    MPY_COMPILE_DEBUG_INFO = 8,
    MPY_COMPILE_NO_DOCSTRINGS = 16,  /**< Leave them out of a module for libmpy. @since 1.1 */
    MPY_COMPILE_NO_ANNOTATIONS = 32, /**< Likewise, even those of classes. @since 1.1 */
    /**
     * Allow `await`, `async for` and `async with` outside functions. A module that uses them runs
     * as a coroutine. Implies MPY_COMPILE_FOR_LIBMPY. @since 1.1
     */
    MPY_COMPILE_TOP_LEVEL_AWAIT = 64
};

/** How to compile. The defaults are those of mpy-cross. */
typedef struct mpy_compile_options {
    size_t size;              /**< sizeof(mpy_compile_options) as you compiled it. */
    mpy_allocate_fn allocate; /**< NULL selects malloc(). */
    void *allocate_userdata;  /**< Passed to `allocate`. */
    const char *path;         /**< The file that errors name; NULL selects "<stdin>". */
    const char *source_name;  /**< The name stored for tracebacks; NULL selects `path`. */
    uint32_t flags;           /**< MPY_COMPILE_ bits. */
    uint32_t opt_level;       /**< As -O: 1 drops assertions, 2 docstrings, 3 line numbers. */
    uint32_t small_int_bits;  /**< The target's small integers, 1 to 64; 0 selects 31. */
    mpy_code_kind emit;       /**< For functions without a decorator. Not MPY_CODE_ASM. */
    mpy_arch arch;            /**< Needed for native and viper code. */
    uint32_t arch_flags;      /**< MPY_ARCH_FLAG_ bits. */
    mpy_dialect dialect;      /**< That of the VMs that will run it. @since 1.1 */
    /**
     * For firmware before 1.23, its `sys.implementation._mpy`, or else 0. The module is converted
     * for it, and compiling can then fail as mpy_module_convert() can. @since 1.1
     */
    uint32_t target;
    /**
     * The most C stack to use, in bytes; at least 48 KiB. 0 selects 320 KiB. Less is used where the
     * calling thread has less left. Source that is nested too deeply for it is a syntax error.
     * @since 1.1
     */
    size_t stack_limit;
} mpy_compile_options;

/**
 * Compiles one source file. Any bytes are safe.
 *
 * @param source  Read during the call only. A BOM and any line endings are accepted.
 * @param[out] module  Yours, for mpy_module_free().
 * @return MPY_OK; MPY_ERR_SYNTAX, with kind, file, line and columns in the error; MPY_ERR_NOMEM or
 *         MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_compile(const char *source, size_t size, const mpy_compile_options *options,
                               mpy_module **module, mpy_error **error);

/**
 * Tells whether the lines typed at a prompt are ready for mpy_vm_compile().
 *
 * They are not while a bracket or a string is open, after a backslash, or if they end in a compound
 * statement with no blank line after it. It only parses, so compiling may still find an error.
 *
 * @param options  As for mpy_compile(). MPY_COMPILE_FOR_LIBMPY is implied.
 * @param[out] is_complete  1, or 0 if another line is needed.
 * @return MPY_OK; MPY_ERR_SYNTAX if no further line could help; MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_source_is_complete(const char *source, size_t size,
                                          const mpy_compile_options *options, int32_t *is_complete,
                                          mpy_error **error);

#ifdef __cplusplus
}
#endif

#endif
