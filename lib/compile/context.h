/*
 * What the phases of one compilation share: memory, symbols, the module's tables and the way out.
 *
 * Any function that takes a compiler may fail, and does so by unwinding to mpy__compile(). So
 * everything is allocated from the compiler's arenas, and no result needs checking.
 */
#pragma once

#include "compile/compile.h"
#include "format/module.h"

#include <setjmp.h>

/* Bytes of the source, as offsets. */
typedef struct mpy__span {
    uint32_t start;
    uint32_t end;
} mpy__span;

/* A growing array in the scratch arena. Zero is empty. */
#define MPY__VECTOR(type)  \
    struct {               \
        type *items;       \
        uint32_t count;    \
        uint32_t capacity; \
    }

/* Adds an uninitialised item and gives its address, which lasts until the next push. */
#define MPY__PUSH(compiler, vector)                                                             \
    (MPY__UNLIKELY((vector)->count == (vector)->capacity)                                       \
         ? (void)((vector)->items = mpy__vector_grow(                                           \
                      compiler, (vector)->items, &(vector)->capacity, sizeof *(vector)->items)) \
         : (void)0,                                                                             \
     &(vector)->items[(vector)->count++])

/*
 * The same for a vector that may get large, and of whose items no other pointer is kept. Its old
 * items are then freed as it grows. All pushes to one vector must be of the same sort.
 */
#define MPY__PUSH_OWN(compiler, vector) \
    (MPY__RESERVE_OWN(compiler, vector, 1), &(vector)->items[(vector)->count++])

/* Makes room in such a vector for `extra` more items. */
#define MPY__RESERVE_OWN(compiler, vector, extra)                                  \
    (MPY__UNLIKELY((extra) > (vector)->capacity - (vector)->count)                 \
         ? (void)((vector)->items = mpy__own_vector_grow(                          \
                      compiler, (vector)->items, &(vector)->capacity,              \
                      (size_t)(vector)->count + (extra), sizeof *(vector)->items)) \
         : (void)0)

/* Frees its items if they are large, and leaves it empty. */
#define MPY__CLEAR_OWN(compiler, vector)                                                     \
    (mpy__own_free(compiler, (vector)->items, (vector)->capacity * sizeof *(vector)->items), \
     (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)

typedef MPY__VECTOR(uint8_t) mpy__bytes;

typedef struct mpy__index_slot {
    uint32_t hash;
    void *item;
} mpy__index_slot;

/* An open-addressed table of pointers, filed under hashes that its user computes. Zero is empty. */
typedef struct mpy__index {
    mpy__index_slot *slots;
    uint32_t mask;
    uint32_t count;
} mpy__index;

/* The names that mean something to the compiler. */
/* clang-format off */
#define MPY__WORDS(X) \
    X(STAR, "*") \
    X(MODULE, "<module>") \
    X(LAMBDA, "<lambda>") \
    X(LISTCOMP, "<listcomp>") \
    X(DICTCOMP, "<dictcomp>") \
    X(SETCOMP, "<setcomp>") \
    X(GENEXPR, "<genexpr>") \
    X(CLASS, "__class__") \
    X(NAME, "__name__") \
    X(MODULE_NAME, "__module__") \
    X(QUALNAME, "__qualname__") \
    X(AITER, "__aiter__") \
    X(ANEXT, "__anext__") \
    X(AENTER, "__aenter__") \
    X(AEXIT, "__aexit__") \
    X(TEMPLATE, "__template__") \
    X(REPL_PRINT, "__repl_print__") \
    X(ASSERTION_ERROR, "AssertionError") \
    X(BASE_EXCEPTION, "BaseException") \
    X(STOP_ASYNC_ITERATION, "StopAsyncIteration") \
    X(CONST, "const") \
    X(MATCH, "match") \
    X(TYPE, "type") \
    X(MATH, "math") \
    X(MICROPYTHON, "micropython") \
    X(RANGE, "range") \
    X(SUPER, "super")
/* clang-format on */

#define MPY__WORD_ENUMERATOR(name, text) MPY__WORD_##name,
typedef enum mpy__word { MPY__WORDS(MPY__WORD_ENUMERATOR) MPY__WORD_COUNT } mpy__word;

/* A name or a short string. There is one symbol for each text, so they compare by address. */
typedef struct mpy__symbol {
    mpy__text text;
    uint64_t hash;
    uint32_t qstr;                 /* 1 + its index in the module's table, or 0. */
    uint8_t token;                 /* MPY__TOKEN_NAME, or the keyword that it is. */
    bool rebound;                  /* The source so far may assign to it. */
    bool is_unseen;                /* The walk made it while the parser still had source to read. */
    struct mpy__literal *constant; /* Its value, after `NAME = const(...)`. */
    struct mpy__variable *variable;  /* In the unit that mentioned it last. */
    struct mpy__variable *in_module; /* The module's variable, once the module is walked. */
} mpy__symbol;

/* Open-addressed, and never more than half full. */
typedef struct mpy__symbol_table {
    mpy__symbol **slots;
    uint32_t count;
    uint32_t shift; /* 64 less the bits of the number of slots. */
} mpy__symbol_table;

/* compile/tree.h describes these. */
typedef struct mpy__tree_chunk {
    char *bytes; /* NULL once it is freed. */
    uint32_t holders;
} mpy__tree_chunk;

typedef struct mpy__tree_memory {
    char *cursor;
    char *end;
    size_t size; /* Of the chunks that are not freed. */
    MPY__VECTOR(mpy__tree_chunk) chunks;
} mpy__tree_memory;

/* An operand that is too wide for its operation's record. */
typedef union mpy__wide_operand {
    int64_t integer;
    mpy__span where;
} mpy__wide_operand;

/* What was open when the parser reached the end of the source. */
typedef enum mpy__ending {
    MPY__ENDS_CLOSED,       /* Nothing, or it failed before the end. */
    MPY__ENDS_INSIDE_LINE,  /* A bracket, a string, or a line with a backslash. */
    MPY__ENDS_INSIDE_BLOCK, /* A compound statement, which may or may not be whole. */
} mpy__ending;

typedef struct mpy__compiler {
    const mpy__compile_request *request;
    const mpy_compile_options *options; /* With the defaults filled in. */
    bool follows_cpython;               /* Where mpy-cross miscompiles valid Python. */
    uint8_t body_facts; /* MPY__BODY_ bits of the body being parsed; in the end, of the module. */
    bool imports_star;  /* So any name may be rebound. */
    mpy__span last_future;            /* The last import from __future__. */
    mpy__text source;                 /* With LF for every line end, and NULs after it. */
    mpy__arena scratch;               /* Freed when the compilation ends. */
    struct mpy__block_header *blocks; /* Likewise, unless they have been freed before. */
    mpy__tree_memory tree;
    mpy_module *module; /* What outlives the compilation goes into its arena. */
    mpy__symbol_table symbols;
    size_t longest_symbol;
    mpy__symbol *words[MPY__WORD_COUNT];
    mpy__index variables; /* Of the functions and classes that have children. */
    MPY__VECTOR(mpy__symbol *) qstrs;
    MPY__VECTOR(mpy__wide_operand) wide_operands;
    MPY__VECTOR(mpy__constant) constants;
    mpy__index constant_index;
    size_t constant_budget;  /* Bounds what folding and const() can make of a short source. */
    uint32_t needed_support; /* A bit for each mpy__support. */
    struct mpy__native_state *native; /* For what one native unit leaves to the next. */
    mpy__ending ending;
    uintptr_t stack_floor;
    /* The top level of a long script is walked before it is all parsed: see parse/module.c. */
    bool may_walk_early;
    bool walks_early; /* It is being walked now. */
    bool must_restart;
    uint32_t warning_count;
    uint32_t known_warnings;     /* The first so many were given before a restart. */
    uint32_t last_warned_escape; /* Its offset. The lexer may read a literal twice. */
    size_t unreported_steps;
    mpy_error **error;
    mpy_status status;
    jmp_buf failure;
} mpy__compiler;

/* Reports a fault in the source. `kind` names a Python exception class. */
void mpy__compile_fail(mpy__compiler *compiler, const char *kind, mpy__span where,
                       const char *format, ...) MPY__RAISES MPY__PRINTF(4, 5);
#define mpy__syntax_error(compiler, ...) mpy__compile_fail(compiler, "SyntaxError", __VA_ARGS__)

/* After parsing, whether or not that failed: should a prompt read another line? */
bool mpy__needs_more_source(const mpy__compiler *compiler);

/* Gives up, so that the source is compiled again without walking early. */
void mpy__compile_restart(mpy__compiler *compiler) MPY__RAISES;

void mpy__compile_out_of_memory(mpy__compiler *compiler) MPY__RAISES;

/* Refuses `what`, which is valid Python that mpy-cross refuses, if the options are strict. */
void mpy__require_extension(mpy__compiler *compiler, mpy__span where, const char *what);

void mpy__fail_too_deep(mpy__compiler *compiler, mpy__span where) MPY__RAISES;

void mpy__compile_report_steps(mpy__compiler *compiler);

/* Counts work, such as a token or a node, so that a VM can stop a long compilation. */
static inline void mpy__compile_charge(mpy__compiler *compiler, size_t steps)
{
    compiler->unreported_steps += steps;
    if (MPY__UNLIKELY(compiler->unreported_steps >= 1024))
        mpy__compile_report_steps(compiler);
}

/* Every cycle of recursion passes through this. Work that follows the tree is paid for with it. */
MPY__INLINE void mpy__check_depth(mpy__compiler *compiler, const mpy__span *where)
{
    if (MPY__UNLIKELY((uintptr_t)__builtin_frame_address(0) < compiler->stack_floor))
        mpy__fail_too_deep(compiler, *where);
}

/* The same, and a step. */
static inline void mpy__check_nesting(mpy__compiler *compiler, mpy__span where)
{
    mpy__check_depth(compiler, &where);
    mpy__compile_charge(compiler, 1);
}

/* The line of the source that holds `offset`. It searches, so it is for errors only. */
uint32_t mpy__line_at(const mpy__compiler *compiler, uint32_t offset);

/* Uninitialised memory that lasts until the compilation ends. */
static inline void *mpy__scratch(mpy__compiler *compiler, size_t size)
{
    void *block = mpy__arena_allocate(&compiler->scratch, size);
    if (MPY__UNLIKELY(!block))
        mpy__compile_out_of_memory(compiler);
    return block;
}

/* The same, zeroed. */
void *mpy__scratch_array(mpy__compiler *compiler, size_t count, size_t item_size);

/* Uninitialised memory that lasts as long as the module. */
void *mpy__lasting(mpy__compiler *compiler, size_t size);

/* For MPY__PUSH(): a copy of the full array `items`, with more room. */
void *mpy__vector_grow(mpy__compiler *compiler, const void *items, uint32_t *capacity,
                       size_t item_size);

/* As realloc(), for memory that may be freed before the compilation ends. */
void *mpy__block_resize(mpy__compiler *compiler, void *block, size_t size);

/* Returns the size that it had. */
size_t mpy__block_free(mpy__compiler *compiler, void *block);

/* Frees all the compiler's working memory. */
void mpy__compiler_clear(mpy__compiler *compiler);

/* Uninitialised memory: a block if it is large enough to be worth freeing, and else scratch. */
void *mpy__own_allocate(mpy__compiler *compiler, size_t size);
void mpy__own_free(mpy__compiler *compiler, void *memory, size_t size);

/* For MPY__RESERVE_OWN(). */
void *mpy__own_vector_grow(mpy__compiler *compiler, void *items, uint32_t *capacity, size_t wanted,
                           size_t item_size);

/* Appends `size` uninitialised bytes and returns them. */
uint8_t *mpy__bytes_extend(mpy__compiler *compiler, mpy__bytes *bytes, size_t size);
void mpy__bytes_append(mpy__compiler *compiler, mpy__bytes *bytes, mpy__text text);

static inline mpy__text mpy__bytes_text(const mpy__bytes *bytes)
{
    return (mpy__text){ bytes->items ? (const char *)bytes->items : "", bytes->count };
}

/* Copies, for the compilation and for the module. */
mpy__text mpy__scratch_text(mpy__compiler *compiler, mpy__text text);
mpy__text mpy__lasting_text(mpy__compiler *compiler, mpy__text text);

/* The item that `matches` the key, or NULL. */
MPY__INLINE void *mpy__index_find(const mpy__index *index, uint32_t hash, const void *key,
                                  bool (*matches)(const void *item, const void *key))
{
    if (!index->slots)
        return NULL;
    for (uint32_t i = hash;; i++) {
        const mpy__index_slot *slot = &index->slots[i & index->mask];
        if (!slot->item || (slot->hash == hash && matches(slot->item, key)))
            return slot->item;
    }
}

void mpy__index_add(mpy__compiler *compiler, mpy__index *index, uint32_t hash, void *item);

/* Frees its slots if they are many, and leaves it empty. */
void mpy__index_clear(mpy__compiler *compiler, mpy__index *index);

/* A set of symbols. Zero is empty. */
typedef mpy__index mpy__symbol_set;

/* Returns false if the symbol is there already. */
bool mpy__symbol_set_add(mpy__compiler *compiler, mpy__symbol_set *set, mpy__symbol *symbol);
bool mpy__symbol_set_has(const mpy__symbol_set *set, const mpy__symbol *symbol);

/* The longest name that stock MicroPython loads. */
enum { MPY__NAME_MAX = 255 };

/* The longest string that is a qstr even if nothing else has its text. */
enum { MPY__SHORT_STRING_MAX = 10 };

/* Makes the symbols that every compilation starts with. */
void mpy__symbols_start(mpy__compiler *compiler);

/* The symbol for `text`, or NULL. */
mpy__symbol *mpy__find_symbol(mpy__compiler *compiler, mpy__text text);

/* The same, made if need be. `text` must last until the compilation ends. */
mpy__symbol *mpy__intern(mpy__compiler *compiler, mpy__text text);

/* mpy__intern() for text from the source, which may be too long or not UTF-8. */
mpy__symbol *mpy__intern_name(mpy__compiler *compiler, mpy__text text, mpy__span where);

/* Fails unless `text` is UTF-8. */
void mpy__check_encoding(mpy__compiler *compiler, mpy__text text, mpy__span where);

/* Indices into the module's tables. Each adds its entry at first sight. */
uint32_t mpy__add_qstr(mpy__compiler *compiler, mpy__symbol *symbol);
static inline uint32_t mpy__qstr_index(mpy__compiler *compiler, mpy__symbol *symbol)
{
    return symbol->qstr != 0 ? symbol->qstr - 1 : mpy__add_qstr(compiler, symbol);
}
uint32_t mpy__str_constant_index(mpy__compiler *compiler, mpy__text text);
uint32_t mpy__function_table_index(mpy__compiler *compiler);
