/* The built-in functions about numbers. */
#include "object/number/number.h"
#include "object/class/lookup.h"
#include "object/text/format.h"
#include "stdlib/modules.h"

static mpy__obj builtin_abs(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (mpy__is_small(argv[0])) {
        int64_t number = mpy__small_value(argv[0]);
        return mpy__int_new(vm, number < 0 ? -number : number);
    }
    if (mpy__is_immediate_float(argv[0]))
        return mpy__float_new(vm, __builtin_fabs(mpy__immediate_float_value(argv[0])));
    return mpy__unary(vm, MPY__OP_ABS, argv[0]);
}

static mpy__obj with_base_prefix(mpy_vm *vm, mpy__obj value, char type)
{
    mpy__format_spec spec = { .type = type, .alternate = true, .precision = -1 };
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__format_number(vm, mpy__expect_index(vm, value), &spec, &out);
    return mpy__writer_str(&out);
}

static mpy__obj builtin_bin(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return with_base_prefix(vm, argv[0], 'b');
}

static mpy__obj builtin_hex(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return with_base_prefix(vm, argv[0], 'x');
}

static mpy__obj builtin_oct(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return with_base_prefix(vm, argv[0], 'o');
}

static mpy__obj builtin_divmod(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (mpy__is_small(argv[0] & argv[1]))
        return mpy__int_binary(vm, MPY__OP_DIVMOD, argv[0], argv[1]);
    return mpy__binary(vm, MPY__OP_DIVMOD, argv[0], argv[1]);
}

/* The special method of a class, or MPY__NOT_IMPLEMENTED. */
static mpy__obj ask_for_power(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj other,
                              mpy__obj modulus)
{
    if (!mpy__type_find_place(vm, mpy__type_of(self), name))
        return MPY__NOT_IMPLEMENTED;
    return mpy__call_special(vm, self, name, 2, (mpy__obj[]){ other, modulus });
}

static mpy__obj builtin_pow(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (argc == 2 || argv[2] == MPY__NONE)
        return mpy__binary(vm, MPY__OP_POWER, argv[0], argv[1]);
    mpy__obj result = ask_for_power(vm, argv[0], MPY_QSTR___pow__, argv[1], argv[2]);
    if (result == MPY__NOT_IMPLEMENTED && mpy__type_of(argv[0]) != mpy__type_of(argv[1]))
        result = ask_for_power(vm, argv[1], MPY_QSTR___rpow__, argv[0], argv[2]);
    if (result != MPY__NOT_IMPLEMENTED)
        return result;
    if (mpy__is_int(argv[0]) && mpy__is_int(argv[1]) && mpy__is_int(argv[2]))
        return mpy__int_power_modulo(vm, argv[0], argv[1], argv[2]);
    if (mpy__is_instance(argv[0], &mpy__type_complex))
        mpy__raise(vm, &mpy__type_ValueError, "complex modulo");
    mpy__raise(vm, &mpy__type_TypeError,
               "pow() 3rd argument not allowed unless all arguments are integers");
}

static mpy__obj builtin_pow_keywords(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        2, 0, 3, { MPY_QSTR_base, MPY_QSTR_exp, MPY_QSTR_mod }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    return builtin_pow(vm, MPY__COUNT(values), values);
}

static mpy__obj builtin_round(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (argc == 0)
        mpy__check_args(vm, &(mpy__args){ 0 }, 1, 2);
    mpy__obj places = argc > 1 ? argv[1] : MPY__NONE;
    if (mpy__is_immediate_float(argv[0]))
        return mpy__double_round(vm, mpy__immediate_float_value(argv[0]), places);
    mpy__obj result =
        mpy__call_special(vm, argv[0], MPY_QSTR___round__, places != MPY__NONE, &places);
    if (result != MPY__NULL)
        return result;
    double number;
    if (!mpy__try_foreign_operand(vm, argv[0], MPY_QSTR___round__, &number))
        mpy__raise(vm, &mpy__type_TypeError, "type %s doesn't define __round__ method",
                   mpy__type_name_of(vm, argv[0]));
    return mpy__double_round(vm, number, places);
}

static mpy__obj builtin_round_keywords(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { MPY_QSTR_number, MPY_QSTR_ndigits } };
    mpy__obj values[] = { MPY__NULL, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    return builtin_round(vm, MPY__COUNT(values), values);
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_abs, builtin_abs, 1, 1),
    MPY__FUNCTION(MPY_QSTR_bin, builtin_bin, 1, 1),
    MPY__FUNCTION(MPY_QSTR_divmod, builtin_divmod, 2, 2),
    MPY__FUNCTION(MPY_QSTR_hex, builtin_hex, 1, 1),
    MPY__FUNCTION(MPY_QSTR_oct, builtin_oct, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_pow, builtin_pow_keywords, 0, 3),
    MPY__BUILTIN(MPY__BIND_NOTHING, MPY_QSTR_round, builtin_round, builtin_round_keywords, 0, 2),
    { 0 },
};

const mpy__module_definition mpy__builtins_number = {
    .name = MPY_QSTR_builtins,
    .functions = functions,
};
