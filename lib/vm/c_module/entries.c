/* The entries of the function table that work on values. Each converts, asks the VM, and converts.
 */
#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/container/set.h"
#include "object/number/float.h"
#include "object/number/int.h"
#include "vm/c_module/runtime.h"
#include "vm/import/import.h"
#include "vm/native/runtime.h"
#include "vm/slow_paths.h"
#include "vm/variables.h"

typedef mpy__c_value value;

/* Numbers and text */

static uintptr_t unbox(mpy__c_runtime *runtime, value given, uintptr_t type)
{
    if ((type & MPY__VIPER_TYPE_MASK) == MPY__VIPER_OBJECT)
        return given;
    return mpy__native_unbox(runtime->vm, mpy__c_expect(runtime, given), type);
}

static value box(mpy__c_runtime *runtime, uintptr_t word, uintptr_t type)
{
    enum { QSTR = 8 };
    if ((type & MPY__VIPER_TYPE_MASK) == MPY__VIPER_OBJECT)
        return word;
    if ((type & MPY__VIPER_TYPE_MASK) == QSTR)
        return mpy__c_name(word);
    return mpy__to_c(runtime, mpy__native_box(runtime->vm, word, type));
}

static value from_double(mpy__c_runtime *runtime, double number)
{
    return mpy__to_c(runtime, mpy__float_new(runtime->vm, number));
}

static value from_float(mpy__c_runtime *runtime, float number)
{
    return from_double(runtime, number);
}

static double to_double(mpy__c_runtime *runtime, value number)
{
    return mpy__expect_float(runtime->vm, mpy__c_expect(runtime, number));
}

static float to_float(mpy__c_runtime *runtime, value number)
{
    return (float)to_double(runtime, number);
}

static value new_str(mpy__c_runtime *runtime, const char *bytes, size_t size)
{
    return mpy__to_c(runtime,
                     mpy__str_decode(runtime->vm, (mpy__text){ bytes ? bytes : "", size }));
}

static value new_bytes(mpy__c_runtime *runtime, const char *bytes, size_t size)
{
    mpy__string *made = mpy__bytes_allocate(runtime->vm, size);
    if (bytes)
        mpy__bulk_copy(runtime->vm, made->bytes, bytes, size);
    return mpy__to_c(runtime, MPY__OBJ(made));
}

/* Variables */

static mpy__dict *globals_of(const mpy__c_runtime *runtime)
{
    return runtime->call->globals ? runtime->call->globals : mpy__current_globals(runtime->vm);
}

/* C only passes these back, so they need no proxy. */
static mpy__dict *swap_globals(mpy__c_runtime *runtime, mpy__dict *globals)
{
    mpy__dict *previous = globals_of(runtime);
    if (!globals || globals == previous)
        return NULL;
    runtime->call->globals = globals;
    return previous;
}

static value load_global(mpy__c_runtime *runtime, size_t qstr)
{
    return mpy__to_c(runtime,
                     mpy__find_variable(runtime->vm, NULL, globals_of(runtime), mpy__c_name(qstr)));
}

static value load_build_class(mpy__c_runtime *runtime)
{
    return load_global(runtime, mpy__qstr_of(MPY_QSTR___build_class__));
}

static void store_global(mpy__c_runtime *runtime, size_t qstr, value given)
{
    mpy__store_variable(runtime->vm, globals_of(runtime), mpy__c_name(qstr),
                        mpy__c_expect(runtime, given));
}

static void delete_global(mpy__c_runtime *runtime, size_t qstr)
{
    mpy__delete_variable(runtime->vm, globals_of(runtime), mpy__c_name(qstr));
}

static value import_name(mpy__c_runtime *runtime, size_t qstr, value from_list, value level)
{
    return mpy__to_c(runtime, mpy__import_name(runtime->vm, mpy__c_name(qstr),
                                               mpy__c_expect(runtime, from_list),
                                               mpy__c_expect(runtime, level)));
}

static value import_from(mpy__c_runtime *runtime, value module, size_t qstr)
{
    return mpy__to_c(
        runtime, mpy__import_from(runtime->vm, mpy__c_expect(runtime, module), mpy__c_name(qstr)));
}

/* Attributes */

static const mpy__c_class *type_of(mpy__c_runtime *runtime, value object)
{
    return mpy__is_pointer(object) ? mpy__c_class_of(object)
                                   : mpy__c_class_for(runtime, mpy__type_of(object));
}

static value load_attr(mpy__c_runtime *runtime, value object, size_t qstr)
{
    return mpy__to_c(runtime,
                     mpy__get_attr(runtime->vm, mpy__c_expect(runtime, object), mpy__c_name(qstr)));
}

static void store_attr(mpy__c_runtime *runtime, value object, size_t qstr, value given)
{
    mpy__set_attr(runtime->vm, mpy__c_expect(runtime, object), mpy__c_name(qstr),
                  mpy__from_c(runtime, given));
}

static void load_method(mpy__c_runtime *runtime, value object, size_t qstr, value pair[2])
{
    mpy__method method =
        mpy__get_method(runtime->vm, mpy__c_expect(runtime, object), mpy__c_name(qstr));
    pair[0] = mpy__to_c(runtime, method.function);
    pair[1] = mpy__to_c(runtime, method.self);
}

static void find_method(mpy__c_runtime *runtime, value object, size_t qstr, value pair[2])
{
    pair[0] = mpy__to_c(
        runtime, mpy__find_attr(runtime->vm, mpy__c_expect(runtime, object), mpy__c_name(qstr)));
    pair[1] = 0;
}

/* The `attr` slot of the VM's classes. */
static void access_attribute(mpy__c_runtime *runtime, value object, size_t qstr, value pair[2])
{
    if (pair[0] == 0) {
        find_method(runtime, object, qstr, pair);
    } else {
        store_attr(runtime, object, qstr, pair[1]);
        pair[0] = 0;
    }
}

/* Operators */

static bool is_true(mpy__c_runtime *runtime, value object)
{
    return mpy__is_true(runtime->vm, mpy__c_expect(runtime, object));
}

static mpy__obj apply_unary(mpy_vm *vm, unsigned op, mpy__obj object)
{
    switch (op) {
    case MPY__C_BOOL:
        return mpy__bool(mpy__is_true(vm, object));
    case MPY__C_LENGTH:
        return mpy__len_function(vm, 1, &object);
    case MPY__C_HASH:
        return mpy__int_new(vm, mpy__hash(vm, object));
    case MPY__C_ABS:
        return mpy__unary(vm, MPY__OP_ABS, object);
    case MPY__C_INT:
        return mpy__call(vm, MPY__OBJ(&mpy__type_int), 1, &object);
    case MPY__C_FLOAT:
        return mpy__call(vm, MPY__OBJ(&mpy__type_float), 1, &object);
    case MPY__C_COMPLEX:
        return mpy__call(vm, MPY__OBJ(&mpy__type_complex), 1, &object);
    default:
        return mpy__unary(vm, op, object);
    }
}

static value unary(mpy__c_runtime *runtime, unsigned op, value object)
{
    if (op > MPY__C_COMPLEX)
        mpy__c_refuse(runtime, "an internal operator");
    return mpy__to_c(runtime, apply_unary(runtime->vm, op, mpy__c_expect(runtime, object)));
}

static value binary(mpy__c_runtime *runtime, unsigned op, value left, value right)
{
    if (op == MPY__C_CONTAINS)
        return binary(runtime, MPY__OP_IN, right, left);
    if (op > MPY__OP_DIVMOD)
        mpy__c_refuse(runtime, "an internal operator");
    mpy__obj first = mpy__c_expect(runtime, left);
    return mpy__to_c(runtime, mpy__binary(runtime->vm, op, first, mpy__c_expect(runtime, right)));
}

/* Containers */

/* Without `items`, C fills them in afterwards. */
static mpy__list *list_from_c(mpy__c_runtime *runtime, size_t count, const value *items)
{
    mpy__list *list = mpy__list_new(runtime->vm, 0, NULL);
    mpy__list_reserve(runtime->vm, list, count);
    for (size_t i = 0; i < count; i++)
        mpy__list_append(runtime->vm, list,
                         items && items[i] ? mpy__from_c(runtime, items[i]) : MPY__NONE);
    return list;
}

static value build_list(mpy__c_runtime *runtime, size_t count, const value *items)
{
    return mpy__to_c(runtime, MPY__OBJ(list_from_c(runtime, count, items)));
}

static value build_tuple(mpy__c_runtime *runtime, size_t count, const value *items)
{
    const mpy__list *list = list_from_c(runtime, count, items);
    return mpy__to_c(runtime, mpy__tuple_new(runtime->vm, count, list->items));
}

static value build_set(mpy__c_runtime *runtime, size_t count, const value *items)
{
    const mpy__list *list = list_from_c(runtime, count, items);
    return mpy__to_c(runtime, mpy__set_new(runtime->vm, count, list->items));
}

static value build_map(mpy__c_runtime *runtime, size_t capacity)
{
    return mpy__to_c(runtime, MPY__OBJ(mpy__dict_new(runtime->vm, capacity)));
}

static value build_slice(mpy__c_runtime *runtime, value start, value stop, value step)
{
    const mpy__obj *parts = list_from_c(runtime, 3, (value[]){ start, stop, step })->items;
    return mpy__to_c(runtime, mpy__slice_new(runtime->vm, parts[0], parts[1], parts[2]));
}

static void set_add(mpy__c_runtime *runtime, value set, value item)
{
    mpy__obj target =
        MPY__OBJ(mpy__expect(runtime->vm, mpy__c_expect(runtime, set), &mpy__type_set));
    mpy__set_add(runtime->vm, target, mpy__c_expect(runtime, item));
}

static value list_append(mpy__c_runtime *runtime, value list, value item)
{
    mpy__obj added = mpy__c_expect(runtime, item);
    mpy__obj target = mpy__c_synchronise_item(runtime, list, MPY__SMALL(MPY__SMALL_MAX));
    mpy__list_append(runtime->vm, mpy__expect(runtime->vm, target, &mpy__type_list), added);
    mpy__c_synchronise_item(runtime, list, MPY__SMALL(MPY__SMALL_MAX));
    return MPY__NONE;
}

static value subscript(mpy__c_runtime *runtime, value container, value key, value given)
{
    mpy__obj index = mpy__c_expect(runtime, key);
    if (given == MPY__C_SENTINEL) {
        mpy__obj source = mpy__c_synchronise_item(runtime, container, index);
        return mpy__to_c(runtime, mpy__get_item(runtime->vm, source, index));
    }
    /* Deleting an item moves the others. */
    mpy__obj item = mpy__from_c(runtime, given);
    mpy__obj target = item ? mpy__c_synchronise_item(runtime, container, index)
                           : mpy__c_expect(runtime, container);
    mpy__set_item(runtime->vm, target, index, item);
    if (item)
        mpy__c_synchronise_item(runtime, container, index);
    else
        mpy__from_c(runtime, container);
    return MPY__NONE;
}

static value store_map(mpy__c_runtime *runtime, value dict, value key, value given)
{
    subscript(runtime, dict, key, given);
    return dict;
}

/* C keeps the iterator in the second of four words, if it offers them. */
static value get_iter(mpy__c_runtime *runtime, value iterable, value *room)
{
    value iterator = mpy__to_c(runtime, mpy__iter(runtime->vm, mpy__c_expect(runtime, iterable)));
    if (room) {
        room[0] = 0;
        room[1] = iterator;
    }
    return iterator;
}

static value iter_next(mpy__c_runtime *runtime, const value *room)
{
    mpy__obj iterator = mpy__c_expect(runtime, room[0] ? (value)room : room[1]);
    return mpy__to_c(runtime, mpy__next(runtime->vm, iterator));
}

static void unpack(mpy__c_runtime *runtime, value iterable, size_t count, value *items)
{
    mpy__obj *objects = mpy__new(runtime->vm, mpy__array_size(1, count, sizeof *objects));
    mpy__unpack(runtime->vm, mpy__c_expect(runtime, iterable), count, objects);
    for (size_t i = 0; i < count; i++)
        items[i] = mpy__to_c(runtime, objects[i]);
}

static void provide_containers(mpy__c_runtime *runtime)
{
    MPY__C_PROVIDE(MPY__ENTRY_BUILD_LIST, build_list);
    MPY__C_PROVIDE(MPY__ENTRY_BUILD_TUPLE, build_tuple);
    MPY__C_PROVIDE(MPY__ENTRY_BUILD_SET, build_set);
    MPY__C_PROVIDE(MPY__ENTRY_BUILD_MAP, build_map);
    MPY__C_PROVIDE(MPY__ENTRY_BUILD_SLICE, build_slice);
    MPY__C_PROVIDE(MPY__ENTRY_SET_ADD, set_add);
    MPY__C_PROVIDE(MPY__ENTRY_LIST_APPEND, list_append);
    MPY__C_PROVIDE(MPY__ENTRY_SUBSCRIPT, subscript);
    MPY__C_PROVIDE(MPY__ENTRY_STORE_MAP, store_map);
    MPY__C_PROVIDE(MPY__ENTRY_GET_ITER, get_iter);
    MPY__C_PROVIDE(MPY__ENTRY_ITER_NEXT, iter_next);
    MPY__C_PROVIDE(MPY__ENTRY_UNPACK_SEQUENCE, unpack);
}

static void provide_names(mpy__c_runtime *runtime)
{
    MPY__C_PROVIDE(MPY__ENTRY_SWAP_GLOBALS, swap_globals);
    MPY__C_PROVIDE(MPY__ENTRY_LOAD_NAME, load_global);
    MPY__C_PROVIDE(MPY__ENTRY_LOAD_GLOBAL, load_global);
    MPY__C_PROVIDE(MPY__ENTRY_LOAD_BUILD_CLASS, load_build_class);
    MPY__C_PROVIDE(MPY__ENTRY_STORE_NAME, store_global);
    MPY__C_PROVIDE(MPY__ENTRY_STORE_GLOBAL, store_global);
    MPY__C_PROVIDE(MPY__ENTRY_DELETE_NAME, delete_global);
    MPY__C_PROVIDE(MPY__ENTRY_DELETE_GLOBAL, delete_global);
    MPY__C_PROVIDE(MPY__ENTRY_IMPORT_NAME, import_name);
    MPY__C_PROVIDE(MPY__ENTRY_IMPORT_FROM, import_from);
    MPY__C_PROVIDE(MPY__ENTRY_TYPE_OF, type_of);
    MPY__C_PROVIDE(MPY__ENTRY_LOAD_ATTR, load_attr);
    MPY__C_PROVIDE(MPY__ENTRY_STORE_ATTR, store_attr);
    MPY__C_PROVIDE(MPY__ENTRY_LOAD_METHOD, load_method);
    MPY__C_PROVIDE(MPY__ENTRY_FIND_METHOD, find_method);
    MPY__C_PROVIDE(MPY__C_ATTRIBUTE_OF_ANY, access_attribute);
}

void mpy__c_provide_operations(mpy__c_runtime *runtime)
{
    runtime->table[MPY__ENTRY_NONE] = MPY__NONE;
    runtime->table[MPY__ENTRY_FALSE] = MPY__FALSE;
    runtime->table[MPY__ENTRY_TRUE] = MPY__TRUE;
    MPY__C_PROVIDE(MPY__ENTRY_UNBOX, unbox);
    MPY__C_PROVIDE(MPY__ENTRY_BOX, box);
    MPY__C_PROVIDE(MPY__ENTRY_FROM_DOUBLE, from_double);
    MPY__C_PROVIDE(MPY__ENTRY_FROM_FLOAT, from_float);
    MPY__C_PROVIDE(MPY__ENTRY_TO_DOUBLE, to_double);
    MPY__C_PROVIDE(MPY__ENTRY_TO_FLOAT, to_float);
    MPY__C_PROVIDE(MPY__ENTRY_NEW_STR, new_str);
    MPY__C_PROVIDE(MPY__ENTRY_NEW_BYTES, new_bytes);
    MPY__C_PROVIDE(MPY__ENTRY_IS_TRUE, is_true);
    MPY__C_PROVIDE(MPY__ENTRY_UNARY_OP, unary);
    MPY__C_PROVIDE(MPY__ENTRY_BINARY_OP, binary);
    provide_names(runtime);
    provide_containers(runtime);
}
