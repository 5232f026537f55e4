/* Decoding the fields of a descriptor, and measuring them. */
#include "stdlib/uctypes/descriptor.h"

#include "object/buffer/typecode.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"

static MPY__RAISES void raise_malformed(mpy_vm *vm)
{
    mpy__raise(vm, &mpy__type_TypeError, "syntax error in uctypes descriptor");
}

static uint32_t bits_of(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_small(value))
        raise_malformed(vm);
    return (uint32_t)mpy__small_value(value) & INT32_MAX;
}

static uint32_t below_bit(uint32_t bits, unsigned bit)
{
    return bits & ((1U << bit) - 1);
}

static mpy__scalar scalar_of(uint32_t bits)
{
    static const char typecodes[] = "BbHhIiQqBbHhIifd";
    enum { FIRST_BIT_FIELD = 8, FIRST_FLOAT = 14 };
    uint32_t type = bits >> MPY__SCALAR_SHIFT;
    return (mpy__scalar){
        .typecode = typecodes[type],
        .size = (uint8_t)mpy__typecode_size(typecodes[type]),
        .is_bit_field = type >= FIRST_BIT_FIELD && type < FIRST_FLOAT,
        .bit_position = (uint8_t)below_bit(bits >> MPY__BIT_POSITION_SHIFT, 5),
        .bit_length = (uint8_t)below_bit(bits >> MPY__BIT_LENGTH_SHIFT, 5),
    };
}

static mpy__field read_scalar(uint32_t bits)
{
    mpy__scalar scalar = scalar_of(bits);
    unsigned offset_bits = scalar.is_bit_field ? MPY__BIT_POSITION_SHIFT : MPY__SCALAR_SHIFT;
    return (mpy__field){ MPY__SCALAR_FIELD, scalar, .offset = below_bit(bits, offset_bits) };
}

/*
 * (offset, members)
 * (offset | PTR, type)              (offset | PTR, members)
 * (offset | ARRAY, count | type)    (offset | ARRAY, count, members)
 */
static mpy__field read_aggregate(mpy_vm *vm, const mpy__tuple *parts)
{
    if (parts->count < 2)
        raise_malformed(vm);
    uint32_t head = bits_of(vm, parts->items[0]);
    mpy__field field = { .kind = (mpy__field_kind)(head >> MPY__KIND_SHIFT),
                         .offset = below_bit(head, MPY__KIND_SHIFT) };
    bool is_array = field.kind == MPY__ARRAY_FIELD;
    if (field.kind == MPY__SCALAR_FIELD || parts->count > (is_array ? 3 : 2))
        raise_malformed(vm);
    if (is_array)
        field.count = below_bit(bits_of(vm, parts->items[1]), MPY__SCALAR_SHIFT);
    mpy__obj last = parts->items[parts->count - 1];
    if (field.kind == MPY__STRUCT_FIELD || parts->count == 3 || !mpy__is_small(last)) {
        field.members = last;
    } else {
        field.scalar = scalar_of(bits_of(vm, last));
        field.scalar.is_bit_field = false; /* Those bits are part of the count here. */
    }
    return field;
}

mpy__field mpy__field_read(mpy_vm *vm, mpy__obj description)
{
    return mpy__is_tuple(description) ? read_aggregate(vm, mpy__pointer(description))
                                      : read_scalar(bits_of(vm, description));
}

mpy__field mpy__field_of_descriptor(mpy_vm *vm, mpy__obj descriptor)
{
    return mpy__is_tuple(descriptor)
               ? read_aggregate(vm, mpy__pointer(descriptor))
               : (mpy__field){ .kind = MPY__STRUCT_FIELD, .members = descriptor };
}

static const mpy__dict *members_of(mpy_vm *vm, const mpy__field *structure)
{
    if (structure->kind != MPY__STRUCT_FIELD)
        mpy__raise(vm, &mpy__type_TypeError, "an array or a pointer has no fields");
    if (!mpy__is_dict(structure->members))
        raise_malformed(vm);
    return mpy__pointer(structure->members);
}

mpy__field mpy__field_named(mpy_vm *vm, const mpy__field *structure, mpy__obj name)
{
    mpy__obj description = mpy__dict_get(vm, members_of(vm, structure), name);
    if (description == MPY__NULL)
        mpy__raise_value(vm, &mpy__type_KeyError, name);
    return mpy__field_read(vm, description);
}

typedef struct extent {
    size_t size;
    size_t alignment;
} extent;

static extent measure(mpy_vm *vm, const mpy__field *field, int64_t layout);

static size_t checked_size(mpy_vm *vm, size_t start, size_t count, size_t item_size)
{
    size_t size = mpy__array_size(start, count, item_size);
    if (size > MPY__MAX_COUNT / 2)
        mpy__raise(vm, &mpy__type_OverflowError, "structure is too large");
    return size;
}

static extent measure_structure(mpy_vm *vm, const mpy__dict *members, int64_t layout)
{
    extent whole = { 0, 1 };
    size_t position = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(members, &position));) {
        mpy__charge(vm, 2);
        mpy__field member = mpy__field_read(vm, entry->value);
        extent part = measure(vm, &member, layout);
        whole.size = MPY__MAX(whole.size, checked_size(vm, member.offset, 1, part.size));
        whole.alignment = MPY__MAX(whole.alignment, part.alignment);
    }
    if (layout == MPY__NATIVE_LAYOUT)
        whole.size += -whole.size % whole.alignment;
    return whole;
}

static extent measure(mpy_vm *vm, const mpy__field *field, int64_t layout)
{
    mpy__check_stack(vm);
    if (field->kind == MPY__SCALAR_FIELD)
        return (extent){ field->scalar.size, field->scalar.size };
    if (field->kind == MPY__POINTER_FIELD)
        return (extent){ sizeof(void *), sizeof(void *) };
    if (field->kind == MPY__STRUCT_FIELD)
        return measure_structure(vm, members_of(vm, field), layout);
    mpy__field element = mpy__field_element(field);
    extent each = measure(vm, &element, layout);
    return (extent){ checked_size(vm, 0, field->count, each.size), each.alignment };
}

size_t mpy__field_size(mpy_vm *vm, const mpy__field *field, int64_t layout)
{
    return measure(vm, field, layout).size;
}
