/* The operators of str, bytes and bytearray. */
#include "object/text/string_view.h"

#include "object/buffer/array.h"
#include "object/container/sequence.h"
#include "object/number/number.h"

const mpy__array *mpy__expect_bytearray(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_bytearray(value))
        mpy__raise_wrong_type(vm, &mpy__type_str, value);
    return mpy__pointer(value);
}

mpy__obj mpy__kind_allocate(mpy_vm *vm, mpy__string_kind kind, size_t size, size_t length,
                            char **bytes)
{
    if (kind == MPY__KIND_BYTEARRAY) {
        mpy__array *array = mpy__array_allocate(vm, &mpy__type_bytearray, 'B', size);
        *bytes = (char *)array->bytes;
        return MPY__OBJ(array);
    }
    mpy__string *string = kind == MPY__KIND_STR
                              ? mpy__string_allocate(vm, &mpy__type_str, size, length)
                              : mpy__bytes_allocate(vm, size);
    *bytes = string->bytes;
    return MPY__OBJ(string);
}

mpy__obj mpy__kind_of_writer(mpy__string_kind kind, mpy__writer *out)
{
    if (kind == MPY__KIND_STR)
        return mpy__writer_str(out);
    return mpy__kind_new(out->vm, kind, mpy__writer_text(out), out->size);
}

mpy__obj mpy__string_view_copy(mpy_vm *vm, mpy__obj self)
{
    mpy__string_view string = mpy__string_view_of(vm, self);
    return mpy__kind_new(vm, string.kind, string.text, string.length);
}

uint8_t mpy__expect_byte(mpy_vm *vm, mpy__obj value)
{
    int64_t number =
        mpy__is_small(value) ? mpy__small_value(value) : mpy__expect_clamped_int(vm, value);
    if (number < 0 || number > UINT8_MAX)
        mpy__raise(vm, &mpy__type_ValueError, "byte must be in range(0, 256)");
    return (uint8_t)number;
}

uint64_t mpy__string_view_length(mpy_vm *vm, mpy__obj self)
{
    return mpy__string_view_of(vm, self).length;
}

MPY__INLINE void copy_with_step(char *restrict to, const char *restrict from, size_t count,
                                int64_t step)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[(int64_t)i * step];
}

static mpy__obj pick_bytes(mpy_vm *vm, const mpy__string_view *string,
                           const mpy__slice_indices *span)
{
    char *bytes;
    mpy__obj result = mpy__kind_allocate(vm, string->kind, span->count, span->count, &bytes);
    for (size_t done = 0; done < span->count; done += MPY__PIECE_SIZE) {
        const char *first = string->text.bytes + span->start + (int64_t)done * span->step;
        size_t count = MPY__MIN(span->count - done, (size_t)MPY__PIECE_SIZE);
        mpy__charge(vm, count / 32);
        if (span->step == -1) /* A constant step lets the compiler move whole words. */
            copy_with_step(bytes + done, first, count, -1);
        else
            copy_with_step(bytes + done, first, count, span->step);
    }
    return result;
}

/* The offset of the character at `index`, given that of the one `step` before it. */
static size_t take_step(mpy_vm *vm, const mpy__string_view *string, size_t offset, int64_t step,
                        size_t index)
{
    if (step != -1) {
        mpy__charge(vm, 1);
        return mpy__str_offset(vm, string->object, index);
    }
    mpy__string_view_read_back(string, &offset);
    return offset;
}

static mpy__obj pick_characters(mpy_vm *vm, const mpy__string_view *string,
                                const mpy__slice_indices *span)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    size_t index = (size_t)span->start;
    size_t offset = mpy__str_offset(vm, string->object, index);
    for (size_t left = span->count;;) {
        const char *character = string->text.bytes + offset;
        mpy__write_short(&out, (mpy__text){ character, mpy__utf8_width(*character) });
        if (--left == 0)
            return mpy__str_of_length(vm, mpy__writer_text(&out), span->count);
        index += (size_t)span->step;
        offset = take_step(vm, string, offset, span->step, index);
    }
}

MPY__NOINLINE static mpy__obj get_any_slice(mpy_vm *vm, mpy__obj self, mpy__obj slice)
{
    mpy__slice_indices span = mpy__slice_convert(vm, slice);
    mpy__string_view string = mpy__string_view_of(vm, self);
    mpy__slice_indices_resolve(&span, string.length);
    if (span.count == 0)
        return mpy__kind_new(vm, string.kind, MPY__TEXT(""), 0);
    if (span.step != 1 && span.count > 1)
        return mpy__string_view_is_wide(&string) ? pick_characters(vm, &string, &span)
                                                 : pick_bytes(vm, &string, &span);
    if (span.count == string.length)
        return mpy__string_view_unchanged(vm, &string);
    size_t start = mpy__string_view_offset(vm, &string, (size_t)span.start);
    size_t end = mpy__string_view_offset(vm, &string, (size_t)span.start + span.count);
    return mpy__kind_new(vm, string.kind, mpy__text_part(string.text, start, end), span.count);
}

/* For None or a small int. */
MPY__INLINE size_t resolve_simple_bound(mpy__obj bound, size_t if_none, size_t length)
{
    if (bound == MPY__NONE)
        return if_none;
    int64_t index = mpy__small_value(bound);
    return index < 0 ? (size_t)MPY__MAX(index + (int64_t)length, 0)
                     : MPY__MIN(mpy__saturated_size(index), length);
}

/* Most slices are of ASCII text, with plain bounds and no step. */
MPY__INLINE mpy__obj get_slice(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    const mpy__slice *slice = mpy__pointer(key);
    mpy__string_view string = mpy__string_view_of(vm, self);
    if (slice->step != MPY__NONE || mpy__string_view_is_wide(&string) ||
        !(mpy__is_small(slice->start) || slice->start == MPY__NONE) ||
        !(mpy__is_small(slice->stop) || slice->stop == MPY__NONE))
        return get_any_slice(vm, self, key);
    size_t start = resolve_simple_bound(slice->start, 0, string.length);
    size_t end = resolve_simple_bound(slice->stop, string.length, string.length);
    return mpy__string_view_piece(vm, &string, start, MPY__MAX(start, end));
}

static int64_t convert_index(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    mpy__obj index = mpy__try_lenient_index(vm, key);
    if (index != MPY__NULL)
        return mpy__expect_clamped_int(vm, index);
    if (mpy__is_str(self))
        mpy__raise(vm, &mpy__type_TypeError, "string indices must be integers, not '%s'",
                   mpy__type_name_of(vm, key));
    mpy__raise(vm, &mpy__type_TypeError, "%s indices must be integers or slices, not %s",
               mpy__is_bytes(self) ? "byte" : "bytearray", mpy__type_name_of(vm, key));
}

mpy__obj mpy__string_view_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    if (mpy__is_slice(key))
        return get_slice(vm, self, key);
    int64_t position = mpy__is_small(key) ? mpy__small_value(key) : convert_index(vm, self, key);
    mpy__string_view string = mpy__string_view_of(vm, self);
    size_t index = mpy__saturated_size(position + (position < 0 ? (int64_t)string.length : 0));
    static const char *const nouns[] = { "string ", "", "bytearray " };
    if (index >= string.length)
        mpy__raise(vm, &mpy__type_IndexError, "%sindex out of range", nouns[string.kind]);
    if (string.kind == MPY__KIND_STR)
        return mpy__str_at(vm, self, index);
    return mpy__small((uint8_t)string.text.bytes[index]);
}

mpy__obj mpy__compare_raw_bytes(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    /* Even there, bytes equal neither a str nor an array. */
    bool is_equality = op == MPY__OP_EQUAL || op == MPY__OP_NOT_EQUAL;
    mpy__view theirs;
    if (!mpy__dialect_str_is_buffer(vm->dialect) || mpy__is_str(self) ||
        (is_equality && mpy__is_bytes(self)) || !mpy__try_data_view(vm, other, &theirs))
        return MPY__NOT_IMPLEMENTED;
    int order = mpy__text_order(vm, mpy__binary_text(vm, self), mpy__view_text(theirs));
    return mpy__bool(mpy__order_satisfies(op, order));
}

mpy__obj mpy__string_view_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    bool is_comparable =
        mpy__is_str(self) ? mpy__is_str(other) : mpy__is_bytes(other) || mpy__is_bytearray(other);
    mpy__view view;
    if (!is_comparable && mpy__is_bytearray(self) && mpy__try_view(vm, other, &view))
        return mpy__bool(mpy__order_satisfies(
            op, mpy__text_order(vm, mpy__binary_text(vm, self), mpy__view_text(view))));
    if (!is_comparable)
        return mpy__compare_raw_bytes(vm, op, self, other);
    mpy__text left = mpy__string_view_of(vm, self).text;
    mpy__text right = mpy__string_view_of(vm, other).text;
    if (left.size != right.size && (op == MPY__OP_EQUAL || op == MPY__OP_NOT_EQUAL))
        return mpy__bool(op == MPY__OP_NOT_EQUAL);
    return mpy__bool(mpy__order_satisfies(op, mpy__text_order(vm, left, right)));
}

/* `self` is a str or bytes. */
static mpy__obj concatenate(mpy_vm *vm, mpy__obj self, mpy__obj other)
{
    if (mpy__is_str(self))
        return mpy__is_str(other) ? mpy__str_concat(vm, self, other) : MPY__NOT_IMPLEMENTED;
    mpy__view view;
    if (!mpy__try_data_view(vm, other, &view))
        return MPY__NOT_IMPLEMENTED;
    if (mpy__str_length(vm, self) == 0 && mpy__is_exactly(other, &mpy__type_bytes))
        return other;
    return mpy__string_append(vm, &mpy__type_bytes, self, mpy__view_text(view), view.size);
}

static mpy__obj repeat(mpy_vm *vm, mpy__obj self, mpy__obj times)
{
    int64_t number;
    if (!mpy__try_integer(vm, times, &number))
        return MPY__NOT_IMPLEMENTED;
    size_t count = mpy__saturated_size(MPY__MAX(number, 0));
    mpy__string_view string = mpy__string_view_of(vm, self);
    size_t size = mpy__array_size(0, count, string.text.size);
    if (size <= string.text.size)
        return mpy__string_view_piece(vm, &string, 0, size);
    char *bytes;
    mpy__obj result = mpy__kind_allocate(vm, string.kind, size, count * string.length, &bytes);
    mpy__fill_with_copies(vm, bytes, size, string.text);
    return result;
}

mpy__obj mpy__string_view_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    switch (op) {
    case MPY__OP_ADD:
        return concatenate(vm, self, other);
    case MPY__OP_MULTIPLY:
        return repeat(vm, self, other);
    case MPY__OP_MODULO: {
        mpy__string_view template = mpy__string_view_of(vm, self);
        return mpy__format_percent(vm, &template, other);
    }
    default:
        return MPY__NOT_IMPLEMENTED;
    }
}

mpy__obj mpy__string_view_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return op == MPY__OP_MULTIPLY ? repeat(vm, self, other) : MPY__NOT_IMPLEMENTED;
}
