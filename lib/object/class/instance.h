/*
 * The inside of classes and their instances.
 *
 * A plain instance keeps its attributes in slots, which a shared shape names. All the shapes of one
 * tree promise the same number of slots. When an instance outgrows that, its class starts a roomier
 * tree, and the instance moves into it too: so the first instance ends up with the same shape as
 * the later ones, whose slots are inline. Instances that shapes do not suit use a dict, as those of
 * subclasses of built-in types always do.
 */
#pragma once

#include "object/class/class.h"

typedef struct mpy__shape {
    const struct mpy__shape *parent;
    mpy__obj name;      /* Of the last slot. Always a qstr. */
    uint64_t name_bits; /* A Bloom filter of all the names. */
    uint32_t count;
    uint32_t capacity;
    struct mpy__shape *children;
    struct mpy__shape *sibling;
} mpy__shape;

typedef struct mpy__instance {
    const mpy__type *type;
    const mpy__shape *shape; /* NULL once it uses `dict`. */
    union {
        mpy__obj *slots;
        mpy__dict *dict;
    };
    mpy__obj inline_slots[]; /* The members of __slots__, and then room for `slots`. */
} mpy__instance;

/* What a class inherits, as of `version`. */
typedef struct mpy__class_facts {
    uint64_t version;
    mpy__obj init;
    mpy__obj get_item; /* Or MPY__NULL. */
    bool has_new;      /* These say whether a class defines the special method. */
    bool has_del;
    bool has_setattr;
    bool has_delattr;
    bool has_getattribute;
    bool has_call;
    bool is_abstract;
    bool may_claim_a_class;  /* Its instances may have a __class__ other than their type. */
    bool is_always_true;     /* It has neither __bool__ nor __len__. */
    bool equals_only_itself; /* It leaves __eq__ and __ne__ to `object`. */
    bool hashes_as_tuple;    /* It leaves __hash__ to `tuple`, */
    bool equals_as_tuple;    /* or __eq__. */
} mpy__facts;

typedef struct mpy__class {
    mpy__type type; /* Its `base` is the built-in type whose layout it has. */
    mpy__dict *members;
    const struct mpy__tuple *bases;
    const struct mpy__tuple *mro;
    mpy__obj qualified_name;
    mpy__shape *empty_shape;
    uint32_t shape_count;
    uint16_t member_count; /* From __slots__, those of its ancestors included. */
    bool adds_members;
    bool lacks_dict;
    bool lacks_weak_references;
    bool is_sealed;    /* By the host. */
    bool is_reordered; /* Its order may not be the usual one. Then neither may a descendant's. */
    /* With a tail: 0 before the first, and SIZE_MAX once two have differed. */
    size_t instance_size;
    mpy__facts facts;
    /* The rest is version.c's. */
    struct mpy__class_link *subclasses;
    struct mpy__class *next_to_renew;
    struct mpy__class_link *links;
    uint32_t link_count;
} mpy__class;

void mpy__class_update_facts(mpy_vm *vm, mpy__class *self);

MPY__INLINE const mpy__facts *mpy__class_facts(mpy_vm *vm, const mpy__type *type)
{
    mpy__class *self = (mpy__class *)type;
    if (MPY__UNLIKELY(self->facts.version != type->version))
        mpy__class_update_facts(vm, self);
    return &self->facts;
}

/* The built-in type whose layout suits all the bases. */
const mpy__type *mpy__common_layout(mpy_vm *vm, const struct mpy__tuple *bases);

/* The usual method resolution order for its bases. */
const struct mpy__tuple *mpy__linearise(mpy_vm *vm, const mpy__class *self);

/* Gives it the order that its metaclass's mro() returns. */
void mpy__class_ask_for_order(mpy_vm *vm, mpy__class *self);
void mpy__class_set_bases(mpy_vm *vm, mpy__class *self, mpy__obj value);

/* Checks that `value` can be the __name__ of a class. */
mpy__obj mpy__class_name_of(mpy_vm *vm, mpy__obj value);

/* Gives a class its order and a new version. `release` undoes that when it dies. */
void mpy__class_register(mpy_vm *vm, mpy__class *self, const struct mpy__tuple *order);
void mpy__class_mark_reordered(mpy_vm *vm, mpy__class *self);
void mpy__class_release(mpy_vm *vm, void *object);

/* Makes caches forget what they know of a class and its descendants, or of every class. */
void mpy__class_changed(mpy_vm *vm, mpy__class *self);
void mpy__all_classes_changed(mpy_vm *vm);

/* type.__subclasses__() */
mpy__obj mpy__subclasses(mpy_vm *vm, const mpy__type *type);

/* Turns the __slots__ of a class that is being made into members. */
void mpy__class_lay_out_members(mpy_vm *vm, mpy__class *self);
bool mpy__have_same_members(mpy_vm *vm, const mpy__class *one, const mpy__class *other);

/* Sets or, with MPY__NULL, deletes an attribute of the class. False if there is none to delete. */
bool mpy__class_set(mpy_vm *vm, mpy__class *self, mpy__obj name, mpy__obj value);

/* The slots of every class, which call its special methods. */
extern const mpy__type mpy__class_slots __attribute__((visibility("hidden")));

/* An instance with no attributes, of a class with MPY__LAYOUT_INSTANCE. */
MPY__INLINE mpy__obj mpy__instance_new(mpy_vm *vm, const mpy__type *type)
{
    const mpy__shape *shape = ((const mpy__class *)type)->empty_shape;
    size_t member_count = ((const mpy__class *)type)->member_count;
    size_t size = sizeof(mpy__instance) + (member_count + shape->capacity) * sizeof(mpy__obj);
    mpy__instance *self = MPY__UNLIKELY(mpy__class_facts(vm, type)->has_del)
                              ? mpy__object_new_special(vm, type, size)
                              : mpy__new(vm, size);
    self->type = type;
    self->shape = shape;
    self->slots = self->inline_slots + member_count;
    return MPY__OBJ(self);
}

mpy__shape *mpy__shape_new_empty(mpy_vm *vm, uint32_t capacity);

MPY__INLINE uint64_t mpy__shape_bit(mpy__obj name)
{
    return (uint64_t)1 << (mpy__qstr_of(name) % 64);
}

/* The slot of `name`, or -1. */
MPY__INLINE int32_t mpy__shape_find(const mpy__shape *shape, mpy__obj name)
{
    for (; shape->name_bits & mpy__shape_bit(name); shape = shape->parent)
        if (shape->name == name)
            return (int32_t)shape->count - 1;
    return -1;
}

/* The shape that adding `name` leads to, if an instance has been there before. */
const mpy__shape *mpy__shape_next(const mpy__shape *shape, mpy__obj name);

/* The end of the allocation of an instance whose class derives from a built-in type. */
typedef struct mpy__tail {
    uintptr_t has_run_del; /* This word is there only if the type has a `release` slot. */
    mpy__dict *attributes;
} mpy__tail;

static inline size_t mpy__size_with_tail(size_t size, bool has_release)
{
    return mpy__round_up(size + (has_release ? sizeof(mpy__tail) : sizeof(mpy__dict *)),
                         MPY__BLOCK_SIZE);
}

static inline bool mpy__keeps_attributes_in_tail(const mpy__type *type)
{
    return type->flags & MPY__TYPE_CLASS && type->layout != MPY__LAYOUT_INSTANCE &&
           type->layout != MPY__LAYOUT_EXCEPTION && type->layout != MPY__LAYOUT_MODULE;
}

mpy__tail *mpy__tail_of(mpy_vm *vm, mpy__obj object);

/* Does __slots__ keep its instances from taking other attributes? */
static inline bool mpy__lacks_dict(const mpy__type *type)
{
    return type->flags & MPY__TYPE_CLASS && ((const mpy__class *)type)->lacks_dict;
}

static inline bool mpy__lacks_weak_references(const mpy__type *type)
{
    return type->flags & MPY__TYPE_CLASS && ((const mpy__class *)type)->lacks_weak_references;
}

/* Can instances have attributes of their own? */
static inline bool mpy__has_own_attributes(const mpy__type *type)
{
    return type->flags & MPY__TYPE_CLASS || type->layout == MPY__LAYOUT_EXCEPTION;
}

/* These take such an instance, and pass over its class. MPY__NULL is absent, and deletes. */
mpy__obj mpy__own_attribute(mpy_vm *vm, mpy__obj object, mpy__obj name);
bool mpy__set_own_attribute(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value);

/* Its __dict__, through which it can be changed. */
mpy__dict *mpy__own_attributes(mpy_vm *vm, mpy__obj object);

/* Assign to __dict__, which MPY__NULL empties, and to __class__. */
void mpy__replace_own_attributes(mpy_vm *vm, mpy__obj object, mpy__obj dict);
void mpy__change_class(mpy_vm *vm, mpy__obj object, mpy__obj type);

/* Appends the names of its own attributes, and leaves it its shape. */
void mpy__own_attribute_names(mpy_vm *vm, mpy__obj object, mpy__dict *names);

/* For an __init__ that returned `result` in place of None. */
MPY__RAISES void mpy__raise_init_result(mpy_vm *vm, mpy__obj result);
