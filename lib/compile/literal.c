/* Making literals, and reading them from number tokens. */
#include "compile/literal.h"

#include "base/dialect.h"
#include "base/float_text.h"
#include "compile/constant/float_spelling.h"

#include <math.h>

enum { WIDEST_SMALL_INT = 63 };

static mpy__limb *allocate_limbs(mpy__bigint_context *context, size_t count)
{
    return mpy__scratch(((mpy__scratch_integers *)context)->compiler, count * sizeof(mpy__limb));
}

static void charge(mpy__bigint_context *context, size_t steps)
{
    mpy__compile_charge(((mpy__scratch_integers *)context)->compiler, steps);
}

static void check_stack(mpy__bigint_context *context, size_t bytes)
{
    mpy__compiler *compiler = ((mpy__scratch_integers *)context)->compiler;
    if ((uintptr_t)__builtin_frame_address(0) < compiler->stack_floor + bytes)
        mpy__fail_too_deep(compiler, (mpy__span){ 0 });
}

mpy__scratch_integers mpy__scratch_integers_of(mpy__compiler *compiler)
{
    return (mpy__scratch_integers){ { allocate_limbs, charge, check_stack }, compiler };
}

mpy__literal *mpy__keep_literal(mpy__compiler *compiler, mpy__literal *literal)
{
    if (literal->is_kept)
        return literal;
    mpy__literal *kept = mpy__scratch(compiler, sizeof *kept);
    *kept = *literal;
    kept->is_kept = true;
    if (kept->tag == MPY__CONSTANT_INT && kept->integer.size <= 1)
        kept->integer.limbs = &kept->only_limb;
    if (kept->tag == MPY__CONSTANT_TUPLE) {
        kept->nodes = NULL;
        kept->items = mpy__scratch(compiler, kept->count * sizeof *kept->items);
        for (uint32_t i = 0; i < kept->count; i++)
            kept->items[i] = mpy__keep_literal(compiler, literal->items[i]);
    }
    return kept;
}

mpy__literal *mpy__integer_literal(mpy__compiler *compiler, mpy__bigint value)
{
    mpy__literal *literal = mpy__literal_new(compiler, MPY__CONSTANT_INT);
    literal->integer = value;
    if (value.size <= 1) {
        literal->only_limb = value.size ? value.limbs[0] : 0;
        literal->integer.limbs = &literal->only_limb;
        uint32_t bits = MPY__MIN(compiler->options->small_int_bits, (uint32_t)WIDEST_SMALL_INT);
        literal->is_small = literal->only_limb < (UINT64_C(1) << (bits - 1)) + value.is_negative;
    }
    return literal;
}

mpy__literal *mpy__float_literal(mpy__compiler *compiler, double value)
{
    mpy__literal *literal = mpy__literal_new(compiler, MPY__CONSTANT_FLOAT);
    literal->number = value;
    /* A NaN is known by its address, which must then never change. */
    return isnan(value) ? mpy__keep_literal(compiler, literal) : literal;
}

bool mpy__literal_is_true(const mpy__literal *literal)
{
    switch (literal->tag) {
    case MPY__CONSTANT_NONE:
    case MPY__CONSTANT_FALSE:
        return false;
    case MPY__CONSTANT_STR:
    case MPY__CONSTANT_BYTES:
        return literal->text.size != 0;
    case MPY__CONSTANT_INT:
        return literal->integer.size != 0;
    case MPY__CONSTANT_FLOAT:
    case MPY__CONSTANT_COMPLEX:
        return literal->number != 0;
    case MPY__CONSTANT_TUPLE:
        return literal->count != 0;
    default:
        return true;
    }
}

/* mpy-cross ignores them wherever they stand. */
static mpy__text without_underscores(mpy__compiler *compiler, mpy__text text)
{
    if (!memchr(text.bytes, '_', text.size))
        return text;
    char *kept = mpy__scratch(compiler, text.size);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++)
        if (text.bytes[i] != '_')
            kept[size++] = text.bytes[i];
    return (mpy__text){ kept, size };
}

static size_t count_digits(mpy__text text, unsigned base)
{
    size_t count = 0;
    while (count < text.size && mpy__digit_value(text.bytes[count]) < base)
        count++;
    return count;
}

/* The base that a prefix selects, or 0. */
static unsigned prefix_base(mpy__text text)
{
    if (text.size < 2 || text.bytes[0] != '0')
        return 0;
    char letter = (char)(text.bytes[1] | 0x20);
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
}

static mpy__literal *read_integer(mpy__compiler *compiler, mpy__text digits, unsigned base,
                                  mpy__span where)
{
    if (digits.size == 0 || count_digits(digits, base) != digits.size)
        mpy__syntax_error(compiler, where, "invalid syntax for integer with base %u", base);
    if (digits.size > MPY__LITERAL_MAX_BITS / 4)
        mpy__syntax_error(compiler, where, "an integer may have at most %d digits",
                          MPY__LITERAL_MAX_BITS / 4);
    mpy__scratch_integers integers = mpy__scratch_integers_of(compiler);
    return mpy__integer_literal(compiler, mpy__bigint_read(&integers.context, digits, base));
}

static mpy__literal *read_decimal(mpy__compiler *compiler, mpy__text digits, mpy__span where)
{
    mpy__literal *literal = read_integer(compiler, digits, 10, where);
    if (digits.bytes[0] == '0' && literal->integer.size != 0)
        mpy__syntax_error(compiler, where,
                          "a decimal integer cannot start with 0; write 0o before an octal one");
    return literal;
}

/* mpy-cross reads `1e+j` as `1j`. */
static mpy__text without_empty_exponent(mpy__text text)
{
    text.size -= text.bytes[text.size - 1] == '+' || text.bytes[text.size - 1] == '-';
    text.size -= (text.bytes[text.size - 1] | 0x20) == 'e';
    return text;
}

static mpy__literal *read_float(mpy__compiler *compiler, mpy__text text, mpy__span where)
{
    bool imaginary = (text.bytes[text.size - 1] | 0x20) == 'j';
    text.size -= imaginary;
    if (imaginary)
        text = without_empty_exponent(text);
    double value;
    if (mpy__float_read(text, &value) != text.size)
        mpy__syntax_error(compiler, where, "invalid syntax for number");
    if (!compiler->follows_cpython)
        value = mpy__read_float_as_mpy_cross(text);
    mpy__literal *literal = mpy__float_literal(compiler, value);
    if (imaginary)
        literal->tag = MPY__CONSTANT_COMPLEX;
    return literal;
}

/* In Python an underscore stands before a digit, and after another or a prefix. */
static void check_underscores(mpy__compiler *compiler, mpy__text text, mpy__span where)
{
    unsigned prefix = prefix_base(text), base = prefix ? prefix : 10;
    for (size_t i = 1; i < text.size; i++) {
        bool follows_digit = mpy__digit_value(text.bytes[i - 1]) < base || (prefix && i == 2);
        bool leads_digit = i + 1 < text.size && mpy__digit_value(text.bytes[i + 1]) < base;
        if (text.bytes[i] == '_' && !(follows_digit && leads_digit))
            mpy__syntax_error(compiler, where, "an underscore in a number must be between digits");
    }
}

/* Reads a decimal or hexadecimal integer of a few digits, as most numbers are. NULL for others. */
static mpy__literal *read_short_integer(mpy__compiler *compiler, mpy__text text)
{
    enum { MOST_BYTES = 16 };
    bool is_hex = text.size > 2 && prefix_base(text) == 16;
    if (text.size > MOST_BYTES || (text.bytes[0] == '0' && text.size > 1 && !is_hex))
        return NULL;
    unsigned base = is_hex ? 16 : 10;
    int64_t value = 0;
    for (size_t i = is_hex ? 2 : 0; i < text.size; i++) {
        unsigned digit = mpy__digit_value(text.bytes[i]);
        if (digit >= base)
            return NULL;
        value = value * base + digit;
    }
    mpy__limb limb;
    return mpy__integer_literal(compiler, mpy__bigint_of(value, &limb));
}

static MPY__NOINLINE mpy__literal *read_any_number(mpy__compiler *compiler, mpy__text text,
                                                   mpy__span where)
{
    if (count_digits(text, 10) != text.size) {
        if (mpy__dialect_checks_underscores(compiler->options->dialect))
            check_underscores(compiler, text, where);
        text = without_underscores(compiler, text);
    }
    if (count_digits(text, 10) == text.size)
        return read_decimal(compiler, text, where);
    unsigned base = prefix_base(text);
    if (base != 0)
        return read_integer(compiler, (mpy__text){ text.bytes + 2, text.size - 2 }, base, where);
    return read_float(compiler, text, where);
}

mpy__literal *mpy__read_number(mpy__compiler *compiler, mpy__text text, mpy__span where)
{
    mpy__literal *literal = read_short_integer(compiler, text);
    return literal ? literal : read_any_number(compiler, text, where);
}
