/* isinstance() and issubclass(), which a class can answer for itself. */
#include "object/class/lookup.h"
#include "object/class/type_hint.h"
#include "object/container/sequence.h"

static bool is_subtype(mpy_vm *vm, const mpy__type *type, mpy__obj ancestor)
{
    if (type->flags & MPY__TYPE_CLASS)
        mpy__charge_later(vm, ((const mpy__class *)type)->mro->count / 256);
    return mpy__is_subtype(type, mpy__pointer(ancestor));
}

/* A proxy or a mock counts also as the class that its __class__ names. */
static bool is_instance(mpy_vm *vm, mpy__obj value, mpy__obj ancestor)
{
    const mpy__type *type = mpy__type_of(value);
    if (is_subtype(vm, type, ancestor))
        return true;
    if (!(type->flags & MPY__TYPE_CLASS) || !mpy__class_facts(vm, type)->may_claim_a_class)
        return false;
    mpy__obj claimed = mpy__find_attr(vm, value, MPY_QSTR___class__);
    return claimed && mpy__is_type(claimed) && is_subtype(vm, mpy__pointer(claimed), ancestor);
}

static bool is_subclass(mpy_vm *vm, mpy__obj type, mpy__obj ancestor)
{
    if (!mpy__is_type(type))
        mpy__raise(vm, &mpy__type_TypeError, "issubclass() arg 1 must be a class");
    return is_subtype(vm, mpy__pointer(type), ancestor);
}

mpy__obj mpy__instancecheck_method(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_type);
    return mpy__bool(is_instance(vm, argv[1], argv[0]));
}

mpy__obj mpy__subclasscheck_method(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_type);
    return mpy__bool(is_subclass(vm, argv[1], argv[0]));
}

typedef bool (*check_fn)(mpy_vm *vm, mpy__obj value, mpy__obj classes);

/* For `classes` that is no plain type: a tuple, or something with the method `hook`. */
static bool ask(mpy_vm *vm, check_fn check, mpy__obj hook, mpy__obj value, mpy__obj classes)
{
    mpy__check_stack(vm);
    if (mpy__is_exactly(classes, &mpy__type_union))
        classes = MPY__OBJ(((const mpy__type_hint *)mpy__pointer(classes))->arguments);
    if (mpy__is_tuple(classes)) {
        const mpy__tuple *tuple = mpy__pointer(classes);
        mpy__charge(vm, tuple->count);
        for (size_t i = 0; i < tuple->count; i++)
            if (check(vm, value, tuple->items[i]))
                return true;
        return false;
    }
    mpy__obj answer = mpy__call_special(vm, classes, hook, 1, &value);
    if (answer == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError,
                   check == mpy__check_instance
                       ? "isinstance() arg 2 must be a type, a tuple of types, or a union"
                       : "issubclass() arg 2 must be a class, a tuple of classes, or a union");
    return mpy__is_true(vm, answer);
}

bool mpy__check_instance(mpy_vm *vm, mpy__obj value, mpy__obj classes)
{
    if (mpy__is_exactly(classes, &mpy__type_type))
        return is_instance(vm, value, classes);
    return MPY__OBJ(mpy__type_of(value)) == classes ||
           ask(vm, mpy__check_instance, MPY_QSTR___instancecheck__, value, classes);
}

bool mpy__check_subclass(mpy_vm *vm, mpy__obj type, mpy__obj classes)
{
    return mpy__is_exactly(classes, &mpy__type_type)
               ? is_subclass(vm, type, classes)
               : ask(vm, mpy__check_subclass, MPY_QSTR___subclasscheck__, type, classes);
}
