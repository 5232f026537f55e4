/*
 * Register code, which the translator makes from bytecode and the interpreter runs.
 *
 * An instruction is one or more 16-byte units. A register is a byte offset into the frame. A result
 * goes to `a`, and only after all that can fail, because `a` may be a local variable. A jump is a
 * byte offset from the instruction, in `c`.
 */
#pragma once

#include "object/class/instance.h"

/* clang-format off */

/* Each operator is followed by its _K form, whose right operand is in the next unit. */
#define MPY__WITH_K(X, name) X(name) X(name##_K)

#define MPY__INSTRUCTIONS(X)                                                                       \
    X(MOVE)                /* a = b */                                                             \
    X(CONSTANT)            /* a = constant */                                                      \
    X(CHECK_BOUND)         /* a */                                                                 \
    X(COPY_CELLS)          /* b registers from a = the function's cells */                         \
    X(MAKE_CELL)           /* a = a cell that holds a */                                           \
    X(GET_CELL)            /* a = what b holds */                                                  \
    X(SET_CELL)            /* b holds a */                                                         \
    X(DELETE_CELL)         /* b */                                                                 \
    /* Name c, with an mpy__name_cache. `detail` is 1 for the name space and 0 for globals. */     \
    X(GET_GLOBAL) X(GET_BUILTIN) X(GET_NAME) X(GET_NAME_BUILTIN)                                   \
    X(SET_GLOBAL) X(SET_NAME) X(DELETE_NAME)                                                       \
    /* a = b.c, with an mpy__attribute_cache. The first becomes one of the others. */              \
    X(GET_ATTR) X(GET_SLOT) X(GET_CLASS_VALUE) X(GET_TYPE_VALUE) X(GET_MODULE_VALUE)               \
    X(GET_PROPERTY) X(GET_TUPLE_FIELD) X(GET_MEMBER)                                                         \
    /* The same, to an mpy__method in two registers. */                                            \
    X(GET_METHOD) X(GET_INSTANCE_METHOD) X(GET_BUILTIN_METHOD) X(GET_TYPE_METHOD)                  \
    X(GET_SLOT_METHOD) X(GET_MODULE_METHOD)                                                        \
    X(GET_CLASS_METHOD)    /* detail: it binds the class, or else nothing */                       \
    X(GET_SUPER_METHOD)    /* From the class in b and the object after it. */                      \
    X(SET_ATTR) X(SET_SLOT) X(ADD_SLOT) X(SET_PROPERTY) X(SET_MEMBER)/* b.c = a */                              \
    MPY__WITH_K(X, GET_ITEM) /* a = b[c] */                                                        \
    X(GET_ENTRY)           /* A GET_ITEM_K that last found its key in entry c of a dict. */        \
    X(SET_ITEM)            /* b[c] = a */                                                          \
    X(GET_SLICE) X(SET_SLICE) /* The same, with start, stop and step listed. */                    \
    X(UNARY)               /* a = detail b */                                                      \
    X(BINARY)              /* a = b detail c, as are the next */                                   \
    MPY__WITH_K(X, ADD) MPY__WITH_K(X, SUBTRACT) MPY__WITH_K(X, MULTIPLY) MPY__WITH_K(X, DIVIDE)   \
    MPY__WITH_K(X, FLOOR_DIVIDE) MPY__WITH_K(X, MODULO) MPY__WITH_K(X, AND) MPY__WITH_K(X, OR)     \
    MPY__WITH_K(X, XOR) MPY__WITH_K(X, SHIFT_LEFT) MPY__WITH_K(X, SHIFT_RIGHT)                     \
    /* An ADD_K that also does the JUMP_IF_LESS after it, and then a MOVE of the sum to c. */      \
    MPY__WITH_K(X, COUNT)                                                                          \
    X(JUMP) X(JUMP_IF_TRUE) X(JUMP_IF_FALSE) /* On a */                                            \
    /* On a and b. The name is right for numbers; `detail` has the real operator and sense. */     \
    MPY__WITH_K(X, JUMP_IF_LESS) MPY__WITH_K(X, JUMP_IF_GREATER) MPY__WITH_K(X, JUMP_IF_EQUAL)     \
    MPY__WITH_K(X, JUMP_IF_LESS_EQUAL) MPY__WITH_K(X, JUMP_IF_GREATER_EQUAL)                       \
    MPY__WITH_K(X, JUMP_IF_NOT_EQUAL) MPY__WITH_K(X, JUMP_IF_IS) MPY__WITH_K(X, JUMP_IF_IS_NOT)    \
    X(JUMP_IF_IN) X(JUMP_IF_MATCH)                                                                 \
    X(GET_ITER)            /* a = iter(b) */                                                       \
    X(START_LOOP)          /* The mpy__cursor at a = over b */                                     \
    X(NEXT)                /* a = from the cursor at b, and jump; at its end fall through */       \
    X(NEXT_PAIR)           /* A NEXT that jumps to an UNPACK of two, and may do its work. */       \
    X(BUILD_TUPLE) X(BUILD_LIST) /* a = of the c registers listed */                               \
    X(BUILD)               /* a = as the opcode `detail` does, of c registers from b */            \
    X(UNPACK)              /* The c registers listed = b */                                        \
    X(UNPACK_WIDE)         /* From b, as the opcode `detail` does with operand c */                \
    X(APPEND) X(ADD_TO_SET) /* a, to b */                                                          \
    X(ADD_TO_DICT)         /* b[c] = a */                                                          \
    X(MAKE_FUNCTION)       /* a = of the code in the next unit, and registers from b */            \
    X(CALL)                /* a = b(the c registers listed) */                                     \
    X(CALL_BUILTIN) X(CALL_LEN) /* What it becomes for the built-in function in its third unit. */ \
    X(CALL_METHOD)         /* As CALL, but the first may hold NULL and is not counted. */          \
    X(CALL_BUILTIN_METHOD) X(CALL_APPEND) /* Likewise. detail: the first holds NULL */             \
    X(CALL_KEYWORDS)       /* With an mpy__keyword_call before the list; detail: is a method */    \
    X(CALL_SPREAD)         /* From registers at b, as the opcode `detail` with operand c */        \
    X(RETURN) X(RETURN_K)  /* a, or the constant */                                                \
    X(MAKE_GENERATOR)      /* Returns a generator that resumes after this. */                      \
    X(YIELD)               /* a = yield b. `detail` is 1 before a DELEGATE. */                     \
    X(DELEGATE)            /* Sends a to b. If it yields, to a, and jump; else its result to b. */ \
    X(RAISE) X(RAISE_FROM) X(RAISE_AGAIN) /* a, from b */                                          \
    /* A block's state is NULL, the exception that it handles, or where to go when it ends. */     \
    X(ENTER_FINALLY)       /* State a = the next instruction, and jump. */                         \
    X(END_FINALLY)         /* Record a, state b */                                                 \
    X(JUMP_IF_UNWINDING)   /* State a */                                                           \
    X(EXIT_ARGUMENTS)      /* Three registers from a = for __exit__, by state b */                 \
    X(END_WITH)            /* a = the record two above it, unless b swallows that of state c */    \
    X(IMPORT)              /* As the opcode `detail`, with name c and registers from a */

/* clang-format on */

typedef enum mpy__op {
#define MPY__OP_CONSTANT(name) MPY__I_##name,
    MPY__INSTRUCTIONS(MPY__OP_CONSTANT)
} mpy__op;

/* In the `detail` of a comparing jump: it jumps if the operator gives true. */
enum { MPY__JUMPS_ON_TRUE = 0x80 };

/* In the `detail` of an operator: the operands were swapped, to put a constant on the right. */
enum { MPY__SWAPPED = 0x80 };

/*
 * When the next instruction is arithmetic too, and the only one to use a result, a float goes to it
 * in a machine register and is never tagged. These name its operator, and where its other operand
 * is.
 */
#define MPY__FUSIONS_OF(X, name) X(name##_REGISTER) X(name##_CONSTANT) X(REGISTER_##name)
#define MPY__FUSIONS(X)       \
    MPY__FUSIONS_OF(X, PLUS)  \
    MPY__FUSIONS_OF(X, MINUS) \
    MPY__FUSIONS_OF(X, TIMES) \
    MPY__FUSIONS_OF(X, OVER)

typedef enum mpy__fusion {
    MPY__NOT_FUSED,
#define MPY__FUSION_CONSTANT(name) MPY__FUSION_##name,
    MPY__FUSIONS(MPY__FUSION_CONSTANT)
} mpy__fusion;

typedef struct mpy__instruction {
    uint8_t op;
    uint8_t fusion; /* Of arithmetic: the mpy__fusion that takes over a float result. */
    uint8_t units;
    uint8_t detail;
    uint32_t a;
    union {
        struct {
            uint32_t b;
            uint32_t c;
        };
        mpy__obj constant;
    };
} mpy__instruction;

/* What follows the first unit of an instruction. */
MPY__INLINE void *mpy__payload(mpy__instruction *instruction)
{
    return instruction + 1;
}

/* `where` holds the variable for as long as its dict has this stamp. */
typedef struct mpy__name_cache {
    uint64_t stamp;
    mpy__obj *where;
    uint64_t builtins_stamp; /* For a builtin, when `stamp` proves that no global hides it. */
    mpy__obj constant;       /* A builtin that no dict holds yet. */
} mpy__name_cache;

typedef struct mpy__attribute_cache {
    const mpy__type *type;
    union {
        const mpy__shape *shape;
        mpy__obj partner; /* The class that super() passes, or what a class's method binds. */
    };
    uint64_t version; /* Of `type`, or the stamp of a module's globals. */
    union {
        uintptr_t answer;
        size_t index;
        const mpy__obj *where;
        mpy__obj function;
        const mpy__shape *next_shape;
    };
} mpy__attribute_cache;

/*
 * An instruction that meets many shapes caches one itself, and finds the others in a table of
 * these. `answer` is the last word of the cache that `op` would have for this shape and name.
 */
typedef struct mpy__shared_cache {
    const mpy__shape *shape;
    uint32_t name;
    uint32_t op;
    uint64_t version;
    uintptr_t answer;
} mpy__shared_cache;

enum { MPY__SHARED_CACHE_SIZE = 512 };

typedef struct mpy__keyword_call {
    const mpy__obj *names;
    size_t count;
} mpy__keyword_call;

enum {
    MPY__CACHED_UNITS = 3, /* An instruction and either cache, or a short call. */
    MPY__SHORT_CALL = 4,   /* The registers that such a call lists in its second unit. */
    MPY__MAX_LISTED = 16,  /* Registers of BUILD_TUPLE, BUILD_LIST and UNPACK. */
};
