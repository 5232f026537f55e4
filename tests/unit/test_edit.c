/* Changed copies of modules, merging, and converting for older firmware. */
#include "ledger.h"
#include "module_files.h"
#include "mpy_samples.h"

#include <libmpy/libmpy.h>

/* Values of sys.implementation._mpy. */
enum { UNIX_1_13 = 2821, ESP32_1_18 = 10757, UNIX_1_19 = 2054, PICO_1_22 = 4614, PICO = 4870 };

#define COMPILE(source, ...) compile(source, (mpy_compile_options){ __VA_ARGS__ })
#define EDIT(module, ...) edit(module, (mpy_edit_options){ __VA_ARGS__ })

static mpy_module *compile(const char *source, mpy_compile_options options)
{
    mpy_module *module;
    options.size = sizeof options;
    assert_ok(mpy_compile(source, strlen(source), &options, &module, NULL));
    return module;
}

static mpy_module *read_file(const void *bytes, size_t size)
{
    mpy_module *module;
    assert_ok(mpy_module_read(bytes, size, NULL, &module, NULL));
    return module;
}

/* These all free the modules that they are given. */

static mpy_module *edit(mpy_module *module, mpy_edit_options options)
{
    mpy_module *copy;
    options.size = sizeof options;
    assert_ok(mpy_module_edit(module, &options, &copy, NULL));
    mpy_module_free(module);
    return copy;
}

static mpy_status try_to_merge(mpy_module *first, mpy_module *second, mpy_module **merged)
{
    mpy_status status =
        mpy_module_merge((const mpy_module *[]){ first, second }, 2, NULL, merged, NULL);
    mpy_module_free(first);
    mpy_module_free(second);
    return status;
}

static mpy_module *merge(mpy_module *first, mpy_module *second)
{
    mpy_module *merged;
    assert_ok(try_to_merge(first, second, &merged));
    return merged;
}

static mpy_module *convert(mpy_module *module, uint32_t board)
{
    mpy_module *converted;
    assert_ok(mpy_module_convert(module, board, &converted, NULL));
    assert_ok(mpy_module_check_target(converted, board, NULL));
    mpy_module_free(module);
    return converted;
}

static void expect_no_conversion(mpy_module *module, uint32_t board, mpy_status status,
                                 const char *words)
{
    mpy_module *converted;
    mpy_error *error;
    assert_int_equal(mpy_module_convert(module, board, &converted, &error), status);
    assert_null(converted);
    assert_contains(mpy_error_message(error), words);
    mpy_error_free(error);
    mpy_module_free(module);
}

#define EXPECT_FILE(module, literal) expect_file(module, literal, sizeof(literal) - 1)

/* What it prints, and then its traceback. */
static const char *output_of(mpy_module *module)
{
    static capture output;
    output.size = 0;
    mpy_vm_options options = { sizeof options, .write_output = capture_write,
                               .output_userdata = &output };
    mpy_vm *vm;
    mpy_error *error;
    assert_ok(mpy_vm_new(&options, &vm, NULL));
    mpy_vm_run_module(vm, module, &error);
    capture_write(&output, mpy_error_report(error), strlen(mpy_error_report(error)));
    mpy_error_free(error);
    mpy_vm_free(vm);
    mpy_module_free(module);
    return output.text;
}

static const char busy_source[] = "def f(a, *rest, k=(1, 'two', (2.5, None))):\n"
                                  "    'Doc.'\n"
                                  "    for item in rest:\n"
                                  "        try:\n"
                                  "            if item: break\n"
                                  "            return 2**40\n"
                                  "        finally:\n"
                                  "            print(*k, item, *rest, **{}, **{'end': '|'})\n"
                                  "    return [a for _ in rest]\n"
                                  "print(f('a', 0), f('b', 1))\n";
static const char busy_output[] =
    "1 two (2.5, None) 0 0|1 two (2.5, None) 1 1|1099511627776 ['b']\n";

static const char native_source[] = "@micropython.native\ndef fast(): pass";

/* Editing */

static void an_edit_gives_what_the_compiler_would_have(void **state)
{
    static const uint32_t kinds[] = { 0, MPY_COMPILE_DEBUG_INFO, MPY_COMPILE_FOR_LIBMPY };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        expect_same_file(EDIT(COMPILE(busy_source, .flags = kinds[i]), .source_name = "é.py"),
                         COMPILE(busy_source, .flags = kinds[i], .source_name = "é.py"));
        expect_same_file(
            EDIT(COMPILE(busy_source, .flags = kinds[i]), .flags = MPY_EDIT_NO_SOURCE_LINES),
            COMPILE(busy_source, .flags = kinds[i] | MPY_COMPILE_NO_SOURCE_LINES));
        expect_same_file(
            EDIT(COMPILE(busy_source, .flags = kinds[i]), .flags = MPY_EDIT_NO_DEBUG_INFO),
            COMPILE(busy_source, .flags = kinds[i] & MPY_COMPILE_FOR_LIBMPY));
    }
}

static void names_that_are_spelled_like_the_source_do_not_change_with_it(void **state)
{
    const char *source = "def f(main):\n other = 'main'\n return sorted(locals().items())\n"
                         "print(f(main=1))\n1 / 0";
    const char *output =
        output_of(EDIT(COMPILE(source, .source_name = "main", .flags = MPY_COMPILE_FOR_LIBMPY),
                       .source_name = "new.py"));
    assert_contains(output, "[('main', 1), ('other', 'main')]\n");
    assert_contains(output, "File \"new.py\", line 5");
}

static void bytes_that_are_not_utf8_are_kept_and_a_trailer_is_not(void **state)
{
    static const char file[] =
        "M\x06\x00\x1f\x01\x01\x0f\x05\x01\xe9\x00\x30\x00\x02\x00\x23\x00\x63"
        "more";
    expect_file(EDIT(read_file(file, sizeof file - 1), 0), file, sizeof file - sizeof "more");
}

static void bad_edits_are_refused(void **state)
{
    static const char underflow[] = "M\x06\x00\x1f\x01\x00\x0f\x20\x00\x02\x00\x63";
    char long_name[257] = { 0 };
    mpy_module *good = COMPILE("", 0), *bad = read_file(underflow, sizeof underflow - 1), *copy;
    mpy_module *old = read_file(version5_file, sizeof version5_file - 1);
    assert_int_equal(mpy_module_edit(bad, NULL, &copy, NULL), MPY_ERR_VERIFY);
    assert_int_equal(mpy_module_edit(old, NULL, &copy, NULL), MPY_ERR_INCOMPATIBLE);
    assert_int_equal(mpy_module_edit(NULL, NULL, &copy, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_module_merge(NULL, 0, NULL, &copy, NULL), MPY_ERR_INVALID);
    mpy_edit_options options = { sizeof options, .flags = 4 };
    assert_int_equal(mpy_module_edit(good, &options, &copy, NULL), MPY_ERR_INVALID);
    options = (mpy_edit_options){ sizeof options, .source_name = memset(long_name, 'x', 256) };
    assert_int_equal(mpy_module_edit(good, &options, &copy, NULL), MPY_ERR_RANGE);
    assert_null(copy);
    mpy_module_free(good);
    mpy_module_free(old);
    expect_no_conversion(bad, UNIX_1_13, MPY_ERR_VERIFY, "underflows");
}

/* Merging */

static void merged_modules_run_in_turn_in_the_same_globals(void **state)
{
    const char *output = output_of(
        merge(COMPILE("x = 1.5\nclass C: y = x", .source_name = "first.py"),
              COMPILE("print(C.y, x + 2.5)\n\nx.nothing", .flags = MPY_COMPILE_DEBUG_INFO)));
    assert_contains(output, "1.5 4.0\n");
    assert_contains(output, "File \"first.py\", line 3");
}

static void jumps_are_sized_again_when_operands_grow(void **state)
{
    char many_names[4096] = "";
    for (int i = 0; i < 200; i++)
        memcpy(many_names + 10 * i,
               (char[]){ 'n', 'a' + i / 26, 'a' + i % 26, '=', '1' + i / 26, '.', '1',
                         '0' + i / 10 % 10, '0' + i % 10, '\n' },
               10);
    mpy_module *merged = merge(COMPILE(many_names, 0), COMPILE(busy_source, .small_int_bits = 63));
    assert_int_equal(mpy_module_get(merged, MPY_MODULE_SMALL_INT_BITS), 63);
    assert_string_equal(output_of(merged), busy_output);
}

static void the_module_with_machine_code_goes_first(void **state)
{
    /* The last relocations of a file need no end mark, but here others follow them. */
    mpy_module *merged = merge(COMPILE("x = 1", 0), read_file(linked_file, sizeof linked_file - 2));
    assert_int_equal(mpy_module_get(merged, MPY_MODULE_ARCH), MPY_ARCH_RV32IMC);
    assert_int_equal(mpy_module_get(merged, MPY_MODULE_SUB_VERSION), 3);
    expect_same_file(merged,
                     merge(read_file(linked_file, sizeof linked_file - 1), COMPILE("x = 1", 0)));
}

static void what_cannot_be_merged_is_refused(void **state)
{
    mpy_module *merged;
    assert_int_equal(try_to_merge(COMPILE(native_source, .arch = MPY_ARCH_X64),
                                  COMPILE(native_source, .arch = MPY_ARCH_X64), &merged),
                     MPY_ERR_INCOMPATIBLE);
    assert_int_equal(
        try_to_merge(COMPILE("", 0), COMPILE("", .flags = MPY_COMPILE_FOR_LIBMPY), &merged),
        MPY_ERR_INCOMPATIBLE);
}

/* Converting */

static void a_module_that_suits_its_board_is_not_copied(void **state)
{
    mpy_module *module = COMPILE(busy_source, 0), *converted;
    assert_ok(mpy_module_convert(module, PICO_1_22, &converted, NULL));
    assert_ptr_equal(converted, module);
    mpy_module_free(module);
    assert_string_equal(output_of(converted), busy_output);
}

static void small_ints_are_narrowed(void **state)
{
    mpy_module *module = convert(COMPILE(busy_source, .small_int_bits = 63), PICO);
    assert_int_equal(mpy_module_get(module, MPY_MODULE_SMALL_INT_BITS), 31);
    assert_string_equal(output_of(module), busy_output);
}

static mpy_status note_name(void *names, const mpy_instruction *instruction)
{
    capture_write(names, instruction->name, strlen(instruction->name));
    return capture_write(names, " ", 1);
}

static void for_1_19_no_return_is_next_to_its_handler(void **state)
{
    static capture names;
    mpy_module *module = COMPILE("def f(m):\n with m: return m", .target = UNIX_1_19);
    mpy_code_each_instruction(module, mpy_code_child(mpy_module_body(module), 0), note_name,
                              &names);
    assert_contains(names.text, "RETURN_VALUE LOAD_CONST_NONE WITH_CLEANUP");
    mpy_module_free(module);
    assert_string_equal(output_of(COMPILE(busy_source, .target = UNIX_1_19)), busy_output);
}

static void version_5_spells_qstrs_in_place_and_builds_tuples(void **state)
{
    /* clang-format off */
    EXPECT_FILE(COMPILE("x = 1, 2.5\nx", .source_name = "a", .target = UNIX_1_13),
                "M\x05\x03\x1f\x20"          /* The header, with lookup caching. */
                "\x5c\x08\x0c"               /* 23 bytes once loaded, and 2 slots. */
                "\x00\x07" "\x02" "a"        /* <module> in a. */
                "\x28\x00"                   /* The second line starts at offset 8. */
                "\x81\x23\x00\x2a\x02"       /* 1, constant 0, a tuple. */
                "\x16\x02" "x"               /* STORE_NAME, */
                "\x11\x01\x00"               /* LOAD_NAME from the window, and its cache. */
                "\x59\x51\x63"
                "\x01\x00" "f\x03" "2.5");
    /* clang-format on */
}

static void version_5_calls_end_in_an_iterable_and_a_mapping(void **state)
{
    static const char *const cases[][2] = {
        { "f(*p)", "LOAD_NAME LOAD_NAME LOAD_NULL CALL" },
        { "f(**m)", "LOAD_NAME LOAD_NULL LOAD_NAME CALL" },
        { "f(*p, **m)", "LOAD_NULL LOAD_NAME ROT_TWO POP_TOP CALL" },
        { "f(*p, k=v)", "LOAD_NAME ROT_THREE ROT_THREE LOAD_NULL CALL" },
        { "f(*p, a)", "DELETE_FAST BUILD_LIST BINARY_OP LOAD_NULL CALL" },
        { "f(**m, **n)", "DELETE_FAST CALL_METHOD POP_TOP CALL" },
    };
    static capture names;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mpy_module *module = COMPILE(cases[i][0], .target = ESP32_1_18);
        names.size = 0;
        mpy_code_each_instruction(module, mpy_module_body(module), note_name, &names);
        assert_contains(names.text, cases[i][1]);
        mpy_module_free(module);
    }
}

static void what_cannot_be_converted_is_refused_by_name(void **state)
{
    static const uint32_t older[] = { UNIX_1_13, UNIX_1_19, PICO_1_22 };
    for (size_t i = 0; i < sizeof older / sizeof *older; i++)
        expect_no_conversion(COMPILE(native_source, .arch = MPY_ARCH_X64), older[i],
                             MPY_ERR_INCOMPATIBLE, "'fast' is machine code of version 6.3");
    expect_no_conversion(COMPILE(native_source, .arch = MPY_ARCH_X64), PICO, MPY_ERR_INCOMPATIBLE,
                         "-march=armv6m");
    expect_no_conversion(COMPILE("", .flags = MPY_COMPILE_FOR_LIBMPY), UNIX_1_13,
                         MPY_ERR_INCOMPATIBLE, "module for libmpy");
    expect_no_conversion(COMPILE("", .target = UNIX_1_13), ESP32_1_18, MPY_ERR_INCOMPATIBLE,
                         "version 5");
    expect_no_conversion(COMPILE("", 0), 7, MPY_ERR_INCOMPATIBLE, "version 7");
    expect_no_conversion(COMPILE("", 0), 4, MPY_ERR_INVALID, "_mpy");
}

static char *repeated(const char *start, const char *middle, size_t count, const char *end)
{
    static char text[1 << 18];
    char *next = stpcpy(text, start);
    while (count-- != 0)
        next = stpcpy(next, middle);
    stpcpy(next, end);
    return text;
}

static void what_outgrows_version_5_is_refused(void **state)
{
    expect_no_conversion(COMPILE(repeated("x = (", "0,", 70000, ")"), 0), ESP32_1_18, MPY_ERR_RANGE,
                         "65535 slots");
    expect_no_conversion(COMPILE(repeated("if x: x = (", "0,", 40000, ")"), 0), ESP32_1_18,
                         MPY_ERR_RANGE, "too long");
    expect_no_conversion(COMPILE(repeated("f(", "0,", 40, "*x)"), .small_int_bits = 63), ESP32_1_18,
                         MPY_ERR_RANGE, "before a *");
}

static mpy_status edit_merge_and_convert(const mpy_module *module)
{
    mpy_module *results[4] = { 0 };
    mpy_edit_options options = { sizeof options, "new", .flags = MPY_EDIT_NO_SOURCE_LINES };
    mpy_status status = mpy_module_edit(module, &options, &results[0], NULL);
    if (status == MPY_OK)
        status =
            mpy_module_merge((const mpy_module *[]){ module, module }, 2, NULL, &results[1], NULL);
    if (status == MPY_OK)
        status = mpy_module_convert(module, UNIX_1_19, &results[2], NULL);
    if (status == MPY_OK)
        status = mpy_module_convert(module, ESP32_1_18, &results[3], NULL);
    for (size_t i = 0; i < 4; i++)
        mpy_module_free(results[i]);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    ledger book = { 0 };
    mpy_module *module =
        COMPILE(busy_source, .allocate = ledger_allocate, .allocate_userdata = &book,
                .source_name = "rest", .small_int_bits = 63, .flags = MPY_COMPILE_DEBUG_INFO);
    size_t held = book.bytes;
    mpy_status status = MPY_ERR_NOMEM;
    for (book.fail_from = 1; status != MPY_OK; book.fail_from++) {
        book.requests = 0;
        status = edit_merge_and_convert(module);
        assert_int_equal(status, book.requests >= book.fail_from ? MPY_ERR_NOMEM : MPY_OK);
        assert_int_equal(book.bytes, held);
    }
    mpy_module_free(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_gives_what_the_compiler_would_have),
        cmocka_unit_test(names_that_are_spelled_like_the_source_do_not_change_with_it),
        cmocka_unit_test(bytes_that_are_not_utf8_are_kept_and_a_trailer_is_not),
        cmocka_unit_test(bad_edits_are_refused),
        cmocka_unit_test(merged_modules_run_in_turn_in_the_same_globals),
        cmocka_unit_test(jumps_are_sized_again_when_operands_grow),
        cmocka_unit_test(the_module_with_machine_code_goes_first),
        cmocka_unit_test(what_cannot_be_merged_is_refused),
        cmocka_unit_test(a_module_that_suits_its_board_is_not_copied),
        cmocka_unit_test(small_ints_are_narrowed),
        cmocka_unit_test(for_1_19_no_return_is_next_to_its_handler),
        cmocka_unit_test(version_5_spells_qstrs_in_place_and_builds_tuples),
        cmocka_unit_test(version_5_calls_end_in_an_iterable_and_a_mapping),
        cmocka_unit_test(what_cannot_be_converted_is_refused_by_name),
        cmocka_unit_test(what_outgrows_version_5_is_refused),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
