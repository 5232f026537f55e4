/* The uctypes module. Every access to memory goes through mpy__address_reach(). */
#include "object/buffer/array.h"
#include "object/buffer/typecode.h"
#include "object/number/number.h"
#include "stdlib/modules.h"
#include "stdlib/uctypes/descriptor.h"
#include "stdlib/uctypes/memory.h"

/* A field at an address. Scripts see those that are structures, arrays or pointers. */
typedef struct overlay {
    const mpy__type *type;
    mpy__address address;
    mpy__field field; /* Its offset is already in `address`. */
    int64_t layout;
} overlay;

static const mpy__type struct_type;

static uintptr_t expect_address(mpy_vm *vm, mpy__obj value)
{
    return mpy__int_low_bits(mpy__expect_index(vm, value));
}

static size_t expect_size(mpy_vm *vm, mpy__obj value)
{
    int64_t size = mpy__expect_int(vm, value);
    if (size < 0 || size > MPY__SMALL_MAX)
        mpy__raise(vm, &mpy__type_ValueError, "size is out of range");
    return mpy__saturated_size(size);
}

/* Scalars */

/* Converts between the host's byte order and the layout's, in either direction. */
static uint64_t reorder(const overlay *place, uint64_t bits)
{
    bool is_host_big = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    int64_t foreign = is_host_big ? MPY__LITTLE_ENDIAN_LAYOUT : MPY__BIG_ENDIAN_LAYOUT;
    unsigned unused = 64 - 8U * place->field.scalar.size;
    return place->layout == foreign ? __builtin_bswap64(bits) >> unused : bits;
}

static uint64_t read_bits(mpy_vm *vm, const overlay *place)
{
    mpy__view view = mpy__address_reach(vm, &place->address, place->field.scalar.size, false);
    return reorder(place, mpy__element_read(view.bytes, view.size));
}

static uint64_t bit_field_mask(mpy__scalar scalar)
{
    return ((UINT64_C(1) << scalar.bit_length) - 1) << scalar.bit_position;
}

/* As on a board, a bit field is never negative, whatever the type that holds it. */
static mpy__obj load_scalar(mpy_vm *vm, const overlay *place)
{
    mpy__scalar scalar = place->field.scalar;
    uint64_t bits = read_bits(vm, place);
    if (scalar.is_bit_field)
        return mpy__small((int64_t)((bits & bit_field_mask(scalar)) >> scalar.bit_position));
    return mpy__typecode_decode(vm, scalar.typecode, scalar.size, bits);
}

static void store(mpy_vm *vm, const overlay *place, mpy__obj value)
{
    if (value == MPY__NULL || place->field.kind != MPY__SCALAR_FIELD)
        mpy__raise(vm, &mpy__type_TypeError,
                   value ? "can only assign to a scalar" : "cannot delete memory");
    mpy__scalar scalar = place->field.scalar;
    uint64_t bits = mpy__typecode_encode(vm, scalar.typecode, value);
    if (scalar.is_bit_field) {
        uint64_t mask = bit_field_mask(scalar);
        bits = (read_bits(vm, place) & ~mask) | (bits << scalar.bit_position & mask);
    }
    mpy__view view = mpy__address_reach(vm, &place->address, scalar.size, true);
    mpy__element_write(view.bytes, view.size, reorder(place, bits));
}

/* Structures, arrays and pointers */

static mpy__obj overlay_new(mpy_vm *vm, const mpy__type *type, overlay contents)
{
    overlay *self = mpy__object_new(vm, type, sizeof *self);
    contents.type = type;
    *self = contents;
    return MPY__OBJ(self);
}

static mpy__obj load(mpy_vm *vm, const overlay *place)
{
    const mpy__field *field = &place->field;
    if (field->kind == MPY__SCALAR_FIELD)
        return load_scalar(vm, place);
    if (field->kind == MPY__ARRAY_FIELD && field->scalar.typecode == 'B')
        return mpy__address_bytes(vm, &place->address, field->count);
    return overlay_new(vm, &struct_type, *place);
}

static overlay member_of(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    overlay member = *(const overlay *)mpy__pointer(self);
    member.field = mpy__field_named(vm, &member.field, name);
    member.address.value += member.field.offset;
    return member;
}

/* Pointers are in the host's byte order in every layout. */
static uintptr_t read_pointer(mpy_vm *vm, const overlay *pointer)
{
    mpy__view view = mpy__address_reach(vm, &pointer->address, sizeof(void *), false);
    return mpy__element_read(view.bytes, view.size);
}

static overlay element_of(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    const overlay *whole = mpy__pointer(self);
    if (whole->field.kind == MPY__STRUCT_FIELD)
        mpy__raise(vm, &mpy__type_TypeError, "a structure cannot be indexed");
    uint64_t index = (uint64_t)mpy__expect_int(vm, key);
    overlay element = *whole;
    element.field = mpy__field_element(&whole->field);
    if (whole->field.kind == MPY__POINTER_FIELD)
        element.address = mpy__address_find(vm, read_pointer(vm, whole));
    else if (index >= whole->field.count)
        mpy__raise(vm, &mpy__type_IndexError, "index out of range");
    element.address.value += index * mpy__field_size(vm, &element.field, whole->layout);
    return element;
}

/* struct(address, descriptor, layout=NATIVE, /) */
static mpy__obj struct_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_make_args(vm, type, args, 2, 3);
    overlay self = { .address = mpy__address_find(vm, expect_address(vm, args->values[0])) };
    self.field = mpy__field_of_descriptor(vm, args->values[1]);
    self.layout = args->count > 2 ? mpy__expect_int(vm, args->values[2]) : MPY__NATIVE_LAYOUT;
    return overlay_new(vm, type, self);
}

/* The runtime probes objects for special names, and must not get a KeyError. */
static bool is_special(mpy_vm *vm, mpy__obj name)
{
    mpy__text text = mpy__str_text(vm, name);
    return text.size > 4 && !memcmp(text.bytes, "__", 2) &&
           !memcmp(text.bytes + text.size - 2, "__", 2);
}

static mpy__obj struct_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    if (is_special(vm, name))
        return MPY__NULL;
    overlay member = member_of(vm, self, name);
    return load(vm, &member);
}

static bool struct_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    overlay member = member_of(vm, self, name);
    store(vm, &member, value);
    return true;
}

static mpy__obj struct_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    overlay element = element_of(vm, self, key);
    return load(vm, &element);
}

static void struct_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value)
{
    overlay element = element_of(vm, self, key);
    store(vm, &element, value);
}

static bool struct_view(mpy_vm *vm, mpy__obj self, mpy__view *view)
{
    const overlay *place = mpy__pointer(self);
    size_t size = mpy__field_size(vm, &place->field, place->layout);
    *view = mpy__address_reach(vm, &place->address, size, false);
    return true;
}

static void struct_print(MPY__UNUSED mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                         mpy__writer *out)
{
    static const char kinds[][8] = { "STRUCT", "PTR", "ARRAY" };
    const overlay *place = mpy__pointer(self);
    bool is_valid = place->field.kind != MPY__STRUCT_FIELD ||
                    mpy__has_layout(place->field.members, MPY__LAYOUT_DICT);
    mpy__write_format(out, "<struct %s %zx>", is_valid ? kinds[place->field.kind] : "ERROR",
                      (size_t)place->address.value);
}

/* int(pointer) */
static mpy__obj struct_int(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const overlay *self = mpy__expect(vm, argv[0], &struct_type);
    if (self->field.kind != MPY__POINTER_FIELD)
        mpy__raise(vm, &mpy__type_TypeError, "only a pointer can be converted to int");
    return mpy__int_from_unsigned(vm, read_pointer(vm, self));
}

static const mpy__builtin struct_methods[] = {
    MPY__METHOD(MPY_QSTR___int__, struct_int, 1, 1),
    { 0 },
};

static const mpy__type struct_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_struct,
    .module = MPY_QSTR_uctypes,
    .flags = MPY__TYPE_UNHASHABLE,
    .methods = struct_methods,
    .make = struct_make,
    .print = struct_print,
    .get_item = struct_get_item,
    .set_item = struct_set_item,
    .view = struct_view,
    .get_attr = struct_get_attr,
    .set_attr = struct_set_attr,
};

/* Functions */

/* sizeof(descriptor, layout=NATIVE, /), or sizeof(object) */
static mpy__obj size_of(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (mpy__is_bytearray(argv[0]) || mpy__is_bytes(argv[0])) /* An array of UINT8. */
        return mpy__small((int64_t)mpy__expect_view(vm, argv[0]).size);
    if (mpy__is_exactly(argv[0], &struct_type)) {
        if (argc > 1)
            mpy__raise(vm, &mpy__type_TypeError, "a structure has its own layout");
        const overlay *place = mpy__pointer(argv[0]);
        return mpy__small((int64_t)mpy__field_size(vm, &place->field, place->layout));
    }
    int64_t layout = argc > 1 ? mpy__expect_int(vm, argv[1]) : MPY__NATIVE_LAYOUT;
    mpy__field field = mpy__field_of_descriptor(vm, argv[0]);
    return mpy__small((int64_t)mpy__field_size(vm, &field, layout));
}

/* addressof(buffer) */
static mpy__obj address_of(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__view view = mpy__expect_data_view(vm, argv[0]);
    mpy__expose_buffer(vm, &view);
    return mpy__int_from_unsigned(vm, (uintptr_t)view.bytes);
}

/* bytes_at(address, size) */
static mpy__obj bytes_at(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__address address = mpy__address_find(vm, expect_address(vm, argv[0]));
    mpy__view view = mpy__address_reach(vm, &address, expect_size(vm, argv[1]), false);
    return mpy__bytes_new(vm, (mpy__text){ (const char *)view.bytes, view.size });
}

/* bytearray_at(address, size) */
static mpy__obj bytearray_at(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__address address = mpy__address_find(vm, expect_address(vm, argv[0]));
    return mpy__address_bytes(vm, &address, expect_size(vm, argv[1]));
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_addressof, address_of, 1, 1),
    MPY__FUNCTION(MPY_QSTR_bytearray_at, bytearray_at, 2, 2),
    MPY__FUNCTION(MPY_QSTR_bytes_at, bytes_at, 2, 2),
    MPY__FUNCTION(MPY_QSTR_sizeof, size_of, 1, 2),
    { 0 },
};

#define SCALAR(code) MPY__SMALL((int64_t)(code) * (1 << MPY__SCALAR_SHIFT))

static const mpy__member members[] = {
    { MPY_QSTR_struct, .object = &struct_type },
    { MPY_QSTR_LITTLE_ENDIAN, .value = MPY__SMALL(MPY__LITTLE_ENDIAN_LAYOUT) },
    { MPY_QSTR_BIG_ENDIAN, .value = MPY__SMALL(MPY__BIG_ENDIAN_LAYOUT) },
    { MPY_QSTR_NATIVE, .value = MPY__SMALL(MPY__NATIVE_LAYOUT) },
    { MPY_QSTR_BF_POS, .value = MPY__SMALL(MPY__BIT_POSITION_SHIFT) },
    { MPY_QSTR_BF_LEN, .value = MPY__SMALL(MPY__BIT_LENGTH_SHIFT) },
    { MPY_QSTR_PTR, .value = MPY__SMALL(1 << MPY__KIND_SHIFT) },
    { MPY_QSTR_ARRAY, .value = MPY__SMALL(-(INT64_C(2) << MPY__KIND_SHIFT)) },
    { MPY_QSTR_VOID, .value = SCALAR(0) },
    { MPY_QSTR_UINT8, .value = SCALAR(0) },
    { MPY_QSTR_INT8, .value = SCALAR(1) },
    { MPY_QSTR_UINT16, .value = SCALAR(2) },
    { MPY_QSTR_INT16, .value = SCALAR(3) },
    { MPY_QSTR_UINT32, .value = SCALAR(4) },
    { MPY_QSTR_INT32, .value = SCALAR(5) },
    { MPY_QSTR_UINT64, .value = SCALAR(6) },
    { MPY_QSTR_INT64, .value = SCALAR(7) },
    { MPY_QSTR_BFUINT8, .value = SCALAR(-8) },
    { MPY_QSTR_BFINT8, .value = SCALAR(-7) },
    { MPY_QSTR_BFUINT16, .value = SCALAR(-6) },
    { MPY_QSTR_BFINT16, .value = SCALAR(-5) },
    { MPY_QSTR_BFUINT32, .value = SCALAR(-4) },
    { MPY_QSTR_BFINT32, .value = SCALAR(-3) },
    { MPY_QSTR_FLOAT32, .value = SCALAR(-2) },
    { MPY_QSTR_FLOAT64, .value = SCALAR(-1) },
    { MPY_QSTR_USHORT, .value = SCALAR(2) },
    { MPY_QSTR_SHORT, .value = SCALAR(3) },
    { MPY_QSTR_UINT, .value = SCALAR(4) },
    { MPY_QSTR_INT, .value = SCALAR(5) },
    { MPY_QSTR_ULONG, .value = SCALAR(6) },
    { MPY_QSTR_LONG, .value = SCALAR(7) },
    { MPY_QSTR_ULONGLONG, .value = SCALAR(6) },
    { MPY_QSTR_LONGLONG, .value = SCALAR(7) },
    { 0 },
};

const mpy__module_definition mpy__module_uctypes = {
    .name = MPY_QSTR_uctypes,
    .functions = functions,
    .members = members,
};
