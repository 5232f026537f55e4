/* Converting values between the two worlds. */
#include "object/buffer/bytes.h"
#include "object/class/lookup.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/float.h"
#include "vm/c_module/runtime.h"

_Static_assert(MPY__QSTR_TAG == 2 && MPY__QSTR_SHIFT == 3 && MPY__TAG_IMMEDIATE == 6,
               "C has these tags compiled in");

/* The proxy of anything but a float, a container or a class. */
typedef struct proxy {
    union {
        const mpy__c_class *class;
        mpy__c_string string;
        mpy__c_value words[4];
    };
    mpy__c_value base; /* In an instance of a Python subclass, the part that C made. */
    mpy__obj object;
    bool has_own_text;
} proxy;

/* C only passes it back. It is in no table, as equal floats need not be identical. */
typedef struct float_proxy {
    uintptr_t class;
    mpy__obj object;
} float_proxy;

/* Classes */

enum { MAKE = 1, PRINT, ATTRIBUTE, PROTOCOL, PARENT, SLOT_COUNT = PARENT };

/* C copies the first three slots for its own exceptions, and uses any object as a stream. */
static mpy__c_class *class_proxy_new(mpy__c_runtime *runtime, mpy__obj name, mpy__obj type)
{
    mpy__c_class *class =
        mpy__c_allocate(runtime, sizeof *class + (SLOT_COUNT + 1) * sizeof(uintptr_t));
    class->class = mpy__c_pointer(runtime->table[MPY__ENTRY_TYPE_CLASS]);
    bool fits = mpy__is_qstr(name) && mpy__qstr_of(name) <= UINT16_MAX;
    class->name = (uint16_t)mpy__qstr_of(fits ? name : MPY_QSTR_object);
    class->slot_numbers[MPY__C_MAKE] = MAKE;
    class->slot_numbers[MPY__C_PRINT] = PRINT;
    class->slot_numbers[MPY__C_ATTRIBUTE] = ATTRIBUTE;
    class->slot_numbers[MPY__C_PROTOCOL] = PROTOCOL;
    class->slots[MAKE - 1] = runtime->table[MPY__C_MAKE_ANY];
    class->slots[PRINT - 1] = runtime->table[MPY__C_PRINT_ANY];
    class->slots[ATTRIBUTE - 1] = runtime->table[MPY__C_ATTRIBUTE_OF_ANY];
    class->slots[PROTOCOL - 1] = (uintptr_t)&runtime->any_stream;
    class->slots[SLOT_COUNT] = type;
    return class;
}

const mpy__c_class *mpy__c_class_for(mpy__c_runtime *runtime, const mpy__type *type)
{
    type = type->shown_as ? type->shown_as : type;
    mpy__c_value known = mpy__c_find_proxy(runtime, MPY__OBJ(type));
    if (known)
        return mpy__c_pointer(known);
    mpy__check_stack(runtime->vm);
    /* C accepts a subclass of its own class by looking at the parent, and no further. */
    const mpy__c_class *parent = mpy__c_nearest_class(runtime, type);
    const mpy__type *next = mpy__type_ancestor(type, 1);
    if (!parent && next && next != &mpy__type_object)
        parent = mpy__c_class_for(runtime, next);
    mpy__c_class *class = class_proxy_new(runtime, type->name, MPY__OBJ(type));
    class->slot_numbers[MPY__C_PARENT] = parent ? PARENT : 0;
    class->slots[PARENT - 1] = (uintptr_t)parent;
    mpy__c_pair_proxy(runtime, class, MPY__OBJ(type));
    return class;
}

static void provide_class(mpy__c_runtime *runtime, unsigned entry, const mpy__c_class *class)
{
    MPY__STORE(runtime->vm, runtime->table[entry], (uintptr_t) class);
}

void mpy__c_provide_classes(mpy__c_runtime *runtime)
{
    mpy__c_class *type = (mpy__c_class *)mpy__c_class_for(runtime, &mpy__type_type);
    type->class = type;
    provide_class(runtime, MPY__ENTRY_TYPE_CLASS, type);
    provide_class(runtime, MPY__ENTRY_STR_CLASS, mpy__c_class_for(runtime, &mpy__type_str));
    provide_class(runtime, MPY__ENTRY_LIST_CLASS, mpy__c_class_for(runtime, &mpy__type_list));
    provide_class(runtime, MPY__ENTRY_DICT_CLASS, mpy__c_class_for(runtime, &mpy__type_dict));
    provide_class(runtime, MPY__C_FLOAT_CLASS, mpy__c_class_for(runtime, &mpy__type_float));
    provide_class(runtime, MPY__ENTRY_EXCEPTION_CLASS,
                  mpy__c_class_for(runtime, &mpy__type_Exception));
    for (unsigned entry = MPY__ENTRY_FUNCTION_0_CLASS; entry <= MPY__ENTRY_FUNCTION_VAR_CLASS;
         entry++)
        provide_class(runtime, entry, class_proxy_new(runtime, MPY_QSTR_function, MPY__NULL));
    provide_class(runtime, MPY__C_VIPER_CLASS,
                  class_proxy_new(runtime, MPY_QSTR_function, MPY__NULL));
}

/* To C */

static mpy__c_value float_proxy_new(mpy__c_runtime *runtime, mpy__obj object)
{
    float_proxy *self = mpy__new(runtime->vm, sizeof *self);
    *self = (float_proxy){ runtime->table[MPY__C_FLOAT_CLASS], object };
    return (mpy__c_value)self;
}

static proxy *proxy_new(mpy__c_runtime *runtime, mpy__obj object)
{
    proxy *self = mpy__c_allocate(runtime, sizeof *self);
    self->object = object;
    self->class = mpy__c_class_for(runtime, mpy__pointer_type(object));
    mpy__c_pair_proxy(runtime, self, object);
    if (mpy__is_str(object) || mpy__is_bytes(object)) {
        mpy__text text = mpy__string_text(mpy__pointer(object));
        self->string.size = text.size;
        self->string.bytes = text.bytes;
    } else if (mpy__is_slice(object)) {
        const mpy__slice *slice = mpy__pointer(object);
        mpy__check_stack(runtime->vm);
        self->words[1] = mpy__to_c_nested(runtime, slice->start);
        self->words[2] = mpy__to_c_nested(runtime, slice->stop);
        self->words[3] = mpy__to_c_nested(runtime, slice->step);
    }
    return self;
}

static proxy *proxy_of(mpy__c_runtime *runtime, mpy__obj object)
{
    mpy__c_value known = mpy__c_find_proxy(runtime, object);
    return known ? mpy__c_pointer(known) : proxy_new(runtime, object);
}

/* A copy, which also keeps the text alive for a module that holds on to nothing else. */
mpy__text mpy__c_text(mpy__c_runtime *runtime, mpy__obj string)
{
    mpy__text text = mpy__str_text(runtime->vm, string);
    if (mpy__is_qstr(string))
        return text;
    proxy *self = proxy_of(runtime, string);
    if (!self->has_own_text) {
        char *copy = mpy__new_bytes(runtime->vm, text.size + 1);
        mpy__bulk_copy(runtime->vm, copy, text.bytes, text.size);
        self->string.bytes = copy;
        self->has_own_text = true;
    }
    return (mpy__text){ self->string.bytes, text.size };
}

static mpy__c_value instance_to_c(mpy__c_runtime *runtime, mpy__obj object)
{
    const mpy__c_wrapper *wrapper = mpy__pointer(object);
    mpy__c_value value = wrapper->value;
    if (value)
        mpy__c_synchronise_held(runtime, mpy__c_pointer(value), 0);
    if (value && mpy__c_class_of(value) == mpy__c_class_for(runtime, wrapper->type))
        return value;
    proxy *self = proxy_of(runtime, object);
    self->base = value;
    return (mpy__c_value)self;
}

static mpy__c_value container_to_c(mpy__c_runtime *runtime, mpy__obj container)
{
    mpy__c_value value = mpy__c_find_proxy(runtime, container);
    if (!value)
        value = mpy__c_container_new(runtime, container);
    mpy__c_synchronise(runtime, container, value);
    return value;
}

mpy__c_value mpy__to_c_nested(mpy__c_runtime *runtime, mpy__obj object)
{
    if (object == MPY__NULL)
        return 0;
    const mpy__type *type = mpy__type_of(object);
    if (type == &mpy__type_float)
        return float_proxy_new(runtime, object);
    if (!mpy__is_pointer(object))
        return object;
    if (type == &mpy__type_c_function)
        return ((const mpy__c_wrapper *)mpy__pointer(object))->value;
    if (type->base == &mpy__type_c_instance)
        return instance_to_c(runtime, object);
    if (mpy__is_type(object))
        return (mpy__c_value)mpy__c_class_for(runtime, mpy__pointer(object));
    if (mpy__c_is_container(object))
        return container_to_c(runtime, object);
    return (mpy__c_value)proxy_of(runtime, object);
}

mpy__c_value mpy__to_c(mpy__c_runtime *runtime, mpy__obj object)
{
    runtime->crossing++;
    return mpy__to_c_nested(runtime, object);
}

/* From C */

static mpy__obj part_from_c(mpy__c_runtime *runtime, mpy__c_value value)
{
    mpy__charge(runtime->vm, 1);
    return value ? mpy__from_c_nested(runtime, value) : MPY__NONE;
}

static mpy__list *copy_items(mpy__c_runtime *runtime, const mpy__c_value *items, size_t count)
{
    mpy__list *list = mpy__list_new(runtime->vm, 0, NULL);
    for (size_t i = 0; i < count; i++)
        mpy__list_append(runtime->vm, list, part_from_c(runtime, items[i]));
    return list;
}

static mpy__obj copy_map(mpy__c_runtime *runtime, const mpy__c_map *map)
{
    mpy__dict *dict = mpy__dict_new(runtime->vm, 0);
    for (size_t i = 0; i < mpy__c_map_extent(map); i++)
        if (mpy__c_is_key(map->pairs[2 * i]))
            mpy__dict_set(runtime->vm, dict, part_from_c(runtime, map->pairs[2 * i]),
                          part_from_c(runtime, map->pairs[2 * i + 1]));
    return MPY__OBJ(dict);
}

/* An object of a built-in type that C laid out by itself, as its constants are. */
static mpy__obj copy_constant(mpy__c_runtime *runtime, const mpy__type *type, const void *object)
{
    mpy_vm *vm = runtime->vm;
    mpy__check_stack(vm);
    if (type == &mpy__type_str || type == &mpy__type_bytes) {
        const mpy__c_string *string = object;
        mpy__text text = { string->bytes, string->size };
        return type == &mpy__type_str ? mpy__str_decode(vm, text) : mpy__bytes_new(vm, text);
    }
    if (type == &mpy__type_tuple) {
        const mpy__c_tuple *tuple = object;
        return mpy__tuple_new(vm, tuple->count,
                              copy_items(runtime, tuple->items, tuple->count)->items);
    }
    if (type == &mpy__type_list) {
        const mpy__c_list *list = object;
        return MPY__OBJ(copy_items(runtime, list->items, list->count));
    }
    if (type != &mpy__type_dict)
        mpy__c_refuse(runtime, "the layout of a built-in object");
    return copy_map(runtime, &((const mpy__c_dict *)object)->map);
}

bool mpy__c_is_class(const mpy__c_runtime *runtime, mpy__c_value value)
{
    /* Some modules give their classes the address of the entry, and not its value. */
    const uintptr_t *entry = &runtime->table[MPY__ENTRY_TYPE_CLASS];
    uintptr_t class = (uintptr_t)mpy__c_class_of(value);
    return class == *entry || class == (uintptr_t)entry;
}

/* For an object that C made, and that has no wrapper. */
static mpy__obj wrap(mpy__c_runtime *runtime, mpy__c_value value)
{
    mpy_vm *vm = runtime->vm;
    if (!mpy__c_class_of(value))
        mpy__raise(vm, &mpy__type_SystemError, "a C module gave an object that has no class");
    if (mpy__c_is_class(runtime, value))
        return MPY__OBJ(mpy__c_class_adopt(runtime, mpy__c_pointer(value)));
    if (mpy__c_is_function(runtime, value)) {
        mpy__obj function = mpy__c_function_new(vm, value, NULL);
        mpy__c_pair_wrapper(runtime, value, function);
        return function;
    }
    const mpy__type *type = mpy__c_class_adopt(runtime, mpy__c_class_of(value));
    return type->base == &mpy__type_c_instance
               ? mpy__c_instance_new(runtime, value)
               : copy_constant(runtime, type, mpy__c_pointer(value));
}

mpy__obj mpy__from_c_nested(mpy__c_runtime *runtime, mpy__c_value value)
{
    if (mpy__is_immediate_float(value))
        mpy__raise(runtime->vm, &mpy__type_SystemError, "a C module gave a word that is no object");
    if (value == 0 || !mpy__is_pointer(value))
        return value;
    if ((uintptr_t)mpy__c_class_of(value) == runtime->table[MPY__C_FLOAT_CLASS])
        return ((const float_proxy *)mpy__c_pointer(value))->object;
    mpy__obj object = mpy__c_find_object(runtime, value);
    if (mpy__c_is_container(object))
        mpy__c_synchronise(runtime, object, value);
    return object ? object : wrap(runtime, value);
}

mpy__obj mpy__from_c(mpy__c_runtime *runtime, mpy__c_value value)
{
    runtime->crossing++;
    return mpy__from_c_nested(runtime, value);
}

mpy__obj mpy__c_expect(mpy__c_runtime *runtime, mpy__c_value value)
{
    if (value == 0)
        mpy__raise(runtime->vm, &mpy__type_SystemError, "a C module gave NULL for an object");
    return mpy__from_c(runtime, value);
}
