/* The compiler stays within its thread's stack and within `stack_limit`, whatever is nested. */
#include "ledger.h"

#include <libmpy/compile.h>

#include <pthread.h>

enum { KIB = 1024, STACK_SIZE = 512 * KIB, PAINT = 0xA5, DEEPEST = 4096 };

/* `head`, `opening` so many times, `middle`, `closing` as often, and `tail`. */
typedef struct nesting {
    const char *head, *opening, *middle, *closing, *tail;
} nesting;

static const nesting nestings[] = {
    { "", "(", "1", ")", "" },
    { "", "(", "1", ",)", "" },
    { "", "(", "1 +", ")", "" },
    { "", "(", "7 ** 90000 // 3 ** 70000 * 1e-300", ")", "" },
    { "", "-", "x", "", "" },
    { "", "[", "x", " for x in y]", "" },
    { "", "f(k=", "0.1234567890123456789e-300", ")", "" },
    { "", "lambda: ", "x", "", "" },
    { "", "f'{", "x", "}'", "" },
    { "x: ", "a[", "'text'", "]", "" },
    { "x: ", "(", "1", ",)", "" },
    { "", "[", "x", "]", " = y" },
    { "match x:\n case ", "[", "y", "]", ": pass" },
};

typedef struct job {
    char *source;
    mpy_compile_options options;
    mpy_status status;
    uintptr_t top;
} job;

static char *source_of(const nesting *form, int depth)
{
    char *source = calloc(32, (size_t)depth + 4), *end = stpcpy(source, form->head);
    for (int i = 0; i < depth; i++)
        end = stpcpy(end, form->opening);
    end = stpcpy(end, form->middle);
    for (int i = 0; i < depth; i++)
        end = stpcpy(end, form->closing);
    stpcpy(end, form->tail);
    return source;
}

static void *compile(void *context)
{
    job *work = context;
    mpy_module *module;
    mpy_error *error;
    work->top = (uintptr_t)__builtin_frame_address(0);
    work->status = mpy_compile(work->source, strlen(work->source), &work->options, &module, &error);
    mpy_error_free(error);
    mpy_module_free(module);
    return NULL;
}

static void run_thread(job *work, pthread_attr_t *attributes)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, attributes, compile, work), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(attributes);
    assert_true(work->status == MPY_OK || work->status == MPY_ERR_SYNTAX);
}

/* Returns how many of the sources compiled. Each depth is a quarter more than the last. */
static int compile_each(size_t stack_limit, void (*run)(job *work))
{
    int compiled = 0;
    for (size_t i = 0; i < sizeof nestings / sizeof *nestings; i++) {
        for (int depth = 1; depth < DEEPEST; depth += 1 + depth / 4) {
            job work = { .source = source_of(&nestings[i], depth),
                         .options = { .size = sizeof work.options,
                                      .dialect =
                                          depth % 2 ? MPY_DIALECT_PYTHON : MPY_DIALECT_MICROPYTHON,
                                      .stack_limit = stack_limit } };
            run(&work);
            compiled += work.status == MPY_OK;
            free(work.source);
        }
    }
    return compiled;
}

static void run_on_small_stack(job *work)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, 128 * KIB), 0);
    run_thread(work, &attributes);
}

static void run_and_measure(job *work)
{
    static _Alignas(4 * KIB) uint8_t stack[STACK_SIZE];
    memset(stack, PAINT, sizeof stack);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, sizeof stack), 0);
    run_thread(work, &attributes);
    const uint8_t *lowest = stack;
    while (*lowest == PAINT)
        lowest++;
    assert_in_range(work->top - (uintptr_t)lowest, 1, work->options.stack_limit);
}

static void a_small_thread_is_enough(void **state)
{
    assert_true(compile_each(0, run_on_small_stack) > 100);
}

static void the_limit_is_never_passed(void **state)
{
    int with_little = compile_each(64 * KIB, run_and_measure);
    assert_in_range(with_little, 50, compile_each(384 * KIB, run_and_measure) - 1);
}

static void a_limit_that_nothing_fits_is_refused(void **state)
{
    job work = { .source = "1",
                 .options = { .size = sizeof work.options, .stack_limit = 16 * KIB } };
    compile(&work);
    assert_int_equal(work.status, MPY_ERR_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_thread_is_enough),
        cmocka_unit_test(the_limit_is_never_passed),
        cmocka_unit_test(a_limit_that_nothing_fits_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
