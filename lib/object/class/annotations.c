/*
 * The annotations of classes and modules. A class keeps them under names of their own, as in
 * CPython, so that looking up __annotations__ in a subclass or an instance does not find them.
 */
#include "object/class/annotations.h"

#include "object/class/lookup.h"
#include "object/container/dict.h"

mpy__obj mpy__evaluate_annotations(mpy_vm *vm, mpy__obj annotate)
{
    if (annotate == MPY__NULL || !mpy__is_callable(vm, annotate))
        return MPY__OBJ(mpy__dict_new(vm, 0));
    mpy__obj format = mpy__small(MPY__FORMAT_VALUE);
    mpy__obj annotations = mpy__call(vm, annotate, 1, &format);
    if (!mpy__is_dict(annotations))
        mpy__raise(vm, &mpy__type_TypeError, "__annotate__ returned non-dict of type '%s'",
                   mpy__type_name_of(vm, annotations));
    return annotations;
}

mpy__obj mpy__expect_annotate(mpy_vm *vm, mpy__obj value)
{
    if (value == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "__annotate__ cannot be deleted");
    if (value != MPY__NONE && !mpy__is_callable(vm, value))
        mpy__raise(vm, &mpy__type_TypeError, "__annotate__ must be callable or None");
    return value;
}

/* What the class's body gave `name`, or else what is kept for it under `key`. */
static mpy__obj own_member(mpy_vm *vm, mpy__class *self, mpy__obj name, mpy__obj key)
{
    mpy__obj value = mpy__dict_get(vm, self->members, name);
    if (value != MPY__NULL)
        return mpy__method_object(vm, mpy__bind(vm, value, MPY__NULL, &self->type));
    return mpy__dict_get(vm, self->members, key);
}

mpy__obj mpy__class_get_annotations(mpy_vm *vm, mpy__class *self, mpy__obj name)
{
    if (name == MPY_QSTR___annotate__) {
        mpy__obj annotate = own_member(vm, self, name, MPY_QSTR___annotate_func__);
        return annotate ? annotate : MPY__NONE;
    }
    mpy__obj annotations = own_member(vm, self, name, MPY_QSTR___annotations_cache__);
    if (annotations == MPY__NULL) {
        annotations = mpy__evaluate_annotations(
            vm, mpy__class_get_annotations(vm, self, MPY_QSTR___annotate__));
        mpy__class_set(vm, self, MPY_QSTR___annotations_cache__, annotations);
    }
    return annotations;
}

bool mpy__class_set_annotations(mpy_vm *vm, mpy__class *self, mpy__obj name, mpy__obj value)
{
    if (name == MPY_QSTR___annotate__) {
        mpy__class_set(vm, self, MPY_QSTR___annotate_func__, mpy__expect_annotate(vm, value));
        if (value != MPY__NONE)
            mpy__class_set(vm, self, MPY_QSTR___annotations_cache__, MPY__NULL);
        return true;
    }
    bool was_cached = mpy__class_set(vm, self, MPY_QSTR___annotations_cache__, MPY__NULL);
    if (!mpy__class_set(vm, self, name, value) && !was_cached)
        return false;
    mpy__class_set(vm, self, MPY_QSTR___annotate_func__, MPY__NULL);
    mpy__class_set(vm, self, MPY_QSTR___annotate__, MPY__NULL);
    return true;
}

mpy__obj mpy__module_get_annotations(mpy_vm *vm, mpy__dict *globals, mpy__obj name)
{
    if (name == MPY_QSTR___annotate__)
        return MPY__NONE;
    mpy__obj annotations =
        mpy__evaluate_annotations(vm, mpy__dict_get(vm, globals, MPY_QSTR___annotate__));
    mpy__dict_set(vm, globals, name, annotations);
    return annotations;
}
