/*
 * The classes that C defines. Each becomes an ordinary class when the VM first meets it, as a value
 * or as the class of one. Its instances wrap the memory that C allocated, unless it is an
 * exception.
 */
#include "object/class/lookup.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "vm/c_module/runtime.h"

/* Instances */

mpy__obj mpy__c_instance_new(mpy__c_runtime *runtime, mpy__c_value value)
{
    const mpy__type *type = mpy__c_class_adopt(runtime, mpy__c_class_of(value));
    mpy__c_wrapper *self = mpy__object_new(runtime->vm, type, sizeof *self);
    self->value = value;
    mpy__c_pair_wrapper(runtime, value, MPY__OBJ(self));
    return MPY__OBJ(self);
}

mpy__c_value mpy__c_self(mpy__c_runtime *runtime, mpy__obj object, const mpy__type *owner)
{
    mpy_vm *vm = runtime->vm;
    const mpy__c_wrapper *self = mpy__expect(vm, object, owner);
    if (owner->base != &mpy__type_c_instance && owner != &mpy__type_c_instance)
        return mpy__to_c(runtime, object);
    if (!self->value)
        mpy__raise(vm, &mpy__type_TypeError, "the '%s' object has not called super().__init__()",
                   mpy__type_name_of(vm, object));
    runtime->crossing++;
    mpy__c_synchronise_held(runtime, mpy__c_pointer(self->value), 0);
    return self->value;
}

static mpy__c_value construct(mpy__c_runtime *runtime, const mpy__type *type, const mpy__args *args)
{
    const mpy__c_class *class = mpy__c_nearest_class(runtime, type);
    uintptr_t make = class ? mpy__c_slot_of(class, MPY__C_MAKE) : 0;
    if (!make)
        mpy__raise(runtime->vm, &mpy__type_TypeError, "can't create '%s' instances",
                   mpy__type_name(runtime->vm, type));
    return mpy__c_invoke_with(runtime, make, (uintptr_t) class, args);
}

static mpy__obj make_own(mpy__c_runtime *runtime, const void *type, const mpy__args *args)
{
    return mpy__c_expect(runtime, construct(runtime, type, args));
}

static mpy__obj instance_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    const mpy__c_runtime *runtime = mpy__c_runtime_of(vm);
    const mpy__c_class *class = mpy__c_nearest_class(runtime, type);
    if (class && mpy__c_find_object(runtime, (mpy__c_value) class) != MPY__OBJ(type))
        return MPY__OBJ(mpy__object_new(vm, type, sizeof(mpy__c_wrapper)));
    return mpy__c_enter(vm, make_own, type, args);
}

static mpy__obj make_base(mpy__c_runtime *runtime, const void *subject, const mpy__args *args)
{
    mpy__c_wrapper *self = (mpy__c_wrapper *)subject;
    mpy__c_value value = construct(runtime, self->type, args);
    if (!value || !mpy__is_pointer(value) ||
        mpy__c_class_of(value) != mpy__c_nearest_class(runtime, self->type))
        mpy__raise(runtime->vm, &mpy__type_TypeError, "the base of '%s' made no instance of itself",
                   mpy__type_name(runtime->vm, self->type));
    MPY__STORE(runtime->vm, self->value, value);
    mpy__c_pair_wrapper(runtime, value, MPY__OBJ(self));
    return MPY__NONE;
}

/* For C's own class, __new__ has done it all. For a subclass, C makes its part only now. */
static void instance_init(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    const mpy__c_wrapper *self = mpy__pointer(object);
    if (!self->value)
        mpy__c_enter(vm, make_base, self, args);
}

/* The slot of the class of C's part, or 0. */
static uintptr_t slot_of_instance(mpy__obj object, mpy__c_slot slot)
{
    const mpy__c_wrapper *self = mpy__pointer(object);
    return self->value ? mpy__c_slot_of(mpy__c_class_of(self->value), slot) : 0;
}

static mpy__obj get_view(mpy__c_runtime *runtime, const void *subject, const mpy__args *args)
{
    mpy__c_value self = mpy__c_self(runtime, args->values[0], &mpy__type_c_instance);
    uintptr_t code = slot_of_instance(args->values[0], MPY__C_BUFFER);
    mpy__c_buffer buffer = { .typecode = 'B' };
    bool is_writable = (int)mpy__c_invoke(runtime, code, self, (uintptr_t)&buffer,
                                          MPY__C_READ | MPY__C_WRITE, 0) == 0;
    if (!is_writable && (int)mpy__c_invoke(runtime, code, self, (uintptr_t)&buffer, MPY__C_READ, 0))
        return MPY__FALSE;
    char typecode = buffer.typecode == MPY__C_BYTEARRAY_TYPECODE ? 'B' : (char)buffer.typecode;
    /* The instance may let go of its buffer, so the view holds both. */
    uintptr_t *owners = mpy__new(runtime->vm, 2 * sizeof *owners);
    owners[0] = self;
    owners[1] = (uintptr_t)buffer.bytes;
    *(mpy__view *)subject = (mpy__view){ buffer.bytes ? buffer.bytes : (void *)owners, buffer.size,
                                         owners, typecode, is_writable };
    return MPY__TRUE;
}

static bool instance_view(mpy_vm *vm, mpy__obj self, mpy__view *view)
{
    return slot_of_instance(self, MPY__C_BUFFER) &&
           mpy__c_enter(vm, get_view, view, &(mpy__args){ .count = 1, .values = &self }) ==
               MPY__TRUE;
}

/* Attributes. The arguments are the instance and the name, and for a store the value. */

static void ask_about_attribute(mpy__c_runtime *runtime, const mpy__args *args,
                                mpy__c_value pair[2])
{
    mpy__obj object = args->values[0];
    mpy__c_invoke(runtime, slot_of_instance(object, MPY__C_ATTRIBUTE),
                  mpy__c_self(runtime, object, &mpy__type_c_instance),
                  mpy__qstr_of(args->values[1]), (uintptr_t)pair, 0);
}

static mpy__obj load_attribute(mpy__c_runtime *runtime, MPY__UNUSED const void *subject,
                               const mpy__args *args)
{
    mpy__c_value pair[2] = { 0, 0 };
    ask_about_attribute(runtime, args, pair);
    if (pair[0] == 0)
        return MPY__NULL;
    mpy__method method = { mpy__from_c(runtime, pair[0]), MPY__NULL };
    if (pair[1] == ((const mpy__c_wrapper *)mpy__pointer(args->values[0]))->value &&
        mpy__c_is_function(runtime, pair[0]))
        method.function = mpy__c_function_new(runtime->vm, pair[0], &mpy__type_c_instance);
    method.self = pair[1] == MPY__C_SENTINEL ? MPY__NULL : mpy__from_c(runtime, pair[1]);
    return mpy__method_object(runtime->vm, method);
}

static mpy__obj store_attribute(mpy__c_runtime *runtime, MPY__UNUSED const void *subject,
                                const mpy__args *args)
{
    mpy__c_value pair[2] = { MPY__C_SENTINEL, mpy__to_c(runtime, args->values[2]) };
    ask_about_attribute(runtime, args, pair);
    return mpy__bool(pair[0] == 0);
}

/*
 * MicroPython never calls these for a C module's instance. The VM would, when it makes or drops a
 * wrapper, which says nothing about what is wrapped. So they are kept out of the class.
 */
static bool is_never_implicit(mpy__obj name)
{
    return name == MPY_QSTR___del__ || name == MPY_QSTR___init__ || name == MPY_QSTR___new__;
}

static const mpy__c_map *members_of(const mpy__c_class *class)
{
    static const mpy__c_map none;
    const mpy__c_dict *members = mpy__c_pointer(mpy__c_slot_of(class, MPY__C_MEMBERS));
    return members ? &members->map : &none;
}

static mpy__obj find_finaliser(mpy_vm *vm, const mpy__c_wrapper *self)
{
    const mpy__c_map *members = members_of(mpy__c_class_of(self->value));
    for (size_t i = 0; i < mpy__c_map_extent(members); i++) {
        const mpy__c_value *pair = members->pairs + 2 * i;
        if (pair[0] == MPY_QSTR___del__ && mpy__c_is_function(mpy__c_runtime_of(vm), pair[1]))
            return mpy__bound_method_new(vm, mpy__c_function_new(vm, pair[1], self->type),
                                         MPY__OBJ(self));
    }
    return MPY__NULL;
}

static mpy__obj instance_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    if (name == MPY_QSTR___del__ && slot_of_instance(self, MPY__C_MEMBERS))
        return find_finaliser(vm, mpy__pointer(self));
    if (!slot_of_instance(self, MPY__C_ATTRIBUTE) || !mpy__is_qstr(name))
        return MPY__NULL;
    const mpy__obj values[] = { self, name };
    return mpy__c_enter(vm, load_attribute, NULL, &(mpy__args){ .count = 2, .values = values });
}

static bool instance_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    const mpy__obj values[] = { self, name, value };
    return slot_of_instance(self, MPY__C_ATTRIBUTE) && mpy__is_qstr(name) &&
           mpy__c_enter(vm, store_attribute, NULL, &(mpy__args){ .count = 3, .values = values }) ==
               MPY__TRUE;
}

const mpy__type mpy__type_c_instance = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_object,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .make = instance_make,
    .init = instance_init,
    .view = instance_view,
    .get_attr = instance_get_attr,
    .set_attr = instance_set_attr,
};

/* Classes */

const mpy__c_class *mpy__c_nearest_class(const mpy__c_runtime *runtime, const mpy__type *type)
{
    const mpy__type *ancestor;
    for (size_t i = 0;
         type->base == &mpy__type_c_instance && (ancestor = mpy__type_ancestor(type, i)); i++) {
        const mpy__c_class *class = mpy__c_pointer(mpy__c_find_proxy(runtime, MPY__OBJ(ancestor)));
        /* Only a proxy has the runtime's own function in this slot. */
        if (class && mpy__c_slot_of(class, MPY__C_MAKE) != runtime->table[MPY__C_MAKE_ANY])
            return class;
    }
    return NULL;
}

void mpy__c_class_fill(mpy__c_runtime *runtime, const mpy__type *type, const mpy__c_class *class)
{
    mpy_vm *vm = runtime->vm;
    mpy__class *self = (mpy__class *)type;
    self->type.name = self->qualified_name =
        class->name ? mpy__c_name(class->name) : MPY__EMPTY_STR;
    mpy__c_add_special_methods(runtime, type, class);
    const mpy__c_map *members = members_of(class);
    for (size_t i = 0; i < mpy__c_map_extent(members); i++) {
        mpy__c_value name = members->pairs[2 * i], value = members->pairs[2 * i + 1];
        if (!mpy__is_qstr(name) || value == 0 || is_never_implicit(name))
            continue;
        mpy__class_set(vm, self, name,
                       mpy__c_is_function(runtime, value) ? mpy__c_function_new(vm, value, type)
                                                          : mpy__from_c_nested(runtime, value));
    }
    mpy__class_facts(vm, type); /* Or its first instance would pay for them. */
}

static const mpy__type *base_for(mpy__c_runtime *runtime, const mpy__c_class *class)
{
    mpy__c_value parent = mpy__c_slot_of(class, MPY__C_PARENT);
    mpy__obj object = parent ? mpy__from_c_nested(runtime, parent) : MPY__OBJ(&mpy__type_object);
    const mpy__type *base = mpy__pointer(object);
    if (base == &mpy__type_object)
        return &mpy__type_c_instance;
    if (!mpy__is_exception_class(object) &&
        !(mpy__is_type(object) && base->base == &mpy__type_c_instance))
        mpy__c_refuse(runtime, "a class whose parent is neither its own nor an exception");
    return base;
}

const mpy__type *mpy__c_class_adopt(mpy__c_runtime *runtime, const mpy__c_class *class)
{
    mpy_vm *vm = runtime->vm;
    mpy__obj known = mpy__c_find_object(runtime, (mpy__c_value) class);
    if (known)
        return mpy__expect(vm, known, &mpy__type_type);
    mpy__check_stack(vm);
    mpy__obj base = MPY__OBJ(base_for(runtime, class));
    const mpy__type *type = mpy__class_make(vm, &mpy__type_type, MPY__EMPTY_STR,
                                            mpy__tuple_new(vm, 1, &base), mpy__dict_new(vm, 0));
    /* A wrapper comes and goes, so it must not hold attributes. */
    ((mpy__class *)type)->lacks_dict = type->base == &mpy__type_c_instance;
    mpy__c_keep(runtime, (mpy__c_value) class, MPY__OBJ(type));
    mpy__c_class_fill(runtime, type, class);
    return type;
}
