/* A call in slices can pause in any Python code, however that was reached. */
#include "vm_fixture.h"

#define LOOP "for i in range(20000): pass\n"

enum { SLICE = 100, LEAST_SLICES = 100 };

static void start(fixture *f, const char *source)
{
    mpy_value function;
    assert_ok(
        mpy_vm_compile(f->vm, source, strlen(source), NULL, MPY_SOURCE_FILE, &function, NULL));
    assert_ok(mpy_vm_start(f->vm, function, NULL));
}

static int count_slices(fixture *f, const char *source)
{
    mpy_value result = 0;
    int slices = 0;
    for (start(f, source); !result; slices++)
        if (mpy_vm_resume(f->vm, SLICE, &result, next_error(f)) != MPY_OK)
            fail_msg("%s\n%s", source, mpy_error_report(f->error));
    return slices;
}

static void add_file(fixture *f, const char *path, const char *source)
{
    assert_ok(mpy_vm_add_file(f->vm, path, source, strlen(source), NULL));
}

static void pauses_however_the_code_was_reached(void **state)
{
    static const char *const ways[] = {
        "for x in first(): pass",
        "first().send(None)",
        "next(first())",
        "next(first(), None)",
        "first().__next__()",
        "send = first().send\nsend(None)",
        "g = later()\nnext(g)\ng.throw(KeyError)",
        "g = outer(later())\nnext(g)\ng.throw(KeyError)",
        "g = outer(closing())\nnext(g)\ng.close()",
        "try: consume().send(None)\nexcept StopIteration: pass",
        "import slow",
        "import package.inner",
        "from package import other",
        "class C:\n " LOOP,
        "exec('for i in range(20000): pass')",
        "eval('[i for i in range(20000)]')",
    };
    fixture *f = *state;
    for (mpy_dialect dialect = 0; dialect <= MPY_DIALECT_PYTHON; dialect++) {
        reopen(f, (mpy_vm_options){ .dialect = dialect });
        add_file(f, "slow.py", LOOP);
        add_file(f, "package/inner.py", LOOP);
        add_file(f, "package/other.py", LOOP);
        run(f,
            "def first():\n " LOOP " yield\n"
            "def later():\n try: yield\n except KeyError:\n  " LOOP "  yield\n"
            "def closing():\n try: yield\n finally:\n  " LOOP "def outer(inner): yield from inner\n"
            "async def produce():\n " LOOP " yield\n"
            "async def consume():\n async for x in produce(): pass\n");
        for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
            if (count_slices(f, ways[i]) < LEAST_SLICES)
                fail_msg("it does not pause in: %s", ways[i]);
    }
}

static void other_calls_do_not_see_the_paused_ones_state(void **state)
{
    fixture *f = *state;
    mpy_value result = 0;
    start(f, "import sys\n"
             "try: raise KeyError\n"
             "except KeyError:\n"
             " class C:\n"
             "  " LOOP "  handled = sys.exception()\n");
    while (!result) {
        assert_ok(mpy_vm_resume(f->vm, 5000, &result, NULL));
        run(f, "between = sys.exception()");
    }
    assert_eval(f, "between, C.handled, hasattr(C, 'between')", "(None, KeyError(), False)");
}

static void an_abandoned_import_is_forgotten(void **state)
{
    fixture *f = *state;
    mpy_value result;
    add_file(f, "slow.py", LOOP "finished = True");
    start(f, "import slow");
    assert_ok(mpy_vm_resume(f->vm, 5000, &result, NULL));
    assert_int_equal(result, 0);
    count_slices(f, "import slow");
    assert_eval(f, "slow.finished", "True");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_VM(pauses_however_the_code_was_reached),
        WITH_VM(other_calls_do_not_see_the_paused_ones_state),
        WITH_VM(an_abandoned_import_is_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
