/* The built-in modules under a host's limits: steps, a full heap, and descriptors. */
#include "vm_fixture.h"

#include <fcntl.h>

typedef struct script {
    const char *import; /* It fails if the module was left out of the build. */
    const char *source;
} script;

static void long_work_is_stopped(void **state)
{
    static const script scripts[] = {
        { "import time", "time.sleep(1e9)" },
        { "import json", "a = []\nfor _ in range(60): a = [a, a]\njson.dumps(a)" },
        { "import json, io", "class S(io.IOBase):\n def readinto(s, b): return 1\njson.load(S())" },
        { "import re", "re.match('(a|aa)+$', 'a' * 200 + '!')" },
        { "import re", "re.search('a*a*a*[bc]', 'a' * 100000)" },
        { "import re", "re.search('(?=(a+))b?\\\\1[bc]', 'a' * 1000000)" },
        { "import decimal", "decimal.getcontext().prec = 10**5\ndecimal.Decimal(2).ln()" },
        { "import hashlib", "hashlib.md5(bytes(1 << 20) * 10)" },
        { "import deflate, io", "deflate.DeflateIO(io.BytesIO()).write(bytes(1 << 20))" },
    };
    fixture *f = *state;
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        reopen(f, (mpy_vm_options){ .grants = MPY_GRANT_CLOCK });
        if (attempt(f, scripts[i].import) != MPY_OK)
            continue;
        assert_ok(mpy_vm_set_steps(f->vm, 100000, NULL));
        expect(f, scripts[i].source, MPY_ERR_STEPS);
        assert_ok(mpy_vm_set_steps(f->vm, 0, NULL));
        assert_eval(f, "1 + 1", "2");
    }
}

static void dates_and_numbers_need_no_grant(void **state)
{
    fixture *f = *state;
    if (attempt(f, "import random, time, uuid\nfrom datetime import UTC, datetime") != MPY_OK)
        skip(); /* The frozen modules were left out of the build. */
    assert_eval(f, "datetime.fromtimestamp(86400, UTC).strftime('%c %Z')",
                "'Fri Jan  2 00:00:00 1970 UTC'");
    assert_eval(f, "datetime.strptime('1970 UTC+0100', '%Y %Z%z').timestamp()", "-3600.0");
    assert_eval(f, "time.tzname, time.timezone", "(('UTC', 'UTC'), 0)");
    assert_eval(f, "random.Random().random() != random.Random().random()", "True");
    static const char *const refused[] = {
        "datetime.now(UTC)", "datetime(2000, 1, 1).timestamp()", "time.strftime('%Y')",
        "uuid.uuid4()",      "random.SystemRandom().random()",
    };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        expect(f, refused[i], MPY_ERR_RAISED);
}

/* The heap is filled with filler, which is let go piece by piece until the script succeeds. */
static void run_in_ever_more_room(fixture *f, const script *job)
{
    static char buffer[256 * KIB], zeros[200];
    static mpy_value filler[sizeof buffer / sizeof zeros];
    reopen(f, (mpy_vm_options){ .buffer = buffer, .heap_limit = sizeof buffer });
    if (attempt(f, job->import) != MPY_OK)
        return;
    size_t count = 0;
    while (mpy_value_new_bytes(f->vm, zeros, sizeof zeros, &filler[count], NULL) == MPY_OK)
        count++;
    mpy_status status;
    while ((status = attempt(f, job->source)) == MPY_ERR_NOMEM && count > 0)
        assert_ok(mpy_value_release(f->vm, filler[--count]));
    if (status != MPY_OK)
        fail_msg("%s\n%s", job->source, mpy_error_report(f->error));
}

static void a_full_heap_is_a_memory_error(void **state)
{
    static const script scripts[] = {
        { "import json", "a = [{'k': 'v' * i} for i in range(99)]\n"
                         "assert json.loads(json.dumps(a)) == a" },
        { "import re", "assert re.sub('(a|b)+', r'\\1', 'ab' * 20 + '\\xe9') == 'b\\xe9'" },
        { "import deflate, io",
          "b = io.BytesIO()\nwith deflate.DeflateIO(b, deflate.GZIP) as d: d.write(bytes(999))\n"
          "b.seek(0)\nassert deflate.DeflateIO(b).read(998) == bytes(998)" },
    };
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++)
        run_in_ever_more_room(*state, &scripts[i]);
}

static void streams_nest_only_as_deep_as_the_stack(void **state)
{
    fixture *f = *state;
    if (attempt(f, "import deflate, io") != MPY_OK)
        skip();
    run(f, "stream = io.BytesIO()\nfor _ in range(20000): stream = deflate.DeflateIO(stream)");
    expect_raised(f, "stream.read()", "RuntimeError");
}

static void files_are_closed_with_their_vm(void **state)
{
    fixture *f = *state;
    int64_t descriptor;
    reopen(f, (mpy_vm_options){ .grants = MPY_GRANT_FILES });
    run(f, "file = open('/dev/null')");
    assert_ok(mpy_value_to_int(f->vm, eval(f, "file.fileno()"), &descriptor, NULL));
    assert_int_equal(fcntl((int)descriptor, F_GETFD), FD_CLOEXEC);
    reopen(f, (mpy_vm_options){ 0 });
    assert_int_equal(fcntl((int)descriptor, F_GETFD), -1);
}

static void pure_functions_need_no_grant(void **state)
{
    fixture *f = *state;
    run(f, "import os, sys, time");
    assert_eval(f, "time.gmtime(0)[0], os.environ, sys.implementation._mpy", "(1970, {}, 774)");
    expect_raised(f, "time.localtime(0)", "OSError");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_VM(long_work_is_stopped),           WITH_VM(dates_and_numbers_need_no_grant),
        WITH_VM(a_full_heap_is_a_memory_error),  WITH_VM(streams_nest_only_as_deep_as_the_stack),
        WITH_VM(files_are_closed_with_their_vm), WITH_VM(pure_functions_need_no_grant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
