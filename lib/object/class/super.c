/* The type super: an instance paired with the class after which to search its ancestors. */
#include "object/class/lookup.h"

typedef struct super {
    const mpy__type *type;
    mpy__obj passed; /* MPY__NULL until __init__ has run. */
    mpy__obj object; /* MPY__NULL in super(C), which __get__ binds later. */
} super;

static void check_passed(mpy_vm *vm, mpy__obj passed)
{
    if (!mpy__is_type(passed))
        mpy__raise(vm, &mpy__type_TypeError, "super() argument 1 must be a type, not %s",
                   mpy__type_name_of(vm, passed));
}

/* The type whose ancestors super(passed, object) searches. */
static const mpy__type *searched_type(mpy_vm *vm, mpy__obj passed, mpy__obj object)
{
    check_passed(vm, passed);
    if (mpy__is_type(object) && mpy__is_subtype(mpy__pointer(object), mpy__pointer(passed)))
        return mpy__pointer(object);
    if (mpy__is_instance(object, mpy__pointer(passed)))
        return mpy__type_of(object);
    mpy__obj claimed = mpy__find_attr(vm, object, MPY_QSTR___class__); /* As a proxy may. */
    if (!claimed || !mpy__is_type(claimed) ||
        !mpy__is_subtype(mpy__pointer(claimed), mpy__pointer(passed)))
        mpy__raise(vm, &mpy__type_TypeError,
                   "super(type, obj): obj must be an instance or subtype of type");
    return mpy__pointer(claimed);
}

static mpy__method find_in_super(mpy_vm *vm, mpy__obj passed, mpy__obj object, mpy__obj name)
{
    const mpy__type *type = searched_type(vm, passed, object);
    mpy__obj instance = MPY__OBJ(type) == object ? MPY__NULL : object;
    mpy__obj found = mpy__type_find_after(vm, type, mpy__pointer(passed), name);
    if (found != MPY__NULL)
        return mpy__bind(vm, found, instance, type);
    const mpy__type *own = mpy__type_of(object);
    mpy__check_stack(vm); /* The object may be another super. */
    return (mpy__method){ instance && own->get_attr ? own->get_attr(vm, object, name) : 0, 0 };
}

mpy__method mpy__super_method(mpy_vm *vm, mpy__obj passed, mpy__obj object, mpy__obj name)
{
    mpy__method method = find_in_super(vm, passed, object, name);
    if (method.function != MPY__NULL)
        return method;
    mpy__obj proxy = mpy__call(vm, MPY__OBJ(&mpy__type_super), 2, (mpy__obj[]){ passed, object });
    return mpy__get_method(vm, proxy, name);
}

static mpy__obj super_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__object_new(vm, type, sizeof(super)));
}

/* super([type[, object]]) */
static void super_init(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    mpy__check_args(vm, args, 0, 2);
    mpy__obj values[] = { MPY__NULL, MPY__NULL };
    if (args->count == 0)
        vm->services->super_arguments(vm, values);
    for (size_t i = 0; i < args->count; i++)
        values[i] = args->values[i];
    if (args->count == 2 && values[1] == MPY__NONE)
        values[1] = MPY__NULL;
    check_passed(vm, values[0]);
    if (values[1] != MPY__NULL)
        searched_type(vm, values[0], values[1]);
    super *self = mpy__pointer(object);
    MPY__STORE(vm, self->passed, values[0]);
    MPY__STORE(vm, self->object, values[1]);
}

static mpy__obj super_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const super *self = mpy__pointer(object);
    switch (name) {
    case MPY_QSTR___class__:
        return MPY__NULL;
    case MPY_QSTR___thisclass__:
        return self->passed ? self->passed : MPY__NONE;
    case MPY_QSTR___self__:
        return self->object ? self->object : MPY__NONE;
    case MPY_QSTR___self_class__:
        return self->object ? MPY__OBJ(searched_type(vm, self->passed, self->object)) : MPY__NONE;
    default:
        if (self->object == MPY__NULL)
            return MPY__NULL;
        return mpy__method_object(vm, find_in_super(vm, self->passed, self->object, name));
    }
}

/* __get__(instance, owner=None) */
static mpy__obj super_get(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const super *self = mpy__expect(vm, argv[0], &mpy__type_super);
    if (argv[1] == MPY__NONE || self->object != MPY__NULL || self->passed == MPY__NULL)
        return argv[0];
    return mpy__call(vm, MPY__OBJ(self->type), 2, (mpy__obj[]){ self->passed, argv[1] });
}

static void super_print(mpy_vm *vm, mpy__obj object, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    const super *self = mpy__pointer(object);
    mpy__write_format(out, "<super: <class '%s'>, ",
                      self->passed ? mpy__type_name(vm, mpy__pointer(self->passed)) : "NULL");
    if (self->object == MPY__NULL)
        mpy__write_string(out, "NULL");
    else if (mpy__dialect_prints_objects_as_cpython(vm->dialect))
        mpy__write_format(out, "<%s object>",
                          mpy__type_name(vm, searched_type(vm, self->passed, self->object)));
    else
        mpy__print(vm, self->object, MPY__PRINT_REPR, out);
    mpy__write_byte(out, '>');
}

static const mpy__builtin methods[] = {
    MPY__METHOD(MPY_QSTR___get__, super_get, 2, 3),
    { 0 },
};

const mpy__type mpy__type_super = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_super,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_DESCRIPTOR,
    .methods = methods,
    .make = super_make,
    .init = super_init,
    .print = super_print,
    .get_attr = super_get_attr,
};
