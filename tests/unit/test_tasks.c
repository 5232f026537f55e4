/* Tasks, and host functions that answer later. */
#include "host_workload.h"
#include "task_fixture.h"

static const mpy_dialect dialects[] = { MPY_DIALECT_MICROPYTHON, MPY_DIALECT_PYTHON };

#define EACH_DIALECT(f, grants_)                                                                   \
    for (size_t d = 0;                                                                             \
         d < 2 && (reopen(f, (mpy_vm_options){ .dialect = dialects[d], .grants = (grants_) }), 1); \
         d++)

static void answer(fixture *f, mpy_value promise, const char *expression)
{
    assert_ok(mpy_promise_resolve(f->vm, promise, eval(f, expression), NULL));
}

static void a_task_takes_arguments_and_keywords(void **state)
{
    fixture *f = *state;
    mpy_value arguments[] = { eval(f, "1"), eval(f, "'two'") };
    mpy_value task;
    assert_ok(mpy_task_new(f->vm, eval(f, "lambda *a, **k: (a, k)"), arguments, 2,
                           eval(f, "{'x': 3}"), &task, NULL));
    assert_int_equal(mpy_task_get_state(f->vm, task), MPY_TASK_READY);
    assert_repr(f, resume_to(f, task, MPY_TASK_FINISHED), "((1, 'two'), {'x': 3})");
    assert_int_equal(mpy_task_resume(f->vm, task, 0, 1, NULL, NULL, NULL), MPY_ERR_INVALID);
    assert_repr(f, resume_to(f, new_task(f, "dict"), MPY_TASK_FINISHED), "{}");
    run(f, "class Made:\n def __init__(self): self.x = 1\n def __repr__(self): return 'made'");
    assert_repr(f, resume_to(f, new_task(f, "Made"), MPY_TASK_FINISHED), "made");
}

static void tasks_take_turns_in_slices(void **state)
{
    fixture *f = *state;
    run(f, "log = []\n"
           "def count(name):\n"
           "    for i in range(30):\n"
           "        if not log or log[-1] != name: log.append(name)\n"
           "count('warm')\nlog.clear()");
    mpy_value tasks[] = { new_task(f, "lambda: count('a')"), new_task(f, "lambda: count('b')") };
    for (size_t turn = 0, left = 2; left != 0; turn++) {
        mpy_task_state now = mpy_task_get_state(f->vm, tasks[turn % 2]);
        if (now == MPY_TASK_FINISHED)
            continue;
        assert_ok(mpy_task_resume(f->vm, tasks[turn % 2], 0, 10, &now, NULL, NULL));
        left -= now == MPY_TASK_FINISHED;
        assert_eval(f, "sum(range(4))", "6");
    }
    assert_eval(f, "log[:4]", "['a', 'b', 'a', 'b']");
}

/* A stressed VM evicts the code of idle functions, and a paused one is not idle. */
static void a_paused_task_keeps_its_code(void **state)
{
    fixture *f = *state;
    run(f, "def inner(n):\n"
           "    try: return sum([len([i]) for i in range(n)]) // 0\n"
           "    except ZeroDivisionError: return n\n"
           "def outer(): return [inner(40), inner(2)]\n"
           "def churn():\n"
           "    for i in range(9000): pass\n"
           "    return [0] * 9");
    mpy_value task = new_task(f, "outer");
    mpy_value value;
    mpy_task_state now;
    do {
        assert_ok(mpy_task_resume(f->vm, task, 0, 15, &now, &value, NULL));
        assert_eval(f, "len(churn())", "9");
    } while (now == MPY_TASK_READY);
    assert_repr(f, value, "[40, 2]");
}

static void a_generator_yields_to_the_host_and_is_sent_values(void **state)
{
    fixture *f = *state;
    run(f, "def total():\n"
           "    t = 0\n"
           "    try:\n"
           "        while (n := (yield t)): t += n\n"
           "        raise KeyError\n"
           "    except KeyError:\n"
           "        yield 'handling'\n"
           "    return 'end', t");
    mpy_value task = new_task(f, "total");
    assert_repr(f, resume_to(f, task, MPY_TASK_YIELDED), "0");
    mpy_value value;
    assert_ok(mpy_task_resume(f->vm, task, eval(f, "5"), UINT64_MAX, NULL, &value, NULL));
    assert_repr(f, value, "5");
    assert_repr(f, resume_to(f, task, MPY_TASK_YIELDED), "'handling'");
    assert_repr(f, resume_to(f, task, MPY_TASK_FINISHED), "('end', 5)");
    assert_repr(f, resume_to(f, new_task(f, "total()"), MPY_TASK_YIELDED), "0");
}

static void a_failure_ends_only_its_own_task(void **state)
{
    fixture *f = *state;
    run(f, "def fail():\n    yield\n    1 / 0\ndef spin():\n    while True: pass");
    mpy_value failing = new_task(f, "fail");
    mpy_value spinning = new_task(f, "spin");
    mpy_value other = new_task(f, "lambda: 7");
    resume_to(f, failing, MPY_TASK_YIELDED);
    resume_to(f, failing, MPY_TASK_FAILED);
    assert_string_equal(mpy_error_kind(f->error), "ZeroDivisionError");
    assert_int_equal(mpy_error_line(f->error), 3);
    assert_ok(mpy_vm_set_steps(f->vm, 1000, NULL));
    resume_to(f, spinning, MPY_TASK_FAILED);
    assert_int_equal(mpy_error_status(f->error), MPY_ERR_STEPS);
    mpy_task_state now;
    assert_int_equal(mpy_task_resume(f->vm, other, 0, 9, &now, NULL, NULL), MPY_ERR_STEPS);
    assert_int_equal(now, MPY_TASK_READY);
    assert_ok(mpy_vm_set_steps(f->vm, 0, NULL));
    assert_repr(f, resume_to(f, other, MPY_TASK_FINISHED), "7");
}

static void a_plain_call_waits_for_its_answer(void **state)
{
    fixture *f = *state;
    requests asked;
    offer_tools(f, &asked);
    run(f, "def work():\n"
           "    first = ask()\n"
           "    try: ask()\n"
           "    except KeyError as e: return first, e.args");
    mpy_value task = new_task(f, "work");
    resume_to(f, task, MPY_TASK_WAITING);
    resume_to(f, task, MPY_TASK_WAITING);
    assert_int_equal(asked.count, 1);
    assert_int_equal(mpy_task_timeout(f->vm, task), -1);
    answer(f, asked.promises[0], "[1]");
    assert_int_equal(mpy_promise_resolve(f->vm, asked.promises[0], 0, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_task_get_state(f->vm, task), MPY_TASK_READY);
    resume_to(f, task, MPY_TASK_WAITING);
    mpy_value exception;
    assert_ok(mpy_value_new_exception(f->vm, "KeyError", "gone", &exception, NULL));
    assert_int_equal(mpy_promise_reject(f->vm, asked.promises[1], eval(f, "1"), NULL),
                     MPY_ERR_TYPE);
    assert_ok(mpy_promise_reject(f->vm, asked.promises[1], exception, NULL));
    assert_repr(f, resume_to(f, task, MPY_TASK_FINISHED), "([1], ('gone',))");
}

static void a_call_waits_wherever_only_python_is_under_it(void **state)
{
    static const char *const places[] = {
        "lambda: [ask() for _ in 'x'][0]",
        "lambda: next(ask() for _ in 'x')",
        "lambda: eval('ask()')",
        "lambda: Lazy().value",
        "lambda: Lazy()[0]",
        "lambda: Lazy() + 1",
        "lambda: Lazy()()",
        "assign",
        "in_class",
        "lambda: __import__('waits').value",
        "ask",
    };
    fixture *f = *state;
    requests asked;
    offer_tools(f, &asked);
    static const char module[] = "import __main__\nvalue = __main__.ask()";
    assert_ok(mpy_vm_add_file(f->vm, "waits.py", module, strlen(module), NULL));
    run(f, "class Lazy:\n"
           "    @property\n"
           "    def value(self): return ask()\n"
           "    @value.setter\n"
           "    def value(self, v): self.got = ask()\n"
           "    def __getitem__(self, i): return ask()\n"
           "    def __add__(self, o): return ask()\n"
           "    def __call__(self): return ask()\n"
           "def assign():\n    x = Lazy()\n    x.value = 0\n    return x.got\n"
           "def in_class():\n    class C: v = ask()\n    return C.v");
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        mpy_value task = new_task(f, places[i]);
        resume_to(f, task, MPY_TASK_WAITING);
        answer(f, asked.promises[i], "42");
        assert_repr(f, resume_to(f, task, MPY_TASK_FINISHED), "42");
    }
}

static void a_function_that_cannot_wait_is_told_so(void **state)
{
    fixture *f = *state;
    requests asked;
    offer_tools(f, &asked);
    expect_raised(f, "ask()", "RuntimeError");
    assert_string_equal(mpy_error_message(f->error), "cannot wait for the host outside a task");
    resume_to(f, new_task(f, "lambda: sorted([1], key=lambda x: ask())"), MPY_TASK_FAILED);
    assert_non_null(strstr(mpy_error_message(f->error), "under a built-in"));
    resume_to(f, new_task(f, "lambda: list(iter(ask, 0))"), MPY_TASK_FAILED);
    assert_int_equal(asked.count, 0);
    mpy_value promise;
    assert_int_equal(mpy_vm_answer_later(f->vm, MPY_LATER_CALL, &promise, NULL), MPY_ERR_INVALID);
}

HOST_FUNCTION(answer_at_once)
{
    mpy_value promise;
    assert_ok(mpy_vm_answer_later(vm, *(mpy_later *)userdata, &promise, NULL));
    assert_int_equal(mpy_vm_answer_later(vm, MPY_LATER_CALL, result, NULL), MPY_ERR_INVALID);
    return mpy_promise_resolve(vm, promise, arguments[0], NULL);
}

static void an_answer_may_come_before_the_function_returns(void **state)
{
    fixture *f = *state;
    mpy_later ways[] = { MPY_LATER_CALL, MPY_LATER_AWAITABLE };
    assert_ok(mpy_vm_define_function(f->vm, 0, "call", 1, answer_at_once, &ways[0], NULL));
    assert_ok(mpy_vm_define_function(f->vm, 0, "later", 1, answer_at_once, &ways[1], NULL));
    run(f, "async def main(): return call(1) + await later(2)");
    assert_repr(f, resume_to(f, new_task(f, "main"), MPY_TASK_FINISHED), "3");
}

static void a_coroutine_awaits_without_asyncio(void **state)
{
    fixture *f = *state;
    EACH_DIALECT(f, 0)
    {
        requests asked;
        offer_tools(f, &asked);
        run(f, "async def inner(): return await fetch()\n"
               "async def main():\n    early = fetch()\n    return await inner(), await early");
        mpy_value task = new_task(f, "main");
        resume_to(f, task, MPY_TASK_WAITING);
        answer(f, asked.promises[0], "'early'");
        assert_int_equal(mpy_task_get_state(f->vm, task), MPY_TASK_WAITING);
        answer(f, asked.promises[1], "'inner'");
        assert_repr(f, resume_to(f, task, MPY_TASK_FINISHED), "('inner', 'early')");
        assert_eval(f, "'asyncio' in __import__('sys').modules", "False");
    }
}

static void gather_runs_answers_side_by_side_in_each_task(void **state)
{
    fixture *f = *state;
    EACH_DIALECT(f, 0)
    {
        requests asked;
        offer_tools(f, &asked);
        run(f, "async def twice(): return await fetch() * 2\n"
               "async def main():\n"
               "    import asyncio\n"
               "    return await asyncio.gather(fetch(), twice(), asyncio.create_task(fetch()))\n"
               "def plain():\n"
               "    import asyncio\n"
               "    return asyncio.run(main())");
        mpy_value tasks[] = { new_task(f, "main"), new_task(f, "plain") };
        resume_to(f, tasks[0], MPY_TASK_WAITING);
        resume_to(f, tasks[1], MPY_TASK_WAITING);
        assert_int_equal(asked.count, 6);
        static const char *const answers[] = { "1", "2", "3", "4", "5", "6" };
        for (size_t i = 6; i-- > 0;) {
            answer(f, asked.promises[i], answers[i]);
            mpy_value ready;
            assert_ok(mpy_vm_next_ready_task(f->vm, &ready, NULL));
            assert_true(mpy_value_is(f->vm, ready, tasks[i / 3]));
            if (i % 3 != 0)
                resume_to(f, ready, MPY_TASK_WAITING);
            else
                assert_repr(f, resume_to(f, ready, MPY_TASK_FINISHED),
                            i == 0 ? "[1, 6, 2]" : "[4, 12, 5]");
        }
    }
}

static void an_answer_between_any_two_steps_is_not_lost(void **state)
{
    fixture *f = *state;
    requests asked;
    offer_tools(f, &asked);
    run(f, "import asyncio\nasync def main(): return await asyncio.gather(fetch())");
    for (size_t delay = 0, most = 1; delay <= most; delay++) {
        mpy_value task = new_task(f, "main");
        mpy_task_state now = MPY_TASK_READY;
        asked.count = 0;
        while (asked.count == 0)
            assert_ok(mpy_task_resume(f->vm, task, 0, 1, &now, NULL, NULL));
        for (size_t i = 0; i < delay && now == MPY_TASK_READY; i++)
            assert_ok(mpy_task_resume(f->vm, task, 0, 1, &now, NULL, NULL));
        most += now == MPY_TASK_READY && delay != 0;
        answer(f, asked.promises[0], "1");
        assert_repr(f, resume_to(f, task, MPY_TASK_FINISHED), "[1]");
    }
}

static void sleeping_gives_the_host_a_timeout(void **state)
{
    static const char *const sleepers[] = { "lambda: time.sleep(100)", "nap" };
    fixture *f = *state;
    EACH_DIALECT(f, MPY_GRANT_CLOCK)
    {
        run(f, "import asyncio, time\nasync def nap(): await asyncio.sleep(100)");
        for (size_t i = 0; i < 2; i++) {
            mpy_value task = new_task(f, sleepers[i]);
            resume_to(f, task, MPY_TASK_WAITING);
            assert_in_range(mpy_task_timeout(f->vm, task), 10000000000, 100000000000);
            resume_to(f, task, MPY_TASK_WAITING);
            assert_ok(mpy_task_cancel(f->vm, task, 100000, NULL));
        }
    }
}

static void a_timeout_abandons_the_promise(void **state)
{
    fixture *f = *state;
    EACH_DIALECT(f, MPY_GRANT_CLOCK)
    {
        requests asked;
        offer_tools(f, &asked);
        run(f, "import asyncio\n"
               "async def main():\n"
               "    try: await asyncio.wait_for(fetch(), 0.001)\n"
               "    except asyncio.TimeoutError: return 'late'");
        mpy_value task = new_task(f, "main");
        mpy_task_state now;
        mpy_value value;
        do
            assert_ok(mpy_task_resume(f->vm, task, 0, UINT64_MAX, &now, &value, NULL));
        while (now == MPY_TASK_WAITING && mpy_task_timeout(f->vm, task) >= 0);
        assert_repr(f, value, "'late'");
        assert_true(mpy_promise_is_abandoned(f->vm, asked.promises[0]));
        answer(f, asked.promises[0], "0");
    }
}

static void cancelling_runs_finally_clauses_within_its_steps(void **state)
{
    static const char *const works[] = { "plain", "awaits", "uses_asyncio" };
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .dialect = MPY_DIALECT_PYTHON });
    requests asked;
    offer_tools(f, &asked);
    run(f, "import asyncio\n"
           "def plain():\n    try: ask()\n    finally: log.append('done')\n"
           "async def awaits():\n    try: await fetch()\n    finally: log.append('done')\n"
           "async def uses_asyncio(): await asyncio.gather(awaits())\n"
           "def stubborn():\n"
           "    while True:\n"
           "        try:\n            while True: pass\n"
           "        except BaseException: pass");
    for (size_t i = 0; i < 6; i++) {
        run(f, "log = []");
        mpy_value task = new_task(f, works[i / 2]);
        resume_to(f, task, MPY_TASK_WAITING);
        assert_false(mpy_promise_is_abandoned(f->vm, asked.promises[i]));
        int notices = 0;
        if (i == 4) /* The loop's own tasks are ordinary garbage, which is closed when collected. */
            continue;
        assert_ok(mpy_promise_on_abandon(f->vm, asked.promises[i], count_calls, &notices, NULL));
        assert_ok(mpy_task_cancel(f->vm, task, i % 2 * 100000, next_error(f)));
        assert_int_equal(notices, 1);
        assert_int_equal(mpy_task_get_state(f->vm, task), MPY_TASK_CANCELLED);
        assert_true(mpy_promise_is_abandoned(f->vm, asked.promises[i]));
        assert_ok(mpy_vm_collect(f->vm, NULL));
        assert_eval(f, "log", i % 2 ? "['done']" : "[]");
        assert_ok(mpy_task_cancel(f->vm, task, 0, NULL));
    }
    mpy_value task = new_task(f, "stubborn");
    assert_ok(mpy_task_resume(f->vm, task, 0, 50, NULL, NULL, NULL));
    assert_ok(mpy_task_cancel(f->vm, task, 1000, NULL));
    assert_int_equal(mpy_task_get_state(f->vm, task), MPY_TASK_CANCELLED);
}

static void a_dropped_task_is_collected_and_its_import_undone(void **state)
{
    fixture *f = *state;
    requests asked;
    offer_tools(f, &asked);
    static const char module[] = "import __main__, sys\n__main__.seen = sys._getframe()\n"
                                 "__main__.ask()";
    assert_ok(mpy_vm_add_file(f->vm, "waits.py", module, strlen(module), NULL));
    run(f, "import sys\ndef work():\n    ballast = bytes(1 << 20)\n    import waits");
    size_t before = mpy_vm_heap_used(f->vm);
    mpy_value handles[] = { new_task(f, "work"), 0 };
    resume_to(f, handles[0], MPY_TASK_WAITING);
    assert_eval(f, "'waits' in sys.modules, seen.f_back.f_code.co_name", "(True, 'work')");
    handles[1] = asked.promises[0];
    assert_ok(mpy_value_release_all(f->vm, handles, 2));
    for (int i = 0; i < 2; i++)
        assert_ok(mpy_vm_collect(f->vm, NULL));
    assert_eval(f, "'waits' in sys.modules, seen.f_back", "(False, None)");
    assert_true(mpy_vm_heap_used(f->vm) < before + MIB / 2);
}

HOST_FUNCTION(resume_other)
{
    mpy_value self;
    assert_ok(mpy_vm_current_task(vm, &self, NULL));
    assert_int_equal(mpy_task_get_state(vm, self), MPY_TASK_RUNNING);
    assert_int_equal(mpy_task_resume(vm, self, 0, 1, NULL, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_task_cancel(vm, self, 0, NULL), MPY_ERR_INVALID);
    return mpy_task_resume(vm, *(mpy_value *)userdata, 0, UINT64_MAX, NULL, result, NULL);
}

HOST_FUNCTION(give_way)
{
    mpy_vm_end_slice(vm);
    return MPY_OK;
}

static void a_callback_can_resume_another_task_or_end_the_slice(void **state)
{
    fixture *f = *state;
    mpy_value inner = new_task(f, "(n for n in (1, 2))");
    assert_ok(mpy_vm_define_function(f->vm, 0, "other", 0, resume_other, &inner, NULL));
    assert_ok(mpy_vm_define_function(f->vm, 0, "give_way", 0, give_way, NULL, NULL));
    run(f,
        "log = []\ndef work(): log.append(other()); give_way(); log.append(other())\ngive_way()");
    mpy_value task = new_task(f, "work");
    resume_to(f, task, MPY_TASK_READY);
    assert_eval(f, "log", "[1]");
    resume_to(f, task, MPY_TASK_FINISHED);
    assert_eval(f, "log", "[1, 2]");
}

static void each_task_has_its_own_context_and_exception(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_define_function(f->vm, 0, "give_way", 0, give_way, NULL, NULL));
    run(f, "import contextvars, sys\n"
           "user = contextvars.ContextVar('user')\n"
           "def work(name):\n"
           "    user.set(name)\n"
           "    try: raise KeyError(name)\n"
           "    except KeyError:\n"
           "        give_way()\n"
           "        return user.get(), sys.exception().args");
    mpy_value tasks[] = { new_task(f, "lambda: work('a')"), new_task(f, "lambda: work('b')") };
    resume_to(f, tasks[0], MPY_TASK_READY);
    resume_to(f, tasks[1], MPY_TASK_READY);
    assert_eval(f, "user.get(None), sys.exception()", "(None, None)");
    assert_repr(f, resume_to(f, tasks[0], MPY_TASK_FINISHED), "('a', ('a',))");
    assert_repr(f, resume_to(f, tasks[1], MPY_TASK_FINISHED), "('b', ('b',))");
}

static void a_task_waits_for_a_lock_that_another_holds(void **state)
{
    fixture *f = *state;
    requests asked;
    offer_tools(f, &asked);
    run(f, "import _thread\nlock = _thread.allocate_lock()\n"
           "def work():\n    with lock: return ask()");
    mpy_value tasks[] = { new_task(f, "work"), new_task(f, "work") };
    resume_to(f, tasks[0], MPY_TASK_WAITING);
    resume_to(f, tasks[1], MPY_TASK_WAITING);
    assert_int_equal(asked.count, 1);
    assert_true(mpy_task_timeout(f->vm, tasks[1]) > 0);
    answer(f, asked.promises[0], "0");
    resume_to(f, tasks[0], MPY_TASK_FINISHED);
    resume_to(f, tasks[1], MPY_TASK_WAITING);
    assert_int_equal(asked.count, 2);
}

static void a_task_holds_user_data(void **state)
{
    fixture *f = *state;
    int finalised = 0;
    void *found;
    mpy_value task = new_task(f, "int");
    assert_ok(mpy_value_set_userdata(f->vm, task, f, &finalised, count_calls, NULL));
    assert_ok(mpy_value_get_userdata(f->vm, task, f, &found, NULL));
    assert_ptr_equal(found, &finalised);
    assert_ok(mpy_value_release(f->vm, task));
    assert_ok(mpy_vm_collect(f->vm, NULL));
    assert_int_equal(finalised, 1);
}

HOST_FUNCTION(wait_for_ever)
{
    mpy_value promise;
    return mpy_vm_answer_later(vm, *(mpy_later *)userdata, &promise, NULL);
}

static void a_waiting_task_takes_under_a_kilobyte(void **state)
{
    enum { COUNT = 5000 };
    static const char *const sources[] = {
        "def work():\n    x = 1\n    return x + wait()",
        "async def work():\n    x = 1\n    return x + await wait()"
    };
    fixture *f = *state;
    for (mpy_later how = MPY_LATER_CALL; how <= MPY_LATER_AWAITABLE; how++) {
        reopen(f, (mpy_vm_options){ 0 });
        assert_ok(mpy_vm_define_function(f->vm, 0, "wait", 0, wait_for_ever, &how, NULL));
        run(f, sources[how]);
        for (size_t i = 0; i < COUNT; i++)
            resume_to(f, new_task(f, "work"), MPY_TASK_WAITING);
        assert_ok(mpy_vm_collect(f->vm, NULL));
        assert_true(mpy_vm_heap_used(f->vm) < COUNT * KIB);
    }
}

/* Filler leaves a little more room each time, so that each allocation in turn finds none. */
static void the_heap_may_fill_under_any_call(void **state)
{
    static char buffer[128 * KIB], zeros[sizeof buffer];
    fixture *f = *state;
    host_workload work = { 0 };
    for (size_t room = 0; work.result != 42; room += 32) {
        mpy_value filler;
        reopen(f, (mpy_vm_options){ .buffer = buffer, .heap_limit = sizeof buffer });
        if (mpy_value_new_bytes(f->vm, zeros, sizeof zeros - room, &filler, NULL) != MPY_OK)
            continue;
        mpy_status status = run_host_workload(f->vm, &work);
        if (status != (work.result == 42 ? MPY_OK : MPY_ERR_NOMEM))
            fail_msg("with %zu bytes: %s", room, mpy_status_text(status));
        assert_ok(mpy_value_release_all(f->vm, work.handles, work.count));
        assert_ok(mpy_value_release(f->vm, filler));
        assert_ok(mpy_vm_collect(f->vm, NULL));
        assert_ok(mpy_vm_set_breakpoints(f->vm, "work.py", NULL, 0, NULL));
        assert_ok(mpy_vm_step(f->vm, MPY_STEP_NONE, 0, NULL));
        host_workload again;
        assert_ok(run_host_workload(f->vm, &again));
        assert_int_equal(again.result, 42);
    }
}

static void misuse_gives_a_status(void **state)
{
    fixture *f = *state;
    mpy_value number = eval(f, "1");
    mpy_value made = 1;
    mpy_task_state now = 1;
    assert_int_equal(mpy_task_new(f->vm, number, NULL, 0, 0, &made, NULL), MPY_ERR_RAISED);
    assert_int_equal(mpy_task_new(f->vm, eval(f, "int"), NULL, 1, 0, &made, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_task_new(f->vm, eval(f, "int"), NULL, 0, number, &made, NULL),
                     MPY_ERR_TYPE);
    assert_int_equal(mpy_task_new(NULL, number, NULL, 0, 0, &made, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_task_resume(f->vm, number, 0, 1, &now, &made, NULL), MPY_ERR_TYPE);
    assert_int_equal(now, MPY_TASK_INVALID);
    assert_int_equal(made, 0);
    assert_int_equal(mpy_task_resume(NULL, number, 0, 1, &now, &made, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_task_cancel(f->vm, 0, 0, NULL), MPY_ERR_HANDLE);
    assert_int_equal(mpy_promise_resolve(f->vm, number, 0, NULL), MPY_ERR_TYPE);
    assert_int_equal(mpy_task_timeout(NULL, number), -1);
    assert_false(mpy_promise_is_abandoned(f->vm, number));
    assert_ok(mpy_vm_current_task(f->vm, &made, NULL));
    assert_int_equal(made, 0);
    mpy_vm_end_slice(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_STRESSED_VM(a_task_takes_arguments_and_keywords),
        WITH_STRESSED_VM(tasks_take_turns_in_slices),
        WITH_STRESSED_VM(a_paused_task_keeps_its_code),
        WITH_STRESSED_VM(a_generator_yields_to_the_host_and_is_sent_values),
        WITH_STRESSED_VM(a_failure_ends_only_its_own_task),
        WITH_STRESSED_VM(a_plain_call_waits_for_its_answer),
        WITH_STRESSED_VM(a_call_waits_wherever_only_python_is_under_it),
        WITH_STRESSED_VM(a_function_that_cannot_wait_is_told_so),
        WITH_STRESSED_VM(an_answer_may_come_before_the_function_returns),
        WITH_VM(a_coroutine_awaits_without_asyncio),
        WITH_VM(gather_runs_answers_side_by_side_in_each_task),
        WITH_VM(an_answer_between_any_two_steps_is_not_lost),
        WITH_VM(sleeping_gives_the_host_a_timeout),
        WITH_VM(a_timeout_abandons_the_promise),
        WITH_VM(cancelling_runs_finally_clauses_within_its_steps),
        WITH_STRESSED_VM(a_dropped_task_is_collected_and_its_import_undone),
        WITH_STRESSED_VM(a_callback_can_resume_another_task_or_end_the_slice),
        WITH_VM(each_task_has_its_own_context_and_exception),
        WITH_STRESSED_VM(a_task_waits_for_a_lock_that_another_holds),
        WITH_STRESSED_VM(a_task_holds_user_data),
        WITH_VM(a_waiting_task_takes_under_a_kilobyte),
        WITH_VM(the_heap_may_fill_under_any_call),
        WITH_VM(misuse_gives_a_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
