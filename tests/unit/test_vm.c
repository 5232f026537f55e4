/* Making VMs, running code in them, their errors, their imports, and what they may reach. */
#include "vm_fixture.h"

#include <stdio.h>

static void globals_last_from_one_run_to_the_next(void **state)
{
    fixture *f = *state;
    mpy_value value;
    run(f, "x = 20");
    assert_ok(mpy_vm_set_global(f->vm, "y", eval(f, "x + 2"), NULL));
    run(f, "z = x + y\nprint(__name__, z)");
    assert_ok(mpy_vm_get_global(f->vm, "z", &value, NULL));
    assert_repr(f, value, "42");
    assert_string_equal(f->output.text, "__main__ 42\n");
    assert_int_equal(mpy_vm_get_global(f->vm, "w", &value, next_error(f)), MPY_ERR_RAISED);
    assert_string_equal(mpy_error_kind(f->error), "NameError");
    assert_int_equal(value, 0);
}

static void source_is_counted_and_not_terminated(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_run(f->vm, "x = 123456", 6, NULL, NULL));
    assert_ok(mpy_vm_run(f->vm, NULL, 0, NULL, NULL));
    assert_eval(f, "x", "12");
}

static void an_exception_is_data(void **state)
{
    fixture *f = *state;
    expect_raised(f,
                  "class Oops(ValueError): pass\n"
                  "def inner():\n"
                  "    raise Oops('no ' + 'good')\n"
                  "inner()\n",
                  "Oops");
    mpy_value exception;
    assert_ok(mpy_vm_exception(f->vm, &exception, NULL));
    assert_repr(f, exception, "Oops('no good',)");
    reopen(f, (mpy_vm_options){ 0 });
    assert_int_equal(mpy_vm_exception(f->vm, &exception, NULL), MPY_ERR_NOT_FOUND);

    assert_string_equal(mpy_error_message(f->error), "no good");
    assert_int_equal(mpy_error_line(f->error), 3);
    assert_int_equal(mpy_error_exit_code(f->error), 1);
    assert_int_equal(mpy_error_frame_count(f->error), 2);
    assert_string_equal(mpy_error_frame_file(f->error, 0), "test.py");
    assert_int_equal(mpy_error_frame_line(f->error, 0), 4);
    assert_string_equal(mpy_error_frame_function(f->error, 1), "inner");
    assert_string_equal(mpy_error_frame_function(f->error, 2), "");
    assert_string_equal(mpy_error_report(f->error), "Traceback (most recent call last):\n"
                                                    "  File \"test.py\", line 4, in <module>\n"
                                                    "  File \"test.py\", line 3, in inner\n"
                                                    "Oops: no good\n");
}

static void an_exception_that_cannot_be_printed_is_still_reported(void **state)
{
    expect_raised(*state, "class Mute(Exception):\n def __str__(self): 1 / 0\nraise Mute", "Mute");
}

static void a_syntax_error_has_a_place(void **state)
{
    fixture *f = *state;
    expect(f, "x = 1\ny = = 2\n", MPY_ERR_SYNTAX);
    assert_string_equal(mpy_error_kind(f->error), "SyntaxError");
    assert_string_equal(mpy_error_file(f->error), "test.py");
    assert_int_equal(mpy_error_line(f->error), 2);
    assert_int_equal(mpy_error_column(f->error), 5);
    assert_eval(f, "'x' in globals()", "False");
}

static void system_exit_gives_its_code(void **state)
{
    static const struct {
        const char *source;
        int32_t code;
    } exits[] = {
        { "raise SystemExit", 0 },
        { "raise SystemExit(None)", 0 },
        { "import sys; sys.exit(7)", 7 },
        { "raise SystemExit('bye')", 1 },
    };
    fixture *f = *state;
    for (size_t i = 0; i < sizeof exits / sizeof *exits; i++) {
        expect(f, exits[i].source, MPY_ERR_EXIT);
        assert_int_equal(mpy_error_exit_code(f->error), exits[i].code);
    }
}

static mpy_value compile_and_call(fixture *f, const char *source, mpy_source_kind kind)
{
    mpy_value function, result;
    assert_ok(mpy_vm_compile(f->vm, source, strlen(source), NULL, kind, &function, NULL));
    assert_ok(mpy_value_call(f->vm, function, NULL, 0, 0, &result, NULL));
    return result;
}

static void source_compiles_in_three_ways(void **state)
{
    fixture *f = *state;
    assert_repr(f, compile_and_call(f, "x = 'a'\nx", MPY_SOURCE_FILE), "None");
    assert_repr(f, compile_and_call(f, "x * 2", MPY_SOURCE_EXPRESSION), "'aa'");
    compile_and_call(f, "x; None; x * 3\n", MPY_SOURCE_PROMPT);
    assert_string_equal(f->output.text, "'a'\n'aaa'\n");
}

static void a_vm_keeps_its_own_hold_on_a_module(void **state)
{
    fixture *f = *state;
    mpy_module *module = compile_module("def greet(): return 'a rather long greeting', 2 ** 70");
    assert_ok(mpy_vm_run_module(f->vm, module, NULL));
    mpy_module_free(module);
    assert_ok(mpy_vm_collect(f->vm, NULL));
    assert_eval(f, "greet()", "('a rather long greeting', 1180591620717411303424)");
}

static void add_source(fixture *f, const char *path, const char *source)
{
    assert_ok(mpy_vm_add_file(f->vm, path, source, strlen(source), NULL));
}

static void imports_are_served_from_memory(void **state)
{
    fixture *f = *state;
    mpy_module *module = compile_module("from . import base\nvalue = base + 1");
    capture mpy = { 0 };
    assert_ok(mpy_module_write(module, capture_write, &mpy, NULL));
    add_source(f, "pack/__init__.py", "base = 40");
    assert_ok(mpy_vm_add_module(f->vm, "pack/shared.mpy", module, NULL));
    assert_ok(mpy_vm_add_file(f->vm, "pack/copied.mpy", mpy.text, mpy.size, NULL));
    mpy_module_free(module);
    run(f, "import pack.shared\nfrom pack.copied import value");
    assert_eval(f, "pack.shared.value, value", "(41, 41)");

    mpy_value imported, name;
    assert_ok(mpy_vm_import(f->vm, "pack.copied", &imported, NULL));
    assert_ok(mpy_value_get_attr(f->vm, imported, "__name__", &name, NULL));
    assert_repr(f, name, "'pack.copied'");
    assert_int_equal(mpy_vm_import(f->vm, "absent", &imported, NULL), MPY_ERR_RAISED);
}

static void a_module_runs_as_main_and_leaves_work_for_exit(void **state)
{
    fixture *f = *state;
    add_source(f, "tool.py", "import sys\nprint(__name__)\nsys.atexit(lambda: print('bye'))");
    assert_ok(mpy_vm_run_main(f->vm, "tool", NULL));
    assert_ok(mpy_vm_run_at_exit(f->vm, NULL));
    assert_ok(mpy_vm_run_at_exit(f->vm, NULL));
    assert_string_equal(f->output.text, "__main__\nbye\n");
}

static void an_unsuitable_file_is_not_imported(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_add_file(f->vm, "future.mpy", "M\x09\x00\x1f\x01\x00", 6, NULL));
    assert_int_not_equal(attempt(f, "import future"), MPY_OK);
    assert_string_equal(mpy_error_kind(f->error), "ValueError");
    assert_contains(mpy_error_message(f->error), "incompatible .mpy file");
    assert_int_equal(mpy_vm_add_file(f->vm, "notes.txt", "", 0, NULL), MPY_ERR_INVALID);
}

static void a_new_vm_reaches_nothing_outside(void **state)
{
    static const char *const attempts[] = {
        "open('/dev/null')",
        "import io; io.open('/dev/null')",
        "import os; os.listdir('.')",
        "import os; os.stat('.')",
        "import os; os.getcwd()",
        "import os; os.urandom(1)",
        "import os; assert os.getenv('PATH')",
        "import time; time.time()",
        "import time; time.ticks_us()",
        "import time; time.sleep(0.001)",
        "input()",
    };
    fixture *f = *state;
    for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++)
        expect(f, attempts[i], MPY_ERR_RAISED);
    assert_eval(f, "__import__('sys').path", "[]");
}

static void machine_code_needs_its_grant(void **state)
{
    fixture *f = *state;
    mpy_compile_options options = { .size = sizeof options, .emit = MPY_CODE_NATIVE };
    options.arch = MPY_ARCH_X64;
    mpy_module *module;
    assert_ok(mpy_compile("x = 1", 5, &options, &module, NULL));
    assert_int_equal(mpy_vm_run_module(f->vm, module, next_error(f)), MPY_ERR_INCOMPATIBLE);
    assert_contains(mpy_error_message(f->error), "x64");
    mpy_module_free(module);
}

static void files_need_their_grant(void **state)
{
    fixture *f = *state;
    char folder[] = "/tmp/libmpy-XXXXXX";
    char path[sizeof folder + 16];
    snprintf(path, sizeof path, "%s/disk.py", mkdtemp(folder));
    FILE *file = fopen(path, "w");
    fputs("print('read')", file);
    fclose(file);
    assert_ok(mpy_vm_add_path(f->vm, folder, NULL));
    expect_raised(f, "import disk", "ImportError");
    reopen(f, (mpy_vm_options){ .grants = MPY_GRANT_FILES });
    assert_ok(mpy_vm_add_path(f->vm, folder, NULL));
    run(f, "import disk");
    assert_string_equal(f->output.text, "read\n");
    expect(f, "import time; time.time()", MPY_ERR_RAISED);
    assert_int_equal(remove(path) | remove(folder), 0);
}

static mpy_status read_one_byte(void *userdata, char *bytes, size_t capacity, size_t *size)
{
    const char **text = userdata;
    *size = **text != '\0';
    if (*size != 0)
        *bytes = *(*text)++;
    return MPY_OK;
}

static void the_standard_streams_are_the_hosts(void **state)
{
    fixture *f = *state;
    const char *input = "caf\xc3\xa9\nrest";
    capture errors = { 0 };
    reopen(f, (mpy_vm_options){ .write_error = capture_write,
                                .error_userdata = &errors,
                                .read_input = read_one_byte,
                                .input_userdata = &input });
    run(f, "import sys\nprint(len(input('? ')), sys.stdin.read(), file=sys.stderr)");
    assert_string_equal(f->output.text, "? ");
    assert_string_equal(errors.text, "4 rest\n");
    expect_raised(f, "print('x' * 100000)", "OSError");
}

static void options_reach_the_compiler(void **state)
{
    fixture *f = *state;
    expect_raised(f, "assert False", "AssertionError");
    reopen(f, (mpy_vm_options){ .opt_level = 1 });
    run(f, "assert False");
}

static void the_hash_seed_decides_no_result(void **state)
{
    fixture *f = *state;
    const char *source = "list({str(n) for n in range(50)}), hash('abc')";
    char *first = strdup(repr_of(f, eval(f, source)));
    reopen(f, (mpy_vm_options){ .hash_seed = 0x123456789abcdef });
    assert_eval(f, source, first);
    free(first);
}

static void reset_makes_the_vm_new(void **state)
{
    fixture *f = *state;
    uint64_t steps_when_new = mpy_vm_steps_used(f->vm);
    add_source(f, "extra.py", "");
    run(f, "import extra, builtins\nbuiltins.len = None\nx = 1");
    mpy_value old = eval(f, "[1]");
    assert_ok(mpy_vm_reset(f->vm, NULL));
    assert_int_equal(mpy_vm_steps_used(f->vm), steps_when_new);
    assert_eval(f, "len('ab')", "2");
    assert_int_equal(mpy_value_release(f->vm, old), MPY_ERR_HANDLE);
    expect_raised(f, "x", "NameError");
    expect_raised(f, "import extra", "ImportError");
    run(f, "print('still connected')");
    assert_string_equal(f->output.text, "still connected\n");
}

static void a_vm_in_a_buffer_allocates_nothing(void **state)
{
    static char buffer[128 * KIB];
    fixture *f = *state;
    size_t requests = f->book.requests;
    reopen(f, (mpy_vm_options){ .buffer = buffer + 3, .heap_limit = sizeof buffer - 3 });
    for (int round = 0; round < 2; round++) {
        run(f, "for n in range(2000): text = eval('str(%d ** 40)' % n)");
        assert_eval(f, "len(text)", "133");
        assert_ok(mpy_vm_reset(f->vm, NULL));
    }
    assert_int_equal(f->book.requests, requests);
}

static void thousands_of_vms_are_small_and_independent(void **state)
{
    enum { COUNT = 2000 };
    static mpy_vm *vms[COUNT];
    fixture *f = *state;
    mpy_vm_options options = { .size = sizeof options, .allocate = ledger_allocate };
    options.allocate_userdata = &f->book;
    for (int i = 0; i < COUNT; i++) {
        char source[32];
        assert_ok(mpy_vm_new(&options, &vms[i], NULL));
        assert_ok(mpy_vm_run(vms[i], source, (size_t)sprintf(source, "x = %d", i), NULL, NULL));
    }
    assert_in_range(f->book.bytes / COUNT, 1, 32 * KIB);
    for (int i = 0; i < COUNT; i++) {
        mpy_value value;
        int64_t number;
        assert_ok(mpy_vm_get_global(vms[i], "x", &value, NULL));
        assert_ok(mpy_value_to_int(vms[i], value, &number, NULL));
        assert_int_equal(number, i);
        mpy_vm_free(vms[i]);
    }
}

static void options_may_be_older_or_newer(void **state)
{
    struct {
        mpy_vm_options known;
        uint64_t added;
    } options = { .known = { .size = sizeof options } };
    mpy_vm *vm;
    assert_ok(mpy_vm_new(&options.known, &vm, NULL));
    mpy_vm_free(vm);
    options.added = 1;
    assert_int_equal(mpy_vm_new(&options.known, &vm, NULL), MPY_ERR_INVALID);
    options.known = (mpy_vm_options){ .size = offsetof(mpy_vm_options, buffer), .heap_limit = 1 };
    assert_ok(mpy_vm_new(&options.known, &vm, NULL));
    mpy_vm_free(vm);
}

static void bad_options_are_refused(void **state)
{
    fixture *f = *state;
    assert_int_equal(try_to_reopen(f, (mpy_vm_options){ .heap_limit = 100 }), MPY_ERR_NOMEM);
    assert_int_equal(try_to_reopen(f, (mpy_vm_options){ .grants = 1U << 30 }), MPY_ERR_INVALID);
    assert_int_equal(try_to_reopen(f, (mpy_vm_options){ .flags = 1U << 30 }), MPY_ERR_INVALID);
    assert_int_equal(try_to_reopen(f, (mpy_vm_options){ .emit = 99 }), MPY_ERR_INVALID);
    assert_null(f->vm);
}

static void the_version_and_statuses_have_text(void **state)
{
    char version[32];
    uint32_t number = mpy_version_number();
    sprintf(version, "%u.%u.%u", number / 10000, number / 100 % 100, number % 100);
    assert_string_equal(mpy_version(), version);
    for (mpy_status status = MPY_OK; status <= MPY_ERR_EXIT; status++)
        assert_string_not_equal(mpy_status_text(status), mpy_status_text(status + 1));
    assert_string_equal(mpy_status_text(-1), mpy_status_text(1000));
}

static void checking_a_main_module_runs_nothing(void **state)
{
    fixture *f = *state;
    static const char noisy[] = "print('ran')";
    assert_ok(mpy_vm_add_file(f->vm, "pack/__init__.py", noisy, strlen(noisy), NULL));
    assert_ok(mpy_vm_add_file(f->vm, "pack/__main__.py", noisy, strlen(noisy), NULL));
    assert_ok(mpy_vm_add_file(f->vm, "pack/bad.py", "(", 1, NULL));
    assert_ok(mpy_vm_check_main(f->vm, "pack", NULL));
    assert_int_equal(mpy_vm_check_main(f->vm, "pack.bad", NULL), MPY_ERR_SYNTAX);
    assert_int_equal(mpy_vm_check_main(f->vm, "pack.absent", NULL), MPY_ERR_RAISED);
    assert_int_equal(mpy_vm_check_main(f->vm, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(f->output.size, 0);
}

static mpy_status refuse_with_value_error(void *userdata, const char *bytes, size_t size)
{
    return mpy_vm_raise(((fixture *)userdata)->vm, "ValueError", "not now");
}

static void a_stream_can_choose_its_exception(void **state)
{
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .write_error = refuse_with_value_error,
                                .error_userdata = f,
                                .flags = MPY_VM_GC_STRESS });
    run(f, "import sys\ntry: sys.stderr.write('x')\nexcept ValueError as e: caught = e.args");
    assert_eval(f, "caught", "('not now',)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_STRESSED_VM(globals_last_from_one_run_to_the_next),
        WITH_STRESSED_VM(source_is_counted_and_not_terminated),
        WITH_STRESSED_VM(an_exception_is_data),
        WITH_STRESSED_VM(an_exception_that_cannot_be_printed_is_still_reported),
        WITH_STRESSED_VM(a_syntax_error_has_a_place),
        WITH_STRESSED_VM(system_exit_gives_its_code),
        WITH_STRESSED_VM(source_compiles_in_three_ways),
        WITH_STRESSED_VM(a_vm_keeps_its_own_hold_on_a_module),
        WITH_STRESSED_VM(imports_are_served_from_memory),
        WITH_STRESSED_VM(a_module_runs_as_main_and_leaves_work_for_exit),
        WITH_STRESSED_VM(an_unsuitable_file_is_not_imported),
        WITH_STRESSED_VM(a_new_vm_reaches_nothing_outside),
        WITH_STRESSED_VM(reset_makes_the_vm_new),
        WITH_VM(machine_code_needs_its_grant),
        WITH_VM(files_need_their_grant),
        WITH_VM(the_standard_streams_are_the_hosts),
        WITH_VM(a_stream_can_choose_its_exception),
        WITH_STRESSED_VM(checking_a_main_module_runs_nothing),
        WITH_VM(options_reach_the_compiler),
        WITH_VM(the_hash_seed_decides_no_result),
        WITH_VM(a_vm_in_a_buffer_allocates_nothing),
        WITH_VM(thousands_of_vms_are_small_and_independent),
        WITH_VM(bad_options_are_refused),
        cmocka_unit_test(options_may_be_older_or_newer),
        cmocka_unit_test(the_version_and_statuses_have_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
