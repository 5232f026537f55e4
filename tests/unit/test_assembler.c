/* Inline assembler where it departs from mpy-cross. tests/reference checks where it does not. */
#include <libmpy/compile.h>
#include <libmpy/inspect.h>

#include <stdio.h>

#include "ledger.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define THUMB MPY_ARCH_ARMV7EMSP
#define XTENSA MPY_ARCH_XTENSAWIN
#define RV32 MPY_ARCH_RV32IMC

/* The body starts on line 3, at column 2. */
static mpy_status assemble(const char *body, mpy_compile_options options, capture *file,
                           mpy_error **error)
{
    char source[400];
    snprintf(source, sizeof source, "@micropython.asm_thumb\ndef f() -> uint:\n %s\n", body);
    options.size = sizeof options;
    options.arch_flags = options.arch == RV32 ? MPY_ARCH_FLAG_ZCMP : 0;
    mpy_module *module;
    mpy_status status = mpy_compile(source, strlen(source), &options, &module, error);
    if (status == MPY_OK && file)
        assert_ok(mpy_module_write(module, capture_write, file, NULL));
    mpy_module_free(module);
    return status;
}

/* `code` is the end of the body, in hex. After it come the epilogue and the file's last numbers. */
static void assert_ends_with(mpy_arch arch, const char *body, const char *code)
{
    static capture file;
    file.size = 0;
    assert_ok(assemble(body, (mpy_compile_options){ .arch = arch }, &file, NULL));
    size_t size = strlen(code) / 2, after = (arch == XTENSA ? 4 : 2) + 3;
    char found[100] = "";
    for (size_t i = 0; i < size; i++)
        sprintf(found + 2 * i, "%02x", (uint8_t)file.text[file.size - after - size + i]);
    if (strcmp(found, code) != 0)
        fail_msg("%s gives %s, not %s", body, found, code);
}

static void what_mpy_cross_encodes_wrongly_is_encoded_rightly(void **state)
{
    assert_ends_with(THUMB, "push({r8})", "4df8048d");
    assert_ends_with(THUMB, "pop({lr})", "5df804eb");
    assert_ends_with(THUMB, "data(9, -2, 1 << 70)", "feffffffffffffffff000000000000000040");
    assert_ends_with(XTENSA, "addi_n(a2, a3, -1)", "0b23");
    assert_ends_with(XTENSA, "call0(x); data(12, 0); label(x)", "c50000000000000000000000000000");
    assert_ends_with(XTENSA, "align(4); label(x); nop(); call0(x)", "f02000c5ffff");
    assert_ends_with(RV32, "mv(a0, zero)", "0145");
    assert_ends_with(RV32, "li(sp, 4096)", "37110000");
    assert_ends_with(RV32, "c_or(a2, a1); c_sub(a5, a4)", "4d8e998f");
    assert_ends_with(RV32, "cm_push({ra}, -16); cm_popret({ra, s0}, 48)", "46b85ebe");
}

static void what_mpy_cross_fails_on_is_assembled(void **state)
{
    assert_ends_with(THUMB, "vmov(lr, s0)", "10ee10ea");
    assert_ends_with(XTENSA, "label(a); beqz(a2, b); j(a); label(b)", "56220086000086fdff");
    assert_ends_with(XTENSA, "align(4); label(x); nop(); l32r(a2, x)", "f0200021ffff");
    assert_ends_with(RV32, "data(300, 0); c_beqz(a0, x); c_nop(); label(x)", "11c10100");
    assert_ends_with(RV32, "c_lw(a0, 124(a1)); c_sw(a0, 64(a1))", "e85da8c1");
    assert_ends_with(RV32, "c_lwsp(a0, 252); c_swsp(a0, 128)", "7e552ac1");
}

typedef struct refusal {
    mpy_arch arch;
    uint32_t column;
    const char *body;
    const char *message;
} refusal;

static void assert_refused(const refusal *cases, size_t count)
{
    for (const refusal *each = cases; each < cases + count; each++) {
        mpy_error *error;
        mpy_compile_options options = { .arch = each->arch };
        if (assemble(each->body, options, NULL, &error) != MPY_ERR_SYNTAX)
            fail_msg("not refused: %s", each->body);
        assert_contains(mpy_error_message(error), each->message);
        if (mpy_error_line(error) != 3 || mpy_error_column(error) != each->column)
            fail_msg("%s is refused at %u:%u", each->body, mpy_error_line(error),
                     mpy_error_column(error));
        mpy_error_free(error);
    }
}

static void what_has_no_right_encoding_is_refused(void **state)
{
    static const refusal cases[] = {
        { THUMB, 10, "mov(r0, 1 << 32)", "does not fit in 32 bits" },
        { THUMB, 2, "align(3)", "a power of two" },
        { THUMB, 2, "align(0)", "a power of two" },
        { THUMB, 2, "data(-1, 0)", "a size and the values" },
        { THUMB, 13, "data(1, 1, 256)", "does not fit" },
        { THUMB, 10, "data(1, -129)", "does not fit" },
        { THUMB, 2, "data(1 << 30, 0)", "too large" },
        { THUMB, 17, "ldrex(r0, [r1, 2])", "a multiple of 4" },
        { THUMB, 8, "cpsid(f)", "the flag i" },
        { THUMB, 14, "lsr(r0, r0, 0)", "from 1 to 31" },
        { THUMB, 4, "b(x); data(1, 0); label(x)", "a multiple of 2" },
        { THUMB, 8, "beq_w(x); data(1 << 20, 0); label(x)", "out of range" },
        { THUMB, 7, "movw(pc, 1)", "cannot use pc" },
        { THUMB, 11, "sdiv(r0, sp, r1)", "cannot use sp" },
        { THUMB, 7, "push({r0, sp})", "cannot use sp" },
        { THUMB, 7, "push({r0, pc})", "cannot use pc" },
        { THUMB, 6, "pop({lr, pc})", "both lr and pc" },
        { THUMB, 8, "strex(r0, r1, [r0, 0])", "a register of its own" },
        { XTENSA, 15, "l32i(a2, a3, 6)", "a multiple of 4" },
        { XTENSA, 17, "addi_n(a2, a3, 0)", "cannot use 0" },
        { XTENSA, 4, "j(x); data(1 << 18, 0); label(x)", "out of range" },
        { XTENSA, 29, "data(1 << 18, 0); movi(a2, 1)", "out of range" },
        { XTENSA, 8, "call0(x); nop_n(); label(x)", "a multiple of 4" },
        { RV32, 10, "lui(a0, 0xFFFFF000)", "from -524288 to 1048575" },
        { RV32, 13, "c_slli(a0, 0)", "from 1 to 31" },
        { RV32, 5, "li(zero, 1)", "from x1 to x31" },
        { RV32, 5, "mv(x0, a0)", "from x1 to x31" },
        { RV32, 12, "c_lw(a0, -4(a1))", "from 0 to 124" },
        { RV32, 13, "c_swsp(a0, -4)", "from 0 to 252" },
    };
    assert_refused(cases, COUNT(cases));
}

static void an_error_says_what_would_do(void **state)
{
    static const refusal cases[] = {
        { MPY_ARCH_ARMV6M, 2, "udiv(r0, r0, r1)", "'udiv' needs -march=armv7m" },
        { MPY_ARCH_ARMV6M, 7, "push({r8, r9})", "needs -march=armv7m or later for these" },
        { MPY_ARCH_ARMV7M, 2, "vneg(s0, s1)", "needs -march=armv7emsp" },
        { RV32, 2, "sh1add(a0, a0, a1)", "needs -march-flags=zba" },
        { THUMB, 6, "mov(r8, 1)", "a register from r0 to r7" },
        { THUMB, 10, "mov(r0, count)", "expects a register" },
        { THUMB, 10, "ldr(r0, [r1])", "an address of the form [a, b]" },
        { THUMB, 2, "frob(r0)", "unsupported Thumb instruction 'frob' with 1 arguments" },
        { THUMB, 4, "b(nowhere)", "label 'nowhere' not defined" },
        { RV32, 9, "lw(a0, a1)", "an address of the form 4(a0)" },
        { RV32, 9, "cm_pop({ra, s0-s10}, 0)", "where N is not 10" },
        { RV32, 16, "cm_mvsa01(s1, x9)", "two different registers" },
    };
    assert_refused(cases, COUNT(cases));
}

static void a_module_with_details_reads_back_and_verifies(void **state)
{
    static const uint32_t flags[] = { MPY_COMPILE_DEBUG_INFO, MPY_COMPILE_FOR_LIBMPY };
    static capture file;
    for (size_t i = 0; i < COUNT(flags); i++) {
        file.size = 0;
        mpy_compile_options options = { .arch = THUMB, .flags = flags[i] };
        assert_ok(assemble("'A docstring.'; nop()", options, &file, NULL));
        mpy_module *module;
        assert_ok(mpy_module_read(file.text, file.size, NULL, &module, NULL));
        assert_ok(mpy_module_verify(module, NULL));
        mpy_module_free(module);
    }
}

static void running_out_of_memory_leaks_nothing(void **state)
{
    static const struct {
        mpy_arch arch;
        mpy_status result;
        const char *body;
    } cases[] = {
        { THUMB, MPY_OK, "label(a); data(9000, 0); bl(a); align(32768); push({r0})" },
        { XTENSA, MPY_OK, "movi(a2, 1); data(40000, 0); beqz(a2, a); label(a)" },
        { RV32, MPY_ERR_SYNTAX, "lw(a0, (4).sp); data(70000, 0); c_j(nowhere)" },
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        mpy_status status = MPY_ERR_NOMEM;
        for (size_t failing = 1; status == MPY_ERR_NOMEM; failing++) {
            ledger book = { .fail_from = failing };
            mpy_compile_options options = { .arch = cases[i].arch,
                                            .allocate = ledger_allocate,
                                            .allocate_userdata = &book };
            mpy_error *error;
            status = assemble(cases[i].body, options, NULL, &error);
            mpy_error_free(error);
            assert_int_equal(book.bytes, 0);
        }
        assert_int_equal(status, cases[i].result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_mpy_cross_encodes_wrongly_is_encoded_rightly),
        cmocka_unit_test(what_mpy_cross_fails_on_is_assembled),
        cmocka_unit_test(what_has_no_right_encoding_is_refused),
        cmocka_unit_test(an_error_says_what_would_do),
        cmocka_unit_test(a_module_with_details_reads_back_and_verifies),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
