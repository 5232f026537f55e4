/* `type` and `object`. */
#include "object/class/annotations.h"
#include "object/class/lookup.h"
#include "object/class/reduce.h"
#include "object/class/special.h"
#include "object/class/type_hint.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/format.h"
#include "object/text/str.h"
#include "runtime/exception_group.h"

const char *mpy__type_name(mpy_vm *vm, const mpy__type *type)
{
    return mpy__str_c_string(vm, type->name);
}

const char *mpy__type_name_of(mpy_vm *vm, mpy__obj value)
{
    return mpy__type_name(vm, mpy__type_of(value));
}

const mpy__dict *mpy__type_members(mpy_vm *vm, const mpy__type *type)
{
    if (type->flags & MPY__TYPE_CLASS)
        return ((const mpy__class *)type)->members;
    mpy__dict *members = mpy__dict_new(vm, 0);
    mpy__list *names = mpy__list_new(vm, 0, NULL);
    mpy__special_method_names(vm, type, MPY__OBJ(names));
    for (size_t i = 0; i < names->count; i++)
        mpy__dict_set(vm, members, names->items[i], mpy__special_method(vm, type, names->items[i]));
    for (const mpy__builtin *method = type->methods; method && method->type; method++)
        mpy__dict_set(vm, members, method->name, MPY__OBJ(method));
    return members;
}

void mpy__raise_init_result(mpy_vm *vm, mpy__obj result)
{
    mpy__raise(vm, &mpy__type_TypeError, "__init__() should return None, not '%s'",
               mpy__type_name_of(vm, result));
}

static mpy__obj instantiate_class(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__obj self;
    if (mpy__class_facts(vm, type)->has_new) {
        mpy__obj make = mpy__get_attr(vm, MPY__OBJ(type), MPY_QSTR___new__);
        self = mpy__method_call(vm, (mpy__method){ make, MPY__OBJ(type) }, args);
        if (!mpy__is_instance(self, type))
            return self;
        type = mpy__type_of(self);
    } else if (type->base->make) {
        self = type->base->make(vm, type, args);
    } else {
        mpy__raise(vm, &mpy__type_TypeError, "can't create '%s' instances",
                   mpy__type_name(vm, type));
    }
    mpy__obj init = mpy__class_facts(vm, type)->init;
    mpy__exception *exception = mpy__is_exception(self) ? mpy__pointer(self) : NULL;
    if (exception && !exception->was_raised)
        exception->is_incomplete = mpy__dialect_refuses_incomplete_exceptions(vm->dialect);
    mpy__obj result = mpy__method_call(vm, mpy__bind(vm, init, self, type), args);
    if (exception)
        exception->is_incomplete = false;
    if (result != MPY__NONE)
        mpy__raise_init_result(vm, result);
    return self;
}

static mpy__obj type_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    const mpy__type *type = mpy__pointer(self);
    if (type->flags & MPY__TYPE_CLASS)
        return instantiate_class(vm, type, args);
    if (!type->make)
        mpy__raise(vm, &mpy__type_TypeError, "can't create '%s' instances",
                   mpy__type_name(vm, type));
    mpy__obj object = type->make(vm, type, args);
    if (type->init)
        type->init(vm, object, args);
    return object;
}

/* type(object) or type(name, bases, members, **keywords) */
static mpy__obj type_make(mpy_vm *vm, const mpy__type *metaclass, const mpy__args *args)
{
    const mpy__obj *values = args->values;
    if (args->count == 1 && args->keyword_count == 0 && metaclass == &mpy__type_type)
        return MPY__OBJ(mpy__shown_type(values[0]));
    if (args->count != 3)
        mpy__raise(vm, &mpy__type_TypeError, "type takes 1 or 3 arguments");
    const mpy__type *derived = mpy__class_metaclass(vm, metaclass, values[1]);
    if (metaclass == &mpy__type_type && derived != metaclass)
        return mpy__call_with(vm, MPY__OBJ(derived), args);
    const mpy__type *type = mpy__class_make(vm, derived, values[0], values[1],
                                            mpy__expect(vm, values[2], &mpy__type_dict));
    mpy__class_announce(vm, type,
                        &(mpy__args){ 0, values + 3, args->keyword_count, args->keywords });
    return MPY__OBJ(type);
}

static void type_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                       mpy__writer *out)
{
    mpy__write_string(out, "<class '");
    mpy__write(out, mpy__str_text(vm, ((const mpy__type *)mpy__pointer(self))->name));
    mpy__write_string(out, "'>");
}

static mpy__obj ancestors(mpy_vm *vm, const mpy__type *type, size_t first, size_t end)
{
    mpy__list *list = mpy__list_new(vm, 0, NULL);
    for (size_t i = first; i < end && mpy__type_ancestor(type, i); i++)
        mpy__list_append(vm, list, MPY__OBJ(mpy__type_ancestor(type, i)));
    return mpy__tuple_new(vm, list->count, list->items);
}

static mpy__obj type_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__type *type = mpy__pointer(self);
    bool is_class = type->flags & MPY__TYPE_CLASS;
    switch (name) {
    case MPY_QSTR___name__:
        return type->name;
    case MPY_QSTR___qualname__:
        return is_class && mpy__dict_get(vm, mpy__type_members(vm, type), name) ? MPY__NULL
                                                                                : type->name;
    case MPY_QSTR___module__:
        return is_class ? MPY__NULL : MPY_QSTR_builtins;
    case MPY_QSTR___bases__:
        return is_class ? MPY__OBJ(((const mpy__class *)type)->bases)
                        : ancestors(vm, type, 1, type == &mpy__type_ExceptionGroup ? 3 : 2);
    case MPY_QSTR___annotate__:
    case MPY_QSTR___annotations__:
        return is_class ? mpy__class_get_annotations(vm, mpy__pointer(self), name) : MPY__NULL;
    case MPY_QSTR___mro__:
        return ancestors(vm, type, 0, SIZE_MAX);
    case MPY_QSTR___dict__:
        return MPY__OBJ(mpy__dict_read_only_copy(vm, mpy__type_members(vm, type)));
    default:
        return MPY__NULL;
    }
}

static bool type_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    mpy__class *type = mpy__pointer(self);
    if (!(type->type.flags & MPY__TYPE_CLASS))
        return false;
    if (name == MPY_QSTR___bases__ || name == MPY_QSTR___mro__ || name == MPY_QSTR___dict__ ||
        name == MPY_QSTR___class__)
        mpy__raise(vm, &mpy__type_AttributeError, "can't set attribute");
    if (name == MPY_QSTR___annotate__ || name == MPY_QSTR___annotations__)
        return mpy__class_set_annotations(vm, type, name, value);
    if (name != MPY_QSTR___name__ || value == MPY__NULL)
        return mpy__class_set(vm, type, name, value);
    type->type.name = mpy__name_of(vm, value);
    return true;
}

/* __setattr__(name, value) and __delattr__(name) */
static mpy__obj type_store(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_type);
    mpy__store_attr(vm, argv[0], mpy__name_of(vm, argv[1]), argc == 3 ? argv[2] : MPY__NULL);
    return MPY__NONE;
}

static const mpy__builtin type_methods[] = {
    MPY__METHOD(MPY_QSTR___setattr__, type_store, 3, 3),
    MPY__METHOD(MPY_QSTR___delattr__, type_store, 2, 2),
    { 0 },
};

const mpy__type mpy__type_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_type,
    .layout = MPY__LAYOUT_TYPE,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .operators = MPY__OPERATOR(MPY__OP_OR),
    .methods = type_methods,
    .make = type_make,
    .print = type_print,
    .call = type_call,
    .binary = mpy__type_hint_or,
    .reflected = mpy__type_hint_reflected_or,
    .get_attr = type_get_attr,
    .set_attr = type_set_attr,
};

static mpy__obj object_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return type->flags & MPY__TYPE_CLASS ? mpy__instance_new(vm, type)
                                         : MPY__OBJ(mpy__object_new(vm, type, sizeof(mpy__object)));
}

/* Arguments are an error only if no __new__ has had the chance to use them. */
static void object_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    const mpy__type *type = mpy__type_of(self);
    if (type == &mpy__type_object ||
        (type->layout == MPY__LAYOUT_INSTANCE && !mpy__class_facts(vm, type)->has_new))
        mpy__check_args(vm, args, 0, 0);
}

static void object_print(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out)
{
    if (style == MPY__PRINT_STR)
        mpy__print(vm, self, MPY__PRINT_REPR, out);
    else
        mpy__print_address(vm, self, out);
}

static int64_t object_hash(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    return mpy__identity_hash(self);
}

static mpy__obj object_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (op == MPY__OP_EQUAL && self == other)
        return MPY__TRUE;
    const mpy__type *type = mpy__type_of(self);
    if (op != MPY__OP_NOT_EQUAL || !type->compare)
        return MPY__NOT_IMPLEMENTED;
    mpy__obj equal = type->compare(vm, MPY__OP_EQUAL, self, other);
    return equal == MPY__NOT_IMPLEMENTED ? equal : mpy__bool(!mpy__is_true(vm, equal));
}

/* __setattr__(name, value) and __delattr__(name) */
static mpy__obj object_set_attr(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (mpy__is_type(argv[0]))
        mpy__raise_wrong_type(vm, &mpy__type_object, argv[0]);
    mpy__store_attr(vm, argv[0], mpy__name_of(vm, argv[1]), argc == 3 ? argv[2] : MPY__NULL);
    return MPY__NONE;
}

static mpy__obj object_init_subclass(MPY__UNUSED mpy_vm *vm, MPY__UNUSED size_t argc,
                                     MPY__UNUSED const mpy__obj *argv)
{
    return MPY__NONE;
}

static const mpy__builtin object_methods[] = {
    MPY__METHOD(MPY_QSTR___setattr__, object_set_attr, 3, 3),
    MPY__METHOD(MPY_QSTR___delattr__, object_set_attr, 2, 2),
    MPY__METHOD(MPY_QSTR___format__, mpy__format_method, 2, 2),
    MPY__METHOD(MPY_QSTR___getstate__, mpy__object_getstate, 1, 1),
    MPY__METHOD(MPY_QSTR___reduce__, mpy__object_reduce, 1, 1),
    MPY__METHOD(MPY_QSTR___reduce_ex__, mpy__object_reduce_ex, 2, 2),
    MPY__CLASS_METHOD(MPY_QSTR___init_subclass__, object_init_subclass, 1, 1),
    { 0 },
};

const mpy__type mpy__type_object = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_object,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_NO_POINTERS,
    .methods = object_methods,
    .make = object_make,
    .init = object_init,
    .print = object_print,
    .hash = object_hash,
    .compare = object_compare,
};
