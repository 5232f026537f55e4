/* mpy_compile(): its bytes, options, diagnostics, limits, and conduct when memory runs out. */
#include "ledger.h"

#include <libmpy/compile.h>

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define OPTIONS(...) (&(mpy_compile_options){ .size = sizeof(mpy_compile_options), __VA_ARGS__ })

static const char rich_source[] =
    "import os.path as p\n"
    "from . import a, b as c\n"
    "_SIZE = const(1 << 70)\n"
    "@a.b(1)\n"
    "class A(c, *a):\n"
    "    async def f(self, x=1.5, *y, z=(2j, b'', _SIZE), **k):\n"
    "        async with x as y, z:\n"
    "            async for i in y:\n"
    "                try:\n"
    "                    return f'{i!r:{x}}', t'{i=}', [*y]\n"
    "                except a as e:\n"
    "                    continue\n"
    "                finally:\n"
    "                    del x.y, z[1:2]\n"
    "        return lambda: {j: x for j in super().f() if 1 < j < 9}\n";

static void compile_to(capture *output, const char *source, const mpy_compile_options *options)
{
    mpy_module *module;
    mpy_error *error;
    if (mpy_compile(source, strlen(source), options, &module, &error) != MPY_OK)
        fail_msg("%s", mpy_error_report(error));
    assert_null(error);
    assert_ok(mpy_module_verify(module, NULL));
    output->size = 0;
    assert_ok(mpy_module_write(module, capture_write, output, NULL));
    mpy_module_free(module);
}

static void assert_same_code(const char *source, const mpy_compile_options *options,
                             const char *other, const mpy_compile_options *other_options)
{
    static capture first, second;
    compile_to(&first, source, options);
    compile_to(&second, other, other_options);
    if (first.size != second.size || memcmp(first.text, second.text, first.size) != 0)
        fail_msg("\"%s\" and \"%s\" differ", source, other);
}

static mpy_error *refusal(const char *source, const mpy_compile_options *options)
{
    mpy_module *module;
    mpy_error *error;
    if (mpy_compile(source, strlen(source), options, &module, &error) != MPY_ERR_SYNTAX)
        fail_msg("\"%.200s\" was not refused", source);
    assert_null(module);
    return error;
}

static void assert_refused(const char *source, const mpy_compile_options *options, const char *part)
{
    mpy_error *error = refusal(source, options);
    assert_contains(mpy_error_report(error), part);
    mpy_error_free(error);
}

/* `head`, then `item` so many times, then `tail`. `item` may print its index twice. */
static char *repeated(const char *head, const char *item, int count, const char *tail)
{
    char *text = malloc(strlen(head) + (strlen(item) + 20) * (size_t)count + strlen(tail) + 1);
    char *end = text + sprintf(text, "%s", head);
    for (int i = 0; i < count; i++)
        end += sprintf(end, item, i, i);
    sprintf(end, "%s", tail);
    return text;
}

static void writes_the_bytes_of_mpy_cross(void **state)
{
    static const char expected[] = "M\x06\x00\x1f\x05\x01\x0a"
                                   "ex.py\0\x0f\x02"
                                   "f\0\x02"
                                   "a\0\x02"
                                   "b\0\x08\x03"
                                   "1.5\x6c\x08\x02\x01\x82\x2a\x01\x53\x33\x00\x16\x02\x51\x63\x01"
                                   "\x60\x9a\x01\x08\x02\x03\x04\x20\xb0\x23\x00\xf2\x63";
    static capture output;
    compile_to(&output, "def f(a, b=2):\n    return a + 1.5\n", OPTIONS(.path = "ex.py"));
    assert_int_equal(output.size, sizeof expected - 1);
    assert_memory_equal(output.text, expected, output.size);
}

static void spells_floats_as_mpy_cross_does(void **state)
{
    static const char *const cases[][2] = {
        { "x=1.1", "1.1" },
        { "x=9.3", "9.300000000000001" },
        { "x=0.07", "0.07000000000000001" },
        { "x=1e15", "1000000000000000.0" },
        { "x=1e16", "1e+16" },
        { "x=-1e-5", "-1e-05" },
        { "x=1e-310", "0.999999999999997e-310" },
        { "x=5e-324", "4.940656458412465e-324" },
        { "x=1.0j", "1j" },
        { "x=-0.0", "-0.0" },
        { "x=1e999", "inf" },
        { "x=-math.nan", "nan" },
    };
    static capture output;
    for (size_t i = 0; i < COUNT(cases); i++) {
        compile_to(&output, cases[i][0], OPTIONS(.path = ""));
        /* After the header, two counts, three qstrs and the tag. */
        const char *spelling = output.text + 4 + 2 + 5 + 1;
        assert_int_equal(spelling[0], strlen(cases[i][1]));
        assert_memory_equal(spelling + 1, cases[i][1], strlen(cases[i][1]));
    }
}

static void folds_constants(void **state)
{
    static const char *const cases[][2] = {
        { "x = 1 + 2 * 3 - (7 // -2) % 5", "x = 6" },
        { "x = (0xF0 | 3) ^ ~1 & 0b111 << 1 >> 1", "x = 245" },
        { "x = 2**64 - 1", "x = 18_446_744_073_709_551_615" },
        { "x = (-1) ** (2**70 + 1)", "x = -1" },
        { "x = 7 / 2, -7.5 // 2, -7.5 % 2, 2 ** -1, 1.5 * 2 - 1 + 1", "x = 3.5, -4.0, .5, .5, 3." },
        { "x = 0 or '' or y and 1 and z", "x = y and z" },
        { "x = not (), not b'a', not 0.0", "x = True, False, True" },
        { "_A = const(2); x = _A + 1", "x = 3" },
        { "'docstring'; x = 'a' \"b\" '''\\x63\\144\\u0065'''", "x = 'abcde'" },
        { "x = f'{a!r:{b}}{{'", "x = '{!r:{}}{{'.format(a, b)" },
        { "x = t'a{b=}{{{c!s:>{d}}'",
          "x = __template__(('ab=', '{', ''), b, 'b', 'r', '', c, 'c', 's', f'>{d}')" },
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_same_code(cases[i][0], NULL, cases[i][1], NULL);
}

static void leaves_what_would_raise_to_run_time(void **state)
{
    static const char *const cases[] = {
        "1 // 0",  "1 / 0", "1.0 % 0",     "1 << -1",    "1 @ 2",      "1.5 | 1",  "~1.5",
        "0 ** -1", "-'a'",  "(-8) ** 0.5", "1 << 2**40", "3 ** 2**40", "True + 1",
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char source[64];
        snprintf(source, sizeof source, "A = const(%s)", cases[i]);
        assert_refused(source, NULL, "not a constant");
    }
}

static void reads_sources_however_they_were_saved(void **state)
{
    static const char *const sources[] = {
        "if a:\r\n  b = '''\r\n'''\r\n",
        "if a:\r  b = '''\r'''",
        "\xEF\xBB\xBFif a:\n  b = '''\n'''\n\n  ",
        "if a: # caf\xE9\n\tb = '''\n'''\f\n# end",
    };
    for (size_t i = 0; i < COUNT(sources); i++)
        assert_same_code(sources[i], NULL, "if a:\n  b = '''\n'''\n", NULL);
    mpy_module *module;
    assert_ok(mpy_compile(NULL, 0, NULL, &module, NULL));
    mpy_module_free(module);
}

static void options_take_effect(void **state)
{
    assert_same_code("assert a; x = __debug__", OPTIONS(.opt_level = 1), "x = False", NULL);
    assert_same_code("\n\nx = 1", OPTIONS(.opt_level = 3), "x = 1", NULL);
    assert_same_code("\n\nx = 1", OPTIONS(.flags = MPY_COMPILE_NO_SOURCE_LINES), "x = 1", NULL);
    assert_same_code("x", OPTIONS(.path = "a.py", .source_name = "b.py"), "x",
                     OPTIONS(.path = "b.py"));
    assert_same_code("x", OPTIONS(.arch = MPY_ARCH_X64), "x", OPTIONS(.path = "<stdin>"));
    static capture output;
    compile_to(&output, "x = -128; y = 128", OPTIONS(.small_int_bits = 8));
    assert_memory_equal(output.text, "M\x06\x00\x08\x04\x01", 6);
}

static void refuses_misuse(void **state)
{
    const mpy_compile_options *const cases[] = {
        &(mpy_compile_options){ 0 },
        OPTIONS(.flags = 1U << 20),
        OPTIONS(.small_int_bits = 65),
        OPTIONS(.arch = 99),
        OPTIONS(.emit = MPY_CODE_ASM, .arch = MPY_ARCH_X64),
        OPTIONS(.emit = MPY_CODE_NATIVE),
        OPTIONS(.emit = MPY_CODE_VIPER, .arch = MPY_ARCH_RV64IMC),
        OPTIONS(.arch = MPY_ARCH_X64, .arch_flags = MPY_ARCH_FLAG_ZBA),
    };
    mpy_module *module;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_int_equal(mpy_compile("", 0, cases[i], &module, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_compile(NULL, 1, NULL, &module, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_compile("", 0, NULL, NULL, NULL), MPY_ERR_INVALID);
}

static void an_error_is_data_and_a_report(void **state)
{
    mpy_error *error = refusal("x = 1\r\nif x:\r\n\t'é'; f() = 2\r\n", OPTIONS(.path = "a.py"));
    assert_string_equal(mpy_error_kind(error), "SyntaxError");
    assert_string_equal(mpy_error_file(error), "a.py");
    assert_int_equal(mpy_error_column(error), 7);
    assert_int_equal(mpy_error_end_column(error), 10);
    assert_string_equal(mpy_error_report(error), "  File \"a.py\", line 3\n"
                                                 "    'é'; f() = 2\n"
                                                 "         ^^^\n"
                                                 "SyntaxError: can't assign to expression\n");
    mpy_error_free(error);
}

static void a_report_is_short_and_safe_for_a_terminal(void **state)
{
    char *source = repeated("x = '\x1b[2J", "é", 5000, "\x1b' $ ");
    mpy_error *error = refusal(source, OPTIONS(.path = "\x1b[2J.py"));
    assert_null(strchr(mpy_error_report(error), '\x1b'));
    assert_in_range(strlen(mpy_error_report(error)), 100, 400);
    assert_int_equal(mpy_error_column(error), 5013);
    mpy_error_free(error);
    free(source);
}

static const struct {
    const char *source;
    uint32_t line, column;
    const char *message;
} faults[] = {
    { "if a\n  b", 1, 5, "expected ':', found the end of the line" },
    { "f(a b)", 1, 5, "expected ',' or ')', found 'b'" },
    { "[1 2]", 1, 4, "expected ',' or ']', found a literal" },
    { "x = = 1", 1, 5, "expected an expression, found '='" },
    { "else: pass", 1, 1, "expected a statement, found 'else'" },
    { "if a:\nb", 2, 1, "expected an indented block" },
    { "try: a\nb", 2, 1, "expected 'except' or 'finally'" },
    { "@a\nb", 2, 1, "expected 'def' or 'class'" },
    { "async x", 1, 7, "expected 'def'" },
    { "x = f(1,\ny = 2\nz = 3", 1, 6, "'(' was never closed" },
    { "x = [\n(1]", 2, 3, "']' does not close the '(' on line 2" },
    { "x = 1)", 1, 6, "unmatched ')'" },
    { "a\n b", 2, 2, "IndentationError: unexpected indent" },
    { "if a:\n  b\n c", 3, 2, "IndentationError: unindent doesn't match" },
    { "a \\ b", 1, 3, "a backslash must end its line" },
    { "a ? b", 1, 3, "invalid character '?'" },
    { "a \x01", 1, 3, "invalid character U+0001" },
    { "x = “a”", 1, 5, "invalid character U+201C" },
    { "x = 'caf\xE9'", 1, 9, "byte 0xe9 is not UTF-8" },
    { "x = 1, 'a long string: caf\xE9'", 1, 27, "byte 0xe9 is not UTF-8" },
    { "caf\xE9 = 1", 1, 4, "byte 0xe9 is not UTF-8" },
    { "\xFF\xFEx", 0, 0, "UTF-16" },
    { "x = 'a\n'", 1, 5, "string was never closed" },
    { "x = '''a\n\n", 1, 5, "string was never closed" },
    { "'\\x1'", 1, 2, "too few hexadecimal digits" },
    { "b'\\777'", 1, 3, "too large" },
    { "'\\N{DASH}'", 1, 2, "unknown Unicode character name" },
    { "'a' b'b'", 1, 5, "bytes and str" },
    { "'a' t'b'", 1, 5, "t-string cannot be joined" },
    { "f'{}'", 1, 1, "a field is empty" },
    { "f'{a'", 1, 1, "'{' in this string was never closed" },
    { "x = f'{a b}'", 1, 5, "found 'b'" },
    { "f'{a!b}'", 1, 6, "invalid conversion character" },
    { "t'}'", 1, 1, "a single '}'" },
    { "t'{a:'", 1, 1, "format spec was never closed" },
    { "x = 012", 1, 5, "cannot start with 0" },
    { "0b12", 1, 1, "integer with base 2" },
    { "1.2.3", 1, 1, "invalid syntax for number" },
    { "match a:\n  b", 2, 3, "expected 'case', found 'b'" },
    { "match a:\n  case b: c\n  case 1: d", 2, 8, "name capture 'b' makes remaining patterns" },
    { "match a:\n  case [b, b]: c", 2, 12, "multiple assignments to name 'b'" },
    { "match a:\n  case [b] | [c]: d", 2, 14, "bind different names" },
    { "match a:\n  case {1: _, 1.0: _}: b", 2, 15, "duplicate key (1.0)" },
    { "match a:\n  case f'{b}': c", 2, 8, "may only match literals" },
    { "A = const(1)\nmatch a:\n  case A: b", 3, 8, "would assign to a const()" },
    { "match = a b", 1, 11, "expected the end of the line" },
    { "print 'a'", 1, 1, "needs parentheses" },
    { "def f[T, T](): pass", 1, 10, "duplicate type parameter 'T'" },
    { "type A[T = int, U] = T", 1, 17, "non-default type parameter 'U' follows" },
    { "try: a\nexcept* b: c", 2, 7, "'except*' is not supported" },
    { "try: a\nexcept b, c as d: e", 2, 8, "must be parenthesized" },
    { "[a async for a in b]", 1, 2, "outside of an asynchronous function" },
    { "(a async for a in b)", 1, 2, "not supported on a board" },
    { "def f(): [(yield) for a in b]", 1, 12, "'yield' inside list comprehension" },
    { "[*a for a in b]", 1, 2, "can't unpack in a comprehension" },
    { "with (a as b).c: pass", 1, 14, "expected ':'" },
    { "{1: 2, 3}", 1, 8, "expecting key:value for dict" },
    { "{1, 2: 3}", 1, 5, "expecting just a value for set" },
    { "def f(a=1, b): pass", 1, 12, "non-default argument follows" },
    { "def f(/): pass", 1, 7, "expected a parameter" },
    { "def f(**k, a): pass", 1, 12, "expected ')'" },
    { "def f(a, a): pass", 1, 10, "argument name reused" },
    { "f(k=1, a)", 1, 8, "positional arg after keyword arg" },
    { "f(**k, *a)", 1, 8, "* arg after **" },
    { "A = const(1)\nA = 2", 2, 1, "this name is a const()" },
    { "(a.b := 1)", 1, 2, "can't assign to expression" },
    { "del 1", 1, 5, "can't delete expression" },
    { "*a, *b = c", 1, 5, "multiple *x" },
    { "x = *a", 1, 5, "*x must be assignment target" },
    { "while a:\n  def f(): break", 2, 12, "outside loop" },
    { "return", 1, 1, "'return' outside function" },
    { "class A: yield", 1, 10, "'yield' outside function" },
    { "def f():\n  async with a: b", 2, 3, "outside async function" },
    { "def f(): from a import *", 1, 10, "not at module level" },
    { "def f(a): global a", 1, 18, "redefined as global: 'a'" },
    { "def f(a): nonlocal a", 1, 20, "redefined as nonlocal: 'a'" },
    { "def f(): nonlocal a", 1, 19, "no binding for nonlocal 'a'" },
    { "nonlocal a", 1, 10, "in outer code" },
    { "[a := 1 for a in b]", 1, 2, "redefined as global" },
    { "def f(): [a := 1 for a in b]", 1, 11, "redefined as nonlocal" },
    { "class A: [c := 1 for a in b]", 1, 11, "in a class body" },
    { "try: a\nexcept: b\nexcept c: d", 2, 1, "must be last" },
    { "def f(): super()", 1, 15, "can't find self" },
    { "@micropython.fast\ndef f(): pass", 1, 2, "invalid micropython decorator" },
    { "@micropython.viper\ndef f(): pass", 1, 2, "needs -march" },
};

static void errors_say_what_and_where(void **state)
{
    for (size_t i = 0; i < COUNT(faults); i++) {
        mpy_error *error = refusal(faults[i].source, NULL);
        assert_contains(mpy_error_report(error), faults[i].message);
        if (mpy_error_line(error) != faults[i].line || mpy_error_column(error) != faults[i].column)
            fail_msg("at column %u:\n%s", mpy_error_column(error), mpy_error_report(error));
        mpy_error_free(error);
    }
    mpy_module *module;
    assert_int_equal(mpy_compile("# \0", 3, NULL, &module, NULL), MPY_ERR_SYNTAX);
}

static void strict_refuses_each_extension(void **state)
{
    static const char *const sources[] = {
        "[*a]",
        "x = 1, *a",
        "{*a}",
        "async def f(): [await a async for a in b]",
        "k = const(1)\nf(k=k)",
        "a[*b]",
        "{**a}",
        "with (a as b, c): pass",
        "R'a'",
        "\xEF\xBB\xBFx",
        "@a[0]\ndef f(): pass",
        "f'{a = }'",
        "f'{\":\"}'",
        "lambda a, /: a",
        "t'a' t'b'",
        "del [a]",
        "[a := a for b in c]",
        "A = const(1,)",
        "b'\\N'",
        "match a:\n case 1: b",
        "try: a\nexcept b, c: d",
        "f'{a!a}'",
        "'\\N{SPACE}'",
        "a[b := 1]",
        "{a := 1}",
        "1if a else b",
        "1..real",
        "def f(*a: *b): c",
        "type A = int",
        "class A[T]: pass",
    };
    static capture output;
    for (size_t i = 0; i < COUNT(sources); i++) {
        compile_to(&output, sources[i], NULL);
        mpy_error_free(refusal(sources[i], OPTIONS(.flags = MPY_COMPILE_STRICT)));
    }
}

typedef struct pattern {
    const char *head, *item, *tail;
} pattern;

static void input_past_a_limit_is_refused(void **state)
{
    static const struct {
        pattern source;
        int count;
        const char *message;
    } cases[] = {
        { { "x = ", "(", "" }, 100000, "nested too deeply" },
        { { "x = ", "-", "a" }, 100000, "nested too deeply" },
        { { "x = ", "a ** ", "a" }, 100000, "nested too deeply" },
        { { "x = ", "lambda: ", "a" }, 300, "nested too deeply" },
        { { "with ", "a, ", "a: pass" }, 100000, "nested too deeply" },
        { { "[a", " for a in a", "]" }, 100000, "nested too deeply" },
        { { "for a in a:\n with ", "a, ", "a: break" }, 127, "nested too deeply" },
        { { "", "a", "" }, 256, "name too long" },
        { { "import a", ".a", "" }, 128, "name too long" },
        { { "1", "0", "" }, 1 << 20, "at most 1048576 digits" },
        { { "match a:\n case ", "[", "" }, 100000, "nested too deeply" },
        { { "match ", "f'{a!a:{", "" }, 100000, "nested too deeply" },
        { { "f(", "a, ", "*a)" }, 30, "too many args" },
        { { "", "a, ", "*a = b" }, 256, "targets on one side" },
        { { "def f(", "a%d, ", "b): lambda: b" }, 256, "at most 256 variables" },
        { { "if a:\n", " a = b + %d\n", "" }, 5000, "bytecode overflow" },
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        pattern parts = cases[i].source;
        char *source = repeated(parts.head, parts.item, cases[i].count, parts.tail);
        assert_refused(source, NULL, cases[i].message);
        free(source);
    }
    char *name = repeated("", "a", 256, "");
    assert_refused("", OPTIONS(.source_name = name), "name too long");
    free(name);
}

static void constants_cannot_grow_exponentially(void **state)
{
    char source[4096] = "_A0 = const((1, 1))\n";
    for (int i = 0; i < 60; i++)
        sprintf(source + strlen(source), "_A%d = const((_A%d, _A%d))\n", i + 1, i, i);
    sprintf(source + strlen(source), "x = _A60");
    assert_refused(source, NULL, "constants of this file are too large");
}

static size_t peak_bytes(pattern parts, int count)
{
    ledger book = { 0 };
    mpy_module *module;
    char *source = repeated(parts.head, parts.item, count, parts.tail);
    assert_ok(mpy_compile(source, strlen(source),
                          OPTIONS(.allocate = ledger_allocate, .allocate_userdata = &book), &module,
                          NULL));
    mpy_module_free(module);
    free(source);
    return book.peak_bytes;
}

static void long_flat_input_takes_no_stack_and_linear_memory(void **state)
{
    static const pattern patterns[] = {
        { "x = a", " + a", "" },
        { "x = 1", " + 1", "" },
        { "x = a", ".b()", "" },
        { "x = ''", " 'text'", "" },
        { "f(", "a, ", ")" },
        { "f(", "k%d=%d, ", ")" },
        { "x = f'", "{a!a}{b()}", "'" },
        { "x = [", "%d.5, 'a long string %d', ", "]" },
        { "x = (", "(%d, %d), ", ")" },
        { "", "name%d = %d\n", "" },
        { "", "def f%d(a): return lambda: a + g%d\n", "" },
        { "def f(a):\n if a: return\n", " elif a == %d: return %d\n", "" },
    };
    for (size_t i = 0; i < COUNT(patterns); i++)
        assert_in_range(peak_bytes(patterns[i], 50000), 0, 20 * peak_bytes(patterns[i], 5000));
}

static void sweep_allocation_failures(const char *source, mpy_status expected)
{
    for (size_t failing = 1;; failing++) {
        ledger book = { .fail_from = failing };
        mpy_module *module;
        mpy_error *error;
        mpy_status status = mpy_compile(
            source, strlen(source),
            OPTIONS(.allocate = ledger_allocate, .allocate_userdata = &book), &module, &error);
        assert_int_equal(status, book.requests < failing ? expected : MPY_ERR_NOMEM);
        assert_int_equal(mpy_error_status(error), status);
        assert_int_equal(module != NULL, status == MPY_OK);
        mpy_module_free(module);
        mpy_error_free(error);
        assert_int_equal(book.bytes, 0);
        if (status != MPY_ERR_NOMEM)
            return;
    }
}

static void every_allocation_may_fail(void **state)
{
    char *source = repeated("", "def f%d(a, b): return a + %d.5\n", 300, rich_source);
    sweep_allocation_failures(source, MPY_OK);
    sweep_allocation_failures("x = (1 2)", MPY_ERR_SYNTAX);
    free(source);
}

static void every_prefix_of_a_source_compiles_or_is_refused(void **state)
{
    for (size_t size = 0; size < sizeof rich_source; size++) {
        mpy_module *module;
        mpy_status status = mpy_compile(rich_source, size, NULL, &module, NULL);
        assert_int_equal(module ? mpy_module_verify(module, NULL) : status,
                         module ? MPY_OK : MPY_ERR_SYNTAX);
        mpy_module_free(module);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_the_bytes_of_mpy_cross),
        cmocka_unit_test(spells_floats_as_mpy_cross_does),
        cmocka_unit_test(folds_constants),
        cmocka_unit_test(leaves_what_would_raise_to_run_time),
        cmocka_unit_test(reads_sources_however_they_were_saved),
        cmocka_unit_test(options_take_effect),
        cmocka_unit_test(refuses_misuse),
        cmocka_unit_test(an_error_is_data_and_a_report),
        cmocka_unit_test(a_report_is_short_and_safe_for_a_terminal),
        cmocka_unit_test(errors_say_what_and_where),
        cmocka_unit_test(strict_refuses_each_extension),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(constants_cannot_grow_exponentially),
        cmocka_unit_test(long_flat_input_takes_no_stack_and_linear_memory),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(every_prefix_of_a_source_compiles_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
