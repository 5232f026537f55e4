/* What verifies can be put back, edited, merged and converted; the rest is refused. */
#include "rewrite.h"

/* Any edit may find that its result is too large, or that the module is of the wrong sort. */
static bool succeeds(mpy_status status, mpy_error **error)
{
    settle(status, error);
    REQUIRE(status == MPY_OK || status == MPY_ERR_RANGE || status == MPY_ERR_INCOMPATIBLE);
    return status == MPY_OK;
}

static void check_edit(const mpy_module *module, uint32_t flags)
{
    mpy_edit_options options = { sizeof options, "renamed", flags, 0 };
    mpy_module *copy;
    mpy_error *error;
    size_t size;
    if (succeeds(mpy_module_edit(module, &options, &copy, &error), &error))
        REQUIRE(memcmp(mpy_module_qstr(copy, 0, &size), "renamed", 7) == 0 && size == 7);
    mpy_module_free(copy);
}

static void check_merge(const mpy_module *module)
{
    const char source[] = "x = 'a', 1.5";
    mpy_module *first, *merged;
    mpy_error *error;
    REQUIRE(mpy_compile(source, sizeof source - 1, NULL, &first, NULL) == MPY_OK);
    const mpy_module *inputs[] = { first, module };
    if (succeeds(mpy_module_merge(inputs, COUNT(inputs), NULL, &merged, &error), &error))
        REQUIRE(mpy_code_get(mpy_module_body(merged), MPY_CODE_CHILD_COUNT) == COUNT(inputs));
    mpy_module_free(merged);
    mpy_module_free(first);
}

static void check_conversions(const mpy_module *module)
{
    /* 1.13 on x64, 1.18 on an ESP32, 1.19 on x64, and 1.23 on a Pico. */
    static const uint32_t boards[] = { 2821, 10757, 2054, 4870 };
    for (size_t i = 0; i < COUNT(boards); i++) {
        mpy_module *converted;
        mpy_error *error;
        if (succeeds(mpy_module_convert(module, boards[i], &converted, &error), &error))
            REQUIRE(mpy_module_check_target(converted, boards[i], NULL) == MPY_OK);
        mpy_module_free(converted);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mpy_module *module = module_of(data, size), *result;
    if (!module)
        return 0;
    mpy_status verdict = mpy_module_verify(module, NULL);
    mpy_status status = rewrite_module(module, NULL, NULL, NULL, &result);
    mpy_module_free(result);
    if (verdict == MPY_OK) {
        /* The builder is stricter about small ints, and about machine code without an arch. */
        REQUIRE(status == MPY_OK || status == MPY_ERR_RANGE || status == MPY_ERR_INVALID);
        check_edit(module, size % 4);
        check_merge(module);
        check_conversions(module);
    } else {
        REQUIRE(mpy_module_edit(module, NULL, &result, NULL) == verdict && !result);
    }
    mpy_module_free(module);
    return 0;
}
