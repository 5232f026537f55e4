/*
 * JSON text to values: RFC 8259, with NaN and Infinity as in CPython. Depth is bounded by the VM's
 * stack budget.
 */
#include "stdlib/json/json.h"

#include "base/float_text.h"
#include "base/utf8.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "object/text/string_storage.h"

#include <math.h>

enum { KEY_CACHE_SIZE = 64, SAFE_INT_DIGITS = 18 };

typedef struct decoder {
    mpy_vm *vm;
    const char *start;
    const char *next;
    const char *end;
    mpy__obj document;
    const mpy__json_hooks *hooks;
    bool is_loose;                 /* It takes the common slips that a board takes. */
    mpy__obj keys[KEY_CACHE_SIZE]; /* Records repeat their keys, so share them and their hashes. */
} decoder;

static mpy__obj decode_value(decoder *self);

static MPY__RAISES void raise_at(const decoder *self, const char *place, const char *message)
{
    mpy__charge_bytes(self->vm, (size_t)(MPY__MAX(place, self->next) - self->start));
    size_t index =
        mpy__bulk_length(self->vm, (mpy__text){ self->start, (size_t)(place - self->start) });
    mpy__json_raise(self->vm, message, self->document, index);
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

/* For a loop that moves on a byte at a time. It pays as it goes, since what follows may raise. */
static void pace(const decoder *self, const char *place)
{
    enum { BYTES_PER_STEP = 64 };
    if (MPY__UNLIKELY((size_t)(place - self->start) % BYTES_PER_STEP == BYTES_PER_STEP - 1))
        mpy__charge(self->vm, 1);
}

MPY__INLINE void skip_space(decoder *self)
{
    for (char c; (c = peek(self)) == ' ' || c == '\n' || c == '\t' || c == '\r';)
        pace(self, self->next++);
}

static bool accept_token(decoder *self, char expected)
{
    skip_space(self);
    return accept(self, expected);
}

static void expect_token(decoder *self, char expected, const char *message)
{
    if (!accept_token(self, expected))
        raise_at(self, self->next, message);
}

static mpy__obj decode_word(decoder *self, mpy__text word, mpy__obj value)
{
    if ((size_t)(self->end - self->next) < word.size ||
        memcmp(self->next, word.bytes, word.size) != 0)
        raise_at(self, self->next, "Expecting value");
    self->next += word.size;
    return value;
}

static mpy__text text_since(const decoder *self, const char *first)
{
    return (mpy__text){ first, (size_t)(self->next - first) };
}

static mpy__obj call_hook(const decoder *self, mpy__obj hook, const char *first)
{
    mpy__obj text = mpy__str_new(self->vm, text_since(self, first));
    return mpy__call(self->vm, hook, 1, &text);
}

static mpy__obj decode_constant(decoder *self, mpy__text word, double number)
{
    const char *first = self->next;
    mpy__obj value = decode_word(self, word, mpy__float_new(self->vm, number));
    return self->hooks->constant == MPY__NONE ? value
                                              : call_hook(self, self->hooks->constant, first);
}

static bool is_at_digit(const decoder *self)
{
    return (uint8_t)(peek(self) - '0') < 10;
}

/* Returns their value modulo 2**64. */
static uint64_t read_digits(decoder *self)
{
    uint64_t value = 0;
    const char *next = self->next;
    for (uint8_t digit; next < self->end && (digit = (uint8_t)(*next - '0')) < 10;
         pace(self, next++))
        value = value * 10 + digit;
    self->next = next;
    return value;
}

/* fraction? exponent?, and whether there was either. One that lacks its digits is left unread. */
static bool skip_float_suffix(decoder *self)
{
    const char *first = self->next;
    if (accept(self, '.') && !is_at_digit(self) && !self->is_loose)
        self->next = first;
    else if (self->next != first)
        read_digits(self);
    const char *exponent = self->next;
    if (accept(self, 'e') || accept(self, 'E')) {
        if (!accept(self, '+'))
            accept(self, '-');
        if (is_at_digit(self))
            read_digits(self);
        else
            self->next = exponent;
    }
    return self->next != first;
}

static mpy__obj decode_number(decoder *self)
{
    const char *first = self->next;
    bool is_negative = accept(self, '-');
    if (!is_at_digit(self)) {
        self->next = first;
        return is_negative ? decode_constant(self, MPY__TEXT("-Infinity"), -INFINITY)
                           : decode_constant(self, MPY__TEXT("Infinity"), INFINITY);
    }
    const char *digits = self->next;
    uint64_t magnitude = !self->is_loose && accept(self, '0') ? 0 : read_digits(self);
    bool is_real = skip_float_suffix(self);
    mpy__obj hook = is_real ? self->hooks->real : self->hooks->integer;
    if (MPY__UNLIKELY(hook != MPY__NONE))
        return call_hook(self, hook, first);
    if (is_real) {
        double number;
        mpy__float_read(text_since(self, digits), &number);
        return mpy__float_new(self->vm, is_negative ? -number : number);
    }
    if (self->next - digits > SAFE_INT_DIGITS) {
        mpy__check_digit_count(self->vm, text_since(self, digits).size, true);
        return mpy__int_parse(self->vm, text_since(self, first), 10);
    }
    return mpy__small(is_negative ? -(int64_t)magnitude : (int64_t)magnitude);
}

/* The top bit of each byte that is less than `limit` is set, and perhaps that of later ones. */
MPY__INLINE uint64_t bytes_below(uint64_t word, uint8_t limit)
{
    return (word - limit * MPY__EACH_BYTE) & ~word & 0x80 * MPY__EACH_BYTE;
}

MPY__INLINE uint64_t special_bytes(uint64_t word)
{
    return bytes_below(word, ' ') | bytes_below(word ^ '"' * MPY__EACH_BYTE, 1) |
           bytes_below(word ^ '\\' * MPY__EACH_BYTE, 1);
}

/* The characters up to the next quote, backslash or control character. */
MPY__INLINE mpy__text read_plain_run(decoder *self)
{
    enum { WORD = sizeof(uint64_t) };
    const char *first = self->next;
    const char *next = first;
    for (size_t words = 1; self->end - next >= WORD; next += WORD, words++) {
        uint64_t special = special_bytes(mpy__word_at(next));
        if (special) {
            self->next = next + __builtin_ctzll(special) / 8;
            return text_since(self, first);
        }
        if (MPY__UNLIKELY(words % 8 == 0))
            mpy__charge(self->vm, 1);
    }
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
            raise_at(self, self->next - i - 1, "Invalid \\uXXXX escape");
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

/* The character at which a plain run stopped, in the string that `quote` opened. */
static uint32_t read_escape(decoder *self, const char *quote)
{
    static const char meanings[] = { ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                     ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t' };
    if (self->next + (peek(self) == '\\') == self->end)
        raise_at(self, quote, "Unterminated string starting at");
    if (!accept(self, '\\')) {
        if (!self->hooks->allows_control_characters)
            raise_at(self, self->next, "Invalid control character at");
        return (uint8_t)*self->next++;
    }
    if (accept(self, 'u'))
        return read_unicode_escape(self);
    uint8_t letter = (uint8_t)peek(self);
    if (letter >= sizeof meanings || !meanings[letter])
        raise_at(self, self->next - 1, "Invalid \\escape");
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
        mpy__charge(self->vm, 1);
        mpy__write_code_point(&out, read_escape(self, first_run.bytes - 1));
        mpy__write(&out, read_plain_run(self));
    }
    return mpy__writer_str(&out);
}

static mpy__obj shared_key(decoder *self, mpy__text text)
{
    if (text.size == 0)
        return MPY__EMPTY_STR;
    /* Keys that this does not tell apart only miss the cache. */
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    size_t slot =
        text.size + 7U * bytes[0] + 19U * bytes[text.size / 2] + 5U * bytes[text.size - 1];
    mpy__obj *key = &self->keys[slot % KEY_CACHE_SIZE];
    if (*key == MPY__NULL || !mpy__text_equal(mpy__str_text(self->vm, *key), text))
        *key = mpy__str_new(self->vm, text);
    return *key;
}

/* From after its quote. */
static mpy__obj decode_string(decoder *self, bool is_key)
{
    mpy__text run = read_plain_run(self);
    if (!accept(self, '"'))
        return decode_escaped_string(self, run);
    return is_key ? shared_key(self, run) : mpy__str_new(self->vm, run);
}

/* After an item: does another follow? If not, this takes the closing bracket. */
static bool has_another_item(decoder *self, char bracket)
{
    if (!accept_token(self, ',')) {
        expect_token(self, bracket, "Expecting ',' delimiter");
        return false;
    }
    const char *comma = self->next - 1;
    if (MPY__LIKELY(!accept_token(self, bracket)))
        return true;
    if (!self->is_loose)
        raise_at(self, comma,
                 bracket == ']' ? "Illegal trailing comma before end of array"
                                : "Illegal trailing comma before end of object");
    return false;
}

/* '[' (value (',' value)*)? ']' */
static mpy__obj decode_array(decoder *self)
{
    mpy__list *list = mpy__list_new(self->vm, 0, NULL);
    for (bool has_item = !accept_token(self, ']'); has_item; has_item = has_another_item(self, ']'))
        mpy__list_append(self->vm, list, decode_value(self));
    return MPY__OBJ(list);
}

/* string ':' */
static mpy__obj decode_key(decoder *self)
{
    mpy__obj key;
    if (accept(self, '"'))
        key = decode_string(self, true);
    else if (self->is_loose && (is_at_digit(self) || peek(self) == '-'))
        key = decode_number(self);
    else
        raise_at(self, self->next, "Expecting property name enclosed in double quotes");
    expect_token(self, ':', "Expecting ':' delimiter");
    return key;
}

static mpy__obj decode_pairs(decoder *self)
{
    mpy_vm *vm = self->vm;
    mpy__list *pairs = mpy__list_new(vm, 0, NULL);
    for (bool has_item = !accept_token(self, '}'); has_item;
         has_item = has_another_item(self, '}')) {
        mpy__obj key = decode_key(self);
        mpy__list_append(vm, pairs, mpy__tuple2(vm, key, decode_value(self)));
    }
    return mpy__call(vm, self->hooks->object_pairs, 1, &(mpy__obj){ MPY__OBJ(pairs) });
}

/* '{' (string ':' value (',' string ':' value)*)? '}' */
static mpy__obj decode_object(decoder *self)
{
    mpy__dict *dict = mpy__dict_new(self->vm, 0);
    for (bool has_item = !accept_token(self, '}'); has_item;
         has_item = has_another_item(self, '}')) {
        mpy__obj key = decode_key(self);
        mpy__dict_set(self->vm, dict, key, decode_value(self));
    }
    mpy__obj object = MPY__OBJ(dict);
    mpy__obj hook = self->hooks->object;
    return hook == MPY__NONE ? object : mpy__call(self->vm, hook, 1, &object);
}

static mpy__obj decode_value(decoder *self)
{
    mpy__check_stack(self->vm);
    mpy__charge(self->vm, 1);
    skip_space(self);
    switch (peek(self)) {
    case '"':
        self->next++;
        return decode_string(self, false);
    case '[':
        self->next++;
        return decode_array(self);
    case '{':
        self->next++;
        return self->hooks->object_pairs == MPY__NONE ? decode_object(self) : decode_pairs(self);
    case 't':
        return decode_word(self, MPY__TEXT("true"), MPY__TRUE);
    case 'f':
        return decode_word(self, MPY__TEXT("false"), MPY__FALSE);
    case 'n':
        return decode_word(self, MPY__TEXT("null"), MPY__NONE);
    case 'N':
        return decode_constant(self, MPY__TEXT("NaN"), NAN);
    default:
        return decode_number(self);
    }
}

static void start_decoder(mpy_vm *vm, mpy__obj document, const mpy__json_hooks *hooks,
                          decoder *self)
{
    mpy__text text = mpy__str_text(vm, document);
    *self = (decoder){
        .vm = vm,
        .start = text.bytes,
        .next = text.bytes,
        .end = text.bytes + text.size,
        .document = document,
        .hooks = hooks,
        .is_loose = mpy__dialect_json_reads_loosely(vm->dialect),
    };
}

mpy__obj mpy__json_decode(mpy_vm *vm, mpy__obj document, const mpy__json_hooks *hooks)
{
    decoder self;
    start_decoder(vm, document, hooks, &self);
    mpy__charge_bytes(vm, (size_t)(self.end - self.start));
    mpy__obj value = decode_value(&self);
    skip_space(&self);
    /* A board stops at a NUL, such as follows the text in a buffer that it has not filled. */
    if (self.next != self.end && !(self.is_loose && *self.next == '\0'))
        raise_at(&self, self.next, "Extra data");
    return value;
}

mpy__obj mpy__json_decode_at(mpy_vm *vm, mpy__obj document, size_t *index,
                             const mpy__json_hooks *hooks)
{
    if (*index >= mpy__str_length(vm, document))
        mpy__json_raise(vm, "Expecting value", document, *index);
    decoder self;
    start_decoder(vm, document, hooks, &self);
    const char *first = self.start + mpy__str_offset(vm, document, *index);
    self.next = first;
    if ((uint8_t)*first <= ' ')
        raise_at(&self, first, "Expecting value");
    mpy__obj value = decode_value(&self);
    mpy__text text = text_since(&self, first);
    mpy__charge_bytes(vm, text.size);
    *index += mpy__text_length(vm, text);
    return value;
}
