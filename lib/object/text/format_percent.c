/*
 * The % operator of str, bytes and bytearray.
 *
 *     "%" ["(" key ")"] flag* [width | "*"] ["." (precision | "*")] ["h" | "l" | "L"] type
 */
#include "object/buffer/array.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "object/text/format.h"
#include "object/text/string_view.h"

typedef struct formatter {
    mpy_vm *vm;
    mpy__text template;
    size_t offset;
    bool is_str;
    mpy__obj mapping;       /* MPY__NULL if the right operand cannot be one. */
    const mpy__obj *values; /* Those that are yet to be used. */
    size_t count;
    mpy__obj keyed_value; /* After a key, `values` points here. */
} formatter;

MPY__INLINE char peek(const formatter *self)
{
    if (self->offset == self->template.size)
        mpy__raise(self->vm, &mpy__type_ValueError, "incomplete format");
    mpy__pace(self->vm, self->offset);
    return self->template.bytes[self->offset];
}

MPY__INLINE bool take(formatter *self, char byte)
{
    bool is_next = peek(self) == byte;
    self->offset += is_next;
    return is_next;
}

MPY__INLINE mpy__obj next_value(formatter *self)
{
    if (self->count == 0)
        mpy__raise(self->vm, &mpy__type_TypeError, "not enough arguments for format string");
    self->count--;
    return *self->values++;
}

/* From after the "(". What the key maps to becomes the only value left. */
static void read_key(formatter *self)
{
    mpy_vm *vm = self->vm;
    if (self->mapping == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "format requires a mapping");
    size_t start = self->offset;
    for (size_t open = 0; peek(self) != ')' || open-- != 0; self->offset++)
        open += peek(self) == '(';
    mpy__text text = mpy__text_part(self->template, start, self->offset++);
    mpy__obj key = self->is_str ? mpy__str_new(vm, text) : mpy__bytes_new(vm, text);
    if (!self->is_str && mpy__dialect_formats_bytes_as_text(vm->dialect) &&
        mpy__is_dict(self->mapping) && !mpy__contains(vm, self->mapping, key))
        key = mpy__str_decode(vm, text);
    self->keyed_value = mpy__get_item(vm, self->mapping, key);
    self->values = &self->keyed_value;
    self->count = 1;
}

static void read_flags(formatter *self, mpy__format_spec *spec)
{
    for (;; self->offset++) {
        char flag = peek(self);
        if (flag == '-')
            spec->align = '<';
        else if (flag == '+' || flag == ' ')
            spec->sign = (char)(spec->sign == '+' ? '+' : flag);
        else if (flag == '#')
            spec->alternate = true;
        else if (flag == '0')
            spec->zero_padded = true;
        else
            return;
    }
}

static int64_t read_count(formatter *self)
{
    if (!take(self, '*'))
        return (int64_t)mpy__format_read_count(self->vm, self->template, &self->offset);
    mpy__obj value = next_value(self);
    if (!mpy__is_int(value))
        mpy__raise(self->vm, &mpy__type_TypeError, "* wants int");
    int64_t count = mpy__expect_clamped_int(self->vm, value);
    if (count > MPY__STRING_MAX_SIZE || count < -MPY__STRING_MAX_SIZE)
        mpy__raise(self->vm, &mpy__type_OverflowError, "width or precision too big");
    return count;
}

/* All between the "%" and the type. */
static void read_options(formatter *self, mpy__format_spec *spec)
{
    if (take(self, '('))
        read_key(self);
    read_flags(self, spec);
    int64_t width = read_count(self);
    if (width < 0)
        spec->align = '<';
    spec->width = mpy__saturated_size(width < 0 ? -width : width);
    if (take(self, '.')) {
        int64_t precision = read_count(self);
        spec->precision = MPY__MAX(precision, 0);
    }
    char size = peek(self);
    self->offset += size == 'h' || size == 'l' || size == 'L';
}

/* The decimal conversions truncate any real number. The others need an integer. */
static mpy__obj integer_of(mpy_vm *vm, mpy__obj value, char type)
{
    if (mpy__is_int(value))
        return value;
    bool truncates = type == 'd' || type == 'i' || type == 'u';
    mpy__obj integer =
        truncates ? mpy__call_special(vm, value, MPY_QSTR___int__, 0, NULL) : MPY__NULL;
    if (integer == MPY__NULL)
        integer = mpy__try_lenient_index(vm, value);
    if (integer == MPY__NULL || !mpy__is_int(integer))
        mpy__raise(vm, &mpy__type_TypeError, "%%%c format: %s is required, not %s", type,
                   truncates ? "a real number" : "an integer", mpy__type_name_of(vm, value));
    return integer;
}

static void write_number(mpy_vm *vm, mpy__obj number, mpy__format_spec *spec, mpy__writer *out)
{
    spec->zero_padded &= spec->align != '<';
    if (spec->zero_padded) {
        spec->fill = '0';
        spec->align = '=';
    }
    mpy__format_number(vm, number, spec, out);
}

/* The operand of %c that is no number. */
static mpy__text expect_one_character(const formatter *self, mpy__obj value)
{
    mpy_vm *vm = self->vm;
    bool takes_str = self->is_str || mpy__dialect_formats_bytes_as_text(vm->dialect);
    bool is_binary = mpy__is_bytes(value) || mpy__is_bytearray(value);
    bool is_string = mpy__is_str(value) ? takes_str : is_binary && !self->is_str;
    if (is_string && mpy__string_view_length(vm, value) == 1)
        return mpy__string_view_of(vm, value).text;
    const char *wanted = self->is_str ? "an int or a unicode character"
                                      : "an integer in range(256) or a single byte";
    if (is_string)
        mpy__raise(vm, &mpy__type_TypeError, "%%c requires %s, not a string of length %zu", wanted,
                   (size_t)mpy__string_view_length(vm, value));
    mpy__raise(vm, &mpy__type_TypeError, "%%c requires %s, not %s", wanted,
               mpy__type_name_of(vm, value));
}

/* For %c. */
static mpy__text character_of(const formatter *self, mpy__obj value, char bytes[MPY__UTF8_MAX])
{
    mpy_vm *vm = self->vm;
    mpy__obj integer = mpy__try_lenient_index(vm, value);
    if (integer == MPY__NULL)
        return expect_one_character(self, value);
    int64_t number = mpy__expect_clamped_int(vm, integer);
    if (number < 0 || number > (self->is_str ? MPY__CODE_POINT_MAX : UINT8_MAX))
        mpy__raise(vm, &mpy__type_OverflowError, "%%c arg not in range(%s)",
                   self->is_str ? "0x110000" : "256");
    bytes[0] = (char)number;
    return (mpy__text){ bytes, self->is_str ? mpy__utf8_encode((uint32_t)number, bytes) : 1 };
}

/* For %s, %b, %r and %a. */
static mpy__text text_of(const formatter *self, mpy__obj value, char type)
{
    mpy_vm *vm = self->vm;
    if (type == 'a' || (type == 'r' && !self->is_str))
        return mpy__str_text(vm, mpy__to_ascii(vm, value));
    if (self->is_str)
        return mpy__str_text(
            vm, mpy__to_str(vm, value, type == 'r' ? MPY__PRINT_REPR : MPY__PRINT_STR));
    mpy__obj custom = mpy__call_special(vm, value, MPY_QSTR___bytes__, 0, NULL);
    mpy__view view;
    if (mpy__try_view(vm, custom ? custom : value, &view))
        return mpy__view_text(view);
    if (!mpy__dialect_formats_bytes_as_text(vm->dialect))
        mpy__raise(
            vm, &mpy__type_TypeError,
            "%%b requires a bytes-like object, or an object that implements __bytes__, not '%s'",
            mpy__type_name_of(vm, value));
    return mpy__str_text(vm, mpy__to_str(vm, value, MPY__PRINT_STR));
}

static void write_value(const formatter *self, mpy__obj value, mpy__format_spec *spec,
                        mpy__writer *out)
{
    mpy_vm *vm = self->vm;
    char bytes[MPY__UTF8_MAX];
    switch (spec->type == 'b' && !self->is_str ? 's' : spec->type) {
    case 'd':
    case 'i':
    case 'u':
    case 'o':
    case 'x':
    case 'X':
        value = integer_of(vm, value, spec->type);
        if (spec->type == 'i' || spec->type == 'u')
            spec->type = 'd';
        write_number(vm, value, spec, out);
        return;
    case 'e':
    case 'E':
    case 'f':
    case 'F':
    case 'g':
    case 'G':
        write_number(vm, mpy__float_new(vm, mpy__expect_float(vm, value)), spec, out);
        return;
    case 'c':
        spec->precision = -1;
        mpy__format_text(character_of(self, value, bytes), self->is_str, spec, out);
        return;
    case 'a':
    case 'r':
    case 's':
        mpy__format_text(text_of(self, value, spec->type), self->is_str, spec, out);
        return;
    default:
        mpy__raise(vm, &mpy__type_ValueError,
                   "unsupported format character '%c' (0x%x) at index %zu",
                   spec->type >= ' ' && spec->type <= '~' ? spec->type : '?', (uint8_t)spec->type,
                   self->offset - 1);
    }
}

/* From after the "%". */
static void write_conversion(formatter *self, mpy__writer *out)
{
    char first = peek(self);
    bool is_plain = (first == 's' && self->is_str) ||
                    (first == 'd' && self->count != 0 && mpy__is_small(*self->values));
    if (is_plain) {
        self->offset++;
        mpy__format_plain(self->vm, next_value(self), out);
        return;
    }
    mpy__format_spec spec = { .align = '>', .precision = -1, .from_percent = true };
    read_options(self, &spec);
    spec.type = peek(self);
    self->offset++;
    write_value(self, next_value(self), &spec, out);
}

static void render(formatter *self, mpy__writer *out)
{
    mpy__text template = self->template;
    mpy__charge_bytes(self->vm, template.size);
    for (;;) {
        size_t end = self->offset;
        size_t piece_end = MPY__MIN(template.size, end + MPY__PIECE_SIZE);
        while (end < piece_end && template.bytes[end] != '%')
            end++;
        mpy__write_short(out, mpy__text_part(template, self->offset, end));
        if (end == template.size)
            return;
        if (MPY__UNLIKELY(end == piece_end)) {
            self->offset = end;
            mpy__refuel(self->vm);
            continue;
        }
        mpy__charge(self->vm, 1);
        self->offset = end + 1;
        if (take(self, '%'))
            mpy__write_byte(out, '%');
        else
            write_conversion(self, out);
    }
}

mpy__obj mpy__format_percent(mpy_vm *vm, const mpy__string_view *template, mpy__obj values)
{
    bool is_str = template->kind == MPY__KIND_STR;
    formatter self = { vm, template->text, .is_str = is_str, .values = &values, .count = 1 };
    if (mpy__is_tuple(values)) {
        const mpy__tuple *tuple = mpy__pointer(values);
        self.values = tuple->items;
        self.count = tuple->count;
    } else if (mpy__type_of(values)->get_item && !mpy__is_str(values) &&
               (is_str || !(mpy__is_bytes(values) || mpy__is_bytearray(values)))) {
        self.mapping = values;
    }
    mpy__writer out;
    mpy__writer_start(vm, &out);
    render(&self, &out);
    if (self.count != 0 && self.mapping == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "not all arguments converted during %s formatting",
                   is_str ? "string" : "bytes");
    return mpy__kind_of_writer(template->kind, &out);
}
