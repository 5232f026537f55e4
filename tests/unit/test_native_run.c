/* The grant of machine code, and what the host sees of it. Its behaviour is in tests/programs. */
#include "vm_fixture.h"

#include <pthread.h>
#include <stdio.h>

#define VIPER_SUM                 \
    "@micropython.viper\n"        \
    "def total(n: int) -> int:\n" \
    "    return n + int(total(n - 1)) if n else 0\n"

static void grant(fixture *f, mpy_vm_options options)
{
#if !defined(__x86_64__) || !defined(__linux__)
    skip();
#endif
    options.grants = MPY_GRANT_NATIVE;
    reopen(f, options);
}

static mpy_module *compile_for(mpy_arch arch, const char *source)
{
    mpy_compile_options options = { .size = sizeof options, .emit = MPY_CODE_NATIVE, .arch = arch };
    mpy_module *module;
    assert_ok(mpy_compile(source, strlen(source), &options, &module, NULL));
    return module;
}

static void assert_module_refused(fixture *f, mpy_module *module, const char *message)
{
    assert_int_not_equal(mpy_vm_run_module(f->vm, module, next_error(f)), MPY_OK);
    assert_contains(mpy_error_report(f->error), message);
    mpy_module_free(module);
}

static void without_the_grant_there_is_no_machine_code(void **state)
{
    fixture *f = *state;
    assert_eval(f, "__import__('sys').implementation._mpy >> 10", "0");
    run(f, "@micropython.native\ndef f():\n    try: 1 / 0\n    except: raise\n");
    expect(f, VIPER_SUM, MPY_ERR_SYNTAX);
    assert_module_refused(f, compile_for(MPY_ARCH_X64, "print(1)"), "machine code");
}

static void with_the_grant_only_the_hosts_code_loads(void **state)
{
    fixture *f = *state;
    grant(f, (mpy_vm_options){ 0 });
    assert_eval(f, "__import__('sys').implementation._mpy >> 10", "2");
    mpy_module *module = compile_for(MPY_ARCH_X64, VIPER_SUM "from sys import *\nprint(total(4))");
    assert_ok(mpy_vm_run_module(f->vm, module, NULL));
    mpy_module_free(module);
    assert_string_equal(f->output.text, "10\n");
    assert_eval(f, "total(100)", "5050");
    assert_module_refused(f, compile_for(MPY_ARCH_ARMV7M, "print(1)"), "armv7m");
}

static void inline_assembler_is_refused_by_name(void **state)
{
    fixture *f = *state;
    grant(f, (mpy_vm_options){ 0 });
    /* One name; one assembled `ret`, with no arguments. */
    static const char file[] = "M\x06\x0b\x1f\x01\x00\x0a"
                               "a.mod\0"
                               "\x0b\xc3\0\0\0";
    mpy_module *module;
    assert_ok(mpy_module_read(file, sizeof file - 1, NULL, &module, NULL));
    assert_module_refused(f, module, "'a.mod' has inline assembler");
}

static void what_native_code_gets_wrong_runs_as_bytecode(void **state)
{
    fixture *f = *state;
    grant(f, (mpy_vm_options){ .emit = MPY_CODE_NATIVE });
    run(f, "def returns():\n"
           "    try: return 1\n"
           "    finally: yield 2\n"
           "def continues(seen):\n"
           "    for n in range(2):\n"
           "        try:\n"
           "            if n == 0: continue\n"
           "        finally: pass\n"
           "        seen.append(n)\n"
           "    return seen\n"
           "def nests():\n"
           "    try: 1 / 0\n"
           "    finally:\n"
           "        try: [][0]\n"
           "        except: pass\n"
           "def reraises():\n"
           "    try: {}[0]\n"
           "    except: raise\n"
           "def relay(): yield (yield from returns())\n");
    assert_eval(f, "list(relay())", "[2, 1]");
    assert_eval(f, "continues([])", "[1]");
    expect_raised(f, "nests()", "ZeroDivisionError");
    expect_raised(f, "reraises()", "KeyError");
}

static void native_handlers_cannot_catch_a_stop(void **state)
{
    fixture *f = *state;
    grant(f, (mpy_vm_options){ .emit = MPY_CODE_NATIVE });
    assert_ok(mpy_vm_set_steps(f->vm, 10000, NULL));
    expect(f,
           "def spin():\n"
           "    try:\n"
           "        for _ in iter(int, 1): yield\n"
           "    except: print('caught')\n"
           "try: list(spin())\n"
           "except: print('caught')\n",
           MPY_ERR_STEPS);
    assert_string_equal(f->output.text, "");
    assert_ok(mpy_vm_set_steps(f->vm, 10000, NULL));
    assert_eval(f, "1 + len('a')", "2");
}

static void a_frame_that_the_stack_cannot_hold_is_an_exception(void **state)
{
    fixture *f = *state;
    grant(f, (mpy_vm_options){ .stack_limit = 128 * KIB });
    run(f, "exec('@micropython.native\\ndef wide(x): return [' + 'x,' * 20000 + ']')");
    expect_raised(f, "wide(1)", "RuntimeError");
}

/* The anonymous memory with these permissions, in bytes. */
static size_t mapped_bytes(const char *permissions)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    size_t total = 0;
    for (char line[4096]; fgets(line, sizeof line, maps);) {
        char *rest;
        size_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
        if (strncmp(rest + 1, permissions, 3) == 0 && !strpbrk(rest, "/["))
            total += end - start;
    }
    fclose(maps);
    return total;
}

static void code_is_never_writable_and_goes_with_its_vm(void **state)
{
    fixture *f = *state;
    grant(f, (mpy_vm_options){ .heap_limit = MIB });
    size_t executable = mapped_bytes("r-x"), both = mapped_bytes("rwx");
    run(f, "for _ in range(2000): exec('''" VIPER_SUM "''')");
    assert_in_range(mapped_bytes("r-x") - executable, 1, MIB);
    assert_int_equal(mapped_bytes("rwx"), both);
    reopen(f, (mpy_vm_options){ 0 });
    assert_int_equal(mapped_bytes("r-x"), executable);
}

static void a_c_module_is_unmapped_by_a_reset(void **state)
{
    /* Its mpy_init() is `mov $1, %eax; ret`, and it has 16 bytes of variables. */
    static const char file[] = "M\x06\x0b\x1f\x01\x00\x0f\x32\xb8\x01\0\0\0\xc3\x50\x10\xff";
    fixture *f = *state;
    mpy_module *module;
    assert_ok(mpy_module_read(file, sizeof file - 1, NULL, &module, NULL));
    grant(f, (mpy_vm_options){ 0 });
    size_t executable = mapped_bytes("r-x"), both = mapped_bytes("rwx");
    for (int round = 0; round < 2; round++) {
        assert_ok(mpy_vm_run_module(f->vm, module, NULL));
        assert_ok(mpy_vm_collect(f->vm, NULL));
        assert_true(mapped_bytes("r-x") > executable);
        assert_int_equal(mapped_bytes("rwx"), both);
        assert_ok(mpy_vm_reset(f->vm, NULL));
        assert_int_equal(mapped_bytes("r-x"), executable);
    }
    mpy_module_free(module);
}

static void *run_in_own_vm(void *module)
{
    mpy_vm_options options = { .size = sizeof options, .grants = MPY_GRANT_NATIVE };
    mpy_vm *vm;
    bool failed = mpy_vm_new(&options, &vm, NULL) || mpy_vm_run_module(vm, module, NULL);
    mpy_vm_free(vm);
    return failed ? NULL : module;
}

static void threads_run_one_module_each_in_its_vm(void **state)
{
    grant(*state, (mpy_vm_options){ 0 });
    mpy_module *module =
        compile_for(MPY_ARCH_X64, VIPER_SUM "count = 0\n"
                                            "for text in (str(n) for n in range(3000)):\n"
                                            "    try: [][total(3)]\n"
                                            "    except IndexError: count += len(text)\n"
                                            "assert count == 10890\n");
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_in_own_vm, module), 0);
    for (size_t i = 0; i < 4; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    mpy_module_free(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_VM(without_the_grant_there_is_no_machine_code),
        WITH_VM(with_the_grant_only_the_hosts_code_loads),
        WITH_VM(inline_assembler_is_refused_by_name),
        WITH_VM(what_native_code_gets_wrong_runs_as_bytecode),
        WITH_VM(native_handlers_cannot_catch_a_stop),
        WITH_VM(a_frame_that_the_stack_cannot_hold_is_an_exception),
        WITH_VM(code_is_never_writable_and_goes_with_its_vm),
        WITH_VM(a_c_module_is_unmapped_by_a_reset),
        WITH_VM(threads_run_one_module_each_in_its_vm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
