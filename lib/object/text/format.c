/* format(): reading a specification, and applying it to text. Numbers have their own file. */
#include "object/text/format.h"

#include "base/bigint.h"
#include "object/class/lookup.h"
#include "object/number/float.h"
#include "object/number/int.h"
#include "object/text/string_methods.h"

MPY__RAISES static void raise_bad_spec(mpy_vm *vm, mpy__text spec, mpy__obj value)
{
    spec.size = MPY__MIN(spec.size, (size_t)MPY__PIECE_SIZE); /* The message is shorter still. */
    mpy__raise(vm, &mpy__type_ValueError, "Invalid format specifier '%.*s' for object of type '%s'",
               MPY__TEXT_ARGS(spec), mpy__type_name_of(vm, value));
}

void mpy__raise_unknown_format_code(mpy_vm *vm, mpy__obj value, char code)
{
    const char *name = mpy__type_name_of(vm, value);
    if (code > ' ' && code <= '~')
        mpy__raise(vm, &mpy__type_ValueError, "Unknown format code '%c' for object of type '%s'",
                   code, name);
    mpy__raise(vm, &mpy__type_ValueError, "Unknown format code '\\x%x' for object of type '%s'",
               (uint8_t)code, name);
}

size_t mpy__format_read_count(mpy_vm *vm, mpy__text text, size_t *offset)
{
    size_t start = *offset;
    size_t count = 0;
    for (; *offset < text.size && (uint8_t)(text.bytes[*offset] - '0') < 10; ++*offset) {
        mpy__pace(vm, *offset);
        count = 10 * count + (size_t)(text.bytes[*offset] - '0');
        if (count > MPY__STRING_MAX_SIZE)
            mpy__raise(vm, &mpy__type_ValueError, "Too many decimal digits in format string");
    }
    mpy__charge_bytes(vm, *offset - start);
    return count;
}

/* 0 past the end. */
MPY__INLINE char peek(mpy__text text, size_t offset)
{
    return (char)(offset < text.size ? text.bytes[offset] : '\0');
}

/* Moves past the next byte and returns it, if it is one of the three. Otherwise 0. */
MPY__INLINE char take(mpy__text text, size_t *offset, char first, char second, char third)
{
    char byte = peek(text, *offset);
    if (byte != first && byte != second && byte != third)
        return 0;
    ++*offset;
    return byte;
}

MPY__INLINE bool take_flag(mpy__text text, size_t *offset, char flag)
{
    return take(text, offset, flag, flag, flag);
}

static bool is_alignment(char byte)
{
    return byte == '<' || byte == '>' || byte == '^' || byte == '=';
}

/* Returns the size of `[[fill]align]`. */
MPY__INLINE size_t parse_alignment(mpy__text text, mpy__format_spec *spec)
{
    size_t offset = mpy__utf8_width(text.bytes[0]);
    if (is_alignment(peek(text, offset)))
        spec->fill = text.bytes[0] ? mpy__utf8_decode(text.bytes) : MPY__FILL_NUL;
    else if (is_alignment(text.bytes[0]))
        offset = 0;
    else
        return 0;
    spec->align = text.bytes[offset];
    return offset + 1;
}

/* ',' or '_' or 0. */
MPY__INLINE char take_grouping(mpy_vm *vm, mpy__text text, size_t *offset)
{
    char grouping = take(text, offset, ',', '_', '_');
    char second = (char)(grouping ? peek(text, *offset) : 0);
    if (second == grouping && second)
        mpy__raise(vm, &mpy__type_ValueError, "Cannot specify '%c' with '%c'.", second, second);
    if (second == ',' || second == '_')
        mpy__raise(vm, &mpy__type_ValueError, "Cannot specify both ',' and '_'.");
    return grouping;
}

/* [precision][grouping], after the point. */
MPY__INLINE void parse_fraction(mpy_vm *vm, mpy__text text, size_t *offset, mpy__format_spec *spec)
{
    size_t start = *offset;
    size_t precision = mpy__format_read_count(vm, text, offset);
    if (*offset != start)
        spec->precision = (int64_t)precision;
    spec->fraction_grouping = take_grouping(vm, text, offset);
    if (*offset == start && !mpy__dialect_ignores_unused_format_options(vm->dialect))
        mpy__raise(vm, &mpy__type_ValueError, "Format specifier missing precision");
}

/* [[fill]align][sign][z][#][0][width][grouping][.fraction][type], not empty. False if more follows.
 */
static bool parse_spec(mpy_vm *vm, mpy__text text, mpy__format_spec *spec)
{
    *spec = (mpy__format_spec){ .precision = -1 };
    size_t offset = parse_alignment(text, spec);
    spec->sign = take(text, &offset, '+', '-', ' ');
    spec->drops_sign_of_zero = take_flag(text, &offset, 'z');
    spec->alternate = take_flag(text, &offset, '#');
    if (!spec->fill && take_flag(text, &offset, '0')) {
        spec->fill = '0';
        spec->zero_padded = true;
    }
    spec->width = mpy__format_read_count(vm, text, &offset);
    spec->grouping = take_grouping(vm, text, &offset);
    if (take_flag(text, &offset, '.'))
        parse_fraction(vm, text, &offset, spec);
    spec->type = peek(text, offset);
    return offset + (spec->type != 0) == text.size;
}

/* As mpy__format_pad(), for what is known to be `margin` characters short. */
static void insert_margin(mpy__writer *out, size_t start, size_t margin, uint32_t fill_character,
                          char align)
{
    char bytes[MPY__UTF8_MAX] = { (char)(fill_character ? fill_character : ' ') };
    mpy__text fill = { bytes, 1 };
    if (fill_character >= 0x80 && fill_character != MPY__FILL_NUL)
        fill.size = mpy__utf8_encode(fill_character, bytes);
    size_t before = (align == '<' ? 0 : align == '^' ? margin / 2 : margin) * fill.size;
    size_t added = mpy__array_size(0, margin, fill.size);
    size_t moved = out->size - start;
    mpy__writer_extend(out, added);
    char *place = out->bytes + start;
    if (before != 0)
        memmove(place + before, place, moved);
    mpy__fill_with_copies(out->vm, place, before, fill);
    mpy__fill_with_copies(out->vm, place + before + moved, added - before, fill);
}

void mpy__format_pad(mpy__writer *out, size_t start, size_t prefix_size,
                     const mpy__format_spec *spec, char default_align)
{
    if (spec->width == 0)
        return;
    size_t length =
        mpy__text_length(out->vm, mpy__text_part(mpy__writer_text(out), start, out->size));
    char align = (char)(spec->align ? spec->align : default_align);
    if (length < spec->width)
        insert_margin(out, align == '=' ? start + prefix_size : start, spec->width - length,
                      spec->fill, align);
}

void mpy__format_text(mpy__text text, bool is_str, const mpy__format_spec *spec, mpy__writer *out)
{
    mpy__charge_bytes(out->vm, text.size);
    size_t length = is_str ? mpy__text_length(out->vm, text) : text.size;
    if ((uint64_t)spec->precision < length) {
        length = (size_t)spec->precision;
        text.size = is_str ? mpy__text_skip(text, 0, length) : length;
    }
    size_t start = out->size;
    mpy__write_short(out, text);
    if (length < spec->width)
        insert_margin(out, start, spec->width - length, spec->fill,
                      (char)(spec->align ? spec->align : '<'));
}

/* What a specification has that makes no sense for text, or NULL. */
static const char *option_unfit_for_text(mpy_vm *vm, const mpy__format_spec *spec)
{
    bool is_strict = !mpy__dialect_ignores_unused_format_options(vm->dialect);
    if (spec->sign && (is_strict || spec->type))
        return spec->sign == ' ' ? "Space" : "Sign";
    if (spec->align == '=')
        return "'=' alignment";
    if (spec->drops_sign_of_zero)
        return "Negative zero coercion (z)";
    if (spec->alternate && is_strict)
        return "Alternate form (#)";
    return NULL;
}

static void format_string(mpy_vm *vm, mpy__obj value, const mpy__format_spec *spec,
                          mpy__writer *out)
{
    if (spec->type != 0 && spec->type != 's')
        mpy__raise_unknown_format_code(vm, value, spec->type);
    if (spec->grouping && !mpy__dialect_ignores_unused_format_options(vm->dialect))
        mpy__raise(vm, &mpy__type_ValueError, "Cannot specify '%c' with 's'.", spec->grouping);
    const char *unfit = option_unfit_for_text(vm, spec);
    if (unfit)
        mpy__raise(vm, &mpy__type_ValueError, "%s not allowed in string format specifier", unfit);
    if (mpy__is_bytes(value))
        value = mpy__str_decode(vm, mpy__str_text(vm, value));
    mpy__format_text(mpy__str_text(vm, value), true, spec, out);
}

static void write_small(mpy__writer *out, int64_t number)
{
    char digits[MPY__INT64_DIGITS + 1];
    char *end = digits + sizeof digits;
    char *start = mpy__decimal_digits_before(end, (uint64_t)(number < 0 ? -number : number));
    if (number < 0)
        *--start = '-';
    mpy__write_short(out, (mpy__text){ start, (size_t)(end - start) });
}

void mpy__format_plain(mpy_vm *vm, mpy__obj value, mpy__writer *out)
{
    if (mpy__is_exact_str(value))
        mpy__write_short(out, mpy__str_text(vm, value));
    else if (mpy__is_small(value))
        write_small(out, mpy__small_value(value));
    else
        mpy__print(vm, value, MPY__PRINT_STR, out);
}

static bool is_number(mpy__obj value)
{
    return mpy__is_int(value) || mpy__is_float(value) ||
           mpy__is_instance(value, &mpy__type_complex);
}

/* What the built-in type of `value` makes of the specification. */
static void format_natively(mpy_vm *vm, mpy__obj value, mpy__text text, mpy__writer *out)
{
    if (text.size == 0) {
        mpy__format_plain(vm, value, out);
        return;
    }
    bool is_str = mpy__is_str(value) ||
                  (mpy__is_bytes(value) && mpy__dialect_formats_bytes_as_text(vm->dialect));
    if (!is_str && !is_number(value))
        mpy__raise(vm, &mpy__type_TypeError, "unsupported format string passed to %s.__format__",
                   mpy__type_name_of(vm, value));
    mpy__format_spec spec;
    if (!parse_spec(vm, text, &spec))
        raise_bad_spec(vm, text, value);
    if (is_str)
        format_string(vm, value, &spec, out);
    else
        mpy__format_number(vm, value, &spec, out);
}

static bool has_own_format(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_pointer(value) || !(mpy__pointer_type(value)->flags & MPY__TYPE_CLASS))
        return false;
    mpy__obj method = mpy__type_find(vm, mpy__pointer_type(value), MPY_QSTR___format__);
    return method != MPY__NULL &&
           !(mpy__is_exactly(method, &mpy__type_builtin) &&
             ((const mpy__builtin *)mpy__pointer(method))->function == mpy__format_method);
}

void mpy__format(mpy_vm *vm, mpy__obj value, mpy__text spec, mpy__writer *out)
{
    if (!has_own_format(vm, value)) {
        format_natively(vm, value, spec, out);
        return;
    }
    mpy__obj argument = mpy__str_new(vm, spec);
    mpy__obj text = mpy__call_special(vm, value, MPY_QSTR___format__, 1, &argument);
    if (!mpy__is_str(text))
        mpy__raise(vm, &mpy__type_TypeError, "__format__ must return a str, not %s",
                   mpy__type_name_of(vm, text));
    mpy__write(out, mpy__str_text(vm, text));
}

mpy__obj mpy__format_method(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    format_natively(vm, argv[0], mpy__expect_str(vm, argv[1]), &out);
    return mpy__writer_str(&out);
}
