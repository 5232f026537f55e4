/*
 * Attributes. In order: a data descriptor of the type, the instance's own, anything else in the
 * type, the built-in type's `get_attr`, and __getattr__.
 */
#include "object/class/lookup.h"
#include "object/class/module.h"
#include "object/class/special.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"

mpy__obj mpy__name_of(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_qstr(value))
        return value;
    mpy__text text = mpy__expect_str(vm, value);
    mpy__charge_bytes(vm, text.size);
    mpy_qstr qstr = mpy__qstr_find(&vm->qstrs, text, mpy__str_hash(vm, value));
    if (qstr != 0)
        return MPY__QSTR_VALUE(qstr);
    return mpy__is_exact_str(value) ? value : mpy__str_new(vm, text);
}

void mpy__raise_no_attribute(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    mpy__text text = mpy__str_text(vm, name);
    text.size = MPY__MIN(text.size, (size_t)MPY__PIECE_SIZE); /* The message is shorter still. */
    const mpy__module_object *module = mpy__pointer(object);
    mpy__obj title = mpy__has_layout(object, MPY__LAYOUT_MODULE)
                         ? mpy__dict_get(vm, module->globals, MPY_QSTR___name__)
                         : MPY__NULL;
    if (title != MPY__NULL && mpy__is_str(title))
        mpy__raise_about(vm, &mpy__type_AttributeError, name, object,
                         "module '%s' has no attribute '%.*s'", mpy__str_c_string(vm, title),
                         MPY__TEXT_ARGS(text));
    if (mpy__is_type(object))
        mpy__raise_about(vm, &mpy__type_AttributeError, name, object,
                         "type object '%s' has no attribute '%.*s'",
                         mpy__type_name(vm, mpy__pointer(object)), MPY__TEXT_ARGS(text));
    mpy__raise_about(vm, &mpy__type_AttributeError, name, object,
                     "'%s' object has no attribute '%.*s'", mpy__type_name_of(vm, object),
                     MPY__TEXT_ARGS(text));
}

static mpy__method attribute(mpy__obj value)
{
    return (mpy__method){ value, MPY__NULL };
}

/* Those that no dict holds. */
static mpy__obj computed_attribute(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const mpy__type *type = mpy__type_of(object);
    mpy__obj value = type->get_attr ? type->get_attr(vm, object, name) : MPY__NULL;
    if (value != MPY__NULL)
        return value;
    if (name == MPY_QSTR___class__)
        return MPY__OBJ(mpy__shown_class(vm, object));
    if (name == MPY_QSTR___dict__ && mpy__has_own_attributes(type) && !mpy__lacks_dict(type))
        return MPY__OBJ(mpy__own_attributes(vm, object));
    return name == MPY_QSTR___doc__ ? MPY__NONE : MPY__NULL;
}

static bool goes_first(mpy_vm *vm, mpy__obj found)
{
    return found && mpy__is_data_descriptor(vm, found) && mpy__has_getter(vm, found);
}

static mpy__method find_in_type_object(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const mpy__type *type = mpy__pointer(object);
    mpy__obj inherited = mpy__type_find(vm, type->type, name);
    if (!goes_first(vm, inherited)) {
        mpy__obj value = computed_attribute(vm, object, name);
        if (value != MPY__NULL)
            return attribute(value);
        value = mpy__type_find(vm, type, name);
        if (value != MPY__NULL)
            return mpy__bind(vm, value, MPY__NULL, type);
    }
    return inherited ? mpy__bind(vm, inherited, object, type->type) : attribute(MPY__NULL);
}

static mpy__method find_in_module(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const mpy__type *type = mpy__pointer_type(object);
    const mpy__dict *globals = ((const mpy__module_object *)mpy__pointer(object))->globals;
    mpy__obj found = type->flags & MPY__TYPE_CLASS ? mpy__type_find(vm, type, name) : MPY__NULL;
    mpy__obj value = goes_first(vm, found) ? MPY__NULL : mpy__dict_get(vm, globals, name);
    if (value == MPY__NULL && found != MPY__NULL)
        return mpy__bind(vm, found, object, type);
    if (value == MPY__NULL)
        value = computed_attribute(vm, object, name);
    mpy__obj fallback = value ? MPY__NULL : mpy__dict_get(vm, globals, MPY_QSTR___getattr__);
    return attribute(fallback ? mpy__call(vm, fallback, 1, &name) : value);
}

/* Everything but __getattribute__ and __getattr__. */
MPY__INLINE mpy__method find_plainly(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const mpy__type *type = mpy__type_of(object);
    if (type->layout == MPY__LAYOUT_TYPE)
        return find_in_type_object(vm, object, name);
    if (type->layout == MPY__LAYOUT_MODULE)
        return find_in_module(vm, object, name);
    if (MPY__UNLIKELY(type->get_attr == mpy__type_super.get_attr)) {
        mpy__obj inherited = type->get_attr(vm, object, name);
        if (inherited != MPY__NULL)
            return attribute(inherited);
    }
    mpy__obj found = mpy__type_find(vm, type, name);
    if (mpy__has_own_attributes(type)) {
        mpy__obj own = mpy__own_attribute(vm, object, name);
        if (own != MPY__NULL && !goes_first(vm, found))
            return attribute(own);
    }
    if (found == MPY__NULL)
        return attribute(computed_attribute(vm, object, name));
    return mpy__is_plain_method(found) && name != MPY_QSTR___new__
               ? (mpy__method){ found, object }
               : mpy__bind(vm, found, object, type);
}

mpy__obj mpy__load_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    mpy__method method = find_plainly(vm, object, name);
    if (method.function == MPY__NULL)
        mpy__raise_no_attribute(vm, object, name);
    return mpy__method_object(vm, method);
}

typedef struct search {
    mpy__obj object;
    mpy__obj name;
    mpy__method result;
} search;

static void find_before_getattr(mpy_vm *vm, void *context)
{
    search *job = context;
    job->result = mpy__class_facts(vm, mpy__pointer_type(job->object))->has_getattribute
                      ? attribute(mpy__call_special(vm, job->object, MPY_QSTR___getattribute__, 1,
                                                    &job->name))
                      : find_plainly(vm, job->object, job->name);
}

/* A slot or a plain method of an instance, which takes no Python code to find. Else MPY__NULL. */
MPY__INLINE mpy__method find_quickly(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const mpy__instance *self = mpy__pointer(object);
    if (!mpy__has_layout(object, MPY__LAYOUT_INSTANCE) || !self->shape || !mpy__is_qstr(name) ||
        mpy__class_facts(vm, self->type)->has_getattribute)
        return attribute(MPY__NULL);
    mpy__obj found = mpy__type_find(vm, self->type, name);
    if (found && (!mpy__is_plain_method(found) || name == MPY_QSTR___new__))
        return attribute(MPY__NULL);
    int32_t slot = mpy__shape_find(self->shape, name);
    return slot >= 0 ? attribute(self->slots[slot]) : (mpy__method){ found, object };
}

mpy__method mpy__find_method(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const mpy__type *type = mpy__type_of(object);
    if (!(type->flags & MPY__TYPE_CLASS))
        return find_plainly(vm, object, name);
    search job = { .object = object, .name = name };
    if (mpy__type_find(vm, type, MPY_QSTR___getattr__) == MPY__NULL) {
        find_before_getattr(vm, &job);
        return job.result;
    }
    /* An AttributeError from a descriptor also leads to __getattr__. */
    mpy__catch(vm, &mpy__type_AttributeError, find_before_getattr, &job);
    return job.result.function
               ? job.result
               : attribute(mpy__call_special(vm, object, MPY_QSTR___getattr__, 1, &name));
}

mpy__method mpy__get_method(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    mpy__method method = mpy__find_method(vm, object, name);
    if (method.function == MPY__NULL)
        mpy__raise_no_attribute(vm, object, name);
    return method;
}

mpy__obj mpy__get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    mpy__method method = find_quickly(vm, object, name);
    return mpy__method_object(vm, method.function ? method : mpy__get_method(vm, object, name));
}

static void find_protected(mpy_vm *vm, void *context)
{
    search *job = context;
    job->result = mpy__find_method(vm, job->object, job->name);
}

mpy__obj mpy__find_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    search job = { .object = object, .name = name };
    mpy__method method = find_quickly(vm, object, name);
    if (method.function)
        return mpy__method_object(vm, method);
    mpy__catch(vm, &mpy__type_AttributeError, find_protected, &job);
    return mpy__method_object(vm, job.result);
}

MPY__RAISES static void raise_no_dict(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    if (!mpy__dialect_prints_objects_as_cpython(vm->dialect))
        mpy__raise_no_attribute(vm, object, name);
    if (mpy__is_type(object))
        mpy__raise(vm, &mpy__type_TypeError, "cannot set '%s' attribute of immutable type '%s'",
                   mpy__str_c_string(vm, name), mpy__type_name(vm, mpy__pointer(object)));
    if (mpy__type_find(vm, mpy__type_of(object), name))
        mpy__raise(vm, &mpy__type_AttributeError, "'%s' object attribute '%s' is read-only",
                   mpy__type_name_of(vm, object), mpy__str_c_string(vm, name));
    mpy__raise(vm, &mpy__type_AttributeError,
               "'%s' object has no attribute '%s' and no __dict__ for setting new attributes",
               mpy__type_name_of(vm, object), mpy__str_c_string(vm, name));
}

static bool is_built_in_type(mpy__obj value)
{
    return mpy__is_type(value) &&
           !(((const mpy__type *)mpy__pointer(value))->flags & MPY__TYPE_CLASS);
}

void mpy__store_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(object);
    mpy__obj found = type->flags & MPY__TYPE_CLASS ? mpy__type_find(vm, type, name) : MPY__NULL;
    if (found != MPY__NULL && mpy__is_data_descriptor(vm, found)) {
        mpy__descriptor_set(vm, found, object, value);
        return;
    }
    if (type->set_attr && type->set_attr(vm, object, name, value))
        return;
    bool has_dict = mpy__has_own_attributes(type) && !mpy__lacks_dict(type);
    if (name == MPY_QSTR___class__)
        mpy__change_class(vm, object, value);
    else if (name == MPY_QSTR___dict__ && has_dict)
        mpy__replace_own_attributes(vm, object, value);
    else if (!has_dict && (value != MPY__NULL || found != MPY__NULL || is_built_in_type(object)))
        raise_no_dict(vm, object, name);
    else if (!has_dict || !mpy__set_own_attribute(vm, object, name, value))
        mpy__raise_no_attribute(vm, object, name);
}

void mpy__set_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(object);
    const mpy__facts *facts = type->flags & MPY__TYPE_CLASS ? mpy__class_facts(vm, type) : NULL;
    if (facts && value != MPY__NULL && facts->has_setattr)
        mpy__call_special(vm, object, MPY_QSTR___setattr__, 2, (mpy__obj[]){ name, value });
    else if (facts && value == MPY__NULL && facts->has_delattr)
        mpy__call_special(vm, object, MPY_QSTR___delattr__, 1, &name);
    else
        mpy__store_attr(vm, object, name, value);
}

mpy__obj mpy__dir(mpy_vm *vm, mpy__obj object)
{
    mpy__dict *names = mpy__dict_new(vm, 0);
    const mpy__type *type = mpy__is_type(object) ? mpy__pointer(object) : mpy__type_of(object);
    if (mpy__has_layout(object, MPY__LAYOUT_MODULE)) {
        mpy__dict_merge(vm, names, mpy__module_members(vm, object));
    } else {
        if (mpy__has_own_attributes(mpy__type_of(object)))
            mpy__own_attribute_names(vm, object, names);
        for (size_t i = 0; mpy__type_ancestor(type, i); i++)
            mpy__dict_merge(vm, names, mpy__type_members(vm, mpy__type_ancestor(type, i)));
        mpy__dict_set(vm, names, MPY_QSTR___class__, MPY__NONE);
        mpy__dict_set(vm, names, MPY_QSTR___doc__, MPY__NONE);
    }
    mpy__list *list = mpy__list_new(vm, 0, NULL);
    mpy__list_extend(vm, list, MPY__OBJ(names));
    return MPY__OBJ(list);
}
