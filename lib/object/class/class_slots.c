/*
 * The slots that all classes share. Each looks up its special method at the time, so it is right
 * however the class has changed. One inherited from a built-in type is called directly.
 */
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/number/int.h"
#include "object/text/str.h"

typedef struct special {
    mpy__obj found;
    const mpy__type *owner; /* If not NULL, `found` stands for this type's slot. */
} special;

MPY__INLINE special find(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__type *type = mpy__pointer_type(self);
    mpy__obj found = mpy__type_find(vm, type, name);
    const mpy__type *owner = found ? mpy__slot_owner(found, name) : NULL;
    /* A class may have borrowed the wrapper from a type that it has nothing to do with. */
    bool is_inherited = owner && (owner == &mpy__type_object || owner == type->base);
    return (special){ found, is_inherited ? owner : NULL };
}

static mpy__obj call_alone(mpy_vm *vm, special method, mpy__obj self)
{
    return mpy__call_found(vm, method.found, 1, &self);
}

static mpy__obj call_with(mpy_vm *vm, special method, mpy__obj self, mpy__obj other)
{
    return method.found ? mpy__call_found(vm, method.found, 2, (mpy__obj[]){ self, other })
                        : MPY__NOT_IMPLEMENTED;
}

static special find_text_method(mpy_vm *vm, mpy__obj self, mpy__print_style style)
{
    return find(vm, self, style == MPY__PRINT_STR ? MPY_QSTR___str__ : MPY_QSTR___repr__);
}

static mpy__obj call_for_text(mpy_vm *vm, special method, mpy__obj self, mpy__print_style style)
{
    mpy__obj text = call_alone(vm, method, self);
    if (!mpy__is_str(text))
        mpy__raise(vm, &mpy__type_TypeError, "%s returned non-string (type %s)",
                   style == MPY__PRINT_STR ? "__str__" : "__repr__", mpy__type_name_of(vm, text));
    return text;
}

static void instance_print(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out)
{
    special method = find_text_method(vm, self, style);
    if (method.owner)
        method.owner->print(vm, self, style, out);
    else
        mpy__write(out, mpy__str_text(vm, call_for_text(vm, method, self, style)));
}

mpy__obj mpy__own_text(mpy_vm *vm, mpy__obj value, mpy__print_style style)
{
    if (!(mpy__type_of(value)->flags & MPY__TYPE_CLASS))
        return mpy__to_str(vm, value, style);
    special method = find_text_method(vm, value, style);
    return method.owner ? mpy__to_str(vm, value, style) : call_for_text(vm, method, value, style);
}

static int64_t instance_hash(mpy_vm *vm, mpy__obj self)
{
    special method = find(vm, self, MPY_QSTR___hash__);
    if (method.owner)
        return method.owner->hash(vm, self);
    if (method.found == MPY__NONE)
        mpy__raise_unhashable(vm, self);
    mpy__obj hash = call_alone(vm, method, self);
    if (!mpy__is_int(hash))
        mpy__raise(vm, &mpy__type_TypeError, "__hash__ method should return an integer");
    int64_t number;
    return mpy__int_try_int64(hash, &number) ? number : mpy__type_int.hash(vm, hash);
}

static uint64_t instance_length(mpy_vm *vm, mpy__obj self)
{
    special method = find(vm, self, MPY_QSTR___len__);
    if (method.owner)
        return method.owner->length(vm, self);
    if (!method.found)
        mpy__raise_no_length(vm, self);
    mpy__obj result = call_alone(vm, method, self);
    if (MPY__LIKELY(mpy__is_small(result) && mpy__small_value(result) >= 0))
        return (uint64_t)mpy__small_value(result);
    bool is_negative = mpy__is_int(result) && mpy__compare(vm, MPY__OP_LESS, result, mpy__small(0));
    int64_t length = is_negative ? -1 : mpy__expect_int(vm, result);
    if (length < 0)
        mpy__raise(vm, &mpy__type_ValueError, "__len__() should return >= 0");
    if (!mpy__fits_small(length))
        mpy__raise(vm, &mpy__type_OverflowError, "__len__() is too large");
    return (uint64_t)length;
}

static bool instance_is_true(mpy_vm *vm, mpy__obj self)
{
    if (mpy__class_facts(vm, mpy__pointer_type(self))->is_always_true)
        return true;
    special method = find(vm, self, MPY_QSTR___bool__);
    if (!method.found)
        return instance_length(vm, self) != 0;
    mpy__obj truth = call_alone(vm, method, self);
    if (!mpy__is_bool(truth))
        mpy__raise(vm, &mpy__type_TypeError, "__bool__ should return bool, returned %s",
                   mpy__type_name_of(vm, truth));
    return truth == MPY__TRUE;
}

static mpy__obj instance_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    special method = find(vm, self, MPY_QSTR___call__);
    if (!method.found)
        mpy__raise_unable(vm, self, "is not callable");
    return mpy__method_call(vm, mpy__bind(vm, method.found, self, mpy__pointer_type(self)), args);
}

static mpy__obj instance_unary(mpy_vm *vm, mpy__unary_op op, mpy__obj self)
{
    special method = find(vm, self, mpy__unary_names[op]);
    return method.found ? call_alone(vm, method, self) : MPY__NOT_IMPLEMENTED;
}

static mpy__obj instance_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    special method = find(vm, self, mpy__binary_names[op]);
    return method.owner ? method.owner->compare(vm, op, self, other)
                        : call_with(vm, method, self, other);
}

static mpy__obj instance_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return call_with(vm, find(vm, self, mpy__binary_names[op]), self, other);
}

static mpy__obj instance_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return call_with(vm, find(vm, self, mpy__reflected_names[op]), self, other);
}

static bool instance_contains(mpy_vm *vm, mpy__obj self, mpy__obj item)
{
    special method = find(vm, self, MPY_QSTR___contains__);
    if (method.owner)
        return method.owner->contains(vm, self, item);
    if (method.found == MPY__NONE)
        mpy__raise_unable(vm, self, "is not a container");
    return method.found ? mpy__is_true(vm, call_with(vm, method, self, item))
                        : mpy__contains_by_iterating(vm, self, item);
}

static mpy__obj instance_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    special method = find(vm, self, MPY_QSTR___getitem__);
    if (!method.found)
        return mpy__get_item_of_class(vm, self, key);
    return method.owner ? method.owner->get_item(vm, self, key) : call_with(vm, method, self, key);
}

static void instance_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value)
{
    special method = find(vm, self, value ? MPY_QSTR___setitem__ : MPY_QSTR___delitem__);
    if (!method.found)
        mpy__raise_no_set_item(vm, self, value);
    if (method.owner)
        method.owner->set_item(vm, self, key, value);
    else
        mpy__call_found(vm, method.found, value ? 3 : 2, (mpy__obj[]){ self, key, value });
}

static mpy__obj instance_iter(mpy_vm *vm, mpy__obj self)
{
    special method = find(vm, self, MPY_QSTR___iter__);
    if (!method.found && find(vm, self, MPY_QSTR___getitem__).found)
        return mpy__iter_by_indexing(vm, self);
    if (!method.found && mpy__dialect_awaits_by_iterating(vm->dialect))
        method = find(vm, self, MPY_QSTR___await__);
    if (!method.found || method.found == MPY__NONE)
        mpy__raise_unable(vm, self, "is not iterable");
    mpy__obj iterator = call_alone(vm, method, self);
    if (!mpy__is_iterator(vm, iterator))
        mpy__raise_unable(vm, iterator, "is not an iterator");
    return iterator;
}

typedef struct advance {
    special method;
    mpy__obj iterator;
    mpy__obj item;
} advance;

static void call_next(mpy_vm *vm, void *context)
{
    advance *job = context;
    job->item = call_alone(vm, job->method, job->iterator);
}

static mpy__obj instance_next(mpy_vm *vm, mpy__obj self)
{
    advance job = { find(vm, self, MPY_QSTR___next__), self, MPY__NULL };
    if (!job.method.found)
        mpy__raise_unable(vm, self, "is not an iterator");
    mpy__obj stop = mpy__catch(vm, &mpy__type_StopIteration, call_next, &job);
    if (stop != MPY__NULL)
        vm->roots.stop_iteration = mpy__exception_value(stop);
    return job.item;
}

const mpy__type mpy__class_slots = {
    .type = &mpy__type_type,
    .flags = MPY__TYPE_CLASS | MPY__TYPE_SUBCLASSABLE,
    .operators = UINT64_MAX,
    .print = instance_print,
    .hash = instance_hash,
    .is_true = instance_is_true,
    .call = instance_call,
    .unary = instance_unary,
    .compare = instance_compare,
    .binary = instance_binary,
    .reflected = instance_reflected,
    .length = instance_length,
    .contains = instance_contains,
    .get_item = instance_get_item,
    .set_item = instance_set_item,
    .iter = instance_iter,
    .next = instance_next,
};
