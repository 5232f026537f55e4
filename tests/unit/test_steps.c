/* Work costs steps in proportion. tests/bench/steps measures how long those steps take. */
#include "vm_fixture.h"

typedef struct priced_job {
    const char *import; /* The job is skipped if this module was left out of the build. */
    const char *setup;
    const char *statement;
    uint64_t least_steps;
} priced_job;

static void check_prices(fixture *f, const priced_job *jobs, size_t count)
{
    for (const priced_job *job = jobs; job < jobs + count; job++) {
        reopen(f, (mpy_vm_options){ 0 });
        if (attempt(f, job->import) != MPY_OK)
            continue;
        /* Collections cost steps too, and must not pay for the job. */
        run(f, "import gc\ngc.disable()");
        run(f, job->setup);
        uint64_t before = mpy_vm_steps_used(f->vm);
        run(f, job->statement);
        uint64_t steps = mpy_vm_steps_used(f->vm) - before;
        if (steps < job->least_steps)
            fail_msg("%s\ntook only %llu steps", job->statement, (unsigned long long)steps);
    }
}

#define CHECK_PRICES(f, jobs) check_prices(f, jobs, sizeof(jobs) / sizeof *(jobs))

static void big_ints_cost_steps(void **state)
{
    static const priced_job jobs[] = {
        { "import math", "x = 1 << 8000000", "math.log(x)", 15000 },
        { "", "x = (1 << 8000000) - 1", "x % 7", 15000 },
        { "", "x = (1 << 8000000) - 1", "hash(x)", 15000 },
        { "", "s = '7' * 20000", "compile(s, '', 'eval')", 20000 },
    };
    CHECK_PRICES(*state, jobs);
}

static void remainders_of_far_apart_floats_cost_steps(void **state)
{
    static const priced_job jobs[] = {
        { "", "x = 1e308", "for i in range(100): x % 7e-300", 5000 },
        { "import math", "x = 1e308", "for i in range(100): math.fmod(x, 7e-300)", 5000 },
        { "import math", "x = 1e308", "for i in range(100): math.remainder(x, 7e-300)", 5000 },
    };
    CHECK_PRICES(*state, jobs);
}

static void text_costs_steps(void **state)
{
    static const priced_job jobs[] = {
        { "", "s = '\\xe9' * 100000", "s.isalpha()", 20000 },
        { "", "s = '\\xe9' * 100000", "s.title()", 20000 },
        { "", "s = '\\u2003' * 100000", "s.strip()", 20000 },
        { "", "s = '\\xe9' * 100000", "s[::2]", 40000 },
        { "", "s = '\\xe9' * 100000", "s[-1]", 1000 },
        { "", "s = 'a' * 100000", "s.count('aa')", 6000 },
        { "from json import JSONDecoder",
          "s = '[' + ' ' * 640000 + '1]'\nd = JSONDecoder(parse_int=abs)",
          "try: d.raw_decode(s)\nexcept TypeError: pass", 9000 },
        { "import hashlib", "h = hashlib.sha3_256()", "for i in range(100): h.digest()", 800 },
    };
    CHECK_PRICES(*state, jobs);
}

static void streams_cost_steps(void **state)
{
    static const priced_job jobs[] = {
        { "import io", "f = io.BytesIO(bytes(640000))\nf.truncate(0)\nf.seek(640000)",
          "f.write(b'x')", 10000 },
        { "import io", "f = io.StringIO('x' * 640000)\nf.truncate(0)\nf.seek(640000)",
          "f.write('x')", 10000 },
    };
    CHECK_PRICES(*state, jobs);
}

static void regular_expressions_cost_steps(void **state)
{
    static const priced_job jobs[] = {
        /* Each range has some 2,500 characters with another case. */
        { "import re", "p = '[\\u0100-\\U0010ffff]' * 10", "re.compile(p, re.I)", 25000 },
        { "import re", "p = '(?:ab){2000}'", "re.compile(p)", 2000 },
        /* 2,000 attempts, which each fail after up to 2,000 characters. */
        { "import re", "p = re.compile(r'\\w{2000}')\ns = ('a' * 1999 + '!') * 2", "p.search(s)",
          60000 },
        { "import re", "p = re.compile('a' * 2000 + '[xy]')\ns = 'a' * 4000", "p.search(s)",
          60000 },
        { "import re", "p = re.compile('(?<!.{2000})[xy]')\ns = '\\xe9' + 'x' * 1999",
          "p.findall(s)", 60000 },
        /* 1,000 attempts, in each of which 320 branches fail at their first character. */
        { "import re", "p = re.compile('.(?:' + 'b|' * 320 + 'a)(?<=x)')\ns = 'a' * 1001",
          "p.search(s)", 150000 },
        /* 1,000 comparisons with a group of 9,999 characters, which each fail at the last. */
        { "import re",
          "p = re.compile(r'(a+)b(?:a|(?=\\1))*?c')\ns = 'a' * 9999 + 'b' + 'a' * 1000 + 'd' * "
          "9999",
          "p.match(s)", 100000 },
        { "import re", "p = re.compile('[xy]')\ns = 'a' * 640000", "p.search(s)", 9000 },
    };
    CHECK_PRICES(*state, jobs);
}

/* With MPY_GRANT_NATIVE a pattern that is used this often becomes machine code. */
static void a_hot_pattern_can_still_be_stopped(void **state)
{
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .grants = MPY_GRANT_NATIVE });
    if (attempt(f, "import re") != MPY_OK)
        skip();
    run(f, "p = re.compile('(a*)*(b|c)')\nfor i in range(1000): p.match('ab')");
    assert_ok(mpy_vm_set_steps(f->vm, 100000, NULL));
    expect(f, "p.match('a' * 60)", MPY_ERR_STEPS);
}

static void compiling_stops_when_the_steps_are_spent(void **state)
{
    fixture *f = *state;
    run(f, "source = 'x=1\\n' * 20000 + ')'");
    expect(f, "compile(source, '', 'exec')", MPY_ERR_SYNTAX);
    /* These are enough to start, but not to get as far as the error. */
    assert_ok(mpy_vm_set_steps(f->vm, 30000, NULL));
    uint64_t before = mpy_vm_steps_used(f->vm);
    expect(f, "compile(source, '', 'exec')", MPY_ERR_STEPS);
    assert_in_range(mpy_vm_steps_used(f->vm) - before, 30000, 35000);
}

/* One that charged only at its end would be seen to go far past the budget. */
static void a_long_operation_stops_near_the_budget(void **state)
{
    static const char *const statements[] = {
        "wide.isalpha()", "wide.strip('\\xe9')", "repr(wide)", "big % 7", "wide[::3]",
    };
    fixture *f = *state;
    for (size_t i = 0; i < sizeof statements / sizeof *statements; i++) {
        reopen(f, (mpy_vm_options){ 0 });
        run(f, "import gc\ngc.disable()\nwide = '\\xe9' * 4000000\nbig = 1 << 64000000");
        assert_ok(mpy_vm_set_steps(f->vm, 1000, NULL));
        uint64_t before = mpy_vm_steps_used(f->vm);
        expect(f, statements[i], MPY_ERR_STEPS);
        assert_in_range(mpy_vm_steps_used(f->vm) - before, 1000, 11000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_VM(big_ints_cost_steps),
        WITH_VM(remainders_of_far_apart_floats_cost_steps),
        WITH_VM(text_costs_steps),
        WITH_VM(streams_cost_steps),
        WITH_VM(regular_expressions_cost_steps),
        WITH_VM(a_hot_pattern_can_still_be_stopped),
        WITH_VM(compiling_stops_when_the_steps_are_spent),
        WITH_VM(a_long_operation_stops_near_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
