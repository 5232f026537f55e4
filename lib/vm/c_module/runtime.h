/*
 * The runtime as C modules see it, and what the files of this folder share.
 *
 * A module has MicroPython's layouts of objects compiled in, and they are not this VM's. So there
 * are two worlds, and each value is converted as it crosses:
 *
 *   - A Python object goes to C as a proxy, in the layout that C expects. Converting it again gives
 *     the same proxy for as long as C can tell, and the proxy converts back to the object.
 *   - The proxy of a tuple, list or dict has its items converted. See containers.c.
 *   - An instance, function or class that C made comes to Python in a wrapper.
 *
 * All memory that C can write a pointer to, other than its stack, is a block from
 * mpy__c_allocate(), and so is a key of `blocks`. C's stores pass no write barrier, so a VM that
 * has machine code marks in one go: see mpy__native_prepare().
 */
#pragma once

#include "format/linked_abi.h"
#include "runtime/object.h"
#include "vm/c_module/layouts.h"

/* A hash table between addresses in the two worlds, which keeps neither side alive. See pairs.c. */
typedef struct mpy__c_pairs {
    struct mpy__c_pair *entries;
    size_t capacity;
    size_t used; /* Removed entries count too. */
} mpy__c_pairs;

/* One loaded copy. It lasts as long as the VM, since any object may point into its code. */
typedef struct mpy__c_module {
    struct mpy__c_module *next;
    mpy__obj name;
    struct mpy__c_mapping *code;
    uintptr_t *rodata;
    uintptr_t *bss;
    size_t bss_size;
    uint16_t *qstrs;
    const mpy__c_function *body; /* What mpy_init() gets as itself, and may keep. */
} mpy__c_module;

/* One call from the VM into C. */
typedef struct mpy__c_call {
    struct mpy__c_call *outer;
    uint64_t number;
    const mpy__c_module *module;
    mpy__dict *globals;        /* NULL stands for those of the Python code that called. */
    struct mpy__c_loan *loans; /* The lists that C may have changed. */
} mpy__c_call;

/* After the function table come the functions that C finds in other places. */
enum {
    MPY__C_MAKE_ANY = MPY__LINKED_ENTRY_COUNT, /* The slots of the proxies of classes. */
    MPY__C_PRINT_ANY,
    MPY__C_ATTRIBUTE_OF_ANY,
    MPY__C_READ_ANY,
    MPY__C_WRITE_ANY,
    MPY__C_CONTROL_ANY,
    MPY__C_WRITE_TEXT, /* The function of a printer. */
    MPY__C_VIPER_CLASS,
    MPY__C_FLOAT_CLASS,
    MPY__C_TABLE_SIZE
};

/* A VM makes its own when it first loads a module. */
typedef struct mpy__c_runtime {
    mpy_vm *vm;
    uintptr_t table[MPY__C_TABLE_SIZE];
    struct mpy__c_mapping *thunks;
    mpy__c_printer standard_output;
    mpy__c_stream any_stream;
    mpy__c_pairs blocks;  /* From an address in C to its Python object, or to 0. */
    mpy__c_pairs proxies; /* The other way. */
    struct mpy__c_kept *kept;
    mpy__c_module *modules;
    mpy__c_call *call; /* The innermost, or NULL. */
    uint64_t call_count;
    uint64_t crossing; /* Counts the conversions, so that each visits a container once. */
    bool has_containers;
    struct mpy__c_refusal *refusals;
} mpy__c_runtime;

static inline void *mpy__c_pointer(uintptr_t word)
{
    return (void *)word; /* NOLINT(performance-no-int-to-ptr) */
}

static inline const mpy__c_class *mpy__c_class_of(mpy__c_value object)
{
    return *(const mpy__c_class *const *)mpy__c_pointer(object);
}

static inline mpy__obj mpy__c_name(size_t qstr)
{
    return MPY__QSTR_VALUE(qstr);
}

/* load.c */

/* It exists once a module has been loaded. */
mpy__c_runtime *mpy__c_runtime_of(mpy_vm *vm);

/* The module whose code or variables hold `address`, or NULL. */
const mpy__c_module *mpy__c_module_at(const mpy__c_runtime *runtime, uintptr_t address);

/* Raises NotImplementedError, with the name of the module that is running. */
MPY__RAISES void mpy__c_refuse(const mpy__c_runtime *runtime, const char *need);

/* thunks.c */

/* Executable memory, which is unmapped when this is collected. */
typedef struct mpy__c_mapping {
    const mpy__type *type;
    uint8_t *bytes;
    size_t size;
    const void *heap_charge; /* As big as the mapping, which so counts against the heap's limit. */
} mpy__c_mapping;

/* It is writable until it is sealed. */
mpy__c_mapping *mpy__c_map_code(mpy_vm *vm, size_t size);
void mpy__c_seal_code(mpy_vm *vm, const mpy__c_mapping *mapping);

static inline bool mpy__c_mapping_holds(const mpy__c_mapping *mapping, uintptr_t address)
{
    return address - (uintptr_t)mapping->bytes < mapping->size;
}

/* Fills the table, by way of the functions below that are named `mpy__c_provide_`. */
void mpy__c_fill_table(mpy__c_runtime *runtime);

/* Makes `entry` a function that calls `handler` with the runtime and then its own arguments. */
void mpy__c_provide(mpy__c_runtime *runtime, unsigned entry, void (*handler)(void));
#define MPY__C_PROVIDE(entry, handler) mpy__c_provide(runtime, entry, (void (*)(void))(handler))

void mpy__c_provide_classes(mpy__c_runtime *runtime);    /* values.c */
void mpy__c_provide_operations(mpy__c_runtime *runtime); /* entries.c */
void mpy__c_provide_calls(mpy__c_runtime *runtime);      /* callbacks.c */
void mpy__c_provide_memory(mpy__c_runtime *runtime);     /* memory.c */
void mpy__c_provide_parsing(mpy__c_runtime *runtime);    /* arguments.c */
void mpy__c_provide_printing(mpy__c_runtime *runtime);   /* print.c */
void mpy__c_provide_streams(mpy__c_runtime *runtime);    /* streams.c */

/* pairs.c */

void mpy__c_start_pairs(mpy__c_runtime *runtime);

/* Zeroed memory that the collector scans. `size` is not 0. */
void *mpy__c_allocate(mpy__c_runtime *runtime, size_t size);

/* Each gives 0 if there is none. */
mpy__obj mpy__c_find_object(const mpy__c_runtime *runtime, mpy__c_value value);
mpy__c_value mpy__c_find_proxy(const mpy__c_runtime *runtime, mpy__obj object);

/* Pairs a new proxy with its object, which the proxy must itself keep alive. */
void mpy__c_pair_proxy(mpy__c_runtime *runtime, const void *proxy, mpy__obj object);

/* Pairs what C made with a new wrapper, if it is in memory that lasts while that points to it. */
void mpy__c_pair_wrapper(mpy__c_runtime *runtime, mpy__c_value value, mpy__obj wrapper);

/* Pairs the two in both directions, and keeps them alive for good. */
void mpy__c_keep(mpy__c_runtime *runtime, mpy__c_value value, mpy__obj object);

typedef struct mpy__c_kept {
    const struct mpy__c_kept *next; /* An older one. */
    mpy__c_value value;
    mpy__obj object;
} mpy__c_kept;

/* values.c. Both directions take 0 to 0. */

mpy__c_value mpy__to_c(mpy__c_runtime *runtime, mpy__obj object);
mpy__obj mpy__from_c(mpy__c_runtime *runtime, mpy__c_value value);

/* The same, but 0 is a SystemError. */
mpy__obj mpy__c_expect(mpy__c_runtime *runtime, mpy__c_value value);

/* As the first two, for the parts of a value that is being converted. */
mpy__c_value mpy__to_c_nested(mpy__c_runtime *runtime, mpy__obj object);
mpy__obj mpy__from_c_nested(mpy__c_runtime *runtime, mpy__c_value value);

const mpy__c_class *mpy__c_class_for(mpy__c_runtime *runtime, const mpy__type *type);

/* `value` is a pointer. */
bool mpy__c_is_class(const mpy__c_runtime *runtime, mpy__c_value value);

/* The text of a str or bytes as C needs it: at a fixed address, with a NUL after it. */
mpy__text mpy__c_text(mpy__c_runtime *runtime, mpy__obj string);

/* containers.c */

static inline bool mpy__c_is_container(mpy__obj object)
{
    if (object == MPY__NULL || !mpy__is_pointer(object))
        return false;
    uint8_t layout = mpy__pointer_type(object)->layout;
    return layout == MPY__LAYOUT_TUPLE || layout == MPY__LAYOUT_LIST || layout == MPY__LAYOUT_DICT;
}

mpy__c_value mpy__c_container_new(mpy__c_runtime *runtime, mpy__obj container);

/* Brings a container and its proxy into agreement, at every depth. */
void mpy__c_synchronise(mpy__c_runtime *runtime, mpy__obj container, mpy__c_value proxy);

/* As mpy__from_c(), but of a container only the length and the item at `key` need agree. */
mpy__obj mpy__c_synchronise_item(mpy__c_runtime *runtime, mpy__c_value value, mpy__obj key);

/* Synchronises the containers that this memory points to. A `size` of 0 is that of its block. */
void mpy__c_synchronise_held(mpy__c_runtime *runtime, const void *memory, size_t size);

/* For the end of a call: synchronises every list that C was given in it. */
void mpy__c_settle_loans(mpy__c_runtime *runtime, const mpy__c_call *call);

/* call.c */

typedef mpy__obj mpy__c_body(mpy__c_runtime *runtime, const void *subject, const mpy__args *args);

/* Runs `body` as a call into C. Only there may values go to C, or mpy__c_invoke() be used. */
mpy__obj mpy__c_enter(mpy_vm *vm, mpy__c_body *body, const void *subject, const mpy__args *args);

/* Calls a function of a module, which takes as many of the arguments as it needs. */
uintptr_t mpy__c_invoke(mpy__c_runtime *runtime, uintptr_t code, uintptr_t first, uintptr_t second,
                        uintptr_t third, uintptr_t fourth);

/* The same for one that takes (first, count, keyword count, values). */
mpy__c_value mpy__c_invoke_with(mpy__c_runtime *runtime, uintptr_t code, uintptr_t first,
                                const mpy__args *args);

bool mpy__c_is_function(const mpy__c_runtime *runtime, mpy__c_value value);

/* If `owner` is not NULL, it is a method, whose first argument must be an instance of that. */
mpy__obj mpy__c_function_new(mpy_vm *vm, mpy__c_value function, const mpy__type *owner);

/* class.c */

/* The wrapper of anything that C made, but a class. */
typedef struct mpy__c_wrapper {
    const mpy__type *type;
    mpy__c_value value;     /* In an instance of a Python subclass, 0 until its __init__. */
    const mpy__type *owner; /* Of a method. */
} mpy__c_wrapper;

MPY__DECLARE_TYPE(c_function);
MPY__DECLARE_TYPE(c_instance); /* The base of the classes that C defines. */

const mpy__type *mpy__c_class_adopt(mpy__c_runtime *runtime, const mpy__c_class *class);

/* Gives `type` the name, the methods and the slots that `class` has now. */
void mpy__c_class_fill(mpy__c_runtime *runtime, const mpy__type *type, const mpy__c_class *class);

/* The class of C's own that `type` stands for or derives from, or NULL. */
const mpy__c_class *mpy__c_nearest_class(const mpy__c_runtime *runtime, const mpy__type *type);

mpy__obj mpy__c_instance_new(mpy__c_runtime *runtime, mpy__c_value value);

/* What a method of `owner` gets as `self`: for a Python subclass, the part that C made. */
mpy__c_value mpy__c_self(mpy__c_runtime *runtime, mpy__obj object, const mpy__type *owner);

/* slots.c: adds the special methods that stand for the slots of `class`. */
void mpy__c_add_special_methods(mpy__c_runtime *runtime, const mpy__type *type,
                                const mpy__c_class *class);

/* print.c: a printer that appends to `out`. */
mpy__c_printer mpy__c_printer_for(const mpy__c_runtime *runtime, mpy__writer *out);

/* streams.c: the next line of a stream of C's, or MPY__NULL at its end. */
mpy__obj mpy__c_next_line(mpy__c_runtime *runtime, mpy__c_value stream);

/* arguments.c */

/* Raises TypeError unless a function with this signature takes so many arguments. */
void mpy__c_check_signature(mpy__c_runtime *runtime, size_t count, size_t keyword_count,
                            uint32_t signature);

/* A map of the `count` pairs of a name and a value at `pairs`. */
mpy__c_map mpy__c_map_over(mpy__c_value *pairs, size_t count);
