/* Reading patterns and templates. The messages and their positions are those that CPython gives. */
#include "stdlib/re/reader.h"

#include "base/utf8.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_MESSAGE = 256 };

mpy__re_reader mpy__re_reader_of(mpy_vm *vm, mpy__obj source)
{
    mpy__text text = mpy__expect_data(vm, source);
    return (mpy__re_reader){ vm,
                             source,
                             text.bytes,
                             text.bytes + text.size,
                             mpy__is_str(source),
                             mpy__dialect_re_is_lenient(vm->dialect) };
}

void mpy__re_fail(const mpy__re_reader *self, const char *at, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *first = mpy__expect_data(self->vm, self->source).bytes;
    mpy__text before = { first, (size_t)(at - first) };
    size_t position = self->is_text ? mpy__utf8_length(before) : before.size;
    mpy__re_raise(self->vm, mpy__str_decode_lossy(self->vm, mpy__text_of(message)), self->source,
                  mpy__small((int64_t)position));
}

bool mpy__re_accept(mpy__re_reader *self, const char *expected)
{
    size_t size = 0;
    while (expected[size] && mpy__re_peek(self, size) == expected[size])
        size++;
    if (expected[size])
        return false;
    self->next += size;
    return true;
}

uint32_t mpy__re_read_character(mpy__re_reader *self)
{
    MPY__ASSERT(self->next < self->end);
    mpy__charge(self->vm, 1);
    uint32_t character = self->is_text ? mpy__utf8_decode(self->next) : (uint8_t)*self->next;
    self->next += self->is_text ? mpy__utf8_width(*self->next) : 1;
    return character;
}

static bool has_digit(const mpy__re_reader *self, size_t ahead, int base)
{
    int digit = mpy__hex_digit_value((uint32_t)mpy__re_peek(self, ahead));
    return digit >= 0 && digit < base;
}

int64_t mpy__re_read_number(mpy__re_reader *self, int base, size_t max_digits)
{
    int64_t number = -1;
    for (; max_digits > 0 && has_digit(self, 0, base); max_digits--) {
        int digit = mpy__hex_digit_value(mpy__re_read_character(self));
        number = number < INT64_MAX / base ? MPY__MAX(number, 0) * base + digit : INT64_MAX;
    }
    return number;
}

bool mpy__re_is_at_group_number(const mpy__re_reader *self)
{
    bool is_octal = has_digit(self, 0, 8) && has_digit(self, 1, 8) && has_digit(self, 2, 8);
    return mpy__re_is_at(self, "123456789") && !is_octal;
}

/* What comes before `terminator`, which is passed too. `noun` says what it is, for errors. */
static mpy__text read_name(mpy__re_reader *self, char terminator, const char *noun)
{
    const char *first = self->next;
    while (self->next < self->end && *self->next != terminator)
        mpy__re_read_character(self);
    if (self->next == first)
        mpy__re_fail(self, first, "missing %s name", noun);
    if (self->next == self->end)
        mpy__re_fail(self, first, "missing %c, unterminated name", terminator);
    return (mpy__text){ first, (size_t)(self->next++ - first) };
}

static uint32_t read_octal(mpy__re_reader *self, const char *backslash)
{
    int64_t number = mpy__re_read_number(self, 8, 3);
    if (number > UINT8_MAX)
        mpy__re_fail(self, backslash, "octal escape value %.*s outside of range 0-0o377",
                     MPY__RE_SINCE(self, backslash));
    return (uint32_t)number;
}

static uint32_t read_hex(mpy__re_reader *self, const char *backslash, size_t digits)
{
    const char *first = self->next;
    int64_t number = mpy__re_read_number(self, 16, digits);
    if (self->next != first + digits && self->is_lenient) {
        self->next = first;
        return (uint32_t)first[-1];
    }
    if (self->next != first + digits)
        mpy__re_fail(self, backslash, "incomplete escape %.*s", MPY__RE_SINCE(self, backslash));
    if (number > MPY__CODE_POINT_MAX)
        mpy__re_fail(self, backslash, "bad escape %.*s", MPY__RE_SINCE(self, backslash));
    return (uint32_t)number;
}

/* The library has no table of the names of characters. */
static MPY__RAISES void refuse_named_character(mpy__re_reader *self, const char *backslash)
{
    if (!mpy__re_accept(self, "{"))
        mpy__re_fail(self, self->next, "missing {");
    mpy__text name = read_name(self, '}', "character");
    mpy__re_fail(self, backslash, "undefined character name '%.*s'", MPY__TEXT_ARGS(name));
}

uint32_t mpy__re_read_escape(mpy__re_reader *self, bool is_template)
{
    static const char letters[] = "abfnrtv";
    const char *backslash = self->next - 1;
    if (self->next == self->end)
        mpy__re_fail(self, backslash, "bad escape (end of pattern)");
    if (has_digit(self, 0, 8))
        return read_octal(self, backslash);
    if (mpy__re_is_at(self, letters))
        return (uint32_t) "\a\b\f\n\r\t\v"[strchr(letters, *self->next++) - letters];
    uint32_t character = mpy__re_read_character(self);
    bool has_unicode = self->is_text && !is_template;
    if (character == 'x' && !is_template)
        return read_hex(self, backslash, 2);
    if ((character == 'u' || character == 'U') && has_unicode)
        return read_hex(self, backslash, character == 'u' ? 4 : 8);
    if (character == 'N' && has_unicode && (!self->is_lenient || mpy__re_is_at(self, "{")))
        refuse_named_character(self, backslash);
    if ((mpy__re_is_letter(character) || character - '0' < 10) && !self->is_lenient)
        mpy__re_fail(self, backslash, "bad escape %.*s", MPY__RE_SINCE(self, backslash));
    return character;
}

static bool is_identifier(const mpy__re_reader *self, mpy__obj name)
{
    bool is_ascii = mpy__str_length(self->vm, name) == mpy__str_text(self->vm, name).size;
    return (self->is_text || is_ascii) &&
           mpy__call_method(self->vm, name, MPY_QSTR_isidentifier, 0, NULL) == MPY__TRUE;
}

/* The name as repr() shows a str, which for bytes has \x escapes and no prefix. */
static MPY__RAISES void refuse_name(const mpy__re_reader *self, mpy__text name)
{
    mpy_vm *vm = self->vm;
    mpy__obj value = self->is_text ? mpy__str_new(vm, name) : mpy__bytes_new(vm, name);
    const char *shown = mpy__str_c_string(vm, mpy__to_str(vm, value, MPY__PRINT_REPR));
    mpy__re_fail(self, name.bytes, "bad character in group name %s", shown + !self->is_text);
}

mpy__obj mpy__re_read_group_name(mpy__re_reader *self, char terminator, bool may_be_number)
{
    const char *first = self->next;
    int64_t number = may_be_number ? mpy__re_read_number(self, 10, SIZE_MAX) : -1;
    if (number >= 0 && mpy__re_accept(self, (const char[]){ terminator, 0 }))
        return mpy__small(MPY__MIN(number, MPY__SMALL_MAX));
    self->next = first;
    mpy__text text = read_name(self, terminator, "group");
    mpy__obj name = mpy__str_decode_lossy(self->vm, text);
    if (!is_identifier(self, name))
        refuse_name(self, text);
    return name;
}
