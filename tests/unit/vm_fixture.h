/* A VM for each test, whose memory is accounted for and whose output is captured. */
#pragma once

#include <libmpy/libmpy.h>

#include "ledger.h"

enum { KIB = 1024, MIB = 1024 * 1024 };

typedef struct fixture {
    mpy_vm *vm;
    ledger book;
    capture output;
    mpy_error *error; /* Of the last attempt(). */
} fixture;

static inline mpy_status try_to_reopen(fixture *f, mpy_vm_options options)
{
    mpy_vm_free(f->vm);
    options.size = sizeof options;
    options.allocate = ledger_allocate;
    options.allocate_userdata = &f->book;
    options.write_output = capture_write;
    options.output_userdata = &f->output;
    f->output.size = 0;
    f->output.text[0] = '\0';
    return mpy_vm_new(&options, &f->vm, NULL);
}

static inline void reopen(fixture *f, mpy_vm_options options)
{
    assert_ok(try_to_reopen(f, options));
}

static inline int set_up_plain(void **state)
{
    *state = calloc(1, sizeof(fixture));
    return try_to_reopen(*state, (mpy_vm_options){ 0 });
}

static inline int set_up_stressed(void **state)
{
    *state = calloc(1, sizeof(fixture));
    return try_to_reopen(*state, (mpy_vm_options){ .flags = MPY_VM_GC_STRESS });
}

static inline int tear_down(void **state)
{
    fixture *f = *state;
    mpy_vm_free(f->vm);
    mpy_error_free(f->error);
    assert_int_equal(f->book.bytes, 0);
    free(f);
    return 0;
}

#define WITH_VM(test) cmocka_unit_test_setup_teardown(test, set_up_plain, tear_down)

/* With a collection at every allocation. */
#define WITH_STRESSED_VM(test) cmocka_unit_test_setup_teardown(test, set_up_stressed, tear_down)

/* Where the next call is to put its error. */
static inline mpy_error **next_error(fixture *f)
{
    mpy_error_free(f->error);
    f->error = NULL;
    return &f->error;
}

static inline mpy_status attempt(fixture *f, const char *source)
{
    return mpy_vm_run(f->vm, source, strlen(source), "test.py", next_error(f));
}

static inline void expect(fixture *f, const char *source, mpy_status expected)
{
    mpy_status status = attempt(f, source);
    if (status != expected)
        fail_msg("%s\ngave status %d, not %d\n%s", source, status, expected,
                 mpy_error_report(f->error));
}

static inline void run(fixture *f, const char *source)
{
    expect(f, source, MPY_OK);
}

static inline void expect_raised(fixture *f, const char *source, const char *kind)
{
    expect(f, source, MPY_ERR_RAISED);
    assert_string_equal(mpy_error_kind(f->error), kind);
}

static inline mpy_value eval(fixture *f, const char *source)
{
    mpy_value value;
    if (mpy_vm_eval(f->vm, source, strlen(source), &value, next_error(f)) != MPY_OK)
        fail_msg("%s\n%s", source, mpy_error_report(f->error));
    return value;
}

/* It lasts as long as the VM. */
static inline const char *repr_of(fixture *f, mpy_value value)
{
    mpy_value repr;
    const char *text;
    assert_ok(mpy_value_repr(f->vm, value, &repr, NULL));
    assert_ok(mpy_value_to_text(f->vm, repr, &text, NULL, NULL));
    return text;
}

#define assert_repr(f, value, expected) assert_string_equal(repr_of(f, value), expected)
#define assert_eval(f, source, expected) assert_repr(f, eval(f, source), expected)

/* The parameters of an mpy_function_fn. */
#define HOST_FUNCTION(name)                                                                      \
    static mpy_status name(void *userdata, mpy_vm *vm, const mpy_value *arguments, size_t count, \
                           mpy_value keywords, mpy_value *result)

/* An mpy_finalise_fn, for an int. */
static inline void count_calls(void *counter)
{
    ++*(int *)counter;
}

static inline mpy_module *compile_module(const char *source)
{
    mpy_module *module;
    assert_ok(mpy_compile(source, strlen(source), NULL, &module, NULL));
    return module;
}
