/* The type str. What it has in common with bytes is in the string_ files. */
#include "object/text/str.h"

#include "object/text/string_methods.h"

mpy__obj mpy__str_new(mpy_vm *vm, mpy__text text)
{
    return mpy__str_of_length(vm, text, mpy__text_length(vm, text));
}

mpy__obj mpy__str_of_code_point(mpy_vm *vm, uint32_t code_point)
{
    if (code_point < 0x80)
        return mpy__str_of_ascii((uint8_t)code_point);
    char bytes[MPY__UTF8_MAX];
    mpy__text text = { bytes, mpy__utf8_encode(code_point, bytes) };
    mpy__string *string = mpy__string_allocate(vm, &mpy__type_str, text.size, 1);
    memcpy(string->bytes, text.bytes, text.size);
    return MPY__OBJ(string);
}

const char *mpy__str_c_string(mpy_vm *vm, mpy__obj str)
{
    mpy__text text = mpy__str_text(vm, str);
    if (mpy__is_qstr(str))
        return text.bytes;
    mpy__charge_bytes(vm, text.size);
    char *copy = mpy__new_bytes(vm, text.size + 1);
    mpy__copy_text(vm, copy, text);
    return copy;
}

bool mpy__str_equal(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    if (left == right || (mpy__is_qstr(left) && mpy__is_qstr(right)))
        return left == right;
    return mpy__str_equal_inline(vm, left, right);
}

int mpy__str_order(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    return mpy__text_order(vm, mpy__str_text(vm, left), mpy__str_text(vm, right));
}

mpy__obj mpy__str_at(mpy_vm *vm, mpy__obj str, size_t index)
{
    mpy__string_view string = mpy__string_view_of(vm, str);
    const char *character = string.text.bytes + mpy__string_view_offset(vm, &string, index);
    return mpy__str_of_length(vm, (mpy__text){ character, mpy__utf8_width(*character) }, 1);
}

/* str(object='', encoding='utf-8', errors='strict') */
static mpy__obj str_from_args(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        .count = 3,
        .names = { MPY_QSTR_object, MPY_QSTR_encoding, MPY_QSTR_errors },
    };
    mpy__obj values[3] = { MPY__NULL };
    mpy__bind_args(vm, args, &signature, values);
    if (values[0] == MPY__NULL)
        return MPY__EMPTY_STR;
    if (values[1] == MPY__NULL && values[2] == MPY__NULL)
        return mpy__own_text(vm, values[0], MPY__PRINT_STR);
    if (mpy__is_str(values[0]) && !mpy__dialect_str_is_buffer(vm->dialect))
        mpy__raise(vm, &mpy__type_TypeError, "decoding str is not supported");
    return mpy__decode(vm, mpy__view_text(mpy__expect_data_view(vm, values[0])), values[1],
                       values[2]);
}

static mpy__obj str_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__obj str = args->count == 1 && args->keyword_count == 0
                       ? mpy__own_text(vm, args->values[0], MPY__PRINT_STR)
                       : str_from_args(vm, args);
    if (type == &mpy__type_str)
        return str;
    return mpy__string_new(vm, type, mpy__str_text(vm, str), mpy__str_length(vm, str));
}

static void str_print(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out)
{
    mpy__string_view string = mpy__string_view_of(vm, self);
    if (style == MPY__PRINT_STR)
        mpy__write(out, string.text);
    else
        mpy__string_view_quote(&string, out);
}

static int64_t str_hash(mpy_vm *vm, mpy__obj self)
{
    return mpy__str_hash(vm, self);
}

const mpy__type mpy__type_str = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_str,
    .layout = MPY__LAYOUT_STR,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .operators = MPY__STRING_OPERATORS,
    .methods = mpy__str_methods,
    .make = str_make,
    .print = str_print,
    .hash = str_hash,
    .compare = mpy__string_view_compare,
    .binary = mpy__string_view_binary,
    .reflected = mpy__string_view_reflected,
    .length = mpy__string_view_length,
    .contains = mpy__string_view_contains,
    .get_item = mpy__string_view_get_item,
    .iter = mpy__cursor_iter,
};
