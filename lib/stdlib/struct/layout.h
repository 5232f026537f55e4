/* A format of the struct module once it has been read, and moving values in and out of its bytes.
 */
#pragma once

#include "runtime/object.h"

/* One code of a format, with its count. */
typedef struct mpy__struct_field {
    size_t offset;
    size_t size;   /* Of one value. */
    size_t values; /* How many it holds. */
    char code;
    bool is_swapped;
} mpy__struct_field;

typedef struct mpy__struct_layout {
    size_t size;
    size_t values;
    size_t count;
    mpy__struct_field *fields;
} mpy__struct_layout;

/* `format` is a str or bytes. The fields go in `room` if it has enough, and otherwise in the heap.
 */
mpy__struct_layout mpy__struct_read(mpy_vm *vm, mpy__obj format, mpy__struct_field *room,
                                    size_t room_count);

/* `bytes` are zeroed, and out of reach of the Python code that converting a value may run. */
void mpy__struct_pack(mpy_vm *vm, const mpy__struct_layout *layout, size_t count,
                      const mpy__obj *values, char *bytes);

/* A tuple of the values. */
mpy__obj mpy__struct_unpack(mpy_vm *vm, const mpy__struct_layout *layout, const uint8_t *bytes);

/* struct.error */
const mpy__type *mpy__struct_error(mpy_vm *vm);
