/*
 * Register code, which the translator makes from bytecode and the interpreter runs.
 *
 * An instruction is one or more 16-byte units. A register is a byte offset into the frame. A result
 * goes to `a`, and only after all that can fail, because `a` may be a local variable. A jump is a
 * byte offset from the instruction, in `c`. instruction_list.h describes each instruction.
 */
#pragma once

#include "object/class/instance.h"

typedef enum mpy__op {
#define MPY__INSTRUCTION(name, ...) MPY__I_##name,
#include "vm/instruction_list.h"
#undef MPY__INSTRUCTION
    MPY__INSTRUCTION_COUNT
} mpy__op;

/* What one of `a`, `b` and `c` holds. */
typedef enum mpy__field {
    MPY__FIELD_NONE,
    MPY__FIELD_REG,
    MPY__FIELD_NAME,
    MPY__FIELD_JUMP,
    MPY__FIELD_NUMBER,
} mpy__field;

/* What else an instruction has, which decides its size. */
typedef enum mpy__payload_kind {
    MPY__PAYLOAD_NONE,
    MPY__PAYLOAD_IMMEDIATE,    /* A constant in place of `b` and `c`. */
    MPY__PAYLOAD_CONSTANT,     /* A constant in a second unit. */
    MPY__PAYLOAD_CACHE,        /* An mpy__name_cache or mpy__attribute_cache. */
    MPY__PAYLOAD_LIST,         /* `c` registers. */
    MPY__PAYLOAD_CALL,         /* The same, with room for an mpy__short_call. */
    MPY__PAYLOAD_KEYWORD_CALL, /* An mpy__keyword_call, `c` registers, and one for each keyword. */
} mpy__payload_kind;

enum {
    MPY__USES_NAMES = 1, /* Its variable is in the frame's name space, and not in the globals. */
    MPY__HAS_SELF = 2,   /* Its list starts with a `self`, which may be NULL and is not in `c`. */
    MPY__STORES = 4,     /* It sets an attribute. */
    MPY__HAS_OPERATOR = 8,
    MPY__CACHES_SHAPE = 16,
    MPY__IS_COSTLY = 32, /* It may allocate or call C, which takes some tens of nanoseconds. */
};

typedef struct mpy__instruction_info {
    uint8_t fields[3];
    uint8_t payload;
    uint8_t generic;       /* What it was before a cache specialised it. */
    uint8_t constant_form; /* With its last operand in a second unit; itself if it has none. */
    uint8_t flags;
} mpy__instruction_info;

extern const mpy__instruction_info mpy__instructions[MPY__INSTRUCTION_COUNT]
    __attribute__((visibility("hidden")));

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
    uint8_t units;
    uint8_t operator;          /* An mpy__unary_op or mpy__binary_op, as the source has it. */
    uint8_t fusion : 4;        /* Of arithmetic: the mpy__fusion that takes over a float result. */
    uint8_t is_swapped : 1;    /* The operands changed places, to put a constant on the right. */
    uint8_t jumps_on_true : 1; /* Of a jump on `operator`: which result takes it. */
    uint8_t is_for_with : 1;   /* Of GET_METHOD: it looks for __enter__ or __exit__. */
    uint32_t a;
    union {
        struct {
            uint32_t b;
            uint32_t c;
        };
        mpy__obj constant;
    };
} mpy__instruction;

MPY__INLINE bool mpy__instruction_has(const mpy__instruction *instruction, unsigned flag)
{
    return mpy__instructions[instruction->op].flags & flag;
}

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
        uint64_t answer;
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
    uint64_t answer;
} mpy__shared_cache;

enum { MPY__SHARED_CACHE_BITS = 9, MPY__SHARED_CACHE_SIZE = 1 << MPY__SHARED_CACHE_BITS };

typedef struct mpy__keyword_call {
    const mpy__obj *names;
    _Alignas(8) size_t count;
} mpy__keyword_call;

_Static_assert(sizeof(mpy__keyword_call) == sizeof(mpy__instruction), "it takes one unit");

enum {
    MPY__CACHED_UNITS = 3, /* An instruction and either cache, or a short call. */
    MPY__SHORT_CALL = 4,   /* The registers that such a call lists in its second unit. */
    MPY__MAX_LISTED = 16,  /* Registers of BUILD_TUPLE, BUILD_LIST and UNPACK. */
};

typedef struct mpy__short_call {
    uint32_t registers[MPY__SHORT_CALL];
    uintptr_t distance; /* To the entry of the function that it called last. */
    mpy__obj builtin;   /* The function or type that a specialised call expects. */
} mpy__short_call;

/* The registers that an instruction lists, and their number. */
const uint32_t *mpy__listed_registers(const mpy__instruction *instruction, size_t *count);

/* Does it agree with its description, in a frame of `frame_size` bytes? For assertions. */
bool mpy__instruction_is_valid(const mpy__instruction *instruction, size_t frame_size);
