/* Special methods: their names, and the slots of built-in types dressed up as such. */
#pragma once

#include "runtime/object.h"

MPY__DECLARE_TYPE(slot_wrapper);

/* Such as list.__len__. */
typedef struct mpy__slot_wrapper {
    const mpy__type *type;
    const mpy__type *owner;
    uint32_t name;
    uint8_t slot;
    uint8_t op;
    struct mpy__slot_wrapper *next; /* In its bucket of those that the VM has made. */
} mpy__slot_wrapper;

/* The built-in type whose slot `found` stands for under that very `name`, or NULL. */
MPY__INLINE const mpy__type *mpy__slot_owner(mpy__obj found, mpy__obj name)
{
    const mpy__slot_wrapper *wrapper = mpy__pointer(found);
    return mpy__is_exactly(found, &mpy__type_slot_wrapper) && wrapper->name == name ? wrapper->owner
                                                                                    : NULL;
}

/* What the slots of a built-in `type` offer under `name`, or MPY__NULL. */
mpy__obj mpy__special_method(mpy_vm *vm, const mpy__type *type, mpy__obj name);

/* Appends the names of all that they offer to a list. */
void mpy__special_method_names(mpy_vm *vm, const mpy__type *type, mpy__obj list);

#pragma GCC visibility push(hidden)
extern const uint32_t mpy__unary_names[MPY__OP_ABS + 1];
extern const uint32_t mpy__binary_names[MPY__OP_DIVMOD + 1];
extern const uint32_t mpy__reflected_names[MPY__OP_DIVMOD + 1];
#pragma GCC visibility pop

/* What the protocol does for a type without the slot. */
int64_t mpy__identity_hash(mpy_vm *vm, mpy__obj value);
void mpy__print_address(mpy_vm *vm, mpy__obj value, mpy__writer *out);
bool mpy__contains_by_iterating(mpy_vm *vm, mpy__obj container, mpy__obj item);
mpy__obj mpy__iter_by_indexing(mpy_vm *vm, mpy__obj sequence);
mpy__obj mpy__get_item_of_class(mpy_vm *vm, mpy__obj container, mpy__obj key);
bool mpy__is_iterator(mpy_vm *vm, mpy__obj value);

/* "'int' object " and then `complaint`. */
MPY__RAISES void mpy__raise_unable(mpy_vm *vm, mpy__obj value, const char *complaint);
MPY__RAISES void mpy__raise_unhashable(mpy_vm *vm, mpy__obj value);
MPY__RAISES void mpy__raise_no_length(mpy_vm *vm, mpy__obj value);
MPY__RAISES void mpy__raise_no_set_item(mpy_vm *vm, mpy__obj container, mpy__obj value);
