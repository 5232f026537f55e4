/*
 * str. It is a qstr or an mpy__string, and the two kinds compare and hash alike. Its bytes are
 * always well-formed UTF-8, but may spell surrogates and code points up to 0x1FFFFF.
 */
#pragma once

#include "runtime/object.h"

enum { MPY__STRING_MAX_SIZE = INT32_MAX }; /* More is a MemoryError. */

/* The layout of str and of bytes. */
typedef struct mpy__string {
    const mpy__type *type;
    uint32_t size;
    uint32_t hash;        /* 0 until it is computed. */
    uint32_t length : 31; /* In characters; for bytes, `size`. */
    /*
     * Its bytes are the start of a buffer that it shares with the strings that it was appended from
     * and to, which makes repeated `+=` linear. It is then an mpy__shared_string.
     */
    uint32_t is_shared : 1;
    char bytes[];
} mpy__string;

typedef struct mpy__append_buffer {
    uint32_t used;
    uint32_t capacity;
    char bytes[];
} mpy__append_buffer;

typedef struct mpy__shared_string {
    char header[offsetof(mpy__string, bytes) + 1]; /* Its first byte tells a borrowed one. */
    void *buffer; /* An mpy__append_buffer, unless the string is borrowed. */
} mpy__shared_string;

/* bytes or an ASCII str over text that never changes, and that `owner` keeps alive if not NULL. */
mpy__obj mpy__string_borrow(mpy_vm *vm, const mpy__type *type, mpy__text text, void *owner);

MPY__INLINE mpy__text mpy__string_text(const mpy__string *string)
{
    if (MPY__UNLIKELY(string->is_shared))
        return (mpy__text){ (const char *)((const mpy__shared_string *)string)->buffer +
                                offsetof(mpy__append_buffer, bytes),
                            string->size };
    return (mpy__text){ string->bytes, string->size };
}

MPY__INLINE bool mpy__is_str(mpy__obj value)
{
    return mpy__is_qstr(value) || mpy__has_layout(value, MPY__LAYOUT_STR);
}

MPY__INLINE bool mpy__is_exact_str(mpy__obj value)
{
    return mpy__is_qstr(value) || mpy__is_exactly(value, &mpy__type_str);
}

/* The bytes of a str. They have no NUL after them. */
MPY__INLINE mpy__text mpy__str_text(mpy_vm *vm, mpy__obj str)
{
    if (!mpy__is_qstr(str))
        return mpy__string_text(mpy__pointer(str));
    const mpy__qstr_entry *entry = mpy__qstr_entry_of(&vm->qstrs, mpy__qstr_of(str));
    return (mpy__text){ entry->bytes, entry->size };
}

/* In characters. It equals the size for ASCII. */
MPY__INLINE size_t mpy__str_length(mpy_vm *vm, mpy__obj str)
{
    return mpy__is_qstr(str) ? mpy__qstr_entry_of(&vm->qstrs, mpy__qstr_of(str))->length
                             : ((const mpy__string *)mpy__pointer(str))->length;
}

uint32_t mpy__string_compute_hash(mpy_vm *vm, mpy__string *string);

MPY__INLINE uint32_t mpy__str_hash(mpy_vm *vm, mpy__obj str)
{
    if (mpy__is_qstr(str))
        return mpy__qstr_entry_of(&vm->qstrs, mpy__qstr_of(str))->hash;
    mpy__string *string = mpy__pointer(str);
    return string->hash ? string->hash : mpy__string_compute_hash(vm, string);
}

static inline mpy__text mpy__expect_str(mpy_vm *vm, mpy__obj value)
{
    if (MPY__UNLIKELY(!mpy__is_str(value)))
        mpy__raise_wrong_type(vm, &mpy__type_str, value);
    return mpy__str_text(vm, value);
}

/* The str of one ASCII character, which is static. */
MPY__INLINE mpy__obj mpy__str_of_ascii(uint8_t character)
{
    return MPY__QSTR_VALUE(mpy__ascii_qstrs[character]);
}

/* `text` is known to be valid. */
mpy__obj mpy__str_new(mpy_vm *vm, mpy__text text);

/* Raises UnicodeError if it is not. */
mpy__obj mpy__str_decode(mpy_vm *vm, mpy__text text);

/* Puts U+FFFD in place of what is not. */
mpy__obj mpy__str_decode_lossy(mpy_vm *vm, mpy__text text);

/*
 * Raises UnicodeError if the text of a str has a code point above U+10FFFF, which only decode() can
 * make. It is for code that would trust the text to index Unicode's tables.
 */
void mpy__check_within_unicode(mpy_vm *vm, mpy__text text);

mpy__obj mpy__str_of_code_point(mpy_vm *vm, uint32_t code_point);

/* The bytes of a str with a NUL after them, copied if need be. */
const char *mpy__str_c_string(mpy_vm *vm, mpy__obj str);

/* These take strs, and run no Python code. */
bool mpy__str_equal(mpy_vm *vm, mpy__obj left, mpy__obj right);
int mpy__str_order(mpy_vm *vm, mpy__obj left, mpy__obj right);
mpy__obj mpy__str_concat(mpy_vm *vm, mpy__obj left, mpy__obj right);

/* The character at `index`, which is in range, in constant amortised time. */
mpy__obj mpy__str_at(mpy_vm *vm, mpy__obj str, size_t index);
