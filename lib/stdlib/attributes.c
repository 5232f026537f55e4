/* Attributes that a script sets on an object of a built-in type. */
#include "stdlib/attributes.h"

#include "object/container/dict.h"

static bool keeps_its_own(mpy__obj object)
{
    return mpy__pointer_type(object)->flags & MPY__TYPE_CLASS;
}

static mpy__dict *dict_at(mpy_vm *vm, mpy__dict **attributes)
{
    if (!*attributes)
        MPY__STORE(vm, *attributes, mpy__dict_new(vm, 0));
    return *attributes;
}

mpy__obj mpy__attributes_get(mpy_vm *vm, mpy__obj object, mpy__dict **attributes, mpy__obj name)
{
    if (keeps_its_own(object))
        return MPY__NULL;
    if (name == MPY_QSTR___dict__)
        return MPY__OBJ(dict_at(vm, attributes));
    return *attributes ? mpy__dict_get(vm, *attributes, name) : MPY__NULL;
}

bool mpy__attributes_set(mpy_vm *vm, mpy__obj object, mpy__dict **attributes, mpy__obj name,
                         mpy__obj value)
{
    if (keeps_its_own(object) || name == MPY_QSTR___class__)
        return false;
    if (name == MPY_QSTR___dict__ && !value)
        mpy__raise(vm, &mpy__type_TypeError, "cannot delete __dict__");
    if (!value)
        return *attributes && mpy__dict_remove(vm, *attributes, name);
    if (name == MPY_QSTR___dict__)
        MPY__STORE(vm, *attributes, mpy__expect(vm, value, &mpy__type_dict));
    else
        mpy__dict_set(vm, dict_at(vm, attributes), name, value);
    return true;
}
