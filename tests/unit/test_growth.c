/* Ten times the work takes about ten times the steps, wherever it does on CPython. */
#include "vm_fixture.h"

#include <stdio.h>

/* Both parts see the size `n`. The job is skipped if `import` was left out of the build. */
typedef struct job {
    const char *import;
    const char *setup;
    const char *work;
} job;

static uint64_t steps_of(fixture *f, const job *self, int size)
{
    char setting[64];
    snprintf(setting, sizeof setting, "import gc\ngc.disable()\nn = %d", size);
    reopen(f, (mpy_vm_options){ 0 });
    if (attempt(f, self->import) != MPY_OK)
        return 0;
    run(f, setting);
    run(f, self->setup);
    uint64_t before = mpy_vm_steps_used(f->vm);
    run(f, self->work);
    return mpy_vm_steps_used(f->vm) - before;
}

static void check_growth(fixture *f, const job *jobs, size_t count)
{
    enum { SIZE = 2000, MOST_GROWTH = 15 };
    for (const job *next = jobs; next < jobs + count; next++) {
        uint64_t small = steps_of(f, next, SIZE);
        uint64_t large = steps_of(f, next, 10 * SIZE);
        if (large > MOST_GROWTH * small)
            fail_msg("%s\ntook %llu steps and then %llu", next->work, (unsigned long long)small,
                     (unsigned long long)large);
    }
}

#define CHECK_GROWTH(f, jobs) check_growth(f, jobs, sizeof(jobs) / sizeof *(jobs))

static void text_is_built_and_indexed_in_linear_time(void **state)
{
    static const job jobs[] = {
        { "", "s = ''", "for i in range(n): s += 'ab'" },
        { "", "class O: pass\no = O()\no.s = ''",
          "for i in range(n): o.s += '\\xe9'; o.s[i // 2]" },
        { "", "s = '\\xe9a' * n", "for i in range(n): s[i], s[-i:1 - i], s.find('a', 2 * i)" },
        { "", "s = 'x' * (50 * n + 1)",
          "for i in range(n): s[:], str(s), s + '', s.strip(), s == s" },
        { "", "b = bytes(50 * n)", "for i in range(n): b[:], bytes(b), b == b" },
    };
    CHECK_GROWTH(*state, jobs);
}

static void buffers_serve_as_queues(void **state)
{
    static const job jobs[] = {
        { "", "b = bytearray(50 * n)", "while b: del b[:50]" },
        { "", "b = bytearray(50 * n)", "while b: b[:50] = b''" },
        { "", "b = bytearray(50 * n)", "for i in range(n): del b[:50]; b += bytes(50)" },
        { "", "b = bytearray(50 * n)", "for i in range(n): b.pop(0); b[2:6] = b'ab'" },
        { "", "v = memoryview(bytes(50 * n))", "while v: v = v[50:]" },
    };
    CHECK_GROWTH(*state, jobs);
}

static void streams_seek_in_constant_time(void **state)
{
    static const job jobs[] = {
        { "import io", "f = io.StringIO('\\xe9\\n' * n)", "while f.readline(): f.tell()" },
        { "import io", "f = io.StringIO('\\xe9' * n)", "for i in range(n): f.seek(i * 7919 % n)" },
        { "import io", "f = io.StringIO('\\xe9' * n)", "for i in range(n): f.truncate(n - i)" },
        { "import io", "b = bytes(50 * n)", "for i in range(n): io.BytesIO(b).read(1)" },
    };
    CHECK_GROWTH(*state, jobs);
}

static void containers_serve_as_queues(void **state)
{
    static const job jobs[] = {
        { "", "d = dict.fromkeys(range(n))", "while d: del d[next(iter(d))]" },
        { "", "s = set(range(n))", "for i in range(n): s.add(s.pop() + n)" },
        { "from collections import OrderedDict", "d = OrderedDict.fromkeys(range(n))",
          "for i in range(n): d.move_to_end(i); d.move_to_end(i // 2, False)" },
        { "from collections import deque", "q = deque(range(n), n)",
          "for i in range(n): q.append(q.popleft()); q.rotate(-2); q.appendleft(i)" },
    };
    CHECK_GROWTH(*state, jobs);
}

static void a_small_set_meets_a_large_one_cheaply(void **state)
{
    static const job jobs[] = {
        { "", "s = set(range(n))", "for i in range(n): s & {i}, {i} - s, {i} <= s" },
        { "", "s = set(range(n))", "for i in range(n): {-1}.isdisjoint(s), s.isdisjoint({-1})" },
        { "", "d = dict.fromkeys(range(n))",
          "for i in range(n): {i}.difference(d), d.keys() & {i}" },
    };
    CHECK_GROWTH(*state, jobs);
}

static void searches_are_linear(void **state)
{
    static const job jobs[] = {
        { "import re", "s = '\\xe9a ' * n\np = re.compile(r'\\w+')",
          "for i in range(n): p.match(s, 3 * (i * 7919 % n)).end(), p.match('\\xe9 ').end()" },
        { "import re", "s = 'a' * n + ' @'", "re.search(r'(\\w+)@', s), re.search('.*[xy]', s)" },
    };
    CHECK_GROWTH(*state, jobs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_VM(text_is_built_and_indexed_in_linear_time),
        WITH_VM(buffers_serve_as_queues),
        WITH_VM(streams_seek_in_constant_time),
        WITH_VM(containers_serve_as_queues),
        WITH_VM(a_small_set_meets_a_large_one_cheaply),
        WITH_VM(searches_are_linear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
