/* The methods that all built-in streams share, and the io module. */
#include "stdlib/io/stream.h"

#include "base/utf8.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "stdlib/modules.h"

enum { LINE_SIZE_HINT = 256 };

void *mpy__stream_new(mpy_vm *vm, const mpy__type *type, size_t size,
                      const mpy__stream_operations *operations)
{
    mpy__stream *stream = mpy__object_new(vm, type, size);
    stream->operations = operations;
    return stream;
}

void mpy__stream_check_open(mpy_vm *vm, const mpy__stream *stream)
{
    if (MPY__LIKELY(!stream->is_closed))
        return;
    if (stream->operations->closed_errno)
        mpy__raise_os_error(vm, stream->operations->closed_errno);
    mpy__raise(vm, &mpy__type_ValueError, "I/O operation on closed file");
}

/* Streams can wrap each other to any depth. */
static const mpy__stream_operations *enter(mpy_vm *vm, const mpy__stream *stream)
{
    mpy__check_stack(vm);
    mpy__charge(vm, 1);
    mpy__stream_check_open(vm, stream);
    return stream->operations;
}

mpy__text mpy__stream_peek(mpy_vm *vm, mpy__stream *stream, size_t wanted)
{
    return enter(vm, stream)->peek(vm, stream, wanted);
}

size_t mpy__stream_write(mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    mpy__charge_bytes(vm, data.size);
    return enter(vm, stream)->write(vm, stream, data);
}

int64_t mpy__stream_seek(mpy_vm *vm, mpy__stream *stream, int64_t offset, mpy__whence whence)
{
    if (!enter(vm, stream)->seek)
        mpy__raise_os_error(vm, ESPIPE);
    return stream->operations->seek(vm, stream, offset, whence);
}

void mpy__stream_flush(mpy_vm *vm, mpy__stream *stream)
{
    if (enter(vm, stream)->flush)
        stream->operations->flush(vm, stream);
}

void mpy__stream_close(mpy_vm *vm, mpy__stream *stream)
{
    mpy__check_stack(vm);
    bool was_closed = stream->is_closed;
    stream->is_closed = true;
    if (!was_closed && stream->operations->close)
        stream->operations->close(vm, stream);
}

/* How much more a read may take. */
typedef struct allowance {
    size_t items;         /* Bytes or characters; SIZE_MAX for any number. */
    size_t continuations; /* The bytes that the last character still lacks. */
} allowance;

/* The size of the prefix of `ready` that is allowed, which is deducted. */
static size_t take(allowance *left, mpy__text ready, bool is_text)
{
    if (left->items == SIZE_MAX)
        return ready.size;
    size_t size = 0;
    if (!is_text) {
        size = MPY__MIN(left->items, ready.size);
        left->items -= size;
        return size;
    }
    for (; size < ready.size && left->items + left->continuations > 0; size++) {
        if (left->continuations > 0) {
            left->continuations--;
        } else {
            left->continuations = mpy__utf8_width(ready.bytes[size]) - 1;
            left->items--;
        }
    }
    return size;
}

static mpy__obj result_new(mpy_vm *vm, mpy__text text, bool is_text)
{
    return is_text ? mpy__str_decode(vm, text) : mpy__bytes_new(vm, text);
}

static mpy__obj read_items(mpy_vm *vm, mpy__stream *stream, size_t limit, bool is_line)
{
    bool is_text = enter(vm, stream)->is_text;
    allowance left = { limit, 0 };
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (size_t wanted; (wanted = left.items + left.continuations) > 0;) {
        mpy__text ready =
            mpy__stream_peek(vm, stream, is_line ? MPY__MIN(wanted, LINE_SIZE_HINT) : wanted);
        if (ready.size > MPY__PIECE_SIZE) {
            if (!is_line)
                mpy__writer_reserve(&out, MPY__MIN(ready.size, wanted));
            ready.size = MPY__PIECE_SIZE;
        }
        const char *newline = is_line ? memchr(ready.bytes, '\n', ready.size) : NULL;
        if (newline)
            ready.size = (size_t)(newline + 1 - ready.bytes);
        ready.size = take(&left, ready, is_text);
        if (out.size == 0 && (newline || left.items + left.continuations == 0)) {
            mpy__obj result = result_new(vm, ready, is_text);
            stream->operations->consume(stream, ready.size);
            return result;
        }
        mpy__write(&out, ready);
        stream->operations->consume(stream, ready.size);
        if (newline || ready.size == 0)
            break;
    }
    return result_new(vm, mpy__writer_text(&out), is_text);
}

mpy__obj mpy__stream_read_all(mpy_vm *vm, mpy__stream *stream)
{
    return read_items(vm, stream, SIZE_MAX, false);
}

static mpy__stream *expect_stream(mpy_vm *vm, mpy__obj value)
{
    return mpy__is_plain_stream(value) ? mpy__pointer(value)
                                       : mpy__expect(vm, value, &mpy__type_stream);
}

mpy__obj mpy__stream_next_line(mpy_vm *vm, mpy__obj self)
{
    mpy__obj line = read_items(vm, mpy__pointer(self), SIZE_MAX, true);
    return mpy__expect_data(vm, line).size > 0 ? line : MPY__NULL;
}

mpy__obj mpy__stream_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__stream *stream = mpy__pointer(self);
    return name == MPY_QSTR_closed ? mpy__bool(stream->is_closed) : MPY__NULL;
}

/* An optional size. If it is absent, None or negative, there is no limit. */
static size_t limit_at(mpy_vm *vm, size_t argc, const mpy__obj *argv, size_t index)
{
    if (index >= argc || argv[index] == MPY__NONE)
        return SIZE_MAX;
    int64_t limit = mpy__expect_clamped_int(vm, argv[index]);
    return limit < 0 ? SIZE_MAX : (size_t)limit;
}

/* read(size=-1) */
static mpy__obj stream_read(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return read_items(vm, expect_stream(vm, argv[0]), limit_at(vm, argc, argv, 1), false);
}

/* readline(size=-1) */
static mpy__obj stream_readline(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return read_items(vm, expect_stream(vm, argv[0]), limit_at(vm, argc, argv, 1), true);
}

static mpy__obj stream_readlines(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    expect_stream(vm, argv[0]);
    mpy__list *lines = mpy__list_new(vm, 0, NULL);
    for (mpy__obj line; (line = mpy__stream_next_line(vm, argv[0]));)
        mpy__list_append(vm, lines, line);
    return MPY__OBJ(lines);
}

/* readinto(buffer, size=-1) */
static mpy__obj stream_readinto(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__stream *stream = expect_stream(vm, argv[0]);
    size_t limit = limit_at(vm, argc, argv, 2);
    mpy__view target = mpy__expect_writable_view(vm, argv[1]);
    size_t filled = 0;
    for (limit = MPY__MIN(limit, target.size); filled < limit;) {
        mpy__text ready = mpy__stream_peek(vm, stream, limit - filled);
        size_t size = MPY__MIN(MPY__MIN(ready.size, limit - filled), (size_t)MPY__PIECE_SIZE);
        if (size == 0)
            break;
        memmove(target.bytes + filled, ready.bytes, size);
        stream->operations->consume(stream, size);
        mpy__charge_bytes(vm, size);
        filled += size;
    }
    return mpy__small((int64_t)filled);
}

/* write(data), write(data, size) or write(data, offset, size) */
static mpy__obj stream_write(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__stream *stream = expect_stream(vm, argv[0]);
    size_t offset = argc == 4 ? limit_at(vm, argc, argv, 2) : 0;
    size_t limit = argc > 2 ? limit_at(vm, argc, argv, argc - 1) : SIZE_MAX;
    mpy__text data = mpy__expect_data(vm, argv[1]);
    offset = MPY__MIN(offset, data.size);
    data = (mpy__text){ data.bytes + offset, MPY__MIN(limit, data.size - offset) };
    size_t count = mpy__stream_write(vm, stream, data);
    if (argc == 2 && stream->operations->is_text && mpy__is_str(argv[1]))
        count = mpy__str_length(vm, argv[1]);
    return mpy__small((int64_t)count);
}

static mpy__obj stream_writelines(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__stream *stream = expect_stream(vm, argv[0]);
    mpy__cursor cursor = mpy__cursor_start(vm, argv[1]);
    for (mpy__obj line; (line = mpy__cursor_next(vm, &cursor));)
        mpy__stream_write(vm, stream, mpy__expect_data(vm, line));
    return MPY__NONE;
}

/* seek(offset, whence=0) */
static mpy__obj stream_seek(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    static const mpy__whence origins[] = { MPY__SEEK_SET, MPY__SEEK_CUR, MPY__SEEK_END };
    mpy__stream *stream = expect_stream(vm, argv[0]);
    int64_t offset = mpy__expect_clamped_int(vm, argv[1]);
    uint64_t whence = argc > 2 ? (uint64_t)mpy__expect_int(vm, argv[2]) : 0;
    if (whence >= MPY__COUNT(origins))
        mpy__raise(vm, &mpy__type_ValueError, "invalid whence");
    return mpy__int_new(vm, mpy__stream_seek(vm, stream, offset, origins[whence]));
}

static mpy__obj stream_tell(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__int_new(vm, mpy__stream_seek(vm, expect_stream(vm, argv[0]), 0, MPY__SEEK_CUR));
}

static mpy__obj stream_flush(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__stream_flush(vm, expect_stream(vm, argv[0]));
    return MPY__NONE;
}

static mpy__obj stream_close(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__stream_close(vm, expect_stream(vm, argv[0]));
    return MPY__NONE;
}

static const mpy__builtin stream_methods[] = {
    MPY__METHOD(MPY_QSTR_read, stream_read, 1, 2),
    MPY__METHOD(MPY_QSTR_readline, stream_readline, 1, 2),
    MPY__METHOD(MPY_QSTR_readlines, stream_readlines, 1, 1),
    MPY__METHOD(MPY_QSTR_readinto, stream_readinto, 2, 3),
    MPY__METHOD(MPY_QSTR_write, stream_write, 2, 4),
    MPY__METHOD(MPY_QSTR_writelines, stream_writelines, 2, 2),
    MPY__METHOD(MPY_QSTR_seek, stream_seek, 2, 3),
    MPY__METHOD(MPY_QSTR_tell, stream_tell, 1, 1),
    MPY__METHOD(MPY_QSTR_flush, stream_flush, 1, 1),
    MPY__METHOD(MPY_QSTR_close, stream_close, 1, 1),
    { 0 },
};

const mpy__type mpy__type_stream = {
    .type = &mpy__type_type,
    .name = MPY_QSTR__Stream,
    .base = &mpy__type_IOBase,
    .methods = stream_methods,
};

static const mpy__builtin io_functions[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR_open, mpy__builtin_open, 0, MPY__ANY_COUNT),
    { 0 },
};

static const mpy__member io_members[] = {
    { MPY_QSTR_IOBase, MPY__OBJ(&mpy__type_IOBase) },
    { MPY_QSTR_BytesIO, MPY__OBJ(&mpy__type_BytesIO) },
    { MPY_QSTR_StringIO, MPY__OBJ(&mpy__type_StringIO) },
    { MPY_QSTR_FileIO, MPY__OBJ(&mpy__type_FileIO) },
    { MPY_QSTR_TextIOWrapper, MPY__OBJ(&mpy__type_TextIOWrapper) },
    { MPY_QSTR_SEEK_SET, MPY__SMALL(0) },
    { MPY_QSTR_SEEK_CUR, MPY__SMALL(1) },
    { MPY_QSTR_SEEK_END, MPY__SMALL(2) },
    { 0 },
};

const mpy__module_definition mpy__module_io = {
    .name = MPY_QSTR_io,
    .functions = io_functions,
    .members = io_members,
};
