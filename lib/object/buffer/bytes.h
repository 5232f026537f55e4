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

/* The layout of bytearray and array. */
typedef struct mpy__array {
    const mpy__type *type;
    uint8_t *bytes; /* Never NULL. */
    size_t count;   /* In elements. */
    size_t capacity : 56;
    size_t typecode : 8;
} mpy__array;

mpy__obj mpy__bytearray_new(mpy_vm *vm, mpy__text contents);

typedef struct mpy__memoryview {
    const mpy__type *type;
    uint8_t *bytes;
    size_t count : 55; /* In elements. */
    size_t writable : 1;
    size_t typecode : 8;
    void *owner;
} mpy__memoryview;

mpy__obj mpy__memoryview_new(mpy_vm *vm, const mpy__view *view);
