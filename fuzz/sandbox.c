/* The limits are low enough that the worst input costs milliseconds. */
#include "sandbox.h"

enum { HEAP_LIMIT = 1 << 20, STEPS = 20000, CHECKED_STEPS = 3000, STRESSED_STEPS = 300 };

/* A failed check stops the script, which a harness would otherwise take for an ordinary end. */
static mpy_status watch_errors(void *userdata, const char *text, size_t size)
{
    static const char fault[] = "A reference was stored without the barrier.\n";
    REQUIRE(size != sizeof fault - 1 || memcmp(text, fault, size) != 0);
    return read_and_drop(userdata, text, size);
}

void sandbox_open(sandbox *box, uint32_t collector, mpy_dialect dialect)
{
    *box = (sandbox){ .collector = collector, .opened_at = clock() };
    mpy_vm_options options = {
        .size = sizeof options,
        .allocate = counting_allocate,
        .allocate_userdata = &box->held,
        .heap_limit = HEAP_LIMIT,
        .write_output = read_and_drop,
        .write_error = watch_errors,
        .dialect = dialect,
        .flags = collector,
    };
    REQUIRE(mpy_vm_new(&options, &box->vm, NULL) == MPY_OK);
    uint64_t steps = collector == MPY_VM_GC_STRESS ? STRESSED_STEPS
                     : collector                   ? CHECKED_STEPS
                                                   : STEPS;
    REQUIRE(mpy_vm_set_steps(box->vm, steps, NULL) == MPY_OK);
}

/* The processor time that an ordinary step takes in this build, with its instrumentation. */
static double ordinary_step_time(void)
{
    static const char source[] = "while True: str([len(__name__)] * 2)";
    static double time;
    if (time == 0) {
        sandbox box;
        sandbox_open(&box, 0, MPY_DIALECT_MICROPYTHON);
        REQUIRE(mpy_vm_run(box.vm, source, sizeof source - 1, NULL, NULL) == MPY_ERR_STEPS);
        time = (double)(clock() - box.opened_at) / STEPS;
        mpy_vm_free(box.vm);
    }
    return time;
}

/* Work that is not charged shows as steps that take many times as long as ordinary ones. */
static void check_work(const sandbox *box)
{
    enum { TOLERANCE = 25, UNCOUNTED_STEPS = 5000 }; /* The second is for the harness's own work. */
    double time = (double)(clock() - box->opened_at);
    double steps = (double)mpy_vm_steps_used(box->vm) + UNCOUNTED_STEPS;
    REQUIRE(time <= TOLERANCE * ordinary_step_time() * steps);
}

void sandbox_close(sandbox *box)
{
    if (CHECKS_WORK && box->collector == 0)
        check_work(box);
    static const char source[] = "(lambda a: a * 7)(6)";
    mpy_value result;
    int64_t number;
    REQUIRE(mpy_vm_set_steps(box->vm, STRESSED_STEPS, NULL) == MPY_OK);
    mpy_vm_collect(box->vm, NULL);
    /* The script may have left the heap full or locked, or a finaliser that never ends. */
    if (mpy_vm_eval(box->vm, source, sizeof source - 1, &result, NULL) != MPY_OK) {
        REQUIRE(mpy_vm_reset(box->vm, NULL) == MPY_OK);
        REQUIRE(mpy_vm_set_steps(box->vm, STRESSED_STEPS, NULL) == MPY_OK);
        REQUIRE(mpy_vm_eval(box->vm, source, sizeof source - 1, &result, NULL) == MPY_OK);
    }
    REQUIRE(mpy_value_to_int(box->vm, result, &number, NULL) == MPY_OK && number == 42);
    mpy_vm_free(box->vm);
    REQUIRE(box->held == 0);
}

void sandbox_run_with_data(const char *script, const uint8_t *data, size_t size, bool stress)
{
    sandbox box;
    sandbox_open(&box, stress ? MPY_VM_GC_STRESS : 0, MPY_DIALECT_MICROPYTHON);
    mpy_value bytes;
    mpy_error *error = NULL;
    mpy_status status = mpy_value_new_bytes(box.vm, data, size, &bytes, &error);
    if (status == MPY_OK && (status = mpy_vm_set_global(box.vm, "data", bytes, &error)) == MPY_OK)
        status = mpy_vm_run(box.vm, script, strlen(script), NULL, &error);
    if (status == MPY_ERR_SYNTAX || strcmp(mpy_error_kind(error), "AssertionError") == 0)
        fail_requirement(__FILE__, __LINE__, mpy_error_report(error));
    settle(status, &error);
    sandbox_close(&box);
}
