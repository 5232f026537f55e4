/*
 * The stream of operations between the walk over the tree and a back end.
 *
 * Every unit is walked, breadth first, and its operations are recorded; that also registers the
 * constants, and the qstrs that do not name variables. Once all variables are classified, each unit
 * goes to its back end, in the same order. A back end may read the stream as often as it likes.
 *
 * The stream keeps dead code, unused labels and corrections of the stack depth, since all of them
 * affect the output. Operations that are not described are the instructions of the same name.
 */
#pragma once

#include "compile/tree.h"
#include "format/operator.h"

typedef enum mpy__operation_code {
    MPY__DO_MARK,   /* What follows belongs to line `count`. */
    MPY__DO_LOCATE, /* In machine code: what follows belongs to the construct at `where`. */
    MPY__DO_LABEL,  /* Places `label`. Dead code ends at any operation that places one. */
    /* By `integer`, without code. `variant` is 1 for the value that a JUMP_IF_OR_POP has kept. */
    MPY__DO_ADJUST_DEPTH,

    MPY__DO_LOAD_NULL,
    MPY__DO_LOAD_NONE,
    MPY__DO_LOAD_FALSE,
    MPY__DO_LOAD_TRUE,
    MPY__DO_LOAD_INTEGER,  /* `integer` */
    MPY__DO_LOAD_STRING,   /* `symbol` */
    MPY__DO_LOAD_CONSTANT, /* Entry `number` of the table. */
    MPY__DO_LOAD_BUILD_CLASS,
    MPY__DO_LOAD_INTRINSIC, /* Number `count`. Only bytecode for libmpy has it. */

    /* `variant` is an mpy__storage. A local or cell is in slot `count`; all have a `symbol`. */
    MPY__DO_LOAD_VARIABLE,
    MPY__DO_STORE_VARIABLE,
    MPY__DO_DELETE_VARIABLE,
    MPY__DO_LOAD_BUILTIN, /* LOAD_GLOBAL of a `symbol` that the source does not mention. */

    /* These have a `symbol`. */
    MPY__DO_LOAD_ATTR,
    MPY__DO_STORE_ATTR,
    MPY__DO_DELETE_ATTR,
    MPY__DO_LOAD_METHOD,
    MPY__DO_LOAD_SUPER_METHOD,
    MPY__DO_IMPORT_NAME,
    MPY__DO_IMPORT_FROM,

    MPY__DO_IMPORT_STAR,
    MPY__DO_LOAD_SUBSCR,
    MPY__DO_STORE_SUBSCR,
    MPY__DO_DELETE_SUBSCR,
    MPY__DO_DUP_TOP,
    MPY__DO_DUP_TOP_TWO,
    MPY__DO_POP_TOP,
    MPY__DO_ROT_TWO,
    MPY__DO_ROT_THREE,
    MPY__DO_UNARY,  /* `variant` is the mpy__unary_op. */
    MPY__DO_BINARY, /* `variant` is the mpy__binary_op; `count` is 1 for `not in` and `is not`. */

    /* These have a `count`. */
    MPY__DO_BUILD_TUPLE,
    MPY__DO_BUILD_LIST,
    MPY__DO_BUILD_SET,
    MPY__DO_BUILD_MAP,
    MPY__DO_BUILD_SLICE,
    MPY__DO_UNPACK_SEQUENCE,
    MPY__DO_UNPACK_EX, /* `count` targets before the star and `number` after it. */
    /* `variant` is an mpy__collection, which has `count` slots between it and the operands. */
    MPY__DO_STORE_COMP,
    MPY__DO_STORE_MAP,

    /*
     * Makes child `number`, with defaults if `variant` is 1. If the child has captures it is a
     * closure, and the back end first loads each of those slots as a plain local.
     */
    MPY__DO_MAKE_FUNCTION,
    /* `count` positional and `number` keyword arguments; the _VAR_KW form if `variant` is 1. */
    MPY__DO_CALL_FUNCTION,
    MPY__DO_CALL_METHOD,

    /* These go to `label`. */
    MPY__DO_JUMP,
    MPY__DO_POP_JUMP_IF,    /* When the truth of the value is `variant`. */
    MPY__DO_JUMP_IF_OR_POP, /* Likewise. */
    MPY__DO_FOR_ITER,
    /* `break` or `continue` through `number` blocks. It leaves an iterator if `variant` is 1. */
    MPY__DO_LEAVE,
    MPY__DO_SETUP_EXCEPT,
    MPY__DO_SETUP_FINALLY,
    MPY__DO_SETUP_WITH,
    MPY__DO_END_TRY_BODY,      /* POP_EXCEPT_JUMP */
    MPY__DO_END_EXCEPT_CLAUSE, /* POP_EXCEPT_JUMP */

    /* These place `label`, the handler of the innermost block. */
    MPY__DO_EXCEPT_HANDLER,  /* The exception is pushed; bytecode counts 4 slots for it. */
    MPY__DO_FINALLY_HANDLER, /* The stream has pushed None. */
    MPY__DO_WITH_HANDLER,    /* All from the None that ends the body to WITH_CLEANUP. */
    /*
     * All from the None that ends the body to the jump after the test for `symbol`, BaseException.
     * The stream goes on to place `label + 1` for a normal end and `label + 2` for return or break.
     */
    MPY__DO_ASYNC_WITH_HANDLER,
    MPY__DO_END_FINALLY, /* Closes the block. `variant` is 1 for an except block. */

    MPY__DO_GET_ITER,
    MPY__DO_GET_ITER_STACK,
    MPY__DO_RETURN,
    MPY__DO_RAISE, /* With `count` operands. */
    MPY__DO_YIELD_VALUE,
    MPY__DO_YIELD_FROM,
} mpy__operation_code;

typedef enum mpy__storage {
    MPY__STORAGE_LOCAL,
    MPY__STORAGE_CELL,
    MPY__STORAGE_NAME,
    MPY__STORAGE_GLOBAL,
} mpy__storage;

/* Numbered as in STORE_COMP. */
typedef enum mpy__collection { MPY__INTO_LIST, MPY__INTO_DICT, MPY__INTO_SET } mpy__collection;

/*
 * An operation as the walk stores it. Where it has one operand, that is in `count`: a `number`, an
 * `integer`, the index of a symbol's qstr, or that of a variable among its unit's.
 */
typedef struct mpy__record {
    uint8_t code;
    uint8_t variant;
    uint16_t number; /* A second operand, or one of the two values below. */
    union {
        uint32_t label;
        uint32_t count;
        int32_t integer;
    };
} mpy__record;

enum {
    MPY__RECORD_WIDE = 1,      /* `count` is an index into the compiler's `wide_operands`. */
    MPY__RECORD_TEMPORARY = 2, /* `count` is an index into the unit's `temporaries`. */
};

/* The same with all its operands spelled out, as they are described above. */
typedef struct mpy__operation {
    uint8_t code;
    uint8_t variant;
    union {
        uint32_t label; /* Below the unit's label_count. */
        uint32_t count;
    };
    union {
        uint32_t number;
        int64_t integer;
        mpy__span where;
        mpy__symbol *symbol;
    };
} mpy__operation;

typedef enum mpy__unit_kind {
    MPY__UNIT_MODULE,
    MPY__UNIT_CLASS,
    MPY__UNIT_FUNCTION,
    MPY__UNIT_LAMBDA,
    MPY__UNIT_COMPREHENSION,
    MPY__UNIT_ANNOTATOR,  /* Evaluates annotations: see walk/annotation.c. */
    MPY__UNIT_TYPE_SCOPE, /* These two are described in walk/type_parameters.c. */
    MPY__UNIT_DEFERRED,
} mpy__unit_kind;

/* An annotation, as far as viper cares. */
typedef struct mpy__annotation {
    mpy__symbol *name; /* NULL unless it is one identifier. */
    mpy__span where;
} mpy__annotation;

enum { MPY__USE_LOAD = 1, MPY__USE_ASSIGNMENT = 2, MPY__USE_ANNOTATION = 4 };

typedef struct mpy__variable {
    mpy__symbol *symbol;
    struct mpy__unit *unit;
    uint8_t binding; /* An mpy__binding. */
    uint8_t storage; /* An mpy__storage, once all variables are classified. */
    uint8_t uses;    /* MPY__USE_ bits, so far. */
    bool is_parameter : 1;
    bool is_positional_only : 1;
    bool is_class_member : 1; /* In an annotator: it is looked up in the class around, by name. */
    uint32_t slot;            /* Of a local, cell or free variable. */
    uint32_t order;           /* Its place among the unit's variables. */
    union {
        struct mpy__variable *outer;       /* What a free variable is in the parent. */
        const mpy__annotation *annotation; /* Of a parameter: NULL unless its function is viper. */
    };
} mpy__variable;

typedef enum mpy__binding {
    MPY__BINDING_UNDECIDED, /* Only loaded so far. */
    MPY__BINDING_GLOBAL,    /* By default; by name in a module or class. */
    MPY__BINDING_DECLARED_GLOBAL,
    MPY__BINDING_LOCAL,
    MPY__BINDING_CELL,
    MPY__BINDING_FREE,
} mpy__binding;

/* One code object: the module, a class body, a def, a lambda or a comprehension. */
typedef struct mpy__unit {
    uint8_t kind;  /* An mpy__unit_kind. */
    uint8_t scope; /* An mpy__scope_kind. */
    uint8_t code_kind;
    uint8_t flags;        /* MPY__SCOPE_ bits. */
    uint8_t detail_flags; /* MPY__CODE_ bits. */
    bool uses_intrinsics;
    uint16_t depth; /* 0 for the module. */
    mpy__symbol *name;
    mpy__span where;
    const struct mpy__node *node; /* Until the unit has been walked. */
    mpy__region *region;          /* Which holds the node, and which the unit holds till then. */
    struct mpy__unit *parent;
    struct mpy__unit *next; /* Breadth first. */
    MPY__VECTOR(struct mpy__unit *) children;
    MPY__VECTOR(mpy__variable *) variables;   /* By first mention; the parameters lead. */
    MPY__VECTOR(mpy__variable *) temporaries; /* Locals without names, in the last slots. */

    mpy__record *operations; /* From mpy__own_allocate(). */
    uint32_t operation_count;
    uint32_t label_count;
    uint32_t block_depth; /* The deepest nesting of blocks. */

    uint32_t positional_count; /* Free variables included. */
    uint32_t keyword_only_count;
    uint32_t default_count;
    uint32_t slot_count;
    uint32_t capture_count;
    const uint32_t *captures;      /* For each free variable, its slot in the parent. */
    const mpy__annotation *result; /* Of a viper function, or NULL. */

    const mpy__symbol *mangling_class; /* The class that its private names belong to, or NULL. */
    struct mpy__annotator *annotator;  /* Of an annotator, or of an annotated class or module. */
    uint32_t first_line;
    uint32_t docstring_size;
    const char *docstring; /* Of a function, in the module's memory. */

    mpy__raw_code *code; /* Where the back end puts its result. The children are filled in. */
} mpy__unit;

static inline mpy__scope_kind mpy__scope_of(const mpy__unit *unit)
{
    return (mpy__scope_kind)unit->scope;
}

/* Of one of the three operations on variables. */
static inline const mpy__variable *mpy__variable_of(const mpy__unit *unit, mpy__record record)
{
    return (record.number == MPY__RECORD_TEMPORARY ? unit->temporaries.items
                                                   : unit->variables.items)[record.count];
}

/* Of LOAD_INTEGER. */
static inline int64_t mpy__integer_of(const mpy__compiler *compiler, mpy__record record)
{
    return record.number == MPY__RECORD_WIDE ? compiler->wide_operands.items[record.count].integer
                                             : record.integer;
}

/* The kind of code to make where a decorator asks for `kind`. Fails if the target has none. */
mpy_code_kind mpy__usable_code_kind(mpy__compiler *compiler, mpy_code_kind kind, mpy__span where);

/* Registers the qstrs of the names of the parameters. */
void mpy__register_parameters(mpy__compiler *compiler, const mpy__unit *unit);

/* Appends the unit's prelude, registering the names of its parameters if they are new. */
void mpy__write_prelude(mpy__compiler *compiler, const mpy__unit *unit, uint32_t state_size,
                        uint32_t block_depth, mpy__text line_table, mpy__bytes *output);

/* Gives the code of every unit its details, once the module has its tables. */
void mpy__add_details(mpy__compiler *compiler, const mpy__unit *units);

/* What the bytecode back end reuses from unit to unit. */
typedef struct mpy__assembler mpy__assembler;
mpy__assembler *mpy__assembler_new(mpy__compiler *compiler);
void mpy__assembler_free(mpy__assembler *assembler);

/* The back end for bytecode. It sets `bytes` in `unit->code`. */
void mpy__emit_bytecode(mpy__assembler *assembler, const mpy__unit *unit);

/*
 * The back end for native and viper units. It sets `bytes`, from mpy__lasting(), and
 * `prelude_offset` in `unit->code`; the caller sets the kind and decodes the prelude.
 */
void mpy__emit_native(mpy__compiler *compiler, const mpy__unit *unit);

/* The back end for inline assembler. It sets `bytes` and `linkage` in `unit->code`. */
void mpy__emit_assembly(mpy__compiler *compiler, const mpy__unit *unit);
bool mpy__has_inline_assembler(mpy_arch arch);

/* Whether the unit does something that native code refuses, or gets wrong in every MicroPython. */
bool mpy__native_would_misbehave(const mpy__unit *unit);
