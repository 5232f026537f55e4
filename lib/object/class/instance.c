/* The attributes that an instance holds itself. */
#include "object/class/instance.h"

#include "object/class/module.h"
#include "object/container/dict.h"

enum {
    SLOTS_PER_BLOCK = MPY__BLOCK_SIZE / sizeof(mpy__obj),
    MAX_SLOTS = 61,
    MAX_SHAPES = 256, /* For one class, since its slots last grew. */
};

mpy__shape *mpy__shape_new_empty(mpy_vm *vm, uint32_t capacity)
{
    mpy__shape *shape = mpy__new_internal(vm, sizeof *shape);
    shape->capacity = capacity;
    return shape;
}

const mpy__shape *mpy__shape_next(const mpy__shape *shape, mpy__obj name)
{
    const mpy__shape *child = shape->children;
    while (child && child->name != name)
        child = child->sibling;
    return child;
}

static const mpy__shape *shape_with(mpy_vm *vm, mpy__class *owner, const mpy__shape *shape,
                                    mpy__obj name)
{
    const mpy__shape *known = mpy__shape_next(shape, name);
    if (known)
        return known;
    mpy__shape *child = mpy__new_internal(vm, sizeof *child);
    *child = (mpy__shape){
        .parent = shape,
        .name = name,
        .name_bits = shape->name_bits | mpy__shape_bit(name),
        .count = shape->count + 1,
        .capacity = shape->capacity,
        .sibling = shape->children,
    };
    MPY__STORE(vm, ((mpy__shape *)shape)->children, child);
    owner->shape_count++;
    return child;
}

/* The shape with the same names in the class's newest tree. */
static const mpy__shape *replant(mpy_vm *vm, mpy__class *owner, const mpy__shape *shape)
{
    return shape->parent ? shape_with(vm, owner, replant(vm, owner, shape->parent), shape->name)
                         : owner->empty_shape;
}

static void grow_slots(mpy_vm *vm, mpy__instance *self)
{
    mpy__class *owner = (mpy__class *)self->type;
    if (owner->empty_shape->capacity == self->shape->capacity) {
        MPY__STORE(vm, owner->empty_shape,
                   mpy__shape_new_empty(vm, self->shape->capacity + SLOTS_PER_BLOCK));
        owner->shape_count = 0;
    }
    const mpy__shape *shape = replant(vm, owner, self->shape);
    mpy__obj *slots = mpy__new(vm, shape->capacity * sizeof *slots);
    memcpy(slots, self->slots, shape->count * sizeof *slots);
    memset(self->slots, 0, shape->count * sizeof *slots);
    MPY__STORE(vm, self->slots, slots);
    MPY__STORE(vm, self->shape, shape);
}

static void copy_slots(mpy_vm *vm, const mpy__instance *self, const mpy__shape *shape,
                       mpy__dict *dict)
{
    if (!shape->parent)
        return;
    copy_slots(vm, self, shape->parent, dict);
    mpy__dict_set(vm, dict, shape->name, self->slots[shape->count - 1]);
}

static void give_up_shape(mpy_vm *vm, mpy__instance *self)
{
    mpy__dict *dict = mpy__dict_new(vm, self->shape->count);
    copy_slots(vm, self, self->shape, dict);
    memset(self->slots, 0, self->shape->count * sizeof *self->slots);
    self->shape = NULL;
    MPY__STORE(vm, self->dict, dict);
}

/* False if the instance needs a dict for this. */
static bool set_slot(mpy_vm *vm, mpy__instance *self, mpy__obj name, mpy__obj value)
{
    mpy__class *owner = (mpy__class *)self->type;
    int32_t slot = mpy__shape_find(self->shape, name);
    if (slot < 0) {
        if (!mpy__is_qstr(name) || self->shape->count == MAX_SLOTS ||
            (owner->shape_count >= MAX_SHAPES && !mpy__shape_next(self->shape, name)))
            return false;
        if (self->shape->count == self->shape->capacity)
            grow_slots(vm, self);
        slot = (int32_t)self->shape->count;
        MPY__STORE(vm, self->shape, shape_with(vm, owner, self->shape, name));
    }
    MPY__STORE(vm, self->slots[slot], value);
    return true;
}

static mpy__instance *shaped(mpy__obj object)
{
    mpy__instance *self = mpy__pointer(object);
    return self->type->layout == MPY__LAYOUT_INSTANCE && self->shape ? self : NULL;
}

mpy__tail *mpy__tail_of(mpy_vm *vm, mpy__obj object)
{
    MPY__ASSERT(mpy__keeps_attributes_in_tail(mpy__pointer_type(object)));
    char *start = mpy__pointer(object);
    size_t size = ((const mpy__class *)mpy__pointer_type(object))->instance_size;
    if (size == 0 || size == SIZE_MAX)
        size = mpy__gc_size(&vm->heap, start);
    return (mpy__tail *)(start + size) - 1;
}

/* Where an object without a shape keeps its dict, which is NULL until it is needed. */
static mpy__dict **dict_place(mpy_vm *vm, mpy__obj object)
{
    void *self = mpy__pointer(object);
    switch (mpy__pointer_type(object)->layout) {
    case MPY__LAYOUT_INSTANCE:
        return &((mpy__instance *)self)->dict;
    case MPY__LAYOUT_EXCEPTION:
        return &((mpy__exception *)self)->attributes;
    case MPY__LAYOUT_MODULE:
        return &((mpy__module_object *)self)->globals;
    default:
        return &mpy__tail_of(vm, object)->attributes;
    }
}

mpy__dict *mpy__own_attributes(mpy_vm *vm, mpy__obj object)
{
    mpy__instance *self = shaped(object);
    if (self)
        give_up_shape(vm, self);
    mpy__dict **place = dict_place(vm, object);
    if (!*place)
        MPY__STORE(vm, *place, mpy__dict_new(vm, 0));
    return *place;
}

mpy__obj mpy__own_attribute(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const mpy__instance *self = shaped(object);
    if (self) {
        int32_t slot = mpy__shape_find(self->shape, name);
        return slot >= 0 ? self->slots[slot] : MPY__NULL;
    }
    const mpy__dict *dict = *dict_place(vm, object);
    return dict ? mpy__dict_get(vm, dict, name) : MPY__NULL;
}

bool mpy__set_own_attribute(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value)
{
    if (value == MPY__NULL)
        return mpy__own_attribute(vm, object, name) != MPY__NULL &&
               mpy__dict_remove(vm, mpy__own_attributes(vm, object), name) != MPY__NULL;
    mpy__instance *self = shaped(object);
    if (!self || !set_slot(vm, self, name, value))
        mpy__dict_set(vm, mpy__own_attributes(vm, object), name, value);
    return true;
}

void mpy__own_attribute_names(mpy_vm *vm, mpy__obj object, mpy__dict *names)
{
    const mpy__instance *self = shaped(object);
    if (self)
        copy_slots(vm, self, self->shape, names);
    else if (*dict_place(vm, object))
        mpy__dict_merge(vm, names, *dict_place(vm, object));
}

void mpy__replace_own_attributes(mpy_vm *vm, mpy__obj object, mpy__obj dict)
{
    if (dict != MPY__NULL && !mpy__is_dict(dict))
        mpy__raise(vm, &mpy__type_TypeError, "__dict__ must be set to a dictionary, not a '%s'",
                   mpy__type_name_of(vm, dict));
    if (mpy__has_layout(object, MPY__LAYOUT_MODULE))
        mpy__raise(vm, &mpy__type_AttributeError, "readonly attribute");
    mpy__own_attributes(vm, object); /* For it to give up its shape. */
    MPY__STORE(vm, *dict_place(vm, object), mpy__pointer(dict));
}

static bool have_same_layout(mpy_vm *vm, const mpy__type *one, const mpy__type *other)
{
    if (one->layout == MPY__LAYOUT_MODULE && other->layout == MPY__LAYOUT_MODULE)
        return true;
    const mpy__class *left = (const mpy__class *)one;
    const mpy__class *right = (const mpy__class *)other;
    return one->flags & other->flags & MPY__TYPE_CLASS && one->base == other->base &&
           !left->is_sealed && !right->is_sealed && left->lacks_dict == right->lacks_dict &&
           left->lacks_weak_references == right->lacks_weak_references &&
           mpy__have_same_members(vm, left, right);
}

void mpy__change_class(mpy_vm *vm, mpy__obj object, mpy__obj type)
{
    if (type == MPY__NULL || !mpy__is_type(type))
        mpy__raise(vm, &mpy__type_TypeError, "__class__ must be set to a class");
    const mpy__type *wanted = mpy__pointer(type);
    if (!have_same_layout(vm, mpy__type_of(object), wanted))
        mpy__raise(vm, &mpy__type_TypeError,
                   "__class__ assignment: '%s' object layout differs from '%s'",
                   mpy__type_name(vm, wanted), mpy__type_name_of(vm, object));
    if (shaped(object)) /* A shape belongs to one class. */
        give_up_shape(vm, shaped(object));
    if (mpy__keeps_attributes_in_tail(wanted))
        ((mpy__class *)wanted)->instance_size = SIZE_MAX;
    if (mpy__is_type(object))
        mpy__class_changed(vm, mpy__pointer(object));
    MPY__STORE(vm, ((mpy__object *)mpy__pointer(object))->type, wanted);
}
