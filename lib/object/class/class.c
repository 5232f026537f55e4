/* Making and changing classes. */
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/container/set.h"
#include "object/text/str.h"

const mpy__type *mpy__class_metaclass(mpy_vm *vm, const mpy__type *metaclass, mpy__obj bases)
{
    const mpy__tuple *tuple = mpy__expect(vm, bases, &mpy__type_tuple);
    for (size_t i = 0; i < tuple->count; i++) {
        const mpy__type *other = mpy__type_of(tuple->items[i]);
        /* Under `type`, a base that is no class gets a plainer error later. */
        bool counts = mpy__is_type(tuple->items[i]) || metaclass->layout != MPY__LAYOUT_TYPE;
        if (!counts || mpy__is_subtype(metaclass, other))
            continue;
        if (!mpy__is_subtype(other, metaclass))
            mpy__raise(vm, &mpy__type_TypeError, "metaclass conflict");
        metaclass = other;
    }
    return metaclass;
}

/* Only exact strs get in, so that looking a name up never runs Python code. */
static mpy__dict *adopt_members(mpy_vm *vm, const mpy__dict *given)
{
    mpy__dict *members = mpy__dict_new(vm, given->count + 1);
    size_t position = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(given, &position));) {
        mpy__obj value = entry->value;
        if (!mpy__is_str(entry->key))
            continue;
        mpy__obj name = mpy__name_of(vm, entry->key);
        mpy__charge(vm, 1);
        if (name == MPY_QSTR___classcell__)
            continue;
        if (mpy__is_plain_method(value) && name == MPY_QSTR___new__)
            value = mpy__staticmethod_new(vm, value);
        else if (mpy__is_plain_method(value) &&
                 (name == MPY_QSTR___init_subclass__ || name == MPY_QSTR___class_getitem__))
            value = mpy__call(vm, MPY__OBJ(&mpy__type_classmethod), 1, &value);
        mpy__dict_set(vm, members, name, value);
    }
    mpy__dict_set_default(vm, members, MPY_QSTR___doc__, MPY__NONE); /* It is not inherited. */
    if (mpy__dict_get(vm, members, MPY_QSTR___eq__) &&
        !mpy__dict_get(vm, members, MPY_QSTR___hash__))
        mpy__dict_set(vm, members, MPY_QSTR___hash__, MPY__NONE);
    return members;
}

static void take_qualified_name(mpy_vm *vm, mpy__class *self)
{
    mpy__obj given = mpy__dialect_lists_qualified_names(vm->dialect)
                         ? mpy__dict_get(vm, self->members, MPY_QSTR___qualname__)
                         : mpy__dict_remove(vm, self->members, MPY_QSTR___qualname__);
    MPY__STORE(vm, self->qualified_name, given ? mpy__name_of(vm, given) : self->type.name);
}

static void inherit_layout(mpy__type *type, const mpy__type *base)
{
    *type = mpy__class_slots;
    type->base = base;
    type->layout = base == &mpy__type_object ? MPY__LAYOUT_INSTANCE : base->layout;
    type->release = base->release;
    type->view = base->view;
    type->get_attr = base->get_attr;
    type->set_attr = base->set_attr;
}

static bool has_reordered_base(const mpy__class *self)
{
    for (size_t i = 0; i < self->bases->count; i++) {
        const mpy__class *base = mpy__pointer(self->bases->items[i]);
        if (base->type.flags & MPY__TYPE_CLASS && base->is_reordered)
            return true;
    }
    return false;
}

/* Methods must find their class through super() before any of them can be called. */
static void fill_class_cell(mpy_vm *vm, const mpy__class *self, mpy__obj cell)
{
    if (cell == MPY__NULL)
        return;
    const mpy__type *type = mpy__type_of(cell);
    if (type->flags & MPY__TYPE_CLASS || type->name != MPY_QSTR_cell)
        mpy__raise(vm, &mpy__type_TypeError, "__classcell__ must be a nonlocal cell, not %s",
                   mpy__type_name(vm, type));
    mpy__set_attr(vm, cell, MPY_QSTR_cell_contents, MPY__OBJ(self));
}

mpy__obj mpy__class_name_of(mpy_vm *vm, mpy__obj value)
{
    mpy__obj name = mpy__name_of(vm, value);
    mpy__text text = mpy__str_text(vm, name);
    if (memchr(text.bytes, '\0', text.size))
        mpy__raise(vm, &mpy__type_ValueError, "type name must not contain null characters");
    return name;
}

const mpy__type *mpy__class_make(mpy_vm *vm, const mpy__type *metaclass, mpy__obj name,
                                 mpy__obj bases, mpy__dict *members)
{
    const mpy__tuple *given = mpy__expect(vm, bases, &mpy__type_tuple);
    mpy__obj only_object = MPY__OBJ(&mpy__type_object);
    const mpy__type *base = mpy__common_layout(vm, given);
    name = mpy__class_name_of(vm, name);
    /* With room for the tail that an instance of a metaclass has. */
    mpy__class *self =
        mpy__object_new(vm, &mpy__type_type, mpy__size_with_tail(sizeof *self, true));
    inherit_layout(&self->type, base);
    self->type.name = name;
    self->bases = mpy__pointer(given->count ? mpy__tuple_new(vm, given->count, given->items)
                                            : mpy__tuple_new(vm, 1, &only_object));
    self->members = adopt_members(vm, members);
    take_qualified_name(vm, self);
    self->mro = mpy__linearise(vm, self);
    self->is_reordered = has_reordered_base(self);
    mpy__class_lay_out_members(vm, self);
    self->empty_shape = mpy__shape_new_empty(vm, !self->lacks_dict);
    mpy__class_register(vm, self, self->mro);
    self->type.type = metaclass;
    if (metaclass->flags & MPY__TYPE_CLASS)
        mpy__class_facts(vm, metaclass); /* For the collector to know of its __del__. */
    fill_class_cell(vm, self, mpy__dict_get(vm, members, MPY_QSTR___classcell__));
    if (mpy__type_find_place(vm, metaclass, MPY_QSTR_mro))
        mpy__class_ask_for_order(vm, self);
    return &self->type;
}

void mpy__class_announce(mpy_vm *vm, const mpy__type *type, const mpy__args *keywords)
{
    /* A copy, because __set_name__ may change the class. */
    const mpy__dict *members = mpy__dict_copy(vm, ((const mpy__class *)type)->members);
    size_t position = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(members, &position));)
        if (mpy__type_of(entry->value)->flags & (MPY__TYPE_CLASS | MPY__TYPE_DESCRIPTOR))
            mpy__call_special(vm, entry->value, MPY_QSTR___set_name__, 2,
                              (mpy__obj[]){ MPY__OBJ(type), entry->key });
    mpy__method_call(
        vm, mpy__super_method(vm, MPY__OBJ(type), MPY__OBJ(type), MPY_QSTR___init_subclass__),
        keywords);
}

const mpy__type *mpy__class_new(mpy_vm *vm, mpy__obj name, mpy__obj bases, mpy__dict *members)
{
    const mpy__type *type = mpy__class_make(vm, &mpy__type_type, name, bases, members);
    mpy__class_announce(vm, type, &(mpy__args){ 0 });
    return type;
}

static bool is_special_name(mpy_vm *vm, mpy__obj name)
{
    mpy__text text = mpy__str_text(vm, name);
    return text.size > 2 && text.bytes[0] == '_' && text.bytes[1] == '_';
}

/*
 * What is cached of one class also rests on its metaclass, and on whether the objects that it holds
 * are descriptors. Nothing records who depends on those, but changing them is rare.
 */
static bool affects_other_classes(const mpy__class *self, mpy__obj name)
{
    return self->type.layout == MPY__LAYOUT_TYPE || name == MPY_QSTR___get__ ||
           name == MPY_QSTR___set__ || name == MPY_QSTR___delete__;
}

bool mpy__class_set(mpy_vm *vm, mpy__class *self, mpy__obj name, mpy__obj value)
{
    mpy__obj *place = mpy__dict_find(vm, self->members, name);
    /* Caches read plain values from their place, so a counter in a class disturbs nothing. */
    if (place && value && mpy__is_plain_value(vm, *place) && mpy__is_plain_value(vm, value) &&
        !is_special_name(vm, name)) {
        MPY__STORE(vm, *place, value);
        return true;
    }
    if (affects_other_classes(self, name))
        mpy__all_classes_changed(vm);
    else
        mpy__class_changed(vm, self);
    if (value == MPY__NULL)
        return mpy__dict_remove(vm, self->members, name) != MPY__NULL;
    mpy__dict_set(vm, self->members, name, value);
    return true;
}

/* Only for the containers whose truth runs no Python code. */
static bool has_items(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    return (type == &mpy__type_frozenset || type == &mpy__type_set || type == &mpy__type_tuple ||
            type == &mpy__type_list) &&
           type->length(vm, value) != 0;
}

static bool leaves_to(mpy_vm *vm, const mpy__type *type, mpy__obj name, const mpy__type *owner)
{
    mpy__obj method = mpy__type_find(vm, type, name);
    return method && mpy__slot_owner(method, name) == owner;
}

void mpy__class_update_facts(mpy_vm *vm, mpy__class *self)
{
    const mpy__type *type = &self->type;
    mpy__obj abstract = mpy__dict_get(vm, self->members, MPY_QSTR___abstractmethods__);
    self->facts = (mpy__facts){
        .version = type->version,
        .is_abstract = abstract && has_items(vm, abstract),
        .has_getattribute = mpy__type_find_place(vm, type, MPY_QSTR___getattribute__),
        .has_call = mpy__type_find_place(vm, type, MPY_QSTR___call__),
        .may_claim_a_class = mpy__type_find_place(vm, type, MPY_QSTR___class__) ||
                             mpy__type_find_place(vm, type, MPY_QSTR___getattribute__),
        .init = mpy__type_find(vm, type, MPY_QSTR___init__),
        .get_item = mpy__type_find(vm, type, MPY_QSTR___getitem__),
        .has_new = mpy__type_find_place(vm, type, MPY_QSTR___new__),
        .has_del = mpy__type_find_place(vm, type, MPY_QSTR___del__),
        .has_setattr = mpy__type_find_place(vm, type, MPY_QSTR___setattr__),
        .has_delattr = mpy__type_find_place(vm, type, MPY_QSTR___delattr__),
        .is_always_true = !mpy__type_find(vm, type, MPY_QSTR___bool__) &&
                          !mpy__type_find(vm, type, MPY_QSTR___len__),
        .equals_only_itself = leaves_to(vm, type, MPY_QSTR___eq__, &mpy__type_object) &&
                              leaves_to(vm, type, MPY_QSTR___ne__, &mpy__type_object),
        .hashes_as_tuple = leaves_to(vm, type, MPY_QSTR___hash__, &mpy__type_tuple),
        .equals_as_tuple = leaves_to(vm, type, MPY_QSTR___eq__, &mpy__type_tuple),
    };
    mpy__gc_barrier(&vm->heap, &self->facts, sizeof self->facts);
}
