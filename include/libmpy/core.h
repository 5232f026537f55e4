/**
 * @file
 * What every part of libmpy shares: the version, statuses, errors and allocators.
 *
 * These rules hold for the whole API:
 * - Parameters are inputs, then outputs, then `error`. `error` may be NULL. Otherwise it receives
 *   NULL on success, and on failure an mpy_error that is yours to free.
 * - Outputs are zero or NULL after a failure. An accessor that returns no status returns zero,
 *   NULL or "" when it is given NULL.
 * - Text is UTF-8. Names and paths end in NUL; data has a size, and may contain NUL.
 * - An options struct is zeroed, then given its `size`, then the fields you need. It is read during
 *   the call only, and NULL selects the defaults.
 * - The library has no global state and never prints, exits or aborts.
 */
#ifndef LIBMPY_CORE_H
#define LIBMPY_CORE_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(MPY_BUILDING_DLL)
#define MPY_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define MPY_API __attribute__((visibility("default")))
#else
#define MPY_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** The version of these headers. The library in use may be a later one. @since 1.1 */
#define MPY_VERSION_MAJOR 1
#define MPY_VERSION_MINOR 1
#define MPY_VERSION_PATCH 0
#define MPY_VERSION_NUMBER (MPY_VERSION_MAJOR * 10000 + MPY_VERSION_MINOR * 100 + MPY_VERSION_PATCH)

/** The version of the library in use, such as "1.0.0". Never freed. @since 1.0 */
MPY_API const char *mpy_version(void);

/** The same as major * 10000 + minor * 100 + patch. @since 1.0 */
MPY_API uint32_t mpy_version_number(void);

/** Zero is success. Treat a code you do not know as a failure. */
typedef int32_t mpy_status;
enum {
    MPY_OK = 0,
    MPY_ERR_NOMEM = 1,        /**< The allocator failed, or the heap is full. */
    MPY_ERR_INVALID = 2,      /**< Misuse: NULL, bad options, a call at the wrong time. */
    MPY_ERR_RAISED = 3,       /**< Python code raised an exception. */
    MPY_ERR_SYNTAX = 4,       /**< The source does not compile. */
    MPY_ERR_DAMAGED = 5,      /**< The bytes are not a well-formed .mpy file. */
    MPY_ERR_INCOMPATIBLE = 6, /**< The .mpy file is for another version or machine. */
    MPY_ERR_VERIFY = 7,       /**< The bytecode breaks a rule of the verifier. */
    MPY_ERR_IO = 8,           /**< A host callback could not read or write. */
    MPY_ERR_NOT_FOUND = 9,    /**< There is no such string or file. */
    MPY_ERR_RANGE = 10,       /**< A value or index does not fit. */
    MPY_ERR_TYPE = 11,        /**< A value is not of the type asked for. */
    MPY_ERR_HANDLE = 12,      /**< A value handle is zero, released, or another VM's. */
    MPY_ERR_STEPS = 13,       /**< The step budget ran out. */
    MPY_ERR_INTERRUPTED = 14, /**< mpy_vm_interrupt() stopped the script. */
    MPY_ERR_EXIT = 15,        /**< The script raised SystemExit. */
    MPY_ERR_CANNOT_WAIT = 16  /**< No task can be set aside from here. @since 1.1 */
};

/** A short description of `status`, for any number. Never freed. @since 1.0 */
MPY_API const char *mpy_status_text(mpy_status status);

/**
 * An allocator, in one function.
 *
 * With `new_size` 0 it frees `block` and returns NULL. Otherwise it acts as realloc(): `block` is
 * NULL for a new allocation, and a failure returns NULL and leaves `block` alone. Memory must be
 * aligned as malloc()'s is. It must stay callable until all that it allocated is freed, errors
 * included.
 */
typedef void *(*mpy_allocate_fn)(void *userdata, void *block, size_t old_size, size_t new_size);

/** Receives output. Any status but MPY_OK ends the operation that was writing. */
typedef mpy_status (*mpy_write_fn)(void *userdata, const char *bytes, size_t size);

/**
 * Whose behaviour is right where MicroPython and CPython disagree. Both dialects have all the
 * syntax and all the modules. @since 1.1
 */
typedef uint32_t mpy_dialect;
enum {
    MPY_DIALECT_MICROPYTHON = 0, /**< MicroPython 1.29, and what CPython adds to it. */
    MPY_DIALECT_PYTHON = 1       /**< CPython 3.14. */
};

/**
 * Why a call failed. It is immutable and outlives the handle that produced it. Text that the
 * accessors return lasts until mpy_error_free(), and is "" where it does not apply. It has `?` for
 * each byte that would not be valid UTF-8.
 */
typedef struct mpy_error mpy_error;

/** Accepts NULL. @since 1.0 */
MPY_API void mpy_error_free(mpy_error *error);

/** What the failing call returned. @since 1.0 */
MPY_API mpy_status mpy_error_status(const mpy_error *error);

/** The name of the Python exception class, such as "SyntaxError". @since 1.0 */
MPY_API const char *mpy_error_kind(const mpy_error *error);

/** The cause in words, without kind or position. For an exception, its str(). @since 1.0 */
MPY_API const char *mpy_error_message(const mpy_error *error);

/**
 * The whole error as a person should see it, ending in a newline: a traceback, or a source line
 * with a caret under the fault, and then the kind and message. @since 1.0
 */
MPY_API const char *mpy_error_report(const mpy_error *error);

/** The source file at fault. For an exception, that of the innermost frame. @since 1.0 */
MPY_API const char *mpy_error_file(const mpy_error *error);

/** The line at fault, from 1; 0 if unknown. @since 1.0 */
MPY_API uint32_t mpy_error_line(const mpy_error *error);

/** The first character at fault in that line, from 1; 0 if unknown. @since 1.0 */
MPY_API uint32_t mpy_error_column(const mpy_error *error);

/** The column after the last character at fault; 0 if unknown. @since 1.0 */
MPY_API uint32_t mpy_error_end_column(const mpy_error *error);

/** The number of traceback frames. Frame 0 is the outermost. @since 1.0 */
MPY_API size_t mpy_error_frame_count(const mpy_error *error);

/** The source file of a traceback frame. @since 1.0 */
MPY_API const char *mpy_error_frame_file(const mpy_error *error, size_t index);

/** The function of a traceback frame. @since 1.0 */
MPY_API const char *mpy_error_frame_function(const mpy_error *error, size_t index);

/** The line of a traceback frame. @since 1.0 */
MPY_API uint32_t mpy_error_frame_line(const mpy_error *error, size_t index);

/**
 * The status that a process would exit with: SystemExit's integer, 0 for its None, and 1 for every
 * other error. 0 if `error` is NULL. @since 1.0
 */
MPY_API int32_t mpy_error_exit_code(const mpy_error *error);

#ifdef __cplusplus
}
#endif

#endif
