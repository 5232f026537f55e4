/* Bound methods and super objects: an instance paired with a place to start from. */
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/text/str.h"

mpy__obj mpy__bound_method_new(mpy_vm *vm, mpy__obj function, mpy__obj self)
{
    mpy__bound_method *bound = mpy__new(vm, sizeof *bound);
    *bound = (mpy__bound_method){ &mpy__type_bound_method, { function, self } };
    return MPY__OBJ(bound);
}

static mpy__method method_of(mpy__obj bound)
{
    return ((const mpy__bound_method *)mpy__pointer(bound))->method;
}

static mpy__obj bound_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 2, 2);
    return mpy__bound_method_new(vm, args->values[0], args->values[1]);
}

static mpy__obj bound_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    return mpy__method_call(vm, method_of(self), args);
}

static mpy__obj bound_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) ||
        !mpy__is_exactly(other, &mpy__type_bound_method))
        return MPY__NOT_IMPLEMENTED;
    bool is_same = method_of(self).self == method_of(other).self &&
                   mpy__equal(vm, method_of(self).function, method_of(other).function);
    return mpy__bool(is_same == (op == MPY__OP_EQUAL));
}

static int64_t bound_hash(mpy_vm *vm, mpy__obj self)
{
    return mpy__identity_hash(method_of(self).self) ^ mpy__hash(vm, method_of(self).function);
}

static mpy__obj bound_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    if (name == MPY_QSTR___self__)
        return method_of(self).self;
    if (name == MPY_QSTR___func__)
        return method_of(self).function;
    mpy__check_stack(vm);
    return name == MPY_QSTR___class__ ? MPY__NULL
                                      : mpy__find_attr(vm, method_of(self).function, name);
}

static void bound_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    if (!mpy__dialect_prints_objects_as_cpython(vm->dialect)) {
        mpy__write_string(out, "<bound_method>");
        return;
    }
    mpy__obj name = mpy__find_attr(vm, method_of(self).function, MPY_QSTR___qualname__);
    mpy__write_string(out, "<bound method ");
    mpy__print(vm, name ? name : mpy__str_of_ascii('?'), MPY__PRINT_STR, out);
    mpy__write_string(out, " of ");
    mpy__print(vm, method_of(self).self, MPY__PRINT_REPR, out);
    mpy__write_byte(out, '>');
}

const mpy__type mpy__type_bound_method = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_bound_method,
    .cpython_name = MPY_QSTR_method,
    .make = bound_make,
    .print = bound_print,
    .call = bound_call,
    .compare = bound_compare,
    .hash = bound_hash,
    .get_attr = bound_get_attr,
};

typedef struct super {
    const mpy__type *type;
    mpy__obj passed;
    mpy__obj object;
} super;

/* The type whose ancestors super(passed, object) searches. */
static const mpy__type *searched_type(mpy_vm *vm, mpy__obj passed, mpy__obj object)
{
    if (!mpy__is_type(passed))
        mpy__raise(vm, &mpy__type_TypeError, "super() argument 1 must be a type");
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
    return (mpy__method){ instance && own->get_attr ? own->get_attr(vm, object, name) : 0, 0 };
}

mpy__method mpy__super_method(mpy_vm *vm, mpy__obj passed, mpy__obj object, mpy__obj name)
{
    mpy__method method = find_in_super(vm, passed, object, name);
    if (method.function == MPY__NULL) {
        super proxy = { &mpy__type_super, passed, object };
        mpy__raise_no_attribute(vm, MPY__OBJ(&proxy), name);
    }
    return method;
}

static mpy__obj super_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__obj implicit[2];
    const mpy__obj *values = args->count + args->keyword_count == 0 ? implicit : args->values;
    if (values == implicit)
        vm->services->super_arguments(vm, implicit);
    else
        mpy__check_args(vm, args, 2, 2);
    searched_type(vm, values[0], values[1]);
    super *self = mpy__new(vm, sizeof *self);
    *self = (super){ type, values[0], values[1] };
    return MPY__OBJ(self);
}

static mpy__obj super_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const super *proxy = mpy__pointer(self);
    if (name == MPY_QSTR___thisclass__)
        return proxy->passed;
    if (name == MPY_QSTR___self__)
        return proxy->object;
    if (name == MPY_QSTR___self_class__)
        return MPY__OBJ(searched_type(vm, proxy->passed, proxy->object));
    return mpy__method_object(vm, find_in_super(vm, proxy->passed, proxy->object, name));
}

static void super_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    const super *proxy = mpy__pointer(self);
    mpy__write_string(out, "<super: ");
    mpy__print(vm, proxy->passed, MPY__PRINT_REPR, out);
    mpy__write_string(out, ", ");
    mpy__print(vm, proxy->object, MPY__PRINT_REPR, out);
    mpy__write_byte(out, '>');
}

const mpy__type mpy__type_super = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_super,
    .make = super_make,
    .print = super_print,
    .get_attr = super_get_attr,
};
