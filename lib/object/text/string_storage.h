/* How an mpy__string is allocated, copied and indexed. Only the string types need this. */
#pragma once

#include "base/utf8.h"
#include "object/buffer/bytes.h"

typedef mpy__obj mpy__c_method(mpy_vm *vm, size_t argc, const mpy__obj *argv);
typedef mpy__obj mpy__c_keyword_method(mpy_vm *vm, const mpy__args *args);

/* A long non-ASCII string has a table after its bytes, with the offset of every so many. */
enum { MPY__MARK_INTERVAL = 32 };

/* The room for `size` bytes that hold up to `length` characters, and their table. */
MPY__INLINE size_t mpy__size_with_marks(size_t size, size_t length)
{
    size_t marks = length / MPY__MARK_INTERVAL + 1;
    return mpy__round_up(size, sizeof(uint32_t)) + marks * sizeof(uint32_t);
}

/* A string of `type`, which may be a subclass, with zero bytes that are yet to be filled in. */
MPY__INLINE mpy__string *mpy__string_allocate(mpy_vm *vm, const mpy__type *type, size_t size,
                                              size_t length)
{
    if (MPY__UNLIKELY(size > MPY__STRING_MAX_SIZE))
        mpy__raise_memory_error(vm);
    bool has_marks = size != length && length >= MPY__MARK_INTERVAL;
    size_t total =
        offsetof(mpy__string, bytes) + (has_marks ? mpy__size_with_marks(size, length) : size);
    total = MPY__MAX(total, (size_t)MPY__BLOCK_SIZE); /* Keys are compared by whole words. */
    bool is_builtin = type == &mpy__type_str || type == &mpy__type_bytes;
    mpy__string *string =
        is_builtin ? mpy__new_bytes(vm, total) : mpy__object_new_special(vm, type, total);
    string->type = type;
    string->size = (uint32_t)size;
    string->length = length;
    mpy__charge_bytes(vm, size);
    return string;
}

#define MPY__EACH_BYTE UINT64_C(0x0101010101010101)

MPY__INLINE uint64_t mpy__word_at(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

MPY__INLINE bool mpy__text_is_ascii(mpy__text text)
{
    uint64_t bits = 0;
    if (text.size < sizeof bits) {
        for (size_t i = 0; i < text.size; i++)
            bits |= (uint8_t)text.bytes[i];
        return bits < 0x80;
    }
    size_t last = text.size - sizeof bits;
    for (size_t i = 0; i < last && !(bits & 0x80 * MPY__EACH_BYTE); i += sizeof bits)
        bits = mpy__word_at(text.bytes + i);
    return !((bits | mpy__word_at(text.bytes + last)) & 0x80 * MPY__EACH_BYTE);
}

/* mpy__utf8_length(), with a short path for ASCII. */
MPY__INLINE size_t mpy__text_length(mpy_vm *vm, mpy__text text)
{
    if (MPY__UNLIKELY(text.size > MPY__PIECE_SIZE))
        return mpy__bulk_length(vm, text);
    return mpy__text_is_ascii(text) ? text.size : mpy__utf8_length(text);
}

/* Copies from two overlapping words of `width` bytes, which cover up to twice that. */
MPY__INLINE void mpy__copy_ends(char *to, mpy__text from, size_t width)
{
    memcpy(to, from.bytes, width);
    memcpy(to + from.size - width, from.bytes + from.size - width, width);
}

/* mempcpy(), but without a call for the short pieces that most text is made of. */
MPY__INLINE char *mpy__copy_short_text(char *to, mpy__text from)
{
    if (from.size < 4) {
        if (from.size != 0) {
            mpy__copy_ends(to, from, 1);
            to[from.size / 2] = from.bytes[from.size / 2];
        }
    } else if (from.size <= 8) {
        mpy__copy_ends(to, from, 4);
    } else if (from.size <= 16) {
        mpy__copy_ends(to, from, 8);
    } else if (from.size <= 32) {
        mpy__copy_ends(to, from, 16);
    } else {
        memcpy(to, from.bytes, from.size);
    }
    return to + from.size;
}

/* The same for text of any size, which may raise as mpy__bulk_copy() does. */
MPY__INLINE char *mpy__copy_text(mpy_vm *vm, char *to, mpy__text from)
{
    if (MPY__LIKELY(from.size <= 32))
        return mpy__copy_short_text(to, from);
    mpy__bulk_copy(vm, to, from.bytes, from.size);
    return to + from.size;
}

MPY__INLINE void mpy__write_short(mpy__writer *out, mpy__text text)
{
    mpy__copy_text(out->vm, mpy__writer_extend(out, text.size), text);
}

MPY__INLINE mpy__obj mpy__string_new(mpy_vm *vm, const mpy__type *type, mpy__text text,
                                     size_t length)
{
    mpy__string *string = mpy__string_allocate(vm, type, text.size, length);
    mpy__copy_text(vm, string->bytes, text);
    return MPY__OBJ(string);
}

/* mpy__str_new() for text whose length in characters is known. */
MPY__INLINE mpy__obj mpy__str_of_length(mpy_vm *vm, mpy__text text, size_t length)
{
    if (text.size > 1)
        return mpy__string_new(vm, &mpy__type_str, text, length);
    return text.size ? mpy__str_of_ascii((uint8_t)text.bytes[0]) : MPY__EMPTY_STR;
}

/* `left`, a str or bytes, followed by `right`, which has `right_length` characters. */
mpy__obj mpy__string_append(mpy_vm *vm, const mpy__type *type, mpy__obj left, mpy__text right,
                            size_t right_length);

/* The offset in bytes of the character at `index`, which is at most the length. */
size_t mpy__str_offset(mpy_vm *vm, mpy__obj str, size_t index);

/* The other way round, for an `offset` at which a character starts or the text ends. */
size_t mpy__str_index(mpy_vm *vm, mpy__obj str, size_t offset);

/* The offset that is `count` characters after `offset`. There must be so many. */
size_t mpy__text_skip(mpy__text text, size_t offset, size_t count);

/* Negative, zero or positive. UTF-8 sorts by code point, so this serves str too. */
int mpy__text_order(mpy_vm *vm, mpy__text left, mpy__text right);

MPY__INLINE uint64_t mpy__load_bytes(const char *bytes, size_t width)
{
    uint64_t word = 0;
    memcpy(&word, bytes, width);
    return word;
}

/* Compares the first and last `width` bytes, which overlap or meet. */
MPY__INLINE bool mpy__same_ends(const char *left, const char *right, size_t size, size_t width)
{
    size_t last = size - width;
    return ((mpy__load_bytes(left, width) ^ mpy__load_bytes(right, width)) |
            (mpy__load_bytes(left + last, width) ^ mpy__load_bytes(right + last, width))) == 0;
}

/* As mpy__str_equal(). Short strs take no call. */
MPY__INLINE bool mpy__str_equal_inline(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    mpy__text a = mpy__str_text(vm, left);
    mpy__text b = mpy__str_text(vm, right);
    if (a.size != b.size)
        return false;
    if (a.size >= 4 && a.size <= 8)
        return mpy__same_ends(a.bytes, b.bytes, a.size, 4);
    if (a.size > 8 && a.size <= 16)
        return mpy__same_ends(a.bytes, b.bytes, a.size, 8);
    if (a.size == 2 || a.size == 3)
        return mpy__same_ends(a.bytes, b.bytes, a.size, 2);
    return mpy__text_order(vm, a, b) == 0;
}

/* Fills `size` bytes with copies of `unit`, whose size divides that. */
void mpy__fill_with_copies(mpy_vm *vm, char *bytes, size_t size, mpy__text unit);
