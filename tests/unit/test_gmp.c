/* What the library asks of GMP. */
#include "vm_fixture.h"

#include <gmp.h>

static size_t gmp_requests;

static void *count_gmp_request(size_t size)
{
    gmp_requests++;
    return malloc(size);
}

/* GMP would abort the process if an allocation of its own failed. */
static void gmp_never_allocates(void **state)
{
    fixture *f = *state;
    mp_set_memory_functions(count_gmp_request, NULL, NULL);
    run(f, "import math\n"
           "sizes = (1, 2, 27, 100, 255, 256, 257, 511, 512, 513, 1025, 2500)\n"
           "for m in sizes:\n"
           "    a = 3 ** (41 * m) % (1 << 64 * m) | 1 << 64 * m - 1\n"
           "    assert int(str(a)) == a and math.isqrt(a * a) == a and pow(a, 3, a + 1) == a\n"
           "    for n in sizes:\n"
           "        b = 7 ** (23 * n) % (1 << 64 * n) | 1 << 64 * n - 1\n"
           "        assert divmod(a * b + 1, b) == (a, 1) and a % b < b\n"
           "        assert m * n > 600000 or a % math.gcd(a, b) == 0\n");
    assert_int_equal(gmp_requests, 0);
    mpz_t own;
    mpz_init_set_ui(own, 1);
    mpz_clear(own);
    assert_int_equal(gmp_requests, 1);
    mp_set_memory_functions(NULL, NULL, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = { WITH_VM(gmp_never_allocates) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
