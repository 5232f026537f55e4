/* Hashing, equality and order as containers use them, with short paths for the usual keys. */
#pragma once

#include "object/container/sequence.h"
#include "object/number/float.h"
#include "object/text/str.h"

/* Marks a removed entry. No hash is this: see mpy__valid_hash(). */
#define MPY__REMOVED_HASH INT64_MIN

/* Each bit of `bits` reaches each of the result's. */
MPY__INLINE uint32_t mpy__scramble(uint64_t bits)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    bits *= golden_ratio;
    return (uint32_t)((bits ^ bits >> 32) * golden_ratio >> 32);
}

int64_t mpy__tuple_hash(mpy_vm *vm, mpy__obj tuple);

/* As mpy__hash(), but the error for a mutable container says what it was to be used as. */
int64_t mpy__hash_for_use(mpy_vm *vm, mpy__obj key, const char *use);

/* The same, with the common kinds of key inline. `use` may be NULL. */
MPY__INLINE int64_t mpy__key_hash(mpy_vm *vm, mpy__obj key, const char *use)
{
    if (mpy__is_small(key))
        return mpy__small_hash(mpy__small_value(key));
    if (mpy__is_exact_str(key))
        return mpy__str_hash(vm, key);
    return mpy__is_exactly(key, &mpy__type_tuple) ? mpy__tuple_hash(vm, key)
                                                  : mpy__hash_for_use(vm, key, use);
}

MPY__INLINE int64_t mpy__dict_key_hash(mpy_vm *vm, mpy__obj key)
{
    return mpy__key_hash(vm, key, "a dict key");
}

MPY__INLINE int64_t mpy__set_element_hash(mpy_vm *vm, mpy__obj key)
{
    return mpy__key_hash(vm, key, "a set element");
}

/* Whether two keys are equal in a way that takes no Python code to see. False proves nothing. */
bool mpy__keys_plainly_equal(mpy_vm *vm, mpy__obj left, mpy__obj right);

bool mpy__key_equal_slowly(mpy_vm *vm, mpy__obj left, mpy__obj right);

/* As mpy__equal(). */
MPY__INLINE bool mpy__key_equal(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    return left == right ||
           (!mpy__is_small(left & right) && mpy__key_equal_slowly(vm, left, right));
}

bool mpy__key_compare_slowly(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right);

/* As mpy__compare(), where `op` is MPY__OP_LESS or MPY__OP_GREATER. */
MPY__INLINE bool mpy__key_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    if (mpy__is_small(left & right))
        return op == MPY__OP_LESS ? (int64_t)left < (int64_t)right : (int64_t)left > (int64_t)right;
    return mpy__key_compare_slowly(vm, op, left, right);
}

MPY__INLINE bool mpy__key_less(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    return mpy__key_compare(vm, MPY__OP_LESS, left, right);
}
