/* Modules for libmpy: their sections, what refuses them, and the options that shape them. */
#include "vm_fixture.h"

#include <libmpy/compile.h>
#include <libmpy/inspect.h>

enum { X64_BOARD = 2822, LOAD_INTRINSIC = 0x38 };

static const char sections_magic[] = "\x89LMS";

static const char source[] = "'of the module'\n"
                             "def outer(first, /, second: int = 1):\n"
                             "    'of outer'\n"
                             "    shared = first\n"
                             "    async def inner(): return shared\n"
                             "    return inner\n"
                             "class C:\n"
                             "    field: str\n";

static mpy_module *compiled(const char *text, uint32_t flags, mpy_dialect dialect)
{
    mpy_compile_options options = { .size = sizeof options, .flags = flags, .dialect = dialect };
    mpy_module *module;
    assert_ok(mpy_compile(text, strlen(text), &options, &module, NULL));
    return module;
}

static void compile_file(capture *file, const char *text, uint32_t flags)
{
    mpy_module *module = compiled(text, flags, MPY_DIALECT_MICROPYTHON);
    file->size = 0;
    assert_ok(mpy_module_write(module, capture_write, file, NULL));
    mpy_module_free(module);
}

/* The offset of `part` in the file, or the file's size. */
static size_t find(const capture *file, const char *part)
{
    for (size_t i = 0; i + strlen(part) <= file->size; i++)
        if (memcmp(file->text + i, part, strlen(part)) == 0)
            return i;
    return file->size;
}

static bool has(const capture *file, const char *part)
{
    return find(file, part) != file->size;
}

/* Reads and verifies. A file that is read must also be written back as it was. */
static mpy_status check(const capture *file, const char *part_of_message)
{
    static capture again;
    mpy_module *module;
    mpy_error *error;
    mpy_status status = mpy_module_read(file->text, file->size, NULL, &module, &error);
    if (status == MPY_OK) {
        again.size = 0;
        assert_ok(mpy_module_write(module, capture_write, &again, NULL));
        assert_int_equal(again.size, file->size);
        assert_memory_equal(again.text, file->text, file->size);
        status = mpy_module_verify(module, &error);
    }
    if (part_of_message)
        assert_contains(mpy_error_message(error), part_of_message);
    mpy_error_free(error);
    mpy_module_free(module);
    return status;
}

/* Puts an empty section before the end mark. */
static void add_section(capture *file, char tag, char version)
{
    file->size--;
    capture_write(file, (const char[]){ tag, version, 0, 0 }, 4);
}

static void a_module_for_libmpy_is_not_a_file_for_a_board(void **state)
{
    static capture file;
    compile_file(&file, source, MPY_COMPILE_FOR_LIBMPY);
    assert_memory_equal(file.text, "L\6", 2);
    assert_ok(check(&file, NULL));

    mpy_module *module = compiled(source, 0, MPY_DIALECT_PYTHON);
    mpy_error *error;
    assert_int_equal(mpy_module_get(module, MPY_MODULE_FOR_LIBMPY), 1);
    assert_int_equal(mpy_module_get(module, MPY_MODULE_DIALECT), MPY_DIALECT_PYTHON);
    assert_int_equal(mpy_module_check_target(module, X64_BOARD, &error), MPY_ERR_INCOMPATIBLE);
    assert_contains(mpy_error_message(error), "--for-libmpy");
    mpy_error_free(error);
    mpy_module_free(module);
}

static void debug_info_only_follows_the_bytes_of_a_board(void **state)
{
    static capture plain, debug;
    compile_file(&plain, source, 0);
    compile_file(&debug, source, MPY_COMPILE_DEBUG_INFO);
    assert_memory_equal(plain.text, debug.text, plain.size);
    assert_int_equal(find(&debug, sections_magic), plain.size);
    assert_true(has(&debug, "shared") && !has(&plain, "shared") && !has(&debug, "of outer"));
    assert_ok(check(&debug, NULL));
}

static void docstrings_and_annotations_can_be_left_out(void **state)
{
    static capture file;
    compile_file(&file, source, MPY_COMPILE_FOR_LIBMPY | MPY_COMPILE_NO_DOCSTRINGS);
    assert_true(!has(&file, "of the module") && !has(&file, "of outer") && has(&file, "field"));
    compile_file(&file, source, MPY_COMPILE_FOR_LIBMPY | MPY_COMPILE_NO_ANNOTATIONS);
    assert_true(has(&file, "of the module") && has(&file, "of outer"));
    assert_true(!has(&file, "field") && !has(&file, "__annotate"));
}

static void a_module_for_libmpy_behaves_as_its_source_does(void **state)
{
    static const char text[] =
        "@micropython.native\n"
        "def numbers(): return 0.1234567890123456789e-300, 1.7976931348623157e308, 4.35e-310\n"
        "spelled = '0.1234567890123456789e-300', '1.7976931348623157e308', '4.35e-310'\n"
        "assert numbers() == tuple(map(float, spelled))\n";
    mpy_vm *vm;
    assert_ok(mpy_vm_new(NULL, &vm, NULL));
    mpy_module *module = compiled(text, MPY_COMPILE_FOR_LIBMPY, MPY_DIALECT_MICROPYTHON);
    assert_ok(mpy_vm_run_module(vm, module, NULL));
    mpy_module_free(module);
    mpy_vm_free(vm);
}

static void an_unknown_section_is_skipped_unless_it_is_needed(void **state)
{
    static capture file;
    compile_file(&file, source, MPY_COMPILE_FOR_LIBMPY);
    add_section(&file, 100, 1);
    assert_ok(check(&file, NULL));
    add_section(&file, 101, 1);
    assert_int_equal(check(&file, "newer libmpy"), MPY_ERR_INCOMPATIBLE);

    compile_file(&file, source, MPY_COMPILE_FOR_LIBMPY);
    file.text[find(&file, sections_magic) + strlen(sections_magic) + 1]++;
    assert_int_equal(check(&file, "newer libmpy"), MPY_ERR_INCOMPATIBLE);

    compile_file(&file, source, MPY_COMPILE_DEBUG_INFO);
    add_section(&file, 101, 1);
    assert_ok(check(&file, NULL));
    add_section(&file, 100, 1);
    assert_int_equal(check(&file, "out of order"), MPY_ERR_DAMAGED);
}

static void a_module_that_lost_any_of_its_end_is_refused(void **state)
{
    static capture file;
    compile_file(&file, source, MPY_COMPILE_FOR_LIBMPY);
    for (size_t start = find(&file, sections_magic); file.size-- > start;)
        assert_int_equal(check(&file, NULL), MPY_ERR_DAMAGED);
}

static void a_file_for_a_board_cannot_load_an_intrinsic(void **state)
{
    static capture file;
    compile_file(&file, "x: int", MPY_COMPILE_FOR_LIBMPY);
    file.text[0] = 'M';
    assert_int_equal(check(&file, "only a module for libmpy"), MPY_ERR_VERIFY);
    file.text[0] = 'L';
    file.text[find(&file, (const char[]){ LOAD_INTRINSIC, 0 }) + 1] = 0x7F;
    assert_int_equal(check(&file, "intrinsic is unknown"), MPY_ERR_VERIFY);
}

static void details_must_agree_with_the_code(void **state)
{
    /* The file ends with the record of the lambda, the name of its parameter, and the end mark. */
    enum { SCOPE = 8, FLAGS = 7, FREE_COUNT = 5, POSITIONAL_ONLY_COUNT = 4, NAME = 2 };
    static const struct {
        size_t from_end;
        char value;
        const char *message;
    } changes[] = {
        { SCOPE, 0, "scope of a module" }, { SCOPE, 6, "kind of scope" },
        { FLAGS, 1, "not a generator" },   { FLAGS, 3, "both a coroutine" },
        { FLAGS, 8, "no annotator" },      { FLAGS, 16, "flag of the details" },
        { FREE_COUNT, 1, "disagree" },     { POSITIONAL_ONLY_COUNT, 2, "more positional" },
        { NAME, 100, "neither table" },
    };
    static capture file;
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        compile_file(&file, "lambda x: x", MPY_COMPILE_FOR_LIBMPY);
        file.text[file.size - changes[i].from_end] = changes[i].value;
        assert_int_not_equal(check(&file, changes[i].message), MPY_OK);
    }
}

static void the_views_show_the_details(void **state)
{
    static capture view;
    mpy_module *module = compiled(source, 0, MPY_DIALECT_PYTHON);
    assert_ok(mpy_module_show(module, MPY_VIEW_JSON, capture_write, &view, NULL));
    assert_contains(view.text, "\"dialect\":\"python\"");
    assert_contains(view.text,
                    "{\"qualified_name\":\"outer.<locals>.inner\",\"scope\":\"function\","
                    "\"flags\":1,\"first_line\":5,\"free_count\":1,"
                    "\"positional_only_count\":0,\"locals\":[\"shared\"]}");
    assert_contains(view.text, "\"docstring\":\"of outer\"");
    view.size = 0;
    assert_ok(mpy_module_show(module, MPY_VIEW_DISASSEMBLY, capture_write, &view, NULL));
    assert_contains(view.text, "outer(first, /, second=...)");
    assert_contains(view.text, "inner(): bytecode coroutine");
    assert_contains(view.text, "(ANNOTATE_BODY)");
    mpy_module_free(module);
}

static void a_top_level_that_awaits_gives_a_coroutine(void **state)
{
    static const char awaits[] = "async def get(): return 7\nanswer = await get()\n";
    static const char drives[] =
        "try: started.send(None)\nexcept StopIteration: assert answer == 7";
    mpy_vm *vm;
    mpy_value function, coroutine;
    assert_ok(mpy_vm_new(NULL, &vm, NULL));
    assert_int_equal(
        mpy_vm_compile(vm, awaits, strlen(awaits), NULL, MPY_SOURCE_FILE, &function, NULL),
        MPY_ERR_SYNTAX);
    assert_ok(
        mpy_vm_compile(vm, awaits, strlen(awaits), NULL, MPY_SOURCE_ASYNC_FILE, &function, NULL));
    assert_ok(mpy_value_call(vm, function, NULL, 0, 0, &coroutine, NULL));
    assert_ok(mpy_vm_set_global(vm, "started", coroutine, NULL));
    assert_ok(mpy_vm_run(vm, drives, strlen(drives), NULL, NULL));

    mpy_module *module = compiled(awaits, MPY_COMPILE_TOP_LEVEL_AWAIT, MPY_DIALECT_MICROPYTHON);
    assert_int_equal(mpy_vm_run_module(vm, module, NULL), MPY_ERR_INVALID);
    assert_ok(mpy_vm_load(vm, module, &function, NULL));
    mpy_module_free(module);
    mpy_vm_free(vm);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_module_for_libmpy_is_not_a_file_for_a_board),
        cmocka_unit_test(debug_info_only_follows_the_bytes_of_a_board),
        cmocka_unit_test(docstrings_and_annotations_can_be_left_out),
        cmocka_unit_test(a_module_for_libmpy_behaves_as_its_source_does),
        cmocka_unit_test(an_unknown_section_is_skipped_unless_it_is_needed),
        cmocka_unit_test(a_module_that_lost_any_of_its_end_is_refused),
        cmocka_unit_test(a_file_for_a_board_cannot_load_an_intrinsic),
        cmocka_unit_test(details_must_agree_with_the_code),
        cmocka_unit_test(the_views_show_the_details),
        cmocka_unit_test(a_top_level_that_awaits_gives_a_coroutine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
