/* Hooks, breakpoints, steps and frames. */
#include "task_fixture.h"

#include <stdio.h>

static const char program[] = "def add(a, b):\n"         /* 1 */
                              "    if a:\n"              /* 2 */
                              "        unread = 'x'\n"   /* 3 */
                              "    total = a + b\n"      /* 4 */
                              "    return total\n"       /* 5 */
                              "def main():\n"            /* 6 */
                              "    n = 0\n"              /* 7 */
                              "    for i in range(2):\n" /* 8 */
                              "        n = add(n, 5)\n"  /* 9 */
                              "    return n\n";          /* 10 */

typedef struct journal {
    char text[2048];
    mpy_step step;     /* To take after each stop. */
    mpy_value kept[2]; /* The first frame and value that it saw. */
} journal;

static const char *letter_of(mpy_event event)
{
    static const char *const letters[] = { "call", "return", "", "raise", "break", "step", "tick" };
    return letters[__builtin_ctz(event)];
}

static mpy_status record(void *userdata, mpy_vm *vm, mpy_event event, mpy_value frame,
                         mpy_value value)
{
    journal *log = userdata;
    uint32_t line;
    const char *shown = "";
    mpy_value repr;
    assert_ok(mpy_frame_place(vm, frame, NULL, NULL, &line, NULL));
    if (value != 0) {
        assert_ok(mpy_value_repr(vm, value, &repr, NULL));
        assert_ok(mpy_value_to_text(vm, repr, &shown, NULL, NULL));
    }
    if (!log->kept[0])
        assert_ok(mpy_value_keep(vm, frame, &log->kept[0], NULL));
    size_t used = strlen(log->text);
    snprintf(log->text + used, sizeof log->text - used, "%s%s%u%s%s", used ? " " : "",
             letter_of(event), line, *shown ? "=" : "", shown);
    return event & (MPY_EVENT_BREAKPOINT | MPY_EVENT_STEP) ? mpy_vm_step(vm, log->step, frame, NULL)
                                                           : MPY_OK;
}

static void watch(fixture *f, journal *log, uint32_t events)
{
    log->text[0] = '\0';
    assert_ok(mpy_vm_set_hook(f->vm, events, record, log, NULL));
}

static void call_main(fixture *f, mpy_status expected)
{
    assert_int_equal(mpy_value_call(f->vm, eval(f, "main"), NULL, 0, 0, NULL, NULL), expected);
}

static void break_at(fixture *f, uint32_t line)
{
    assert_ok(mpy_vm_set_breakpoints(f->vm, "test.py", &line, line != 0, NULL));
}

/* The events of a call of main(), without those of the expression that finds it. */
static const char *trace_main(fixture *f, journal *log, uint32_t events, mpy_status expected)
{
    mpy_value main = eval(f, "main");
    watch(f, log, events);
    assert_int_equal(mpy_value_call(f->vm, main, NULL, 0, 0, NULL, NULL), expected);
    assert_ok(mpy_vm_set_hook(f->vm, 0, NULL, NULL, NULL));
    return log->text;
}

static void a_hook_sees_calls_lines_and_returns(void **state)
{
    fixture *f = *state;
    journal log = { 0 };
    run(f, program);
    call_main(f, MPY_OK); /* So that the code has been translated and specialised. */
    assert_string_equal(
        trace_main(f, &log, MPY_EVENT_CALL | MPY_EVENT_LINE | MPY_EVENT_RETURN, MPY_OK),
        "call6 7 8 9 call1 2 4 5 return5=5 8 9 call1 2 3 4 5 return5=10 8 10 return10=10");
    call_main(f, MPY_OK);
    assert_non_null(strstr(log.text, "return10=10"));
    assert_string_equal(strstr(log.text, "return10=10"), "return10=10");
}

static void a_hook_sees_generators_and_exceptions(void **state)
{
    fixture *f = *state;
    journal log = { 0 };
    run(f, "def each():\n"
           "    yield 1\n"
           "    raise KeyError\n"
           "def main():\n"
           "    try: sum(each())\n"
           "    except KeyError: return 2");
    uint32_t events = MPY_EVENT_CALL | MPY_EVENT_RETURN | MPY_EVENT_EXCEPTION;
    assert_string_equal(trace_main(f, &log, events, MPY_OK),
                        "call4 call1 return2=1 call2 raise3=KeyError() return3 raise5=KeyError() "
                        "return6=2");
}

static void a_hook_can_allocate_while_the_heap_is_locked(void **state)
{
    fixture *f = *state;
    journal log = { 0 };
    run(f, "from micropython import heap_lock, heap_unlock\n"
           "def get(): return items\n"
           "def main():\n"
           "    heap_lock(); get()\n"
           "    try: [items]\n"
           "    except MemoryError: return heap_unlock()\n"
           "items = [1]");
    assert_string_equal(trace_main(f, &log, MPY_EVENT_RETURN, MPY_OK), "return2=[1] return6=0");
}

static void steps_go_into_over_and_out(void **state)
{
    static const struct {
        uint32_t line;
        mpy_step step;
        const char *stops;
    } walks[] = {
        { 7, MPY_STEP_NONE, "break7" },
        { 7, MPY_STEP_OVER, "break7 step8 step9 step8 step9 step8 step10" },
        { 7, MPY_STEP_INTO,
          "break7 step8 step9 step2 step4 step5 step8 step9 step2 step3 step4 step5 step8 step10" },
        { 3, MPY_STEP_OUT, "break3 step8" },
        { 5, MPY_STEP_OVER, "break5 step8 step9 break5 step8 step10" },
    };
    fixture *f = *state;
    run(f, program);
    for (size_t i = 0; i < sizeof walks / sizeof *walks; i++) {
        journal log = { .step = walks[i].step };
        break_at(f, walks[i].line);
        assert_string_equal(trace_main(f, &log, MPY_EVENT_BREAKPOINT | MPY_EVENT_STEP, MPY_OK),
                            walks[i].stops);
        assert_ok(mpy_vm_step(f->vm, MPY_STEP_NONE, 0, NULL));
    }
}

/* Lets every breakpoint pass, and steps over from the first call on. */
static mpy_status pass_breakpoints(void *userdata, mpy_vm *vm, mpy_event event, mpy_value frame,
                                   mpy_value value)
{
    journal *log = userdata;
    if (event == MPY_EVENT_CALL)
        return log->text[0] ? MPY_OK : mpy_vm_step(vm, log->step, frame, NULL);
    assert_ok(record(log, vm, event, frame, value));
    return event == MPY_EVENT_BREAKPOINT ? mpy_vm_step(vm, MPY_STEP_RESUME, 0, NULL) : MPY_OK;
}

static void a_step_goes_on_past_a_breakpoint_that_the_hook_lets_pass(void **state)
{
    fixture *f = *state;
    run(f, program);
    mpy_value main = eval(f, "main");
    assert_ok(mpy_vm_set_breakpoints(f->vm, "test.py", (uint32_t[]){ 4, 9 }, 2, NULL));
    journal log = { .step = MPY_STEP_OVER };
    assert_ok(mpy_vm_set_hook(f->vm, MPY_EVENT_CALL | MPY_EVENT_BREAKPOINT | MPY_EVENT_STEP,
                              pass_breakpoints, &log, NULL));
    assert_ok(mpy_value_call(f->vm, main, NULL, 0, 0, NULL, NULL));
    assert_string_equal(log.text,
                        "step7 step8 break9 step9 break4 step8 break9 step9 break4 step8 step10");
}

/* probe(function) gives the result or the status. */
HOST_FUNCTION(probe)
{
    uint64_t before = mpy_vm_steps_used(vm);
    mpy_status status = mpy_vm_probe(vm, arguments[0], NULL, 0, 20000, result, NULL);
    assert_in_range(mpy_vm_steps_used(vm) - before, 0, 20);
    return status == MPY_OK ? MPY_OK : mpy_value_new_int(vm, status, result, NULL);
}

HOST_FUNCTION(thread_frames)
{
    return mpy_vm_thread_frames(vm, result, NULL);
}

static void a_probe_has_a_budget_of_its_own(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_define_function(f->vm, 0, "probe", 1, probe, NULL, NULL));
    run(f, "class Endless:\n"
           "    def __repr__(self):\n"
           "        while True:\n"
           "            try: sum(range(100))\n"
           "            except BaseException: pass\n"
           "def nested(n):\n"
           "    return n and 1 + nested(n - 1)\n"
           "def at_the_limit():\n"
           "    try: return at_the_limit()\n"
           "    except RecursionError: return probe(lambda: nested(500))");
    assert_eval(f, "at_the_limit()", "500");
    assert_ok(mpy_vm_set_steps(f->vm, 2000, NULL));
    assert_eval(f, "probe(lambda: repr([Endless()])), probe(lambda: 1 / 0)", "(13, 3)");
    assert_eval(f, "probe(lambda: (probe(Endless().__repr__), nested(3000)))", "(13, 3000)");
    expect(f, "while True: probe(int)", MPY_ERR_STEPS);
}

static void a_probe_has_no_events_and_lets_no_thread_run(void **state)
{
    fixture *f = *state;
    journal log = { 0 };
    reopen(f, (mpy_vm_options){ .grants = MPY_GRANT_CLOCK });
    assert_ok(mpy_vm_define_function(f->vm, 0, "probe", 1, probe, NULL, NULL));
    run(f, "import _thread, time\n"
           "seen = []\n"
           "def wait():\n"
           "    while not seen: time.sleep(0)\n"
           "def main():\n"
           "    _thread.start_new_thread(seen.append, (1,))\n"
           "    seen.append(probe(wait))\n"
           "    time.sleep(0)");
    assert_string_equal(trace_main(f, &log, MPY_EVENT_LINE, MPY_OK), "6 7 8");
    assert_eval(f, "seen", "[13, 1]");
}

static void every_thread_has_a_frame(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_define_function(f->vm, 0, "frames", 0, thread_frames, NULL, NULL));
    run(f, "import _thread\n"
           "lock = _thread.allocate_lock()\n"
           "def look():\n"
           "    return [(n, f.f_code.co_name) for n, f in frames().items()]\n"
           "def waiter():\n"
           "    lock.acquire()\n"
           "def worker():\n"
           "    seen.append(look())\n"
           "seen = []\n"
           "lock.acquire()\n"
           "_thread.start_new_thread(waiter, ())\n"
           "_thread.start_new_thread(worker, ())\n"
           "while not seen: pass\n"
           "seen.append(look())");
    assert_eval(f, "seen",
                "[[(3, 'look'), (2, 'waiter'), (1, '<module>')], [(1, 'look'), (2, 'waiter')]]");
}

static mpy_value frame_of(fixture *f, mpy_value task, const char *function, uint32_t line)
{
    mpy_value frame;
    const char *file;
    const char *name;
    uint32_t at;
    assert_ok(mpy_vm_frame(f->vm, task, &frame, NULL));
    assert_ok(mpy_frame_place(f->vm, frame, &file, &name, &at, NULL));
    assert_string_equal(file, "test.py");
    assert_string_equal(name, function);
    assert_int_equal(at, line);
    return frame;
}

static const char *locals_in(fixture *f, mpy_value frame)
{
    mpy_value locals;
    assert_ok(mpy_frame_locals(f->vm, frame, &locals, NULL));
    return repr_of(f, locals);
}

static const char *run_in(fixture *f, mpy_value frame, const char *source, mpy_source_kind kind)
{
    mpy_value result;
    if (mpy_frame_run(f->vm, frame, source, strlen(source), kind, &result, next_error(f)))
        fail_msg("%s", mpy_error_report(f->error));
    return repr_of(f, result);
}

static void a_task_stops_at_a_breakpoint_where_its_frames_can_be_changed(void **state)
{
    fixture *f = *state;
    run(f, program);
    run(f, "scale = 2");
    break_at(f, 4);
    mpy_value task = new_task(f, "main");
    resume_to(f, task, MPY_TASK_AT_BREAKPOINT);
    mpy_value frame = frame_of(f, task, "add", 4);
    assert_string_equal(locals_in(f, frame), "{'a': 0, 'b': 5}");
    assert_ok(mpy_frame_set_local(f->vm, frame, "b", eval(f, "100"), NULL));
    assert_int_equal(mpy_frame_set_local(f->vm, frame, "c", frame, NULL), MPY_ERR_NOT_FOUND);
    resume_to(f, task, MPY_TASK_AT_BREAKPOINT);
    assert_string_equal(locals_in(f, frame), "{}");
    frame = frame_of(f, task, "add", 4);
    assert_true(mpy_value_is(f->vm, frame, frame_of(f, task, "add", 4)));
    assert_string_equal(locals_in(f, frame), "{'a': 100, 'b': 5, 'unread': 'x'}");
    assert_string_equal(
        run_in(f, frame, "[add(a, k) * scale for k in (b,)]", MPY_SOURCE_EXPRESSION), "[210]");
    run_in(f, frame, "b += 1; scale = 3; fresh = 0", MPY_SOURCE_FILE);
    assert_eval(f, "scale, 'fresh' in globals(), 'b' in globals()", "(3, False, False)");
    mpy_value caller;
    assert_ok(mpy_frame_caller(f->vm, frame, &caller, NULL));
    assert_string_equal(locals_in(f, caller), "{'n': 100, 'i': 1}");
    assert_ok(mpy_frame_caller(f->vm, caller, &caller, NULL));
    assert_int_equal(caller, 0);
    break_at(f, 0);
    assert_ok(mpy_vm_step(f->vm, MPY_STEP_OVER, frame, NULL));
    resume_to(f, task, MPY_TASK_AT_BREAKPOINT);
    frame_of(f, task, "add", 5);
    assert_repr(f, resume_to(f, task, MPY_TASK_FINISHED), "106");
}

static void a_debugger_can_attach_to_a_task_that_is_under_way(void **state)
{
    fixture *f = *state;
    run(f, "def spin():\n"
           "    while True:\n"
           "        try: last += 1\n"
           "        except NameError: last = 0\n"
           "        if last < 0: return (lambda: last)(), seen\n"
           "        seen = last");
    mpy_value task = new_task(f, "spin");
    for (uint64_t steps = 100; steps < 108; steps++) {
        assert_ok(mpy_task_resume(f->vm, task, 0, steps, NULL, NULL, NULL));
        break_at(f, 5);
        resume_to(f, task, MPY_TASK_AT_BREAKPOINT);
        assert_string_equal(
            run_in(f, frame_of(f, task, "spin", 5), "last - seen, last > 9", MPY_SOURCE_EXPRESSION),
            "(1, True)");
        break_at(f, 0);
    }
    run_in(f, frame_of(f, task, "spin", 5), "last = -1; seen = 'set'", MPY_SOURCE_FILE);
    assert_repr(f, resume_to(f, task, MPY_TASK_FINISHED), "(-1, 'set')");
}

static void a_breakpoint_under_a_built_in_reaches_the_hook(void **state)
{
    fixture *f = *state;
    journal log = { 0 };
    run(f, "def key(x):\n    return -x\ndef main():\n    sorted([1, 2], key=key)\n    return 0");
    break_at(f, 2);
    assert_string_equal(trace_main(f, &log, MPY_EVENT_BREAKPOINT, MPY_OK), "break2 break2");
    mpy_value task = new_task(f, "main");
    resume_to(f, task, MPY_TASK_AT_BREAKPOINT);
    frame_of(f, task, "main", 5);
    resume_to(f, task, MPY_TASK_FINISHED);
}

static void frames_that_an_exception_ended_keep_their_variables(void **state)
{
    fixture *f = *state;
    journal log = { 0 };
    run(f, "def divide(a):\n    b = 0\n    return a / b\ndef main():\n    x = 7\n    divide(x)");
    trace_main(f, &log, MPY_EVENT_EXCEPTION, MPY_ERR_RAISED);
    assert_string_equal(locals_in(f, log.kept[0]), "{'a': 7, 'b': 0}");
    assert_string_equal(run_in(f, log.kept[0], "a + b", MPY_SOURCE_EXPRESSION), "7");
    mpy_value caller;
    assert_ok(mpy_frame_caller(f->vm, log.kept[0], &caller, NULL));
    assert_string_equal(locals_in(f, caller), "{'x': 7}");
}

static mpy_status refuse_line_nine(void *userdata, mpy_vm *vm, mpy_event event, mpy_value frame,
                                   mpy_value value)
{
    uint32_t line;
    assert_ok(mpy_frame_place(vm, frame, NULL, NULL, &line, NULL));
    if (line == 9 && userdata)
        mpy_vm_interrupt(vm, MPY_INTERRUPT_STOP);
    return line == 9 && !userdata ? mpy_vm_raise(vm, "ValueError", "no") : MPY_OK;
}

static void a_hook_can_raise_or_stop(void **state)
{
    fixture *f = *state;
    run(f, program);
    for (uint32_t events = MPY_EVENT_LINE; events <= 15; events += 11) {
        assert_ok(mpy_vm_set_hook(f->vm, events, refuse_line_nine, NULL, NULL));
        expect_raised(f, "main()", "ValueError");
        assert_ok(mpy_vm_set_hook(f->vm, events, refuse_line_nine, f, NULL));
        expect(f, "main()", MPY_ERR_INTERRUPTED);
    }
    assert_ok(mpy_vm_set_steps(f->vm, 1000, NULL));
    expect(f, "while True: pass", MPY_ERR_STEPS);
}

static mpy_status count_ticks(void *counter, mpy_vm *vm, mpy_event event, mpy_value frame,
                              mpy_value value)
{
    ++*(size_t *)counter;
    return MPY_OK;
}

static void ticks_come_every_few_thousand_steps(void **state)
{
    static const char *const sources[] = { "for i in range(200000): pass",
                                           "for i in range(200): sum(range(1000))" };
    fixture *f = *state;
    for (size_t i = 0; i < 2; i++) {
        size_t ticks = 0;
        uint64_t before = mpy_vm_steps_used(f->vm);
        assert_ok(mpy_vm_set_hook(f->vm, MPY_EVENT_TICK, count_ticks, &ticks, NULL));
        run(f, sources[i]);
        uint64_t steps = mpy_vm_steps_used(f->vm) - before;
        assert_in_range(ticks, steps / 12000, steps / 4000);
    }
}

static void the_lines_of_code_are_listed(void **state)
{
    fixture *f = *state;
    mpy_value function;
    mpy_value lines;
    assert_ok(mpy_vm_compile(f->vm, program, strlen(program), NULL, 0, &function, NULL));
    assert_ok(mpy_vm_code_lines(f->vm, function, &lines, NULL));
    assert_repr(f, lines, "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]");
}

static void the_librarys_modules_have_no_events(void **state)
{
    fixture *f = *state;
    journal log = { 0 };
    run(f, "import copy\ndef main():\n    copy.deepcopy([[]])");
    assert_string_equal(trace_main(f, &log, MPY_EVENT_CALL | MPY_EVENT_LINE, MPY_OK), "call2 3");
}

static void misuse_gives_a_status(void **state)
{
    fixture *f = *state;
    mpy_value number = eval(f, "1");
    mpy_value made = 1;
    const char *file = "";
    assert_int_equal(mpy_vm_set_hook(f->vm, MPY_EVENT_LINE, NULL, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_set_hook(f->vm, 128, record, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_set_breakpoints(f->vm, NULL, NULL, 0, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_set_breakpoints(f->vm, "a", NULL, 1, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_step(f->vm, 5, 0, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_step(f->vm, MPY_STEP_OUT, number, NULL), MPY_ERR_TYPE);
    assert_int_equal(mpy_vm_code_lines(f->vm, number, &made, NULL), MPY_ERR_TYPE);
    assert_int_equal(mpy_frame_place(f->vm, number, &file, NULL, NULL, NULL), MPY_ERR_TYPE);
    assert_null(file);
    assert_int_equal(mpy_frame_run(f->vm, 0, "", 0, 0, NULL, NULL), MPY_ERR_HANDLE);
    assert_int_equal(mpy_vm_probe(f->vm, 0, NULL, 0, 1, NULL, NULL), MPY_ERR_HANDLE);
    assert_int_equal(mpy_vm_probe(f->vm, number, NULL, 1, 1, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_thread_frames(f->vm, NULL, NULL), MPY_ERR_INVALID);
    assert_ok(mpy_vm_frame(f->vm, 0, &made, NULL));
    assert_int_equal(made, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_STRESSED_VM(a_hook_sees_calls_lines_and_returns),
        WITH_STRESSED_VM(a_hook_sees_generators_and_exceptions),
        WITH_VM(a_hook_can_allocate_while_the_heap_is_locked),
        WITH_STRESSED_VM(steps_go_into_over_and_out),
        WITH_STRESSED_VM(a_step_goes_on_past_a_breakpoint_that_the_hook_lets_pass),
        WITH_VM(a_probe_has_a_budget_of_its_own),
        WITH_VM(a_probe_has_no_events_and_lets_no_thread_run),
        WITH_STRESSED_VM(every_thread_has_a_frame),
        WITH_STRESSED_VM(a_task_stops_at_a_breakpoint_where_its_frames_can_be_changed),
        WITH_STRESSED_VM(a_debugger_can_attach_to_a_task_that_is_under_way),
        WITH_STRESSED_VM(a_breakpoint_under_a_built_in_reaches_the_hook),
        WITH_STRESSED_VM(frames_that_an_exception_ended_keep_their_variables),
        WITH_STRESSED_VM(a_hook_can_raise_or_stop),
        WITH_VM(ticks_come_every_few_thousand_steps),
        WITH_STRESSED_VM(the_lines_of_code_are_listed),
        WITH_VM(the_librarys_modules_have_no_events),
        WITH_VM(misuse_gives_a_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
