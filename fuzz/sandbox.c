/* The limits are low enough that the worst input costs milliseconds. */
#include "sandbox.h"

enum { HEAP_LIMIT = 1 << 20, STEPS = 20000, STRESSED_STEPS = 300 };

void sandbox_open(sandbox *box, bool stress, mpy_dialect dialect)
{
    *box = (sandbox){ 0 };
    mpy_vm_options options = {
        .size = sizeof options,
        .allocate = counting_allocate,
        .allocate_userdata = &box->held,
        .heap_limit = HEAP_LIMIT,
        .write_output = read_and_drop,
        .write_error = read_and_drop,
        .dialect = dialect,
        .flags = stress ? MPY_VM_GC_STRESS : 0,
    };
    REQUIRE(mpy_vm_new(&options, &box->vm, NULL) == MPY_OK);
    REQUIRE(mpy_vm_set_steps(box->vm, stress ? STRESSED_STEPS : STEPS, NULL) == MPY_OK);
}

void sandbox_close(sandbox *box)
{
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
