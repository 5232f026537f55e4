/* Descriptors: the protocol, and property, staticmethod, classmethod and the fields of tuples. */
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/container/sequence.h"

static bool is_class_instance(mpy__obj value)
{
    return mpy__is_pointer(value) && mpy__pointer_type(value)->flags & MPY__TYPE_CLASS;
}

bool mpy__is_plain_value(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    if (type == &mpy__type_builtin)
        return ((const mpy__builtin *)mpy__pointer(value))->binding == MPY__BIND_NOTHING;
    if (type->flags & MPY__TYPE_CLASS)
        return mpy__type_find(vm, type, MPY_QSTR___get__) == MPY__NULL &&
               !mpy__is_data_descriptor(vm, value);
    return !(type->flags & MPY__TYPE_BINDS) && type != &mpy__type_property &&
           type != &mpy__type_staticmethod && type != &mpy__type_classmethod &&
           type != &mpy__type_tuple_field;
}

bool mpy__is_data_descriptor(mpy_vm *vm, mpy__obj value)
{
    if (is_class_instance(value))
        return mpy__type_find(vm, mpy__pointer_type(value), MPY_QSTR___set__) ||
               mpy__type_find(vm, mpy__pointer_type(value), MPY_QSTR___delete__);
    return mpy__is_exactly(value, &mpy__type_property) ||
           mpy__is_exactly(value, &mpy__type_tuple_field);
}

static mpy__obj property_read(mpy_vm *vm, const mpy__property *self, mpy__obj instance)
{
    if (self->getter == MPY__NULL)
        mpy__raise(vm, &mpy__type_AttributeError, "unreadable attribute");
    return mpy__call(vm, self->getter, 1, &instance);
}

static void property_write(mpy_vm *vm, const mpy__property *self, mpy__obj instance, mpy__obj value)
{
    mpy__obj function = value ? self->setter : self->deleter;
    if (function == MPY__NULL)
        mpy__raise(vm, &mpy__type_AttributeError, "can't %s attribute", value ? "set" : "delete");
    mpy__call(vm, function, value ? 2 : 1, (mpy__obj[]){ instance, value });
}

static mpy__obj field_read(mpy_vm *vm, const mpy__tuple_field *self, mpy__obj instance)
{
    const mpy__tuple *tuple = mpy__expect(vm, instance, &mpy__type_tuple);
    if (self->index >= tuple->count)
        mpy__raise(vm, &mpy__type_IndexError, "tuple index out of range");
    return tuple->items[self->index];
}

static mpy__obj wrapped(const mpy__wrapped_function *self)
{
    return self->function ? self->function : MPY__NONE;
}

mpy__method mpy__bind(mpy_vm *vm, mpy__obj value, mpy__obj instance, const mpy__type *type)
{
    const mpy__type *kind = mpy__type_of(value);
    const void *self = mpy__pointer(value);
    if (mpy__is_plain_method(value))
        return (mpy__method){ value, mpy__slot_owner(value, MPY_QSTR___new__) ? 0 : instance };
    if (kind == &mpy__type_builtin && ((const mpy__builtin *)self)->binding == MPY__BIND_CLASS)
        return (mpy__method){ value, MPY__OBJ(type) };
    if (kind == &mpy__type_classmethod)
        return (mpy__method){ wrapped(self), MPY__OBJ(type) };
    mpy__obj result = MPY__NULL;
    if (kind == &mpy__type_staticmethod)
        result = wrapped(self);
    else if (kind == &mpy__type_property && instance)
        result = property_read(vm, self, instance);
    else if (kind == &mpy__type_tuple_field && instance)
        result = field_read(vm, self, instance);
    else if (kind->flags & MPY__TYPE_CLASS) {
        mpy__check_stack(vm);
        result = mpy__call_special(vm, value, MPY_QSTR___get__, 2,
                                   (mpy__obj[]){ instance ? instance : MPY__NONE, MPY__OBJ(type) });
    }
    return (mpy__method){ result ? result : value, MPY__NULL };
}

void mpy__descriptor_set(mpy_vm *vm, mpy__obj descriptor, mpy__obj instance, mpy__obj value)
{
    if (mpy__is_exactly(descriptor, &mpy__type_property))
        property_write(vm, mpy__pointer(descriptor), instance, value);
    else if (!mpy__call_special(vm, descriptor, value ? MPY_QSTR___set__ : MPY_QSTR___delete__,
                                value ? 2 : 1, (mpy__obj[]){ instance, value }))
        mpy__raise(vm, &mpy__type_AttributeError, "can't %s attribute", value ? "set" : "delete");
}

/* property */

static mpy__obj unless_none(mpy__obj value)
{
    return value == MPY__NONE ? MPY__NULL : value;
}

static mpy__obj property_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__object_new(vm, type, sizeof(mpy__property)));
}

static void property_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    static const mpy__signature signature = {
        .count = 4, .names = { MPY_QSTR_fget, MPY_QSTR_fset, MPY_QSTR_fdel, MPY_QSTR_doc }
    };
    mpy__obj parts[4] = { 0 };
    mpy__bind_args(vm, args, &signature, parts);
    mpy__property *property = mpy__pointer(self);
    /* Inline caches may hold the old getter. */
    vm->class_epoch += property->getter != MPY__NULL;
    *property = (mpy__property){ property->type, unless_none(parts[0]), unless_none(parts[1]),
                                 unless_none(parts[2]), parts[3] };
}

static mpy__obj property_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__property *property = mpy__pointer(self);
    const mpy__obj *part = name == MPY_QSTR_fget      ? &property->getter
                           : name == MPY_QSTR_fset    ? &property->setter
                           : name == MPY_QSTR_fdel    ? &property->deleter
                           : name == MPY_QSTR___doc__ ? &property->doc
                                                      : NULL;
    return !part ? MPY__NULL : *part ? *part : MPY__NONE;
}

static mpy__property *property_copy(mpy_vm *vm, mpy__obj self)
{
    const mpy__property *property = mpy__expect(vm, self, &mpy__type_property);
    mpy__property *copy = mpy__object_new(vm, property->type, sizeof *copy);
    *copy = *property;
    return copy;
}

static mpy__obj property_getter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__property *copy = property_copy(vm, argv[0]);
    copy->getter = unless_none(argv[1]);
    return MPY__OBJ(copy);
}

static mpy__obj property_setter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__property *copy = property_copy(vm, argv[0]);
    copy->setter = unless_none(argv[1]);
    return MPY__OBJ(copy);
}

static mpy__obj property_deleter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__property *copy = property_copy(vm, argv[0]);
    copy->deleter = unless_none(argv[1]);
    return MPY__OBJ(copy);
}

static mpy__obj property_get(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__property *self = mpy__expect(vm, argv[0], &mpy__type_property);
    return argv[1] == MPY__NONE ? argv[0] : property_read(vm, self, argv[1]);
}

/* __set__(instance, value) and __delete__(instance) */
static mpy__obj property_set(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    property_write(vm, mpy__expect(vm, argv[0], &mpy__type_property), argv[1],
                   argc == 3 ? argv[2] : MPY__NULL);
    return MPY__NONE;
}

static const mpy__builtin property_methods[] = {
    MPY__METHOD(MPY_QSTR_getter, property_getter, 2, 2),
    MPY__METHOD(MPY_QSTR_setter, property_setter, 2, 2),
    MPY__METHOD(MPY_QSTR_deleter, property_deleter, 2, 2),
    MPY__METHOD(MPY_QSTR___get__, property_get, 2, 3),
    MPY__METHOD(MPY_QSTR___set__, property_set, 3, 3),
    MPY__METHOD(MPY_QSTR___delete__, property_set, 2, 2),
    { 0 },
};

const mpy__type mpy__type_property = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_property,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = property_methods,
    .make = property_make,
    .init = property_init,
    .get_attr = property_get_attr,
};

/* staticmethod and classmethod */

static mpy__obj wrap(mpy_vm *vm, const mpy__type *type, mpy__obj function)
{
    mpy__wrapped_function *self = mpy__object_new(vm, type, sizeof *self);
    self->function = function;
    return MPY__OBJ(self);
}

mpy__obj mpy__staticmethod_new(mpy_vm *vm, mpy__obj function)
{
    return wrap(vm, &mpy__type_staticmethod, function);
}

static mpy__obj wrapped_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, 1);
    return wrap(vm, type, args->values[0]);
}

static mpy__obj wrapped_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    return name == MPY_QSTR___func__ ? wrapped(mpy__pointer(self)) : MPY__NULL;
}

static mpy__obj staticmethod_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    return mpy__call_with(vm, wrapped(mpy__pointer(self)), args);
}

const mpy__type mpy__type_staticmethod = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_staticmethod,
    .make = wrapped_make,
    .call = staticmethod_call,
    .get_attr = wrapped_get_attr,
};

const mpy__type mpy__type_classmethod = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_classmethod,
    .make = wrapped_make,
    .get_attr = wrapped_get_attr,
};

/* The fields of a named tuple */

mpy__obj mpy__tuple_field_new(mpy_vm *vm, size_t index)
{
    mpy__tuple_field *self = mpy__object_new(vm, &mpy__type_tuple_field, sizeof *self);
    self->index = index;
    return MPY__OBJ(self);
}

const mpy__type mpy__type_tuple_field = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_tuple_field,
    .flags = MPY__TYPE_NO_POINTERS,
};
