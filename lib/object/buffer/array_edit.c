/*
 * Changing a bytearray or an array. Converting an argument can run Python code that resizes it, so
 * each function converts first and only then looks at the buffer.
 */
#include "object/buffer/array.h"
#include "object/container/sequence.h"
#include "object/number/number.h"

/* A buffer of fewer bytes than this is not worth shrinking. */
enum { MIN_SHRUNK_SIZE = 256 };

/* Up to this many bytes after a deletion always move down, as a view expects on a board. */
enum { LONGEST_MOVED_TAIL = 4096 };

static size_t width_of(const mpy__array *array)
{
    return mpy__element_size((char)array->typecode);
}

static mpy__text contents_of(const mpy__array *array)
{
    return (mpy__text){ (const char *)array->bytes, array->count * width_of(array) };
}

static mpy__array *expect_array(mpy_vm *vm, mpy__obj value)
{
    return mpy__is_bytearray(value) ? mpy__pointer(value)
                                    : mpy__expect(vm, value, &mpy__type_array);
}

static uint8_t *buffer_new(mpy_vm *vm, const mpy__array *array, size_t capacity)
{
    size_t size = MPY__MAX(mpy__array_size(0, capacity, width_of(array)), 1);
    uint8_t *bytes = mpy__new_bytes(vm, size);
    mpy__charge_bytes(vm, size);
    return bytes;
}

static void adopt_buffer(mpy_vm *vm, mpy__array *array, uint8_t *buffer, size_t capacity)
{
    MPY__STORE(vm, array->owner, (void *)buffer);
    array->bytes = buffer;
    array->capacity = capacity;
    array->is_borrowed = false;
}

void mpy__array_reset(mpy_vm *vm, mpy__array *array, size_t count)
{
    adopt_buffer(vm, array, buffer_new(vm, array, count), count);
    array->count = count;
}

mpy__array *mpy__array_allocate(mpy_vm *vm, const mpy__type *type, char typecode, size_t count)
{
    mpy__array *array = mpy__object_new(vm, type, sizeof *array);
    array->typecode = (uint8_t)typecode;
    array->owner = array->bytes = (uint8_t *)array; /* With no capacity, any but NULL will do. */
    if (count != 0)
        mpy__array_reset(vm, array, count);
    return array;
}

mpy__obj mpy__bytearray_borrow(mpy_vm *vm, const mpy__view *view)
{
    mpy__array *self = mpy__object_new(vm, &mpy__type_bytearray, sizeof *self);
    *self = (mpy__array){ .type = &mpy__type_bytearray,
                          .bytes = view->bytes,
                          .count = view->size,
                          .capacity = view->size,
                          .is_borrowed = true,
                          .typecode = 'B',
                          .owner = view->owner };
    return MPY__OBJ(self);
}

/* A plain bytearray or array with the same kind of elements. */
static mpy__array *allocate_like(mpy_vm *vm, const mpy__array *array, size_t count)
{
    bool is_bytearray = mpy__is_bytearray(MPY__OBJ(array));
    return mpy__array_allocate(vm, is_bytearray ? &mpy__type_bytearray : &mpy__type_array,
                               (char)array->typecode, count);
}

static void move_to_buffer(mpy_vm *vm, mpy__array *array, size_t capacity)
{
    mpy__text contents = contents_of(array);
    uint8_t *buffer = buffer_new(vm, array, capacity);
    memcpy(buffer, contents.bytes, contents.size);
    adopt_buffer(vm, array, buffer, capacity);
}

static void reserve(mpy_vm *vm, mpy__array *array, size_t count)
{
    if (count > array->capacity)
        move_to_buffer(vm, array, MPY__MAX(count, array->count + array->count / 2 + 16));
}

/* Drops the last elements, and the buffer too if it is now mostly empty. */
static void truncate_to(mpy_vm *vm, mpy__array *array, size_t count)
{
    array->count = count;
    size_t dropped = array->is_borrowed ? 0 : (size_t)(array->bytes - (uint8_t *)array->owner);
    size_t size = dropped + array->capacity * width_of(array);
    bool is_wasteful = count * width_of(array) < size / 4 && size >= MIN_SHRUNK_SIZE;
    if (is_wasteful && vm->heap.locks == 0)
        move_to_buffer(vm, array, 2 * count);
}

/* `text`, or a copy of it if it lies in the array's buffer. */
static mpy__text apart_from(mpy_vm *vm, const mpy__array *array, mpy__text text)
{
    if (text.size == 0 ||
        (uintptr_t)text.bytes - (uintptr_t)array->bytes >= array->capacity * width_of(array))
        return text;
    mpy__array *copy = allocate_like(vm, array, text.size / width_of(array));
    mpy__bulk_copy(vm, copy->bytes, text.bytes, text.size);
    return contents_of(copy);
}

/* Shrinks by moving what comes before the change, so that a buffer can serve as a queue. */
static void splice_near_start(mpy_vm *vm, mpy__array *array, size_t start, size_t dropped,
                              mpy__text replacement)
{
    size_t head_size = start * width_of(array);
    mpy__charge_bytes(vm, head_size + replacement.size);
    replacement = apart_from(vm, array, replacement);
    array->bytes = memmove(array->bytes + dropped * width_of(array), array->bytes, head_size);
    memcpy(array->bytes + head_size, replacement.bytes, replacement.size);
    array->capacity -= dropped;
    truncate_to(vm, array, array->count - dropped);
}

void mpy__array_splice(mpy_vm *vm, mpy__array *array, size_t start, size_t count,
                       mpy__text replacement)
{
    size_t width = width_of(array);
    size_t added = replacement.size / width;
    size_t tail_size = added == count ? 0 : (array->count - start - count) * width;
    if (added < count && tail_size > MPY__MAX(start * width, (size_t)LONGEST_MOVED_TAIL)) {
        splice_near_start(vm, array, start, count - added, replacement);
        return;
    }
    size_t total = array->count - count + added;
    mpy__charge_bytes(vm, replacement.size + tail_size);
    reserve(vm, array, total);
    if (tail_size != 0) {
        replacement = apart_from(vm, array, replacement);
        memmove(array->bytes + (start + added) * width, array->bytes + (start + count) * width,
                tail_size);
    }
    memmove(array->bytes + start * width, replacement.bytes, replacement.size);
    if (added < count)
        truncate_to(vm, array, total);
    array->count = total;
}

static uint8_t *spanned_element(const mpy__array *array, const mpy__slice_indices *span,
                                size_t number)
{
    return array->bytes + (size_t)(span->start + (int64_t)number * span->step) * width_of(array);
}

mpy__obj mpy__array_get_slice(mpy_vm *vm, mpy__obj self, mpy__obj slice)
{
    const mpy__array *array = mpy__pointer(self);
    mpy__slice_indices span = mpy__slice_convert(vm, slice);
    mpy__slice_indices_resolve(&span, array->count);
    mpy__array *result = allocate_like(vm, array, span.count);
    size_t width = width_of(array);
    size_t run = span.step == 1 ? span.count : 1;
    for (size_t i = 0; i < span.count; i += run) {
        mpy__pace(vm, i);
        memcpy(result->bytes + i * width, spanned_element(array, &span, i), run * width);
    }
    return MPY__OBJ(result);
}

static void delete_span(mpy_vm *vm, mpy__array *array, mpy__slice_indices span)
{
    if (span.count == 0)
        return;
    if (span.step < 0) {
        span.start += (int64_t)(span.count - 1) * span.step;
        span.step = -span.step;
    }
    size_t width = width_of(array);
    uint8_t *to = spanned_element(array, &span, 0);
    const uint8_t *end = array->bytes + array->count * width;
    mpy__charge_bytes(vm, (size_t)(end - to));
    for (size_t i = 0; i < span.count; i++) {
        const uint8_t *from = spanned_element(array, &span, i) + width;
        const uint8_t *next = i + 1 < span.count ? spanned_element(array, &span, i + 1) : end;
        to = (uint8_t *)memmove(to, from, (size_t)(next - from)) + (next - from);
    }
    truncate_to(vm, array, array->count - span.count);
}

static void assign_span(mpy_vm *vm, mpy__array *array, const mpy__slice_indices *span,
                        mpy__text source)
{
    size_t width = width_of(array);
    if (source.size != span->count * width)
        mpy__raise(vm, &mpy__type_ValueError,
                   "attempt to assign sequence of size %zu to extended slice of size %zu",
                   source.size / width, span->count);
    mpy__charge(vm, span->count);
    source = apart_from(vm, array, source);
    for (size_t i = 0; i < span->count; i++)
        memcpy(spanned_element(array, span, i), source.bytes + i * width, width);
}

/* The bytes of `other`, if they can be taken over as they are. A partial element is left out. */
static bool try_raw_elements(mpy_vm *vm, const mpy__array *array, mpy__obj other, mpy__text *text)
{
    bool is_text = mpy__typecode_is_text((char)array->typecode);
    mpy__view view;
    if (!(is_text ? mpy__try_view : mpy__try_data_view)(vm, other, &view))
        return false;
    *text = (mpy__text){ (const char *)view.bytes, view.size & ~(width_of(array) - 1) };
    if (mpy__is_bytearray(MPY__OBJ(array)) || mpy__dialect_array_takes_raw_bytes(vm->dialect))
        return true;
    return view.typecode == (char)array->typecode && mpy__is_instance(other, &mpy__type_array);
}

static mpy__text elements_to_assign(const mpy__array *array, mpy__obj value, mpy__writer *scratch)
{
    mpy_vm *vm = scratch->vm;
    if (mpy__is_bytearray(MPY__OBJ(array)))
        return mpy__bytes_of_iterable(value, MPY__KIND_BYTEARRAY, scratch);
    mpy__text text;
    if (!try_raw_elements(vm, array, value, &text) ||
        mpy__element_size(mpy__expect_data_view(vm, value).typecode) != width_of(array))
        mpy__raise(vm, &mpy__type_TypeError, "can only assign an array of the same kind");
    return text;
}

static void set_slice(mpy_vm *vm, mpy__array *array, mpy__obj slice, mpy__obj value)
{
    mpy__slice_indices span = mpy__slice_convert(vm, slice);
    mpy__writer scratch;
    mpy__writer_start(vm, &scratch);
    mpy__text source = value ? elements_to_assign(array, value, &scratch) : MPY__TEXT("");
    mpy__slice_indices_resolve(&span, array->count);
    if (span.step == 1)
        mpy__array_splice(vm, array, (size_t)span.start, span.count, source);
    else if (source.size == 0)
        delete_span(vm, array, span);
    else
        assign_span(vm, array, &span, source);
}

static mpy__obj expect_in_range(mpy_vm *vm, const mpy__array *array, mpy__obj value)
{
    char typecode = (char)array->typecode;
    mpy__obj integer = mpy__expect_index(vm, value);
    if (mpy__typecode_holds(typecode, width_of(array), integer))
        return integer;
    static const char *const kinds[][2] = {
        { "unsigned byte integer", "signed char" },
        { "unsigned short", "signed short integer" },
        { "unsigned int", "signed integer" },
        { "unsigned long", "signed long" },
    };
    mpy__raise(vm, &mpy__type_OverflowError, "%s is %s",
               kinds[__builtin_ctzll(width_of(array))][typecode >= 'a'],
               MPY__INT_VALUE(integer).is_negative ? "less than minimum" : "greater than maximum");
}

static mpy__element element_for(mpy_vm *vm, const mpy__array *array, mpy__obj value)
{
    if (mpy__is_bytearray(MPY__OBJ(array)))
        return (mpy__element){ .bytes = { mpy__byte_to_store(vm, value, MPY__KIND_BYTEARRAY) } };
    char typecode = (char)array->typecode;
    if (!mpy__dialect_keeps_low_bits(vm->dialect) && mpy__typecode_is_integer(typecode))
        value = expect_in_range(vm, array, value);
    return mpy__element_convert(vm, typecode, value);
}

static void put(mpy__array *array, size_t index, mpy__element element)
{
    mpy__elements elements = { .bytes = array->bytes + index * width_of(array),
                               .width = width_of(array) };
    mpy__element_put(&elements, 0, element);
}

static void delete_one(mpy_vm *vm, mpy__array *array, size_t index)
{
    mpy__array_splice(vm, array, index, 1, MPY__TEXT(""));
}

void mpy__array_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value)
{
    mpy__array *array = mpy__pointer(self);
    if (mpy__is_slice(key)) {
        set_slice(vm, array, key, value);
        return;
    }
    int64_t index = mpy__index_convert(vm, self, key);
    if (value == MPY__NULL) {
        delete_one(vm, array, mpy__index_resolve(vm, self, index, array->count));
        return;
    }
    mpy__element element = element_for(vm, array, value);
    put(array, mpy__index_resolve(vm, self, index, array->count), element);
}

bool mpy__array_view(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__view *view)
{
    const mpy__array *array = mpy__pointer(self);
    *view = (mpy__view){
        .bytes = array->bytes,
        .size = contents_of(array).size,
        .owner = array->is_borrowed ? mpy__pointer(self) : array->owner,
        .typecode = (char)array->typecode,
        .writable = true,
    };
    return true;
}

static mpy__obj add(mpy_vm *vm, mpy__array *array, mpy__obj other, bool is_inplace)
{
    mpy__text more;
    if (!try_raw_elements(vm, array, other, &more))
        return MPY__NOT_IMPLEMENTED;
    if (is_inplace) {
        mpy__array_splice(vm, array, array->count, 0, more);
        return MPY__OBJ(array);
    }
    mpy__array *sum = allocate_like(vm, array, array->count + more.size / width_of(array));
    mpy__copy_text(vm, mpy__copy_text(vm, (char *)sum->bytes, contents_of(array)), more);
    return MPY__OBJ(sum);
}

static mpy__obj multiply(mpy_vm *vm, mpy__array *array, mpy__obj other, bool is_inplace)
{
    int64_t times;
    if (!mpy__try_integer(vm, other, &times))
        return MPY__NOT_IMPLEMENTED;
    mpy__text unit = contents_of(array);
    size_t count = mpy__array_size(0, array->count, mpy__saturated_size(MPY__MAX(times, 0)));
    if (is_inplace && count == array->count)
        return MPY__OBJ(array);
    /* It is made apart, so that an interrupt halfway leaves the array as it was. */
    mpy__array *product = allocate_like(vm, array, count);
    mpy__fill_with_copies(vm, (char *)product->bytes, contents_of(product).size, unit);
    if (!is_inplace)
        return MPY__OBJ(product);
    adopt_buffer(vm, array, product->bytes, product->capacity);
    array->count = product->count;
    return MPY__OBJ(array);
}

mpy__obj mpy__array_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    switch (mpy__op_plain(op)) {
    case MPY__OP_ADD:
        if (mpy__op_is_inplace(op) && mpy__dialect_array_adds_iterables(vm->dialect)) {
            mpy__array_extend(vm, 2, (mpy__obj[]){ self, other });
            return self;
        }
        return add(vm, mpy__pointer(self), other, mpy__op_is_inplace(op));
    case MPY__OP_MULTIPLY:
        return multiply(vm, mpy__pointer(self), other, mpy__op_is_inplace(op));
    default:
        return MPY__NOT_IMPLEMENTED;
    }
}

static void append(mpy_vm *vm, mpy__array *array, mpy__obj value)
{
    mpy__element element = element_for(vm, array, value);
    reserve(vm, array, array->count + 1);
    if (array->typecode == 'B')
        array->bytes[array->count++] = element.bytes[0];
    else
        put(array, array->count++, element);
}

mpy__obj mpy__array_append(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__array *array = expect_array(vm, argv[0]);
    if (array->type == &mpy__type_bytearray && mpy__is_small(argv[1]) &&
        argv[1] <= mpy__small(UINT8_MAX) && array->count < array->capacity)
        array->bytes[array->count++] = (uint8_t)mpy__small_value(argv[1]);
    else
        append(vm, array, argv[1]);
    return MPY__NONE;
}

mpy__obj mpy__array_extend(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__array *array = expect_array(vm, argv[0]);
    mpy__writer scratch;
    mpy__writer_start(vm, &scratch);
    if (mpy__is_bytearray(argv[0])) {
        mpy__text more = mpy__bytes_of_iterable(argv[1], MPY__KIND_BYTEARRAY, &scratch);
        mpy__array_splice(vm, array, array->count, 0, more);
    } else if (add(vm, array, argv[1], true) == MPY__NOT_IMPLEMENTED) {
        if (mpy__is_instance(argv[1], &mpy__type_array))
            mpy__raise(vm, &mpy__type_TypeError, "can only extend with array of same kind");
        mpy__cursor cursor = mpy__cursor_start(vm, argv[1]);
        for (mpy__obj item; (item = mpy__cursor_next(vm, &cursor));)
            append(vm, array, item);
    }
    return MPY__NONE;
}

mpy__obj mpy__array_insert(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__array *array = expect_array(vm, argv[0]);
    int64_t index = mpy__expect_clamped_int(vm, argv[1]);
    mpy__element element = element_for(vm, array, argv[2]);
    int64_t count = (int64_t)array->count;
    index = index < 0 ? MPY__MAX(index + count, 0) : MPY__MIN(index, count);
    mpy__text bytes = { (const char *)element.bytes, width_of(array) };
    mpy__array_splice(vm, array, (size_t)index, 0, bytes);
    return MPY__NONE;
}

mpy__obj mpy__array_pop(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__array *array = expect_array(vm, argv[0]);
    int64_t position = argc > 1 ? mpy__index_convert(vm, argv[0], argv[1]) : -1;
    if (array->count == 0)
        mpy__raise(vm, &mpy__type_IndexError, "pop from empty %s", mpy__type_name_of(vm, argv[0]));
    size_t index = mpy__index_resolve(vm, argv[0], position, array->count);
    mpy__elements elements = mpy__elements_of(vm, argv[0]);
    mpy__obj item = mpy__element_at(vm, &elements, index);
    delete_one(vm, array, index);
    return item;
}

mpy__obj mpy__array_remove(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__array *array = expect_array(vm, argv[0]);
    bool is_bytearray = mpy__is_bytearray(argv[0]);
    mpy__obj item = is_bytearray ? mpy__small(mpy__expect_byte(vm, argv[1])) : argv[1];
    size_t index = mpy__elements_find(vm, argv[0], item, 0);
    if (index >= array->count)
        mpy__raise(vm, &mpy__type_ValueError, "%s",
                   is_bytearray ? "value not found in bytearray"
                                : "array.remove(x): x not in array");
    delete_one(vm, array, index);
    return MPY__NONE;
}

mpy__obj mpy__array_reverse(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__array *array = expect_array(vm, argv[0]);
    size_t width = width_of(array);
    mpy__charge_bytes(vm, array->count * width);
    for (size_t low = 0, high = array->count; low + 1 < high--; low++) {
        uint8_t *first = array->bytes + low * width;
        uint8_t *second = array->bytes + high * width;
        for (size_t i = 0; i < width; i++) {
            uint8_t byte = first[i];
            first[i] = second[i];
            second[i] = byte;
        }
    }
    return MPY__NONE;
}

mpy__obj mpy__array_clear(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    truncate_to(vm, expect_array(vm, argv[0]), 0);
    return MPY__NONE;
}

mpy__obj mpy__array_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return multiply(vm, expect_array(vm, argv[0]), mpy__small(1), false);
}

mpy__obj mpy__array_resize(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__array *array = expect_array(vm, argv[0]);
    int64_t count = mpy__expect_int(vm, argv[1]);
    if (count < 0)
        mpy__raise(vm, &mpy__type_ValueError, "Can only resize to positive sizes, got %lld",
                   (long long)count);
    if ((uint64_t)count > array->count) {
        reserve(vm, array, mpy__saturated_size(count));
        size_t added = ((size_t)count - array->count) * width_of(array);
        mpy__charge_bytes(vm, added);
        memset(array->bytes + contents_of(array).size, 0, added);
    }
    truncate_to(vm, array, (size_t)count);
    return MPY__NONE;
}
