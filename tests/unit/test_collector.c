/* Collecting in steps, its figures, and small heaps. */
#include "host_workload.h"
#include "vm_fixture.h"

static uint64_t stat_of(const fixture *f, mpy_vm_stat stat)
{
    return mpy_vm_get_stat(f->vm, stat);
}

/* Each value is in just one place, from which it is moved, so a missed one is soon freed. */
static const char shuffler[] =
    "import collections, heapq\n"
    "N = 40000\n"
    "cell = lambda n: (n, str(n))\n"
    "queue, ring = [cell(n) for n in range(N)], collections.deque((cell(n) for n in range(N)), N)\n"
    "table, heap = {n: cell(n) for n in range(N)}, [cell(n) for n in range(N)]\n"
    "def keeper(held):\n"
    "    while True: held, _ = (yield held), None\n"
    "keepers = [keeper(cell(n)) for n in range(100)]\n"
    "for each in keepers: next(each)\n"
    "def shuffle(turns):\n"
    "    for n in range(turns):\n"
    "        garbage = [bytes(900) for _ in range(8)]\n"
    "        queue.append(queue.pop(n % 3))\n"
    "        ring.append(table.pop(n % N))\n"
    "        table[n % N] = heapq.heappushpop(heap, ring.popleft())\n"
    "        queue[-1] = keepers[n % 100].send(queue[-1])\n"
    "        if n % 999 == 0: queue.reverse(); ring.rotate(7)\n"
    "def is_whole():\n"
    "    return all(str(n) == text for part in (queue, ring, table.values(), heap)\n"
    "               for n, text in part)\n";

static void a_large_heap_is_collected_in_steps_and_loses_nothing(void **state)
{
    fixture *f = *state;
    run(f, shuffler);
    mpy_vm_clear_pauses(f->vm);
    assert_int_equal(stat_of(f, MPY_VM_STAT_LONGEST_PAUSE), 0);
    uint64_t before = stat_of(f, MPY_VM_STAT_COLLECTIONS);
    run(f, "shuffle(25000)");
    uint64_t collections = stat_of(f, MPY_VM_STAT_COLLECTIONS) - before;
    assert_true(collections >= 5);
    assert_true(stat_of(f, MPY_VM_STAT_PAUSES) > 20 * collections);
    assert_in_range(stat_of(f, MPY_VM_STAT_LONGEST_PAUSE), 1,
                    stat_of(f, MPY_VM_STAT_PAUSE_NANOSECONDS));
    assert_true(stat_of(f, MPY_VM_STAT_HELD_BYTES) < 64 * MIB);
    assert_eval(f, "is_whole()", "True");
}

static void a_host_that_collects_in_its_spare_time_spares_its_scripts(void **state)
{
    fixture *f = *state;
    run(f, shuffler);
    uint64_t before = stat_of(f, MPY_VM_STAT_COLLECTIONS);
    for (int frame = 0; frame < 200; frame++) {
        for (int32_t has_more = 1; has_more;) {
            mpy_vm_clear_pauses(f->vm);
            assert_ok(mpy_vm_collect_for(f->vm, 0, &has_more, NULL));
            assert_true(stat_of(f, MPY_VM_STAT_PAUSES) <= 1);
        }
        mpy_vm_clear_pauses(f->vm);
        run(f, "shuffle(100)");
        assert_int_equal(stat_of(f, MPY_VM_STAT_PAUSES), 0);
    }
    assert_true(stat_of(f, MPY_VM_STAT_COLLECTIONS) >= before + 5);
    assert_eval(f, "is_whole()", "True");
}

/* Leaves a collection in the middle of its marking. */
static void start_marking(fixture *f)
{
    for (int32_t has_more = 0; !has_more;) {
        run(f, "shuffle(100)");
        assert_ok(mpy_vm_collect_for(f->vm, 0, &has_more, NULL));
    }
    for (int i = 0; i < 20; i++)
        assert_ok(mpy_vm_collect_for(f->vm, 0, NULL, NULL));
}

static void anything_may_happen_in_the_middle_of_a_collection(void **state)
{
    fixture *f = *state;
    int finalised = 0;
    mpy_value function;
    mpy_function_options options = {
        sizeof options, "f",         (mpy_function_fn)(void (*)(void))abort,
        &finalised,     count_calls, .arity = 0
    };
    run(f, shuffler);
    assert_ok(mpy_value_new_function(f->vm, &options, &function, NULL));
    start_marking(f);
    assert_ok(mpy_value_release(f->vm, function));
    assert_ok(mpy_vm_collect(f->vm, NULL));
    assert_int_equal(finalised, 1);
    start_marking(f);
    run(f, "for n in range(300): sum(len(bytes(100000)) for _ in range(3))");
    assert_eval(f, "is_whole()", "True");
    start_marking(f);
    assert_ok(mpy_value_new_function(f->vm, &options, &function, NULL));
    assert_ok(mpy_vm_reset(f->vm, NULL));
    assert_int_equal(finalised, 2);
}

static void a_long_built_in_cannot_make_the_heap_grow_without_end(void **state)
{
    fixture *f = *state;
    run(f, "kept = [str(n) for n in range(100000)]\n"
           "sum(len(bytes(1000)) for _ in range(200000))");
    assert_true(f->book.peak_bytes < 80 * MIB);
}

static void the_barriers_of_tasks_and_debuggers_pass_the_check(void **state)
{
    fixture *f = *state;
    host_workload work;
    reopen(f, (mpy_vm_options){ .flags = MPY_VM_GC_CHECK });
    for (int i = 0; i < 20; i++)
        assert_ok(run_host_workload(f->vm, &work));
}

/* The host writes a reference behind the library's back, as a built-in with a fault would. */
HOST_FUNCTION(smuggle)
{
    int64_t addresses[2];
    for (size_t i = 0; i < 2; i++)
        assert_ok(mpy_value_to_int(vm, arguments[i], &addresses[i], NULL));
    char *tuple = (char *)(intptr_t)addresses[0]; /* NOLINT(performance-no-int-to-ptr) */
    uint64_t *words = (uint64_t *)tuple;
    while (*words != 2 * 12345 + 1)
        words++;
    *words = (uint64_t)addresses[1];
    return MPY_OK;
}

static void the_check_finds_a_missing_barrier(void **state)
{
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .flags = MPY_VM_GC_CHECK });
    assert_ok(mpy_vm_define_function(f->vm, 0, "smuggle", 2, smuggle, NULL, NULL));
    expect(f,
           "def main():\n"
           "    old = tuple([12345])\n"
           "    for _ in range(200): pass\n"
           "    new = [0]\n"
           "    smuggle(id(old), id(new))\n"
           "    for _ in range(200): pass\n"
           "main()",
           MPY_ERR_VERIFY);
}

static void a_vm_that_makes_little_garbage_stays_small(void **state)
{
    fixture *f = *state;
    run(f, "def tick():\n    for n in range(100): [str(n)] * 3");
    mpy_value tick = eval(f, "tick");
    for (int i = 0; i < 500; i++)
        assert_ok(mpy_value_call(f->vm, tick, NULL, 0, 0, NULL, NULL));
    assert_true(f->book.bytes < 48 * KIB);
    run(f, "for n in range(20000): str(n) * 9");
    assert_true(f->book.peak_bytes > 256 * KIB && f->book.bytes < 48 * KIB);
}

static void a_buffer_fits_a_small_heap_that_is_full_of_holes(void **state)
{
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .heap_limit = 256 * KIB });
    run(f,
        "kept = [None] * 500\n"
        "for n in range(30000):\n"
        "    size = n * 7919 % 397\n"
        "    kept[n * n % 499] = kept[n * 31 % 500] = bytearray(size) if n % 3 else {n: str(n)}\n"
        "    kept[n * 17 % 500] = [n] * (size % 30)\n"
        "    if n % 200 == 0: buffer = bytearray(4096)");
}

static void misuse_gives_a_status(void **state)
{
    fixture *f = *state;
    int32_t has_more = 1;
    assert_int_equal(mpy_vm_collect_for(NULL, 0, &has_more, NULL), MPY_ERR_INVALID);
    assert_int_equal(has_more, 0);
    assert_int_equal(mpy_vm_get_stat(NULL, MPY_VM_STAT_HELD_BYTES), 0);
    assert_int_equal(stat_of(f, 1000), 0);
    mpy_vm_clear_pauses(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_VM(a_large_heap_is_collected_in_steps_and_loses_nothing),
        WITH_VM(a_host_that_collects_in_its_spare_time_spares_its_scripts),
        WITH_VM(anything_may_happen_in_the_middle_of_a_collection),
        WITH_VM(a_long_built_in_cannot_make_the_heap_grow_without_end),
        WITH_VM(the_barriers_of_tasks_and_debuggers_pass_the_check),
        WITH_VM(the_check_finds_a_missing_barrier),
        WITH_VM(a_vm_that_makes_little_garbage_stays_small),
        WITH_VM(a_buffer_fits_a_small_heap_that_is_full_of_holes),
        WITH_VM(misuse_gives_a_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
