/* The part of cmocka's interface that these tests use, for hosts that have no package of it. */
#pragma once

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include "windows_calls.h"
#endif

struct CMUnitTest {
    const char *name;
    void (*body)(void **state);
    int (*setup)(void **state);
    int (*teardown)(void **state);
};

enum { TEST_PASSED, TEST_FAILED, TEST_SKIPPED };

static jmp_buf end_of_test;

#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define print_message(...) printf(__VA_ARGS__)
#define skip() longjmp(end_of_test, TEST_SKIPPED)
#define fail() fail_msg("failed")
#define fail_msg(...)                                                                         \
    (print_error("%s:%d: ", __FILE__, __LINE__), print_error(__VA_ARGS__), print_error("\n"), \
     longjmp(end_of_test, TEST_FAILED))

#define assert_true(condition) ((condition) ? (void)0 : fail_msg("not true: %s", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b) assert_true((const void *)(a) != (const void *)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)

#define assert_int_equal(a, b)                       \
    do {                                             \
        uintmax_t first_ = (a), second_ = (b);       \
        if (first_ != second_)                       \
            fail_msg("%jd != %jd", first_, second_); \
    } while (0)

#define assert_in_range(number, least, most)                                \
    do {                                                                    \
        uintmax_t number_ = (number), least_ = (least), most_ = (most);     \
        if (number_ < least_ || number_ > most_)                            \
            fail_msg("%ju is not from %ju to %ju", number_, least_, most_); \
    } while (0)

#define assert_string_equal(a, b)                          \
    do {                                                   \
        const char *first_ = (a), *second_ = (b);          \
        if (strcmp(first_, second_) != 0)                  \
            fail_msg("\"%s\" != \"%s\"", first_, second_); \
    } while (0)

#define cmocka_unit_test_setup(body, setup) cmocka_unit_test_setup_teardown(body, setup, NULL)
#define cmocka_unit_test_teardown(body, teardown) \
    cmocka_unit_test_setup_teardown(body, NULL, teardown)
#define cmocka_unit_test(body) cmocka_unit_test_setup_teardown(body, NULL, NULL)
#define cmocka_unit_test_setup_teardown(body, setup, teardown) \
    {                                                          \
#body, body, setup, teardown                           \
    }
#define cmocka_run_group_tests(tests, setup, teardown) \
    run_tests(tests, sizeof(tests) / sizeof((tests)[0]), setup, teardown)

static inline int run_stage(int (*fixture)(void **), void (*body)(void **), void **state)
{
    switch (setjmp(end_of_test)) {
    case TEST_FAILED:
        return TEST_FAILED;
    case TEST_SKIPPED:
        return TEST_SKIPPED;
    }
    if (body)
        body(state);
    return fixture && fixture(state) != 0 ? TEST_FAILED : TEST_PASSED;
}

static inline int run_test(const struct CMUnitTest *test, void *state)
{
    if (run_stage(test->setup, NULL, &state) != TEST_PASSED)
        return TEST_FAILED;
    int outcome = run_stage(NULL, test->body, &state);
    return run_stage(test->teardown, NULL, &state) == TEST_PASSED ? outcome : TEST_FAILED;
}

/* Returns the number of failures. */
static inline int run_tests(const struct CMUnitTest *tests, size_t count, int (*setup)(void **),
                            int (*teardown)(void **))
{
    static const char *const words[] = { "ok", "FAILED", "skipped" };
    void *state = NULL;
    if (run_stage(setup, NULL, &state) != TEST_PASSED)
        return 1;
    int failures = 0;
    for (size_t i = 0; i < count; i++) {
        int outcome = run_test(&tests[i], state);
        print_error("%s %s\n", words[outcome], tests[i].name);
        failures += outcome == TEST_FAILED;
    }
    return failures + (run_stage(teardown, NULL, &state) != TEST_PASSED);
}
