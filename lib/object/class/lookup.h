/* Finding a name in a type and its ancestors, and binding what is found to an instance. */
#pragma once

#include "object/class/instance.h"

enum { MPY__LOOKUP_CACHE_BITS = 8, MPY__LOOKUP_CACHE_SIZE = 1 << MPY__LOOKUP_CACHE_BITS };

typedef struct mpy__lookup {
    const mpy__type *type;
    mpy__obj name;
    uint64_t version;
    /* In a class's members, or else `constant`. It holds MPY__NULL if nothing was found. */
    const mpy__obj *where;
    mpy__obj constant;
} mpy__lookup;

struct mpy__lookup_cache {
    mpy__lookup entries[MPY__LOOKUP_CACHE_SIZE];
};

MPY__INLINE size_t mpy__lookup_slot(const mpy__type *type, mpy__obj name)
{
    return (((uintptr_t)type ^ name << 12) * 0x9E3779B97F4A7C15) >> (64 - MPY__LOOKUP_CACHE_BITS);
}

mpy__obj mpy__type_find_slowly(mpy_vm *vm, const mpy__type *type, mpy__obj name);

/* The attribute as it is stored, or MPY__NULL. */
MPY__INLINE mpy__obj mpy__type_find(mpy_vm *vm, const mpy__type *type, mpy__obj name)
{
    if (MPY__LIKELY(vm->roots.lookups)) {
        const mpy__lookup *entry = &vm->roots.lookups->entries[mpy__lookup_slot(type, name)];
        if (entry->type == type && entry->name == name && entry->version == type->version)
            return *entry->where;
    }
    return mpy__type_find_slowly(vm, type, name);
}

/* Where a class holds it, which is valid while `type` keeps its version. NULL if no class does. */
const mpy__obj *mpy__type_find_place(mpy_vm *vm, const mpy__type *type, mpy__obj name);

/* As super() does: only in the ancestors of `type` that come after `passed`. */
mpy__obj mpy__type_find_after(mpy_vm *vm, const mpy__type *type, const mpy__type *passed,
                              mpy__obj name);

/* The type at `position` in the method resolution order, or NULL past its end. */
const mpy__type *mpy__type_ancestor(const mpy__type *type, size_t position);

/* An attribute on its way to being called: no bound method has been made for it. */
typedef struct mpy__method {
    mpy__obj function;
    mpy__obj self; /* MPY__NULL if `function` is the attribute itself. */
} mpy__method;

/* Does `value`, found in a class, simply take the instance as its first argument? */
MPY__INLINE bool mpy__is_plain_method(mpy__obj value)
{
    if (!mpy__is_pointer(value))
        return false;
    const mpy__builtin *builtin = mpy__pointer(value);
    return builtin->type->flags & MPY__TYPE_BINDS ||
           (builtin->type == &mpy__type_builtin && builtin->binding == MPY__BIND_INSTANCE);
}

/* Does `value`, found in a class, stand for itself? That holds while the class keeps its version.
 */
bool mpy__is_plain_value(mpy_vm *vm, mpy__obj value);

/* Does `value`, found in a class, have a __get__? */
bool mpy__has_getter(mpy_vm *vm, mpy__obj value);

/* Does `value`, found in a class, take precedence over the attributes of an instance? */
bool mpy__is_data_descriptor(mpy_vm *vm, mpy__obj value);

/* What `value`, found in `type`, gives for `instance`, or with MPY__NULL for the type itself. */
mpy__method mpy__bind(mpy_vm *vm, mpy__obj value, mpy__obj instance, const mpy__type *type);

/* Sets or deletes through a data descriptor. */
void mpy__descriptor_set(mpy_vm *vm, mpy__obj descriptor, mpy__obj instance, mpy__obj value);

/* object.name. Only the second raises AttributeError of its own; the first gives MPY__NULL. */
mpy__method mpy__find_method(mpy_vm *vm, mpy__obj object, mpy__obj name);
mpy__method mpy__get_method(mpy_vm *vm, mpy__obj object, mpy__obj name);

/* As object.__getattribute__(), which passes over the class's own and over __getattr__. */
mpy__obj mpy__load_attr(mpy_vm *vm, mpy__obj object, mpy__obj name);

/* super(passed, object).name */
mpy__method mpy__super_method(mpy_vm *vm, mpy__obj passed, mpy__obj object, mpy__obj name);

MPY__RAISES void mpy__raise_no_attribute(mpy_vm *vm, mpy__obj object, mpy__obj name);

/* As object.__setattr__() and __delattr__(), which pass over the class's own. */
void mpy__store_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value);

static inline mpy__obj mpy__method_object(mpy_vm *vm, mpy__method method)
{
    return method.self ? mpy__bound_method_new(vm, method.function, method.self) : method.function;
}

mpy__obj mpy__method_call(mpy_vm *vm, mpy__method method, const mpy__args *args);

/* Calls what was found in the type of `argv[0]` as a method of it. */
mpy__obj mpy__call_found(mpy_vm *vm, mpy__obj found, size_t argc, const mpy__obj *argv);

/* Might `type` work this attribute of a class out, rather than find it in the class? */
bool mpy__type_computes(mpy_vm *vm, mpy__obj name);

/* What the type itself defines, by name. Do not change it. */
const mpy__dict *mpy__type_members(mpy_vm *vm, const mpy__type *type);

typedef struct mpy__property {
    const mpy__type *type;
    mpy__obj getter; /* Each of these is MPY__NULL if there is none. */
    mpy__obj setter;
    mpy__obj deleter;
    mpy__obj doc;
    mpy__obj name;
    bool is_sealed; /* It is in a sealed class. */
} mpy__property;

mpy__obj mpy__property_read(mpy_vm *vm, const mpy__property *self, mpy__obj instance);

/* Is __isabstractmethod__ set on `function`, which may be MPY__NULL? */
bool mpy__is_abstract(mpy_vm *vm, mpy__obj function);

MPY__DECLARE_TYPE(member);

/* One of the names in __slots__. */
typedef struct mpy__slot_member {
    const mpy__type *type;
    const mpy__type *owner;
    mpy__obj name;
    size_t index; /* In `inline_slots`. */
} mpy__slot_member;

mpy__obj mpy__member_read(mpy_vm *vm, const mpy__slot_member *self, mpy__obj instance);
void mpy__member_write(mpy_vm *vm, const mpy__slot_member *self, mpy__obj instance, mpy__obj value);

/* staticmethod and classmethod. */
typedef struct mpy__wrapped_function {
    const mpy__type *type;
    mpy__obj function;
    mpy__dict *attributes; /* Or NULL. */
} mpy__wrapped_function;

MPY__DECLARE_TYPE(tuple_field);

typedef struct mpy__tuple_field {
    const mpy__type *type;
    size_t index;
    mpy__obj doc; /* Or MPY__NULL. */
} mpy__tuple_field;

typedef struct mpy__bound_method {
    const mpy__type *type;
    mpy__method method;
} mpy__bound_method;
