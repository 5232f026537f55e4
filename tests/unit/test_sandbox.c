/* What the sandbox promises a host: about stops, about memory and about the C stack. */
#include "vm_fixture.h"

#include <pthread.h>
#include <stdio.h>

HOST_FUNCTION(count_and_stop)
{
    ++*(int *)userdata;
    mpy_vm_interrupt(vm, MPY_INTERRUPT_STOP);
    return MPY_OK;
}

static void no_callback_starts_after_an_interrupt(void **state)
{
    static const char *const scripts[] = { "while True: stop()", "list(map(stop, [0] * 9))",
                                           "stop(); print('late')", "stop()" };
    fixture *f = *state;
    int calls = 0;
    mpy_value function;
    mpy_function_options options = { sizeof options, "stop", count_and_stop, &calls,
                                     .flags = MPY_FUNCTION_VARIADIC };
    assert_ok(mpy_value_new_function(f->vm, &options, &function, NULL));
    assert_ok(mpy_vm_set_global(f->vm, "stop", function, NULL));
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        expect(f, scripts[i], MPY_ERR_INTERRUPTED);
        assert_int_equal(calls, i + 1);
        run(f, "the_next_script_is_not_stopped = True");
    }
    assert_string_equal(f->output.text, "");
}

static void a_stop_says_where(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_set_steps(f->vm, 1000, NULL));
    expect(f, "def f():\n    while True: pass\nf()", MPY_ERR_STEPS);
    assert_int_equal(mpy_error_frame_count(f->error), 2);
    assert_int_equal(mpy_error_line(f->error), 2);
    assert_contains(mpy_error_report(f->error), "\"test.py\", line 3");
}

static void a_stop_ends_every_python_thread(void **state)
{
    fixture *f = *state;
    run(f, "import _thread\nturns = 0\n"
           "def spin():\n global turns\n while True:\n  try: turns += 1\n  except: pass");
    assert_ok(mpy_vm_set_steps(f->vm, 100000, NULL));
    expect(f, "for i in range(3): _thread.start_new_thread(spin, ())\nwhile True: pass",
           MPY_ERR_STEPS);
    assert_ok(mpy_vm_set_steps(f->vm, 1000000, NULL));
    run(f, "before = turns\nfor i in range(50000): pass");
    assert_eval(f, "before > 0, turns == before", "(True, True)");
}

static void a_wait_that_cannot_end_raises(void **state)
{
    fixture *f = *state;
    run(f, "import _thread\nlock = _thread.allocate_lock()\nlock.acquire()\nlog = []\n"
           "def under_a_builtin():\n"
           " try: sorted([1], key=lambda item: lock.acquire())\n"
           " except RuntimeError: log.append('raised')");
    expect_raised(f, "lock.acquire()", "RuntimeError");
    run(f, "_thread.start_new_thread(under_a_builtin, ())\nwhile not log: pass");
    expect_raised(f, "_thread.start_new_thread(lock.acquire, ())\nlock.acquire()", "RuntimeError");
}

static uint64_t steps_of(fixture *f, const char *source)
{
    uint64_t before = mpy_vm_steps_used(f->vm);
    run(f, source);
    return mpy_vm_steps_used(f->vm) - before;
}

static void code_without_jumps_is_charged(void **state)
{
    fixture *f = *state;
    run(f, "exec('def f(a):\\n' + ' a = [a, 1][1] + 1\\n' * 2000)\nf(1)");
    assert_true(steps_of(f, "for i in range(100): f(1)") > 100 * 2000 / 20);
}

static void searching_many_ancestors_is_charged(void **state)
{
    fixture *f = *state;
    run(f, "class Root:\n def f(self): pass\n"
           "Leaf = Root\n"
           "for i in range(1000): Leaf = type('C', (Leaf,), {})\n"
           "leaf = Leaf()");
    assert_true(steps_of(f, "for i in range(100): getattr(super(Leaf, leaf), 'f')") > 100 * 100);
}

static void an_errors_text_stays_near_the_heap_limit(void **state)
{
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .heap_limit = 16 * MIB });
    expect_raised(f, "raise ValueError('\\xe9' * 2500000)", "ValueError");
    assert_true(f->book.peak_bytes < 17 * MIB);
    const char *message = mpy_error_message(f->error);
    assert_string_equal(message + strlen(message) - 5, "\xC3\xA9...");
}

static void a_reset_needs_no_memory(void **state)
{
    fixture *f = *state;
    run(f, "import json\nkept = [str(i) for i in range(3000)]");
    f->book.fail_from = f->book.requests + 1;
    assert_ok(mpy_vm_reset(f->vm, NULL));
    assert_ok(mpy_vm_reset(f->vm, NULL));
    f->book.fail_from = 0;
    expect_raised(f, "kept", "NameError");
}

static void count_release(void *userdata)
{
    ++*(int *)userdata;
}

static void a_host_object_gets_its_del_and_then_its_finaliser(void **state)
{
    fixture *f = *state;
    int released = 0;
    mpy_value type;
    assert_ok(mpy_vm_define_class(f->vm, 0, "Base", 0, &type, NULL));
    run(f, "log = []\nclass Child(Base):\n def __del__(self): log.append(1)");
    for (int i = 0; i < 2; i++) {
        mpy_value child = eval(f, "Child()");
        assert_ok(mpy_value_set_userdata(f->vm, child, f, &released, count_release, NULL));
        if (i == 0)
            assert_ok(mpy_value_release(f->vm, child));
    }
    assert_ok(mpy_vm_collect(f->vm, NULL));
    assert_eval(f, "log", "[1]");
    assert_ok(mpy_vm_collect(f->vm, NULL));
    assert_int_equal(released, 1);
    assert_ok(mpy_vm_reset(f->vm, NULL));
    assert_int_equal(released, 2);
}

static void the_hosts_import_heeds_a_replaced_importer(void **state)
{
    fixture *f = *state;
    mpy_value module;
    run(f, "import builtins\nbuiltins.__import__ = lambda name, *rest: name.upper()");
    assert_ok(mpy_vm_import(f->vm, "a.b", &module, NULL));
    assert_repr(f, module, "'A.B'");
}

/* The stack */

enum { STACK_SIZE = 1024 * KIB, STACK_LIMIT = 128 * KIB, PAINT = 0xA5 };

/* The library's margin is for its usual frames. Other builds have ones several times as large. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define HAS_SMALL_FRAMES 0
#endif
#endif
#if !defined(HAS_SMALL_FRAMES) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define HAS_SMALL_FRAMES 1
#elif !defined(HAS_SMALL_FRAMES)
#define HAS_SMALL_FRAMES 0
#endif

typedef struct deep_run {
    fixture *f;
    const char *work;
    const char *entered_at;
    mpy_status status;
} deep_run;

/* It recurses through C to the limit, and does the work at each level on the way back. */
static void *run_deep(void *context)
{
    deep_run *job = context;
    char source[1024];
    (void)snprintf(source, sizeof source,
                   "def dive(depth):\n"
                   " try: list(map(dive, [depth + 1]))\n"
                   " except RuntimeError: pass\n"
                   " global left\n"
                   " left -= 1\n"
                   " if left >= 0:\n"
                   "  try: %s\n"
                   "  except RuntimeError: left += 1\n"
                   "left = 3\n"
                   "dive(0)\n"
                   "assert left < 0\n",
                   job->work);
    job->entered_at = __builtin_frame_address(0);
    job->status = attempt(job->f, source);
    return NULL;
}

static size_t stack_used_by(fixture *f, const char *work)
{
    char *stack = aligned_alloc(64 * KIB, STACK_SIZE);
    deep_run job = { f, work, NULL, MPY_OK };
    pthread_attr_t attributes;
    pthread_t thread;
    memset(stack, PAINT, STACK_SIZE);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, STACK_SIZE);
    assert_int_equal(pthread_create(&thread, &attributes, run_deep, &job), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    if (job.status != MPY_OK)
        fail_msg("%s\n%s", work, mpy_error_report(f->error));
    const char *lowest = stack;
    while (*lowest == (char)PAINT)
        lowest++;
    size_t used = (size_t)(job.entered_at - lowest);
    free(stack);
    return used;
}

static void nothing_passes_the_stack_limit(void **state)
{
    static const char *const works[] = {
        "gc.collect()",
        "big * (big + 1), divmod(big * big, big + 1), hex(big), math.isqrt(big)",
        "[(big >> n) * (big >> n + 5) // ((big >> n + 70) + 1) for n in range(0, 300000, 20000)]",
        "int(str(big >> 200000)), pow(3, big >> 316000, (big >> 310000) | 1), math.gcd(big, big >> "
        "9)",
        "'%.300f' % 1e300, repr(5e-324), float('1.' + '3' * 700 + 'e-320'), format(1e308, ',.9f')",
        "re and re.compile('(?i)(a|[b-z]+(?=x)){2,9}(?<!q)' + str(depth)).search('abx' * 99)",
        "exec('def f(a): return [(b, {c: (lambda: -a)}) for b, c in a]'), f(())",
        "sorted(range(3000), key=str), sorted(x * 7919 % 1000 for x in range(3000))",
        "json.loads(json.dumps([[{'a': [1.5]}]])), 'ab'.center(900).split('b' * 40)",
    };
    if (!HAS_SMALL_FRAMES)
        skip();
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .stack_limit = STACK_LIMIT });
    run(f,
        "import gc, json, math\ntry: import re\nexcept ImportError: re = None\nbig = 3 ** 200000");
    size_t failures = 0;
    for (size_t i = 0; i < sizeof works / sizeof *works; i++) {
        size_t used = stack_used_by(f, works[i]);
        if (used > STACK_LIMIT + 2 * KIB) { /* The test's own frames are in it. */
            print_error("%zu bytes too many: %s\n", used - STACK_LIMIT, works[i]);
            failures++;
        }
    }
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_VM(no_callback_starts_after_an_interrupt),
        WITH_VM(a_stop_says_where),
        WITH_VM(a_stop_ends_every_python_thread),
        WITH_VM(a_wait_that_cannot_end_raises),
        WITH_STRESSED_VM(a_wait_that_cannot_end_raises),
        WITH_VM(code_without_jumps_is_charged),
        WITH_VM(searching_many_ancestors_is_charged),
        WITH_VM(an_errors_text_stays_near_the_heap_limit),
        WITH_VM(a_reset_needs_no_memory),
        WITH_STRESSED_VM(a_reset_needs_no_memory),
        WITH_VM(a_host_object_gets_its_del_and_then_its_finaliser),
        WITH_VM(the_hosts_import_heeds_a_replaced_importer),
        WITH_VM(nothing_passes_the_stack_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
