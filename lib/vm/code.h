/* Loaded modules, their code, and the functions and cells made from that. */
#pragma once

#include "format/module.h"
#include "vm/instruction.h"

MPY__DECLARE_TYPE(loaded_module);
MPY__DECLARE_TYPE(code);
MPY__DECLARE_TYPE(function);
MPY__DECLARE_TYPE(cell);

/* One VM's hold on a module, with the values that it has so far made of its tables. */
typedef struct mpy__loaded_module {
    const mpy__type *type;
    mpy_module *module;
    mpy__obj *strings;
    mpy__obj *constants;
    /* If the module has machine code. The mapping is outside the heap. */
    struct mpy__native_module *native;
    uint8_t *mapping;
    size_t mapping_size;
    bool is_in_place; /* The module borrows its file, which never changes. */
    void *file_owner; /* Keeps that alive, or is NULL. */
} mpy__loaded_module;

/* Entry `index` of the module's qstrs as a name, which is interned, or as a literal. */
mpy__obj mpy__loaded_name(mpy_vm *vm, mpy__loaded_module *loaded, size_t index);
mpy__obj mpy__loaded_string(mpy_vm *vm, mpy__loaded_module *loaded, size_t index);
mpy__obj mpy__loaded_constant(mpy_vm *vm, mpy__loaded_module *loaded, size_t index);

/* The str of a literal, which is a qstr if it is short and there are not yet too many. */
mpy__obj mpy__literal_str(mpy_vm *vm, mpy__text text);

/* A `try` or `with` statement. Its handler takes the exceptions raised before `handler_offset`. */
typedef struct mpy__try_block {
    int32_t parent;
    uint32_t handler_offset; /* In the bytecode. */
    uint32_t handler;        /* A unit of the register code. */
    uint32_t record;         /* The register that the handler finds the exception in. */
    uint32_t state;
} mpy__try_block;

/* Where one unit of register code came from. */
typedef struct mpy__site {
    uint32_t offset;
    int32_t block; /* The innermost one that is open, or else negative. */
    uint32_t dead; /* The registers from this one on hold nothing that is needed. */
} mpy__site;

/* The `block` of the instructions that set a frame up, before any of the bytecode's. */
enum { MPY__PROLOGUE = -2 };

enum { MPY__NOT_DIRECT = UINT16_MAX };

/* What is worked out only for code that somebody looks at. Each is zero until then. */
typedef struct mpy__code_extras {
    const struct mpy__tuple *local_names;
    mpy__obj qualified_name;
    const uint32_t *lines;
} mpy__code_extras;

/* A frame holds the parameters, the other locals, the free variables, block states, the stack. */
typedef struct mpy__code {
    mpy__origin origin;
    /* These are set when it is translated, which is at its first call. */
    mpy__instruction *entry;
    uint32_t frame_size;
    /* A call with just so many positional arguments need only copy them. Or MPY__NOT_DIRECT. */
    uint32_t direct_count;
    const mpy__site *sites;
    const mpy__try_block *blocks;
    const mpy__obj *parameter_names;
    mpy__instruction *parked; /* In place of `entry`. See translate/eviction.h. */

    mpy__loaded_module *loaded;
    const mpy__raw_code *raw;
    struct mpy__native_code *native; /* NULL for bytecode. */
    mpy__code_extras *extras;
    uint32_t local_count;
    uint32_t unit_count;
    uint32_t free_count;
    bool clears_locals; /* All of them on entry, for locals(). */
    bool uses_names;    /* As the body of a module or class does. Known once it is translated. */
    bool is_hidden;     /* It runs in place of other code. See translate/sections.h. */
    bool is_awaitable;  /* types.coroutine() has made its generators so. */
} mpy__code;

mpy__code *mpy__code_new(mpy_vm *vm, mpy__loaded_module *loaded, const mpy__raw_code *raw,
                         uint32_t free_count);

/* Made at first use. */
mpy__code_extras *mpy__code_extras_of(mpy_vm *vm, const mpy__code *code);

/* What `direct_count` is while it has an `entry`. */
uint32_t mpy__code_direct_count(const mpy__code *code);

/* Sets `parameter_names` and `direct_count`. Nothing may raise between this and setting `entry`. */
void mpy__code_name_parameters(mpy_vm *vm, mpy__code *code);

void mpy__translate(mpy_vm *vm, mpy__code *code);

typedef struct mpy__cell {
    const mpy__type *type;
    mpy__obj value;
} mpy__cell;

MPY__INLINE mpy__obj mpy__cell_new(mpy_vm *vm, mpy__obj value)
{
    mpy__cell *cell = mpy__new(vm, sizeof *cell);
    *cell = (mpy__cell){ &mpy__type_cell, value };
    return MPY__OBJ(cell);
}

/* What few functions have. Each is MPY__NULL until it is assigned or worked out. */
typedef struct mpy__function_extras {
    mpy__dict *dict;
    mpy__obj name;
    mpy__obj qualified_name;
    mpy__obj module;
    mpy__obj docstring;
    mpy__obj annotate;
    mpy__obj annotations;
    mpy__obj type_parameters;
    mpy__code *code; /* An assigned __code__. See mpy__function_replace_code(). */
} mpy__function_extras;

typedef struct mpy__function {
    const mpy__type *type;
    mpy__code *code;
    mpy__dict *globals;
    const struct mpy__tuple *defaults; /* Of any length, since a script may assign it. */
    mpy__dict *keyword_defaults;       /* These two may be NULL. */
    mpy__function_extras *extras;
    mpy__obj cells[];
} mpy__function;

MPY__INLINE const mpy__traced_function *mpy__traced(const mpy__function *function)
{
    _Static_assert(offsetof(mpy__function, code) == offsetof(mpy__traced_function, origin) &&
                       offsetof(mpy__function, globals) == offsetof(mpy__traced_function, globals),
                   "a function starts as mpy__traced_function does");
    return (const mpy__traced_function *)function;
}

/* Is `callable` a translated function whose parameters are just `count` positional ones? */
MPY__INLINE bool mpy__takes_directly(mpy__obj callable, size_t count)
{
    return MPY__LIKELY(mpy__is_pointer(callable)) &&
           MPY__LIKELY(mpy__pointer_type(callable) == &mpy__type_function) &&
           MPY__LIKELY(((const mpy__function *)mpy__pointer(callable))->code->direct_count ==
                       count);
}

/* The same, once it is translated, which this sees to. */
MPY__INLINE bool mpy__will_take_directly(mpy_vm *vm, mpy__obj callable, size_t count)
{
    if (MPY__LIKELY(mpy__takes_directly(callable, count)))
        return true;
    const mpy__function *function = mpy__pointer(callable);
    if (!mpy__is_exactly(callable, &mpy__type_function) || function->code->entry)
        return false;
    mpy__translate(vm, function->code);
    return mpy__takes_directly(callable, count);
}

/* `defaults` is NULL, or a tuple and a dict that may each be MPY__NULL. All are checked. */
mpy__obj mpy__function_new(mpy_vm *vm, mpy__code *code, mpy__dict *globals,
                           const mpy__obj *defaults, const mpy__obj *cells);

/* A function with the same globals, defaults and cells, for `code`, which has as many cells. */
mpy__function *mpy__function_copy(mpy_vm *vm, const mpy__function *function, mpy__code *code);

/* function.__code__ = code */
void mpy__function_replace_code(mpy_vm *vm, mpy__function *function, mpy__code *code);
