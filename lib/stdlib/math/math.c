/* The module math. Errors are told from what the C library returns, never from errno. */
#include "platform/math.h"
#include "object/class/lookup.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "object/text/str.h"
#include "stdlib/math/parts.h"
#include "stdlib/modules.h"

#include <float.h>
#include <math.h>

void mpy__raise_domain_error(mpy_vm *vm)
{
    mpy__raise(vm, &mpy__type_ValueError, "math domain error");
}

/* Why a finite argument can give an infinite result. */
typedef enum infinity_cause { AT_POLE, BY_OVERFLOW } infinity_cause;

MPY__INLINE double checked(mpy_vm *vm, double result, double x, double y, infinity_cause cause)
{
    if (MPY__LIKELY(isfinite(result)))
        return result;
    if (isnan(result) ? isunordered(x, y) : !isfinite(x) || !isfinite(y))
        return result;
    if (isnan(result) || cause == AT_POLE)
        mpy__raise_domain_error(vm);
    mpy__raise_range_error(vm);
}

static MPY__RAISES void raise_expected(mpy_vm *vm, const char *domain, mpy__obj argument)
{
    mpy__raise(vm, &mpy__type_ValueError, "expected %s, got %s", domain,
               mpy__str_c_string(vm, mpy__to_str(vm, argument, MPY__PRINT_REPR)));
}

/* checked(), for a function of one argument that is defined on `domain`. */
MPY__INLINE double checked_within(mpy_vm *vm, double result, double x, const char *domain)
{
    if (MPY__UNLIKELY(!isfinite(result)) && (isnan(result) ? !isnan(x) : isfinite(x)))
        raise_expected(vm, domain, mpy__float_new(vm, x));
    return result;
}

static double to_degrees(double x)
{
    return x * (180 / M_PI);
}

static double to_radians(double x)
{
    return x * (M_PI / 180);
}

static double unit_in_last_place(double x)
{
    x = fabs(x);
    if (!isfinite(x))
        return x;
    return x == DBL_MAX ? x - nextafter(x, 0) : nextafter(x, INFINITY) - x;
}

#define DEFINE_UNCHECKED(name, function)                                                   \
    static mpy__obj math_##name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                      \
        return mpy__float_new(vm, function(mpy__expect_float(vm, argv[0])));               \
    }

#define DEFINE_UNARY(name, cause)                                                          \
    static mpy__obj math_##name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                      \
        double x = mpy__expect_float(vm, argv[0]);                                         \
        return mpy__float_new(vm, checked(vm, name(x), x, x, cause));                      \
    }

#define DEFINE_PARTIAL(name, domain)                                                       \
    static mpy__obj math_##name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                      \
        double x = mpy__expect_float(vm, argv[0]);                                         \
        return mpy__float_new(vm, checked_within(vm, name(x), x, domain));                 \
    }

#define DEFINE_BINARY(name, cause)                                                         \
    static mpy__obj math_##name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                      \
        double x = mpy__expect_float(vm, argv[0]);                                         \
        double y = mpy__expect_float(vm, argv[1]);                                         \
        return mpy__float_new(vm, checked(vm, name(x, y), x, y, cause));                   \
    }

#define DEFINE_REMAINDER(name)                                                             \
    static mpy__obj math_##name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                      \
        double x = mpy__expect_float(vm, argv[0]);                                         \
        double y = mpy__expect_float(vm, argv[1]);                                         \
        mpy__charge_for_remainder(vm, x, y);                                               \
        return mpy__float_new(vm, checked(vm, name(x, y), x, y, AT_POLE));                 \
    }

#define DEFINE_TEST(name)                                                                  \
    static mpy__obj math_##name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                      \
        return mpy__bool(name(mpy__expect_float(vm, argv[0])));                            \
    }

DEFINE_UNCHECKED(degrees, to_degrees)
DEFINE_UNCHECKED(fabs, fabs)
DEFINE_UNCHECKED(radians, to_radians)
DEFINE_UNCHECKED(ulp, unit_in_last_place)
DEFINE_PARTIAL(acos, "a number in range from -1 up to 1")
DEFINE_PARTIAL(acosh, "argument value not less than 1")
DEFINE_PARTIAL(asin, "a number in range from -1 up to 1")
DEFINE_UNARY(asinh, AT_POLE)
DEFINE_UNARY(atan, AT_POLE)
DEFINE_PARTIAL(atanh, "a number between -1 and 1")
DEFINE_UNARY(cbrt, AT_POLE)
DEFINE_PARTIAL(cos, "a finite input")
DEFINE_UNARY(cosh, BY_OVERFLOW)
DEFINE_UNARY(erf, AT_POLE)
DEFINE_UNARY(erfc, AT_POLE)
DEFINE_UNARY(exp, BY_OVERFLOW)
DEFINE_UNARY(exp2, BY_OVERFLOW)
DEFINE_UNARY(expm1, BY_OVERFLOW)
DEFINE_PARTIAL(log1p, "argument value > -1")
DEFINE_PARTIAL(sin, "a finite input")
DEFINE_UNARY(sinh, BY_OVERFLOW)
DEFINE_PARTIAL(sqrt, "a nonnegative input")
DEFINE_PARTIAL(tan, "a finite input")
DEFINE_UNARY(tanh, AT_POLE)
DEFINE_BINARY(atan2, AT_POLE)
DEFINE_BINARY(copysign, AT_POLE)
DEFINE_REMAINDER(fmod)
DEFINE_REMAINDER(remainder)

static mpy__obj math_pow(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double x = mpy__expect_float(vm, argv[0]);
    double y = mpy__expect_float(vm, argv[1]);
    return mpy__float_new(vm, checked(vm, mpy__pow(x, y), x, y, x == 0 ? AT_POLE : BY_OVERFLOW));
}
DEFINE_TEST(isfinite)
DEFINE_TEST(isinf)
DEFINE_TEST(isnan)

/* Doubles in order, as numbers that are 1 apart. Both zeros are at 2**63. */
static uint64_t rank_of(double x)
{
    uint64_t magnitude;
    memcpy(&magnitude, &(double){ fabs(x) }, sizeof magnitude);
    return (UINT64_C(1) << 63) + (x < 0 ? -magnitude : magnitude);
}

static double advance(double x, double y, uint64_t steps)
{
    uint64_t from = rank_of(x);
    uint64_t to = rank_of(y);
    if (from == to)
        return y;
    steps = MPY__MIN(steps, from < to ? to - from : from - to);
    uint64_t rank = from < to ? from + steps : from - steps;
    int64_t position = (int64_t)(rank - (UINT64_C(1) << 63));
    double magnitude;
    memcpy(&magnitude, &(int64_t){ position < 0 ? -position : position }, sizeof magnitude);
    return copysign(magnitude, position == 0 ? x : (double)position);
}

/* nextafter(x, y, *, steps=None) */
static mpy__obj math_nextafter(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 2, 1, 3, { 0, 0, MPY_QSTR_steps } };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    double x = mpy__expect_float(vm, values[0]);
    double y = mpy__expect_float(vm, values[1]);
    mpy__bigint steps =
        MPY__INT_VALUE(values[2] == MPY__NONE ? MPY__SMALL(1) : mpy__expect_index(vm, values[2]));
    if (steps.is_negative)
        mpy__raise(vm, &mpy__type_ValueError, "steps must be a non-negative integer");
    if (steps.size == 0 || isunordered(x, y))
        return mpy__float_new(vm, steps.size == 0 ? x : x + y);
    return mpy__float_new(vm,
                          advance(x, y, steps.size > 1 ? UINT64_MAX : mpy__bigint_low_bits(steps)));
}

static mpy__obj math_fma(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double x = mpy__expect_float(vm, argv[0]);
    double y = mpy__expect_float(vm, argv[1]);
    double z = mpy__expect_float(vm, argv[2]);
    double result = fma(x, y, z);
    if (isnan(result) && !isunordered(x, y) && !isnan(z))
        mpy__raise(vm, &mpy__type_ValueError, "invalid operation in fma");
    if (isinf(result) && isfinite(x) && isfinite(y) && isfinite(z))
        mpy__raise(vm, &mpy__type_OverflowError, "overflow in fma");
    return mpy__float_new(vm, result);
}

static double expect_no_pole_of_gamma(mpy_vm *vm, mpy__obj value)
{
    double x = mpy__expect_float(vm, value);
    if (x <= 0 && isfinite(x) && x == floor(x))
        raise_expected(vm, "a noninteger or positive integer", mpy__float_new(vm, x));
    return x;
}

static mpy__obj math_gamma(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double x = expect_no_pole_of_gamma(vm, argv[0]);
    return mpy__float_new(vm, checked(vm, tgamma(x), x, x, BY_OVERFLOW));
}

static mpy__obj math_lgamma(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double x = expect_no_pole_of_gamma(vm, argv[0]);
    return mpy__float_new(vm, checked(vm, mpy__log_gamma(x), x, x, BY_OVERFLOW));
}

/* An int is not shown, as it may be huge. */
static MPY__RAISES void raise_not_positive(mpy_vm *vm)
{
    mpy__raise(vm, &mpy__type_ValueError, "expected a positive input");
}

/* It takes ints that are too large for a double. */
MPY__INLINE double logarithm(mpy_vm *vm, mpy__obj value, double (*function)(double))
{
    if (mpy__has_layout(value, MPY__LAYOUT_INT)) {
        mpy__bigint integer = MPY__INT_VALUE(value);
        int64_t bits = (int64_t)mpy__bigint_bit_length(integer);
        if (integer.is_negative)
            raise_not_positive(vm);
        mpy__charge_bytes(vm, integer.size * sizeof(mpy__limb));
        if (isinf(mpy__bigint_to_double(integer, 0)))
            return function(mpy__bigint_to_double(integer, -bits)) + function(2) * (double)bits;
    }
    double x = mpy__expect_float(vm, value);
    if (x <= 0 && mpy__is_int(value))
        raise_not_positive(vm);
    return checked_within(vm, function(x), x, "a positive input");
}

static mpy__obj math_log(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    double natural = logarithm(vm, argv[0], log);
    if (argc == 1)
        return mpy__float_new(vm, natural);
    return mpy__double_binary(vm, MPY__OP_TRUE_DIVIDE, natural, logarithm(vm, argv[1], log));
}

static mpy__obj math_log10(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__float_new(vm, logarithm(vm, argv[0], log10));
}

static mpy__obj math_log2(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__float_new(vm, logarithm(vm, argv[0], log2));
}

MPY__INLINE mpy__obj to_integer(mpy_vm *vm, mpy__obj value, mpy__obj method,
                                double (*function)(double))
{
    if (mpy__is_small(value))
        return value;
    mpy__obj result =
        mpy__is_pointer(value) ? mpy__call_special(vm, value, method, 0, NULL) : MPY__NULL;
    return result ? result : mpy__int_from_double(vm, function(mpy__expect_float(vm, value)));
}

static mpy__obj math_ceil(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return to_integer(vm, argv[0], MPY_QSTR___ceil__, ceil);
}

static mpy__obj math_floor(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return to_integer(vm, argv[0], MPY_QSTR___floor__, floor);
}

static mpy__obj math_trunc(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (!mpy__is_float(argv[0]) && !mpy__dialect_operators_convert_by_float(vm->dialect) &&
        !mpy__type_find(vm, mpy__type_of(argv[0]), MPY_QSTR___trunc__))
        mpy__raise(vm, &mpy__type_TypeError, "type %s doesn't define __trunc__ method",
                   mpy__type_name_of(vm, argv[0]));
    return to_integer(vm, argv[0], MPY_QSTR___trunc__, trunc);
}

static mpy__obj math_frexp(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double x = mpy__expect_float(vm, argv[0]);
    int exponent = 0;
    double fraction = isfinite(x) ? frexp(x, &exponent) : x;
    return mpy__tuple2(vm, mpy__float_new(vm, fraction), mpy__small(exponent));
}

static mpy__obj math_ldexp(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double x = mpy__expect_float(vm, argv[0]);
    int64_t exponent = mpy__expect_clamped_int(vm, argv[1]);
    double result = ldexp(x, (int)MPY__MAX(MPY__MIN(exponent, INT16_MAX), INT16_MIN));
    if (isinf(result) && isfinite(x))
        mpy__report_overflow(vm, "math range error");
    return mpy__float_new(vm, result);
}

static mpy__obj math_modf(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double whole;
    double fraction = modf(mpy__expect_float(vm, argv[0]), &whole);
    return mpy__tuple2(vm, mpy__float_new(vm, fraction), mpy__float_new(vm, whole));
}

mpy__closeness mpy__math_bind_closeness(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        2, 2, 4, { MPY_QSTR_a, MPY_QSTR_b, MPY_QSTR_rel_tol, MPY_QSTR_abs_tol }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, mpy__float_new(vm, 1e-9), MPY__SMALL(0) };
    mpy__bind_args(vm, args, &signature, values);
    double relative = mpy__expect_float(vm, values[2]);
    double absolute = mpy__expect_float(vm, values[3]);
    if (relative < 0 || absolute < 0)
        mpy__raise(vm, &mpy__type_ValueError, "tolerances must be non-negative");
    return (mpy__closeness){ values[0], values[1], relative, absolute };
}

static mpy__obj math_isclose(mpy_vm *vm, const mpy__args *args)
{
    mpy__closeness given = mpy__math_bind_closeness(vm, args);
    double a = mpy__expect_float(vm, given.a);
    double b = mpy__expect_float(vm, given.b);
    double tolerance = fmax(given.relative * fmax(fabs(a), fabs(b)), given.absolute);
    return mpy__bool(a == b || (isfinite(a) && isfinite(b) && fabs(a - b) <= tolerance));
}

void mpy__math_add_constants(mpy_vm *vm, mpy__dict *globals)
{
    static const struct {
        mpy__obj name;
        double value;
    } constants[] = {
        { MPY_QSTR_e, M_E },   { MPY_QSTR_inf, INFINITY }, { MPY_QSTR_nan, NAN },
        { MPY_QSTR_pi, M_PI }, { MPY_QSTR_tau, 2 * M_PI },
    };
    for (size_t i = 0; i < MPY__COUNT(constants); i++)
        mpy__dict_set(vm, globals, constants[i].name, mpy__float_new(vm, constants[i].value));
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_acos, math_acos, 1, 1),
    MPY__FUNCTION(MPY_QSTR_acosh, math_acosh, 1, 1),
    MPY__FUNCTION(MPY_QSTR_asin, math_asin, 1, 1),
    MPY__FUNCTION(MPY_QSTR_asinh, math_asinh, 1, 1),
    MPY__FUNCTION(MPY_QSTR_atan, math_atan, 1, 1),
    MPY__FUNCTION(MPY_QSTR_atan2, math_atan2, 2, 2),
    MPY__FUNCTION(MPY_QSTR_atanh, math_atanh, 1, 1),
    MPY__FUNCTION(MPY_QSTR_cbrt, math_cbrt, 1, 1),
    MPY__FUNCTION(MPY_QSTR_ceil, math_ceil, 1, 1),
    MPY__FUNCTION(MPY_QSTR_comb, mpy__math_comb, 2, 2),
    MPY__FUNCTION(MPY_QSTR_copysign, math_copysign, 2, 2),
    MPY__FUNCTION(MPY_QSTR_cos, math_cos, 1, 1),
    MPY__FUNCTION(MPY_QSTR_cosh, math_cosh, 1, 1),
    MPY__FUNCTION(MPY_QSTR_degrees, math_degrees, 1, 1),
    MPY__FUNCTION(MPY_QSTR_dist, mpy__math_dist, 2, 2),
    MPY__FUNCTION(MPY_QSTR_erf, math_erf, 1, 1),
    MPY__FUNCTION(MPY_QSTR_erfc, math_erfc, 1, 1),
    MPY__FUNCTION(MPY_QSTR_exp, math_exp, 1, 1),
    MPY__FUNCTION(MPY_QSTR_exp2, math_exp2, 1, 1),
    MPY__FUNCTION(MPY_QSTR_expm1, math_expm1, 1, 1),
    MPY__FUNCTION(MPY_QSTR_fabs, math_fabs, 1, 1),
    MPY__FUNCTION(MPY_QSTR_factorial, mpy__math_factorial, 1, 1),
    MPY__FUNCTION(MPY_QSTR_floor, math_floor, 1, 1),
    MPY__FUNCTION(MPY_QSTR_fma, math_fma, 3, 3),
    MPY__FUNCTION(MPY_QSTR_fmod, math_fmod, 2, 2),
    MPY__FUNCTION(MPY_QSTR_frexp, math_frexp, 1, 1),
    MPY__FUNCTION(MPY_QSTR_fsum, mpy__math_fsum, 1, 1),
    MPY__FUNCTION(MPY_QSTR_gamma, math_gamma, 1, 1),
    MPY__FUNCTION(MPY_QSTR_gcd, mpy__math_gcd, 0, MPY__ANY_COUNT),
    MPY__FUNCTION(MPY_QSTR_hypot, mpy__math_hypot, 0, MPY__ANY_COUNT),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_isclose, math_isclose, 0, 2),
    MPY__FUNCTION(MPY_QSTR_isfinite, math_isfinite, 1, 1),
    MPY__FUNCTION(MPY_QSTR_isinf, math_isinf, 1, 1),
    MPY__FUNCTION(MPY_QSTR_isnan, math_isnan, 1, 1),
    MPY__FUNCTION(MPY_QSTR_isqrt, mpy__math_isqrt, 1, 1),
    MPY__FUNCTION(MPY_QSTR_lcm, mpy__math_lcm, 0, MPY__ANY_COUNT),
    MPY__FUNCTION(MPY_QSTR_ldexp, math_ldexp, 2, 2),
    MPY__FUNCTION(MPY_QSTR_lgamma, math_lgamma, 1, 1),
    MPY__FUNCTION(MPY_QSTR_log, math_log, 1, 2),
    MPY__FUNCTION(MPY_QSTR_log10, math_log10, 1, 1),
    MPY__FUNCTION(MPY_QSTR_log1p, math_log1p, 1, 1),
    MPY__FUNCTION(MPY_QSTR_log2, math_log2, 1, 1),
    MPY__FUNCTION(MPY_QSTR_modf, math_modf, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_nextafter, math_nextafter, 2, 2),
    MPY__FUNCTION(MPY_QSTR_perm, mpy__math_perm, 1, 2),
    MPY__FUNCTION(MPY_QSTR_pow, math_pow, 2, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_prod, mpy__math_prod, 1, 1),
    MPY__FUNCTION(MPY_QSTR_radians, math_radians, 1, 1),
    MPY__FUNCTION(MPY_QSTR_remainder, math_remainder, 2, 2),
    MPY__FUNCTION(MPY_QSTR_sin, math_sin, 1, 1),
    MPY__FUNCTION(MPY_QSTR_sinh, math_sinh, 1, 1),
    MPY__FUNCTION(MPY_QSTR_sqrt, math_sqrt, 1, 1),
    MPY__FUNCTION(MPY_QSTR_sumprod, mpy__math_sumprod, 2, 2),
    MPY__FUNCTION(MPY_QSTR_tan, math_tan, 1, 1),
    MPY__FUNCTION(MPY_QSTR_tanh, math_tanh, 1, 1),
    MPY__FUNCTION(MPY_QSTR_trunc, math_trunc, 1, 1),
    MPY__FUNCTION(MPY_QSTR_ulp, math_ulp, 1, 1),
    { 0 },
};

const mpy__module_definition mpy__module_math = {
    .name = MPY_QSTR_math,
    .functions = functions,
    .add_members = mpy__math_add_constants,
};
