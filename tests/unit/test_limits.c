/* Steps, interrupts, the heap limit and slices, and that the VM works again after each. */
#include "vm_fixture.h"

static const char *const endless[] = {
    "while True: pass",
    "def f(n): return n and f(n - 1) + f(n - 1)\nf(90)",
    "while True:\n try:\n  while True: pass\n except BaseException: pass",
    "try:\n while True: pass\nfinally:\n while True: pass",
    "class C:\n def __enter__(s): pass\n def __exit__(s, *a): return True\n"
    "while True:\n with C():\n  while True: pass",
    "def g():\n try:\n  while True: yield\n finally:\n  while True: pass\nfor _ in g(): pass",
    "class C:\n def __del__(s):\n  while True: pass\n"
    "import gc\nfor _ in range(9): C()\ngc.collect()\nwhile True: pass",
    "class C:\n def __getattr__(s, n):\n  while True: pass\nwhile True: hasattr(C(), 'a')",
    "sum(range(10 ** 12))",
    "max(range(10 ** 12))",
    "any(map(bool, filter(None, map(lambda n: 0, range(10 ** 12)))))",
    "1.5 in iter(range(10 ** 12))",
    "n = 7\nn ** 300000000",
    "pow(3, 1 << 400000, (1 << 400000) + 1)",
    "a = b = ()\nfor _ in range(60): a, b = (a, a), (b, b)\nhash(a)",
    "a, b = [], []\nfor _ in range(60): a, b = [a, a], [b, b]\na == b",
    "while True: exec('x = 1')",
    "sorted([2, 1], key=lambda n: sum(range(10 ** 12)))",
};

/* Touches the compiler, calls, classes, generators, exceptions, big ints, text and imports. */
static const char workload[] =
    "import sys, helper\n"
    "class Shape:\n"
    "    def __init__(self, *sides, **tags): self.sides, self.tags = list(sides), tags\n"
    "    @property\n"
    "    def size(self): return sum(self.sides)\n"
    "    def __enter__(self): return self\n"
    "    def __exit__(self, *problem): pass\n"
    "def grow(n):\n"
    "    for i in range(n):\n"
    "        try: yield Shape(i, 3 ** (40 * i), name=f's{i:03}'), 1 // i\n"
    "        except ZeroDivisionError: yield Shape(), 0\n"
    "table = {}\n"
    "for shape, _ in grow(12):\n"
    "    with shape as s: table[str(s.size)[-3:]] = sorted(set(s.tags) | {helper.name})\n"
    "result = len(repr(table).split(',')) + eval('len(bytearray(5000))')\n";

static mpy_status attempt_workload(fixture *f)
{
    mpy_status status = mpy_vm_add_file(f->vm, "helper.py", "name = 'h' * 20", 15, NULL);
    return status == MPY_OK ? attempt(f, workload) : status;
}

static void assert_works_again(fixture *f)
{
    assert_ok(mpy_vm_set_steps(f->vm, 0, NULL));
    if (attempt_workload(f) != MPY_OK)
        fail_msg("%s", mpy_error_report(f->error));
    assert_eval(f, "result", "5023");
}

static void no_script_outlasts_its_steps(void **state)
{
    fixture *f = *state;
    for (size_t i = 0; i < sizeof endless / sizeof *endless; i++) {
        reopen(f, (mpy_vm_options){ 0 });
        assert_ok(mpy_vm_set_steps(f->vm, 200000, NULL));
        expect(f, endless[i], MPY_ERR_STEPS);
        expect(f, "print('ran')", MPY_ERR_STEPS);
        assert_string_equal(f->output.text, "");
        assert_ok(mpy_vm_set_steps(f->vm, 200000, NULL));
        mpy_status status = attempt(f, "x = 1");
        assert_true(status == MPY_OK || strstr(endless[i], "__del__"));
    }
}

static void a_regular_expression_is_charged(void **state)
{
    fixture *f = *state;
    if (attempt(f, "import re") != MPY_OK)
        skip();
    assert_ok(mpy_vm_set_steps(f->vm, 200000, NULL));
    expect(f, "while True:\n try: re.match('(a*)*(b|c)', 'a' * 60)\n except Exception: pass",
           MPY_ERR_STEPS);
}

static void steps_are_counted_and_repeatable(void **state)
{
    fixture *f = *state;
    run(f, "for _ in range(10000): pass");
    uint64_t used = mpy_vm_steps_used(f->vm);
    assert_in_range(used, 10000, 12000);
    reopen(f, (mpy_vm_options){ 0 });
    assert_ok(mpy_vm_set_steps(f->vm, used + used / 2, NULL));
    run(f, "for _ in range(10000): pass");
    assert_int_equal(mpy_vm_steps_used(f->vm), used);
    expect(f, "for _ in range(10000): pass", MPY_ERR_STEPS);
}

HOST_FUNCTION(swallow)
{
    *(mpy_status *)userdata = mpy_value_call(vm, arguments[0], NULL, 0, 0, NULL, NULL);
    return MPY_OK;
}

static void a_callback_cannot_swallow_a_stop(void **state)
{
    fixture *f = *state;
    mpy_status inner;
    assert_ok(mpy_vm_define_function(f->vm, 0, "swallow", 1, swallow, &inner, NULL));
    assert_ok(mpy_vm_set_steps(f->vm, 10000, NULL));
    expect(f, "def spin():\n while True: pass\nswallow(spin)\nprint('escaped')", MPY_ERR_STEPS);
    assert_int_equal(inner, MPY_ERR_STEPS);
    assert_string_equal(f->output.text, "");
}

HOST_FUNCTION(interrupt)
{
    mpy_vm_interrupt(vm, (mpy_interrupt)(uintptr_t)userdata);
    return MPY_OK;
}

static void an_interrupt_waits_for_the_next_script_unless_withdrawn(void **state)
{
    fixture *f = *state;
    mpy_vm_interrupt(f->vm, MPY_INTERRUPT_STOP);
    expect(f, endless[2], MPY_ERR_INTERRUPTED);
    assert_works_again(f);
    mpy_vm_interrupt(f->vm, MPY_INTERRUPT_STOP);
    mpy_vm_interrupt(f->vm, MPY_INTERRUPT_NONE);
    run(f, "for _ in range(1000000): pass");
}

static void a_keyboard_interrupt_can_be_caught(void **state)
{
    fixture *f = *state;
    void *request = (void *)(uintptr_t)MPY_INTERRUPT_KEYBOARD;
    assert_ok(mpy_vm_define_function(f->vm, 0, "press", 0, interrupt, request, NULL));
    run(f, "try:\n press()\n while True: pass\nexcept KeyboardInterrupt: print('caught')");
    assert_string_equal(f->output.text, "caught\n");
    expect_raised(f, "press()\nsum(range(10 ** 12))", "KeyboardInterrupt");
}

static void a_full_heap_is_an_error_and_passes(void **state)
{
    static const char *const greedy[] = {
        "def f():\n a = []\n while True: a.append([a])\nf()",
        "def f():\n a = None\n while True: a = a, a\nf()",
        "def f():\n d = {}\n while True: d[str(len(d))] = 1\nf()",
        "'x' * 10 ** 9",
        "exec('x = [' + '(1, [2]),' * 50000 + ']')",
    };
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .heap_limit = MIB });
    for (size_t i = 0; i < sizeof greedy / sizeof *greedy; i++) {
        expect(f, greedy[i], MPY_ERR_NOMEM);
        assert_string_equal(mpy_error_kind(f->error), "MemoryError");
        assert_in_range(mpy_vm_heap_used(f->vm), 0, MIB / 2);
        assert_works_again(f);
    }
    assert_in_range(f->book.peak_bytes, MIB / 2, MIB + 16 * KIB);
    run(f, "try: bytes(10 ** 7)\nexcept MemoryError: pass");
}

static void a_script_can_empty_the_heap_that_it_filled(void **state)
{
    static char buffer[300 * 1024];
    fixture *f = *state;
    for (int is_fixed = 0; is_fixed <= 1; is_fixed++) {
        reopen(f,
               (mpy_vm_options){ .buffer = is_fixed ? buffer : NULL, .heap_limit = sizeof buffer });
        for (int round = 0; round < 3; round++) {
            expect(f, "chain = None\nwhile True: chain = (chain,)", MPY_ERR_NOMEM);
            run(f, "del chain");
            assert_in_range(mpy_vm_heap_used(f->vm), 0, sizeof buffer / 4);
            run(f, "assert len([[i] for i in range(1000)]) == 1000");
        }
    }
}

static void collections_cost_steps(void **state)
{
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .heap_limit = MIB });
    run(f, "kept = [[i] for i in range(8000)]\ntries = 0");
    assert_ok(mpy_vm_set_steps(f->vm, 100000, NULL));
    expect(f, "while True:\n tries += 1\n try: bytes(900000)\n except MemoryError: pass",
           MPY_ERR_STEPS);
    assert_ok(mpy_vm_set_steps(f->vm, 0, NULL));
    run(f, "assert tries < 100");
}

static void a_heap_full_of_globals_yields_to_reset(void **state)
{
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .heap_limit = 256 * KIB });
    expect(f, "a = None\nwhile True: a = a, a", MPY_ERR_NOMEM);
    assert_ok(mpy_vm_reset(f->vm, NULL));
    assert_works_again(f);
}

static void recursion_is_bounded(void **state)
{
    fixture *f = *state;
    expect_raised(f, "def f(): f()\nf()", "RuntimeError");
    expect_raised(f, "def f(n): list(map(f, [n]))\nf(1)", "RuntimeError");
    expect_raised(f, "a = []\nfor _ in range(100000): a = [a]\nrepr(a)", "RuntimeError");
    assert_works_again(f);
}

static void start(fixture *f, const char *source)
{
    mpy_value function;
    assert_ok(
        mpy_vm_compile(f->vm, source, strlen(source), NULL, MPY_SOURCE_FILE, &function, NULL));
    assert_ok(mpy_vm_start(f->vm, function, NULL));
    assert_ok(mpy_value_release(f->vm, function));
}

static void slices_of_any_size_give_the_same_result(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_add_file(f->vm, "helper.py", "name = 'h'", 10, NULL));
    for (uint64_t steps = 1; steps < 40; steps += 3) {
        size_t slices = 0;
        start(f, workload);
        for (mpy_value result = 0; result == 0; slices++) {
            assert_ok(mpy_vm_resume(f->vm, steps, &result, NULL));
            run(f, "between = [str(n) for n in range(5)]");
        }
        assert_true(slices > 2);
        assert_eval(f, "globals().pop('result')", "5023");
    }
}

static void a_slice_is_about_as_long_as_asked(void **state)
{
    fixture *f = *state;
    mpy_value result;
    int64_t turns;
    start(f, "def spin():\n global n\n while True:\n  n += 1\n  yield\nn = 0\nfor _ in spin(): 0");
    assert_eval(f, "'n' in globals()", "False");
    for (int i = 0; i < 10; i++) {
        assert_ok(mpy_vm_resume(f->vm, 1000, &result, NULL));
        assert_int_equal(result, 0);
    }
    assert_ok(mpy_value_to_int(f->vm, eval(f, "n"), &turns, NULL));
    assert_in_range(turns, 2000, 10000);
}

static void a_sliced_call_ends_with_its_result_or_error(void **state)
{
    fixture *f = *state;
    mpy_value result;
    start(f, "while True: pass");
    assert_ok(mpy_vm_resume(f->vm, 10, &result, NULL));
    assert_ok(mpy_vm_start(f->vm, eval(f, "lambda: sum(map(lambda n: n, range(1000)))"), NULL));
    for (result = 0; result == 0;)
        assert_ok(mpy_vm_resume(f->vm, 10, &result, NULL));
    assert_repr(f, result, "499500");
    assert_int_equal(mpy_vm_resume(f->vm, 10, &result, NULL), MPY_ERR_INVALID);
    start(f, "1 / 0");
    assert_int_equal(mpy_vm_resume(f->vm, 1000, &result, NULL), MPY_ERR_RAISED);
    start(f, "sum(range(10 ** 12))");
    assert_ok(mpy_vm_set_steps(f->vm, 100000, NULL));
    assert_int_equal(mpy_vm_resume(f->vm, 1000, &result, NULL), MPY_ERR_STEPS);
}

static void steps_may_run_out_anywhere(void **state)
{
    fixture *f = *state;
    mpy_status status = MPY_ERR_STEPS;
    for (uint64_t steps = 1; status != MPY_OK; steps += 1 + steps / 300) {
        reopen(f, (mpy_vm_options){ 0 });
        assert_ok(mpy_vm_set_steps(f->vm, steps, NULL));
        status = attempt_workload(f);
        assert_true(status == MPY_OK || status == MPY_ERR_STEPS);
        assert_works_again(f);
    }
}

static void the_allocator_may_fail_anywhere(void **state)
{
    fixture *f = *state;
    mpy_status status = MPY_ERR_NOMEM;
    for (size_t request = 1; status != MPY_OK; request++) {
        f->book.fail_from = f->book.requests + request;
        status = try_to_reopen(f, (mpy_vm_options){ 0 });
        if (status == MPY_OK)
            status = attempt_workload(f);
        assert_true(status == MPY_OK || status == MPY_ERR_NOMEM);
        f->book.fail_from = 0;
        if (f->vm)
            assert_works_again(f);
    }
}

/* Filler leaves a little more room each time, so that each allocation in turn finds none. */
static void the_heap_may_fill_anywhere(void **state)
{
    static char buffer[256 * KIB], zeros[sizeof buffer];
    fixture *f = *state;
    mpy_status status = MPY_ERR_NOMEM;
    for (size_t room = 0; status != MPY_OK; room += 96) {
        mpy_value filler;
        reopen(f, (mpy_vm_options){ .buffer = buffer, .heap_limit = sizeof buffer });
        if (mpy_value_new_bytes(f->vm, zeros, sizeof zeros - room, &filler, NULL) != MPY_OK)
            continue;
        status = attempt_workload(f);
        if (status != MPY_OK && status != MPY_ERR_NOMEM)
            fail_msg("with %zu bytes: %s", room, mpy_error_report(f->error));
        assert_ok(mpy_value_release(f->vm, filler));
        assert_ok(mpy_vm_collect(f->vm, NULL));
        assert_works_again(f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_VM(no_script_outlasts_its_steps),
        WITH_VM(a_regular_expression_is_charged),
        WITH_VM(steps_are_counted_and_repeatable),
        WITH_VM(a_callback_cannot_swallow_a_stop),
        WITH_STRESSED_VM(an_interrupt_waits_for_the_next_script_unless_withdrawn),
        WITH_VM(a_keyboard_interrupt_can_be_caught),
        WITH_VM(a_full_heap_is_an_error_and_passes),
        WITH_VM(a_script_can_empty_the_heap_that_it_filled),
        WITH_VM(collections_cost_steps),
        WITH_VM(a_heap_full_of_globals_yields_to_reset),
        WITH_VM(recursion_is_bounded),
        WITH_STRESSED_VM(slices_of_any_size_give_the_same_result),
        WITH_VM(a_slice_is_about_as_long_as_asked),
        WITH_VM(a_sliced_call_ends_with_its_result_or_error),
        WITH_VM(steps_may_run_out_anywhere),
        WITH_VM(the_allocator_may_fail_anywhere),
        WITH_VM(the_heap_may_fill_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
