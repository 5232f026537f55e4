/* The type `type`: calling a class, and its attributes. */
#include "object/class/annotations.h"
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/class/type_hint.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "runtime/exception/group.h"

mpy__obj mpy__type_name_object(const mpy_vm *vm, const mpy__type *type)
{
    bool has_other = type->cpython_name && mpy__dialect_prints_objects_as_cpython(vm->dialect);
    return has_other ? type->cpython_name : type->name;
}

const char *mpy__type_name(mpy_vm *vm, const mpy__type *type)
{
    return mpy__str_c_string(vm, mpy__type_name_object(vm, type));
}

void mpy__write_type_name(mpy_vm *vm, const mpy__type *type, mpy__writer *out)
{
    const mpy__class *self = (const mpy__class *)type;
    if (type->module && mpy__dialect_prints_objects_as_cpython(vm->dialect))
        mpy__write_format(out, "%s.", mpy__str_c_string(vm, type->module));
    if (!(type->flags & MPY__TYPE_CLASS) || !mpy__dialect_prints_objects_as_cpython(vm->dialect)) {
        mpy__write(out, mpy__str_text(vm, mpy__type_name_object(vm, type)));
        return;
    }
    mpy__obj module = mpy__dict_get(vm, self->members, MPY_QSTR___module__);
    if (module != MPY__NULL && mpy__is_str(module) && module != MPY_QSTR_builtins) {
        mpy__write(out, mpy__str_text(vm, module));
        mpy__write_byte(out, '.');
    }
    mpy__write(out, mpy__str_text(vm, self->qualified_name));
}

const char *mpy__qualified_type_name(mpy_vm *vm, const mpy__type *type)
{
    return type->flags & MPY__TYPE_CLASS
               ? mpy__str_c_string(vm, ((const mpy__class *)type)->qualified_name)
               : mpy__type_name(vm, type);
}

const char *mpy__type_name_of(mpy_vm *vm, mpy__obj value)
{
    return mpy__type_name(vm, mpy__type_of(value));
}

static mpy__dict *gather_members(mpy_vm *vm, const mpy__type *type)
{
    mpy__dict *members = mpy__dict_new(vm, 0);
    mpy__list *names = mpy__list_new(vm, 0, NULL);
    mpy__special_method_names(vm, type, MPY__OBJ(names));
    for (size_t i = 0; i < names->count; i++)
        mpy__dict_set(vm, members, names->items[i], mpy__special_method(vm, type, names->items[i]));
    for (const mpy__builtin *method = type->methods; method && method->type; method++)
        mpy__dict_set(vm, members, method->name, MPY__OBJ(method));
    return members;
}

const mpy__dict *mpy__type_members(mpy_vm *vm, const mpy__type *type)
{
    if (type->flags & MPY__TYPE_CLASS)
        return ((const mpy__class *)type)->members;
    /* Code that walks an order of classes asks for those of object every time. */
    if (type != &mpy__type_object)
        return gather_members(vm, type);
    const mpy__dict **kept = mpy__vm_state(vm, type, sizeof(const mpy__dict *));
    if (!*kept)
        MPY__STORE(vm, *kept, gather_members(vm, type));
    return *kept;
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
        mpy__raise(vm, &mpy__type_TypeError, "cannot create '%s' instances",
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
        mpy__raise(vm, &mpy__type_TypeError, "cannot create '%s' instances",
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
        return MPY__OBJ(mpy__shown_class(vm, values[0]));
    if (args->count != 3)
        mpy__raise(vm, &mpy__type_TypeError, "type takes 1 or 3 arguments");
    const mpy__type *derived = mpy__class_metaclass(vm, metaclass, values[1]);
    if (metaclass == &mpy__type_type && derived != metaclass)
        return mpy__call_with(vm, MPY__OBJ(derived), args);
    const mpy__type *type = mpy__class_make(vm, derived, values[0], values[1],
                                            mpy__expect(vm, values[2], &mpy__type_dict));
    mpy__obj module = mpy__dict_get(vm, vm->services->current_globals(vm), MPY_QSTR___name__);
    if (module && !mpy__dict_get(vm, mpy__type_members(vm, type), MPY_QSTR___module__))
        mpy__class_set(vm, (mpy__class *)type, MPY_QSTR___module__, module);
    mpy__class_announce(vm, type,
                        &(mpy__args){ 0, values + 3, args->keyword_count, args->keywords });
    return MPY__OBJ(type);
}

static void type_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                       mpy__writer *out)
{
    mpy__write_string(out, "<class '");
    mpy__write_type_name(vm, mpy__pointer(self), out);
    mpy__write_string(out, "'>");
}

static mpy__obj ancestors(mpy_vm *vm, const mpy__type *type, size_t first, size_t end)
{
    mpy__list *list = mpy__list_new(vm, 0, NULL);
    for (size_t i = first; i < end && mpy__type_ancestor(type, i); i++, mpy__charge(vm, 1))
        mpy__list_append(vm, list, MPY__OBJ(mpy__type_ancestor(type, i)));
    return mpy__tuple_new(vm, list->count, list->items);
}

/* The first base that gives a class its layout. */
static mpy__obj base_of(const mpy__type *type)
{
    if (!(type->flags & MPY__TYPE_CLASS))
        return type == &mpy__type_object ? MPY__NONE : MPY__OBJ(mpy__type_ancestor(type, 1));
    const mpy__tuple *bases = ((const mpy__class *)type)->bases;
    size_t i = 0;
    while (i + 1 < bases->count && !mpy__is_subtype(mpy__pointer(bases->items[i]), type->base))
        i++;
    return bases->items[i];
}

static mpy__obj doc_of(mpy_vm *vm, const mpy__class *self)
{
    mpy__obj doc = mpy__dict_get(vm, self->members, MPY_QSTR___doc__);
    return doc ? mpy__method_object(vm, mpy__bind(vm, doc, MPY__NULL, &self->type)) : MPY__NONE;
}

/* A subclass does not inherit them. */
static mpy__obj type_parameters_of(mpy_vm *vm, const mpy__type *type)
{
    mpy__obj own = type->flags & MPY__TYPE_CLASS
                       ? mpy__dict_get(vm, mpy__type_members(vm, type), MPY_QSTR___type_params__)
                       : MPY__NULL;
    return own ? own : MPY__OBJ(&mpy__empty_tuple);
}

static mpy__obj type_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__type *type = mpy__pointer(self);
    bool is_class = type->flags & MPY__TYPE_CLASS;
    switch (name) {
    case MPY_QSTR___name__:
        return mpy__type_name_object(vm, type);
    case MPY_QSTR___qualname__:
        return is_class ? ((const mpy__class *)type)->qualified_name
                        : mpy__type_name_object(vm, type);
    case MPY_QSTR___doc__:
        return is_class ? doc_of(vm, mpy__pointer(self)) : MPY__NONE;
    case MPY_QSTR___base__:
        return base_of(type);
    case MPY_QSTR___module__:
        return is_class ? MPY__NULL : type->module ? type->module : MPY_QSTR_builtins;
    case MPY_QSTR___bases__:
        return is_class ? MPY__OBJ(((const mpy__class *)type)->bases)
                        : ancestors(vm, type, 1, type == &mpy__type_ExceptionGroup ? 3 : 2);
    case MPY_QSTR___annotate__:
    case MPY_QSTR___annotations__:
        return is_class ? mpy__class_get_annotations(vm, mpy__pointer(self), name) : MPY__NULL;
    case MPY_QSTR___type_params__:
        return type_parameters_of(vm, type);
    case MPY_QSTR___mro__:
        return is_class ? MPY__OBJ(((const mpy__class *)type)->mro)
                        : ancestors(vm, type, 0, SIZE_MAX);
    case MPY_QSTR___dict__:
        return mpy__mapping_proxy_new(vm, MPY__OBJ(mpy__type_members(vm, type)));
    default:
        return MPY__NULL;
    }
}

bool mpy__type_computes(mpy_vm *vm, mpy__obj name)
{
    return name == MPY_QSTR___class__ || name == MPY_QSTR___dict__ ||
           name == MPY_QSTR___annotate__ || name == MPY_QSTR___annotations__ ||
           type_get_attr(vm, MPY__OBJ(&mpy__type_object), name) != MPY__NULL;
}

static bool type_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    mpy__class *type = mpy__pointer(self);
    if (type->type.flags & MPY__TYPE_CLASS && type->is_sealed)
        mpy__raise(vm, &mpy__type_TypeError, "cannot set '%s' attribute of immutable type '%s'",
                   mpy__str_c_string(vm, name), mpy__type_name(vm, &type->type));
    if (!(type->type.flags & MPY__TYPE_CLASS) || name == MPY_QSTR___class__)
        return false;
    if (name == MPY_QSTR___bases__) {
        mpy__class_set_bases(vm, type, value);
        return true;
    }
    if (name == MPY_QSTR___mro__ || name == MPY_QSTR___dict__)
        mpy__raise(vm, &mpy__type_AttributeError, "can't set attribute");
    if (name == MPY_QSTR___annotate__ || name == MPY_QSTR___annotations__)
        return mpy__class_set_annotations(vm, type, name, value);
    if (name != MPY_QSTR___name__ && name != MPY_QSTR___qualname__)
        return mpy__class_set(vm, type, name, value);
    if (value == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "cannot delete the name of a class");
    MPY__STORE(vm, *(name == MPY_QSTR___name__ ? &type->type.name : &type->qualified_name),
               mpy__class_name_of(vm, value));
    return true;
}

/* __setattr__(name, value) and __delattr__(name) */
static mpy__obj type_store(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_type);
    mpy__store_attr(vm, argv[0], mpy__name_of(vm, argv[1]), argc == 3 ? argv[2] : MPY__NULL);
    return MPY__NONE;
}

static mpy__obj type_mro(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__type *type = mpy__expect(vm, argv[0], &mpy__type_type);
    mpy__obj order = type->flags & MPY__TYPE_CLASS
                         ? MPY__OBJ(mpy__linearise(vm, (const mpy__class *)type))
                         : ancestors(vm, type, 0, SIZE_MAX);
    return MPY__OBJ(mpy__list_from(vm, order));
}

static mpy__obj type_subclasses(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__subclasses(vm, mpy__expect(vm, argv[0], &mpy__type_type));
}

static mpy__obj type_prepare(mpy_vm *vm, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__dict_new(vm, 0));
}

static const mpy__builtin type_methods[] = {
    MPY__METHOD(MPY_QSTR_mro, type_mro, 1, 1),
    MPY__METHOD(MPY_QSTR___subclasses__, type_subclasses, 1, 1),
    MPY__METHOD(MPY_QSTR___instancecheck__, mpy__instancecheck_method, 2, 2),
    MPY__METHOD(MPY_QSTR___subclasscheck__, mpy__subclasscheck_method, 2, 2),
    MPY__BUILTIN(MPY__BIND_CLASS, MPY_QSTR___prepare__, NULL, type_prepare, 1, MPY__ANY_COUNT),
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
    .release = mpy__class_release,
    .print = type_print,
    .call = type_call,
    .binary = mpy__type_hint_or,
    .reflected = mpy__type_hint_reflected_or,
    .get_attr = type_get_attr,
    .set_attr = type_set_attr,
};
