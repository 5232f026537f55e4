/*
 * BytesIO and StringIO. Both hold bytes; StringIO converts its positions to and from characters,
 * which costs nothing while it holds only ASCII.
 */
#include "stdlib/io/stream.h"

#include "base/utf8.h"
#include "object/number/int.h"

enum { FIRST_CAPACITY = 32 };

typedef struct memory_stream {
    mpy__stream stream;
    char *bytes;
    size_t size;
    size_t capacity;
    size_t position;      /* In bytes. It may be past the end, but is a small int. */
    size_t continuations; /* In text, the bytes that do not start a character. */
} memory_stream;

static mpy__text slice_of(const memory_stream *self, size_t start, size_t end)
{
    return start < end ? (mpy__text){ self->bytes + start, end - start } : MPY__TEXT("");
}

static size_t count_continuations(mpy_vm *vm, mpy__text text)
{
    return text.size - mpy__bulk_length(vm, text);
}

static void reserve(mpy_vm *vm, memory_stream *self, size_t size)
{
    if (size <= self->capacity)
        return;
    size_t capacity = MPY__MAX(size, self->capacity + self->capacity / 2 + FIRST_CAPACITY);
    char *bytes = mpy__new_bytes(vm, capacity);
    mpy__charge_bytes(vm, capacity);
    mpy__bulk_copy(vm, bytes, self->bytes, self->size);
    MPY__STORE(vm, self->bytes, bytes);
    self->capacity = capacity;
}

static mpy__text memory_peek(MPY__UNUSED mpy_vm *vm, mpy__stream *stream, MPY__UNUSED size_t wanted)
{
    const memory_stream *self = (memory_stream *)stream;
    return slice_of(self, self->position, self->size);
}

static void memory_consume(mpy__stream *stream, size_t size)
{
    ((memory_stream *)stream)->position += size;
}

/* Puts `data` in place of the bytes from the position, which is not past the end, up to `end`. */
static void replace(mpy_vm *vm, memory_stream *self, size_t end, mpy__text data)
{
    size_t new_end = self->position + data.size;
    size_t tail_size = self->size - end;
    reserve(vm, self, new_end + tail_size);
    if (new_end != end && tail_size > 0) {
        mpy__charge_bytes(vm, tail_size);
        memmove(self->bytes + new_end, self->bytes + end, tail_size);
    }
    if (self->position == self->size) /* Nothing is lost if appending is cut short. */
        mpy__bulk_copy(vm, self->bytes + self->position, data.bytes, data.size);
    else
        memcpy(self->bytes + self->position, data.bytes, data.size);
    self->position = new_end;
    self->size = new_end + tail_size;
}

static void fill_gap(mpy_vm *vm, memory_stream *self)
{
    if (self->position <= self->size)
        return;
    reserve(vm, self, self->position);
    mpy__charge_bytes(vm, self->position - self->size);
    mpy__bulk_fill(vm, self->bytes + self->size, 0, self->position - self->size);
    self->size = self->position;
}

static size_t bytes_write(mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    memory_stream *self = (memory_stream *)stream;
    if (data.size > 0) {
        fill_gap(vm, self);
        replace(vm, self, MPY__MIN(self->position + data.size, self->size), data);
    }
    return data.size;
}

static size_t text_write(mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    memory_stream *self = (memory_stream *)stream;
    if (data.size == 0)
        return 0;
    size_t added = count_continuations(vm, data);
    if (mpy__bulk_valid_prefix(vm, data, true) != data.size)
        mpy__raise_value(vm, &mpy__type_UnicodeError, MPY__NULL);
    fill_gap(vm, self);
    size_t end =
        mpy__skip_characters(vm, slice_of(self, 0, self->size), self->position, data.size - added);
    size_t removed = count_continuations(vm, slice_of(self, self->position, end));
    replace(vm, self, end, data);
    self->continuations += added - removed;
    return data.size;
}

/* The position in items. */
static size_t tell(mpy_vm *vm, const memory_stream *self)
{
    if (self->continuations == 0 || self->position >= self->size)
        return self->position - self->continuations;
    mpy__charge_bytes(vm, self->position);
    return self->position - count_continuations(vm, slice_of(self, 0, self->position));
}

static size_t offset_of(mpy_vm *vm, const memory_stream *self, size_t item)
{
    if (self->continuations == 0 || item >= self->size - self->continuations)
        return item + self->continuations;
    mpy__charge_bytes(vm, item);
    return mpy__skip_characters(vm, slice_of(self, 0, self->size), 0, item);
}

static int64_t memory_seek(mpy_vm *vm, mpy__stream *stream, int64_t offset, mpy__whence whence)
{
    memory_stream *self = (memory_stream *)stream;
    if (whence != MPY__SEEK_SET) {
        size_t origin = whence == MPY__SEEK_CUR ? tell(vm, self) : self->size - self->continuations;
        offset = MPY__MAX(offset + (int64_t)origin, 0);
    }
    if (offset < 0 || offset > MPY__SMALL_MAX)
        mpy__raise_os_error(vm, EINVAL);
    self->position = offset_of(vm, self, (size_t)offset);
    return offset;
}

static void memory_clear(MPY__UNUSED mpy_vm *vm, mpy__stream *stream)
{
    *(memory_stream *)stream = (memory_stream){ .stream = *stream };
}

static const mpy__stream_operations bytes_operations = {
    .peek = memory_peek,
    .consume = memory_consume,
    .write = bytes_write,
    .seek = memory_seek,
    .close = memory_clear,
};

static const mpy__stream_operations text_operations = {
    .peek = memory_peek,
    .consume = memory_consume,
    .write = text_write,
    .seek = memory_seek,
    .close = memory_clear,
    .is_text = true,
};

static mpy__obj memory_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    bool is_text = mpy__is_subtype(type, &mpy__type_StringIO);
    return MPY__OBJ(mpy__stream_new(vm, type, sizeof(memory_stream),
                                    is_text ? &text_operations : &bytes_operations));
}

/* The argument is the first contents, or as an int the bytes to set aside. */
static void memory_init(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    memory_stream *self = mpy__pointer(object);
    mpy__check_args(vm, args, 0, 1);
    memory_clear(vm, &self->stream);
    self->stream.is_closed = false;
    if (args->count == 0 || args->values[0] == MPY__NONE)
        return;
    if (mpy__is_small(args->values[0]))
        reserve(vm, self, (size_t)MPY__MAX(mpy__small_value(args->values[0]), 0));
    else
        mpy__stream_write(vm, &self->stream, mpy__expect_data(vm, args->values[0]));
    self->position = 0;
}

static memory_stream *expect_open(mpy_vm *vm, mpy__obj value)
{
    bool is_text = mpy__is_instance(value, &mpy__type_StringIO);
    memory_stream *self =
        is_text ? mpy__pointer(value) : mpy__expect(vm, value, &mpy__type_BytesIO);
    mpy__stream_check_open(vm, &self->stream);
    return self;
}

static mpy__obj memory_getvalue(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const memory_stream *self = expect_open(vm, argv[0]);
    mpy__text all = slice_of(self, 0, self->size);
    return self->stream.operations->is_text ? mpy__str_decode(vm, all) : mpy__bytes_new(vm, all);
}

/* truncate(size=tell()) */
static mpy__obj memory_truncate(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    bool is_given = argc > 1 && argv[1] != MPY__NONE;
    int64_t size = is_given ? mpy__expect_clamped_int(vm, argv[1]) : 0;
    if (size < 0)
        mpy__raise(vm, &mpy__type_ValueError, "negative size");
    memory_stream *self = expect_open(vm, argv[0]);
    size_t position = tell(vm, self);
    size_t count = is_given ? (size_t)size : position;
    size_t end = offset_of(vm, self, count);
    if (end < self->size) {
        self->size = end;
        self->continuations = end - count;
        self->position = position >= count ? position + self->continuations : self->position;
    }
    return mpy__int_new(vm, (int64_t)count);
}

static const mpy__builtin memory_methods[] = {
    MPY__METHOD(MPY_QSTR_getvalue, memory_getvalue, 1, 1),
    MPY__METHOD(MPY_QSTR_truncate, memory_truncate, 1, 2),
    { 0 },
};

static void memory_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                         mpy__writer *out)
{
    mpy__write_format(out, "<io.%s %p>", mpy__type_name_of(vm, self), mpy__pointer(self));
}

#define MEMORY_STREAM_TYPE(name)                                                                 \
    {                                                                                            \
        MPY__STREAM_TYPE(name), .flags = MPY__TYPE_SUBCLASSABLE, .methods = memory_methods,      \
                                .make = memory_make, .init = memory_init, .print = memory_print, \
                                .get_attr = mpy__stream_get_attr,                                \
    }

const mpy__type mpy__type_BytesIO = MEMORY_STREAM_TYPE(MPY_QSTR_BytesIO);
const mpy__type mpy__type_StringIO = MEMORY_STREAM_TYPE(MPY_QSTR_StringIO);
