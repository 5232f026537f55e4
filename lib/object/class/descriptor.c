/* The descriptor protocol, and staticmethod, classmethod and the fields of named tuples. */
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"

bool mpy__has_getter(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    if (type->flags & MPY__TYPE_CLASS)
        return mpy__type_find(vm, type, MPY_QSTR___get__) != MPY__NULL;
    if (type == &mpy__type_builtin)
        return ((const mpy__builtin *)mpy__pointer(value))->binding != MPY__BIND_NOTHING;
    return type->flags & (MPY__TYPE_BINDS | MPY__TYPE_DESCRIPTOR);
}

bool mpy__is_data_descriptor(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    if (type->flags & MPY__TYPE_CLASS)
        return mpy__type_find(vm, type, MPY_QSTR___set__) ||
               mpy__type_find(vm, type, MPY_QSTR___delete__);
    return type->flags & MPY__TYPE_DATA_DESCRIPTOR;
}

bool mpy__is_plain_value(mpy_vm *vm, mpy__obj value)
{
    return !mpy__has_getter(vm, value) && !mpy__is_data_descriptor(vm, value);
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
        result = mpy__property_read(vm, self, instance);
    else if (kind == &mpy__type_member && instance)
        result = mpy__member_read(vm, self, instance);
    else if (kind == &mpy__type_tuple_field && instance)
        result = field_read(vm, self, instance);
    else if (kind->flags & (MPY__TYPE_CLASS | MPY__TYPE_DESCRIPTOR)) {
        mpy__check_stack(vm);
        result = mpy__call_special(vm, value, MPY_QSTR___get__, 2,
                                   (mpy__obj[]){ instance ? instance : MPY__NONE, MPY__OBJ(type) });
    }
    return (mpy__method){ result ? result : value, MPY__NULL };
}

void mpy__descriptor_set(mpy_vm *vm, mpy__obj descriptor, mpy__obj instance, mpy__obj value)
{
    if (mpy__is_exactly(descriptor, &mpy__type_member))
        mpy__member_write(vm, mpy__pointer(descriptor), instance, value);
    else if (!mpy__call_special(vm, descriptor, value ? MPY_QSTR___set__ : MPY_QSTR___delete__,
                                value ? 2 : 1, (mpy__obj[]){ instance, value }))
        mpy__raise(vm, &mpy__type_AttributeError, "can't %s attribute", value ? "set" : "delete");
}

/* staticmethod and classmethod */

static mpy__obj wrapped_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__object_new(vm, type, sizeof(mpy__wrapped_function)));
}

static void wrapped_init(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    mpy__wrapped_function *self = mpy__pointer(object);
    mpy__check_args(vm, args, 1, 1);
    if (self->function != MPY__NULL)
        mpy__all_classes_changed(vm); /* Caches may hold the old function. */
    MPY__STORE(vm, self->function, args->values[0]);
}

mpy__obj mpy__staticmethod_new(mpy_vm *vm, mpy__obj function)
{
    return mpy__call(vm, MPY__OBJ(&mpy__type_staticmethod), 1, &function);
}

static mpy__dict *attributes_of(mpy_vm *vm, mpy__wrapped_function *self)
{
    if (!self->attributes)
        MPY__STORE(vm, self->attributes, mpy__dict_new(vm, 0));
    return self->attributes;
}

static mpy__obj wrapped_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    mpy__wrapped_function *self = mpy__pointer(object);
    mpy__obj own = self->attributes ? mpy__dict_get(vm, self->attributes, name) : MPY__NULL;
    if (own != MPY__NULL)
        return own;
    mpy__check_stack(vm);
    switch (name) {
    case MPY_QSTR___func__:
    case MPY_QSTR___wrapped__:
        return wrapped(self);
    case MPY_QSTR___isabstractmethod__:
        return mpy__bool(mpy__is_abstract(vm, self->function));
    case MPY_QSTR___dict__:
        return self->type->flags & MPY__TYPE_CLASS ? MPY__NULL : MPY__OBJ(attributes_of(vm, self));
    case MPY_QSTR___name__:
    case MPY_QSTR___qualname__:
    case MPY_QSTR___module__:
    case MPY_QSTR___doc__:
    case MPY_QSTR___annotations__:
        return mpy__find_attr(vm, wrapped(self), name);
    default:
        return MPY__NULL;
    }
}

static bool wrapped_set_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value)
{
    mpy__wrapped_function *self = mpy__pointer(object);
    if (name == MPY_QSTR___isabstractmethod__ || name == MPY_QSTR___func__)
        mpy__raise(vm, &mpy__type_AttributeError, "readonly attribute");
    if (self->type->flags & MPY__TYPE_CLASS || name == MPY_QSTR___class__)
        return false;
    if (value == MPY__NULL)
        return mpy__dict_remove(vm, attributes_of(vm, self), name) != MPY__NULL;
    mpy__dict_set(vm, attributes_of(vm, self), name, value);
    return true;
}

static void wrapped_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                          mpy__writer *out)
{
    bool is_static = mpy__is_instance(self, &mpy__type_staticmethod);
    mpy__write_string(out, is_static ? "<staticmethod(" : "<classmethod(");
    mpy__print(vm, wrapped(mpy__pointer(self)), MPY__PRINT_REPR, out);
    mpy__write_string(out, ")>");
}

static mpy__obj staticmethod_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    return mpy__call_with(vm, wrapped(mpy__pointer(self)), args);
}

static mpy__obj staticmethod_get(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return wrapped(mpy__expect(vm, argv[0], &mpy__type_staticmethod));
}

static mpy__obj classmethod_get(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj function = wrapped(mpy__expect(vm, argv[0], &mpy__type_classmethod));
    bool has_owner = argc > 2 && argv[2] != MPY__NONE;
    return mpy__bound_method_new(vm, function,
                                 has_owner ? argv[2] : MPY__OBJ(mpy__shown_type(argv[1])));
}

#define WRAPPED_SLOTS                                                                \
    .type = &mpy__type_type, .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_DESCRIPTOR, \
    .make = wrapped_make, .init = wrapped_init, .print = wrapped_print,              \
    .get_attr = wrapped_get_attr, .set_attr = wrapped_set_attr

static const mpy__builtin staticmethod_methods[] = {
    MPY__METHOD(MPY_QSTR___get__, staticmethod_get, 2, 3),
    { 0 },
};

const mpy__type mpy__type_staticmethod = {
    WRAPPED_SLOTS,
    .name = MPY_QSTR_staticmethod,
    .methods = staticmethod_methods,
    .call = staticmethod_call,
};

static const mpy__builtin classmethod_methods[] = {
    MPY__METHOD(MPY_QSTR___get__, classmethod_get, 2, 3),
    { 0 },
};

const mpy__type mpy__type_classmethod = {
    WRAPPED_SLOTS,
    .name = MPY_QSTR_classmethod,
    .methods = classmethod_methods,
};

/* The fields of a named tuple */

mpy__obj mpy__tuple_field_new(mpy_vm *vm, size_t index)
{
    mpy__tuple_field *self = mpy__object_new(vm, &mpy__type_tuple_field, sizeof *self);
    self->index = index;
    return MPY__OBJ(self);
}

static mpy__obj field_get(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__tuple_field *self = mpy__expect(vm, argv[0], &mpy__type_tuple_field);
    return argv[1] == MPY__NONE ? argv[0] : field_read(vm, self, argv[1]);
}

static mpy__obj field_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    return name == MPY_QSTR___doc__ ? ((const mpy__tuple_field *)mpy__pointer(self))->doc
                                    : MPY__NULL;
}

static bool field_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    if (name == MPY_QSTR___doc__)
        MPY__STORE(vm, ((mpy__tuple_field *)mpy__pointer(self))->doc, value);
    return name == MPY_QSTR___doc__;
}

static const mpy__builtin field_methods[] = {
    MPY__METHOD(MPY_QSTR___get__, field_get, 2, 3),
    { 0 },
};

const mpy__type mpy__type_tuple_field = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_tuple_field,
    .flags = MPY__TYPE_DESCRIPTOR | MPY__TYPE_DATA_DESCRIPTOR,
    .methods = field_methods,
    .get_attr = field_get_attr,
    .set_attr = field_set_attr,
};
