/*
 * A str, bytes or bytearray as their shared methods see it: bytes, and how to make more of its
 * kind. If Python code resizes a bytearray meanwhile, the view is stale but safe to read.
 */
#pragma once

#include "object/text/string_storage.h"

typedef enum mpy__string_kind {
    MPY__KIND_STR,
    MPY__KIND_BYTES,
    MPY__KIND_BYTEARRAY,
} mpy__string_kind;

typedef struct mpy__string_view {
    mpy__obj object;
    mpy__text text;
    size_t length; /* In characters. */
    mpy__string_kind kind;
    mpy_vm *vm; /* Which is charged for reading characters. */
} mpy__string_view;

/* Raises TypeError for any other type. */
const mpy__array *mpy__expect_bytearray(mpy_vm *vm, mpy__obj value);

MPY__INLINE mpy__string_view mpy__binary_string_view_of(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_bytes(value)) {
        mpy__text text = mpy__string_text(mpy__pointer(value));
        return (mpy__string_view){ value, text, text.size, MPY__KIND_BYTES, vm };
    }
    const mpy__array *array = mpy__expect_bytearray(vm, value);
    mpy__text text = { (const char *)array->bytes, array->count };
    return (mpy__string_view){ value, text, text.size, MPY__KIND_BYTEARRAY, vm };
}

MPY__INLINE mpy__string_view mpy__string_view_of(mpy_vm *vm, mpy__obj value)
{
    if (MPY__UNLIKELY(!mpy__is_str(value)))
        return mpy__binary_string_view_of(vm, value);
    return (mpy__string_view){ value, mpy__str_text(vm, value), mpy__str_length(vm, value),
                               MPY__KIND_STR, vm };
}

/* Does any character take more than one byte? */
MPY__INLINE bool mpy__string_view_is_wide(const mpy__string_view *string)
{
    return string->length != string->text.size;
}

MPY__INLINE mpy__text mpy__view_text(mpy__view view)
{
    return (mpy__text){ (const char *)view.bytes, view.size };
}

MPY__INLINE mpy__text mpy__text_part(mpy__text text, size_t start, size_t end)
{
    return (mpy__text){ text.bytes + start, end - start };
}

/* The bytes of anything with a view. */
MPY__INLINE mpy__text mpy__binary_text(mpy_vm *vm, mpy__obj value)
{
    return mpy__is_bytes(value) ? mpy__string_text(mpy__pointer(value))
                                : mpy__view_text(mpy__expect_view(vm, value));
}

/* An argument of a method: a str for a str, and otherwise anything with a view. */
MPY__INLINE mpy__text mpy__string_view_operand(mpy_vm *vm, const mpy__string_view *string,
                                               mpy__obj value)
{
    if (string->kind == MPY__KIND_STR)
        return mpy__expect_str(vm, value);
    return mpy__binary_text(vm, value);
}

/* The number of characters in an operand, whose text this is. */
MPY__INLINE size_t mpy__operand_length(mpy_vm *vm, mpy__obj operand, mpy__text text)
{
    return mpy__is_str(operand) ? mpy__str_length(vm, operand) : text.size;
}

/* The number of characters between two offsets. */
MPY__INLINE size_t mpy__string_view_count(const mpy__string_view *string, size_t start, size_t end)
{
    return mpy__string_view_is_wide(string)
               ? mpy__bulk_length(string->vm, mpy__text_part(string->text, start, end))
               : end - start;
}

MPY__INLINE size_t mpy__string_view_offset(mpy_vm *vm, const mpy__string_view *string, size_t index)
{
    return mpy__string_view_is_wide(string) ? mpy__str_offset(vm, string->object, index) : index;
}

/* A character beyond ASCII is usually looked up in Unicode's tables, which takes longer. */
enum { MPY__NARROW_BYTES_PER_STEP = 64, MPY__WIDE_BYTES_PER_STEP = 8 };

/* The character or byte at `*offset`, which moves past it. A loop over this is charged. */
MPY__INLINE uint32_t mpy__string_view_read(const mpy__string_view *string, size_t *offset)
{
    const char *bytes = string->text.bytes + *offset;
    if ((uint8_t)*bytes < 0x80 || string->kind != MPY__KIND_STR) {
        if (MPY__UNLIKELY(++*offset % MPY__NARROW_BYTES_PER_STEP == 0))
            mpy__charge(string->vm, 1);
        return (uint8_t)*bytes;
    }
    size_t width = mpy__utf8_width(*bytes);
    *offset += width;
    mpy__charge(string->vm, *offset % MPY__WIDE_BYTES_PER_STEP < width);
    return mpy__utf8_decode(bytes);
}

/* The one before `*offset`, which moves to it. */
MPY__INLINE uint32_t mpy__string_view_read_back(const mpy__string_view *string, size_t *offset)
{
    --*offset;
    while (string->kind == MPY__KIND_STR && mpy__utf8_is_continuation(string->text.bytes[*offset]))
        --*offset;
    size_t start = *offset;
    return mpy__string_view_read(string, &start);
}

/* A new object of this kind, whose `*bytes` are yet to be filled in. */
mpy__obj mpy__kind_allocate(mpy_vm *vm, mpy__string_kind kind, size_t size, size_t length,
                            char **bytes);

MPY__INLINE mpy__obj mpy__kind_new(mpy_vm *vm, mpy__string_kind kind, mpy__text text, size_t length)
{
    if (kind == MPY__KIND_STR)
        return mpy__str_of_length(vm, text, length);
    return kind == MPY__KIND_BYTES ? mpy__bytes_new(vm, text) : mpy__bytearray_new(vm, text);
}

/* What was written, as an object of this kind. */
mpy__obj mpy__kind_of_writer(mpy__string_kind kind, mpy__writer *out);

/* A plain str, bytes or bytearray with the same contents. */
mpy__obj mpy__string_view_copy(mpy_vm *vm, mpy__obj self);

/* The result of a method that changed nothing: the view itself if nobody could tell. */
MPY__INLINE mpy__obj mpy__string_view_unchanged(mpy_vm *vm, const mpy__string_view *string)
{
    mpy__obj self = string->object;
    return mpy__is_exact_str(self) || mpy__is_exactly(self, &mpy__type_bytes)
               ? self
               : mpy__string_view_copy(vm, self);
}

/* The part between two offsets. */
MPY__INLINE mpy__obj mpy__string_view_piece(mpy_vm *vm, const mpy__string_view *string,
                                            size_t start, size_t end)
{
    if (end - start == string->text.size)
        return mpy__string_view_unchanged(vm, string);
    return mpy__kind_new(vm, string->kind, mpy__text_part(string->text, start, end),
                         mpy__string_view_count(string, start, end));
}

/* An int from 0 to 255. Otherwise TypeError or ValueError. */
uint8_t mpy__expect_byte(mpy_vm *vm, mpy__obj value);

/* The same for an item of bytes or a bytearray, which in some dialects keeps the low bits. */
uint8_t mpy__byte_to_store(mpy_vm *vm, mpy__obj value, mpy__string_kind kind);

/* The bytes of anything with a view, or those that an iterable gives, which go into `scratch`. */
mpy__text mpy__bytes_of_iterable(mpy__obj source, mpy__string_kind kind, mpy__writer *scratch);

/* Where the dialect lets them, compares buffers of unlike types by their bytes. */
mpy__obj mpy__compare_raw_bytes(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other);

/* The slots that the three types share. A bytearray has its own `+`. */
uint64_t mpy__string_view_length(mpy_vm *vm, mpy__obj self);
bool mpy__string_view_contains(mpy_vm *vm, mpy__obj self, mpy__obj item);
mpy__obj mpy__string_view_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key);
mpy__obj mpy__string_view_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other);
mpy__obj mpy__string_view_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other);
mpy__obj mpy__string_view_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other);

#define MPY__STRING_OPERATORS \
    (MPY__OPERATOR(MPY__OP_ADD) | MPY__OPERATOR(MPY__OP_MULTIPLY) | MPY__OPERATOR(MPY__OP_MODULO))

/* Writes a str, or with its b the bytes of the others, as a literal. */
void mpy__string_view_quote(const mpy__string_view *string, mpy__writer *out);

/* Writes \x.., \u.... or \U........ */
void mpy__write_escape(mpy__writer *out, uint32_t code_point);

/* ascii(value) */
mpy__obj mpy__to_ascii(mpy_vm *vm, mpy__obj value);

/* template % values */
mpy__obj mpy__format_percent(mpy_vm *vm, const mpy__string_view *template, mpy__obj values);
