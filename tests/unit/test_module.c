/* Reading and writing .mpy files, and matching them to boards. */
#include "mpy_file.h"
#include "mpy_samples.h"

/* clang-format off */
#define HEADER "M\x06\x00\x1f"
#define ONE_QSTR "\x01\x00\x0f"
#define ONE_CONSTANT HEADER "\x01\x01\x0f"
#define BODY "\x28" "\x00\x02\x00\x51\x63"
#define PARENT "\x2c" "\x00\x02\x00\x51\x63" "\x01"
#define OLD_HEADER "M\x05\x02\x1f\x20"
#define OLD_PRELUDE "\x00\x08" "\x00\x07\x00\x07"
/* clang-format on */

#define SAMPLES                                                           \
    {                                                                     \
        LITERAL(rich_file), LITERAL(linked_file), LITERAL(version5_file), \
            LITERAL(version5_machine_file)                                \
    }

static void assert_refused(span file, mpy_status status, const char *message)
{
    mpy_module *module;
    mpy_error *error;
    if (mpy_module_read(file.bytes, file.size, NULL, &module, &error) != status)
        fail_msg("expected \"%s\", got \"%s\"", message, mpy_error_message(error));
    assert_null(module);
    assert_contains(mpy_error_message(error), message);
    mpy_error_free(error);
}

static void assert_round_trip(span file)
{
    mpy_module *module = read_module(file);
    assert_writes(module, file);
    mpy_module_free(module);
}

static void every_kind_of_code_is_written_back(void **state)
{
    const span samples[] = SAMPLES;
    for (size_t i = 0; i < COUNT(samples); i++)
        assert_round_trip(samples[i]);
}

static void every_header_is_written_back(void **state)
{
    for (unsigned features = 0; features <= UINT8_MAX; features++) {
        blob file = { 0 };
        put(&file, BYTES('M', 6, (uint8_t)features, 47));
        if (features & 0x40)
            put_vuint(&file, 300);
        put(&file, LITERAL(ONE_QSTR BODY));
        assert_round_trip(span_of(file));
        free(file.bytes);
    }
}

static void oddities_are_written_back(void **state)
{
    /* clang-format off */
    assert_round_trip(LITERAL(HEADER "\x80\x01\x00\x0f" BODY));              /* A padded count. */
    assert_round_trip(LITERAL(HEADER "\x01\x00\x10" "<module>\0" BODY));     /* Has a number. */
    assert_round_trip(LITERAL(HEADER "\x01\x00\x00\0" BODY));                /* So has "". */
    assert_round_trip(LITERAL(HEADER "\x01\x00\x02\xe9\0" BODY));            /* Latin-1. */
    assert_round_trip(LITERAL(HEADER ONE_QSTR BODY "signature"));
    assert_round_trip(LITERAL("M\x06\x40\x1f\x00" ONE_QSTR BODY));           /* No arch flags. */
    assert_round_trip(LITERAL(HEADER ONE_QSTR "\x2c\x00\x02\x00\x51\x63\x00")); /* No children. */
    assert_round_trip(LITERAL(HEADER ONE_QSTR "\x0a" "C" "\x10" "\x0c"));    /* No end mark. */
    assert_round_trip(LITERAL(ONE_CONSTANT "\x0a\x03\x08\x04-inf\x09\x04nanj\x08\x05" "1e+22" BODY));
    /* clang-format on */
}

static void other_versions_are_refused_by_name(void **state)
{
    assert_refused(BYTES('M', 0), MPY_ERR_INCOMPATIBLE,
                   "version 0 .mpy file, written by MicroPython 1.5.1");
    assert_refused(BYTES('M', 1), MPY_ERR_INCOMPATIBLE, "version 1");
    assert_refused(BYTES('M', 2), MPY_ERR_INCOMPATIBLE, "1.9 to 1.9.2");
    assert_refused(BYTES('M', 3), MPY_ERR_INCOMPATIBLE, "1.9.3 to 1.10");
    assert_refused(BYTES('M', 4, 2, 31), MPY_ERR_INCOMPATIBLE, "1.11");
    assert_refused(BYTES('M', 7), MPY_ERR_INCOMPATIBLE, "newer than");
    assert_refused(BYTES('C', 5), MPY_ERR_INCOMPATIBLE, "CircuitPython 7 and 8");
    assert_refused(BYTES('C', 6), MPY_ERR_INCOMPATIBLE, "CircuitPython 9");
    assert_refused(LITERAL("MAX = 1\n"), MPY_ERR_DAMAGED, "not a .mpy file");
    assert_refused(LITERAL("import os\n"), MPY_ERR_DAMAGED, "not a .mpy file");
    assert_refused((span){ 0 }, MPY_ERR_DAMAGED, "empty");
}

static void damage_is_named(void **state)
{
    /* clang-format off */
    const struct { span file; const char *problem; } cases[] = {
        { LITERAL(HEADER "\x01"), "cut short (at byte 5 of 5)" },
        { LITERAL(HEADER "\x90\x80\x80\x80\x00"), "integer is too large" },
        { LITERAL(HEADER "\x00\x00" BODY), "no qstr" },
        { LITERAL(HEADER "\x8f\xff\xff\xff\x7f\x00\x0f" BODY), "count is larger" },
        { LITERAL(HEADER "\x01\x00\x01" BODY), "no static qstr" },
        { LITERAL(HEADER "\x01\x00\x82\x4d" BODY), "no static qstr" },
        { LITERAL(HEADER "\x01\x00\x02xy" BODY), "zero byte" },
        { LITERAL(ONE_CONSTANT "\x05\x01xy" BODY), "zero byte" },
        { LITERAL(ONE_CONSTANT "\x0b" BODY), "unknown tag" },
        { LITERAL(ONE_CONSTANT "\x0a\x01\x00" BODY), "function table" },
        { LITERAL(ONE_CONSTANT "\x07\x01-" BODY), "misspelled" },
        { LITERAL(ONE_CONSTANT "\x07\x03" "1.0" BODY), "misspelled" },
        { LITERAL(ONE_CONSTANT "\x08\x02" "1e" BODY), "misspelled" },
        { LITERAL(ONE_CONSTANT "\x08\x02" "1." BODY), "misspelled" },
        { LITERAL(ONE_CONSTANT "\x09\x01" "1" BODY), "misspelled" },
        { LITERAL(HEADER ONE_QSTR "\x18\x00\x04\x00"), "prelude does not fit" },
        { LITERAL(HEADER ONE_QSTR "\x20\x02\x02\x00\x63"), "prelude does not fit" },
        { LITERAL(HEADER ONE_QSTR "\x48\x00\x82\x80\x80\x80\x80\x02\x00\x63"), "prelude does not fit" },
        { LITERAL(HEADER ONE_QSTR "\x09" "N" "\x02"), "prelude does not fit" },
        { LITERAL(HEADER ONE_QSTR "\x20\x00\x02\x01\x63"), "not in the qstr table" },
        { LITERAL(HEADER ONE_QSTR "\x28\x01\x04\x00\x01\x63"), "not in the qstr table" },
        { LITERAL("M\x05\x02\x1f\x21"), "window is too big" },
        { LITERAL(OLD_HEADER "\x1c\x00\x08\x01\x01\x63\x00\x00"), "not in the window" },
        { LITERAL(OLD_HEADER "\x1c\x00\x08\x00\xff\x00\x07\x63\x00\x00"), "no static qstr" },
        { LITERAL(OLD_HEADER "\x1c\x00\x02\x00\x07\x00\x07\x63\x00\x00"), "prelude does not fit" },
        { LITERAL(OLD_HEADER "\x1c" OLD_PRELUDE "\x01\x00\x00"), "unassigned" },
        { LITERAL(OLD_HEADER "\x1c" OLD_PRELUDE "\x2a\x01\x00\x00"), "overruns" },
        { LITERAL(OLD_HEADER "\x1c" OLD_PRELUDE "\x63\x01\x00" "t"), "unknown tag" },
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(cases[i].file, MPY_ERR_DAMAGED, cases[i].problem);
}

static void every_truncation_is_noticed(void **state)
{
    const span samples[] = { LITERAL(rich_file), LITERAL(version5_file) };
    for (size_t i = 0; i < COUNT(samples); i++)
        for (size_t size = 0; size < samples[i].size; size++)
            assert_refused((span){ samples[i].bytes, size }, MPY_ERR_DAMAGED, ".mpy file");
}

static void assert_nesting_limit(span start, span level, span end)
{
    for (size_t depth = 256; depth <= 257; depth++) {
        blob file = { 0 };
        put(&file, start);
        put_repeated(&file, level, depth);
        put(&file, end);
        if (depth == 256)
            assert_round_trip(span_of(file));
        else
            assert_refused(span_of(file), MPY_ERR_DAMAGED, "nested too deeply");
        free(file.bytes);
    }
}

static void nesting_is_limited(void **state)
{
    assert_nesting_limit(LITERAL(ONE_CONSTANT), BYTES(10, 1), LITERAL("\x01" BODY));
    assert_nesting_limit(LITERAL(HEADER ONE_QSTR), LITERAL(PARENT), LITERAL(BODY));
    assert_nesting_limit(LITERAL(OLD_HEADER), LITERAL("\x1c" OLD_PRELUDE "\x63\x00\x01"),
                         LITERAL("\x1c" OLD_PRELUDE "\x63\x00\x00"));
}

static void nested_counts_cannot_multiply_memory(void **state)
{
    enum { PADDING = 16000 };
    blob file = { 0 };
    put(&file, LITERAL(ONE_CONSTANT));
    put_repeated(&file, BYTES(10, 0x80 | PADDING >> 7, 0), 200);
    put_repeated(&file, BYTES(1), PADDING);
    ledger book = { 0 };
    mpy_read_options options = { sizeof options, ledger_allocate, &book };
    mpy_module *module;
    assert_int_equal(mpy_module_read(file.bytes, file.size, &options, &module, NULL),
                     MPY_ERR_DAMAGED);
    assert_true(book.peak_bytes < 50 * file.size);
    free(file.bytes);
}

/* Does all that can be done with a file, and returns whether memory ran out on the way. */
static bool exercise(span file, ledger *book)
{
    mpy_read_options options = { sizeof options, ledger_allocate, book };
    mpy_module *module;
    mpy_error *errors[9] = { 0 };
    if (mpy_module_read(file.bytes, file.size, &options, &module, &errors[0]) == MPY_OK) {
        blob output = { 0 };
        for (mpy_view view = 0; view <= MPY_VIEW_JSON; view++)
            mpy_module_show(module, view, blob_write, &output, &errors[1 + view]);
        mpy_module_verify(module, &errors[5]);
        mpy_module_check_target(module, 4870, &errors[6]);
        mpy_module_measure(module, 1, &(size_t){ 0 }, &errors[7]);
        mpy_module_write(module, blob_write, &output, &errors[8]);
        if (book->fail_from == 0)
            assert_writes(module, file);
        free(output.bytes);
        mpy_module_free(module);
    }
    bool ran_out = false;
    for (size_t i = 0; i < COUNT(errors); i++) {
        ran_out |= mpy_error_status(errors[i]) == MPY_ERR_NOMEM;
        mpy_error_free(errors[i]);
    }
    assert_int_equal(book->bytes, 0);
    return ran_out;
}

static void every_allocation_may_fail(void **state)
{
    const span samples[] = SAMPLES;
    for (size_t i = 0; i < COUNT(samples); i++) {
        ledger book = { .fail_from = 1 };
        while (exercise(samples[i], &book))
            book = (ledger){ .fail_from = book.fail_from + 1 };
        assert_true(book.requests < book.fail_from);
    }
}

static uint32_t next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33);
}

static void mutated_files_are_refused_or_written_back(void **state)
{
    const span samples[] = SAMPLES;
    uint64_t seed = 1;
    for (size_t round = 0; round < 4000; round++) {
        blob file = { 0 };
        put(&file, samples[round % COUNT(samples)]);
        for (uint32_t changes = 1 + next_random(&seed) % 3; changes != 0; changes--) {
            size_t place = next_random(&seed) % file.size;
            file.bytes[place] = (uint8_t)next_random(&seed);
        }
        assert_false(exercise(span_of(file), &(ledger){ 0 }));
        free(file.bytes);
    }
}

static mpy_status refuse_to_write(void *userdata, const char *bytes, size_t size)
{
    return MPY_ERR_IO;
}

static void misuse_and_failed_writes_are_reported(void **state)
{
    mpy_module *module;
    assert_int_equal(mpy_module_read(NULL, 1, NULL, &module, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_module_read("", 0, NULL, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_module_read("", 0, &(mpy_read_options){ 0 }, &module, NULL),
                     MPY_ERR_INVALID);
    assert_int_equal(mpy_module_verify(NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_module_write(NULL, blob_write, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_module_check_target(NULL, 774, NULL), MPY_ERR_INVALID);
    module = read_module(LITERAL(rich_file));
    assert_int_equal(mpy_module_write(module, refuse_to_write, NULL, NULL), MPY_ERR_IO);
    assert_int_equal(mpy_module_show(module, MPY_VIEW_JSON, refuse_to_write, NULL, NULL),
                     MPY_ERR_IO);
    assert_int_equal(mpy_module_show(module, 99, blob_write, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_module_check_target(module, 3, NULL), MPY_ERR_INVALID);
    mpy_module_free(module);
    mpy_module_free(NULL);
}

#define BOARD(sub_version, arch, flags) \
    (6 | (sub_version) << 8 | MPY_ARCH_##arch << 10 | (flags) << 16)
#define FEATURES(sub_version, arch) ((sub_version) | MPY_ARCH_##arch << 2)

/* `advice` is NULL if the file should load. */
static void assert_advice(span header, span rest, uint32_t board, const char *advice)
{
    blob file = { 0 };
    put(&file, header);
    put(&file, rest);
    mpy_module *module = read_module(span_of(file));
    mpy_error *error;
    assert_int_equal(mpy_module_check_target(module, board, &error),
                     advice ? MPY_ERR_INCOMPATIBLE : MPY_OK);
    assert_contains(mpy_error_message(error), advice ? advice : "");
    mpy_error_free(error);
    mpy_module_free(module);
    free(file.bytes);
}

static void boards_accept_or_say_what_to_change(void **state)
{
    const span thumb2 = BYTES('M', 6, FEATURES(3, ARMV7M), 31);
    const span zcmp = BYTES('M', 6, 0x40, 31, MPY_ARCH_FLAG_ZCMP);
    const struct {
        span header;
        uint32_t board;
        const char *advice;
    } cases[] = {
        { LITERAL(HEADER), BOARD(0, NONE, 0), NULL },
        { LITERAL(HEADER), BOARD(2, XTENSA, 0), NULL },
        { LITERAL(HEADER), 0x205, "mpy-cross of MicroPython 1.12 to 1.18" },
        { BYTES('M', 6, 0, 63), BOARD(3, X64, 0), NULL },
        { BYTES('M', 6, 0, 63), BOARD(3, ARMV6M, 0), "-msmall-int-bits=31" },
        { thumb2, BOARD(3, ARMV7M, 0), NULL },
        { thumb2, BOARD(3, ARMV7EMDP, 0), NULL },
        { thumb2, BOARD(3, ARMV6M, 0),
          "for armv7m but the runtime is armv6m: compile with -march=armv6m" },
        { thumb2, BOARD(3, NONE, 0), "-X emit=bytecode" },
        { thumb2, BOARD(2, ARMV7M, 0), "mpy-cross of MicroPython 1.22" },
        { BYTES('M', 6, FEATURES(3, ARMV6), 31), BOARD(3, ARMV7M, 0), "-march=armv7m" },
        { BYTES('M', 6, FEATURES(3, X64), 63), BOARD(3, X86, 0),
          "bits=31. Also, the file has machine" },
        { BYTES('M', 6, 0x83, 31), BOARD(3, X64, 0), "unknown architecture" },
        { zcmp, BOARD(3, RV32IMC, 3), NULL },
        { zcmp, BOARD(3, RV32IMC, 1), "-march-flags=1" },
        { zcmp, BOARD(3, X64, 0), "without -march-flags" },
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_advice(cases[i].header, LITERAL(ONE_QSTR BODY), cases[i].board, cases[i].advice);
    assert_advice(LITERAL(HEADER), LITERAL(ONE_QSTR PARENT "\x02\x00"), BOARD(3, X64, 0),
                  "names no architecture");
    assert_advice(LITERAL(version5_file), LITERAL(""), 0x205, NULL);
    assert_advice(LITERAL(version5_file), LITERAL(""), 0x305, "-mcache-lookup-bc -municode");
    assert_advice(LITERAL(version5_file), LITERAL(""), BOARD(3, X64, 0), "with mpyc");
}

static void a_board_selects_compile_options(void **state)
{
    mpy_compile_options options = { .size = sizeof options, .opt_level = 2 };
    assert_ok(mpy_compile_options_set_target(&options, BOARD(3, RV32IMC, 3), NULL));
    assert_int_equal(options.arch, MPY_ARCH_RV32IMC);
    assert_int_equal(options.arch_flags, 3);
    assert_int_equal(options.opt_level, 2);
    assert_ok(mpy_compile_options_set_target(&options, BOARD(2, ARMV7M, 0), NULL));
    assert_int_equal(options.arch, MPY_ARCH_NONE);
    assert_int_equal(options.arch_flags, 0);
    assert_ok(mpy_compile_options_set_target(&options, 0x205, NULL));
    assert_int_equal(options.target, 0x205);
    assert_ok(mpy_compile_options_set_target(&options, BOARD(3, X64, 0), NULL));
    assert_int_equal(options.target, 0);

    /* The struct of release 1.0 has no field for a conversion. */
    options.size = offsetof(mpy_compile_options, dialect);
    assert_int_equal(mpy_compile_options_set_target(&options, BOARD(0, X64, 0), NULL),
                     MPY_ERR_INCOMPATIBLE);
    assert_int_equal(mpy_compile_options_set_target(&options, 0x205, NULL), MPY_ERR_INCOMPATIBLE);
    assert_int_equal(mpy_compile_options_set_target(&options, 0, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_compile_options_set_target(NULL, 774, NULL), MPY_ERR_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_code_is_written_back),
        cmocka_unit_test(every_header_is_written_back),
        cmocka_unit_test(oddities_are_written_back),
        cmocka_unit_test(other_versions_are_refused_by_name),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(every_truncation_is_noticed),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(nested_counts_cannot_multiply_memory),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(mutated_files_are_refused_or_written_back),
        cmocka_unit_test(misuse_and_failed_writes_are_reported),
        cmocka_unit_test(boards_accept_or_say_what_to_change),
        cmocka_unit_test(a_board_selects_compile_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
