/*
 * __slots__. Each name in it becomes a member: a descriptor for one fixed word of the instance.
 *
 * Only plain instances have such words. In a subclass of a built-in type a member keeps its value
 * among the instance's own attributes.
 */
#include "object/class/lookup.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"

static const mpy__class *as_class(mpy__obj type)
{
    const mpy__class *self = mpy__pointer(type);
    return self->type.flags & MPY__TYPE_CLASS ? self : NULL;
}

/* A member's word is the same in all subclasses, so only one line of ancestors may have any. */
static void inherit_members(mpy_vm *vm, mpy__class *self)
{
    self->lacks_dict = self->type.layout != MPY__LAYOUT_EXCEPTION &&
                       self->type.layout != MPY__LAYOUT_TYPE &&
                       self->type.layout != MPY__LAYOUT_MODULE;
    self->lacks_weak_references = self->type.layout == MPY__LAYOUT_INSTANCE;
    const mpy__class *nearest = NULL;
    for (size_t i = 1; i < self->mro->count; i++) {
        const mpy__class *ancestor = as_class(self->mro->items[i]);
        self->lacks_dict &= !ancestor || ancestor->lacks_dict;
        self->lacks_weak_references &= !ancestor || ancestor->lacks_weak_references;
        if (!ancestor || !ancestor->adds_members)
            continue;
        mpy__charge(vm, nearest ? nearest->mro->count / 16 : 0);
        if (nearest && !mpy__is_subtype(&nearest->type, &ancestor->type))
            mpy__raise(vm, &mpy__type_TypeError, "multiple bases have instance lay-out conflict");
        nearest = nearest ? nearest : ancestor;
    }
    self->member_count = nearest ? nearest->member_count : 0;
}

/* As the compiler spells a private name inside the class. */
static mpy__obj mangle(mpy_vm *vm, mpy__obj class_name, mpy__obj name)
{
    mpy__text text = mpy__str_text(vm, name);
    mpy__text prefix = mpy__str_text(vm, class_name);
    while (prefix.size != 0 && prefix.bytes[0] == '_')
        prefix = (mpy__text){ prefix.bytes + 1, prefix.size - 1 };
    if (text.size < 2 || prefix.size == 0 || memcmp(text.bytes, "__", 2) != 0 ||
        memcmp(text.bytes + text.size - 2, "__", 2) == 0)
        return name;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_byte(&out, '_');
    mpy__write(&out, prefix);
    mpy__write(&out, text);
    return mpy__name_of(vm, mpy__writer_str(&out));
}

static mpy__obj slot_name(mpy_vm *vm, const mpy__class *self, mpy__obj name)
{
    if (!mpy__is_str(name) || !mpy__is_true(vm, mpy__call_method(vm, mpy__name_of(vm, name),
                                                                 MPY_QSTR_isidentifier, 0, NULL)))
        mpy__raise(vm, &mpy__type_TypeError, "__slots__ must be identifiers");
    return mangle(vm, self->type.name, mpy__name_of(vm, name));
}

/* __dict__ and __weakref__ name no word of the instance. They lift a restriction. */
static void allow(mpy_vm *vm, const mpy__class *self, bool *is_lacking, mpy__obj name)
{
    if (!*is_lacking && self->type.layout == MPY__LAYOUT_INSTANCE)
        mpy__raise(vm, &mpy__type_TypeError, "%s slot disallowed: we already got one",
                   mpy__str_c_string(vm, name));
    *is_lacking = false;
}

static void add_member(mpy_vm *vm, mpy__class *self, mpy__obj name)
{
    enum { MAX_MEMBERS = UINT16_MAX };
    mpy__obj taken = mpy__dict_get(vm, self->members, name);
    if (taken && mpy__is_exactly(taken, &mpy__type_member))
        return;
    if (taken)
        mpy__raise(vm, &mpy__type_ValueError, "'%s' in __slots__ conflicts with class variable",
                   mpy__str_c_string(vm, name));
    if (self->member_count == MAX_MEMBERS)
        mpy__raise(vm, &mpy__type_TypeError, "more than %d names in __slots__", MAX_MEMBERS);
    mpy__slot_member *member = mpy__object_new(vm, &mpy__type_member, sizeof *member);
    *member = (mpy__slot_member){ &mpy__type_member, &self->type, name, self->member_count++ };
    self->adds_members = true;
    mpy__dict_set(vm, self->members, name, MPY__OBJ(member));
}

void mpy__class_lay_out_members(mpy_vm *vm, mpy__class *self)
{
    if (mpy__dialect_ignores_slots(vm->dialect))
        return;
    inherit_members(vm, self);
    mpy__obj slots = mpy__dict_get(vm, self->members, MPY_QSTR___slots__);
    if (slots == MPY__NULL) {
        self->lacks_dict = self->lacks_weak_references = false;
        return;
    }
    mpy__list *names =
        mpy__is_str(slots) ? mpy__list_new(vm, 1, &slots) : mpy__list_from(vm, slots);
    for (size_t i = 0; i < names->count; i++)
        MPY__STORE(vm, names->items[i], slot_name(vm, self, names->items[i]));
    /* So that two classes with the same names agree on their words, for __class__ assignment. */
    mpy__list_sort(vm, names, MPY__NONE, false);
    for (size_t i = 0; i < names->count; i++) {
        if (names->items[i] == MPY_QSTR___dict__)
            allow(vm, self, &self->lacks_dict, MPY_QSTR___dict__);
        else if (names->items[i] == MPY_QSTR___weakref__)
            allow(vm, self, &self->lacks_weak_references, MPY_QSTR___weakref__);
        else
            add_member(vm, self, names->items[i]);
    }
}

static bool has_member_like(mpy_vm *vm, const mpy__class *self, const mpy__slot_member *member)
{
    mpy__obj found = mpy__type_find(vm, &self->type, member->name);
    return mpy__is_subtype(&self->type, member->owner) ||
           (found && mpy__is_exactly(found, &mpy__type_member) &&
            ((const mpy__slot_member *)mpy__pointer(found))->index == member->index);
}

bool mpy__have_same_members(mpy_vm *vm, const mpy__class *one, const mpy__class *other)
{
    for (size_t i = 0; one->member_count != 0 && i < one->mro->count; i++) {
        const mpy__class *ancestor = as_class(one->mro->items[i]);
        size_t position = 0;
        for (const mpy__dict_entry *entry;
             ancestor && (entry = mpy__dict_next(ancestor->members, &position));) {
            mpy__charge(vm, 1);
            if (mpy__is_exactly(entry->value, &mpy__type_member) &&
                !has_member_like(vm, other, mpy__pointer(entry->value)))
                return false;
        }
    }
    return one->member_count == other->member_count;
}

/* The member's word, or NULL if its value is an own attribute. */
static mpy__obj *word_in(mpy_vm *vm, const mpy__slot_member *self, mpy__obj instance)
{
    if (!mpy__is_instance(instance, self->owner))
        mpy__raise(vm, &mpy__type_TypeError,
                   "descriptor '%s' for '%s' objects doesn't apply to a '%s' object",
                   mpy__str_c_string(vm, self->name), mpy__type_name(vm, self->owner),
                   mpy__type_name_of(vm, instance));
    if (!mpy__has_layout(instance, MPY__LAYOUT_INSTANCE))
        return NULL;
    MPY__ASSERT(self->index < ((const mpy__class *)mpy__pointer_type(instance))->member_count);
    return &((mpy__instance *)mpy__pointer(instance))->inline_slots[self->index];
}

mpy__obj mpy__member_read(mpy_vm *vm, const mpy__slot_member *self, mpy__obj instance)
{
    const mpy__obj *word = word_in(vm, self, instance);
    mpy__obj value = word ? *word : mpy__own_attribute(vm, instance, self->name);
    if (value == MPY__NULL)
        mpy__raise_no_attribute(vm, instance, self->name);
    return value;
}

void mpy__member_write(mpy_vm *vm, const mpy__slot_member *self, mpy__obj instance, mpy__obj value)
{
    if (value == MPY__NULL)
        mpy__member_read(vm, self, instance);
    mpy__obj *word = word_in(vm, self, instance);
    if (word)
        MPY__STORE(vm, *word, value);
    else
        mpy__set_own_attribute(vm, instance, self->name, value);
}

static mpy__obj member_get(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__slot_member *self = mpy__expect(vm, argv[0], &mpy__type_member);
    return argv[1] == MPY__NONE ? argv[0] : mpy__member_read(vm, self, argv[1]);
}

/* __set__(instance, value) and __delete__(instance) */
static mpy__obj member_set(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__member_write(vm, mpy__expect(vm, argv[0], &mpy__type_member), argv[1],
                      argc == 3 ? argv[2] : MPY__NULL);
    return MPY__NONE;
}

static mpy__obj member_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__slot_member *member = mpy__pointer(self);
    return name == MPY_QSTR___name__       ? member->name
           : name == MPY_QSTR___objclass__ ? MPY__OBJ(member->owner)
                                           : MPY__NULL;
}

static void member_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                         mpy__writer *out)
{
    const mpy__slot_member *member = mpy__pointer(self);
    mpy__write_string(out, "<member ");
    mpy__print(vm, member->name, MPY__PRINT_REPR, out);
    mpy__write_string(out, " of ");
    mpy__print(vm, member->owner->name, MPY__PRINT_REPR, out);
    mpy__write_string(out, " objects>");
}

static const mpy__builtin member_methods[] = {
    MPY__METHOD(MPY_QSTR___get__, member_get, 2, 3),
    MPY__METHOD(MPY_QSTR___set__, member_set, 3, 3),
    MPY__METHOD(MPY_QSTR___delete__, member_set, 2, 2),
    { 0 },
};

const mpy__type mpy__type_member = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_member_descriptor,
    .flags = MPY__TYPE_DESCRIPTOR | MPY__TYPE_DATA_DESCRIPTOR,
    .methods = member_methods,
    .print = member_print,
    .get_attr = member_get_attr,
};
