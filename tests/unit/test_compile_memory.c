/* How much memory compiling takes, and that walking a long script early changes nothing. */
#include "ledger.h"

#include <libmpy/libmpy.h>

#include <stdio.h>

/* `line` has the number of the line in place of each %d, of which there are up to three. */
static const char *script(const char *head, const char *line, int count, const char *tail)
{
    static char text[1 << 20];
    char *end = stpcpy(text, head);
    for (int i = 0; i < count; i++)
        end += sprintf(end, line, i, i, i);
    stpcpy(end, tail);
    return text;
}

static size_t peak_of(const char *source, uint32_t flags)
{
    ledger book = { 0 };
    mpy_compile_options options = { sizeof options, ledger_allocate, &book, .flags = flags };
    mpy_module *module;
    assert_ok(mpy_compile(source, strlen(source), &options, &module, NULL));
    mpy_module_free(module);
    assert_int_equal(book.bytes, 0);
    return book.peak_bytes;
}

static void a_script_of_2000_lines_compiles_in_512_kilobytes(void **state)
{
    static const char *const lines[] = { "x = x + %d\n", "print('line', %d)\n",
                                         "total = total + items[%d %% 7].size\n", "x%d = %d\n" };
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        assert_in_range(peak_of(script("", lines[i], 2000, ""), MPY_COMPILE_FOR_LIBMPY), 1,
                        512 << 10);
}

static void a_script_of_2000_lines_runs_in_a_heap_of_512_kilobytes(void **state)
{
    const char *source = script("total = 0; items = range(7)\n", "total = total + items[%d %% 7]\n",
                                2000, "assert total == 5995\n");
    mpy_vm_options options = { sizeof options, .heap_limit = 512 << 10 };
    mpy_vm *vm;
    assert_ok(mpy_vm_new(&options, &vm, NULL));
    assert_ok(mpy_vm_run(vm, source, strlen(source), "long.py", NULL));
    mpy_vm_free(vm);
}

static void generated_code_takes_at_most_20_bytes_for_each_of_its_own(void **state)
{
    static const char *const shapes[][3] = {
        { "", "name_%d = global_%d.attribute_%d\n", "" },
        { "table = {\n", "    'a rather long key %d': (%d, %d.5),\n", "}\n" },
        { "class C:\n", "    def method_%d(self):\n        return self.items[%d].size\n", "" },
    };
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const char *source = script(shapes[i][0], shapes[i][1], 10000, shapes[i][2]);
        assert_in_range(peak_of(source, 0), 1, 20 * strlen(source));
    }
}

static void expect_output(const char *source, mpy_dialect dialect, const char *expected)
{
    static capture output;
    output.size = 0;
    mpy_vm_options options = { sizeof options, .write_output = capture_write,
                               .output_userdata = &output, .dialect = dialect };
    mpy_compile_options compiling = { sizeof compiling, .dialect = dialect };
    mpy_vm *vm;
    mpy_module *module;
    assert_ok(mpy_compile(source, strlen(source), &compiling, &module, NULL));
    assert_ok(mpy_vm_new(&options, &vm, NULL));
    assert_ok(mpy_vm_run_module(vm, module, NULL));
    assert_string_equal(output.text, expected);
    mpy_vm_free(vm);
    mpy_module_free(module);
}

#define LONG_SCRIPT(head, tail) script(head, "x = [%d, 'filler']\n", 500, tail)

static void what_comes_late_in_a_long_script_still_counts(void **state)
{
    expect_output(LONG_SCRIPT("", "match x:\n case [n, _]: print(n)\n"), MPY_DIALECT_MICROPYTHON,
                  "499\n");
    expect_output(LONG_SCRIPT("", "y: int = 1\nprint(__annotate__(1))\n"), MPY_DIALECT_PYTHON,
                  "{'y': <class 'int'>}\n");
    expect_output(
        LONG_SCRIPT("globals()['range'] = str\nfor c in range(12): print(c)\n", "range = 0\n"),
        MPY_DIALECT_PYTHON, "1\n2\n");
}

static void what_comes_early_outlives_its_part_of_the_tree(void **state)
{
    expect_output(LONG_SCRIPT("A = const((1, 2.5, 'a long string'))\nf = lambda: [i for i in A]\n"
                              "def g(): return (1, 2.5, 'a long string')\n",
                              "print(f(), A is g())\n"),
                  MPY_DIALECT_MICROPYTHON, "[1, 2.5, 'a long string'] True\n");
    expect_output(LONG_SCRIPT("y: (1, 2)\n", "z: 3\nprint(__annotate__(1))\n"), MPY_DIALECT_PYTHON,
                  "{'y': (1, 2), 'z': 3}\n");
}

/* mpy-cross makes the name of the module only after it has read all the strings. */
static void a_string_is_no_qstr_for_being_imported_earlier(void **state)
{
    const char *source = LONG_SCRIPT("import package.module\n", "x = 'package.module'\n");
    mpy_module *module;
    assert_ok(mpy_compile(source, strlen(source), NULL, &module, NULL));
    assert_int_equal(mpy_module_get(module, MPY_MODULE_CONSTANT_COUNT), 1);
    mpy_module_free(module);
}

static void a_late_future_import_is_refused(void **state)
{
    const char *source = LONG_SCRIPT("", "from __future__ import annotations\n");
    mpy_compile_options options = { sizeof options, .dialect = MPY_DIALECT_PYTHON };
    mpy_module *module;
    mpy_error *error;
    assert_int_equal(mpy_compile(source, strlen(source), &options, &module, &error),
                     MPY_ERR_SYNTAX);
    assert_int_equal(mpy_error_line(error), 501);
    mpy_error_free(error);
}

static void a_jump_that_is_too_long_is_blamed_on_its_line(void **state)
{
    const char *source = script("x = 1\n\nif a:\n", " a = b + %d\n", 5000, "");
    mpy_module *module;
    mpy_error *error;
    assert_int_equal(mpy_compile(source, strlen(source), NULL, &module, &error), MPY_ERR_SYNTAX);
    assert_int_equal(mpy_error_line(error), 3);
    mpy_error_free(error);
}

static void any_allocation_may_fail_before_or_after_a_restart(void **state)
{
    const char *source = LONG_SCRIPT("def f(): return 1.5\n", "y: int\n");
    mpy_status status = MPY_ERR_NOMEM;
    for (size_t failing = 1; status != MPY_OK; failing++) {
        ledger book = { .fail_from = failing };
        mpy_compile_options options = { sizeof options, ledger_allocate, &book,
                                        .flags = MPY_COMPILE_FOR_LIBMPY };
        mpy_module *module;
        status = mpy_compile(source, strlen(source), &options, &module, NULL);
        assert_int_equal(status, book.requests >= failing ? MPY_ERR_NOMEM : MPY_OK);
        mpy_module_free(module);
        assert_int_equal(book.bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_of_2000_lines_compiles_in_512_kilobytes),
        cmocka_unit_test(a_script_of_2000_lines_runs_in_a_heap_of_512_kilobytes),
        cmocka_unit_test(generated_code_takes_at_most_20_bytes_for_each_of_its_own),
        cmocka_unit_test(what_comes_late_in_a_long_script_still_counts),
        cmocka_unit_test(what_comes_early_outlives_its_part_of_the_tree),
        cmocka_unit_test(a_string_is_no_qstr_for_being_imported_earlier),
        cmocka_unit_test(a_late_future_import_is_refused),
        cmocka_unit_test(a_jump_that_is_too_long_is_blamed_on_its_line),
        cmocka_unit_test(any_allocation_may_fail_before_or_after_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
