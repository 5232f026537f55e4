/* The library's own pow(), which some hosts use, against exact results and this host's pow(). */
#include "ledger.h"

#include "base/power.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static void assert_same_double(double a, double b)
{
    if (!(isnan(a) && isnan(b)) && (a != b || signbit(a) != signbit(b)))
        fail_msg("%a is not %a", a, b);
}

/* Converting an integer rounds correctly, so this covers ties, such as 3**34. */
static void whole_powers_round_as_integers_do(void **state)
{
    for (uint64_t base = 2; base < 3000; base++) {
        uint64_t power = 1;
        for (int n = 1; !__builtin_mul_overflow(power, base, &power); n++)
            assert_same_double(mpy__rounded_power(-(double)base, n),
                               (n % 2 ? -1 : 1) * (double)power);
    }
}

static void square_roots_and_reciprocals_are_the_nearest_doubles(void **state)
{
    double x = DBL_MIN * 8;
    while (x < DBL_MAX / 8) {
        assert_same_double(mpy__rounded_power(x, 0.5), sqrt(x));
        assert_same_double(mpy__rounded_power(x, -1), 1 / x);
        x *= 1.0371;
    }
}

static void powers_of_ten_are_those_that_are_read(void **state)
{
    for (int n = DBL_MIN_10_EXP; n <= DBL_MAX_10_EXP + 1; n++) {
        char text[16];
        snprintf(text, sizeof text, "1e%d", n);
        assert_same_double(mpy__rounded_power(10, n), strtod(text, NULL));
    }
}

static void edges_are_as_iso_c_has_them(void **state)
{
    static const double bases[] = { 0, -0.0, 1, -1, 4, -4, 0.25, INFINITY, -INFINITY, NAN };
    static const double exponents[] = {
        0, 1, -1, 2, 3, 0.5, 537, -537, 1e308, -1e308, INFINITY, NAN
    };
    for (size_t i = 0; i < sizeof bases / sizeof *bases; i++)
        for (size_t j = 0; j < sizeof exponents / sizeof *exponents; j++)
            assert_same_double(mpy__rounded_power(bases[i], exponents[j]),
                               pow(bases[i], exponents[j]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_powers_round_as_integers_do),
        cmocka_unit_test(square_roots_and_reciprocals_are_the_nearest_doubles),
        cmocka_unit_test(powers_of_ten_are_those_that_are_read),
        cmocka_unit_test(edges_are_as_iso_c_has_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
