/* The module cmath, over C's complex functions. */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "stdlib/math/parts.h"
#include "stdlib/modules.h"

#include <complex.h>
#include <math.h>

/* Unlike `real + imag * I`, it keeps infinities and the signs of zeros. */
static double complex join(mpy__complex parts)
{
    double complex number;
    memcpy(&number, &parts, sizeof number);
    return number;
}

static mpy__complex split(double complex number)
{
    return (mpy__complex){ creal(number), cimag(number) };
}

static bool has_nan(mpy__complex z)
{
    return isunordered(z.real, z.imag);
}

static bool has_infinity(mpy__complex z)
{
    return isinf(z.real) || isinf(z.imag);
}

static bool is_finite(mpy__complex z)
{
    return isfinite(z.real) && isfinite(z.imag);
}

/* A function has poles, or it grows until it overflows. */
static mpy__complex apply(mpy_vm *vm, double complex (*function)(double complex), bool has_poles,
                          mpy__obj argument)
{
    mpy__complex z = mpy__expect_complex(vm, argument);
    mpy__complex result = split(function(join(z)));
    if (mpy__dialect_cmath_never_raises(vm->dialect))
        return result;
    bool blows_up = is_finite(z) && has_infinity(result);
    if ((has_nan(result) && !has_nan(z)) || (blows_up && has_poles))
        mpy__raise_domain_error(vm);
    if (blows_up)
        mpy__raise_range_error(vm);
    return result;
}

static double complex common_log(double complex z)
{
    mpy__complex natural = split(clog(z));
    return join((mpy__complex){ natural.real / M_LN10, natural.imag / M_LN10 });
}

#define DEFINE_FUNCTION(name, function, has_poles)                                          \
    static mpy__obj cmath_##name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                       \
        return mpy__complex_new(vm, apply(vm, function, has_poles, argv[0]));               \
    }

#define DEFINE_TEST(name, test)                                                             \
    static mpy__obj cmath_##name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                       \
        return mpy__bool(test(mpy__expect_complex(vm, argv[0])));                           \
    }

DEFINE_FUNCTION(acos, cacos, false)
DEFINE_FUNCTION(acosh, cacosh, false)
DEFINE_FUNCTION(asin, casin, false)
DEFINE_FUNCTION(asinh, casinh, false)
DEFINE_FUNCTION(atan, catan, true)
DEFINE_FUNCTION(atanh, catanh, true)
DEFINE_FUNCTION(cos, ccos, false)
DEFINE_FUNCTION(cosh, ccosh, false)
DEFINE_FUNCTION(exp, cexp, false)
DEFINE_FUNCTION(log10, common_log, true)
DEFINE_FUNCTION(sin, csin, false)
DEFINE_FUNCTION(sinh, csinh, false)
DEFINE_FUNCTION(sqrt, csqrt, false)
DEFINE_FUNCTION(tan, ctan, false)
DEFINE_FUNCTION(tanh, ctanh, false)
DEFINE_TEST(isfinite, is_finite)
DEFINE_TEST(isinf, has_infinity)
DEFINE_TEST(isnan, has_nan)

static mpy__obj cmath_log(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__complex natural = apply(vm, clog, true, argv[0]);
    if (argc == 1)
        return mpy__complex_new(vm, natural);
    mpy__complex unit = apply(vm, clog, true, argv[1]);
    if (unit.real == 0 && unit.imag == 0)
        mpy__raise_domain_error(vm);
    return mpy__complex_binary(vm, MPY__OP_TRUE_DIVIDE, natural, unit);
}

static mpy__obj cmath_phase(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__complex z = mpy__expect_complex(vm, argv[0]);
    return mpy__float_new(vm, atan2(z.imag, z.real));
}

static mpy__obj cmath_polar(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__complex z = mpy__expect_complex(vm, argv[0]);
    return mpy__tuple2(vm, mpy__float_new(vm, mpy__complex_abs(vm, z)),
                       mpy__float_new(vm, atan2(z.imag, z.real)));
}

static mpy__obj cmath_rect(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double length = mpy__expect_float(vm, argv[0]);
    double angle = mpy__expect_float(vm, argv[1]);
    if (length == 0 && !isfinite(angle))
        return mpy__complex_new(vm, (mpy__complex){ 0, 0 });
    if (isinf(angle) && !isnan(length))
        mpy__raise_domain_error(vm);
    double imag = angle == 0 ? copysign(1, length) * angle : length * sin(angle);
    return mpy__complex_new(vm, (mpy__complex){ length * cos(angle), imag });
}

static mpy__obj cmath_isclose(mpy_vm *vm, const mpy__args *args)
{
    mpy__closeness given = mpy__math_bind_closeness(vm, args);
    mpy__complex a = mpy__expect_complex(vm, given.a);
    mpy__complex b = mpy__expect_complex(vm, given.b);
    double tolerance = fmax(given.relative * fmax(cabs(join(a)), cabs(join(b))), given.absolute);
    return mpy__bool(join(a) == join(b) ||
                     (is_finite(a) && is_finite(b) && cabs(join(a) - join(b)) <= tolerance));
}

static void add_constants(mpy_vm *vm, mpy__dict *globals)
{
    mpy__math_add_constants(vm, globals);
    mpy__dict_set(vm, globals, MPY_QSTR_infj, mpy__complex_new(vm, (mpy__complex){ 0, INFINITY }));
    mpy__dict_set(vm, globals, MPY_QSTR_nanj, mpy__complex_new(vm, (mpy__complex){ 0, NAN }));
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_acos, cmath_acos, 1, 1),
    MPY__FUNCTION(MPY_QSTR_acosh, cmath_acosh, 1, 1),
    MPY__FUNCTION(MPY_QSTR_asin, cmath_asin, 1, 1),
    MPY__FUNCTION(MPY_QSTR_asinh, cmath_asinh, 1, 1),
    MPY__FUNCTION(MPY_QSTR_atan, cmath_atan, 1, 1),
    MPY__FUNCTION(MPY_QSTR_atanh, cmath_atanh, 1, 1),
    MPY__FUNCTION(MPY_QSTR_cos, cmath_cos, 1, 1),
    MPY__FUNCTION(MPY_QSTR_cosh, cmath_cosh, 1, 1),
    MPY__FUNCTION(MPY_QSTR_exp, cmath_exp, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_isclose, cmath_isclose, 0, 2),
    MPY__FUNCTION(MPY_QSTR_isfinite, cmath_isfinite, 1, 1),
    MPY__FUNCTION(MPY_QSTR_isinf, cmath_isinf, 1, 1),
    MPY__FUNCTION(MPY_QSTR_isnan, cmath_isnan, 1, 1),
    MPY__FUNCTION(MPY_QSTR_log, cmath_log, 1, 2),
    MPY__FUNCTION(MPY_QSTR_log10, cmath_log10, 1, 1),
    MPY__FUNCTION(MPY_QSTR_phase, cmath_phase, 1, 1),
    MPY__FUNCTION(MPY_QSTR_polar, cmath_polar, 1, 1),
    MPY__FUNCTION(MPY_QSTR_rect, cmath_rect, 2, 2),
    MPY__FUNCTION(MPY_QSTR_sin, cmath_sin, 1, 1),
    MPY__FUNCTION(MPY_QSTR_sinh, cmath_sinh, 1, 1),
    MPY__FUNCTION(MPY_QSTR_sqrt, cmath_sqrt, 1, 1),
    MPY__FUNCTION(MPY_QSTR_tan, cmath_tan, 1, 1),
    MPY__FUNCTION(MPY_QSTR_tanh, cmath_tanh, 1, 1),
    { 0 },
};

const mpy__module_definition mpy__module_cmath = {
    .name = MPY_QSTR_cmath,
    .functions = functions,
    .add_members = add_constants,
};
