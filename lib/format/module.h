/*
 * A module as the reader and the compiler build it. Nothing changes once it is handed out, apart
 * from the two atomic fields. All its memory is in its arena. Its qstrs and strs are valid UTF-8,
 * surrogates allowed.
 */
#pragma once

#include <libmpy/module.h>

#include "base/arena.h"
#include "base/buffer.h"

#include <stdatomic.h>

enum { MPY__FORMAT_VERSION = 6, MPY__FORMAT_SUB_VERSION = 3, MPY__FORMAT_OLD_VERSION = 5 };

/* Byte 0 of the header. MicroPython, and libmpy 1.0, refuse a file that starts with the second. */
enum { MPY__MAGIC_FOR_BOARDS = 'M', MPY__MAGIC_FOR_LIBMPY = 'L' };

/* Byte 2 of the header: the sub-version, the architecture, and this bit. */
enum { MPY__HEADER_ARCH_SHIFT = 2, MPY__HEADER_HAS_ARCH_FLAGS = 0x40 };

/* In version 5 these bits stand in place of the sub-version. */
enum { MPY__FEATURE_LOOKUP_CACHING = 1, MPY__FEATURE_UNICODE = 2 };

/* The first integer of raw code: its kind, this bit, and its size. */
enum { MPY__CODE_HAS_CHILDREN = 4, MPY__CODE_SIZE_SHIFT = 3 };

/* How deep tuples, and functions, may nest in a file. Walking a module recurses this far. */
enum { MPY__NESTING_LIMIT = 256 };

/* How many blocks may be open in a function. A return or an exception may visit them all. */
enum { MPY__BLOCK_LIMIT = 1024 };

/* Numbered as in the file. */
typedef enum mpy__constant_tag {
    MPY__CONSTANT_FUNCTION_TABLE,
    MPY__CONSTANT_NONE,
    MPY__CONSTANT_FALSE,
    MPY__CONSTANT_TRUE,
    MPY__CONSTANT_ELLIPSIS,
    MPY__CONSTANT_STR,
    MPY__CONSTANT_BYTES,
    MPY__CONSTANT_INT,
    MPY__CONSTANT_FLOAT,
    MPY__CONSTANT_COMPLEX,
    MPY__CONSTANT_TUPLE,
} mpy__constant_tag;

typedef struct mpy__constant {
    mpy__constant_tag tag;
    union {
        mpy__text text; /* A str or bytes, or a number as the file spells it. */
        struct {
            const struct mpy__constant *items;
            size_t count;
        } tuple;
    };
} mpy__constant;

enum {
    MPY__SCOPE_GENERATOR = 1,
    MPY__SCOPE_VAR_KEYWORDS = 2,
    MPY__SCOPE_VAR_POSITIONAL = 4,
    MPY__SCOPE_KEYWORD_DEFAULTS = 8,
};

/* The decoded prelude of bytecode or native code. Names are indices into the module's qstrs. */
typedef struct mpy__prelude {
    uint32_t state_size;
    uint32_t block_depth;
    uint32_t flags;            /* MPY__SCOPE_ bits. */
    uint32_t positional_count; /* Free variables included. */
    uint32_t keyword_only_count;
    uint32_t default_count;
    uint32_t name;
    const uint32_t *parameter_names; /* positional_count + keyword_only_count of them. */
    mpy__text line_table;
    mpy__text cells;        /* One local number in each byte. */
    mpy__text instructions; /* Empty for native code. */
} mpy__prelude;

enum { MPY__VIPER_RELOCATIONS = 0x10, MPY__VIPER_RODATA = 0x20, MPY__VIPER_BSS = 0x40 };

/* What few functions have: those linked from C, written in assembly, or of version 5. */
typedef struct mpy__linkage {
    mpy__text rodata;
    uint32_t bss_size;
    mpy__text relocations; /* With their end mark, if the file has one. */
    uint32_t asm_flags;
    uint32_t asm_argument_count;
    uint32_t asm_result_type;
    uint32_t first_constant; /* Version 5: the function's own run of the module's constants. */
    uint32_t constant_count;
} mpy__linkage;

/* Numbered as in the file. */
typedef enum mpy__scope_kind {
    MPY__SCOPE_OF_MODULE,
    MPY__SCOPE_OF_CLASS,
    MPY__SCOPE_OF_FUNCTION,      /* A def or a lambda. */
    MPY__SCOPE_OF_COMPREHENSION, /* Of a list, set or dict. To Python it is part of its parent. */
    MPY__SCOPE_OF_GENERATOR,     /* A generator expression. */
    MPY__SCOPE_OF_ANNOTATION,    /* Of annotations, type parameters or the value of an alias. */
    MPY__SCOPE_KIND_COUNT,
} mpy__scope_kind;

/*
 * Bits of mpy__code_details.flags. Asynchronous code has one of the first two, and is a generator
 * in its prelude. It awaits by YIELD_FROM, and its YIELD_VALUE is an asynchronous yield.
 */
enum {
    MPY__CODE_COROUTINE = 1,
    MPY__CODE_ASYNC_GENERATOR = 2,
    MPY__CODE_GLOBAL = 4,    /* Its name is declared global, so the qualified name has no prefix. */
    MPY__CODE_ANNOTATED = 8, /* The next child of its parent evaluates its annotations. */
    MPY__ALL_CODE_FLAGS = 15,
};

/* Bits of mpy_module.futures: what the source imports from __future__. */
enum { MPY__FUTURE_ANNOTATIONS = 1, MPY__ALL_FUTURES = 1 };

/*
 * What the sections say about a function. In a module, either all code has details or none has.
 * format/sections/details.h reads the names of the locals, and gives the qualified name.
 */
typedef struct mpy__code_details {
    const struct mpy__raw_code *parent; /* NULL for the top level. */
    mpy__text docstring;   /* Of a function; `bytes` is NULL if it has none. Bodies store theirs. */
    mpy__text local_names; /* A vuint for each local: an index into `qstrs`, and on into `names`. */
    uint32_t local_count;  /* The free variables, then the parameters, then the others. */
    uint32_t free_count;
    uint32_t positional_only_count;
    uint32_t first_line;
    uint8_t scope; /* An mpy__scope_kind. */
    uint8_t flags; /* MPY__CODE_ bits. */
} mpy__code_details;

/* One function, class body or module body. */
typedef struct mpy__raw_code {
    mpy_code_kind kind;
    mpy__text bytes;                  /* Prelude and instructions, or machine code. */
    uint32_t prelude_offset;          /* Within `bytes`; 0 for bytecode. */
    uint32_t viper_flags;             /* Not 0 only in a module linked from C. */
    mpy__prelude prelude;             /* Zero for viper and asm. */
    const mpy__linkage *linkage;      /* NULL stands for all zero. */
    const mpy__code_details *details; /* NULL in a module without sections. */
    const struct mpy__raw_code *children;
    size_t child_count;
} mpy__raw_code;

/* Its MPY__CODE_ bits. */
static inline uint32_t mpy__code_flags(const mpy__raw_code *code)
{
    return code->details ? code->details->flags : 0;
}

static inline const mpy__linkage *mpy__linkage_of(const mpy__raw_code *code)
{
    static const mpy__linkage none;
    return code->linkage ? code->linkage : &none;
}

static inline bool mpy__code_has_prelude(const mpy__raw_code *code)
{
    return code->kind == MPY_CODE_BYTECODE || code->kind == MPY_CODE_NATIVE;
}

/* The parameters that have names: not *args and **kwargs. */
static inline uint32_t mpy__named_parameter_count(const mpy__prelude *prelude)
{
    return prelude->positional_count + prelude->keyword_only_count;
}

/* The locals that a call binds. */
static inline uint32_t mpy__parameter_count(const mpy__prelude *prelude)
{
    return mpy__named_parameter_count(prelude) + !!(prelude->flags & MPY__SCOPE_VAR_POSITIONAL) +
           !!(prelude->flags & MPY__SCOPE_VAR_KEYWORDS);
}

static inline bool mpy__prelude_has_cell(const mpy__prelude *prelude, size_t local)
{
    return local <= UINT8_MAX && prelude->cells.size != 0 &&
           memchr(prelude->cells.bytes, (int)local, prelude->cells.size);
}

struct mpy_module {
    mpy__arena arena;
    atomic_size_t references;
    atomic_bool is_divisible; /* See mpy__is_divisible(). */
    atomic_bool verified;
    uint8_t version;
    uint8_t sub_version;
    uint8_t small_int_bits;
    uint8_t features;   /* Version 5: MPY__FEATURE_ bits. */
    bool is_for_libmpy; /* It has sections, and may use LOAD_INTRINSIC. */
    mpy_dialect dialect;
    uint32_t futures; /* MPY__FUTURE_ bits. */
    mpy_arch arch;
    uint32_t arch_flags;
    const mpy__text *qstrs; /* Entry 0 names the source file. */
    size_t qstr_count;
    const mpy__text *names; /* Of the locals whose names are not among the qstrs. */
    size_t name_count;
    const mpy__constant *constants;
    size_t constant_count;
    mpy__raw_code body;
    mpy__text file; /* What the reader was given, which the text above points into. */
    bool irregular; /* `file` has padding or other oddities that the fields do not record. */
};

/* An empty version 6 module with one reference, or NULL. */
mpy_module *mpy__module_new(const mpy__allocator *allocator);

/* Adds a reference, for mpy_module_free(). */
mpy_module *mpy__module_retain(const mpy_module *module);

/* Appends the module's file to `file`, whose `failed` the caller tests. */
void mpy__module_encode(const mpy_module *module, mpy__buffer *file);

/* Fills `code->prelude` from its bytes. Returns MPY_OK, MPY_ERR_DAMAGED or MPY_ERR_NOMEM. */
mpy_status mpy__prelude_decode(mpy__arena *arena, mpy__raw_code *code);

/*
 * The free variables of a function. Without details that goes by their names, and a comprehension's
 * parameter and positional-only ones count too.
 */
uint32_t mpy__code_free_count(const mpy_module *module, const mpy__raw_code *code);

/* The source line of the instruction at `offset` within `instructions`. */
uint32_t mpy__prelude_line(const mpy__prelude *prelude, size_t offset);

/*
 * mpy_module_verify() with working memory, and the error, from `allocator`. Success is remembered,
 * so that each module is proved once.
 */
mpy_status mpy__module_verify(const mpy_module *module, const mpy__allocator *allocator,
                              mpy_error **error);
