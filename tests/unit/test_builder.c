/* Building modules from instructions, and putting back those of other modules. */
#include "ledger.h"
#include "module_files.h"
#include "mpy_samples.h"

#include <libmpy/libmpy.h>

static mpy_builder *new_builder(mpy_builder_options options)
{
    mpy_builder *builder;
    options.size = sizeof options;
    assert_ok(mpy_builder_new(&options, &builder, NULL));
    return builder;
}

static uint32_t qstr(mpy_builder *builder, const char *text)
{
    uint32_t index;
    mpy_builder_add_qstr(builder, text, strlen(text), &index, NULL);
    return index;
}

static mpy_status add(mpy_builder *builder, const char *name, int64_t operand)
{
    return mpy_builder_add_instruction(builder, &(mpy_instruction){ operand, .name = name }, NULL);
}

static uint32_t add_code(mpy_builder *builder, mpy_code_spec spec)
{
    uint32_t index;
    spec.size = sizeof spec;
    mpy_builder_add_code(builder, &spec, &index, NULL);
    return index;
}

static void add_return(mpy_builder *builder)
{
    add(builder, "LOAD_CONST_NONE", 0);
    add(builder, "RETURN_VALUE", 0);
}

static mpy_module *finish(mpy_builder *builder)
{
    mpy_module *module;
    mpy_error *error;
    if (mpy_builder_finish(builder, &module, &error) != MPY_OK)
        fail_msg("%s", mpy_error_message(error));
    mpy_builder_free(builder);
    return module;
}

static void expect_failure(mpy_builder *builder, mpy_status status, const char *words)
{
    mpy_module *module;
    mpy_error *error;
    assert_int_equal(mpy_builder_finish(builder, &module, &error), status);
    assert_null(module);
    mpy_builder_free(builder);
    assert_contains(mpy_error_message(error), words);
    mpy_error_free(error);
}

static mpy_module *compile(const char *source, uint32_t flags)
{
    mpy_module *module;
    mpy_compile_options options = { sizeof options, .source_name = "ex.py", .flags = flags };
    assert_ok(mpy_compile(source, strlen(source), &options, &module, NULL));
    return module;
}

/* Frees the module. */
static void expect_output(mpy_module *module, const char *expected)
{
    static capture output;
    output.size = 0;
    mpy_vm_options options = { sizeof options, .write_output = capture_write,
                               .output_userdata = &output };
    mpy_vm *vm;
    assert_ok(mpy_vm_new(&options, &vm, NULL));
    assert_ok(mpy_vm_run_module(vm, module, NULL));
    assert_string_equal(output.text, expected);
    mpy_vm_free(vm);
    mpy_module_free(module);
}

static void a_built_module_has_the_bytes_of_the_compiled_one(void **state)
{
    mpy_builder *builder = new_builder((mpy_builder_options){ .source_name = "ex.py" });
    uint32_t top = qstr(builder, "<module>"), f = qstr(builder, "f"), parameters[2], constant;
    parameters[0] = qstr(builder, "a");
    parameters[1] = qstr(builder, "b");
    mpy_builder_add_constant(builder, MPY_CONSTANT_FLOAT, "1.5", 3, &constant, NULL);
    mpy_builder_add_instruction(builder, &(mpy_instruction){ .name = "LOAD_FAST_N", .line = 2 },
                                NULL);
    add(builder, "LOAD_CONST_OBJ", constant);
    add(builder, "BINARY_OP", 27);
    mpy_builder_add_instruction(builder, &(mpy_instruction){ .opcode = 0x63 }, NULL);
    uint32_t child = add_code(builder, (mpy_code_spec){ .name = f,
                                                        .parameters = parameters,
                                                        .positional_count = 2,
                                                        .default_count = 1 });
    add(builder, "LOAD_CONST_SMALL_INT", 2);
    add(builder, "BUILD_TUPLE", 1);
    add(builder, "LOAD_NULL", 0);
    add(builder, "MAKE_FUNCTION_DEFARGS", 0);
    add(builder, "STORE_NAME", qstr(builder, "f"));
    add_return(builder);
    add_code(builder, (mpy_code_spec){ .name = top, .children = &child, .child_count = 1 });
    expect_same_file(finish(builder), compile("def f(a, b=2):\n return a + 1.5", 0));
}

static void equal_qstrs_share_an_index(void **state)
{
    mpy_builder *builder = new_builder((mpy_builder_options){ .source_name = "aa" });
    for (int round = 0; round < 2; round++)
        for (uint32_t i = 0; i < 26 * 26; i++)
            assert_int_equal(qstr(builder, (char[]){ 'a' + i / 26, 'a' + i % 26, 0 }), i + 1);
    mpy_builder_free(builder);
}

static void a_tuple_takes_the_place_of_its_items(void **state)
{
    mpy_builder *builder = new_builder((mpy_builder_options){ 0 });
    uint32_t tuple;
    mpy_builder_add_constant(builder, MPY_CONSTANT_ELLIPSIS, NULL, 0, NULL, NULL);
    mpy_builder_add_constant(builder, MPY_CONSTANT_BYTES, "\0\xff", 2, NULL, NULL);
    mpy_builder_add_constant(builder, MPY_CONSTANT_INT, "-7", 2, NULL, NULL);
    mpy_builder_add_tuple(builder, 0, NULL, NULL);
    mpy_builder_add_tuple(builder, 2, NULL, NULL);
    mpy_builder_add_tuple(builder, 2, &tuple, NULL);
    assert_int_equal(tuple, 1);
    add(builder, "LOAD_NAME", qstr(builder, "print"));
    add(builder, "LOAD_CONST_OBJ", tuple);
    add(builder, "CALL_FUNCTION", 1);
    add(builder, "RETURN_VALUE", 0);
    add_code(builder, (mpy_code_spec){ 0 });
    mpy_module *module = finish(builder);
    assert_int_equal(mpy_module_get(module, MPY_MODULE_CONSTANT_COUNT), 2);
    expect_output(module, "(b'\\x00\\xff', (-7, ()))\n");
}

static mpy_builder *jump_over(int count)
{
    mpy_builder *builder = new_builder((mpy_builder_options){ 0 });
    add(builder, "JUMP", 7);
    for (int i = 0; i < count; i++)
        add(builder, "POP_TOP", 0);
    mpy_builder_add_label(builder, 7, NULL);
    add_return(builder);
    add_code(builder, (mpy_code_spec){ 0 });
    return builder;
}

static void a_jump_is_as_long_as_it_needs_to_be(void **state)
{
    enum { OTHER_BYTES = 5 };
    static const int cases[][2] = { { 0, 2 }, { 62, 2 }, { 64, 3 }, { 16383, 3 } };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mpy_module *module = finish(jump_over(cases[i][0]));
        size_t size;
        mpy_code_bytes(mpy_module_body(module), &size);
        assert_int_equal(size, cases[i][0] + cases[i][1] + OTHER_BYTES);
        mpy_module_free(module);
    }
    expect_failure(jump_over(16384), MPY_ERR_RANGE, "jump that is too long");
}

/* Putting back */

typedef struct rebuild {
    const mpy_module *module;
    mpy_builder *builder;
    bool forgets_frames;
} rebuild;

static mpy_status put_back(void *builder, const mpy_instruction *instruction)
{
    mpy_builder_add_label(builder, instruction->offset, NULL);
    return mpy_builder_add_instruction(builder, instruction, NULL);
}

static uint32_t rebuild_code(const rebuild *job, const mpy_code *code)
{
    uint32_t children[8];
    mpy_code_spec spec = { .size = sizeof spec };
    assert_ok(mpy_code_describe(code, &spec, NULL));
    assert_in_range(spec.child_count, 0, 8);
    for (size_t i = 0; i < spec.child_count; i++)
        children[i] = rebuild_code(job, mpy_code_child(code, i));
    spec.children = children;
    if (job->forgets_frames)
        spec.state_size = spec.block_depth = 0;
    mpy_code_each_instruction(job->module, code, put_back, job->builder);
    return add_code(job->builder, spec);
}

static mpy_module *rebuilt(const mpy_module *module, bool forgets_frames)
{
    rebuild job = { module, new_builder((mpy_builder_options){ .base = module }), forgets_frames };
    rebuild_code(&job, mpy_module_body(module));
    return finish(job.builder);
}

static const char busy_source[] = "def outer(a, /, *rest, k=1):\n"
                                  "    'Doc.'\n"
                                  "    hidden = 5\n"
                                  "    def inner(): return a + hidden\n"
                                  "    while rest:\n"
                                  "        with k:\n"
                                  "            return [inner() for _ in rest]\n"
                                  "    return sorted(locals())\n"
                                  "print(outer(1), outer.__doc__)\n";

static void what_is_read_can_be_put_back(void **state)
{
    static const uint32_t flags[] = { MPY_COMPILE_NO_SOURCE_LINES, MPY_COMPILE_FOR_LIBMPY,
                                      MPY_COMPILE_NO_SOURCE_LINES | MPY_COMPILE_DEBUG_INFO };
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        mpy_module *module = compile(busy_source, flags[i]);
        expect_same_file(rebuilt(module, false), module);
    }
}

static void machine_code_can_be_put_back(void **state)
{
    mpy_module *module;
    assert_ok(mpy_module_read(linked_file, sizeof linked_file - 1, NULL, &module, NULL));
    expect_file(rebuilt(module, false), linked_file, sizeof linked_file - 1);
    mpy_module_free(module);
}

static void frames_have_room_for_what_micropython_keeps_in_them(void **state)
{
    static const struct {
        const char *source;
        size_t slots;
    } cases[] = {
        { "def f(a, b): return a", 3 },
        /* A local, the two slots of the record, and two of the call. */
        { "def f(a):\n try: return 1\n finally: a(2)", 5 },
        /* A local, the exit pair, and the three arguments of __exit__. */
        { "def f(a):\n with a: pass", 6 },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mpy_module *module = compile(cases[i].source, 0), *sized = rebuilt(module, true);
        const mpy_code *function = mpy_code_child(mpy_module_body(sized), 0);
        assert_int_equal(mpy_code_get(function, MPY_CODE_STATE_SIZE), cases[i].slots);
        assert_int_equal(mpy_code_get(function, MPY_CODE_BLOCK_DEPTH), i != 0);
        mpy_module_free(sized);
        mpy_module_free(module);
    }
}

/* A new top level, which calls `outer` through a new function. */
static void wrap_outer(mpy_builder *builder, const mpy_module *base)
{
    uint32_t children[2], parameter = qstr(builder, "new_parameter");
    mpy_builder_copy_code(builder, mpy_code_child(mpy_module_body(base), 0), &children[0], NULL);
    add(builder, "LOAD_FAST", 0);
    add(builder, "LOAD_CONST_NONE", 0);
    add(builder, "CALL_FUNCTION", 1);
    add(builder, "RETURN_VALUE", 0);
    children[1] =
        add_code(builder, (mpy_code_spec){ .parameters = &parameter, .positional_count = 1 });
    add(builder, "LOAD_NAME", qstr(builder, "print"));
    add(builder, "MAKE_FUNCTION", 1);
    add(builder, "LOAD_NULL", 0);
    add(builder, "BUILD_MAP", 0);
    add(builder, "LOAD_CONST_NONE", 0);
    add(builder, "LOAD_CONST_STRING", qstr(builder, "k"));
    add(builder, "STORE_MAP", 0);
    add(builder, "MAKE_FUNCTION_DEFARGS", 0);
    add(builder, "CALL_FUNCTION", 1);
    add(builder, "CALL_FUNCTION", 1);
    add(builder, "RETURN_VALUE", 0);
    add_code(builder, (mpy_code_spec){ .children = children, .child_count = 2 });
}

static void the_names_of_locals_survive_new_qstrs_and_new_code(void **state)
{
    mpy_module *base = compile(busy_source, MPY_COMPILE_FOR_LIBMPY);
    mpy_builder *builder = new_builder((mpy_builder_options){ .base = base });
    wrap_outer(builder, base);
    mpy_module_free(base);
    expect_output(finish(builder), "['a', 'hidden', 'inner', 'k', 'rest']\n");
}

/* Failures */

#define EXPECT_REFUSAL(calls, status, words)                            \
    do {                                                                \
        mpy_builder *builder = new_builder((mpy_builder_options){ 0 }); \
        calls;                                                          \
        add_return(builder);                                            \
        add_code(builder, (mpy_code_spec){ 0 });                        \
        expect_failure(builder, status, words);                         \
    } while (0)

static void bad_instructions_are_refused(void **state)
{
    EXPECT_REFUSAL(add(builder, "LOAD_NOTHING", 0), MPY_ERR_INVALID, "named LOAD_NOTHING");
    EXPECT_REFUSAL(add(builder, NULL, 0), MPY_ERR_INVALID, "unassigned");
    EXPECT_REFUSAL(add(builder, "UNARY_OP", 4), MPY_ERR_RANGE,
                   "UNARY_OP cannot have the operand 4");
    EXPECT_REFUSAL(add(builder, "POP_TOP", 1), MPY_ERR_RANGE, "operand 1");
    EXPECT_REFUSAL(add(builder, "LOAD_FAST", -1), MPY_ERR_RANGE, "operand -1");
    EXPECT_REFUSAL(add(builder, "LOAD_CONST_SMALL_INT", 1 << 30), MPY_ERR_RANGE, "1073741824");
    EXPECT_REFUSAL(add(builder, "JUMP", 3), MPY_ERR_INVALID, "label 3, which it does not have");
    EXPECT_REFUSAL(for (int i = 0; i < 2; i++) mpy_builder_add_label(builder, 3, NULL),
                   MPY_ERR_INVALID, "label 3 twice");
    EXPECT_REFUSAL((mpy_builder_add_label(builder, 0, NULL), add(builder, "SETUP_EXCEPT", 0)),
                   MPY_ERR_RANGE, "only go forwards");
    EXPECT_REFUSAL(add(builder, "POP_TOP", 0), MPY_ERR_VERIFY, "offset 0: the stack underflows");
    EXPECT_REFUSAL(add(builder, "LOAD_NAME", 9), MPY_ERR_VERIFY, "a qstr is out of range");
}

static void bad_tables_are_refused(void **state)
{
    static const char long_name[256];
    EXPECT_REFUSAL(qstr(builder, "\xff"), MPY_ERR_INVALID, "not UTF-8");
    EXPECT_REFUSAL(mpy_builder_add_qstr(builder, long_name, 256, NULL, NULL), MPY_ERR_RANGE, "255");
    EXPECT_REFUSAL(mpy_builder_add_qstr(builder, NULL, 1, NULL, NULL), MPY_ERR_INVALID, "NULL");
    EXPECT_REFUSAL(mpy_builder_add_constant(builder, MPY_CONSTANT_INT, "1.0", 3, NULL, NULL),
                   MPY_ERR_INVALID, "repr()");
    EXPECT_REFUSAL(mpy_builder_add_tuple(builder, 1, NULL, NULL), MPY_ERR_INVALID, "fewer");
    EXPECT_REFUSAL(for (int i = 0; i < 257; i++) mpy_builder_add_tuple(builder, i != 0, NULL, NULL),
                   MPY_ERR_RANGE, "nested");
}

static void nest(mpy_builder *builder, int depth, uint32_t children_each)
{
    uint32_t children[2] = { 0 };
    for (int i = 0; i <= depth; i++) {
        add_return(builder);
        children[0] = children[1] =
            add_code(builder, (mpy_code_spec){ .children = children,
                                               .child_count = i != 0 ? children_each : 0 });
    }
}

static void bad_code_is_refused(void **state)
{
    EXPECT_REFUSAL((nest(builder, 0, 0), nest(builder, 1, 2)), MPY_ERR_INVALID,
                   "has a parent already");
    EXPECT_REFUSAL(add_code(builder, (mpy_code_spec){ .name = 1 }), MPY_ERR_INVALID, "not a qstr");
    EXPECT_REFUSAL(add_code(builder, (mpy_code_spec){ .positional_count = 1 }), MPY_ERR_INVALID,
                   "NULL");
    EXPECT_REFUSAL(add_code(builder, (mpy_code_spec){ .kind = MPY_CODE_ASM }), MPY_ERR_INVALID,
                   "architecture");
    expect_failure(new_builder((mpy_builder_options){ 0 }), MPY_ERR_INVALID, "needs code");
    mpy_builder *builder = new_builder((mpy_builder_options){ 0 });
    nest(builder, 257, 1);
    expect_failure(builder, MPY_ERR_RANGE, "nested too deeply");
}

static void bad_options_are_refused(void **state)
{
    mpy_module *old;
    mpy_builder *builder;
    assert_ok(mpy_module_read(version5_file, sizeof version5_file - 1, NULL, &old, NULL));
    mpy_builder_options options = { sizeof options, .base = old };
    assert_int_equal(mpy_builder_new(&options, &builder, NULL), MPY_ERR_INCOMPATIBLE);
    options.arch = MPY_ARCH_X64;
    assert_int_equal(mpy_builder_new(&options, &builder, NULL), MPY_ERR_INVALID);
    assert_null(builder);
    assert_int_equal(add(NULL, "POP_TOP", 0), MPY_ERR_INVALID);
    mpy_module_free(old);
}

static void any_allocation_may_fail(void **state)
{
    mpy_module *base = compile(busy_source, MPY_COMPILE_FOR_LIBMPY);
    mpy_status status = MPY_ERR_NOMEM;
    for (size_t failing = 1; status != MPY_OK; failing++) {
        ledger book = { .fail_from = failing };
        mpy_builder_options options = { sizeof options, ledger_allocate, &book, .base = base };
        mpy_builder *builder;
        mpy_module *module = NULL;
        if ((status = mpy_builder_new(&options, &builder, NULL)) == MPY_OK) {
            mpy_builder_add_constant(builder, MPY_CONSTANT_STR, "text", 4, NULL, NULL);
            mpy_builder_add_tuple(builder, 1, NULL, NULL);
            rebuild_code(&(rebuild){ base, builder, true }, mpy_module_body(base));
            wrap_outer(builder, base);
            status = mpy_builder_finish(builder, &module, NULL);
        }
        assert_int_equal(status, book.requests >= failing ? MPY_ERR_NOMEM : MPY_OK);
        mpy_builder_free(builder);
        mpy_module_free(module);
        assert_int_equal(book.bytes, 0);
    }
    mpy_module_free(base);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_built_module_has_the_bytes_of_the_compiled_one),
        cmocka_unit_test(equal_qstrs_share_an_index),
        cmocka_unit_test(a_tuple_takes_the_place_of_its_items),
        cmocka_unit_test(a_jump_is_as_long_as_it_needs_to_be),
        cmocka_unit_test(what_is_read_can_be_put_back),
        cmocka_unit_test(machine_code_can_be_put_back),
        cmocka_unit_test(frames_have_room_for_what_micropython_keeps_in_them),
        cmocka_unit_test(the_names_of_locals_survive_new_qstrs_and_new_code),
        cmocka_unit_test(bad_instructions_are_refused),
        cmocka_unit_test(bad_tables_are_refused),
        cmocka_unit_test(bad_code_is_refused),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
