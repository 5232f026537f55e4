/* The linker, on objects made here. The encodings of instructions are those that GNU ld gives. */
#include "elf_file.h"

#include <libmpy/inspect.h>
#include <libmpy/link.h>

#define OBJECT(...) (&(const elf_object){ __VA_ARGS__ })
#define ENTRY                    \
    {                            \
        "mpy_init", 1, 0, GLOBAL \
    }

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static mpy_linker *linker;
static mpy_arch linker_arch;
static unsigned object_count;

static int free_linker(void **state)
{
    mpy_linker_free(linker);
    linker = NULL;
    return 0;
}

static void add(const elf_object *object)
{
    byte_string file;
    char name[16];
    make_elf(&file, linker_arch, object);
    (void)snprintf(name, sizeof name, "%u.o", ++object_count);
    assert_ok(mpy_linker_add_object(linker, name, file.bytes, file.size, NULL));
}

/* Starts again, with a first object unless that is NULL. */
static void start(mpy_arch arch, const elf_object *object)
{
    mpy_linker_free(linker);
    mpy_link_options options = { sizeof options, .source_name = "m", .arch = linker_arch = arch };
    assert_ok(mpy_linker_new(&options, &linker, NULL));
    object_count = 0;
    if (object)
        add(object);
}

static void expect_bytes(const void *actual, const char *hex)
{
    byte_string wanted = { .size = 0 };
    put_hex(&wanted, hex);
    assert_memory_equal(actual, wanted.bytes, wanted.size);
}

/* Links. The code has `hex` at `address`. Unless `rest` is NULL, it is all that follows the code.
 */
static void expect_module(size_t address, const char *hex, const char *rest)
{
    static capture file;
    mpy_module *module;
    mpy_error *error;
    if (mpy_linker_link(linker, &module, &error) != MPY_OK)
        fail_msg("%s", mpy_error_message(error));
    size_t size;
    const uint8_t *code = mpy_code_bytes(mpy_module_body(module), &size);
    expect_bytes(code + address, hex);
    file.size = 0;
    assert_ok(mpy_module_write(module, capture_write, &file, NULL));
    if (rest) {
        byte_string tail = { .size = 0 };
        put_bytes(&tail, code, size);
        put_hex(&tail, rest);
        assert_true(tail.size <= file.size);
        assert_memory_equal(file.text + file.size - tail.size, tail.bytes, tail.size);
    }
    mpy_module_free(module);
}

static void expect_error(mpy_status status, mpy_error *error, mpy_status wanted,
                         const char *message)
{
    assert_non_null(error);
    assert_contains(mpy_error_message(error), message);
    assert_int_equal(status, wanted);
    mpy_error_free(error);
}

static void expect_refusal(mpy_status wanted, const char *message)
{
    mpy_module *module;
    mpy_error *error;
    mpy_status status = mpy_linker_link(linker, &module, &error);
    assert_null(module);
    expect_error(status, error, wanted, message);
}

static void writes_the_whole_file(void **state)
{
    static const char header[] = "#define MP_QSTR_zip (165)\r\n"
                                 "#define MP_QSTR_a (mp_native_qstr_table[1])";
    mpy_link_options options = { sizeof options, .arch = linker_arch = MPY_ARCH_RV32IMC,
                                 .arch_flags = MPY_ARCH_FLAG_ZCMP, .source_name = "m" };
    assert_ok(mpy_linker_new(&options, &linker, NULL));
    assert_ok(mpy_linker_add_header(linker, header, strlen(header), NULL));
    assert_ok(mpy_linker_add_qstr(linker, "zip", NULL));
    add(OBJECT({ { ".text", "8280" }, { ".bss", .zeros = 5 }, { ".comment", "ffff" } }, { ENTRY }));
    mpy_module *module;
    assert_ok(mpy_linker_link(linker, &module, NULL));
    free_linker(NULL);
    static capture file;
    assert_ok(mpy_module_write(module, capture_write, &file, NULL));
    assert_int_equal(file.size, 23);
    expect_bytes(file.text, "4d066f1f 02 0300 026d00 026100 824b 22 82800000 50 05 ff");
    mpy_module_free(module);
}

static void jumps_to_the_entry_point(void **state)
{
    static const struct {
        mpy_arch arch;
        uint32_t offset;
        const char *jump;
    } cases[] = {
        { MPY_ARCH_X64, 0, "cc" },
        { MPY_ARCH_X64, 127, "eb7f cc" },
        { MPY_ARCH_X86, 128, "e981000000 00 cc" },
        { MPY_ARCH_ARMV7M, 1, "ffe7 cc" },
        { MPY_ARCH_ARMV7M, 2049, "ffe3 cc" },
        { MPY_ARCH_ARMV7EMSP, 2051, "00f001bc cc" },
        { MPY_ARCH_ARMV6M, 2051, "01b5 00f002fc 01bd cc" },
        { MPY_ARCH_XTENSA, 0, "060000 00 cc" },
        { MPY_ARCH_XTENSAWIN, 8, "060200 00 cc" },
        { MPY_ARCH_RV32IMC, 2044, "fdaf cc" },
        { MPY_ARCH_RV64IMC, 2046, "971f0000 67806f80 cc" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        start(cases[i].arch,
              OBJECT({ { ".text", "cc", 3000, 2 } }, { { "mpy_init", 1, cases[i].offset } }));
        expect_module(0, cases[i].jump, NULL);
    }
}

static void finds_an_entry_point_that_is_not_in_the_first_section(void **state)
{
    start(MPY_ARCH_X64,
          OBJECT({ { ".text.a", "909090" }, { ".text.b", "c3" } }, { { "mpy_init", 2 } }));
    expect_module(0, "eb03 909090 c3", "10 ff");
}

static void sorts_the_table_and_joins_its_fix_ups(void **state)
{
    start(MPY_ARCH_X64,
          OBJECT({ { ".text", .zeros = 24,
                     .relocations = { { 0, 42, "y", -4 },
                                      { 4, 9, "x", -4 },
                                      { 8, 41, "mp_fun_table", -4 },
                                      { 12, 42, "y", -4 },
                                      { 16, 42, "rom", -4 },
                                      { 20, 42, "absent", -4 } } },
                   { ".bss", .zeros = 16 } },
                 { ENTRY, { "x", 2, 0 }, { "y", 2, 8 }, { "absent", .binding = WEAK } }));
    assert_ok(mpy_linker_add_symbol(linker, "rom", 0x1122334455, NULL));
    expect_module(0,
                  "2c000000 30000000 0c000000 20000000 0c000000 10000000"
                  "0000000000000000 5544332211000000 0000000000000000"
                  "0800000000000000 0000000000000000",
                  "50 10 1106 0b0c02 ff");
}

static void calls_the_runtime_through_stubs(void **state)
{
    start(MPY_ARCH_X64,
          OBJECT({ { ".text", "e800000000 e800000000",
                     .relocations = { { 1, 4, "memcpy", -4 }, { 6, 4, "memmove", -4 } } } },
                 { ENTRY }));
    expect_module(0, "e80b000000 e806000000 000000000000 909090909090 48b8 0000000000000000 ffe0",
                  "10 7906 ff");
    start(MPY_ARCH_ARMV6M, OBJECT({ { ".text", "fff7feff", 0, 2, { { 0, 10, "memset" } } } },
                                  { { "mpy_init", 1, 1 } }));
    expect_module(2, "00f001f8 0000 004b1847 00000000", "10 7706 ff");
}

static void links_x86_through_its_table(void **state)
{
    const elf_symbol thunk = { "__x86.get_pc_thunk.bx", 1, 12 };
    start(MPY_ARCH_X86, OBJECT({ { ".text", "02000000 00000000 01000000 c3",
                                   .relocations = { { 0, 10, "_GLOBAL_OFFSET_TABLE_" },
                                                    { 4, 43, "mp_fun_table" },
                                                    { 8, 9, "text" } } },
                                 { ".rodata", "6869" } },
                               { ENTRY, thunk, { "text", 2, 0, LOCAL } }));
    add(OBJECT({ { ".text", .zeros = 13 } }, { thunk }));
    expect_module(0, "1e000000 00000000 f2ffffff c3 6869", "10 110e ff");
}

static void links_thumb(void **state)
{
    start(MPY_ARCH_ARMV7M, OBJECT({ { ".text",
                                      "fff7feff fff7febf",
                                      16,
                                      4,
                                      { { 0, 10, "far" },
                                        { 4, 30, "far" },
                                        { 8, 3, "far" },
                                        { 12, 26, "far" },
                                        { 16, 96, "far" },
                                        { 20, 2, "far" } } } },
                                  { { "mpy_init", 1, 1 } }));
    add(OBJECT({ { ".text", "fff7feff", 0, 4096, { { 0, 10, "mpy_init" } } } },
               { { "far", 1, 1 } }));
    expect_module(4, "00f0fcff 00f0fabf f50f0000 00000000 f00f0000 01100000", "10 019002 010c ff");
    expect_module(4096, "fff700f8 01100000", NULL);
}

static void links_risc_v(void **state)
{
    start(MPY_ARCH_RV32IMC,
          OBJECT({ { ".text",
                     "6300b500 ef000000 97000000 e7800000 17050000 83250500 2320b500 01c1 01a0"
                     "37050000 83250500",
                     .relocations = { { 0, 16, "near" },
                                      { 4, 17, "near" },
                                      { 8, 19, "near" },
                                      { 24, 25, "high" },
                                      { 16, 23, "near", 0x1900 },
                                      { 20, 24, "high" },
                                      { 28, 44, "near" },
                                      { 30, 45, "near" },
                                      { 32, 26, "rom" },
                                      { 36, 27, "rom" } } },
                   { ".rodata", .zeros = 8,
                     .relocations = { { 0, 35, "near" }, { 0, 39, "high" }, { 4, 57, "high" } } },
                   { ".text.near", "8280" } },
                 { ENTRY, { "near", 3 }, { "high", 1, 16, LOCAL } }));
    static const char script[] = "/* rom = 0x1;\nrom = 0x2; */\nPROVIDE ( rom = 0x40001aBc ) ;\n";
    assert_ok(mpy_linker_add_script(linker, script, strlen(script), NULL));
    expect_module(0,
                  "6308b502 ef00c002 97000000 e7808002 17250000 83250592 2320b592 11c9 09a8"
                  "37250040 8325c5ab 20000000 e4ffffff",
                  "10 ff");
}

static void merges_the_literals_of_xtensa(void **state)
{
    const elf_section literals = { ".literal",
                                   "78563412 01000000 00000000",
                                   0,
                                   4,
                                   { { 4, 1, "text" }, { 8, 1, "mp_native_qstr_table", 6 } } };
    const elf_symbol pool = { "pool", 1, 0, LOCAL }, text = { "text", 3, 0, LOCAL };
    start(MPY_ARCH_XTENSAWIN,
          OBJECT({ literals,
                   { ".text",
                     "210000 210000 050000",
                     0,
                     4,
                     { { 0, 20, "pool", 0 }, { 3, 20, "pool", 4 }, { 6, 20, "other" } } },
                   { ".rodata", "616263" } },
                 { { "mpy_init", 2 }, pool, text }));
    add(OBJECT(
        { literals, { ".text", "210000", 0, 4, { { 0, 20, "pool", 4 } } }, { ".rodata", "6465" } },
        { { "other", 2 }, pool, text }));
    expect_module(
        0, "060400 00 06000000 01000000 04000000 78563412 21ffff 21fcff 450000 000000 21fbff",
        "30 05 6162636465 0d02 070402 ff");
}

static void add_member(byte_string *archive, const char *name, const elf_object *object)
{
    byte_string file;
    make_elf(&file, linker_arch, object);
    put_member(archive, name, file.bytes, file.size);
}

static void make_library(byte_string *archive)
{
    static const char names[] = "a_rather_long_member_name.o/\n";
    archive->size = 0;
    put_member(archive, "//", names, strlen(names));
    add_member(archive, "unused.o/", OBJECT({ { ".data", "01" } }, { { "unused", 1 } }));
    add_member(archive, "early.o/", OBJECT({ { ".text", "aa" } }, { { "first", 1 } }));
    add_member(archive, "second.o/", OBJECT({ { ".text", "cc" } }, { { "second", 1 } }));
    add_member(archive, "/0",
               OBJECT({ { ".text", "bb" } },
                      { { "first", 1 }, { "second" }, { "unused", .binding = WEAK } }));
}

static const elf_object user_of_library = {
    { { ".text", "00000000", .relocations = { { 0, 4, "first" } } } }, { ENTRY }
};

static void takes_only_the_members_that_are_needed(void **state)
{
    start(MPY_ARCH_X64, &user_of_library);
    expect_refusal(MPY_ERR_NOT_FOUND, "1.o: .text+0x0: first: undefined symbol");
    byte_string archive;
    make_library(&archive);
    assert_ok(mpy_linker_add_archive(linker, "lib.a", archive.bytes, archive.size, NULL));
    archive.size = 0;
    add_member(&archive, "late.o/", OBJECT({ { ".text", "dd" } }, { { "first", 1 } }));
    assert_ok(mpy_linker_add_archive(linker, "late.a", archive.bytes, archive.size, NULL));
    expect_module(0, "04000000 bb cc 0000", "10 ff");

    static capture text;
    for (mpy_link_view view = 0; view <= MPY_LINK_VIEW_RELOCATIONS; view++)
        assert_ok(mpy_linker_show(linker, view, capture_write, &text, NULL));
    assert_contains(text.text, "text size:    8\n");
    assert_contains(text.text,
                    "code 00000004        1  lib.a(a_rather_long_member_name.o): .text\n");
    assert_contains(text.text, "code 00000000  type 4   first at code 00000004\n");
}

static void a_strong_definition_wins_over_a_weak_one(void **state)
{
    start(MPY_ARCH_X64, OBJECT({ { ".text", "00000000 aa", .relocations = { { 0, 2, "f" } } } },
                               { ENTRY, { "f", 1, 4, WEAK } }));
    expect_module(0, "04000000", NULL);
    add(OBJECT({ { ".text", "bb" } }, { { "f", 1 } }));
    expect_module(0, "05000000", NULL);
    add(OBJECT({ { ".text", "cc" } }, { { "f", 1 } }));
    expect_refusal(MPY_ERR_INCOMPATIBLE, "3.o: duplicate symbol: f is also defined in 2.o");
    assert_int_equal(mpy_linker_show(linker, 0, capture_write, NULL, NULL), MPY_ERR_INVALID);
}

static void a_refusal_names_the_file_section_and_symbol(void **state)
{
    static const struct {
        mpy_arch arch;
        elf_relocation relocation;
        mpy_status status;
        const char *message;
    } cases[] = {
        { MPY_ARCH_X64,
          { 4, 10, "v" },
          MPY_ERR_INCOMPATIBLE,
          "v: unsupported relocation of type 10" },
        { MPY_ARCH_X64, { 4, 2, "v" }, MPY_ERR_INCOMPATIBLE, "v: a variable cannot be static" },
        { MPY_ARCH_X86, { 4, 9, "v" }, MPY_ERR_INCOMPATIBLE, "v: a variable cannot be static" },
        { MPY_ARCH_RV32IMC,
          { 4, 23, "v" },
          MPY_ERR_INCOMPATIBLE,
          "v: a variable cannot be static" },
        { MPY_ARCH_RV32IMC, { 4, 26, "v" }, MPY_ERR_INCOMPATIBLE, "v: its address is not known" },
        { MPY_ARCH_RV64IMC, { 4, 29, "v" }, MPY_ERR_INCOMPATIBLE, "v: thread-local" },
        { MPY_ARCH_RV32IMC,
          { 4, 24, "mpy_init" },
          MPY_ERR_DAMAGED,
          "mpy_init: the relocation has no high" },
        { MPY_ARCH_RV32IMC,
          { 4, 44, "mpy_init", 260 },
          MPY_ERR_RANGE,
          "mpy_init: it is too far away" },
        { MPY_ARCH_RV32IMC,
          { 4, 17, "mpy_init", 1 },
          MPY_ERR_RANGE,
          "mpy_init: it is not aligned" },
        { MPY_ARCH_X64,
          { 4, 4, "mp_fun_table" },
          MPY_ERR_INCOMPATIBLE,
          "mp_fun_table: it is outside" },
        { MPY_ARCH_X64, { 4, 42, "common" }, MPY_ERR_INCOMPATIBLE, "common: a common symbol" },
        { MPY_ARCH_X64,
          { 4, 42, "odd" },
          MPY_ERR_INCOMPATIBLE,
          "odd: its section, .sdata, has no place" },
        { MPY_ARCH_X64, { 4, 1, "v" }, MPY_ERR_INCOMPATIBLE, "v: a pointer must be aligned" },
        { MPY_ARCH_ARMV7M,
          { 10, 3, "mpy_init" },
          MPY_ERR_DAMAGED,
          "mpy_init: the relocation is outside" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        start(cases[i].arch,
              OBJECT({ { ".text", NULL, 12, 4, { cases[i].relocation } },
                       { ".bss", "00" },
                       { ".sdata", "01" } },
                     { ENTRY, { "v", 2 }, { "common", COMMON_SECTION }, { "odd", 3 } }));
        char message[100];
        (void)snprintf(message, sizeof message, "1.o: .text+0x%x: %s",
                       (unsigned)cases[i].relocation.offset, cases[i].message);
        expect_refusal(cases[i].status, message);
    }
}

static void refuses_what_a_module_cannot_hold(void **state)
{
    start(MPY_ARCH_X64,
          OBJECT({ { ".text", "c3" }, { ".data", "07" } }, { ENTRY, { "count", 2 } }));
    expect_refusal(MPY_ERR_INCOMPATIBLE, "1.o: .data is not empty: count has an initial value");
    start(MPY_ARCH_X64, OBJECT({ { ".text", "c3" } }));
    expect_refusal(MPY_ERR_NOT_FOUND, "mpy_init");
    start(MPY_ARCH_X64, OBJECT({ { ".rodata", "c3" } }, { ENTRY }));
    expect_refusal(MPY_ERR_INCOMPATIBLE, "1.o: mpy_init is not a function");
    start(MPY_ARCH_X64, OBJECT({ { ".text", "c3" }, { ".text.b", "c3", 0, 1 << 26 } }, { ENTRY }));
    expect_refusal(MPY_ERR_RANGE, "1.o: .text.b makes the module larger");
}

static void refuses_bad_inputs_and_keeps_the_others(void **state)
{
    start(MPY_ARCH_ARMV6M, OBJECT({ { ".text", NULL, 4, 4, { { 0, 2, "a" } } } }, { ENTRY }));
    byte_string file;
    mpy_error *error;
    make_elf(&file, MPY_ARCH_X64, &user_of_library);
    mpy_status status = mpy_linker_add_object(linker, "x.o", file.bytes, file.size, &error);
    assert_string_equal(mpy_error_file(error), "x.o");
    expect_error(status, error, MPY_ERR_INCOMPATIBLE, "x.o: incompatible arch");
    status = mpy_linker_add_archive(linker, "x.a", "!<thin>\n", 8, &error);
    expect_error(status, error, MPY_ERR_INCOMPATIBLE, "x.a: a thin archive");
    status = mpy_linker_add_qstr(linker, "\xff", &error);
    expect_error(status, error, MPY_ERR_INVALID, "not UTF-8");
    static const char script[] = "a = 0x10;\nb = 0x100000000;";
    status = mpy_linker_add_script(linker, script, strlen(script), &error);
    expect_error(status, error, MPY_ERR_RANGE, "the address of b");
    expect_refusal(MPY_ERR_NOT_FOUND, "a: undefined symbol");
    assert_ok(mpy_linker_add_script(linker,
                                    "\xEF\xBB\xBF"
                                    "a\t= 0x10;\r\n",
                                    14, NULL));
    expect_module(0, "10000000", "10 ff");
}

static void refuses_misuse(void **state)
{
    mpy_link_options options = { sizeof options, .arch = MPY_ARCH_ARMV6 };
    assert_int_equal(mpy_linker_new(&options, &linker, NULL), MPY_ERR_INVALID);
    options = (mpy_link_options){ sizeof options, .arch_flags = 1 };
    assert_int_equal(mpy_linker_new(&options, &linker, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_linker_new(NULL, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_linker_add_qstr(NULL, "a", NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_link_preprocess("", 0, NULL, NULL, NULL, NULL), MPY_ERR_INVALID);
    assert_ok(mpy_linker_new(NULL, &linker, NULL));
    assert_int_equal(mpy_linker_add_object(linker, "a", NULL, 1, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_linker_add_object(linker, "a", NULL, 0, NULL), MPY_ERR_DAMAGED);
    assert_int_equal(mpy_linker_link(linker, NULL, NULL), MPY_ERR_INVALID);
}

static void every_truncation_is_damage(void **state)
{
    start(MPY_ARCH_X64, NULL);
    byte_string file, archive = { .size = 0 };
    make_elf(&file, MPY_ARCH_X64, &user_of_library);
    for (size_t size = 0; size < file.size; size++)
        assert_int_equal(mpy_linker_add_object(linker, "a", file.bytes, size, NULL),
                         MPY_ERR_DAMAGED);
    put_member(&archive, "a.o/", file.bytes, file.size);
    for (size_t size = 9; size < 68 + file.size; size++)
        assert_int_equal(mpy_linker_add_archive(linker, "a", archive.bytes, size, NULL),
                         MPY_ERR_DAMAGED);
}

static void numbers_the_qstrs_of_the_sources(void **state)
{
    static const char sources[] =
        "f(MP_QSTR_b, MP_QSTR_zip); /* MP_QSTR_B_2 */ MP_QSTR__star_ MP_QSTR_b";
    static capture header;
    assert_ok(mpy_link_preprocess(sources, strlen(sources), NULL, capture_write, &header, NULL));
    assert_contains(header.text, "mp_off_t;\n#define MP_QSTR_ (1)\n");
    assert_contains(header.text, "#define MP_QSTR__lt_module_gt_ (7)\n");
    assert_contains(header.text, "#define MP_QSTR_zip (165)\n"
                                 "#define MP_QSTR_B_2 (mp_native_qstr_table[1])\n"
                                 "#define MP_QSTR_b (mp_native_qstr_table[2])\n"
                                 "extern const uint16_t mp_native_qstr_table[];\n");
}

static mpy_status use_everything(ledger *book, mpy_error **error)
{
    static capture text;
    byte_string file, archive;
    make_elf(&file, linker_arch = MPY_ARCH_X64, &user_of_library);
    make_library(&archive);
    mpy_link_options options = { sizeof options, ledger_allocate, book };
    mpy_module *module = NULL;
    text.size = 0;
    mpy_status status;
    (void)((status = mpy_link_preprocess("MP_QSTR_a", 9, &options, capture_write, &text, error)) ||
           (status = mpy_linker_new(&options, &linker, error)) ||
           (status = mpy_linker_add_header(linker, text.text, text.size, error)) ||
           (status = mpy_linker_add_script(linker, "a = 0x1;", 8, error)) ||
           (status = mpy_linker_add_object(linker, "a.o", file.bytes, file.size, error)) ||
           (status = mpy_linker_add_archive(linker, "a.a", archive.bytes, archive.size, error)) ||
           (status = mpy_linker_link(linker, &module, error)) ||
           (status = mpy_linker_show(linker, MPY_LINK_VIEW_MAP, capture_write, &text, error)) ||
           (status = mpy_linker_add_object(linker, "b.o", file.bytes, 70, error)));
    mpy_module_free(module);
    free_linker(NULL);
    return status;
}

static void survives_each_failed_allocation(void **state)
{
    mpy_status status = MPY_ERR_NOMEM;
    for (size_t first = 1; status == MPY_ERR_NOMEM; first++) {
        ledger book = { .fail_from = first };
        mpy_error *error;
        status = use_everything(&book, &error);
        assert_int_equal(mpy_error_status(error), status);
        mpy_error_free(error);
        assert_int_equal(book.bytes, 0);
    }
    assert_int_equal(status, MPY_ERR_DAMAGED);
}

#define TEST(name) cmocka_unit_test_teardown(name, free_linker)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(writes_the_whole_file),
        TEST(jumps_to_the_entry_point),
        TEST(finds_an_entry_point_that_is_not_in_the_first_section),
        TEST(sorts_the_table_and_joins_its_fix_ups),
        TEST(calls_the_runtime_through_stubs),
        TEST(links_x86_through_its_table),
        TEST(links_thumb),
        TEST(links_risc_v),
        TEST(merges_the_literals_of_xtensa),
        TEST(takes_only_the_members_that_are_needed),
        TEST(a_strong_definition_wins_over_a_weak_one),
        TEST(a_refusal_names_the_file_section_and_symbol),
        TEST(refuses_what_a_module_cannot_hold),
        TEST(refuses_bad_inputs_and_keeps_the_others),
        TEST(refuses_misuse),
        TEST(every_truncation_is_damage),
        TEST(numbers_the_qstrs_of_the_sources),
        TEST(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
