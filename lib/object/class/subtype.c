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

/* Any object whose __bases__ is a tuple passes for a class. This gives that tuple, or NULL. */
static const mpy__tuple *claimed_bases(mpy_vm *vm, mpy__obj value)
{
    mpy__obj bases = mpy__find_attr(vm, value, MPY_QSTR___bases__);
    return bases && mpy__is_tuple(bases) ? mpy__pointer(bases) : NULL;
}

static bool claims_ancestor(mpy_vm *vm, mpy__obj value, mpy__obj ancestor)
{
    mpy__check_stack(vm);
    mpy__charge(vm, 1);
    if (value == ancestor)
        return true;
    const mpy__tuple *bases = claimed_bases(vm, value);
    for (size_t i = 0; bases && i < bases->count; i++)
        if (claims_ancestor(vm, bases->items[i], ancestor))
            return true;
    return false;
}

/* A proxy or a mock counts also as the class that its __class__ names. */
static bool is_instance(mpy_vm *vm, mpy__obj value, mpy__obj ancestor)
{
    const mpy__type *type = mpy__type_of(value);
    if (is_subtype(vm, type, ancestor))
        return true;
    if (type->shown_subtype)
        return MPY__OBJ(type->shown_subtype(vm, value)) == ancestor;
    if (!(type->flags & MPY__TYPE_CLASS) || !mpy__class_facts(vm, type)->may_claim_a_class)
        return false;
    mpy__obj claimed = mpy__find_attr(vm, value, MPY_QSTR___class__);
    return claimed && mpy__is_type(claimed) && is_subtype(vm, mpy__pointer(claimed), ancestor);
}

static bool is_subclass(mpy_vm *vm, mpy__obj type, mpy__obj ancestor)
{
    if (mpy__is_type(type) && mpy__is_type(ancestor))
        return is_subtype(vm, mpy__pointer(type), ancestor);
    if (!claimed_bases(vm, type))
        mpy__raise(vm, &mpy__type_TypeError, "issubclass() arg 1 must be a class");
    if (!claimed_bases(vm, ancestor))
        mpy__raise(vm, &mpy__type_TypeError,
                   "issubclass() arg 2 must be a class, a tuple of classes, or a union");
    return claims_ancestor(vm, type, ancestor);
}

/* For an `ancestor` that is no type. */
static bool claims_to_be(mpy_vm *vm, mpy__obj value, mpy__obj ancestor)
{
    if (!claimed_bases(vm, ancestor))
        mpy__raise(vm, &mpy__type_TypeError,
                   "isinstance() arg 2 must be a type, a tuple of types, or a union");
    mpy__obj claimed = mpy__find_attr(vm, value, MPY_QSTR___class__);
    return claimed && claims_ancestor(vm, claimed, ancestor);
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
    if (answer != MPY__NULL)
        return mpy__is_true(vm, answer);
    return check == mpy__check_instance ? claims_to_be(vm, value, classes)
                                        : is_subclass(vm, value, classes);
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
