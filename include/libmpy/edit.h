/**
 * @file
 * Making modules: changed copies, merged ones, ones for older firmware, and new ones from
 * instructions. None of this needs a VM.
 *
 * A result is a module of its own, with the allocator of the first input. Inputs must pass
 * verification, and results are verified. Bytes after the end of an input's file, and sections that
 * this version does not know, are not carried over.
 */
#ifndef LIBMPY_EDIT_H
#define LIBMPY_EDIT_H

#include <libmpy/inspect.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Bits for mpy_edit_options.flags. */
enum {
    MPY_EDIT_NO_SOURCE_LINES = 1, /**< Leave out line numbers. */
    /** Leave out what MPY_COMPILE_DEBUG_INFO added. A module for libmpy needs it, and keeps it. */
    MPY_EDIT_NO_DEBUG_INFO = 2
};

/** What to change. */
typedef struct mpy_edit_options {
    size_t size;             /**< sizeof(mpy_edit_options) as you compiled it. */
    const char *source_name; /**< The name stored for tracebacks; NULL keeps the old one. */
    uint32_t flags;          /**< MPY_EDIT_ bits. */
    uint32_t reserved;       /**< Must be 0. */
} mpy_edit_options;

/**
 * Makes a changed copy of a module.
 *
 * @param[out] copy  Yours, for mpy_module_free().
 * @return MPY_OK; MPY_ERR_VERIFY; MPY_ERR_INCOMPATIBLE for version 5; MPY_ERR_RANGE if the result
 *         would not fit the format; MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_module_edit(const mpy_module *module, const mpy_edit_options *options,
                                   mpy_module **copy, mpy_error **error);

/**
 * Makes one module that runs each of `modules` in turn, in the same globals.
 *
 * At most one may have machine code, and that one comes first. The first gives its source name to
 * all. Debug information is dropped. A `count` of 1 is the same as mpy_module_edit().
 *
 * @param options  What to change in the result.
 * @param[out] merged  Yours, for mpy_module_free().
 * @return As mpy_module_edit(); also MPY_ERR_INCOMPATIBLE for a module for libmpy, or for a second
 *         one with machine code.
 * @since 1.1
 */
MPY_API mpy_status mpy_module_merge(const mpy_module *const *modules, size_t count,
                                    const mpy_edit_options *options, mpy_module **merged,
                                    mpy_error **error);

/**
 * Gives the module in the form that a board needs: version 5 for MicroPython 1.12 to 1.18, bytecode
 * that 1.19 runs correctly, narrower small ints. If it needs no change, that is `module` itself,
 * with another hold on it and unverified.
 *
 * @param target_mpy  The board's `sys.implementation._mpy`, which is `.mpy` before 1.19.
 * @param[out] converted  Yours, for mpy_module_free().
 * @return MPY_OK; MPY_ERR_INCOMPATIBLE for what cannot be converted: machine code, version 5 and
 *         modules for libmpy; MPY_ERR_RANGE if a function is too large for the older format;
 *         MPY_ERR_VERIFY, MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_module_convert(const mpy_module *module, uint32_t target_mpy,
                                      mpy_module **converted, mpy_error **error);

/**
 * A module being made. Use each from one thread at a time.
 *
 * Add the instructions of a function, then the function, and children before their parent. Qstrs
 * and constants may be added at any time. Each gets an index, for an output that may be NULL.
 *
 * After a call has failed, every later call fails with the same error, so it is enough to
 * test mpy_builder_finish(). Any of them may return MPY_ERR_NOMEM or MPY_ERR_INVALID.
 */
typedef struct mpy_builder mpy_builder;

/** How to start a module. */
typedef struct mpy_builder_options {
    size_t size;              /**< sizeof(mpy_builder_options) as you compiled it. */
    mpy_allocate_fn allocate; /**< NULL selects malloc(). */
    void *allocate_userdata;  /**< Passed to `allocate`. */
    /**
     * Optional: a module of version 6, which the builder keeps a hold on. The new one starts with
     * its header, qstrs and constants, so that its instructions can be put back as they are. It is
     * for libmpy, and has sections, if this one does. The fields below must then be 0.
     */
    const mpy_module *base;
    const char *source_name; /**< Qstr 0, the name for tracebacks; NULL selects "<stdin>". */
    uint32_t small_int_bits; /**< The target's small integers, 1 to 64; 0 selects 31. */
    mpy_arch arch;           /**< Needed for machine code, which is taken to be of version 6.3. */
    uint32_t arch_flags;     /**< MPY_ARCH_FLAG_ bits. */
    uint32_t reserved;       /**< Must be 0. */
} mpy_builder_options;

/**
 * @param[out] builder  Yours, for mpy_builder_free().
 * @return MPY_OK; MPY_ERR_INCOMPATIBLE for a base of version 5; MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_builder_new(const mpy_builder_options *options, mpy_builder **builder,
                                   mpy_error **error);

/** Accepts NULL. The modules that it made live on. @since 1.1 */
MPY_API void mpy_builder_free(mpy_builder *builder);

/**
 * Adds a name or a short str, unless an equal one is there already.
 *
 * @return MPY_OK, or MPY_ERR_RANGE for more than the 255 bytes that a board allows.
 * @since 1.1
 */
MPY_API mpy_status mpy_builder_add_qstr(mpy_builder *builder, const char *text, size_t size,
                                        uint32_t *index, mpy_error **error);

/**
 * Adds a constant of any kind but a tuple.
 *
 * @param text  What mpy_constant_text() would give: NULL for the kinds that have none.
 * @since 1.1
 */
MPY_API mpy_status mpy_builder_add_constant(mpy_builder *builder, mpy_constant_kind kind,
                                            const char *text, size_t size, uint32_t *index,
                                            mpy_error **error);

/**
 * Replaces the last `count` constants that were added by one tuple of them.
 *
 * @return MPY_OK, or MPY_ERR_RANGE if tuples are nested too deeply.
 * @since 1.1
 */
MPY_API mpy_status mpy_builder_add_tuple(mpy_builder *builder, size_t count, uint32_t *index,
                                         mpy_error **error);

/**
 * Names the place of the next instruction.
 *
 * @param label  Your choice, once in each function, and below 2^24. Memory is used in proportion to
 *               the greatest. To put instructions back, label each with its `offset`.
 * @since 1.1
 */
MPY_API mpy_status mpy_builder_add_label(mpy_builder *builder, size_t label, mpy_error **error);

/**
 * Adds an instruction to the next function, in the shortest form that it has.
 *
 * @param instruction  Only these fields are read, now and in later versions. `name`, or `opcode` if
 *                     that is NULL. `operand`, which for a jump is a label. `extra`. `line`, where
 *                     0 keeps the last one; in a module for a board, so does a lower one.
 * @return MPY_OK, or MPY_ERR_RANGE if `operand` or `extra` does not fit the instruction.
 * @since 1.1
 */
MPY_API mpy_status mpy_builder_add_instruction(mpy_builder *builder,
                                               const mpy_instruction *instruction,
                                               mpy_error **error);

/** A function, a class body or a top level. Fields that do not apply to its kind are ignored. */
typedef struct mpy_code_spec {
    size_t size;              /**< sizeof(mpy_code_spec) as you compiled it. */
    const uint32_t *children; /**< Indices of code. Each can have only one parent. */
    size_t child_count;
    const uint32_t *parameters; /**< A qstr for each positional, then each keyword-only one. */
    const uint8_t *cells;       /**< The locals that become cells on entry. */
    size_t cell_count;
    const uint8_t *machine_code; /**< That of native code holds its name and signature. */
    size_t machine_code_size;
    const uint8_t *rodata; /**< This, `relocations` and `bss_size` are for viper linked from C. */
    size_t rodata_size;
    const uint8_t *relocations; /**< As the file holds them. */
    size_t relocations_size;
    /** Optional: code of the builder's base, whose scope, names and docstring this inherits. */
    const mpy_code *original;
    mpy_code_kind kind;
    uint32_t name;             /**< A qstr. */
    uint32_t flags;            /**< MPY_CODE_FLAG_ bits. */
    uint32_t positional_count; /**< Free variables come first, named "*". Also for asm. */
    uint32_t keyword_only_count;
    uint32_t default_count;
    uint32_t state_size; /**< These two are raised to what the instructions need, so 0 will do. */
    uint32_t block_depth;
    uint32_t prelude_offset; /**< Native: where the prelude is in `machine_code`. */
    uint32_t bss_size;
    uint32_t result_type; /**< Asm: 0 object, 1 bool, 2 int, 3 uint. */
    uint32_t reserved;    /**< Must be 0. */
} mpy_code_spec;

/**
 * Fills in all of `spec` but `children`, so that `code` can be added to a builder whose base it is
 * part of. The pointers are borrowed from the module.
 *
 * @param spec  Its `size` is set.
 * @return MPY_OK or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_code_describe(const mpy_code *code, mpy_code_spec *spec, mpy_error **error);

/**
 * Adds code. Bytecode takes the instructions and labels that were added since the last code.
 *
 * @return MPY_OK; MPY_ERR_VERIFY, naming the offset and rule; MPY_ERR_RANGE if a jump cannot reach
 *         its label.
 * @since 1.1
 */
MPY_API mpy_status mpy_builder_add_code(mpy_builder *builder, const mpy_code_spec *spec,
                                        uint32_t *index, mpy_error **error);

/** Adds code of the builder's base as it is, with all that is nested in it. @since 1.1 */
MPY_API mpy_status mpy_builder_copy_code(mpy_builder *builder, const mpy_code *code,
                                         uint32_t *index, mpy_error **error);

/**
 * Makes and verifies the module whose top level is the code that was added last.
 *
 * @param[out] module  Yours, for mpy_module_free().
 * @return MPY_OK; the builder's earlier failure; MPY_ERR_VERIFY; MPY_ERR_RANGE if it would not fit
 *         the format.
 * @since 1.1
 */
MPY_API mpy_status mpy_builder_finish(mpy_builder *builder, mpy_module **module, mpy_error **error);

#ifdef __cplusplus
}
#endif

#endif
