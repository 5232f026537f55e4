/*
 * BytesIO and StringIO. Both hold bytes; StringIO converts its positions to and from characters,
 * which costs nothing while it holds only ASCII, and otherwise goes through a table of marks.
 */
#include "stdlib/io/stream.h"

#include "base/utf8.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "object/text/string_storage.h"
#include "runtime/identity.h"

enum { FIRST_CAPACITY = 32, MARK_INTERVAL = 64, LEAST_SHARED = 4096 };

typedef struct memory_stream {
    mpy__stream stream;
    char *bytes;
    size_t size;
    size_t capacity;
    size_t position;      /* In bytes. It may be past the end, but is a small int. */
    size_t continuations; /* In text, the bytes that do not start a character. */
    /* The offset of every MARK_INTERVAL-th character, as far as has been needed. Or NULL. */
    mpy__list *marks;
    /* A bytes object whose contents `bytes` are until the first change. `capacity` is then 0. */
    mpy__obj lender;
    bool is_viewed; /* A memoryview may write to `bytes`. */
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
    size = MPY__MAX(size, self->size);
    size_t capacity = MPY__MAX(size, self->capacity + self->capacity / 2 + FIRST_CAPACITY);
    char *bytes = mpy__new_bytes(vm, capacity);
    mpy__charge_bytes(vm, capacity);
    mpy__bulk_copy(vm, bytes, self->bytes, self->size);
    MPY__STORE(vm, self->bytes, bytes);
    self->capacity = capacity;
    self->lender = MPY__NULL;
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

/* Marks */

static size_t mark_at(const memory_stream *self, size_t number)
{
    return (size_t)mpy__small_value(self->marks->items[number]);
}

/* Adds marks until there is the one for character `item`, or one at or after `offset`. */
static void extend_marks(mpy_vm *vm, memory_stream *self, size_t item, size_t offset)
{
    if (!self->marks)
        MPY__STORE(vm, self->marks, mpy__list_new(vm, 1, (mpy__obj[]){ MPY__SMALL(0) }));
    size_t wanted = MPY__MIN(item, self->size - self->continuations) / MARK_INTERVAL;
    for (size_t last = self->marks->count - 1; last < wanted && mark_at(self, last) < offset;
         last++) {
        mpy__charge(vm, 2);
        size_t next =
            mpy__text_skip(slice_of(self, 0, self->size), mark_at(self, last), MARK_INTERVAL);
        mpy__list_append(vm, self->marks, mpy__small((int64_t)next));
    }
}

/* The number of the last mark that is not after `offset`. */
static size_t mark_before(const memory_stream *self, size_t offset)
{
    size_t low = 0;
    for (size_t high = self->marks->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(mark_at(self, middle) <= offset ? &low : &high) = middle;
    }
    return low;
}

static void forget_marks_after(memory_stream *self, size_t offset)
{
    if (self->marks)
        self->marks->count = mark_before(self, offset) + 1;
}

static void write_characters(mpy_vm *vm, memory_stream *self, mpy__text data)
{
    size_t added = count_continuations(vm, data);
    if (mpy__bulk_valid_prefix(vm, data, true) != data.size)
        mpy__raise_value(vm, &mpy__type_UnicodeError, MPY__NULL);
    fill_gap(vm, self);
    size_t end =
        mpy__skip_characters(vm, slice_of(self, 0, self->size), self->position, data.size - added);
    size_t removed = count_continuations(vm, slice_of(self, self->position, end));
    if (added != 0 || removed != 0)
        forget_marks_after(self, self->position);
    replace(vm, self, end, data);
    self->continuations += added - removed;
}

static size_t text_write(mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__text text = data;
    if (stream->newline != MPY__NEWLINE_LF)
        text = mpy__expand_newlines(stream->newline, mpy__unify_newlines(stream, data, &out), &out);
    if (text.size > 0)
        write_characters(vm, (memory_stream *)stream, text);
    return data.size;
}

/* The position in items. */
static size_t tell(mpy_vm *vm, memory_stream *self)
{
    if (self->continuations == 0 || self->position >= self->size)
        return self->position - self->continuations;
    extend_marks(vm, self, SIZE_MAX, self->position);
    size_t number = mark_before(self, self->position);
    return number * MARK_INTERVAL +
           mpy__text_length(vm, slice_of(self, mark_at(self, number), self->position));
}

static size_t offset_of(mpy_vm *vm, memory_stream *self, size_t item)
{
    if (self->continuations == 0 || item >= self->size - self->continuations)
        return item + self->continuations;
    extend_marks(vm, self, item, SIZE_MAX);
    return mpy__text_skip(slice_of(self, 0, self->size), mark_at(self, item / MARK_INTERVAL),
                          item % MARK_INTERVAL);
}

static int64_t memory_seek(mpy_vm *vm, mpy__stream *stream, int64_t offset, mpy__whence whence)
{
    memory_stream *self = (memory_stream *)stream;
    if (whence != MPY__SEEK_SET) {
        size_t origin = whence == MPY__SEEK_CUR ? tell(vm, self) : self->size - self->continuations;
        offset = MPY__MAX(offset + (int64_t)origin, 0);
    }
    if (offset < 0 || offset > MPY__SMALL_MAX)
        mpy__raise_os_error(vm, MPY__EINVAL);
    self->position = offset_of(vm, self, mpy__saturated_size(offset));
    return offset;
}

static void memory_truncate(mpy_vm *vm, mpy__stream *stream, int64_t size)
{
    memory_stream *self = (memory_stream *)stream;
    size_t position = tell(vm, self);
    size_t count = mpy__saturated_size(size);
    size_t end = offset_of(vm, self, count);
    if (end < self->size) {
        forget_marks_after(self, end);
        self->size = end;
        self->continuations = end - count;
        self->position = position >= count ? position + self->continuations : self->position;
    }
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
    .truncate = memory_truncate,
    .close = memory_clear,
};

static const mpy__stream_operations text_operations = {
    .peek = memory_peek,
    .consume = memory_consume,
    .write = text_write,
    .seek = memory_seek,
    .truncate = memory_truncate,
    .close = memory_clear,
    .is_text = true,
};

static mpy__obj memory_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    bool is_text = mpy__is_subtype(type, &mpy__type_StringIO);
    return MPY__OBJ(mpy__stream_new(vm, type, sizeof(memory_stream),
                                    is_text ? &text_operations : &bytes_operations));
}

static void borrow(mpy_vm *vm, memory_stream *self, mpy__obj bytes)
{
    mpy__text text = mpy__string_text(mpy__pointer(bytes));
    MPY__STORE(vm, self->lender, bytes);
    self->bytes = (char *)text.bytes;
    self->size = text.size;
    self->capacity = 0;
}

static void fill(mpy_vm *vm, memory_stream *self, mpy__obj contents)
{
    memory_clear(vm, &self->stream);
    self->stream.is_closed = false;
    if (mpy__is_small(contents) && mpy__dialect_streams_seek_like_files(vm->dialect))
        reserve(vm, self, mpy__saturated_size(MPY__MAX(mpy__small_value(contents), 0)));
    else if (mpy__is_exactly(contents, &mpy__type_bytes) && !self->stream.operations->is_text)
        borrow(vm, self, contents);
    else if (contents != MPY__NONE)
        mpy__stream_write(vm, &self->stream, mpy__stream_data(vm, &self->stream, contents));
    self->position = 0;
}

/* BytesIO(initial_bytes=b""). On a board, an int is the number of bytes to set aside. */
static void bytes_init(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 0, 1, { MPY_QSTR_initial_bytes } };
    mpy__obj contents = MPY__NONE;
    mpy__bind_args(vm, args, &signature, &contents);
    fill(vm, mpy__pointer(object), contents);
}

/* StringIO(initial_value="", newline="\n") */
static void text_init(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    static const mpy__signature signature = {
        0, 0, 2, { MPY_QSTR_initial_value, MPY_QSTR_newline }
    };
    mpy__obj values[] = { MPY__NONE, mpy__str_of_ascii('\n') };
    mpy__bind_args(vm, args, &signature, values);
    memory_stream *self = mpy__pointer(object);
    self->stream.newline = mpy__expect_newline(vm, values[1]);
    self->stream.endings_seen = 0;
    self->stream.allows_surrogates = true;
    fill(vm, self, values[0]);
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
    memory_stream *self = expect_open(vm, argv[0]);
    mpy__text all = slice_of(self, 0, self->size);
    if (self->lender && mpy__str_length(vm, self->lender) == all.size)
        return self->lender;
    if (self->stream.operations->is_text)
        return mpy__stream_str(vm, &self->stream, all);
    mpy__obj value = mpy__bytes_new(vm, all);
    if (all.size >= LEAST_SHARED && !self->is_viewed) /* So asking again copies nothing. */
        borrow(vm, self, value);
    return value;
}

/* The view goes stale, but stays valid, if the stream grows or is closed. */
static mpy__obj bytes_getbuffer(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    memory_stream *self = mpy__expect(vm, argv[0], &mpy__type_BytesIO);
    mpy__stream_check_open(vm, &self->stream);
    reserve(vm, self, 1);
    self->is_viewed = true;
    return mpy__memoryview_new(
        vm, &(mpy__view){ (uint8_t *)self->bytes, self->size, self->bytes, 'B', true });
}

static mpy__obj memory_detach(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    mpy__raise_unsupported(vm, "detach");
}

static mpy__obj memory_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const memory_stream *self = expect_open(vm, argv[0]);
    memory_stream *copy = mpy__pointer(memory_make(vm, self->stream.type, NULL));
    bytes_write(vm, &copy->stream, slice_of(self, 0, self->size));
    copy->position = self->position;
    copy->continuations = self->continuations;
    copy->stream.newline = self->stream.newline;
    copy->stream.allows_surrogates = self->stream.allows_surrogates;
    return MPY__OBJ(copy);
}

#define MEMORY_METHODS                                     \
    MPY__METHOD(MPY_QSTR_getvalue, memory_getvalue, 1, 1), \
        MPY__METHOD(MPY_QSTR_detach, memory_detach, 1, 1), \
        MPY__METHOD(MPY_QSTR___copy__, memory_copy, 1, 1), \
        MPY__METHOD(MPY_QSTR___deepcopy__, memory_copy, 2, 2)

static const mpy__builtin bytes_methods[] = {
    MEMORY_METHODS,
    MPY__METHOD(MPY_QSTR_getbuffer, bytes_getbuffer, 1, 1),
    { 0 },
};

static const mpy__builtin text_methods[] = { MEMORY_METHODS, { 0 } };

static mpy__obj text_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    if (name == MPY_QSTR_encoding || name == MPY_QSTR_errors)
        return MPY__NONE;
    if (name == MPY_QSTR_newlines)
        return mpy__stream_newlines(vm, mpy__pointer(self));
    return name == MPY_QSTR_line_buffering ? MPY__FALSE : mpy__stream_get_attr(vm, self, name);
}

static void memory_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                         mpy__writer *out)
{
    mpy__write_format(out, "<io.%s 0x%zx>", mpy__type_name_of(vm, self),
                      (size_t)mpy__identity(vm, self));
}

const mpy__type mpy__type_BytesIO = {
    MPY__STREAM_TYPE(MPY_QSTR_BytesIO),
    .module = MPY_QSTR__io,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = bytes_methods,
    .make = memory_make,
    .init = bytes_init,
    .print = memory_print,
    .get_attr = mpy__stream_get_attr,
};

const mpy__type mpy__type_StringIO = {
    MPY__STREAM_TYPE(MPY_QSTR_StringIO),
    .module = MPY_QSTR__io,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = text_methods,
    .make = memory_make,
    .init = text_init,
    .print = memory_print,
    .get_attr = text_get_attr,
};
