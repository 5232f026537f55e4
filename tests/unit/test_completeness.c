/* mpy_source_is_complete(), as a prompt uses it. */
#include "vm_fixture.h"

#include <stdio.h>

typedef enum verdict { COMPLETE, INCOMPLETE, INVALID } verdict;

static verdict judge(const char *source, size_t size)
{
    int32_t is_complete = -1;
    mpy_error *error;
    mpy_status status = mpy_source_is_complete(source, size, NULL, &is_complete, &error);
    assert_int_equal(mpy_error_status(error), status);
    mpy_error_free(error);
    if (status == MPY_OK)
        return is_complete ? COMPLETE : INCOMPLETE;
    assert_int_equal(status, MPY_ERR_SYNTAX);
    assert_int_equal(is_complete, 0);
    return INVALID;
}

/* Each source is tried as it is, with a final newline, and with CRLF for every newline. */
static void expect_all(verdict expected, const char *const *sources)
{
    for (; *sources; sources++) {
        char with_newline[128], with_crlf[256];
        size_t size = strlen(*sources), crlf_size = 0;
        snprintf(with_newline, sizeof with_newline, "%s\n", *sources);
        for (const char *next = with_newline; *next; with_crlf[crlf_size++] = *next++)
            if (*next == '\n')
                with_crlf[crlf_size++] = '\r';
        if (judge(with_newline, size + 1) != expected || judge(with_crlf, crlf_size) != expected ||
            (size != 0 && (*sources)[size - 1] != '\n' && judge(*sources, size) != expected))
            fail_msg("wrong verdict on: %s", *sources);
    }
}

#define EXPECT(verdict, ...) expect_all(verdict, (const char *const[]){ __VA_ARGS__, NULL })

static void whole_statements_are_complete(void **state)
{
    EXPECT(COMPLETE, "", "  ", "# (", "x = 1", "f(1,\n\n2)", "'''a\n\nb'''", "1 + \\\n2", "'('",
           "match = 1", "match(x)", "if_ = 1", "if a:\n b\nc", "f'{a:{b}}'", "return");
}

static void open_brackets_strings_and_lines_are_incomplete(void **state)
{
    EXPECT(INCOMPLETE, "f(", "[1,\n", "{1: (2,\n3),", "'''a", "'''a\n", "'a\\", "x = \\", "f'{a +",
           "f'''{a}", "f'''{a:", "f'''{a!r", "match (a,", "f( # )", "def f(a,", "if a:\n b(\n");
}

static void a_block_is_incomplete_until_a_blank_line(void **state)
{
    EXPECT(INCOMPLETE, "if a:", "if a: b", "if a:\n b", "if a:\n b\n # c", "if a:\n if b:", "@a",
           "try:\n a", "class A:\n @b", "match a:", "match a:\n case 1: b", "async def f(): a");
    EXPECT(COMPLETE, "if a: b\n", "if a:\n b\n  ", "try:\n a\nfinally:\n b\n",
           "match a:\n case 1: b\n");
    EXPECT(INVALID, "if a:\n", "try:\n a\n", "@a\n");
}

static void what_no_more_lines_could_repair_is_invalid(void **state)
{
    EXPECT(INVALID, "1 +", "if a", "'a", ")", "(]", "(1 2", "(1,\n2 3", " x", "if a:\nb", "x = $",
           "x \\ y", "if a:\n  b\n c", "def f(1,");
}

static void an_error_says_where(void **state)
{
    int32_t is_complete;
    mpy_error *error;
    mpy_compile_options options = { .size = sizeof options, .path = "cell" };
    assert_int_equal(mpy_source_is_complete("(\n1 2", 5, &options, &is_complete, &error),
                     MPY_ERR_SYNTAX);
    assert_string_equal(mpy_error_file(error), "cell");
    assert_int_equal(mpy_error_line(error), 2);
    mpy_error_free(error);
    assert_int_equal(mpy_source_is_complete("x", 1, NULL, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_source_is_complete(NULL, 1, NULL, &is_complete, NULL), MPY_ERR_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_statements_are_complete),
        cmocka_unit_test(open_brackets_strings_and_lines_are_incomplete),
        cmocka_unit_test(a_block_is_incomplete_until_a_blank_line),
        cmocka_unit_test(what_no_more_lines_could_repair_is_invalid),
        cmocka_unit_test(an_error_says_where),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
