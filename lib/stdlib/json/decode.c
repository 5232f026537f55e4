/*
 * JSON text to values: RFC 8259, with NaN and Infinity as in CPython. Depth is bounded by the VM's
 * stack budget.
 */
#include "stdlib/json/json.h"

#include "base/float_text.h"
#include "base/utf8.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/float.h"
#include "object/number/int.h"

#include <math.h>

enum { KEY_CACHE_SIZE = 64, SAFE_INT_DIGITS = 18 };

typedef struct decoder {
    mpy_vm *vm;
    const char *start;
    const char *next;
    const char *end;
    mpy__obj object_hook;
    mpy__obj keys[KEY_CACHE_SIZE]; /* Records repeat their keys, so share them and their hashes. */
} decoder;

static mpy__obj decode_value(decoder *self);

static MPY__RAISES void raise_syntax_error(const decoder *self)
{
    size_t offset =
        mpy__utf8_length((mpy__text){ self->start, (size_t)(self->next - self->start) });
    mpy__raise(self->vm, &mpy__type_ValueError, "syntax error in JSON at character %zu", offset);
}

/* NUL is not valid anywhere, so it can stand for the end. */
static char peek(const decoder *self)
{
    return self->next < self->end ? *self->next : '\0';
}

static bool accept(decoder *self, char expected)
{
    bool is_there = peek(self) == expected;
    self->next += is_there;
    return is_there;
}

static void skip_space(decoder *self)
{
    for (char c; (c = peek(self)) == ' ' || c == '\n' || c == '\t' || c == '\r';)
        self->next++;
}

static bool accept_token(decoder *self, char expected)
{
    skip_space(self);
    return accept(self, expected);
}

static void expect_token(decoder *self, char expected)
{
    if (!accept_token(self, expected))
        raise_syntax_error(self);
}

static mpy__obj decode_word(decoder *self, mpy__text word, mpy__obj value)
{
    if ((size_t)(self->end - self->next) < word.size ||
        memcmp(self->next, word.bytes, word.size) != 0)
        raise_syntax_error(self);
    self->next += word.size;
    return value;
}

/* One or more. Returns their value modulo 2**64. */
static uint64_t read_digits(decoder *self)
{
    const char *first = self->next;
    uint64_t value = 0;
    for (uint8_t digit; (digit = (uint8_t)(peek(self) - '0')) < 10; self->next++)
        value = value * 10 + digit;
    if (self->next == first)
        raise_syntax_error(self);
    return value;
}

/* fraction? exponent?, and whether there was either. */
static bool skip_float_suffix(decoder *self)
{
    const char *first = self->next;
    if (accept(self, '.'))
        read_digits(self);
    if (accept(self, 'e') || accept(self, 'E')) {
        if (!accept(self, '+'))
            accept(self, '-');
        read_digits(self);
    }
    return self->next != first;
}

static mpy__text text_since(const decoder *self, const char *first)
{
    return (mpy__text){ first, (size_t)(self->next - first) };
}

static mpy__obj decode_number(decoder *self)
{
    const char *first = self->next;
    bool is_negative = accept(self, '-');
    if (peek(self) == 'I')
        return decode_word(self, MPY__TEXT("Infinity"),
                           mpy__float_new(self->vm, is_negative ? -INFINITY : INFINITY));
    const char *digits = self->next;
    uint64_t magnitude = accept(self, '0') ? 0 : read_digits(self);
    if (skip_float_suffix(self)) {
        double number;
        mpy__float_read(text_since(self, digits), &number);
        return mpy__float_new(self->vm, is_negative ? -number : number);
    }
    if (self->next - digits > SAFE_INT_DIGITS)
        return mpy__int_parse(self->vm, text_since(self, first), 10);
    return mpy__small(is_negative ? -(int64_t)magnitude : (int64_t)magnitude);
}

/* The characters up to the next quote, backslash or control character. */
static mpy__text read_plain_run(decoder *self)
{
    const char *first = self->next;
    const char *next = first;
    while (next < self->end && (uint8_t)*next >= ' ' && *next != '"' && *next != '\\')
        next++;
    self->next = next;
    return text_since(self, first);
}

static uint32_t read_code_unit(decoder *self)
{
    uint32_t unit = 0;
    for (int i = 0; i < 4; i++, self->next++) {
        int digit = mpy__hex_digit_value((uint8_t)peek(self));
        if (digit < 0)
            raise_syntax_error(self);
        unit = unit << 4 | (uint32_t)digit;
    }
    return unit;
}

/* After "\u". A surrogate without its partner stands for itself. */
static uint32_t read_unicode_escape(decoder *self)
{
    uint32_t high = read_code_unit(self);
    const char *after = self->next;
    if ((high & 0xFC00) == 0xD800 && accept(self, '\\') && accept(self, 'u')) {
        uint32_t low = read_code_unit(self);
        if ((low & 0xFC00) == 0xDC00)
            return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
    }
    self->next = after;
    return high;
}

static uint32_t read_escape(decoder *self)
{
    static const char meanings[] = { ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                     ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t' };
    if (!accept(self, '\\'))
        raise_syntax_error(self);
    if (accept(self, 'u'))
        return read_unicode_escape(self);
    uint8_t letter = (uint8_t)peek(self);
    if (letter >= sizeof meanings || !meanings[letter])
        raise_syntax_error(self);
    self->next++;
    return (uint32_t)meanings[letter];
}

/* Apart, so that its writer is not in the frames that nest. */
static MPY__NOINLINE mpy__obj decode_escaped_string(decoder *self, mpy__text first_run)
{
    mpy__writer out;
    mpy__writer_start(self->vm, &out);
    mpy__write(&out, first_run);
    while (!accept(self, '"')) {
        mpy__write_code_point(&out, read_escape(self));
        mpy__write(&out, read_plain_run(self));
    }
    return mpy__writer_str(&out);
}

static mpy__obj shared_key(decoder *self, mpy__text text)
{
    size_t slot = text.size;
    for (size_t i = 0; i < text.size; i++)
        slot = slot * 31 + (uint8_t)text.bytes[i];
    mpy__obj *key = &self->keys[slot % KEY_CACHE_SIZE];
    if (*key == MPY__NULL || !mpy__text_equal(mpy__str_text(self->vm, *key), text))
        *key = mpy__str_new(self->vm, text);
    return *key;
}

static mpy__obj decode_string(decoder *self, bool is_key)
{
    expect_token(self, '"');
    mpy__text run = read_plain_run(self);
    if (!accept(self, '"'))
        return decode_escaped_string(self, run);
    return is_key ? shared_key(self, run) : mpy__str_new(self->vm, run);
}

/* '[' (value (',' value)*)? ']' */
static mpy__obj decode_array(decoder *self)
{
    mpy__list *list = mpy__list_new(self->vm, 0, NULL);
    if (!accept_token(self, ']')) {
        do
            mpy__list_append(self->vm, list, decode_value(self));
        while (accept_token(self, ','));
        expect_token(self, ']');
    }
    return MPY__OBJ(list);
}

/* '{' (string ':' value (',' string ':' value)*)? '}' */
static mpy__obj decode_object(decoder *self)
{
    mpy__dict *dict = mpy__dict_new(self->vm, 0);
    if (!accept_token(self, '}')) {
        do {
            mpy__obj key = decode_string(self, true);
            expect_token(self, ':');
            mpy__dict_set(self->vm, dict, key, decode_value(self));
        } while (accept_token(self, ','));
        expect_token(self, '}');
    }
    mpy__obj object = MPY__OBJ(dict);
    return self->object_hook == MPY__NONE ? object
                                          : mpy__call(self->vm, self->object_hook, 1, &object);
}

static mpy__obj decode_value(decoder *self)
{
    mpy__check_stack(self->vm);
    mpy__charge(self->vm, 1);
    skip_space(self);
    switch (peek(self)) {
    case '"':
        return decode_string(self, false);
    case '[':
        self->next++;
        return decode_array(self);
    case '{':
        self->next++;
        return decode_object(self);
    case 't':
        return decode_word(self, MPY__TEXT("true"), MPY__TRUE);
    case 'f':
        return decode_word(self, MPY__TEXT("false"), MPY__FALSE);
    case 'n':
        return decode_word(self, MPY__TEXT("null"), MPY__NONE);
    case 'N':
        return decode_word(self, MPY__TEXT("NaN"), mpy__float_new(self->vm, NAN));
    default:
        return decode_number(self);
    }
}

mpy__obj mpy__json_decode(mpy_vm *vm, mpy__obj document, mpy__obj object_hook)
{
    mpy__text text = mpy__str_text(vm, document);
    mpy__charge_bytes(vm, text.size);
    decoder self = { vm, text.bytes, text.bytes, text.bytes + text.size, object_hook, { 0 } };
    mpy__obj value = decode_value(&self);
    skip_space(&self);
    if (self.next != self.end)
        raise_syntax_error(&self);
    return value;
}
