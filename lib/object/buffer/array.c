/* The type array.array. */
#include "object/buffer/array.h"

#include "object/class/type_hint.h"
#include "object/container/sequence.h"
#include "object/number/int.h"

static char expect_typecode(mpy_vm *vm, mpy__obj value)
{
    bool is_string =
        mpy__is_str(value) || (mpy__is_bytes(value) && mpy__dialect_str_is_buffer(vm->dialect));
    if (!is_string || mpy__str_length(vm, value) != 1)
        mpy__raise(vm, &mpy__type_TypeError,
                   "array() argument 1 must be a unicode character, not %s",
                   mpy__type_name_of(vm, value));
    char typecode = mpy__str_text(vm, value).bytes[0];
    bool is_known = strchr(MPY__ARRAY_TYPECODES "e", typecode) ||
                    (mpy__dialect_array_holds_objects(vm->dialect) && strchr("OPS", typecode));
    if (!is_known || typecode == '\0')
        mpy__raise(vm, &mpy__type_ValueError,
                   "bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)");
    return typecode;
}

static mpy__array *expect_array(mpy_vm *vm, mpy__obj value)
{
    return mpy__expect(vm, value, &mpy__type_array);
}

static void append_each(mpy_vm *vm, mpy__array *array, mpy__obj iterable)
{
    mpy__cursor cursor = mpy__cursor_start(vm, iterable);
    for (mpy__obj item; (item = mpy__cursor_next(vm, &cursor));)
        mpy__array_append(vm, 2, (mpy__obj[]){ MPY__OBJ(array), item });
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

/* An empty str has no character to refuse, and a board takes it. */
static bool is_text(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_str(value))
        return mpy__str_length(vm, value) != 0;
    return mpy__is_instance(value, &mpy__type_array) &&
           mpy__typecode_is_text((char)expect_array(vm, value)->typecode);
}

static void initialize(mpy_vm *vm, mpy__array *array, mpy__obj source)
{
    mpy__obj argv[] = { MPY__OBJ(array), source };
    bool is_raw = mpy__is_bytes(source) || mpy__is_bytearray(source);
    bool is_alike = mpy__is_instance(source, &mpy__type_array) &&
                    expect_array(vm, source)->typecode == array->typecode;
    if (is_alike || (is_raw && mpy__dialect_array_takes_raw_bytes(vm->dialect)))
        mpy__array_extend(vm, MPY__COUNT(argv), argv);
    else if (is_raw)
        array_frombytes(vm, MPY__COUNT(argv), argv);
    else if (is_text(vm, source) && !mpy__typecode_is_text((char)array->typecode))
        mpy__raise(vm, &mpy__type_TypeError,
                   "cannot use a %s to initialize an array with typecode '%c'",
                   mpy__is_str(source) ? "str" : "unicode array", (char)array->typecode);
    else
        append_each(vm, array, source);
}

/* array(typecode, initializer=()). Keywords are for the __init__ of a subclass. */
static mpy__obj array_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, type == &mpy__type_array ? args : &(mpy__args){ .count = args->count }, 1,
                    2);
    mpy__array *array = mpy__array_allocate(vm, type, expect_typecode(vm, args->values[0]), 0);
    if (args->count == 2)
        initialize(vm, array, args->values[1]);
    return MPY__OBJ(array);
}

static mpy__array *expect_text_array(mpy_vm *vm, mpy__obj value)
{
    mpy__array *array = expect_array(vm, value);
    if (!mpy__typecode_is_text((char)array->typecode))
        mpy__raise(vm, &mpy__type_ValueError, "only an array of type 'u' or 'w' holds text");
    return array;
}

static mpy__obj array_fromunicode(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect_str(vm, argv[1]);
    append_each(vm, expect_text_array(vm, argv[0]), argv[1]);
    return MPY__NONE;
}

static mpy__obj array_tounicode(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__elements elements = mpy__elements_of(vm, MPY__OBJ(expect_text_array(vm, argv[0])));
    mpy__charge(vm, elements.count);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (size_t index = 0; index < elements.count; index++) {
        mpy__pace(vm, index);
        mpy__write(&out, mpy__str_text(vm, mpy__element_at(vm, &elements, index)));
    }
    return mpy__writer_str(&out);
}

static void array_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    mpy__elements elements = mpy__elements_of(vm, self);
    mpy__write_format(out, "%s('%c'", mpy__type_name_of(vm, self), elements.typecode);
    if (mpy__typecode_is_text(elements.typecode) && elements.count != 0) {
        mpy__write_string(out, ", ");
        mpy__print(vm, array_tounicode(vm, 1, &self), MPY__PRINT_REPR, out);
        elements.count = 0;
    }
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
    if (mpy__dialect_compares_only_like_arrays(vm->dialect) &&
        !are_comparable(left.typecode, right.typecode))
        mpy__raise(vm, &mpy__type_NotImplementedError, "can't compare arrays of '%c' and '%c'",
                   left.typecode, right.typecode);
    return mpy__bool(mpy__elements_compare(vm, op, &left, &right));
}

static mpy__obj array_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return op == MPY__OP_MULTIPLY ? mpy__array_binary(vm, op, self, other) : MPY__NOT_IMPLEMENTED;
}

/* Is `key` an index that needs neither conversion nor counting from the end? */
MPY__INLINE bool is_plain_index(const mpy__array *array, mpy__obj key)
{
    return mpy__is_small(key) && (uint64_t)mpy__small_value(key) < array->count;
}

static mpy__obj array_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    const mpy__array *array = mpy__pointer(self);
    if (MPY__LIKELY(is_plain_index(array, key)))
        return mpy__typecode_load_at(vm, (char)array->typecode, array->bytes,
                                     (size_t)mpy__small_value(key));
    return mpy__is_slice(key) ? mpy__array_get_slice(vm, self, key)
                              : mpy__elements_get(vm, self, key);
}

static void array_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value)
{
    const mpy__array *array = mpy__pointer(self);
    if (!is_plain_index(array, key) ||
        !mpy__typecode_try_store_at((char)array->typecode, value, array->bytes,
                                    (size_t)mpy__small_value(key)))
        mpy__array_set_item(vm, self, key, value);
}

static mpy__obj array_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    mpy__elements elements = mpy__elements_of(vm, self);
    if (name == MPY_QSTR_typecode)
        return mpy__str_of_ascii((uint8_t)elements.typecode);
    return name == MPY_QSTR_itemsize ? mpy__small((int64_t)elements.width) : MPY__NULL;
}

/* If an item is refused, the array stays as it was. */
static mpy__obj array_fromlist(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    char typecode = (char)expect_array(vm, argv[0])->typecode;
    mpy__expect(vm, argv[1], &mpy__type_list);
    mpy__array *more = mpy__array_allocate(vm, &mpy__type_array, typecode, 0);
    append_each(vm, more, argv[1]);
    return mpy__array_extend(vm, 2, (mpy__obj[]){ argv[0], MPY__OBJ(more) });
}

/* fromfile(file, count) keeps the items that it got, even if they are too few. */
static mpy__obj array_fromfile(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    size_t width = mpy__element_size((char)expect_array(vm, argv[0])->typecode);
    int64_t count = mpy__expect_int(vm, argv[2]);
    if (count < 0)
        mpy__raise(vm, &mpy__type_ValueError, "negative count");
    size_t size = mpy__array_size(0, mpy__saturated_size(count), width);
    if (size > MPY__MAX_COUNT)
        mpy__raise_memory_error(vm);
    mpy__obj data =
        mpy__call_method(vm, argv[1], MPY_QSTR_read, 1, &(mpy__obj){ mpy__small((int64_t)size) });
    array_frombytes(vm, 2, (mpy__obj[]){ argv[0], data });
    if (mpy__expect_view(vm, data).size != size)
        mpy__raise(vm, &mpy__type_EOFError, "read() didn't return enough bytes");
    return MPY__NONE;
}

static mpy__obj array_tofile(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj data = mpy__elements_tobytes(vm, 1, argv);
    mpy__call_method(vm, argv[1], MPY_QSTR_write, 1, &data);
    return MPY__NONE;
}

static mpy__obj array_buffer_info(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__array *array = expect_array(vm, argv[0]);
    int64_t address = array->count ? (int64_t)(uintptr_t)array->bytes : 0;
    return mpy__tuple2(vm, mpy__int_new(vm, address), mpy__small((int64_t)array->count));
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
    MPY__METHOD(MPY_QSTR_fromlist, array_fromlist, 2, 2),
    MPY__METHOD(MPY_QSTR_fromfile, array_fromfile, 3, 3),
    MPY__METHOD(MPY_QSTR_fromunicode, array_fromunicode, 2, 2),
    MPY__METHOD(MPY_QSTR_insert, mpy__array_insert, 3, 3),
    MPY__METHOD(MPY_QSTR_pop, mpy__array_pop, 1, 2),
    MPY__METHOD(MPY_QSTR_remove, mpy__array_remove, 2, 2),
    MPY__METHOD(MPY_QSTR_reverse, mpy__array_reverse, 1, 1),
    MPY__METHOD(MPY_QSTR_clear, mpy__array_clear, 1, 1),
    MPY__METHOD(MPY_QSTR_count, mpy__elements_count, 2, 2),
    MPY__METHOD(MPY_QSTR_index, mpy__elements_index, 2, 4),
    MPY__METHOD(MPY_QSTR_byteswap, array_byteswap, 1, 1),
    MPY__METHOD(MPY_QSTR_frombytes, array_frombytes, 2, 2),
    MPY__METHOD(MPY_QSTR_tobytes, mpy__elements_tobytes, 1, 1),
    MPY__METHOD(MPY_QSTR_tolist, mpy__elements_tolist, 1, 1),
    MPY__METHOD(MPY_QSTR_tofile, array_tofile, 2, 2),
    MPY__METHOD(MPY_QSTR_tounicode, array_tounicode, 1, 1),
    MPY__METHOD(MPY_QSTR_buffer_info, array_buffer_info, 1, 1),
    MPY__METHOD(MPY_QSTR___copy__, mpy__array_copy, 1, 1),
    MPY__METHOD(MPY_QSTR___deepcopy__, mpy__array_copy, 2, 2),
    MPY__GENERIC_TYPE_METHOD,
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
    .set_item = array_set_item,
    .iter = mpy__elements_iter,
    .view = mpy__array_view,
    .get_attr = array_get_attr,
};
