/* Numbers from text, as int(), float(), float.fromhex() and complex() read it. */
#include "base/float_text.h"
#include "object/number/number.h"
#include "object/text/search.h"
#include "object/text/string_view.h"
#include "object/text/unicode.h"

#include <math.h>

enum {
    MAX_BASE = 36,
    QUOTED_SIZE = 200, /* So much of a bad number is shown in the message. */
};

/* The same number in ASCII, if its digits and spaces are of any script. */
static mpy__text transliterate(mpy_vm *vm, mpy__text text)
{
    char *ascii = mpy__new_bytes(vm, text.size);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i += mpy__utf8_width(text.bytes[i])) {
        mpy__charge(vm, size % 4 == 0);
        uint32_t character = mpy__utf8_decode(text.bytes + i);
        unsigned traits = character < 0x80 ? 0 : mpy__unicode_traits(character);
        if (traits & MPY__TRAIT_DECIMAL)
            character = '0' + mpy__unicode_decimal_value(character);
        else if (character >= 0x80)
            character = traits & MPY__TRAIT_SPACE ? ' ' : '?';
        ascii[size++] = (char)character;
    }
    return (mpy__text){ ascii, size };
}

MPY__INLINE bool try_number_text(mpy_vm *vm, mpy__obj value, mpy__text *text)
{
    if (mpy__is_str(value)) {
        *text = mpy__str_text(vm, value);
        if (MPY__UNLIKELY(mpy__str_length(vm, value) != text->size))
            *text = transliterate(vm, *text);
        return true;
    }
    mpy__view view;
    bool has_view = mpy__try_view(vm, value, &view);
    if (has_view)
        *text = mpy__view_text(view);
    return has_view;
}

static void skip(mpy__text *text, size_t count)
{
    text->bytes += count;
    text->size -= count;
}

static bool is_space(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static mpy__text strip(mpy_vm *vm, mpy__text text)
{
    mpy__charge_bytes(vm, text.size);
    while (text.size > 0 && is_space(text.bytes[0])) {
        mpy__pace(vm, text.size);
        skip(&text, 1);
    }
    while (text.size > 0 && is_space(text.bytes[text.size - 1])) {
        mpy__pace(vm, text.size);
        text.size--;
    }
    return text;
}

/* Skips `word`, which is in lower case, if the text starts with it in either case. */
MPY__INLINE bool take(mpy__text *text, const char *word)
{
    size_t size = strlen(word);
    if (text->size < size)
        return false;
    for (size_t i = 0; i < size; i++) {
        if ((text->bytes[i] | (word[i] >= 'a' ? 0x20 : 0)) != word[i])
            return false;
    }
    skip(text, size);
    return true;
}

/* Skips a sign if there is one. Was it a minus? */
static bool take_sign(mpy__text *text)
{
    return !take(text, "+") && take(text, "-");
}

/* Skips a prefix that agrees with `base`, where 0 agrees with any. Returns the base then. */
static int take_base_prefix(mpy__text *text, int base)
{
    if (text->size < 2 || text->bytes[0] != '0')
        return base;
    int letter = text->bytes[1] | 0x20;
    int named = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
    if (named == 0 || (base != 0 && base != named))
        return base;
    skip(text, 2);
    take(text, "_");
    return named;
}

/* MPY__NULL unless `digits` are valid, with single underscores between them. */
static mpy__obj read_digits(mpy_vm *vm, mpy__text digits, unsigned base, bool is_negative,
                            bool is_limited)
{
    uint64_t number = 0;
    bool overflows = false;
    bool needs_digit = true;
    for (size_t i = 0; i < digits.size; i++) {
        mpy__pace(vm, i);
        unsigned digit = mpy__digit_value(digits.bytes[i]);
        if (digit < base) {
            overflows |= __builtin_mul_overflow(number, base, &number);
            overflows |= __builtin_add_overflow(number, digit, &number);
        } else if (needs_digit || digits.bytes[i] != '_') {
            return MPY__NULL;
        }
        needs_digit = digit >= base;
    }
    if (needs_digit)
        return MPY__NULL;
    if (MPY__UNLIKELY(overflows) && is_limited && (base & (base - 1)) != 0)
        mpy__check_digit_count(vm, digits.size - mpy__search_count(vm, digits, MPY__TEXT("_")),
                               true);
    mpy__wide magnitude = mpy__wide_of_unsigned(number);
    if (!overflows)
        return mpy__int_from_wide(vm, is_negative ? mpy__wide_negate(magnitude) : magnitude);
    mpy__bigint value = mpy__bigint_read(MPY__INT_CONTEXT(vm), digits, base);
    return mpy__int_adopt(vm, is_negative ? mpy__bigint_negate(value) : value);
}

/* Ends `message` with the text that is no number, and raises it. */
static MPY__RAISES void raise_with_source(mpy__writer *message, mpy__obj source)
{
    mpy_vm *vm = message->vm;
    bool is_str = mpy__is_str(source);
    mpy__text text = is_str ? mpy__str_text(vm, source) : mpy__binary_text(vm, source);
    if (text.size > QUOTED_SIZE)
        text.size = is_str ? mpy__utf8_valid_prefix(mpy__text_part(text, 0, QUOTED_SIZE), true)
                           : QUOTED_SIZE;
    mpy__print(vm, is_str ? mpy__str_new(vm, text) : mpy__bytes_new(vm, text), MPY__PRINT_REPR,
               message);
    mpy__raise_value(vm, &mpy__type_ValueError, mpy__writer_str(message));
}

static MPY__RAISES void raise_invalid_int(mpy_vm *vm, mpy__obj source, int base)
{
    mpy__writer message;
    mpy__writer_start(vm, &message);
    mpy__write_format(&message, "invalid literal for int() with base %d: ", base);
    raise_with_source(&message, source);
}

/* Or MPY__NULL. */
MPY__INLINE mpy__obj read_int(mpy_vm *vm, mpy__text text, int base, bool is_limited)
{
    if (base < 0 || base == 1 || base > MAX_BASE)
        mpy__raise(vm, &mpy__type_ValueError, "int() base must be >= 2 and <= 36, or 0");
    mpy__text digits = strip(vm, text);
    bool is_negative = take_sign(&digits);
    int actual = take_base_prefix(&digits, base);
    /* As in source code, only zero may start with a 0. */
    if (actual == 0)
        actual = digits.size > 0 && digits.bytes[0] == '0' ? 1 : 10;
    return read_digits(vm, digits, (unsigned)actual, is_negative, is_limited);
}

mpy__obj mpy__int_parse(mpy_vm *vm, mpy__text text, int base)
{
    mpy__obj result = read_int(vm, text, base, false);
    if (result == MPY__NULL)
        raise_invalid_int(vm, mpy__str_decode_lossy(vm, text), base);
    return result;
}

mpy__obj mpy__int_from_text(mpy_vm *vm, mpy__obj source, int base)
{
    mpy__text text;
    if (!try_number_text(vm, source, &text))
        return MPY__NULL;
    mpy__obj result = read_int(vm, text, base, true);
    if (result == MPY__NULL)
        raise_invalid_int(vm, source, base);
    return result;
}

static MPY__RAISES void raise_invalid_float(mpy_vm *vm, mpy__obj source)
{
    mpy__writer message;
    mpy__writer_start(vm, &message);
    mpy__write_string(&message, "could not convert string to float: ");
    raise_with_source(&message, source);
}

static MPY__RAISES void raise_invalid_hex(mpy_vm *vm)
{
    mpy__raise(vm, &mpy__type_ValueError, "invalid hexadecimal floating-point string");
}

static bool take_non_finite(mpy__text *text, double *number)
{
    if (take(text, "infinity") || take(text, "inf"))
        *number = INFINITY;
    else if (take(text, "nan"))
        *number = NAN;
    else
        return false;
    return true;
}

/* Takes a sign and a magnitude. If the magnitude is missing it counts as 1, and this is false. */
static bool take_float(mpy__text *text, double *number)
{
    bool is_negative = take_sign(text);
    double magnitude = 1;
    size_t size = mpy__float_read(*text, &magnitude);
    skip(text, size);
    bool is_present = size > 0 || take_non_finite(text, &magnitude);
    *number = is_negative ? -magnitude : magnitude;
    return is_present;
}

/* Or MPY__NULL. */
MPY__INLINE mpy__obj read_float(mpy_vm *vm, mpy__text text)
{
    double number;
    text = strip(vm, text);
    return take_float(&text, &number) && text.size == 0 ? mpy__float_new(vm, number) : MPY__NULL;
}

mpy__obj mpy__float_parse(mpy_vm *vm, mpy__text text)
{
    mpy__obj result = read_float(vm, text);
    if (result == MPY__NULL)
        raise_invalid_float(vm, mpy__str_decode_lossy(vm, text));
    return result;
}

mpy__obj mpy__float_from_text(mpy_vm *vm, mpy__obj source)
{
    mpy__text text;
    if (!try_number_text(vm, source, &text))
        return MPY__NULL;
    mpy__obj result = read_float(vm, text);
    if (result == MPY__NULL)
        raise_invalid_float(vm, source);
    return result;
}

/* real, imag "j" or real sign imag "j" */
static bool take_complex(mpy__text *text, mpy__complex *number)
{
    double first;
    bool has_digits = take_float(text, &first);
    if (take(text, "j")) {
        *number = (mpy__complex){ 0, first };
        return true;
    }
    *number = (mpy__complex){ first, 0 };
    if (!has_digits || text->size == 0 || (text->bytes[0] != '+' && text->bytes[0] != '-'))
        return has_digits;
    take_float(text, &number->imag);
    return take(text, "j");
}

mpy__obj mpy__complex_parse(mpy_vm *vm, mpy__text text)
{
    bool is_foreign =
        !mpy__text_is_ascii(text) && mpy__bulk_valid_prefix(vm, text, true) == text.size;
    text = strip(vm, is_foreign ? transliterate(vm, text) : text);
    if (text.size >= 2 && text.bytes[0] == '(' && text.bytes[text.size - 1] == ')')
        text = strip(vm, (mpy__text){ text.bytes + 1, text.size - 2 });
    mpy__complex number;
    if (!take_complex(&text, &number) || text.size > 0)
        mpy__raise(vm, &mpy__type_ValueError, "complex() arg is a malformed string");
    return mpy__complex_new(vm, number);
}

/* bits * 2**exponent. The last bit stands for all digits that found no room. */
typedef struct hex_mantissa {
    mpy__limb bits;
    int64_t exponent;
} hex_mantissa;

/* Returns how many digits it took. */
static int64_t take_hex_digits(mpy_vm *vm, mpy__text *text, hex_mantissa *mantissa)
{
    int64_t count = 0;
    for (; text->size > 0 && mpy__digit_value(text->bytes[0]) < 16; skip(text, 1), count++) {
        mpy__pace(vm, text->size);
        unsigned digit = mpy__digit_value(text->bytes[0]);
        bool is_full = mantissa->bits >> (MPY__LIMB_BITS - 4) != 0;
        mantissa->bits = is_full ? mantissa->bits | (digit != 0) : mantissa->bits << 4 | digit;
        mantissa->exponent += is_full ? 4 : 0;
    }
    return count;
}

/* All that is left of `text`: nothing, or "p" and a decimal exponent. */
static int64_t read_hex_exponent(mpy_vm *vm, mpy__text text)
{
    if (text.size == 0)
        return 0;
    if (!take(&text, "p") || memchr(text.bytes, '_', text.size))
        raise_invalid_hex(vm);
    bool is_negative = take_sign(&text);
    mpy__obj exponent = read_digits(vm, text, 10, is_negative, true);
    if (exponent == MPY__NULL)
        raise_invalid_hex(vm);
    return mpy__expect_clamped_int(vm, exponent);
}

static double read_hex_magnitude(mpy_vm *vm, mpy__text text)
{
    hex_mantissa mantissa = { 0, 0 };
    take(&text, "0x");
    int64_t whole_digits = take_hex_digits(vm, &text, &mantissa);
    int64_t places = take(&text, ".") ? take_hex_digits(vm, &text, &mantissa) : 0;
    if (whole_digits + places == 0)
        raise_invalid_hex(vm);
    int64_t exponent = mantissa.exponent - 4 * places + read_hex_exponent(vm, text);
    double number = mpy__bigint_to_double(mpy__bigint_trim(&mantissa.bits, 1, false), exponent);
    if (isinf(number))
        mpy__raise(vm, &mpy__type_OverflowError,
                   "hexadecimal value too large to represent as a float");
    return number;
}

double mpy__hex_float_parse(mpy_vm *vm, mpy__text text)
{
    double magnitude;
    text = strip(vm, text);
    bool is_negative = take_sign(&text);
    if (!take_non_finite(&text, &magnitude))
        magnitude = read_hex_magnitude(vm, text);
    else if (text.size > 0)
        raise_invalid_hex(vm);
    return is_negative ? -magnitude : magnitude;
}
