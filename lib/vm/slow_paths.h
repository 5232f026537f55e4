/* What the interpreter calls when an instruction is rare, or its fast path does not apply. */
#pragma once

#include "object/class/lookup.h"
#include "vm/continuation.h"
#include "vm/introspect/introspect.h"
#include "vm/variables.h"

/*
 * These do the instruction in general, and specialise it for next time. For a property, getting
 * gives MPY__NULL and setting gives true: they have pushed its frame.
 */
mpy__obj mpy__execute_get_variable(mpy_vm *vm, mpy__instruction *instruction);
void mpy__execute_set_variable(mpy_vm *vm, mpy__instruction *instruction, mpy__obj value);
mpy__obj mpy__execute_get_attr(mpy_vm *vm, mpy__instruction *instruction, mpy__obj object);
mpy__method mpy__execute_get_method(mpy_vm *vm, mpy__instruction *instruction, mpy__obj object);
mpy__method mpy__execute_get_super(mpy_vm *vm, mpy__instruction *instruction, mpy__obj passed,
                                   mpy__obj object);
bool mpy__execute_set_attr(mpy_vm *vm, mpy__instruction *instruction, mpy__obj object,
                           mpy__obj value);

/* For a CALL that is about to make an instance of a built-in type. */
void mpy__specialise_making(mpy__instruction *instruction, mpy__obj type);

/* For a call that is about to give `count` arguments to a built-in function. */
void mpy__specialise_call(mpy__instruction *instruction, mpy__obj builtin, size_t count);

/* For an instance of a class, and no module. NULL if it has a shape, or no attributes yet. */
MPY__INLINE mpy__dict *mpy__attribute_dict(mpy_vm *vm, mpy__obj object)
{
    const mpy__instance *self = mpy__pointer(object);
    if (MPY__LIKELY(self->type->layout == MPY__LAYOUT_INSTANCE))
        return self->shape ? NULL : self->dict;
    return self->type->layout == MPY__LAYOUT_EXCEPTION ? mpy__exception_of(object)->attributes
                                                       : mpy__tail_of(vm, object)->attributes;
}

/* Getting and setting one name have entries apart. */
MPY__INLINE mpy__shared_cache *mpy__shared_cache_at(const mpy_vm *vm, const mpy__shape *shape,
                                                    uint32_t name, bool is_store)
{
    uint32_t mixed = ((uint32_t)(uintptr_t)shape ^ name) * 0x9E3779B1;
    return &vm->roots.shared_caches[(mixed >> (32 - MPY__SHARED_CACHE_BITS)) ^ is_store];
}

/* What is known of the instruction's name on `object`, or NULL. No name matches an unused entry. */
MPY__INLINE const mpy__shared_cache *mpy__shared_cache_find(const mpy_vm *vm,
                                                            const mpy__instruction *instruction,
                                                            mpy__obj object, bool is_store)
{
    if (!mpy__has_layout(object, MPY__LAYOUT_INSTANCE) || !vm->roots.shared_caches)
        return NULL;
    const mpy__shape *shape = ((const mpy__instance *)mpy__pointer(object))->shape;
    const mpy__shared_cache *entry = mpy__shared_cache_at(vm, shape, instruction->c, is_store);
    return MPY__LIKELY(entry->shape == shape && entry->name == instruction->c &&
                       entry->version == mpy__pointer_type(object)->version)
               ? entry
               : NULL;
}

/* The dict that an instruction's variable is looked for in first. */
MPY__INLINE mpy__dict *mpy__variables_of(const mpy__frame *frame,
                                         const mpy__instruction *instruction)
{
    return mpy__instruction_has(instruction, MPY__USES_NAMES) ? frame->names
                                                              : frame->function->globals;
}

/* As mpy__begin_call(), with arguments from the running frame's registers. */
mpy__obj mpy__execute_call(mpy_vm *vm, mpy__obj callable, const uint32_t *registers, size_t count,
                           mpy__keyword_call keywords);

/* These push the frame of a special method that is plain Python, or else return false. */
bool mpy__begin_set_item(mpy_vm *vm, mpy__obj instance, mpy__obj key, mpy__obj value);
bool mpy__begin_operator(mpy_vm *vm, mpy__binary_op op, mpy__obj instance, mpy__obj right);

/* Does calling a class of this metaclass just make an instance? */
MPY__INLINE bool mpy__is_called_as_type(mpy_vm *vm, const mpy__type *metaclass)
{
    return metaclass == &mpy__type_type || !mpy__class_facts(vm, metaclass)->has_call;
}

/* The __init__ of a type whose instances need nothing else. Otherwise MPY__NULL. */
MPY__INLINE mpy__obj mpy__plain_initialiser(mpy_vm *vm, mpy__obj object)
{
    const mpy__type *type = mpy__pointer(object);
    if (type->layout != MPY__LAYOUT_INSTANCE || !mpy__is_called_as_type(vm, type->type))
        return MPY__NULL;
    const mpy__facts *facts = mpy__class_facts(vm, type);
    return facts->has_new || facts->is_abstract ? MPY__NULL : facts->init;
}

/* The arguments in the `slots` of a *_VAR_KW opcode, from the first positional one, expanded. */
mpy__args mpy__spread_arguments(mpy_vm *vm, const mpy__obj *slots, uint32_t operand);

/* container[start:stop:step]. A `value` of MPY__NULL deletes. */
mpy__obj mpy__execute_get_slice(mpy_vm *vm, mpy__obj container, const mpy__obj bounds[3]);
void mpy__execute_set_slice(mpy_vm *vm, mpy__obj container, const mpy__obj bounds[3],
                            mpy__obj value);

/* As one of the BUILD_ instructions that list no registers. */
mpy__obj mpy__build(mpy_vm *vm, mpy__op op, size_t count, const mpy__obj *items);

/* As UNPACK_SEQUENCE and UNPACK_EX: the last item goes to `slots[0]`. */
void mpy__unpack(mpy_vm *vm, mpy__obj iterable, size_t count, mpy__obj *slots);
void mpy__unpack_starred(mpy_vm *vm, mpy__obj iterable, uint32_t operand, mpy__obj *slots);

/* What `raise value from cause` raises. */
mpy__obj mpy__exception_with_cause(mpy_vm *vm, mpy__obj value, mpy__obj cause);

/* What a bare `raise` raises. */
mpy__obj mpy__exception_to_reraise(mpy_vm *vm);
