/**
 * @file
 * Looking inside a module without running it, and matching modules to boards.
 *
 * None of this needs the module to pass verification. Text, constants and code are borrowed from
 * the module and last as long as it does. Text comes with a `size`, which may be NULL, and need not
 * end in NUL. Names and strs are UTF-8 that may hold surrogates: a byte of the file that is not
 * UTF-8 appears as U+DC80 to U+DCFF.
 */
#ifndef LIBMPY_INSPECT_H
#define LIBMPY_INSPECT_H

#include <libmpy/compile.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A figure about a module. */
typedef uint32_t mpy_module_property;
enum {
    MPY_MODULE_VERSION = 0,     /**< 5 or 6. */
    MPY_MODULE_SUB_VERSION = 1, /**< Of the machine code's interface; 0 without machine code. */
    MPY_MODULE_ARCH = 2,        /**< An mpy_arch. */
    MPY_MODULE_ARCH_FLAGS = 3,
    MPY_MODULE_SMALL_INT_BITS = 4,
    MPY_MODULE_QSTR_COUNT = 5,
    MPY_MODULE_CONSTANT_COUNT = 6,
    MPY_MODULE_FOR_LIBMPY = 7, /**< 1 if only libmpy loads it. @since 1.1 */
    MPY_MODULE_DIALECT = 8     /**< The mpy_dialect that it was compiled in. @since 1.1 */
};

/** The figure, or 0 for an unknown `property`. @since 1.0 */
MPY_API size_t mpy_module_get(const mpy_module *module, mpy_module_property property);

/** An entry of the qstr table, or NULL past its end. Entry 0 names the source file. @since 1.0 */
MPY_API const char *mpy_module_qstr(const mpy_module *module, size_t index, size_t *size);

/** A constant of a module, or an item of one that is a tuple. */
typedef struct mpy_constant mpy_constant;

/** The type of a constant. */
typedef uint32_t mpy_constant_kind;
enum {
    MPY_CONSTANT_FUNCTION_TABLE = 0, /**< The runtime's table of functions, for machine code. */
    MPY_CONSTANT_NONE = 1,
    MPY_CONSTANT_FALSE = 2,
    MPY_CONSTANT_TRUE = 3,
    MPY_CONSTANT_ELLIPSIS = 4,
    MPY_CONSTANT_STR = 5,
    MPY_CONSTANT_BYTES = 6,
    MPY_CONSTANT_INT = 7,
    MPY_CONSTANT_FLOAT = 8,
    MPY_CONSTANT_COMPLEX = 9,
    MPY_CONSTANT_TUPLE = 10
};

/** An entry of the constant table, or NULL past its end. @since 1.0 */
MPY_API const mpy_constant *mpy_module_constant(const mpy_module *module, size_t index);

/** The type of `constant`. @since 1.0 */
MPY_API mpy_constant_kind mpy_constant_type(const mpy_constant *constant);

/** The contents of a str or bytes, or a number as repr() spells it; otherwise NULL. @since 1.0 */
MPY_API const char *mpy_constant_text(const mpy_constant *constant, size_t *size);

/** An item of a tuple; NULL past its end, and for other constants. @since 1.0 */
MPY_API const mpy_constant *mpy_constant_item(const mpy_constant *constant, size_t index);

/** The code of a function, a class body or the module's top level. */
typedef struct mpy_code mpy_code;

/** A figure about code. Those from MPY_CODE_FLAGS to MPY_CODE_BLOCK_DEPTH are 0 for viper. */
typedef uint32_t mpy_code_property;
enum {
    MPY_CODE_KIND = 0, /**< An mpy_code_kind. */
    MPY_CODE_CHILD_COUNT = 1,
    MPY_CODE_FLAGS = 2,            /**< MPY_CODE_FLAG_ bits. */
    MPY_CODE_POSITIONAL_COUNT = 3, /**< Free variables come first among these, named "*". */
    MPY_CODE_KEYWORD_ONLY_COUNT = 4,
    MPY_CODE_DEFAULT_COUNT = 5, /**< Of the last positional parameters. */
    MPY_CODE_STATE_SIZE = 6,    /**< Slots of a frame, for locals and the stack. */
    MPY_CODE_BLOCK_DEPTH = 7,   /**< The deepest nesting of `try` and `with`. */
    MPY_CODE_RODATA_SIZE = 8,   /**< These two are for a module that was linked from C. */
    MPY_CODE_BSS_SIZE = 9
};

/** The bits of MPY_CODE_FLAGS. */
enum {
    MPY_CODE_FLAG_GENERATOR = 1, /**< Or a coroutine. */
    MPY_CODE_FLAG_VAR_KEYWORDS = 2,
    MPY_CODE_FLAG_VAR_POSITIONAL = 4,
    MPY_CODE_FLAG_KEYWORD_DEFAULTS = 8
};

/** The top level, which is the root of the tree of code. @since 1.0 */
MPY_API const mpy_code *mpy_module_body(const mpy_module *module);

/** Code that is nested in `code`, or NULL past the last. @since 1.0 */
MPY_API const mpy_code *mpy_code_child(const mpy_code *code, size_t index);

/** The figure, or 0 for an unknown `property`. @since 1.0 */
MPY_API size_t mpy_code_get(const mpy_code *code, mpy_code_property property);

/** The machine code, or the prelude and instructions, as the file holds them. @since 1.0 */
MPY_API const uint8_t *mpy_code_bytes(const mpy_code *code, size_t *size);

/** The name of `code`, which is part of `module`. NULL for viper and asm. @since 1.0 */
MPY_API const char *mpy_code_name(const mpy_module *module, const mpy_code *code, size_t *size);

/** The name of a positional, then a keyword-only parameter; NULL past the last. @since 1.0 */
MPY_API const char *mpy_code_parameter(const mpy_module *module, const mpy_code *code, size_t index,
                                       size_t *size);

/** What the operand of an instruction is. An index is out of range only in invalid bytecode. */
typedef uint32_t mpy_operand_kind;
enum {
    MPY_OPERAND_NONE = 0,
    MPY_OPERAND_NUMBER = 1,   /**< A small int, a count or an operator. */
    MPY_OPERAND_QSTR = 2,     /**< An index for mpy_module_qstr(). */
    MPY_OPERAND_CONSTANT = 3, /**< An index for mpy_module_constant(). */
    MPY_OPERAND_CHILD = 4,    /**< An index for mpy_code_child(). */
    MPY_OPERAND_LOCAL = 5,    /**< The number of a local. Parameters come first. */
    MPY_OPERAND_TARGET = 6    /**< The offset of an instruction. */
};

/** One instruction. The library owns this struct, and later versions may add to its end. */
typedef struct mpy_instruction {
    int64_t operand;
    mpy_operand_kind operand_kind;
    uint32_t extra;    /**< The cells of a closure; the blocks that UNWIND_JUMP leaves. */
    uint32_t opcode;   /**< Its first byte. */
    uint32_t line;     /**< In the source; 1 throughout if lines were left out. */
    size_t offset;     /**< From the function's first instruction. */
    size_t byte_count; /**< For version 5, as a runtime would load it. */
    const char *name;  /**< Such as "LOAD_NAME", or "INVALID". Never freed. */
} mpy_instruction;

/** `instruction` lasts for the call. Any status but MPY_OK ends the walk. */
typedef mpy_status (*mpy_instruction_fn)(void *userdata, const mpy_instruction *instruction);

/**
 * Calls `visit` for each instruction of `code`, which is part of `module`. Machine code has none.
 *
 * @return MPY_OK, the first other status that `visit` returned, or MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_code_each_instruction(const mpy_module *module, const mpy_code *code,
                                             mpy_instruction_fn visit, void *userdata);

/** One imported name. The library owns this struct, and later versions may add to its end. */
typedef struct mpy_import {
    const mpy_code *code; /**< Where the statement is. */
    const char *name;     /**< Of the module, without leading dots. */
    size_t name_size;
    const char *member; /**< `x` in `from name import x`, or "*". NULL for `import name`. */
    size_t member_size;
    uint32_t level; /**< The number of leading dots. */
    uint32_t line;
    /** 1 if a `try` with an `except` clause decides whether it runs or fails, else 0. @since 1.1 */
    uint32_t is_guarded;
} mpy_import;

/** `imported` lasts for the call. Any status but MPY_OK ends the walk. */
typedef mpy_status (*mpy_import_fn)(void *userdata, const mpy_import *imported);

/**
 * Calls `visit` for each name that an import statement in the module's bytecode imports.
 *
 * @return MPY_OK, the first other status that `visit` returned, or MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_module_each_import(const mpy_module *module, mpy_import_fn visit,
                                          void *userdata);

/** What bytes of a file are spent on. Each byte is in exactly one of these. */
enum {
    MPY_SECTION_HEADER = 0,
    MPY_SECTION_QSTRS = 1, /**< 0 in version 5, which spells qstrs where they are used. */
    MPY_SECTION_CONSTANTS = 2,
    MPY_SECTION_SIGNATURES = 3, /**< With the sizes, cells and child counts of functions. */
    MPY_SECTION_LINE_TABLES = 4,
    MPY_SECTION_INSTRUCTIONS = 5,
    MPY_SECTION_MACHINE_CODE = 6, /**< With its data and relocations. */
    MPY_SECTION_TRAILER = 7       /**< After the end of the module. */
};

/**
 * Says where the bytes of the module's file go.
 *
 * @param[out] sizes  `count` sizes, indexed by MPY_SECTION_. Unknown sections get 0.
 * @return MPY_OK, MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_module_measure(const mpy_module *module, size_t count, size_t *sizes,
                                      mpy_error **error);

/** A way to show a module. The text views are for people, and their wording may change. */
typedef uint32_t mpy_view;
enum {
    MPY_VIEW_SUMMARY = 0,     /**< Header, sizes, imports and the tree of signatures. */
    MPY_VIEW_DISASSEMBLY = 1, /**< Header, tables and instructions with their lines. */
    MPY_VIEW_HEX = 2,         /**< Every byte, beside what it is part of. */
    MPY_VIEW_JSON = 3         /**< All of these as one line of JSON. Keys are only ever added. */
};

/**
 * Writes a view of the module, as valid UTF-8 with no control characters but newlines.
 *
 * @return MPY_OK, the first other status that `write` returned, MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_module_show(const mpy_module *module, mpy_view view, mpy_write_fn write,
                                   void *userdata, mpy_error **error);

/**
 * Will this module load on a board?
 *
 * @param target_mpy  The board's `sys.implementation._mpy`. It does not tell the word size of a
 *                    board without an architecture, so there 63-bit small ints are taken to fit.
 * @return MPY_OK; MPY_ERR_INCOMPATIBLE, saying what differs and which compiler flags fix it;
 *         MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_module_check_target(const mpy_module *module, uint32_t target_mpy,
                                           mpy_error **error);

/**
 * Sets `arch`, `arch_flags` and `target` for a board. The first two are none if it cannot run
 * libmpy's machine code.
 *
 * @param options  Its `size` is set. Other fields, and all after a failure, are left alone.
 * @param target_mpy  The board's `sys.implementation._mpy`.
 * @return MPY_OK; MPY_ERR_INCOMPATIBLE for a version after 6, or for MicroPython before 1.20 if
 *         `options` is the struct of libmpy 1.0; MPY_ERR_NOMEM or MPY_ERR_INVALID.
 * @since 1.0
 */
MPY_API mpy_status mpy_compile_options_set_target(mpy_compile_options *options, uint32_t target_mpy,
                                                  mpy_error **error);

#ifdef __cplusplus
}
#endif

#endif
