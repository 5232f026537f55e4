/* Classes made at run time, and the descriptors that go into them. */
#pragma once

#include "runtime/object.h"

MPY__DECLARE_TYPE(property);
MPY__DECLARE_TYPE(staticmethod);
MPY__DECLARE_TYPE(classmethod);
MPY__DECLARE_TYPE(super);
MPY__DECLARE_TYPE(bound_method);
MPY__DECLARE_TYPE(mapping_proxy);

mpy__obj mpy__mapping_proxy_new(mpy_vm *vm, mpy__obj mapping);

/* isinstance() and issubclass(), with all their hooks. */
bool mpy__check_instance(mpy_vm *vm, mpy__obj value, mpy__obj classes);
bool mpy__check_subclass(mpy_vm *vm, mpy__obj type, mpy__obj classes);

/* type.__instancecheck__() and type.__subclasscheck__() */
mpy__obj mpy__instancecheck_method(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__subclasscheck_method(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* `Outer.Name`, for messages. */
const char *mpy__qualified_type_name(mpy_vm *vm, const mpy__type *type);

/* Writes `module.Outer.Name`, as far as the dialect shows that. */
void mpy__write_type_name(mpy_vm *vm, const mpy__type *type, mpy__writer *out);

/* type(name, bases, members), where `bases` is a tuple. The members are copied. */
const mpy__type *mpy__class_new(mpy_vm *vm, mpy__obj name, mpy__obj bases, mpy__dict *members);

/* Its two halves. The second calls __set_name__, and __init_subclass__ with `keywords`. */
const mpy__type *mpy__class_make(mpy_vm *vm, const mpy__type *metaclass, mpy__obj name,
                                 mpy__obj bases, mpy__dict *members);
void mpy__class_announce(mpy_vm *vm, const mpy__type *type, const mpy__args *keywords);

/* The most derived of `metaclass` and the types of the classes in the tuple `bases`. */
const mpy__type *mpy__class_metaclass(mpy_vm *vm, const mpy__type *metaclass, mpy__obj bases);

/* A callable that passes `self` to `function` as a first argument. */
mpy__obj mpy__bound_method_new(mpy_vm *vm, mpy__obj function, mpy__obj self);
mpy__obj mpy__staticmethod_new(mpy_vm *vm, mpy__obj function);

/* A read-only attribute of a subclass of tuple: its item at `index`. */
mpy__obj mpy__tuple_field_new(mpy_vm *vm, size_t index);
