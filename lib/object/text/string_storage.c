/*
 * The two devices that keep strings cheap without reference counts or fixed-width characters.
 *
 * Appending: a long result of `+` lives at the start of a buffer. If the next `+` finds that its
 * left operand still ends where the buffer's contents do, it adds to them and shares the buffer.
 *
 * Indexing: marks[n] is the offset of character n * MPY__MARK_INTERVAL, and marks[0] counts the
 * others, which are filled in on demand. A buffer has one table for all that share it, and has it
 * if and only if they are not ASCII.
 */
#include "object/text/string_storage.h"

/* Below this, a copy costs less than a second allocation does. */
enum { MIN_SHARED_SIZE = 160 };

/* It is marked in its first byte, which a shared string does not otherwise use. */
typedef struct borrowed_string {
    mpy__shared_string shared;
    void *owner;
} borrowed_string;

_Static_assert(offsetof(mpy__string, bytes) < offsetof(mpy__shared_string, buffer),
               "there is room for the mark");

mpy__obj mpy__string_borrow(mpy_vm *vm, const mpy__type *type, mpy__text text, void *owner)
{
    if (text.size > MPY__STRING_MAX_SIZE)
        mpy__raise_memory_error(vm);
    borrowed_string *self = mpy__new(vm, sizeof *self);
    self->shared.buffer = (char *)text.bytes - offsetof(mpy__append_buffer, bytes);
    self->owner = owner;
    mpy__string *string = (mpy__string *)self;
    string->type = type;
    string->size = (uint32_t)text.size;
    string->length = text.size;
    string->is_shared = true;
    string->bytes[0] = true;
    return MPY__OBJ(string);
}

static mpy__append_buffer *buffer_of(mpy__obj value)
{
    const mpy__string *string = mpy__pointer(value);
    if (mpy__is_qstr(value) || !string->is_shared || string->bytes[0])
        return NULL;
    return ((const mpy__shared_string *)string)->buffer;
}

static mpy__append_buffer *buffer_new(mpy_vm *vm, mpy__text contents, size_t capacity, bool is_wide)
{
    size_t room = is_wide ? mpy__size_with_marks(capacity, capacity) : capacity;
    mpy__append_buffer *buffer = mpy__new_bytes(vm, sizeof *buffer + room);
    mpy__charge_bytes(vm, contents.size);
    mpy__bulk_copy(vm, buffer->bytes, contents.bytes, contents.size);
    buffer->used = (uint32_t)contents.size;
    buffer->capacity = (uint32_t)capacity;
    return buffer;
}

/* A buffer that holds just `left`, and has room for `size` bytes in all. */
static mpy__append_buffer *buffer_to_extend(mpy_vm *vm, mpy__obj left, size_t size, bool is_wide)
{
    mpy__text text = mpy__str_text(vm, left);
    mpy__append_buffer *buffer = buffer_of(left);
    if (!buffer || buffer->used != text.size)
        return buffer_new(vm, text, size, is_wide);
    bool was_wide = mpy__str_length(vm, left) != text.size;
    if (size <= buffer->capacity && was_wide == is_wide)
        return buffer;
    /* Only now, at the second append in a row, is spare room likely to be used. */
    size_t capacity = MPY__MIN(size + text.size / 2, (size_t)MPY__STRING_MAX_SIZE);
    return buffer_new(vm, text, capacity, is_wide);
}

static mpy__obj append_shared(mpy_vm *vm, const mpy__type *type, mpy__obj left, mpy__text right,
                              size_t length)
{
    size_t size = mpy__str_text(vm, left).size + right.size;
    if (size > MPY__STRING_MAX_SIZE)
        mpy__raise_memory_error(vm);
    mpy__charge_bytes(vm, right.size);
    mpy__append_buffer *buffer = buffer_to_extend(vm, left, size, size != length);
    mpy__string *string = mpy__new(vm, sizeof(mpy__shared_string));
    mpy__copy_text(vm, buffer->bytes + buffer->used, right);
    buffer->used = (uint32_t)size;
    string->type = type;
    string->size = (uint32_t)size;
    string->length = length;
    string->is_shared = true;
    ((mpy__shared_string *)string)->buffer = buffer;
    return MPY__OBJ(string);
}

MPY__INLINE mpy__obj append(mpy_vm *vm, const mpy__type *type, mpy__obj left, mpy__text right,
                            size_t right_length)
{
    mpy__text text = mpy__str_text(vm, left);
    size_t length = mpy__str_length(vm, left) + right_length;
    if (right.size == 0 && mpy__type_of(left) == type)
        return left;
    if (text.size >= MIN_SHARED_SIZE)
        return append_shared(vm, type, left, right, length);
    mpy__string *string = mpy__string_allocate(vm, type, text.size + right.size, length);
    mpy__copy_text(vm, mpy__copy_text(vm, string->bytes, text), right);
    return MPY__OBJ(string);
}

mpy__obj mpy__string_append(mpy_vm *vm, const mpy__type *type, mpy__obj left, mpy__text right,
                            size_t right_length)
{
    return append(vm, type, left, right, right_length);
}

mpy__obj mpy__str_concat(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    if (left == MPY__EMPTY_STR && mpy__is_exact_str(right))
        return right;
    return append(vm, &mpy__type_str, left, mpy__str_text(vm, right), mpy__str_length(vm, right));
}

static size_t characters_starting_in_word(const char *bytes)
{
    uint64_t word = mpy__word_at(bytes);
    return ((~word >> 7 | word >> 6) & MPY__EACH_BYTE) * MPY__EACH_BYTE >> 56;
}

size_t mpy__text_skip(mpy__text text, size_t offset, size_t count)
{
    for (; text.size - offset >= sizeof(uint64_t); offset += sizeof(uint64_t)) {
        size_t starts = characters_starting_in_word(text.bytes + offset);
        if (starts > count)
            break;
        count -= starts;
    }
    while (offset < text.size && mpy__utf8_is_continuation(text.bytes[offset]))
        offset++;
    for (; count > 0; count--)
        offset += mpy__utf8_width(text.bytes[offset]);
    return offset;
}

static uint32_t *marks_of(mpy__string *string)
{
    mpy__append_buffer *buffer = buffer_of(MPY__OBJ(string));
    char *bytes = buffer ? buffer->bytes : string->bytes;
    size_t capacity = buffer ? buffer->capacity : string->size;
    return (void *)(bytes + mpy__round_up(capacity, sizeof(uint32_t)));
}

/* `number` is not 0. */
static size_t mark_at(mpy_vm *vm, mpy__string *string, size_t number)
{
    uint32_t *marks = marks_of(string);
    for (size_t last = marks[0]; last < number; last = ++marks[0]) {
        mpy__charge(vm, last % 2);
        size_t offset = last ? marks[last] : 0;
        marks[last + 1] =
            (uint32_t)mpy__text_skip(mpy__string_text(string), offset, MPY__MARK_INTERVAL);
    }
    return marks[number];
}

size_t mpy__str_offset(mpy_vm *vm, mpy__obj str, size_t index)
{
    mpy__text text = mpy__str_text(vm, str);
    size_t length = mpy__str_length(vm, str);
    if (length == text.size)
        return index;
    if (index == length)
        return text.size;
    if (index < MPY__MARK_INTERVAL || mpy__is_qstr(str))
        return mpy__text_skip(text, 0, index);
    size_t mark = mark_at(vm, mpy__pointer(str), index / MPY__MARK_INTERVAL);
    return mpy__text_skip(text, mark, index % MPY__MARK_INTERVAL);
}

size_t mpy__str_index(mpy_vm *vm, mpy__obj str, size_t offset)
{
    mpy__text text = mpy__str_text(vm, str);
    size_t length = mpy__str_length(vm, str);
    if (length == text.size || offset == text.size)
        return MPY__MIN(offset, length);
    /* A search for the last mark that is not after it. No character takes less than a byte. */
    size_t low = 0;
    size_t high = mpy__is_qstr(str) ? 0 : MPY__MIN(offset, length) / MPY__MARK_INTERVAL;
    while (low < high) {
        size_t middle = (low + high + 1) / 2;
        if (mark_at(vm, mpy__pointer(str), middle) <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    size_t start = low ? mark_at(vm, mpy__pointer(str), low) : 0;
    return low * MPY__MARK_INTERVAL +
           mpy__text_length(vm, (mpy__text){ text.bytes + start, offset - start });
}

uint32_t mpy__string_compute_hash(mpy_vm *vm, mpy__string *string)
{
    mpy__charge_bytes(vm, string->size);
    string->hash = mpy__text_hash(mpy__string_text(string));
    return string->hash;
}

int mpy__text_order(mpy_vm *vm, mpy__text left, mpy__text right)
{
    size_t common = MPY__MIN(left.size, right.size);
    if (common != 0 && left.bytes[0] != right.bytes[0])
        return (uint8_t)left.bytes[0] - (uint8_t)right.bytes[0];
    if (left.bytes == right.bytes)
        common = 0;
    mpy__charge_bytes(vm, common);
    int order = common <= MPY__PIECE_SIZE ? memcmp(left.bytes, right.bytes, common)
                                          : mpy__bulk_compare(vm, left.bytes, right.bytes, common);
    return order ? order : (left.size > right.size) - (left.size < right.size);
}

void mpy__fill_with_copies(mpy_vm *vm, char *bytes, size_t size, mpy__text unit)
{
    if (size == 0)
        return;
    if (unit.size == 1) {
        mpy__bulk_fill(vm, bytes, unit.bytes[0], size);
        return;
    }
    memmove(bytes, unit.bytes, unit.size);
    for (size_t filled = unit.size; filled < size; filled *= 2)
        mpy__bulk_copy(vm, bytes + filled, bytes, MPY__MIN(filled, size - filled));
}
