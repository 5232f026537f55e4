/* The built-in functions about text: ascii, chr, format, ord and repr. */
#include "object/buffer/array.h"
#include "object/number/int.h"
#include "object/text/format.h"
#include "object/text/string_view.h"
#include "stdlib/modules.h"

static mpy__obj builtin_ascii(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__to_ascii(vm, argv[0]);
}

static mpy__obj builtin_chr(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int64_t code_point = mpy__expect_clamped_int(vm, argv[0]);
    if (code_point < 0 || code_point > MPY__CODE_POINT_MAX)
        mpy__raise(vm, &mpy__type_ValueError, "chr() arg not in range(0x110000)");
    return mpy__str_of_code_point(vm, (uint32_t)code_point);
}

static mpy__obj builtin_format(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__format(vm, argv[0], argc > 1 ? mpy__expect_str(vm, argv[1]) : MPY__TEXT(""), &out);
    return mpy__writer_str(&out);
}

static mpy__obj builtin_ord(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (!mpy__is_str(argv[0]) && !mpy__is_bytes(argv[0]) && !mpy__is_bytearray(argv[0]))
        mpy__raise(vm, &mpy__type_TypeError, "ord() expected string of length 1, but %s found",
                   mpy__type_name_of(vm, argv[0]));
    mpy__string_view string = mpy__string_view_of(vm, argv[0]);
    if (string.length != 1)
        mpy__raise(vm, &mpy__type_TypeError,
                   "ord() expected a character, but string of length %zu found", string.length);
    size_t offset = 0;
    return mpy__small(mpy__string_view_read(&string, &offset));
}

static mpy__obj builtin_repr(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__own_text(vm, argv[0], MPY__PRINT_REPR);
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_ascii, builtin_ascii, 1, 1),
    MPY__FUNCTION(MPY_QSTR_chr, builtin_chr, 1, 1),
    MPY__FUNCTION(MPY_QSTR_format, builtin_format, 1, 2),
    MPY__FUNCTION(MPY_QSTR_ord, builtin_ord, 1, 1),
    MPY__FUNCTION(MPY_QSTR_repr, builtin_repr, 1, 1),
    { 0 },
};

const mpy__module_definition mpy__builtins_text = {
    .name = MPY_QSTR_builtins,
    .functions = functions,
};
