/**
 * @file
 * The linker: from the ELF objects of a module written in C to a .mpy file. It needs no VM and
 * opens no files. doc/c-modules.md says how to compile the objects.
 */
#ifndef LIBMPY_LINK_H
#define LIBMPY_LINK_H

#include <libmpy/module.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The inputs of one module. Use each from one thread at a time. The functions that add an input
 * copy what they are given, and add nothing if they fail. Any bytes are safe.
 */
typedef struct mpy_linker mpy_linker;

/** What to link for. */
typedef struct mpy_link_options {
    size_t size;              /**< sizeof(mpy_link_options) as you compiled it. */
    mpy_allocate_fn allocate; /**< NULL selects malloc(). */
    void *allocate_userdata;  /**< Passed to `allocate`. */
    const char *source_name;  /**< What the module calls itself. NULL selects "module.mpy". */
    mpy_arch arch;            /**< Any but MPY_ARCH_ARMV6 and _ARMV7EM. 0 selects MPY_ARCH_X64. */
    uint32_t arch_flags;      /**< For MPY_ARCH_RV32IMC: what the header asks of a board. */
} mpy_link_options;

/**
 * Writes the header that the C sources of a module are compiled with. It gives a number to each
 * `MP_QSTR_name` in them.
 *
 * @param sources  The text of all the sources, with a newline between one and the next.
 * @param options  Only the allocator is used.
 * @return MPY_OK, the first other status that `write` returned, MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_link_preprocess(const char *sources, size_t size,
                                       const mpy_link_options *options, mpy_write_fn write,
                                       void *userdata, mpy_error **error);

/**
 * Creates a linker with no inputs.
 *
 * @param[out] linker  Yours, for mpy_linker_free().
 * @return MPY_OK, MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_linker_new(const mpy_link_options *options, mpy_linker **linker,
                                  mpy_error **error);

/** The modules that it made live on. Accepts NULL. @since 1.1 */
MPY_API void mpy_linker_free(mpy_linker *linker);

/**
 * Adds a relocatable ELF object. All its code and data go into the module.
 *
 * @param name  What messages call it.
 * @return MPY_OK; MPY_ERR_DAMAGED; MPY_ERR_INCOMPATIBLE if it is for another machine or is not
 *         relocatable; MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_linker_add_object(mpy_linker *linker, const char *name, const void *bytes,
                                         size_t size, mpy_error **error);

/**
 * Adds an `ar` archive. A member goes into the module if it defines a symbol that the objects, or
 * other members that went in, leave undefined. An earlier archive wins over a later one.
 *
 * @return As mpy_linker_add_object().
 * @since 1.1
 */
MPY_API mpy_status mpy_linker_add_archive(mpy_linker *linker, const char *name, const void *bytes,
                                          size_t size, mpy_error **error);

/**
 * Adds a qstr. C finds the first one in `mp_native_qstr_table[1]`, and so on.
 *
 * @return MPY_OK, MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_linker_add_qstr(mpy_linker *linker, const char *text, mpy_error **error);

/**
 * Adds the qstrs of a header that mpy_link_preprocess() wrote.
 *
 * @return MPY_OK, MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_linker_add_header(mpy_linker *linker, const char *text, size_t size,
                                         mpy_error **error);

/**
 * Says that a symbol is at a fixed address on the board, as a function in its ROM is.
 *
 * @return MPY_OK; MPY_ERR_RANGE if `address` is wider than the board's; MPY_ERR_NOMEM or
 *         MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_linker_add_symbol(mpy_linker *linker, const char *name, uint64_t address,
                                         mpy_error **error);

/**
 * The same for each line of a linker script that is `name = 0x1234;` or `PROVIDE(name = 0x1234);`.
 * Comments and other lines are skipped.
 *
 * @return As mpy_linker_add_symbol().
 * @since 1.1
 */
MPY_API mpy_status mpy_linker_add_script(mpy_linker *linker, const char *text, size_t size,
                                         mpy_error **error);

/**
 * Links the inputs into a module whose body is the function `mpy_init`. They stay in the linker, so
 * after a failure you may add what was missing and link again. An error names the file, the section
 * and the symbol at fault, and mpy_error_file() gives the first.
 *
 * @param[out] module  Yours, for mpy_module_free(). mpy_module_write() gives its file.
 * @return MPY_OK; MPY_ERR_NOT_FOUND for an undefined symbol; MPY_ERR_INCOMPATIBLE for what a module
 *         cannot hold, such as initialised variables, an unsupported relocation or two definitions
 *         of a symbol; MPY_ERR_RANGE for a jump that cannot reach, or more than 64 MiB of code or
 *         of variables; MPY_ERR_DAMAGED, MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_linker_link(mpy_linker *linker, mpy_module **module, mpy_error **error);

/** What mpy_linker_show() writes. The text is for people, and may change. */
typedef uint32_t mpy_link_view;
enum {
    MPY_LINK_VIEW_SIZES = 0,      /**< The sizes of the code, the constants and the variables. */
    MPY_LINK_VIEW_MAP = 1,        /**< Where each section went, and the global offset table. */
    MPY_LINK_VIEW_RELOCATIONS = 2 /**< Each relocation, and what it refers to. */
};

/**
 * Describes the module that mpy_linker_link() last made.
 *
 * @return MPY_OK; the first other status that `write` returned; MPY_ERR_NOMEM; MPY_ERR_INVALID,
 *         also if the last link failed.
 * @since 1.1
 */
MPY_API mpy_status mpy_linker_show(const mpy_linker *linker, mpy_link_view view, mpy_write_fn write,
                                   void *userdata, mpy_error **error);

#ifdef __cplusplus
}
#endif

#endif
