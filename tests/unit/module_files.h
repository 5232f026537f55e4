/* Comparing the file that a module writes with what is expected. These free their modules. */
#pragma once

#include "ledger.h"

#include <libmpy/module.h>

static inline void expect_file(mpy_module *module, const void *bytes, size_t size)
{
    static capture file;
    file.size = 0;
    assert_ok(mpy_module_write(module, capture_write, &file, NULL));
    assert_int_equal(file.size, size);
    assert_memory_equal(file.text, bytes, size);
    mpy_module_free(module);
}

static inline void expect_same_file(mpy_module *module, mpy_module *expected)
{
    static capture file;
    file.size = 0;
    assert_ok(mpy_module_write(expected, capture_write, &file, NULL));
    expect_file(module, file.text, file.size);
    mpy_module_free(expected);
}
