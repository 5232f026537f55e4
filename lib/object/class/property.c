/* The type property. */
#include "object/class/lookup.h"
#include "object/text/str.h"

bool mpy__is_abstract(mpy_vm *vm, mpy__obj function)
{
    mpy__obj mark = function ? mpy__find_attr(vm, function, MPY_QSTR___isabstractmethod__) : 0;
    return mark != MPY__NULL && mpy__is_true(vm, mark);
}

static mpy__obj name_of(mpy_vm *vm, const mpy__property *self)
{
    mpy__check_stack(vm);
    return self->name || !self->getter ? self->name
                                       : mpy__find_attr(vm, self->getter, MPY_QSTR___name__);
}

MPY__RAISES static void raise_missing(mpy_vm *vm, const mpy__property *self, mpy__obj instance,
                                      const char *part)
{
    mpy__obj name = name_of(vm, self);
    const char *owner = mpy__qualified_type_name(vm, mpy__type_of(instance));
    if (name == MPY__NULL || !mpy__is_str(name))
        mpy__raise(vm, &mpy__type_AttributeError, "property of '%s' object has no %s", owner, part);
    mpy__raise(vm, &mpy__type_AttributeError, "property '%s' of '%s' object has no %s",
               mpy__str_c_string(vm, name), owner, part);
}

mpy__obj mpy__property_read(mpy_vm *vm, const mpy__property *self, mpy__obj instance)
{
    if (self->getter == MPY__NULL)
        raise_missing(vm, self, instance, "getter");
    return mpy__call(vm, self->getter, 1, &instance);
}

static mpy__obj unless_none(mpy__obj value)
{
    return value == MPY__NONE ? MPY__NULL : value;
}

static mpy__obj or_none(mpy__obj value)
{
    return value ? value : MPY__NONE;
}

static mpy__obj doc_of(mpy_vm *vm, const mpy__property *self)
{
    mpy__check_stack(vm);
    return or_none(self->doc || !self->getter ? self->doc
                                              : mpy__find_attr(vm, self->getter, MPY_QSTR___doc__));
}

static mpy__obj property_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__object_new(vm, type, sizeof(mpy__property)));
}

static void property_init(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    static const mpy__signature signature = {
        .count = 4, .names = { MPY_QSTR_fget, MPY_QSTR_fset, MPY_QSTR_fdel, MPY_QSTR_doc }
    };
    mpy__obj parts[4] = { 0 };
    mpy__bind_args(vm, args, &signature, parts);
    mpy__property *self = mpy__pointer(object);
    if (self->is_sealed)
        mpy__raise(vm, &mpy__type_TypeError, "cannot change a property of an immutable type");
    if (self->getter || self->setter)
        mpy__all_classes_changed(vm); /* Caches may hold the old functions. */
    MPY__STORE(vm, self->getter, unless_none(parts[0]));
    MPY__STORE(vm, self->setter, unless_none(parts[1]));
    MPY__STORE(vm, self->deleter, unless_none(parts[2]));
    MPY__STORE(vm, self->doc, unless_none(parts[3]));
    /* The __doc__ of the subclass itself would hide it. */
    if (self->type->flags & MPY__TYPE_CLASS)
        mpy__set_own_attribute(vm, object, MPY_QSTR___doc__, doc_of(vm, self));
}

static mpy__obj property_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const mpy__property *self = mpy__pointer(object);
    switch (name) {
    case MPY_QSTR_fget:
        return or_none(self->getter);
    case MPY_QSTR_fset:
        return or_none(self->setter);
    case MPY_QSTR_fdel:
        return or_none(self->deleter);
    case MPY_QSTR___doc__:
        return doc_of(vm, self);
    case MPY_QSTR___name__:
        return name_of(vm, self);
    case MPY_QSTR___isabstractmethod__:
        mpy__check_stack(vm);
        return mpy__bool(mpy__is_abstract(vm, self->getter) || mpy__is_abstract(vm, self->setter) ||
                         mpy__is_abstract(vm, self->deleter));
    default:
        return MPY__NULL;
    }
}

static bool property_set_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value)
{
    mpy__property *self = mpy__pointer(object);
    if (name == MPY_QSTR___name__)
        MPY__STORE(vm, self->name, value);
    else if (name == MPY_QSTR___doc__ && !(self->type->flags & MPY__TYPE_CLASS))
        MPY__STORE(vm, self->doc, value);
    else
        return false;
    return true;
}

/* A copy with `argv[1]` as its getter, setter or deleter. A subclass is called to make it. */
static mpy__obj copy_with(mpy_vm *vm, const mpy__obj *argv, size_t part)
{
    const mpy__property *self = mpy__expect(vm, argv[0], &mpy__type_property);
    mpy__obj parts[] = { or_none(self->getter), or_none(self->setter), or_none(self->deleter),
                         or_none(self->doc) };
    if (argv[1] != MPY__NONE)
        parts[part] = argv[1];
    return mpy__call(vm, MPY__OBJ(self->type), MPY__COUNT(parts), parts);
}

static mpy__obj property_getter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return copy_with(vm, argv, 0);
}

static mpy__obj property_setter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return copy_with(vm, argv, 1);
}

static mpy__obj property_deleter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return copy_with(vm, argv, 2);
}

static mpy__obj property_get(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__property *self = mpy__expect(vm, argv[0], &mpy__type_property);
    return argv[1] == MPY__NONE ? argv[0] : mpy__property_read(vm, self, argv[1]);
}

/* __set__(instance, value) and __delete__(instance) */
static mpy__obj property_set(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    const mpy__property *self = mpy__expect(vm, argv[0], &mpy__type_property);
    mpy__obj function = argc == 3 ? self->setter : self->deleter;
    if (function == MPY__NULL)
        raise_missing(vm, self, argv[1], argc == 3 ? "setter" : "deleter");
    mpy__call(vm, function, argc - 1, argv + 1);
    return MPY__NONE;
}

/* __set_name__(owner, name) */
static mpy__obj property_set_name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__property *self = mpy__expect(vm, argv[0], &mpy__type_property);
    MPY__STORE(vm, self->name, argv[2]);
    return MPY__NONE;
}

static const mpy__builtin property_methods[] = {
    MPY__METHOD(MPY_QSTR_getter, property_getter, 2, 2),
    MPY__METHOD(MPY_QSTR_setter, property_setter, 2, 2),
    MPY__METHOD(MPY_QSTR_deleter, property_deleter, 2, 2),
    MPY__METHOD(MPY_QSTR___get__, property_get, 2, 3),
    MPY__METHOD(MPY_QSTR___set__, property_set, 3, 3),
    MPY__METHOD(MPY_QSTR___delete__, property_set, 2, 2),
    MPY__METHOD(MPY_QSTR___set_name__, property_set_name, 3, 3),
    { 0 },
};

const mpy__type mpy__type_property = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_property,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_DESCRIPTOR | MPY__TYPE_DATA_DESCRIPTOR,
    .methods = property_methods,
    .make = property_make,
    .init = property_init,
    .get_attr = property_get_attr,
    .set_attr = property_set_attr,
};
