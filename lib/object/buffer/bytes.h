/* bytes, which is an mpy__string, and the mutable buffers: bytearray, array and memoryview. */
#pragma once

#include "object/text/str.h"

MPY__DECLARE_TYPE(bytes);
MPY__DECLARE_TYPE(bytearray);
MPY__DECLARE_TYPE(array);
MPY__DECLARE_TYPE(memoryview);

MPY__INLINE bool mpy__is_bytes(mpy__obj value)
{
    return mpy__has_layout(value, MPY__LAYOUT_BYTES);
}

mpy__obj mpy__bytes_new(mpy_vm *vm, mpy__text contents);

/* Zero bytes, to be filled in before anything else sees them. */
mpy__string *mpy__bytes_allocate(mpy_vm *vm, size_t size);

/* array.typecodes */
#define MPY__ARRAY_TYPECODES "bBuwhHiIlLqQfd"

/* The layout of bytearray and array. */
typedef struct mpy__array {
    const mpy__type *type;
    uint8_t *bytes; /* Never NULL. */
    size_t count;   /* In elements. */
    uint64_t capacity : 55;
    uint64_t is_borrowed : 1; /* `bytes` are another's: see mpy__bytearray_borrow(). */
    uint64_t typecode : 8;
    void *owner; /* The allocation that `bytes` lie in, not always at its start. */
} mpy__array;

mpy__obj mpy__bytearray_new(mpy_vm *vm, mpy__text contents);

/* One that shares the bytes of a writable `view` until it outgrows them. */
mpy__obj mpy__bytearray_borrow(mpy_vm *vm, const mpy__view *view);

mpy__obj mpy__memoryview_new(mpy_vm *vm, const mpy__view *view);

/* mpy__try_view() and mpy__expect_view(), but where the dialect says so a str gives its UTF-8. */
bool mpy__try_data_view(mpy_vm *vm, mpy__obj value, mpy__view *view);
mpy__view mpy__expect_data_view(mpy_vm *vm, mpy__obj value);
