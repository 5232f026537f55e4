/* The type array.array. */
#include "object/buffer/array.h"

#include "object/container/sequence.h"
#include "object/number/int.h"

char mpy__expect_typecode(mpy_vm *vm, mpy__obj value)
{
    mpy__text text = mpy__expect_str(vm, value);
    if (text.size != 1 || mpy__element_size(text.bytes[0]) == 0)
        mpy__raise(vm, &mpy__type_ValueError, "bad typecode");
    return text.bytes[0];
}

static mpy__obj array_frombytes(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__array *array = mpy__expect(vm, argv[0], &mpy__type_array);
    mpy__view source = mpy__expect_view(vm, argv[1]);
    if (source.size % mpy__element_size((char)array->typecode) != 0)
        mpy__raise(vm, &mpy__type_ValueError, "bytes length not a multiple of item size");
    mpy__array_splice(vm, array, array->count, 0, mpy__view_text(source));
    return MPY__NONE;
}

/* array(typecode, initializer=()) */
static mpy__obj array_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, 2);
    mpy__array *array = mpy__array_allocate(vm, type, mpy__expect_typecode(vm, args->values[0]), 0);
    if (args->count == 2) {
        mpy__obj argv[] = { MPY__OBJ(array), args->values[1] };
        bool is_raw = mpy__is_bytes(argv[1]) || mpy__is_bytearray(argv[1]);
        (is_raw ? array_frombytes : mpy__array_extend)(vm, MPY__COUNT(argv), argv);
    }
    return MPY__OBJ(array);
}

static void array_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    mpy__elements elements = mpy__elements_of(vm, self);
    mpy__write_format(out, "%s('%c'", mpy__type_name_of(vm, self), elements.typecode);
    for (size_t index = 0; index < elements.count; index++) {
        mpy__charge(vm, 1);
        mpy__write_string(out, index == 0 ? ", [" : ", ");
        mpy__print(vm, mpy__element_at(vm, &elements, index), MPY__PRINT_REPR, out);
    }
    mpy__write_string(out, elements.count == 0 ? ")" : "])");
}

/* MicroPython compares no floats and no arrays of different types, and its tests insist on that. */
static bool are_comparable(char left, char right)
{
    enum { SIGNED_BIT = 'a' - 'A' };
    return (left | SIGNED_BIT) == (right | SIGNED_BIT) && !strchr("efd", left);
}

static mpy__obj array_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (!mpy__is_instance(other, &mpy__type_array))
        return MPY__NOT_IMPLEMENTED;
    mpy__elements left = mpy__elements_of(vm, self);
    mpy__elements right = mpy__elements_of(vm, other);
    if (!are_comparable(left.typecode, right.typecode))
        mpy__raise(vm, &mpy__type_NotImplementedError, "can't compare arrays of '%c' and '%c'",
                   left.typecode, right.typecode);
    return mpy__bool(mpy__elements_compare(vm, op, &left, &right));
}

static mpy__obj array_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return op == MPY__OP_MULTIPLY ? mpy__array_binary(vm, op, self, other) : MPY__NOT_IMPLEMENTED;
}

static mpy__obj array_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    return mpy__is_slice(key) ? mpy__array_get_slice(vm, self, key)
                              : mpy__elements_get(vm, self, key);
}

static mpy__obj array_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    mpy__elements elements = mpy__elements_of(vm, self);
    if (name == MPY_QSTR_typecode)
        return mpy__str_of_ascii((uint8_t)elements.typecode);
    return name == MPY_QSTR_itemsize ? mpy__small((int64_t)elements.width) : MPY__NULL;
}

static mpy__obj array_count(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int64_t count = 0;
    for (size_t index = 0; (index = mpy__elements_find(vm, argv[0], argv[1], index)) != SIZE_MAX;
         index++)
        count++;
    return mpy__small(count);
}

/* index(value, start=0, stop=len(self)) */
static mpy__obj array_index(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__slice_indices span = { .stop = MPY__SMALL_MAX, .step = 1 };
    if (argc > 2)
        span.start = mpy__expect_clamped_int(vm, argv[2]);
    if (argc > 3)
        span.stop = mpy__expect_clamped_int(vm, argv[3]);
    mpy__slice_indices_resolve(&span, mpy__elements_length(vm, argv[0]));
    size_t index = mpy__elements_find(vm, argv[0], argv[1], (size_t)span.start);
    if (index - (size_t)span.start >= span.count)
        mpy__raise(vm, &mpy__type_ValueError, "object not in sequence");
    return mpy__small((int64_t)index);
}

static mpy__obj array_byteswap(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__view view = mpy__expect_writable_view(vm, argv[0]);
    size_t width = mpy__element_size(view.typecode);
    mpy__charge_bytes(vm, view.size);
    for (size_t offset = 0; offset < view.size; offset += width) {
        mpy__element old;
        memcpy(old.bytes, view.bytes + offset, width);
        for (size_t i = 0; i < width; i++)
            view.bytes[offset + i] = old.bytes[width - 1 - i];
    }
    return MPY__NONE;
}

static const mpy__builtin array_methods[] = {
    MPY__METHOD(MPY_QSTR_append, mpy__array_append, 2, 2),
    MPY__METHOD(MPY_QSTR_extend, mpy__array_extend, 2, 2),
    MPY__METHOD(MPY_QSTR_fromlist, mpy__array_extend, 2, 2),
    MPY__METHOD(MPY_QSTR_insert, mpy__array_insert, 3, 3),
    MPY__METHOD(MPY_QSTR_pop, mpy__array_pop, 1, 2),
    MPY__METHOD(MPY_QSTR_remove, mpy__array_remove, 2, 2),
    MPY__METHOD(MPY_QSTR_reverse, mpy__array_reverse, 1, 1),
    MPY__METHOD(MPY_QSTR_clear, mpy__array_clear, 1, 1),
    MPY__METHOD(MPY_QSTR_count, array_count, 2, 2),
    MPY__METHOD(MPY_QSTR_index, array_index, 2, 4),
    MPY__METHOD(MPY_QSTR_byteswap, array_byteswap, 1, 1),
    MPY__METHOD(MPY_QSTR_frombytes, array_frombytes, 2, 2),
    MPY__METHOD(MPY_QSTR_tobytes, mpy__elements_tobytes, 1, 1),
    MPY__METHOD(MPY_QSTR_tolist, mpy__elements_tolist, 1, 1),
    { 0 },
};

const mpy__type mpy__type_array = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_array,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_UNHASHABLE,
    .operators = MPY__ARRAY_OPERATORS,
    .methods = array_methods,
    .make = array_make,
    .print = array_print,
    .compare = array_compare,
    .binary = mpy__array_binary,
    .reflected = array_reflected,
    .length = mpy__elements_length,
    .contains = mpy__elements_contains,
    .get_item = array_get_item,
    .set_item = mpy__array_set_item,
    .iter = mpy__elements_iter,
    .view = mpy__array_view,
    .get_attr = array_get_attr,
};
