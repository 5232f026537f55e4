/*
 * Reading the descriptors of uctypes: ints for scalars, tuples for the rest, dicts for structures.
 * A script can change a dict at any time, so nothing that was read from one is trusted later.
 */
#pragma once

#include "runtime/object.h"

enum { MPY__LITTLE_ENDIAN_LAYOUT, MPY__BIG_ENDIAN_LAYOUT, MPY__NATIVE_LAYOUT };

/*
 * The ints are signed and have 31 bits. Programs print and store them, so they are the same as on a
 * board: the top four bits are a scalar's type, and the top two of a tuple's first item its kind.
 */
enum {
    MPY__SCALAR_SHIFT = 27,
    MPY__KIND_SHIFT = 29,
    MPY__BIT_POSITION_SHIFT = 17,
    MPY__BIT_LENGTH_SHIFT = 22,
};

typedef enum mpy__field_kind {
    MPY__STRUCT_FIELD,
    MPY__POINTER_FIELD,
    MPY__ARRAY_FIELD,
    MPY__SCALAR_FIELD,
} mpy__field_kind;

typedef struct mpy__scalar {
    char typecode;
    uint8_t size;
    bool is_bit_field;
    uint8_t bit_position;
    uint8_t bit_length;
} mpy__scalar;

typedef struct mpy__field {
    mpy__field_kind kind;
    mpy__scalar scalar; /* Itself or its elements, if it has no `members`. */
    size_t offset;
    size_t count;     /* Of an array. */
    mpy__obj members; /* What should be the dict of it or its elements, or MPY__NULL. */
} mpy__field;

/* From a value in a descriptor's dict. Raises TypeError. */
mpy__field mpy__field_read(mpy_vm *vm, mpy__obj description);

/* From a whole descriptor. One that is not a tuple is checked only when it is used. */
mpy__field mpy__field_of_descriptor(mpy_vm *vm, mpy__obj descriptor);

/* The member of a structure, or KeyError. */
mpy__field mpy__field_named(mpy_vm *vm, const mpy__field *structure, mpy__obj name);

/* An element of an array, or the target of a pointer. */
static inline mpy__field mpy__field_element(const mpy__field *field)
{
    return (mpy__field){ .kind = field->members ? MPY__STRUCT_FIELD : MPY__SCALAR_FIELD,
                         .scalar = field->scalar,
                         .members = field->members };
}

size_t mpy__field_size(mpy_vm *vm, const mpy__field *field, int64_t layout);
