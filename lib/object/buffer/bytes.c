/* The types bytes and bytearray, which are built from the same arguments. */
#include "object/buffer/bytes.h"

#include "object/buffer/array.h"
#include "object/class/class.h"
#include "object/number/number.h"
#include "object/text/string_methods.h"

mpy__string *mpy__bytes_allocate(mpy_vm *vm, size_t size)
{
    return mpy__string_allocate(vm, &mpy__type_bytes, size, size);
}

mpy__obj mpy__bytes_new(mpy_vm *vm, mpy__text contents)
{
    return mpy__string_new(vm, &mpy__type_bytes, contents, contents.size);
}

mpy__obj mpy__bytearray_new(mpy_vm *vm, mpy__text contents)
{
    mpy__array *array = mpy__array_allocate(vm, &mpy__type_bytearray, 'B', contents.size);
    mpy__copy_text(vm, (char *)array->bytes, contents);
    return MPY__OBJ(array);
}

bool mpy__try_data_view(mpy_vm *vm, mpy__obj value, mpy__view *view)
{
    if (!mpy__is_str(value) || !mpy__dialect_str_is_buffer(vm->dialect))
        return mpy__try_view(vm, value, view);
    mpy__text text = mpy__str_text(vm, value);
    *view = (mpy__view){
        .bytes = (uint8_t *)text.bytes,
        .size = text.size,
        .owner = mpy__is_qstr(value) ? NULL : mpy__pointer(value),
        .typecode = 'B',
    };
    return true;
}

mpy__view mpy__expect_data_view(mpy_vm *vm, mpy__obj value)
{
    mpy__view view;
    return mpy__try_data_view(vm, value, &view) ? view : mpy__expect_view(vm, value);
}

uint8_t mpy__byte_to_store(mpy_vm *vm, mpy__obj value, mpy__string_kind kind)
{
    if (MPY__LIKELY(mpy__is_small(value) && value <= mpy__small(UINT8_MAX)))
        return (uint8_t)mpy__small_value(value);
    mpy__obj integer = mpy__expect_index(vm, value);
    bool is_bytearray = kind == MPY__KIND_BYTEARRAY;
    if (!(is_bytearray && mpy__dialect_keeps_low_bits(vm->dialect)) &&
        !mpy__typecode_holds('B', 1, integer))
        mpy__raise(vm, &mpy__type_ValueError, "%s must be in range(0, 256)",
                   is_bytearray ? "byte" : "bytes");
    return (uint8_t)mpy__int_low_bits(integer);
}

mpy__text mpy__bytes_of_iterable(mpy__obj source, mpy__string_kind kind, mpy__writer *scratch)
{
    mpy_vm *vm = scratch->vm;
    mpy__view view;
    if (mpy__try_data_view(vm, source, &view))
        return mpy__view_text(view);
    if (mpy__is_str(source))
        mpy__raise(vm, &mpy__type_TypeError, "can't take bytes from a str without an encoding");
    mpy__cursor cursor = mpy__cursor_start(vm, source);
    for (mpy__obj item; (item = mpy__cursor_next(vm, &cursor));)
        mpy__write_byte(scratch, (char)mpy__byte_to_store(vm, item, kind));
    return mpy__writer_text(scratch);
}

/* bytes(source, encoding, errors). A board takes a source that is encoded already. */
static mpy__text encode_source(mpy__obj source, mpy__obj encoding, mpy__obj errors,
                               mpy__writer *scratch)
{
    mpy_vm *vm = scratch->vm;
    if (mpy__is_str(source) && encoding == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "string argument without an encoding");
    if (mpy__is_str(source))
        return mpy__encode(source, encoding, errors, scratch);
    mpy__view view;
    if (!mpy__dialect_str_is_buffer(vm->dialect) || !mpy__try_view(vm, source, &view))
        mpy__raise(vm, &mpy__type_TypeError, "%s without a string argument",
                   encoding ? "encoding" : "errors");
    return mpy__view_text(view);
}

/* What bytes(...) and bytearray(...) are to hold. Without `bytes`, it is so many zeros. */
static mpy__text contents_from_args(const mpy__args *args, mpy__string_kind kind,
                                    mpy__writer *scratch)
{
    static const mpy__signature signature = {
        .count = 3,
        .names = { MPY_QSTR_source, MPY_QSTR_encoding, MPY_QSTR_errors },
    };
    mpy_vm *vm = scratch->vm;
    mpy__obj values[3] = { MPY__SMALL(0) };
    mpy__bind_args(vm, args, &signature, values);
    if (mpy__is_str(values[0]) || values[1] != MPY__NULL || values[2] != MPY__NULL)
        return encode_source(values[0], values[1], values[2], scratch);
    int64_t count;
    if (!mpy__try_integer(vm, values[0], &count))
        return mpy__bytes_of_iterable(values[0], kind, scratch);
    if (count < 0)
        mpy__raise(vm, &mpy__type_ValueError, "negative count");
    return (mpy__text){ NULL, mpy__saturated_size(count) };
}

/* For bytes(value): what its __bytes__ gives, or the value if it is bytes already, or MPY__NULL. */
static mpy__obj own_bytes_of(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_exactly(value, &mpy__type_bytes))
        return value;
    if (!(mpy__type_of(value)->flags & MPY__TYPE_CLASS))
        return MPY__NULL;
    mpy__obj bytes = mpy__call_special(vm, value, MPY_QSTR___bytes__, 0, NULL);
    if (bytes != MPY__NULL && !mpy__is_bytes(bytes))
        mpy__raise_wrong_type(vm, &mpy__type_bytes, bytes);
    return bytes;
}

static mpy__obj bytes_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    bool is_conversion = args->count == 1 && args->keyword_count == 0;
    mpy__obj own = is_conversion ? own_bytes_of(vm, args->values[0]) : MPY__NULL;
    if (own != MPY__NULL && type == &mpy__type_bytes)
        return own;
    mpy__writer scratch;
    mpy__writer_start(vm, &scratch);
    mpy__text contents = own ? mpy__string_text(mpy__pointer(own))
                             : contents_from_args(args, MPY__KIND_BYTES, &scratch);
    mpy__string *bytes = mpy__string_allocate(vm, type, contents.size, contents.size);
    if (contents.bytes)
        mpy__copy_text(vm, bytes->bytes, contents);
    return MPY__OBJ(bytes);
}

static void bytes_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    mpy__string_view string = mpy__binary_string_view_of(vm, self);
    mpy__string_view_quote(&string, out);
}

static int64_t bytes_hash(mpy_vm *vm, mpy__obj self)
{
    return mpy__str_hash(vm, self);
}

static bool bytes_view(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__view *view)
{
    mpy__string *string = mpy__pointer(self);
    *view = (mpy__view){
        .bytes = (uint8_t *)mpy__string_text(string).bytes,
        .size = string->size,
        .owner = string,
        .typecode = 'B',
    };
    return true;
}

/* format() is no row of the method table, because only one dialect has it. */
static mpy__obj bytes_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    static const mpy__builtin format =
        MPY__KEYWORD_METHOD(MPY_QSTR_format, mpy__bytes_format, 1, MPY__ANY_COUNT);
    if (name != MPY_QSTR_format || !mpy__dialect_formats_bytes_as_text(vm->dialect))
        return MPY__NULL;
    return mpy__bound_method_new(vm, MPY__OBJ(&format), self);
}

const mpy__type mpy__type_bytes = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_bytes,
    .layout = MPY__LAYOUT_BYTES,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .operators = MPY__STRING_OPERATORS,
    .methods = mpy__bytes_methods,
    .make = bytes_make,
    .print = bytes_print,
    .hash = bytes_hash,
    .compare = mpy__string_view_compare,
    .binary = mpy__string_view_binary,
    .reflected = mpy__string_view_reflected,
    .length = mpy__string_view_length,
    .contains = mpy__string_view_contains,
    .get_item = mpy__string_view_get_item,
    .iter = mpy__cursor_iter,
    .view = bytes_view,
    .get_attr = bytes_get_attr,
};

static mpy__obj bytearray_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__array_allocate(vm, type, 'B', 0));
}

static void bytearray_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    mpy__writer scratch;
    mpy__writer_start(vm, &scratch);
    mpy__text contents = contents_from_args(args, MPY__KIND_BYTEARRAY, &scratch);
    mpy__array *array = mpy__pointer(self);
    mpy__array_reset(vm, array, contents.size);
    if (contents.bytes)
        mpy__copy_text(vm, (char *)array->bytes, contents);
}

static void bytearray_print(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out)
{
    mpy__write_format(out, "%s(", mpy__type_name_of(vm, self));
    bytes_print(vm, self, style, out);
    mpy__write_byte(out, ')');
}

static mpy__obj bytearray_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return op == MPY__OP_MODULO ? mpy__string_view_binary(vm, op, self, other)
                                : mpy__array_binary(vm, op, self, other);
}

const mpy__type mpy__type_bytearray = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_bytearray,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_UNHASHABLE,
    .operators = MPY__ARRAY_OPERATORS | MPY__OPERATOR(MPY__OP_MODULO),
    .methods = mpy__bytearray_methods,
    .make = bytearray_make,
    .init = bytearray_init,
    .print = bytearray_print,
    .compare = mpy__string_view_compare,
    .binary = bytearray_binary,
    .reflected = mpy__string_view_reflected,
    .length = mpy__elements_length,
    .contains = mpy__string_view_contains,
    .get_item = mpy__string_view_get_item,
    .set_item = mpy__array_set_item,
    .iter = mpy__cursor_iter,
    .view = mpy__array_view,
    .get_attr = bytes_get_attr,
};
