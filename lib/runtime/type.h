/*
 * Types, and the built-in functions in their method tables. Built-in ones are const.
 *
 * An instance of a Python subclass of a built-in type has that type's layout and its own class in
 * word 0. So a slot or method reads `self` in the same way for both, provided that `make` builds it
 * with mpy__object_new(). `make` alone must leave a valid object, as `init` may never run.
 */
#pragma once

#include "format/operator.h"
#include "runtime/value.h"

typedef struct mpy__writer mpy__writer;

/* The arguments of a call, borrowed for its duration. */
typedef struct mpy__args {
    size_t count;           /* Positional. */
    const mpy__obj *values; /* The positional values, then one for each keyword. */
    size_t keyword_count;
    const mpy__obj *keywords; /* Names: each is a qstr if its text is interned. */
} mpy__args;

typedef mpy__obj (*mpy__function_fn)(mpy_vm *vm, size_t argc, const mpy__obj *argv);
typedef mpy__obj (*mpy__keyword_function_fn)(mpy_vm *vm, const mpy__args *args);

enum { MPY__ANY_COUNT = UINT8_MAX };

/*
 * A function written in C, which is itself the Python object. The caller checks the number of
 * positional arguments, `self` included. The function checks the type of each, `self` included.
 */
typedef struct MPY__OBJECT_ALIGNED mpy__builtin {
    const mpy__type *type;
    mpy__function_fn function;                 /* For calls without keywords, if not NULL. */
    mpy__keyword_function_fn keyword_function; /* For all others, if not NULL. */
    uint32_t name;
    uint8_t min_args;
    uint8_t max_args;
    uint8_t binding;
} mpy__builtin;

/* What a built-in function that is found in a type gets as its first argument. */
enum { MPY__BIND_NOTHING, MPY__BIND_INSTANCE, MPY__BIND_CLASS };

#define MPY__BUILTIN(binding, name, function, keyword_function, min_args, max_args)       \
    {                                                                                     \
        &mpy__type_builtin, function, keyword_function, name, min_args, max_args, binding \
    }

/* Rows of a table, which ends with { 0 }. A static method is a MPY__FUNCTION. */
#define MPY__FUNCTION(name, function, min_args, max_args) \
    MPY__BUILTIN(MPY__BIND_NOTHING, name, function, NULL, min_args, max_args)
#define MPY__KEYWORD_FUNCTION(name, function, min_args, max_args) \
    MPY__BUILTIN(MPY__BIND_NOTHING, name, NULL, function, min_args, max_args)
#define MPY__METHOD(name, function, min_args, max_args) \
    MPY__BUILTIN(MPY__BIND_INSTANCE, name, function, NULL, min_args, max_args)
#define MPY__KEYWORD_METHOD(name, function, min_args, max_args) \
    MPY__BUILTIN(MPY__BIND_INSTANCE, name, NULL, function, min_args, max_args)
#define MPY__CLASS_METHOD(name, function, min_args, max_args) \
    MPY__BUILTIN(MPY__BIND_CLASS, name, function, NULL, min_args, max_args)

/* The layouts that are tested often. Subtypes repeat their base's. */
typedef enum mpy__layout {
    MPY__LAYOUT_OTHER,
    MPY__LAYOUT_INSTANCE,
    MPY__LAYOUT_EXCEPTION,
    MPY__LAYOUT_TYPE,
    MPY__LAYOUT_INT, /* bool too. */
    MPY__LAYOUT_FLOAT,
    MPY__LAYOUT_STR,
    MPY__LAYOUT_BYTES,
    MPY__LAYOUT_TUPLE,
    MPY__LAYOUT_LIST,
    MPY__LAYOUT_DICT,
    MPY__LAYOUT_MODULE,
    MPY__LAYOUT_GENERATOR, /* Whatever has a frame of register code. */
} mpy__layout;

enum {
    MPY__TYPE_SUBCLASSABLE = 1,
    MPY__TYPE_NO_POINTERS = 2, /* Instances point at nothing in the heap. */
    MPY__TYPE_UNHASHABLE = 4,
    MPY__TYPE_CLASS = 8,  /* Made at run time: it is an mpy__class, and has every slot. */
    MPY__TYPE_BINDS = 16, /* Its instances are functions, which in a class become methods. */
    /* Its instances are special methods that answer NotImplemented to say that there is none. */
    MPY__TYPE_MAY_DECLINE = 1 << 12,
    MPY__TYPE_DESCRIPTOR = 1 << 13,      /* A built-in type with the method __get__. */
    MPY__TYPE_DATA_DESCRIPTOR = 1 << 14, /* One that goes before an instance's own attributes. */
    MPY__TYPE_REFINED = 1 << 15,         /* One of MPY__REFINED_EXCEPTIONS. */
};

typedef enum mpy__print_style { MPY__PRINT_REPR, MPY__PRINT_STR } mpy__print_style;

/* Memory that an object exposes. It stays valid, though perhaps stale, if the object is resized. */
typedef struct mpy__view {
    uint8_t *bytes;
    size_t size;
    void *owner; /* Store this beside `bytes` to keep them alive from the heap. */
    char typecode;
    bool writable;
} mpy__view;

/* Bits for mpy__type.operators. */
#define MPY__OPERATOR(op) ((uint64_t)1 << (op))

/*
 * Slots are optional, and a built-in type does not inherit them from its `base`, only methods. They
 * appear in Python as the special methods, such as list.__len__, with no row in `methods`.
 */
struct mpy__type {
    const mpy__type *type; /* &mpy__type_type */
    mpy__obj name;
    const mpy__type *base;     /* NULL stands for object. */
    const mpy__type *shown_as; /* If not NULL, the ancestor that type() gives in place of this. */
    uint8_t layout;
    uint16_t flags;
    uint32_t cpython_name; /* If not 0, its name in the python dialect. */
    uint32_t module;       /* If not 0, the __module__ of a built-in type. */
    uint64_t version;      /* 0 for a built-in type. See object/class/version.c. */
    uint64_t operators; /* Those that `binary` knows, which decides what __add__ and so on exist. */
    const mpy__builtin *methods;

    /* __new__: `type` is this one or a subclass. With `init`, it ignores the arguments. */
    mpy__obj (*make)(mpy_vm *vm, const mpy__type *type, const mpy__args *args);
    void (*init)(mpy_vm *vm, mpy__obj self, const mpy__args *args);
    /* Releases what is outside the heap. It runs inside a collection: no allocating, no raising. */
    void (*release)(mpy_vm *vm, void *self);

    void (*print)(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out);
    int64_t (*hash)(mpy_vm *vm, mpy__obj self); /* Without it, by identity. */
    bool (*is_true)(mpy_vm *vm, mpy__obj self); /* Without it, by `length`. */
    mpy__obj (*call)(mpy_vm *vm, mpy__obj self, const mpy__args *args);
    /* What the interpreter prefers to `call`. Like mpy__begin_call(), it may just push a frame. */
    mpy__obj (*begin_call)(mpy_vm *vm, mpy__obj self, const mpy__args *args);

    /* These four return MPY__NOT_IMPLEMENTED for what they do not know. */
    mpy__obj (*unary)(mpy_vm *vm, mpy__unary_op op, mpy__obj self);
    mpy__obj (*compare)(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other);
    /* `self op other`. An in-place operator is tried first as itself, if it is in `operators`. */
    mpy__obj (*binary)(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other);
    /* `other op self`, for a plain operator. */
    mpy__obj (*reflected)(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other);

    uint64_t (*length)(mpy_vm *vm, mpy__obj self);
    bool (*contains)(mpy_vm *vm, mpy__obj self, mpy__obj item); /* Without it, by iterating. */
    /* A built-in type must not keep a `key` that is a slice: it may be on the C stack. */
    mpy__obj (*get_item)(mpy_vm *vm, mpy__obj self, mpy__obj key);
    /* A `value` of MPY__NULL deletes. */
    void (*set_item)(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value);
    mpy__obj (*iter)(mpy_vm *vm, mpy__obj self); /* An iterator needs only `next`. */
    mpy__obj (*next)(mpy_vm *vm, mpy__obj self); /* MPY__NULL at the end. */
    /* The next item as its two halves, if that takes no allocating or raising. Otherwise false. */
    bool (*try_pair)(mpy__obj self, mpy__obj pair[2]);
    bool (*view)(mpy_vm *vm, mpy__obj self, mpy__view *view);

    /* Attributes that are not methods, tried after them. MPY__NULL or false if there is none. */
    mpy__obj (*get_attr)(mpy_vm *vm, mpy__obj self, mpy__obj name);
    bool (*set_attr)(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value);

    /* For objects that share a type for speed: a subtype that scripts see instead, or NULL. */
    const mpy__type *(*shown_subtype)(mpy_vm *vm, mpy__obj self);

    const struct mpy__tuple *match_args; /* The __match_args__ of a built-in type, or NULL. */
};

/* The slots of built-in functions, for their subtypes. The first checks the arguments and calls. */
mpy__obj mpy__builtin_call(mpy_vm *vm, mpy__obj self, const mpy__args *args);
mpy__obj mpy__builtin_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name);
void mpy__builtin_print(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out);

#define MPY__BUILTIN_SLOTS                                                            \
    .type = &mpy__type_type, .name = MPY_QSTR_function,                               \
    .cpython_name = MPY_QSTR_builtin_function_or_method, .print = mpy__builtin_print, \
    .get_attr = mpy__builtin_get_attr

/* The start of every object. */
typedef struct MPY__OBJECT_ALIGNED mpy__object {
    const mpy__type *type;
} mpy__object;

#define MPY__DECLARE_TYPE(name) \
    extern const mpy__type mpy__type_##name __attribute__((visibility("hidden")))

MPY__DECLARE_TYPE(type);
MPY__DECLARE_TYPE(object);
MPY__DECLARE_TYPE(none);
MPY__DECLARE_TYPE(ellipsis);
MPY__DECLARE_TYPE(not_implemented);
MPY__DECLARE_TYPE(builtin);
MPY__DECLARE_TYPE(bool);
MPY__DECLARE_TYPE(int);
MPY__DECLARE_TYPE(float);
MPY__DECLARE_TYPE(str);

MPY__INLINE const mpy__type *mpy__pointer_type(mpy__obj value)
{
    return ((const mpy__object *)mpy__pointer(value))->type;
}

MPY__INLINE const mpy__type *mpy__type_of(mpy__obj value)
{
    if (mpy__is_pointer(value))
        return mpy__pointer_type(value);
    if (mpy__is_small(value))
        return &mpy__type_int;
    if (mpy__is_qstr(value))
        return &mpy__type_str;
    if (mpy__is_immediate_float(value))
        return &mpy__type_float;
    if (value == MPY__NONE)
        return &mpy__type_none;
    if (mpy__is_bool(value))
        return &mpy__type_bool;
    return value == MPY__ELLIPSIS ? &mpy__type_ellipsis : &mpy__type_not_implemented;
}

/* What a script gets from type(). */
MPY__INLINE const mpy__type *mpy__shown_type(mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    return type->shown_as ? type->shown_as : type;
}

/* The same for a value that may be a function. */
static inline const mpy__type *mpy__shown_class(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__shown_type(value);
    const mpy__type *subtype = type->shown_subtype ? type->shown_subtype(vm, value) : NULL;
    return subtype ? subtype : type;
}

/* Is `value` an object in memory of exactly this type? */
MPY__INLINE bool mpy__is_exactly(mpy__obj value, const mpy__type *type)
{
    return mpy__is_pointer(value) && mpy__pointer_type(value) == type;
}

/* Is `value` an object in memory with this layout? */
MPY__INLINE bool mpy__has_layout(mpy__obj value, mpy__layout layout)
{
    return mpy__is_pointer(value) && mpy__pointer_type(value)->layout == layout;
}

MPY__INLINE bool mpy__is_type(mpy__obj value)
{
    return mpy__has_layout(value, MPY__LAYOUT_TYPE);
}

bool mpy__is_subtype(const mpy__type *type, const mpy__type *ancestor);

/* For a built-in `type`, true means that `value` has its layout. */
static inline bool mpy__is_instance(mpy__obj value, const mpy__type *type)
{
    const mpy__type *actual = mpy__type_of(value);
    return actual == type || mpy__is_subtype(actual, type);
}

/* Its __name__. */
mpy__obj mpy__type_name_object(const mpy_vm *vm, const mpy__type *type);

/* For messages. */
const char *mpy__type_name(mpy_vm *vm, const mpy__type *type);
const char *mpy__type_name_of(mpy_vm *vm, mpy__obj value);
