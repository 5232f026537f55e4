/* Numbers as text: their digits, and all that a format specification can ask of them. */
#include "base/float_text.h"
#include "base/utf8.h"
#include "object/number/number.h"
#include "object/text/format.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { DEFAULT_PRECISION = 6 };

void mpy__write_digits(mpy__writer *out, mpy__bigint value, unsigned base)
{
    if (base == 10 && value.size <= 1) {
        char text[MPY__INT64_DIGITS];
        char *end = text + sizeof text;
        const char *start = mpy__decimal_digits_before(end, value.size ? value.limbs[0] : 0);
        mpy__write(out, (mpy__text){ start, (size_t)(end - start) });
        return;
    }
    size_t room = mpy__bigint_digit_bound(value, base);
    if (base == 10) /* First by a low estimate, to refuse before the work is done. */
        mpy__check_digit_count(out->vm, mpy__bigint_bit_length(value) * 3 / 10, false);
    char *digits = mpy__writer_extend(out, room);
    size_t count = mpy__bigint_write(MPY__INT_CONTEXT(out->vm), value, base, digits);
    out->size -= room - count;
    if (base == 10)
        mpy__check_digit_count(out->vm, count, false);
}

void mpy__write_hex_float(mpy__writer *out, double number)
{
    if (signbit(number) && !isnan(number))
        mpy__write_byte(out, '-');
    if (number == 0 || !isfinite(number)) {
        mpy__write_string(out, number == 0 ? "0x0.0p+0" : isnan(number) ? "nan" : "inf");
        return;
    }
    int exponent = MPY__MAX(ilogb(number), DBL_MIN_EXP - 1);
    uint64_t mantissa = (uint64_t)ldexp(fabs(number), DBL_MANT_DIG - 1 - exponent);
    uint64_t unit = (uint64_t)1 << (DBL_MANT_DIG - 1);
    mpy__write_format(out, "0x%d.%013" PRIx64 "p%+d", mantissa >= unit, mantissa % unit, exponent);
}

static MPY__RAISES void raise_bad_spec(mpy_vm *vm, const char *message)
{
    mpy__raise(vm, &mpy__type_ValueError, "%s", message);
}

static MPY__RAISES void raise_bad_grouping(mpy_vm *vm, const mpy__format_spec *spec)
{
    mpy__raise(vm, &mpy__type_ValueError, "Cannot specify '%c' with '%c'.",
               spec->grouping ? spec->grouping : spec->fraction_grouping, spec->type);
}

static void write_sign(mpy__writer *out, bool is_negative, char sign)
{
    if (is_negative)
        mpy__write_byte(out, '-');
    else if (sign == '+' || sign == ' ')
        mpy__write_byte(out, sign);
}

static void make_upper_case(mpy__writer *out, size_t start)
{
    for (size_t i = start; i < out->size; i++) {
        mpy__pace(out->vm, i);
        if (out->bytes[i] >= 'a')
            out->bytes[i] -= 'a' - 'A';
    }
}

/* The digits before any point, among what has been written. */
typedef struct digit_run {
    size_t start;
    size_t count;
    size_t group; /* So many go between separators. */
} digit_run;

/* Adds separators, if `separator` is not 0, and zeros in front to reach `least_size` bytes. */
static void spread_digits(mpy__writer *out, digit_run run, char separator, size_t least_size)
{
    size_t size = MPY__MAX(run.count + (separator ? (run.count - 1) / run.group : 0), least_size);
    size += separator && size % (run.group + 1) == 0;
    size_t tail = out->size - run.start - run.count;
    mpy__writer_extend(out, size - run.count);
    char *digits = out->bytes + run.start;
    memmove(digits + size, digits + run.count, tail);
    for (size_t place = 1; place <= size; place++) {
        mpy__pace(out->vm, place);
        if (separator && place % (run.group + 1) == 0)
            digits[size - place] = separator;
        else
            digits[size - place] = (char)(run.count > 0 ? digits[--run.count] : '0');
    }
}

/* Groups the digits of the number that was written from `start` on, and pads it. */
static void finish(mpy__writer *out, size_t start, digit_run run, const mpy__format_spec *spec)
{
    char default_align = spec->zero_padded ? '=' : '>';
    if (spec->grouping && run.count > 0) {
        /* Zeros that pad are digits, and so are grouped. */
        bool pads = spec->fill == '0' && (spec->align ? spec->align : default_align) == '=';
        size_t others = out->size - start - run.count;
        spread_digits(out, run, spec->grouping,
                      pads && spec->width > others ? spec->width - others : 0);
    }
    if (spec->width > 0)
        mpy__format_pad(out, start, run.start - start, spec, default_align);
}

static void format_character(mpy_vm *vm, mpy__obj integer, const mpy__format_spec *spec,
                             mpy__writer *out)
{
    if (spec->sign && !spec->from_percent)
        raise_bad_spec(vm, "Sign not allowed with integer format specifier 'c'");
    if (spec->alternate && !spec->from_percent &&
        !mpy__dialect_ignores_unused_format_options(vm->dialect))
        raise_bad_spec(vm, "Alternate form (#) not allowed with integer format specifier 'c'");
    int64_t code_point = mpy__expect_clamped_int(vm, integer);
    if (code_point < 0 || code_point > MPY__CODE_POINT_MAX)
        mpy__raise(vm, &mpy__type_OverflowError, "%%c arg not in range(0x110000)");
    size_t start = out->size;
    mpy__write_code_point(out, (uint32_t)code_point);
    finish(out, start, (digit_run){ start, 0, 0 }, spec);
}

static void format_digits(mpy__bigint value, unsigned base, const mpy__format_spec *spec,
                          mpy__writer *out)
{
    size_t start = out->size;
    write_sign(out, value.is_negative, spec->sign);
    if (spec->alternate && base != 10)
        mpy__write(out, (mpy__text){ (const char[]){ '0', spec->type }, 2 });
    digit_run run = { out->size, 0, base == 10 ? 3 : 4 };
    mpy__write_digits(out, value, base);
    run.count = out->size - run.start;
    if (spec->type == 'X')
        make_upper_case(out, run.start);
    if (spec->from_percent && spec->precision > (int64_t)run.count)
        spread_digits(out, run, 0, mpy__saturated_size(spec->precision));
    finish(out, start, run, spec);
}

/* 0 if the type is not one that writes an integer's digits. */
static unsigned base_of(char type)
{
    switch (type) {
    case 'b':
        return 2;
    case 'o':
        return 8;
    case '\0':
    case 'd':
    case 'n':
        return 10;
    case 'x':
    case 'X':
        return 16;
    default:
        return 0;
    }
}

static void format_int(mpy_vm *vm, mpy__obj integer, const mpy__format_spec *spec, mpy__writer *out)
{
    unsigned base = base_of(spec->type);
    bool is_strict = !mpy__dialect_ignores_unused_format_options(vm->dialect);
    if (spec->precision >= 0 && !spec->from_percent && is_strict)
        raise_bad_spec(vm, "Precision not allowed in integer format specifier");
    if (spec->drops_sign_of_zero)
        raise_bad_spec(vm, "Negative zero coercion (z) not allowed in integer format specifier");
    if (spec->grouping && is_strict && (spec->type == 'c' || (base != 10 && spec->grouping == ',')))
        raise_bad_grouping(vm, spec);
    if (spec->type == 'c')
        format_character(vm, integer, spec, out);
    else
        format_digits(MPY__INT_VALUE(integer), base, spec, out);
}

static mpy__float_style style_of(mpy_vm *vm, mpy__obj number, const mpy__format_spec *spec)
{
    bool is_known = strchr("eEfFgGn%", spec->type) != NULL;
    if (!is_known && spec->grouping && spec->type > ' ')
        raise_bad_grouping(vm, spec);
    if (!is_known)
        mpy__raise_unknown_format_code(vm, number, spec->type);
    if (spec->precision > INT32_MAX)
        raise_bad_spec(vm, "precision too big");
    mpy__float_style style = {
        .type = (char)(spec->type | 0x20),
        .keeps_point = spec->alternate,
        .marks_integer = spec->type == '\0',
        .precision = spec->precision < 0 ? DEFAULT_PRECISION : mpy__saturated_size(spec->precision),
    };
    if (spec->type == '\0' && spec->precision < 0)
        style.type = 'r';
    else if (spec->type == '\0' || spec->type == 'n')
        style.type = 'g';
    else if (spec->type == '%')
        style.type = 'f';
    return style;
}

static size_t count_digits(const mpy__writer *out, size_t start)
{
    size_t end = start;
    while (end < out->size && mpy__digit_value(out->bytes[end]) < 10)
        end++;
    return end - start;
}

/* Puts a separator after every third digit that follows the point, if there is one at `point`. */
static void group_fraction(mpy__writer *out, size_t point, char separator)
{
    size_t count = point < out->size && out->bytes[point] == '.' ? count_digits(out, point + 1) : 0;
    if (count == 0)
        return;
    size_t added = (count - 1) / 3;
    size_t tail = out->size - (point + 1 + count);
    mpy__writer_extend(out, added);
    char *digits = out->bytes + point + 1;
    memmove(digits + count + added, digits + count, tail);
    for (size_t i = count; i-- > 0;) {
        mpy__pace(out->vm, i);
        digits[i + i / 3] = digits[i];
        if (i % 3 == 0 && i != 0)
            digits[i + i / 3 - 1] = separator;
    }
}

/* Only a fixed number of places can make zero of a number that is not. */
static bool rounds_to_zero(double number, const mpy__float_style *style)
{
    if (style->type != 'f' || !isfinite(number))
        return number == 0;
    mpy__decimal decimal;
    mpy__decimal_fixed(number, (int64_t)style->precision, &decimal);
    return decimal.count == 0;
}

static digit_run write_float(mpy__writer *out, double number, char sign,
                             const mpy__float_style *style, const mpy__format_spec *spec)
{
    if (MPY__UNLIKELY(spec->drops_sign_of_zero) && rounds_to_zero(number, style))
        number = 0;
    write_sign(out, signbit(number) && !isnan(number), sign);
    digit_run run = { out->size, 0, 3 };
    char *text = mpy__writer_extend(out, mpy__float_size_bound(number, style));
    out->size = run.start + mpy__float_write(number, style, text);
    if (spec->type >= 'A' && spec->type <= 'Z')
        make_upper_case(out, run.start);
    if (spec->fraction_grouping)
        group_fraction(out, run.start + count_digits(out, run.start), spec->fraction_grouping);
    if (spec->grouping)
        run.count = count_digits(out, run.start);
    return run;
}

static void format_real(mpy_vm *vm, mpy__obj real, const mpy__format_spec *spec, mpy__writer *out)
{
    mpy__float_style style = style_of(vm, real, spec);
    double number = (mpy__is_float(real) ? mpy__float_value(real) : mpy__int_to_double(vm, real)) *
                    (spec->type == '%' ? 100 : 1);
    if (spec->from_percent && style.type == 'f' && fabs(number) >= 1e32 &&
        mpy__dialect_percent_f_takes_exponent(vm->dialect))
        style.type = 'e';
    size_t start = out->size;
    digit_run run = write_float(out, number, spec->sign, &style, spec);
    if (spec->type == '%')
        mpy__write_byte(out, '%');
    finish(out, start, run, spec);
}

static void write_part(mpy__writer *out, double part, char sign, const mpy__float_style *style,
                       const mpy__format_spec *spec)
{
    digit_run run = write_float(out, part, sign, style, spec);
    if (run.count > 0)
        spread_digits(out, run, spec->grouping, 0);
}

static void format_complex(mpy_vm *vm, mpy__obj value, const mpy__format_spec *spec,
                           mpy__writer *out)
{
    mpy__complex number = mpy__complex_value(vm, value);
    mpy__float_style style = style_of(vm, value, spec);
    style.marks_integer = false;
    if (spec->type == '%')
        mpy__raise_unknown_format_code(vm, value, spec->type);
    if (spec->fill == '0' || spec->align == '=')
        raise_bad_spec(vm, "zero padding and '=' not allowed in complex format specifier");

    size_t start = out->size;
    bool has_real = spec->type || number.real != 0 || signbit(number.real);
    bool has_brackets = has_real && !spec->type;
    if (has_brackets)
        mpy__write_byte(out, '(');
    if (has_real)
        write_part(out, number.real, spec->sign, &style, spec);
    write_part(out, number.imag, (char)(has_real ? '+' : spec->sign), &style, spec);
    mpy__write_string(out, has_brackets ? "j)" : "j");
    finish(out, start, (digit_run){ start, 0, 0 }, spec);
}

void mpy__format_number(mpy_vm *vm, mpy__obj number, const mpy__format_spec *spec, mpy__writer *out)
{
    if ((spec->grouping || spec->fraction_grouping) && spec->type == 'n' &&
        !mpy__dialect_ignores_unused_format_options(vm->dialect))
        raise_bad_grouping(vm, spec);
    bool is_int = mpy__is_int(number);
    if (is_int && (base_of(spec->type) != 0 || spec->type == 'c'))
        format_int(vm, number, spec, out);
    else if (is_int || mpy__is_float(number))
        format_real(vm, number, spec, out);
    else
        format_complex(vm, number, spec, out);
}
